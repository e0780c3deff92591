"""Inequalities in exp and log: each method proves its kind, and none proves a near miss."""

import time
from math import inf

import pytest
from support import PATIENCE, prove

import metricfair_sym as mf
from metricfair_sym.kernel.limits import allowance
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.search import prover, schedule
from metricfair_sym.search.calculus.region import Region
from metricfair_sym.search.calculus.remarks import is_dead_end
from metricfair_sym.search.core.context import Context, Search
from metricfair_sym.search.core.job import Job
from metricfair_sym.search.workers.pool import POOL
from metricfair_sym.tactics import smt

KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
COINS = "0 < p < 1 and 0 < q < 1"
CLOSE = "p > 0 and q > 0 and K > 1 and p <= K*q and q <= K*p"
CHORD = "log(K)*((K^2 + 1)*p - 2*K*q)/(K^2 - 1)"
PRIVATE = (
    f"{COINS} and eps >= 0 and d >= 0 and p <= exp(eps)*q + d and 1 - q <= exp(eps)*(1 - p) + d"
)

TRUE = {
    "hoeffding": ("log(1 - p + p*exp(t)) - p*t <= t^2/8", "0 <= p <= 1"),
    "a square and a remainder": ("log(1 - p + p*exp(t)) - p*t <= 0.1250007*t^2", "0 <= p <= 1"),
    "pinsker": (f"{KL} >= 2*(p - q)^2", COINS),
    "an isolated log": ("(1 + u)*log(1 + u) - u >= u^2/(2 + 2*u/3)", "u >= 0"),
    "logs of both sides": ("exp(d)/(1 + d)^(1 + d) <= exp(-d^2/3)", "0 <= d <= 1"),
    "squares of both sides": ("tanh(x) <= x/sqrt(1 + 2*x^2/3)", "x >= 0"),
    "a limit at infinity": ("(1 + 1/n)^(n + 1) >= exp(1)", "n > 0"),
    "related bases": ("9^x + 4*x^2 >= 4*x*3^x", "true"),
    "a solved equation": ("a*b <= a^p/p + b^q/q", "a > 0 and b > 0 and p > 1 and 1/p + 1/q = 1"),
    "a base that may be zero": ("1 - (1 - p)^n <= n*p", "0 <= p <= 1 and n >= 1"),
    "a bound on one log": ("log(1 + q*(exp(t) - 1)) <= q*t + q*t^2", "0 <= q <= 1 and 0 <= t <= 1"),
    "a two-variable mean": ("sqrt(a*b) <= (a - b)/(log(a) - log(b))", "0 < b < a"),
    "impossible branches": ("abs(log(1 + exp(x)) - log(1 + exp(y))) <= abs(x - y)", "true"),
    "a bound by abs": ("abs(log(1 + x) - x) <= x^2", "abs(x) <= 1/2"),
    "an interior minimum": ("x^(1/x) <= 1.4447", "x > 0"),
    "an edge with no value": ("log(sinh(x)/x) <= x^2/6", "x != 0"),
    "a chord of a perspective": (f"p*log(p/q) <= {CHORD}", CLOSE),
    "a chord of a power": (
        "r^a <= ((r - 1)*K^a + K - r)/(K - 1)",
        "1 <= r <= K and K > 1 and a > 1",
    ),
    "a strict chord": ("exp(t*x) < 2 + (exp(t) - 1)*x", "0 <= x <= 1"),
    "a weighted mean": (
        "x*y/(A^s*B^(1 - s)) <= s*x^(1/s)/A + (1 - s)*y^(1/(1 - s))/B",
        "x >= 0 and y >= 0 and A > 0 and B > 0 and 0 < s < 1",
    ),
    "three balanced products": ("r - K <= r^a*K^(1 - a)", "r > 0 and K > 0 and a > 1"),
    "bennett": ("exp(t*x) <= 1 + t*x + x^2*(exp(t) - 1 - t)", "t >= 0 and x <= 1"),
    "a root of an exponential": ("sqrt(q*exp(t)) >= sqrt(q)*(1 + t/2)", "q > 0"),
    "logs of sums": (
        "log(exp(a) + exp(b)) <= log(exp(c) + exp(d)) + 1",
        "a <= c + 1 and b <= d + 1",
    ),
    "a vertex": ("p - q <= eps/2 + d", PRIVATE),
    "an implicit bound": ("x > 1.3", "x*exp(x) = 5"),
}
FALSE = [
    (f"p*log(p/q) < {CHORD}", CLOSE),
    ("p - q <= eps/3 + d", PRIVATE),
    ("log(1 - p + p*exp(t)) - p*t <= 0.1249*t^2", "0 <= p <= 1"),
    (f"{KL} >= 2.001*(p - q)^2", COINS),
    (f"{KL} > 2*(p - q)^2", COINS),
    ("x^(1/x) <= 1.4446", "x > 0"),
    ("1 - (1 - p)^n <= n*p", "0 <= p <= 1 and n >= 0.99"),
    ("exp(x) <= 1 + x + x^2", "x <= 1.7933"),
]


@pytest.mark.slow
@pytest.mark.parametrize("kind", TRUE)
def test_a_true_inequality_is_proved_and_the_kernel_agrees(kind):
    claim, assumption = TRUE[kind]
    result = mf.prove(claim, assume=[assumption], timeout=PATIENCE, certificate="found.json")
    assert result.verdict == "proved"
    assert mf.verify("found.json").results[0].verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(("claim", "assumption"), FALSE)
def test_a_near_miss_is_refuted(claim, assumption):
    assert prove(claim, assumption).verdict == "refuted"


def asking(assumption, claim, method):
    return f"""lemma asked fix x y : real assume {assumption} show true
        proof have {claim} by method {method} qed"""


@pytest.mark.parametrize(
    ("assumption", "claim", "method"),
    [
        ("x >= 0", "2*x/(2 + x) <= log(1 + x)", "differentiate in x, from 0"),
        ("x > 0 and y > 0", "x - y <= x*log(x/y)", "differentiate in y from x"),
        ("x > 0", "1 - 1/x <= log(x) <= x - 1", "differentiate in x"),
        ("x >= 1", "x^3 >= 3*x - 2", "differentiate"),
        ("0 <= x <= 1 and 1 <= y <= 2", "exp(x*y) < 8*y - x/2", "bisect"),
        ("true", "x^4 + y^4 + 2 >= 4*x*y", "squares"),
        ("0 <= x <= 1 and 0 <= y <= 1", "x + y - x*y <= 1", "products"),
    ],
)
def test_a_step_names_its_method(check, assumption, claim, method):
    assert check(asking(assumption, claim, method))["asked"].verdict == "proved"


@pytest.mark.parametrize(
    ("method", "need"),
    [("bisect", "a number above and below"), ("differentiate in x from 1", "starting point")],
)
def test_a_method_that_does_not_fit_says_what_it_needs(command, write, method, need):
    outcome = command("check", write(asking("x >= 0", "1 + x <= exp(x)", method)))
    out = " ".join(outcome.out.split())
    assert "unknown" in out
    assert need in out


@pytest.mark.parametrize(
    ("goal", "dead"),
    [("0 < log(K) - log(r)", True), ("0 <= K - log(K - r)", True), ("0 <= log(K) - log(r)", False)],
)
def test_a_goal_that_fails_on_an_edge_is_a_dead_end(goal, dead):
    reader = ClaimReader()
    lemma = reader.result("c", reader.assumptions("K > 1 and 1 <= r <= K"), reader.read(goal, "c"))
    with allowance(inf):
        stated, search = (
            sequent(lemma.statement),
            Search({}, time.monotonic() + PATIENCE, smt.Z3(), prover.prove, schedule.SCHEDULE),
        )
        context = Context(search).assume(*stated.hypotheses)
        assert is_dead_end(context, Region(context, stated.claim), stated.claim) == dead


@pytest.mark.slow
def test_a_stuck_search_says_where():
    # The Kearns-Saul inequality is true, but its gap has two minima in each variable.
    reader = ClaimReader()
    claim = "log(1 - p + p*exp(t)) <= t*p + t^2*(1 - 2*p)/(4*log((1 - p)/p))"
    lemma = reader.result("c", reader.assumptions("0 < p < 1/2"), reader.read(claim, "claim"))
    library = {name: each.statement for name, each in lemma.library.items()}
    answer, _ = POOL.run(Job(lemma.statement, PATIENCE, library, effort=1))
    assert (answer.certificate, answer.stopped) == (None, None)
    assert "It is tightest near" in " ".join(answer.remarks)

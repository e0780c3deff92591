"""Classical inequalities and sums at any length or a long one, each beside a false neighbour."""

import pytest
from support import prove

from metricfair_sym.kernel.logic import negate
from metricfair_sym.kernel.terms import make, num, var
from metricfair_sym.search.counterexamples.points import _holds

COUNT = "whole(n) and n >= 2"


def over(names, given, claim):
    text = f"forall {names} in 1..n -> real: {given} -> {claim}"
    for short, long in ("S", "sum("), ("P", "prod("), ("A", "(forall "):
        text = text.replace(f"{short}(", f"{long}i in 1..n: ")
    return text


def written(term, join=" + "):
    return "(" + join.join(term.replace("#", str(n)) for n in range(1, 17)) + ")"


# Each has what is assumed, a claim with a gap, what makes it true, and what makes it false.
CLAIMS = {
    "half_a_log": ("x > 0", "2*sinh(log(x)/2) = (x {} 1)/sqrt(x)", "-", "+"),
    "three_halves": ("x > 0", "exp({}*log(1 + x)/2) = (1 + x)*sqrt(1 + x)", "3", "5"),
    "two_bounds": ("0 < p <= 1 and 0 < t <= 1", "log(1 + p*sinh(t))*tanh(p*t) <= {}*p^2*t^2", 2, 1),
    "given_product": (COUNT, over("x", "A(x(i) > 0) and P(x(i)) = 1", "P(2 + x(i)) >= {}^n"), 3, 4),
    "means": (COUNT, over("x", "A(x(i) > 0) and P(x(i)) = 1", "S(x(i)) {} n"), ">=", ">"),
    "new_sequence": (
        COUNT,
        over("x", "A(x(i) > 0) and P(1/x(i)) = 1", "P(1 + 1/x(i)) >= {}^n"),
        2,
        3,
    ),
    "less_than_the_sum": (
        COUNT,
        over("x", "A(x(i) > 0) and S(x(i)) = 1", "S(x(i)/sqrt(1 - x(i))) {} sqrt(n/(n - 1))"),
        ">=",
        ">",
    ),
    "holder": (
        COUNT,
        over("a b", "A(a(i) > 0 and b(i) > 0)", "S(a(i)^2*b(i))^3 {} S(a(i)^3)^2*S(b(i)^3)"),
        "<=",
        ">=",
    ),
    "power_sums": (
        COUNT,
        "sum(k in 1..n: k^5) + sum(k in 1..n: k^7) = {}*sum(k in 1..n: k)^4",
        2,
        3,
    ),
    "reciprocals": (
        written("x# > 0", " and "),
        f"{written('4/x#')}*{written('x#')} >= {{}}",
        1024,
        1025,
    ),
    "geometric": ("0 <= r <= 1/3", "sum(i in 1..150: r^i) <= {}", "1/2", "0.49"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CLAIMS)
def test_the_claim_is_proved_and_its_neighbour_refuted(name):
    assumption, claim, right, wrong = CLAIMS[name]
    assert prove(claim.format(right), assumption).verdict == "proved"
    assert prove(claim.format(wrong), assumption).verdict == "refuted"


def test_a_rounding_error_is_no_candidate_for_a_counterexample():
    x = var("x")
    differ = negate(make("eq", make("exp", make("log", make("exp", x))), make("exp", x)))
    split = make("add", make("log", x), make("log", num(7)))
    unequal = negate(make("eq", make("log", make("mul", x, num(7))), split))
    assert all(_holds(f, {x: num(n)}) is False for f in (differ, unequal) for n in range(2, 40))

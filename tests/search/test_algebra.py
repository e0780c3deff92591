"""Polynomial and radical inequalities: each is proved, and a slightly sharper one never is."""

import random
from fractions import Fraction

import pytest
from support import prove, python

from metricfair_sym.kernel.polynomials import Ring, combine, constant, multiply
from metricfair_sym.kernel.terms import ZERO, make, var
from metricfair_sym.search.algebra.solver import LEVELS, PolynomialSolver
from metricfair_sym.search.algebra.univariate import Line
from metricfair_sym.search.core.context import Context, Search
from metricfair_sym.search.schedule import SCHEDULE
from metricfair_sym.tactics.arithmetic import Row
from metricfair_sym.terms.polynomials import term_of

POSITIVE = "a > 0; b > 0; c > 0"
TRIANGLE = "a < b + c; b < c + a; c < a + b"

# A claim with a gap in it, what makes it sharp, what makes it false, and its assumptions.
SHARP = {
    "irrational double root": ("x^4 - 4*x^2 + {} >= 0", "4", "3.999999999", ""),
    "irrational minimum": ("x^3 - 2*x >= -{}*sqrt(6)/9", "4", "3.9999", "x >= 0"),
    "Chebyshev": ("abs(16*x^5 - 20*x^3 + 5*x) <= {}", "1", "0.9999", "abs(x) <= 1"),
    "Nesbitt": ("a/(b + c) + b/(c + a) + c/(a + b) >= {}", "3/2", "1.5001", POSITIVE),
    "Ravi": ("a^2*b*(a - b) + b^2*c*(b - c) + c^2*a*(c - a) >= {}", "0", "1e-9", TRIANGLE),
    "fixed sum": ("a*b + b*c + c*a - 2*a*b*c <= {}/27", "7", "6.99", f"{POSITIVE}; a + b + c = 1"),
    "fixed product": ("a + b + c >= {}", "3", "3.001", f"{POSITIVE}; a*b*c = 1"),
    "Motzkin": ("x^4*y^2 + x^2*y^4 + 1 >= {}*x^2*y^2", "3", "3.001", ""),
    "Vasc": ("(a^2 + b^2 + c^2)^2 >= {}*(a^3*b + b^3*c + c^3*a)", "3", "3.001", ""),
    "Cauchy-Schwarz": ("abs(a*c + b*d) <= {}", "1", "0.999", "a^2 + b^2 = 1; c^2 + d^2 = 1"),
    "strict": ("(x*y - 1)^2 + x^2 > {}", "0", "1/100", ""),
    "Minkowski": (
        "sqrt((a + c)^2 + (b + d)^2) <= sqrt(a^2 + b^2) + {}*sqrt(c^2 + d^2)",
        "1",
        "0.99",
        "",
    ),
    "cube root": ("(a*b*c)^(1/3) <= (a + b + c)/{}", "3", "3.001", POSITIVE),
    "three halves": ("x^(3/2) >= 3*x/2 - {}", "1/2", "0.499", "x >= 0"),
    "high powers": ("x^150*y^150 < x^150 + y^150 - {}", "0", "1/100", "0 < x < 1; 0 < y < 1"),
    "monomials": ("(x + 1)*z^40 < (x + {})*w^41", "1", "0.9", "x > 0; 1 < z < w"),
    "equation": ("x^3 + 1/x^3 = {}", "18", "18.001", "x != 0; x + 1/x = 3"),
}


def verdict(name, position):
    claim, *values, assumptions = SHARP[name]
    return prove(claim.format(values[position]), *filter(None, assumptions.split(";"))).verdict


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARP)
def test_a_sharp_claim_is_proved(name):
    assert verdict(name, 0) == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARP)
def test_a_sharper_claim_is_refuted(name):
    assert verdict(name, 1) == "refuted"


def ticking(tick):
    search = Search({}, 0, None, None, SCHEDULE)
    search.tick = tick
    return Context(search)


def given(ring, polynomial, relation):
    return Row.of(ring, make(relation, ZERO, term_of(ring, polynomial)))


def holds(row, point):
    value = sum(c * point ** len(monomial) for monomial, c in row.polynomial.items())
    return {"eq": value == 0, "le": value >= 0, "lt": value > 0}[row.relation]


@pytest.mark.parametrize("seed", range(60))
def test_one_unknown_is_decided(seed):
    """The roots are whole, so the halves between them show whether the rows can all hold."""
    draw, ring = random.Random(seed), Ring()
    x, rows = ring.atom(var("x")), []
    for _ in range(3):
        polynomial = {(x, x): draw.choice([-1, 1])}
        for _ in range(draw.randint(1, 4)):
            factor = combine([(1, {(x,): 1}), (1, constant(draw.randint(-3, 3)))])
            polynomial = multiply(polynomial, factor)
        rows.append(given(ring, polynomial, draw.choice(["eq", "le", "lt", "lt"])))
    possible = any(all(holds(row, Fraction(n, 2)) for row in rows) for n in range(-8, 9))
    assert (Line(ring, x, rows, lambda: None).refute() is None) == possible


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_rows_that_hold_at_a_point_are_not_refuted(seed):
    draw, ring = random.Random(seed), Ring()
    x, y = ring.atom(var("x")), ring.atom(var("y"))
    monomials = [(x,), (y,), (x, x), (x, y), (y, y), (x, x, y)]
    rows = []
    for relation in "eq", "le", "le", "lt":
        polynomial = {m: draw.choice([-2, -1, 1, 2]) for m in draw.sample(monomials, 3)}
        shift = (relation == "lt") - sum(polynomial.values())  # it holds at x = y = 1
        rows.append(given(ring, combine([(1, polynomial), (1, constant(shift))]), relation))
    assert (
        PolynomialSolver(ring, LEVELS[1]._replace(work=600), ticking(lambda: None)).refute(rows)
        is None
    )


@pytest.mark.slow
def test_a_sum_of_squares_gives_the_same_certificate_on_every_run(tmp_path):
    claim = "x^4 + y^4 + z^4 + 1 >= 4*x*y*z + (x^2 - y^2)^2/2"
    paths = [tmp_path / f"{n}.json" for n in range(2)]
    for path in paths:
        assert python("-m", "metricfair_sym", "prove", claim, "--certificate", path).returncode == 0
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_the_orderings_of_many_unknowns_are_not_all_visited():
    ring, ticks = Ring(), []
    xs = [ring.atom(var(f"x{n}")) for n in range(7)]
    total = {(x,): 1 for x in xs}
    denied = combine([(1, multiply(total, total)), (-7, {(x, x): 1 for x in xs})])
    rows = [*[given(ring, {(x,): 1}, "le") for x in xs], given(ring, denied, "lt")]
    PolynomialSolver(ring, LEVELS[0], ticking(lambda: ticks.append(1))).refute(rows)
    assert len(ticks) < 500  # there are 5,040

"""Orderings, tangent lines, circuits and Engel: each proves its kind, and nothing sharper."""

import random
from fractions import Fraction
from math import prod

import pytest
from support import prove

from metricfair_sym.kernel.polynomials import Ring
from metricfair_sym.kernel.terms import var
from metricfair_sym.search.algebra.conflicts import SignedForm, by_multipliers, touching_point
from metricfair_sym.search.algebra.sectors import Subdivision
from metricfair_sym.terms.polynomials import term_of


def positive(names):
    return [f"{x} > 0" for x in names]


def cyclic(term, names):
    turns = [names[n:] + names[:n] for n in range(len(names))]
    return " + ".join(term.format(*turn) for turn in turns)


MANY = [f"x{n}" for n in range(12)]

# The method, a claim with a gap in it, what makes it sharp, what makes it false, its assumptions.
SHARP = {
    "cyclic fractions": (
        "orderings",
        cyclic("{0}^4/({0}^3 + {1}^3)", "abc") + " >= (a + b + c)/{}",
        ("2", "1.999"),
        positive("abc"),
    ),
    "made homogeneous": (
        "orderings",
        cyclic("1/({0}^2 + 2)", "abc") + " <= {}",
        ("1", "0.999"),
        [*positive("abc"), "a*b + b*c + c*a = 3"],
    ),
    "a multiplier for the constraint": (
        "orderings",
        cyclic("1/({0}^3 + 1)", "abc") + " >= 1/{}",
        ("3", "2.999"),
        [*positive("abc"), "a^2 + b^2 + c^2 = 12"],
    ),
    "negative and nested denominators": (
        "orderings",
        cyclic("1/(-1/{0} - 1/{1})", "abc") + " >= -(a + b + c)/{}",
        ("2", "2.001"),
        positive("abc"),
    ),
    "a bound on each variable": (
        "tangent lines (NumPy)",
        cyclic("{0}^3 - {0}^4/20", "abcdef") + " >= {}",
        ("5.7", "5.701"),
        [*positive("abcdef"), "a + b + c + d + e + f = 6"],
    ),
    "an irrational slope": (
        "tangent lines (NumPy)",
        cyclic("exp({0})", "abcd") + " >= {}*exp(1)",
        ("4", "4.001"),
        ["a + b + c + d >= 4"],
    ),
    "a fixed product": (
        "tangent lines (NumPy)",
        cyclic("({0} + 1)^2", "abcdef") + " >= {}",
        ("24", "24.01"),
        [*positive("abcdef"), "a*b*c*d*e*f = 1"],
    ),
    "a product to bound": (
        "tangent lines (NumPy)",
        "a*b^2*c^3*d*e*f <= {}",
        ("1", "0.999"),
        [*positive("abcdef"), "a + 2*b + 3*c + d + e + f <= 9"],
    ),
    "several means": (
        "circuits (HiGHS)",
        cyclic("{0}^5", "abcde") + " >= {}*(" + cyclic("{0}^3*{1}*{2}", "abcde") + ")",
        ("1", "1.001"),
        positive("abcde"),
    ),
    "a root of a product": (
        "circuits (HiGHS)",
        "a + b + c + d + e + f + 2*g >= {}*(a*b*c*d*e*f*g^2)^(1/8)",
        ("8", "8.001"),
        positive("abcdefg"),
    ),
    "unequal terms": (
        "circuits (HiGHS)",
        "a + b + c + d + 32/(a*b*c*d) >= {}",
        ("10", "10.001"),
        positive("abcd"),
    ),
    "six fractions": (
        "Engel",
        cyclic("{0}/({1} + {2})", "abcdef") + " >= {}",
        ("3", "3.001"),
        positive("abcdef"),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARP)
def test_a_sharp_claim_is_proved_by_its_method(name):
    method, claim, (sharp, _), assumptions = SHARP[name]
    result = prove(claim.format(sharp), *assumptions)
    assert (result.verdict, result.found_by) == ("proved", method)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHARP)
def test_a_sharper_claim_is_refuted(name):
    _, claim, (_, sharper), assumptions = SHARP[name]
    assert prove(claim.format(sharper), *assumptions).verdict == "refuted"


def value(form, point):
    return sum(c * prod(map(pow, point, powers)) for powers, c in form.items())


def denied_means(size):
    """That the product of the coordinates exceeds the mean of their powers."""
    powers = {tuple(size * (i == j) for j in range(size)): -1 for i in range(size)}
    return SignedForm(powers | {(1,) * size: size}, "lt")


def test_a_symmetric_form_has_one_sector_for_each_orbit():
    subdivision = Subdivision(100, lambda: None)
    assert subdivision.plan([True] * 5, [denied_means(5)])
    assert len(subdivision.known) <= 5  # there are 120 orders


@pytest.mark.parametrize("seed", range(20))
def test_forms_that_hold_at_a_point_are_not_refuted(seed):
    draw = random.Random(seed)
    point = [draw.randint(1, 5), draw.randint(1, 5), 1]
    forms = []
    for relation in "lt", draw.choice(["eq", "le"]):
        form = {(i, j, 3 - i - j): draw.randint(-4, 4) for i in range(4) for j in range(4 - i)}
        form[0, 0, 3] += (relation == "lt") - value(form, point)
        forms.append(SignedForm({m: c for m, c in form.items() if c}, relation))
    assert Subdivision(40, lambda: None).plan([True] * 3, forms) is None


def test_a_square_settles_a_form_that_vanishes_along_a_curve():
    form = {(2, 0, 2): -1, (1, 2, 1): 6, (0, 4, 0): -9}  # -(x*z - 3*y^2)^2
    addends = by_multipliers([SignedForm(form, "lt")], [True] * 3)
    point, total = [2, 3, 5], Fraction(0)
    for weight, powers, own, root in addends:
        factor = value(form, point) if own == 0 else value(root, point) ** 2 if root else 1
        total += weight * value({powers: 1}, point) * factor
    assert addends and total == 0


def test_the_one_point_of_equality_is_found():
    form = {(2, 0, 0): -1, (1, 0, 1): 4, (0, 2, 0): -1, (0, 1, 1): 6, (0, 0, 2): -13}
    assert touching_point([SignedForm(form, "lt")], [0, 1, 2]) == {0: 2, 1: 3, 2: 1}


def test_a_long_polynomial_makes_a_shallow_term():
    ring = Ring()
    x = ring.atom(var("x"))
    polynomial = {(x,) * n: (-1) ** n * (n + 1) for n in range(300)}
    term = term_of(ring, polynomial)
    assert ring.polynomial(term) == polynomial
    assert term.depth < 100

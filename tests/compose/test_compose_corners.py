"""The general method: short symbolic bounds, ranges, and six classifiers."""

from fractions import Fraction

import pytest
import sympy
from test_compose import (
    HALF,
    assert_certified,
    close,
    compose,
    distance,
    names_of,
    walls,
    worst,
)

CHOICE = ("or", ("and", "T", "A"), ("and", ("not", "T"), "B"))
UPPER, LOWER, QUARTER = (HALF, 1), (0, HALF), (Fraction(1, 4), HALF)
MIDDLE = Fraction(1, 10), Fraction(9, 10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("notion", "ranges", "bound"),
    [
        ("multiplicative", {"T": (HALF, HALF)}, "max(d_A, d_B)"),
        ("two-sided", {"T": (HALF, HALF)}, "max(d_A, d_B)"),
        ("two-sided", {}, "max(d_T + d_A, d_T + d_B)"),
    ],
)
def test_a_bound_leaves_out_what_the_rest_of_it_exceeds(notion, ranges, bound):
    result = compose(CHOICE, notion, ranges=ranges)
    assert (result.verdict, result.to_json()["bound"]) == ("proved", bound)
    assert_certified(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "notion", "ranges"),
    [
        (("or", "A", "B"), "additive", [UPPER, UPPER]),
        (("or", "A", "B"), "multiplicative", [UPPER, UPPER]),
        (("or", "A", "B"), "two-sided", [MIDDLE, LOWER]),
        (("and", "A", "B", "C"), "two-sided", [UPPER] * 3),
        (("or", ("and", ("not", "C"), "B", "A"), "C"), "multiplicative", [QUARTER, UPPER, QUARTER]),
        (("and", ("xor", "B", "A"), ("or", "B", "A")), "multiplicative", [UPPER, (0, 1)]),
    ],
)
def test_symbolic_distances_within_ranges(formula, notion, ranges):
    ranges = dict(zip(names_of(formula), ranges, strict=True))
    result = compose(formula, notion, ranges=ranges)
    assert (result.verdict, result.tight) == ("proved", True), result.message
    for each in ("1/10 1/4 1/5", "1 1/20 2/3"):
        sizes = dict(zip(ranges, map(Fraction, each.split()), strict=False))
        values = {s: distance(notion, sizes[s.name[2:]]) for s in result.bound.free_symbols}
        polygons = {name: walls(notion, sizes[name], *ranges[name]) for name in ranges}
        expected = distance(notion, worst(formula, notion, polygons))
        assert close(result.bound.xreplace(values), expected)
    assert_certified(result)


def test_an_uneven_range_asks_for_a_numeric_distance():
    ranges = {"A": (Fraction(1, 5), Fraction(9, 10))}
    result = compose(("or", "A", "B"), "two-sided", ranges=ranges)
    assert (result.verdict, result.tight) == ("unknown", False)
    assert "A is uneven about 1/2" in result.message


@pytest.mark.slow
def test_the_parity_of_six():
    result = compose(("xor", *"ABCDEF"), "additive", dict.fromkeys("ABCDEF", Fraction(1, 10)))
    assert (result.verdict, result.bound) == ("proved", (1 - sympy.Rational(4, 5) ** 6) / 2)
    assert_certified(result)

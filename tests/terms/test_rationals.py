"""Simple fractions for floats, and exact square roots."""

from fractions import Fraction
from math import inf, nan

from metricfair_sym.terms.rationals import fraction_near, rational_root, small_fraction


def test_the_simplest_fraction_is_taken_on_the_side_that_is_allowed():
    assert fraction_near(0.34, 0.01, 0) == Fraction(1, 3)
    assert fraction_near(0.34, 0, 0.2) == Fraction(1, 2)


def test_a_small_fraction_must_be_near():
    assert small_fraction(0.3334, 10, 1e-3) == Fraction(1, 3)
    assert [small_fraction(each, 10, 1e-6) for each in (0.3334, inf, nan)] == [None] * 3


def test_only_the_square_of_a_fraction_has_a_rational_root():
    assert [rational_root(each) for each in (Fraction(9, 4), 0)] == [Fraction(3, 2), 0]
    assert [rational_root(each) for each in (2, Fraction(4, 3), -4)] == [None] * 3

"""The numerical value of a constant."""

from fractions import Fraction
from math import e

from metricfair_sym.kernel.terms import ONE, make, num
from metricfair_sym.terms.constants import estimate


def test_a_number_is_exact():
    assert estimate(num(Fraction(1, 3))) == Fraction(1, 3)


def test_the_nearest_float_is_found():
    assert float(estimate(make("exp", ONE))) == e


def test_cancellation_raises_the_precision():
    assert float(estimate(make("sub", make("exp", num(Fraction(1, 10**50))), ONE))) == 1e-50


def test_what_cannot_be_told_from_zero_is_zero():
    assert estimate(make("sub", make("exp", make("log", num(2))), num(2))) == 0

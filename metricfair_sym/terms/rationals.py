"""Simple fractions for floats, and the square root of a fraction."""

from __future__ import annotations

from fractions import Fraction
from math import isfinite, isqrt

from ..kernel.terms import Number
from .recognition import simplest_between


def fraction_near(value: float, below: float, above: float) -> Fraction:
    """The simplest one that is within these distances of a float."""
    return simplest_between(Fraction(value - below), Fraction(value + above))


def small_fraction(value: float, denominator: int, error: float) -> Fraction | None:
    """The nearest one with at most this denominator, if it is within the error."""
    if not isfinite(value):
        return None
    near = Fraction(value).limit_denominator(denominator)
    return near if abs(near - value) <= error else None


def rational_root(square: Number) -> Fraction | None:
    """The nonnegative square root, if it is a fraction."""
    if square < 0:
        return None
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return root if root**2 == square else None

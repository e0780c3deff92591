"""The numerical value of a constant term."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from ..kernel.terms import Term
from .evaluate import PRECISIONS, enclosure


def estimate(constant: Term, precisions: Sequence[int] = PRECISIONS) -> Fraction | Decimal | float:
    """A number itself, or else its digits at the first precision that settles the nearest float.

    What no interval encloses, such as a `root`, is worked out in floating point.
    """
    if constant.op == "num":
        return Fraction(constant.data)
    value = None
    for digits in precisions:
        if ends := enclosure(constant, digits):
            value = Decimal(0) if ends[0] <= 0 <= ends[1] else ends[0]
            if float(ends[0]) == float(ends[1]):
                break
    if value is not None:
        return value
    from .floats import value_of_constant

    return value_of_constant(constant)

"""Short decimals, which grow longer only where rounding would hide the side of a bound."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import count
from math import isfinite

Roundable = Fraction | float

_DIGITS = 3
_FLOAT_DIGITS = 12  # past which two computed floats may differ by their errors alone


def _rounded(value: Roundable, digits: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    context = Context(prec=digits, rounding=rounding)
    if isinstance(value, float):
        return context.normalize(Decimal(repr(value)))
    return context.normalize(context.divide(value.numerator, value.denominator))


def _written(value: Decimal) -> str:
    if value.is_infinite():
        return "infinite"
    return f"{value:,f}" if -7 <= value.adjusted() < 9 else f"{value:e}"


def apart(*values: Roundable) -> list[str]:
    """Decimals of one precision, at which values that differ do not look equal."""
    inexact = any(isinstance(each, float) and isfinite(each) for each in values)
    wanted = len({_rounded(each, _FLOAT_DIGITS) for each in values} if inexact else set(values))

    def at(digits: int) -> Sequence[Decimal]:
        return [_rounded(each, digits) for each in values]

    enough = next(each for each in map(at, count(_DIGITS)) if len(set(each)) >= wanted)
    return [_written(each) for each in enough]


def short(value: Roundable) -> str:
    return apart(value)[0]


def rounded_up(value: float) -> str:
    return _written(_rounded(value, _DIGITS, ROUND_CEILING))


def percentage(share: Fraction) -> str:
    """Only none is 0%, and only all is 100%."""
    return apart(100 * share, Fraction(100))[0] + "%"

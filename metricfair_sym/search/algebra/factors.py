"""Factoring first: a factor whose sign is known is divided out, and another is split on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from ...kernel.polynomials import Polynomial
from ..quotients import factored
from ..rows import Row, Summand, degree, product, scaled, square

Positive = Callable[[Polynomial], tuple[Row, ...] | None]


def divided(row: Row, positive: Positive) -> Row:
    """The row without its factors of known sign and, if it is strict, without its squares."""
    if degree(row.polynomial) < 2:
        return row
    size, factors = factored(row.polynomial)
    kept: list[Polynomial] = []
    cleared: list[Row] = []
    for factor, power in factors if sum(power for _, power in factors) > 1 else ():
        reasons = positive(factor) or positive(scaled(factor, -1))
        if reasons and row not in reasons:
            cleared += reasons * power
        elif row.relation == "lt":
            cleared += [square(row.ring, factor)] * (power // 2)
            kept += [factor] * (power % 2)
        else:
            kept += [factor] * power
    if not cleared:
        return row
    rest = product(kept)
    whole = product([rest, *[each.polynomial for each in cleared]])
    size = Fraction(row.polynomial[first := next(iter(whole))], whole[first])
    rest = scaled(rest, 1 if size > 0 else -1)
    # An equation is shown by its square, which takes each cleared factor twice.
    times = product(each.polynomial for each in cleared if row.relation == "eq")
    cleared *= 2 if row.relation == "eq" else 1
    derived = [Summand(1 / abs(size), (row,), times)]
    return Row(row.ring, rest, row.relation, row.rank, None, derived, tuple(cleared))


def unsigned_factor(rows: Sequence[Row]) -> Polynomial | None:
    """The simplest proper factor of the first row that has one."""
    for row in rows:
        _, factors = factored(row.polynomial)
        if sum(power for _, power in factors) > 1:
            return min((factor for factor, _ in factors), key=lambda f: (degree(f), len(f)))
    return None

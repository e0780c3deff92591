"""Factoring first: a factor whose sign is known is divided out, and another is split on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from ...kernel.polynomials import Polynomial
from ...tactics.arithmetic import Row, Summand, square
from ...terms.factoring import factored
from ...terms.polynomials import degree, product, scaled

Positive = Callable[[Polynomial], tuple[Row, ...] | None]


def divided(row: Row, positive: Positive) -> list[Row]:
    """The row without its factors of known sign. A strict one gives each square its own row."""
    _, factors = factored(row.polynomial)
    if sum(power for _, power in factors) < 2:
        return [row]
    kept: list[Polynomial] = []
    signed: list[Row] = []
    squares: list[Row] = []
    for factor, power in factors:
        if reasons := positive(factor) or positive(scaled(factor, -1)):
            signed += reasons * power
        elif row.relation == "lt":
            squares += [square(row.ring, factor)] * (power // 2)
            kept += [factor] * (power % 2)
        else:
            kept += [factor] * power
    if not (signed or squares):
        return [row]
    rest = _quotient(row, product(kept), [*signed, *squares])
    found = [rest]
    for place, each in enumerate(squares):
        others = [rest, *signed, *squares[:place], *squares[place + 1 :]]
        found.append(_quotient(row, each.polynomial, others))
    return found


def _quotient(row: Row, rest: Polynomial, cleared: list[Row]) -> Row:
    """The row is a number times `rest` times the rows that are cleared."""
    whole = product([rest, *[each.polynomial for each in cleared]])
    size = Fraction(row.polynomial[first := next(iter(whole))], whole[first])
    # An equation is shown by its square, which takes each cleared factor twice.
    twice = cleared if row.relation == "eq" else []
    derived = [Summand(1 / abs(size), (row,), product(each.polynomial for each in twice))]
    rest = scaled(rest, 1 if size > 0 else -1)
    return Row(row.ring, rest, row.relation, row.rank, None, derived, (*cleared, *twice))


def unsigned_factor(rows: Sequence[Row]) -> Polynomial | None:
    """The simplest proper factor of the first row that has one."""
    for row in rows:
        _, factors = factored(row.polynomial)
        if sum(power for _, power in factors) > 1:
            return min((factor for factor, _ in factors), key=lambda f: (degree(f), len(f)))
    return None

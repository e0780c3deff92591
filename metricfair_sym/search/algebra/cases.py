"""Case splits on the sign of a polynomial."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, make
from ..derive import opposite, rule
from ..rows import Row, Summand, scaled, term_of

Case: TypeAlias = Callable[[Row], Step | None]
Refuter: TypeAlias = Callable[[list[Row]], Step | None]


def split(ring: Ring, polynomial: Polynomial, positive: Case, otherwise: Case) -> Step | None:
    """Refute `0 < p`, and then `0 <= -p`."""
    formula = make("lt", ZERO, term_of(ring, polynomial))
    denial = opposite(formula)
    first = positive(Row(ring, polynomial, "lt", 1, formula))
    if first is None or denial not in first.clause:
        return first
    second = otherwise(Row(ring, scaled(polynomial, -1), "le", 1, denial))
    if second is None or formula not in second.clause:
        return second
    left = [part for part in first.clause if part is not denial]
    left += [part for part in second.clause if part is not formula]
    return rule("logic", tuple(dict.fromkeys(left)), (first, second))


def by_sign(ring: Ring, polynomial: Polynomial, case: Case) -> Step | None:
    """Refute `0 < p`, `0 < -p` and `0 = p`."""

    def not_positive(below: Row) -> Step | None:
        def zero(above: Row) -> Step | None:
            return case(Row(ring, polynomial, "eq", 1, derived=[Summand(1, (below, above))]))

        return split(ring, below.polynomial, case, zero)

    return split(ring, polynomial, case, not_positive)

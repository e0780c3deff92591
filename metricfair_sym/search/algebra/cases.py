"""Case splits on the sign of a polynomial."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, make
from ...tactics.arithmetic import Row, Summand
from ...tactics.steps import rule
from ...terms.polynomials import scaled, term_of

Branch: TypeAlias = Callable[[Row], Step | None]
Deferred: TypeAlias = Callable[[], Step | None]
Planner: TypeAlias = Callable[[Row], Deferred | None]
Refuter: TypeAlias = Callable[[list[Row]], Step | None]


def _halves(ring: Ring, polynomial: Polynomial) -> tuple[Row, Row]:
    formula = make("lt", ZERO, term_of(ring, polynomial))
    below = Row(ring, scaled(polynomial, -1), "le", 1, negate(formula))
    return Row(ring, polynomial, "lt", 1, formula), below


def split(ring: Ring, polynomial: Polynomial, positive: Branch, otherwise: Branch) -> Step | None:
    """Refute `0 < p`, and then `0 <= -p`."""
    above, below = _halves(ring, polynomial)
    first = positive(above)
    if first is None or below.formula not in first.clause:
        return first
    second = otherwise(below)
    if second is None or above.formula not in second.clause:
        return second
    left = [part for part in first.clause if part is not below.formula]
    left += [part for part in second.clause if part is not above.formula]
    return rule("logic", tuple(dict.fromkeys(left)), (first, second))


def plan_split(
    ring: Ring, polynomial: Polynomial, positive: Planner, otherwise: Planner
) -> Deferred | None:
    """As `split`, for a search that is much cheaper than the building of its proof."""
    above, below = _halves(ring, polynomial)
    if (first := positive(above)) is None or (second := otherwise(below)) is None:
        return None
    return lambda: split(ring, polynomial, lambda _: first(), lambda _: second())


def by_sign(ring: Ring, polynomial: Polynomial, case: Branch) -> Step | None:
    """Refute `0 < p`, `0 < -p` and `0 = p`."""

    def not_positive(below: Row) -> Step | None:
        def zero(above: Row) -> Step | None:
            return case(Row(ring, polynomial, "eq", 1, derived=[Summand(1, (below, above))]))

        return split(ring, below.polynomial, case, zero)

    return split(ring, polynomial, case, not_positive)

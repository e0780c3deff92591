"""An inequality just past a point at which its sides touch, by the first derivative that differs.

The range is so short that intervals show that derivative to be positive all over it.
"""

from __future__ import annotations

from fractions import Fraction

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, make, num, occurs
from ...tactics.arithmetic import linear
from ...terms.formulas import gap_of, is_plain
from ...terms.parts import unknowns_in
from ...terms.precise import seems_at
from ...terms.slopes import slope
from ..core.context import Context
from .bisection import by_bisection
from .monotone import from_anchor
from .region import Region, algebraic, is_curved, sign_goal

_MAX_LENGTH = Fraction(1, 10)
_MAX_ORDER = 5
_BOXES = 40


def _touches(term: Term, x: Term, at: Fraction) -> bool:
    """Whether it is 0 there, and the first derivative that is not is positive."""
    for order in range(_MAX_ORDER + 1):
        if not seems_at(make("eq", term, ZERO), {x: at}):
            return order > 0 and seems_at(make("lt", ZERO, term), {x: at})
        term = slope(term, x)
    return False


def by_contact(context: Context, goal: Term) -> Step | None:
    variables = unknowns_in(goal)
    if goal.op not in ("le", "lt") or len(variables) != 1 or not is_plain(goal):
        return None
    (x,), gap = variables, gap_of(goal)
    low, high = Region(context, goal).box[x]
    if not (is_curved(goal) and high - low <= _MAX_LENGTH and _touches(gap, x, Fraction(low))):
        return None

    def positive(inner: Context, term: Term, strict: bool) -> Step | None:
        own = sign_goal(term, strict)
        for y in unknowns_in(term)[:1]:
            if _touches(term, y, Fraction(low)):
                return from_anchor(inner, term, strict, y, num(Fraction(low)), True, positive)
        return by_bisection(inner, own, _BOXES) or algebraic(inner, own)

    strict, own = goal.op == "lt", [fact for fact in context.facts if occurs(x, fact)]
    step = positive(context.only(fact for fact in own if not is_curved(fact)), gap, strict)
    return context.conclude(goal, step, linear(sign_goal(gap, strict), negate(goal)))

"""Two constants in exp and log that are equal, as they are at an equality case."""

from __future__ import annotations

from ...kernel.rules import Step
from ...kernel.terms import Term, make
from ...terms.precise import seems_at
from ..core.context import Context
from .normal import normalized
from .region import Region, algebraic, is_plain, sign_goal


def by_normal_form(context: Context, goal: Term) -> Step | None:
    tie = goal.op in ("le", "eq") and not goal.mask and is_plain(goal)
    if not (tie and seems_at(make("eq", *goal.args), {})):
        return None

    def positive(inner: Context, term: Term, strict: bool) -> Step | None:
        return algebraic(inner, sign_goal(term, strict))

    bare = context.only([])
    simpler, steps = normalized(bare, Region(bare, goal), goal, positive)
    return context.conclude(goal, algebraic(bare, simpler), *steps) if steps else None

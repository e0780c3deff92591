"""Inequalities with room to spare on a bounded box, by cutting it until intervals decide."""

from __future__ import annotations

from fractions import Fraction
from math import inf

from ...kernel.intervals import Enclosures
from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import Term, make, num
from ...tactics.arithmetic import linear
from ...tactics.propositional import conclude
from ...tactics.steps import rule
from ...terms.parts import unknowns_in
from ...terms.recognition import simplest_between
from ..core.context import Context
from .region import Region

Cell = dict[Term, tuple[Fraction, Fraction]]
_DIGITS = 24


def holds_on(goal: Term, box: Cell) -> bool:
    try:
        enclosures = Enclosures(_DIGITS, box)
        most, least = enclosures.of(goal.args[0])[1], enclosures.of(goal.args[1])[0]
    except Rejected:
        return False
    return most < least or (most == least and goal.op == "le")


class _Bisection:
    def __init__(self, context: Context, goal: Term, boxes: int) -> None:
        self.context, self.goal, self.left = context, goal, boxes

    def plan(self, box: Cell, scale: dict[Term, Fraction]) -> object:
        """True for a box that is decided, a cut and the plans of both parts, or None."""
        self.context.search.tick()
        if holds_on(self.goal, box):
            return True
        self.left -= 1
        x = max(box, key=lambda each: (box[each][1] - box[each][0]) / scale[each])
        low, high = box[x]
        middle = {y: ((a + b) / 2,) * 2 for y, (a, b) in box.items()}
        if self.left < 0 or high - low < scale[x] / 10**15 or not holds_on(self.goal, middle):
            return None
        cut = simplest_between((3 * low + 2 * high) / 5, (2 * low + 3 * high) / 5)
        first = self.plan(box | {x: (low, cut)}, scale)
        second = first and self.plan(box | {x: (cut, high)}, scale)
        return second and (x, cut, first, second)

    def proof(self, box: Cell, plan: object) -> Step | None:
        if not isinstance(plan, tuple):
            ranges = tuple((x, num(low), num(high)) for x, (low, high) in box.items())
            return rule("interval", self.goal, _DIGITS, ranges)
        x, cut, first, second = plan
        parts = (
            self.proof(box | {x: (box[x][0], cut)}, first),
            self.proof(box | {x: (cut, box[x][1])}, second),
        )
        either = linear(make("lt", x, num(cut)), make("lt", num(cut), x))
        return conclude([self.goal], [*filter(None, parts), either], _inside(box), splits=2)


def _inside(box: Cell) -> list[Term]:
    return [make("le", *pair) for x, (a, b) in box.items() for pair in ((num(a), x), (x, num(b)))]


def by_bisection(context: Context, goal: Term, boxes: int) -> Step | None:
    variables = unknowns_in(goal)
    known = Region(context, goal).box
    if (
        goal.op not in ("le", "lt")
        or not variables
        or any(inf in map(abs, known[x]) for x in variables)
    ):
        return None
    box = {x: (Fraction(known[x][0]), Fraction(known[x][1])) for x in variables}
    if any(low > high for low, high in box.values()):
        return None
    bisection = _Bisection(context, goal, boxes)
    plan = bisection.plan(box, {x: high - low or Fraction(1) for x, (low, high) in box.items()})
    if plan is None:
        return None
    within = [
        context.aside().prove(each) for each in _inside(box) if negate(each) not in context.facts
    ]
    return context.conclude(goal, bisection.proof(box, plan), *within)

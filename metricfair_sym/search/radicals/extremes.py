"""Putting the mean of its terms for a maximum or minimum, which saves a case for each of them."""

from __future__ import annotations

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import Term, make, num, var
from ...tactics.arithmetic import linear_conflict
from ...terms.algebraic import is_algebraic
from ...terms.nests import nested, operands
from ...terms.parts import swap_all
from ..core.context import Context
from ..core.links import algebraic_facts
from ..core.screen import seems_false
from ..core.shapes import extremes_in
from .deduction import Deduction


def _mean(extreme: Term) -> Term:
    terms = list(operands(extreme, extreme.op))
    return make("div", nested("add", terms), num(len(terms)))


def _compared(deduction: Deduction, extreme: Term) -> Term:
    """Shows on which side of it the mean lies."""
    letters = {t: var(f"#term{n}") for n, t in enumerate(operands(extreme, extreme.op))}
    general = swap_all(extreme, letters)
    sides = [_mean(general), general][:: 1 if extreme.op == "max" else -1]
    return deduction.in_general([], make("le", *sides), {x: t for t, x in letters.items()})


def by_mean_for_extremes(context: Context, goal: Term) -> Step | None:
    extremes = extremes_in(goal)
    enough = swap_all(goal, {each: _mean(each) for each in extremes})
    if not is_algebraic(enough) or seems_false(algebraic_facts(context, goal), enough):
        return None
    deduction = Deduction(context)
    links = [_compared(deduction, each) for each in extremes]
    deduction.add(linear_conflict(Ring(), [negate(goal), enough, *links]))
    return context.conclude(goal, context.prove(enough), *deduction.steps)

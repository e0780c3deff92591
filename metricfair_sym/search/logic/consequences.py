"""Drawing facts from other facts, on the way to a goal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...kernel.rules import Step
from ...kernel.terms import Term
from ...tactics.steps import conclusion_of, instance
from ...terms.literals import binder, body_at, flatten, is_universal
from ..core.context import Context

Proved = dict[Term, Step]


def consequences(context: Context, fact: Term, values: Sequence[Term]) -> Proved:
    """What a fact says outright at some values, where the guards on the way are easy to prove."""
    found: Proved = {}

    def draw(formula: Term, steps: list[Step]) -> None:
        for part in flatten([formula]):
            if is_universal(part) and (fit := [v for v in values if v.type == binder(part).data]):
                for value in fit:
                    draw(body_at(part, value), [*steps, instance(part, value)])
            elif part.op == "implies" and (guard := context.aside().prove(part.args[0])):
                draw(part.args[1], [*steps, guard])
            elif step := context.conclude(part, *steps):
                found[part] = step

    draw(fact, [])
    return found


def applied(context: Context, name: str, *values: Term) -> tuple[Term, Step] | None:
    """What a library lemma claims at some values, and its proof, if its assumptions hold there."""
    steps = context.search.lemma(name, *values)
    if (proof := context.discharge(steps)) is None:
        return None
    claim = conclusion_of(steps[0])
    step = context.conclude(claim, proof)
    return (claim, step) if step else None


def with_facts(context: Context, goal: Term, proved: Mapping[Term, Step]) -> Step | None:
    return context.conclude(goal, context.assume(*proved).prove(goal), *proved.values())


def outright(context: Context, goal: Term, *facts: Term) -> Step | None:
    """A goal from a few facts alone, with the least effort and no further trade of goals."""
    return replace(context.only([]), effort=0, depth=0).assume(*facts).prove(goal)

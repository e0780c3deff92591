"""Proving the smaller claims that a goal is traded for."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, make, occurs, substitute, var
from ...tactics.universal import specialised
from ...terms.formulas import variables_in
from ..core.context import Context
from ..core.links import reached, within
from ..core.screen import seems_true

_EFFORT = 2


def stated_facts(context: Context) -> list[Term]:
    """Without those that only say what has a value, which link variables to no purpose."""
    return [fact for fact in context.facts if fact not in context.search.conditions]


def about(context: Context, *terms: Term) -> Context:
    """With the facts that bear on some terms."""
    return within(context, reached(variables_in(*terms), map(variables_in, stated_facts(context))))


def efforts(context: Context) -> range:
    return range(max(context.effort, min(_EFFORT, context.search.most_effort)) + 1)


def thoroughly(context: Context, goal: Term) -> Step | None:
    """At rising effort: a hard search for a part costs less than an easy one for the whole."""
    remarks = dict(context.search.remarks)
    steps = (replace(context, effort=effort).prove(goal) for effort in efforts(context))
    step = next(filter(None, steps), None)
    context.search.remarks = remarks  # they would speak of a claim that nobody made
    return step


def briefly(context: Context, goal: Term) -> Step | None:
    """For a sign, or for what joins the parts."""
    quick = context.aside()
    return quick.prove(goal) or replace(quick, effort=1).prove(goal)


def by_laws(context: Context, goal: Term) -> Step | None:
    """For a law of powers or logarithms, which may need the calculus but is never reduced again."""
    return briefly(context, goal) or replace(context, effort=1, depth=1).prove(goal)


def sign_of(context: Context, term: Term) -> dict[Term, Step]:
    """The most that seems true, and is proved, of a term's sign."""
    for pair in (ZERO, term), (term, ZERO):
        for claim in make("lt", *pair), make("le", *pair):
            likely = claim in context.facts or seems_true(context.facts, claim)
            if likely and (step := briefly(context, claim)):
                return {claim: step}
    return {}


def pattern(facts: Iterable[Term], *terms: Term) -> tuple[object, list[Term]]:
    """A key that is the same for claims that differ by a renaming, and the variables in order."""
    facts = list(facts)
    variables = variables_in(*terms, *facts)
    names = {x: var(f"#{n}", x.type) for n, x in enumerate(variables)}
    renamed = frozenset(substitute(fact, names) for fact in facts)
    return (renamed, *[substitute(each, names) for each in terms]), variables


class Copies:
    """Proves claims, and renames the proof of one for each copy of it in other variables."""

    def __init__(self) -> None:
        self._proved: dict[object, tuple[Step, list[Term]]] = {}

    def prove(self, context: Context, claim: Term) -> Step | None:
        key, variables = pattern(context.facts, claim)
        if key in self._proved:
            step, earlier = self._proved[key]
            pairs = zip(earlier, variables, strict=True)
            return specialised(step, {x: y for x, y in pairs if occurs(x, *step.clause)})
        if found := thoroughly(context, claim):
            self._proved[key] = found, variables
        return found

"""Making a goal simpler by replacing a part of it with something equal."""

from __future__ import annotations

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import Term, occurs, subterms
from ...tactics.propositional import Known
from ...tactics.steps import rewriting, rule, symmetry
from ...terms.evaluate import two_cases
from ...terms.literals import quantifier
from ...terms.parts import swap
from ..core.context import Context
from .folds import folds_in
from .theory import extremum

_MAX_CONDITIONALS = 4


def conditional_in(goal: Term, *, every: bool = False) -> Term | None:
    """An outermost `if` to split on, or an `abs`, `min` or `max` that hides a fold.

    The others, and many of them, are better left to the ground solver, unless `every` is asked for.
    """
    parts = subterms(goal)
    defining = set(
        subterms(*[t for each in parts if each.op == "recursion" for t in each.args[-2:]])
    )
    found = [
        each
        for each in parts
        if not each.loose
        and each not in defining
        and (each.op == "if" or (each.op in ("abs", "min", "max") and (every or folds_in([each]))))
    ]
    return found[-1] if 0 < len(found) <= _MAX_CONDITIONALS and not quantifier(goal) else None


def by_splitting(context: Context, goal: Term) -> Step | None:
    conditional = conditional_in(goal) or conditional_in(goal, every=True)
    if conditional is None:
        return None
    test, yes, no = two_cases(conditional)
    steps: list[Known] = (
        [rule("branch", conditional)] if conditional.op == "if" else extremum(conditional)
    )
    for condition, value in (test, yes), (negate(test), no):
        step = context.assume(condition).prove(swap(goal, conditional, value))
        if step is None:
            return None
        steps += [step, *rewriting(goal, conditional, value)]
    return context.conclude(goal, *steps)


def by_substituting(context: Context, goal: Term) -> Step | None:
    """Use an equation for a variable that stands inside some function."""
    inside = [each for each in subterms(goal) if each.op in ("app", "lam", "exp", "log", "pow")]
    for fact in context.facts if context.depth > 0 else ():
        if fact.op == "eq":
            old, new = fact.args if fact.args[0].op == "var" else fact.args[::-1]
            if old.op == "var" and occurs(old, *inside) and not occurs(old, new):
                step = context.deeper().prove(swap(goal, old, new))
                steps = [*rewriting(goal, old, new), *symmetry(new, old)]
                return context.conclude(goal, step, *steps)
    return None

"""Proving a goal by proving it for any value of one of its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, conjunction, lam, make, subterms
from ...tactics.steps import generalized, instance
from ...terms.literals import body_at, quantifier
from ...terms.parts import swap
from .context import Context


def for_any_value(
    context: Context,
    goal: Term,
    part: Term,
    about: Sequence[Term] | None,
    method: Callable[[Context, Term], Step | None],
) -> Step | None:
    """Put a new variable `t` for a part, in the goal and its facts.

    With no facts given, they are those that mention the part, and its bounds by 0 and 1.
    """
    inner, t = context.fresh(REAL)
    quick = context.aside()
    if about is None:
        simple = [make(op, *pair) for pair in ((ZERO, part), (part, ONE)) for op in ("le", "lt")]
        about = [fact for fact in context.facts if not quantifier(fact) and part in subterms(fact)]
        about = [*about, *[each for each in simple if quick.prove(each)]]
    premises = [swap(fact, part, t) for fact in about]
    general = make("forall", lam(t, make("implies", conjunction(premises), swap(goal, part, t))))
    step = inner.conclude(body_at(general, t), method(inner.assume(*premises), swap(goal, part, t)))
    if step is None:
        return None
    known: list[Step | None] = [generalized(step, general, t), instance(general, part)]
    hypothesis = negate(body_at(general, part).args[0])
    return context.conclude(goal, *known, context.aside(1).prove(negate(hypothesis)))

"""Proving a goal by proving it for any value of one of its parts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, conjunction, lam, make, subterms
from ...tactics.steps import generalized, instance
from ...tactics.universal import specialised
from ...terms.literals import body_at, quantifier
from ...terms.parts import swap, swap_all
from .context import Context, Prover


def from_premises(
    context: Context,
    goal: Term,
    parts: Sequence[Term],
    premises: Mapping[Term, Step],
    method: Prover,
) -> Step | None:
    """Prove a goal from some premises, with a new variable for each of its parts.

    The premises' own proofs may rest on facts that this context lacks.
    """
    inner, names = context.named(parts)
    inner = inner.assume(*[swap_all(each, names) for each in premises])
    step = method(inner, swap_all(goal, names))
    if step is None:
        return None
    facts = [
        negate(part)
        for each, proof in premises.items()
        for part in proof.clause
        if part is not each
    ]
    step = specialised(step, {name: part for part, name in names.items()})
    return context.assume(*facts).conclude(goal, step, *premises.values())


def for_any_value(
    context: Context,
    goal: Term,
    part: Term,
    about: Sequence[Term] | None,
    method: Prover,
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


def hiding(context: Context, goal: Term, parts: Sequence[Term]) -> Step | None:
    """The goal with a variable for each of these parts, of which only the facts tell."""
    if not parts:
        return context.prove(goal)
    about = [each for each in context.facts if parts[0] in subterms(each)]

    def rest(inner: Context, general: Term) -> Step | None:
        return hiding(inner.only(e for e in inner.facts if e not in about), general, parts[1:])

    return for_any_value(context, goal, parts[0], about, rest)

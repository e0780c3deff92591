"""Applying the lemmas that a step cites, and those of the library."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ...kernel.logic import negate
from ...kernel.printing import show
from ...kernel.rules import Step
from ...kernel.terms import Term, subterms
from ...tactics.steps import rule
from ...terms.literals import is_comparison, quantifier
from ...terms.path_index import outer_folds
from ..core.context import Context
from ..core.generalize import for_any_value
from ..core.job import Cited
from . import relevance
from .matching import about, fitting, related, shape_of

_MAX_INSTANCES = (3, 8, 24, 24)
_MAX_BOUNDS = 10


def _distinct(choices: Iterable[list[Term]], most: int) -> Iterator[tuple[Term, ...]]:
    seen: set[tuple[Term, ...]] = set()
    for values in map(tuple, islice(choices, 20 * most)):
        if values not in seen and len(seen) < most:
            seen.add(values)
            yield values


def _applied(context: Context, cited: Cited, values: tuple[Term, ...]) -> Step | None:
    """A lemma's conclusion at some values, if its assumptions can be shown there."""
    context = context.assume(*context.reserve)
    step, proofs = rule("lemma", cited.statement, values), []
    for premise in map(negate, reversed(step.clause[:-1])):
        if (proof := context.prove(premise)) is None:
            if cited in context.search.cited:
                context.search.remarks.setdefault(
                    cited.name, f"`{cited.name}` needs {show(premise)}"
                )
            return None
        proofs.append(proof)
    return context.search.credit("lemmas", context.conclude(step.clause[-1], step, *proofs))


def _from_library(context: Context, goal: Term) -> bool:
    return bool(quantifier(goal)) and context.effort >= 1 and not context.side


def _from_catalogue(context: Context, goal: Term) -> bool:
    """A goal without a fold is left to the quick methods first, and any to its cited lemmas."""
    allowed = context.search.catalogued and not context.side and not relevance.is_switched_off()
    if context.search.cited:
        return allowed and context.effort >= 2
    return allowed and (context.effort >= 1 or bool(outer_folds(goal)))


def at_hand(context: Context, goal: Term) -> bool:
    return context.depth > 0 and (
        bool(context.search.cited) or _from_library(context, goal) or _from_catalogue(context, goal)
    )


def backward(context: Context, goal: Term) -> Step | None:
    """Prove a goal that is the conclusion of a lemma."""
    lemmas = list(context.search.cited)
    if _from_library(context, goal):
        lemmas += [Cited(name, each, ()) for name, each in context.search.library.items()]
    step = _as_conclusion(context, goal, lemmas, _applied)
    if step is None and _from_catalogue(context, goal):
        step = _as_conclusion(context, goal, relevance.concluding(goal), _applied_unasked)
        if step is None and is_comparison(goal) and outer_folds(goal):
            step = _from_bounds(context, goal)
    return step


def _applied_unasked(context: Context, cited: Cited, values: tuple[Term, ...]) -> Step | None:
    """As the lemma is a guess, its assumptions get the quick methods alone."""
    return _applied(context.aside(context.effort - 1 if context.effort else 0), cited, values)


def _from_bounds(context: Context, goal: Term) -> Step | None:
    """Prove a goal from what the probability lemmas say of its folds."""
    facts, inner = [*context.facts, *context.reserve], context.deeper().aside()
    instances = (
        (cited, values)
        for cited in relevance.on_folds_of(goal, *facts)
        for values in _distinct(about(shape_of(cited.statement), goal, facts), 2)
    )
    found: dict[Term, Step] = {}
    for cited, values in islice(instances, _MAX_BOUNDS):
        if proof := _applied(inner, cited, values):
            found[rule("lemma", cited.statement, values).clause[-1]] = proof
    informed = replace(context, depth=0, effort=1).assume(*found)
    step = _whatever_the_folds(informed, goal) if found else None
    return step and context.conclude(goal, step, *found.values())


def _whatever_the_folds(context: Context, goal: Term) -> Step | None:
    """Prove a goal by algebra from the comparisons at hand, with a variable for each fold."""
    facts = list(filter(is_comparison, context.facts))
    folds = [fold for each in (goal, *facts) for fold in outer_folds(each)]
    if not folds:
        return context.only(facts).prove(goal)
    largest = max(folds, key=lambda each: each.depth)
    having = [each for each in facts if largest in subterms(each)]

    def rest(inner: Context, general: Term) -> Step | None:
        return _whatever_the_folds(inner.only(f for f in inner.facts if f not in having), general)

    return for_any_value(context.only(facts), goal, largest, having, rest)


def _as_conclusion(
    context: Context,
    goal: Term,
    lemmas: Iterable[Cited],
    apply: Callable[[Context, Cited, tuple[Term, ...]], Step | None],
) -> Step | None:
    for cited in lemmas:
        choices = fitting(
            shape_of(cited.statement), cited.values, goal, [*context.facts, *context.reserve]
        )
        for values in _distinct(choices, 3):
            proof = apply(context.deeper(), cited, values)
            step = proof and context.conclude(goal, proof)
            if proof and not step:  # the two differ by algebra
                rest = context.only([]).assume(rule("lemma", cited.statement, values).clause[-1])
                step = context.conclude(goal, proof, rest.deeper().aside().prove(goal))
            if step:
                return step
    return None


def forward(context: Context, goal: Term) -> dict[Term, Step]:
    """Conclusions of the cited lemmas that may bear on a goal, with their proofs."""
    found: dict[Term, Step] = {}
    for cited in context.search.cited:
        shape = shape_of(cited.statement)
        exact = len(cited.values) == len(shape.variables)
        choices = related(shape, cited.values, goal, [*context.facts, *context.reserve])
        for values in _distinct(choices, _MAX_INSTANCES[context.effort]):
            conclusion = rule("lemma", cited.statement, values).clause[-1]
            inner = context.assume(*found).deeper().aside(context.effort if exact else 1)
            if conclusion not in found and (proof := _applied(inner, cited, values)):
                found[conclusion] = proof
    return found

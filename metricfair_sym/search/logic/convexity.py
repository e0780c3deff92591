"""Jensen's inequality, for a function that the facts say is convex or concave."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import (
    ONE,
    REAL,
    ZERO,
    Term,
    apply,
    conjunction,
    lam,
    make,
    substitute,
    subterms,
    var,
)
from ...tactics.steps import generalized, instances_along
from ...terms.formulas import gap_of
from ...terms.literals import binder, body_at, flatten, is_comparison, is_universal
from ...terms.parts import swap, unknowns_in
from ...terms.polynomials import term_of
from ..core.context import Context
from .folds import folds_in
from .instances import universals

_I, _X = var("#i"), var("#x")


def _calls(formula: Term, function: Term) -> list[Term]:
    return [t for t in subterms(formula) if t.op == "app" and t.args[0] is function and not t.loose]


def _opened(fact: Term) -> tuple[list[Term], list[Term], Term]:
    """The variables, the guards and the conclusion of a universal fact."""
    variables: list[Term] = []
    guards: list[Term] = []
    while is_universal(fact) or fact.op == "implies":
        if fact.op == "implies":
            guards, fact = [*guards, *flatten(fact.args[:1])], fact.args[1]
        else:
            variables.append(var(f"#{len(variables)}", binder(fact).data))
            fact = body_at(fact, variables[-1])
    return variables, guards, fact


def convex_functions(context: Context, goal: Term) -> list[tuple[Term, Term]]:
    """Each fact about three values of a function, with its value at a sum in the goal."""
    if context.side or not is_comparison(goal):
        return []
    at_sums = [t for t in subterms(goal) if t.op == "app" and not t.loose and folds_in(t.args[1:])]
    return [
        (fact, call)
        for call in at_sums
        for fact in filter(is_universal, context.facts)
        if call.type == REAL and len(_calls(_opened(fact)[2], call.args[0])) == 3
    ]


def _means(goal: Term, function: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each sum of `weight*function(point)`, with that weight and point."""
    for fold in folds_in([goal]):
        body, ring = apply(fold.args[2], _I), Ring()
        for call in _calls(body, function) if fold.op == "sum" else ():
            weight = ring.difference(swap(body, call, ONE), swap(body, call, ZERO))
            yield fold, term_of(ring, weight), call.args[1]


def by_jensen(context: Context, goal: Term) -> Step | None:
    for fact, call in convex_functions(context, goal):
        function, mean = call.args
        variables, guards, comparison = _opened(fact)
        calls = _calls(comparison, function)
        ends = [each.args[1] for each in calls if each.args[1] in variables]
        mixed = [each for each in calls if each.args[1] not in variables]
        if len(mixed) != 1 or comparison.op != "le":
            continue
        ring, value = Ring(), apply(function, _X)
        convex = ring.polynomial(gap_of(comparison)).get((ring.atom(mixed[0]),), 0) < 0
        own = [each for each in guards if {*unknowns_in(each)} & {*variables} == {ends[0]}]
        domain = make("if", swap(conjunction(own), ends[0], _X), ONE, ZERO) if own else ONE
        for fold, weight, point in _means(goal, function):
            functions = [lam(_X, value if convex else make("neg", value)), lam(_X, domain)]
            sequences = lam(_I, weight), lam(_I, point)
            steps = context.search.lemma(
                "convex_mean", *fold.args[:2], *functions, *sequences, mean
            )
            if steps and (step := _applied(context, goal, fact, steps[0])):
                return step
    return None


def _applied(context: Context, goal: Term, fact: Term, jensen: Step) -> Step | None:
    others = context.deeper().only(each for each in context.facts if each is not fact)
    premises = flatten([negate(each) for each in jensen.clause[:-1]])
    proofs = [
        _restated(context.deeper(), each, fact)
        if len(_opened(each)[0]) == 3
        else others.prove(each)
        for each in premises
    ]
    if not all(proofs):
        return None
    last = others.assume(jensen.clause[-1]).prove(goal)
    return context.conclude(goal, jensen, *proofs, last)


def _restated(
    context: Context, goal: Term, fact: Term, named: tuple[Term, ...] = ()
) -> Step | None:
    """Convexity as the lemma states it, from convexity as the fact does."""
    if is_universal(goal):
        inner, x = context.fresh(REAL)
        step = _restated(inner, body_at(goal, x), fact, (*named, x))
        return step and generalized(step, goal, x)
    if goal.op == "implies":
        step = _restated(context.assume(goal.args[0]), goal.args[1], fact, named)
        return context.conclude(goal, step)
    s, t, share = named
    plain = context.only(each for each in context.facts if not universals(each))
    (variables, guards, comparison), ring = _opened(fact), Ring()

    def applications(formula: Term) -> set[object]:
        return {ring.key(each) for each in subterms(formula) if each.op == "app"}

    for values in permutations([s, t, share, make("sub", ONE, share)], len(variables)):
        at = dict(zip(variables, values, strict=True))
        if applications(substitute(comparison, at)) <= applications(goal):
            said = substitute(make("implies", conjunction(guards), comparison), at)
            step = plain.assume(said).prove(goal)
            return context.conclude(
                goal, step, context.conclude(said, *instances_along(fact, values))
            )
    return None

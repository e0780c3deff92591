"""Proof by induction: as a proof asks for it, or on the length of a fold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import (
    FOLDS,
    ONE,
    REAL,
    ZERO,
    Term,
    apply,
    conjunction,
    implication,
    lam,
    make,
    subterms,
)
from ...tactics.steps import axiom, generalized, instance, rewriting, rule
from ...terms.literals import binder, body_at, is_universal
from ...terms.parts import swap
from ..core.context import Context


def induct(context: Context, predicate: Term, at: Term, given: Sequence[Term] = ()) -> Step | None:
    """The predicate at a natural number. `given` are facts that state its step for every number."""
    schema = axiom("induction", predicate, at)
    base, step, natural = map(negate, schema.clause[:3])
    inner, n = context.fresh(REAL)
    known = [
        instance(each, n) for each in given if is_universal(each) and binder(each).data == REAL
    ]
    inner = inner.assume(*[each.clause[-1] for each in known])
    proofs = context.prove_all([natural, base])
    following = inner.prove(body_at(step, n)) if proofs else None
    if proofs is None or following is None:
        return None
    closed = context.conclude(body_at(step, n), following, *known)
    return closed and context.conclude(
        schema.clause[-1], schema, *proofs, generalized(closed, step, n)
    )


def _counters(context: Context, goal: Term) -> Iterator[tuple[Term, Term]]:
    """The terms to count up to, each with the value to start from."""
    found: dict[Term, Term] = {}
    for term in subterms(goal):
        if (
            term.op in FOLDS
            and term.args[1].mask
            and not (term.args[0].loose or term.args[1].loose)
        ):
            low = term.args[0]
            before = ZERO if low is ONE else make("sub", low, ONE)
            found[term.args[1]] = low if term.op == "maximum" else found.get(term.args[1], before)
        elif term.op == "recursion" and term.args[0].mask and not term.args[0].loose:
            found.setdefault(term.args[0], ZERO)
        elif term.op == "pow":
            for each in subterms(term.args[1]):
                if make("whole", each) in context.facts:
                    found.setdefault(each, ZERO)
    yield from reversed(found.items())


def has_counter(context: Context, goal: Term) -> bool:
    return context.depth > 1 and not context.side and any(_counters(context, goal))


def by_induction(context: Context, goal: Term) -> Step | None:
    """Count the end of a fold up to its value: first with the facts as they are, and then
    carrying along those that mention it."""
    for end, start in _counters(context, goal):
        about = [fact for fact in context.facts if end in subterms(fact) and fact.op != "whole"]
        for carried in [[], about][: 1 + bool(about)]:
            if step := _count_up(context.deeper(), goal, end, start, carried):
                return step
    return None


def _count_up(
    context: Context, goal: Term, end: Term, start: Term, carried: list[Term]
) -> Step | None:
    inner, n = replace(context, side=False, depth=min(context.depth, 1)).fresh(REAL)
    reached = n if start is ZERO else make("add", start, n)
    claim = implication(conjunction(carried), goal)
    general = swap(claim, end, reached)
    predicate = lam(n, general if carried else make("implies", make("le", reached, end), general))
    length = end if start is ZERO else make("sub", end, start)
    started = make("le", start, end)
    within = inner.only(fact for fact in inner.facts if fact not in carried or fact.op == "le")
    counted = induct(within.assume(started), predicate, length)
    if counted is None:
        return None
    last = apply(lam(n, reached), length)
    moved = [] if last is end else [rule("identity", end, last), *rewriting(claim, end, last)]
    rest = [
        context.only([]).aside().prove(make("le", last, end)),
        inner.assume(negate(started)).prove(goal),
    ]
    return context.conclude(goal, counted, *moved, *rest)

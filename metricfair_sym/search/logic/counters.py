"""Induction that no proof asks for: on the end of a range, an exponent or a recurrence's index."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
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
    num,
    occurs,
    subterms,
    var,
)
from ...tactics.steps import axiom, generalized, instances_along, rewriting, rule
from ...terms.evaluate import exact
from ...terms.formulas import gap_of
from ...terms.literals import body_at, flatten
from ...terms.parts import swap
from ...terms.polynomials import term_of
from ..core.context import Context
from .consequences import Proved, outright
from .folds import folds_in, without_other_folds
from .induction import induct
from .recurrences import by_unfolding, invariants, natural, recurrences

_M = var("#m")


def _defined(claim: Term) -> bool:
    """Whether a claim is about a definition by recursion, which the ground solver unfolds."""
    return any(each.op == "recursion" for each in subterms(claim))


def _starts(context: Context, goal: Term) -> dict[Term, Term]:
    """The terms to count up to, each with the value to start from, the likeliest first."""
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
            counts = [t for t in subterms(term.args[1]) if make("whole", t) in context.facts]
            powers = [t for t in subterms(term.args[1]) if t.op == "pow" and t.args[0] in counts]
            for each in [*[t for t in powers if t.args[1].op == "num"], *counts]:
                found.setdefault(each, ZERO)
    linked = recurrences(context, goal)
    varying = {x for each in linked for x in each.varying}
    starts = {each.counter: ZERO for each in linked}
    starts |= {end: start for end, start in reversed(found.items()) if end not in varying}
    return {end: _raised(context, end, start) for end, start in starts.items()}


def _raised(context: Context, end: Term, start: Term) -> Term:
    """A claim may be false or have no value below the least that the facts allow."""
    below = [f for f in context.facts if f.op in ("le", "lt") and f.args[1] is end]
    bounds = [
        floor(fact.args[0].data) + 1 if fact.op == "lt" else ceil(fact.args[0].data)
        for fact in below
        if fact.args[0].op == "num"
    ]
    return num(max([start.data, *bounds])) if start.op == "num" else start


def has_counter(context: Context, goal: Term) -> bool:
    return context.depth > 1 and not context.side and bool(_starts(context, goal))


def _claims(
    context: Context, goal: Term, end: Term
) -> Iterator[tuple[list[Term], list[Term], int]]:
    """What to carry along: some facts, some variables, and how many values in a row."""
    own = [each for each in recurrences(context, goal) if each.counter is end]
    order = max([1, *[each.order for each in own]])
    varying = list(dict.fromkeys(x for each in own for x in each.varying))
    about = [fact for fact in context.facts if end in subterms(fact) and fact.op != "whole"]
    if varying:
        yield [f for f in context.facts if any(occurs(x, f) for x in varying)], varying, order
        return
    yield [], [], order
    if about and order == 1:
        yield about, [], order


def by_induction(context: Context, goal: Term) -> Step | None:
    """Count up to each candidate: first with the facts as they are, and then carrying along those
    that mention it. A recurrence may need to know the sign of its terms, or their order."""
    known = _invariants(context, goal) if context.effort else {}
    for end, start in _starts(context, goal).items():
        restated, respelling = _in_powers_of(end, goal)
        for claim in _claims(context, restated, end):
            if step := _count_up(context.deeper().assume(*known), restated, end, start, *claim):
                return context.conclude(goal, step, *respelling, *known.values())
    return None


def _in_powers_of(end: Term, goal: Term) -> tuple[Term, list[Step]]:
    """To count up to `n^2`, the goal with `(n^2)^2` for `n^4`, and steps that lead back."""
    steps: list[Step] = []
    unit = exact(end.args[1]) if end.op == "pow" else None
    for old in subterms(goal) if unit else ():
        exponent = exact(old.args[1]) if old.op == "pow" and old.args[0] is end.args[0] else None
        if unit and exponent and exponent > unit and exponent % unit == 0:
            new = make("pow", end, num(exponent // unit))
            steps += [rule("identity", old, new), *rewriting(goal, old, new)]
            goal = swap(goal, old, new)
    return goal, steps


def _invariants(context: Context, goal: Term) -> Proved:
    found: Proved = {}
    for predicate in invariants(context, goal):
        inner, n = replace(context.assume(*found), depth=1).fresh(REAL)
        body = make("implies", natural(n), apply(predicate, n))
        step = induct(inner.assume(natural(n)), predicate, n, prove=_one_case)
        if step := inner.conclude(body, step):
            always = make("forall", lam(n, body))
            if proof := context.conclude(always, generalized(step, always, n), *found.values()):
                found[always] = proof
    return found


def _count_up(
    context: Context,
    goal: Term,
    end: Term,
    start: Term,
    carried: list[Term],
    varying: list[Term],
    order: int,
) -> Step | None:
    inner, n = replace(context, side=False, depth=min(context.depth, 1)).fresh(REAL)
    reached = n if start is ZERO else make("add", start, n)
    claim = implication(conjunction(carried), goal)
    for variable in reversed(varying):
        claim = make("forall", lam(variable, claim))

    def at(value: Term) -> Term:
        general = swap(claim, end, value)
        bounded = not carried or varying
        return make("implies", make("le", value, end), general) if bounded else general

    row = [at(reached), *[at(make("add", reached, num(ahead))) for ahead in range(1, order)]]
    length = end if start is ZERO else make("sub", end, start)
    started = make("le", start, end)
    within = inner.only(fact for fact in inner.facts if fact not in carried or fact.op == "le")
    predicate = lam(n, conjunction(row))
    counted = induct(within.assume(started), predicate, length, prove=_one_case)
    if counted is None:
        return None
    last = apply(lam(n, reached), length)
    moved = [] if last is end else [rule("identity", end, last), *rewriting(claim, end, last)]
    rest = [
        context.only([]).aside().prove(make("le", last, end)),
        inner.assume(negate(started)).prove(goal),
    ]
    return context.conclude(goal, counted, *moved, *instances_along(claim, varying), *rest)


def _one_case(context: Context, case: Term) -> Step | None:
    """The base or the step of an induction."""
    inner, goal = context, case
    while goal.op == "implies":
        inner, goal = inner.assume(goal.args[0]), goal.args[1]
    if _is_about_naturals(goal):
        return context.conclude(case, _zero_or_successor(inner, goal))
    return context.conclude(case, _by_increment(inner, goal, case)) or context.prove(case)


def _is_about_naturals(goal: Term) -> bool:
    if goal.op != "forall" or goal.args[0].data != REAL:
        return False
    body = body_at(goal, _M)
    return body.op == "implies" and {*flatten([natural(_M)])} <= {*flatten(body.args[:1])}


def _zero_or_successor(context: Context, goal: Term) -> Step | None:
    """A claim about every natural number, at 0 and at `m + 1`, as a recurrence is given."""
    inner, m = context.fresh(REAL)
    body = body_at(goal, m)

    def without_hypothesis(outer: Context, case: Term) -> Step | None:
        first = case is apply(goal.args[0], ZERO)
        guard, claim = (case if first else case.args[1].args[1]).args
        known = outer.assume(guard) if first else outer.assume(case.args[0], guard)
        step = replace(known, effort=0).prove(claim) or by_unfolding(known, claim)
        return outer.conclude(case, step or (known.prove(claim) if _defined(claim) else None))

    step = induct(inner.assume(natural(m)), goal.args[0], m, prove=without_hypothesis)
    step = inner.conclude(body, step)
    return step and generalized(step, goal, m)


def _by_increment(context: Context, goal: Term, step: Term) -> Step | None:
    """Where a sum is compared with exp, log or a root, show that the gap grows at each step.

    That is a claim about one number, which calculus can take.
    """
    sums = folds_in([goal])
    if context.effort == 0 or goal.op not in ("le", "lt") or {each.op for each in sums} != {"sum"}:
        return None
    earlier = [t for t in subterms(step) if t.op == goal.op and t is not goal and not t.loose]
    before = next((each for each in reversed(earlier) if folds_in([each])), None)
    if before is None or all(each.op not in ("exp", "log", "sqrt") for each in subterms(goal)):
        return None
    ring, growth = Ring(), make("sub", gap_of(goal), gap_of(before))
    for fold in [each for each in sums if each not in folds_in([before])]:
        growth = swap(growth, *axiom("sum_last", *fold.args).clause[-1].args)
    grows = make("le", ZERO, term_of(ring, ring.polynomial(growth)))
    if folds_in([grows]) or (proof := without_other_folds(context, [grows]).prove(grows)) is None:
        return None
    return context.conclude(goal, proof, outright(context, goal, grows, *context.facts))

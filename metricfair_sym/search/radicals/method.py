"""Trading the roots of a claim for rational bounds, and leaving the rest to the algebra.

In turn, a power of a sum is bounded by a product, each side whole by Hölder's inequality, each
radical by a step of Newton's method, and each by a linear combination of simpler terms. Roots that
are left, as inner ones are, take another turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, make, occurs
from ...tactics.arithmetic import trichotomy
from ...tactics.steps import rewriting
from ...terms.algebraic import roots_in, varying_roots
from ...terms.formulas import gap_of
from ...terms.parts import swap, unknowns_in
from ..core.context import Context
from ..core.links import algebraic_facts
from .combinations import Combinations
from .deduction import Deduction
from .divisors import PowersOfSums
from .sampled import NOISE, SampledClaim
from .sides import WholeSides
from .summands import summands_of
from .termwise import EachRadical

_MAX_TERMS = 300  # of a rational claim that is worth the slower methods
_ATTEMPTS = 2  # at an exact proof, for each way of bounding
_FEW_TERMS = 20  # of one that may be settled as a side goal
_FEW_POINTS = 100  # that meet the facts, below which a fit cannot be trusted


def by_weights(context: Context, goal: Term) -> Step | None:
    facts = algebraic_facts(context, goal)
    asked = "weights", goal, frozenset(facts)  # more effort would find nothing more
    if asked in context.search.failures:
        return None
    with numpy.errstate(all="ignore"):
        step = _with_edges(context.only(facts), goal)
    context.search.failures.update([] if step else [asked])
    return step


def _with_edges(context: Context, goal: Term) -> Step | None:
    """A weight must be positive, so each case in which a variable is 0 is proved apart."""
    for x in unknowns_in(goal):
        weak, strict = make("le", ZERO, x), make("lt", ZERO, x)
        if weak in context.facts and strict not in context.facts:
            inside = _with_edges(context.assume(strict), goal)
            edge = inside and _at_zero(context, goal, x)
            return context.conclude(goal, inside, edge, trichotomy(x, ZERO))
    return _with_weights(context, goal)


def _with_weights(context: Context, goal: Term) -> Step | None:
    """Each rational claim gets the quick methods, and then the shortest gets them all."""
    # What only says that a large term has a value is of no use once the divisors are cleared.
    plain = [fact for fact in context.facts if not roots_in(fact)]
    needed = [f for f in plain if f not in context.search.conditions or f.depth < 3]
    algebra, open_ = replace(context, effort=1, calculus=False).only(needed), []
    for deduction, left in _reductions(context, goal):
        size = len(Ring().difference(*left.args))
        inner = varying_roots(left)
        if inner and (size > _FEW_TERMS or len(inner) >= len(varying_roots(goal))):
            continue
        step = algebra.solve("goal", left, only="weights" if inner else "orderings")
        if step := step or (algebra.aside().prove(left) if size <= _FEW_TERMS else None):
            return context.conclude(goal, step, *deduction.steps)
        if size <= _MAX_TERMS:
            open_.append((size, deduction, left))
    if not open_:
        return None
    _, deduction, left = min(open_, key=lambda each: each[0])
    return context.conclude(goal, algebra.prove(left), *deduction.steps)


def _reductions(context: Context, goal: Term) -> Iterator[tuple[Deduction, Term]]:
    """Claims with fewer roots that seem true, each with the steps by which it gives the goal."""
    sampled = SampledClaim(summands_of(gap_of(goal)), list(context.facts))
    if len(sampled.points) < _FEW_POINTS or sampled.slack(sampled.points).min() < -NOISE:
        return
    for kind in PowersOfSums, WholeSides, EachRadical, Combinations:
        relaxation = kind(context, goal, sampled)
        for weights in islice(relaxation.fits(), _ATTEMPTS):
            deduction = Deduction(context)
            with suppress(Rejected):
                yield deduction, relaxation.reduce(deduction, weights)


def _at_zero(context: Context, goal: Term, x: Term) -> Step | None:
    facts = [fact for fact in context.facts if occurs(x, fact)]
    edge = context.only(swap(fact, x, ZERO) for fact in context.facts)
    step = replace(edge, effort=1).prove(swap(goal, x, ZERO))
    rewritten = [s for each in [goal, *map(negate, facts)] for s in rewriting(each, x, ZERO)]
    return context.assume(make("eq", x, ZERO)).conclude(goal, step, *rewritten)

"""Changes of variable: solving an equation for one, and trading one for another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations
from math import inf

import numpy

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, lam, make, num, occurs, substitute, subterms
from ...tactics.steps import generalized, instance, rewriting, rule
from ...terms.floats import Floats
from ...terms.literals import body_at, is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import expanded, linear_zero
from ..core.context import Context
from .quotients import product_term, quotient_of
from .region import Region, algebraic

Method = Callable[[Context, Term], Step | None]


def _replaced(context: Context, goal: Term, x: Term, value: Term, method: Method) -> Step | None:
    """Prove `x = value`, and then the goal with that value for `x` in it and in the facts."""
    same = algebraic(context, make("eq", x, value))
    if same is None:
        return None
    about = [fact for fact in context.facts if occurs(x, fact) and fact.op != "eq"]
    about += [f for f in context.facts if f.op == "eq" and occurs(x, f) and _survives(f, x, value)]
    others = context.only(fact for fact in context.facts if not occurs(x, fact))
    inner = others.assume(*[substitute(fact, {x: value}) for fact in about])
    step = method(inner, substitute(goal, {x: value}))
    moved = [rule("replace", lam(x, fact), x, value) for fact in about]
    return context.conclude(goal, step, same, *moved, *rewriting(goal, x, value))


def _survives(equation: Term, x: Term, value: Term) -> bool:
    """Whether an equation still says something with this value for `x`."""
    return bool(quotient_of(Ring(), substitute(make("sub", *equation.args), {x: value})).constant)


def solutions(context: Context, goal: Term) -> Iterator[tuple[Term, Term]]:
    """Variables of the goal that an equation among the facts gives in terms of the others."""
    for fact in context.facts:
        if fact.op == "eq" and is_comparison(fact):
            ring = Ring()
            gap = product_term(ring, quotient_of(ring, make("sub", *fact.args)).above)
            for x in reversed(unknowns_in(goal)):
                if value := linear_zero(ring, ring.polynomial(gap), x, x):
                    yield x, expanded(value)


def by_solving(context: Context, goal: Term, method: Method) -> Step | None:
    for x, value in solutions(context, goal):
        if algebraic(context, make("eq", x, value)):
            return _replaced(context, goal, x, value, method)
    return None


def _traded(
    context: Context, goal: Term, x: Term, scale: Term | None, region: Region, method: Method
) -> Step | None:
    """Put `scale*t` for `x`, or `1/t` if there is no scale."""
    inner, t = context.fresh(REAL)
    meaning = make("div", x, scale) if scale else make("div", ONE, x)
    ends = [num(1 / Fraction(end)) for end in region.box[x] if 0 < end < inf and not scale]
    named = inner.assume(make("eq", t, meaning))
    bounds = {}
    for end in dict.fromkeys([ZERO, *ends, ONE]):
        sign = region.sign(make("sub", meaning, end))
        for op in ("lt", "le") if sign else ():
            bound = make(op, *((end, t) if sign == 1 else (t, end)))
            if proof := algebraic(named, bound):
                bounds[bound] = proof
                break
    value = make("mul", scale, t) if scale else make("div", ONE, t)
    step = _replaced(named.assume(*bounds), goal, x, value, method)
    general = make("forall", lam(t, make("implies", make("eq", t, meaning), goal)))
    if not (step := inner.conclude(body_at(general, t), step, *bounds.values())):
        return None
    steps = generalized(step, general, t), instance(general, meaning)
    return context.conclude(goal, *steps, rule("identity", meaning, meaning))


def by_reciprocal(context: Context, goal: Term, region: Region, method: Method) -> Step | None:
    """With `1/t` for `x`, a limit at infinity becomes a value at 0."""
    for x in unknowns_in(goal):
        inside = [t for t in subterms(goal) if t.op in ("exp", "log") and occurs(x, t)]
        growing = [t for t in inside if t.op == "exp" and not _divides(x, t)]
        if region.box[x][1] == inf and region.sign(x) == 1 and not growing:
            return _traded(context, goal, x, None, region, method)
    return None


def _divides(x: Term, term: Term) -> bool:
    return any(each.op == "div" and occurs(x, each.args[1]) for each in subterms(term))


def _scales(region: Region, term: Term, variables: tuple[Term, ...]) -> bool:
    """Whether the term seems homogeneous in these variables."""
    once, twice, again = [
        Floats(region.points | {x: times * region.points[x] for x in variables}).value(term)
        for times in (1, 2, 4)
    ]
    with numpy.errstate(all="ignore"):
        return bool((abs(once * again / twice**2 - 1) < 1e-9).mean() > 0.7)


def by_ratio(context: Context, goal: Term, region: Region, method: Method) -> Step | None:
    """Where scaling two variables scales the goal, only their ratio matters."""
    term = make("sub", goal.args[1], goal.args[0])
    for x, y in permutations(unknowns_in(goal), 2):
        if region.sign(y) == 1 and _scales(region, term, (x, y)):
            return _traded(context, goal, x, y, region, method)
    return None

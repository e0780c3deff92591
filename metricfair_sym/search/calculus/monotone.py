"""Comparing an expression with its value at one point, by the mean value theorem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy

from ...kernel.calculus import derivative
from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Number, Term, apply, lam, make, num, occurs, substitute
from ...tactics.arithmetic import Row, Summand, refutation, trichotomy
from ...tactics.propositional import Known
from ...tactics.steps import generalized, rewriting, rule, symmetry
from ...terms.floats import Floats
from ...terms.literals import body_at, flatten
from ...terms.polynomials import linear_zero, magnitude
from ...terms.quotients import quotient_of
from ...terms.recognition import simplest_between
from ...terms.slopes import slope
from ..core.context import Context
from .bisection import holds_on
from .region import Region, SignProver, common_sign, is_curved, signs_at

_HUGE = 1e12


def _critical_points(term: Term, x: Term) -> Iterator[Term]:
    """The zeros of the factors of the derivative that are linear in `x`, `exp(x)` or `log(x)`."""
    ring = Ring()
    for factor, _ in quotient_of(ring, slope(term, x)).above:
        for equation in factor, _in_logarithms(ring, factor):
            for inside, undo in (x, ""), (make("log", x), "exp"), (make("exp", x), "log"):
                if value := linear_zero(ring, equation, inside, x):
                    yield make(undo, value) if undo else value


def _in_logarithms(ring: Ring, factor: Polynomial) -> Polynomial:
    """For a difference of two products, the difference of their logarithms."""
    if len(factor) != 2 or min(factor.values()) > 0 or max(factor.values()) < 0:
        return {}
    logs: list[tuple[Number, Polynomial]] = []
    for monomial, size in factor.items():
        parts = [ring.atoms[n] for n in monomial] + [num(magnitude(size))] * (size**2 != 1)
        for part in parts:
            log = part.args[0] if part.op == "exp" else make("log", part)
            logs.append((1 if size > 0 else -1, ring.polynomial(log)))
    return combine(logs)


@numpy.errstate(all="ignore")
def anchors(
    region: Region, term: Term, x: Term, given: Sequence[Term] | None
) -> list[tuple[Term, bool]]:
    """Points from which the term seems only to rise, each with whether it is 0 there."""
    points, rate = region.points, slope(term, x)
    others = [each for each in region.variables if each is not x]
    share = numpy.random.default_rng(2).random(len(points[x]))
    candidates = given or [*_critical_points(term, x), *region.ends(x), ZERO, ONE, *others]
    values = {each: Floats(points).value(each) + 0 * share for each in candidates}

    def simplest(point: Term) -> Term:
        same = [t for t in values if numpy.isclose(values[t], values[point], 1e-9, 0).mean() > 0.9]
        return min(same or [point], key=lambda each: each.depth)

    found = []
    for anchor in dict.fromkeys(map(simplest, values)):
        at = values[anchor]
        start = signs_at(points, substitute(term, {x: anchor}))
        steep = Floats(points | {x: at}).value(rate) + 0 * share
        moderate = ~(Floats(points).magnitude(anchor) + 0 * share > _HUGE)  # free of overflow
        smooth = (numpy.isfinite(start) & numpy.isfinite(steep))[moderate]
        if smooth.sum() <= 0.9 * len(smooth) or common_sign(start) not in (0, 1):
            continue
        between = [at + part * (points[x] - at) for part in (1, share, share**4)]
        rises = [
            signs_at(points | {x: each}, rate) * numpy.sign(points[x] - at) for each in between
        ]
        if common_sign(numpy.concatenate([each[moderate] for each in rises])) in (0, 1):
            found.append((anchor, common_sign(start) == 0))
    return sorted(found, key=lambda pair: not pair[1])[:2]


def from_anchor(
    context: Context,
    term: Term,
    strict: bool,
    x: Term,
    anchor: Term,
    vanishes: bool,
    positive: SignProver,
) -> Step | None:
    """`0 <= term`, as it holds at the anchor and the derivative points away from there."""
    goal, quick = (
        make("lt" if strict else "le", ZERO, term),
        replace(context, calculus=False).aside(),
    )
    start = make("le" if vanishes else goal.op, ZERO, substitute(term, {x: anchor}))
    wider = context.only(f for f in context.facts if not (occurs(x, f) and is_curved(f)))
    free = len(wider.facts) < len(context.facts) and Region(wider, start).sign(start.args[1]) == 1
    steps: list[Known | None] = [
        trichotomy(x, anchor),
        positive(wider if free else context, start.args[1], start.op == "lt"),
    ]
    if steps[-1] is None:
        return None
    if start.op != goal.op:
        steps.append(quick.prove(negate(make("eq", x, anchor))))
    else:
        steps += [*rewriting(goal, x, anchor), *symmetry(anchor, x)]
    for low, high in (anchor, x), (x, anchor):
        if steps[-1] is None:
            return None
        side = make("lt", low, high)
        impossible = quick.prove(negate(side))
        steps.append(
            impossible or _one_side(context.assume(side), goal, start, x, (low, high), positive)
        )
    return context.conclude(goal, *steps)


def _one_side(
    context: Context,
    goal: Term,
    start: Term,
    x: Term,
    ends: tuple[Term, Term],
    positive: SignProver,
) -> Step | None:
    function, rightward = lam(x, goal.args[1]), ends[1] is x
    theorem = rule("mean_value", function, *ends)
    _, rough, somewhere = theorem.clause
    inner, c = context.fresh(REAL)
    body = body_at(somewhere, c)
    after, before, equation = flatten([body])
    between, quick = inner.assume(after, before), replace(context, calculus=False).aside(1)
    # The point between is freed from x: it takes over those facts about x that it shares.
    moved = {substitute(fact, {x: c}): None for fact in context.facts if occurs(x, fact)}
    shared, plain = {}, replace(between, calculus=False).aside()
    for fact in [each for each in moved if each.op in ("le", "lt")]:
        for each in dict.fromkeys([make("lt", *fact.args), fact]):
            if proof := plain.prove(each):
                shared[each] = proof
                break
    free = inner.only([*[fact for fact in context.facts if not occurs(x, fact)], *shared])
    rate = apply(derivative(function)[0], c)
    rate = rate if rightward else make("neg", rate)
    strict = goal.op == "lt" and start.op == "le"
    rising = positive(free, rate, strict)
    smooth = rising and smooth_between(context, negate(rough), positive, quick)
    if not smooth:
        return None
    ring = Ring()
    formulas = (
        negate(goal),
        start,
        make("lt" if strict else "le", ZERO, rate),
        make("lt", *ends),
        equation,
    )
    denial, first, sign, width, mean = [Row.of(ring, each) for each in formulas]
    summands = [Summand(1, (denial,)), Summand(1, (first,)), Summand(1, (sign, width))]
    closing = refutation(ring, [*summands, Summand(-1 if rightward else 1, (mean,))])
    step = context.only([*context.facts, body, start]).conclude(
        goal, closing, rising, *shared.values()
    )
    return context.assume(start).conclude(
        goal, step and generalized(step, somewhere, c), theorem, smooth
    )


def smooth_between(
    context: Context, condition: Term, positive: SignProver, quick: Context
) -> Step | None:
    """Each divisor and each argument of a logarithm keeps its sign between the two points."""
    if step := quick.prove(condition):
        return step
    inner, c = context.fresh(REAL)
    body = body_at(condition, c)
    within, steps = inner.assume(body.args[0]), []
    for part in flatten(body.args[1:]):
        subject = part.args[0].args[0] if part.op == "not" else part.args[1]
        signed = subject if Region(within, subject).sign(subject) == 1 else make("neg", subject)
        known = within.only([make("lt", ZERO, signed)]).aside().prove(part)
        steps += [positive(within, signed, True), known]
    step = inner.conclude(body, *steps)
    return step and generalized(step, condition, c)


def turning_points(region: Region, term: Term, x: Term) -> list[Term]:
    """Where to cut the line so that on each piece the term is monotone or intervals decide it."""
    low, high = region.box[x]
    grid, rate = numpy.unique(region.points[x]), slope(term, x)
    signs = signs_at({x: grid}, rate)
    grid, signs = grid[abs(signs) == 1], signs[abs(signs) == 1]
    goal, cuts = make("le", ZERO, term), list[Fraction]()
    for n in numpy.flatnonzero(signs[:-1] != signs[1:])[:4]:
        left, right = grid[n], grid[n + 1]
        for _ in range(50):
            middle = (left + right) / 2
            left, right = (
                (middle, right)
                if Floats({x: middle}).value(rate) * signs[n] > 0
                else (left, middle)
            )
        centre = Fraction(left)
        touch = simplest_between(centre - Fraction(1, 10**4), centre + Fraction(1, 10**4))
        if signs_at({x: numpy.array([float(touch)])}, term)[0] == 0:
            cuts.append(touch)
            continue
        for width in (Fraction(1, 4**power) for power in range(1, 24)):
            ends = [
                simplest_between(*sorted([centre + s * width / 2, centre + s * width]))
                for s in (-1, 1)
            ]
            if holds_on(goal, {x: (ends[0], ends[1])}):
                cuts += ends
                break
    return [num(cut) for cut in sorted(set(cuts)) if low < cut < high]

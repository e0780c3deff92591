"""Changes of variable: solving an equation for one, and trading one for another."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from math import inf
from typing import NamedTuple

from ...deferred import numpy
from ...kernel.polynomials import Polynomial, Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, lam, make, num, occurs, substitute, subterms
from ...tactics.steps import generalized, instance, rewriting, rule
from ...terms.floats import Floats
from ...terms.formulas import gap_of, is_plain
from ...terms.literals import body_at, is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import coefficients, expanded, linear_zero, term_of
from ...terms.quotients import product_term, quotient_of
from ..core.context import Context, Prover
from .region import Region, algebraic, sign_goal


def _replaced(
    context: Context, goal: Term, x: Term, value: Term, method: Prover, spent: Term | None = None
) -> Step | None:
    """Prove `x = value`, and then the goal with that value for `x` in it and in the facts.

    The equation that is `spent` on finding the value is left out.
    """
    same = algebraic(context, make("eq", x, value))
    if same is None:
        return None
    about = [fact for fact in context.facts if occurs(x, fact) and fact.op != "eq"]
    about += [f for f in context.facts if f.op == "eq" and occurs(x, f) and _survives(f, x, value)]
    about = [fact for fact in about if fact is not spent]
    others = context.only(fact for fact in context.facts if not occurs(x, fact))
    inner = others.assume(*[substitute(fact, {x: value}) for fact in about])
    step = method(inner, substitute(goal, {x: value}))
    moved = [rule("replace", lam(x, fact), x, value) for fact in about]
    return context.conclude(goal, step, same, *moved, *rewriting(goal, x, value))


def _survives(equation: Term, x: Term, value: Term) -> bool:
    """Whether an equation still says something with this value for `x`."""
    return bool(quotient_of(Ring(), substitute(make("sub", *equation.args), {x: value})).constant)


class _Solution(NamedTuple):
    """A variable, and its value by an equation. `inside` is the argument of a root or logarithm."""

    variable: Term
    value: Term
    inside: Term | None = None


def _inverses(ring: Ring, gap: Polynomial, x: Term) -> Iterator[_Solution]:
    """Where a polynomial in `exp(x)` or `log(x)`, a quadratic or a binomial in `x` may vanish."""
    for op, inverse in ("exp", "log"), ("log", "exp"):
        if value := linear_zero(ring, gap, make(op, x), x):
            yield _Solution(x, make(inverse, value), value if inverse == "log" else None)
    parts = [term_of(ring, each) for each in coefficients(gap, ring.atom(x))]
    if len(parts) < 3 or occurs(x, *parts):
        return
    if all(each is ZERO for each in parts[1:-1]):
        inside = expanded(make("neg", make("div", parts[0], parts[-1])))
        power = make("pow", inside, num(Fraction(1, len(parts) - 1)))
        root = make("sqrt", inside) if len(parts) == 3 else power
        yield from (_Solution(x, each, inside) for each in (root, make("neg", root)))
    elif len(parts) == 3:
        centre = make("div", parts[1], make("mul", num(-2), parts[2]))
        inside = expanded(make("sub", make("mul", centre, centre), make("div", *parts[::2])))
        for op in "add", "sub":
            yield _Solution(x, expanded(make(op, centre, make("sqrt", inside))), inside)


def _is_allowed(context: Context, equation: Term, solution: _Solution) -> bool:
    """Whether the other facts on the variable seem to hold at this value."""
    x, value, _ = solution
    about = [f for f in context.facts if f is not equation and f.op != "whole" and occurs(x, f)]
    points = Region(context.only(f for f in context.facts if not occurs(x, f)), value).points
    floats = Floats(points | {x: Floats(points).value(value)})
    return bool(
        numpy.any(numpy.isfinite(floats.value(x)) & (floats.margin(make("and", *about)) > 0))
    )


def _solutions(context: Context, goal: Term) -> Iterator[tuple[Term, _Solution]]:
    """Variables of the goal that an equation among the facts gives in terms of the others.

    A linear equation comes first, unless it only defines a logarithm.
    """
    for fact in context.facts:
        if fact.op == "eq" and is_comparison(fact):
            ring, variables = Ring(), unknowns_in(goal)[::-1]
            gap = ring.polynomial(
                product_term(ring, quotient_of(ring, make("sub", *fact.args)).above)
            )
            linear = [
                _Solution(x, expanded(v)) for x in variables if (v := linear_zero(ring, gap, x, x))
            ]
            others = [each for x in variables for each in _inverses(ring, gap, x)]
            others = [each for each in others if each.value.mask or len(unknowns_in(fact)) == 1]
            logarithms = [each for each in others if each.value.op == "log"]
            for each in dict.fromkeys([*logarithms, *linear, *others]):
                if each in linear or (is_plain(fact) and _is_allowed(context, fact, each)):
                    yield fact, each


def by_solving(context: Context, goal: Term, method: Prover) -> Step | None:
    """Put in the first rational solution that is proved, and the first root or logarithm."""
    tried = set[bool]()
    for equation, (x, value, inside) in _solutions(context, goal):
        if (inside is None) in tried or (known := _sign_of(context, inside)) is None:
            continue
        informed = context.assume(*known)
        if algebraic(informed, make("eq", x, value)):
            tried.add(inside is None)
            step = _replaced(informed, goal, x, value, method, inside and equation)
            if step := context.conclude(goal, step, *known.values()):
                return step
    return None


def _sign_of(context: Context, inside: Term | None) -> dict[Term, Step] | None:
    """The equation shows that a root or logarithm has a value, which must outlast it."""
    if inside is None:
        return {}
    for sign in sign_goal(inside, True), sign_goal(inside, False):
        if step := algebraic(context, sign, 0):
            return {sign: step}
    return None


def _traded(
    context: Context, goal: Term, x: Term, scale: Term | None, region: Region, method: Prover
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


def by_reciprocal(context: Context, goal: Term, region: Region, method: Prover) -> Step | None:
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


def by_ratio(context: Context, goal: Term, region: Region, method: Prover) -> Step | None:
    """Where scaling two variables scales the goal, only their ratio matters."""
    term = gap_of(goal)
    for x, y in permutations(unknowns_in(goal), 2):
        if region.sign(y) == 1 and _scales(region, term, (x, y)):
            return _traded(context, goal, x, y, region, method)
    return None

"""Claims that become polynomial once their transcendental parts are named.

All that is kept of each part is a polynomial bound, or its sign and its place among the others.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise, permutations, product
from math import factorial, inf
from typing import NamedTuple

from ...deferred import numpy
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, occurs, substitute, subterms, var
from ...terms.evaluate import exact
from ...terms.floats import Array, Floats
from ...terms.formulas import gap_of, is_plain
from ...terms.nests import nested
from ...terms.parts import swap, unknowns_in
from ...terms.polynomials import expanded
from ...terms.rationals import small_fraction
from ...terms.recognition import simplest_between
from ...terms.slopes import slope
from ..core.context import Context
from ..core.generalize import for_any_value
from .changes import by_solving
from .region import Region, algebraic, common_sign, signs_at

_T = var("#t")
_MAX_ORDER = 3
_MAX_PARTS = 4
_ENDS = [Fraction(each) for each in ("1/10", "1/4", "1/2", "1", "2", "4")]
_EXTREMES = -1e30, -1e-30, 1e-30, 1e30
_SLACK = Fraction(1, 8)  # the share of a coefficient that may be given up for a simpler one
_NEAREST, _FARTHEST = 1e-3, 300  # from the centre of an expansion, where floats are of use


def _is_transcendental(term: Term) -> bool:
    real_power = term.op == "pow" and exact(term.args[1]) is None
    return bool(term.mask) and (term.op in ("exp", "log") or real_power)


def _is_algebraic(term: Term) -> bool:
    return not any(map(_is_transcendental, subterms(term)))


def _argument(term: Term) -> Term:
    """The smallest part through which alone a term depends on its variables."""
    inside = {_argument(each) for each in term.args if each.mask}
    return inside.pop() if len(inside) == 1 else term


def _functions(term: Term) -> list[Term]:
    """The largest parts that are transcendental functions of one argument, the outer ones first."""
    argument = _argument(term)
    if term.type == "real" and not _is_algebraic(swap(term, argument, _T)):
        return [term, *_functions(argument)]
    return list(dict.fromkeys(each for arg in term.args if arg.mask for each in _functions(arg)))


def _with_names(context: Context, goal: Term, parts: Sequence[Term]) -> Step | None:
    """By algebra, with a variable for each part. Facts about other such parts are left out."""
    if not parts:
        plain = context.only(filter(_is_algebraic, context.facts))
        return algebraic(plain, goal) if _is_algebraic(goal) else None
    part, *rest = sorted(parts, key=lambda each: -each.depth)
    about = [fact for fact in context.facts if part in subterms(fact)]

    def named(inner: Context, claim: Term) -> Step | None:
        return _with_names(inner.only(f for f in inner.facts if f not in about), claim, rest)

    return for_any_value(context, goal, part, about, named)


class _Enclosure(NamedTuple):
    """A polynomial in the argument of a function, which bounds it wherever some facts hold."""

    function: Term
    polynomial: Term
    claim: Term
    facts: tuple[Term, ...]


def _range(region: Region, argument: Term) -> tuple[Fraction | float, Fraction | float]:
    """Numbers that seem to bound an argument."""
    values = Floats(region.points).value(argument)
    low, high = region.box.get(argument, (-inf, inf))
    ends = sorted([Fraction(0), *_ENDS, *[-each for each in _ENDS]])
    if low == -inf:
        low = max([each for each in ends if each <= numpy.nanmin(values)], default=-inf)
    if high == inf:
        high = min([each for each in ends if each >= numpy.nanmax(values)], default=inf)
    return low, high


def _taylor(curve: Term) -> tuple[Term, list[Fraction]]:
    """A centre, and the first coefficients there for as long as they are simple fractions."""
    for centre in ZERO, ONE:
        found, term = list[Fraction](), curve
        for order in range(_MAX_ORDER):
            value = float(Floats({_T: numpy.float64(centre.data)}).value(term)) / factorial(order)
            if (simple := small_fraction(value, 100, 1e-12)) is None:
                break
            found.append(simple)
            term = slope(term, _T)
        if found:
            return centre, found
    return ZERO, []


def _grid(centre: Term, low: Fraction | float, high: Fraction | float) -> Array:
    reach = numpy.geomspace(_NEAREST, _FARTHEST, 200)
    grid = numpy.array([*(centre.data + reach), *(centre.data - reach), low, high], dtype=float)
    apart = numpy.isfinite(grid) & (abs(grid - centre.data) >= _NEAREST)
    return grid[(low <= grid) & (grid <= high) & apart]


def _needed(claim: Term, centre: Term, low: Fraction | float, high: Fraction | float) -> list[Term]:
    """The ends of a range as facts, without the upper one if a claim seems not to need it."""
    beyond = signs_at({_T: _grid(centre, low, inf)}, gap_of(claim))
    facts = [make("le", num(Fraction(low)), _T)] if low > -inf else []
    bounded = high < inf and not (beyond >= 0).all()
    return [*facts, make("le", _T, num(Fraction(high)))] if bounded else facts


def _enclosures(region: Region, function: Term, side: int) -> Iterator[_Enclosure]:
    """Taylor polynomials, the lowest first, with a last coefficient that holds on the range.

    They lie above the function if `side` is 1, and below it if that is -1.
    """
    argument = _argument(function)
    curve, (low, high) = swap(function, argument, _T), _range(region, argument)
    centre, coefficients = _taylor(curve)
    grid = _grid(centre, low, high)
    floats, extremes = Floats({_T: grid}), numpy.array([t for t in _EXTREMES if low <= t <= high])
    powers = [
        make("pow", make("sub", _T, centre), num(n)) if n else ONE for n in range(_MAX_ORDER + 1)
    ]
    terms = [ZERO, *[make("mul", num(c), p) for c, p in zip(coefficients, powers, strict=False)]]
    orders = list(range(len(coefficients) + 1 if len(grid) else 0))
    if coefficients[:1] == [0] and low <= centre.data <= high:  # a number would miss its zero
        orders = [*orders[1:], *orders[:1]]
    for order in orders:
        power, head = powers[order], nested("add", terms[: order + 1])
        signs = numpy.sign(floats.value(power))
        if numpy.min(signs) == numpy.max(signs):
            direction = side * int(numpy.max(signs))
            ratios = direction * floats.value(make("div", make("sub", curve, head), power))
            limit = [direction * each for each in coefficients[order : order + 1]]
            limit = limit if low <= centre.data <= high else []
            if (size := _above(ratios, limit)) is not None:
                last = make("mul", num(direction * size), power)
                bound = expanded(make("add", head, last))
                claim = make("le", *(curve, bound)[::side])
                if (signs_at({_T: extremes}, make("sub", *claim.args)) > 0).any():
                    continue
                parts = bound, claim, *_needed(claim, centre, low, high)
                polynomial, claim, *facts = [substitute(each, {_T: argument}) for each in parts]
                yield _Enclosure(function, polynomial, claim, tuple(facts))


def _above(values: Array, limit: Sequence[Fraction]) -> Fraction | None:
    """A simple number above some values, and above their limit at the centre if they have one."""
    if numpy.isnan(values).any() or not -1e3 < (top := float(values.max())) < 1e2:
        return None
    if limit and top <= limit[0] + 1e-6:
        return limit[0]
    least = Fraction(top)
    return Fraction(0) if -0.02 < top <= 0 else simplest_between(least, least + abs(least) * _SLACK)


def _side(points: Mapping[Term, Array], gap: Term, function: Term) -> int | None:
    """1 if the gap falls as the function grows, and -1 if it rises."""
    moved = {**points, _T: Floats(points).value(function)}
    sign = common_sign(signs_at(moved, slope(swap(gap, function, _T), _T)))
    return -sign if sign else None


class _Choice(NamedTuple):
    kept: Sequence[_Enclosure]
    replaced: Sequence[_Enclosure]


def _chosen(region: Region, gap: Term, functions: Sequence[Term]) -> _Choice | None:
    """The bounds of lowest order with which the gap seems to keep its sign.

    A function of a variable that is in no other part of the gap only takes that variable's place,
    so it is given the numbers that bound it.
    """
    kept, options = list[_Enclosure](), []
    for function in functions:
        argument = _argument(function)
        if argument.op == "var" and not occurs(argument, swap(gap, function, _T)):
            both = [each for side in (1, -1) for each in _enclosures(region, function, side)]
            kept += dict.fromkeys(each for each in both if not each.polynomial.mask)
            others = [swap(fact, function, _T) for fact in region.facts]
            if all(unknowns_in(f) == [argument] for f in others if occurs(argument, f)):
                continue
        side = _side(region.points, gap, function)
        options.append(list(_enclosures(region, function, side)) if side else [])
    for choice in product(*options):
        rest = gap
        for each in choice:
            rest = swap(rest, each.function, each.polynomial)
        if region.sign(rest) in (0, 1):
            return _Choice(kept, choice)
    return None


def _proof(context: Context, enclosure: _Enclosure, parts: Sequence[Term]) -> Step | None:
    """The bound for any argument in the range, and that the argument is in it."""
    argument, known = _argument(enclosure.function), {}
    for fact in enclosure.facts:
        strict = make("lt", *fact.args)
        fact = strict if strict in context.facts else fact
        step = algebraic(context.aside(), fact, 0)
        if (step := step or _with_names(context, fact, parts)) is None:
            return None
        known[fact] = step

    def alone(inner: Context, claim: Term) -> Step | None:
        inner = inner.only(fact for fact in inner.facts if fact not in known)
        return algebraic(inner, claim, 0) or inner.prove(claim)

    step = for_any_value(context.only(known), enclosure.claim, argument, list(known), alone)
    return context.conclude(enclosure.claim, step, *known.values())


def has_unrelated_parts(goal: Term) -> bool:
    """Whether it has transcendental functions of several arguments, or of few of its variables."""
    if goal.op not in ("le", "lt") or not is_plain(goal):
        return False
    functions = _functions(goal)
    arguments = {*map(_argument, functions)}
    outside = {*unknowns_in(goal)}.difference(unknowns_in(*arguments))
    return 0 < len(functions) <= _MAX_PARTS and (len(arguments) > 1 or len(outside) > 1)


def by_bounds(context: Context, goal: Term) -> Step | None:
    context = context.patient().only(filter(is_plain, context.facts))
    if step := by_solving(context, goal, by_bounds):
        return step
    region, gap = Region(context, goal), gap_of(goal)
    functions = _functions(goal)
    if not region.sampled or any(fact.op == "eq" for fact in region.facts):
        return None
    if (chosen := _chosen(region, gap, functions)) is None:
        return None
    inner, steps = context.only(region.facts), list[Step | None]()
    for each in chosen.kept:
        if step := _proof(inner, each, functions):
            inner, steps = inner.assume(each.claim), [*steps, step]
    claims = [goal]
    for each in chosen.replaced:
        claims.append(swap(claims[-1], each.function, each.polynomial))
    steps.append(_with_names(inner, claims[-1], functions))
    for each, (claim, stronger) in zip(chosen.replaced, pairwise(claims), strict=True):
        bound = steps[-1] and _proof(inner, each, functions)
        linked = inner.assume(each.claim, stronger)
        steps += [bound, bound and _linked(linked, region, claim, functions)]
    return context.conclude(goal, *steps)


def _linked(context: Context, region: Region, claim: Term, parts: Sequence[Term]) -> Step | None:
    """A claim from a bound on one function. Any function that multiplies it needs its sign."""
    if step := _with_names(context, claim, parts) or algebraic(context, claim, 0):
        return step
    present = [each for each in parts if each in subterms(claim)]
    bounds = [
        each for f, side in product(present, (1, -1)) for each in _enclosures(region, f, side)
    ]
    plain = context.only(region.facts)
    found = {each.claim: _proof(plain, each, parts) for each in bounds if each.polynomial is ZERO}
    signs = {sign: step for sign, step in found.items() if step}
    step = _with_names(context.assume(*signs), claim, parts) if signs else None
    return context.conclude(claim, step, *signs.values())


def like_powers(goal: Term) -> list[Term]:
    """The transcendental parts of a comparison, if they are a few of one kind."""
    if goal.op not in ("le", "lt") or not is_plain(goal):
        return []
    parts = [each for each in subterms(goal) if _is_transcendental(each)]
    alike = len({each.op for each in parts}) == 1 and all(map(_is_algebraic, _arguments(parts)))
    return parts if alike and 2 <= len(parts) <= _MAX_PARTS else []


def _arguments(parts: Sequence[Term]) -> list[Term]:
    return [arg for each in parts for arg in each.args]


def by_order(context: Context, goal: Term) -> Step | None:
    """For a claim that seems to need only the order of such parts, and that they are positive."""
    context = context.only(filter(is_plain, context.facts))
    region, parts = Region(context, goal), like_powers(goal)
    if not region.sampled or any(fact.op == "eq" for fact in region.facts):
        return None
    below = {p for p in permutations(parts, 2) if region.sign(make("sub", p[1], p[0])) == 1}
    parts.sort(key=lambda part: sum(pair[1] is part for pair in below))
    if not below.issuperset(pairwise(parts)):
        return None
    positive = region.sign(parts[0]) == 1
    shape = len(parts), len(next(iter(region.points.values())))
    values = numpy.cumsum(10 ** numpy.random.default_rng(0).uniform(-3, 3, shape), axis=0)
    named = dict(zip(parts, values if positive else values - values[-1, ::-1], strict=True))
    if common_sign(signs_at(region.points | named, gap_of(goal))) != 1:
        return None
    facts = [make("le", *pair) for pair in pairwise(parts)]
    facts += [make("lt", ZERO, parts[0])] * positive
    steps = []
    for fact in facts:
        own = [f for f in region.facts if {*unknowns_in(fact)}.issuperset(unknowns_in(f))]
        steps.append(algebraic(context.only(own), fact) or algebraic(context, fact))
        if steps[-1] is None:
            return None
    return context.conclude(goal, _with_names(context.assume(*facts), goal, parts), *steps)

"""Exact points at which a formula without quantifiers holds, made as simple as they can be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, combinations, islice, permutations, product

import numpy

from ..kernel.limits import Rejected
from ..kernel.polynomials import Ring
from ..kernel.terms import (
    ONE,
    REAL,
    ZERO,
    Term,
    conjunction,
    lam,
    make,
    num,
    occurs,
    substitute,
    subterms,
)
from .constants import recognised
from .context import Context
from .derive import flatten
from .evaluate import Evaluator
from .floats import Floats
from .models import z3_points
from .precise import seems_at
from .rows import atoms_of, is_comparison, term_of, tidied
from .sampling import SIMPLE, climbed_points, complexity, simple_points

Point = dict[Term, Term]
_MAX_UNSURE = 6
_OFFSETS = [Fraction(10) ** n for n in (-2, -4, -7, -12, -20, 3, 8, 14, 40)]


def unknowns_in(*terms: Term) -> list[Term]:
    return [each for each in subterms(*terms) if each.op == "var" and each.type == REAL]


def solve_linear(formula: Term, kept: Term | None = None) -> tuple[Term, Point]:
    """Take out each variable, but for `kept`, that an equation gives in terms of the others."""
    solved: Point = {}
    while True:
        parts = flatten([formula])
        found = next(filter(None, (_linear_solution(part, kept) for part in parts)), None)
        if found is None:
            return formula, solved
        solved = {x: substitute(value, found) for x, value in solved.items()} | found
        rest = [substitute(part, found) for part in parts if _linear_solution(part, kept) != found]
        formula = conjunction(
            part for part in rest if part.op != "eq" or part.args[0] is not part.args[1]
        )


def _linear_solution(formula: Term, kept: Term | None) -> Point | None:
    if formula.op != "eq" or not is_comparison(formula) or formula.depth > 12:
        return None
    ring = Ring()
    gap = ring.difference(*formula.args)
    for atom in atoms_of(gap):
        x, rest = ring.atoms[atom], {m: c for m, c in gap.items() if m != (atom,)}
        free = x.op == "var" and x is not kept
        if free and len(rest) < len(gap) and not occurs(x, term_of(ring, rest)):
            return {x: term_of(ring, {m: Fraction(-c, gap[atom,]) for m, c in rest.items()})}
    return None


def _holds(formula: Term, point: Point) -> bool | None:
    """None where the point is too close to call, as it is on an equation between irrationals."""
    try:
        truth = Evaluator().truth(substitute(formula, point))
    except Rejected:
        return False
    return truth if truth is not None else None if _seems(formula, point) else False


def _seems(formula: Term, point: Point) -> bool:
    values = {x: Floats({}).value(value) for x, value in point.items()}
    return bool(Floats(values).margin(formula) >= 0)


def _roundings(value: float) -> list[Fraction]:
    exact = Fraction(value)
    near = [exact.limit_denominator(10**n) for n in (0, 1, 2, 3)]
    return list(
        dict.fromkeys([*near, *[Fraction(f"{value:.{n}g}") for n in (1, 2, 3, 4, 6, 9, 12, 16)]])
    )


def _shrunk(formula: Term, point: Point) -> Point:
    for x in [*point, *point][:60]:
        now = point[x]
        size = complexity(now.data) if now.op == "num" else 10**4
        value = float(Floats({}).value(now))
        options = [*SIMPLE, *(_roundings(value) if numpy.isfinite(value) else [])]
        options = sorted([each for each in options if complexity(each) < size], key=complexity)
        others = {y: Floats({}).value(each) for y, each in point.items()}
        margins = Floats(others | {x: numpy.array(options, float)}).margin(formula) + numpy.zeros(
            len(options)
        )
        likely = [point | {x: num(options[n])} for n in numpy.flatnonzero(margins >= 0)[:3]]
        point = next((each for each in likely if _holds(formula, each)), point)
    return point


def _isolated(x: Term, side: Term, value: Term) -> Term | None:
    """Solve `side = value` by undoing each operation, if `x` occurs once in it."""
    if side is x:
        return value
    inside = [n for n, arg in enumerate(side.args) if occurs(x, arg)]
    if len(inside) != 1 or occurs(x, value):
        return None
    first, other = inside[0] == 0, side.args[-1 - inside[0]]
    undone = {
        "add": lambda: make("sub", value, other),
        "sub": lambda: make("add", value, other) if first else make("sub", other, value),
        "mul": lambda: make("div", value, other),
        "div": lambda: make("mul", value, other) if first else make("div", other, value),
        "neg": lambda: make("neg", value),
        "exp": lambda: make("log", tidied(value)),
        "log": lambda: make("exp", tidied(value)),
        "sqrt": lambda: make("mul", value, value),
        "pow": lambda: (
            make("pow", value, make("div", ONE, other))
            if first
            else make("div", make("log", value), make("log", other))
        ),
    }.get(side.op)
    return _isolated(x, side.args[inside[0]], undone()) if undone else None


def _on_equations(formula: Term, variables: Sequence[Term]) -> Iterator[Point]:
    """Points on an equation that is not linear: one variable solves it, and the rest are simple."""
    parts = flatten([formula])
    equations = [each for each in subterms(formula) if each.op == "eq" and is_comparison(each)]
    grid = numpy.array([Fraction(n, 4) for n in range(-80, 81)] + [50, 100, 1000], float)
    for equation in [each for each in equations if each in parts or formula.op != "and"][
        :2
    ] or equations[:2]:
        rest = conjunction(part for part in parts if equation not in subterms(part))
        for x in unknowns_in(equation)[:3]:
            for values in islice(simple_points(rest, variables, 200), 6):
                point = {
                    y: num(value) for y, value in zip(variables, values, strict=True) if y is not x
                }
                sides = [substitute(side, point) for side in equation.args]
                for pair in permutations(sides):
                    if value := _isolated(x, *pair):
                        yield point | {x: tidied(value)}
                gap = make("sub", *sides)
                heights = Floats({x: grid}).value(gap) + 0 * grid
                for n in numpy.flatnonzero(heights[:-1] * heights[1:] < 0)[:3]:
                    ends = [num(Fraction(end)) for end in grid[n : n + 2]]
                    yield point | {x: make("zero", *ends, lam(x, gap))}


def _guesses(context: Context, formula: Term, variables: Sequence[Term]) -> Iterator[Point]:
    def point(values: Sequence[Fraction]) -> Point:
        return dict(zip(variables, map(num, values), strict=True))

    effort = context.effort
    yield from map(point, islice(simple_points(formula, variables, 400 * 5 ** min(effort, 2)), 12))
    if not variables or formula in context.search.impossible:
        return
    climbing = effort >= 1 and len(variables) <= 12
    peaks = list(climbed_points(formula, variables, 50 * effort)) if climbing else []
    peaks = [each for each in peaks if numpy.isfinite(each).all()]
    for peak in peaks[:6]:
        yield from map(point, _rounded(peak))
    yield from z3_points(context, formula, variables)
    if formula in context.search.impossible:
        return
    yield from _on_equations(formula, variables)
    for peak in peaks[:2]:
        yield from _recognised(variables, peak)
    if peaks:
        centres = [*_tight_points(formula, variables), *[_centre(each) for each in peaks[:12]]]
        for centre in list(dict.fromkeys(map(tuple, centres)))[: 8 * effort]:
            context.search.tick()
            yield from map(point, islice(_beside(formula, variables, centre), 1))


def _rounded(values: Sequence[float]) -> Iterator[list[Fraction]]:
    for limit in 10, 1000, 10**6, 10**30:
        yield [Fraction(value).limit_denominator(limit) for value in values]


def _recognised(variables: Sequence[Term], values: Sequence[float]) -> Iterator[Point]:
    """An equality case that is irrational, from its digits."""
    options = [recognised(value, (1e-6,)) or [num(_centre([value])[0])] for value in values]
    for each in product(*options):
        yield dict(zip(variables, each, strict=True))


def _centre(values: Sequence[float]) -> list[Fraction]:
    return [Fraction(value).limit_denominator(12) for value in values]


def _tight_points(formula: Term, variables: Sequence[Term]) -> list[list[Fraction]]:
    """Simple points on the edge of the formula, with one that is not trivial among the first."""
    parts = [make("le", *each.args) if each.op == "lt" else each for each in flatten([formula])]
    return list(islice(simple_points(conjunction(parts), variables, 400), 5))


def _beside(
    formula: Term, variables: Sequence[Term], centre: Sequence[Fraction]
) -> Iterator[list[Fraction]]:
    """Points too close to a centre, or too far out, for floating point to see them hold."""
    moved = [each for n in (1, 2) for each in combinations(range(len(centre)), n)][:6]
    for size, indices in product(_OFFSETS, moved):
        for signs in product((1, -1), repeat=len(indices)):
            values = list(centre)
            for n, sign in zip(indices, signs, strict=True):
                values[n] += sign * size
            if seems_at(formula, dict(zip(variables, values, strict=True))):
                yield values


def point_near(formula: Term, near: Mapping[Term, float]) -> Point | None:
    """A simple point at which the formula holds, from a place where it does or almost does."""
    reduced, solved = solve_linear(formula)
    variables = unknowns_in(reduced)
    values = [near.get(x, 0.0) for x in variables]
    for each in chain(_rounded(values), _beside(reduced, variables, _centre(values))):
        guess = dict(zip(variables, map(num, each), strict=True))
        if _holds(reduced, guess):
            return _completed(formula, _shrunk(reduced, guess), solved)
    return None


def _completed(formula: Term, point: Point, solved: Point) -> Point:
    point = dict.fromkeys(unknowns_in(formula), ZERO) | point
    return point | {x: tidied(substitute(value, point)) for x, value in solved.items()}


def solutions(context: Context, formula: Term) -> Iterator[Point]:
    """Points at which the formula holds, or is too close to call."""
    reduced, solved = solve_linear(formula)
    variables, unsure = unknowns_in(reduced), 0
    for guess in _guesses(context, reduced, variables):
        context.search.tick()
        truth = _holds(reduced, guess)
        unsure += truth is None
        if truth or (truth is None and unsure <= _MAX_UNSURE):
            yield _completed(formula, _shrunk(reduced, guess), solved)
            if truth:
                return
    if reduced in context.search.impossible:
        context.search.impossible.add(formula)

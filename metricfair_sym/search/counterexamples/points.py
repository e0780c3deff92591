"""Exact points at which a formula without quantifiers holds, made as simple as they can be."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice

from ...deferred import numpy
from ...kernel.limits import Rejected
from ...kernel.terms import ZERO, Term, num, substitute, subterms
from ...terms.evaluate import Evaluator, tidied
from ...terms.floats import Floats
from ...terms.literals import flatten
from ...terms.parts import unknowns_in
from ...terms.precise import seems_at
from ..core.context import Context
from ..core.sampling import SIMPLE, complexity
from . import nearby
from .candidates import climbed_points, eigenvector_points, level_points, simple_points
from .equations import Valuation, on_equations, solve_linear
from .models import z3_points

_MAX_UNSURE = 6
_MAX_SHRINKING = 3_000  # values that are made simpler, times all the values
_POWERS = [Fraction(10) ** (sign * n) for n in (*range(2, 13), 15, 20, 30, 50) for sign in (1, -1)]


def _holds(formula: Term, point: Valuation) -> bool | None:
    """None where the point is too close to call, as it is on an equation between irrationals."""
    try:
        there = substitute(formula, point)
        truth = Evaluator().truth(there)
    except Rejected:
        return False
    if truth is not None:
        return truth
    # Floats alone would take a rounding error for a difference between two equal sides.
    return None if _seems(formula, point) and seems_at(there, {}) else False


def _seems(formula: Term, point: Valuation) -> bool:
    values = {x: Floats({}).value(value) for x, value in point.items()}
    return bool(Floats(values).margin(formula) >= 0)


def _roundings(value: float) -> list[Fraction]:
    exact = Fraction(value)
    near = [exact.limit_denominator(10**n) for n in (0, 1, 2, 3)]
    return list(
        dict.fromkeys([*near, *[Fraction(f"{value:.{n}g}") for n in (1, 2, 3, 4, 6, 9, 12, 16)]])
    )


def _shrunk(formula: Term, point: Valuation) -> Valuation:
    blind = not _seems(formula, point) or any(_size(each) > 10**4 for each in point.values())
    for x in [*point, *point][: min(60, _MAX_SHRINKING // (len(point) or 1))]:
        value = float(Floats({}).value(point[x]))
        options = [*SIMPLE, *(_roundings(value) if numpy.isfinite(value) else [])]
        options += _steps_towards(value) if blind and numpy.isfinite(value) else []
        options = sorted([e for e in options if complexity(e) < _size(point[x])], key=complexity)
        if blind and len(point) <= 4:  # floating point may not tell
            tried = (point | {x: num(each)} for each in options)
            likely = list(islice((e for e in tried if seems_at(substitute(formula, e), {})), 2))
        else:
            others = {y: Floats({}).value(each) for y, each in point.items()}
            margins = Floats(others | {x: numpy.array(options, float)}).margin(formula)
            hits = numpy.flatnonzero(margins + numpy.zeros(len(options)) >= 0)
            likely = [point | {x: num(options[n])} for n in hits[:3]]
        point = next((each for each in likely if _holds(formula, each)), point)
    return point


def _steps_towards(value: float) -> list[Fraction]:
    """Powers of ten on the value's side of the simple fraction that is nearest."""
    (start,) = nearby.centre([value]) if abs(value) < 1000 else (Fraction(0),)
    return [start + (each if value >= start else -each) for each in _POWERS]


def _size(value: Term) -> int:
    return complexity(value.data) if value.op == "num" else 10**4


def _guesses(context: Context, formula: Term, variables: Sequence[Term]) -> Iterator[Valuation]:
    effort, by = context.effort, context.search.guesses
    for values in by(
        "sampling", islice(simple_points(formula, variables, 400 * 5 ** min(effort, 2)), 12)
    ):
        yield nearby.point_of(variables, values)
    if not variables or formula in context.search.impossible:
        return
    # Z3 does not see into exp and log, and a proof of what is false there is slow to fail.
    curved = any(each.op in ("exp", "log") and each.mask for each in subterms(formula))
    climbing = len(variables) <= (12 if effort else 3 if curved else 0)
    peaks = list(climbed_points(formula, variables, 30 + 30 * effort)) if climbing else []
    peaks = [each for each in peaks if numpy.isfinite(each).all()]
    for peak in peaks[:6]:
        yield from by("minimising", nearby.rounded(formula, variables, peak))
    yield from by("model", z3_points(context, formula, variables))
    if formula in context.search.impossible:
        return
    yield from by("equations", on_equations(formula, variables))
    for peak in peaks[:2]:
        yield from by("minimising", [nearby.closed_form(variables, peak)])
    if not effort and any(
        each.op == "not" and each.args[0].op == "eq" for each in flatten([formula])[-1:]
    ):
        return  # an equation that holds so far is likely an identity, so a proof is tried first
    for centre in nearby.centres(formula, variables, peaks[:12])[: 6 + 4 * effort] if peaks else ():
        context.search.tick()
        yield from by("minimising", islice(nearby.beside(formula, variables, centre), 2))


def point_near(formula: Term, near: Mapping[Term, float]) -> Valuation | None:
    """A simple point at which the formula holds, from a place where it does or almost does."""
    reduced, solved = solve_linear(formula)
    variables = unknowns_in(reduced)
    values = [near.get(x, 0.0) for x in variables]
    for guess in chain(
        nearby.rounded(reduced, variables, values),
        nearby.beside(reduced, variables, nearby.centre(values)),
    ):
        if _holds(reduced, guess) is not False:
            return _completed(formula, _shrunk(reduced, guess), solved)
    return None


def _completed(formula: Term, point: Valuation, solved: Valuation) -> Valuation:
    point = dict.fromkeys(unknowns_in(formula), ZERO) | point
    return point | {x: tidied(substitute(value, point)) for x, value in solved.items()}


def sampled_solutions(context: Context, formula: Term, *, climbing: bool) -> Iterator[Valuation]:
    """A point at which the formula holds, if floating point alone finds one."""
    reduced, solved = solve_linear(formula)
    variables, by = unknowns_in(reduced), context.search.guesses
    samples = islice(simple_points(reduced, variables, 2000), 3)
    peaks = islice(climbed_points(reduced, variables, 30), 2 if climbing and variables else 0)
    rounded = (
        each
        for peak in peaks
        if numpy.isfinite(peak).all()
        for each in nearby.rounded(reduced, variables, peak)
    )
    sampled = (nearby.point_of(variables, each) for each in samples)
    for guess in chain(by("sampling", sampled), by("minimising", rounded)):
        if _holds(reduced, guess):
            yield _completed(formula, _shrunk(reduced, guess), solved)
            return


def level_solutions(context: Context, formula: Term) -> Iterator[Valuation]:
    """For many unknowns: points with few distinct values, or on an axis of a quadratic form."""
    reduced, solved = solve_linear(formula)
    variables = unknowns_in(reduced)
    level = islice(level_points(reduced, variables, 4000), 6)
    samples = chain(level, eigenvector_points(reduced, variables)) if variables else ()
    for values in context.search.guesses("sampling", samples):
        if _holds(reduced, point := nearby.point_of(variables, values)):
            yield _completed(formula, point, solved)


def solutions(context: Context, formula: Term) -> Iterator[Valuation]:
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

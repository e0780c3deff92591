"""Random points within a formula's bounds, and moving them onto its equations or uphill."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf

from ...deferred import numpy
from ...kernel.polynomials import Ring
from ...kernel.terms import Number, Term, subterms
from ...terms.floats import Array, Floats
from ...terms.literals import flatten, is_comparison
from ...terms.polynomials import atoms_of, degree

_SIMPLE = "0 1 1/2 2 -1 1/4 3/4 1/3 2/3 3 -1/2 -2 3/2 4 1/10 9/10 5 10 -3 -10 1/100 100"
SIMPLE = [Fraction(each) for each in _SIMPLE.split()]
WORK_TO_EXPAND = 300_000
EXTREME = [Fraction(sign * 10**n, 10**6) for n in (0, 2, 3, 9, 10, 12) for sign in (1, -1)]


def complexity(value: Number) -> int:
    return abs(value.numerator) + value.denominator + (value < 0)


def bounds(formula: Term, variables: Sequence[Term]) -> list[tuple[Number | float, Number | float]]:
    """For each variable, the bounds that the formula puts on it alone."""
    ring = Ring()
    found: dict[Term, list[Fraction | float]] = {each: [-inf, inf] for each in variables}
    for part in flatten([formula]):
        if is_comparison(part) and part.op != "eq" and part.depth < 6:
            gap = ring.difference(part.args[1], part.args[0])
            atoms = atoms_of(gap)
            if degree(gap) == 1 == len(atoms) and (ends := found.get(ring.atoms[atoms[0]])):
                end = Fraction(-gap.get((), 0), gap[atoms[0],])
                below = gap[atoms[0],] > 0
                ends[not below] = max(ends[0], end) if below else min(ends[1], end)
    return [(low, high) for low, high in found.values()]


def simple_values(low: Number | float, high: Number | float) -> list[Fraction]:
    """Small fractions from `low` to `high`, the simplest first."""
    ends = [Fraction(end) for end in (low, high) if -inf < end < inf]
    near = [end + step for end in ends for step in (0, 1, -1, Fraction(1, 100), Fraction(-1, 100))]
    inside = [ends[0] + (ends[1] - ends[0]) * Fraction(n, 8) for n in range(9)] if ends[1:] else []
    found = [
        each for each in dict.fromkeys([*SIMPLE, *near, *inside, *EXTREME]) if low <= each <= high
    ]
    return sorted(found, key=complexity) or [Fraction(0)]


def as_float(value: Number | float) -> float:
    return float(max(min(value, 1e300), -1e300))


def floats_at(variables: Sequence[Term], points: Array) -> Floats:
    """The last axis of `points` runs over the variables."""
    return Floats({x: points[..., n] for n, x in enumerate(variables)})


def relative_value(floats: Floats, term: Term, floor: float = 1e-300) -> Array:
    """A term's value as a share of the size of its parts, which is at least `floor`."""
    with numpy.errstate(all="ignore"):
        return floats.value(term) / (floats.magnitude(term) + floor)


def _limits(formula: Term, variables: Sequence[Term]) -> list[Array]:
    sides = zip(*bounds(formula, variables), strict=True)
    return [numpy.array([as_float(end) for end in ends]) for ends in sides] or [numpy.zeros(0)] * 2


def spread_points(formula: Term, variables: Sequence[Term], count: int, reach: float = 2) -> Array:
    """Random points within the formula's bounds, on every scale from 0.001 to `10^reach`."""
    random, shape = numpy.random.default_rng(3), (count, len(variables))
    low, high = _limits(formula, variables)
    scale = 10 ** (random.uniform(-2.5, reach - 0.5, (count, 1)) + random.uniform(-0.5, 0.5, shape))
    spread = scale * random.standard_normal(shape)
    points = numpy.where(high < 1e299, high - abs(spread), spread)
    points = numpy.where(low > -1e299, low + abs(spread), points)
    inside = low + random.beta(0.6, 0.6, shape) * (high - low)
    return numpy.where((low > -1e299) & (high < 1e299), inside, points)


def start_points(formula: Term, variables: Sequence[Term], count: int) -> Array:
    """Random points, some far out and some with coordinates that are simple or on a bound."""
    random = numpy.random.default_rng(4)
    near, far = [spread_points(formula, variables, count // 2, reach) for reach in (2, 7)]
    points = numpy.concatenate([near, far[: count // 6], near[: count // 3]])
    for n, ends in enumerate(bounds(formula, variables)):
        simple = numpy.array([as_float(each) for each in simple_values(*ends)])
        picks = simple[(random.random(count // 3) ** 2 * len(simple)).astype(int)]
        tail = points[len(points) - len(picks) :, n]
        tail[:] = numpy.where(random.random(len(picks)) < 0.7, picks, tail)
    return projected(formula, variables, points, 12)


def equations_in(formula: Term, variables: Sequence[Term]) -> list[Term]:
    """The equations that the formula asserts of these variables alone."""
    equations = [each for each in flatten([formula]) if each.op == "eq" and is_comparison(each)]
    return [e for e in equations if {t for t in subterms(e) if t.op == "var"} <= {*variables}]


def projected(formula: Term, variables: Sequence[Term], points: Array, rounds: int) -> Array:
    """The points, moved towards the formula's equations by Newton's method."""
    shifts = numpy.eye(len(variables) + 1, len(variables), -1)
    for equation in equations_in(formula, variables) * rounds if variables else ():
        with numpy.errstate(all="ignore"):
            steps = 1e-7 * (abs(points) + 1e-6)
            near = points[..., None, :] + shifts * steps[..., None, :]
            floats = floats_at(variables, near)
            gaps = (
                floats.value(equation.args[0]) - floats.value(equation.args[1]) + 0 * near[..., 0]
            )
            slopes = (gaps[..., 1:] - gaps[..., :1]) / steps
            moved = points - gaps[..., :1] * slopes / (slopes**2).sum(axis=-1, keepdims=True)
            points = numpy.where(numpy.isfinite(moved), moved, points)
    return points


def climb(
    formula: Term,
    variables: Sequence[Term],
    score: Callable[[Array], Array],
    best: Array,
    rounds: int,
) -> Array:
    """Move each point uphill within its bounds, and put the highest first."""
    random, tries = numpy.random.default_rng(1), 24
    low, high = _limits(formula, variables)
    step, trail = numpy.full(len(best), 0.3), [best] * 4
    for _ in range(rounds):
        shape = len(best), tries, best.shape[1]
        sizes = step[:, None, None] * 10 ** random.uniform(-1.5, 0.7, (len(best), tries, 1))
        moves = sizes * (abs(best[:, None]) + 1e-3) * random.standard_normal(shape)
        moves[:, 16:] *= random.random(shape)[:, 16:] < 0.5  # some keep to a face
        moves[:, 0] = 0
        # Going on as before follows a ridge, which few random moves do.
        moves[:, 1:4] = (best - trail[-4])[:, None] * numpy.array([[0.3], [1], [3]])
        trials = projected(formula, variables, numpy.clip(best[:, None] + moves, low, high), 4)
        winner = numpy.argmax(score(trials), axis=1)
        best = trials[numpy.arange(len(best)), winner]
        step = numpy.minimum(step * numpy.where(winner == 0, 0.3, 1.2), 1)
        trail.append(best)
    return best[numpy.argsort(-score(best), kind="stable")]

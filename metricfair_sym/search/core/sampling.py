"""Looking for a point numerically: among small fractions, then by climbing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import inf

from ...deferred import numpy
from ...kernel.limits import TooLarge, allowance
from ...kernel.polynomials import Ring
from ...kernel.terms import Number, Term, subterms
from ...terms.floats import Array, Floats
from ...terms.literals import flatten, is_comparison
from ...terms.parts import MANY
from ...terms.polynomials import atoms_of, degree

_SIMPLE = "0 1 1/2 2 -1 1/4 3/4 1/3 2/3 3 -1/2 -2 3/2 4 1/10 9/10 5 10 -3 -10 1/100 100"
SIMPLE = [Fraction(each) for each in _SIMPLE.split()]
WORK_TO_EXPAND = 300_000
_EXTREME = [Fraction(sign * 10**n, 10**6) for n in (0, 2, 3, 9, 10, 12) for sign in (1, -1)]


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


def _candidates(low: Number | float, high: Number | float) -> list[Fraction]:
    ends = [Fraction(end) for end in (low, high) if -inf < end < inf]
    near = [end + step for end in ends for step in (0, 1, -1, Fraction(1, 100), Fraction(-1, 100))]
    inside = [ends[0] + (ends[1] - ends[0]) * Fraction(n, 8) for n in range(9)] if ends[1:] else []
    found = [
        each for each in dict.fromkeys([*SIMPLE, *near, *inside, *_EXTREME]) if low <= each <= high
    ]
    return sorted(found, key=complexity) or [Fraction(0)]


def simple_points(formula: Term, variables: Sequence[Term], count: int) -> Iterator[list[Fraction]]:
    """Points of small fractions at which the formula seems to hold, the simplest first."""
    random = numpy.random.default_rng(0)
    choices = [_candidates(*ends) for ends in bounds(formula, variables)]
    # Early points draw on the simplest few values alone, so that coincidences are common.
    reach = numpy.linspace(0, 1, count) ** 2
    picks = [(random.random(count) * (2 + reach * len(c))).astype(int) % len(c) for c in choices]
    arrays = [numpy.array([_float(v) for v in c])[p] for c, p in zip(choices, picks, strict=True)]
    margins = Floats(dict(zip(variables, arrays, strict=True))).margin(formula) + numpy.zeros(count)
    hits = dict.fromkeys(
        tuple(int(p[n]) for p in picks) for n in numpy.flatnonzero(margins >= 0)[:300]
    )
    for hit in sorted(hits, key=sum):
        yield [values[n] for values, n in zip(choices, hit, strict=True)]


def level_points(formula: Term, variables: Sequence[Term], count: int) -> Iterator[list[Fraction]]:
    """Points with few distinct values at which the formula seems to hold, the simplest first.

    A claim in many like unknowns is mostly tightest at such a point. Unknowns whose names differ
    only in their digits share one value, but for the first, the first half or every other one.
    """
    random = numpy.random.default_rng(0)
    families: dict[str, list[int]] = {}
    for n, each in enumerate(variables):
        families.setdefault(each.data[0].rstrip("0123456789"), []).append(n)
    groups = [*families.values()] if len(families) < MANY else [list(range(len(variables)))]
    shares = [Fraction(k, len(g) + d) for g in groups for k in (1, 2, -1) for d in (0, 1)]
    beside_one = [1 + Fraction(sign, 10**n) for n in (1, 2) for sign in (1, -1)]
    values = list(dict.fromkeys([*SIMPLE, *shares, *beside_one, *_EXTREME]))
    reach = 2 + numpy.linspace(0, 1, count) * len(values)
    shapes, picks = random.integers(0, 5, count), numpy.zeros((len(variables), count), int)
    for group in groups:
        usual, other = (random.random((2, count)) * reach).astype(int) % len(values)
        for k, n in enumerate(group):
            apart = [False, k == 0, k == len(group) - 1, 2 * k < len(group), k % 2 == 0]
            picks[n] = numpy.where(numpy.array(apart)[shapes], other, usual)
    arrays = numpy.array(values, float)[picks]
    margins = Floats(dict(zip(variables, arrays, strict=True))).margin(formula) + numpy.zeros(count)
    hits = dict.fromkeys(tuple(picks[:, n]) for n in numpy.flatnonzero(margins >= 0)[:100])
    for hit in sorted(hits, key=sum):
        yield [values[n] for n in hit]


def eigenvector_points(formula: Term, variables: Sequence[Term]) -> Iterator[list[Fraction]]:
    """If the formula ends in a quadratic form's sign, points on the axis where that is highest."""
    ring, last = Ring(), flatten([formula])[-1:]
    if not last or last[0].op not in ("le", "lt"):
        return
    try:
        with allowance(WORK_TO_EXPAND):
            gap = ring.difference(last[0].args[1], last[0].args[0])
    except TooLarge:
        return
    places = {ring.atom(each): n for n, each in enumerate(variables)}
    if degree(gap) != 2 or not places.keys() >= {*atoms_of(gap)}:
        return
    form = numpy.zeros((len(variables), len(variables)))
    for monomial, coefficient in gap.items():
        if len(monomial) == 2:
            form[places[monomial[0]], places[monomial[1]]] = _float(coefficient)
    heights, axes = numpy.linalg.eigh(form + form.T)
    axis = axes[:, -1] / max(axes[:, -1], key=abs)
    for scale in (10, 100, 10**4, 10**6) if heights[-1] > 0 else ():
        yield [Fraction(round(scale * each)) for each in axis]


def _float(value: Number | float) -> float:
    return float(max(min(value, 1e300), -1e300))


def _limits(formula: Term, variables: Sequence[Term]) -> list[Array]:
    sides = zip(*bounds(formula, variables), strict=True)
    return [numpy.array([_float(end) for end in ends]) for ends in sides] or [numpy.zeros(0)] * 2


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
        simple = numpy.array([_float(each) for each in _candidates(*ends)])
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
            floats = Floats({x: near[..., n] for n, x in enumerate(variables)})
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


def climbed_points(formula: Term, variables: Sequence[Term], rounds: int) -> Iterator[Array]:
    """Local maxima of the margin, the best first, which find failures that are narrow."""

    def score(points: Array) -> Array:
        floats = Floats({each: points[..., n] for n, each in enumerate(variables)})
        *given, claim = flatten([formula]) or [formula]
        # The claim comes last. The other parts only have to hold, and pull hard where they do not.
        misses = sum(numpy.minimum(floats.margin(part), 0) for part in given)
        # A claim that is plainly true, or an equation that overflows, has an infinite margin.
        return numpy.minimum(floats.lead(claim), 1) + 100 * misses + numpy.zeros(points.shape[:-1])

    start = start_points(formula, variables, 3000)
    order = numpy.argsort(-score(start), kind="stable")
    chosen = numpy.concatenate([order[:8], order[8:200:16], order[200:2000:150]])
    yield from climb(formula, variables, score, start[chosen], rounds)

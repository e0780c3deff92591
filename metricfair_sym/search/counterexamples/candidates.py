"""Points at which a formula seems to hold: small fractions, or the end of a climb."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...deferred import numpy
from ...kernel.limits import TooLarge, allowance
from ...kernel.polynomials import Ring
from ...kernel.terms import Term
from ...terms.floats import Array, Floats
from ...terms.literals import flatten
from ...terms.parts import MANY
from ...terms.polynomials import atoms_of, degree
from ..core.sampling import (
    EXTREME,
    SIMPLE,
    WORK_TO_EXPAND,
    as_float,
    bounds,
    climb,
    floats_at,
    simple_values,
    start_points,
)


def simple_points(formula: Term, variables: Sequence[Term], count: int) -> Iterator[list[Fraction]]:
    """Points of small fractions at which the formula seems to hold, the simplest first."""
    random = numpy.random.default_rng(0)
    choices = [simple_values(*ends) for ends in bounds(formula, variables)]
    # Early points draw on the simplest few values alone, so that coincidences are common.
    reach = numpy.linspace(0, 1, count) ** 2
    picks = [(random.random(count) * (2 + reach * len(c))).astype(int) % len(c) for c in choices]
    arrays = [numpy.array([as_float(v) for v in c])[p] for c, p in zip(choices, picks, strict=True)]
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
    values = list(dict.fromkeys([*SIMPLE, *shares, *beside_one, *EXTREME]))
    reach = 2 + numpy.linspace(0, 1, count) * len(values)
    shapes, picks = random.integers(0, 5, count), numpy.zeros((len(variables), count), int)
    for group in groups:
        usual, other = (random.random((2, count)) * reach).astype(int) % len(values)
        for k, n in enumerate(group):
            apart = [False, k == 0, k == len(group) - 1, 2 * k < len(group), k % 2 == 0]
            picks[n] = numpy.where(numpy.array(apart)[shapes], other, usual)
    picks[:, : len(values)] = numpy.arange(len(values))  # all alike, as two uniform distributions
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
            form[places[monomial[0]], places[monomial[1]]] = as_float(coefficient)
    heights, axes = numpy.linalg.eigh(form + form.T)
    axis = axes[:, -1] / max(axes[:, -1], key=abs)
    for scale in (10, 100, 10**4, 10**6) if heights[-1] > 0 else ():
        yield [Fraction(round(scale * each)) for each in axis]


def climbed_points(formula: Term, variables: Sequence[Term], rounds: int) -> Iterator[Array]:
    """Local maxima of the margin, the best first, which find failures that are narrow."""

    def score(points: Array) -> Array:
        floats = floats_at(variables, points)
        *given, claim = flatten([formula]) or [formula]
        # The claim comes last. The other parts only have to hold, and pull hard where they do not.
        misses = sum(numpy.minimum(floats.margin(part), 0) for part in given)
        # A claim that is plainly true, or an equation that overflows, has an infinite margin.
        return numpy.minimum(floats.lead(claim), 1) + 100 * misses + numpy.zeros(points.shape[:-1])

    start = start_points(formula, variables, 3000)
    order = numpy.argsort(-score(start), kind="stable")
    chosen = numpy.concatenate([order[:8], order[8:200:16], order[200:2000:150]])
    yield from climb(formula, variables, score, start[chosen], rounds)

"""A claim in floats: points that meet its facts, its symmetries, and where it is tightest."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations, product
from typing import TypeAlias

import numpy

from ...kernel.polynomials import Ring
from ...kernel.terms import Term, conjunction, make
from ...terms.floats import Array, Floats
from ...terms.parts import unknowns_in
from ...terms.pieces import Signed, sum_of
from ...terms.polynomials import atoms_of, degree, primitive, term_of
from ..core.sampling import floats_at, projected, spread_points
from .summands import radicals_in

Permutation: TypeAlias = tuple[int, ...]

NOISE = 1e-9  # a relative gap below this says nothing
_COUNT = 1500
_PROBES = 24


def _scattered(size: int) -> Array:
    """Positive points: on every scale, and close to those with small whole ratios or zeros."""
    random, shape = numpy.random.default_rng(5), (_COUNT, size)
    wide = 10 ** (random.uniform(-1, 1, shape) * random.choice([0.3, 1, 2, 5], (_COUNT, 1)))
    tied = numpy.take_along_axis(wide, random.integers(size, size=shape), axis=1)
    whole = random.choice([0, 0, 1, 1, 1, 1, 2, 3, 4], shape)
    nudge = random.standard_normal(shape) * 10 ** random.uniform(-3, -0.5, (_COUNT, 1))
    points = numpy.concatenate([wide, tied * numpy.exp(nudge), abs(whole + nudge)])
    stretch = random.choice([0, 0, 0.3, 2], (len(points), 1))
    return points * 10 ** (stretch * random.standard_normal(stretch.shape))


class SampledClaim:
    """The claim is that some signed summands add up to at least 0."""

    def __init__(self, summands: Sequence[Signed], facts: Sequence[Term]) -> None:
        self.summands, self.facts, self.gap = summands, facts, sum_of(summands)
        self.given = conjunction(facts)
        self.variables = unknowns_in(self.gap, *facts)
        spread = spread_points(self.given, self.variables, _COUNT // 2)
        self.points = self._admitted(numpy.concatenate([_scattered(len(self.variables)), spread]))

    def at(self, points: Array) -> Floats:
        return floats_at(self.variables, points)

    def slack(self, points: Array) -> Array:
        """The gap, relative to the size of its summands."""
        floats = self.at(points)
        return floats.value(self.gap) / sum(abs(floats.value(t)) for t, _ in self.summands)

    def _stretched(self, points: Array, fact: Term) -> Array:
        """The multiple of each point at which the two sides of a fact meet, if there is one."""

        def sign(logarithm: Array) -> Array:
            return (
                self.at(points * numpy.exp(logarithm)[:, None]).value(make("sub", *fact.args)) > 0
            )

        low = numpy.full(len(points), -32.0)
        first = sign(low)
        crossing = first != sign(-low)
        points, low, first = points[crossing], low[crossing], first[crossing]
        for halvings in range(58 if len(points) else 0):
            middle = low + 32 / 2**halvings
            low = numpy.where(sign(middle) == first, middle, low)
        return points * numpy.exp(low)[:, None]

    def _admitted(self, points: Array) -> Array:
        """Those that meet the facts, once moved onto the equations or to the edge of the region.

        No weight suits a radical that is 0, so such points are left out too.
        """
        for fact in self.facts:
            if fact.op == "eq" and fact.mask and len(moved := self._stretched(points, fact)):
                points = moved
        edges = [fact for fact in self.facts if fact.op != "eq" and len(unknowns_in(fact)) > 1]
        moved = [self._stretched(points[n :: 2 * len(edges)], f) for n, f in enumerate(edges)]
        points = numpy.concatenate([points, *moved])
        if not numpy.any(self.at(points).margin(self.given) >= 0):
            points = projected(self.given, self.variables, points, 8)
        floats = self.at(points)
        kept = numpy.isfinite(self.slack(points)) & (floats.margin(self.given) >= 0)
        for radical in radicals_in(self.gap):
            kept &= floats.value(radical) != 0
        return points[kept]

    def _tightest(self, points: Array) -> Array:
        """The first, of those that differ only by rounding."""
        return points[numpy.argmin(numpy.maximum(self.slack(points), 1e-13))]

    def _descended(self, point: Array) -> Array:
        """A point with simple ratios, near the least of the slack around this one."""
        random = numpy.random.default_rng(6)
        for size in numpy.geomspace(1, 1e-5, 24):
            near = point * numpy.exp(size * random.standard_normal((200, len(point))))
            point = self._tightest(numpy.concatenate([point[None], self._admitted(near)]))
        scaled = [point, point / min(abs(point[point != 0]), default=1)]
        return numpy.array([[float(Fraction(x).limit_denominator(36)) for x in p] for p in scaled])

    @cached_property
    def coordinates(self) -> list[Term]:
        """The linear terms that the facts bound below by 0, such as `x` and `1 - x`."""
        ring = Ring()
        gaps = [ring.difference(*f.args[::-1]) for f in self.facts if f.op in ("le", "lt")]
        return list(
            dict.fromkeys(
                term_of(ring, primitive(gap)[0])
                for gap in gaps
                if degree(gap) == 1 and all(ring.atoms[a].op == "var" for a in atoms_of(gap))
            )
        )

    @cached_property
    def probes(self) -> Array:
        """A few points of moderate size and in general position, to tell terms apart."""
        spread = abs(numpy.log(abs(self.points))).max(axis=1)
        return self.points[numpy.argsort(spread > 2, kind="stable")[:_PROBES]]

    @cached_property
    def anchor(self) -> Array:
        """The tightest of the points with small whole ratios, where a bound had best be exact."""
        simple = numpy.array([*product([1.0, 2, 3, 4, 1 / 2], repeat=len(self.variables))])
        point = self._tightest(numpy.concatenate([self._admitted(simple), self.probes]))
        if self.slack(point) < NOISE:
            return point
        points = self._admitted(self._descended(point))
        tight = points[(self.slack(points) < NOISE) & points.all(axis=1)]
        return tight[0] if len(tight) else point

    @cached_property
    def symmetries(self) -> list[Permutation]:
        """The orders of the variables that keep the gap and the facts, the identity first."""
        return [
            order
            for order in permutations(range(len(self.variables)))
            if self.agree(self.gap, order, self.gap)
            and numpy.all(self.at(self.probes[:, order]).margin(self.given) > -NOISE)
        ]

    def agree(self, term: Term, order: Permutation, other: Term) -> bool:
        """Whether a term becomes another when its variables are put in this order."""
        values = self.at(self.probes[:, order]).value(term), self.at(self.probes).value(other)
        return bool(numpy.allclose(*values, rtol=1e-7, atol=0))

    def degree(self, term: Term) -> float | None:
        """That of a homogeneous term."""
        ratios = numpy.log2(self.at(2 * self.probes).value(term) / self.at(self.probes).value(term))
        return round(float(numpy.mean(ratios)), 5) if numpy.ptp(ratios) < 1e-6 else None

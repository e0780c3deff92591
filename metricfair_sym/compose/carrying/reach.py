"""A polygon around the pairs that each part can reach, and a fair witness near each corner.

A gate is affine in each input's pair, so it reaches no more than the hull of what it gives at their
corners. Where the corners grow long, they are rounded outward.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ...kernel.terms import ZERO
from ..proving.derivation import OutOfReach
from ..proving.problem import PipelineProblem
from .conditions import Condition
from .geometry import ClippedSquare, Pair, RationalPolygon, lower_hull, rounded_chance
from .parts import Part, coefficients

MAX_COMBINATIONS = 400_000  # of the corners of one gate's inputs
_EXACT_BITS = 6000  # in the denominators of one polygon's chain


class CornerChoice(NamedTuple):
    """A corner of each input. The sets of classifiers are bit masks."""

    corners: Sequence[int]
    moving: int  # those that tell the two individuals apart
    tied: int  # and those that could do so in their place


class Reachable(NamedTuple):
    polygon: RationalPolygon
    origins: list[CornerChoice]  # of each corner in the chain
    exact: bool


def simplest(origins: Iterable[CornerChoice]) -> CornerChoice:
    """Of several ways to one value, that which moves the fewest classifiers."""
    best, *others = sorted(origins, key=lambda each: each.moving.bit_count())
    minimal, tied = [best.moving], best.tied
    for _, moving, alternatives in others:
        if all(each & moving != each for each in minimal):
            minimal.append(moving)
            tied |= alternatives
    return best._replace(tied=tied)


def _values(gate: NDArray[numpy.object_], inputs: Iterable[tuple[int, list[int]]]) -> list[int]:
    """At each combination of numerators, over the product of the inputs' denominators."""
    for scale, numerators in inputs:
        rows = numpy.array([[scale] * len(numerators), numerators], dtype=object)
        gate = numpy.tensordot(gate, rows, axes=(0, 0))
    return list(gate.ravel().tolist())


def _worth_trying(gate: NDArray[numpy.object_], polygons: list[RationalPolygon]) -> list[list[int]]:
    """Where an input can only help, or only hinder, the corners of one side will do."""
    table = numpy.reshape(_values(gate, [(1, [0, 1])] * gate.ndim), gate.shape)
    found = []
    for axis, polygon in enumerate(polygons):
        change, size = numpy.diff(table, axis=axis), len(polygon.chain)
        every = list(range(len(polygon.corners)))
        upper = list(dict.fromkeys([0, *every[size - 1 :]]))
        found.append(every[:size] if change.min() >= 0 else upper if change.max() <= 0 else every)
    return found


class Reach:
    """The `shapes` of all the parts, to so many digits, and the classifiers' `conditions`."""

    def __init__(self, problem: PipelineProblem, parts: Sequence[Part], digits: int) -> None:
        self.problem, self.parts, self.digits = problem, parts, digits
        self.resolution = 10 ** (digits - 2)  # values that agree to one part in so many tie
        self.conditions: dict[str, Condition] = {}
        self.shapes: dict[Part, Reachable] = {}
        self._proof = problem.setting.proof()
        for part in parts:
            problem.setting.resources.tick()
            self.shapes[part] = self._of_classifier(part.name) if part.name else self._of_gate(part)
        self.whole = self.shapes[parts[-1]]

    def _of_classifier(self, name: str) -> Reachable:
        problem, bit = self.problem, 1 << len(self.conditions)
        classifier, delta = problem.classifiers[name], problem.deltas[name]
        self.conditions[name] = condition = Condition(
            self._proof,
            classifier.notion,
            problem.distances[name],
            None if delta is ZERO else delta,
            self.digits,
        )
        low, high = classifier.low, classifier.high
        region = ClippedSquare(low, high)
        for line in condition.lines(wide=True):
            region.cut(line)
        below = [(Fraction(x, w), Fraction(y, w)) for x, y, w in region.corners if x > y]
        chain = lower_hull({(low, low), *below, (high, high)})
        origins = [CornerChoice((), bit * (u != v), bit * (u != v)) for u, v in chain]
        return Reachable(RationalPolygon(chain), origins, condition.exact)

    def _of_gate(self, part: Part) -> Reachable:
        shapes = [self.shapes[each] for each in part.inputs]
        polygons = [each.polygon for each in shapes]
        gate = numpy.zeros([2] * len(shapes), dtype=object)
        for monomial, value in coefficients(part.gate, tuple(range(len(shapes)))).items():
            gate[tuple(map(int, monomial))] = value
        tried = _worth_trying(gate, polygons)
        if prod(map(len, tried)) > MAX_COMBINATIONS:
            raise OutOfReach(f"the {len(shapes)} inputs of one gate have too many corners")
        inputs = list(zip(polygons, tried, strict=True))
        us, vs = [
            _values(gate, [(p.scale, [p.corners[i][at] for i in chosen]) for p, chosen in inputs])
            for at in (0, 1)
        ]
        ways = defaultdict(list)
        for u, v, corners in zip(us, vs, product(*tried), strict=True):
            if u >= v:
                ways[u, v].append(corners)

        def origin(corners: Sequence[int]) -> CornerChoice:
            below = [s.origins[s.polygon.in_chain(i)] for s, i in zip(shapes, corners, strict=True)]
            return CornerChoice(corners, sum(o.moving for o in below), sum(o.tied for o in below))

        scale = prod(each.scale for each in polygons)
        points, exact = sorted(ways), all(each.exact for each in shapes)
        found = {}
        for u, v in lower_hull(points):
            near = [(u, v)] if exact else self._near(points, u, v, scale)
            origins = [origin(corners) for each in near for corners in ways[each]]
            found[Fraction(u, scale), Fraction(v, scale)] = simplest(origins)
        exact = exact and scale.bit_length() * len(found) <= _EXACT_BITS
        if not exact:
            found = self._outward(found)
        return Reachable(RationalPolygon(list(found)), list(found.values()), exact)

    def _near(
        self, points: list[tuple[int, int]], u: int, v: int, scale: int
    ) -> list[tuple[int, int]]:
        """This one of the sorted points, and then those that rounding may have parted from it."""
        across, up = [min(each, scale - each) // self.resolution for each in (u, v)]
        start, end = [bisect_left(points, (each,)) for each in (u - across, u + across + 1)]
        close = [each for each in points[start:end] if abs(each[1] - v) <= up]
        return sorted(close, key=lambda each: each != (u, v))

    def _outward(self, chain: dict[Pair, CornerChoice]) -> dict[Pair, CornerChoice]:
        moved = defaultdict(list)
        for at, ((u, v), origin) in enumerate(chain.items()):
            ups = (True, False) if u != v else (at > 0, at > 0)
            x, y = [
                rounded_chance(p, self.digits, up=up) for p, up in zip((u, v), ups, strict=True)
            ]
            moved[x, y].append(origin)
        ((top, _), origin) = next(reversed(chain.items()))
        top = rounded_chance(top, self.digits, up=True)
        moved[top, top].append(origin)  # new only where the polygon was one point
        return {each: simplest(moved[each]) for each in lower_hull(moved)}

    def witness(self, corner: int) -> dict[str, Pair]:
        """Fair probabilities at which the whole is at this corner, or just inside it."""
        found = {name: (each.low, each.low) for name, each in self.problem.classifiers.items()}
        pending = [(self.parts[-1], corner, False)]
        for part, index, flipped in pending:
            polygon, origins, _ = self.shapes[part]
            at, flipped = polygon.in_chain(index), flipped != (index >= len(polygon.chain))
            if part.name:
                u, v = self._inward(part.name, *polygon.chain[at])
                found[part.name] = (v, u) if flipped else (u, v)
            below = zip(part.inputs, origins[at].corners, strict=True)
            pending += [(each, index, flipped) for each, index in below]
        return found

    def _inward(self, name: str, u: Fraction, v: Fraction) -> Pair:
        condition = self.conditions[name]
        if condition.exact or u == v:
            return u, v
        if u != self.problem.classifiers[name].high:
            u = max(v, rounded_chance(u, self.digits, up=False))
        least = max(-(a * u + c) / b for a, b, c in condition.lines(wide=False))
        return u, v if least <= v else min(u, rounded_chance(least, self.digits, up=True))

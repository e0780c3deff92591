"""Where a claim stops holding as one name varies, estimated in floating point."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ...deferred import numpy
from ...kernel.terms import Term
from ...terms.floats import Array, Floats
from ...terms.parts import unknowns_in
from ..core.sampling import SIMPLE, climb, start_points
from .equations import solve_linear

_SCALES = [Fraction(10) ** n for n in (-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6)]
_VALUES = sorted({*SIMPLE, *[k * each for each in _SCALES for k in (1, -1, 3, -3)]})
_CUTS = 8  # the pieces into which a range is cut at once


class Threshold(NamedTuple):
    """The last value at which the claim is seen to fail, and the point at which it does."""

    value: float
    point: dict[Term, float]


class Survey:
    """`allowed` is what is assumed of the name alone, and `failure` holds at a counterexample."""

    def __init__(self, name: Term, allowed: Term, failure: Term) -> None:
        self.name, self.allowed = name, allowed
        self.failure, self.solved = solve_linear(failure, name)
        self.variables = [each for each in unknowns_in(self.failure) if each is not name]
        self.points = start_points(self.failure, self.variables, 1500)
        values = numpy.array(_VALUES, float)
        self.values = values[Floats({name: values}).margin(allowed) + 0 * values >= 0]
        self._worst = self._scan(self.values)
        for _ in range(8):  # it may hold in a short range alone
            if not len(self.values) or (self._worst < 0).any():
                break
            n = int(numpy.argmin(self._worst))
            near = self.values[max(n - 1, 0) : n + 2]
            self.values = numpy.union1d(self.values, numpy.linspace(near[0], near[-1], 12))
            self._worst = self._scan(self.values)

    def _margin(self, points: Array, values: Array) -> Array:
        known = {x: points[..., n] for n, x in enumerate(self.variables)} | {self.name: values}
        return (
            Floats(known, wary=True).margin(self.failure)
            + numpy.zeros((*points.shape[:-1],))
            + 0 * values
        )

    def _scan(self, values: Array) -> Array:
        return self._margin(self.points[:, None], values[None]).max(axis=0)

    @property
    def holding(self) -> list[float]:
        return [float(each) for each in self.values[self._worst < 0]]

    def sides(self) -> list[int]:
        """-1 if it fails below all the values at which it holds, and 1 if it fails above them."""
        if not self.holding:
            return []
        return [sign for sign, end in ((-1, 0), (1, -1)) if self._worst[end] >= 0]

    def edge(self, side: int) -> Threshold:
        """Each point fails up to some value of the name. This climbs to where that is furthest."""
        ordered = self.holding[::-side]
        outer = float(self.values[side * self.values > side * ordered[0]][::side][0])
        inner, points = ordered[min(1, len(ordered) - 1)], self.points
        for cuts, rounds in (4, 14), (8, 22), (12, 22):

            def score(at: Array, ends: Sequence[float] = (outer, inner), n: int = cuts) -> Array:
                return -side * self._last_failure(at, ends[0], ends[1], n)

            points = points[numpy.argsort(-score(points), kind="stable")[:6]]
            points = climb(
                self.failure, self.variables, score, points, rounds * bool(self.variables)
            )
        value = float(self._last_failure(points[:1], outer, inner, 20)[0])
        known = dict(zip(self.variables, map(float, points[0]), strict=True))
        floats = Floats(known | {self.name: value})
        return Threshold(value, known | {x: float(floats.value(v)) for x, v in self.solved.items()})

    def _last_failure(self, points: Array, outer: float, inner: float, rounds: int) -> Array:
        start, step = numpy.full(points.shape[:-1], outer), inner - outer
        cuts = numpy.arange(1, _CUTS + 1)
        for _ in range(rounds):
            step /= _CUTS
            fails = self._margin(points[..., None, :], start[..., None] + step * cuts) >= 0
            start = start + step * (fails * cuts).max(axis=-1)
        return start

"""The numerical side of the tangent line method: sums of terms in one variable each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.terms import Term, conjunction, make, num, substitute
from ...terms.evaluate import tidied
from ...terms.floats import Array, Floats, value_of_constant
from ...terms.parts import unknowns_in
from ...terms.rationals import fraction_near
from ...terms.recognition import recognised
from ...terms.slopes import slope
from ..core.sampling import bounds

_ZOOMS = 7
_OFFSETS = numpy.concatenate([[0, 1e-11, 1e-8], numpy.logspace(-5, 5, 600)])


def separated(ring: Ring, polynomial: Polynomial) -> dict[Term | None, Polynomial] | None:
    """The part in each variable, and the constant under None, unless a term has two variables."""
    parts: defaultdict[Term | None, Polynomial] = defaultdict(dict)
    for monomial, c in polynomial.items():
        own = unknowns_in(*[ring.atoms[atom] for atom in monomial])
        if len(own) > 1:
            return None
        parts[own[0] if own else None][monomial] = c
    return parts


class Graph(NamedTuple):
    """A variable's part of the gap and of the constraint, and the facts about it alone."""

    x: Term
    gap: Term
    constraint: Term
    facts: tuple[Term, ...]

    def sampled(self, points: Array) -> Array:
        """Three rows: the points at which the facts hold, and the two parts there."""
        floats = Floats({self.x: points})
        rows = numpy.array([floats.value(t) + 0 * points for t in self[:3]])
        inside = floats.margin(conjunction(self.facts)) + 0 * points >= 0
        return rows[:, inside & numpy.isfinite(rows).all(axis=0)]

    def samples(self) -> Array:
        (ends,) = bounds(conjunction(self.facts), [self.x])
        finite = [float(end) for end in ends if -1e100 < end < 1e100]
        around = [end + sign * _OFFSETS for end in finite or [0] for sign in (1, -1)]
        inside = [numpy.linspace(finite[0], finite[1], 400)] if finite[1:] else []
        return self.sampled(numpy.unique(numpy.concatenate([*around, *inside])))

    def at(self, term: Term, point: Term) -> Term:
        return tidied(substitute(term, {self.x: point}))

    def slope(self, point: Term) -> Term:
        """Of the gap against the constraint."""
        slopes = [slope(t, self.x) for t in (self.gap, self.constraint)]
        return self.at(make("div", *slopes), point)


class Dual:
    """The multiplier for which the least values of `gap - multiplier*constraint` add up to most.

    `constants` are the gap's and the constraint's. A graph counts as often as it is listed.
    """

    def __init__(
        self, graphs: Sequence[Graph], constants: Sequence[float], *, signed: bool
    ) -> None:
        self.graphs, self.constants = graphs, constants
        self.samples = {graph: graph.samples() for graph in dict.fromkeys(graphs)}
        self.multiplier, self.least = 0.0, 0.0 if signed else -20.0

    def lowest(self, graph: Graph, multiplier: float) -> tuple[int, float]:
        values = self.samples[graph][1] - multiplier * self.samples[graph][2]
        return int(values.argmin()), float(values.min())

    def total(self, multiplier: float) -> float:
        lows = {graph: self.lowest(graph, multiplier)[1] for graph in self.samples}
        return (
            sum(map(lows.__getitem__, self.graphs))
            + self.constants[0]
            - multiplier * self.constants[1]
        )

    def solve(self) -> bool:
        """Whether the total seems to reach 0. The samples grow denser near each lowest point."""
        if any(each.shape[1] < 3 for each in self.samples.values()):
            return False
        for _ in range(_ZOOMS):
            low, high = self.least, 20.0
            for _ in range(48):
                self.multiplier = float(numpy.sinh(middle := (low + high) / 2))
                there = {
                    g: s[2, self.lowest(g, self.multiplier)[0]] for g, s in self.samples.items()
                }
                excess = self.constants[1] + sum(map(there.__getitem__, self.graphs))
                low, high = (middle, high) if excess < 0 else (low, middle)
            if self.total(self.multiplier) < -1e-9 * (1 + abs(self.constants[0])):
                return False
            for graph, samples in self.samples.items():
                ends = [self.lowest(graph, float(numpy.sinh(end)))[0] for end in (low, high)]
                near = [samples[0, max(n - 2, 0) : n + 3] for n in ends]
                closer = [numpy.linspace(each[0], each[-1], 41) for each in near]
                self.samples[graph] = graph.sampled(
                    numpy.unique(numpy.hstack([samples[0], *closer]))
                )
        return True

    def exact(self) -> tuple[Term, dict[Graph, Term]]:
        """A multiplier and a bound for each graph: simple fractions, if there is room for them."""
        room = self.total(self.multiplier)
        if room > 1e-6:
            errors = [(1 + abs(self.multiplier)) / 4**n for n in range(1, 20)]
            for each in [fraction_near(self.multiplier, e, e) for e in errors]:
                if self.total(float(each)) > room / 2 and (each >= 0 or self.least):
                    spare = room / len(self.graphs) / 4
                    lows = {g: self.lowest(g, float(each))[1] - spare for g in self.samples}
                    return num(each), {g: num(fraction_near(v, spare, 0)) for g, v in lows.items()}
        points = {}
        for graph, samples in self.samples.items():
            found = recognised(samples[0, self.lowest(graph, self.multiplier)[0]], (1e-6, 1e-4))
            points[graph] = [each for each in found if each.op != "zero"]
        slopes = [graph.slope(point) for graph, found in points.items() for point in found]
        multiplier = _matching(slopes, self.multiplier, 1e-5)
        lows_at = {}
        for graph, found in points.items():
            line = make("sub", graph.gap, make("mul", multiplier, graph.constraint))
            low = self.lowest(graph, value_of_constant(multiplier))[1]
            lows_at[graph] = _matching([graph.at(line, point) for point in found], low, 1e-8)
        return multiplier, lows_at


def _matching(candidates: Sequence[Term], value: float, error: float) -> Term:
    """The first constant that has about this value, or else a fraction."""
    error *= 1 + abs(value)
    near = [each for each in candidates if abs(value_of_constant(each) - value) < error]
    return near[0] if near else num(fraction_near(value, error, error))

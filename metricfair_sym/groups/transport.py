"""The exact earth-mover distance between two groups of rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

import numpy as np

from .float_plan import guess_plan
from .simplex import SpanningTree, heights, in_order
from .space import Features, Space, require_within
from .whole import WholeArray, exact_array

MAX_PAIRS = 160_000_000


@dataclass(frozen=True, eq=False)
class Transport:
    """An optimal flow, and potentials that prove it so.

    The counts are of rows at each point. `flow` has (source, sink, amount), where each group
    weighs `mass`. The potentials map points to lengths. With features, the mass that both groups
    have at a point stays there.
    """

    space: Space
    counts_a: WholeArray
    counts_b: WholeArray
    mass: int
    flow: list[tuple[int, int, int]]
    source_potentials: dict[int, int]
    sink_potentials: dict[int, int]
    distance: Fraction

    def potential(self, rows: Sequence[int]) -> list[Fraction]:
        """A 1-Lipschitz function whose mean over `a`, less its mean over `b`, is the distance.

        This holds if the distance is a metric.
        """
        space = self.space
        if not self.flow:
            return [Fraction(0)] * len(rows)
        points, positions = np.unique(space.at(rows), return_inverse=True)
        if space.line is not None:
            levels = heights(space.line, _surplus(self.counts_a, self.counts_b))[points].tolist()
        else:
            # Extend the potentials to the other points, as high as the sinks allow.
            known = self.source_potentials | self.sink_potentials
            others = [point for point in points.tolist() if point not in known]
            sinks, tolls = zip(*self.sink_potentials.items(), strict=True)
            least, _ = space.cheapest(
                np.array(others, np.intp), np.array(sinks), exact_array(tolls)
            )
            known.update(zip(others, least.tolist(), strict=True))
            levels = [known[point] for point in points.tolist()]
        values = [Fraction(level, space.denominator) for level in levels]
        return [values[position] for position in positions.tolist()]


def _masses(counts_a: WholeArray, counts_b: WholeArray) -> tuple[WholeArray, WholeArray]:
    size_a, size_b = int(counts_a.sum()), int(counts_b.sum())
    mass = lcm(size_a, size_b)
    return counts_a * (mass // size_a), counts_b * (mass // size_b)


def _surplus(counts_a: WholeArray, counts_b: WholeArray) -> WholeArray:
    return np.asarray(np.subtract(*_masses(counts_a, counts_b)))


def _counts(space: Space, rows: Sequence[int]) -> WholeArray:
    return np.bincount(space.at(rows), minlength=int(space.points.max()) + 1)


def _to_move(space: Space, here: WholeArray, there: WholeArray) -> tuple[WholeArray, WholeArray]:
    shared = np.minimum(here, there) if isinstance(space, Features) else 0
    return here - shared, there - shared


def points_to_match(
    space: Space, rows_a: Sequence[int], rows_b: Sequence[int]
) -> tuple[WholeArray, WholeArray]:
    """The sources and the sinks, if each pair of them is to be compared. Too many are refused."""
    if space.line is not None:
        return space.at([]), space.at([])
    here, there = _to_move(space, *_masses(_counts(space, rows_a), _counts(space, rows_b)))
    sources, sinks = np.flatnonzero(here), np.flatnonzero(there)
    require_within(len(sources) * len(sinks), MAX_PAIRS)
    return sources, sinks


def transport(space: Space, rows_a: Sequence[int], rows_b: Sequence[int]) -> Transport:
    """Move the uniform distribution on some rows to that on others. Neither list is empty."""
    space.require_nonnegative()
    counts_a, counts_b = _counts(space, rows_a), _counts(space, rows_b)
    here, there = _masses(counts_a, counts_b)
    mass = int(here.sum())
    here, there = _to_move(space, here, there)
    sources, sinks = np.flatnonzero(here), np.flatnonzero(there)
    supply, demand = here[sources].tolist(), there[sinks].tolist()
    if not supply:
        return Transport(space, counts_a, counts_b, mass, [], {}, {}, Fraction(0))

    if space.line is not None:
        flow = list(in_order(supply, demand))
        potentials = heights(space.line, here - there)[np.concatenate([sources, sinks])].tolist()
    else:
        require_within(len(sources) * len(sinks), MAX_PAIRS)
        plan = SpanningTree(space, sources, sinks, supply, demand)
        plan.optimize(guess_plan(space, sources, sinks, supply, demand))
        flow, potentials = plan.flow(), plan.potentials
    i, j, amounts = np.array(flow).T
    cost = space.lengths(sources[i], sinks[j]).astype(object) @ amounts.astype(object)
    return Transport(
        space,
        counts_a,
        counts_b,
        mass,
        sorted(zip(sources[i].tolist(), sinks[j].tolist(), amounts.tolist(), strict=True)),
        dict(zip(sources.tolist(), potentials[: len(sources)], strict=True)),
        dict(zip(sinks.tolist(), potentials[len(sources) :], strict=True)),
        Fraction(cost, mass * space.denominator),
    )

"""Simple fractions that make some linear combinations nonnegative, by a linear program."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ...deferred import highspy, numpy
from ...kernel.terms import Term
from ...tactics.highs import new_solver
from ...terms.floats import Array
from .samples import Samples

_ROUNDS = 14
_DESCENT = 14
_SOLVER_ERROR = 1e-8


class SampledCondition(NamedTuple):
    """At each sample, `constant` plus the weighted `terms` is to be at least 0."""

    samples: Samples
    terms: Sequence[Term]
    constant: Term

    def rows(self, points: Array, columns: Sequence[int]) -> tuple[Array, Array]:
        """The values of some of the terms, the constant being the last, and their sizes."""
        floats, zero = self.samples.floats(points), numpy.zeros(len(points))
        terms = [[*self.terms, self.constant][k] for k in columns]
        values = numpy.array([floats.value(term) + zero for term in terms]).T
        return values, numpy.array([floats.magnitude(term) + zero for term in terms]).T

    def slack(self, weights: Array, allowance: float, points: Array) -> Array:
        used = numpy.flatnonzero(weights)
        values, sizes = self.rows(points, list(used))
        with numpy.errstate(all="ignore"):
            share = values @ weights[used] / (sizes @ abs(weights[used]) + 1e-300)
        return numpy.where(numpy.isfinite(share), share + allowance, 1)


class _Program:
    """Least total cost. Each weight is the difference of two nonnegative unknowns."""

    def __init__(self, costs: Sequence[float]) -> None:
        self.count = len(costs)
        self.solver = new_solver(presolve="off", simplex_iteration_limit=3000)
        both = 2 * self.count
        self._columns = numpy.arange(both, dtype=numpy.int32)
        self.solver.addVars(both, numpy.zeros(both), numpy.full(both, 1000.0))
        self.solver.changeColsCost(both, self._columns, numpy.array([*costs, *costs], dtype=float))

    def require(self, condition: SampledCondition, points: Array, weights: Array) -> None:
        values, sizes = condition.rows(points, range(self.count + 1))
        with numpy.errstate(all="ignore"):
            scale = numpy.maximum(sizes @ abs(weights), 1e-4 * sizes.max(axis=1))
            rows = 100 * values / scale[:, None]
        for row in rows[numpy.isfinite(rows).all(axis=1)]:
            entries = numpy.concatenate([row[:-1], -row[:-1]])
            least = -row[-1] - 1e-8
            self.solver.addRow(least, highspy.kHighsInf, len(entries), self._columns, entries)

    def solve(self) -> Array | None:
        self.solver.run()
        if self.solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        found = numpy.array(self.solver.getSolution().col_value)
        return numpy.append(found[: self.count] - found[self.count :], 1)


def fit(conditions: Sequence[SampledCondition], costs: Sequence[float]) -> list[Fraction] | None:
    """Weights that seem to meet every condition. Each point that fails becomes a cutting plane."""
    if not all(len(each.samples.points) for each in conditions):
        return None
    program, tried = _Program(costs), set[tuple[Fraction, ...]]()
    for each in conditions:
        program.require(each, each.samples.points[:60], numpy.ones(len(costs) + 1))
    previous = numpy.zeros(len(costs) + 1)
    for _ in range(_ROUNDS):
        weights = program.solve()
        if weights is None or abs(weights - previous).max() < 1e-7:
            return None
        cuts, previous = [], weights
        for simple in _roundings(weights):
            if simple not in tried:
                tried.add(simple)
                rounded = numpy.array(simple, dtype=float)
                failed = _failures(conditions, rounded, 0) or _failures(
                    conditions, rounded, _DESCENT
                )
                if not failed:
                    return list(simple[:-1])
                cuts += failed
        for each, points in [*cuts, *_failures(conditions, weights, _DESCENT, _SOLVER_ERROR)]:
            program.require(each, points, weights)
    return None


def _roundings(weights: Array) -> list[tuple[Fraction, ...]]:
    """Fractions near some weights: over one small denominator, and then each over its own."""
    found = [tuple(Fraction(round(w * d), d) for w in weights) for d in (1, 2, 4, 6, 12)]
    found += [tuple(Fraction(w).limit_denominator(d) for w in weights) for d in (12, 100)]
    return [each for each in found if abs(numpy.array(each, dtype=float) - weights).max() < 0.1]


def _failures(
    conditions: Sequence[SampledCondition], weights: Array, rounds: int, allowance: float = 0
) -> list[tuple[SampledCondition, Array]]:
    found = [
        (c, c.samples.lowest(partial(c.slack, weights, allowance), rounds)) for c in conditions
    ]
    return [(condition, points) for condition, points in found if len(points)]

"""Simple fractions that make some linear combinations nonnegative, by a linear program."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import highspy
import numpy

from ...kernel.terms import Term
from ...terms.floats import Array
from .samples import Samples

_ROUNDS = 20
_DESCENT = 14
_DENOMINATORS = (1, 2, 4, 6, 12, 32, 100)


class Condition(NamedTuple):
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

    def slack(self, weights: Array, points: Array) -> Array:
        used = numpy.flatnonzero(weights)
        values, sizes = self.rows(points, list(used))
        with numpy.errstate(all="ignore"):
            share = values @ weights[used] / (sizes @ abs(weights[used]) + 1e-300)
        return numpy.where(numpy.isfinite(share), share, 1)

    def failures(self, weights: Array, rounds: int) -> Array:
        return self.samples.lowest(partial(self.slack, weights), rounds)


class _Program:
    """Least total cost. Each weight is the difference of two nonnegative unknowns."""

    def __init__(self, costs: Sequence[float]) -> None:
        self.count, self.solver = len(costs), highspy.Highs()
        for option, value in {"output_flag": False, "threads": 1, "presolve": "off"}.items():
            self.solver.setOptionValue(option, value)
        self.solver.setOptionValue("simplex_iteration_limit", 3000)
        both = 2 * self.count
        self._columns = numpy.arange(both, dtype=numpy.int32)
        self.solver.addVars(both, numpy.zeros(both), numpy.full(both, 1000.0))
        self.solver.changeColsCost(both, self._columns, numpy.array([*costs, *costs], dtype=float))

    def require(self, condition: Condition, points: Array, weights: Array) -> None:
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


def fit(conditions: Sequence[Condition], costs: Sequence[float]) -> list[Fraction] | None:
    """Weights that seem to meet every condition. Each point that fails becomes a cutting plane."""
    if not all(len(each.samples.points) for each in conditions):
        return None
    program, tried = _Program(costs), set[tuple[Fraction, ...]]()
    for each in conditions:
        program.require(each, each.samples.points[:60], numpy.ones(len(costs) + 1))
    for _ in range(_ROUNDS):
        if (weights := program.solve()) is None:
            return None
        cuts = []
        for most in _DENOMINATORS:
            simple = tuple(Fraction(w).limit_denominator(most) for w in weights)
            rounded = numpy.array(simple, dtype=float)
            if simple not in tried and abs(rounded - weights).max() < 0.1:
                tried.add(simple)
                for rounds in 0, _DESCENT:
                    failed = [(c, p) for c in conditions if len(p := c.failures(rounded, rounds))]
                    if failed:
                        break
                if not failed:
                    return list(simple[:-1])
                cuts += failed
        cuts += [(c, p) for c in conditions if len(p := c.failures(weights, _DESCENT))]
        if not cuts:
            return None
        for each, points in cuts:
            program.require(each, points, weights)
    return None

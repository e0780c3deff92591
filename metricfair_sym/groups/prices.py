"""Estimates of a transport problem's prices, in floats, and the arcs that they make likely.

Sinkhorn's scaling finds the prices of a blurred plan. It works on a weighted sample of the arcs,
drawn anew as the blur narrows. The costs are worked out a few rows at a time, and never kept.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from .space import BLOCK, Space, blocks
from .whole import WholeArray

LEAST_BLUR = 1e-20
_COARSE = 1_000  # About so many points of each group are enough while the blur is wide.
_COARSE_HALVINGS, _HALVINGS = 2, 4  # of the blur, on those points and then on all
_SPARE_DRAWS = 3  # for when the prices fall behind
_MISPLACED = 0.03  # They have, if the blurred plan misplaces this much of the mass.
_SAMPLED_PER_POINT = 40
_WIDENING = 3  # A sample is drawn at a wider blur, so that it still serves as the prices move.
_TRUST = 70  # On one sample, a price moves by so many blurs at most.
_SWEEPS = 100
_DENSE = 2**17  # Up to so many arcs, a sparse matrix does not repay the loading of SciPy.
_OVERRELAXATION = 1.8
_EXPONENT = 40  # Smaller floats are slow.


class _ArcSample(NamedTuple):
    """Arcs in order of source. `chances` are those of being drawn."""

    starts: WholeArray
    ends: WholeArray
    chances: WholeArray


class Prices:
    """An arc's reduced cost is its cost, less `u` at its source and `v` at its sink."""

    def __init__(
        self,
        space: Space,
        sources: WholeArray,
        sinks: WholeArray,
        supply: WholeArray,
        demand: WholeArray,
    ) -> None:
        self._space, self._sources, self._sinks = space, sources, sinks
        self._a, self._b = (each / each.sum(dtype=float) for each in (supply, demand))
        self._random = np.random.default_rng(0)
        self._uniform = 1 - self._random.random(
            4 * max(BLOCK, len(sources), len(sinks)), np.float32
        )
        self.blur = 1.0
        self.u, self.v = np.zeros(len(sources)), np.zeros(len(sinks))

    def costs(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        return self._space.estimates(self._sources[starts], self._sinks[ends])

    def reduced(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        return np.asarray(self.costs(starts, ends) - self.u[starts] - self.v[ends])

    def _rows(self) -> Iterator[tuple[slice, WholeArray]]:
        """The reduced costs of all the arcs."""
        for block, costs in self._space.estimated_rows(self._sources, self._sinks):
            costs -= self.u[block, None]
            costs -= self.v
            yield block, costs

    def _noise(self, like: WholeArray, store: WholeArray) -> WholeArray:
        """Fresh random numbers would cost more than all the rest."""
        start = self._random.integers(len(store) - like.size)
        return store[start : start + like.size].reshape(like.shape)

    def _tighten(self) -> None:
        """Give each point an arc of reduced cost 0, and none below."""
        least = np.full(len(self.v), np.inf)
        for block, reduced in self._rows():
            lowest = reduced.min(axis=1, keepdims=True)
            self.u[block] += lowest[:, 0]
            reduced -= lowest
            np.minimum(least, reduced.min(axis=0), out=least)
        self.v += least

    def start_coarsely(self) -> float:
        """Take the prices from a sample of the points. The result is their blur."""
        down, across = (np.arange(0, len(x), 1 + len(x) // _COARSE) for x in (self.u, self.v))
        coarse = Prices(
            self._space, self._sources[down], self._sinks[across], self._a[down], self._b[across]
        )
        coarse._tighten()
        reduced = coarse.reduced(np.arange(len(down))[:, None], np.arange(len(across)))
        blur = max(float(np.median(reduced) or reduced.mean()) / 10, LEAST_BLUR)
        blur = coarse._sharpen(blur, _COARSE_HALVINGS)
        for block in blocks(len(self.v), len(down)):
            costs = self.costs(down, np.arange(block.start, block.stop)[:, None])
            self.v[block] = (costs - coarse.u).min(axis=1)
        return blur

    def _shares(self, blur: float) -> Iterator[tuple[slice, WholeArray]]:
        """How each source divides its mass in the blurred plan. `u` is set to match."""
        b = self._b.astype(np.float32)
        for block, reduced in self._rows():
            lowest = reduced.min(axis=1, keepdims=True)
            shares = np.subtract(lowest, reduced, out=reduced).astype(np.float32)
            shares *= 1 / blur
            np.exp(np.maximum(shares, -_EXPONENT, out=shares), out=shares)
            shares *= b
            totals = shares.sum(axis=1, keepdims=True)
            shares *= 1 / totals
            self.u[block] += (lowest - blur * np.log(totals))[:, 0]
            yield block, shares

    def _draw(self, blur: float) -> _ArcSample:
        a, received = self._a.astype(np.float32), np.zeros(len(self.v))
        for block, shares in self._shares(blur):
            received += np.einsum("i,ij", a[block], shares)
        self.v += blur * np.log(self._b / received)
        per_sink = (_SAMPLED_PER_POINT / self._b).astype(np.float32)
        found = []
        for block, chances in self._shares(blur):
            chances *= a[block, None] * per_sink + _SAMPLED_PER_POINT
            drawn = np.flatnonzero(chances >= self._noise(chances, self._uniform))
            found.append((drawn + block.start * len(self.v), chances.ravel()[drawn]))
        arcs, chances = map(np.concatenate, zip(*found, strict=True))
        return _ArcSample(*np.divmod(arcs, len(self.v)), np.minimum(chances, 1))

    def _kernel(self, sample: _ArcSample, blur: float) -> Any:
        """The blurred plan, in which each arc of the sample stands for those like it."""
        (i, j, chances), shape = sample, (len(self.u), len(self.v))
        flows = np.exp((self.reduced(i, j) / -blur).clip(-2 * _TRUST, 2 * _TRUST))
        flows *= self._a[i] * self._b[j] / chances
        if shape[0] * shape[1] <= _DENSE:
            return np.bincount(i * shape[1] + j, flows, shape[0] * shape[1]).reshape(shape)
        from scipy.sparse import csr_array

        return csr_array((flows, j, np.searchsorted(i, np.arange(shape[0] + 1))), shape)

    def _scale(self, sample: _ArcSample, blur: float) -> float:
        """Move the prices as far as the sample can be trusted. Return the mass still misplaced."""
        a, b, kernel = self._a, self._b, self._kernel(sample, blur)
        back, x, y = kernel.T, np.ones(len(a)), np.ones(len(b))
        with np.errstate(divide="ignore", over="ignore"):
            for _ in range(min(_SWEEPS, 20 + (len(a) + len(b)) // 20)):  # Few points settle sooner.
                y = _relaxed(y, b / (back @ x))
                x = _relaxed(x, a / (kernel @ y))
        self.u += blur * np.log(x)
        self.v += blur * np.log(y)
        return float(np.abs(x * (kernel @ y) - a).sum() + np.abs(y * (back @ x) - b).sum())

    def _sharpen(self, blur: float, halvings: int) -> float:
        """Narrow the blur for as long as the prices keep up, and return it."""
        goal = blur / 2**halvings
        for _ in range(1 + halvings + _SPARE_DRAWS):
            if self._scale(self._draw(_WIDENING * blur), blur) < _MISPLACED:
                if blur <= goal:
                    break
                blur /= 2
        return blur

    def likely_arcs(self, blur: float, count: int) -> WholeArray:
        """About so many arcs at each point, as positions in the flattened costs."""
        self._tighten()
        self.blur = self._sharpen(blur, _HALVINGS)
        rows, columns = len(self.u), len(self.v)  # A point of a much larger group needs fewer.
        tolls = self.v + self.blur * np.log(self._b)  # An arc to a heavy point is the likelier.
        i, j = self._nearest(
            self._space.estimated_rows(self._sources, self._sinks),
            tolls,
            count * min(1, 0.4 + 0.6 * columns / rows),
        )
        tolls = self.u + self.blur * np.log(self._a)
        back = self._space.estimated_columns(self._sources, self._sinks)
        ends, starts = self._nearest(back, tolls, count * min(1, 0.4 + 0.6 * rows / columns))
        return np.union1d(i * columns + j, starts * columns + ends)

    def _nearest(
        self, lines: Iterator[tuple[slice, WholeArray]], prices: WholeArray, count: float
    ) -> tuple[WholeArray, WholeArray]:
        """Draw so many partners for each point from the blurred plan, by Gumbel's noise."""
        gumbel, found = (self.blur * np.log(self._uniform)).astype(np.float32), []
        for block, costs in lines:
            costs -= prices
            costs -= costs.min(axis=1, keepdims=True)
            rough = costs.astype(np.float32)
            rough += self._noise(rough, gumbel)
            points = np.arange(len(rough))
            for _ in range(ceil(count)):
                best = rough.argmin(axis=1)
                rough[points, best] = np.inf
                found.append((points + block.start, best))
        points, partners = map(np.concatenate, zip(*found, strict=True))
        return points, partners

    def gainful_arcs(self, tolerance: float) -> WholeArray:
        """At each point that has one, an arc whose reduced cost is negative, and near the least."""
        columns = len(self.v)
        least, starts = np.zeros(columns), np.zeros(columns, np.intp)
        found = [np.zeros(0, np.intp)]
        for block, reduced in self._rows():
            rows = np.flatnonzero(reduced.min(axis=1) < -tolerance)
            if len(rows):
                reduced = reduced[rows] + tolerance
                # Without the noise, ties would have every source choose the same sink.
                reduced *= 1 + self._noise(reduced, self._uniform) / 8
                found.append((rows + block.start) * columns + reduced.argmin(axis=1))
                lower = np.flatnonzero(reduced.min(axis=0) < least)
                best = reduced[:, lower].argmin(axis=0)
                least[lower], starts[lower] = reduced[best, lower], rows[best] + block.start
        ends = np.flatnonzero(least)
        return np.union1d(np.concatenate(found), starts[ends] * columns + ends)


def _relaxed(factors: WholeArray, wanted: WholeArray) -> WholeArray:
    """Overshooting speeds the last of the way, but a large overshoot never settles."""
    overshoot = (wanted / factors).clip(1 / 2, 2) ** (_OVERRELAXATION - 1)
    return np.asarray((wanted * overshoot).clip(np.exp(-_TRUST), np.exp(_TRUST)))

"""The distinct points of a table, and the exact distances between them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .categories import category_codes, corner, corner_width
from .triangles import first_shortcut
from .whole import (
    MACHINE,
    ROUNDING,
    WholeArray,
    common_denominator,
    largest_magnitude,
    read_whole,
    read_whole_rows,
    shrunk,
)

MAX_COMPARISONS = 1_000_000_000
MAX_CATEGORY_COORDINATES = 2_000_000
MAX_MATRIX_ROWS = 2_500
# So many distances stay in the processor's cache.
BLOCK = 2**15


class Fault(NamedTuple):
    """An offence against a law of metrics, and the table rows involved.

    `negative`: d(i, j) < 0. `diagonal`: d(i, i) != 0. `symmetry`: d(i, j) != d(j, i).
    `triangle`, with rows (i, j, k): d(i, k) > d(i, j) + d(j, k).
    """

    kind: str
    rows: tuple[int, ...]


def blocks(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, BLOCK // max(columns, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def require_within(pairs: int, limit: int) -> None:
    if pairs > limit:
        raise InputError(
            f"there are {pairs:,} pairs of distinct points to compare, and the limit is {limit:,}; "
            "round the features so that more rows coincide, or use fewer features or rows"
        )


class Space(ABC):
    """Table row `r` is at point `points[r]`.

    A length is a distance times `denominator`: a whole number, of size `bound` at most. Methods
    that take arrays of points broadcast them, as NumPy does.
    """

    points: WholeArray
    denominator: int
    bound: int
    error: float  # of `estimates`, with room for a few more terms
    line: WholeArray | None = None  # the rising positions of the points, if there is one dimension

    @staticmethod
    def of_features(
        columns: Sequence[Sequence[str]],
        weights: Sequence[Fraction],
        metric: str,
        scaled: bool,
        categories: Collection[int] = (),
    ) -> Features:
        return Features(columns, weights, metric, scaled, categories)

    @staticmethod
    def of_matrix(entries: Sequence[Sequence[str]]) -> Matrix:
        return Matrix(entries)

    @abstractmethod
    def lengths(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        """The exact lengths from some points to others."""

    @abstractmethod
    def estimates(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        """The lengths over `bound`, in floats."""

    def estimated_rows(
        self, starts: WholeArray, ends: WholeArray
    ) -> Iterator[tuple[slice, WholeArray]]:
        """The estimates from each start to every end, for a few starts at a time."""
        for block in blocks(len(starts), len(ends)):
            yield block, self.estimates(starts[block, None], ends)

    def estimated_columns(
        self, starts: WholeArray, ends: WholeArray
    ) -> Iterator[tuple[slice, WholeArray]]:
        """The estimates to each end from every start, for a few ends at a time."""
        for block in blocks(len(ends), len(starts)):
            yield block, self.estimates(starts, ends[block, None])

    def faults(self) -> list[Fault]:
        """The first offence against each law of metrics."""
        return []

    def require_nonnegative(self) -> None:  # noqa: B027 (only a matrix can fail)
        """Refuse a negative distance."""

    def at(self, rows: Sequence[int]) -> WholeArray:
        return self.points[np.asarray(rows, dtype=np.intp)]

    def distance(self, i: int, j: int) -> Fraction:
        return Fraction(int(self.lengths(self.at([i]), self.at([j]))[0]), self.denominator)

    def cheapest(
        self, starts: WholeArray, ends: WholeArray, tolls: WholeArray
    ) -> tuple[WholeArray, WholeArray]:
        """For each start, the exact least of `length + toll`, and which end gives it."""
        require_within(len(starts) * len(ends), MAX_COMPARISONS)
        bound = max(self.bound, largest_magnitude(tolls))
        rough_tolls = shrunk(tolls, bound)
        chosen = np.zeros(len(starts), np.intp)
        for block in blocks(len(starts), len(ends)):
            here = starts[block]
            if bound < MACHINE:
                chosen[block] = (self.lengths(here[:, None], ends) + tolls).argmin(axis=1)
                continue
            rough = self.estimates(here[:, None], ends) * (self.bound / bound) + rough_tolls
            i, j = np.nonzero(rough <= rough.min(axis=1, keepdims=True) + 2 * self.error)
            totals = self.lengths(here[i], ends[j]).astype(object) + tolls[j]
            least = np.minimum.reduceat(totals, np.searchsorted(i, np.arange(len(here))))
            attained = totals == least[i]
            chosen[block][i[attained]] = j[attained]
        return self.lengths(starts, ends[chosen]).astype(object) + tolls[chosen], chosen


class Features(Space):
    """A weighted `l1` or `linf` distance. The points are in lexicographic order.

    `weights` include the scaling. A feature that adds nothing to any distance has weight 0.

    The columns at the positions `categories` hold labels. Those with more than two values are on no
    axis: each has a row of `codes`, and one of `steps`, the length between different codes. So the
    `axes` alone bound a length from below, but not from above.
    """

    def __init__(
        self,
        columns: Sequence[Sequence[str]],
        weights: Sequence[Fraction],
        metric: str,
        scaled: bool,
        categories: Collection[int] = (),
    ) -> None:
        if metric not in ("l1", "linf") or min(weights) < 0:
            raise InputError("the metric is l1 or linf, and no weight is negative")
        self.metric = metric
        self.weights: list[Fraction] = []
        self._origins: list[Fraction] = []
        steps: list[tuple[list[int], Fraction]] = []
        unordered: list[tuple[list[int], Fraction]] = []
        for at, (column, weight) in enumerate(zip(columns, weights, strict=True)):
            if at in categories:
                codes = category_codes(column)
                if weight and max(codes) > 1:
                    unordered.append((codes, weight))
                    continue
                column = list(map(str, codes))
            values, denominator = read_whole(column)
            low, high = min(values.values()), max(values.values())
            if scaled:
                weight = weight * Fraction(denominator, high - low) if high > low else Fraction(0)
            self.weights.append(weight)
            self._origins.append(Fraction(low if weight else 0, denominator))
            steps.append(([values[text] - low for text in column], Fraction(weight, denominator)))
        self.denominator = common_denominator(step.denominator for _, step in steps + unordered)
        factors = [(counts, int(step * self.denominator)) for counts, step in steps]
        ordered = [[c * by for c in counts] for counts, by in factors]
        places = list(zip(*ordered, *(codes for codes, _ in unordered), strict=True))
        self._places = sorted(set(places))
        index = {place: point for point, place in enumerate(self._places)}
        self.points = np.array([index[place] for place in places])

        by_feature = list(zip(*self._places, strict=True))
        self.codes = [np.array(each) for each in by_feature[len(ordered) :]]
        axes = [axis for axis in by_feature[: len(ordered)] if any(axis)] or [(0,) * len(index)]
        apart = [int(weight * self.denominator) for _, weight in unordered]
        reaches = [max(axis) for axis in axes] + apart
        self.bound = max(1, sum(reaches) if metric == "l1" else max(reaches))
        self.axes = np.array(axes, dtype=np.int64 if self.bound < MACHINE else object)
        self.rough_axes = shrunk(self.axes, self.bound)
        self.steps = np.array(apart, dtype=self.axes.dtype)
        self.rough_steps = shrunk(self.steps, self.bound)
        self.error = (len(reaches) + 4) * ROUNDING
        self.line = self.axes[0] if len(reaches) == 1 else None

    def coordinates(self, points: Sequence[int]) -> tuple[list[Fraction], list[list[Fraction]]]:
        """Weights, and a place for each point, that give the same distances by numbers alone."""
        weights, places = list(self.weights), [self.features(point) for point in points]
        for codes, step in zip(self.codes, self.steps.tolist(), strict=True):
            present, ranks = np.unique(codes[list(points)], return_inverse=True)
            width = corner_width(len(present), self.metric)
            if width * len(points) > MAX_CATEGORY_COORDINATES:
                raise InputError(
                    f"the table is too large for a certificate: a category has {len(present):,} "
                    f"values among {len(points):,} distinct points"
                )
            weights += [Fraction(step, self.denominator)] * width
            for place, rank in zip(places, ranks.tolist(), strict=True):
                place += corner(rank, width, self.metric)
        return weights, places

    def features(self, point: int) -> list[Fraction]:
        """A point as the table has it, with 0 for each feature of weight 0, and without `codes`."""
        return [
            origin + Fraction(place, self.denominator) / weight if weight else origin
            for origin, place, weight in zip(
                self._origins, self._places[point], self.weights, strict=False
            )
        ]

    def _norm(
        self,
        axes: WholeArray,
        steps: WholeArray,
        categories: list[WholeArray],
        starts: WholeArray,
        ends: WholeArray | slice,
    ) -> WholeArray:
        combine = np.add if self.metric == "l1" else np.maximum
        total: WholeArray = axes[0][starts] - axes[0][ends]
        np.abs(total, out=total)
        for axis in axes[1:]:
            difference = axis[starts] - axis[ends]
            combine(total, np.abs(difference, out=difference), out=total)
        for at, codes in enumerate(categories):
            combine(total, (codes[starts] != codes[ends]) * steps[at : at + 1], out=total)
        return total

    def lengths(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        return self._norm(self.axes, self.steps, self.codes, starts, ends)

    def estimates(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        return self._norm(self.rough_axes, self.rough_steps, self.codes, starts, ends)

    def estimated_rows(
        self, starts: WholeArray, ends: WholeArray
    ) -> Iterator[tuple[slice, WholeArray]]:
        points = np.concatenate([ends, starts])  # Gathered once, so that each block takes a slice.
        axes, codes = self.rough_axes.take(points, axis=1), [each[points] for each in self.codes]
        for block in blocks(len(starts), len(ends)):
            here = np.arange(block.start, block.stop)[:, None] + len(ends)
            yield block, self._norm(axes, self.rough_steps, codes, here, slice(len(ends)))


class Matrix(Space):
    """Distances as they are given, which need not be a metric. Each row is its own point."""

    def __init__(self, entries: Sequence[Sequence[str]]) -> None:
        if len(entries) > MAX_MATRIX_ROWS:
            raise InputError(
                f"the matrix has {len(entries):,} rows, and the limit is {MAX_MATRIX_ROWS:,}"
            )
        self.entries, self.denominator = read_whole_rows(entries)
        self.points = np.arange(len(entries))
        self.bound = largest_magnitude(self.entries)
        self._rough = shrunk(self.entries, self.bound)
        self._negative = np.signbit(self._rough)  # even where the float is too small to be below 0
        self.error = 4 * ROUNDING

    def lengths(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        return np.asarray(self.entries[starts, ends])

    def estimates(self, starts: WholeArray, ends: WholeArray) -> WholeArray:
        return np.asarray(self._rough[starts, ends])

    def require_nonnegative(self) -> None:
        if self._negative.any():
            raise InputError("the matrix has a negative distance")

    def faults(self) -> list[Fault]:
        return list(self._faults)

    @cached_property
    def _faults(self) -> list[Fault]:
        entries = self.entries
        offences = {
            "negative": self._negative,
            "diagonal": entries.diagonal() != 0,
            "symmetry": entries != entries.T,
        }
        faults = [
            Fault(kind, tuple(np.argwhere(where)[0].tolist()))
            for kind, where in offences.items()
            if where.any()
        ]
        shortcut = first_shortcut(entries, self._rough, not offences["symmetry"].any())
        return faults + ([Fault("triangle", shortcut)] if shortcut else [])

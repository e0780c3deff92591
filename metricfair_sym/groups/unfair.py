"""How many pairs of rows break a notion of fairness, and which break it the most.

A score has a level on each side of a notion: itself, or a logarithm. A pair is unfair if the gap
between its levels exceeds its distance. Floats settle the clear cases, and whole numbers the rest.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from ..kernel.limits import MAX_PRECISION
from ..notions import ADDITIVE, Notion
from .lipschitz import logarithms
from .space import BLOCK, Features, Space
from .tiles import Tiles
from .whole import ROUNDING, WholeArray, exact_array, largest_magnitude, read_whole, shrunk, times

# In comparisons of floats. One in whole numbers costs more, and more again past 64 bits.
MAX_COUNTING_WORK = 4_000_000_000
_MACHINE_COST, _LONG_COST = 8, 120
_TILE = 128
_GUARD_DIGITS = 22


class UnfairPair(NamedTuple):
    """Two table rows, and the factor on their distance that they need, as in `Audit`."""

    pair: tuple[int, int]
    scaling: Fraction | float


class UnfairPairs(NamedTuple):
    """`unfair` of the `total` unordered pairs of rows break the notion.

    `worst` starts with the pair that needs the largest factor. Among pairs that no factor would
    mend, a wider gap between the scores comes first.
    """

    unfair: int
    total: int
    worst: list[UnfairPair]


class _PastLimit(Exception):
    """Counting would take more than `MAX_COUNTING_WORK`."""


class _TooClose(Exception):
    """The logarithms need more digits."""


def unfair_pairs(
    space: Space, rows: Sequence[int], scores: Sequence[str], notion: Notion, keep: int = 5
) -> UnfairPairs | None:
    """`scores[k]` is the score of `rows[k]`. The answer is None past the limit of work."""
    space.require_nonnegative()
    profiles = _Profiles(space, rows, scores)
    digits = _GUARD_DIGITS + len(str(profiles.whole))
    while digits <= MAX_PRECISION:
        census = _Census(space, profiles, notion, digits)
        try:
            count = census.count()
            worst = census.worst(keep) if count and keep else []
        except _TooClose:
            digits *= 3
        except _PastLimit:
            break
        else:
            return UnfairPairs(count, math.comb(len(rows), 2), worst)
    return None


def close_pairs(space: Space, rows: Sequence[int]) -> int | None:
    """The unordered pairs of rows that are less than 1 apart, or None past the limit of work."""
    profiles = _Profiles(space, rows, ["0"] * len(rows))
    coincident = int(profiles.sizes @ (profiles.sizes - 1)) // 2
    try:
        return coincident + _WidestGaps(space, profiles, ADDITIVE, 0).count()
    except _PastLimit:
        return None


class _Profiles:
    """The distinct pairs of a point and a score, in rising order. Scores are over `whole`."""

    def __init__(self, space: Space, rows: Sequence[int], scores: Sequence[str]) -> None:
        numerators, self.whole = read_whole(scores)
        values, ranks = np.unique(exact_array([numerators[s] for s in scores]), return_inverse=True)
        keys = space.at(rows) * len(values) + ranks
        self._rows = np.asarray(rows)[np.argsort(keys, kind="stable")]
        keys, self.sizes = np.unique(keys, return_counts=True)
        self._starts = np.cumsum(self.sizes) - self.sizes
        self.points, self.scores = keys // len(values), values[keys % len(values)]

    def rows(self, profile: int, most: int) -> list[int]:
        return list(self._rows[self._starts[profile] :][: min(self.sizes[profile], most)].tolist())


class _Census:
    """Works on pairs `(i, j)` of profiles. A gap is between levels, which are over `_unit`."""

    def __init__(self, space: Space, profiles: _Profiles, notion: Notion, digits: int) -> None:
        self._space, self._profiles, self._notion = space, profiles, notion
        self._work = 0
        # A matrix need not be symmetric, so there a ratio counts in one direction only.
        self._either_way = notion.on_gaps or isinstance(space, Features)
        accepted, rejected = profiles.scores, profiles.whole - profiles.scores.astype(object)
        if notion.on_gaps:
            self._unit, self._doubt = profiles.whole, 0
            self._levels, self._zeros = [accepted], []
        else:
            self._unit, self._doubt = 10**digits, 6 * digits
            sides = notion.sides(accepted, rejected)
            self._levels = [self._logarithms(side, digits) for side in sides]
            self._zeros = [side == 0 for side in sides]
        # In the floats, the gap that is fair at the greatest distance, and every level, is below 1.
        reach = Fraction(space.bound * self._unit, space.denominator)
        scale = max(math.ceil(reach), *map(largest_magnitude, self._levels))
        self._run, self._rough_one = reach / scale, self._unit / scale
        self._rough = [shrunk(level, scale) for level in self._levels]
        self._error = space.error + 4 * ROUNDING + self._doubt / scale
        axes = space.rough_axes if isinstance(space, Features) else np.empty((0, 0))
        places = [axis[profiles.points] for axis in axes]
        self._tiles = Tiles(np.vstack([*self._rough, *places]), _TILE)

    def _logarithms(self, values: WholeArray, digits: int) -> WholeArray:
        """The logarithm of 0 stands further below the rest than any distance."""
        logs = logarithms(np.maximum(values, 1).tolist(), digits)
        logs[values == 0] = -(self._space.bound // self._space.denominator + 2) * self._unit
        return logs

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_COUNTING_WORK:
            raise _PastLimit

    def _gaps(self, levels: list[WholeArray], i: WholeArray, j: WholeArray) -> WholeArray:
        gaps = [level[i] - level[j] for level in levels]
        if self._either_way:
            gaps = [np.abs(gap, out=gap) for gap in gaps]
        return gaps[0] if len(gaps) == 1 else np.maximum(*gaps)

    def _directions(self, i: WholeArray, j: WholeArray) -> list[tuple[WholeArray, WholeArray]]:
        return [(i, j)] if isinstance(self._space, Features) else [(i, j), (j, i)]

    def _weights(self, slope: Fraction) -> tuple[float, float]:
        """Factors of 1 at most, on a float gap and a float length, that compare with the slope."""
        slope *= self._run
        return float(1 / max(slope, Fraction(1))), float(min(slope, Fraction(1)))

    def _tile_margins(self, tile: int, slope: Fraction) -> tuple[WholeArray, WholeArray]:
        """Bounds on the margins from a tile to it and to each later one."""
        sides, (rise, run) = len(self._levels), self._weights(slope)
        least, most = self._tiles.differences(tile)
        self._spend(least.size)
        if not isinstance(self._space, Features):
            return np.full(least.shape[1], -1.0), most.max(axis=0) * rise
        norm = np.sum if self._space.metric == "l1" else np.max
        apart = np.repeat(self._space.rough_steps[:, None], most.shape[1], axis=1)
        near = norm(least[sides:], axis=0) * run
        far = norm(np.vstack([most[sides:], apart]), axis=0) * run
        return least[:sides].max(axis=0) * rise - far, most[:sides].max(axis=0) * rise - near

    def _margins(self, i: WholeArray, j: WholeArray, slope: Fraction) -> WholeArray:
        """Floats that are positive, to within `_error`, where a pair is steeper than the slope."""
        (rise, run), points = self._weights(slope), self._profiles.points
        margins = []
        for a, b in self._directions(i, j):
            gaps, lengths = (
                self._gaps(self._rough, a, b),
                self._space.estimates(points[a], points[b]),
            )
            if rise != 1:
                gaps *= rise
            gaps -= lengths if run == 1 else lengths * run
            margins.append(gaps)
        self._spend(margins[0].size)
        return margins[0] if len(margins) == 1 else np.maximum(*margins)

    def _blocks(
        self, tile: int, wanted: WholeArray, slope: Fraction
    ) -> Iterator[tuple[WholeArray, WholeArray, WholeArray]]:
        """The margins from a tile to those wanted, of it and the later ones. No pair repeats."""
        members = self._tiles.members
        here = members[tile]
        if wanted[0]:
            margins = self._margins(here[:, None], here, slope)
            margins[np.tri(len(here), dtype=bool)] = -np.inf
            yield here, here, margins
        if later := [members[tile + 1 + k] for k in np.flatnonzero(wanted[1:])]:
            others, step = np.concatenate(later), BLOCK // len(here)
            for start in range(0, len(others), step):
                there = others[start : start + step]
                yield here, there, self._margins(here[:, None], there, slope)

    def _exact(
        self, i: WholeArray, j: WholeArray, slope: Fraction
    ) -> tuple[WholeArray, WholeArray, WholeArray]:
        """The gaps, the lengths, and a number that is positive where a pair is steeper."""
        points, slope = self._profiles.points, slope * self._unit / self._space.denominator
        gaps, lengths = self._gaps(self._levels, i, j), self._space.lengths(points[i], points[j])
        above, below = times(gaps, slope.denominator), times(lengths, slope.numerator)
        excess = above - below
        self._spend(len(i) * (_LONG_COST if excess.dtype == object else _MACHINE_COST))
        return gaps, lengths, excess

    def _breaks(self, i: WholeArray, j: WholeArray) -> WholeArray:
        doubt = self._doubt * Fraction(self._unit, self._space.denominator).denominator
        unfair = np.zeros(len(i), bool)
        for a, b in self._directions(i, j):
            gaps, _, excess = self._exact(a, b, Fraction(1))
            if doubt and ((gaps > 0) & (np.abs(excess) <= doubt)).any():
                raise _TooClose
            unfair |= excess > 0
        return unfair

    def count(self) -> int:
        sizes, error, one = self._profiles.sizes, self._error, Fraction(1)
        totals = np.array([sizes[each].sum() for each in self._tiles.members])
        repeated, count = sizes.max() > 1, 0
        for tile, total in enumerate(totals.tolist()):
            least, most = self._tile_margins(tile, one)
            count += total * int(totals[tile:][least > error].sum())
            for here, there, margins in self._blocks(
                tile, (least <= error) & (most >= -error), one
            ):
                clear = margins > error
                found = int(np.count_nonzero(clear))
                count += (
                    int(sizes[here] @ np.einsum("ij,j", clear, sizes[there])) if repeated else found
                )
                if np.count_nonzero(possible := margins >= -error) > found:
                    i, j = np.divmod(np.flatnonzero(possible ^ clear), len(there))
                    i, j = here[i], there[j]
                    count += int((sizes[i] * sizes[j])[self._breaks(i, j)].sum())
        return count

    def _beyond_mending(self, keep: int) -> list[tuple[int, int]]:
        """Pairs at distance 0 or with a probability of 0: the widest, or all if they are few."""
        points, scores = self._profiles.points, self._profiles.scores
        if isinstance(self._space, Features):  # The profiles at a point are in order of score.
            first = np.flatnonzero(np.diff(points, prepend=-1))
            last = np.append(first[1:], len(points)) - 1
            first, last = first[first < last], last[first < last]
            down, up = np.divmod(np.arange(keep**2), keep)
            i, j = (last[:, None] - down).ravel(), (first[:, None] + up).ravel()
            i, j = i[i > j], j[i > j]
        else:
            i, j = np.nonzero(self._space.lengths(points[:, None], points) == 0)
            unfair = self._gaps(self._levels, i, j) > 0
            i, j = i[unfair], j[unfair]
        pairs = self._widest(i, j, 2 * keep)
        rising = np.argsort(scores, kind="stable")
        for zeros, order in zip(self._zeros, (rising[::-1], rising), strict=False):
            others = order[~zeros[order]][:keep].tolist()
            pairs += product(others, np.flatnonzero(zeros)[:keep].tolist())
        return sorted(pairs, key=lambda pair: -abs(scores[pair[0]] - scores[pair[1]]))

    def _widest(self, i: WholeArray, j: WholeArray, most: int) -> list[tuple[int, int]]:
        scores = self._profiles.scores
        order = np.argsort(-np.abs(scores[i] - scores[j]), kind="stable")[:most]
        return list(zip(i[order].tolist(), j[order].tolist(), strict=True))

    def _steepest(self, keep: int) -> dict[tuple[int, int], Fraction]:
        """The unfair pairs that need the largest finite factors, in order."""
        best: dict[tuple[int, int], Fraction] = {}
        slope = Fraction(1)
        for tile in range(len(self._tiles.members)):
            wanted = self._tile_margins(tile, slope)[1] >= -self._error
            for here, there, margins in self._blocks(tile, wanted, slope):
                i, j = np.divmod(np.flatnonzero(margins >= -self._error), len(there))
                for a, b in self._directions(here[i], there[j]):
                    while len(a):
                        gaps, lengths, excess = self._exact(a, b, slope)
                        steeper = (excess > 0) & (lengths > 0)
                        for zeros in self._zeros:
                            steeper &= zeros[a] == zeros[b]
                        order = np.flatnonzero(steeper)[np.argsort(-excess[steeper], kind="stable")]
                        for k in order[:keep]:
                            need = Fraction(
                                int(gaps[k]) * self._space.denominator, int(lengths[k]) * self._unit
                            )
                            if need > best.get((b[k], a[k]), 0):
                                best.pop((b[k], a[k]), None)
                                best[a[k], b[k]] = need
                        best = dict(sorted(best.items(), key=lambda each: -each[1])[:keep])
                        slope = min(best.values()) if len(best) == keep else slope
                        a, b = a[order[keep:]], b[order[keep:]]
        return best

    def _scaling(self, need: Fraction) -> Fraction | float:
        if self._notion.on_gaps:
            return need
        return math.inf if need > sys.float_info.max else max(float(need), math.nextafter(1, 2))

    def worst(self, keep: int) -> list[UnfairPair]:
        found: dict[frozenset[int], UnfairPair] = {}

        def add(i: int, j: int, scaling: Fraction | float) -> None:
            gaps = [level[i] - level[j] for level in self._levels]
            if self._either_way and max(gaps) < -min(gaps):
                i, j = j, i
            for pair in product(self._profiles.rows(i, keep), self._profiles.rows(j, keep)):
                found.setdefault(frozenset(pair), UnfairPair(pair, scaling))

        for i, j in self._beyond_mending(keep):
            add(i, j, math.inf)
        if len(found) < keep:
            for (i, j), need in self._steepest(2 * keep).items():
                add(i, j, self._scaling(need))
        return list(found.values())[:keep]


class _WidestGaps(_Census):
    """For scores of 0, which it counts as if those of any two profiles differed by 1."""

    def _gaps(self, levels: list[WholeArray], i: WholeArray, j: WholeArray) -> WholeArray:
        return super()._gaps(levels, i, j) + (self._rough_one if levels is self._rough else 1)

    def _tile_margins(self, tile: int, slope: Fraction) -> tuple[WholeArray, WholeArray]:
        least, most = (each + self._rough_one for each in super()._tile_margins(tile, slope))
        least[0] = -1  # The pairs within a tile are counted one by one.
        return least, most

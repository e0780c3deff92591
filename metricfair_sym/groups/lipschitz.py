"""Whether scores are individually fair for a distance, decided exactly.

unfair.py counts the pairs that are not, and lists the worst few.
"""

import math
import sys
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..kernel.limits import MAX_PRECISION
from ..notions import Notion
from .cells import as_ratio
from .space import BLOCK, MAX_COMPARISONS, Features, Matrix, Space, require_within
from .whole import WholeArray, exact_array, largest_magnitude, read_whole, shrunk, times

_ACCURACY = Fraction(1, 10**9)
ROUNDING_SLACK = 1e-12
_DIGITS = (22, 60, 200, 600, MAX_PRECISION)


class Audit(NamedTuple):
    """`scaling` is the least factor on the distance that makes the scores fair.

    It is a Fraction if additive, and otherwise a float, good to 9 digits; either may be `inf`.
    `pair` has the table rows that need it, the one with too high a probability first. It is None
    if all the scores are equal.
    """

    fair: bool
    pair: tuple[int, int] | None
    scaling: Fraction | float


class _Spread(NamedTuple):
    """The distinct points, each with its highest and lowest score, and rows that have them."""

    points: WholeArray
    high: WholeArray
    low: WholeArray
    high_rows: WholeArray
    low_rows: WholeArray

    def rows(self, i: int, j: int) -> tuple[int, int]:
        return int(self.high_rows[i]), int(self.low_rows[j])

    def subtracted_from(self, whole: int) -> "_Spread":
        high, low = (exact_array(whole - each.astype(object)) for each in (self.low, self.high))
        return _Spread(self.points, high, low, self.low_rows, self.high_rows)


def audit(space: Space, rows: Sequence[int], scores: Sequence[str], notion: Notion) -> Audit:
    """`scores[k]`, in [0, 1], is the score of `rows[k]`."""
    if len(scores) != len(rows):
        raise ValueError("there must be one score for each of the rows")
    space.require_nonnegative()
    numerators, denominator = read_whole(scores)
    if len(set(numerators.values())) < 2:
        return Audit(True, None, Fraction(0) if notion.on_gaps else 0.0)
    spread = _spread(space.at(rows), np.asarray(rows), exact_array([numerators[s] for s in scores]))
    sides = [spread]
    # Only where the distance is symmetric does an additive bound on p give that on 1 - p.
    if notion.two_sided or (notion.on_gaps and isinstance(space, Matrix)):
        sides.append(spread.subtracted_from(denominator))
    audits = [
        _at_distance_zero(space, side)
        or (_additive(space, side, denominator) if notion.on_gaps else _ratios(space, side))
        for side in sides
    ]
    return max(audits, key=lambda each: (not each.fair, each.scaling))


def nearly_fair(space: Space, rows: Sequence[int], scores: Sequence[str], notion: Notion) -> bool:
    """Whether each pair of rows is fair once its scores may move by `ROUNDING_SLACK`.

    This is worked in floats, and decides no verdict.
    """
    floats = np.array([above / below for above, below in map(as_ratio, scores)])
    spread = _spread(space.at(rows), np.asarray(rows), floats)
    high, low, slack = spread.high, spread.low, ROUNDING_SLACK
    if notion.on_gaps:
        sides = [(high - slack, low + slack), (-low - slack, -high + slack)]
    elif not low.all():
        return False
    else:
        sides = [(np.log(high) - slack, np.log(low) + slack)]
    if notion.two_sided:
        sides.append((np.log(np.maximum(1 - low - slack, slack)), np.log(1 - high + slack)))
    unit = 10**15
    for side in sides:
        top, bottom = ((each * unit).astype(np.int64) for each in side)
        eased = spread._replace(high=top, low=bottom)
        if _at_distance_zero(space, eased) or not _additive(space, eased, unit).fair:
            return False
    return True


def _spread(points: WholeArray, rows: WholeArray, scores: WholeArray) -> _Spread:
    order = np.argsort(scores, kind="stable")
    order = order[np.argsort(points[order], kind="stable")]
    first = np.flatnonzero(np.diff(points[order], prepend=-1))
    low, high = order[first], order[np.append(first[1:], len(order)) - 1]
    return _Spread(points[low], scores[high], scores[low], rows[high], rows[low])


def _at_distance_zero(space: Space, spread: _Spread) -> Audit | None:
    points = spread.points
    if isinstance(space, Matrix):
        i, j = np.nonzero(space.lengths(points[:, None], points) == 0)
    else:
        i = j = np.arange(len(points))
    gaps = spread.high[i] - spread.low[j]
    if gaps.max(initial=0) == 0:
        return None
    worst = gaps.argmax()
    return Audit(False, spread.rows(i[worst], j[worst]), math.inf)


def _additive(space: Space, spread: _Spread, denominator: int) -> Audit:
    slope, i, j = _steepest(space, spread.points, spread.high, spread.low)
    scaling = slope * Fraction(space.denominator, denominator)
    return Audit(scaling <= 1, spread.rows(i, j), scaling)


def _ratios(space: Space, spread: _Spread) -> Audit:
    """The logarithm of a ratio is never a positive fraction, so enough digits decide."""
    if spread.low.min() == 0:
        return Audit(
            False, spread.rows(int(spread.high.argmax()), int(spread.low.argmin())), math.inf
        )
    scores = spread.high.tolist()  # Each point has one score by now.
    for digits in _DIGITS:
        logs, error, unit = logarithms(scores, digits), 3 * digits, 10**digits
        slope, i, j = _steepest(
            space, spread.points, exact_array(logs + error), exact_array(logs - error)
        )
        pair = spread.rows(i, j)
        most = slope * Fraction(space.denominator, unit)
        least = most - Fraction(4 * error, unit) / space.distance(*pair)
        if most - least <= most * _ACCURACY and (most <= 1 or least > 1):
            scaling = (most + least) / 2
            if scaling > sys.float_info.max:
                return Audit(False, pair, math.inf)
            # Rounding must not carry the figure to the other side of 1.
            floor = 0.0 if most <= 1 else math.nextafter(1, 2)
            return Audit(most <= 1, pair, max(float(scaling), floor))
    raise InputError(f"the scores need more than {MAX_PRECISION:,} digits to compare")


def logarithms(values: Sequence[int], digits: int) -> WholeArray:
    """Each `log(value)*10^digits`, to within `3*digits` if there are 13 digits or more.

    `decimal` is slow, so it takes only the leading 6 bits. The rest is 2*atanh(z), for z < 1/64.
    Each term of that series gains over 3 digits, and is off by less than 3.
    """
    unit = 10**digits
    context = Context(digits + len(str(max(values).bit_length())))
    heads: dict[int, int] = {}
    logs = {}
    for value in set(values):
        shift = max(value.bit_length() - 6, 0)
        head = value >> shift << shift
        if head not in heads:
            heads[head] = int(context.scaleb(context.ln(Decimal(head)), digits))
        power = (value - head) * unit // (value + head)
        square, total, odd = power * power // unit, 0, 1
        while power:
            total, power, odd = total + power // odd, power * square // unit, odd + 2
        logs[value] = heads[head] + 2 * total
    return np.array([logs[value] for value in values], dtype=object)


def _steepest(
    space: Space, points: WholeArray, high: WholeArray, low: WholeArray
) -> tuple[Fraction, int, int]:
    """The exact greatest `(high[i] - low[j]) / length` over positive lengths, with i and j."""
    bound = max(largest_magnitude(high), largest_magnitude(low))
    rough_high, rough_low = shrunk(high, bound), shrunk(low, bound)
    best = Fraction(0), 0, 0

    def improve(i: WholeArray, j: WholeArray) -> None:
        nonlocal best
        gaps, lengths = high[i] - low[j], space.lengths(points[i], points[j])
        while True:
            excess = times(gaps, best[0].denominator) - times(lengths, best[0].numerator)
            steeper = np.flatnonzero((excess > 0) & (lengths > 0))
            if not len(steeper):
                return
            i, j, gaps, lengths = i[steeper], j[steeper], gaps[steeper], lengths[steeper]
            k = excess[steeper].argmax()
            best = Fraction(int(gaps[k]), int(lengths[k])), int(i[k]), int(j[k])

    count = len(points)
    order = np.arange(count)
    improve(order[1:], order[:-1])
    improve(order[:-1], order[1:])
    if space.line is not None:
        return best  # On a line, no chord is steeper than all the steps that it spans.
    require_within(count * (count - 1) // 2, MAX_COMPARISONS)
    along = space.axes[0][points].tolist() if isinstance(space, Features) else [0] * count
    widest = int(high.max()) - int(low.min())
    step = max(1, 2 * BLOCK // count)
    for start in range(0, count, step):
        here = order[start : start + step]
        # Points that are further apart than this in the first feature alone cannot be steeper.
        stop = bisect_right(along, along[here[-1]] + widest // best[0]) if best[0] else count
        there = order[start:stop]
        # The slope in the units of the floats, split so that neither factor exceeds 1.
        slope = best[0] * space.bound / bound
        rise, run = float(1 / max(slope, Fraction(1))), float(min(slope, Fraction(1)))
        allowed = None
        for i, j in (here[:, None], there), (there, here[:, None]):
            if allowed is None or isinstance(space, Matrix):
                allowed = space.estimates(points[i], points[j]) * run - space.error
            close = rough_high[i] * rise - rough_low[j] * rise > allowed
            row, column = np.divmod(np.flatnonzero(close), len(there))
            pair = here[row], there[column]
            improve(*(pair if j is there else pair[::-1]))
    return best

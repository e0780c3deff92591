"""A comparison of groups as a page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ...groups.cells import as_ratio
from ...groups.result import CHECKED, Group, Groups
from .. import findings
from ..rounding import short
from .page import render

_BINS = 20
_MAX_STRATA = 30
_MAX_STEPS = 5
_STEPS = [Fraction(each, 10**power) for power in range(4, 0, -1) for each in (1, 2, 5)]


class _Tick(NamedTuple):
    at: float
    label: str


class _Axis(NamedTuple):
    """From 0, in equal round steps. A place on it is a percentage of its length."""

    step: Fraction
    steps: int

    def place(self, value: Fraction) -> float:
        return round(float(100 * value / (self.step * self.steps)), 2)

    @property
    def ticks(self) -> list[_Tick]:
        values = [at * self.step for at in range(self.steps + 1)]
        return [_Tick(self.place(each), short(each)) for each in values]


def _axis(values: Iterable[Fraction]) -> _Axis:
    """The shortest axis that holds these values, which are at most 1."""
    top = max(values, default=0) or Fraction(1)
    step = next(each for each in _STEPS if top <= _MAX_STEPS * each)
    return _Axis(step, ceil(top / step))


def _histogram(group: Group) -> list[float]:
    """The share of a group's scores in each bin."""
    counts = Counter[int]()
    for score, times in Counter(group.scores).items():
        above, below = as_ratio(score)
        counts[min(above * _BINS // below, _BINS - 1)] += times
    return [counts[at] / len(group.scores) for at in range(_BINS)]


def groups_page(result: Groups) -> str:
    strata = result.strata[:_MAX_STRATA]
    pairs = [pair for each in strata for pair in each.pairs]
    return render(
        "groups.html",
        result=result,
        strata=strata,
        title=findings.title(result.people),
        measured=findings.has_distance(result.people),
        gap_axis=_axis(
            max(each.mean_gap, findings.fair_limit(each) or Fraction(0)) for each in pairs
        ),
        score_ticks=_axis([Fraction(1)]).ticks,
        histogram=_histogram,
        checked=CHECKED,
        words=findings,
        short=short,
    )

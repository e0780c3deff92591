"""A comparison of groups as a page."""

from __future__ import annotations

from collections import Counter
from math import inf, isfinite, log
from typing import NamedTuple

from ...groups.bounds import Bound
from ...groups.cells import as_ratio
from ...groups.result import CHECKED, Group, Groups, Pair
from ..groups import (
    bound_cells,
    decimal_text,
    distance_text,
    exact_text,
    fairness_remarks,
    ratio_text,
)
from .page import render

_BINS = 20


class _Gauge(NamedTuple):
    """`observed` and `limit` are percentages of the scale. No guarantee, no limit."""

    title: str
    text: str
    bound: Bound
    observed: float | None
    limit: float | None


def _histogram(group: Group) -> list[float]:
    """The share of a group's scores in each bin."""
    counts = Counter[int]()
    for score, times in Counter(group.scores).items():
        above, below = as_ratio(score)
        counts[min(above * _BINS // below, _BINS - 1)] += times
    return [counts[at] / len(group.scores) for at in range(_BINS)]


def _length(bound: Bound, value: float | None) -> float | None:
    """A ratio is drawn by its logarithm, so that parity is no length at all."""
    if value is None or bound.theorem.quantity == "mean_gap":
        return value
    return log(value)


def _gauges(pair: Pair) -> list[_Gauge]:
    """The bounds on one quantity share a scale."""
    bounds = sorted(pair.bounds, key=lambda each: each.theorem.quantity != "mean_gap")
    lengths = [[_length(b, b.observed), _length(b, b.limit_float)] for b in bounds]
    tops = dict.fromkeys([each.theorem.quantity for each in bounds], 1e-300)
    for bound, both in zip(bounds, lengths, strict=True):
        finite = [each for each in both if each is not None and isfinite(each)]
        tops[bound.theorem.quantity] = max([tops[bound.theorem.quantity], *finite])
    gauges = []
    for bound, both in zip(bounds, lengths, strict=True):
        top = tops[bound.theorem.quantity]
        observed, limit = [
            None if each is None else 100 if each == inf else round(96 * each / top, 2)
            for each in both
        ]
        title, text = bound_cells(bound)
        gauges.append(_Gauge(title, text.replace("<=", "≤"), bound, observed, limit))
    return gauges


def groups_page(result: Groups) -> str:
    return render(
        "groups.html",
        result=result,
        distance=distance_text(result.people),
        checked=CHECKED,
        histogram=_histogram,
        gauges=_gauges,
        decimal=decimal_text,
        exact=exact_text,
        ratio=ratio_text,
        remarks=fairness_remarks,
    )

"""A directed graph laid out in columns, with every arrow pointing to the right."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple, TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Slot = tuple[str, int]  # a node, or the arrows that leave it, in one column

# In pixels. A label is set in a monospaced font, so its length gives its width.
_LETTER, _PADDING, _HEIGHT, _GAP, _GUTTER, _MARGIN = 7.3, 9, 24, 9, 60, 4
_MAX_LABEL = 38
_SWEEPS = 4


class Arrow(NamedTuple):
    source: str
    target: str
    kind: str


class GraphNode(NamedTuple):
    key: str
    label: str
    x: float
    y: float
    width: float
    height: float


class Drawing(NamedTuple):
    width: float
    height: float
    boxes: list[GraphNode]
    paths: list[tuple[Arrow, str]]


def components(keys: Iterable[_Key], links: Iterable[tuple[_Key, _Key]]) -> list[list[_Key]]:
    """The connected parts, and the keys in each, in the order given."""
    parts = {key: [key] for key in keys}
    for a, b in links:
        small, large = sorted((parts[a], parts[b]), key=len)
        if small is not large:
            large += small
            parts |= dict.fromkeys(small, large)
    found = defaultdict[int, list[_Key]](list)
    for key, part in parts.items():
        found[id(part)].append(key)
    return list(found.values())


def _ranks(keys: Sequence[str], edges: Sequence[Arrow]) -> dict[str, int]:
    """Each node is right after the last that it needs; one that needs none, just before its use."""
    needs: dict[str, list[str]] = {key: [] for key in keys}
    uses: dict[str, list[str]] = {key: [] for key in keys}
    for edge in edges:
        needs[edge.target].append(edge.source)
        uses[edge.source].append(edge.target)
    ranks: dict[str, int] = {}
    for key in TopologicalSorter(needs).static_order():
        ranks[key] = 1 + max([ranks[each] for each in needs[key]], default=-1)
    return {
        key: ranks[key] if needs[key] else min([ranks[each] for each in uses[key]], default=1) - 1
        for key in keys
    }


def _heights(routes: Sequence[list[_Slot]], ranks: Mapping[str, int]) -> dict[_Slot, float]:
    """The middle of each slot: as near to those of its neighbours as its column has room for."""
    columns = defaultdict[int, list[_Slot]](list)
    for slot in dict.fromkeys([*ranks.items(), *[slot for route in routes for slot in route]]):
        columns[slot[1]].append(slot)
    near = defaultdict[_Slot, list[_Slot]](list)
    for a, b in dict.fromkeys(pair for route in routes for pair in pairwise(route)):
        near[a].append(b)
        near[b].append(a)
    middles = {slot: float(at) for column in columns.values() for at, slot in enumerate(column)}
    for rank in [*sorted(columns), *sorted(columns, reverse=True)] * _SWEEPS:
        wanted = {s: fmean([middles[each] for each in near[s] or [s]]) for s in columns[rank]}
        column = sorted(columns[rank], key=wanted.__getitem__)
        sizes = [_GAP + _HEIGHT * (ranks[key] == rank) for key, _ in column]
        packed = [end - size / 2 for end, size in zip(accumulate(sizes), sizes, strict=True)]
        shift = fmean(wanted.values()) - fmean(packed)
        middles |= {slot: y + shift for slot, y in zip(column, packed, strict=True)}
    top = min(middles.values()) - _HEIGHT / 2 - _MARGIN
    return {slot: round(y - top, 1) for slot, y in middles.items()}


def _drawing(labels: Mapping[str, str], edges: Sequence[Arrow]) -> Drawing:
    ranks = _ranks(list(labels), edges)
    routes = [
        [*[(a, rank) for rank in range(ranks[a], ranks[b])], (b, ranks[b])] for a, b, _ in edges
    ]
    ys, widths = _heights(routes, ranks), [0] * (max(ranks.values()) + 1)
    for key, rank in ranks.items():
        widths[rank] = max(widths[rank], round(len(labels[key]) * _LETTER + 2 * _PADDING))
    xs = list(accumulate([each + _GUTTER for each in widths], initial=_MARGIN))

    def path(route: list[_Slot]) -> str:
        text = f"M{xs[route[0][1] + 1] - _GUTTER} {ys[route[0]]}"
        for a, b in pairwise(route):
            x, bend = xs[b[1]], xs[b[1]] - _GUTTER * 0.6
            text += f"H{x - _GUTTER}C{bend:.0f} {ys[a]} {bend:.0f} {ys[b]} {x - 7} {ys[b]}"
        return text + "h1"

    boxes = [
        GraphNode(key, labels[key], xs[rank], ys[key, rank] - _HEIGHT / 2, widths[rank], _HEIGHT)
        for key, rank in ranks.items()
    ]
    size = xs[-1] - _GUTTER + _MARGIN, max(ys.values()) + _HEIGHT / 2 + _MARGIN
    return Drawing(*size, boxes, list(zip(edges, map(path, routes), strict=True)))


def drawings(labels: Mapping[str, str], edges: Sequence[Arrow]) -> list[Drawing]:
    """One for each connected part that has an arrow. The edges must make no cycle."""
    short = {k: v if len(v) <= _MAX_LABEL else v[: _MAX_LABEL - 1] + "…" for k, v in labels.items()}
    parts = [part for part in components(labels, [edge[:2] for edge in edges]) if part[1:]]
    chosen = [{key: short[key] for key in part} for part in parts]
    return [_drawing(each, [edge for edge in edges if edge.source in each]) for each in chosen]

"""The classifiers that a bound depends on, read off all the corners that attain it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod

import numpy

from ...kernel.terms import Term, make
from ...terms.evaluate import enclosure
from ...terms.floats import Array
from ..proving.distances import excess
from .corners import Corners
from .polygons import Vertex
from .truth_tables import entries, mean

_BLOCK = 200_000  # scores at a time
_CLOSE, _ROUNDING = 1e-9, 1e-12  # for a tie that is then checked, and for one that is not
_DIGITS = 60
_MAX_CHECKED = 16  # corners at which the same classifiers move

Corner = tuple[Array, list[Vertex]]  # a truth table, and each classifier's probabilities


def _blocks(corners: Corners) -> Iterator[tuple[Array, list[list[Vertex]]]]:
    """The corners that may be the worst, and those at which some classifiers stand still."""
    for table, worst in zip(corners.tables, corners.choices, strict=True):
        choices = [
            list(dict.fromkeys([*shape.diagonal, *each])) if each[1:] or _moves(each[0]) else each
            for shape, each in zip(corners.shapes, worst, strict=True)
        ]
        cut = 0
        while choices[cut:] and prod(map(len, choices[cut:])) * corners.count > _BLOCK:
            cut += 1
        for fixed in product(*choices[:cut]):
            yield table, [*[[each] for each in fixed], *choices[cut:]]


def _moves(point: Vertex) -> bool:
    return point[0] is not point[1]


def _moving(choices: list[list[Vertex]]) -> Array:
    """By corner, the classifiers that move there, as a number with one bit for each."""
    sets = numpy.zeros(1, int)
    for at, points in enumerate(choices):
        sets = numpy.add.outer(sets, [_moves(each) << at for each in points]).ravel()
    return sets


def _exceeds(first: Corner, second: Corner, corners: Corners) -> bool:
    """Whether one needs a larger distance than the other, by more digits than floats have."""
    sides: list[Term] = [
        mean(entries(table), [each[side] for each in points])
        for table, points in (first, second)
        for side in (0, 1)
    ]
    u, v, x, y = sides
    if corners.on_gaps:
        compared = excess(u, v, corners.at), excess(x, y, corners.at)
    else:
        compared = make("mul", u, y), make("mul", x, v)
    ends = enclosure(make("sub", *compared), _DIGITS)
    return ends is not None and ends[0] > 0


def attaining(corners: Corners, *, infinite: bool = False) -> set[str]:
    """The members of the minimal sets that attain the bound; none if floats cannot tell."""
    top = numpy.concatenate(corners.scores).max(axis=0, initial=0)
    if not (infinite or numpy.isfinite(top).all()):
        return set()
    checked = corners.count == 1 and not infinite and not corners.problem.setting.symbols
    floor = numpy.inf if infinite else top - (_CLOSE if checked else _ROUNDING) * (1 + top)
    tied: dict[int, Array] = {}  # the samples at which each set attains it
    found: dict[int, list[tuple[float, Corner]]] = {}
    for table, choices in _blocks(corners):
        scores, sets = corners.scores_at(table, choices), _moving(choices)
        [places] = numpy.nonzero((scores >= floor).any(axis=1))
        for members in numpy.unique(sets[places]).tolist():
            own = places[sets[places] == members]
            tied[members] = tied.get(members, False) | (scores[own] >= floor).any(axis=0)
            for place in own[numpy.argsort(-scores[own, 0])][: _MAX_CHECKED * checked]:
                index = numpy.unravel_index(place, [len(each) for each in choices])
                points = [each[at] for each, at in zip(choices, index, strict=True)]
                found.setdefault(members, []).append((scores[place, 0], (table, points)))
    minimal: dict[int, Array] = {}
    best: Corner | None = None
    for members in sorted(tied, key=int.bit_count):
        where = tied[members]
        for smaller in [each for each in minimal if each & members == each]:
            where = where & ~minimal[smaller]
        if checked:
            ranked = sorted(found[members], key=lambda each: -each[0])[:_MAX_CHECKED]
            ties = False
            for _, corner in ranked:
                if best is None or _exceeds(corner, best, corners):
                    best, minimal, where, ties = corner, {}, tied[members], True
                elif where.any() and not ties:
                    ties = not _exceeds(best, corner, corners)
            where = where & ties
        if where.any():
            minimal[members] = where
    names = corners.problem.names
    return {name for at, name in enumerate(names) if any(each >> at & 1 for each in minimal)}

"""Checks an earth-mover distance: a flow bounds it from above, and potentials from below."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from math import lcm
from operator import add
from typing import NamedTuple

from .limits import MAX_TRANSPORT_WORK, allowance, require, spend
from .printing import numeral


class Point(NamedTuple):
    """`a` and `b` count each group's rows here. `place` has features, or a row of the matrix."""

    a: int
    b: int
    potential: Fraction
    place: Sequence[Fraction]


class TransportEntry(NamedTuple):
    """As a certificate gives it, not yet checked. `flow` has (source, sink, amount)."""

    name: str
    metric: str
    weights: Sequence[Fraction]
    points: Sequence[Point]
    flow: Sequence[tuple[int, int, Fraction]]
    distance: Fraction


def _words(value: int) -> int:
    return 1 + value.bit_length() // 256


def _unit(values: Iterable[Fraction]) -> int:
    """A common denominator. The charge covers the scaling of each value by it."""
    unit = count = 1
    for value in values:
        unit, count = lcm(unit, value.denominator), count + 1
        spend(20 * (_words(unit) + _words(value.numerator)) ** 2)
    spend(20 * count * _words(unit) ** 2)
    return unit


def _whole(values: Iterable[Fraction], unit: int) -> list[int]:
    return [value.numerator * (unit // value.denominator) for value in values]


def _places(entry: TransportEntry) -> list[Sequence[Fraction]]:
    """Each point's weighted features, less those that never vary; or its row of the matrix."""
    points, weights = entry.points, entry.weights
    if entry.metric == "matrix":
        sinks = sum(point.b > 0 for point in points)
        require(not weights, "a matrix has no weights")
        require(not any(p.a and p.b for p in points), "a point of a matrix is in both groups")
        require(
            all(len(p.place) == (sinks if p.a else 0) for p in points), "the matrix is misshapen"
        )
        require(all(x >= 0 for p in points for x in p.place), "a distance is negative")
        return [point.place for point in points]
    require(entry.metric in ("l1", "linf"), "the metric is not l1, linf or matrix")
    require(weights and min(weights) >= 0, "the weights are missing, or one is negative")
    require(all(len(p.place) == len(weights) for p in points), "a point lacks a feature or weight")
    axes = []
    for k, weight in enumerate(weights):
        spend(20 * len(points) * (_words(weight.numerator) + _words(weight.denominator)) ** 2)
        axes.append([point.place[k] and weight * point.place[k] for point in points])
    varying = [axis for axis in axes if axis.count(axis[0]) < len(axis)]
    return list(zip(*(varying or axes[:1]), strict=True))


def _lengths(metric: str, place: Sequence[int], axes: Sequence[Sequence[int]]) -> Iterable[int]:
    """From one place to several, which are given feature by feature."""
    (x, first), *rest = zip(place, axes, strict=True)
    lengths = [abs(x - y) for y in first]
    for x, axis in rest:
        so_far = zip(lengths, axis, strict=True)
        if metric == "l1":
            lengths = [n + (x - y if x > y else y - x) for n, y in so_far]
        else:
            lengths = [d if (d := x - y if x > y else y - x) > n else n for n, y in so_far]
    return lengths


def _sparse_lengths(
    place: Sequence[int], axes: Sequence[Sequence[int]], norms: Sequence[int]
) -> Iterable[int]:
    """As `_lengths` for l1, from the lengths to the origin: the place's zeros change nothing."""
    pairs = zip(place, axes, strict=True)
    changes = [[abs(x - y) - abs(y) for y in axis] for x, axis in pairs if x]
    return map(sum, zip(norms, *changes, strict=True))


def _check(entry: TransportEntry) -> str:
    points, metric = entry.points, entry.metric
    require(all(min(p.a, p.b) >= 0 < p.a + p.b for p in points), "a count is negative or missing")
    size_a, size_b = sum(p.a for p in points), sum(p.b for p in points)
    require(size_a and size_b, "a group is empty")
    require(max(size_a, size_b) < 2**63, "a group is too large")
    # Each group weighs size_a*size_b. For a metric, mass that both have at a point can stay.
    net = [p.a * size_b - p.b * size_a for p in points]
    sources = [i for i, mass in enumerate(net) if mass > 0]
    sinks = [j for j, mass in enumerate(net) if mass < 0]
    columns = {j: column for column, j in enumerate(sinks)}

    fractions = _places(entry)
    unit = _unit([*(p.potential for p in points), *(x for place in fractions for x in place)])
    places = [_whole(place, unit) for place in fractions]
    potentials = _whole([p.potential for p in points], unit)
    words = max(_words(x) for row in (potentials, *places) for x in row)

    parts = _unit(amount for _, _, amount in entry.flow)
    amounts = _whole([amount for _, _, amount in entry.flow], parts)
    left, cost = [mass * parts for mass in net], 0
    for (i, j, _), amount in zip(entry.flow, amounts, strict=True):
        require(0 <= i < len(net) and net[i] > 0 and j in columns, "an arc has a wrong end")
        require(amount >= 0, "a flow is negative")
        spend(20 * words * (len(entry.weights) + _words(amount)))
        if metric == "matrix":
            length = places[i][columns[j]]
        else:
            [length] = _lengths(metric, places[i], [[y] for y in places[j]])
        cost += amount * length
        left[i] -= amount * size_a * size_b
        left[j] += amount * size_a * size_b
    require(not any(left), "the flow does not carry one group onto the other")
    require(Fraction(cost, parts * unit) == entry.distance, "the flow does not cost the distance")

    gain = sum(mass * potential for mass, potential in zip(net, potentials, strict=True))
    gap = Fraction(gain, size_a * size_b * unit)
    require(gap == entry.distance, "the potentials do not attain the distance")
    steep = "the potentials of two points differ by more than their distance"
    if metric != "matrix" and len(places[0]) == 1:
        line = sorted((places[i][0], potentials[i]) for i in sources + sinks)
        require(all(abs(v - u) <= y - x for (x, u), (y, v) in pairwise(line)), steep)
    else:
        width = 1 if metric == "matrix" else len(places[0])
        filled = max((width - places[i].count(0) for i in sources), default=0)
        sparse = metric == "l1" and 2 * filled < width
        spend(len(sources) * len(sinks) * (filled + 1 if sparse else width) * words)
        axes = list(zip(*[places[j] for j in sinks], strict=True))
        tolls = [potentials[j] for j in sinks]
        norms = [sum(map(abs, places[j])) for j in sinks]
        for i in sources:
            if sparse:
                lengths = _sparse_lengths(places[i], axes, norms)
            else:
                lengths = places[i] if metric == "matrix" else _lengths(metric, places[i], axes)
            require(potentials[i] <= min(map(add, lengths, tolls)), steep)

    weights = ", ".join(numeral(weight) for weight in entry.weights)
    under = f"the {metric} distance with weights {weights}" if weights else "the listed matrix"
    return (
        f"the earth-mover distance is exactly {numeral(entry.distance)}\n"
        f"between groups of size {size_a} and {size_b}, at the listed points, under {under}"
    )


def check_transport(entry: TransportEntry) -> str:
    """What the entry establishes, in words."""
    with allowance(MAX_TRANSPORT_WORK):
        return _check(entry)

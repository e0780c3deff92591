"""Exact convex polygons in the unit square, in whole homogeneous coordinates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from itertools import pairwise
from math import gcd, lcm
from typing import TypeVar

Vector = tuple[int, ...]
Line = Vector  # (a, b, c) is the half-plane 0 <= a*u + b*v + c
Point = Vector  # (x, y, w) is the point (x/w, y/w), with w > 0
Pair = tuple[Fraction, Fraction]
_Number = TypeVar("_Number", int, Fraction)


def primitive(vector: Sequence[int]) -> Vector:
    divisor = gcd(*vector) or 1
    return tuple([each // divisor for each in vector])


def whole(*numbers: Fraction | int) -> Vector:
    """The least positive multiple that is whole."""
    scale = lcm(*[each.denominator for each in numbers])
    return primitive([int(each * scale) for each in numbers])


def dot(line: Line, point: Point) -> int:
    return line[0] * point[0] + line[1] * point[1] + line[2] * point[2]


def cross(p: Vector, q: Vector) -> Vector:
    """The half-plane on the left from one point to another, or the corner of two half-planes."""
    return primitive([p[i] * q[j] - p[j] * q[i] for i, j in ((1, 2), (2, 0), (0, 1))])


def mirrored(vector: Vector) -> Vector:
    return vector[1], vector[0], vector[2]


def opposite(vector: Vector) -> Vector:
    return tuple([-each for each in vector])


def rounded(value: Fraction, digits: int, *, up: bool) -> Fraction:
    context = Context(digits, ROUND_CEILING if up else ROUND_FLOOR, MIN_EMIN)
    return Fraction(context.divide(value.numerator, value.denominator))


def rounded_chance(value: Fraction, digits: int, *, up: bool) -> Fraction:
    """The digits count from the nearer of 0 and 1, so the ratios of both outcomes barely change."""
    if 2 * value > 1:
        return 1 - rounded(1 - value, digits, up=not up)
    return rounded(value, digits, up=up)


def lower_hull(points: Iterable[tuple[_Number, _Number]]) -> list[tuple[_Number, _Number]]:
    """The corners of the hull's lower side, from the least point to the greatest."""
    hull: list[tuple[_Number, _Number]] = []
    for x, y in sorted(points):
        while len(hull) > 1:
            (a, b), (c, d) = hull[-2:]
            if (c - a) * (y - b) > (d - b) * (x - a):
                break
            hull.pop()
        hull.append((x, y))
    return hull


class ClippedSquare:
    """A square that half-planes cut down. Corner `i` is where `lines[i]` meets the next."""

    def __init__(self, low: Fraction, high: Fraction) -> None:
        floor, wall = whole(0, 1, -low), whole(-1, 0, high)
        self.lines = [floor, wall, mirrored(wall), mirrored(floor)]
        self.corners = [cross(*each) for each in pairwise([*self.lines, floor])]

    def cut(self, line: Line) -> None:
        sides = [dot(line, each) for each in self.corners]
        if min(sides) >= 0:
            return
        start = next(i for i, side in enumerate(sides) if sides[i - 1] <= 0 < side)
        order = [*range(start, len(sides)), *range(start)]
        kept = [i for i in order if sides[i] > 0]
        lines = [self.lines[i] for i in [*kept, (kept[-1] + 1) % len(sides)]]
        ends = [cross(lines[-1], line), cross(line, lines[0])]
        self.lines, self.corners = [*lines, line], [*[self.corners[i] for i in kept], *ends]


class RationalPolygon:
    """Pairs of probabilities, symmetric in the diagonal.

    `chain` is its lower side, from `(low, low)` to `(high, high)`. `corners` starts with those,
    over the denominator `scale`, and goes on with the mirror images of the ones between the ends.
    """

    def __init__(self, chain: list[Pair]) -> None:
        self.chain, self.low, self.high = chain, chain[0][0], chain[-1][0]
        self.scale = lcm(*[each.denominator for pair in chain for each in pair])
        lower = [(int(u * self.scale), int(v * self.scale), self.scale) for u, v in chain]
        self.corners: list[Point] = [*lower, *map(mirrored, lower[-2:0:-1])]
        edges = [cross(*each) for each in pairwise(lower)]
        self.edges = [*edges, *map(mirrored, edges)]
        self.flat = len(chain) <= 2

    def in_chain(self, corner: int) -> int:
        """Where this corner, or its mirror image, is in the chain."""
        return corner if corner < len(self.chain) else len(self.corners) - corner

"""Counterexamples that move with a parameter `s`, so that one serves a whole range of values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Term, make, num, substitute
from ...terms.precise import seems_at
from ...terms.recognition import approximate, recognised
from .equations import Valuation

_SAMPLES = [Fraction(10) ** n * k for n in range(-3, 3) for k in (1, 2, 5)]
_SAMPLES = [Fraction(1, 10**13), Fraction(1, 10**6), *_SAMPLES, Fraction(10**4)]
_CUTS = [Fraction(1, n) for n in (100, 1000, 10, 1)]
_MAX_SHAPES = 150


class Arc(NamedTuple):
    """A point that fails for each `s` above `low`, up to `high` if there is one."""

    point: Valuation
    low: Fraction = Fraction(0)
    high: Fraction | None = None


def vanishing(s: Term) -> list[tuple[Term, Term]]:
    """Terms that tend to 0 with `s`, each beside its reciprocal."""
    square, inverse = make("pow", s, num(2)), make("div", ONE, s)
    found = [(s, inverse)]
    found += [(make("div", s, num(n)), make("div", num(n), s)) for n in (2, 10, 1000)]
    found += [(make("div", square, num(n)), make("div", num(n), square)) for n in (4, 100)]
    return [*found, (make("exp", make("neg", inverse)), make("exp", inverse))]


def fading(s: Term) -> list[tuple[Term, Term]]:
    """Terms that tend to 0 as `s` grows from 0, each beside its reciprocal."""
    base = make("add", s, num(2))
    large = [base, make("mul", num(10), base), make("pow", base, num(2)), make("exp", base)]
    return [(make("div", ONE, each), each) for each in large]


def _limits(value: Term, special: Term) -> list[tuple[Term | None, int]]:
    """What a coordinate may tend to (None is infinity), and from which side (0 is to stay)."""
    size = approximate(value)
    anchors = recognised(float(size), (1e-6, 1e-4, 1e-3, 1e-2)) if abs(size) < 1000 else []
    anchors = [special] * (abs(approximate(special) - size) < 1e-3) + anchors
    anchors = list(dict.fromkeys([*anchors[:2], *[ZERO] * (abs(size) < 0.2)]))
    found: list[tuple[Term | None, int]] = [(each, 0) for each in anchors]
    found += [(each, 1 if size >= approximate(each) else -1) for each in anchors]
    found += [(None, 1 if size > 0 else -1)] * (abs(size) >= 2)
    return list(dict.fromkeys([*found, (value, 0), (ZERO, 1), (None, 1 if size > 0 else -1)]))


def curves(
    near: Mapping[Term, Term], special: Term, rates: Sequence[tuple[Term, Term]]
) -> Iterator[Valuation]:
    """Ways to tend to a limit that is close to a point, those with the least movement first."""
    options = [_limits(value, special) for value in near.values()]
    shapes = sorted(islice(product(*options), 5000), key=lambda c: sum(k != 0 for _, k in c))
    for shape in shapes[:_MAX_SHAPES]:
        for rate in rates if any(side for _, side in shape) else rates[:1]:
            yield {x: _moved(*each, *rate) for x, each in zip(near, shape, strict=True)}


def _moved(anchor: Term | None, side: int, small: Term, large: Term) -> Term:
    if anchor is not None and anchor is not ZERO and side:
        return make("add" if side > 0 else "sub", anchor, small)
    step = small if anchor else large
    return (anchor or ZERO) if not side else step if side > 0 else make("neg", step)


def covers(failure: Term, s: Term, candidates: Iterator[Valuation]) -> Iterator[list[Arc]]:
    """Pieces on which the formula seems to hold for all `s > 0`: a curve, then where it stops."""

    def holds(point: Valuation, samples: Sequence[Fraction]) -> bool:
        there = substitute(failure, point)
        return all(seems_at(there, {s: each}) for each in samples)

    for point in candidates:
        if not holds(point, _SAMPLES[2::-1]):
            continue
        for cut in _CUTS if any(each.mask for each in point.values()) else ():
            stopped = {x: substitute(each, {s: num(cut)}) for x, each in point.items()}
            before, after = [e for e in _SAMPLES if e <= cut], [e for e in _SAMPLES if e >= cut]
            if holds(stopped, after) and holds(point, before):
                yield [Arc(point, high=cut), Arc(stopped, low=cut)]
                break
        if holds(point, _SAMPLES):
            yield [Arc(point)]

"""What floats say of a claim under some facts. It only chooses what to try to prove."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from math import inf

from ...deferred import numpy
from ...kernel.terms import REAL, ZERO, Term, apply, conjunction, make, num, transform, var
from ...terms.evaluate import exact
from ...terms.floats import Array, Floats
from ...terms.formulas import is_plain
from ...terms.literals import flatten
from ...terms.nests import nested
from ...terms.parts import unknowns_in
from ..core.sampling import climb, start_points

ROUNDS = 12  # of going downhill, before a claim is given a thorough search
_POINTS = 600
_SIZES = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12)
_LONGEST = 40
_NOISE = 1e-12
_JOINS = {"sum": ("add", 0), "prod": ("mul", 1)}


def _written_out(term: Term, sizes: dict[Term, Term]) -> Term:
    """With numbers for the whole variables, short folds in full, and a variable for each entry."""

    def visit(part: Term, level: int) -> Term | None:
        if part.op in _JOINS:
            low, high = [exact(_written_out(end, sizes)) for end in part.args[:2]]
            if low is None or high is None or high - low > _LONGEST:
                return part
            join, empty = _JOINS[part.op]
            terms = [apply(part.args[2], num(low + n)) for n in range(int(high - low + 1))]
            return nested(join, [_written_out(each, sizes) for each in terms] or [num(empty)])
        if part.op == "forall" and part.args[0].data == REAL and sizes:
            indices = range(max(each.data for each in sizes.values()) + 1)
            cases = [_written_out(apply(part.args[0], num(n)), sizes) for n in indices]
            return conjunction(cases)
        if part.op == "implies" and not (guard := _written_out(part.args[0], sizes)).mask:
            holds = Floats({}).margin(guard) >= 0
            return _written_out(part.args[1], sizes) if holds else conjunction([])
        if part.op == "app" and part.type == REAL and part.args[0].op == "var":
            index = exact(_written_out(part.args[1], sizes)) if part.args[1].type == REAL else None
            return part if index is None else var(f"{part.args[0].data[0]}#{index}")
        return part if part.op == "lam" else sizes.get(part)

    return transform(term, visit)


def _cases(facts: Sequence[Term], term: Term) -> Iterator[tuple[Term, Term]]:
    """The facts that floats can read, and the term, at two small values of the whole variables."""
    counts = [f.args[0] for f in facts if f.op == "whole" and f.args[0].op == "var"]

    def at(size: int) -> tuple[Term, Term] | None:
        sizes = dict.fromkeys(counts, num(size))
        plain = [f for f in flatten(_written_out(f, sizes) for f in facts) if is_plain(f)]
        if Floats({}).margin(conjunction(f for f in plain if not f.mask)) < 0:
            return None
        return conjunction(f for f in plain if f.mask), _written_out(term, sizes)

    return islice(filter(None, map(at, _SIZES if counts else _SIZES[:1])), 0, 3, 2)


def _floats(variables: Sequence[Term], points: Array) -> Floats:
    return Floats({x: points[..., n] for n, x in enumerate(variables)})


@lru_cache(maxsize=64)
def _points(formula: Term, variables: tuple[Term, ...]) -> Array:
    return start_points(formula, variables, _POINTS)


def _least(formula: Term, term: Term, value: Callable[[Floats, Term], Array], rounds: int) -> float:
    variables = tuple(sorted(unknowns_in(term, formula), key=lambda x: x.data[0]))

    def score(points: Array) -> Array:
        floats = _floats(variables, points)
        found = value(floats, term) + numpy.zeros(points.shape[:-1])
        allowed = (floats.margin(formula) >= 0) & (abs(points) < 1e7).all(axis=-1)
        return numpy.where(allowed & numpy.isfinite(found), -found, -inf)

    with numpy.errstate(all="ignore"):
        points = _points(formula, variables) if variables else numpy.zeros((1, 0))
        if rounds and variables:
            best = points[numpy.argsort(-score(points), kind="stable")[:40:5]]
            points = climb(formula, variables, score, best, rounds)
        return -float(score(points).max())


def _value(floats: Floats, term: Term) -> Array:
    return floats.value(term) + 1e-3 * _NOISE * floats.magnitude(term)


def _share(floats: Floats, term: Term) -> Array:
    return floats.value(term) / floats.magnitude(term).clip(1e-300)


@lru_cache(maxsize=256)
def infimum(facts: tuple[Term, ...], term: Term, rounds: int = 70) -> float:
    """The least value that is found by going downhill, or infinity if no point meets the facts."""
    return min([inf, *[_least(*case, _value, rounds) for case in _cases(facts, term)]])


@lru_cache(maxsize=256)
def _margin(facts: tuple[Term, ...], gap: Term, rounds: int) -> float:
    return min([inf, *[_least(*case, _share, rounds) for case in _cases(facts, gap)]])


def seems_true(facts: Iterable[Term], claim: Term, rounds: int = 0) -> bool:
    """Whether some points meet the facts, and an inequality holds at them and downhill of them."""
    low, high = claim.args
    gap = high if low is ZERO else make("sub", high, low)
    margin = _margin(tuple(facts), gap, rounds)
    return (margin > 0 if claim.op == "lt" else margin >= -1e3 * _NOISE) and margin < inf

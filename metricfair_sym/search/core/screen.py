"""What floats say of a claim under some facts. It only chooses what to try to prove."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import inf

from ...deferred import numpy
from ...kernel.terms import ZERO, Term
from ...terms.floats import Array, Floats
from ...terms.formulas import gap_of
from ...terms.parts import unknowns_in
from .sampling import climb, floats_at, relative_value, start_points
from .small_sizes import at_small_sizes

ROUNDS = 12  # of going downhill, before a claim is given a thorough search
_POINTS = 600
_MORE_POINTS = 1500
_ROUNDING = 1e-15  # of a value, relative to the size of its parts
_NOISE = 1e-9  # a relative gap below this says nothing
_TINY = 1e-3  # a size below which the facts' own tolerance may account for a gap

_Measure = Callable[[Floats, Term], Array]


@lru_cache(maxsize=64)
def _points(formula: Term, variables: tuple[Term, ...], count: int) -> Array:
    return start_points(formula, variables, count) if variables else numpy.zeros((1, 0))


def _least_where(formula: Term, term: Term, measure: _Measure, rounds: int, count: int) -> float:
    variables = tuple(sorted(unknowns_in(term, formula), key=lambda x: x.data[0]))

    def score(points: Array) -> Array:
        floats = floats_at(variables, points)
        found = measure(floats, term) + numpy.zeros(points.shape[:-1])
        allowed = (floats.margin(formula) >= 0) & (abs(points) < 1e7).all(axis=-1)
        return numpy.where(allowed & numpy.isfinite(found), -found, -inf)

    with numpy.errstate(all="ignore"):
        points = _points(formula, variables, count)
        if rounds and variables:
            best = points[numpy.argsort(-score(points), kind="stable")[:40:5]]
            points = climb(formula, variables, score, best, rounds)
        return -float(score(points).max())


@lru_cache(maxsize=512)
def _least(
    facts: tuple[Term, ...], term: Term, measure: _Measure, rounds: int, count: int = _POINTS
) -> float:
    cases = at_small_sizes(facts, term)
    return min([inf, *[_least_where(*case, measure, rounds, count) for case in cases]])


def _rounded_up(floats: Floats, term: Term) -> Array:
    return floats.value(term) + _ROUNDING * floats.magnitude(term)


def _unless_tiny(floats: Floats, term: Term) -> Array:
    return relative_value(floats, term, _TINY)


def infimum(facts: Iterable[Term], term: Term, rounds: int = 70) -> float:
    """The least value that is found by going downhill, or infinity if no point meets the facts."""
    return _least(tuple(facts), term, _rounded_up, rounds)


def seems_true(facts: Iterable[Term], claim: Term, rounds: int = 0) -> bool:
    """Whether some points meet the facts, and an inequality holds at them and downhill of them."""
    gap = claim.args[1] if claim.args[0] is ZERO else gap_of(claim)
    margin = _least(tuple(facts), gap, relative_value, rounds)
    return (margin > 0 if claim.op == "lt" else margin >= -_NOISE) and margin < inf


def seems_false(facts: Iterable[Term], claim: Term) -> bool:
    """Whether an inequality plainly fails at a point that meets the facts.

    A claim seems neither true nor false if no such point is found.
    """
    return _least(tuple(facts), gap_of(claim), _unless_tiny, 0, _MORE_POINTS) < -_NOISE

"""Exact points to try around a place that floating point has found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, product

from ...kernel.terms import Term, conjunction, make, num, substitute
from ...terms.literals import flatten
from ...terms.precise import seems_at
from ...terms.recognition import recognised
from ..core.sampling import bounds, equations_in
from .candidates import simple_points
from .equations import Valuation, settled_on

_OFFSETS = [Fraction(10) ** n for n in (-2, -4, -7, -12, -20, 3, 8, 14, 40)]
_EXPONENTS = [sign * 10**n for n in (2, 4, 7) for sign in (1, -1)]


def point_of(variables: Sequence[Term], values: Sequence[Fraction]) -> Valuation:
    return dict(zip(variables, map(num, values), strict=True))


def rounded(
    formula: Term, variables: Sequence[Term], values: Sequence[float]
) -> Iterator[Valuation]:
    """Ever closer fractions. If the formula has one equation, one coordinate solves it."""
    equations = equations_in(formula, variables)
    for limit in 10, 1000, 10**6, 10**30:
        point = point_of(variables, [Fraction(each).limit_denominator(limit) for each in values])
        yield point
        yield from settled_on(equations[0], point) if len(equations) == 1 else ()


def closed_form(variables: Sequence[Term], values: Sequence[float]) -> Valuation:
    """An equality case, which may be irrational, from its digits."""
    found = [recognised(each, (1e-6,)) or [num(centre([each])[0])] for each in values]
    return {x: forms[0] for x, forms in zip(variables, found, strict=True)}


def centre(values: Sequence[float], limit: int = 12) -> tuple[Fraction, ...]:
    return tuple(Fraction(each).limit_denominator(limit) for each in values)


def centres(
    formula: Term, variables: Sequence[Term], peaks: Sequence[Sequence[float]]
) -> list[tuple[Fraction, ...]]:
    """Places at which the formula only just fails: the simplest, and those at the peaks."""
    parts = [make("le", *each.args) if each.op == "lt" else each for each in flatten([formula])]
    closure = conjunction([*flatten([formula])[:-1], *parts[-1:]])
    tight = map(tuple, islice(simple_points(closure, variables, 2000), 5))
    fine = [centre(each, 10**9) for each in peaks[:1]]
    ends = bounds(formula, variables)
    awkward = [e for pair in ends for e in pair if isinstance(e, Fraction) and e.denominator > 12]
    corners = [tuple(Fraction(min(max(e, low), high)) for low, high in ends) for e in awkward[:2]]
    first, rest = map(centre, peaks[:1]), map(centre, peaks[1:])
    return list(dict.fromkeys([*first, *corners, *tight, *fine, *rest]))


def beside(formula: Term, variables: Sequence[Term], at: Sequence[Fraction]) -> Iterator[Valuation]:
    """Points too close to a place, or too far out, for floating point to see them hold."""
    moved = [each for n in (1, 2) for each in combinations(range(len(at)), n)][:6]
    for size, indices in product(_OFFSETS, moved):
        for signs in product((1, -1), repeat=len(indices)):
            values = list(at)
            for n, sign in zip(indices, signs, strict=True):
                values[n] += sign * size
            if seems_at(formula, dict(zip(variables, values, strict=True))):
                yield point_of(variables, values)
    for x, exponent in product(variables[:3], _EXPONENTS):
        point = point_of(variables, at) | {x: make("exp", num(exponent))}
        if seems_at(substitute(formula, point), {}):
            yield point

"""The set that some facts allow their variables, seen through sample points.

The samples only choose among ways to go on. Nothing is concluded from them.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import inf

import numpy

from ..kernel.polynomials import Ring
from ..kernel.terms import Term, conjunction, occurs, subterms
from .context import Context
from .floats import Array, Floats
from .points import unknowns_in
from .rows import is_comparison, term_of
from .sampling import bounds, spread_points

_SAMPLES = 4000
_OPAQUE = ("app", "lam")


def is_plain(formula: Term) -> bool:
    """It speaks of real variables alone, with no function or quantifier."""
    return all(each.op not in _OPAQUE and each.type != "individual" for each in subterms(formula))


def signs_at(points: Mapping[Term, Array], term: Term) -> Array:
    """1 or -1; 0 where rounding could explain the value; NaN where there is none."""
    floats = Floats(points)
    value, noise = floats.value(term), 1e-13 * floats.magnitude(term)
    with numpy.errstate(all="ignore"):
        signs = numpy.where(abs(value) <= noise, 0, numpy.sign(value))
        return numpy.where(numpy.isinf(noise), 0, signs) + 0 * next(iter(points.values()), 0)


def common_sign(signs: Array) -> int | None:
    """The sign that no sample contradicts."""
    if numpy.isnan(signs).mean() > 0.2:
        return None
    positive, negative = bool((signs > 0).any()), bool((signs < 0).any())
    return None if positive and negative else positive - negative


class Region:
    def __init__(self, context: Context, term: Term) -> None:
        self.variables = unknowns_in(term)
        plain = [fact for fact in context.facts if fact.op != "whole" and is_plain(fact)]
        self.facts: list[Term] = []
        while more := [
            f for f in plain if f not in self.facts and {*unknowns_in(f)} & {*self.variables}
        ]:
            self.facts += more
            self.variables = unknowns_in(term, *self.facts)

    @cached_property
    def box(self) -> dict[Term, tuple[Fraction | float, Fraction | float]]:
        found = bounds(conjunction(self.facts), self.variables)
        return {
            x: (Fraction(a) if a > -inf else a, Fraction(b) if b < inf else b)
            for x, (a, b) in zip(self.variables, found, strict=True)
        }

    @cached_property
    def points(self) -> dict[Term, Array]:
        inequalities = conjunction(fact for fact in self.facts if fact.op != "eq")
        drawn = spread_points(inequalities, self.variables, _SAMPLES, reach=1.6)
        points = {x: drawn[:, n] for n, x in enumerate(self.variables)}
        inside = Floats(points).margin(inequalities) + numpy.zeros(_SAMPLES) >= 0
        return {x: values[inside][:1000] for x, values in points.items()}

    @property
    def sampled(self) -> bool:
        return all(len(values) >= 10 for values in self.points.values())

    def sign(self, term: Term) -> int | None:
        return common_sign(signs_at(self.points, term))

    def ends(self, x: Term) -> list[Term]:
        """The terms that some fact bounds a variable by, or tells it apart from."""
        ring, found = Ring(), []
        for fact in self.facts:
            atom = fact.args[0] if fact.op == "not" else fact
            if is_comparison(atom):
                gap = ring.difference(*atom.args)
                if (slope := gap.pop((ring.atom(x),), None)) is not None:
                    end = term_of(ring, {m: Fraction(-c, slope) for m, c in gap.items()})
                    found += [] if occurs(x, end) else [end]
        return found

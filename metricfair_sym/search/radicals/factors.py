"""Radicals as products of powers, in which roots and common factors cancel."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import prod
from typing import TypeAlias

from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, Number, Term, make, num
from ...terms.floats import Floats
from ...terms.nests import nested
from ...terms.pieces import factors
from ...terms.polynomials import scaled, term_of
from ...terms.quotients import quotient_of

PowerProduct: TypeAlias = Mapping[Term, Number]  # numbers and irreducible polynomials, to powers


def multiplied(products: Iterable[tuple[PowerProduct, Number]]) -> PowerProduct:
    """The product of some powers of products."""
    total: dict[Term, Number] = defaultdict(int)
    for powers, times in products:
        for factor, exponent in powers.items():
            total[factor] += exponent * times
    return {factor: exponent for factor, exponent in total.items() if exponent}


def written(powers: PowerProduct) -> Term:
    """A product with whole exponents. Each divisor stands alone, so that none is cleared twice."""
    size = prod(Fraction(f.data) ** int(n) for f, n in powers.items() if f.op == "num")
    parts = [
        make("pow", f if n > 0 else make("div", ONE, f), num(abs(int(n))))
        for f, n in powers.items()
        if f.op != "num"
    ]
    return nested("mul", [num(size), *parts])


class Factorizer:
    """Factors radicals, with each polynomial signed so as to be positive at most of some points."""

    def __init__(self, points: Floats) -> None:
        self.ring, self.points = Ring(), points

    def __call__(self, term: Term) -> PowerProduct:
        return multiplied((self._of_base(base), exponent) for base, exponent in factors(term))

    def _of_base(self, term: Term) -> PowerProduct:
        if term.op == "neg":
            return multiplied([(self(term.args[0]), 1), ({num(-1): 1}, 1)])
        if term.op in ("num", "var"):
            return {term: 1}
        size, above, below = quotient_of(self.ring, term)
        powers = {}
        for polynomial, times in [*above, *[(each, -n) for each, n in below]]:
            sign = 1 if (self.points.value(term_of(self.ring, polynomial)) > 0).mean() > 0.5 else -1
            powers[term_of(self.ring, scaled(polynomial, sign))] = times
            size *= sign ** abs(times)
        return {num(size): 1, **powers}

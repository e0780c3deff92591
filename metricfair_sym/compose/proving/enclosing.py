"""Comparing long constants, such as sums of logarithms, at a cost that does not grow with them."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from math import lcm

from ...kernel.intervals import Enclosures
from ...kernel.limits import Rejected
from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, Term, make, num
from ...tactics.steps import rule
from ...terms.evaluate import PRECISIONS
from ...terms.polynomials import scaled, term_of
from .derivation import Derivation

_DIGITS = PRECISIONS[0]
_SHORT = 4  # the depth up to which a constant is enclosed afresh each time
_MAX_POWER = 1000

_Range = tuple[Term, Term, Term]


class Constants:
    """Proves a range for each long constant once, from the ranges of its arguments."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self._ranges: dict[Term, _Range] = {}

    def compare(self, inequality: Term) -> bool | None:
        """Establish it if it is true. None if the sides are too close to tell."""
        with suppress(Rejected):
            ranges = self._of_arguments(inequality)
            left, right = map(_enclosures(ranges).of, inequality.args)
            if right[1] < left[0]:
                return False
            self.derivation.take(rule("interval", inequality, _DIGITS, ranges))
            return True
        return None

    def _of_arguments(self, term: Term) -> list[_Range]:
        return [self._range(each) for each in term.args if each.depth > _SHORT]

    def _range(self, term: Term) -> _Range:
        if term not in self._ranges:
            ranges = self._of_arguments(term)
            low, high = [num(Fraction(end)) for end in _enclosures(ranges).of(term)]
            for fact in make("le", low, term), make("le", term, high):
                self.derivation.take(rule("interval", fact, _DIGITS, ranges))
            self._ranges[term] = term, low, high
        return self._ranges[term]


def _enclosures(ranges: list[_Range]) -> Enclosures:
    return Enclosures(_DIGITS, {term: (low.data, high.data) for term, low, high in ranges})


def as_product(a: Term, b: Term) -> tuple[Term, Term, Term] | None:
    """Where `b - a` is a sum of logarithms: `k`, the sum `k*(b - a)` with whole coefficients, and
    the inequality of products that gives `a <= b`. No interval shows `log(6) <= log(2) + log(3)`.
    """
    ring = Ring()
    gap = ring.difference(b, a)
    if not gap or any(len(m) != 1 or ring.atoms[m[0]].op != "log" for m in gap):
        return None
    scale = lcm(*[each.denominator for each in gap.values()])
    if max(max(gap.values()), -min(gap.values())) * scale > _MAX_POWER:
        return None
    exponent = term_of(ring, scaled(gap, scale))
    return num(scale), exponent, make("le", ONE, make("exp", exponent))

"""Bounding a power of a sum with roots from below by a product, by the weighted means."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite, prod

import numpy

from ...kernel.logic import negate
from ...kernel.terms import ZERO, Term, make, num, subterms, var
from ...tactics.arithmetic import linear
from ...terms.algebraic import roots_in
from ...terms.nests import nested, operands
from ...terms.pieces import exponent_of
from .deduction import Deduction, raised
from .sampled import NOISE
from .summands import radicals_in
from .termwise import EachRadical


def _parts(total: Term) -> list[Term]:
    """Those without roots count as one."""
    summands = list(operands(total, "add"))
    plain = [each for each in summands if not roots_in(each)]
    return [*([nested("add", plain)] if plain else []), *filter(roots_in, summands)]


def _mean(parts: list[Term], counts: list[int]) -> Term:
    """What the `sum(counts)`-th power of the parts' sum is at least."""
    size = prod(Fraction(sum(counts), n) ** n for n in counts)
    return nested("mul", [num(size), *map(raised, parts, counts)])


class PowersOfSums(EachRadical):
    """Each part counts as often as its share of the sum where the claim is tightest."""

    def _counts(self, power: Term) -> list[int]:
        """Where the sum vanishes there are no shares, and each count is 0."""
        anchor = self.sampled.at(self.sampled.anchor)
        scale = float(exponent_of(power) or 0) / anchor.value(power.args[0])
        shares = [float(scale * anchor.value(each)) for each in _parts(power.args[0])]
        return [round(each) if isfinite(each) else 0 for each in shares]

    def fits(self) -> Iterator[dict[Term, Term]]:
        bounds = {}
        for power in subterms(self.goal):
            if power.op == "pow" and power.args[0].op == "add" and radicals_in(power.args[0]):
                parts, counts = _parts(power.args[0]), self._counts(power)
                if min(counts) < 1 or sum(counts) != exponent_of(power):
                    return
                bounds[power] = _mean(parts, counts)
        if bounds:
            values = {power: self.floats.value(bound) for power, bound in bounds.items()}
            points = self.sampled.points
            lost = self._gap_with({}, points) - self._gap_with(values, points)
            size = sum(abs(self.floats.value(t)) for t, _ in self.sampled.summands)
            most = self.sampled.slack(points) + NOISE
            if numpy.all((lost / size >= -NOISE) & (lost / size <= most)):
                yield bounds

    def reduce(self, deduction: Deduction, weights: dict[Term, Term]) -> Term:
        for power in weights:
            parts, counts = _parts(power.args[0]), self._counts(power)
            letters = [var(f"#part{n}") for n in range(len(parts))]
            values = dict(zip(letters, parts, strict=True))
            signs = [make(deduction.sign(values[x]).relation, ZERO, x) for x in letters]
            means = make("le", _mean(letters, counts), raised(nested("add", letters), sum(counts)))
            shown = deduction.in_general(signs, means, values)
            claim = make("le", weights[power], power)
            if shown is not claim:
                deduction.add(linear(shown, negate(claim)))
        return self._traded(deduction, weights, dict.fromkeys(weights, 1))

"""Bounding each side of a claim as a whole, by Hölder's inequality."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from math import lcm

import numpy

from ...kernel.logic import negate
from ...kernel.terms import ONE, Term, make
from ...tactics.arithmetic import linear
from ...terms.algebraic import index_of
from ...terms.floats import Array
from ...terms.pieces import sum_of
from .deduction import Deduction, raised
from .means import PowerBound, Triple, compare_sides, holder
from .relaxation import Relaxation
from .summands import radicals_in
from .weights import Fitter, combinations_of, orbits_of


def _holder_loss(index: int, sign: int, points: Array, values: Array, weights: Array) -> Array:
    shares, total = weights / weights.sum(axis=1, keepdims=True), values.sum(axis=0)
    ratios = values / (total * shares)
    mean = (shares * ratios ** (-sign * index)).sum(axis=1) ** (-sign / index)
    return sign * total * (1 - mean)


class WholeSides(Relaxation):
    def _sides(self) -> dict[int, list[Term]]:
        """The summands of the small side under -1, and those of the large side under 1."""
        sides = {sign: [t for t, s in self.irrational if s == sign] for sign in (-1, 1)}
        rest = sum_of(self.rational)
        empty = [sign for sign, terms in sides.items() if not terms]
        if empty or numpy.any(self.floats.value(rest)):
            sign = empty[0] if empty else self._signed(rest, 1)[1]
            sides[sign].append(sum_of([(t, s * sign) for t, s in self.rational]))
        return sides

    def _may_be_lost_in_squaring(self, sides: dict[int, list[Term]]) -> bool:
        small, large = [sum(map(self.floats.value, sides[sign])) for sign in (-1, 1)]
        return bool(numpy.any(small < -large))

    def fits(self) -> Iterator[dict[Term, Term]]:
        sides, blocks = self._sides(), []
        if any(radicals_in(t) != [t] for t, _ in self.irrational):
            return
        if index_of(self.goal) % 2 == 0 and self._may_be_lost_in_squaring(sides):
            return
        for sign, terms in sides.items():
            if len(terms) > 1:
                if len(set(terms)) < len(terms) or any(
                    numpy.any(self.floats.value(t) < 0) for t in terms
                ):
                    return
                if {index_of(t) for t in terms} - {1, index_of(*terms)}:
                    return
                index, orbits = index_of(*terms), orbits_of(self.sampled, terms)
                families = [self._families(orbit, index, sign) for orbit in orbits]
                fitter = Fitter(self.sampled, orbits, partial(_holder_loss, index, sign), True)
                blocks.append((fitter, combinations_of(families, self.homogeneous)))
        yield from self._joined(blocks)

    def _side(
        self, deduction: Deduction, sign: int, terms: Sequence[Term], weights: dict[Term, Term]
    ) -> PowerBound:
        if len(terms) == 1:
            index = index_of(terms[0])
            value, power = self._product((terms[0], index)), raised(terms[0], index)
            pair = (power, value) if sign < 0 else (value, make("mul", power, ONE))
            deduction.identity(make("le", *pair))
            return PowerBound(terms[0], index, value)
        index, triples = index_of(*terms), []
        for term in terms:
            weight = self._product((weights[term], 1))
            rest = self._product((weights[term], 1 + sign * index), (term, -sign * index))
            triples.append(Triple(term, weight, rest) if sign < 0 else Triple(weight, term, rest))
        x, y, z = holder(deduction, index + (sign > 0), triples)
        if sign < 0:
            return PowerBound(x, index, make("mul", raised(y, index - 1), z))
        return PowerBound(y, index, raised(x, index + 1), z)

    def reduce(self, deduction: Deduction, weights: dict[Term, Term]) -> Term:
        small, large = [self._side(deduction, *each, weights) for each in self._sides().items()]
        common = lcm(small.power, large.power)
        deduction.add(linear(negate(self.goal), make(self.goal.op, small.side, large.side)))
        return deduction.reduced(compare_sides(deduction, self.goal.op, small, large, common))

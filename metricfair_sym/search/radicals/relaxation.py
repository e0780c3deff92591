"""What the ways of bounding roots share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import product

import numpy

from ...kernel.terms import Term, make
from ...terms.algebraic import roots_in
from ...terms.pieces import Signed
from ..core.context import Context
from .deduction import Deduction
from .factors import Factorizer, multiplied, written
from .sampled import SampledClaim
from .summands import by_signs
from .weights import Fit, Fitter, Orbit, WeightFamily

_FAMILIES = 40  # that are fitted for one side or orbit
_MAX_CHOICES = 2000  # of fits for the first few blocks, that are looked at for each new fit


def within_gap(blocks: Sequence[Sequence[Fit]]) -> list[Fit] | None:
    """The first choice of a fit for each block that loses no more than the gap in all."""
    if not all(blocks):
        return None
    least = [numpy.min([each.shares for each in fits], axis=0) for fits in blocks]
    pending: list[list[Fit]] = [[]]
    for _ in range(_MAX_CHOICES):
        if not pending:
            break
        chosen = pending.pop()
        if numpy.max(sum([each.shares for each in chosen] + least[len(chosen) :])) <= 1 + 1e-6:
            if len(chosen) == len(blocks):
                return chosen
            pending += [[*chosen, each] for each in reversed(blocks[len(chosen)])]
    return None


class Relaxation(ABC):
    """A way to trade the roots of a goal for bounds, which leaves a rational claim."""

    def __init__(self, context: Context, goal: Term, sampled: SampledClaim) -> None:
        self.context, self.goal, self.sampled = context, goal, sampled
        self.floats = sampled.at(sampled.points)
        self.factorize = Factorizer(self.floats)
        self.homogeneous = sampled.degree(sampled.gap) is not None
        self.rational = [(t, sign) for t, sign in sampled.summands if not roots_in(t)]
        self.irrational = [
            self._signed(part, sign * inner)
            for term, sign in sampled.summands
            if roots_in(term)
            for part, inner in self._of_one_sign(term)
        ]

    @abstractmethod
    def fits(self) -> Iterator[dict[Term, Term]]:
        """Weights or bounds with which that claim seems true, the simplest first."""

    @abstractmethod
    def reduce(self, deduction: Deduction, weights: dict[Term, Term]) -> Term:
        """The claim that is left."""

    def _of_one_sign(self, term: Term) -> list[Signed]:
        values = self.floats.value(term)
        return by_signs(term) if values.min() < 0 < values.max() else [(term, 1)]

    def _signed(self, term: Term, sign: int) -> Signed:
        negative = numpy.all(self.floats.value(term) <= 0)
        return (make("neg", term), -sign) if negative else (term, sign)

    def _product(self, *factors: tuple[Term, int]) -> Term:
        """With the roots and common factors cancelled."""
        return written(multiplied((self.factorize(term), n) for term, n in factors))

    def _joined(
        self, blocks: Sequence[tuple[Fitter, Sequence[Sequence[WeightFamily]]]]
    ) -> Iterator[dict[Term, Term]]:
        """Weights for all blocks of radicals, that between them lose no more than the gap."""
        found: list[list[Fit]] = [[] for _ in blocks]
        if not blocks:
            yield {}
        for turn, place in product(range(_FAMILIES), range(len(blocks))):
            self.context.search.tick()
            fitter, choices = blocks[place]
            if turn < len(choices) and (fit := fitter.fit(choices[turn])):
                found[place].append(fit)
                if fits := within_gap([*found[:place], [fit], *found[place + 1 :]]):
                    yield {t: w for each in fits for t, w in each.weights.items()}

    def _families(self, orbit: Orbit, index: int, sign: int) -> list[WeightFamily]:
        return orbit.families(self.factorize, 1 + sign * index, sign * index, self.homogeneous)

"""Weights for radicals, fitted so that the bound that they give loses little of the claim's gap.

A weight is a product of factors of its radical, times a ratio of two forms with nonnegative
coefficients. The claim's symmetries carry one weight to all the radicals of an orbit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement, product
from math import ceil, floor, inf
from typing import NamedTuple, TypeAlias

import numpy

from ...kernel.terms import ONE, Term, make, num, substitute
from ...terms.floats import Array
from ...terms.nests import nested
from ...terms.polynomials import degree
from ...terms.rationals import small_fraction
from .factors import Factorizer, PowerProduct, multiplied, written
from .sampled import NOISE, Permutation, SampledClaim

# What is lost of the gap at some points, given the values and the weights of the radicals there.
Loss: TypeAlias = Callable[[Array, Array, Array], Array]

_FORMS = ((0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2), (2, 1), (1, 2), (3, 0), (2, 2))
_SIZES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32, 48, 64, 100)
_MAX_COEFFICIENTS = 14
_MAX_COMBINATIONS = 5000
_MAX_FACTORS = 4
_TRIALS = 40


class WeightFamily(NamedTuple):
    """The weights `base*above/below`, where each form is a combination of the terms listed."""

    base: PowerProduct
    above: list[Term]
    below: list[Term]
    degree: int
    cost: float  # about what it adds to the degree of the rational claim


class Orbit:
    """Radicals that the symmetries exchange, with the order of variables that gives each."""

    def __init__(self, sampled: SampledClaim, first: Term, others: Sequence[Term]) -> None:
        self.sampled, self.first = sampled, first
        # Floats may not agree with themselves, where they give the first no value.
        self.members: dict[Term, Permutation] = {first: tuple(range(len(sampled.variables)))}
        for each in others:
            if order := next(
                (o for o in sampled.symmetries if sampled.agree(first, o, each)), None
            ):
                self.members[each] = order
        self.stabilizer = [o for o in sampled.symmetries if sampled.agree(first, o, first)]

    def carried(self, term: Term, member: Term) -> Term:
        """What is to a member as the term is to the first radical."""
        letters = self.sampled.variables
        moved = [letters[n] for n in self.members[member]]
        return substitute(term, dict(zip(letters, moved, strict=True)))

    def _classes(self, terms: Sequence[Term]) -> list[list[Term]]:
        """The terms, grouped as the symmetries that keep the first radical exchange them."""
        classes: list[list[Term]] = []
        for term in terms:
            for known in classes:
                if any(self.sampled.agree(term, order, known[0]) for order in self.stabilizer):
                    known.append(term)
                    break
            else:
                classes.append([term])
        return classes

    def _form(self, size: int, homogeneous: bool) -> list[Term]:
        letters = self.sampled.coordinates
        choices = combinations_with_replacement(letters if homogeneous else [ONE, *letters], size)
        monomials = [nested("mul", [ONE, *each]) for each in choices]
        classes = self._classes(monomials) if len(monomials) <= 2 * _MAX_COEFFICIENTS else []
        return [nested("add", each) for each in classes]

    def families(
        self, factorize: Factorizer, power: int, divisors: int, homogeneous: bool
    ) -> list[WeightFamily]:
        """The cheapest first, for a bound in which the weight is raised to `power`.

        The bound divides by the radical's `divisors`-th power, or multiplies if that is negative.
        """
        own = {f: n for f, n in factorize(self.first).items() if f.op != "num"}
        signed = [f for f in own if numpy.all(factorize.points.value(f) > 0)]
        classes = self._classes(signed)[:_MAX_FACTORS]
        sizes = {f: degree(factorize.ring.polynomial(f)) for f in own}
        forms = [self._form(size, homogeneous) for size in range(4)]
        found = []
        for exponents in product(*[{0, floor(own[c[0]]), ceil(own[c[0]])} for c in classes]):
            base = {f: n for each, n in zip(classes, exponents, strict=True) for f in each if n}
            rest = multiplied([(base, power), (own, -divisors)])
            total = sum(sizes[f] * n for f, n in base.items())
            under = sum(sizes[f] * -n for f, n in rest.items() if n < 0)
            under += abs(power) * sum(sizes[f] * -n for f, n in base.items() if n < 0)
            for up, down in _FORMS:
                if forms[up] and forms[down]:
                    cleared = under + down * abs(power) + up * (power < 0) * abs(power)
                    cost = len(self.members) * cleared + abs(power) * (up + down + abs(total) / 2)
                    found.append(
                        WeightFamily(base, forms[up], forms[down], total + up - down, float(cost))
                    )
        return sorted(found, key=lambda family: family.cost)


def orbits_of(sampled: SampledClaim, radicals: Sequence[Term]) -> list[Orbit]:
    orbits = []
    while radicals:
        orbits.append(Orbit(sampled, radicals[0], radicals))
        radicals = [each for each in radicals if each not in orbits[-1].members]
    return orbits


def combinations_of(
    choices: Sequence[Sequence[WeightFamily]], homogeneous: bool
) -> list[Sequence[WeightFamily]]:
    """One family for each orbit, the cheapest first. Homogeneous weights have one degree."""
    each = int(_MAX_COMBINATIONS ** (1 / len(choices)))
    found: list[Sequence[WeightFamily]] = [
        chosen
        for chosen in product(*[families[:each] for families in choices])
        if not homogeneous or len({family.degree for family in chosen}) == 1
        if sum(len(f.above) + len(f.below) - 2 for f in chosen) <= _MAX_COEFFICIENTS
    ]
    return sorted(found, key=lambda chosen: sum(family.cost for family in chosen))


class Fit(NamedTuple):
    weights: dict[Term, Term]
    shares: Array  # of the gap, that it loses at each point


class Fitter:
    """Minimises the largest share of the gap that the weights of some orbits lose.

    It works on a few of the points, and takes in those at which a solution does worst. With
    `relative`, the loss is the same for all multiples of the weights.
    """

    def __init__(
        self, sampled: SampledClaim, orbits: Sequence[Orbit], loss: Loss, relative: bool
    ) -> None:
        self.sampled, self.orbits, self.loss, self.relative = sampled, orbits, loss, relative
        slack = sampled.slack(sampled.points)
        # The anchor comes first, and only sets the scale.
        self.points = numpy.concatenate([sampled.anchor[None], sampled.points[slack > NOISE]])
        self.gap = sampled.at(self.points).value(sampled.gap)
        self.is_tight = sampled.slack(sampled.anchor) < NOISE
        self.views = [
            [sampled.at(self.points[:, o]) for o in each.members.values()] for each in orbits
        ]
        self.values = numpy.concatenate(
            [self._table(n, [o.first])[0] for n, o in enumerate(orbits)]
        )
        self.working = numpy.unique(numpy.linspace(0, len(self.points) - 1, 60).astype(int))
        self.random = numpy.random.default_rng(7)

    def _table(self, orbit: int, terms: Sequence[Term]) -> Array:
        """By term, member of the orbit and point."""
        zeros = numpy.zeros(len(self.points))
        return numpy.array([[view.value(t) + zeros for view in self.views[orbit]] for t in terms])

    def _tables(self, families: Sequence[WeightFamily]) -> list[Array]:
        """Those of each numerator and denominator in turn."""
        return [
            table
            for n, (base, above, below, *_) in enumerate(families)
            for table in (
                self._table(n, above) * self._table(n, [written(base)]),
                self._table(n, below),
            )
        ]

    def _weights(self, tables: Sequence[Array], trials: Array) -> tuple[list[Array], list[Array]]:
        """For each orbit, its weights by trial, member and point, and what scales them."""
        parts = numpy.split(trials, numpy.cumsum([len(each) for each in tables])[:-1], axis=1)
        forms = [numpy.tensordot(c, table, 1) for c, table in zip(parts, tables, strict=True)]
        weights = [above / below for above, below in zip(forms[::2], forms[1::2], strict=True)]
        starts = numpy.cumsum([0, *[len(orbit.members) for orbit in self.orbits]])
        return weights, [
            self.values[n, 0] / w[:, :1, :1] for n, w in zip(starts, weights, strict=False)
        ]

    def _shares(self, tables: Sequence[Array], trials: Array, places: Array) -> Array:
        """By trial and point, where the tables have those `places` alone."""
        weights = [w * scale for w, scale in zip(*self._weights(tables, trials), strict=True)]
        lost = self.loss(
            self.points[places], self.values[:, places], numpy.concatenate(weights, axis=1)
        )
        shares = numpy.where(numpy.isnan(lost), numpy.inf, lost / self.gap[places])
        shares[:, 0] = 0
        return shares

    def _descend(self, tables: Sequence[Array], best: Array, rounds: int) -> tuple[Array, float]:
        """A random search among the coefficients, in which some steps drop one."""
        few = [table[..., self.working] for table in tables]
        shape, step, trail = (_TRIALS, len(best)), 1.0, [best] * 3
        for _ in range(rounds):
            sizes = step * 10 ** self.random.uniform(-1, 0.5, (_TRIALS, 1))
            trials = best * numpy.exp(sizes * self.random.standard_normal(shape))
            trials[1:4] = best * (best / trail[-3]) ** numpy.array([[0.5], [1], [2]])
            trials[4:9] = best * numpy.where(self.random.random(shape)[:5] < 0.3, 1e-9, 1)
            trials[9:12] = best + 0.1 * best.max() * (self.random.random(shape)[:3] < 0.3)
            trials[0] = best
            trials = numpy.clip(trials, 1e-15, 1e6)
            worst = self._shares(few, trials, self.working).max(axis=1)
            winner = int(numpy.argmin(worst))
            best, step = trials[winner], min(1, step * (1.2 if winner else 0.5))
            trail.append(best)
        return best, float(worst[winner])

    def _rounded(self, tables: Sequence[Array], best: Array) -> tuple[Array, float]:
        """Small whole coefficients that lose not much more than any do."""
        parts = numpy.split(best, numpy.cumsum([len(each) for each in tables])[:-1])
        trials = numpy.round(numpy.outer(_SIZES, numpy.concatenate([p / p.max() for p in parts])))
        few = [table[..., self.working] for table in tables]
        worst = self._shares(few, trials, self.working).max(axis=1)
        first = int(numpy.argmax(worst <= worst.min() + max(0, 1 - worst.min()) / 4 + 1e-6))
        return trials[first], float(worst[first])

    def fit(self, families: Sequence[WeightFamily]) -> Fit | None:
        tables = self._tables(families)
        best = numpy.ones(sum(map(len, tables)))
        is_free = len(best) > len(tables)
        best, worst = self._descend(tables, best, 10 if is_free else 1)
        for _ in range(5):
            if worst > 4:
                break
            best, worst = self._descend(tables, best, 20 if is_free else 1)
            whole, rounded = self._rounded(tables, best)
            if min(worst, rounded) > 1.3:
                break
            shares = self._shares(tables, numpy.array([whole, best]), slice(None))
            self.working = numpy.union1d(self.working, numpy.argsort(-shares)[:, :11:5])
            if shares[0].max() <= 1 + 1e-6:
                weights = self._terms(families, tables, whole)
                return Fit(weights, shares[0]) if weights else None
        return None

    def _terms(
        self, families: Sequence[WeightFamily], tables: Sequence[Array], whole: Array
    ) -> dict[Term, Term] | None:
        """The weight of each radical, unless it would take an irrational scale."""
        scales = [float(each.item()) for each in self._weights(tables, whole[None])[1]]
        if not all(0 < scale < inf for scale in scales):
            return None
        coefficients, weights = iter(whole), dict[Term, Term]()
        for orbit, family, scale in zip(self.orbits, families, scales, strict=True):
            scale /= scales[0] if self.relative else 1
            error = scale * (1e-11 if self.is_tight else 1e-2)
            near = (small_fraction(scale, 10**n, error) for n in range(5))
            if (exact := next(filter(None, near), None)) is None:
                return None
            above, below = [
                nested("add", [make("mul", num(int(next(coefficients))), t) for t in form])
                for form in (family.above, family.below)
            ]
            weight = nested("mul", [num(exact), written(family.base), make("div", above, below)])
            weights |= {member: orbit.carried(weight, member) for member in orbit.members}
        return weights

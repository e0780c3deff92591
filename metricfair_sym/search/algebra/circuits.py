"""The weighted inequality of the means: each negative term is a mean of some positive ones.

A linear program shares the positive terms out by their exponents, which may be any fractions. See
Iliman and de Wolff (2016) on sums of nonnegative circuits.
"""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Monomial, Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Number, Term, make, num
from ...tactics.arithmetic import Row, Summand, refutation
from ...tactics.linear import Column, vanishing_combination
from ...terms.floats import value_of_constant
from ...terms.literals import is_comparison
from ...terms.pieces import times, totals
from ...terms.polynomials import scaled, term_of
from ..core.context import Context
from ..core.logarithms import LogLaws, is_multiplicative

_MAX_PAIRS = 400


class _Mean(NamedTuple):
    """The weights of the positive terms in a negative one, and of the facts about products."""

    terms: dict[Monomial, Number]
    facts: dict[Term, Number]


class _Circuits:
    def __init__(self, context: Context, goal: Term) -> None:
        self.context, self.ring, self.goal = context, Ring(), goal
        self.laws = LogLaws(context, self.ring)
        self.gap = self.ring.difference(goal.args[1], goal.args[0])
        self.terms = {m: term_of(self.ring, {m: 1}) for m in self.gap}
        self.above = [m for m, c in self.gap.items() if c > 0]
        self.below = [m for m, c in self.gap.items() if c < 0]
        self.facts = [f for f in context.facts if is_comparison(f) and is_multiplicative(f)]

    def _exponents(self, logarithm: Polynomial, mean: Monomial) -> dict[Hashable, Number]:
        return {(mean, m): c for m, c in logarithm.items() if self.ring.atoms[m[0]].mask}

    def means(self, *, limited: bool) -> dict[Monomial, _Mean] | None:
        """If `limited`, no term gives more than its coefficient."""
        sources: list[tuple[Monomial, Monomial | Term]] = []
        columns = []
        for mean in self.below:
            for term in self.above:
                shares: dict[Hashable, Number] = {mean: 1, term: 1} if limited else {mean: 1}
                sources.append((mean, term))
                quotient = self.laws.gap(make("le", self.terms[mean], self.terms[term]))
                columns.append(Column(shares | self._exponents(quotient, mean), "le"))
            for fact in self.facts:
                sources.append((mean, fact))
                exponents = self._exponents(scaled(self.laws.gap(fact), -1), mean)
                columns.append(Column(exponents, "eq" if fact.op == "eq" else "le"))
        offered = self.above if limited else []
        columns += [Column({m: 1}, "le") for m in offered]
        amounts = {m: self.gap[m] for m in self.below} | {m: -self.gap[m] for m in offered}
        weights = vanishing_combination([*columns, Column(amounts, "lt")], None)
        if weights is None:
            return None
        found = {mean: _Mean({}, {}) for mean in self.below}
        for n, (mean, source) in enumerate(sources):
            if n in weights and isinstance(source, Term):
                found[mean].facts[source] = weights[n]
            elif n in weights and isinstance(source, tuple):
                found[mean].terms[source] = weights[n]
        return found

    def _surplus(self, used: _Mean, points: dict[Monomial, Term]) -> Term:
        """The constant logarithms that are left when those of the unknowns have cancelled."""
        gaps = [(w, make("le", points[m], self.terms[m])) for m, w in used.terms.items()]
        gaps += [(-w, fact) for fact, w in used.facts.items()]
        return term_of(self.ring, combine((w, self.laws.gap(each)) for w, each in gaps))

    def prove(self, means: dict[Monomial, _Mean], *, limited: bool) -> Step | None:
        laws, left = self.laws, {m: self.gap[m] for m in self.above}
        summands = [Summand(1, (Row.of(self.ring, negate(self.goal)),))]
        for mean, used in means.items():
            ratios = {m: Fraction(w, w if limited else self.gap[m]) for m, w in used.terms.items()}
            points = {m: times(num(ratio), self.terms[mean]) for m, ratio in ratios.items()}
            surplus = self._surplus(used, points)
            if not value_of_constant(surplus) > -1e-12:
                return None
            patient = self.context.patient().only([])
            inner = [Summand(1, (laws.proved(make("le", ZERO, surplus), patient),))]
            inner += [Summand(w, (laws.row(fact),)) for fact, w in used.facts.items()]
            for m, weight in used.terms.items():
                inner += laws.reasons(self.terms[m], -weight)
                summands += laws.tangent(self.terms[m], points[m], weight / ratios[m])
                left[m] -= weight / ratios[m]
            shares = totals((points[m], Fraction(w)) for m, w in used.terms.items())
            inner += [each for point, w in shares.items() for each in laws.reasons(point, w)]
            sign = laws.positive(self.terms[mean])
            summands += [each._replace(factors=(*each.factors, sign)) for each in inner]
        summands += [Summand(c, (laws.positive(self.terms[m]),)) for m, c in left.items() if c]
        return self.context.conclude(self.goal, refutation(self.ring, summands), *laws.steps)


def by_circuits(context: Context, goal: Term) -> Step | None:
    """With one negative term, the positive ones are scaled to their weights as well."""
    circuits = _Circuits(context, goal)
    if not 1 < len(circuits.above) * len(circuits.below) <= _MAX_PAIRS:
        return None
    for limited in (True, False) if len(circuits.below) == 1 else (True,):
        means = circuits.means(limited=limited)
        if means and (step := circuits.prove(means, limited=limited)):
            return step
    return None

"""Bounding each radical of one side by a linear combination of simpler terms.

They are the variables, the square roots of the radicand's terms, and the radicals of the other
side. Such a bound may be exact where a root vanishes, and needs no variable to have a sign.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from ...kernel.logic import negate
from ...kernel.terms import ONE, ZERO, Term, make, num
from ...tactics.arithmetic import linear
from ...terms.algebraic import roots_in, varying_roots
from ...terms.nests import nested, operands
from ...terms.pieces import sum_of
from ..core.fitting import SampledCondition, fit
from ..core.samples import Samples
from .deduction import Deduction
from .factors import written
from .relaxation import Relaxation
from .summands import radicals_in
from .weights import Orbit, orbits_of

_MAX_COEFFICIENTS = 30
_MAX_ROOTS = 1  # in a bound, since it is proved by squaring


class Combinations(Relaxation):
    def fits(self) -> Iterator[dict[Term, Term]]:
        if any(radicals_in(t) != [t] for t, _ in self.irrational):
            return
        samples = Samples(self.context.facts, [self.goal])
        constants = [root for root in roots_in(self.goal) if not root.mask]
        for sign, scale in product((1, -1), [*constants[:1], ONE]):
            self.context.search.tick()
            if bounds := self._fitted(samples, sign, scale):
                yield bounds

    def _side(self, sign: int) -> list[Term]:
        return [t for t, s in self.irrational if s == sign and varying_roots(t)]

    def _simpler(self, radical: Term) -> list[Term]:
        radicands = [root.args[0] for root in varying_roots(radical)]
        squares = [self.factorize(t) for each in radicands for t in operands(each, "add")]
        halves = [{f: Fraction(n, 2) for f, n in each.items() if f.op != "num"} for each in squares]
        whole = [h for h in halves if all(f.op == "var" and n % 1 == 0 for f, n in h.items())]
        own = [written(h) for h in whole if h and [*h.values()] != [1]]
        return [ONE, *self.sampled.variables, *own]

    def _fitted(self, samples: Samples, sign: int, scale: Term) -> dict[Term, Term] | None:
        """With rational multiples of `scale` for the coefficients of the terms without roots."""
        radicals, others = self._side(sign), self._side(-sign)
        if len(radicals) < 2 or len(set(radicals)) < len(radicals):
            return None
        orbits = orbits_of(self.sampled, radicals)
        columns = [
            (orbit, term)
            for orbit in orbits
            for term in [*[make("mul", scale, t) for t in self._simpler(orbit.first)], *others]
        ]
        if len(columns) > _MAX_COEFFICIENTS:
            return None
        conditions = [
            SampledCondition(
                samples,
                [sum_of([(t, -sign)]) if own is orbit else ZERO for own, t in columns],
                sum_of([(orbit.first, sign)]),
            )
            for orbit in orbits
        ]
        totals = [sum_of([(o.carried(t, m), sign) for m in o.members]) for o, t in columns]
        rest = [(t, s) for t, s in [*self.irrational, *self.rational] if t not in radicals]
        conditions.append(SampledCondition(samples, totals, sum_of(rest)))
        weights = fit(conditions, [1 + (t in others) + n / 100 for n, (_, t) in enumerate(columns)])
        if weights is None:
            return None
        bounds, chosen = dict[Term, Term](), list(zip(columns, weights, strict=True))
        for orbit in orbits:
            parts = [(num(w), t) for (own, t), w in chosen if w and own is orbit]
            if sum(len(varying_roots(t)) for _, t in parts) > _MAX_ROOTS:
                return None
            for member in orbit.members:
                moved = [make("mul", w, self._carried(orbit, t, member)) for w, t in parts]
                bounds[member] = nested("add", moved or [ZERO])
        return bounds

    def _carried(self, orbit: Orbit, term: Term, member: Term) -> Term:
        """A radical is written as the goal has it, so that the two cancel."""
        same = (t for t, _ in self.irrational if self.sampled.agree(term, orbit.members[member], t))
        return next(same, None) or orbit.carried(term, member)

    def reduce(self, deduction: Deduction, weights: dict[Term, Term]) -> Term:
        links = [make("le", *[weights[t], t][::s]) for t, s in self.irrational if t in weights]
        for link in links:
            own = [f for f in self.context.facts if {*roots_in(f)} <= {*roots_in(link)}]
            deduction.add(replace(self.context, effort=1).only(own).aside(1).prove(link))
        traded = [(weights.get(t, t), sign) for t, sign in self.irrational]
        enough = make(self.goal.op, ZERO, sum_of([*traded, *self.rational]))
        deduction.add(linear(negate(self.goal), enough, *links))
        return deduction.reduced(enough)

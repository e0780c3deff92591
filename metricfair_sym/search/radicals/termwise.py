"""Bounding each radical alone, by the inequality of the means: a step of Newton's method."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy

from ...kernel.logic import negate
from ...kernel.terms import ZERO, Term, make, num, transform, var
from ...tactics.arithmetic import linear
from ...terms.algebraic import index_of, roots_in
from ...terms.floats import Array, Floats
from ...terms.parts import unknowns_in
from ...terms.pieces import sum_of
from .deduction import Deduction
from .means import Triple, bound_above, bound_below
from .relaxation import Relaxation
from .summands import radicals_in
from .weights import Fitter, Orbit, orbits_of


class EachRadical(Relaxation):
    def _directions(self) -> dict[Term, int]:
        """For each radical, whether the gap rises or falls with it. Empty if one does both."""
        found, gap = {}, sum_of(self.irrational)
        for radical in dict.fromkeys(r for t, _ in self.irrational for r in radicals_in(t)):
            value = self.floats.value(radical)
            change = self._gap_with(
                {radical: 1.01 * value}, self.sampled.points
            ) - self.floats.value(gap)
            if numpy.any(value < 0) or (change.min() < 0 < change.max()):
                return {}
            found[radical] = 1 if change.max() > 0 else -1
        return found

    def _gap_with(self, values: dict[Term, Array], points: Array) -> Array:
        """The summands with roots, at other values of some radicals."""
        at = {x: points[..., n] for n, x in enumerate(self.sampled.variables)}
        return Floats({**at, **values}).value(sum_of(self.irrational))

    def _newton_loss(
        self, orbit: Orbit, sign: int, points: Array, values: Array, weights: Array
    ) -> Array:
        index = index_of(orbit.first)
        ratios = (weights / values) ** -sign
        bounds = values * (((index - 1) * ratios + ratios ** (1 - index)) / index) ** -sign
        changed = dict(zip(orbit.members, bounds.swapaxes(0, 1), strict=True))
        return self._gap_with({}, points) - self._gap_with(changed, points)

    def fits(self) -> Iterator[dict[Term, Term]]:
        directions, blocks = self._directions(), []
        for sign in -1, 1:
            for orbit in orbits_of(self.sampled, [r for r, s in directions.items() if s == sign]):
                degree = self.sampled.degree(orbit.first) if self.homogeneous else None
                families = self._families(orbit, index_of(orbit.first), sign)
                fitter = Fitter(
                    self.sampled, [orbit], partial(self._newton_loss, orbit, sign), False
                )
                blocks.append((fitter, [[f] for f in families if degree in (None, f.degree)]))
        yield from self._joined(blocks) if blocks else ()

    def _bound(self, deduction: Deduction, radical: Term, sign: int, weight: Term) -> Term:
        index, plain = index_of(radical), self._product((weight, 1))
        if sign < 0:
            rest = self._product((radical, index), (weight, 1 - index))
            return bound_above(deduction, index, Triple(radical, plain, rest))
        ratio = self._product((weight, index), (radical, -index))
        bound = self._product(
            (num(index), 1), (weight, 1), (make("add", num(index - 1), ratio), -1)
        )
        bound_below(deduction, index, radical, plain, ratio, bound)
        return bound

    def reduce(self, deduction: Deduction, weights: dict[Term, Term]) -> Term:
        directions = self._directions()
        bounds = {r: self._bound(deduction, r, s, weights[r]) for r, s in directions.items()}
        return self._traded(deduction, bounds, directions)

    def _traded(
        self, deduction: Deduction, bounds: dict[Term, Term], directions: dict[Term, int]
    ) -> Term:
        """The claim that is left once some parts give way to bounds that are proved."""
        traded, links, identities = [], [], []
        for term, sign in self.irrational:
            bound = bounds.get(term) or _monotone(deduction, term, sign, bounds, directions)
            traded.append((self._product((bound, 1)), sign))
            links.append(make("le", *[bound, term][::sign]))
            identities.append(make("le", *[traded[-1][0], bound][::sign]))
        enough = make(self.goal.op, ZERO, sum_of([*traded, *self.rational]))
        left = deduction.reduced(enough)
        for each in identities:
            deduction.identity(each)
        deduction.add(linear(negate(self.goal), enough, *links, *identities))
        return left


def _monotone(
    deduction: Deduction,
    term: Term,
    sign: int,
    bounds: dict[Term, Term],
    directions: dict[Term, int],
) -> Term:
    """A summand with bounds for the radicals within it, which is shown to narrow the gap."""
    values: dict[Term, Term] = {}
    premises: list[Term] = []

    def letter(value: Term) -> Term:
        name = next((x for x, v in values.items() if v is value), var(f"#part{len(values)}"))
        values[name] = value
        premises.append(make(deduction.sign(value).relation, ZERO, name))
        return name

    def outline(bounded: bool, part: Term, _: int) -> Term | None:
        if part in bounds:
            premises.append(make("le", *[letter(bounds[part]), letter(part)][:: directions[part]]))
            return letter(bounds[part] if bounded else part)
        return None if roots_in(part) else letter(part) if unknowns_in(part) else part

    sides = [transform(term, partial(outline, bounded)) for bounded in (True, False)]
    return deduction.in_general(premises, make("le", *sides[::sign]), values).args[sign < 0]

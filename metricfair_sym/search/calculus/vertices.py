"""A linear program with parameters: a gap that is affine in a variable is least at a bound on it.

The variable is eliminated as by Fourier and Motzkin, with a case for each bound that can be the
tightest. The coefficients may be any terms of known sign, such as `exp(eps)`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, multiply
from ...kernel.rules import Step
from ...kernel.terms import Term, make, occurs
from ...tactics.arithmetic import Row, Summand, linear, refutation
from ...terms.floats import Floats
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import atoms_of, coefficients, degree, scaled, term_of
from ..core.context import Context
from ..logic.rewrites import by_splitting, conditional_in
from .region import Region, algebraic, is_analytic, is_plain, sign_goal

_MAX_CASES = 60
_MAX_BOUNDS = 4


class _Bound(NamedTuple):
    """A fact `0 <= side*size*x + ...`, with a positive `size`."""

    row: Row
    side: int
    size: Row


class _Program:
    """One goal's eliminations, within one budget of cases."""

    def __init__(self) -> None:
        self.ring, self.cases = Ring(), 0

    def _row(self, polynomial: Polynomial, strict: bool = False) -> Row:
        return Row.of(self.ring, sign_goal(term_of(self.ring, polynomial), strict))

    def _slope(self, polynomial: Polynomial, x: Term) -> Polynomial | None:
        parts = coefficients(polynomial, self.ring.atom(x))
        others = [self.ring.atoms[n] for part in parts for n in atoms_of(part)]
        return parts[1] if len(parts) == 2 and not occurs(x, *others) else None

    def _bounds(self, region: Region, x: Term) -> Iterator[_Bound]:
        for fact in region.facts:
            if is_comparison(fact) and fact.op != "eq" and occurs(x, fact):
                row = Row.of(self.ring, fact)
                slope = self._slope(row.polynomial, x)
                if slope and (side := region.sign(term_of(self.ring, slope))):
                    yield _Bound(row, side, self._row(scaled(slope, side), True))

    def _tightest(self, region: Region, bounds: list[_Bound]) -> list[_Bound]:
        """Those that are the nearest at some sample."""
        floats, blank = Floats(region.points), 0 * region.points[region.variables[0]]
        rooms = [
            floats.value(make("div", *[term_of(self.ring, r.polynomial) for r in (b.row, b.size)]))
            + blank
            for b in bounds
        ]
        return [bounds[n] for n in numpy.unique(numpy.argmin(rooms, axis=0))] if bounds else []

    def choice(
        self, region: Region, goal: Term, *, coupled: bool
    ) -> tuple[Term, int, list[_Bound], list[_Bound]] | None:
        """A variable, the sign of its slope, its bounds on the worse side, and those on the other.

        If `coupled`, it must be in a fact that is not linear, which the other methods find hard.
        """
        gap, found = Row.of(self.ring, goal).polynomial, []
        for x in unknowns_in(goal) if region.sampled else ():
            slope = self._slope(gap, x)
            if not slope or not (side := region.sign(term_of(self.ring, slope))):
                continue
            bounds = list(self._bounds(region, x))
            if coupled and all(degree(each.row.polynomial) < 2 for each in bounds):
                continue
            near, far = [
                self._tightest(region, [each for each in bounds if each.side == s])
                for s in (side, -side)
            ]
            if 0 < len(near) <= _MAX_BOUNDS:
                growth = max(degree(each.size.polynomial) for each in near)
                found.append(((len(near), growth), (x, side, near, far)))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def prove(self, context: Context, goal: Term) -> Step | None:
        self.cases += 1
        region = Region(context, goal)
        gap = make("sub", *goal.args[::-1])
        if self.cases > _MAX_CASES or (region.sampled and region.sign(gap) not in (0, 1)):
            return None
        choice = self.choice(region, goal, coupled=True)
        if choice is None:
            quick = algebraic(context, goal, 0)
            return quick or replace(context, depth=0, effort=1).prove(goal)
        x, side, near, far = choice
        slope = self._row(
            scaled(coefficients(Row.of(self.ring, goal).polynomial, self.ring.atom(x))[1], side)
        )
        signs = [slope.formula, *[each.size.formula for each in near]]
        proofs = [algebraic(context, each) for each in signs]
        if not all(proofs):
            return None
        sizes = {each: algebraic(context, each.size.formula, 0) for each in far}
        far = [each for each in far if sizes[each]]
        step = self._cases(context, goal, x, slope, near, far)
        known = [*proofs, *[sizes[each] for each in far]]
        return context.conclude(goal, step, *known)

    def _resultant(self, bound: _Bound, other: _Bound) -> Polynomial:
        """The other bound where this one is tight, cleared of its denominator."""
        return combine(
            [
                (1, multiply(bound.size.polynomial, other.row.polynomial)),
                (-bound.side * other.side, multiply(other.size.polynomial, bound.row.polynomial)),
            ]
        )

    def _cases(
        self,
        context: Context,
        goal: Term,
        x: Term,
        slope: Row,
        near: list[_Bound],
        far: list[_Bound],
    ) -> Step | None:
        ring, (bound, *rivals) = self.ring, near
        signs = [slope.formula, *[each.size.formula for each in (*near, *far)]]
        informed = context.assume(*signs)
        if rivals:
            tighter = self._row(self._resultant(bound, rivals[0])).formula
            first = self._cases(context.assume(tighter), goal, x, slope, [bound, *rivals[1:]], far)
            second = first and self._cases(context.assume(negate(tighter)), goal, x, slope, rivals, far)
            return informed.conclude(goal, first, second)
        steps, implied = [], []
        for other in far:
            strict = "lt" in (bound.row.relation, other.row.relation)
            both = self._row(self._resultant(bound, other), strict)
            if degree(both.polynomial):
                products = (bound.size, other.row), (other.size, bound.row)
                summands = [Summand(1, rows) for rows in products]
                denied = Summand(1, (Row.of(ring, negate(both.formula)),))
                steps.append(refutation(ring, [*summands, denied]))
                implied.append(both.formula)
        own = _Bound(Row.of(ring, goal), bound.side, slope)
        rest = self._row(self._resultant(bound, own), goal.op == "lt")
        products = (bound.size, Row.of(ring, negate(goal))), (slope, bound.row)
        closing = refutation(ring, [*[Summand(1, rows) for rows in products], Summand(1, (rest,))])
        without = context.only(fact for fact in context.facts if not occurs(x, fact))
        step = self.prove(without.assume(*implied), rest.formula)
        return informed.conclude(goal, step, closing, *steps)


def by_vertices(context: Context, goal: Term) -> Step | None:
    if goal.op not in ("le", "lt") or not is_plain(goal) or not context.depth:
        return None
    region = Region(context, goal)
    ring = Ring()
    if all(degree(ring.difference(*f.args)) < 2 for f in region.facts if is_comparison(f)):
        return None
    if conditional_in(goal, every=True):
        return by_splitting(context, goal)
    program = _Program()
    return program.choice(region, goal, coupled=True) and program.prove(context, goal)

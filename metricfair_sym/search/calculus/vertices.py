"""A linear program with parameters: a gap that is affine in a variable is least at a bound on it.

The variable is eliminated as by Fourier and Motzkin, with a case for each bound that can be the
tightest. The coefficients may be any terms of known sign, such as `exp(eps)`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, multiply
from ...kernel.rules import Step
from ...kernel.terms import Term, make, occurs
from ...tactics.arithmetic import Row, Summand, refutation
from ...terms.floats import Floats
from ...terms.formulas import gap_of, is_plain
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import atoms_of, coefficients, degree, scaled, term_of
from ..core.context import Context
from ..logic.rewrites import by_splitting, conditional_in
from .region import Region, algebraic, sign_goal

_MAX_CASES = 60
_MAX_BOUNDS = 4
_LOW_DEGREE = 3  # of a gap that products of the facts are quick to try
_NOISE = 1e-9


class _Bound(NamedTuple):
    """A fact `0 <= side*size*x + ...`, with a positive `size`."""

    row: Row
    side: int
    size: Row


def _finished(context: Context, goal: Term) -> Step | None:
    """By the other methods."""
    return algebraic(context, goal, 0) or replace(context, depth=0, effort=1).prove(goal)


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
        """Without those that the others seem to imply."""
        floats, blank = Floats(region.points), 0 * region.points[region.variables[0]]
        rooms = {}
        for bound in bounds:
            parts = [term_of(self.ring, row.polynomial) for row in (bound.row, bound.size)]
            rooms[bound] = floats.value(make("div", *parts)) + blank
        for bound in bounds:
            others = [room for other, room in rooms.items() if other is not bound]
            if others and not (rooms[bound] + _NOISE < (1 - _NOISE) * numpy.min(others, 0)).any():
                del rooms[bound]
        return list(rooms)

    def choice(
        self, region: Region, goal: Term
    ) -> tuple[Term, _Bound, list[_Bound], list[_Bound]] | None:
        """A variable, the goal as a bound on it, its bounds on that side, and those on the other.

        It must be in a fact that is not linear, as the other methods find only those hard.
        """
        gap, found = Row.of(self.ring, goal).polynomial, []
        for x in unknowns_in(goal) if region.sampled else ():
            slope = self._slope(gap, x)
            if not slope or not (side := region.sign(term_of(self.ring, slope))):
                continue
            bounds = list(self._bounds(region, x))
            if all(degree(each.row.polynomial) < 2 for each in bounds):
                continue
            near, far = [
                self._tightest(region, [each for each in bounds if each.side == s])
                for s in (side, -side)
            ]
            if 0 < len(near) <= _MAX_BOUNDS:
                own = _Bound(Row.of(self.ring, goal), side, self._row(scaled(slope, side)))
                left = max(degree(self._left(each, own)[0]) for each in near)
                found.append(((left, len(near)), (x, own, near, far)))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def prove(self, context: Context, goal: Term) -> Step | None:
        self.cases += 1
        region = Region(context, goal)
        gap = gap_of(goal)
        if self.cases > _MAX_CASES or (region.sampled and region.sign(gap) not in (0, 1)):
            return None
        choice = self.choice(region, goal)
        if choice is None:
            return _finished(context, goal)
        x, own, near, far = choice
        if degree(own.row.polynomial) <= _LOW_DEGREE and (step := algebraic(context, goal, 0)):
            return step
        rising = algebraic(context, own.size.formula)
        if rising is None:
            return None
        steps, signs, inner = [], [own.size.formula], context
        for bound in (*near, *far):
            size = bound.size.formula
            step = algebraic(context, size, 0)
            if step is None and bound in near:  # as `exp(eps) - 1` vanishes at an edge
                step = _finished(context.assume(negate(size)), goal)
                if step is None:
                    return None
                inner = inner.assume(size)
            if step:
                steps.append(step)
                signs.append(size)
        far = [each for each in far if each.size.formula in signs]
        step = self._cases(
            inner,
            goal,
            near,
            signs,
            lambda case, bound: self._at_bound(case, goal, x, own, bound, far),
        )
        return context.conclude(goal, step, rising, *steps)

    def _resultant(self, bound: _Bound, other: _Bound) -> Polynomial:
        """The other bound where this one is tight, cleared of its denominator."""
        return combine(
            [
                (1, multiply(bound.size.polynomial, other.row.polynomial)),
                (-bound.side * other.side, multiply(other.size.polynomial, bound.row.polynomial)),
            ]
        )

    def _left(self, bound: _Bound, gap: _Bound) -> tuple[Polynomial, tuple[Row, ...]]:
        """The gap where a bound is tight, with the bound's size if that could be divided out."""
        resultant = self._resultant(bound, gap)
        (divisor, c), *more = bound.size.polynomial.items()
        if more or any(Counter(divisor) - Counter(monomial) for monomial in resultant):
            return resultant, ()
        parts = {tuple((Counter(m) - Counter(divisor)).elements()): k for m, k in resultant.items()}
        return scaled(parts, 1 / Fraction(c)), (bound.size,)

    def _cases(
        self,
        context: Context,
        goal: Term,
        near: list[_Bound],
        signs: list[Term],
        then: Callable[[Context, _Bound], Step | None],
    ) -> Step | None:
        """Go on with the first bound where it is the tightest, and elsewhere without it."""
        bound, *rivals = near
        tighter = [self._row(self._resultant(bound, each)).formula for each in rivals]
        steps = [then(context.assume(*tighter), bound)]
        for each in tighter:
            other = context.assume(negate(each))
            steps.append(steps[-1] and self._cases(other, goal, rivals, signs, then))
        return context.assume(*signs).conclude(goal, *steps)

    def _at_bound(
        self, context: Context, goal: Term, x: Term, own: _Bound, bound: _Bound, far: list[_Bound]
    ) -> Step | None:
        ring, slope = self.ring, own.size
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
        left, factors = self._left(bound, own)
        rest = self._row(left, goal.op == "lt")
        parts = (bound.size, Row.of(ring, negate(goal))), (slope, bound.row), (rest, *factors)
        closing = refutation(ring, [Summand(1, rows) for rows in parts])
        without = context.only(fact for fact in context.facts if not occurs(x, fact))
        step = self.prove(without.assume(*implied), rest.formula)
        signs = [row.formula for row in (slope, bound.size, *[each.size for each in far])]
        return context.assume(*signs).conclude(goal, step, closing, *steps)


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
    return program.prove(context, goal) if program.choice(region, goal) else None

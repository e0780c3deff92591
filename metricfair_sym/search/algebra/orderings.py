"""Substitution along orderings: split on `x <= y`, and write `y = x + s` with `s >= 0`.

The linear facts are taken as coordinates, which covers Ravi's substitution for the sides of a
triangle, and makes a claim homogeneous where the unknowns have a fixed sum.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, islice
from math import comb, factorial

from ...kernel.polynomials import Ring, combine
from ...kernel.rules import Step
from ...tactics.arithmetic import Row, Summand, refutation
from ...terms.polynomials import atoms_of, degree
from .cases import Deferred, plan_split
from .cones import Cone, fraction, linear_matrix, one, sign_of

_PIECE = 2000  # terms times degree, in a form that counts as one more piece
_MAX_CHOICES = 150
_MAX_ROUNDS = 6
_MAX_FREE = 3
_OVERRUN = 4  # times the pieces allowed, in one sorting, which goes on while its pieces succeed


class Orderings:
    """Refutes rows by splitting their region into cones, until the coefficients show each sign."""

    def __init__(
        self, ring: Ring, rows: Sequence[Row], pieces: int, tick: Callable[[], None]
    ) -> None:
        self.ring, self.pieces, self.tick = ring, pieces, tick
        self.most_orders = _OVERRUN * pieces
        self.curved = [row for row in rows if degree(row.polynomial) > 1]
        self.linear = [row for row in rows if degree(row.polynomial) == 1 and row.relation != "eq"]
        self.atoms = sorted({atom for row in rows for atom in atoms_of(row.polynomial)})
        self.top = max((degree(row.polynomial) for row in self.curved), default=0)
        self.cost = 1 + self.top * comb(len(self.atoms) + self.top, self.top) // _PIECE

    def refute(self) -> Step | None:
        if not self.top or self.cost > self.pieces:
            return None
        plan = self._within([*self.linear, one(self.ring)])
        return plan() if plan else None

    def _within(self, bounds: list[Row]) -> Deferred | None:
        """Choose the coordinates. An unknown that they leave free is split on by its sign."""
        size, rank = len(self.atoms) + 1, linear_matrix(self.atoms, bounds).rank()
        if size - rank > _MAX_FREE:
            return None
        for atom in self.atoms if rank < size else ():
            unknown = Row(self.ring, {(atom,): 1}, "le")
            if linear_matrix(self.atoms, [*bounds, unknown]).rank() > rank:

                def case(row: Row) -> Deferred | None:
                    return self._within([row, *bounds])

                return plan_split(self.ring, unknown.polynomial, case, case)
        cones = [
            Cone(self.atoms, chosen)
            for chosen in islice(combinations(bounds[::-1], size), _MAX_CHOICES)
            if linear_matrix(self.atoms, chosen).det()
        ]
        if not cones:
            return None
        best = min(cones, key=lambda c: sum(sign_of(c.form(row.polynomial)) < 1 for row in bounds))
        return self._piece(best, 0)

    def _piece(self, cone: Cone, rounds: int) -> Deferred | None:
        self.tick()
        self.pieces -= self.cost
        forms = {row: cone.form(row.polynomial) for row in [*self.linear, *self.curved]}
        for row, form in forms.items():
            sign = sign_of(form)
            opposed = sign < 0 or (sign and row.relation == "eq")
            if opposed and (row.relation == "lt" or cone.is_strict(form)):
                return partial(self._contradiction, cone, row)
        if self.pieces <= 0:
            return None
        for row in self.linear:
            if not sign_of(forms[row]):  # cut along it, so that no piece lies on both sides
                slopes = [(fraction(c), powers.index(1)) for powers, c in forms[row].terms()]
                (down, i), (up, j) = min(slopes), max(slopes)
                return self._cut(cone, i, j, -up / down, rounds)
        open_ = [forms[r] for r in self.curved if sign_of(forms[r]) < 1]
        places = [i for i in range(len(cone.coordinates)) if any(f.degrees()[i] for f in open_)]
        # Where every inequality holds at the centre, no subdivision makes one of them fail.
        holds = all(sum(form.coeffs()) > 0 for row, form in forms.items() if row.relation != "eq")
        if holds or rounds >= _MAX_ROUNDS or len(places) < 2:
            return None
        if factorial(len(places)) > self.most_orders:
            return None
        return self._sort(cone, places[:1], [], places[1:], rounds + 1)

    def _contradiction(self, cone: Cone, row: Row) -> Step:
        self.tick()
        form = cone.form(row.polynomial)
        shown = cone.signed(row.polynomial, form)
        return refutation(self.ring, [Summand(-sign_of(form), (row,)), *shown.derived])

    def _cut(self, cone: Cone, i: int, j: int, ratio: Fraction, rounds: int) -> Deferred | None:
        """The part where coordinate `i` exceeds `ratio` times coordinate `j`, and the rest."""
        first, second = cone.coordinates[i], cone.coordinates[j]
        return plan_split(
            self.ring,
            combine([(1, first.polynomial), (-ratio, second.polynomial)]),
            lambda row: self._piece(cone.replaced(i, row), rounds),
            lambda row: self._piece(cone.replaced(j, row), rounds),
        )

    def _sort(
        self, cone: Cone, order: list[int], gaps: list[Row], left: list[int], rounds: int
    ) -> Deferred | None:
        """Insert each coordinate into a rising order. The gaps in it are the new coordinates."""
        if not left:
            for place, gap in zip(order[1:], gaps, strict=True):
                cone = cone.replaced(place, gap)
            return self._piece(cone, rounds)

        def compare(at: int, lower: list[Row]) -> Deferred | None:
            def insert(upper: list[Row]) -> Deferred | None:
                joined = [*gaps[: max(at - 1, 0)], *lower, *upper, *gaps[at:]]
                longer = [*order[:at], left[0], *order[at:]]
                return self._sort(cone, longer, joined, left[1:], rounds)

            if at == len(order):
                return insert([])
            new, old = cone.coordinates[left[0]], cone.coordinates[order[at]]
            gap = combine([(1, new.polynomial), (-1, old.polynomial)])
            return plan_split(self.ring, gap, lambda r: compare(at + 1, [r]), lambda r: insert([r]))

        return compare(0, [])

"""Substitution along orderings: split on `x <= y`, and write `y = x + s` with `s >= 0`.

The linear facts are taken as coordinates, which covers Ravi's substitution for the sides of a
triangle, and makes a claim homogeneous where the unknowns have a fixed sum.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, islice
from math import comb

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...tactics.arithmetic import Row
from ...terms.polynomials import atoms_of, degree
from .cases import Deferred, plan_split
from .cones import Cone, combination, independent, one, sign_of
from .conflicts import SignedForm
from .coverings import Covering, Multiple
from .sectors import Subdivision

_MAX_CHOICES = 150
_MAX_FREE = 3
_WORK = 2000  # terms times degree in the first form, for each piece that is allowed
_HIGH = 40  # a degree from which only the terms count


class Orderings:
    """Refutes rows by splitting their region into cones, until the coefficients show each sign."""

    def __init__(
        self, ring: Ring, rows: Sequence[Row], pieces: int, tick: Callable[[], None]
    ) -> None:
        self.ring, self.subdivision, self.covering = ring, Subdivision(pieces, tick), Covering(tick)
        self.curved = [row for row in rows if degree(row.polynomial) > 1]
        self.linear = [row for row in rows if degree(row.polynomial) == 1 and row.relation != "eq"]
        self.atoms = sorted({atom for row in rows for atom in atoms_of(row.polynomial)})
        homogeneous = all(len(set(map(len, row.polynomial))) == 1 for row in rows)
        top = self.top = max((degree(row.polynomial) for row in self.curved), default=0)
        self.terms = comb(len(self.atoms) - homogeneous + top, top) if top else 0  # in a full form

    def refute(self) -> Step | None:
        if not 0 < self.terms * min(self.top, _HIGH) <= _WORK * self.subdivision.pieces:
            return None
        plan = self._within([*self.linear, one(self.ring)])
        return plan() if plan else None

    def _within(self, bounds: list[Row]) -> Deferred | None:
        """Choose the coordinates. An unknown that they leave free is split on by its sign."""
        size, basis = len(self.atoms) + 1, independent(bounds)
        if size - len(basis) > _MAX_FREE:
            return None
        for atom in self.atoms if len(basis) < size else ():
            if combination(basis, {(atom,): 1}) is None:

                def case(row: Row) -> Deferred | None:
                    return self._within([row, *bounds])

                return plan_split(self.ring, {(atom,): 1}, case, case)
        cone = self._widest(bounds, size)
        return self._subdivided(cone) if cone else None

    def _widest(self, bounds: list[Row], size: int) -> Cone | None:
        """The cone that the fewest of the bounds cut."""
        best, fewest = None, len(bounds) + 1
        for chosen in islice(combinations(bounds[::-1], size), _MAX_CHOICES):
            if fewest and len(independent(chosen)) == size:
                cone, others = Cone(self.atoms, chosen), [r for r in bounds if r not in chosen]
                cuts = sum(sign_of(cone.form(row.polynomial)[0]) < 1 for row in others)
                best, fewest = (cone, cuts) if cuts < fewest else (best, fewest)
        return best

    def _subdivided(self, cone: Cone) -> Deferred | None:
        forms, rows = [], []
        for row in [*self.curved, *self.linear]:
            form, size = cone.form(row.polynomial)
            forms.append(SignedForm(form, row.relation))
            rows.append(Multiple(row, 1 / size))
        plan = self.subdivision.plan(cone.strict, forms)
        return partial(self.covering.refute, plan, cone.coordinates, rows) if plan else None

"""The order of the algebraic methods. Each case of a split comes back here."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.rules import Step
from ...tactics.arithmetic import Row, refutation
from ...terms.polynomials import atoms_of, coefficients, degree
from .cases import by_sign
from .elimination import System
from .factors import divided, unsigned_factor
from .orderings import Orderings
from .products import Budget, refute_by_products
from .roots import quadratic_among, without_root
from .univariate import Line

_MAX_DEPTH = 8
_MAX_DEGREE = 200


class Level(NamedTuple):
    cases: int
    pieces: int  # of the region, by orderings
    degrees: tuple[int, ...] = ()  # by which a sum of squares may exceed the facts
    work: int = 0  # for all semidefinite programs, in about a unit for each unknown


LEVELS = (
    Level(40, 40),
    Level(60, 200, (0, 1, 2), 4000),
    Level(200, 1000, (0, 1, 2, 3, 4), 20_000),
    Level(600, 5000, (0, 1, 2, 3, 4, 6), 100_000),
)


def _binding(rows: list[Row]) -> list[Row]:
    """Without the inequalities that an unknown can satisfy just by growing in one direction."""
    while True:
        signs: dict[int, set[bool]] = {}
        for row in rows:
            for monomial, c in row.polynomial.items():
                plain = len(monomial) == 1 and row.relation != "eq"
                for atom in monomial:
                    signs.setdefault(atom, set()).update([c > 0] if plain else [False, True])
        loose = {atom for atom, seen in signs.items() if len(seen) == 1}
        if not loose:
            return rows
        rows = [row for row in rows if loose.isdisjoint(atoms_of(row.polynomial))]


def _unsigned_coefficient(rows: Sequence[Row]) -> Polynomial | None:
    """What an equation must be divided by, to be solved for one of its unknowns."""
    equations = [row.polynomial for row in rows if row.relation == "eq"]
    parts = [coefficients(each, atom) for each in equations for atom in atoms_of(each)]
    slopes = [each[1] for each in parts if len(each) == 2 and degree(each[1])]
    return min(slopes, key=lambda slope: (degree(slope), len(slope)), default=None)


@dataclass
class PolynomialSolver:
    ring: Ring
    level: Level
    tick: Callable[[], None]
    cases: int = 0
    work: int = 0

    def refute(self, rows: list[Row], depth: int = 0) -> Step | None:
        self.cases += 1
        if self.cases > self.level.cases or depth > _MAX_DEPTH:
            return None
        system = System(self.ring, rows)
        system.eliminate()
        if any(degree(row.polynomial) > _MAX_DEGREE for row in system.rows):
            return None
        system = System(self.ring, [p for r in system.rows[:] for p in divided(r, system.positive)])
        if depth and (found := refute_by_products(self.ring, system.rows, Budget(1, 1, 300))):
            return refutation(self.ring, found)
        system.eliminate()
        for step in self._attempts(_binding(system.rows), depth):
            if step:
                return step
            self.tick()
        return None

    def _attempts(self, rows: list[Row], depth: int) -> Iterator[Step | None]:
        ring, again = self.ring, partial(self.refute, depth=depth + 1)
        atoms = sorted({atom for row in rows for atom in atoms_of(row.polynomial)})
        if all(degree(row.polynomial) < 2 for row in rows):
            found = refute_by_products(ring, rows, Budget(1, 1, 300))
            yield refutation(ring, found) if found else None
            return
        for atom in atoms:
            own = [row for row in rows if atoms_of(row.polynomial) == [atom]]
            if any(degree(row.polynomial) > 1 for row in own):
                yield Line(ring, atom, own, self.tick).refute()
        if len(atoms) == 1:
            return
        root = quadratic_among(rows)
        if root and root.is_constant:
            yield without_root(root, rows, again)
            return
        yield Orderings(ring, rows, self.level.pieces, self.tick).refute()
        for extra in self.level.degrees[:2]:
            yield self._squares(rows, extra, depth)
        if root:
            yield without_root(root, rows, again)
        for extra in self.level.degrees[2:]:
            yield self._squares(rows, extra, depth)
        if not root and (unsigned := _unsigned_coefficient(rows) or unsigned_factor(rows)):
            yield by_sign(ring, unsigned, lambda row: again([*rows, row]))

    def _squares(self, rows: list[Row], extra: int, depth: int) -> Step | None:
        from .squares import Squares

        again = partial(self.refute, depth=depth + 1)
        return Squares(self.ring, rows, self._afford).refute(extra, again)

    def _afford(self, work: int) -> bool:
        """No one program may take more than half of what is left."""
        self.tick()
        if 2 * work > self.level.work - self.work:
            return False
        self.work += work
        return True

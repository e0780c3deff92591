"""The algebraic methods, on rows whose equations are solved. Each case of a split comes back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.rules import Step
from ...tactics.arithmetic import Row, refutation
from ...terms.polynomials import atoms_of, coefficients, degree
from ..core.context import Context
from .cases import by_sign
from .elimination import System
from .factors import divided, unsigned_factor
from .orderings import Orderings
from .products import Budget, refute_by_products
from .roots import Quadratic, quadratic_among, without_root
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
    """Simplifies each case of a refutation, and keeps all of them within one budget."""

    ring: Ring
    level: Level
    context: Context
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
            return self.context.search.credit("products", refutation(self.ring, found))
        system.eliminate()
        return self.context.solve("case", PolynomialCase(self, _binding(system.rows), depth))

    def afford(self, work: int) -> bool:
        """No one program may take more than half of what is left."""
        self.context.search.tick()
        if 2 * work > self.level.work - self.work:
            return False
        self.work += work
        return True


class PolynomialCase:
    """The rows of one case. `again` refutes a case within it."""

    def __init__(self, solver: PolynomialSolver, rows: list[Row], depth: int) -> None:
        self.ring, self.level, self.afford = solver.ring, solver.level, solver.afford
        self.rows, self.again = rows, partial(solver.refute, depth=depth + 1)
        self.atoms = sorted({atom for row in rows for atom in atoms_of(row.polynomial)})
        self.is_linear = all(degree(row.polynomial) < 2 for row in rows)
        alone = {x: [row for row in rows if atoms_of(row.polynomial) == [x]] for x in self.atoms}
        self.lines = [
            (x, own) for x, own in alone.items() if any(degree(r.polynomial) > 1 for r in own)
        ]

    @cached_property
    def root(self) -> Quadratic | None:
        return quadratic_among(self.rows)


def by_products(context: Context, case: PolynomialCase) -> Step | None:
    found = refute_by_products(case.ring, case.rows, Budget(1, 1, 300))
    return refutation(case.ring, found) if found else None


def on_a_line(context: Context, case: PolynomialCase) -> Step | None:
    steps = (Line(case.ring, x, rows, context.search.tick).refute() for x, rows in case.lines)
    return next(filter(None, steps), None)


def by_root(context: Context, case: PolynomialCase) -> Step | None:
    return without_root(case.root, case.rows, case.again) if case.root else None


def by_orderings(context: Context, case: PolynomialCase) -> Step | None:
    return Orderings(case.ring, case.rows, case.level.pieces, context.search.tick).refute()


def by_squares(context: Context, case: PolynomialCase, extra: Sequence[int]) -> Step | None:
    """With sums of squares that exceed the facts by each `extra` degree that the level allows."""
    from .squares import Squares  # Clarabel is slow to load

    degrees = [each for each in extra if each in case.level.degrees]
    steps = (Squares(case.ring, case.rows, case.afford).refute(n, case.again) for n in degrees)
    return next(filter(None, steps), None)


def by_sign_cases(context: Context, case: PolynomialCase) -> Step | None:
    unsigned = _unsigned_coefficient(case.rows) or unsigned_factor(case.rows)
    return (
        by_sign(case.ring, unsigned, lambda row: case.again([*case.rows, row]))
        if unsigned
        else None
    )

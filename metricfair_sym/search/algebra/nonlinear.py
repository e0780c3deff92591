"""Refuting a set of polynomial comparisons: which of them each method is given."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Literal

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import Term
from ...tactics.arithmetic import Row, refutation
from ...terms.polynomials import atoms_of, degree
from ..core.context import Context
from ..core.encoding import Encoding
from ..core.links import reached
from .elimination import System
from .monomials import refute_by_monomials
from .products import Budget, is_bound, refute_by_products
from .solver import LEVELS, PolynomialSolver

_MANY = 40
_ADVICE = (20_000, 100_000, 400_000, 400_000)
_BUDGETS = (
    (Budget(1, 1, 600), Budget(2, 2, 2500)),
    (Budget(3, 3, 8000), Budget(2, 3, 4000, pairs=True)),
    (Budget(4, 5, 30_000), Budget(3, 4, 20_000, pairs=True)),
)


def _connected(rows: list[Row]) -> list[Row]:
    """The rows that shared unknowns link to a nonlinear one. The rest are consistent."""
    atoms = {row: atoms_of(row.polynomial) for row in rows}
    start = [a for row in rows if degree(row.polynomial) > 1 for a in atoms[row]]
    near = reached(start, atoms.values())
    return [row for row in rows if not near.isdisjoint(atoms[row])]


def _near_goal(rows: list[Row]) -> list[Row]:
    """The rows about the goal's unknowns alone."""
    own = {atom for row in rows if row.rank == 0 for atom in atoms_of(row.polynomial)}
    return [row for row in rows if own.issuperset(atoms_of(row.polynomial))]


def _advice(context: Context, ring: Ring, rows: list[Row]) -> list[Row] | None:
    """The rows that Z3 finds in conflict: none if they are consistent, None if it cannot tell."""
    z3 = context.search.adviser
    with z3.scope():
        encoding = Encoding(z3, ring, linear=False)
        names = {encoding.switch(row.formula): row for row in rows}
        encoding.send()
        answer = z3.check(list(names), _ADVICE[context.effort], context.search.deadline)
        core = set(z3.core()) if answer == "unsat" else set()
    return [row for name, row in names.items() if name in core] if answer != "unknown" else None


def product_programs(
    context: Context, ring: Ring, rows: list[Row], effort: int
) -> Iterator[Step | None]:
    """What each linear program over products comes to, from the smallest."""
    system = System(ring, rows)
    system.eliminate()
    near = _near_goal(system.rows)
    for budget in [each for level in _BUDGETS[: effort + 1] for each in level]:
        for selection in [near, system.rows] if 0 < len(near) < len(system.rows) else [system.rows]:
            context.search.tick()
            summands = refute_by_products(ring, selection, budget)
            yield refutation(ring, summands) if summands else None


def _algebraic(ring: Ring, rows: list[Row]) -> list[Row]:
    """The rows without exp and log, which rational powers bring in beside their own equations."""
    return [
        row
        for row in rows
        if all(ring.atoms[atom].op not in ("exp", "log") for atom in atoms_of(row.polynomial))
    ]


def _with_signs(core: list[Row], rows: list[Row]) -> list[Row]:
    """Signs of single atoms cost little, and a certificate may need more of them than Z3 did."""
    atoms = {atom for row in core for atom in atoms_of(row.polynomial)}
    signs = [
        r for r in rows if r not in core and is_bound(r) and atoms_of(r.polynomial)[0] in atoms
    ]
    return [*core, *signs]


class Comparisons:
    """Rows to refute, with the parts of them that the schedule picks from. Each is found once."""

    def __init__(self, context: Context, ring: Ring, rows: list[Row]) -> None:
        self.context, self.ring, self.rows = context, ring, rows
        self.degree = max(degree(row.polynomial) for row in rows)
        self.plain = _algebraic(ring, rows)
        self.unknowns = len({atom for row in self.plain for atom in atoms_of(row.polynomial)})
        self.programs: dict[str, Iterator[Step | None]] = {}  # those yet to run, for each part

    @cached_property
    def core(self) -> list[Row] | None:
        return _advice(self.context, self.ring, self.rows)

    @cached_property
    def chosen(self) -> list[Row]:
        return _with_signs(self.core or self.rows, self.rows)

    @property
    def all_chosen(self) -> bool:
        return bool(self.core) and len(self.chosen) == len(self.rows)

    @property
    def seems_algebraic(self) -> bool:
        """With a variable exponent about, what is missing is more often a fact about exp."""
        if self.core or all(row.rank for row in self.plain):
            return False
        atoms = [self.ring.atoms[atom] for row in self.rows for atom in atoms_of(row.polynomial)]
        return self.context.effort >= 2 or not any(t.op == "pow" and t.args[1].mask for t in atoms)


Part = Literal["rows", "chosen", "plain"]
ComparisonsMethod = Callable[[Context, Comparisons], Step | None]


def by_monomials(context: Context, problem: Comparisons) -> Step | None:
    return refute_by_monomials(problem.ring, problem.rows)


def by_products(part: Part, count: int | None = None) -> ComparisonsMethod:
    """Run the next `count` linear programs over a part of the rows, or all that are left."""

    def run(context: Context, problem: Comparisons) -> Step | None:
        effort = max(context.effort, int(part == "chosen"))
        fresh = product_programs(context, problem.ring, getattr(problem, part), effort)
        return next(filter(None, islice(problem.programs.setdefault(part, fresh), count)), None)

    return run


def by_algebra(part: Part, boost: int | None) -> ComparisonsMethod:
    """Hand a part to the schedule for a case, `boost` levels above the effort or at the lowest."""

    def run(context: Context, problem: Comparisons) -> Step | None:
        rows = getattr(problem, part)
        if context.method == "products" or not 0 < len(rows) <= _MANY:
            return None
        level = 0 if boost is None else min(context.effort + boost, len(LEVELS) - 1)
        return PolynomialSolver(problem.ring, LEVELS[level], context).refute(rows)

    return run


def refute_polynomials(context: Context, ring: Ring, ranks: Mapping[Term, int]) -> Step | None:
    """A clause that denies some of these comparisons, which are consistent as linear ones."""
    rows = _connected([Row.of(ring, each, rank) for each, rank in ranks.items()])
    return context.solve("comparisons", Comparisons(context, ring, rows)) if rows else None

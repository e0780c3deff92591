"""Refuting a set of polynomial comparisons: the methods, from the cheapest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import Term
from ...tactics.arithmetic import Row, refutation
from ...terms.polynomials import atoms_of, degree
from ..core.context import Context
from ..core.encoding import Encoding
from .elimination import System
from .monomials import refute_by_monomials
from .products import Budget, is_bound, refute_by_products

_FEW = 16
_MANY = 40
_CROWD = 6  # the unknowns from which their orderings cost more than products of the facts
_HIGH = 8  # the degree from which monomials are compared first
_VERY_HIGH = 20  # and from which products of the facts are so many that they come last
_ADVICE = (20_000, 100_000, 400_000, 400_000)
_BUDGETS = (
    (Budget(1, 1, 600), Budget(2, 2, 2500)),
    (Budget(3, 3, 8000), Budget(2, 3, 4000, pairs=True)),
    (Budget(4, 5, 30_000), Budget(3, 4, 20_000, pairs=True)),
)


def _connected(rows: list[Row]) -> list[Row]:
    """The rows that shared unknowns link to a nonlinear one. The rest are consistent."""
    reached = {a for row in rows if degree(row.polynomial) > 1 for a in atoms_of(row.polynomial)}
    while True:
        near = [row for row in rows if not reached.isdisjoint(atoms_of(row.polynomial))]
        grown = {atom for row in near for atom in atoms_of(row.polynomial)}
        if grown == reached:
            return near
        reached = grown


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


def _by_products(ring: Ring, rows: list[Row], budgets: Sequence[Budget]) -> Iterator[Step | None]:
    system = System(ring, rows)
    system.eliminate()
    near = _near_goal(system.rows)
    for budget in budgets:
        for selection in [near, system.rows] if 0 < len(near) < len(system.rows) else [system.rows]:
            summands = refute_by_products(ring, selection, budget)
            yield refutation(ring, summands) if summands else None


def _by_algebra(context: Context, ring: Ring, rows: list[Row], level: int) -> Step | None:
    if context.method == "products" or not 0 < len(rows) <= _MANY:
        return None
    from .solver import LEVELS, PolynomialSolver

    return PolynomialSolver(ring, LEVELS[min(level, len(LEVELS) - 1)], context.search.tick).refute(
        rows
    )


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


def _searches(context: Context, ring: Ring, rows: list[Row]) -> Iterator[Step | None]:
    effort = context.effort
    budgets = [each for level in _BUDGETS[: effort + 1] for each in level]
    own = _by_products(ring, rows, budgets)
    top = max(degree(row.polynomial) for row in rows)
    if context.method is None and top >= _HIGH:
        yield refute_by_monomials(ring, rows)
    if context.method is None and top >= _VERY_HIGH:
        yield _by_algebra(context, ring, rows, effort)
        if effort < 2:
            return
    if len(rows) <= _FEW:
        yield from islice(own, 2)
    core = _advice(context, ring, rows)
    if core == []:
        return
    if context.method == "squares":
        yield _by_algebra(context, ring, _with_signs(core or rows, rows), effort + 1)
        return
    if core:  # there is a refutation to find, so it is worth more effort
        chosen = _with_signs(core, rows)
        products = _by_products(ring, chosen, [*budgets, *_BUDGETS[1] * (effort == 0)])
        yield from islice(products, 2 * (len(core) < len(rows)))
        if len(chosen) > _FEW:  # many facts are mostly identities, which products join best
            yield from products
        yield _by_algebra(context, ring, chosen, 0)
        yield from islice(products, 6)
        yield _by_algebra(context, ring, chosen, effort + 1)
        yield from products
    plain = _algebraic(ring, rows)
    if len({atom for row in plain for atom in atoms_of(row.polynomial)}) >= _CROWD:
        yield from islice(own, 4)
    if not core and any(row.rank == 0 for row in plain):
        # With a variable exponent about, what is missing is more often a fact about exp.
        alone = all(
            ring.atoms[atom].op != "pow" or ring.atoms[atom].args[1].mask == 0
            for row in rows
            for atom in atoms_of(row.polynomial)
        )
        if alone or effort >= 2:
            yield _by_algebra(context, ring, plain, effort if context.side else effort + 1)
    yield from own
    if effort >= 2 and not (core and len(chosen) == len(rows)):
        yield _by_algebra(context, ring, rows, effort - 1)


def refute_polynomials(context: Context, ring: Ring, ranks: Mapping[Term, int]) -> Step | None:
    """A clause that denies some of these comparisons, which are consistent as linear ones."""
    rows = _connected([Row.of(ring, each, rank) for each, rank in ranks.items()])
    for step in _searches(context, ring, rows) if rows else ():
        if step:
            return step
        context.search.tick()
    return None

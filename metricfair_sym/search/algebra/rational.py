"""A comparison of rational functions: clear its denominators, make it homogeneous, and order it."""

from __future__ import annotations

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import Term
from ...tactics.arithmetic import Row
from ...terms.parts import unknowns_in
from ...terms.polynomials import degree
from ..core.context import Context
from ..core.links import rational_facts
from ..core.screen import seems_false
from ..core.shapes import MAX_UNKNOWNS
from .denominators import Denominators
from .elimination import System
from .homogeneous import homogenised
from .nonlinear import product_programs
from .orderings import Orderings

_MAX_TERMS = 3000
_PIECES = (300, 300, 1500, 5000)
_SHORT = 16  # terms, up to which the products go first, since they need no cases
_FEW_TERMS = 6  # which are better compared as they stand, if the degree is high


def by_clearing(context: Context, goal: Term) -> Step | None:
    facts, search = rational_facts(context, goal), context.search
    asked, unknowns = (
        ("rational", goal, _PIECES[context.effort], *facts),
        len(unknowns_in(goal, *facts)),
    )
    if asked in search.failures or unknowns > MAX_UNKNOWNS + 1:
        return None
    step = None if seems_false(facts, goal) else _refuted(context, facts, goal)
    search.failures.update([] if step else [asked])
    return step


def _refuted(context: Context, facts: list[Term], goal: Term) -> Step | None:
    ring = Ring()
    denominators = Denominators(context, ring)
    denial = denominators.cleared(Row.of(ring, negate(goal)))
    if denial is None or len(denial.polynomial) <= _FEW_TERMS < degree(denial.polynomial) // 2:
        return None
    given = filter(None, [denominators.cleared(Row.of(ring, fact, 2)) for fact in facts])
    rows = [denial, *given]
    if len(denial.polynomial) <= _SHORT and degree(denial.polynomial) <= _SHORT // 2:
        found = next(filter(None, product_programs(context, ring, rows, 0)), None)
        if step := context.search.credit("products", found):
            return context.conclude(goal, step, *denominators.steps)
    rows = homogenised(rows, denominators.sign)
    for highest in 1, None:
        system = System(ring, rows)
        system.eliminate(highest)
        orderings = Orderings(ring, system.rows, _PIECES[context.effort], context.search.tick)
        if orderings.terms <= _MAX_TERMS and (step := orderings.refute()):
            return context.conclude(goal, step, *denominators.steps)
        if all(row.relation != "eq" for row in system.rows):
            break
    return None

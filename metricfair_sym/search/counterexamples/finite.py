"""Small finite models: a few individuals, short ranges, and functions as tables.

Fixing these sizes turns a quantified formula into one about finitely many real unknowns. That one
is only a guide, since the kernel is then asked about the original.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice

from ...kernel.limits import Rejected
from ...kernel.terms import FALSE, INDIVIDUAL, REAL, ZERO, Term, substitute, subterms, var
from ...terms.literals import binder, body_at
from ...terms.parts import MANY, unknowns_in
from ..core.context import Context
from .blocks import long_assignments
from .grounding import Assignment, Grounding, Odometer, counted
from .points import level_solutions, sampled_solutions, solutions

_SIZES = ((1, 2), (3,), (4, 6, 12), (24, 48))
_MAX_PROBLEMS = (8, 24, 60, 100)


def _speaks_of_individuals(terms: Sequence[Term]) -> bool:
    return any(INDIVIDUAL in str(each.type) for each in subterms(*terms))


def _groundings(
    context: Context,
    variables: Sequence[Term],
    formula: Term,
    size: int,
    universes: Sequence[tuple[Term, ...]],
) -> Iterator[tuple[Grounding, list[Term], Term]]:
    for individuals in universes:
        odometer = Odometer()
        for _ in range(30 * _MAX_PROBLEMS[context.effort]):
            context.search.tick()
            grounding, problem = Grounding(individuals, size, odometer), FALSE
            chosen = [grounding.value_for(each, formula) for each in variables]
            with suppress(Rejected):
                problem = grounding.problem(
                    substitute(formula, dict(zip(variables, chosen, strict=True)))
                )
            if problem is not FALSE:
                yield grounding, chosen, problem
            if not odometer.advance():
                break


def assignments(context: Context, variables: Sequence[Term], formula: Term) -> Iterator[Assignment]:
    """Values at which a formula may well hold, from the smallest."""
    search, taken = context.search, {each.data[0] for each in variables}
    names = (name for n in count(1) if (name := f"u{n}") not in taken)
    people = [var(name, INDIVIDUAL) for name in islice(names, 4)]
    for size in [each for sizes in _SIZES[: context.effort + 1] for each in sizes]:
        universes = [tuple(people[:n]) for n in range(min(size, 4), 0, -1)]
        if context.universe or not _speaks_of_individuals([formula, *variables]):
            universes = [context.universe[1] if context.universe else ()]
        if size == _SIZES[context.effort][0] and context.effort in (1, 2) and not context.universe:
            yield from long_assignments(context, variables, formula, universes[0][:2])
        left = _MAX_PROBLEMS[context.effort]
        for grounding, chosen, problem in _groundings(context, variables, formula, size, universes):
            key = formula, problem, context.effort
            if key in search.failures:
                continue
            for point in solutions(context, problem):
                values = tuple(grounding.value(each, point) for each in chosen)
                yield Assignment(tuple(grounding.individuals), values)
                if grounding.partial:
                    return
            search.failures.add(key)
            if problem in search.impossible and not counted(formula):
                search.impossible.add(formula)
            left -= problem.mask != 0
            if left <= 0:
                break


def quick_assignments(
    context: Context, variables: Sequence[Term], formula: Term
) -> Iterator[Assignment]:
    """Values that sampling alone finds, for a formula in real variables alone."""
    plain = all(each.op != "lam" for each in subterms(formula))
    if plain and all(each.type == REAL for each in variables):
        if len(unknowns_in(formula)) >= MANY:
            points = level_solutions(context, formula)
        else:
            points = sampled_solutions(context, formula, climbing=False)
        for point in points:
            yield Assignment((), tuple(point.get(each, ZERO) for each in variables))


def witnesses(context: Context, goal: Term) -> Iterator[Term]:
    """Values that may make a closed existential goal true."""
    unknown = var("witness#0", binder(goal).data)
    formula = body_at(goal, unknown)
    if context.universe or not _speaks_of_individuals([formula]):
        for found in islice(assignments(context, [unknown], formula), 3):
            yield found.values[0]

"""Proving a claim that is written out in like terms by proving it for any number of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, conjunction, make, occurs, substitute
from ...tactics.steps import rule
from ...tactics.universal import specialised
from ...terms.formulas import is_plain, variables_in
from ..core.context import Context
from ..counterexamples.finite import assignments
from ..parts.subgoals import thoroughly
from ..sums.ranges import Range
from .columns import columns_of, has_product
from .rolling import INDEX, Rolling
from .unrolling import Unrolling, between_numbers

Premises = dict[Term, Term]  # the general form of each fact that has one, and that with its holes


def by_indexing(context: Context, goal: Term, *, thorough: bool = False) -> Step | None:
    """First with the count of the terms as their `n`, and then with the numbers as they stand."""
    facts = list(filter(is_plain, context.facts))
    columns = columns_of(goal, facts)
    if not columns:
        return None
    exponents = has_product([goal, *facts], len(columns[0]))
    tried, prove = set[object](), thoroughly if thorough else Context.prove
    for counting in True, False:
        rolling = Rolling(context, columns, counting=counting, exponents=exponents)
        claim = rolling.with_holes(goal)
        if rolling.rows_in(claim):
            return None
        premises, general, n = _premises(rolling, facts), rolling.general(claim), rolling.length
        if (general, *premises) not in tried:
            tried.add((general, *premises))
            sort = make("whole", n), make("le", ZERO, n), make("le", ONE, n)
            inner = rolling.context.only([*sort, *premises])
            if not _seems_false(inner, general) and (step := prove(inner, general)):
                return context.conclude(goal, *_written_out(rolling, step, claim, premises))
    return None


def _premises(rolling: Rolling, facts: Sequence[Term]) -> Premises:
    """A fact about one row is kept only if every row has it."""
    found, rows = [], defaultdict[Term, set[int]](set)
    for fact in facts:
        rolled = rolling.with_holes(fact)
        own = rolling.rows_in(rolled)
        if not own:
            found.append(rolled)
        elif len(own) == 1:
            rows[rolling.at_any_row(rolled)] |= own
    everywhere = [body for body, own in rows.items() if len(own) == rolling.size]
    found += [Range(ONE, rolling.length).every(INDEX, body) for body in everywhere]
    return {rolling.general(each): each for each in found}


def _seems_false(context: Context, claim: Term) -> bool:
    formula = conjunction([*context.facts, negate(claim)])
    return any(assignments(replace(context, effort=0), variables_in(formula), formula))


def _written_out(rolling: Rolling, step: Step, claim: Term, premises: Premises) -> Iterator[Step]:
    """Steps from the proof of the general claim to the claim as it is written."""
    unrolling = Unrolling(rolling)
    size = unrolling.values[rolling.length]
    yield specialised(
        step, {x: at for x, at in unrolling.values.items() if occurs(x, *step.clause)}
    )
    yield rule("whole", size, ())
    yield from (between_numbers(make("le", low, size)) for low in (ZERO, ONE))
    yield from unrolling.generalising(negate(claim))
    for general in [each for each in premises if negate(each) in step.clause]:
        fact = substitute(premises[general], unrolling.values)
        yield from unrolling.generalising(fact)
        if fact.op == "forall":
            yield unrolling.for_every_row(rolling.as_written(fact))

"""Shortening a finished proof, so that it is quicker to check each time that it is read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from ..kernel.logic import Clause, contradictory, negate
from ..kernel.rules import Step, steps_of
from .steps import rule

_MAX_PREMISES = 40  # of a merged step, which keeps the cost of trimming linear


def trimmed(proof: Step) -> Step:
    """A proof of the same clause, with no clause derived twice and fewer `logic` steps.

    The last step keeps its premises apart: they are the claim and its side conditions.
    """
    *steps, last = steps_of(proof)
    first: dict[Clause, Step] = {}
    for step in steps:
        first.setdefault(step.clause, step)
    uses = Counter(p.clause for step in [*first.values(), last] for p in step.premises)
    single = {clause for clause, count in uses.items() if count == 1}
    short: dict[Clause, Step] = {}
    for clause, step in first.items():
        short[clause] = _rebuilt(step, [short[p.clause] for p in step.premises], single)
    return _rebuilt(last, [short[p.clause] for p in last.premises], ())


def _rebuilt(step: Step, premises: Sequence[Step], single: Collection[Clause]) -> Step:
    """The step from these premises, merged with those that serve a `single` step."""
    if step.rule == "logic":
        for premise in [p for p in premises if p.rule == "logic" and p.clause in single]:
            premises = _merged(step.clause, premises, premise)
    if tuple(premises) == step.premises:
        return step
    if step.rule == "logic":
        return rule("logic", step.clause, premises)
    return rule(step.rule, *premises, *step.args[1:])


def _merged(goal: Clause, premises: Sequence[Step], premise: Step) -> Sequence[Step]:
    """With one premise replaced by its own, if unit propagation still reaches the goal."""
    if len(premises) + len(premise.premises) > _MAX_PREMISES:
        return premises
    spliced = [p for each in premises for p in (each.premises if each is premise else [each])]
    merged = list(dict.fromkeys(spliced))
    clauses = [*[(negate(each),) for each in goal], *[each.clause for each in merged]]
    return merged if contradictory(clauses) else premises

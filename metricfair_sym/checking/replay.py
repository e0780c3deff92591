"""Running the clauses of a proof forwards, from what is known to what they give.

A certificate is a refutation. Run forwards, most of it reads as a direct argument.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from ..kernel.logic import negate
from ..kernel.rules import Step
from ..kernel.terms import Term
from ..tactics.propositional import Cause, Propagator

Trail: TypeAlias = dict[Term, Cause | None]  # each literal that holds, in order, and why


def below(step: Step) -> list[Step]:
    """The steps that a proof joins by logic alone. A step of another rule stands for itself."""
    found = dict.fromkeys(step.premises if step.rule == "logic" else [step])
    pending = list(found)
    for each in pending:
        fresh = [p for p in each.premises if p not in found] if each.rule == "logic" else []
        found |= dict.fromkeys(fresh)
        pending += fresh
    return pending


class Replay(NamedTuple):
    trail: Trail
    conflict: Cause | None


def propagate_forward(known: Trail, goal: Term | None, steps: list[Step]) -> Replay:
    """What follows by unit propagation. Intermediate clauses are used only if the rest fail."""
    solver, trail = Propagator(None, 0), dict(known)
    for each in [*known, *([negate(goal)] if goal else [])]:
        solver.open(each)
    for intermediate in False, True:
        for step in steps:
            if (step.rule == "logic") == intermediate:
                solver.add(step.clause, step)
        conflict = solver.propagate(trail, list(solver.clauses))
        if conflict or goal in trail:
            break
    return Replay(trail, None if goal in trail else conflict)


def premises(cause: Cause, conclusion: Term | None) -> list[Term]:
    return [negate(each) for each in cause[0] if each is not conclusion]


def before(trail: Trail, conclusion: Term | None) -> Trail:
    """What was known when a literal was found."""
    entries = list(trail.items())
    return dict(entries[: list(trail).index(conclusion)] if conclusion else entries)


def fork(known: Trail, goal: Term, steps: list[Step]) -> Term | None:
    """A literal on which the proof of a goal goes by cases."""
    for step in steps:
        if step.rule == "logic" and goal in step.clause:
            open_ = [p for p in step.clause if p is not goal and negate(p) not in known]
            if len(open_) == 1 and open_[0] not in known:
                return negate(open_[0])
    return None

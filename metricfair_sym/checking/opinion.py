"""Putting a witness or a counterexample to Z3, once the kernel has accepted it."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ..errors import Disagreement
from ..kernel.limits import Overdue, Rejected, allowance, seconds_left, time_limit
from ..kernel.meaning import sequent
from ..kernel.printing import show, show_statement
from ..kernel.theorems import Theorem
from ..methods import STORED
from ..search.core.job import Query, Reply
from ..search.opinion.script import TOO_LARGE, Skipped
from ..search.opinion.solving import solve
from ..search.workers.pool import POOL

_MAX_WORK = 300_000  # in reading a statement


class Confirmable(Protocol):
    confirmed_by: list[str]
    second_opinion: str


class Opinion(NamedTuple):
    """Z3 confirms it, unless there is a reason for which that was skipped."""

    skipped: str = ""

    def note_on(self, result: Confirmable) -> None:
        result.confirmed_by = ["kernel"] if self.skipped else ["kernel", "z3"]
        result.second_opinion = self.skipped and f"skipped: {self.skipped}"


def _reply(query: Query) -> Reply:
    """A worker has loaded Z3 already. Starting one would cost more than loading it."""
    query = query._replace(seconds=max(0.1, min(query.seconds, seconds_left())))
    with POOL.lend(warm=True) as worker:
        reply = worker.ask(query)[0].reply if worker else solve(query)
    return reply or Reply("unknown", "unknown")


def _disagreement(theorem: Theorem) -> Disagreement:
    pairs = zip(sequent(theorem.statement).variables, theorem.model.values, strict=False)
    with time_limit(None), allowance(float("inf")):
        values = [f"at {name.data[0]} = {show(value)}" for name, value in pairs]
        lines = [show_statement(theorem.statement), *values]
    heading = (
        f"Z3 and the kernel disagree: the kernel accepts `{theorem.name}` as {theorem.verdict}, "
        "and Z3 denies it. No verdict is given. Please report this as a fault in metricfair-sym."
    )
    return Disagreement("\n".join([heading, *lines]))


def second_opinion(theorem: Theorem, found_by: str | None = None) -> Opinion:
    """Raises `Disagreement` if Z3 shows the theorem to be false."""
    if found_by == STORED:
        return Opinion("it comes from a stored certificate")
    from ..search.opinion.reading import query_of

    try:
        with allowance(_MAX_WORK):
            query = query_of(theorem.verdict, theorem.statement, theorem.model)
    except (Skipped, Overdue) as reason:
        return Opinion(str(reason))
    except (Rejected, RecursionError):
        return Opinion(TOO_LARGE)
    denied, affirmed = _reply(query)
    if denied == "unsat" and affirmed != "unsat":  # or else the facts alone are at odds
        return Opinion()
    # A model in which exp is merely some unknown shows nothing, unless every model is against it.
    if denied == "sat" and (query.exact or (affirmed == "unsat" and theorem.verdict != "proved")):
        raise _disagreement(theorem)
    if denied == "unknown":
        return Opinion("Z3 did not settle it within its resource limit")
    return Opinion("it needs more about exp, log or a root than Z3 is told")

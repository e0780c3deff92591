"""Putting kernel steps together by DPLL(T). No outside solver is loaded here."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

from ..kernel.limits import Rejected
from ..kernel.logic import Clause, clause, literal, negate
from ..kernel.rules import Step
from ..kernel.terms import Term
from ..terms.literals import unfolded
from .steps import rule


class Promise:
    """A clause whose proof is built only if it turns out to be needed."""

    def __init__(self, formulas: Iterable[Term], steps: Callable[[], Sequence[Known]]) -> None:
        self.clause, self._steps = clause(formulas), steps

    @cached_property
    def step(self) -> Step:
        return must_conclude(self.clause, self._steps())


Known: TypeAlias = Step | Promise
TheorySolver: TypeAlias = Callable[[list[Term]], Known | None]
Cause: TypeAlias = tuple[Clause, Known | None]  # no source for the clause of a connective


class Propagator:
    """DPLL(T): unit propagation and case splits, with a theory solver that may add clauses.

    Each conflict becomes a `logic` step, whose clause is learned.
    """

    def __init__(self, theory: TheorySolver | None, splits: int) -> None:
        self.theory, self.splits = theory, splits
        self.containing: defaultdict[Term, list[Cause]] = defaultdict(list)
        self.clauses: list[Cause] = []
        self._opened: set[Term] = set()

    def add(self, parts: Clause, source: Known | None) -> None:
        self.clauses.append((parts, source))
        for part in parts:
            self.containing[part].append((parts, source))
        for part in parts:
            self.open(part)

    def open(self, formula: Term) -> None:
        if formula not in self._opened:
            self._opened.add(formula)
            for parts in unfolded(formula):
                self.add(tuple(dict.fromkeys((negate(formula), *parts))), None)

    def propagate(self, true: dict[Term, Cause | None], pending: list[Cause]) -> Cause | None:
        """Extend `true`, and return a clause that it makes false, if there is one."""
        for reason in pending:
            left = [part for part in reason[0] if negate(part) not in true]
            if not left:
                return reason
            if len(left) == 1 and left[0] not in true:
                true[left[0]] = reason
                pending += self.containing.get(negate(left[0]), ())
        return None

    def refute(self, true: dict[Term, Cause | None], pending: list[Cause]) -> Step | None:
        while (conflict := self.propagate(true, pending)) is None:
            learned = self.theory(list(true)) if self.theory else None
            if learned is None:
                choice = self._choice(true)
                if choice is None or self.splits <= 0:
                    return None
                self.splits -= 1
                learned = self.refute({**true, choice: None}, [*self.containing[negate(choice)]])
                if learned is None or negate(choice) not in learned.clause:
                    return learned
            known = len(self.clauses)
            self.add(learned.clause, learned)
            pending = self.clauses[known:]
        return _explain(conflict, true)

    def _choice(self, true: dict[Term, Cause | None]) -> Term | None:
        best: list[Term] | None = None
        for parts, source in self.clauses:
            if (source or negate(parts[0]) in true) and not any(part in true for part in parts):
                left = [part for part in parts if negate(part) not in true]
                best = left if best is None or len(left) < len(best) else best
        return best[0] if best else None


def _explain(conflict: Cause, true: dict[Term, Cause | None]) -> Step:
    given: list[Term] = []
    sources: dict[Known, None] = {}
    pending, seen = [conflict], set()
    for parts, source in pending:
        if source is not None:
            sources[source] = None
        for part in parts:
            cause = negate(part)
            if cause in true and cause not in seen:
                seen.add(cause)
                if (reason := true[cause]) is None:
                    given.append(part)
                else:
                    pending.append(reason)
    steps = tuple(each if isinstance(each, Step) else each.step for each in sources)
    if len(steps) == 1 and set(steps[0].clause) <= set(given):
        return steps[0]
    return rule("logic", tuple(given), steps)


def conclude(
    goal: Iterable[Term],
    known: Iterable[Known],
    facts: Iterable[Term] = (),
    *,
    splits: int = 200,
    theory: TheorySolver | None = None,
) -> Step | None:
    """A step whose clause lies within `goal` and the opposites of `facts`.

    `theory` may add a clause that the literals chosen so far do not satisfy.
    """
    solver, true = Propagator(theory, splits), dict[Term, Cause | None]()
    for each in [*map(negate, goal), *map(literal, facts)]:
        if negate(each) in true:
            return rule("logic", (negate(each), each), ())
        true[each] = None
        solver.open(each)
    for source in known:
        solver.add(source.clause, source)
    return solver.refute(true, list(solver.clauses))


def must_conclude(goal: Iterable[Term], known: Iterable[Known], facts: Iterable[Term] = ()) -> Step:
    step = conclude(goal, known, facts, splits=2000)
    if step is None:
        raise Rejected("the parts of a proof do not fit together")
    return step

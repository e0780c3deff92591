"""Building a long proof fact by fact, from instances of the library's lemmas."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from ...checking.clock import GRACE
from ...checking.decide import Citable, Decider, Finding
from ...checking.library_store import stored_theorem
from ...files.paths import SHIPPED
from ...kernel.limits import Overdue, time_limit
from ...kernel.logic import literal, negate
from ...kernel.meaning import conjuncts
from ...kernel.rules import Step
from ...kernel.terms import Term, make
from ...kernel.theorems import Model, Theorem, obligation
from ...language.modules import Loader, library
from ...language.plan import Lemma, Module
from ...search.core.incidents import record
from ...search.workers.pool import POOL
from ...tactics.propositional import conclude
from ...tactics.steps import rule

if TYPE_CHECKING:
    from ...checking.run import Run


class OutOfReach(Exception):
    """A method does not settle this. The message says why."""


_loader = cache(Loader)  # so that a file which another imports is read once


@cache
def shipped(name: str) -> Module:
    return _loader().load(SHIPPED / "library" / f"{name}.proof")


def compositions() -> Module:
    return shipped("compositions")


@cache
def _library_run() -> Run:
    """For a lemma whose certificate is behind its file. Each is judged once in a process."""
    from ...checking.run import Run

    return Run()


def _established(lemma: Lemma) -> Theorem | None:
    return stored_theorem(lemma) or _library_run().theorem(lemma)


def call(name: str, *args: Term) -> Term:
    return make("call", compositions().definitions[name], *args)


class Resources:
    """What the proofs about one composition share: the time, and the theorems at hand."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.lemmas = {**library().lemmas, **compositions().lemmas}
        self.citable = Citable(_established, list(self.lemmas.values()))
        self._included: set[str] = set()

    def include(self, name: str) -> None:
        """Add the lemmas of a library file that only some compositions need."""
        if name not in self._included:
            self._included.add(name)
            self.lemmas |= shipped(name).lemmas
            self.citable.lemmas |= {each.packed: each for each in self.lemmas.values()}

    def tick(self) -> None:
        if time.monotonic() > self.deadline:
            record("timeout", "the time ran out on a composition")
            raise OutOfReach("the time ran out")

    @contextmanager
    def in_time(self) -> Iterator[None]:
        """Stop work that is long between two ticks, a little after the deadline."""
        try:
            with time_limit(lambda: self.deadline + GRACE / 2 - time.monotonic()):
                yield
        except Overdue:
            self.tick()
            raise OutOfReach("the time ran out") from None

    def search(self, statement: Term, most: float = float("inf")) -> Finding:
        seconds = min(most, self.deadline - time.monotonic())
        decider = Decider(library().lemmas, self.citable, None, seconds, POOL.run)
        finding = decider.decide(statement, lambda _: "side_condition", "")
        if decider.timed_out and seconds < most and not finding.theorem:
            record("timeout", "the time ran out on a composition")
        return finding


class Derivation:
    """Facts that follow from some hypotheses, each with the step that gives it.

    The steps are joined by one `logic` step at the end, so a proof grows linearly.
    """

    def __init__(self, resources: Resources, hypotheses: Iterable[Term]) -> None:
        self.resources = resources
        self._sources: dict[Term, tuple[Term | None, Step | None]] = {}
        self._used: dict[tuple[str, tuple[Term, ...]], Term] = {}
        for each in hypotheses:
            self.add(None, literal(each))

    def __contains__(self, fact: Term) -> bool:
        return fact in self._sources

    def need(self, formula: Term) -> None:
        """Establish a formula, or raise OutOfReach."""
        raise NotImplementedError

    def add(self, step: Step | None, fact: Term) -> None:
        """Each other literal of the step is the opposite of a fact that is already here."""
        pending, source = [fact], (fact, step)
        for part in pending:
            if self._sources.setdefault(part, source) is source and part.op == "and":
                pending += part.args

    def join(self, formula: Term) -> None:
        """The parts of a conjunction, or the conclusion of an implication, are already here.

        No later step may then serve as its source.
        """
        self._sources.setdefault(formula, (None, None))

    def take(self, step: Step) -> Term:
        """Add the last literal of a step, after establishing its premises."""
        for premise in step.clause[:-1]:
            self.need(negate(premise))
        self.add(step, step.clause[-1])
        return step.clause[-1]

    def instance(self, name: str, values: Sequence[Term]) -> Step:
        """A lemma for `derive`, with none of its assumptions established."""
        self.resources.tick()
        return rule("lemma", self.resources.lemmas[name].statement, values)

    def use(self, name: str, *values: Term) -> Term:
        """The conclusion of a lemma at these values."""
        if (name, values) not in self._used:
            self._used[name, values] = self.take(self.instance(name, values))
        return self._used[name, values]

    def use_if(self, conditions: Collection[Term], name: str, *values: Term) -> Step:
        """A lemma for `derive`, with its assumptions established apart from the conditions."""
        step = self.instance(name, values)
        for premise in step.clause[:-1]:
            for part in conjuncts(negate(premise)):
                if part not in conditions:
                    self.need(part)
        return step

    def derive(self, goal: Term, steps: Sequence[Step], facts: Iterable[Term] = ()) -> None:
        """Add what follows propositionally from some steps, their premises and some facts."""
        premises = [p for step in steps for each in step.clause for p in conjuncts(negate(each))]
        given = [part for each in facts for part in conjuncts(each)]
        step = conclude([goal], steps, [*given, *[each for each in premises if each in self]])
        if step is None:
            raise OutOfReach("the parts of its proof do not fit together")
        self.add(step, goal)

    def step(self, goal: Term) -> Step:
        """The goal from the hypotheses that it needs."""
        self.need(goal)
        pending, seen = [goal], {goal}
        steps: dict[Step, None] = {}
        hypotheses: dict[Term, None] = {}
        for fact in pending:
            whole, step = self._sources[fact]
            if whole is None:
                premises = [literal(each) for each in fact.args[fact.op == "implies" :]]
            elif step is None:
                hypotheses[negate(whole)], premises = None, []
            else:
                steps[step] = None
                premises = [negate(each) for each in step.clause if each is not whole]
            pending += [each for each in premises if each not in seen]
            seen.update(premises)
        return rule("logic", (*hypotheses, goal), tuple(steps))

    def theorem(
        self, name: str, statement: Term, verdict: str = "proved", model: Model | None = None
    ) -> Theorem:
        model = model or Model()
        proof = self.step(literal(obligation(verdict, statement, model)[1]))
        theorem = Theorem(name, verdict, statement, proof, self.resources.citable, model)
        if verdict == "proved":
            self.resources.citable.own[statement] = theorem
        return theorem

"""What a search knows, and how hard it may try."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.rules import Step, steps_of
from ...kernel.terms import INDIVIDUAL, REAL, Term, Type, var
from ...methods import METHODS, most_substantial
from ...tactics.propositional import Known, conclude
from ...tactics.smt import Z3
from ...tactics.steps import rule
from ...terms.evaluate import Evaluator
from ...terms.literals import flatten
from .incidents import record
from .job import Cited


class OutOfTime(Exception):
    pass


class Attempt(NamedTuple):
    """A row of the schedule. `run` and `when` take a context and a problem."""

    method: str | None  # None for a move that only hands the problem on to other methods
    run: Callable[[Context, Any], Step | None]
    when: Callable[[Context, Any], object] = lambda context, problem: True
    last: bool = False  # where it applies, no later row is tried


Kind = Literal["goal", "comparisons", "case", "sign", "named"]
Prover = Callable[["Context", Term], Step | None]
Schedule = Mapping[Kind, Sequence[Attempt]]
_T = TypeVar("_T")


@dataclass
class Search:
    """What is shared by all the goals of one job."""

    library: Mapping[str, Term]
    deadline: float
    z3: Z3
    prover: Prover
    schedule: Schedule
    cited: Sequence[Cited] = ()
    withheld: frozenset[str] | None = None
    catalogued: bool = False
    limited: bool = False
    most_effort: int = 3
    adviser: Z3 = field(default_factory=Z3)  # for nonlinear questions, beside the linear ones
    proofs: dict[Term, list[Step]] = field(default_factory=dict)
    failures: set[object] = field(default_factory=set)
    open: set[object] = field(default_factory=set)  # the goals that are being proved
    conditions: set[Term] = field(default_factory=set)  # facts that only say what has a value
    impossible: set[Term] = field(default_factory=set)  # formulas of which Z3 finds no model
    evaluators: dict[tuple[Term, ...], Evaluator] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)
    tried: set[str] = field(default_factory=set)
    credits: dict[Step, str] = field(default_factory=dict)  # the label of the method behind each
    guessed_by: str | None = None  # and of that behind the latest candidate for a counterexample

    def tick(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def credit(self, method: str | None, step: Step | None) -> Step | None:
        if method and step:
            self.credits.setdefault(step, METHODS[method].label)
        return step

    def found_by(self, proof: Step) -> str:
        return most_substantial(map(self.credits.get, steps_of(proof)))

    def guesses(self, method: str, candidates: Iterable[_T]) -> Iterator[_T]:
        self.tried.add(method)
        for each in candidates:
            self.guessed_by = METHODS[method].label
            yield each

    def statement(self, name: str) -> Term | None:
        """A library lemma, unless a sheet withholds it or the library has yet to prove it."""
        absent = name and name not in self.library
        if absent and self.withheld is not None and name not in self.withheld:
            record("fault", f"the library has no lemma `{name}`")
        return self.library.get(name)

    def lemma(self, name: str, *values: Term) -> list[Step]:
        """An instance of a library lemma, if it may be used."""
        statement = self.statement(name)
        return [] if statement is None else [rule("lemma", statement, values)]


@dataclass(frozen=True)
class Context:
    """Some facts. A proof in a context is a step whose clause holds its goal and their opposites.

    `effort` bounds each method by counts and never by the clock, so that a search that ends in
    time gives the same certificate on every run. `depth` is how many more times a goal may be
    traded for others. A `side` goal is one of many small ones, and gets the quick methods alone.
    """

    search: Search
    facts: Mapping[Term, None] = field(default_factory=dict)
    effort: int = 0
    depth: int = 3
    reserve: tuple[Term, ...] = ()  # facts for the assumptions of lemmas, and for nothing else
    focus: frozenset[Term] = frozenset()  # the facts that deny the goal
    side: bool = False
    evaluating: bool = True
    calculus: bool = True
    method: str | None = None  # "squares" or "products", where a step asks for one by name
    variables: int = 0
    opened: frozenset[Term] = frozenset()

    def assume(self, *formulas: Term) -> Context:
        return replace(self, facts={**self.facts, **dict.fromkeys(flatten(formulas))})

    def only(self, facts: Iterable[Term]) -> Context:
        return replace(self, facts=dict.fromkeys(facts))

    def fresh(self, type_: Type) -> tuple[Context, Term]:
        name = f"{'u' if type_ == INDIVIDUAL else 'x'}#{self.variables + 1}"
        return replace(self, variables=self.variables + 1), var(name, type_)

    def named(self, parts: Iterable[Term]) -> tuple[Context, dict[Term, Term]]:
        """A fresh real variable for each of some terms."""
        inner, names = self, {}
        for part in dict.fromkeys(parts):
            inner, names[part] = inner.fresh(REAL)
        return inner, names

    def deeper(self) -> Context:
        return replace(self, depth=self.depth - 1)

    def aside(self, effort: int = 0) -> Context:
        return replace(self, side=True, effort=min(effort, self.effort))

    def patient(self) -> Context:
        """With more effort than the first pass has, for a small goal that a proof hangs on."""
        return replace(self, effort=max(self.effort, 1))

    def prove(self, goal: Term) -> Step | None:
        return self.search.prover(self, goal)

    def solve(self, kind: Kind, problem: object, only: str | None = None) -> Step | None:
        """Try the schedule's rows for a kind of problem, or one method's, until one succeeds."""
        for method, run, when, last in self.search.schedule[kind]:
            applies = False
            with suppress(Rejected):  # too large for the kernel, or a guess that it does not accept
                applies = only in (None, method) and bool(when(self, problem))
                self.search.tried.update([method] if applies and method else [])
                if applies and (step := run(self, problem)):
                    return self.search.credit(method, step)
            if applies and last:
                break
            if applies:
                self.search.tick()
        return None

    def prove_all(self, goals: Iterable[Term]) -> list[Step] | None:
        steps = []
        for goal in goals:
            if (step := self.prove(goal)) is None:
                return None
            steps.append(step)
        return steps

    def discharge(self, steps: Sequence[Step]) -> Step | None:
        """The last literal of a lemma's instance, by proving the premises before it."""
        for step in steps:
            premises = self.prove_all(map(negate, reversed(step.clause[:-1])))
            if premises is not None:
                return self.conclude(step.clause[-1], step, *premises)
        return None

    def conclude(self, goal: Term, *known: Known | None, splits: int = 200) -> Step | None:
        """The goal from some steps, unless one of them is missing."""
        steps = [each for each in known if each is not None]
        drawn = [each for each in self.reserve if any(negate(each) in s.clause for s in steps)]
        facts = [*self.facts, *drawn]
        return conclude([goal], steps, facts, splits=splits) if len(steps) == len(known) else None

    def recall(self, goal: Term) -> Step | None:
        for step in self.search.proofs.get(goal, ()):
            if all(part is goal or negate(part) in self.facts for part in step.clause):
                return step
        return None

    @cached_property
    def key(self) -> object:
        return frozenset(self.facts), self.effort, self.depth, self.side, self.calculus, self.method

    @cached_property
    def universe(self) -> tuple[Term, tuple[Term, ...]] | None:
        """A fact that lists every individual, and that list."""
        for fact in self.facts:
            if fact.op == "forall" and fact.args[0].data == INDIVIDUAL:
                cases = fact.args[0].args[0]
                equations = cases.args if cases.op == "or" else (cases,)
                if equations and all(
                    each.op == "eq" and each.args[0].op == "bound" and each.args[1].op == "var"
                    for each in equations
                ):
                    return fact, tuple(each.args[1] for each in equations)
        return None

"""The order in which a statement is attacked: proof and counterexample in turn, each harder."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ..kernel.limits import Rejected
from ..kernel.logic import negate
from ..kernel.meaning import scope_of, sequent
from ..kernel.rules import Step
from ..kernel.terms import FALSE, FOLDS, TRUE, Term, apply, make, subterms
from ..kernel.theorems import Model, obligation
from ..methods import GIVEN, NAMEABLE
from ..tactics.propositional import conclude
from ..tactics.smt import Z3
from ..tactics.steps import instance, instances_along, rule
from ..tactics.writer import Writer
from ..terms.algebraic import varying_roots
from ..terms.literals import body_at, flatten
from ..terms.parts import MANY, as_written, unknowns_in
from ..terms.pieces import exponent_of
from .core.context import Context, OutOfTime, Search
from .core.incidents import record
from .core.job import Answer, Job, Stopped
from .counterexamples.finite import assignments, quick_assignments
from .logic.induction import induct
from .prover import by_name, prove
from .schedule import SCHEDULE

_EFFORT_WITHOUT_DOUBTS = 2
_SEVERAL = 3  # unknowns, or roots
_LONG_EXPANSION = 20  # the unknowns times the highest power


def _at_witnesses(context: Context, goal: Term, witnesses: Sequence[Term]) -> Step | None:
    body = body_at(goal, witnesses[0])
    *guard, inner = flatten([body]) if witnesses[1:] else [body]
    last = _at_witnesses(context, inner, witnesses[1:]) if witnesses[1:] else context.prove(body)
    return context.conclude(goal, instance(goal, witnesses[0]), last, *map(context.prove, guard))


class Strategy:
    """Answers one job, by a pass of the schedule and a hunt for a counterexample at each effort."""

    def __init__(self, job: Job, report: Callable[[Answer], None]) -> None:
        self.job, self.report, self.answer = job, report, Answer()
        self.stated = sequent(job.statement)
        self.search = Search(
            job.library,
            time.monotonic() + job.seconds,
            Z3(),
            prove,
            SCHEDULE,
            job.cited,
            job.withheld,
            job.catalogued,
            job.limited,
            job.effort,
        )
        self.tiers = list(dict.fromkeys([*job.tiers, self.stated.hypotheses]))
        scope = scope_of(job.statement.args[0])
        conditions = [scope.meaning(each).defined for each in job.statement.args[1].args]
        self.search.conditions.update(flatten([*conditions, self.stated.defined]))
        self.firm = self.stated.hypotheses if job.firm is None else job.firm
        self.defined: Step | None = None
        self.firmly_defined = False
        self.claim: Step | None = None
        self.undefined = False

    def run(self) -> Answer:
        try:
            for effort in range(self.job.effort + 1):
                if any(self._tried(stage, effort) for stage in self._stages(effort)):
                    self.answer.settled = True
                    break
                self.answer.hard = True
                self._report()
        except OutOfTime:
            self.answer.stopped = Stopped.TIME
        finally:
            self.search.z3.close()
            self.search.adviser.close()
        self._take_notes()
        return self.answer

    def _take_notes(self) -> None:
        self.answer.remarks = list(self.search.remarks.values())
        self.answer.tried = frozenset(self.search.tried)

    def _report(self) -> None:
        """Send what is known so far, as the worker may be stopped before it ends."""
        self._take_notes()
        self.report(self.answer)

    def _tried(self, stage: Callable[[Context], bool], effort: int) -> bool:
        """One method's failure does not stop the others."""
        try:
            return stage(Context(self.search, effort=effort))
        except (OutOfTime, MemoryError):
            raise
        except Rejected as error:
            self.answer.stopped = Stopped.SIZE
            self.search.remarks["a limit"] = f"The kernel says: {error}"
        except Exception as error:
            traceback.print_exc()
            record("fault", traceback.format_exc())
            self.answer.stopped = Stopped.FAULT
            self.search.remarks["a fault"] = (
                f"One method failed with {type(error).__name__}, "
                "which is a fault in metricfair-sym and says nothing of the claim"
            )
            self._report()
        return False

    def _stages(self, effort: int) -> Sequence[Callable[[Context], bool]]:
        if self.job.model is not None:
            return [self._given_model]
        if self.job.shared and self.answer.hard:
            return [self._proof]
        if self.stated.claim is FALSE and not self.job.tiers:  # can the assumptions be met?
            wide = not effort and len(self.stated.variables) >= MANY
            return [*[self._quick_counterexample] * wide, self._counterexample, self._proof]
        if not self.job.proving:
            return [self._counterexample]
        if not effort and self._is_slow_to_fail():
            return [self._quick_counterexample, self._proof, self._counterexample]
        # A search for the proof of a false claim about sums can take all the time.
        folded = any(each.op in FOLDS for each in subterms(self.stated.claim))
        if effort <= 1 and folded and not self.job.tiers:
            return [self._counterexample, self._proof]
        return [self._proof, self._counterexample]

    def _is_slow_to_fail(self) -> bool:
        """Whether the first pass may take all the time, if the claim is false."""
        claim = self.stated.claim
        unknowns = len(unknowns_in(claim))
        if unknowns >= MANY:
            return not self.job.tiers
        if unknowns < _SEVERAL or any(each.op in FOLDS for each in subterms(claim)):
            return False
        powers = [exponent_of(each) or 0 for each in subterms(claim) if each.mask]
        return len(varying_roots(claim)) >= _SEVERAL or unknowns * max(powers) >= _LONG_EXPANSION

    def _found(self, verdict: str, proof: Step, by: str | None, model: Model | None = None) -> None:
        writer = Writer()
        writer.add("found", verdict, self.job.statement, proof, model or Model())
        self.answer.certificate, self.answer.found_by = writer.text(), by
        self._report()

    # Proofs

    def _proof(self, context: Context) -> bool:
        stated = self.stated
        if not self.firmly_defined:
            self.firmly_defined = self._has_a_value(context, self.firm)
        if self.defined is None and self.firm != stated.hypotheses:
            self._has_a_value(context, stated.hypotheses)
        guesses = [] if self.job.lead is None or self.claim else [(0, self.job.lead)]
        for position, tier in [*guesses, *enumerate(self.tiers)]:
            given = [*tier, stated.defined]
            reserve = [*(self.job.firm or ())] if self.job.cited else []
            inner = replace(context, reserve=tuple(flatten(reserve))).assume(*given)
            step = self._as_asked(inner, stated.claim)
            if step := step and conclude([stated.claim], [step], [*given, *reserve]):
                self.claim, self.tiers = step, self.tiers[:position]
                self.answer.first_tier = position == 0
                break
        if not (self.defined and self.claim):
            return self.undefined and self.claim is not None
        parts = [*[negate(each) for each in stated.hypotheses], stated.conclusion]
        # A hypothesis that neither half uses must not slip into the join, and be blamed for it.
        halves = {*self.defined.clause, *self.claim.clause, stated.conclusion}
        needed = [each for each in parts if each in halves or not self.job.tiers]
        used = conclude(needed, [self.defined, self.claim])
        # The claim's own proof is kept as the last premise, to show which hypotheses it used.
        self._found(
            "proved",
            rule("logic", used.clause if used else tuple(parts), (self.defined, self.claim)),
            self.search.found_by(self.defined if stated.claim is TRUE else self.claim),
        )
        # The facts that a step names are worth a longer search. So, for a while, is doing without
        # a step that is in doubt, unless this is the goal that those steps lead up to.
        patient = self.job.lead is None and context.effort < _EFFORT_WITHOUT_DOUBTS
        as_written = [tier for tier in self.tiers[:1] if tier != self.job.firm or patient]
        self.tiers = [tier for tier in as_written if not self._refutable(context, tier)]
        return not self.tiers and (self.firmly_defined or not patient)

    def _has_a_value(self, context: Context, hypotheses: Sequence[Term]) -> bool:
        step = self._as_asked(context.assume(*hypotheses), self.stated.defined)
        step = step and conclude([self.stated.defined], [step], hypotheses)
        self.defined = step or self.defined
        return step is not None

    def _as_asked(self, context: Context, goal: Term) -> Step | None:
        """Prove the claim, or that it has a value, with the instances and the method of the job."""
        name, arguments = self.job.method or ("", ())
        if goal is TRUE:
            return context.prove(goal)
        if name == "witness" and goal is self.stated.claim:
            return self.search.credit("witness", _at_witnesses(context, goal, arguments))
        if name in NAMEABLE and goal is self.stated.claim:
            return by_name(context, goal, name, arguments)
        if name == "induction":
            predicate, at = arguments
            counted = induct(
                context, predicate, at, flatten(fact for fact, _ in self.job.instances)
            )
            self.search.credit("induction", counted)
            return context.conclude(
                goal, counted, counted and context.assume(apply(predicate, at)).prove(goal)
            )
        known = [
            step
            for fact, values in self.job.instances
            for part in flatten([fact])
            if part in context.facts
            for step in instances_along(part, values)
        ]
        if known and (step := context.conclude(goal, *known, splits=20)):
            return step
        outright = [step.clause[-1] for step in known if negate(step.clause[0]) in context.facts]
        informed = context.assume(*[make("or", *step.clause) for step in known], *outright)
        return context.conclude(goal, informed.prove(goal), *known)

    def _refutable(self, context: Context, hypotheses: Sequence[Term]) -> bool:
        """Whether the claim seems not to follow from these hypotheses alone."""
        formula = make("and", *hypotheses, self.stated.defined, negate(self.stated.claim))
        found = next(assignments(context, self.stated.variables, formula), None)
        return found is not None and not self.job.cited

    # Counterexamples

    def _counterexample(self, context: Context) -> bool:
        stated = self.stated
        fails = make("and", *stated.hypotheses, stated.defined, negate(stated.claim))
        lacks = make("and", *stated.hypotheses, negate(stated.defined))
        if self.claim is None and self._certify(context, "refuted", self._models(context, fails)):
            return True
        if not (self.defined or self.undefined or stated.defined is TRUE):
            self.undefined = self._certify(context, "undefined", self._models(context, lacks))
        holds = self.claim is not None or self._impossible(fails)
        self.answer.plausible = holds and (self.defined is not None or self._impossible(lacks))
        self._report()
        return self.undefined and (holds or context.effort >= 2)

    def _quick_counterexample(self, context: Context) -> bool:
        """A look at sampled points, which costs little beside a search for a proof that fails."""
        stated = self.stated
        fails = make("and", *stated.hypotheses, stated.defined, negate(stated.claim))
        found = quick_assignments(context, stated.variables, fails)
        models = (Model((), tuple(map(as_written, each.values))) for each in found)
        return self._certify(context, "refuted", models)

    def _impossible(self, formula: Term) -> bool:
        plain = all(each.op not in ("app", "lam") for each in subterms(formula))
        return plain and formula in self.search.impossible

    def _models(self, context: Context, formula: Term) -> Iterator[Model]:
        for found in islice(assignments(context, self.stated.variables, formula), 6):
            yield Model(found.individuals, tuple(as_written(value) for value in found.values))

    def _given_model(self, context: Context) -> bool:
        return self._certify(context, "refuted", iter([self.job.model or Model()]))

    def _certify(self, context: Context, verdict: str, models: Iterator[Model]) -> bool:
        for model in models:
            found_by = GIVEN if self.job.model else self.search.guessed_by
            try:
                hypotheses, goal = obligation(verdict, self.job.statement, model)
            except Rejected:
                continue
            known = [
                rule("lemma", each.statement, model.individuals)
                for each in self.job.cited
                if self.job.model
            ]
            inner = context.assume(*hypotheses)
            proofs = [inner.discharge([step]) for step in known]
            inner = inner.assume(*[step.clause[-1] for step in known])
            efforts = [context.effort] if self.job.model else range(2 + (context.effort > 1))
            for effort in efforts:
                step = replace(inner, effort=effort).prove(goal)
                if step := context.only(hypotheses).conclude(goal, step, *proofs):
                    self._found(verdict, step, found_by, model)
                    return True
        return False

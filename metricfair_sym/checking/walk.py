"""Checking a written proof step by step, so that one slip neither hides nor multiplies others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ..kernel.limits import Overdue, Rejected
from ..kernel.meaning import sequent
from ..kernel.rules import Step
from ..kernel.terms import FALSE, make
from ..kernel.theorems import Theorem
from ..language.plan import Block, Claim, Fact, Lemma, Premises
from ..language.sheet_limits import Limits
from ..methods import STORED, most_substantial
from ..search.core.job import Answer
from ..tactics.propositional import conclude
from ..tactics.steps import rule
from ..terms.named import statement
from .advice import Adviser
from .assemble import CoreFacts, assemble
from .clock import untimed
from .counterexample import Counterexample
from .decide import Decider, Finding
from .holes import Hole
from .narrowing import FREE_SHARE, Narrowing
from .nearby import FEW, SIZES
from .opinion import second_opinion
from .results import FAILED, Result, StepResult, Verdict
from .sheet_steps import beyond_limits, least_excess
from .step_prover import WRITTEN, StepProver

_TASKS = {
    "value": "this must have a value",
    "witness": "the witness must be of its sort",
    "obtain": "such values must exist",
    "cases": "the cases must cover every possibility",
    "wlog": "the other case must follow from this one",
    "qed": "what is left of the goal must follow",
    "join": "the goal must follow from the steps above",
}
_WEAKER = {"lt": ("le",), "gt": ("ge",), "eq": ("le", "ge")}
_CHAINS_WITH = {"le": {"eq", "le", "lt"}, "ge": {"eq", "ge", "gt"}}
_SIGNS = {"le": "<=", "ge": ">=", "lt": "<", "gt": ">", "eq": "="}


def listed(things: Iterable[object]) -> str:
    *first, last = dict.fromkeys(map(str, things))
    return f"{', '.join(first)} and {last}" if first else last


class Walk:
    """One pass over a written proof, which decides each step and tracks what each rests on."""

    def __init__(
        self,
        lemma: Lemma,
        decider: Decider,
        adviser: Adviser,
        root: Block,
        result_of: Callable[[Lemma], Result],
        hear: Callable[[StepResult], None] | None = None,
    ) -> None:
        self.lemma, self.decider, self.root, self.result_of = lemma, decider, root, result_of
        self.adviser, self.hear = adviser, hear
        self.prover = StepProver(lemma, decider, root)
        self.narrowing = Narrowing(self.prover, root)
        self.proofs: dict[Fact, Step] = {}
        self.parts: list[StepResult] = []
        self.written: list[StepResult] = []
        self.unproved_lemmas: list[Lemma] = []
        self._mended: dict[Fact, str] = {}  # the relation that a hint has offered for a step
        self._drawn_on: dict[Fact, Premises] = {}  # what its proof had at hand

    def run(self) -> Step | None:
        self._block(self.root)
        return self.proofs.get(self.root.fact)

    # Blocks

    def _block(self, block: Block) -> None:
        first, written = len(self.parts), len(self.written)
        for item in block.body:
            self._block(item) if isinstance(item, Block) else self._claim(item)
        inside = [part for part in self.parts[first:] if part.verdict != "proved"]
        result = StepResult(block.fact.place, "proved")
        if all(item.fact in self.proofs for item in block.body):
            try:
                self.proofs[block.fact] = self._assembled(block)
                result.found_by = most_substantial(part.found_by for part in self.parts[first:])
            except Rejected as error:
                result = StepResult(block.fact.place, "unknown", str(error))
                self.parts.append(result)
                self.prover.blame[block.fact] = (block.fact,)
        else:
            result.verdict = "unknown" if any(part.beyond for part in inside) else "proved"
            causes = [
                cause for item in block.body for cause in self.prover.blame.get(item.fact, ())
            ]
            causes += [part.claim.fact for part in inside if part.claim and part.verdict in FAILED]
            if causes:
                self.prover.blame[block.fact] = tuple(dict.fromkeys(causes))
                result = StepResult(
                    block.fact.place, "unknown", f"its proof fails at {listed(causes)}"
                )
        if block.written:
            if inside and not any(is_slip(part) for part in inside):
                try:
                    result = self._false_anyway(block, first, result)
                except Overdue:
                    self.decider.overdue()
            self.written.insert(written, result)

    @untimed()
    def _assembled(self, block: Block) -> Step:
        if len(block.inner.facts) > FEW:
            needed = [fact for item in block.body for fact in self._drawn_on[item.fact].facts]
            needed += [*block.supposed, *block.scope.facts[-1:]]
            near = self.narrowing.nearby.select(block.inner, [block.fact.formula], needed, SIZES[1])
            self._drawn_on[block.fact] = inner = block.inner._replace(facts=near.facts)
            with suppress(Rejected):
                return assemble(replace(block, inner=inner), self.proofs)
        self._drawn_on[block.fact] = block.inner
        return assemble(block, self.proofs)

    def _false_anyway(self, block: Block, first: int, otherwise: StepResult) -> StepResult:
        """A `have` whose proof does not close may be false itself, and then that is the fault."""
        claim = Claim(block.fact, "have", block.scope)
        finding = self.prover.ask(claim, claim.fact.formula, "counterexample", proving=False)
        if finding.verdict not in FAILED:
            return otherwise
        failed = self._failed(claim, finding)
        self.parts[first:] = [*[p for p in self.parts[first:] if p in self.written], failed]
        return failed

    # Claims

    def _claim(self, claim: Claim) -> None:
        self.prover.left -= 1
        clock, before = self.decider.clock, self.decider.clock.left
        try:
            result = self._decide(claim)
        except Overdue:
            self.prover.granted.discard(claim.fact)  # its fault is not reported, so it is in doubt
            result = StepResult(claim.fact.place, "unknown", self.decider.overdue().reason)
        if claim.fact in self._drawn_on:
            free = before - clock.left if result.found_by == STORED else FREE_SHARE * clock.timeout
            clock.set(min(before, clock.left + free))
        result.claim, result.scope = claim, self._drawn_on.get(claim.fact)
        if result.verdict != "proved" and claim.kind in _TASKS and result.message != "":
            result.message = f"{_TASKS[claim.kind]}: {result.message}"
        # A step beyond the limits is true all the same, so later steps are judged on their own.
        certain = result.verdict == "proved" or (result.theorem and result.beyond)
        if not certain and claim.fact not in self.prover.granted:
            self.prover.blame.setdefault(claim.fact, (claim.fact,))
        self.parts.append(result)
        self.written += [result] if claim.kind in WRITTEN else []
        if self.hear:
            with untimed():
                self.hear(result)

    def _decide(self, claim: Claim) -> StepResult:
        fact, place = claim.fact, claim.fact.place
        if claim.is_hole:
            hole = Hole.at(claim, self.prover.facts(claim.scope))
            return StepResult(place, "unknown", "\n".join(hole.lines()), hole=hole)
        lead = [each.source for each in claim.lead if isinstance(each.source, Fact)]
        if doubts := [cause for each in lead for cause in self.prover.blame.get(each, ())]:
            self.prover.blame[fact] = tuple(dict.fromkeys(doubts))
            return StepResult(place, "unknown")
        if _is_routine(claim) and self._by_logic(next(self.narrowing.narrowed(claim), claim)):
            return self._logical(fact)
        lemmas = [each.source for each in claim.by or () if isinstance(each.source, Lemma)]
        if barred := [f"`{each.name}`" for each in lemmas if not self._may_cite(each)]:
            return beyond_limits(claim, [f"it cites {listed(barred)}, which no `cite` line lists"])
        lemmas = [self.lemma.relying_on(each) for each in lemmas]
        if unproved := [each for each in lemmas if self.result_of(each).verdict != "proved"]:
            self.unproved_lemmas += unproved
            finding = self.prover.ask(
                claim, fact.formula, "counterexample", proving=False, effort=1
            )
            if finding.verdict in FAILED:
                return self._failed(claim, finding)
            return StepResult(place, "unknown", cites_unproved(unproved))
        return self._follows(claim)

    def _by_logic(self, claim: Claim) -> bool:
        goal = CoreFacts(claim.scope.declarations).conclusion(claim.fact)
        firm = self.prover.hypotheses(claim, self.prover.firm(self.prover.facts(claim.scope)))
        lead = [each for each in claim.lead if isinstance(each.source, Fact)]
        if step := conclude([goal], [], firm, splits=2 * len(lead)):
            self.proofs[claim.fact], self._drawn_on[claim.fact] = step, claim.scope
        return step is not None

    def _logical(self, fact: Fact) -> StepResult:
        return StepResult(fact.place, "proved", proof=self.proofs[fact], found_by="logic")

    def _follows(self, claim: Claim) -> StepResult:
        if near := self.narrowing.find(claim):
            return self._concluded(*near)
        if self.narrowing.long and _is_routine(claim) and self._by_logic(claim):
            return self._logical(claim.fact)
        return self._concluded(claim, self.prover.prove(claim, claim.fact.formula))

    def _concluded(self, claim: Claim, finding: Finding) -> StepResult:
        fact, place = claim.fact, claim.fact.place
        if finding.verdict in FAILED:
            return self._failed(claim, finding)
        if finding.theorem is None and self.lemma.limits and not finding.answer.stopped:
            remarks = finding.answer.remarks
            return beyond_limits(claim, ["the search that it allows finds no proof", *remarks])
        if finding.theorem is None:
            known = [each.formula for each in self.prover.facts(claim.scope)]
            stated = statement(claim.scope.declarations, known, fact.formula)
            message, steps = self.adviser.advise(finding, stated, claim.lets, 1 / 4)
            return StepResult(place, finding.verdict, message, next_steps=steps)
        if self.lemma.limits:
            return self._within(self.lemma.limits, claim, finding.theorem, finding.answer)
        return self._proved(claim, finding.theorem, finding.answer)

    def _may_cite(self, cited: Lemma) -> bool:
        return self.lemma.lists(cited) or self.lemma.is_beside(cited)

    def _within(self, limits: Limits, claim: Claim, theorem: Theorem, answer: Answer) -> StepResult:
        """The verdict on a step of a sheet, whose certificate must keep to the limits."""
        theorem, answer, over = least_excess(self.prover, limits, claim, theorem, answer)
        result = self._proved(claim, theorem, answer)
        if result.verdict != "proved" or not over:
            return result
        del self.proofs[claim.fact]
        return beyond_limits(claim, over, theorem)

    def _in_doubt(self, claim: Claim, theorem: Theorem) -> bool:
        if causes := self.prover.doubts(claim, theorem):
            self.prover.blame[claim.fact] = tuple(dict.fromkeys(causes))
        return bool(causes)

    def _proved(self, claim: Claim, theorem: Theorem, answer: Answer) -> StepResult:
        place, self._drawn_on[claim.fact] = claim.fact.place, claim.scope
        if self.narrowing.long:
            self.narrowing.nearby.note_used(self.prover.used_beyond(claim, theorem.proof, ()))
        if self._in_doubt(claim, theorem):
            causes = _not_proved(self.prover.blame[claim.fact])
            hedge = "as far as the search can tell, " if claim.by is None else ""
            return StepResult(place, "unknown", f"{hedge}it follows only from {causes}")
        if not answer.first_tier and claim.by is not None:
            missing = self.prover.used_beyond(
                claim, theorem.proof.premises[-1], self.prover.named(claim)
            )
            if missing:
                message = "it holds, but was not shown from what `by` names; it also uses "
                return StepResult(place, "unknown", message + listed(missing), missing=missing)
        self.proofs[claim.fact] = rule(
            "lemma", theorem.statement, sequent(theorem.statement).variables
        )
        return StepResult(place, "proved", theorem=theorem, found_by=answer.found_by)

    def _failed(self, claim: Claim, finding: Finding) -> StepResult:
        fact, theorem = claim.fact, finding.theorem
        verdict: Verdict = "undefined" if fact.formula.op == "defined" else finding.verdict
        message = "it has no value here" if verdict == "undefined" else "it is false here"
        if fact.formula.op == "defined":
            self.prover.granted.add(fact)
        elif verdict == "undefined":
            self.prover.granted.add(fact)
            condition = make("defined", fact.formula)
            again = self.prover.prove(claim, fact.formula, condition)
            if again.theorem and again.verdict == "proved":
                self._in_doubt(claim, again.theorem)
                message += "; it holds wherever it has one"
            else:
                self.prover.blame[fact] = (fact,)
        else:
            self.prover.blame[fact] = (fact,)
            message += self._mend(claim)
            if (
                self.prover.left
                and self.prover.ask(claim, FALSE, "instance", fact.formula, effort=1).verdict
                == "proved"
            ):
                self.prover.dropped.add(fact)
        failure = Counterexample(theorem, claim.lets) if theorem else None
        result = StepResult(
            fact.place, verdict, message, failure, claim, theorem, found_by=finding.answer.found_by
        )
        if fact in self._mended:
            result.mended = _SIGNS[fact.formula.op], _SIGNS[self._mended[fact]]
        if theorem:
            second_opinion(theorem, result.found_by).note_on(result)
        return result

    def _mend(self, claim: Claim) -> str:
        formula = claim.fact.formula
        real = claim.kind in WRITTEN and formula.op in _WEAKER and formula.args[0].type == "real"
        beside = {self._mended.get(each, each.formula.op) for each in self._chain(claim)}
        near = (
            [claim, *self.narrowing.narrowed(claim)][-1] if len(claim.scope.facts) > FEW else claim
        )
        for op in _WEAKER[formula.op] if real else ():
            if not beside <= _CHAINS_WITH[op]:
                continue
            if (
                self.prover.ask(near, make(op, *formula.args), "mended", effort=1).verdict
                == "proved"
            ):
                self._mended[claim.fact] = op
                return f"; with `{_SIGNS[op]}` for `{_SIGNS[formula.op]}` it holds"
        return ""

    def _chain(self, claim: Claim) -> list[Fact]:
        """The links of the `calc` that a claim is in, if it is in one."""
        for join in self.root.claims() if claim.kind == "link" else ():
            links = [each.source for each in join.lead if isinstance(each.source, Fact)]
            if join.kind == "join" and join.fact.formula.op != "defined" and claim.fact in links:
                return links
        return []


def _is_routine(claim: Claim) -> bool:
    """The author did not write it, so logic alone may give it."""
    return claim.kind not in WRITTEN and claim.by is None


def is_slip(part: StepResult) -> bool:
    """A fault in what the author wrote, as against a goal that turns out not to follow."""
    return part.verdict in FAILED and not (
        part.claim and part.claim.kind in ("qed", "join", "wlog")
    )


def _not_proved(things: Sequence[object]) -> str:
    return f"{listed(things)}, which {'are' if len({*map(str, things)}) > 1 else 'is'} not proved"


def cites_unproved(lemmas: Sequence[Lemma]) -> str:
    within = " within the sheet's limits" * any(each.limits for each in lemmas)
    return f"it cites {_not_proved([f'`{each.name}`' for each in lemmas])}{within}"

"""The verdict on one result."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..kernel.limits import Overdue, Rejected
from ..kernel.logic import negate
from ..kernel.meaning import sequent
from ..kernel.printing import show
from ..kernel.rules import Step
from ..kernel.terms import FALSE, Term, make
from ..kernel.theorems import Theorem
from ..language.plan import Block, Example, Lemma
from ..methods import most_substantial
from ..search.core.incidents import record
from ..search.core.job import Cited
from ..tactics.propositional import must_conclude
from ..tactics.steps import rule
from .advice import Adviser
from .clock import untimed
from .counterexample import Counterexample
from .decide import Decider, Finding
from .opinion import second_opinion
from .results import FAILED, Result, StepResult
from .step_prover import WRITTEN
from .store import Evidence
from .values import Given
from .walk import Walk, cites_unproved, is_slip, listed


def _lack(lemma: Lemma) -> str | None:
    """What an answer on a sheet leaves to the search, and may not."""
    if lemma.expected == "refuted":
        return None if lemma.counterexample else "the sheet asks for a `counterexample` of your own"
    return None if lemma.proof else "the sheet asks for a written proof"


def _is_empty(proof: Block) -> bool:
    return all(claim.kind not in (*WRITTEN, "witness", "obtain") for claim in proof.claims())


def _unsettled(given: Given, found: Finding) -> str:
    """Why values with no plain fault have no certificate."""
    if parts := given.undecided():
        reason = f"the search did not settle {listed(parts)}"
    else:
        reason = "they seem right, but no certificate was found"
    advice = "A `proof ... qed` after the values might help"
    return ". ".join([reason + found.why_stopped, *found.answer.remarks, advice])


class Judge:
    """Gives one result its verdict: by its written proof, its given values or a search."""

    def __init__(
        self,
        lemma: Lemma,
        decider: Decider,
        result_of: Callable[[Lemma], Result],
        hear: Callable[[StepResult], None] | None = None,
    ) -> None:
        self.decider, self.lemma, self.result_of = decider, lemma, untimed()(result_of)
        self.result, self.hear = Result(self.lemma), hear
        self.adviser = Adviser(lemma, decider)

    def run(self) -> Result:
        lemma, result = self.lemma, self.result
        try:
            with self.decider.clock.enforced():
                self._decide()
        except Overdue:
            reason = self.decider.overdue().reason
            result.message = result.message or ("" if result.theorem else reason)
        except Rejected as error:
            result.verdict, result.message, result.theorem = "unknown", str(error), None
        result.found_by = result.found_by if result.theorem else None
        result.timed_out |= self.decider.timed_out
        if result.timed_out and not result.theorem:
            record("timeout", f"the time ran out on {lemma.name}")
        faults = [step.theorem for step in result.steps if step.verdict in FAILED]
        stated = [each for each in [result.theorem, *faults] if each]
        result.findings += [
            *self.decider.evidence,
            *[Evidence(each, stated=True) for each in stated],
        ]
        return result

    def _decide(self) -> None:
        lemma, result = self.lemma, self.result
        if lemma.limits and (lack := _lack(lemma)):
            result.message = lack
        elif lemma.proof:
            self._written(lemma.proof)
        elif lemma.counterexample:
            self._supplied(lemma.counterexample)
        else:
            self._adopt(self._ask(lemma.statement, "statement", share=1 - self.adviser.held_share))
        if result.theorem and result.verdict == "proved":
            self._assumptions(result.theorem)

    def _ask(self, statement: Term, note: str, suffix: str = "", **asked: Any) -> Finding:
        return self.decider.decide(statement, lambda _: self.lemma.name + suffix, note, **asked)

    def _adopt(self, finding: Finding) -> None:
        result = self.result
        result.verdict, result.theorem = finding.verdict, finding.theorem
        result.found_by = finding.answer.found_by
        if finding.theorem is None:
            advice = self.adviser.advise(finding, self.lemma.statement, self.lemma.lets)
            result.message, result.next_steps = advice
        if finding.theorem and finding.verdict in FAILED:
            result.failure, result.satisfiable = (
                Counterexample(finding.theorem, self.lemma.lets),
                True,
            )
            second_opinion(finding.theorem, result.found_by).note_on(result)

    @untimed()
    def _theorem(self, verdict: str, proof: Step) -> Theorem:
        return Theorem(self.lemma.name, verdict, self.lemma.statement, proof, self.decider.citable)

    def _written(self, block: Block) -> None:
        result, stated = self.result, sequent(self.lemma.statement)
        walk = Walk(self.lemma, self.decider, self.adviser, block, self.result_of, self.hear)
        proof = walk.run()
        result.parts, result.steps = walk.parts, list(walk.written)
        failed = [part for part in walk.parts if part.verdict in FAILED]
        result.timed_out = any(self.result_of(each).timed_out for each in walk.unproved_lemmas)
        if proof is not None and self.lemma.limits and _is_empty(block):
            result.message = "the sheet asks for at least one `have`, `calc`, `take` or `obtain`"
            return
        if proof is not None:
            with untimed():
                proof = must_conclude([stated.conclusion], [proof], stated.hypotheses)
            result.verdict, result.theorem = "proved", self._theorem("proved", proof)
            result.found_by = most_substantial(part.found_by for part in walk.parts)
            return
        if not any(map(is_slip, failed)):
            finding = self._ask(self.lemma.statement, "counterexample", proving=False, effort=2)
            if finding.theorem and not walk.unproved_lemmas:
                self._adopt(finding)
                return
        open_ = [part for part in walk.parts if part.verdict != "proved" and part.message]
        result.steps += [part for part in walk.parts if part.beyond and part not in walk.written]
        if failed:
            result.verdict = "flawed"
            result.message = f"the proof fails at {listed(f'line {part.line}' for part in failed)}"
            result.steps += [part for part in failed if part not in walk.written]
            result.steps.sort(key=lambda step: step.line)
        elif walk.unproved_lemmas:
            result.message = cites_unproved(walk.unproved_lemmas)
        else:
            result.message = f"the proof is open at {listed(f'line {part.line}' for part in open_)}"
            self._assumptions(None)

    def _model(self, statement: Term, example: Example, suffix: str) -> Finding | Result:
        """Certify the author's values. Otherwise give a result that says what is at fault."""
        cited = []
        if example.argument:
            argued = self.result_of(example.argument)
            self.result.steps += argued.steps
            self.result.parts += argued.parts
            self.result.timed_out |= argued.timed_out
            self.result.findings += [each._replace(stated=False) for each in argued.findings]
            if argued.verdict != "proved":
                return argued
            cited.append(Cited(argued.name, example.argument.statement))
        note = "model " + ", ".join(show(each) for part in example.model for each in part)
        stored = self._ask(statement, note, suffix, searching=False)
        if stored.theorem:
            return stored
        given = Given(self.lemma, example.model, statement.args[2])
        if fault := given.fault():
            return Result(self.lemma, message=fault)
        *plainer, last = given.models()
        for model in plainer:
            found = self._ask(statement, note, suffix, share=0.5, model=model, cited=tuple(cited))
            if found.theorem:
                return found
        found = self._ask(statement, note, suffix, model=last, cited=tuple(cited))
        return found if found.theorem else Result(self.lemma, message=_unsettled(given, found))

    def _supplied(self, example: Example) -> None:
        found = self._model(self.lemma.statement, example, "")
        if isinstance(found, Result):
            self.result.verdict = "flawed" if found.verdict in ("flawed", *FAILED) else "unknown"
            self.result.message = "the values given are not shown to refute it: " + (
                found.message or "they do not"
            )
        else:
            self._adopt(found)

    def _assumptions(self, theorem: Theorem | None) -> None:
        """See whether the assumptions can be met. If they cannot, the result is vacuous."""
        result, stated = self.result, sequent(self.lemma.statement)
        if stated.claim is FALSE or not stated.hypotheses:
            result.satisfiable = None if theorem is None else stated.claim is not FALSE
            return
        if theorem and set(theorem.proof.clause) <= set(map(negate, stated.hypotheses)):
            self._vacuous(theorem.proof)
            return
        contradiction = make("statement", *self.lemma.statement.args[:2], FALSE)
        if self.lemma.instance:
            found = self._model(contradiction, self.lemma.instance, ".instance")
        else:
            found = self._ask(contradiction, "instance", ".instance", share=0.5, effort=2)
        if isinstance(found, Finding) and found.verdict == "proved":
            result.found_by = found.answer.found_by
            self._vacuous(rule("lemma", contradiction, stated.variables))
        elif isinstance(found, Finding) and found.verdict == "refuted":
            result.satisfiable = True
        elif isinstance(found, Result):
            result.message = "the instance given is not shown to meet the assumptions: " + (
                found.message or "it does not"
            )

    def _vacuous(self, proof: Step) -> None:
        result = self.result
        result.verdict, result.satisfiable, result.theorem = (
            "vacuous",
            False,
            self._theorem("vacuous", proof),
        )
        result.message = "the assumptions contradict each other"

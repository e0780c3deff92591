"""Checking a written proof step by step, so that one slip neither hides nor multiplies others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..kernel.limits import Rejected
from ..kernel.logic import literal
from ..kernel.meaning import sequent
from ..kernel.printing import show
from ..kernel.rules import Step
from ..kernel.terms import FALSE, Term, make
from ..kernel.theorems import Theorem
from ..language.named import statement
from ..language.plan import Block, Citation, Claim, Fact, Lemma, Scope
from ..search.derive import conclude, opposite, rule
from ..search.job import Cited
from .assemble import Reading, assemble
from .counterexample import Counterexample
from .decide import Decider, Finding
from .results import FAILED, StepResult, Verdict

WRITTEN = ("have", "link")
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
_SIGNS = {"le": "<=", "ge": ">=", "lt": "<", "gt": ">", "eq": "="}


def listed(things: Iterable[object]) -> str:
    *first, last = dict.fromkeys(map(str, things))
    return f"{', '.join(first)} and {last}" if first else last


class Walk:
    def __init__(
        self, name: str, decider: Decider, root: Block, verdict_of: Callable[[Lemma], str]
    ) -> None:
        self.name, self.decider, self.root, self.verdict_of = name, decider, root, verdict_of
        self.proofs: dict[Fact, Step] = {}
        self.blame: dict[Fact, tuple[Fact, ...]] = {}  # for a fact in doubt, the steps that fail
        self.dropped: set[Fact] = set()  # failed steps that contradict their context
        self.granted: set[Fact] = set()  # steps whose side condition is granted from there on
        self.parts: list[StepResult] = []
        self.written: list[StepResult] = []
        self.unproved_lemmas: list[Lemma] = []
        self._left = sum(1 for _ in root.claims())
        self._count = 0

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
                self.proofs[block.fact] = assemble(block, self.proofs)
            except Rejected as error:
                result = StepResult(block.fact.place, "unknown", str(error))
                self.parts.append(result)
                self.blame[block.fact] = (block.fact,)
        else:
            causes = [cause for item in block.body for cause in self.blame.get(item.fact, ())]
            causes += [part.claim.fact for part in inside if part.claim and part.verdict in FAILED]
            if causes:
                self.blame[block.fact] = tuple(dict.fromkeys(causes))
                result = StepResult(
                    block.fact.place, "unknown", f"its proof fails at {listed(causes)}"
                )
        if block.written:
            if inside and not any(is_slip(part) for part in inside):
                result = self._false_anyway(block, first) or result
            self.written.insert(written, result)

    def _false_anyway(self, block: Block, first: int) -> StepResult | None:
        """A `have` whose proof does not close may be false itself, and then that is the fault."""
        claim = Claim(block.fact, "have", block.scope)
        finding = self._ask(claim, claim.fact.formula, "counterexample", proving=False)
        if finding.verdict not in FAILED:
            return None
        self.parts[first:] = [part for part in self.parts[first:] if part in self.written]
        self.parts.append(self._failed(claim, finding))
        return self.parts[-1]

    # Claims

    def _facts(self, scope: Scope) -> list[Fact]:
        return [fact for fact in scope.facts if fact not in self.dropped]

    def _firm(self, facts: Iterable[Fact]) -> list[Fact]:
        return [fact for fact in facts if fact not in self.blame]

    def _hypotheses(self, claim: Claim, facts: Iterable[Fact]) -> tuple[Term, ...]:
        valued = [f for f in self._facts(claim.scope) if f not in self.blame or f in self.granted]
        return Reading(claim.scope.declarations).hypotheses(facts, valued)

    def _ask(self, claim: Claim, goal: Term, note: str, *extra: Term, **asked: Any) -> Finding:
        assumptions = [*[fact.formula for fact in self._facts(claim.scope)], *extra]
        stated = statement(claim.scope.declarations, assumptions, goal)
        self._count += 1
        own, line, count = self.name, claim.fact.place.line, self._count

        def name(verdict: str) -> str:
            return (
                f"{own}.line_{line}"
                if verdict in FAILED and goal is not FALSE
                else f"{own}.step_{count}"
            )

        return self.decider.decide(stated, name, note, 0.6 if self._left else 0.9, **asked)

    def _claim(self, claim: Claim) -> None:
        self._left -= 1
        result = self._decide(claim)
        result.claim = claim
        if result.verdict != "proved" and claim.kind in _TASKS and result.message != "":
            result.message = f"{_TASKS[claim.kind]}: {result.message}"
        if result.verdict != "proved" and claim.fact not in self.granted:
            self.blame.setdefault(claim.fact, (claim.fact,))
        self.parts.append(result)
        self.written += [result] if claim.kind in WRITTEN else []

    def _decide(self, claim: Claim) -> StepResult:
        fact, place = claim.fact, claim.fact.place
        reading = Reading(claim.scope.declarations)
        if claim.kind == "hole":
            return StepResult(place, "unknown", self._at_hole(claim))
        lead = [each.source for each in claim.lead if isinstance(each.source, Fact)]
        if doubts := [cause for each in lead for cause in self.blame.get(each, ())]:
            self.blame[fact] = tuple(dict.fromkeys(doubts))
            return StepResult(place, "unknown")
        if claim.kind not in WRITTEN and claim.by is None:
            firm = self._hypotheses(claim, self._firm(self._facts(claim.scope)))
            if step := conclude([reading.conclusion(fact)], [], firm, splits=2 * len(lead)):
                self.proofs[fact] = step
                return StepResult(place, "proved", proof=step)
        lemmas = [each.source for each in claim.by or () if isinstance(each.source, Lemma)]
        if unproved := [each for each in lemmas if self.verdict_of(each) != "proved"]:
            self.unproved_lemmas += unproved
            finding = self._ask(claim, fact.formula, "counterexample", proving=False, effort=1)
            if finding.verdict in FAILED:
                return self._failed(claim, finding)
            return StepResult(place, "unknown", cites_unproved(unproved))
        finding = self._prove(claim, fact.formula)
        if finding.verdict in FAILED:
            return self._failed(claim, finding)
        if finding.theorem is None:
            return StepResult(place, finding.verdict, finding.advice)
        return self._proved(claim, finding.theorem, finding.answer.first_tier)

    def _named(self, claim: Claim) -> list[Fact]:
        """The facts that a claim is meant to follow from."""
        named = [each.source for each in claim.by or ()]
        return [
            f for f in self._facts(claim.scope) if claim.by is None or f.background or f in named
        ]

    def _prove(self, claim: Claim, goal: Term, *extra: Term) -> Finding:
        reading, facts, named = (
            Reading(claim.scope.declarations),
            self._facts(claim.scope),
            self._named(claim),
        )
        granted = tuple(reading.meaning(each).value for each in extra)
        tiers = [
            (*self._hypotheses(claim, each), *granted)
            for each in (self._firm(named), self._firm(facts), named)
        ]
        lead = [f for f in facts if f.background or f in [each.source for each in claim.lead]]

        def values(citation: Citation) -> tuple[Term, ...]:
            return tuple(reading.meaning(each).value for each in citation.arguments)

        cited, instances = [], []
        for citation in (*(claim.by or ()), *claim.lead):
            source = citation.source
            if isinstance(source, Lemma):
                cited.append(Cited(source.name, source.statement, values(citation)))
            elif source not in self.dropped:
                instances += [(part, values(citation)) for part in reading.meaning(source.formula)]
        method = claim.method and (
            claim.method.name,
            tuple(reading.meaning(a).value for a in claim.method.arguments),
        )
        positions = [n for n, fact in enumerate(facts) if fact not in named or fact in self.blame]
        reasons = [
            f"{getattr(c.source, 'name', '')}({', '.join(map(show, c.arguments))})"
            for c in claim.by or ()
        ]
        note = " ".join(
            ["step", *map(str, positions), *reasons, claim.method.name if claim.method else ""]
        )
        return self._ask(
            claim,
            goal,
            note.strip(),
            *extra,
            tiers=tuple(tiers),
            firm=tiers[1],
            lead=self._hypotheses(claim, self._firm(lead)) if claim.lead else None,
            cited=tuple(cited),
            instances=tuple(instances),
            method=method,
        )

    def _used_beyond(self, claim: Claim, step: Step, allowed: Sequence[Fact]) -> list[Fact]:
        """The facts that a step's own clause shows it to have used, apart from those allowed."""
        reading = Reading(claim.scope.declarations)
        free = [*self._hypotheses(claim, allowed), reading.meaning(claim.fact.formula).defined]
        used = set(map(opposite, step.clause)) - set(map(literal, free))
        return [
            f
            for f in self._facts(claim.scope)
            if used & set(map(literal, reading.meaning(f.formula)))
        ]

    def _in_doubt(self, claim: Claim, theorem: Theorem) -> bool:
        doubtful = self._used_beyond(claim, theorem.proof, self._firm(self._facts(claim.scope)))
        if causes := [cause for each in doubtful for cause in self.blame.get(each, ())]:
            self.blame[claim.fact] = tuple(dict.fromkeys(causes))
        return bool(causes)

    def _proved(self, claim: Claim, theorem: Theorem, as_asked: bool) -> StepResult:
        place = claim.fact.place
        if self._in_doubt(claim, theorem):
            causes = listed(self.blame[claim.fact])
            return StepResult(
                place, "unknown", f"it follows only from {causes}, which is not proved"
            )
        if not as_asked and claim.by is not None:
            missing = self._used_beyond(claim, theorem.proof.premises[-1], self._named(claim))
            if missing:
                message = "it holds, but was not shown from what `by` names; it also uses "
                return StepResult(place, "unknown", message + listed(missing))
        self.proofs[claim.fact] = rule(
            "lemma", theorem.statement, sequent(theorem.statement).variables
        )
        return StepResult(place, "proved", theorem=theorem)

    def _failed(self, claim: Claim, finding: Finding) -> StepResult:
        fact, theorem = claim.fact, finding.theorem
        verdict: Verdict = "undefined" if fact.formula.op == "defined" else finding.verdict
        message = "it has no value here" if verdict == "undefined" else "it is false here"
        if fact.formula.op == "defined":
            self.granted.add(fact)
        elif verdict == "undefined":
            self.granted.add(fact)
            condition = make("defined", fact.formula)
            again = self._prove(claim, fact.formula, condition)
            if again.theorem and again.verdict == "proved":
                self._in_doubt(claim, again.theorem)
                message += "; it holds wherever it has one"
            else:
                self.blame[fact] = (fact,)
        else:
            self.blame[fact] = (fact,)
            message += self._mend(claim)
            if (
                self._left
                and self._ask(claim, FALSE, "instance", fact.formula, effort=1).verdict == "proved"
            ):
                self.dropped.add(fact)
        failure = Counterexample(theorem) if theorem else None
        return StepResult(fact.place, verdict, message, failure, claim, theorem)

    def _mend(self, claim: Claim) -> str:
        formula = claim.fact.formula
        real = claim.kind in WRITTEN and formula.op in _WEAKER and formula.args[0].type == "real"
        for op in _WEAKER[formula.op] if real else ():
            if self._ask(claim, make(op, *formula.args), "mended", effort=1).verdict == "proved":
                return f"; with `{_SIGNS[op]}` for `{_SIGNS[formula.op]}` it holds"
        return ""

    def _at_hole(self, claim: Claim) -> str:
        facts = [
            f"  {fact}: {show(fact.formula)}"
            for fact in self._facts(claim.scope)
            if not fact.background
        ]
        return "\n".join(
            [
                "this is a hole. The facts here are:",
                *facts,
                f"The goal is: {show(claim.fact.formula)}",
            ]
        )


def is_slip(part: StepResult) -> bool:
    """A fault in what the author wrote, as against a goal that turns out not to follow."""
    return part.verdict in FAILED and not (
        part.claim and part.claim.kind in ("qed", "join", "wlog")
    )


def cites_unproved(lemmas: Sequence[Lemma]) -> str:
    return f"it cites {listed(f'`{each.name}`' for each in lemmas)}, which is not proved"

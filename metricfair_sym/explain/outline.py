"""A written proof as a tree of steps, each with what its certificate says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ..checking.assemble import CoreFacts
from ..checking.identities import is_expansion
from ..checking.results import FAILED, Result, StepResult, Verdict
from ..checking.step_prover import WRITTEN
from ..checking.wording import Wording
from ..kernel.meaning import conjuncts, sequent
from ..kernel.terms import FALSE, ZERO, Term, make
from ..language.plan import Block, Claim, Fact, Lemma
from .algebra import goes_without_saying
from .model import ExplainedStep, Name, Premise, Sentence, joined
from .prose import Prose
from .reasons import reasons
from .usage import Citations, facts_used

_OPENINGS = {
    "witness": "The witness is of its sort: ",
    "obtain": "Such values exist: ",
    "cases": "The cases cover every possibility: ",
    "wlog": "The other case follows from this one: ",
    "qed": "Hence ",
    "join": "Together: ",
    "hole": "Left to prove: ",
}


def declarations_in_words(declarations: Sequence[Term]) -> Sentence:
    """`u, v : individual and k : nat`."""
    runs = groupby(declarations, lambda each: each.args[1])
    return joined(
        (*joined([(each.args[0],) for each in run], ", "), " : ", sort) for sort, run in runs
    )


def _heading(claim: Claim) -> Sentence:
    formula = claim.fact.formula
    if claim.method and claim.method.name == "induction":
        return "By induction on ", claim.method.arguments[-1], ": ", formula
    if claim.method and claim.method.name == "witness":
        witnesses = joined([(each,) for each in claim.method.arguments])
        return "Taking ", *witnesses, " gives ", formula
    if formula.op == "defined":
        return formula.args[0], " has a value"
    if formula is FALSE and claim.kind != "hole":
        return ("This is a contradiction",)
    return (_OPENINGS[claim.kind], formula) if claim.kind in _OPENINGS else (formula,)


def _roles(claim: Claim, block: Block) -> dict[Fact, Sentence]:
    """The words that open the blocks which a claim joins."""
    joins = [each.source for each in claim.lead if isinstance(each.source, Fact)]
    if claim.method and claim.method.name == "induction":
        k = claim.method.arguments[-1]
        return {
            joins[0]: ("Base case, ", make("eq", k, ZERO), ". "),
            joins[1]: ("Induction step. ",),
        }
    if claim.kind == "wlog":
        return {joins[0]: ("Without loss of generality. ",)}
    if any(isinstance(e, Claim) and e.kind == "cases" and e.fact in joins for e in block.body):
        return {fact: (f"Case {n}. ",) for n, fact in enumerate(joins[1:], 1)}
    return {}


def _cited(claim: Claim) -> list[Name]:
    sources = [each.source for each in claim.by or ()]
    names = [
        Name(each.label or "") if isinstance(each, Fact) else Name(each.name, result=True)
        for each in sources
    ]
    return [each for each in dict.fromkeys(names) if each.text]


def _conditions(formula: Term, claim: Claim) -> list[Term]:
    """What a formula in the scope of a claim needs in order to have a value."""
    meaning = CoreFacts(claim.scope.declarations).meaning(formula)
    needed = meaning.value if formula.op == "defined" else meaning.defined
    word = Wording(claim.scope.declarations, [formula], claim.lets)
    naturals = [each.args[0] for each in claim.scope.declarations if each.args[1].op == "nat"]
    worded = dict.fromkeys(map(word, conjuncts(needed)))
    return [each for each in worded if not goes_without_saying(each, naturals)]


def _worst(steps: Iterable[ExplainedStep]) -> Verdict:
    verdicts = {step.verdict for step in steps}
    if verdicts & {*FAILED, "flawed"}:
        return "flawed"
    return "proved" if verdicts <= {"proved"} else "unknown"


class Outline:
    """Arranges one result's written steps as a tree, and finds those that nothing rests on."""

    def __init__(self, result: Result, citations: Citations, prose: Prose) -> None:
        self.citations, self.prose = citations, prose
        self.parts = {part.claim.fact: part for part in result.parts if part.claim}
        self._judged = {step.place: step for step in result.steps}
        self.used: set[Fact] = set()  # by any step, shown or not
        self._rests_on: dict[Fact, list[Fact]] = {}
        self._written: dict[Fact, ExplainedStep] = {}
        self._expansions: set[Fact] = set()
        self._calc_lines: dict[Fact | Lemma, int] = {}  # by the first link of each `calc`
        self._commented = {result.line}
        self._roles: dict[Fact, Sentence] = {}

    def steps(self, block: Block) -> list[ExplainedStep]:
        self._rests_on[block.fact] = [block.body[-1].fact, *filter(None, [block.obtained])]
        self._rests_on[block.fact] += [item.fact for item in block.body if item.fact.background]
        for item in block.body:
            if isinstance(item, Claim):
                self._roles |= _roles(item, block)
                if item.kind == "join" and item.lead and not item.method:
                    self._calc_lines[item.lead[0].source] = item.fact.place.line
        return [step for item in block.body for step in self._item(item)]

    def mark_idle(self, root: Block) -> None:
        needed = [root.fact]
        for fact in needed:
            needed += self._rests_on.pop(fact, [])
        for fact in self._written.keys() - needed:
            self._written[fact].idle = True

    def _comment(self, line: int) -> str:
        """The prose above a line, for the first step on that line."""
        first = line not in self._commented
        self._commented.add(line)
        return self.prose.above(line) if first else ""

    def _item(self, item: Claim | Block) -> Iterator[ExplainedStep]:
        if isinstance(item, Claim):
            yield from self._claim(item, self.parts.get(item.fact))
        elif item.written:
            step = self._have(item)
            step.lets = item.lets
            yield step
        elif heading := self._titled(item):
            line = item.fact.place.line
            step = ExplainedStep("block", line, heading, "proved", prose=self._comment(line))
            step.label = next((each.label for each in item.supposed), None)
            step.steps, step.lets = self.steps(item), item.lets
            step.verdict = _worst(step.steps)
            yield step
        else:
            yield from self.steps(item)

    def _titled(self, block: Block) -> Sentence:
        role, opening = self._roles.get(block.fact, ()), self._opening(block)
        return (*role, *opening) if opening or not role else (*role, "To show")

    def _opening(self, block: Block) -> Sentence:
        supposed = joined([(each.formula,) for each in block.supposed])
        if block.obtained:
            return "Choose ", *declarations_in_words(block.fixed), " with ", *supposed
        if block.fixed:
            return (
                "Fix ",
                *declarations_in_words(block.fixed),
                *((", and suppose ", *supposed) if supposed else ()),
            )
        return ("Suppose ", *supposed) if supposed else ()

    def _have(self, block: Block) -> ExplainedStep:
        fact, judged = block.fact, self._judged.get(block.fact.place)
        step = ExplainedStep("have", fact.place.line, (fact.formula,), "unknown", fact.formula)
        step.label, step.prose, step.steps = fact.label, self._comment(step.line), self.steps(block)
        self._written[fact] = step
        if judged is not None:
            step.verdict, step.message = judged.verdict, judged.message
            step.counterexample = judged.failure
        return step

    def _claim(self, claim: Claim, part: StepResult | None) -> Iterator[ExplainedStep]:
        if part is None:
            return
        fact, theorem = claim.fact, part.theorem if part.verdict == "proved" else None
        proof = theorem.proof if theorem else part.proof
        claim = replace(claim, scope=part.scope or claim.scope)
        used = facts_used(proof, claim.scope) if proof else {}
        self.used.update(used)
        self._rests_on[fact] = list(used)
        if claim.kind == "link" and theorem and is_expansion(sequent(theorem.statement).claim):
            self._expansions.add(fact)
        if claim.kind == "join":  # the kernel expands without being told, but a reader does not
            self._rests_on[fact] += self._expansions & {each.source for each in claim.lead}
        if self._routine(claim, part, used):
            return
        step = ExplainedStep(claim.kind, part.line, _heading(claim), part.verdict, fact.formula)
        step.label, step.message, step.counterexample = fact.label, part.message, part.failure
        step.lets = claim.lets
        if claim.kind in WRITTEN:
            step.by = _cited(claim)
            above = self._calc_lines.get(fact) if claim.kind == "link" else None
            comments = [self._comment(line) for line in (above, part.line) if line]
            step.prose, self._written[fact] = " ".join(filter(None, comments)), step
        step.facts = [
            Premise(each.formula, each.label, each.place.line, only_value)
            for each, only_value in used.items()
            if not each.background and (not only_value or _conditions(each.formula, claim))
        ]
        step.conditions = _conditions(fact.formula, claim)
        if theorem:
            step.lemmas = self.citations.of([theorem])
            if not (claim.kind == "join" and claim.method):  # its heading says it all
                step.reasons = reasons(theorem, claim.scope, self.citations, claim.lets)
        yield step

    def _routine(self, claim: Claim, part: StepResult, used: Iterable[Fact]) -> bool:
        """Whether a step that the author did not write has nothing to tell."""
        if claim.kind in WRITTEN:
            return False
        if part.verdict != "proved":
            return not part.message
        if claim.kind == "join":
            return not claim.method and not claim.fact.label
        repeats = any(each.formula is claim.fact.formula for each in used)
        return repeats or (claim.kind == "value" and part.theorem is None)

"""Checking a written proof step by step, so that one slip neither hides nor multiplies others."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, tee
from typing import Any

from ..kernel.limits import Overdue, Rejected
from ..kernel.logic import literal, negate
from ..kernel.meaning import sequent
from ..kernel.printing import show
from ..kernel.rules import Step
from ..kernel.terms import FALSE, Term, make
from ..kernel.theorems import Theorem
from ..language.plan import Block, Citation, Claim, Fact, Lemma, Premises
from ..language.sheet_limits import Limits
from ..methods import STORED, most_substantial
from ..search.core.job import Answer, Cited
from ..tactics.propositional import conclude
from ..tactics.steps import rule
from ..terms.literals import flatten
from ..terms.named import statement
from .advice import Adviser
from .assemble import CoreFacts, assemble
from .clock import untimed
from .counterexample import Counterexample
from .decide import Decider, Finding
from .holes import Hole
from .nearby import FEW, SIZES, Nearby, without_other_curves
from .opinion import second_opinion
from .results import FAILED, Result, StepResult, Verdict
from .work import excesses

WRITTEN = ("have", "link")
_FREE_SHARE = 1 / 10  # of the timeout, which a step that follows may take without its counting
_QUICK_SHARE, _THOROUGH_SHARE = (
    0.15,
    0.4,
)  # of the time left, for one search among a few of the facts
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
        self.proofs: dict[Fact, Step] = {}
        self.blame: dict[Fact, tuple[Fact, ...]] = {}  # for a fact in doubt, the steps that fail
        self.dropped: set[Fact] = set()  # failed steps that contradict their context
        self.granted: set[Fact] = set()  # steps whose side condition is granted from there on
        self.parts: list[StepResult] = []
        self.written: list[StepResult] = []
        self.unproved_lemmas: list[Lemma] = []
        self._left = sum(1 for _ in root.claims())
        self._count = 0
        # On a sheet the verdict depends on the certificate, so that is always found the same way.
        self._long = not lemma.limits and any(max(map(len, c.scope)) > FEW for c in root.claims())
        self._assumed = set(root.scope.facts)
        self._mended: dict[Fact, str] = {}  # the relation that a hint has offered for a step
        self._nearby = Nearby(self.blame.__contains__)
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
                self.blame[block.fact] = (block.fact,)
        else:
            result.verdict = "unknown" if any(part.beyond for part in inside) else "proved"
            causes = [cause for item in block.body for cause in self.blame.get(item.fact, ())]
            causes += [part.claim.fact for part in inside if part.claim and part.verdict in FAILED]
            if causes:
                self.blame[block.fact] = tuple(dict.fromkeys(causes))
                result = StepResult(
                    block.fact.place, "unknown", f"its proof fails at {listed(causes)}"
                )
        if block.written:
            if inside and not any(is_slip(part) for part in inside):
                with suppress(Overdue):
                    result = self._false_anyway(block, first) or result
            self.written.insert(written, result)

    @untimed()
    def _assembled(self, block: Block) -> Step:
        if len(block.inner.facts) > FEW:
            needed = [fact for item in block.body for fact in self._drawn_on[item.fact].facts]
            needed += [*block.supposed, *block.scope.facts[-1:]]
            near = self._nearby.select(block.inner, [block.fact.formula], needed, SIZES[1])
            self._drawn_on[block.fact] = inner = block.inner._replace(facts=near.facts)
            with suppress(Rejected):
                return assemble(replace(block, inner=inner), self.proofs)
        self._drawn_on[block.fact] = block.inner
        return assemble(block, self.proofs)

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

    def _facts(self, scope: Premises) -> list[Fact]:
        return [fact for fact in scope.facts if fact not in self.dropped]

    def _firm(self, facts: Iterable[Fact]) -> list[Fact]:
        return [fact for fact in facts if fact not in self.blame]

    def _hypotheses(self, claim: Claim, facts: Iterable[Fact]) -> tuple[Term, ...]:
        valued = [f for f in self._facts(claim.scope) if f not in self.blame or f in self.granted]
        return CoreFacts(claim.scope.declarations).hypotheses(facts, valued)

    def _ask(self, claim: Claim, goal: Term, note: str, *extra: Term, **asked: Any) -> Finding:
        assumptions = [*[fact.formula for fact in self._facts(claim.scope)], *extra]
        stated = statement(claim.scope.declarations, assumptions, goal)
        self._count += 1
        own, line, count = self.lemma.name, claim.fact.place.line, self._count

        def name(verdict: str) -> str:
            return (
                f"{own}.line_{line}"
                if verdict in FAILED and goal is not FALSE
                else f"{own}.step_{count}"
            )

        asked.setdefault("share", 0.6 if self._left else 0.9)
        return self.decider.decide(stated, name, note, **asked)

    def _claim(self, claim: Claim) -> None:
        self._left -= 1
        clock, before = self.decider.clock, self.decider.clock.left
        try:
            result = self._decide(claim)
        except Overdue:
            result = StepResult(claim.fact.place, "unknown", self.decider.overdue().reason)
        if claim.fact in self._drawn_on:
            free = before - clock.left if result.found_by == STORED else _FREE_SHARE * clock.timeout
            clock.set(min(before, clock.left + free))
        result.claim, result.scope = claim, self._drawn_on.get(claim.fact)
        if result.verdict != "proved" and claim.kind in _TASKS and result.message != "":
            result.message = f"{_TASKS[claim.kind]}: {result.message}"
        # A step beyond the limits is true all the same, so later steps are judged on their own.
        certain = result.verdict == "proved" or (result.theorem and result.beyond)
        if not certain and claim.fact not in self.granted:
            self.blame.setdefault(claim.fact, (claim.fact,))
        self.parts.append(result)
        self.written += [result] if claim.kind in WRITTEN else []
        if self.hear:
            with untimed():
                self.hear(result)

    def _decide(self, claim: Claim) -> StepResult:
        fact, place = claim.fact, claim.fact.place
        if claim.is_hole:
            hole = Hole.at(claim, self._facts(claim.scope))
            return StepResult(place, "unknown", "\n".join(hole.lines()), hole=hole)
        lead = [each.source for each in claim.lead if isinstance(each.source, Fact)]
        if doubts := [cause for each in lead for cause in self.blame.get(each, ())]:
            self.blame[fact] = tuple(dict.fromkeys(doubts))
            return StepResult(place, "unknown")
        if _is_routine(claim) and self._by_logic(next(self._narrowed(claim), claim)):
            return self._logical(fact)
        lemmas = [each.source for each in claim.by or () if isinstance(each.source, Lemma)]
        if barred := [f"`{each.name}`" for each in lemmas if not self._may_cite(each)]:
            return _beyond(claim, [f"it cites {listed(barred)}, which no `cite` line lists"])
        lemmas = [self.lemma.relying_on(each) for each in lemmas]
        if unproved := [each for each in lemmas if self.result_of(each).verdict != "proved"]:
            self.unproved_lemmas += unproved
            finding = self._ask(claim, fact.formula, "counterexample", proving=False, effort=1)
            if finding.verdict in FAILED:
                return self._failed(claim, finding)
            return StepResult(place, "unknown", cites_unproved(unproved))
        return self._follows(claim)

    def _by_logic(self, claim: Claim) -> bool:
        goal = CoreFacts(claim.scope.declarations).conclusion(claim.fact)
        firm = self._hypotheses(claim, self._firm(self._facts(claim.scope)))
        lead = [each for each in claim.lead if isinstance(each.source, Fact)]
        if step := conclude([goal], [], firm, splits=2 * len(lead)):
            self.proofs[claim.fact], self._drawn_on[claim.fact] = step, claim.scope
        return step is not None

    def _logical(self, fact: Fact) -> StepResult:
        return StepResult(fact.place, "proved", proof=self.proofs[fact], found_by="logic")

    def _narrowed(self, claim: Claim) -> Iterator[Claim]:
        """The claim with a few of the facts in scope, and with some more, if there are many."""
        if not self._long:
            return
        citations = (*(claim.by or ()), *claim.lead)
        named = [each.source for each in citations if isinstance(each.source, Fact)]
        terms = [claim.fact.formula, *[value for each in citations for value in each.arguments]]
        terms += claim.method.arguments if claim.method else ()
        last = claim.scope
        for size in SIZES:
            scope = self._nearby.select(claim.scope, terms, named, size)
            plain = size == SIZES[0] and claim.kind in WRITTEN
            for each in [without_other_curves(scope, terms[0], named)] * plain + [scope]:
                if each not in (last, claim.scope):
                    yield replace(claim, scope=(last := each))

    def _follows(self, claim: Claim) -> StepResult:
        """What is stored comes before any search, and few facts come before all."""
        goal, (stored, searched) = claim.fact.formula, tee(self._narrowed(claim))
        if self.decider.has_stored and self._long:
            for each in chain(stored, [claim]):
                found = self._prove(each, goal, searching=False)
                if found.verdict == "proved" or (found.theorem and each is claim):
                    return self._concluded(each, found)
        if self._long and self.decider.clock.left <= 0:
            raise Overdue
        if near := self._search_nearby(claim, searched):
            return self._concluded(*near)
        if self._long and _is_routine(claim) and self._by_logic(claim):
            return self._logical(claim.fact)
        return self._concluded(claim, self._prove(claim, goal))

    def _search_nearby(
        self, whole: Claim, narrowed: Iterable[Claim]
    ) -> tuple[Claim, Finding] | None:
        """The first proof that is as asked or, failing that, the last that needs a step in doubt.

        Each try has the quick methods. One that is not shown to lack a fact then has them all. If
        each is, the step is likely to be false, and its counterexample must meet every fact.
        """
        evidence, known, timed_out = (
            self.decider.evidence,
            len(self.decider.evidence),
            self.decider.timed_out,
        )
        best, open_ = None, list[Claim]()

        def tries() -> Iterator[tuple[Claim, Finding]]:
            goal, found = whole.fact.formula, None
            for each in narrowed:
                yield each, (found := self._prove(each, goal, effort=1, share=self._quick_share()))
            if best is None and found and found.verdict == "refuted":
                yield whole, self._prove(whole, goal, proving=False, effort=1)
            for each in open_[:2][-1:] if best is None else ():
                yield each, self._prove(each, goal, share=_THOROUGH_SHARE)

        for count, (claim, found) in enumerate(tries()):
            if claim is whole:
                best = (claim, found) if found.verdict == "refuted" else None
            elif found.theorem is None:
                open_.append(claim)
            elif found.verdict == "proved":
                doubts = self._doubts(claim, found.theorem)
                if doubts or found.answer.first_tier or claim.by is None:
                    best = claim, found
                    # The widest try is for a step that directly follows a slip, not all below it.
                    direct = any(each in claim.scope.facts for each in doubts)
                    if claim.by is not None or not doubts or (count and not direct):
                        break
        evidence[known:] = [e for e in evidence[known:] if best and e.theorem is best[1].theorem]
        self.decider.timed_out = timed_out  # or else the search among all the facts will say so
        return best

    def _quick_share(self) -> float:
        """When hard steps have taken most of the time, an easy one needs more of what is left."""
        clock = self.decider.clock
        return 0.5 if clock.left < 3 * _FREE_SHARE * clock.timeout else _QUICK_SHARE

    def _concluded(self, claim: Claim, finding: Finding) -> StepResult:
        fact, place = claim.fact, claim.fact.place
        if finding.verdict in FAILED:
            return self._failed(claim, finding)
        if finding.theorem is None and self.lemma.limits and not finding.answer.stopped:
            remarks = finding.answer.remarks
            return _beyond(claim, ["the search that it allows finds no proof", *remarks])
        if finding.theorem is None:
            known = [each.formula for each in self._facts(claim.scope)]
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
        library = {k: v.statement for k, v in self.lemma.library.items() if self.lemma.lists(v)}
        sources = [each.source for each in (*(claim.by or ()), *claim.lead)]
        permitted = {*library.values(), *[s.statement for s in sources if isinstance(s, Lemma)]}
        lead = [each.source for each in claim.lead]
        free = [fact for fact in claim.scope.facts if fact.background or fact in lead]

        def excess(found: Theorem) -> list[str]:
            facts = self._used_beyond(claim, found.proof, free)
            return list(excesses(limits, claim, found, facts, permitted))

        over = excess(theorem)
        if over and answer.first_tier:
            # The search may have gone a longer way than the author: through a lemma or a sort,
            # or round a step that is in doubt.
            sorts = CoreFacts(claim.scope.declarations).sorts
            named = self._hypotheses(claim, self._named(claim))
            bare = tuple(each for each in named if each not in sorts)
            again = self._prove(claim, claim.fact.formula, library=library, lead=bare, effort=0)
            found = again.theorem if again.verdict == "proved" and again.answer.first_tier else None
            if found and len(less := excess(found)) < len(over):
                theorem, answer, over = found, again.answer, less
        result = self._proved(claim, theorem, answer)
        if result.verdict != "proved" or not over:
            return result
        del self.proofs[claim.fact]
        return _beyond(claim, over, theorem)

    def _named(self, claim: Claim) -> list[Fact]:
        """The facts that a claim is meant to follow from."""
        named = [each.source for each in claim.by or ()]
        return [
            f for f in self._facts(claim.scope) if claim.by is None or f.background or f in named
        ]

    def _prove(self, claim: Claim, goal: Term, *extra: Term, **asked: Any) -> Finding:
        reading, facts, named = (
            CoreFacts(claim.scope.declarations),
            self._facts(claim.scope),
            self._named(claim),
        )
        granted = tuple(reading.meaning(each).value for each in extra)
        tiers = [
            (*self._hypotheses(claim, each), *granted)
            for each in (self._firm(named), self._firm(facts), named)
        ]
        leading = {each.source for each in claim.lead}
        lead = [f for f in facts if f.background or f in leading]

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
        as_asked = set(self._firm(named))
        positions = [n for n, fact in enumerate(facts) if fact not in as_asked]
        reasons = [
            f"{getattr(c.source, 'name', '')}({', '.join(map(show, c.arguments))})"
            for c in claim.by or ()
        ]
        note = " ".join(
            ["step", *map(str, positions), *reasons, claim.method.name if claim.method else ""]
        )
        if claim.kind == "qed" and not self.lemma.limits and not all(f.supposed for f in facts):
            # The author's steps come first, or a lemma of the library may pass them all by.
            lead = [f for f in facts if f.background or f in leading or f not in self._assumed]
            asked.setdefault("lead", self._hypotheses(claim, self._firm(lead)))
        elif claim.lead:
            asked.setdefault("lead", self._hypotheses(claim, self._firm(lead)))
        return self._ask(
            claim,
            goal,
            note.strip(),
            *extra,
            tiers=tuple(tiers),
            firm=tiers[1],
            cited=tuple(cited),
            instances=tuple(instances),
            method=method,
            **asked,
        )

    def _used_beyond(self, claim: Claim, step: Step, allowed: Sequence[Fact]) -> list[Fact]:
        """The facts that a step's own clause shows it to have used, apart from those allowed."""
        reading = CoreFacts(claim.scope.declarations)
        given = self._hypotheses(claim, allowed)
        free = [*given, *flatten(given), reading.meaning(claim.fact.formula).defined]
        used = set(map(negate, step.clause)) - set(map(literal, free))
        return [
            f
            for f in self._facts(claim.scope)
            if used & set(map(literal, reading.meaning(f.formula)))
        ]

    def _doubts(self, claim: Claim, theorem: Theorem) -> list[Fact]:
        """The failed steps on which a proof rests."""
        doubtful = self._used_beyond(claim, theorem.proof, self._firm(self._facts(claim.scope)))
        return [cause for each in doubtful for cause in self.blame.get(each, ())]

    def _in_doubt(self, claim: Claim, theorem: Theorem) -> bool:
        if causes := self._doubts(claim, theorem):
            self.blame[claim.fact] = tuple(dict.fromkeys(causes))
        return bool(causes)

    def _proved(self, claim: Claim, theorem: Theorem, answer: Answer) -> StepResult:
        place, self._drawn_on[claim.fact] = claim.fact.place, claim.scope
        self._nearby.note_used(self._used_beyond(claim, theorem.proof, ()))
        if self._in_doubt(claim, theorem):
            causes = _not_proved(self.blame[claim.fact])
            hedge = "as far as the search can tell, " if claim.by is None else ""
            return StepResult(place, "unknown", f"{hedge}it follows only from {causes}")
        if not answer.first_tier and claim.by is not None:
            missing = self._used_beyond(claim, theorem.proof.premises[-1], self._named(claim))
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
        near = [claim, *self._narrowed(claim)][-1] if len(claim.scope.facts) > FEW else claim
        for op in _WEAKER[formula.op] if real else ():
            if not beside <= _CHAINS_WITH[op]:
                continue
            if self._ask(near, make(op, *formula.args), "mended", effort=1).verdict == "proved":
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


def _beyond(claim: Claim, excess: Sequence[str], theorem: Theorem | None = None) -> StepResult:
    message = f"this is more than the sheet allows in one step: {', and '.join(excess)}"
    return StepResult(claim.fact.place, "unknown", message, theorem=theorem, beyond=excess)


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

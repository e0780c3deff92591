"""Putting one step of a written proof to the decider, with the facts that still stand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from ..kernel.logic import literal, negate
from ..kernel.printing import show
from ..kernel.rules import Step
from ..kernel.terms import FALSE, Term
from ..kernel.theorems import Theorem
from ..language.plan import Block, Claim, Fact, Lemma, Premises
from ..search.core.job import Cited
from ..terms.literals import flatten
from ..terms.named import statement
from .assemble import CoreFacts
from .decide import Decider, Finding
from .results import FAILED

WRITTEN = ("have", "link")


class StepProver:
    """Keeps how each fact stands, and prefers those that are firm to those in doubt."""

    def __init__(self, lemma: Lemma, decider: Decider, root: Block) -> None:
        self.lemma, self.decider = lemma, decider
        self.blame: dict[Fact, tuple[Fact, ...]] = {}  # for a fact in doubt, the steps that fail
        self.dropped: set[Fact] = set()  # failed steps that contradict their context
        self.granted: set[Fact] = set()  # steps whose side condition is granted from there on
        self.left = sum(1 for _ in root.claims())  # the claims that are still to come
        self._count = 0
        self._assumed = set(root.scope.facts)

    def facts(self, scope: Premises) -> list[Fact]:
        return [fact for fact in scope.facts if fact not in self.dropped]

    def firm(self, facts: Iterable[Fact]) -> list[Fact]:
        return [fact for fact in facts if fact not in self.blame]

    def hypotheses(self, claim: Claim, facts: Iterable[Fact]) -> tuple[Term, ...]:
        valued = [f for f in self.facts(claim.scope) if f not in self.blame or f in self.granted]
        return CoreFacts(claim.scope.declarations).hypotheses(facts, valued)

    def ask(self, claim: Claim, goal: Term, note: str, *extra: Term, **asked: Any) -> Finding:
        assumptions = [*[fact.formula for fact in self.facts(claim.scope)], *extra]
        stated = statement(claim.scope.declarations, assumptions, goal)
        self._count += 1
        own, line, count = self.lemma.name, claim.fact.place.line, self._count

        def name(verdict: str) -> str:
            return (
                f"{own}.line_{line}"
                if verdict in FAILED and goal is not FALSE
                else f"{own}.step_{count}"
            )

        asked.setdefault("share", 0.6 if self.left else 0.9)
        return self.decider.decide(stated, name, note, **asked)

    def named(self, claim: Claim) -> list[Fact]:
        """The facts that a claim is meant to follow from."""
        named = [each.source for each in claim.by or ()]
        return [
            f for f in self.facts(claim.scope) if claim.by is None or f.background or f in named
        ]

    def prove(self, claim: Claim, goal: Term, *extra: Term, **asked: Any) -> Finding:
        as_asked = set(self.firm(self.named(claim)))
        positions = [n for n, fact in enumerate(self.facts(claim.scope)) if fact not in as_asked]
        reasons = [
            f"{getattr(c.source, 'name', '')}({', '.join(map(show, c.arguments))})"
            for c in claim.by or ()
        ]
        note = " ".join(
            ["step", *map(str, positions), *reasons, claim.method.name if claim.method else ""]
        )
        guidance = partial(self._guidance, claim, extra)
        return self.ask(claim, goal, note.strip(), *extra, guidance=guidance, **asked)

    def _guidance(self, claim: Claim, extra: Sequence[Term]) -> dict[str, Any]:
        """What a search for a claim is told: its tiers, citations, method and leading facts."""
        reading, facts, named = (
            CoreFacts(claim.scope.declarations),
            self.facts(claim.scope),
            self.named(claim),
        )
        granted = tuple(reading.meaning(each).value for each in extra)
        tiers = tuple(
            (*self.hypotheses(claim, each), *granted)
            for each in (self.firm(named), self.firm(facts), named)
        )

        def values(arguments: Iterable[Term]) -> tuple[Term, ...]:
            return tuple(reading.meaning(each).value for each in arguments)

        cited, instances = [], []
        for citation in (*(claim.by or ()), *claim.lead):
            source, at = citation.source, citation.arguments
            if isinstance(source, Lemma):
                cited.append(Cited(source.name, source.statement, values(at)))
            elif source not in self.dropped:
                instances += [(part, values(at)) for part in reading.meaning(source.formula)]
        guidance: dict[str, Any] = {
            "tiers": tiers,
            "firm": tiers[1],
            "cited": tuple(cited),
            "instances": tuple(instances),
            "method": claim.method and (claim.method.name, values(claim.method.arguments)),
        }
        leading = {each.source for each in claim.lead}
        if claim.kind == "qed" and not self.lemma.limits and not all(f.supposed for f in facts):
            # The author's steps come first, or a lemma of the library may pass them all by.
            leading.update(f for f in facts if f not in self._assumed)
        elif not claim.lead:
            return guidance
        lead = [f for f in facts if f.background or f in leading]
        return guidance | {"lead": self.hypotheses(claim, self.firm(lead))}

    def used_beyond(self, claim: Claim, step: Step, allowed: Sequence[Fact]) -> list[Fact]:
        """The facts that a step's own clause shows it to have used, apart from those allowed."""
        reading = CoreFacts(claim.scope.declarations)
        given = self.hypotheses(claim, allowed)
        free = [*given, *flatten(given), reading.meaning(claim.fact.formula).defined]
        used = set(map(negate, step.clause)) - set(map(literal, free))
        return [
            f
            for f in self.facts(claim.scope)
            if used & set(map(literal, reading.meaning(f.formula)))
        ]

    def doubts(self, claim: Claim, theorem: Theorem) -> list[Fact]:
        """The failed steps on which a proof rests."""
        if not self.blame:
            return []
        doubtful = self.used_beyond(claim, theorem.proof, self.firm(self.facts(claim.scope)))
        return [cause for each in doubtful for cause in self.blame.get(each, ())]

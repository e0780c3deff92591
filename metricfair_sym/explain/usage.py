"""What a certificate rests on: facts, and other results."""

from __future__ import annotations

from collections.abc import Iterable

from ..checking.assemble import CoreFacts
from ..checking.results import Verdict
from ..checking.run import cited_by
from ..kernel.logic import literal, negate
from ..kernel.rules import Step
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..language.catalogue import catalogue
from ..language.plan import Fact, Lemma, Premises
from .model import Reference


def reference(lemma: Lemma, verdict: Verdict = "proved") -> Reference:
    return Reference(
        lemma.name, lemma.title, verdict, lemma.statement, lemma.module.in_library, lemma.origin
    )


def facts_used(proof: Step, scope: Premises) -> dict[Fact, bool]:
    """The facts that a proof's last clause mentions, and whether it only needs their values.

    One that only gives a value is left out where another gives the same.
    """
    reading, wanted = CoreFacts(scope.declarations), set(map(negate, proof.clause))
    meanings = {fact: reading.meaning(fact.formula) for fact in scope.facts}
    used = {fact for fact, each in meanings.items() if literal(each.value) in wanted}
    wanted -= {literal(part) for fact in used for part in meanings[fact]}
    true = set(used)
    for fact, meaning in meanings.items():
        if literal(meaning.defined) in wanted:
            wanted.remove(literal(meaning.defined))
            used.add(fact)
    return {fact: fact not in true for fact in scope.facts if fact in used}


class Citations:
    """The results that the proof of one result can cite, by their statements."""

    def __init__(self, lemma: Lemma) -> None:
        argued = [e.argument for e in [lemma.counterexample] if e and e.argument]
        cited = [each for one in (lemma, *argued) for each in cited_by(one)]
        self.lemmas: dict[Term, Lemma] = {
            each.statement: each for each in (*lemma.library.values(), *cited) if each not in argued
        }

    def stating(self, statement: Term) -> Lemma | None:
        return self.lemmas.get(statement) or catalogue().stating(statement)

    def of(self, theorems: Iterable[Theorem | None]) -> list[Reference]:
        """Those that these theorems cite, directly or by way of the steps of their proofs."""
        found: dict[Reference, None] = {}
        pending, seen = [each for each in theorems if each], set[Theorem]()
        for theorem in pending:
            for cited in theorem.lemmas:
                lemma = None if "." in cited.name else self.stating(cited.statement)
                if lemma:
                    found[reference(lemma)] = None
                elif cited not in seen:
                    seen.add(cited)
                    pending.append(cited)
        return list(found)

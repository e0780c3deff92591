"""Holding a step to the limits of an exercise sheet."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel.theorems import Theorem
from ..language.plan import Claim, Lemma
from ..language.sheet_limits import Limits
from ..search.core.job import Answer
from .assemble import CoreFacts
from .results import StepResult
from .step_prover import StepProver
from .work import excesses


def least_excess(
    prover: StepProver, limits: Limits, claim: Claim, theorem: Theorem, answer: Answer
) -> tuple[Theorem, Answer, list[str]]:
    """This proof of a step or a plainer one, and the ways in which it passes the limits."""
    library = {k: v.statement for k, v in prover.lemma.library.items() if prover.lemma.lists(v)}
    sources = [each.source for each in (*(claim.by or ()), *claim.lead)]
    permitted = {*library.values(), *[s.statement for s in sources if isinstance(s, Lemma)]}
    lead = [each.source for each in claim.lead]
    free = [fact for fact in claim.scope.facts if fact.background or fact in lead]

    def excess(found: Theorem) -> list[str]:
        facts = prover.used_beyond(claim, found.proof, free)
        return list(excesses(limits, claim, found, facts, permitted))

    over = excess(theorem)
    if over and answer.first_tier:
        # The search may have gone a longer way than the author: through a lemma or a sort,
        # or round a step that is in doubt.
        sorts = CoreFacts(claim.scope.declarations).sorts
        named = prover.hypotheses(claim, prover.named(claim))
        bare = tuple(each for each in named if each not in sorts)
        again = prover.prove(claim, claim.fact.formula, library=library, lead=bare, effort=0)
        found = again.theorem if again.verdict == "proved" and again.answer.first_tier else None
        if found and len(less := excess(found)) < len(over):
            theorem, answer, over = found, again.answer, less
    return theorem, answer, over


def beyond_limits(
    claim: Claim, excess: Sequence[str], theorem: Theorem | None = None
) -> StepResult:
    message = f"this is more than the sheet allows in one step: {', and '.join(excess)}"
    return StepResult(claim.fact.place, "unknown", message, theorem=theorem, beyond=excess)

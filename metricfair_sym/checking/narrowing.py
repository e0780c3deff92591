"""The search for a step of a long proof among a few nearby facts, before it gets them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, tee

from ..kernel.limits import Overdue
from ..language.plan import Block, Claim, Fact
from .decide import Finding
from .nearby import FEW, SIZES, Nearby, without_other_curves
from .step_prover import WRITTEN, StepProver

FREE_SHARE = 1 / 10  # of the timeout, which a step that follows may take without its counting
_QUICK_SHARE, _THOROUGH_SHARE = 0.15, 0.4  # of the time left, for one search among a few facts


class Narrowing:
    """It finds nothing unless the proof is `long`."""

    def __init__(self, prover: StepProver, root: Block) -> None:
        self.prover, self.decider = prover, prover.decider
        self.nearby = Nearby(prover.blame.__contains__)
        # On a sheet the verdict depends on the certificate, so that is always found the same way.
        self.long = not prover.lemma.limits and any(
            max(map(len, c.scope)) > FEW for c in root.claims()
        )

    def narrowed(self, claim: Claim) -> Iterator[Claim]:
        """The claim with a few of the facts in scope, and with some more, if there are many."""
        if not self.long:
            return
        citations = (*(claim.by or ()), *claim.lead)
        named = [each.source for each in citations if isinstance(each.source, Fact)]
        terms = [claim.fact.formula, *[value for each in citations for value in each.arguments]]
        terms += claim.method.arguments if claim.method else ()
        last = claim.scope
        for size in SIZES:
            scope = self.nearby.select(claim.scope, terms, named, size)
            plain = size == SIZES[0] and claim.kind in WRITTEN
            for each in [without_other_curves(scope, terms[0], named)] * plain + [scope]:
                if each not in (last, claim.scope):
                    yield replace(claim, scope=(last := each))

    def find(self, claim: Claim) -> tuple[Claim, Finding] | None:
        """What is stored comes before any search, and few facts come before all."""
        goal, (stored, searched) = claim.fact.formula, tee(self.narrowed(claim))
        if self.decider.has_stored and self.long:
            for each in chain(stored, [claim]):
                found = self.prover.prove(each, goal, searching=False)
                if found.verdict == "proved" or (found.theorem and each is claim):
                    return each, found
        if self.long and self.decider.clock.left <= 0:
            raise Overdue
        return self._search_nearby(claim, searched)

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
                yield (
                    each,
                    (found := self.prover.prove(each, goal, effort=1, share=self._quick_share())),
                )
            if best is None and found and found.verdict == "refuted":
                yield whole, self.prover.prove(whole, goal, proving=False, effort=1)
            for each in open_[:2][-1:] if best is None else ():
                yield each, self.prover.prove(each, goal, share=_THOROUGH_SHARE)

        for count, (claim, found) in enumerate(tries()):
            if claim is whole:
                best = (claim, found) if found.verdict == "refuted" else None
            elif found.theorem is None:
                open_.append(claim)
            elif found.verdict == "proved":
                doubts = self.prover.doubts(claim, found.theorem)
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
        return 0.5 if clock.left < 3 * FREE_SHARE * clock.timeout else _QUICK_SHARE

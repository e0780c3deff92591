"""Lists of sentences, and how they are kept short."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..checking.replay import Trail
from ..kernel.rules import Step, steps_of
from ..kernel.terms import Term
from .model import Name, Reason, joined

MAX_SENTENCES = 10  # in one list

_TALLIED = {
    "arithmetic": "algebraic identity|algebraic identities",
    "lemma": "instance of a lemma|instances of lemmas",
    "interval": "bound by interval arithmetic|bounds by interval arithmetic",
    "mean_value": "use of the mean value theorem|uses of the mean value theorem",
}


def say(*pieces: str | Term | Name) -> Reason:
    return Reason(pieces)


def summary(proof: Step) -> Reason:
    """What a proof that is too long to tell consists of."""
    counts = Counter(step.rule for step in steps_of(proof))
    parts = [
        (f"{counts[rule]:,} {words.split('|')[counts[rule] > 1]}",)
        for rule, words in _TALLIED.items()
        if counts[rule]
    ]
    return say(
        "The details are left to the certificate: ", *(joined(parts) or ["logic alone"]), "."
    )


@dataclass
class Passage:
    """One list of sentences, with what holds there and what has been said already."""

    trail: Trail
    told: set[object]
    depth: int = 0
    sentences: list[Reason] = field(default_factory=list)

    def inner(self, known: Trail, *supposed: Term) -> Passage:
        trail = known | {each: None for each in supposed if each not in known}
        return Passage(trail, set(self.told), self.depth + 1)

    def add(self, reason: Reason) -> None:
        if reason not in self.told:
            self.told.add(reason)
            self.sentences.append(reason)

    def finished(self) -> tuple[Reason, ...]:
        extra = len(self.sentences) - MAX_SENTENCES
        if extra < 2:
            return tuple(self.sentences)
        cut = say(f"({extra} earlier steps are left to the certificate.)")
        return cut, *self.sentences[extra:]


def count_reasons(told: Sequence[Reason]) -> int:
    return sum(1 + count_reasons(each.details) for each in told)


def pruned(told: Sequence[Reason], depth: int) -> tuple[Reason, ...]:
    cut = (say("(Left to the certificate.)"),)
    return tuple(
        Reason(sentence, pruned(details, max(depth - 1, 0)) if depth or not details[1:] else cut)
        for sentence, details in told
    )

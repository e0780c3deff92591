"""Lists of sentences, and how long they are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..checking.replay import Trail
from ..kernel.printing import show
from ..kernel.terms import Term
from .model import Name, Piece, Reason, Sentence


def say(*pieces: str | Term | Name) -> Reason:
    return Reason(pieces)


def length(pieces: Iterable[Piece]) -> int:
    """The characters in the formulas."""
    return sum(len(show(each)) for each in pieces if isinstance(each, Term))


def sentences_in(told: Iterable[Reason]) -> Iterator[Sentence]:
    for each in told:
        yield each.sentence
        yield from sentences_in(each.details)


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

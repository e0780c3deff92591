"""What a problem sheet lets one step do."""

from __future__ import annotations

from typing import NamedTuple

from ..kernel.terms import Term
from .source import Node, Source

MAX_EFFORT = 3
MAX_COUNT = 999_999

Listed = frozenset[tuple[str, Term]]  # by name and statement, as a file may reuse a library name


class Limits(NamedTuple):
    """The most of each kind of work in one step, and the lemmas that it may use."""

    facts: int = 2
    products: int = 1
    factors: int = 3
    splits: int = 0
    calculus: int = 0
    induction: int = 0
    effort: int = 1
    lemmas: Listed = frozenset()

    def allowing(self, source: Source, node: Node) -> Limits:
        """These limits, with the changes that an `allow` line makes."""
        limits = self
        for word, number in (grant.children for grant in node.children):
            if word not in WORDS:
                raise source.error(word, f"the limits are {', '.join(WORDS)}")
            most = MAX_EFFORT if word == "effort" else MAX_COUNT
            if number is None and word in ("calculus", "induction"):
                number = str(most)
            if not (number and number.isdecimal() and float(number) <= most):
                raise source.error(word, f"`{word}` needs a whole number from 0 to {most:,}")
            limits = limits._replace(**{str(word): int(float(number))})  # type: ignore[arg-type]
        return limits

    @classmethod
    def none(cls, lemmas: Listed) -> Limits:
        """No bound on a step, though a proof must still be written."""
        most = MAX_COUNT
        return cls(most, most, most, most, most, most, MAX_EFFORT, lemmas)


WORDS = tuple(word for word in Limits._fields if word != "lemmas")

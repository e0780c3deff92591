"""A composition as the user gives it: a formula, a notion, and what is known of each classifier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from ...kernel.terms import ZERO, Term
from ...notions import Notion


@dataclass(frozen=True, eq=False)
class Formula:
    """`count` is the `m` of `atleast`. An empty `and` is true, and an empty `or` false.

    The arguments of `if` are the test and the two branches.
    """

    op: Literal["name", "not", "and", "or", "xor", "atleast", "if"]
    args: tuple[Formula, ...] = ()
    name: str = ""
    count: int = 0


class Classifier(NamedTuple):
    """`distance` and `delta` are written as in a statement. It accepts from `low` to `high`."""

    distance: Term
    notion: Notion
    delta: Term = ZERO
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)

    @property
    def ranged(self) -> bool:
        return self.high - self.low < 1


class Pipeline(NamedTuple):
    """`classifiers` has each name of the formula, in order of first use.

    `notion` is that of the answer. With `at`, the question is the least delta at that distance.
    An additive answer has neither `at` nor a delta: its distance covers the classifiers' deltas.
    """

    formula: Formula
    notion: Notion
    classifiers: dict[str, Classifier]
    claim: Term | None = None
    symbols: Mapping[str, object] | None = None  # the user's own SymPy symbols, by name
    doubtful: tuple[Term, ...] = ()  # symbols that may have been meant as constants, such as `e`
    at: Term | None = None
    names_deltas: bool = False  # whether any is given, even as 0

    @property
    def mixed(self) -> bool:
        return any(each.notion != self.notion for each in self.classifiers.values())

    @property
    def relaxed(self) -> bool:
        deltas = (each.delta for each in self.classifiers.values())
        return self.at is not None or any(each is not ZERO for each in deltas)

    @property
    def asks_delta(self) -> bool:
        """Whether the answer has a delta."""
        return self.relaxed and not self.notion.on_gaps

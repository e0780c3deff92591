"""A composition as the user gives it: a formula, a notion, and what is known of each classifier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from ...kernel.terms import Term
from ...notions import Notion


@dataclass(frozen=True, eq=False)
class Formula:
    """`count` is the `m` of `atleast`. An empty `and` is true, and an empty `or` false."""

    op: Literal["name", "not", "and", "or", "xor", "atleast"]
    args: tuple[Formula, ...] = ()
    name: str = ""
    count: int = 0


class Classifier(NamedTuple):
    """`distance` is written as in a statement. Its probabilities lie from `low` to `high`."""

    distance: Term
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)

    @property
    def ranged(self) -> bool:
        return self.high - self.low < 1


class Pipeline(NamedTuple):
    """`classifiers` has each name of the formula, in order of first use."""

    formula: Formula
    notion: Notion
    classifiers: dict[str, Classifier]
    claim: Term | None = None
    symbols: Mapping[str, object] | None = None  # the user's own SymPy symbols, by name
    doubtful: tuple[Term, ...] = ()  # symbols that may have been meant as constants, such as `e`

"""The classifier that attains Theorem 9, as CSV."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from decimal import MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from ..files.spreadsheet import csv_text
from .people import People

if TYPE_CHECKING:
    from .result import Pair

_DIGITS = Context(prec=17, Emin=MIN_EMIN)  # a float would round a small score to 0
_WORKING = Context(prec=40)


def _score(power: Fraction) -> tuple[Decimal, str]:
    return _DIGITS.exp(_WORKING.divide(power.numerator, power.denominator)), f"exp({power})"


def _rows(people: People, pairs: Iterable[Pair]) -> Iterator[list[str | int | Decimal]]:
    yield ["a", "b", "given", "row", "id", "group", "score", "exact"]
    for pair in pairs:
        powers = pair.log_classifier()
        scores = {power: _score(power) for power in set(powers.values())}
        for row, power in powers.items():
            names = people.ids[row] if people.ids else "", people.groups.of_rows[row]
            yield [pair.a, pair.b, pair.given or "", people.numbers[row], *names, *scores[power]]


def classifier_csv(people: People, pairs: Iterable[Pair]) -> str:
    """One line for each pair of groups and each of their rows."""
    return csv_text(_rows(people, pairs))

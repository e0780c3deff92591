"""The classifier that attains Theorem 9, as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from decimal import MIN_EMIN, Context
from fractions import Fraction
from typing import TYPE_CHECKING

from .cells import is_number
from .people import People

if TYPE_CHECKING:
    from .result import Pair

_DIGITS = Context(prec=17, Emin=MIN_EMIN)  # a float would round a small score to 0
_WORKING = Context(prec=40)


def _inert(text: str) -> str:
    """A cell that a spreadsheet shows as text and does not run as a formula."""
    return "'" + text if text.startswith(tuple("=+-@")) and not is_number(text) else text


def _score(power: Fraction) -> tuple[str, str]:
    return str(_DIGITS.exp(_WORKING.divide(power.numerator, power.denominator))), f"exp({power})"


def classifier_csv(people: People, pairs: Iterable[Pair]) -> str:
    """One line for each pair of groups and each of their rows."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["a", "b", "given", "row", "id", "group", "score", "exact"])
    for pair in pairs:
        powers = pair.log_classifier()
        scores = {power: _score(power) for power in set(powers.values())}
        head = [_inert(each) for each in (pair.a, pair.b, pair.given or "")]
        for row, power in powers.items():
            names = people.ids[row] if people.ids else "", people.groups.of_rows[row]
            writer.writerow([*head, people.numbers[row], *map(_inert, names), *scores[power]])
    return text.getvalue()

"""The column of scores, as probabilities."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Context, Inexact
from fractions import Fraction
from typing import NamedTuple

from ..errors import InputError
from ..files.tables import Table
from .cells import MAX_DIGITS, as_ratio, numbers, plain_number


class ScoreRange(NamedTuple):
    """The scores that stand for probabilities of 0 and 1, as texts from `plain_number`."""

    low: str
    high: str

    def __str__(self) -> str:
        return f"{self.low}..{self.high}"


def read_range(given: object) -> ScoreRange:
    """From a text such as `0..10`, or two numbers."""
    text = str(given)
    if isinstance(given, Iterable) and not isinstance(given, str | range):
        text = "..".join(map(str, given))
    ends = text.split("..")
    if len(ends) != 2 or "..." in text:
        raise InputError(f"write the range of the scores as LOW..HIGH, as in `0..10`, not `{text}`")
    try:
        low, high = map(plain_number, ends)
    except ValueError as error:
        raise InputError(f"the range of the scores, `{text}`: {error}") from None
    if Fraction(low) >= Fraction(high):
        raise InputError(f"the range of the scores, `{text}`, must rise from LOW to HIGH")
    return ScoreRange(low, high)


def _exact_text(value: Fraction) -> str:
    """A decimal if there is one, and otherwise a fraction."""
    try:
        return format(Context(MAX_DIGITS, traps=[Inexact]).divide(*value.as_integer_ratio()), "f")
    except Inexact:
        return str(value)


def _outside(table: Table, column: str, row: int, cause: str) -> InputError:
    cell = table.texts(column)[row]
    return table.error(table.rows[row], column, f"the score `{cell}` is outside {cause}")


def _rescaled(table: Table, column: str, scores: list[str], ends: ScoreRange) -> list[str]:
    low, high = map(Fraction, ends)
    for cell in table.texts(column) if high > 1 else ():
        if cell.endswith("%"):
            cause = f"`{cell}` is a percentage, and so in [0, 1] already; give no --score-range"
            raise table.first_error(column, cell, cause)
    probabilities = {}
    for score in dict.fromkeys(scores):
        value = Fraction(*as_ratio(score))
        if not low <= value <= high:
            raise _outside(table, column, scores.index(score), f"the range {ends}")
        probabilities[score] = _exact_text((value - low) / (high - low))
    return [probabilities[score] for score in scores]


def read_scores(table: Table, column: str, ends: ScoreRange | None) -> list[str]:
    """One exact number in [0, 1] for each row."""
    scores = numbers(table, column)
    if ends:
        return _rescaled(table, column, scores, ends)
    for score in dict.fromkeys(each for each in scores if not each.startswith("0.")):
        above, below = as_ratio(score)
        if not 0 <= above <= below:
            ordered = sorted(set(scores), key=Fraction)
            cause = (
                f"[0, 1]; the scores run from {ordered[0]} to {ordered[-1]}, so if they are on "
                "another scale, give its ends with `--score-range LOW..HIGH`"
            )
            raise _outside(table, column, scores.index(score), cause)
    return scores

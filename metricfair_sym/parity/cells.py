"""Columns read as numbers or as labels. Each distinct cell is looked at once."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from ..language.tables import Table, plain_key

MAX_DIGITS = 100
MAX_EXPONENT = 400

_SHORT = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_DECIMAL = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e([-+]?[0-9]+))?) ?(%)?")
_FRACTION = re.compile(r"([-+]?[0-9]+) ?/ ?(0*[1-9][0-9]*)")
_GROUPED = re.compile(r"[-+−]?[1-9][0-9]{0,2}([.,'\s])[0-9]{3}(?:\1[0-9]{3})*(?:[.,][0-9]+)?")
_TRUTH = {"true": "1", "false": "0"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "<na>", ".", "#div/0!", "#value!"}


def as_ratio(text: str) -> tuple[int, int]:
    """The numerator and denominator of a text from `plain_number`."""
    return (Fraction(text) if "/" in text else Decimal(text)).as_integer_ratio()


def plain_number(cell: str) -> str:
    """A number as a decimal with no exponent, or as a fraction. A `ValueError` says why not."""
    text = plain_key(cell).replace("−", "-")
    if text in _MISSING:
        raise ValueError(_absence(cell))
    if len(text) > MAX_DIGITS:
        raise ValueError(f"`{cell[:20]}...` is past the limit of {MAX_DIGITS} characters")
    if found := _FRACTION.fullmatch(text):
        return str(Fraction(int(found[1]), int(found[2])))
    if not (found := _DECIMAL.fullmatch(_TRUTH.get(text, text))):
        raise ValueError(f"`{cell}` is not a number")
    if abs(int(found[2] or 0)) > MAX_EXPONENT:
        raise ValueError(f"the exponent of `{cell}` is past the limit of {MAX_EXPONENT}")
    hundredths = f"{found[1].partition('e')[0]}e{int(found[2] or 0) - 2}"
    return format(Decimal(hundredths if found[3] else found[1]), "f")


def is_number(cell: str) -> bool:
    try:
        plain_number(cell.replace(",", "."))
    except ValueError:
        return False
    return True


def _absence(cell: str) -> str:
    return "the value is missing" + (f" (`{cell}`)" if cell else "")


def numbers(table: Table, column: str) -> list[str]:
    """One text from `plain_number` for each row."""
    cells = table.texts(column)
    unusual = [cell for cell in dict.fromkeys(cells) if not _SHORT.fullmatch(cell)]
    faulty = [cell for cell in unusual if not is_number(cell)]
    for cell in filter(_GROUPED.fullmatch, faulty):
        raise table.first_error(column, cell, f"write `{cell}` with no thousands separator")
    if table.delimiter == ";" or faulty or "," in "".join(unusual):
        pointed = dict(zip(cells, table.quantities(column), strict=True))
    else:
        pointed = {cell: cell for cell in unusual}
    plain, denominator = {}, 1
    for cell, text in pointed.items():
        try:
            plain[cell] = text if _SHORT.fullmatch(text) else plain_number(text)
        except ValueError as error:
            raise table.first_error(column, cell, str(error)) from None
        if "/" in plain[cell]:
            denominator = lcm(denominator, as_ratio(plain[cell])[1])
            if denominator >= 10**MAX_DIGITS:
                cause = f"the fractions' common denominator is past {MAX_DIGITS} digits"
                raise table.first_error(column, cell, f"{cause}; write decimals")
    return list(map(plain.get, cells, cells)) if plain else cells


class Labels(NamedTuple):
    """Each row's label, the labels in order, and the spellings that were taken as one."""

    of_rows: list[str]
    ordered: list[str]
    merged: list[list[str]]


def label_key(cell: str) -> tuple[bool, Decimal, str]:
    """Equal for `0` and `0.0`, and for `Male` and `male.`. Numbers sort first, by value."""
    text = plain_key(unicodedata.normalize("NFKC", cell)).replace("−", "-").removesuffix(".")
    return (False, Decimal(text), "") if _SHORT.fullmatch(text) else (True, Decimal(0), text)


def labels(table: Table, column: str) -> Labels:
    """A label that is spelled in several ways goes by its commonest spelling."""
    cells = table.texts(column)
    counts = Counter(cells)
    spellings: dict[tuple[bool, Decimal, str], list[str]] = {}
    for cell in counts:
        if plain_key(cell) in _MISSING:
            hint = "; if that is a name, spell it another way" * cell.isalpha()
            raise table.first_error(column, cell, _absence(cell) + hint)
        pointed = cell if table.delimiter != ";" else re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", cell)
        spellings.setdefault(label_key(pointed), []).append(cell)
    kinds = [sorted(spellings[key], key=lambda c: (-counts[c], c)) for key in sorted(spellings)]
    names = {cell: kind[0] for kind in kinds for cell in kind}
    merged = [kind for kind in kinds if len(kind) > 1]
    return Labels([names[cell] for cell in cells], [kind[0] for kind in kinds], merged)

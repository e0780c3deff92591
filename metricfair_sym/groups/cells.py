"""Columns read as numbers. Each distinct cell is looked at once."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from math import lcm
from typing import NoReturn

from ..files.tables import Table, is_date, plain_key

MAX_DIGITS = 100
MAX_EXPONENT = 400

_SHORT = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_DECIMAL = re.compile(r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e([-+]?[0-9]+))?) ?(%)?")
_FRACTION = re.compile(r"([-+]?[0-9]+) ?/ ?(0*[1-9][0-9]*)")
_GROUPED = re.compile(r"[-+−]?[1-9][0-9]{0,2}([.,'\s])[0-9]{3}(?:\1[0-9]{3})*(?:[.,][0-9]+)?")
_TRUTH = {"true": "1", "false": "0"}
# With a spreadsheet's errors, in the commoner languages: `#N/A`, `#NV`, `#REF!`, `#NAME?`.
_MISSING = re.compile(r"|n/?a|nan|null|<na>|\.|#n/?[abdv]|#[¡¿]?[^\W\d]+(?:/0)?[!?]|err:5\d\d")


def as_ratio(text: str) -> tuple[int, int]:
    """The numerator and denominator of a text from `plain_number`."""
    return (Fraction(text) if "/" in text else Decimal(text)).as_integer_ratio()


def plain_number(cell: str) -> str:
    """A number as a decimal with no exponent, or as a fraction. A `ValueError` says why not."""
    text = plain_key(cell).replace("−", "-")
    if _MISSING.fullmatch(text):
        raise ValueError(absence(cell))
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


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(plain_key(cell)))


def absence(cell: str) -> str:
    return "the value is missing" + (f" (`{cell}`)" if cell else "")


def refuse_missing(table: Table, column: str, cell: str, hint: str = "") -> NoReturn:
    count = sum(n for each, n in Counter(table.texts(column)).items() if is_missing(each))
    remedy = "; fill it in or delete the row"
    if count > 1:
        remedy = (
            f", as in {count:,} of the {len(table.rows):,} rows; "
            "fill them in, delete those rows or use another column"
        )
    raise table.first_error(column, cell, absence(cell) + remedy + hint)


def numbers(table: Table, column: str) -> list[str]:
    """One text from `plain_number` for each row."""
    cells = table.texts(column)
    unusual = [cell for cell in dict.fromkeys(cells) if not _SHORT.fullmatch(cell)]
    faulty = [cell for cell in unusual if not is_number(cell)]
    for cell in filter(_GROUPED.fullmatch, faulty):
        raise table.first_error(column, cell, f"write `{cell}` with no thousands separator")
    if table.delimiter == ";" or faulty or re.search("[,/]", "".join(unusual)):
        pointed = dict(zip(cells, table.pointed(column), strict=True))
    else:
        pointed = {cell: cell for cell in unusual}
    plain, denominator = {}, 1
    for cell, text in pointed.items():
        try:
            plain[cell] = text if _SHORT.fullmatch(text) else plain_number(text)
        except ValueError as error:
            if is_missing(cell):
                refuse_missing(table, column, cell)
            raise table.first_error(column, cell, str(error)) from None
        if "/" in plain[cell]:
            denominator = lcm(denominator, as_ratio(plain[cell])[1])
            if denominator >= 10**MAX_DIGITS:
                cause = f"the fractions' common denominator is past {MAX_DIGITS} digits"
                raise table.first_error(column, cell, f"{cause}; write decimals")
    return list(map(plain.get, cells, cells)) if plain else cells


def _is_quantity(cell: str) -> bool:
    """Whether a cell is meant as a number, though it may be refused as one, as `$1,200` is."""
    text = "".join(c for c in plain_key(cell) if unicodedata.category(c) != "Sc").strip()
    text = text.replace("−", "-")
    return bool(
        _DECIMAL.fullmatch(text.replace(",", "."))
        or _FRACTION.fullmatch(text)
        or _GROUPED.fullmatch(text)
    )


def is_category(table: Table, column: str) -> bool:
    """Whether no cell is a number. A column of both kinds is refused, at the rarer kind.

    `TRUE` and `FALSE` go with either kind. A column of dates is left for `numbers` to refuse.
    """
    cells = table.texts(column)
    counts = Counter(cells)
    words = dict.fromkeys(
        cell
        for cell in counts
        if not (_SHORT.fullmatch(cell) or _is_quantity(cell))
        and not (is_missing(cell) or plain_key(cell) in _TRUTH)
    )
    if all(map(is_date, words)):
        return False
    quantities = [cell for cell in counts if cell not in words and _is_quantity(cell)]
    if not quantities:
        return True
    odd, usual, cause = (
        next(iter(words)),
        quantities[0],
        "`{}` is not a number, but `{}` in row {} is",
    )
    if sum(counts[cell] for cell in words) > sum(counts[cell] for cell in quantities):
        odd, usual, cause = usual, odd, "`{}` is a number, but `{}` in row {} is not a number"
    cause = cause.format(odd, usual, table.rows[cells.index(usual)].number)
    raise table.first_error(column, odd, f"{cause}; a feature has only numbers, or none")

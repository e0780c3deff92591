"""CSV in which a spreadsheet finds text and numbers, and never a formula."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

from ..errors import one_line

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    text = one_line(text)
    formula = text.lstrip().startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(text)
    return "'" + text if formula else text


def csv_text(rows: Iterable[Iterable[str | int | Decimal]]) -> str:
    out = io.StringIO()
    # Every text is quoted, so that a spreadsheet that splits at `;` starts no cell inside one.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows([_inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue()

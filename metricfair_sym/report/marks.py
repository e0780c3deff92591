"""Marks as a table, for a terminal or a spreadsheet."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import printable
from .terminal import indented, paint

if TYPE_CHECKING:
    from ..checking.marks import Mark, Marks

_ROLES = {"ok": "good", "wrong": "bad", "error": "bad"}
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def _cell(mark: Mark) -> str:
    return mark.status + "*" * bool(mark.changed)


def _one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def marks_lines(marks: Marks) -> Iterator[str]:
    count = len(marks.exercises)
    table = [["student", *map(str, range(1, count + 1)), "total"]]
    table += [[_one_line(r.student), *map(_cell, r.marks), f"{r.total}/{count}"] for r in marks]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in marks:
        if remarks := list(row.remarks()):
            yield paint(_one_line(row.student), "heading")
            yield from indented(remarks, 2)
            yield ""
    yield from indented([", ".join(f"{n}={name}" for n, name in enumerate(marks.exercises, 1))], 0)
    yield ""
    yield paint("  ".join(map(str.ljust, table[0], widths)).rstrip(), "heading")
    for row, cells in zip(marks, table[1:], strict=True):
        name, *middle, _ = map(str.ljust, cells, widths)
        roles = [_ROLES.get(each.status, "open") for each in row.marks]
        yield "  ".join([name, *map(paint, middle, roles), cells[-1]])
    yield ""
    if any(each.changed for row in marks for each in row.marks):
        yield "* The wording was changed. The answer is marked against the sheet's."
    yield marks.summary()


def _as_text(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text."""
    text = _one_line(text)
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text


def marks_csv(marks: Marks) -> str:
    out = io.StringIO()
    # Every text is quoted, so that a spreadsheet that splits at `;` starts no cell inside one.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(["student", *marks.exercises, "total", "remarks"])
    for row in marks:
        name, remarks = _as_text(row.student), _as_text(" | ".join(row.remarks()))
        writer.writerow([name, *[each.mark for each in row.marks], row.total, remarks])
    return out.getvalue()

"""Marks as a table, for a terminal or a spreadsheet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import one_line
from ..files.spreadsheet import csv_text
from .columns import padded
from .terminal import indented, paint

if TYPE_CHECKING:
    from ..course.marks import Mark, Marks

_ROLES = {"ok": "good", "wrong": "bad", "error": "bad"}


def _cell(mark: Mark) -> str:
    return mark.status + "*" * bool(mark.changed)


def marks_lines(marks: Marks) -> Iterator[str]:
    count = len(marks.exercises)
    table = [["student", *map(str, range(1, count + 1)), "total"]]
    table += [[one_line(r.student), *map(_cell, r.marks), f"{r.total}/{count}"] for r in marks]
    heading, *body = padded(table)
    for row in marks:
        if remarks := list(row.remarks()):
            yield paint(one_line(row.student), "heading")
            yield from indented(remarks, 2)
            yield ""
    yield from indented([", ".join(f"{n}={name}" for n, name in enumerate(marks.exercises, 1))], 0)
    yield ""
    yield paint("  ".join(heading).rstrip(), "heading")
    for row, (name, *middle, total) in zip(marks, body, strict=True):
        roles = [_ROLES.get(each.status, "open") for each in row.marks]
        yield "  ".join([name, *map(paint, middle, roles), total.rstrip()])
    yield ""
    if any(each.changed for row in marks for each in row.marks):
        yield "* The wording was changed. The answer is marked against the sheet's."
    for path, reason in marks.unmarked.items():
        yield paint(one_line(f"not marked: {path} ({reason})"), "open")
    yield marks.summary()


def marks_csv(marks: Marks) -> str:
    rows: list[list[str | int]] = [["student", *marks.exercises, "total", "remarks"]]
    for row in marks:
        rows += [[row.student, *[m.mark for m in row.marks], row.total, " | ".join(row.remarks())]]
    return csv_text(rows)

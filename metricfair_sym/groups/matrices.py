"""A matrix of distances, read and put in the order of the table's rows."""

from __future__ import annotations

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files.tables import Record, Table, read_grid
from .cells import is_number, numbers
from .labels import exact_key, loose_key
from .space import MAX_MATRIX_ROWS


def _grid(given: Any) -> tuple[str, list[Record], str]:
    if isinstance(given, str | PathLike):
        return str(given), *read_grid(Path(given))
    if hasattr(given, "iloc"):
        given = [["", *given.columns], *given.itertuples(name=None)]
        # A frame with the default index has its labels, if any, in its columns alone.
        if [row[0] for row in given[1:]] == list(range(len(given) - 1)):
            given = [row[1:] for row in given]
    if not isinstance(given, Iterable) or not all(isinstance(row, Iterable) for row in given):
        raise InputError("the matrix is a path, a data frame or rows of numbers")
    return "the matrix", [Record(n, [str(c).strip() for c in r]) for n, r in enumerate(given)], ""


def _order(name: str, found: list[str], ids: list[str] | None, side: str) -> list[int]:
    """For each row of the table, its place among the labels on one side of the matrix."""
    if ids is not None:
        # Spelling is passed over only if that leaves the ids apart.
        key = loose_key if len(set(map(loose_key, ids))) == len(ids) else exact_key
        places = {key(label): place for place, label in enumerate(found)}
        for each in ids:
            if key(each) not in places:
                raise InputError(f"{name} has no {side} labelled `{each}`")
        return [places[key(each)] for each in ids]
    for first in (0, 1):
        if all(loose_key(each) == loose_key(str(n)) for n, each in enumerate(found, first)):
            return list(range(len(found)))
    raise InputError(
        f"the {side}s of {name} have labels, from `{found[0]}`; name the table's column that "
        "holds them with --id, or remove them"
    )


def _entries(table: Table, left: int) -> list[list[str]]:
    """Plain decimals pass a row at a time. A column with any other cell is read in full."""
    mark = "," if table.delimiter == ";" else "."
    decimal = rf"[0-9]{{1,40}}+(?:[{mark}][0-9]{{1,40}}+)?+(?:[eE][-+]?[0-9]{{1,2}}+)?+"
    entries = [row.cells[left:] for row in table.rows]
    size = len(table.header.cells) - left
    one, whole_row = re.compile(decimal), re.compile(rf"(?:{decimal} ){{{size}}}+")
    unusual: set[int] = set()
    for row in entries:
        line = " ".join(row)
        if len(unusual) < size and not whole_row.fullmatch(line + " "):
            unusual.update(j for j, cell in enumerate(row) if not one.fullmatch(cell))
        if mark in line and mark != ".":
            row[:] = [cell.replace(mark, ".") for cell in row]
    for j in sorted(unusual):
        heading = table.header.cells[left + j]
        for record, row, entry in zip(table.rows, entries, numbers(table, heading), strict=True):
            if entry[0] == "-" and entry.strip("-0."):
                raise table.error(record, heading, f"the distance `{entry}` is negative")
            row[j] = entry
    return entries


def read_matrix(given: object, size: int, ids: list[str] | None) -> list[list[str]]:
    """The shape tells whether there are labels above the entries or to their left."""
    if size > MAX_MATRIX_ROWS:
        raise InputError(f"with a matrix, the limit is {MAX_MATRIX_ROWS:,} rows, not {size:,}")
    name, rows, delimiter = _grid(given)
    for row in rows:
        while row.cells and not row.cells[-1]:
            row.cells.pop()
    while rows and len(rows[0].cells) == 1 and not is_number(rows[0].cells[0]):  # a title
        rows.pop(0)
    width = max((len(row.cells) for row in rows), default=0)
    # Where labels on two sides meet there is no number, though a matrix that is too large has one.
    larger = (
        len(rows) == width > size and len(rows[0].cells) == width and is_number(rows[0].cells[0])
    )
    if larger or len(rows) - size not in (0, 1) or width - size not in (0, 1):
        raise InputError(
            f"{name} has {len(rows)} rows and {width} columns, but the table has {size} rows"
        )
    above, body, left = rows[:-size], rows[-size:], width - size
    across = _order(name, above[0].cells[-size:], ids, "column") if above else None
    down = _order(name, [row.cells[0] for row in body], ids, "row") if left else None
    table = Table(name, Record(0, [str(n + 1) for n in range(width)]), body, delimiter)
    entries = _entries(table, left)
    across = across or down or list(range(size))
    if across != sorted(across):
        entries = [[row[j] for j in across] for row in entries]
    return [entries[i] for i in down or across]

"""A table of people, checked: each row's group, score and stratum, and the distances."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files.tables import Table, frame_table, plain_key, read_table
from .cells import is_category, numbers, refuse_missing
from .labels import Labels, exact_key, intersections, read_labels
from .matrices import read_matrix
from .ruler import Ruler
from .scores import ScoreRange, read_scores
from .space import Space

MAX_GROUPS = 50
MAX_STRATA = 1_000

_TOTAL = re.compile(r"(?:.+ |sub-?)?totals?:?|sum:?", re.I)
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|(?:all|overall|average|mean):?", re.I)
_PLACEHOLDER = re.compile(r"\?+|[-–—]+")


class Columns(NamedTuple):
    groups: tuple[str, ...]
    score: str
    given: str | None = None
    id: str | None = None

    @property
    def group(self) -> str:
        return " & ".join(self.groups)


@dataclass(eq=False, repr=False)
class People:
    """Each list has one entry for each row. `numbers` are the rows' numbers in the file.

    The `scores` are in [0, 1], whatever the `score_range`. With no distance there is no `space`.
    """

    columns: Columns
    ruler: Ruler
    numbers: list[int]
    numbering: str  # what a row's number is, such as "its line in the file"
    ids: list[str] | None
    groups: Labels
    values: dict[str, dict[str, str]]  # for each group, its value in each group column
    strata: Labels | None
    categories: list[str]  # the features that are not numbers
    merged: dict[str, list[list[str]]]  # by column, the spellings that were taken as one
    placeholders: Counter[tuple[str, str]]  # the rows with a label such as `?`, by column and label
    scores: list[str]
    score_range: ScoreRange | None
    space: Space | None

    def name(self, row: int) -> str:
        return f"row {self.numbers[row]}" + (f" ({self.ids[row]})" if self.ids else "")


def choose_columns(group: object, score: object, given: object, id_: object) -> Columns:
    """`group` is one column, or several."""
    several = group if isinstance(group, Iterable) and not isinstance(group, str) else [group]
    groups = tuple(_column_name("group", each) for each in list(several) or [None])
    keys = list(map(plain_key, groups))
    for index, name in enumerate(groups):
        if keys[index] in keys[:index]:
            raise InputError(f"the group column `{name}` is listed twice")
    columns = Columns(
        groups,
        _column_name("score", score),
        None if given is None else _column_name("given", given),
        None if id_ is None else _column_name("id", id_),
    )
    if columns.given and keys == [plain_key(columns.given)]:
        raise InputError(f"given `{given}`, each stratum has one group; name another column")
    return columns


def _column_name(role: str, name: object) -> str:
    if name is None or not str(name).strip():
        raise InputError(f"the name of the {role} column is empty")
    return str(name)


def _table(source: object, names: list[str]) -> Table:
    if isinstance(source, str | PathLike):
        return read_table(Path(source), names)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return frame_table(source, names)
    raise InputError(f"the table is a path or a pandas data frame, not a {type(source).__name__}")


def _require_few_labels(found: Labels, column: str, limit: int, what: str) -> None:
    if len(found.ordered) > limit:
        raise InputError(
            f"the column `{column}` has {len(found.ordered):,} different values, "
            f"past the limit of {limit:,} {what}"
        )


def _ids(table: Table, column: str) -> list[str]:
    ids, seen = table.texts(column), set()
    for row, each in zip(table.rows, ids, strict=True):
        if not each:
            refuse_missing(table, column, each)
        if exact_key(each) in seen:
            raise table.error(row, column, f"`{each}` is an earlier row's too")
        seen.add(exact_key(each))
    return ids


def _refuse_summaries(table: Table, columns: Columns) -> None:
    """A group or stratum of one row with a name such as `Total`, or a last row that starts so."""
    cause = (
        "`{}` looks like a summary of other rows; delete the row, or keep it with `--labels exact`"
    )
    for column in filter(None, [*columns.groups, columns.given]):
        for cell, count in Counter(table.texts(column)).items():
            if count == 1 and _SUMMARY.fullmatch(cell):
                raise table.first_error(column, cell, cause.format(cell))
    *others, last = [row.cells[0] for row in table.rows]
    if _TOTAL.fullmatch(last) and last not in others:
        raise InputError(
            f"row {table.rows[-1].number}: {cause.format(last)}", table.place(table.rows[-1], 0)
        )


def _feature_space(table: Table, ruler: Ruler, categories: dict[str, Labels]) -> Space:
    columns = [
        categories[name].of_rows if name in categories else numbers(table, name)
        for name in ruler.features
    ]
    positions = [at for at, name in enumerate(ruler.features) if name in categories]
    weights = list(ruler.features.values())
    return Space.of_features(columns, weights, ruler.metric, ruler.scaled, positions)


def read_people(
    source: object,
    columns: Columns,
    ruler: Ruler,
    labels: str | None = None,
    score_range: ScoreRange | None = None,
) -> People:
    names = [*columns.groups, columns.score, columns.given, columns.id, *ruler.features]
    table = _table(source, list(dict.fromkeys(filter(None, names))))
    if labels != "exact":
        _refuse_summaries(table, columns)
    categories = [name for name in ruler.features if is_category(table, name)]
    labelled = dict.fromkeys(filter(None, [*columns.groups, columns.given, *categories]))
    found = {name: read_labels(table, name, labels) for name in labelled}

    groups, values = intersections({name: found[name] for name in columns.groups})
    _require_few_labels(groups, columns.group, MAX_GROUPS, "groups")
    if len(groups.ordered) == 1:
        raise InputError(f"the column `{columns.group}` has a single group, `{groups.ordered[0]}`")
    strata = None
    if columns.given:
        strata = found[columns.given]
        _require_few_labels(strata, columns.given, MAX_STRATA, "strata")
    scores = read_scores(table, columns.score, score_range)
    ids = _ids(table, columns.id) if columns.id else None
    space: Space | None = None
    if ruler.features:
        space = _feature_space(table, ruler, {name: found[name] for name in categories})
    elif ruler.matrix is not None:
        space = Space.of_matrix(read_matrix(ruler.matrix, len(scores), ids))
    return People(
        columns=columns,
        ruler=ruler,
        numbers=[row.number for row in table.rows],
        numbering=table.numbering,
        ids=ids,
        groups=groups,
        values=values,
        strata=strata,
        categories=categories,
        merged={name: each.merged for name, each in found.items()},
        placeholders=Counter(
            (name, label)
            for name, each in found.items()
            for label in filter(_PLACEHOLDER.fullmatch, each.ordered)
            for row in each.of_rows
            if row == label
        ),
        scores=scores,
        score_range=score_range,
        space=space,
    )

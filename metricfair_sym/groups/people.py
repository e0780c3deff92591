"""A table of people, checked: each row's group, score and stratum, and the distances."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files.tables import Table, frame_table, plain_key, read_table
from .cells import as_ratio, numbers
from .labels import Labels, exact_key, read_labels
from .matrices import read_matrix
from .ruler import Ruler
from .space import Space

MAX_GROUPS = 50
MAX_STRATA = 1_000


class Columns(NamedTuple):
    group: str
    score: str
    given: str | None = None
    id: str | None = None


@dataclass(eq=False, repr=False)
class People:
    """Each list has one entry for each row. `numbers` are the rows' numbers in the file."""

    columns: Columns
    ruler: Ruler
    numbers: list[int]
    ids: list[str] | None
    groups: Labels
    strata: Labels | None
    scores: list[str]
    space: Space

    def name(self, row: int) -> str:
        return f"row {self.numbers[row]}" + (f" ({self.ids[row]})" if self.ids else "")


def _table(source: object, names: list[str]) -> Table:
    if isinstance(source, str | PathLike):
        return read_table(Path(source), names)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return frame_table(source, names)
    raise InputError(f"the table is a path or a pandas data frame, not a {type(source).__name__}")


def _scores(table: Table, column: str) -> list[str]:
    scores = numbers(table, column)
    for score in dict.fromkeys(each for each in scores if not each.startswith("0.")):
        above, below = as_ratio(score)
        if not 0 <= above <= below:
            index = scores.index(score)
            cause = f"the score `{table.texts(column)[index]}` is outside [0, 1]"
            raise table.error(table.rows[index], column, cause)
    return scores


def _few_labels(table: Table, column: str, policy: str | None, limit: int, what: str) -> Labels:
    found = read_labels(table, column, policy)
    if len(found.ordered) > limit:
        raise InputError(
            f"the column `{column}` has {len(found.ordered):,} different values, "
            f"past the limit of {limit:,} {what}"
        )
    return found


def _ids(table: Table, column: str) -> list[str]:
    ids, seen = table.texts(column), set()
    for row, each in zip(table.rows, ids, strict=True):
        if not each or exact_key(each) in seen:
            cause = f"`{each}` is an earlier row's too" if each else "the value is missing"
            raise table.error(row, column, cause)
        seen.add(exact_key(each))
    return ids


def read_people(
    source: object, columns: Columns, ruler: Ruler, labels: str | None = None
) -> People:
    columns = Columns._make(each if each is None else str(each) for each in columns)
    for role, name in columns._asdict().items():
        if not (name or "").strip() and (name is not None or role in ("group", "score")):
            raise InputError(f"the name of the {role} column is empty")
    group, score, given, id_ = columns
    if given and plain_key(given) == plain_key(group):
        raise InputError(f"given `{given}`, each stratum has one group; name another column")
    table = _table(source, list(dict.fromkeys([*filter(None, columns), *ruler.features])))
    groups = _few_labels(table, group, labels, MAX_GROUPS, "groups")
    if len(groups.ordered) == 1:
        raise InputError(f"the column `{group}` has a single group, `{groups.ordered[0]}`")
    strata = _few_labels(table, given, labels, MAX_STRATA, "strata") if given else None
    scores, ids = _scores(table, score), _ids(table, id_) if id_ else None
    space: Space
    if ruler.features:
        features = [numbers(table, name) for name in ruler.features]
        weights = list(ruler.features.values())
        space = Space.of_features(features, weights, ruler.metric, ruler.scaled)
    else:
        space = Space.of_matrix(read_matrix(ruler.matrix, len(scores), ids))
    row_numbers = [row.number for row in table.rows]
    return People(columns, ruler, row_numbers, ids, groups, strata, scores, space)

"""`metricfair groups`."""

from __future__ import annotations

import argparse
from typing import Any

from .. import api
from ..errors import OutputError
from .common import SHIELD, Commands, Options, command, emit, warn

_VALUES = [
    ("score_range", "LOW..HIGH", "the scores that stand for 0 and 1, such as 0..10"),
    ("features", "COLUMN,...", "the numbers and categories that the distance comes from"),
    ("metric", "l1|linf", "the sum (the default) or the largest of the weighted differences"),
    ("weights", "WEIGHT,...", "one for each feature, or NAME=WEIGHT for some (default 1)"),
    ("matrix", "FILE", "read the distance between each two rows from this file instead"),
    ("given", "COLUMN", "compare the groups within each value of this column"),
    ("id", "COLUMN", "the column that names each row, as the labels of a matrix do"),
    ("labels", "exact|merge", "keep labels such as 1.1 and 1.10 apart, or take them as one"),
    ("classifier", "FILE", "write the classifier that attains Theorem 9 here, as CSV"),
    ("certificate", "FILE", "write a certificate of each earth-mover distance here"),
    ("html", "FILE", "write a page that plots the scores and the bounds here"),
]


class _Listed(argparse.Action):
    """A list with commas, to which each further use of the option adds."""

    def __call__(self, _: object, options: Options, value: Any, name: str | None = None) -> None:
        earlier, value = getattr(options, self.dest), value.removeprefix(SHIELD)
        setattr(options, self.dest, value if earlier is None else f"{earlier},{value}")


def _groups(options: Options) -> int:
    from ..report.groups import groups_lines

    failure = {}
    try:
        result = api.groups(
            options.table,
            group=options.group,
            score=options.score,
            scale=options.scale,
            force=options.force,
            **{name: getattr(options, name) for name, _, _ in _VALUES},
        )
    except OutputError as error:
        result, failure = error.result, {"error": str(error)}
    emit(options, lambda: result.to_json() | failure, groups_lines(result))
    if failure:
        warn(failure["error"])
    return 2 if failure else 0


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _groups,
        "say whether a table's scores are individually fair, and what follows for its groups",
        "people.csv --group sex --score prediction --features age,priors --metric l1",
        "risk.csv --group race --group sex --score decile --score-range 0..10 --features age",
        "people.xlsx --group sex --score prediction --features age --scale --given label",
        "people.csv --group sex --score prediction --matrix distances.csv",
        searches=False,
        exits="exit codes: 0 the report is made, whatever it finds; 2 bad usage or input,\n"
        "or a file could not be written",
    )
    sub.add_argument("table", metavar="TABLE", help="a CSV or .xlsx table, with a row a person")
    sub.add_argument(
        "--group",
        required=True,
        action="append",
        metavar="COLUMN",
        help="each person's group; repeat it for intersections",
    )
    sub.add_argument(
        "--score", required=True, metavar="COLUMN", help="each probability of acceptance"
    )
    for name, shape, about in _VALUES:
        how: dict[str, Any] = {"action": _Listed} if shape.endswith(",...") else {}
        sub.add_argument(f"--{name.replace('_', '-')}", metavar=shape, help=about, **how)
    sub.add_argument("--scale", action="store_true", help="divide each feature by its range")

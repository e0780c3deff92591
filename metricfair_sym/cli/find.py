"""`metricfair find`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .. import api
from ..errors import one_line
from .common import Commands, Options, command, emit, warn

if TYPE_CHECKING:
    from ..find.result import Matches

_SHOWN = 10


def _lines(matches: Matches, most: int) -> Iterator[str]:
    for each in matches.results[:most]:
        title = f' "{each.title}"' if each.title else ""
        needs = f'import "{each.import_}"' if each.import_ else "always in scope"
        yield one_line(f"{each.name}{title}  ({needs})")
        yield from (f"  {line}" for line in each.statement.split("\n"))
        yield from [f"  expect {each.expected}", ""] if each.is_doubted else [""]
    rest = f"; the best {most} are shown, and --all shows the rest" if len(matches) > most else ""
    yield f"{len(matches) or 'nothing'} found{rest}"


def _is_path(argument: str) -> bool:
    """Any other argument is one more word of the query."""
    return argument.lower().endswith(".proof") or os.sep in argument or os.path.isdir(argument)


def _find(options: Options) -> int:
    paths = [each for each in options.more if _is_path(each)]
    query = " ".join([options.query, *[each for each in options.more if each not in paths]])
    matches = api.find(query, paths)
    for each in matches.warnings:
        warn(one_line(each))
    emit(options, matches.to_json, _lines(matches, len(matches) if options.all else _SHOWN))
    return matches.exit_code


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _find,
        "find lemmas and definitions, by words or by shape",
        "jensen",
        '"log(_*_) = _"',
        '"total variation" lemmas.proof',
        searches=False,
        writes=False,
        exits="exit codes: 0 something is found; 1 nothing is; 2 bad usage",
    )
    sub.add_argument("query", metavar="QUERY", help="words, or a formula with `_` for any part")
    sub.add_argument(
        "more",
        nargs="*",
        metavar="PATH",
        help="your .proof files or folders (default: the current folder)",
    )
    sub.add_argument("--all", action="store_true", help=f"show more than the best {_SHOWN}")

"""What the commands share."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from ..errors import InputError

EXITS = """\
exit codes: 0 proved, or as expected; 1 refuted, undefined, vacuous, flawed or invalid;
2 bad usage or input; 3 unknown or uncertified"""

Options = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def emit(
    options: Options,
    data: Callable[[], dict[str, Any]],
    lines: Iterable[str],
    indent: int | None = 2,
) -> None:
    print(json.dumps(data(), indent=indent) if options.json else "\n".join(lines), flush=True)


def complain(error: InputError, *, as_json: bool) -> None:
    print(error if error.place else f"metricfair: {error}", file=sys.stderr)
    if as_json:
        place = error.place._asdict() if error.place else {}
        print(json.dumps({"error": error.cause, **place}), flush=True)


def command(
    commands: Commands,
    run: Callable[[Options], int],
    about: str,
    *examples: str,
    searches: bool = True,
    exits: str = EXITS,
) -> argparse.ArgumentParser:
    """Add the command that is named after `run`, with the options that all share."""
    name = run.__name__.strip("_")
    shown = "".join(f"  metricfair {name} {each}".rstrip() + "\n" for each in examples)
    sub = commands.add_parser(
        name,
        help=about,
        description=f"{about[0].upper()}{about[1:]}.",
        epilog=f"examples:\n{shown}\n{exits}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    sub.set_defaults(run=run)
    sub.add_argument("--json", action="store_true", help="print one JSON object")
    if searches:
        sub.add_argument(
            "--timeout",
            type=float,
            default=10,
            metavar="SECONDS",
            help="for each result (default 10)",
        )
        sub.add_argument("--certificate", metavar="FILE", help="write all that is established here")
    return sub

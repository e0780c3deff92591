"""What the commands share."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import InputError, one_line

if TYPE_CHECKING:
    from ..checking.results import Certified

EXITS = """\
exit codes: 0 proved, or as expected; 1 refuted, undefined, vacuous, flawed or invalid;
2 bad usage or input; 3 unknown or uncertified; 4 Z3 and the kernel disagree"""

SHIELD = "\0"  # put before an argument that argparse would take for an option

Options = argparse.Namespace
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def emit(
    options: Options,
    data: Callable[[], dict[str, Any]],
    lines: Iterable[str],
    indent: int | None = 2,
) -> None:
    print(json.dumps(data(), indent=indent) if options.json else "\n".join(lines), flush=True)


def warn(text: str) -> None:
    print(f"metricfair: {text}", file=sys.stderr)


def warn_if_uncertified(options: Options, result: Certified) -> None:
    if options.certificate is not None and not result.establishes_something():
        warn(f"nothing was established, so nothing is written to {one_line(options.certificate)}")


def search_options(options: Options) -> dict[str, Any]:
    """The keywords that every function of the API takes if it searches."""
    return {"timeout": options.timeout, "certificate": options.certificate, "force": options.force}


def complain(error: InputError, *, as_json: bool) -> None:
    print(error if error.place else f"metricfair: {error}", file=sys.stderr)
    if as_json:
        print(json.dumps(error.to_json()), flush=True)


def command(
    commands: Commands,
    run: Callable[[Options], int],
    about: str,
    *examples: str,
    searches: bool = True,
    writes: bool = True,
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
    if writes:
        sub.add_argument(
            "--force", action="store_true", help="let an output replace a file of another kind"
        )
    return sub

"""`metricfair best`."""

from __future__ import annotations

from .. import api
from ..report import terminal
from ..report.best import best_lines
from .common import Commands, Options, command, emit, search_options, warn_if_uncertified


def _best(options: Options) -> int:
    with terminal.progress_bar("searching"):
        result = api.best(
            options.name,
            options.claim,
            assume=options.assume,
            in_terms_of=options.in_terms_of,
            direction=options.direction,
            width=options.width,
            **search_options(options),
        )
    warn_if_uncertified(options, result)
    emit(options, result.to_json, best_lines(result))
    return result.exit_code


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _best,
        "find the least or greatest value of a name for which a claim holds",
        'c "x*(1 - x) <= c"',
        'c "x*(a - x) <= c" --in-terms-of a',
        'c "exp(x) <= 1 + 2*x" --assume "0 <= x <= c" --width 1e-9',
    )
    sub.add_argument("name", help="the constant to find")
    sub.add_argument("claim", help="it is to hold for all real values of the other names")
    sub.add_argument(
        "--assume", action="append", default=[], metavar="FORMULA", help="may be repeated"
    )
    sub.add_argument(
        "--in-terms-of",
        action="append",
        default=[],
        metavar="NAMES",
        help="find a formula in these, such as a,b",
    )
    sub.add_argument("--width", default="1e-6", help="of the bracket (default 1e-6)")
    either = sub.add_mutually_exclusive_group()
    for each in "least", "greatest":
        about = f"find the {each} value (default: whichever there is)"
        either.add_argument(
            f"--{each}", dest="direction", action="store_const", const=each, help=about
        )

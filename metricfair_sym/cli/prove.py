"""`metricfair prove`."""

from __future__ import annotations

from .. import api
from ..report import terminal
from .common import Commands, Options, command, emit, search_options, warn_if_uncertified


def _prove(options: Options) -> int:
    with terminal.bar_if_slow("searching"):
        result = api.prove(options.claim, assume=options.assume, **search_options(options))
    warn_if_uncertified(options, result)
    emit(options, result.to_json, terminal.claim_lines(result))
    return result.exit_code


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _prove,
        "decide a claim about real numbers",
        '"exp(x) <= 1/(1 - x)" --assume "x < 1"',
        '"x/x = 1" --json',
    )
    sub.add_argument("claim", help="every name in it is a real number")
    sub.add_argument(
        "--assume", action="append", default=[], metavar="FORMULA", help="may be repeated"
    )

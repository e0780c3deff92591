"""`metricfair verify`."""

from __future__ import annotations

from .. import api
from ..errors import printable
from ..report import terminal
from .common import Commands, Options, command, emit


def _verify(options: Options) -> int:
    from ..checking.definitions import differing_definitions

    verification = api.verify(options.files)
    warnings = differing_definitions(verification)
    lines = [
        *map(printable, verification.lines()),
        *[terminal.paint(f"warning: {w}", "open") for w in warnings],
    ]
    emit(options, lambda: verification.to_json() | {"warnings": warnings}, lines)
    return 0 if verification.valid else 1


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _verify,
        "check certificates with the kernel alone",
        "lemmas.json",
        searches=False,
        writes=False,
        exits="exit codes: 0 valid, whatever the verdicts; 1 invalid or empty; 2 bad usage",
    )
    sub.add_argument("files", nargs="+", metavar="FILE")

"""`metricfair check`."""

from __future__ import annotations

import sys

from .. import api
from ..report import terminal
from .common import Commands, Options, command, emit


def _check(options: Options) -> int:
    with terminal.progress_bar("checking") as progress:
        report = api.check(
            options.paths,
            fresh=options.fresh,
            timeout=options.timeout,
            save=not options.no_save,
            certificate=options.certificate,
            progress=progress,
        )
    for warning in report.warnings:
        print(f"metricfair: {warning}", file=sys.stderr)
    emit(options, report.to_json, terminal.report_lines(report, verbose=options.verbose))
    return report.exit_code


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _check,
        "check proof files, or the paper that ships with the package",
        "",
        "--fresh",
        "lemmas.proof --certificate lemmas.json",
    )
    sub.add_argument("paths", nargs="*", metavar="PATH", help="a .proof file or a folder")
    sub.add_argument("--fresh", action="store_true", help="search for everything again")
    sub.add_argument("--no-save", action="store_true", help="write no .cert.json beside the files")
    sub.add_argument("--verbose", action="store_true", help="show every statement and step")

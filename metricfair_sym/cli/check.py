"""`metricfair check`."""

from __future__ import annotations

import sys

from .. import api
from ..errors import InputError
from ..report import terminal
from ..report.marks import marks_lines
from .common import Commands, Options, command, emit


def _mark(options: Options) -> int:
    with terminal.progress_bar("marking") as progress:
        marks = api.mark(
            options.paths,
            against=options.against,
            timeout=options.timeout,
            csv=options.csv,
            certificate=options.certificate,
            progress=progress,
        )
    for warning in marks.warnings:
        print(f"metricfair: {warning}", file=sys.stderr)
    emit(options, marks.to_json, marks_lines(marks))
    return marks.exit_code


def _check(options: Options) -> int:
    if options.against is not None:
        return _mark(options)
    if options.csv is not None:
        raise InputError("--csv writes marks, and so needs --against SHEET")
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
        "submissions --against sheet.proof --csv marks.csv",
    )
    sub.add_argument("paths", nargs="*", metavar="PATH", help="a .proof file or a folder")
    sub.add_argument("--fresh", action="store_true", help="search for everything again")
    sub.add_argument("--no-save", action="store_true", help="write no .cert.json beside the files")
    sub.add_argument("--against", metavar="SHEET", help="mark each file as answers to this sheet")
    sub.add_argument("--csv", metavar="FILE", help="with --against, write the marks here")
    sub.add_argument("--verbose", action="store_true", help="show every statement and step")

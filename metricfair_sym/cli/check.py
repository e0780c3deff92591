"""`metricfair check`."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn

from .. import api
from ..errors import InputError
from ..files.outputs import CERTIFICATE
from ..report import terminal
from ..report.marks import marks_lines
from ..report.overview import overview_lines
from .common import (
    Commands,
    Options,
    command,
    complain,
    emit,
    search_options,
    warn,
    warn_if_uncertified,
)

if TYPE_CHECKING:
    from ..checking.results import Report

_THE_REST = "For the rest: `metricfair check --verbose`, or `metricfair explain --html paper.html`."


def _mark(options: Options) -> int:
    with terminal.progress_bar("marking") as progress:
        marks = api.mark(
            options.paths,
            against=options.against,
            csv=options.csv,
            progress=progress,
            **search_options(options),
        )
    for warning in marks.warnings:
        warn(warning)
    warn_if_uncertified(options, marks)
    emit(options, marks.to_json, marks_lines(marks))
    return marks.exit_code


def _lines(options: Options, report: Report) -> Iterator[str]:
    if options.paths or options.verbose:
        yield from terminal.report_lines(report, verbose=options.verbose)
    else:
        yield from overview_lines(report)
        yield _THE_REST


def _show(options: Options, report: Report, indent: int | None = 2) -> None:
    for warning in report.warnings:
        warn(warning)
    if not report.errors:
        warn_if_uncertified(options, report)
    if options.json or report.results or not report.errors:
        emit(options, report.to_json, _lines(options, report), indent)
    for error in report.errors:
        complain(error, as_json=False)


def _watch(options: Options) -> NoReturn:
    from ..checking.watch import Watch

    paths = api.paths_of(options.paths)
    watch = Watch(
        paths,
        timeout=options.timeout,
        fresh=options.fresh,
        save=not options.no_save,
        force=options.force,
    )
    outputs = api.certificate_output(paths, options.certificate, options.force)
    while True:
        try:
            with terminal.progress_bar("checking") as progress:
                report = watch.check(progress)
            if not report.errors:
                outputs.write(report, {CERTIFICATE: report.valid_certificate})
            _show(options, report, indent=None)
        except InputError as error:
            complain(error, as_json=options.json)
        print(f"[{time.strftime('%X')}] Waiting for a save. Ctrl-C ends.\n", file=sys.stderr)
        watch.wait()


def _check(options: Options) -> int:
    if options.against is not None and options.watch:
        raise InputError("--watch does not mark answers; leave out --against")
    if options.against is not None:
        return _mark(options)
    if options.csv is not None:
        raise InputError("--csv writes marks, and so needs --against SHEET")
    if options.watch:
        _watch(options)
    try:
        with terminal.progress_bar("checking") as progress:
            report = api.check(
                options.paths,
                fresh=options.fresh,
                save=not options.no_save,
                progress=progress,
                **search_options(options),
            )
    except InputError as error:
        if error.result is None or not error.result.errors:
            raise
        report = error.result
    _show(options, report)
    return report.exit_code


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _check,
        "check proof files, or the paper that ships with the package",
        "",
        "--fresh",
        "lemmas.proof --watch",
        "draft.tex",
        "lemmas.proof --certificate lemmas.json",
        "submissions --against sheet.proof --csv marks.csv",
    )
    sub.add_argument(
        "paths", nargs="*", metavar="PATH", help="a .proof file, a .tex draft or a folder"
    )
    sub.add_argument("--fresh", action="store_true", help="search for everything again")
    sub.add_argument("--watch", action="store_true", help="check again whenever a file is saved")
    sub.add_argument("--no-save", action="store_true", help="write no .cert.json beside the files")
    sub.add_argument("--against", metavar="SHEET", help="mark each file as answers to this sheet")
    sub.add_argument("--csv", metavar="FILE", help="with --against, write the marks here")
    sub.add_argument("--verbose", action="store_true", help="show every result, statement and step")

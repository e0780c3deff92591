"""`metricfair course`."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import InputError, printable
from .common import Commands, Options, command, emit


def _course(options: Options) -> int:
    from ..checking.store import write_atomically
    from ..language.files import SHIPPED

    name = "solutions.proof" if options.solutions else "sheet.proof"
    path = Path(options.file or name)
    if os.path.lexists(path):  # never over someone's work
        raise InputError(f"cannot write {path}: File exists")
    write_atomically(path, (SHIPPED / "course" / name).read_text("utf-8"))
    emit(options, lambda: {"file": str(path)}, [printable(f"wrote {path}")])
    return 0


def add(commands: Commands) -> None:
    sub = command(
        commands,
        _course,
        "copy out the problem sheet that ships with the package",
        "",
        "--solutions answers.proof",
        searches=False,
        exits="exit codes: 0 written; 2 the file exists already, or cannot be written",
    )
    sub.add_argument("file", nargs="?", metavar="FILE", help="default sheet.proof")
    sub.add_argument("--solutions", action="store_true", help="copy the solutions instead")

"""`metricfair course`."""

from __future__ import annotations

from pathlib import Path

from ..errors import printable
from ..files.outputs import SHEET, write
from .common import Commands, Options, command, emit


def _course(options: Options) -> int:
    from ..files.paths import SHIPPED

    name = "solutions.proof" if options.solutions else "sheet.proof"
    path = Path(options.file or name)
    write(path, SHEET, (SHIPPED / "course" / name).read_text("utf-8"), force=options.force)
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

"""`metricfair course`."""

from __future__ import annotations

from pathlib import Path

from ..errors import InputError, printable
from .common import Commands, Options, command, emit


def _course(options: Options) -> int:
    from ..language.files import SHIPPED

    name = "solutions.proof" if options.solutions else "sheet.proof"
    path = Path(options.file or name)
    try:
        with path.open("xb") as copy:  # never over someone's work
            copy.write((SHIPPED / "course" / name).read_bytes())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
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

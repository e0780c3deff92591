"""Writing files. An output replaces only an empty file, or an earlier output of its own kind."""

from __future__ import annotations

import errno
import os
import re
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ..errors import InputError, OutputError
from .paths import as_path

Destination: TypeAlias = str | PathLike[str]

_LOOKED_AT = 20_000  # characters, at the start of a file
_SEAL = "% Written by metricfair, with checksum "


class Kind(NamedTuple):
    """A kind of output, and a pattern for how it starts, in this and every earlier release."""

    name: str
    start: str
    encoding: str = "utf-8"


CERTIFICATE = Kind("a certificate", r'\{\s*"format":\s*\d+,\s*"(results|terms)":')
# Beside its proof file, a damaged one is replaced too: cut short, wiped, or left by a failed merge.
STORED = Kind(CERTIFICATE.name, r'(<{7} .*\n)?\{\s*"format"|\W*(\{"\w*)?\Z')
PAGE = Kind(
    "a page",
    r'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
    r"""<meta http-equiv="Content-Security-Policy" content="default-src 'none'; """
    r"style-src 'unsafe-inline'; script-src 'sha256-",
)
# This is how a document with no checksum starts. Someone's paper may borrow the macros, so a
# package or a title of its own sets it apart.
LATEX = Kind(
    "a LaTeX document",
    r"\\documentclass\{article\}\n\\usepackage\[margin=2\.2cm\]\{geometry\}\n"
    r"\\usepackage\{amsmath,amssymb,amsthm,graphicx\}\n(\\(newtheorem|theoremstyle).*\n)+"
    r"% \\entry\{depth\}.*\n((%|  |\\(newcommand|newsavebox|newlength|setlength)).*\n)+"
    r"\\begin\{document\}\n",
)
COQ = Kind("a Coq file", r"\(\* Written by metricfair\. ")
SMTLIB = Kind("an SMT-LIB file", r"; The `arithmetic` and `identity` steps of a certificate\. ")
# Without a byte-order mark, Excel reads a CSV file in the system's code page.
MARKS = Kind("a table of marks", r'"student",.*,"total","remarks"\n', "utf-8-sig")
CLASSIFIER = Kind("a classifier", r'("?)a\1,\1b\1,\1given\1,\1row\1,\1id\1,\1group\1,', "utf-8-sig")
SHEET = Kind("", r"(?!)")  # a copy is there to be filled in, so none is ever replaced


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def sealed(document: str) -> str:
    """A LaTeX document with a checksum as its second line, so that an edited copy is told apart."""
    first, _, rest = document.partition("\n")
    return f"{first}\n{_SEAL}{zlib.crc32(document.encode()):08x}\n{rest}"


def _holds_something_else(path: Path, kind: Kind) -> bool:
    """Whether there is a file, and it is neither empty nor an output of this kind."""
    if not path.is_file():
        return False
    with _writing(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(_LOOKED_AT)
        if kind is LATEX and _SEAL in start:
            whole = start + file.read()
            return whole != sealed(re.sub(f"{_SEAL}.*\n", "", whole, count=1))
    return bool(start) and not re.match(kind.start, start)


def _require_room(path: Path, kind: Kind, force: bool) -> None:
    if path.is_dir() or not (path.exists() or path.resolve().parent.is_dir()):
        cause = os.strerror(errno.EISDIR if path.is_dir() else errno.ENOENT)
        raise InputError(f"cannot write {path}: {cause}")
    if not force and _holds_something_else(path, kind):
        what = f", and is not {kind.name} that metricfair wrote" if kind.name else ""
        raise InputError(
            f"cannot write {path}: the file exists{what}. "
            "Choose another name, or replace it with --force (force=True in Python)"
        )


def write(destination: Destination, kind: Kind, text: str, *, force: bool = False) -> None:
    """The file is whole or as it was, whatever interrupts this."""
    path = as_path(destination)
    _require_room(path, kind, force)
    target = path.resolve()
    scratch = target.parent / f".metricfair.{os.getpid()}.{threading.get_ident()}.tmp"
    data = text.encode(kind.encoding, "replace")  # the name of an input file may not be UTF-8
    try:
        with _writing(path):
            if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
                path.write_bytes(data)
            else:
                scratch.write_bytes(data)
                scratch.replace(target)
    finally:
        with suppress(OSError):
            scratch.unlink()


class Outputs:
    """The files that one call is to write. Whatever can be refused is, before the work starts.

    Not even `force` writes over one of the call's `inputs`, or one output over another.
    """

    def __init__(
        self,
        wanted: Mapping[Kind, Destination | None],
        *,
        force: bool,
        inputs: Iterable[object] = (),
    ) -> None:
        self.force = force
        self.paths = {kind: as_path(each) for kind, each in wanted.items() if each is not None}
        taken = {as_path(each).resolve() for each in inputs if isinstance(each, str | PathLike)}
        for kind, path in self.paths.items():
            if path.resolve() in taken:
                raise InputError(f"{path} is named twice, and would be overwritten")
            taken.add(path.resolve())
            _require_room(path, kind, force)

    def write(self, result: object, texts: Mapping[Kind, Callable[[], str | None]]) -> None:
        """Write each that has a text. One that fails costs neither the others nor the result."""
        failures = []
        for kind, path in self.paths.items():
            try:
                if (text := texts[kind]()) is not None:
                    write(path, kind, text, force=self.force)
            except InputError as error:
                failures.append(error.cause)
        if failures:
            raise OutputError("; ".join(failures), result)

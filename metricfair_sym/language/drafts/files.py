"""Which `.tex` files are drafts to check, and where their inputs lie."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_MARKED = re.compile(rb"%[ \t]*metricfair[ \t]*:", re.IGNORECASE)
_INPUT = re.compile(rb"%.*|\\[%\\]|\\(?:input|include|subfile)\b\s*\{?\s*([^{}\s]+)")


def is_tex(path: Path) -> bool:
    return path.suffix.lower() == ".tex"


def has_mark(text: str) -> bool:
    return bool(_MARKED.search(text.encode(errors="replace")))


def candidates(name: str, *folders: Path) -> Iterator[Path]:
    """Where an `\\input` of that name may be, in order."""
    return (folder / each for folder in folders for each in (f"{name}.tex", name))


def _bytes(path: Path) -> bytes:
    return path.read_bytes() if os.path.isfile(path) and os.access(path, os.R_OK) else b""


def _with_inputs(root: Path) -> list[Path]:
    reached = [root.resolve()]
    for path in reached:
        for name in filter(None, _INPUT.findall(_bytes(path))):
            tried = candidates(os.fsdecode(name), root.parent, path.parent)
            found = next(filter(os.path.isfile, tried), None)
            if found and found.resolve() not in reached:
                reached.append(found.resolve())
    return reached


def drafts_among(paths: Iterable[Path]) -> list[Path]:
    """Those with marks, in them or their inputs. An input is checked with what includes it."""
    parts = {path: _with_inputs(path) for path in paths if is_tex(path)}
    included = {
        part
        for root, *inputs in parts.values()
        for part in inputs
        if root not in _with_inputs(part)  # a circle is reported, not left out
    }
    return [
        path
        for path, files in parts.items()
        if files[0] not in included and any(_MARKED.search(_bytes(each)) for each in files)
    ]

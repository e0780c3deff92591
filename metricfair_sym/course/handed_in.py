"""What was handed in for marking. Each file and folder is a student's answers, or is named."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

# Notepad and TextEdit add `.txt` to a name, and the system then hides it.
_ENDING = re.compile(r"\.proof(\.txt)?$", re.IGNORECASE)


class Answers(NamedTuple):
    student: str
    file: Path
    folder: Path  # in which the file must lie, if it is a link


class HandedIn:
    """`unmarked` gives the reason for each path that is not among the `answers`."""

    def __init__(self, paths: Sequence[Path], sheet: Path) -> None:
        self._sheet = sheet.resolve()
        self.unmarked: dict[str, str] = {}
        found = [each for path in dict.fromkeys(paths) for each in self._at(path)]
        uses = Counter(each.student for each in found)
        self.answers = [
            each._replace(student=each.file.as_posix()) if uses[each.student] > 1 else each
            for each in found
        ]

    def _at(self, path: Path) -> Iterator[Answers]:
        if not path.exists():
            raise InputError(f"there is no file or folder {path}")
        if not path.is_dir():
            student = _ENDING.sub("", path.name) if _ENDING.search(path.name) else path.stem
            yield Answers(student, path, path.resolve().parent)
            return
        for file in self._inside(path):
            name = file.relative_to(path)
            yield Answers(_ENDING.sub("", name.as_posix()), file, path.resolve() / name.parent)

    def _inside(self, top: Path) -> Iterator[Path]:
        pending = [top]
        while pending:
            path = pending.pop()
            try:
                if path != top and (reason := _why_not(path)):
                    self.unmarked[str(path)] = reason
                elif not path.is_dir():
                    yield from [] if path.parent.resolve() / path.name == self._sheet else [path]
                elif inside := sorted(path.iterdir(), reverse=True):
                    pending += inside
                else:
                    self.unmarked[str(path)] = "the folder is empty"
            except OSError as error:
                self.unmarked[str(path)] = f"it cannot be read: {error.strerror}"


def _why_not(path: Path) -> str | None:
    if path.name.startswith("."):
        return "it is hidden"
    if path.is_dir():
        return "it is a link to a folder" if path.is_symlink() else None
    if not path.is_file():
        return "it is a broken link, or not an ordinary file"
    return None if _ENDING.search(path.name) else "its name does not end in .proof"

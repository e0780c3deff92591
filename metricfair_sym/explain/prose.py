"""The comments that an author wrote above a result or a step."""

from __future__ import annotations

from itertools import takewhile

from ..files.paths import read_text
from ..language.plan import Module


class Prose:
    def __init__(self, module: Module) -> None:
        self._lines = read_text(module.path).split("\n") if module.path else []

    def above(self, line: int) -> str:
        before = [each.strip() for each in self._lines[: line - 1]]
        comments = list(takewhile(lambda each: each.startswith("#"), reversed(before)))
        return " ".join(each.lstrip("#").strip() for each in reversed(comments))

"""What `find` gives back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Match:
    """A result or a definition as its file states it. It has not been checked."""

    name: str
    kind: str
    statement: str
    import_: str | None  # None if it is in scope in every file
    title: str | None
    comment: str
    expected: str | None  # what its `expect` line says
    file: str
    line: int

    @property
    def is_doubted(self) -> bool:
        return self.expected not in (None, "proved")

    def to_json(self) -> dict[str, Any]:
        return {key.rstrip("_"): value for key, value in vars(self).items()}


@dataclass(frozen=True)
class Matches:
    """The best come first. `warnings` names each file that could not be read."""

    results: list[Match]
    warnings: list[str]

    def __iter__(self) -> Iterator[Match]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, position: int) -> Match:
        return self.results[position]

    @property
    def exit_code(self) -> int:
        return 0 if self.results else 1

    def to_json(self) -> dict[str, Any]:
        return {"results": [each.to_json() for each in self], "warnings": self.warnings}

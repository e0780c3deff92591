"""A result that was read before, moved to where its text now stands."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import Place
from .plan import Block, Citation, Claim, Fact, Lemma, Premises
from .source import Source


class Stale(Exception):
    """A lemma that the result cites is gone, or states something else."""


class Relocation:
    """Copies the parts of a plan. Those that were one object stay one object."""

    def __init__(self, source: Source, lines: int, citable: Mapping[str, Lemma]) -> None:
        self._source, self._lines, self._citable = source, lines, citable
        self._copies: dict[int, Any] = {}

    def moved(self, part: Any) -> Any:
        if type(part) not in _MOVING and not isinstance(part, Lemma):
            return part
        if id(part) not in self._copies:
            self._copies[id(part)] = self._copy(part)
        return self._copies[id(part)]

    def _copy(self, part: Any) -> Any:
        kind = type(part)
        if kind is Place:
            return self._source.at(part.line + self._lines, part.column)
        if isinstance(part, Lemma):
            now = self._citable.get(part.name)
            if now is None or now.key != part.key:
                raise Stale
            return now
        if kind in (tuple, list):
            return kind(map(self.moved, part))
        if kind in (Premises, Citation):
            return kind(*map(self.moved, part))
        return kind(**{name: self.moved(each) for name, each in vars(part).items()})


_MOVING = frozenset({Place, tuple, list, Premises, Citation, Fact, Claim, Block})

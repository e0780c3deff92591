"""What the names at a formula's place stand for, which tells an application from a product."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..kernel.terms import INDIVIDUAL, REAL, Term, Type
from .spelling import plain_name
from .syntax.trees import Node

_BUILT_IN = {"abs": 1, "sqrt": 1, "whole": 1, "defined": 1, "root": 3}


def _arity(type_: Type) -> int:
    return 0 if isinstance(type_, str) else 1 + _arity(type_[1])


@dataclass(frozen=True)
class ReaderScope:
    names: ChainMap[str, Term]
    sorts: Mapping[Term, Term]
    callee: Callable[[str], Term | None]  # what a name means before a bracket

    def plain(self, name: str) -> str:
        return plain_name(name)

    def declares(self, name: str) -> bool:
        return plain_name(name) in self.names

    def arity(self, name: str, *, called: bool = False) -> int:
        """How many arguments make a number of it."""
        name = plain_name(name)
        if (found := self.callee(name) if called else self.names.get(name)) is None:
            return _BUILT_IN.get(name, 0) * called
        return _arity(found.type) + (len(found.args) - 1) * (found.op == "definition")

    def arity_of_sort(self, sort: Node) -> int:
        """How many arguments a member of this sort takes."""
        first, last, result = sort.children
        if result is not None:
            return 1 + self.arity_of_sort(result)
        found = self.callee(plain_name(first.children[0])) if last is None else None
        if found is None or found.op != "definition" or len(found.args) < 2:
            return 0
        return _arity(found.args[-2].args[0].type)

    def left_after(self, name: str, count: int) -> int:
        """How many arguments are still wanted after so many. Sizes may have been left out."""
        found = self.callee(plain_name(name))
        if (
            found
            and found.op == "definition"
            and (count < len(found.args) or name in ("AND", "OR"))
        ):
            return _arity(found.type)
        return max(0, self.arity(name, called=True) - count)

    def varies_within(self, index: str, name: str) -> bool:
        """Whether the index is bound further in than where the name is declared."""
        for layer in self.names.maps:
            if plain_name(name) in layer:
                return False
            if plain_name(index) in layer:
                return True
        return False

    def has_narrow_sort(self, name: str) -> bool:
        found = self.names.get(plain_name(name))
        return (
            found is not None
            and found in self.sorts
            and self.sorts[found].op not in (REAL, INDIVIDUAL)
        )

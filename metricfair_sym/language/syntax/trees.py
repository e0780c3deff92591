"""Parse trees, and the words at their leaves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

Node: TypeAlias = Any  # a Tree, a Token, or None for an optional part that was left out


class Token(str):
    """A word or a sign. Its `type` is the name of a terminal of the grammar."""

    __slots__ = ("column", "end_pos", "line", "start_pos", "type")

    type: str
    start_pos: int
    end_pos: int
    line: int
    column: int

    @staticmethod
    def of(type_: str, text: str, start_pos: int, line: int, column: int) -> Token:
        token = Token(text)
        token.type, token.start_pos, token.line, token.column = type_, start_pos, line, column
        token.end_pos = start_pos + len(text)
        return token


class Tree:
    """`data` is the name of a rule of the grammar. `last` is its last word, if it was parsed."""

    __slots__ = ("children", "column", "data", "last", "line")

    def __init__(
        self,
        data: str,
        children: list[Node],
        line: int = 1,
        column: int = 1,
        last: Token | None = None,
    ) -> None:
        self.data, self.children = data, children
        self.line, self.column, self.last = line, column, last

    @property
    def end_line(self) -> int:
        return self.last.line + self.last.count("\n") if self.last else self.line

    def iter_subtrees(self) -> Iterator[Tree]:
        """The deepest first, and those of one depth from left to right."""
        found = [self]
        for tree in found:
            found += [each for each in reversed(tree.children) if type(each) is Tree]
        return reversed(found)

    def iter_subtrees_topdown(self) -> Iterator[Tree]:
        """In the order of the text."""
        pending = [self]
        while pending:
            yield (tree := pending.pop())
            pending += [each for each in reversed(tree.children) if type(each) is Tree]

    def find_data(self, data: str) -> Iterator[Tree]:
        return (each for each in self.iter_subtrees() if each.data == data)

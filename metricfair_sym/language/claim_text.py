"""The text of a claim that may use the library's definitions, though it declares nothing."""

from __future__ import annotations

from ..kernel.meaning import RESERVED
from ..kernel.terms import BOOL, Term, Type, var
from .definitions import definitions_with
from .expressions import Expressions
from .refinements import Sort
from .source import Node
from .spelling import plain_name


class ClaimText(Expressions):
    """A new name has the type that its place asks for, as `C` and `d` in `mult_fair(C, d)`.

    A name of the library means its definition only where it is called or is a sort, so `size` and
    `cost` remain free for numbers.
    """

    def inner(self) -> Expressions:
        return ClaimText(self.source, self.names.new_child(), self.free, self.sorts)

    def _is_new(self, name: str) -> bool:
        return name not in self.names and name not in (self.free or ()) and name not in RESERVED

    def _with_definition(self, name: str) -> Expressions:
        if not name or not self._is_new(name) or name not in (known := definitions_with(name)):
            return self
        names = self.names.new_child({name: known[name]})
        return ClaimText(self.source, names, self.free, self.sorts)

    def callee(self, name: str) -> Term | None:
        could_be_defined = len(name) > 1 and name.isascii()
        return (self._with_definition(name) if could_be_defined else self).names.get(name)

    def typed(self, node: Node, expected: Type) -> Term:
        node = self.unfolded(node)
        if node.data == "name" and expected != BOOL and self.free is not None:
            name = plain_name(node.children[0])
            if self._is_new(name):
                self.free[self.name(node.children[0])] = var(name, expected)
                if not isinstance(expected, str):  # a bound name's sort is told from these
                    self.names.maps[-1][name] = self.free[name]
        return super().typed(node, expected)

    def _call(self, head: Node, arguments: list[Node]) -> Term:
        return Expressions._call(self._with_definition(plain_name(head)), head, arguments)

    def sort(self, node: Node) -> Sort:
        first, last, _ = node.children
        named = first.data in ("name", "call") and last is None
        name = plain_name(first.children[0]) if named else ""
        return Expressions.sort(self._with_definition(name), node)

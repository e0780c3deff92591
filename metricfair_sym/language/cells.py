"""The cells of a notebook: proof text that sees the cells before it, and may be run again."""

from __future__ import annotations

from ..kernel.printing import definitions
from ..kernel.terms import Term
from .modules import File, Loader, borrowed_from, library
from .plan import Module
from .source import Node, Source
from .spelling import plain_name


class Cell(File):
    """Reads one cell. Whatever it defines or imports replaces what `earlier` has of that name."""

    def __init__(self, source: Source, earlier: Module) -> None:
        super().__init__(Loader(), source, None)
        self._earlier = earlier
        self.module.inherit(earlier)
        self.module.lemmas.update(earlier.lemmas)

    def _definition(self, node: Node) -> None:
        name, held = plain_name(node.children[0]), self.module.definitions
        own = name not in library().definitions and name not in self._defined_above(node)
        old = held.pop(name, None) if own and name not in self.module.borrowed else None
        super()._definition(node)
        self._replaced(old, held[name])

    def _defined_above(self, node: Node) -> set[str]:
        above = self.items[: next(at for at, item in enumerate(self.items) if item is node)]
        return {plain_name(item.children[0]) for item in above if item.data == "definition"}

    def _result(self, node: Node) -> None:
        name = plain_name(node.children[1])
        if self.module.lemmas.get(name) is self._earlier.lemmas.get(name):
            self.module.lemmas.pop(name, None)
        super()._result(node)

    def _take_in(self, node: Node, imported: Module) -> None:
        """The file may have been edited since an earlier cell imported it."""
        held = self.module
        for name in imported.lemmas.keys() & held.lemmas.keys():
            if held.lemmas[name] is self._earlier.lemmas.get(name):
                del held.lemmas[name]
        borrowed = borrowed_from(imported)
        for name, new in imported.definitions.items():
            yields = name in held.borrowed or name in borrowed
            if not yields and held.definitions.get(name) is self._earlier.definitions.get(name):
                self._replaced(held.definitions.pop(name, None), new)
        super()._take_in(node, imported)

    def _replaced(self, old: Term | None, new: Term) -> None:
        """Forget all that speaks of a definition that has changed, until its cell is run again."""
        held = self.module
        if old is not None and old is not new:
            for name in [n for n, each in held.definitions.items() if old in definitions(each)]:
                del held.definitions[name]
            for name in [n for n, e in held.lemmas.items() if old in definitions(e.statement)]:
                del held.lemmas[name]

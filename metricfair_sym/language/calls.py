"""The arguments of a definition, a sort or a cited lemma, which give all of its sizes or none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..kernel.terms import Term
from ..terms.named import name_of
from .sizes import UnsettledSize, sizes_among, with_sizes
from .source import Node
from .spelling import plain_name

if TYPE_CHECKING:
    from .expressions import Expressions


def _names(parameters: Sequence[Term]) -> str:
    return ", ".join(map(name_of, parameters))


class Call:
    """Arguments as written. Whatever can be read as the form with the sizes is read so."""

    def __init__(
        self, reader: Expressions, head: Node, parameters: Sequence[Term], arguments: list[Node]
    ) -> None:
        self.reader, self.head = reader, head
        self.parameters, self.arguments = parameters, arguments
        self.sizes = sizes_among(parameters)
        self._read: dict[int, Term] = {}  # by position, so that no argument is read twice

    def complete(self, count: int) -> tuple[list[Term], list[Node]]:
        """Values for so many of the parameters, and the arguments that are left over."""
        wanted, given = self.parameters[:count], len(self.arguments)
        others = [each for each in wanted if each not in self.sizes]
        short = self._is_short(wanted, others)
        if given >= count and not short:
            return self._values(wanted), self.arguments[count:]
        if given < len(others) or short is False:
            cause = f"`{self.head}` needs {count} argument{'s' * (count > 1)}: {_names(wanted)}"
            if 0 < len(others) < count:
                cause += f"; or, without the sizes, {_names(others)}"
            raise self.reader.source.error(self.head, cause)
        return self._with_sizes(self._values(others), count), self.arguments[len(others) :]

    def partial(self) -> list[Term]:
        """Values for the first parameters, as far as the arguments go."""
        others = [each for each in self.parameters if each not in self.sizes]
        short = self._is_short(self.parameters, others)
        wanted = others if short else self.parameters
        if len(self.arguments) > len(wanted):
            cause = f"`{self.head}` takes at most {len(wanted)} arguments"
            raise self.reader.source.error(self.head, cause)
        values = self._values(wanted)
        if not short:
            return values
        return self._with_sizes(values, self.parameters.index(others[len(values) - 1]) + 1)

    def _is_short(self, in_full: Sequence[Term], others: Sequence[Term]) -> bool | None:
        """Whether the sizes are left out, if the type of an argument tells."""
        forms = zip(self.arguments, in_full, others, strict=False)
        for at, (node, long, short) in enumerate(forms):
            if long.type != short.type:
                if self._takes_any_type(node):
                    break
                self._read[at] = self.reader.term(node)
                return self._read[at].type == short.type
        return None

    def _takes_any_type(self, node: Node) -> bool:
        """As a name does that a claim has not declared."""
        in_a_claim = self.reader.free is not None and node.data == "name"
        return in_a_claim and plain_name(node.children[0]) not in self.reader.names

    def _values(self, parameters: Sequence[Term]) -> list[Term]:
        return [
            self.reader.checked(node, self._read[at], each.type)
            if at in self._read
            else self.reader.typed(node, each.type)
            for at, (node, each) in enumerate(zip(self.arguments, parameters, strict=False))
        ]

    def _with_sizes(self, given: Sequence[Term], count: int) -> list[Term]:
        try:
            return with_sizes(self.parameters, given, count, self.reader.sorts)
        except UnsettledSize as error:
            cause = f"{error}; in full this is `{self.head}({_names(self.parameters[:count])})`"
            raise self.reader.source.error(self.head, cause) from None

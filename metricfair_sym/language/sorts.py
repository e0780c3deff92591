"""The sort of a bound name that is written without one, from how its body uses it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise

from ..kernel.limits import spend
from ..kernel.terms import INDIVIDUAL, REAL, Term, Type
from .sizes import sizes_among
from .source import Node
from .spelling import plain_name

PERSON = re.compile(r"[uvw](_?[0-9]+)?'*")  # the names that by convention are individuals


def involves_individuals(term: Term) -> bool:
    """Whether a variable or a definition takes or gives an individual."""
    types: list[Type] = [term.type, *[each.type for each in term.args[:-1]]]
    for type_ in types:
        types += [] if isinstance(type_, str) else type_
    return INDIVIDUAL in types


def _name(node: Node) -> str | None:
    return plain_name(node.children[0]) if node.data == "name" else None


class Usage:
    """How the body of a binder uses each name."""

    def __init__(self, body: Node, scope: Mapping[str, Term]) -> None:
        self._scope, self._parts = scope, list(body.iter_subtrees())
        spend(50 * len(self._parts))  # nested quantifiers each read all that they enclose
        self._chains = [each.children for each in self._parts if each.data == "comparison"]

    def individuals(self) -> set[str]:
        """The names that stand where an individual must, or are equated with one."""
        found = {name for name, term in self._scope.items() if term.type == INDIVIDUAL}
        used = {
            name
            for call in self._parts
            if call.data in ("call", "apply")
            for argument, type_ in self._arguments(call)
            if type_ == INDIVIDUAL and (name := _name(argument))
        }
        for chain in self._chains:
            sides = {name for side in chain[::2] if (name := _name(side))}
            used |= sides if sides & (found | used) else set()
        return used

    def _arguments(self, call: Node) -> Iterable[tuple[Node, Type]]:
        """Each argument of a call, with the type that is wanted of it."""
        arguments = call.children[1].children
        while call.data == "apply" and call.children[0].data in ("call", "apply"):
            call = call.children[0]
            arguments = [*call.children[1].children, *arguments]
        head = self._scope.get(plain_name(call.children[0])) if call.data == "call" else None
        parameters = head.args[:-1] if head and head.op == "definition" else ()
        left_out = sizes_among(parameters) if len(arguments) < len(parameters) else []
        types = [each.type for each in parameters if each not in left_out]
        type_ = head.type if head else REAL
        while not isinstance(type_, str):
            types, type_ = [*types, type_[0]], type_[1]
        return zip(arguments, types, strict=False)

    def unsettled(self, bound: Iterable[str]) -> set[str]:
        """Those of the names being bound that are only ever equated with each other, or with
        names that are bound further in and likewise have no sort."""
        unsorted = [e.children[0] for e in self._parts if e.data == "binder" and not e.children[1]]
        names = {*bound, *[plain_name(token) for each in unsorted for token in each.children]}
        other_uses = Counter(map(_name, self._parts))
        links: list[set[str | None]] = []
        for chain in self._chains:
            if all(sign.data == "equals" or sign.children[0].type == "NE" for sign in chain[1::2]):
                other_uses.subtract(map(_name, chain[::2]))
                links += [{_name(a), _name(b)} for a, b in pairwise(chain[::2])]
        left = {name for name in names if not other_uses[name] and any(name in k for k in links)}
        while settled := {n for link in links if not link <= left for n in link & left}:
            left -= settled
        return left

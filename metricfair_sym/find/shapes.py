"""Matching a formula with blanks against statements as they are printed."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..kernel.meaning import RESERVED
from ..kernel.printing import show, show_definition
from ..kernel.terms import Term
from ..language.expressions import Expressions
from ..language.source import Node, Source
from ..language.spelling import plain_name

MAX_PARTS = 200

_RELATIONS = {"LE": "<=", "LT": "<", "GE": "<=", "GT": "<", "NE": "!="}
_SYMMETRIC = ("add", "mul", "=", "!=", "iff", "and_", "or_", "min", "max")
_SYNONYMS = {"bars": "abs", "radical": "sqrt", "ln": "log"}
_BINDERS = ("forall", "exists", "fun")


class Shape(NamedTuple):
    """A formula without sorts. A name or a number is a leaf, with its `text`."""

    op: str
    args: tuple[Shape, ...] = ()
    text: str = ""

    def parts(self) -> Iterator[Shape]:
        pending = [self]
        for each in pending:
            yield each
            pending += each.args


Binding = dict[str, Shape]


class PatternReader:
    """`functions` are the names that mean the same wherever they are called."""

    def __init__(self, functions: Collection[str]) -> None:
        self.functions = functions

    def read(self, text: str) -> Shape:
        self.source = Source("<shape>", text)
        return self._shape(self.source.parse("claim").children[0])

    def _shape(self, node: Node) -> Shape:
        op, parts = str(node.data), node.children
        match op:
            case "name":
                return Shape(op, text=plain_name(parts[0]))
            case "number":  # as it is printed, where 0.5 is 1/2
                value = Expressions(self.source, ChainMap()).term(node)
                top, *bottom = (Shape(op, text=each) for each in show(value).split("/"))
                return Shape("div", (top, *bottom)) if bottom else top
            case "comparison":
                sides = self._shapes(parts[::2])
                links = tuple(map(_compared, parts[1::2], sides, sides[1:]))
                return links[0] if len(links) == 1 else Shape("and_", links)
            case "call":
                name, given = plain_name(parts[0]), self._shapes(parts[1].children)
                if name in RESERVED or name in self.functions:
                    return Shape(_SYNONYMS.get(name, name), given, "call")
                return Shape("apply", (Shape("name", text=name), *given))
            case "apply":
                return Shape(op, self._shapes([parts[0], *parts[1].children]))
            case "raised":
                return Shape("pow", self._shapes([parts[0], self.source.exponent(parts[1])]))
            case "fold":
                return Shape(plain_name(parts[0]), self._shapes(parts[-1:]), "call")
            case _ if op in _BINDERS:
                return Shape(op, self._shapes(parts[-1:]))
        return Shape(_SYNONYMS.get(op, op), self._shapes(parts))

    def _shapes(self, nodes: Sequence[Node]) -> tuple[Shape, ...]:
        return tuple(self._shape(each) for each in nodes if each is not None)


def _compared(relation: Node, left: Shape, right: Shape) -> Shape:
    sign = relation.children[0].type if relation.children else None
    return Shape(
        _RELATIONS.get(sign or "", "="), (right, left) if sign in ("GE", "GT") else (left, right)
    )


def _matches(pattern: Shape, shape: Shape, binding: Binding) -> Iterator[Binding]:
    """`_` stands for anything, and any other name for the same thing throughout."""
    if pattern.op == "name":
        if pattern.text == "_":
            yield binding
        elif binding.get(pattern.text, shape) == shape:
            yield binding | {pattern.text: shape}
    elif pattern.op == shape.op and (pattern.op != "number" or pattern.text == shape.text):
        # A call may leave out its sizes, which come first.
        args = shape.args[-len(pattern.args) :] if shape.text == "call" else shape.args
        if len(args) == len(pattern.args):
            for order in dict.fromkeys([args, args[::-1] if shape.op in _SYMMETRIC else args]):
                yield from _all_match(pattern.args, order, binding)


def _all_match(
    patterns: Sequence[Shape], shapes: Sequence[Shape], binding: Binding
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    seen: list[Binding] = []
    for extended in _matches(patterns[0], shapes[0], binding):
        if extended not in seen:
            seen.append(extended)
            yield from _all_match(patterns[1:], shapes[1:], extended)


def _concluded(shape: Shape) -> Iterator[Shape]:
    """A claim, and each part that it asserts, perhaps under a condition."""
    yield shape
    if shape.op in ("and_", "forall", "implies"):
        for part in shape.args if shape.op == "and_" else shape.args[-1:]:
            yield from _concluded(part)


class Pattern:
    def __init__(self, text: str, functions: Collection[str]) -> None:
        self.reader = PatternReader(functions)
        self.shape = self.reader.read(text)
        parts = list(self.shape.parts())
        if len(parts) > MAX_PARTS:
            raise InputError(f"the shape is past the limit of {MAX_PARTS} parts")
        self._called = {each.op for each in parts if each.text == "call"}

    def _shapes(self, *texts: str) -> list[Shape]:
        """Only those that could match are parsed."""
        return [self.reader.read(t) for t in texts if all(name in t for name in self._called)]

    def _among(self, shapes: Iterator[Shape]) -> bool:
        return any(next(_matches(self.shape, each, {}), None) is not None for each in shapes)

    def score(self, term: Term) -> float:
        """Most for a conclusion, less for a part of one, and least for a part of an assumption.

        Within each, the less else that there is in the formula, the more.
        """
        if term.op == "definition":
            names = ", ".join(show(each.args[0]) for each in term.args[:-1])
            head = f"{term.data}({names})" if names else term.data
            claims, assumed = self._shapes(head, show_definition(term).partition(" = ")[2]), []
        else:
            claims = self._shapes(show(term.args[2]))
            assumed = self._shapes(*map(show, term.args[1].args))
        for worth, shapes, places in (
            (3, claims, _concluded),
            (2, claims, Shape.parts),
            (1, assumed, Shape.parts),
        ):
            if sizes := [len(list(each.parts())) for each in shapes if self._among(places(each))]:
                return worth + 1 / (1 + min(sizes))
        return 0

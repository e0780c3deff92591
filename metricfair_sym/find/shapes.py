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


class FormulaShape(NamedTuple):
    """A formula without sorts. A name or a number is a leaf, with its `text`."""

    op: str
    args: tuple[FormulaShape, ...] = ()
    text: str = ""

    def parts(self) -> Iterator[FormulaShape]:
        pending = [self]
        for each in pending:
            yield each
            pending += each.args


Binding = dict[str, FormulaShape]


class PatternReader:
    """`functions` are the names that mean the same wherever they are called."""

    def __init__(self, functions: Collection[str]) -> None:
        self.functions = functions

    def read(self, text: str) -> FormulaShape:
        self.source = Source("<shape>", text)
        return self._shape(self.source.parse("claim").children[0])

    def _shape(self, node: Node) -> FormulaShape:
        op, parts = str(node.data), node.children
        match op:
            case "name":
                return FormulaShape(op, text=plain_name(parts[0]))
            case "number":  # as it is printed, where 0.5 is 1/2
                value = Expressions(self.source, ChainMap()).term(node)
                top, *bottom = (FormulaShape(op, text=each) for each in show(value).split("/"))
                return FormulaShape("div", (top, *bottom)) if bottom else top
            case "comparison":
                sides = self._shapes(parts[::2])
                links = tuple(map(_compared, parts[1::2], sides, sides[1:]))
                return links[0] if len(links) == 1 else FormulaShape("and_", links)
            case "call":
                name, given = plain_name(parts[0]), self._shapes(parts[1].children)
                if name in RESERVED or name in self.functions:
                    return FormulaShape(_SYNONYMS.get(name, name), given, "call")
                return FormulaShape("apply", (FormulaShape("name", text=name), *given))
            case "apply":
                return FormulaShape(op, self._shapes([parts[0], *parts[1].children]))
            case "raised":
                return FormulaShape("pow", self._shapes([parts[0], self.source.exponent(parts[1])]))
            case "fold":
                return FormulaShape(plain_name(parts[0]), self._shapes(parts[-1:]), "call")
            case _ if op in _BINDERS:
                return FormulaShape(op, self._shapes(parts[-1:]))
        return FormulaShape(_SYNONYMS.get(op, op), self._shapes(parts))

    def _shapes(self, nodes: Sequence[Node]) -> tuple[FormulaShape, ...]:
        return tuple(self._shape(each) for each in nodes if each is not None)


def _compared(relation: Node, left: FormulaShape, right: FormulaShape) -> FormulaShape:
    sign = relation.children[0].type if relation.children else None
    return FormulaShape(
        _RELATIONS.get(sign or "", "="), (right, left) if sign in ("GE", "GT") else (left, right)
    )


def _matches(pattern: FormulaShape, shape: FormulaShape, binding: Binding) -> Iterator[Binding]:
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
    patterns: Sequence[FormulaShape], shapes: Sequence[FormulaShape], binding: Binding
) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    seen: list[Binding] = []
    for extended in _matches(patterns[0], shapes[0], binding):
        if extended not in seen:
            seen.append(extended)
            yield from _all_match(patterns[1:], shapes[1:], extended)


def _concluded(shape: FormulaShape) -> Iterator[FormulaShape]:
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

    def _shapes(self, *texts: str) -> list[FormulaShape]:
        """Only those that could match are parsed."""
        return [self.reader.read(t) for t in texts if all(name in t for name in self._called)]

    def _among(self, shapes: Iterator[FormulaShape]) -> bool:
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
            (2, claims, FormulaShape.parts),
            (1, assumed, FormulaShape.parts),
        ):
            if sizes := [len(list(each.parts())) for each in shapes if self._among(places(each))]:
                return worth + 1 / (1 + min(sizes))
        return 0

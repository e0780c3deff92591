"""From text or a SymPy Boolean to the formula of a composition."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeAlias

from ...errors import InputError
from ...kernel.meaning import NAME, RESERVED
from ...language.expressions import suggestion
from ...language.source import Node, Source
from ...language.spelling import plain_name
from .pipeline import Formula

MAX_NAMES = 20_000
MAX_PARTS = 100_000
MAX_NESTING = 20_000
MAX_NAME_LENGTH = 100

_GATES = ("xor", "atleast")
_CONSTANTS = {"true": Formula("and"), "false": Formula("or")}
_PART = re.compile(r"#[^\n]*|([\w'′’]+|[^\s()])")
_TOO_LONG = f"the formula is past the limit of {MAX_PARTS:,} names and operators"

Opened: TypeAlias = tuple[Formula, Sequence[Any]]  # a node without its arguments, and those


def _objection(name: str) -> str:
    """Why this cannot be the name of a classifier, if it cannot."""
    if name in RESERVED or name.lower() in _GATES:
        return f"`{name}` is part of the language; choose another name"
    if len(name) > MAX_NAME_LENGTH:
        return f"a name is past the limit of {MAX_NAME_LENGTH} characters"
    if not NAME.fullmatch(name):
        return f"`{name}` cannot be a name, which has Latin or Greek letters, digits, `_` and `'`"
    return ""


def _built(root: Any, open_: Callable[[Any], Opened]) -> tuple[Formula, list[str]]:
    """Builds from the leaves up, without recursion."""
    names: dict[str, None] = {}
    done: list[Formula] = []
    pending: list[tuple[Formula, Any, int]] = [(Formula("and"), iter([root]), 0)]
    for _ in range(2 * MAX_PARTS + 1):
        head, rest, start = pending[-1]
        if (node := next(rest, None)) is not None:
            head, parts = open_(node)
            pending.append((head, iter(parts), len(done)))
            if head.op == "name":
                names[head.name] = None
            if len(names) > MAX_NAMES:
                raise InputError(f"the formula is past the limit of {MAX_NAMES:,} classifiers")
            if len(pending) > MAX_NESTING + 2:
                raise InputError(f"the formula is nested past the limit of {MAX_NESTING:,}")
        elif len(pending) == 1:
            return done[0], list(names)
        else:
            pending.pop()
            done[start:] = [Formula(head.op, tuple(done[start:]), head.name, head.count)]
    raise InputError(_TOO_LONG)


def _from_text(source: Source) -> tuple[Formula, list[str]]:
    def gate(word: Node, parts: list[Node]) -> Opened:
        if word.lower() == "xor":
            return Formula("xor"), parts
        if word.lower() == "majority":
            return Formula("atleast", count=len(parts) // 2 + 1), parts
        if word.lower() != "atleast":
            cause = f"`{word}` takes no arguments; only `xor`, `atleast` and `majority` do"
            raise source.error(word, cause + suggestion(word, [*_GATES, "majority"]))
        count = parts[0].children[0] if parts[0].data == "count" else ""
        if not re.fullmatch("[0-9]{1,18}", count):
            cause = "`atleast` starts with a whole number, 0 or more, as in `atleast(2, A, B, C)`"
            raise source.error(parts[0], cause)
        if len(parts) == 1:
            raise source.error(word, "`atleast` needs classifiers after its number")
        return Formula("atleast", count=int(count)), parts[1:]

    def open_(node: Node) -> Opened:
        first, *others = node.children
        match node.data:
            case "call":
                return gate(first, others)
            case "count":
                raise source.error(first, f"a classifier is expected, but found `{first}`")
            case "name":
                name = plain_name(first)
                if name.lower() in _CONSTANTS:
                    return _CONSTANTS[name.lower()], ()
                if cause := _objection(name):
                    raise source.error(first, cause)
                return Formula("name", name=name), ()
        return Formula(node.data.rstrip("_")), node.children

    parts = (found for found in _PART.finditer(source.text) if found[1])
    if next(islice(parts, MAX_PARTS, None), None):
        raise InputError(_TOO_LONG)
    return _built(source.parse("formula").children[0], open_)


def _from_sympy(expression: Any) -> tuple[Formula, list[str]]:
    import sympy

    heads = {
        sympy.And: Formula("and"),
        sympy.Or: Formula("or"),
        sympy.Not: Formula("not"),
        sympy.Xor: Formula("xor"),
        sympy.ITE: Formula("if"),
        type(sympy.true): _CONSTANTS["true"],
        type(sympy.false): _CONSTANTS["false"],
    }
    symbols: dict[str, Any] = {}

    def open_(node: Any) -> Opened:
        if type(node) in heads:
            return heads[type(node)], node.args
        if not node.is_Symbol:
            kind = type(node).__name__
            raise InputError(f"a formula has symbols, And, Or, Not, Xor and ITE, but no {kind}")
        name = classifier_name(node)
        if cause := _objection(name):
            raise InputError(cause)
        if symbols.setdefault(name, node) != node:
            raise InputError(f"two different symbols are named {name}")
        return Formula("name", name=name), ()

    return _built(expression, open_)


def classifier_name(given: object) -> str:
    """The plain form of a name that is text or a SymPy symbol."""
    return plain_name(str(getattr(given, "name", given)).strip().lstrip("\\"))


def read_formula(given: object) -> tuple[Formula, list[str]]:
    """The formula, and its names in order of first use."""
    if isinstance(given, str | Source):
        return _from_text(Source("<formula>", given) if isinstance(given, str) else given)
    if "sympy" in sys.modules and isinstance(given, sys.modules["sympy"].Basic):
        return _from_sympy(given)
    raise InputError(f"the formula must be text or a SymPy Boolean, not {type(given).__name__}")

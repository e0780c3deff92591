"""A place among the signs of a formula, and the nodes and refusals that are made there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from ...errors import InputError
from ..syntax.trees import Node as Node
from ..syntax.trees import Token, Tree
from .tokens import END, WORDS, Sign, signs

MAX_NESTING = 50


_REASONS = {
    sign: reason
    for some, reason in {
        r"\pm \mp ±": "stands for two formulas, one with `+` and one with `-`; state each",
        r"\approx \sim \simeq \cong \asymp \propto \lesssim \gtrsim \ll \gg ≈": (
            "makes no exact claim; state a bound with its constant"
        ),
        r"\dots \vdots": r"leaves terms to be guessed; write `\sum` or `\prod` with its limits",
        r"\int \iint \oint": "is an integral, and integrals are not read",
        r"\lim \limsup \liminf \to \rightarrow \sup \inf": "speaks of a limit, which is not read",
        r"\partial \nabla": "is a derivative, and derivatives are not read",
        r"\infty": "is no real number; sums and products are finite",
        r"\|": r"is a norm, and there are no vectors; for a number, write `|x|`",
        r"\top \intercal \dagger \langle": "belongs to vectors; write the sum of their entries",
        r"\mid": "may mean `given`, `divides` or `such that`, and none of these is read",
        r"\Pr \mathbb": "is not read here; name a probability or an expectation, or write its sum",
        r"\sin \cos \tan \arctan": "is not read: there are no trigonometric functions",
        r"\lfloor \lceil": "rounds; name a whole number and assume bounds on it",
        r"\lg": r"may have the base 2 or 10; write `\log_2` or `\log_{10}`",
        r":= \coloneqq \triangleq \equiv": "may define a name; use `let`, or claim it with `=`",
        "%": r"starts a comment, which would hide the rest; a percentage is `\%`",
        "{,}": "may be a decimal comma; write a decimal point",
        WORDS: "may carry a condition, so it cannot be passed over; state it as a formula",
    }.items()
    for sign in some.split()
}


class Text(Protocol):
    """The file or argument in which a formula stands."""

    text: str

    def position(self, offset: int) -> tuple[int, int]: ...

    def error_at(self, offset: int, cause: str) -> InputError: ...


class Cursor:
    def __init__(self, source: Text, start: int, end: int) -> None:
        self.source, self.at, self._depth = source, 0, 0
        self.signs = signs(source.text, start, end, source.error_at)

    @property
    def next(self) -> Sign:
        return self.signs[self.at]

    @property
    def last(self) -> Sign:
        return self.signs[self.at - 1]

    def ahead(self, count: int = 1) -> Sign:
        return self.signs[min(self.at + count, len(self.signs) - 1)]

    def sees(self, *texts: str) -> bool:
        """Whether these signs come next, in this order."""
        return all(self.ahead(at).text == text for at, text in enumerate(texts))

    def take(self) -> Sign:
        if self.sees(END):
            raise self.unexpected("more")
        self.at += 1
        return self.last

    def accept(self, *texts: str) -> bool:
        if found := self.sees(*texts):
            self.at += len(texts)
        return found

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"`{text}`")

    def skip_argument(self) -> list[Sign]:
        """Pass one sign or one group. Gives its signs, without the outer braces."""
        start, depth = self.at, 0
        while depth := depth + {"{": 1, "}": -1}.get(self.take().text, 0):
            pass
        return self.signs[start + 1 : self.at - 1] if self.at > start + 1 else [self.last]

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self._depth >= MAX_NESTING:
            raise self.refusal(self.next, f"this is nested past the limit of {MAX_NESTING}")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def since(self, first: Sign) -> str:
        """The text from a sign to the last one taken."""
        return " ".join(self.source.text[first.start : self.last.end].split())

    def refusal(self, sign: Sign, cause: str) -> InputError:
        return self.source.error_at(sign.start, cause)

    def ambiguous(self, sign: Sign, one: str, other: str) -> InputError:
        return self.refusal(
            sign, f"this may mean `{one}` or `{other}`; write the one that is meant"
        )

    def unexpected(self, wanted: str) -> InputError:
        sign = self.next
        if sign.text in _REASONS:
            return self.refusal(sign, f"`{sign.written}` {_REASONS[sign.text]}")
        found = "the formula ends" if sign.text == END else f"found `{sign.written}`"
        return self.refusal(sign, f"expected {wanted}, but {found}")

    def token(self, kind: str, text: str, sign: Sign) -> Token:
        line, column = self.source.position(sign.start)
        token = Token.of(kind, text, sign.start, line, column)
        token.end_pos = sign.end
        return token

    def node(self, rule: str, sign: Sign, *children: Node) -> Node:
        return Tree(rule, list(children), *self.source.position(sign.start))

    def number(self, digits: str, sign: Sign) -> Node:
        return self.node("number", sign, self.token("NUMBER", digits, sign))

    def named(self, name: str, sign: Sign) -> Node:
        return self.node("name", sign, self.token("NAME", name, sign))

    def call(self, name: str, sign: Sign, *arguments: Node) -> Node:
        head = self.token("NAME", name, sign)
        return self.node("call", sign, head, self.node("arguments", sign, *arguments))

    def joined(self, rule: str, sign: Sign, parts: list[Node]) -> Node:
        return parts[0] if len(parts) == 1 else self.node(rule, sign, *parts)

"""The tokens of a `.tex` file, each of which knows where the author typed it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...errors import InputError, Place

MARK = r"%+[ \t]*(?i:metricfair)[ \t]*:"
_TOKEN = re.compile(
    r"\\begin\s*\{(?P<raw>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?)\}"
    r"(?s:.*?)(?:\\end\s*\{(?P=raw)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\sa-zA-Z*{\[]).*?(?P=fence)"
    r"|\\(?:url|href)\{[^{}\n]*\}"
    r"|(?P<mark>" + MARK + r".*)|%.*"
    r"|(?P<plain>\\[a-zA-Z@]+|\\(?s:.)|[a-zA-Z]+|\s+|#[#1-9]|.)"
)


class TexFile:
    """A draft or one of its inputs. Its lines end in LF."""

    def __init__(self, name: str, text: str) -> None:
        self.name, self.text, self._lines = name, text, text.split("\n")
        self._starts = [0, *[found.end() for found in re.finditer("\n", text)]]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._starts, offset)
        return Place(self.name, line, offset - self._starts[line - 1] + 1, self._lines[line - 1])


class TexToken(NamedTuple):
    """What a macro puts in has the place of the macro's use."""

    text: str
    source: TexFile
    offset: int
    fault: str = ""  # why a display that holds it cannot be read

    @property
    def place(self) -> Place:
        return self.source.place(self.offset)

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.place)

    def saying(self, text: str) -> TexToken:
        return TexToken(text, self.source, self.offset)


def tokenize(source: TexFile, start: int = 0, end: int | None = None) -> list[TexToken]:
    """Without comments and verbatim text. A mark is one token, which starts with `%`."""
    found = _TOKEN.finditer(source.text, start, len(source.text) if end is None else end)
    return [TexToken(m[0], source, m.start()) for m in found if m.lastgroup in ("plain", "mark")]


def spelled(tokens: Iterable[TexToken]) -> list[str]:
    """The text of each, with a space where a letter would otherwise join a command."""
    texts: list[str] = []
    for token in tokens:
        if texts and re.fullmatch(r"\\[a-zA-Z]+", texts[-1]) and token.text[:1].isalpha():
            texts[-1] += " "
        texts.append(token.text.replace("\n", " "))
    return texts


def text_of(tokens: Iterable[TexToken]) -> str:
    return " ".join("".join(spelled(tokens)).split())


class Stream:
    """Tokens that are yet to be read, the next one last."""

    def __init__(self, tokens: Sequence[TexToken] = ()) -> None:
        self.pending = list(reversed(tokens))

    def push(self, tokens: Sequence[TexToken]) -> None:
        self.pending += reversed(tokens)

    def peek(self) -> str:
        """The next text that is not a space."""
        return next((t.text for t in reversed(self.pending) if not t.text.isspace()), "")

    def take(self, text: str) -> bool:
        """Pass that text, if it is next."""
        found = self.peek() == text
        while found and self.pending.pop().text != text:
            pass
        return found

    def until(self, closing: str) -> list[TexToken]:
        """Up to that text outside braces, which is passed too."""
        tokens, depth = list[TexToken](), 0
        while self.pending:
            token = self.pending.pop()
            if token.text == closing and depth <= 0:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        if tokens:
            raise tokens[0].error(f"the `{closing}` that should end this is missing")
        return tokens

    def argument(self) -> list[TexToken]:
        """A group without its braces, a command or one character."""
        if self.take("{"):
            return self.until("}")
        if self.peek() in ("", "}"):
            return []
        while (token := self.pending.pop()).text.isspace():
            pass
        if token.text.isalpha() and token.text[1:]:
            self.pending.append(TexToken(token.text[1:], token.source, token.offset + 1))
            return [token.saying(token.text[0])]
        return [token]

    def option(self) -> list[TexToken] | None:
        return self.until("]") if self.take("[") else None

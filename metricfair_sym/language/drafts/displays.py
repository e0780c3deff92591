"""The displays of a draft, each with the marks that speak of it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from ...errors import InputError
from .tokens import TexToken, text_of

_DISPLAY = re.compile(
    r"\\begin\{((equation|align|flalign|alignat|gather|multline|eqnarray|displaymath|dmath"
    r"|IEEEeqnarray|xalignat)\*?)\}"
)
_HEADINGS = ("\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\end{proof}")
_PREMISES = ("fix", "assume", "let")
_WORDS = (*_PREMISES, "expect", "import", "def", "begin", "end", "check", "skip")


class MarkLine(NamedTuple):
    """A mark, with those that continue it."""

    word: str
    tokens: list[TexToken]


class Display(NamedTuple):
    opening: TexToken
    body: list[TexToken]
    lines: list[MarkLine] | None  # None if it is not to be checked


class Scanner:
    """Gives, in order, each display, each `import` or `def`, and each mark that is misplaced."""

    def __init__(self, tokens: Iterable[TexToken]) -> None:
        self._tokens = iter(tokens)
        self._own: list[MarkLine] = []  # for the next display
        self._contexts: list[list[MarkLine]] = []
        self._run: list[MarkLine] = []  # the marks since the last text

    def __iter__(self) -> Iterator[Display | MarkLine | InputError]:
        dollar, inline = None, False
        for token in self._tokens:
            text = token.text
            if text == "%":
                self._mark(token)
                continue
            if self._run and (not text.isspace() or text.count("\n") > 1):
                yield from self._settle()
            if text == "$" and dollar:
                yield from self._display(dollar, "$")
                dollar, inline = None, False
                continue
            dollar = token if text == "$" and not inline else None
            if text == "$" or (inline and text.count("\n") > 1):
                inline = not inline
            elif text == "\\[":
                yield from self._display(token, "\\]")
            elif text in _HEADINGS:
                yield from self._stranded()
            elif text[0] == "\\" and (found := _DISPLAY.fullmatch(text)):
                yield from self._display(token, f"\\end{{{found[1]}}}")
        yield from self._settle()
        yield from self._stranded()
        yield from (each[0].tokens[0].error("this `begin` has no `end`") for each in self._contexts)

    def _mark(self, start: TexToken) -> None:
        said = list(takewhile(lambda each: each.text != "%", self._tokens))
        while said and said[0].text.isspace():
            del said[0]
        word = said[0].text.lower() if said else "check"
        if word in _WORDS or not self._run:
            self._run.append(MarkLine(word, said or [start.saying(word)]))
        else:
            self._run[-1].tokens.extend([start.saying(" "), *said])

    def _settle(self) -> Iterator[MarkLine | InputError]:
        """Give each mark of a run to the file, a context or the next display."""
        run, self._run, target = self._run, [], self._own
        for line in run:
            if line.word not in _WORDS:
                yield line.tokens[0].error(f"a mark starts with one of {', '.join(_WORDS)}")
                target.append(line)
            elif line.word in ("import", "def"):
                yield line
            elif line.word == "begin":
                yield from self._stranded()
                self._contexts.append(target := [line])
            elif line.word == "end":
                yield from self._stranded()
                target = self._own
                if not self._contexts:
                    yield line.tokens[0].error("this `end` has no `begin`")
                del self._contexts[-1:]
            else:
                (target if line.word in _PREMISES else self._own).append(line)
            if line.word in ("begin", "end", "check") and text_of(line.tokens[1:]):
                yield line.tokens[0].error(f"`{line.word}` stands alone on its line")

    def _stranded(self) -> Iterator[InputError]:
        if self._own:
            yield self._own[0].tokens[0].error("no display follows this mark")
            self._own.clear()

    def _display(
        self, opening: TexToken, closing: str
    ) -> Iterator[Display | MarkLine | InputError]:
        body, depth = [], 0
        for token in self._tokens:
            if token.text == "%":
                self._mark(token)
                continue
            if token.text == closing and (closing != "$" or depth <= 0):
                if closing == "$":
                    next(self._tokens, None)
                break
            depth += (token.text == "{") - (token.text == "}")
            body.append(token)
        else:
            yield opening.error("this display is never closed")
            self._own.clear()
            return
        yield from self._settle()
        lines = [line for each in (*self._contexts, self._own) for line in each]
        self._own.clear()
        checked = lines and all(line.word != "skip" for line in lines)
        if all(line.word in _WORDS for line in lines):  # any other has been reported
            yield Display(opening, body, lines if checked else None)

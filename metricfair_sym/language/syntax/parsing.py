"""Runs the LALR tables that Lark makes of a grammar.

Loading Lark and making the tables takes longer than deciding an easy claim, so they ship with the
package. `parse_tables.py` writes them.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from .trees import Node, Token, Tree

END = "$END"
MAX_PENDING = 120_000  # signs and operands that wait for what follows, as in `not not ...`
_SKIPPED = ("SPACE", "COMMENT")
# These are lexed in every state, so that `order` is never read as `or` and `der`.
EVERYWHERE = frozenset({"NAME", "LATEX", "LATEX_NAME", *_SKIPPED})

Actions = dict[str, int]  # for each symbol, the next state or, if negative, ~ the rule to reduce by
Renamer = Callable[[Token, Actions], Token]


class UnknownSign(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


class UnexpectedToken(Exception):
    def __init__(self, token: Token, expected: set[str]) -> None:
        self.token, self.expected = token, expected


class TooDeep(Exception):
    def __init__(self, token: Token) -> None:
        self.token = token


class Grammar:
    """A rule is its symbol, its length, the name of its tree, whether a lone child stands for that
    tree, and its children: each a position, ~ a position whose children are spliced in, or None.
    """

    def __init__(self, path: Path) -> None:
        tables = json.loads(path.read_bytes())
        self.patterns: dict[str, str] = tables["patterns"]  # in the order in which they are tried
        self.literals: dict[str, str] = tables["literals"]
        self._keywords: dict[str, tuple[str, bool]] = tables["keywords"]  # and if in any case
        self._starts: dict[str, tuple[int, int]] = tables["starts"]  # the first and last states
        self._rules: list[tuple[str, int, str, bool, list[int | None]]] = tables["rules"]
        self._states: list[Actions] = tables["states"]
        either = "|".join(f"(?P<{name}>{each})" for name, each in self.patterns.items())
        self._match = re.compile(either).match

    def _fitting(
        self, text: str, offset: int, end: int, allowed: Actions
    ) -> tuple[str, str] | None:
        """A shorter sign that may stand here, such as the `=` of `=>`."""
        for name, pattern in self.patterns.items():
            if name in allowed and (found := re.compile(pattern).match(text, offset, end)):
                return name, found[0]
        return None

    def _tokens(self, text: str, offset: int, end: int, states: list[int]) -> Iterator[Token]:
        """A keyword is one only where the parser, now in the last of `states`, can take it."""
        line, line_start = text.count("\n", 0, offset) + 1, text.rfind("\n", 0, offset) + 1
        while offset < end:
            if text[offset] == " ":
                offset += 1
                continue
            if (found := self._match(text, offset, end)) is None:
                raise UnknownSign(offset)
            kind, word = found.lastgroup or "", found[0]
            if kind not in _SKIPPED:
                allowed = self._states[states[-1]]
                if kind == "NAME":
                    keyword, any_case = self._keywords.get(word.lower(), ("", False))
                    if keyword in allowed and (any_case or word == self.literals[keyword]):
                        kind = keyword
                elif kind not in allowed and kind not in EVERYWHERE:
                    kind, word = self._fitting(text, offset, end, allowed) or (kind, word)
                yield Token.of(kind, word, offset, line, offset - line_start + 1)
            if "\n" in word:
                line, line_start = line + word.count("\n"), offset + word.rindex("\n") + 1
            offset += len(word)
        yield Token.of(END, "", end, line, end - line_start + 1)

    def parse(self, start: str, text: str, offset: int, end: int, renamed: Renamer) -> Node:
        """The tree of a part of a text. `renamed` may turn a token of LaTeX into a name."""
        table, rules, (initial, final) = self._states, self._rules, self._starts[start]
        states = [initial]
        stack: list[tuple[Node, Token | None, Token | None]] = []  # with its first and last words
        for token in self._tokens(text, offset, end, states):
            if "LATEX" in token.type:
                token = renamed(token, table[states[-1]])
            kind = token.type
            while (action := table[states[-1]].get(kind)) is not None and action < 0:
                symbol, length, name, collapses, picks = rules[~action]
                if length == 1 and collapses and picks == [0]:  # most are, so it is kept short
                    states[-1] = table[states[-2]][symbol]
                    continue
                parts = stack[len(stack) - length :]
                del stack[len(stack) - length :], states[len(states) - length :]
                stack.append(_joined(parts, name, collapses, picks))
                states.append(table[states[-1]][symbol])
            if action is None:
                if kind == END and states[-1] == final:
                    break
                raise UnexpectedToken(token, self._expected(states, final))
            states.append(action)
            stack.append((token, token, token))
            if len(stack) > MAX_PENDING:
                raise TooDeep(token)
        return stack[0][0]

    def _expected(self, states: list[int], final: int) -> set[str]:
        """The terminals that could come next."""

        def fits(kind: str) -> bool:
            after = list(states)
            while (action := self._states[after[-1]].get(kind)) is not None and action < 0:
                symbol, length, *_ = self._rules[~action]
                del after[len(after) - length :]
                after.append(self._states[after[-1]][symbol])
            return action is not None or (kind == END and after[-1] == final)

        return {kind for kind in self._states[states[-1]] if kind.isupper() and fits(kind)}


def _joined(
    parts: list[tuple[Node, Token | None, Token | None]],
    name: str,
    collapses: bool,
    picks: list[int | None],
) -> tuple[Node, Token | None, Token | None]:
    children: list[Node] = []
    for pick in picks:
        if pick is None or pick >= 0:
            children.append(None if pick is None else parts[pick][0])
        elif children:
            children += parts[~pick][0].children
        else:  # a list that grows at its end is not copied for each item
            children = parts[~pick][0].children
    first = last = None
    for _, begins, ends in parts:
        first, last = first or begins, ends or last
    if collapses and len(children) == 1:
        return children[0], first, last
    if first is None:
        return Tree(name, children), None, None
    return Tree(name, children, first.line, first.column, last), first, last


def tables_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.tables.json")


@cache
def grammar(name: str) -> Grammar:
    return Grammar(tables_path(name))

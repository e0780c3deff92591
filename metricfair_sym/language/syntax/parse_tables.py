"""After editing a `.lark` file, run `python -m metricfair_sym.language.syntax.parse_tables`.

It has Lark make the tables that `parsing.py` runs.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from lark import Lark, Token
from lark.lark import PostLex

from .parsing import EVERYWHERE, tables_path

STARTS = {"grammar": ["file", "claim"], "formula": ["formula"]}


class _WholeWords(PostLex):
    """Has Lark keep the terminals that no rule names."""

    always_accept = EVERYWHERE

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


def lark_parser(name: str, **options: Any) -> Lark:
    path = tables_path(name).with_name(f"{name}.lark")
    return Lark.open(str(path), parser="lalr", start=STARTS[name], postlex=_WholeWords(), **options)


def _rule(rule: Any) -> list[object]:
    symbols, picks = iter(enumerate(rule.expansion)), list[int | None]()
    for left_out in rule.options.empty_indices or [False] * len(rule.expansion):
        if left_out:
            picks.append(None)
            continue
        position, symbol = next(symbols)
        if not symbol.is_term:
            picks.append(~position if symbol.name.startswith("_") else position)
        elif rule.options.keep_all_tokens or not symbol.filter_out:
            picks.append(position)
    name, collapses = rule.origin.name, rule.options.expand1 and not rule.alias
    return [name, len(rule.expansion), rule.alias or name, collapses, picks]


def _automaton(parser: Any, starts: list[str]) -> dict[str, Any]:
    """Lark numbers the states anew on each run. Here they are numbered as they are reached."""
    table = parser.parser.parser.parser.parse_table
    reached = [table.start_states[each] for each in starts]
    rules: dict[Any, int] = {}
    states = []
    for state in reached:
        actions = {}
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action.name == "Reduce":
                actions[symbol] = ~rules.setdefault(target, len(rules))
            else:
                reached += [] if target in reached else [target]
                actions[symbol] = reached.index(target)
        states.append(actions)
    ends = {each: [at, reached.index(table.end_states[each])] for at, each in enumerate(starts)}
    return {"starts": ends, "rules": list(map(_rule, rules)), "states": states}


def _lexicon(parser: Lark) -> dict[str, Any]:
    """A keyword is lexed as a name, and then looked up."""
    terminals = sorted(
        parser.terminals,
        key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name),
    )
    name = re.compile(parser.get_terminal("NAME").pattern.to_regexp())
    literals = {each.name: each.pattern for each in terminals if each.pattern.type == "str"}
    words = {key: each for key, each in literals.items() if name.fullmatch(each.value)}
    return {
        "patterns": {t.name: t.pattern.to_regexp() for t in terminals if t.name not in words},
        "literals": {key: each.value for key, each in literals.items()},
        "keywords": {each.value: [key, "i" in each.flags] for key, each in words.items()},
    }


def tables_text(name: str) -> str:
    parser = lark_parser(name)
    tables = _lexicon(parser) | _automaton(parser, STARTS[name])
    return json.dumps(tables, separators=(",", ":")) + "\n"


if __name__ == "__main__":
    for each in STARTS:
        tables_path(each).write_bytes(tables_text(each).encode())

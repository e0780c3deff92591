"""Ranking the entries for a query."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from ..errors import InputError
from ..kernel.limits import allowance
from . import words
from .entries import SearchEntry, entries
from .result import Matches
from .shapes import Pattern

MAX_QUERY_CHARACTERS = 2_000

_BLANK = re.compile(r"(?<!\w)_(?!\w)")
_FORMULA = re.compile(r"[=<>≤≥≠^*+/|√]|\w\(")


def _scorer(query: str, known: Sequence[SearchEntry]) -> Callable[[SearchEntry], float]:
    if _BLANK.search(query) or _FORMULA.search(query):
        defined = {each.match.name for each in known if each.term.op == "definition"}
        pattern = Pattern(query, defined)
        return lambda entry: pattern.score(entry.term)
    if not (wanted := words.words_of(query)):
        raise InputError("give some words, or a shape such as `log(_*_) = _`")
    return lambda entry: words.score(wanted, entry.match)


def find(query: object, paths: Sequence[Path]) -> Matches:
    if not isinstance(query, str):
        raise InputError(f"the query must be text, not {type(query).__name__}")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"the query is past the limit of {MAX_QUERY_CHARACTERS:,} characters")
    with allowance(float("inf")):
        known, warnings = entries(paths)
        scored = zip(map(_scorer(query, known), known), known, strict=True)
        found = [(score, entry.match) for score, entry in scored if score]
    found.sort(key=lambda each: (each[1].is_doubted, -each[0]))
    return Matches([match for _, match in found], warnings)

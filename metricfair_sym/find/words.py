"""Matching the words of a name, a title or a comment."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

from .result import Match

_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_POSSESSIVE = re.compile(r"['’]s\b")
_LEAST_PREFIX = 3  # letters, for a word to be found by its start


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", _POSSESSIVE.sub("", text.casefold()))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _spellings(text: str) -> set[str]:
    """Its words, also with `oe` for `ö`, and with two that are neighbours run together."""
    words = words_of(text)
    spelled_out = words_of(unicodedata.normalize("NFC", text).casefold().translate(_GERMAN))
    return {*words, *spelled_out, *map("".join, pairwise(words))}


def _weight(word: str, known: set[str]) -> float:
    if word in known or (len(word) > _LEAST_PREFIX and word.removesuffix("s") in known):
        return 1
    return 0.5 * (len(word) >= _LEAST_PREFIX and any(each.startswith(word) for each in known))


def score(wanted: Sequence[str], match: Match) -> float:
    """0 unless it has every word. The name counts for most, and then the title."""
    fields = [(4, match.name), (2, match.title or ""), (1, match.comment)]
    known = [(worth, _spellings(text)) for worth, text in fields]

    def found(word: str) -> float:
        return max(worth * _weight(word, words) for worth, words in known)

    least = max(min(map(found, wanted)), found("".join(wanted)))
    if not least:
        return 0
    name = words_of(match.name)
    in_title = f" {' '.join(wanted)} " in f" {' '.join(words_of(match.title or ''))} "
    covered = sum(each in wanted for each in name) / max(len(name), 1)
    return max(least, sum(map(found, wanted)) / len(wanted)) + in_title + 2 * covered

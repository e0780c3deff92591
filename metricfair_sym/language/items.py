"""A proof file cut into its items, so that each is parsed alone, and only once for each text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..errors import InputError, Place
from .source import Node, Source
from .spelling import plain_name

KINDS = ("lemma", "theorem", "corollary", "proposition", "example", "exercise")
LIMITS = ("allow", "cite")
_OPENERS = (*KINDS, *LIMITS, "def", "import", "section", "prelude")
_TRIES = 20  # places where an item may end, before it is taken to reach the next result
_REMEMBERED = 4096  # items

_GAP = r"(?:[\s\u00ad\u200b-\u200f\u2060\ufeff]|#[^\n]*+)"
_NAME = r"[\w'′’]++"
_STRING = r'"(?:[^"\\\n]|\\.)*+"|“[^”\n]*+”|[„”][^“”\n]*+[“”]'
_PROSE = re.compile(rf"#[^\n]*+|{_STRING}")
_OPENER = re.compile(
    rf"{_PROSE.pattern}|(?<![^\W\d])(?<![\\'′’])(?P<word>(?ai:{'|'.join(_OPENERS)}))(?![\w'′’])"
)
_PREMISE = rf"{_GAP}*+(?:{_STRING})?{_GAP}*+(?:fix|assume|let|show|allow|cite)\b"
_RESULT = re.compile(rf"(?i)(?:{'|'.join(KINDS)}){_GAP}++{_NAME}{_PREMISE}")
_HEAD = re.compile(rf"{_RESULT.pattern}|def{_GAP}++{_NAME}{_GAP}*+[(=]")
_FIRST_WORDS = re.compile(rf"{_GAP}*+({_NAME})?{_GAP}*+({_NAME})?")
_LINE_START = re.compile(rf"(?m)^[ \t]*+({_NAME})(?=[ \t]++[\w\"“„])")
_SHOW = re.compile(r"(?i)\bshow\b")


class Span(Source):
    """A part of a file. Its tree counts from its own start, and so holds wherever it moves."""

    def __init__(self, whole: Source, start: int, end: int) -> None:
        super().__init__(whole.name, whole.text[start:end])
        self._whole, (self.line, self._column) = whole, whole.position(start)
        self.ending = whole.ending if end == len(whole.text) else "the next item begins"

    @cached_property
    def words(self) -> frozenset[str]:
        return self._whole.words

    def at(self, line: int, column: int) -> Place:
        indent = self._column - 1 if line == 1 else 0
        return self._whole.at(self.line + line - 1, column + indent)

    def comment_above(self, node: Node) -> str:
        return self._whole.comment_before(self.place(node).line)


class Item(NamedTuple):
    """`word` is what it opens with, and `name` what follows. With a `fault` it has no tree."""

    source: Span
    word: str
    name: str
    tree: Node = None
    fault: InputError | None = None

    @property
    def may_set_limits(self) -> bool:
        """In a result with no `show`, an `allow` may be its own or the file's."""
        last = _SHOW.split(_PROSE.sub(" ", self.source.text))[-1]
        return self.word in LIMITS or bool(re.search(r"(?i)\b(allow|cite)\b", last))


@lru_cache(_REMEMBERED)
def _trees(text: str) -> list[Node] | None:
    """The items of a text, if it parses."""
    try:
        return list(Source("", text).tree("file").children)
    except InputError:
        return None


def _opener(word: str) -> str:
    """The first word of an item that this is, or is a slip for."""
    if word in _OPENERS:
        return word
    return "".join(get_close_matches(word.lower(), _OPENERS, n=1, cutoff=0.66))


class _Cutter:
    """The words that open items are not reserved, so only parsing tells where one does."""

    def __init__(self, source: Source) -> None:
        self.source, self.text = source, source.text
        found = (each.start() for each in _OPENER.finditer(self.text) if each["word"])
        self.cuts = [*found, len(self.text)]

    def items(self) -> Iterator[Item]:
        start = first = 0
        while start < len(self.text):
            while self.cuts[first] <= start:
                first += 1
            last = self._last_cut(start, first)
            end = self.cuts[last]
            if _trees(self.text[start:end]) is None:
                end = self._end_of_faulty(start, first)
            yield from self._read(start, end)
            start = end

    def _is_firm(self, cut: int) -> bool:
        return cut == len(self.text) or bool(_HEAD.match(self.text, cut))

    def _last_cut(self, start: int, at: int) -> int:
        """The first cut up to which the text parses, or past which it cannot."""
        first = at
        while self.cuts[at] < len(self.text) and not _RESULT.match(self.text, self.cuts[at]):
            if at - first < _TRIES and _trees(self.text[start : self.cuts[at]]) is not None:
                break
            at += 1
        return at

    def _end_of_faulty(self, start: int, at: int) -> int:
        """Where the next item starts, after one that does not parse."""
        while not self._opens(start, self.cuts[at]):
            at += 1
        end = self.cuts[at]
        for found in _LINE_START.finditer(self.text, start + 1, end):
            if self._is_misspelt(start, found):
                return found.start(1)
        return end

    def _opens(self, start: int, cut: int) -> bool:
        if self._is_firm(cut):
            return True
        word, name = self._first_words(cut)
        before = _PROSE.sub(" ", self.text[start:cut])
        if word in LIMITS:  # before `show`, they are a result's own
            return self._first_words(start)[0] not in KINDS or bool(_SHOW.search(before))
        if word in ("import", "section") and not name:
            return True
        alone = not before.rpartition("\n")[2].strip() or before.lower().split()[-1] == "qed"
        return alone and name not in ("and", "or", "by")

    def _is_misspelt(self, start: int, found: re.Match[str]) -> bool:
        """Whether a line opens an item with a slip in its first word, as in `lema`."""
        word, at = found[1].lower(), found.start(1)
        if word in (*_OPENERS, "counterexample") or not (meant := _opener(word)):
            return False
        if meant in (*KINDS, "def"):
            return bool(_HEAD.match(meant + self.text[found.end(1) : found.end(1) + 1000]))
        return _trees(self.text[start:at]) is not None

    def _first_words(self, start: int) -> tuple[str, str]:
        found = _FIRST_WORDS.match(self.text, start)
        word, name = found.groups("") if found else ("", "")
        return _opener(word.lower()), plain_name(name)

    def _read(self, start: int, end: int) -> Iterator[Item]:
        span = Span(self.source, start, end)
        trees = _trees(span.text)
        try:
            trees = span.tree("file").children if trees is None else trees
        except InputError as fault:
            yield Item(span, *self._first_words(start), fault=fault)
            return
        for tree in trees:
            word = {"result": "lemma", "definition": "def"}.get(tree.data, tree.data.rstrip("_"))
            name = plain_name(tree.children[word == "lemma"]) if word in ("lemma", "def") else ""
            yield Item(span, word, name, tree)


def items_of(source: Source) -> Iterator[Item]:
    return _Cutter(source).items()

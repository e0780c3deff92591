"""The index of the probability lemmas: what is known of each without parsing its file."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ..files.outputs import Kind, write
from ..files.paths import read_text
from ..kernel.certificate import read_terms
from ..kernel.limits import allowance
from ..kernel.meaning import sequent
from ..kernel.terms import Term
from ..terms.literals import flatten
from ..terms.path_index import fold_paths, paths
from ..terms.table import TermTable
from .plan import Lemma
from .source import Node

INDEX = "index.json"
_KIND = Kind("an index", "")

Lines = tuple[int, int]  # the first and the last, counted from 1


class Card(NamedTuple):
    """One lemma. Nothing here is trusted: the kernel checks the lemma as its file states it."""

    name: str
    kind: str
    title: str | None
    comment: str
    lines: Lines
    conclusions: list[list[int]]  # the paths of each
    folds: list[list[int]]  # and the paths that start at the folds of each
    rows: str

    @property
    def statement(self) -> Term:
        return read_terms(json.loads(self.rows), [])[-1]


class Topic(NamedTuple):
    """One file. Its `preamble` is its imports, sections and definitions."""

    digest: str
    preamble: list[Lines]
    cards: list[Card]


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def rows_of(statement: Term) -> str:
    table = TermTable()
    with allowance(float("inf")):
        table.term(statement)
    return _compact(table.terms)


def _lines(item: Node) -> Lines:
    return item.line, item.end_line


def _card(lemma: Lemma, item: Node) -> Card:
    conclusions = flatten([sequent(lemma.statement).claim])
    return Card(
        lemma.name,
        lemma.kind,
        lemma.title,
        lemma.comment,
        _lines(item),
        [sorted(paths(each)) for each in conclusions],
        [sorted(fold_paths(each)) for each in conclusions],
        rows_of(lemma.statement),
    )


def _digest(path: Path) -> str:
    """Of a topic, and of the file of definitions that its folder is named after."""
    text = read_text(path) + read_text(path.parent.with_suffix(".proof"))
    return sha256(text.encode()).hexdigest()


def _stored(folder: Path) -> dict[str, Topic]:
    with suppress(OSError, ValueError, TypeError):
        return {
            name: Topic(digest, preamble, [Card(*each) for each in cards])
            for name, (digest, preamble, cards) in json.loads((folder / INDEX).read_bytes()).items()
        }
    return {}


Reader = Callable[[Path], tuple[list[Node], list[Lemma]]]  # a file's items and results


def _indexed(path: Path, read: Reader) -> Topic:
    items, results = read(path)
    stated = [each for each in items if each.data == "result"]
    with allowance(float("inf")):
        cards = [_card(lemma, item) for lemma, item in zip(results, stated, strict=True)]
    return Topic(_digest(path), [_lines(each) for each in items if each.data != "result"], cards)


def topics(folder: Path, read: Reader, *, afresh: bool = False) -> dict[str, Topic]:
    """By file name. A file that has changed since the index was stored is read whole."""
    stored, found = {} if afresh else _stored(folder), {}
    for path in sorted(folder.glob("[!.]*.proof")):
        topic = stored.get(path.name)
        found[path.name] = (
            topic if topic and topic.digest == _digest(path) else _indexed(path, read)
        )
    return found


def index_text(indexed: dict[str, Topic]) -> str:
    def parts() -> Iterator[str]:
        for name, (digest, preamble, cards) in indexed.items():
            listed = ",\n".join(map(_compact, cards))
            yield f"{_compact(name)}: [{_compact(digest)}, {_compact(preamble)}, [\n{listed}\n]]"

    return "{\n" + ",\n".join(parts()) + "\n}\n"


def store_index(folder: Path, read: Reader) -> None:
    text, path = index_text(topics(folder, read, afresh=True)), folder / INDEX
    if not path.is_file() or path.read_bytes() != text.encode():
        write(path, _KIND, text, force=True)

"""A file of the library, of which a lemma is parsed only when it is cited or used."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from copy import copy
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files.outputs import Kind, write
from ..files.paths import read_text
from ..kernel.limits import allowance
from ..kernel.meaning import sequent
from ..terms.literals import flatten
from ..terms.packed import Packable, pack
from ..terms.path_index import fold_paths, paths
from .index import Card, FileIndex, Lines, checksum, index_path
from .modules import File, Loader, library
from .plan import Lemma, Module
from .source import Node, Source

_KIND = Kind("an index", "")
_lock = threading.RLock()


class IndexedLemma(Lemma):
    """It is parsed when it is first asked for more than its card has."""

    card: Card
    parse: Callable[[], Lemma]

    @classmethod
    def of(cls, card: Card, module: Module, parse: Callable[[], Lemma]) -> IndexedLemma:
        lemma = cls.__new__(cls)
        lemma.name, lemma.kind, lemma.title, lemma.comment = card[:4]
        lemma.module, lemma.card, lemma.parse = module, card, parse
        return lemma

    @property
    def packed(self) -> Packable:
        """A copy that `replace` has made has no card."""
        return self.card.rows if "card" in vars(self) else self.statement


class _Awaited:
    """A field of an `IndexedLemma`, until the lemma has its own value for it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, lemma: IndexedLemma, _: type) -> Any:
        known = vars(lemma)
        if self.name == "statement":
            return known.setdefault(self.name, lemma.card.statement)
        with _lock:
            if self.name not in known:
                known.update(vars(lemma.parse()) | known)
        return known[self.name]


for _field in fields(Lemma):
    setattr(IndexedLemma, _field.name, _Awaited(_field.name))


class IndexedFile(File):
    def __init__(self, loader: Loader, source: Source, path: Path, index: FileIndex) -> None:
        super().__init__(loader, source, path)
        self._path, self._index, self._home = path, index, self.module

    def read(self) -> Module:
        preamble = [e for lines in self._index.preamble for e in self.source.items_on(*lines)]
        pending = self._after_prelude(preamble)[::-1]
        for card in self._index.cards:
            while pending and pending[-1].line < card.lines[0]:
                self.take(pending.pop())
            lemma = IndexedLemma.of(card, self.module, partial(self._as_now()._lemma, card))
            self.module.lemmas[card.name] = lemma
            self.module.results.append(lemma)
        self.take(*reversed(pending))
        return self.module

    def _as_now(self) -> IndexedFile:
        """A reader that keeps in scope just what is in scope here."""
        reader = copy(self)
        reader.module = copy(self.module)
        reader.module.definitions = self.module.definitions.copy()
        reader.module.lemmas, reader.module.results = self.module.lemmas.copy(), []
        return reader

    def _stated(self, *parts: Any) -> Lemma:
        return replace(super()._stated(*parts), module=self._home)

    def _lemma(self, card: Card) -> Lemma:
        with allowance(float("inf")):
            self.take(*self.source.items_on(*card.lines))
        if [each.key for each in self.module.results] != [(card.name, card.statement)]:
            raise InputError(f"{index_path(self._path)} does not match its file; delete it")
        return self.module.results[0]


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
        pack(lemma.statement),
    )


def _sources(file: File, folder: Path) -> dict[str, int]:
    modules = [file.module, *([] if file.library is None else [library()])]
    for module in modules:
        modules += [each for each in module.imports if each not in modules]
    found = [each.path for each in modules if each.path]
    return {Path(os.path.relpath(each, folder)).as_posix(): checksum(each) for each in found}


def index_of(path: Path) -> FileIndex:
    """By reading the file whole."""
    file = File(Loader(), Source(str(path), read_text(path)), path)
    with allowance(float("inf")):
        results = file.read().results
        stated = [each for each in file.items if each.data == "result"]
        cards = [_card(lemma, item) for lemma, item in zip(results, stated, strict=True)]
    preamble = [_lines(each) for each in file.items if each.data != "result"]
    return FileIndex(_sources(file, path.parent), preamble, cards)


def store_index(source: Path) -> None:
    text, path = index_of(source).text(), index_path(source)
    if not path.is_file() or path.read_bytes() != text.encode():
        write(path, _KIND, text, force=True)

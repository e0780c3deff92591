"""The probability lemmas. Each is parsed only when it is cited or used."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from ..files.paths import TOPICS, read_text
from ..kernel.limits import allowance
from ..kernel.terms import Term
from ..terms.path_index import PathIndex
from . import index
from .index import Card, Lines
from .modules import File, Loader
from .plan import Lemma, Module
from .source import Node, Source


def read_whole(path: Path, loader: Loader) -> tuple[list[Node], list[Lemma]]:
    file = File(loader, Source(str(path), read_text(path)), path)
    with allowance(float("inf")):
        results = file.read().results
    return file.items, results


class _Excerpts(File):
    """A topic's file, of which only the preamble is read at first."""

    def __init__(self, catalogue: Catalogue, path: Path) -> None:
        self._catalogue, self._path = catalogue, path
        self._lines = read_text(path).split("\n")
        preamble = self._only(*catalogue.topics[path.name].preamble)
        super().__init__(catalogue.loader, preamble, path)
        self.read()
        self.module.catalogue = catalogue
        self._sections = [each for each in self.items if each.data == "section"]

    def _only(self, *spans: Lines) -> Source:
        """The text with every other line left empty, so that places stay right."""
        kept = [""] * max((last for _, last in spans), default=0)
        for first, last in spans:
            kept[first - 1 : last] = self._lines[first - 1 : last]
        return Source(str(self._path), "\n".join(kept))

    def _take_file(self, node: Node, path: Path) -> None:
        if path.parent == self._path.parent:
            self._take_in(node, self._catalogue.excerpts(path.name).preamble)
        else:
            super()._take_file(node, path)

    @cached_property
    def preamble(self) -> Module:
        lemmas = {k: v for k, v in self.module.lemmas.items() if v.module is not self.module}
        return Module(self._path, True, self.module.definitions, lemmas)

    def lemma(self, card: Card) -> Lemma:
        # It may cite another lemma of this file, which is then read in the middle of it.
        reader = File(self.loader, self._only(card.lines), self._path)
        reader.module, reader.library = self.module, self.library
        for item in self._sections:
            if item.line < card.lines[0]:
                reader.take(item)
        reader.take(*reader.source.parse("file").children)
        return self.module.lemmas[card.name]


class Catalogue(Mapping[str, Lemma]):
    """The lemmas of a folder of topics, by name."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.loader = folder, Loader()
        self._excerpts: dict[str, _Excerpts] = {}
        self._lemmas: dict[str, Lemma] = {}
        self._lock = threading.RLock()

    @cached_property
    def topics(self) -> dict[str, index.Topic]:
        with self._lock:
            return index.topics(self.folder, lambda path: read_whole(path, self.loader))

    @cached_property
    def cards(self) -> dict[str, Card]:
        return {card.name: card for topic in self.topics.values() for card in topic.cards}

    @cached_property
    def homes(self) -> dict[str, str]:
        """The name of each lemma's file."""
        return {card.name: home for home, topic in self.topics.items() for card in topic.cards}

    @cached_property
    def by_conclusion(self) -> PathIndex:
        return PathIndex((c.name, ways) for c in self.cards.values() for ways in c.conclusions)

    @cached_property
    def by_folds(self) -> PathIndex:
        return PathIndex((c.name, ways) for c in self.cards.values() for ways in c.folds)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {card.rows: card.name for card in self.cards.values()}

    def stating(self, statement: Term) -> Lemma | None:
        name = self._names.get(index.rows_of(statement))
        return self[name] if name else None

    def excerpts(self, home: str) -> _Excerpts:
        if home not in self._excerpts:
            self._excerpts[home] = _Excerpts(self, self.folder / home)
        return self._excerpts[home]

    def __getitem__(self, name: str) -> Lemma:
        card = self.cards[name]
        with self._lock, allowance(float("inf")):
            if name not in self._lemmas:
                self._lemmas[name] = self.excerpts(self.homes[name]).lemma(card)
        return self._lemmas[name]

    def __contains__(self, name: object) -> bool:
        return name in self.cards

    def __iter__(self) -> Iterator[str]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)

    def store_index(self) -> None:
        loader = Loader()
        index.store_index(self.folder, lambda path: read_whole(path, loader))


@cache
def catalogue() -> Catalogue:
    return Catalogue(TOPICS)

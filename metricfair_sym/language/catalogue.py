"""The probability lemmas, by name and by shape. A file is loaded only for a lemma that is used."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..files.paths import TOPICS
from ..kernel.terms import Term
from ..terms.packed import pack
from ..terms.path_index import PathIndex
from .index import Card, FileIndex, stored_index

if TYPE_CHECKING:
    from .modules import Loader
    from .plan import Lemma


def _index(path: Path) -> FileIndex:
    """A worker that finds every index current has no need of the parser."""
    if stored := stored_index(path):
        return stored
    from .indexed_file import index_of

    return index_of(path)


class Catalogue(Mapping[str, "Lemma"]):
    """The lemmas of a folder of topics, by name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()

    @cached_property
    def _loader(self) -> Loader:
        from .modules import Loader

        return Loader()

    @cached_property
    def topics(self) -> dict[str, FileIndex]:
        return {path.name: _index(path) for path in sorted(self.folder.glob("[!.]*.proof"))}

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
        name = self._names.get(pack(statement))
        return self[name] if name else None

    def __getitem__(self, name: str) -> Lemma:
        path = self.folder / self.homes[name]
        with self._lock:
            return self._loader.load(path).lemmas[name]

    def __contains__(self, name: object) -> bool:
        return name in self.cards

    def __iter__(self) -> Iterator[str]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)


@cache
def catalogue() -> Catalogue:
    return Catalogue(TOPICS)

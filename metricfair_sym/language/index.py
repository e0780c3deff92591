"""The index beside each file of the library: what is known of its lemmas without parsing them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ..errors import InputError
from ..files.paths import read_text
from ..kernel.terms import Term
from ..terms.packed import unpack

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
        return unpack(self.rows)


class FileIndex(NamedTuple):
    """`sources` has a checksum of the file and of each that it rests on, by relative path.

    Its `preamble` is every item but the results: its imports, sections and definitions.
    """

    sources: Mapping[str, int]
    preamble: list[Lines]
    cards: list[Card]

    def text(self) -> str:
        parts = [self.sources, self.preamble, *self.cards]
        return "[" + ",\n".join(json.dumps(each, separators=(",", ":")) for each in parts) + "]\n"


def index_path(source: Path) -> Path:
    return source.with_suffix(".index")


def checksum(source: Path) -> int:
    return crc32(read_text(source).encode())


def stored_index(source: Path) -> FileIndex | None:
    """None if there is none, or if a file has changed since it was stored."""
    with suppress(OSError, ValueError, TypeError, InputError):
        sources, preamble, *cards = json.loads(index_path(source).read_bytes())
        if all(checksum(source.parent / name) == seen for name, seen in dict(sources).items()):
            return FileIndex(sources, preamble, [Card(*each) for each in cards])
    return None

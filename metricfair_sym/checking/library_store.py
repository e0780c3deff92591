"""A certificate of the library, of which only the lemmas that are used are read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ..kernel.certificate import Certificate, Entry, read_terms
from ..kernel.limits import Rejected
from ..kernel.terms import Term
from .store import Store

_DAMAGE = (OSError, Rejected, LookupError, TypeError, AttributeError)


class _TermsOnDemand(Sequence[Term]):
    def __init__(self, rows: list[list[Any]]) -> None:
        self._rows = rows
        self._terms: list[Term] = []
        self._places: dict[int, int] = {}  # in `_terms`, of each row that has been read

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, position: Any) -> Any:
        if position not in self._places:
            try:
                self._read(position)
            except (LookupError, TypeError):
                raise Rejected(f"term {position} is malformed") from None
        return self._terms[self._places[position]]

    def _read(self, position: int) -> None:
        """With the rows that it refers to, which are renumbered for the kernel to read."""
        places, pending, wanted = self._places, [position], {position}
        for at in pending:
            for part in self._rows[at]:
                if type(part) is int and part not in places and part not in wanted:
                    wanted.add(part)
                    pending.append(part)
        new = {at: place for place, at in enumerate(sorted(wanted), len(self._terms))}
        rows = [
            [(new[e] if e in new else places[e]) if type(e) is int else e for e in self._rows[at]]
            for at in new
        ]
        read_terms(rows, self._terms)
        places |= new


class _PartlyRead(Certificate):
    def _take(self, data: dict[str, Any]) -> None:
        self.terms = _TermsOnDemand(data["terms"])
        self._by_lemma = defaultdict[str, list[dict[str, Any]]](list)
        for each in data["results"]:
            self._by_lemma[each["name"].partition(".")[0]].append(each)

    def take_entries(self, lemma: str) -> list[Entry]:
        return list(map(self._entry, self._by_lemma.pop(lemma, ())))


class LibraryStore(Store):
    """It has the entries of each lemma that it was told to `expect`."""

    _partly: _PartlyRead | None = None

    def load(self) -> None:
        with suppress(*_DAMAGE):
            self._partly = _PartlyRead.read(self.path)

    def expect(self, lemma: str) -> None:
        with suppress(Rejected):
            for entry in self._partly.take_entries(lemma) if self._partly else ():
                self._entries[entry.statement].append(entry)

    def entries(self, statement: Term, note: str) -> Iterator[tuple[Certificate, Entry]]:
        for entry in self._entries.get(statement, ()):
            if self._partly and entry.note == note:
                yield self._partly, entry
        yield from super().entries(statement, note)

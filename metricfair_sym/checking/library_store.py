"""A certificate of the library, of which only the lemmas that are used are read."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ..kernel.certificate import Certificate, Entry, read_terms
from ..kernel.limits import Rejected
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..language.plan import Lemma
from .store import Store

_DAMAGE = (OSError, Rejected, LookupError, TypeError, AttributeError)


class _TermsOnDemand(Sequence[Term]):
    def __init__(self, rows: list[list[Any]]) -> None:
        self._rows = rows
        self._terms: list[Term] = []
        self._places: dict[int, int] = {}  # in `_terms`, of each row that has been read
        self.positions: dict[Term, int] = {}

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
        self.positions |= {self._terms[place]: at for at, place in new.items()}


class _PartlyRead(Certificate):
    def _take(self, data: dict[str, Any]) -> None:
        self.terms = self._read_so_far = _TermsOnDemand(data["terms"])
        self._by_lemma = defaultdict[str, list[dict[str, Any]]](list)
        self._proofs: dict[int, dict[str, Any]] = {}  # by the position of the statement
        for each in data["results"]:
            self._by_lemma[each["name"].partition(".")[0]].append(each)
            if each["verdict"] == "proved":
                self._proofs.setdefault(each["statement"], each)

    def take_entries(self, lemma: str) -> list[Entry]:
        return list(map(self._entry, self._by_lemma.pop(lemma, ())))

    def read_statements(self, lemma: str) -> list[Term]:
        return [self.terms[e["statement"]] for e in self._by_lemma[lemma] if e["name"] == lemma]

    def take_proof(self, statement: Term) -> Entry:
        """Of a statement that has been read. Each is given once, so none can rest on itself."""
        return self._entry(self._proofs.pop(self._read_so_far.positions[statement]))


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


_checked: dict[Term, Theorem] = {}
_lock = threading.Lock()


class _Proved(Mapping[Term, Theorem]):
    """What a certificate proves. The kernel checks each proof when it is first asked for."""

    def __init__(self, certificate: _PartlyRead) -> None:
        self._certificate = certificate

    def __getitem__(self, statement: Term) -> Theorem:
        if statement not in _checked:
            entry = self._certificate.take_proof(statement)
            _checked[statement] = self._certificate.check(entry, self)
        return _checked[statement]

    def __iter__(self) -> Iterator[Term]:
        return iter(_checked)

    def __len__(self) -> int:
        return len(_checked)


@cache
def _certificate_of(source: Path) -> _PartlyRead:
    return _PartlyRead.read(Store(source).path)


def stored_theorem(lemma: Lemma) -> Theorem | None:
    """From its certificate alone, for a caller that reports nothing of the lemma's own steps."""
    with _lock, suppress(*_DAMAGE):
        if lemma.statement in _checked:
            return _checked[lemma.statement]
        if lemma.module.path:
            certificate = _certificate_of(lemma.module.path)
            if lemma.statement in certificate.read_statements(lemma.name):
                return _Proved(certificate)[lemma.statement]
    return None

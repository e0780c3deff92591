"""Certificates on disk. What is read from one is a suggestion until the kernel accepts it."""

from __future__ import annotations

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, InvalidCertificate
from ..kernel.certificate import Certificate, Entry, Writer
from ..kernel.limits import Rejected, require
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..kernel.verify import theorems
from ..language.files import as_path

SUFFIX = ".cert.json"


class Evidence(NamedTuple):
    """A theorem, whether it is `stated` for its own sake, and a note of how it was asked for."""

    theorem: Theorem
    stated: bool = False
    note: str = ""


def _in_order(evidence: Iterable[Evidence]) -> list[Evidence]:
    """With every lemma that is cited, and each after those that it cites."""
    marks: dict[Theorem, Evidence] = {}
    for each in evidence:
        before = marks.get(each.theorem, each)
        marks[each.theorem] = Evidence(
            each.theorem, each.stated or before.stated, before.note or each.note
        )
    ordered: dict[Theorem, Evidence] = {}
    pending = [(theorem, False) for theorem in reversed(marks)]
    while pending:
        theorem, ready = pending.pop()
        if ready:
            ordered[theorem] = marks.get(theorem, Evidence(theorem))
        elif theorem not in ordered:
            pending += [(theorem, True), *[(lemma, False) for lemma in reversed(theorem.lemmas)]]
    return list(ordered.values())


def bundle(evidence: Iterable[Evidence]) -> str:
    writer = Writer()
    for each, stated, note in _in_order(evidence):
        writer.add(
            each.name,
            each.verdict,
            each.statement,
            each.proof,
            each.model,
            supporting=not stated,
            note=note,
        )
    return writer.text()


def unbundle(path: Path) -> list[Evidence]:
    """The theorems of a certificate file, each after those that it cites."""
    try:
        certificate = Certificate.read(path)
        found = [Evidence(each, not entry.supporting) for entry, each in theorems(certificate)]
        require(certificate.transports or any(each.stated for each in found), "it is empty")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Rejected as error:
        raise InvalidCertificate(f"{path}: {error}") from None
    if certificate.transports:
        raise InputError(f"{path} is from `groups`, and holds a flow in place of a proof")
    return found


def write_atomically(path: Path, text: str) -> None:
    """The file is whole or as it was, whatever interrupts this."""
    target = as_path(path).resolve()
    scratch = target.parent / f".metricfair.{os.getpid()}.{threading.get_ident()}.tmp"
    data = text.encode(errors="replace")  # the name of an input file may not be UTF-8
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            path.write_bytes(data)
            return
        scratch.write_bytes(data)
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


class Store:
    """The certificate that lies beside a proof file. What it lacks may be in the `others`."""

    def __init__(self, source: Path, others: Sequence[Store] = ()) -> None:
        self.source, self.others = source, others
        self.path = source.with_name(source.stem + SUFFIX)
        self.certificate: Certificate | None = None
        self.searched = False
        self._entries: defaultdict[Term, list[Entry]] = defaultdict(list)

    def load(self) -> None:
        with suppress(OSError, Rejected):
            self.certificate = Certificate.read(self.path)
            for entry in self.certificate.entries:
                self._entries[entry.statement].append(entry)

    def entries(self, statement: Term, note: str) -> Iterator[tuple[Certificate, Entry]]:
        for entry in self._entries.get(statement, ()):
            if self.certificate and entry.note == note:
                yield self.certificate, entry
        for other in self.others:
            yield from other.entries(statement, note)

    def is_behind(self) -> bool:
        """Whether the proof file is the newer, which makes a search likely."""
        try:
            return self.source.stat().st_mtime_ns > self.path.stat().st_mtime_ns
        except OSError:
            return True

    def save(self, evidence: Iterable[Evidence]) -> None:
        """Write it, unless it already holds just this."""
        wanted = _in_order(evidence)
        stored = self.certificate.entries if self.certificate else []
        same = [(e.name, e.statement, not e.supporting) for e in stored] == [
            (each.theorem.name, each.theorem.statement, each.stated) for each in wanted
        ]
        if (self.searched or not same) and (wanted or stored):
            write_atomically(self.path, bundle(wanted))

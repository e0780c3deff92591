"""Certificates on disk. What is read from one is a suggestion until the kernel accepts it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, InvalidCertificate
from ..files.outputs import STORED, write
from ..kernel.certificate import Certificate, Entry
from ..kernel.limits import Rejected, allowance, require
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..kernel.verify import theorems
from ..language.drafts.files import is_tex
from ..tactics.trimming import trimmed
from ..tactics.writer import Writer

SUFFIX = ".cert.json"
_BY_VALUES = ("refuted", "undefined")  # `explain` follows the intermediate steps of other proofs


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
        with allowance(float("inf")):
            proof = trimmed(each.proof) if each.verdict in _BY_VALUES else each.proof
        writer.add(
            each.name,
            each.verdict,
            each.statement,
            proof,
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


class Store:
    """The certificate that lies beside a proof file. What it lacks may be in the `others`."""

    def __init__(self, source: Path, others: Sequence[Store] = ()) -> None:
        self.source, self.others = source, others
        self.path = source.with_name((source.name if is_tex(source) else source.stem) + SUFFIX)
        self.certificate: Certificate | None = None
        self.searched = False
        self._entries: defaultdict[Term, list[Entry]] = defaultdict(list)

    def load(self) -> None:
        self.certificate = self._read()
        for entry in self.certificate.entries if self.certificate else ():
            self._entries[entry.statement].append(entry)

    def expect(self, lemma: str) -> None:
        """Is told the name of each lemma before it is judged."""

    def _read(self) -> Certificate | None:
        with suppress(OSError, Rejected):
            return Certificate.read(self.path)
        return None

    def entries(self, statement: Term, note: str) -> Iterator[tuple[Certificate, Entry]]:
        for entry in self._entries.get(statement, ()):
            if self.certificate and entry.note == note:
                yield self.certificate, entry
        for other in self.others:
            yield from other.entries(statement, note)

    def stated_apart_from(self, names: Collection[str]) -> list[Term]:
        """What is stored for the results that have other names."""
        earlier = self.certificate or self._read()
        stated = (each for each in (earlier.entries if earlier else ()) if not each.supporting)
        return [each.statement for each in stated if each.name.partition(".")[0] not in names]

    def is_behind(self) -> bool:
        """Whether the proof file is the newer, which makes a search likely."""
        try:
            return self.source.stat().st_mtime_ns > self.path.stat().st_mtime_ns
        except OSError:
            return True

    def save(
        self,
        evidence: Iterable[Evidence],
        undecided: Collection[Term] = (),
        *,
        interrupted: bool = False,
        force: bool = False,
    ) -> None:
        """Write it, unless it already holds just this.

        A run that fell short adds to what is stored, and takes nothing away. That is one which was
        interrupted, or established nothing, or left a statement `undecided` that is settled here.
        """
        wanted, earlier = _in_order(evidence), self.certificate or self._read()
        stored = earlier.entries if earlier else []
        settled = {entry.statement for entry in stored if not entry.supporting}
        lost = settled & set(undecided) if any(each.stated for each in wanted) else settled
        if earlier and (lost or interrupted):
            if not self.searched:
                return
            wanted = _in_order([*wanted, *_carried_over(earlier, wanted, lost)])
        same = [(e.name, e.statement, not e.supporting) for e in stored] == [
            (each.theorem.name, each.theorem.statement, each.stated) for each in wanted
        ]
        if wanted and (self.searched or not same):
            write(self.path, STORED, bundle(wanted), force=force)


def _carried_over(
    earlier: Certificate, found: Sequence[Evidence], stated: Collection[Term]
) -> Iterator[Evidence]:
    """What an earlier certificate holds beyond what was `found`, if the kernel accepts it."""
    known = {(each.theorem.statement, each.note) for each in found}
    proved = {e.theorem.statement: e.theorem for e in found if e.theorem.verdict == "proved"}
    for entry in earlier.entries:
        restated = not entry.supporting and entry.statement in stated
        if restated or (entry.statement, entry.note) not in known:
            with suppress(Rejected):
                theorem = earlier.check(entry, proved)
                if theorem.verdict == "proved":
                    proved.setdefault(theorem.statement, theorem)
                yield Evidence(theorem, restated, entry.note)

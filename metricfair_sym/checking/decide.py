"""Deciding one statement: from the stored certificate if the kernel accepts it, or by a search."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from ..kernel.certificate import Certificate, Entry
from ..kernel.limits import Overdue, Rejected, allowance
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..language.catalogue import catalogue
from ..language.modules import library as whole_library
from ..language.plan import Lemma
from ..language.sheet_limits import Limits
from ..methods import PROVING, REFUTING, STORED, Method
from ..search.core.incidents import record
from ..search.core.job import Answer, Job, Stopped
from ..terms.packed import PackedTerms, pack, unpack
from .clock import Countdown, untimed
from .memory import Recall, Searcher
from .store import Evidence, Store

Namer = Callable[[str], str]  # a theorem's name, given its verdict
_DOUBTED = "in doubt"


class Finding(NamedTuple):
    """What deciding a statement came to: the kernel's theorem, if any, and the search's answer."""

    theorem: Theorem | None
    answer: Answer

    @property
    def verdict(self) -> Any:
        return (
            self.theorem.verdict
            if self.theorem
            else "uncertified"
            if self.answer.plausible
            else "unknown"
        )

    def _tried(self, methods: Sequence[Method]) -> str:
        names = [each.name for each in methods if each.weight and each.name in self.answer.tried]
        listed = " or ".join([", ".join(names[:-1]), names[-1]] if names[1:] else names)
        return listed and f" by {listed}"

    @property
    def why_stopped(self) -> str:
        return f" ({self.answer.stopped.value})" if self.answer.stopped else ""

    @property
    def reason(self) -> str:
        """Why there is no certificate."""
        if self.answer.plausible:
            reason = "Z3 finds that it holds, but no certificate was found"
        else:
            proving, refuting = self._tried(PROVING), self._tried(REFUTING)
            reason = f"no proof was found{proving}, and no counterexample{refuting}"
        return " ".join([f"{reason}{self.why_stopped}.", *[f"{e}." for e in self.answer.remarks]])


class Citable(Mapping[Term, Theorem]):
    """The theorems that a proof may cite. A lemma is checked when it is first asked for.

    If `catalogued`, the probability lemmas are among them, though they are not listed.
    """

    def __init__(
        self,
        establish: Callable[[Lemma], Theorem | None],
        lemmas: Sequence[Lemma],
        *,
        catalogued: bool = False,
    ) -> None:
        self.establish, self.catalogued = establish, catalogued
        self.lemmas = {lemma.packed: lemma for lemma in lemmas}
        self.own: dict[Term, Theorem] = {}

    def __getitem__(self, statement: Term) -> Theorem:
        if statement in self.own:
            return self.own[statement]
        lemma = self.lemmas.get(statement) or self.lemmas.get(pack(statement))
        with untimed():
            if lemma is None and self.catalogued:
                lemma = catalogue().stating(statement)
            theorem = self.establish(lemma) if lemma else None
        if theorem is None:
            raise KeyError(statement)
        return theorem

    def __iter__(self) -> Iterator[Term]:
        return iter(self.own | dict.fromkeys(map(unpack, self.lemmas)))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Decider:
    """Decides the statements of one result, within the time that it has."""

    def __init__(
        self,
        library: Mapping[str, Lemma],
        citable: Citable,
        store: Store | None,
        seconds: float,
        search: Searcher,
        limits: Limits | None = None,
        recall: Recall | None = None,
    ) -> None:
        self.search, self.limits, self.recall = search, limits, recall
        self.library, self.citable, self.store = library, citable, store
        self.clock = Countdown(seconds)
        self.evidence: list[Evidence] = []
        self.timed_out = False

    def decide(
        self,
        statement: Term,
        name: Namer,
        note: str,
        share: float = 1,
        *,
        searching: bool = True,
        guidance: Callable[[], dict[str, Any]] = dict,
        **asked: Any,
    ) -> Finding:
        """`note` says how it is asked, so that a stored answer is used for that question alone.

        It may take `share` of the time left, so that one stuck step does not starve the rest.
        `guidance` gives more fields of the job, which are worked out only if there is a search.
        """
        for kept in note, f"{note} {_DOUBTED}":
            for certificate, entry in self.store.entries(statement, kept) if self.store else ():
                with suppress(Rejected), untimed():
                    theorem = self._accept(certificate, entry, name, kept)
                    return Finding(theorem, Answer(first_tier=kept == note, found_by=STORED))
        if not searching:
            return Finding(None, Answer())
        try:
            return self._searched(statement, name, note, share, guidance() | asked)
        except Overdue:
            return self.overdue()

    @property
    def has_stored(self) -> bool:
        return self.store is not None and any(
            s.certificate for s in (self.store, *self.store.others)
        )

    def overdue(self) -> Finding:
        self.timed_out = True
        return Finding(None, Answer(stopped=Stopped.TIME))

    def _searched(
        self, statement: Term, name: Namer, note: str, share: float, asked: dict[str, Any]
    ) -> Finding:
        library = PackedTerms({key: lemma.packed for key, lemma in self.library.items()})
        library = asked.pop("library", library)
        withheld = frozenset(whole_library().lemmas.keys() - library.keys())
        asked |= {"withheld": withheld, "catalogued": self.citable.catalogued}
        seconds = self.clock.left
        job = Job(statement, seconds * share, library, **asked)
        if self.limits and job.model is None:
            # The effort keeps one step from starving the rest, so the clock need not.
            effort = min(job.effort, self.limits.effort)
            job = replace(job, seconds=seconds, effort=effort, limited=True)
        answer, spent = self.recall(job, self._in_time) if self.recall else self._in_time(job)
        self.timed_out |= answer.stopped is Stopped.TIME
        self.clock.set(min(self.clock.left, seconds - spent))
        if answer.stopped is Stopped.CRASH:
            record("fault", f"a worker ended abruptly on {name('unknown')}")
        if answer.certificate is None:
            return Finding(None, answer)
        firm, tiers = asked.get("firm"), asked.get("tiers")
        if not answer.first_tier and tiers and tiers[0] != firm:
            # It is never taken from the store as if it were as asked. It is searched for again,
            # unless `by` names a step that is in doubt, which more time would not change.
            note = f"{note} {_DOUBTED}" if tiers[0] != tiers[-1] else "not as asked"
        try:
            certificate = Certificate(answer.certificate)
            theorem = self._accept(
                certificate, certificate.entries[0]._replace(statement=statement), name, note
            )
        except Rejected as error:
            record("fault", f"{Stopped.REFUSED.value}: {error}")
            return Finding(None, Answer(stopped=Stopped.REFUSED, remarks=[f"It says: {error}"]))
        if self.store:
            self.store.searched = True
        return Finding(theorem, answer)

    def _in_time(self, job: Job) -> tuple[Answer, float]:
        return self.search(job) if job.seconds > 0 else (Answer(stopped=Stopped.TIME), 0)

    def _accept(self, certificate: Certificate, entry: Entry, name: Namer, note: str) -> Theorem:
        with allowance():
            theorem = certificate.check(entry._replace(name=name(entry.verdict)), self.citable)
        self.evidence.append(Evidence(theorem, note=note))
        if theorem.verdict == "proved":
            self.citable.own[theorem.statement] = theorem
        return theorem

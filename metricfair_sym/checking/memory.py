"""The answers of earlier searches, for a process that checks the same files again and again.

It holds what a stored certificate cannot, above all that a search found nothing. A certificate
that comes from here goes to the kernel like any other.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import fields
from functools import partial

from ..language.plan import Citation, Lemma
from ..search.core.job import Answer, Job, Stopped

MAX_ANSWERS = 20_000
_ACCIDENTS = (Stopped.CRASH, Stopped.INTERRUPTED, Stopped.MEMORY)

Searcher = Callable[[Job], tuple[Answer, float]]  # an answer, and the seconds that it took
Recall = Callable[[Job, Searcher], tuple[Answer, float]]


def job_key(job: Job) -> Hashable:
    """All of a job but the time that it has."""
    parts = [getattr(job, f.name) for f in fields(job) if f.name not in ("seconds", "library")]
    return *parts, *job.library.items()


def _cited(citation: Citation) -> Hashable:
    source = citation.source
    return source.statement if isinstance(source, Lemma) else source.formula, citation.arguments


def _content(lemma: Lemma) -> Hashable:
    """What a lemma says and how it is argued, wherever its lines lie."""
    steps = [
        (claim.fact.formula, claim.method, claim.by is None, *map(_cited, claim.by or ()))
        for claim in (lemma.proof.claims() if lemma.proof else ())
    ]
    return lemma.statement, lemma.limits, *steps


class Memory:
    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[Answer, float]] = {}  # the last used come last

    def of(self, lemma: Lemma) -> Recall:
        return partial(self._recall, _content(lemma))

    def _recall(self, content: Hashable, job: Job, search: Searcher) -> tuple[Answer, float]:
        # A lemma's steps share its time, so one that ran out gets another try after any edit to it.
        asked = job_key(job)
        in_lemma = asked, content
        found = self._answers.pop(asked, None) or self._answers.pop(in_lemma, None) or search(job)
        if found[0].stopped not in _ACCIDENTS:
            self._answers[in_lemma if found[0].stopped else asked] = found
        if len(self._answers) > MAX_ANSWERS:
            del self._answers[next(iter(self._answers))]
        return found

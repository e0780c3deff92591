"""Checking a text that is being edited: each run takes over from the one before."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from ..language.modules import Stamp, library, stamp
from ..language.plan import Lemma, Module
from ..search.core.job import Answer, Job, Stopped
from ..search.workers.pool import POOL, Worker, refused
from .fingerprints import Fingerprint, Fingerprints, moved
from .memory import Memory, Searcher, job_key
from .results import Result, StepResult
from .run import THREADS, Run
from .store import Store

_MAX_PLANS = 20_000
_GRACE_SECONDS = 0.5  # for a stale search to end by itself, which saves starting another worker


class Superseded(Exception):
    """The text has changed, so the run is given up."""


class RunningJob:
    """A job in a worker, which may outlive the run that asked for it."""

    def __init__(self, job: Job, *, urgent: bool) -> None:
        self.key, self.answer = job_key(job), Future[tuple[Answer, float]]()
        self._cancelled, self._lock = False, threading.Lock()
        self._worker: Worker | None = None
        threading.Thread(target=self._run, args=[job, urgent], daemon=True).start()

    def _run(self, job: Job, urgent: bool) -> None:
        try:
            with nullcontext() if urgent else POOL.slots:
                found = self._ask(job)
                # Its worker may have been killed from outside.
                self.answer.set_result(
                    self._ask(job) if found[0].stopped is Stopped.CRASH else found
                )
        except Exception as error:
            self.answer.set_exception(error)

    def _ask(self, job: Job) -> tuple[Answer, float]:
        if self._cancelled:
            return refused(job)
        with POOL.lend() as self._worker:
            found = self._worker.ask(job) if self._worker else refused(job)
            with self._lock:
                self._worker = None
        return found

    def cancel(self) -> None:
        self._cancelled = True
        if not self.answer.done():
            timer = threading.Timer(_GRACE_SECONDS, self._stop)
            timer.daemon = True
            timer.start()

    def _stop(self) -> None:
        with self._lock:
            if self._worker:
                self._worker.stop()


def _owner(lemma: Lemma) -> Hashable:
    return lemma.place.file, lemma.name, lemma.limits


class History:
    """What the runs on one text hand on. They take place one after another."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self.memory = timeout, Memory()
        self.searches: dict[Hashable, RunningJob] = {}  # a lemma has one at a time
        self.stores: dict[Path, tuple[Stamp, Store | None]] = {}
        self.present: set[int] = set()  # the plans of the last reading
        self._forget()

    def _forget(self) -> None:
        self.library, self.fingerprints = library(), Fingerprints()
        self.judged: dict[int, tuple[Fingerprint, Result]] = {}

    def next_reading(self) -> None:
        if self.library is not library() or len(self.fingerprints) > _MAX_PLANS:
            self._forget()
        self.fingerprints.next_reading()

    def cancel(self, *owners: Hashable) -> None:
        for owner in owners:
            if search := self.searches.pop(owner, None):
                search.cancel()

    def close(self) -> None:
        self.cancel(*self.searches)


class LiveRun(Run):
    """A run on one reading. `tell` gets each step and each result as it is decided.

    One that is `saving` judges everything again, so that it stores just what `check` would.
    """

    def __init__(
        self,
        history: History,
        module: Module,
        tell: Callable[[Lemma, Result | StepResult], None],
        *,
        saving: bool = False,
    ) -> None:
        super().__init__(history.timeout, checked=[module], memory=history.memory)
        self.history, self.module, self.tell, self.saving = history, module, tell, saving
        self._superseded = False
        self._edited: Lemma | None = None  # its searches do not wait for a free core

    def supersede(self) -> None:
        """Have `check` raise `Superseded`. The searches go on, for the next run to take or stop."""
        self._superseded = True
        threading.Thread(target=self._wake, args=[None], daemon=True).start()

    def check(self) -> None:
        history, lemmas = self.history, self.module.results
        history.next_reading()
        plans = {lemma: history.fingerprints.of(lemma).number for lemma in lemmas}
        own = {lemma.place.file for lemma in lemmas}
        gone = history.searches.keys() - set(map(_owner, lemmas))
        history.cancel(*[each for each in gone if not own or each[0] in own])  # type: ignore[index]
        pending = [lemma for lemma in lemmas if self._recalled(lemma) is None]
        edited = {lemma for lemma in pending if plans[lemma] not in history.present}
        pending.sort(key=lambda e: (e not in edited, _owner(e) not in history.searches))
        self._edited = pending[0] if edited and history.present else None
        history.present = set(plans.values())
        threads = ThreadPoolExecutor(THREADS)
        try:
            self._schedule(pending, threads, None)
        except BaseException:
            self.supersede()
            raise
        finally:
            threads.shutdown(cancel_futures=True)
        history.close()
        used = {history.fingerprints.of(lemma).number for lemma in self._results}
        history.judged = {
            number: (plan, result)
            for number, (plan, result) in history.judged.items()
            if number in used or result.lemma.module.path != self.module.path
        }

    def store(self, module: Module) -> Store | None:
        """It is read again only if it has changed."""
        if self.saving or module.path is None:
            return super().store(module)
        stores, now = self.history.stores, stamp(Store(module.path).path)
        if module.path not in stores or stores[module.path][0] != now:
            stores[module.path] = now, super().store(module)
        return stores[module.path][1]

    def _recalled(self, lemma: Lemma) -> Result | None:
        plan = self.history.fingerprints.of(lemma)
        if self.saving or plan.number not in self.history.judged:
            return None
        old, earlier = self.history.judged[plan.number]
        if (result := moved(earlier, old, plan, lemma)) is not None:
            self._begun.add(lemma)
            self._results[lemma] = result
            self._decided(result)
        return result

    def _decided(self, result: Result) -> None:
        plan = self.history.fingerprints.of(result.lemma)
        self.history.judged[plan.number] = plan, result
        self.history.cancel(_owner(result.lemma))
        self.tell(result.lemma, result)

    def _go_on(self) -> None:
        if self._superseded:
            raise Superseded

    def _judged(self, lemma: Lemma) -> Result:
        try:
            self._go_on()
            if (result := self._recalled(lemma)) is not None:
                return result
            result = super()._judged(lemma)
            self._go_on()  # or it may rest on a lemma whose check was given up
        except BaseException:
            self._superseded = True
            self._results.setdefault(lemma, Result(lemma))
            raise
        finally:
            self._turn.notify_all()
        self._decided(result)
        return result

    def _hear(self, lemma: Lemma, step: StepResult) -> None:
        self._go_on()
        self.tell(lemma, step)

    def _searcher(self, lemma: Lemma) -> Searcher:
        return partial(self._search_for, lemma)

    def _search_for(self, lemma: Lemma, job: Job) -> tuple[Answer, float]:
        self._go_on()
        searches, owner = self.history.searches, _owner(lemma)
        if owner not in searches or searches[owner].key != job_key(job):
            self.history.cancel(owner)
            searches[owner] = RunningJob(job, urgent=lemma is self._edited)
        answer = searches[owner].answer
        answer.add_done_callback(self._wake)
        self._turn.wait_for(lambda: answer.done() or self._superseded)
        self._go_on()
        searches.pop(owner, None)
        return answer.result()

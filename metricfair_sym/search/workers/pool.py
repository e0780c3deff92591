"""Worker processes, which can be stopped whatever a solver is doing.

They are started as plain subprocesses and not by `multiprocessing`, so the calling script needs no
`__main__` guard, and may call from any thread.
"""

from __future__ import annotations

import atexit
import io
import json
import os
import pickle
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, TypeVar, cast

from ...kernel.limits import allowance
from ...kernel.terms import Term
from ...tactics.writer import Writer
from ..core.job import Answer, Job, Query, Stopped
from .launch import CORES as CORES
from .launch import launch

_GRACE_SECONDS = 0.25
_START_SECONDS = 120
WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait, and is seen only between two
_MAX_JOBS = 400  # after which a worker is replaced, to give back its memory


_T = TypeVar("_T")


def take(items: queue.SimpleQueue[_T], seconds: float = float("inf")) -> _T:
    """As `items.get`, but Ctrl-C interrupts it on every system."""
    deadline = time.monotonic() + seconds
    while deadline - time.monotonic() > WAKE_SECONDS:
        with suppress(queue.Empty):
            return items.get(timeout=WAKE_SECONDS)
    return items.get(timeout=max(0, deadline - time.monotonic()))


class _JobWriter(pickle.Pickler):
    """Sends each term to a worker once, and from then on only its position."""

    def __init__(self, file: IO[bytes], sent: Writer) -> None:
        super().__init__(file)
        self.sent = sent

    def persistent_id(self, thing: object) -> int | None:
        return self.sent.term(thing) if isinstance(thing, Term) else None


class Worker:
    """One process that answers jobs, one at a time, and is killed if it overruns."""

    def __init__(self) -> None:
        self.process = launch()
        self.replies: queue.SimpleQueue[tuple[bool, Answer] | None] = queue.SimpleQueue()
        self.sent, self.jobs, self.ready = Writer(), 0, True
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with cast(IO[bytes], self.process.stdout) as pipe, suppress(EOFError, pickle.PickleError):
            while True:
                self.replies.put(pickle.load(pipe))
        self.replies.put(None)

    def ask(
        self, job: Job | Query, hear: Callable[[Answer], None] | None = None
    ) -> tuple[Answer, float]:
        """The answer, and the seconds that it took. `hear` gets each answer on the way."""
        answer, start, self.ready = Answer(), time.monotonic(), False
        try:
            if self.jobs or take(self.replies, _START_SECONDS):
                start = time.monotonic()
                self._send(job)
                deadline = start + job.seconds + _GRACE_SECONDS
                while reply := take(self.replies, deadline - time.monotonic()):
                    final, answer = reply
                    if final:
                        self.ready = self.jobs < _MAX_JOBS
                        return answer, time.monotonic() - start
                    if hear:
                        hear(answer)
            answer.stopped = Stopped.CRASH
        except queue.Empty:
            answer.stopped = Stopped.TIME
        except OSError:
            answer.stopped = Stopped.CRASH
        return answer, time.monotonic() - start

    def _send(self, job: Job | Query) -> None:
        data, pipe = io.BytesIO(), cast(IO[bytes], self.process.stdin)
        known, self.jobs = len(self.sent.terms), self.jobs + 1
        with allowance(float("inf")):
            _JobWriter(data, self.sent).dump(job)
        pickle.dump((json.dumps(self.sent.terms[known:]), data.getvalue()), pipe)
        pipe.flush()

    def stop(self) -> None:
        self.ready = False
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            cast(IO[bytes], self.process.stdin).close()


def refused(job: Job) -> tuple[Answer, float]:
    """What a job comes to when no worker is lent for it."""
    return Answer(stopped=Stopped.INTERRUPTED), job.seconds


class _Pool:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._refusing = False
        self.slots, self._lock = threading.Semaphore(CORES), threading.RLock()

    def warm_up(self, count: int = 1) -> None:
        """Start workers now, so that they load their solvers while the caller does other things."""
        with self._lock:
            while len(self._all) < min(count, CORES):
                self._start()

    def _start(self) -> None:
        self._idle.append(Worker())
        self._all.add(self._idle[-1])

    def run(self, job: Job) -> tuple[Answer, float]:
        with self.slots, self.lend() as worker:
            return worker.ask(job) if worker else refused(job)

    @contextmanager
    def lend(self, *, warm: bool = False) -> Iterator[Worker | None]:
        """An idle worker, unless searches are being interrupted. If `warm`, none is started."""
        with self._lock:
            for dead in [each for each in self._idle if each.process.poll() is not None]:
                self._retire(dead)
            if not (self._idle or self._refusing or warm):
                self._start()
            worker = self._idle[-1] if self._idle and not self._refusing else None
            if worker:
                self._idle.remove(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._idle += [worker] if worker else []
                if worker and not worker.ready:
                    self._retire(worker)

    def _retire(self, worker: Worker) -> None:
        self._idle.remove(worker)
        self._all.discard(worker)
        worker.stop()

    def stop(self) -> None:
        with self._lock:
            for worker in self._all:
                worker.stop()

    @contextmanager
    def interrupted(self) -> Iterator[None]:
        """Stop every search, and start none until the block ends."""
        self._refusing = True
        try:
            self.stop()
            yield
        finally:
            self._refusing = False


POOL = _Pool()
atexit.register(POOL.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.forget)

"""One job on two cores: a proof on one and, once the quickest methods fail, a counterexample on
the other. At most one of them exists, so the certificate does not depend on which is faster."""

from __future__ import annotations

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace

from ...kernel.meaning import sequent
from ...kernel.terms import FALSE
from ..core.job import Answer, Job
from .pool import CORES, POOL, WAKE_SECONDS, Worker, refused

_PATIENCE = 1.5  # seconds, after which the quickest methods are not waited for


class _Race:
    def __init__(self, job: Job, prover: Worker, stack: ExitStack) -> None:
        self.job, self.prover, self.stack = job, prover, stack
        self.start, self._lock = time.monotonic(), threading.Lock()
        self.second: Future[Answer] | None = None

    def run(self) -> Answer:
        timer = threading.Timer(_PATIENCE, self._join)
        timer.start()
        try:
            shared = replace(self.job, shared=True)
            proof, _ = self.prover.ask(shared, lambda answer: self._join(now=answer.hard))
        finally:
            timer.cancel()
            timer.join()
        if proof.settled or self.second is None:
            return proof
        while not self.second.done():
            wait([self.second], WAKE_SECONDS)
        other = self.second.result()
        if other.settled:
            return other
        return replace(
            proof,
            certificate=other.certificate or proof.certificate,
            found_by=other.found_by if other.certificate else proof.found_by,
            tried=proof.tried | other.tried,
            plausible=proof.plausible or other.plausible,
            remarks=[*proof.remarks, *other.remarks],
            stopped=proof.stopped or other.stopped,
        )

    def _join(self, *, now: bool = True) -> None:
        """Start the second worker, once."""
        with self._lock:
            if now and not self.second and (worker := self.stack.enter_context(POOL.lend())):
                thread = self.stack.enter_context(ThreadPoolExecutor(1))
                self.second = thread.submit(self._refute, worker)
                self.stack.callback(self._call_off, worker)

    def _refute(self, worker: Worker) -> Answer:
        left = self.job.seconds - (time.monotonic() - self.start)
        answer, _ = worker.ask(replace(self.job, seconds=left, proving=False))
        if answer.settled:
            self.prover.stop()
        return answer

    def _call_off(self, worker: Worker) -> None:
        if self.second and not self.second.done():
            worker.stop()


def race(job: Job) -> tuple[Answer, float]:
    """As `POOL.run`, for a caller that has nothing else for the second core to do."""
    plain = job.proving and job.model is None and not job.tiers
    if CORES < 2 or not plain or sequent(job.statement).claim is FALSE:
        return POOL.run(job)
    with POOL.slots, POOL.lend() as prover, ExitStack() as stack:
        if prover is None:
            return refused(job)
        contest = _Race(job, prover, stack)
        return contest.run(), time.monotonic() - contest.start

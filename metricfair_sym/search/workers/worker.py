"""The process in which searches run: it reads jobs from one pipe and writes answers to another."""

from __future__ import annotations

import faulthandler
import gc
import io
import json
import os
import pickle
import queue
import signal
import threading
import traceback
from contextlib import suppress
from typing import IO, Any

from ...kernel.certificate import read_terms
from ...kernel.limits import Rejected, allowance
from ...kernel.terms import Term
from ..core.job import Answer, Job, Query, Stopped
from ..opinion.solving import solve

_STACK_BYTES = 250 * 2**20  # room to recurse over the deepest term
_GRACE_SECONDS = 3  # after which it ends itself, in case whoever should stop it is gone

Jobs = queue.SimpleQueue[tuple[str, bytes]]  # the terms that are new, and the job


class _JobReader(pickle.Unpickler):
    def __init__(self, data: bytes, terms: list[Term]) -> None:
        super().__init__(io.BytesIO(data))
        self.terms = terms

    def persistent_load(self, position: Any) -> Term:
        return self.terms[position]  # type: ignore[no-any-return]


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes for jobs and for replies off the standard descriptors.

    On Windows, NumPy's import hangs while another thread waits on descriptor 0. And whatever a
    solver prints must not be taken for an answer.
    """
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = _private_pipes()
    gc.set_threshold(200_000)
    threading.stack_size(_STACK_BYTES)
    jobs: Jobs = queue.SimpleQueue()
    threading.excepthook = _crash
    threading.Thread(target=_answer_jobs, args=[jobs, replies]).start()
    # The pipe closes however the parent ends, and this thread is free to see that in mid-search.
    with suppress(EOFError, pickle.PickleError):
        while True:
            jobs.put(pickle.load(requests))
    os._exit(0)


def _crash(error: threading.ExceptHookArgs) -> None:
    """End at once, so that the parent does not wait for an answer."""
    try:
        traceback.print_exception(error.exc_value)
    finally:
        os._exit(1)


def _answer_jobs(jobs: Jobs, replies: IO[bytes]) -> None:
    def send(final: bool, answer: Answer) -> None:
        pickle.dump((final, answer), replies)
        replies.flush()

    import z3

    from ..strategy import Strategy

    z3.Context()  # the first is the slowest to make, and the main process is still reading

    def search(job: Job) -> Answer:
        with allowance(float("inf")):
            strategy = Strategy(job, lambda answer: send(False, answer))
            try:
                strategy.run()
            except MemoryError:
                strategy.answer.stopped = Stopped.MEMORY
            except Rejected as error:
                strategy.answer.stopped = Stopped.SIZE
                strategy.answer.remarks.append(f"The kernel says: {error}")
        return strategy.answer

    send(True, Answer())
    terms: list[Term] = []
    while True:
        rows, data = jobs.get()
        job: Job | Query = _JobReader(data, read_terms(json.loads(rows), terms)).load()
        faulthandler.dump_traceback_later(job.seconds + _GRACE_SECONDS, exit=True)
        answer = Answer(reply=solve(job)) if isinstance(job, Query) else search(job)
        faulthandler.cancel_dump_traceback_later()
        send(True, answer)

"""The time that a result has: for its searches, and for the work on it in this process."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from ..errors import InputError
from ..kernel.limits import time_limit

MAX_TIMEOUT = 1_000_000
GRACE = 0.7  # seconds past a limit, for the kernel to check what was found just in time


class _Uncounted(threading.local):
    seconds = 0.0


_uncounted = _Uncounted()


def _work_seconds() -> float:
    """This thread's own time, which leaves out its waits for a turn or for a worker."""
    return time.thread_time() - _uncounted.seconds


@contextmanager
def untimed() -> Iterator[None]:
    """Work that no clock around it counts or stops, such as another result's."""
    before, start = _uncounted.seconds, time.thread_time()
    try:
        with time_limit(None):
            yield
    finally:
        _uncounted.seconds = before + time.thread_time() - start


class Countdown:
    """Runs down as the thread that made it works."""

    def __init__(self, seconds: float) -> None:
        self.timeout, self._end = seconds, _work_seconds() + seconds

    @property
    def left(self) -> float:
        return self._end - _work_seconds()

    def set(self, left: float) -> None:
        self._end = _work_seconds() + left

    def enforced(self, grace: float = GRACE) -> AbstractContextManager[None]:
        return time_limit(lambda: self.left + grace)


def require_timeout(seconds: float) -> None:
    if (
        isinstance(seconds, bool)
        or not isinstance(seconds, int | float)
        or not 0 < seconds <= MAX_TIMEOUT
    ):
        raise InputError(f"the timeout is a number of seconds, above 0 and at most {MAX_TIMEOUT:,}")

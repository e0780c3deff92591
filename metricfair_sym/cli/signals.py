"""Stopping a command from outside, so that it still clears up after itself."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STOPPING = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_CLEARING_SECONDS = 3


class Signalled(KeyboardInterrupt):
    """`code` is the exit code that a shell gives for the signal."""

    def __init__(self, code: int) -> None:
        self.code = code


@contextmanager
def stoppable() -> Iterator[None]:
    """Each signal that asks to stop acts as Ctrl-C, once: a second would cut the clearing short."""
    stopping = False

    def stop(number: int, _: object) -> None:
        nonlocal stopping
        if not stopping:
            stopping = True
            # A destructor may swallow the exception, and a thread may be long in its work.
            deadline = threading.Timer(_CLEARING_SECONDS, os._exit, [128 + number])
            deadline.start()
            stack.callback(deadline.cancel)
            raise Signalled(128 + number)

    with ExitStack() as stack:
        for each in _STOPPING if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(each) != signal.SIG_IGN:  # as under `nohup`
                stack.callback(signal.signal, each, signal.signal(each, stop))
        yield

"""The kernel's error, and its bounds on size, work and time."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAX_DEPTH = 50_000
MAX_ARITY = 32
MAX_DIGITS = 200_000
MAX_BITS = MAX_DIGITS * 10 // 3
MAX_PRECISION = 2_000
MAX_CERTIFICATE_BYTES = 200_000_000
MAX_WORK = 20_000_000
MAX_TRANSPORT_WORK = 500_000_000
_INSTALMENT = 5_000  # units of work between two looks at the clock


class Rejected(Exception):
    """The kernel does not accept a term, a step or a certificate. The message says why."""


class TooLarge(Rejected):
    """The input is past one of the limits. It may well be right."""


class Overdue(Exception):
    """The caller's time ran out. This is no rejection: it says nothing of what was being done."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


class _Account(threading.local):
    left: float = 0  # of this instalment
    reserve: float = float("inf")
    clock: Callable[[], float] | None = None


_account = _Account()
_lock = threading.Lock()
_outer_recursion_limits: list[int] = []


def spend(units: int) -> None:
    """Count work, in units of about one operation on a term or a small number."""
    _account.left -= units
    if _account.left < 0:
        _account.left, _account.reserve = 0, _account.reserve + _account.left
        if _account.reserve < 0:
            raise TooLarge("this needs more than the kernel's limit of work")
        require_time()
        _account.left = min(_INSTALMENT, _account.reserve)
        _account.reserve -= _account.left


def seconds_left() -> float:
    return _account.clock() if _account.clock else float("inf")


def require_time() -> None:
    if _account.clock and _account.clock() < 0:
        raise Overdue("the time ran out")


@contextmanager
def time_limit(clock: Callable[[], float] | None) -> Iterator[None]:
    """Stop this thread's work with `Overdue` once the clock, which counts down, is below zero."""
    outer, _account.clock = _account.clock, clock
    try:
        yield
    finally:
        _account.clock = outer


@contextmanager
def allowance(units: float = MAX_WORK) -> Iterator[None]:
    """Give this thread `units` of work, and room to recurse over the deepest term.

    Python's recursion limit is shared by all threads, so the last one out restores it. The room
    is for Python's frames only: recursion through C, as in a call `f(*args)`, overflows the stack.
    """
    with _lock:
        _outer_recursion_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_outer_recursion_limits[0], 10 * MAX_DEPTH))
    outer = _account.left, _account.reserve
    _account.left, _account.reserve = 0, units
    try:
        yield
    except RecursionError:
        raise TooLarge("this is nested too deep for the kernel") from None
    finally:
        _account.left, _account.reserve = outer
        with _lock:
            sys.setrecursionlimit(_outer_recursion_limits.pop())

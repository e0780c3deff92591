"""The kernel's error, and its bounds on size and work."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

MAX_DEPTH = 50_000
MAX_ARITY = 32
MAX_DIGITS = 200_000
MAX_BITS = MAX_DIGITS * 10 // 3
MAX_PRECISION = 2_000
MAX_CERTIFICATE_BYTES = 200_000_000
MAX_WORK = 20_000_000
MAX_TRANSPORT_WORK = 500_000_000


class Rejected(Exception):
    """The kernel does not accept a term, a step or a certificate. The message says why."""


class TooLarge(Rejected):
    """The input is past one of the limits. It may well be right."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


class _Account(threading.local):
    left: float = float("inf")


_account = _Account()
_lock = threading.Lock()
_outer_recursion_limits: list[int] = []


def spend(units: int) -> None:
    """Count work, in units of about one operation on a term or a small number."""
    _account.left -= units
    if _account.left < 0:
        raise TooLarge("this needs more than the kernel's limit of work")


@contextmanager
def allowance(units: float = MAX_WORK) -> Iterator[None]:
    """Give this thread `units` of work, and room to recurse over the deepest term.

    Python's recursion limit is shared by all threads, so the last one out restores it. The room
    is for Python's frames only: recursion through C, as in a call `f(*args)`, overflows the stack.
    """
    with _lock:
        _outer_recursion_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_outer_recursion_limits[0], 10 * MAX_DEPTH))
    outer, _account.left = _account.left, units
    try:
        yield
    except RecursionError:
        raise TooLarge("this is nested too deep for the kernel") from None
    finally:
        _account.left = outer
        with _lock:
            sys.setrecursionlimit(_outer_recursion_limits.pop())

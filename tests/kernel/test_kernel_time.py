"""A time limit stops the kernel's work, and is never taken for a rejection."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from metricfair_sym.kernel.limits import Overdue, Rejected, TooLarge, allowance, spend, time_limit


def work(units):
    for _ in range(units):
        spend(1)
    return units


def test_work_stops_once_the_clock_is_below_zero():
    readings = iter([2, 1, -1])
    with pytest.raises(Overdue), time_limit(lambda: next(readings)), allowance():
        work(100_000)
    assert not issubclass(Overdue, Rejected)


def test_the_limit_is_for_one_thread_and_one_block():
    with time_limit(lambda: -1):
        with ThreadPoolExecutor(1) as thread:
            assert thread.submit(work, 20_000).result()
        with time_limit(None):
            assert work(20_000)
        with pytest.raises(Overdue):
            work(20_000)
    assert work(20_000)


def test_the_clock_leaves_the_count_of_work_exact():
    with time_limit(lambda: 1), allowance(12_345):
        work(12_345)
        with pytest.raises(TooLarge):
            work(1)

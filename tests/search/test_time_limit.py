"""A search ends whatever its worker does, and the next one is not harmed."""

import pytest
from support import PATIENCE, prove

import metricfair_sym as mf
from metricfair_sym.search.workers import launch, pool, race

WORKER = """
import os, signal, sys, time
sys.path[:] = sys.argv[1:]
import metricfair_sym.search.strategy as strategy, metricfair_sym.search.workers.worker as worker
signal.signal(signal.SIGTERM, signal.SIG_IGN)
worker._GRACE_SECONDS = 3600
strategy.Strategy.run = lambda self: {}
worker.serve()
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "timeout", "reason"),
    [("time.sleep(3600)", 0.2, "the time ran out"), ("os._exit(9)", PATIENCE, "ended abruptly")],
)
@pytest.mark.allows("fault", "timeout")
def test_a_worker_that_hangs_or_dies(monkeypatch, fault, timeout, reason):
    workers = pool._Pool()
    with monkeypatch.context() as patch:
        patch.setattr(launch, "_START", WORKER.format(fault))
        workers.warm_up()
    (faulty,) = workers._all
    monkeypatch.setattr(pool.POOL, "lend", workers.lend)
    try:
        result = mf.prove("x^2 >= 0", timeout=timeout)
        assert (result.verdict, result.exit_code) == ("unknown", 3)
        assert reason in result.message
        assert faulty.process.poll() is not None
        assert prove("x^2 >= 0").verdict == "proved"
    finally:
        workers.stop()


@pytest.mark.allows("timeout")
def test_the_limit_is_for_a_whole_result_and_not_for_each_step(write, monkeypatch):
    granted = []

    def spend_it_all(job):
        granted.append(job.seconds)
        return pool.Answer(stopped=pool.Stopped.TIME), job.seconds

    monkeypatch.setattr(pool.POOL, "run", spend_it_all)
    path = write("lemma a fix x : real show x^2 >= 0 proof have x^4 >= 0 have x^6 >= 0 qed")
    assert mf.check(path, timeout=5)[0].verdict == "unknown"
    assert len(granted) > 1
    assert sum(granted) <= 5.001


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [("log(1 + x) >= x - x^2/2", "proved"), ("log(1 + x) >= x - x^2/2.000001", "refuted")],
)
def test_one_core_and_two_come_to_the_same_verdict(monkeypatch, claim, verdict):
    for cores in 1, 2:
        monkeypatch.setattr(race, "CORES", cores)
        assert prove(claim, "x >= 0").verdict == verdict
    assert len(pool.POOL._idle) == len(pool.POOL._all)

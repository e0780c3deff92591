"""A fault in a search, or a lack of time, is told to the user and fails the test that meets it."""

import os

import pytest
import z3
from support import PATIENCE, ROOT, prove

from metricfair_sym.search.workers import launch, pool
from metricfair_sym.tactics import smt

FAULTY = """
import sys
sys.path[:] = sys.argv[1:]
import metricfair_sym.search.strategy as strategy, metricfair_sym.search.workers.worker as worker
strategy.Strategy.{} = lambda *_: 1/0
worker.serve()
"""


@pytest.mark.slow
@pytest.mark.allows("fault")
def test_a_user_is_told_of_a_method_that_fails_and_the_others_still_run(monkeypatch):
    workers = pool._Pool()
    monkeypatch.setattr(launch, "_START", FAULTY.format("_proof"))
    monkeypatch.setattr(pool.POOL, "lend", workers.lend)
    try:
        true, false = prove("exp(x) >= 1 + x + x^2/4", "x > 0"), prove("x > 0")
    finally:
        workers.stop()
    assert (true.verdict, false.verdict) == ("unknown", "refuted")
    assert "ZeroDivisionError, which is a fault in metricfair-sym" in true.message


def test_a_malformed_question_to_z3_is_not_taken_for_a_hard_one():
    with pytest.raises(z3.Z3Exception):
        smt.Z3().run("(assert (< undeclared 1))")


@pytest.mark.slow
def test_an_incident_in_another_process_fails_a_test(pytester, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(ROOT), str(ROOT / "tests")]))
    script = (
        "import sys, metricfair_sym as mf; from metricfair_sym.search.workers import launch;"
        "launch._START = sys.argv[1] or launch._START;"
        "mf.prove('x > 0', timeout=float(sys.argv[2]))"
    )
    pytester.makepyfile(f"""
        import pytest
        from support import python

        def run(start, seconds={PATIENCE}):
            assert python("-c", {script!r}, start, seconds).returncode == 0

        def test_exception(): run({FAULTY.format("_proof")!r})
        def test_crash(): run({FAULTY.format("run")!r})
        def test_clock(): run("", 1e-9)
        def test_sound(): run("")

        @pytest.mark.allows("timeout")
        def test_declared(): run("", 1e-9)
    """)
    outcome = pytester.runpytest_subprocess("-p", "no:metricfair", "-p", "conftest")
    outcome.assert_outcomes(passed=5, errors=3)
    outcome.stdout.fnmatch_lines(
        [
            *["*teardown of test_exception*", "ZeroDivisionError*"],
            *["*teardown of test_crash*", "*ended abruptly*"],
            *["*teardown of test_clock*", "the time ran out*"],
        ]
    )

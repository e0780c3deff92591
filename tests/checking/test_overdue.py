"""Work in the main process stops at the time limit, and what comes of that is `unknown`."""

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.best import bracket
from metricfair_sym.checking import decide, opinion, walk
from metricfair_sym.compose import decide as composing
from metricfair_sym.kernel.limits import Overdue, spend
from metricfair_sym.search.workers import pool

pytestmark = [pytest.mark.slow, pytest.mark.allows("timeout")]


def endless(*_):
    while True:
        spend(1)


def overdue(*_):
    raise Overdue("the time ran out")


def test_a_check_that_is_cut_short_is_no_refusal(monkeypatch):
    monkeypatch.setattr(decide.Decider, "_accept", overdue)
    result = mf.prove("x^2 >= 0", timeout=PATIENCE)
    assert (result.verdict, result.timed_out) == ("unknown", True)
    assert "the time ran out" in result.message


def test_endless_work_on_a_result_ends(write, monkeypatch):
    monkeypatch.setattr(decide.Decider, "_in_time", endless)
    path = write(
        "lemma a fix x : real show x^2 >= 0 lemma b fix x : real show x^4 >= 0 proof "
        "have x^6 >= 0 have x^8 >= 0 qed"
    )
    results = mf.check(path, timeout=0.01)
    assert [(each.verdict, each.timed_out) for each in results] == [("unknown", True)] * 2


def test_a_refutation_stands_without_a_second_opinion(monkeypatch):
    monkeypatch.setattr("metricfair_sym.search.opinion.reading.query_of", overdue)
    result = mf.prove("x^2 > 0", timeout=PATIENCE)
    assert (result.verdict, result.confirmed_by) == ("refuted", ["kernel"])
    assert opinion.second_opinion(result.theorem).skipped == "the time ran out"


def test_advice_comes_out_of_the_timeout(write, monkeypatch):
    granted = []

    def spend_it_all(job):
        granted.append(job.seconds)
        return pool.Answer(stopped=pool.Stopped.TIME), job.seconds

    monkeypatch.setattr(pool.POOL, "run", spend_it_all)
    mf.check(write("lemma a fix x : real show x^2 >= 0 and x^4 >= 0"), timeout=100)
    assert granted[0] > 95
    assert len(granted) > 1
    assert sum(granted) <= 100


def test_endless_work_on_a_composition_leaves_the_quick_bound(monkeypatch):
    monkeypatch.setattr(composing._Search, "_methods", lambda self: [endless])
    result = mf.compose("A & B", notion="additive", distances={"A": 0.1, "B": 0.1}, timeout=0.01)
    assert (result.verdict, result.tight) == ("unknown", False)
    assert "the time ran out" in result.message


def test_endless_work_on_a_constant_ends(monkeypatch):
    monkeypatch.setattr(bracket, "Survey", endless)
    result = mf.best("c", "x*(1 - x) <= c", timeout=0.01)
    assert result.verdict == "unknown"
    assert "the time ran out" in result.message


@pytest.mark.parametrize("inside", ["have x*(1/x) = 1", "hole"])
def test_a_false_step_stays_open_if_time_runs_out_as_a_fault_is_reported(
    check, monkeypatch, inside
):
    monkeypatch.setattr(walk, "Counterexample", overdue)
    (result,) = check(
        f"lemma a fix x : real show x*x >= 0 proof have x != 0 proof {inside} qed qed"
    )
    assert (result.verdict, result.timed_out) == ("unknown", True)
    assert result.steps[0].verdict == "unknown"

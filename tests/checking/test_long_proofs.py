"""A long proof is checked in linear work, and any step may still use any fact."""

import pytest
from support import PATIENCE, verdicts

import metricfair_sym as mf
from metricfair_sym.checking.nearby import FEW
from metricfair_sym.search.workers import pool

pytestmark = pytest.mark.slow


def ladder(count, step=lambda k: f"have x{k} <= {k}"):
    """Step `k` is on line `k + 1`."""
    names = " ".join(f"x{k}" for k in range(count + 1))
    rungs = " ".join(f"assume a{k}: x{k} <= x{k - 1} + 1" for k in range(1, count + 1))
    head = f"lemma a fix {names} : real assume h0: x0 <= 0 {rungs} show x{count} <= {count} proof"
    return "\n".join([head, *map(step, range(1, count + 1)), "qed\n"])


def padded(first, last, assume="x >= 1"):
    between = [f"have x^2 + {k} >= 0" for k in range(3 * FEW)]
    head = f"lemma a fix x y z : real assume {assume} show x^2 >= 0 proof"
    return "\n".join([head, *first, *between, *last, "qed\n"])


@pytest.fixture
def jobs(monkeypatch):
    asked, run = [], pool.POOL.run
    monkeypatch.setattr(pool.POOL, "run", lambda job: asked.append(job) or run(job))
    return asked


@pytest.mark.parametrize(
    "step",
    [
        lambda k: f"have x{k} <= {k}",
        lambda k: f"have h{k}: x{k} <= {k} by h{k - 1}, a{k}",
        lambda k: f"have x{k} <= {k} have x{k} + x{k // 2} <= {k + k // 2}",
        lambda k: f"let b{k} = x{k} - {k} have b{k} <= 0",
        lambda k: f"have x{k} <= {k} proof case x{k} <= 0 case x{k} > 0 qed",
    ],
)
def test_the_certificate_and_the_facts_searched_grow_linearly(write, jobs, step):
    sizes, facts = [], []
    for count in 30, 90:
        path = write(ladder(count, step))
        assert mf.check(path, timeout=PATIENCE, fresh=True)[0].verdict == "proved"
        sizes.append(path.with_suffix(".cert.json").stat().st_size)
        facts.append(sum(len(job.statement.args[1].args) for job in jobs))
        jobs.clear()
    assert sizes[1] < 3.6 * sizes[0]
    assert facts[1] < 3.6 * facts[0]
    assert mf.check(path, timeout=1e-6)[0].verdict == "proved"
    assert not jobs


def test_a_false_step_alone_is_blamed_and_its_values_meet_every_fact(write, jobs):
    path = write(ladder(40, lambda k: f"have x{k} <= {k - (k == 20)}"))
    for _ in "afresh", "stored":
        jobs.clear()
        (result,) = mf.check(path, timeout=PATIENCE)
        assert verdicts(result.steps) == ["proved"] * 19 + ["refuted"] + ["proved"] * 20
        values = result.steps[19].counterexample
        assert values["x20"] > 19
        assert all(values[f"x{k}"] <= values[f"x{k - 1}"] + 1 for k in range(1, 41))
    assert not jobs


def test_a_step_that_needs_a_false_one_names_it(check):
    (result,) = check(padded(["have slip: y >= 5"], ["have y >= 4", "have y >= 3"]))
    assert verdicts([result.steps[0], *result.steps[-2:]]) == ["refuted", "unknown", "unknown"]
    assert "`slip`" in result.steps[-1].message


def test_a_step_may_need_every_assumption(check):
    (result,) = check(ladder(60, lambda k: "have x60 <= 60" * (k == 1)))
    assert result.verdict == "proved"


def test_by_still_names_what_is_missing(check):
    (result,) = check(padded(["have low: x >= 0"], ["have x >= 1/2 by low"]))
    assert result.steps[-1].verdict == "unknown"
    assert "it also uses line 1" in result.steps[-1].message


def test_a_far_fact_gives_a_side_condition(check):
    (result,) = check(padded([], ["have (y - z)/(y - z) = 1"], assume="y > z"))
    assert result.verdict == "proved"


def test_steps_that_follow_quickly_are_not_charged(write, monkeypatch):
    run = pool.POOL.run
    monkeypatch.setattr(pool.POOL, "run", lambda job: (run(job)[0], PATIENCE / 20))
    assert mf.check(write(ladder(40)), timeout=PATIENCE)[0].verdict == "proved"


@pytest.mark.allows("timeout")
def test_hard_steps_share_one_timeout(write, monkeypatch):
    granted = []

    def spend_it_all(job):
        granted.append(job.seconds)
        return pool.Answer(stopped=pool.Stopped.TIME), job.seconds

    monkeypatch.setattr(pool.POOL, "run", spend_it_all)
    assert mf.check(write(ladder(40)), timeout=5)[0].verdict == "unknown"
    assert sum(granted) <= 5


def test_the_steps_of_a_claim():
    steps = [f"x + {k}*y >= {k + 1}" for k in range(1, 50)]
    result = mf.prove("y >= 1", assume=["x >= 1", "y >= x"], steps=steps, timeout=PATIENCE)
    assert result.verdict == "proved"
    assert max(len(each.theorem.statement.args[1].args) for each in result.steps) < FEW

"""What one run on an edited text takes over from the run before."""

import queue
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from support import PATIENCE

from metricfair_sym.checking import live
from metricfair_sym.checking.results import StepResult
from metricfair_sym.kernel.terms import FALSE
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source
from metricfair_sym.search.core.job import Answer, Job, Stopped

BASE = "lemma base\n  fix x : real\n  show x^2 >= 0\n"
USER = """lemma user
  fix x : real
  assume h: x >= 1
  show x^2 >= -1
proof
  have x^2 >= 0 by base(x)
qed
"""


def run_on(history, text, tell=lambda *_: None):
    return live.LiveRun(history, Loader().read(Source("mine", text)), tell)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edited", "judged", "verdict"),
    [
        ("\n\n" + BASE + "# a remark\n" + USER, set(), "proved"),
        (BASE + USER.replace("base(x)", "h"), {"user"}, "proved"),
        (BASE + USER.replace("x^2 >= 0", "x^2 <= 0"), {"user"}, "flawed"),
        (BASE.replace(">=", ">") + USER, {"user"}, "unknown"),
    ],
)
def test_a_result_is_judged_again_only_if_it_or_what_it_cites_changes(edited, judged, verdict):
    history, told = live.History(PATIENCE), []
    run_on(history, BASE + USER).check()
    run_on(history, edited, lambda *news: told.append(news)).check()
    assert {lemma.name for lemma, news in told if isinstance(news, StepResult)} == judged
    assert told[-1][1].verdict == verdict
    assert "have" in edited.split("\n")[told[-1][1].steps[0].line - 1]


def test_an_edit_cancels_only_the_searches_that_it_makes_stale(monkeypatch):
    started = queue.SimpleQueue()

    class Endless:
        def __init__(self, job, urgent):
            self.key, self.answer, self.cancelled = live.job_key(job), Future(), False
            started.put(self)

        def cancel(self):
            self.cancelled = True

    def searches_of(text, count):
        run = run_on(history, text)
        with ThreadPoolExecutor(1) as thread:
            checking = thread.submit(run.check)
            try:
                searches = [started.get(timeout=PATIENCE) for _ in range(count)]
            finally:
                run.supersede()
            assert isinstance(checking.exception(), live.Superseded)
        return searches

    monkeypatch.setattr(live, "RunningJob", Endless)
    history, other = live.History(PATIENCE), "lemma other\n  fix x : real\n  show x^4 >= 0\n"
    (kept,) = searches_of(BASE, 1)
    (stale,) = searches_of(other + BASE, 1)
    (removed,) = searches_of(other.replace("4", "6") + BASE, 1)
    assert (kept.cancelled, stale.cancelled, removed.cancelled) == (False, True, False)
    searches_of(other.replace("other", "third") + BASE, 1)
    assert (kept.cancelled, removed.cancelled) == (False, True)
    assert started.empty()


def test_a_cancelled_search_stops_its_worker_and_is_not_tried_again(monkeypatch):
    asked, stopped = queue.SimpleQueue(), threading.Event()

    def ask(job):
        asked.put(job)
        stopped.wait(PATIENCE)
        return Answer(stopped=Stopped.CRASH), 0

    worker = SimpleNamespace(ask=ask, stop=stopped.set)
    monkeypatch.setattr(live.POOL, "lend", lambda: nullcontext(worker))
    monkeypatch.setattr(live, "_GRACE_SECONDS", 0)
    search = live.RunningJob(Job(FALSE, PATIENCE, {}), urgent=True)
    asked.get(timeout=PATIENCE)
    search.cancel()
    assert search.answer.result()[0].stopped is Stopped.INTERRUPTED
    assert stopped.is_set()
    assert asked.empty()

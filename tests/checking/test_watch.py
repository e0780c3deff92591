"""The editing loop: what a save is noticed in, and what is searched for again."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import PATIENCE, ROOT, verdicts

from metricfair_sym.checking.watch import Watch
from metricfair_sym.kernel.printing import show_statement
from metricfair_sym.search.core.job import Answer, Stopped
from metricfair_sym.search.workers.pool import CORES, POOL

TEXT = """
lemma first fix x : real show x^2 + 1 > 0
lemma second fix y : real show y^2 + 2 > 0 proof have y^2 + 2 > 1 by first(y) qed
lemma third fix z : real show z^2 + 3 > 0
"""


def watch(*paths, fresh=False, save=True):
    return Watch([*map(Path, paths)], timeout=PATIENCE, fresh=fresh, save=save)


def variables(jobs):
    """Each lemma here has a variable of its own."""
    return {show_statement(job.statement).split()[1] for job in jobs}


@pytest.mark.parametrize("options", [{}, {"save": False}, {"fresh": True}])
def test_only_an_edited_lemma_is_searched_again(write, searches, options):
    files = watch(write(TEXT), **options)
    files.check()
    assert not files.changed()
    searches.clear()
    write("# The lines move.\n" + TEXT.replace("z^2 + 3 > 0", "z^2 > 3"))
    assert files.changed()
    report = files.check()
    assert verdicts(report) == ["proved", "proved", "refuted"]
    assert report["third"].line == 5
    assert variables(searches) == {"z"}


def test_what_cites_an_edited_lemma_is_judged_again(write, searches):
    files = watch(write(TEXT))
    files.check()
    searches.clear()
    write(TEXT.replace("x^2 + 1 > 0", "x^2 > 1"))
    assert verdicts(files.check()) == ["refuted", "unknown", "proved"]
    assert variables(searches) == {"x", "y"}


@pytest.fixture
def stuck(monkeypatch, searches):
    """Makes every search about `w` end for some reason, having taken all of its time."""

    def stop(reason):
        run = POOL.run

        def stopped(job):
            answer = run(job)
            return (
                (Answer(stopped=reason and Stopped(reason)), job.seconds)
                if variables([job]) == {"w"}
                else answer
            )

        monkeypatch.setattr(POOL, "run", stopped)

    return stop


OPEN = "lemma open fix w : real show w^2 + 5 > 0 proof calc w^2 + 5 > 4 > 1 qed"


@pytest.mark.slow
@pytest.mark.parametrize("reason", [None, "the time ran out"])
@pytest.mark.allows("timeout")
def test_an_unknown_lemma_is_not_searched_again(write, searches, stuck, reason):
    stuck(reason)
    files = watch(write(TEXT + OPEN))
    before = files.check()["open"]
    searches.clear()
    write("\n#\n" + TEXT.replace("+ 3", "+ 4") + OPEN)
    after = files.check()["open"]
    assert (before.verdict, after.verdict, after.timed_out) == ("unknown", "unknown", bool(reason))
    assert variables(searches) == {"z"}


@pytest.mark.slow
@pytest.mark.allows("timeout")
def test_a_step_that_ran_out_of_time_is_tried_again_when_its_lemma_is_edited(
    write, searches, stuck
):
    stuck("the time ran out")
    files = watch(write(OPEN))
    files.check()
    first = searches[0].statement
    searches.clear()
    write(OPEN.replace("> 1", "> 2"))
    files.check()
    assert searches[0].statement is first


@pytest.mark.allows("fault")
def test_a_search_that_died_is_not_remembered(write, searches, stuck):
    stuck("the search ended abruptly")
    files = watch(write(OPEN))
    files.check()
    searches.clear()
    files.check()
    assert searches


def test_imports_are_watched_even_if_missing_or_broken(write):
    files = watch(write('import "../far/other" lemma a show c > 0', "near/mine.proof"))
    assert "neither beside" in str(files.check().errors[0])
    assert not files.changed()
    write("def c = = 1", "far/other.proof")
    assert files.changed()
    assert "other.proof:1" in str(files.check().errors[0])
    for value, verdict in ("1", "proved"), ("-1", "refuted"):
        write(f"def c = {value}", "far/other.proof")
        files.wait()
        assert verdicts(files.check()) == [verdict]


def test_a_folder_is_watched_for_files_that_come_and_go(write):
    write(TEXT, "all/one.proof")
    files = watch("all")
    files.check()
    for other in "all/notes.txt", "all/.#one.proof", "all/.hidden/two.proof":
        write("", other)
    assert not files.changed()
    added = write("lemma more show 1 > 0", "all/new/two.proof")
    files.wait()
    assert len(files.check()) == 4
    added.unlink()
    files.wait()
    assert len(files.check()) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ["missing.proof"],
        ["mine.proof", "--timeout", "0"],
        ["mine.proof", "--against", "mine.proof"],
        ["mine.proof", "--certificate", "mine.proof"],
    ],
)
def test_bad_usage_is_refused_before_watching(command, write, arguments):
    write(TEXT)
    assert command("check", "--watch", *arguments).code == 2


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_the_command_goes_on_after_an_error_and_ends_on_ctrl_c(write):
    path = write("lemma a show 1 > 0")
    with subprocess.Popen(
        [sys.executable, "-m", "metricfair_sym", "check", "--watch", "--json", path],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        guard = threading.Timer(PATIENCE, process.kill)
        guard.start()

        def after_saving(text):
            write(text, "draft.tmp").replace(path)
            return json.loads(process.stdout.readline())

        try:
            assert json.loads(process.stdout.readline())["results"][0]["verdict"] == "proved"
            assert after_saving("lemma a\nshow 1 >")["line"] == 2
            assert after_saving("lemma a show 1 > 2")["results"][0]["verdict"] == "refuted"
            process.send_signal(signal.SIGINT)
            out, err = process.communicate()
        finally:
            guard.cancel()
            process.kill()
    assert (process.returncode, out) == (130, "")
    assert "mine.proof:2" in err
    assert "Traceback" not in err


@pytest.mark.skipif(CORES < 2, reason="needs two cores")
def test_independent_results_use_all_cores_however_many_wait_for_a_lemma(check, monkeypatch):
    together, run = threading.Barrier(CORES, timeout=PATIENCE), POOL.run

    def meet(job):
        if variables([job]) == {"x"}:
            together.wait()
        return run(job)

    monkeypatch.setattr(POOL, "run", meet)
    free = [f"lemma free{n} fix x : real show x^2 + {n} >= 0\n" for n in range(CORES)]
    waiting = [
        f"lemma waits{n} fix y : real show y^2 >= 0 proof have y^2 >= 0 by free0(y) qed\n"
        for n in range(2 * CORES)
    ]
    assert check("".join([free[0], *waiting, *free[1:]])).exit_code == 0

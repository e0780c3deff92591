"""Fixtures that run the checker in this process, so that its workers are reused."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import NamedTuple

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym import cli
from metricfair_sym.checking import advice
from metricfair_sym.checking.decide import Decider, Finding
from metricfair_sym.search.core import incidents
from metricfair_sym.search.core.job import Answer
from metricfair_sym.search.workers.pool import POOL


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def pytest_configure(config):
    """Workers outlive a test and commands run in other processes, so all write to one log."""
    config.addinivalue_line("markers", "allows(*kinds): a `fault` or a `timeout` is its subject")
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ[incidents.VARIABLE] = str(Path(folder.name, "incidents.jsonl"))


@pytest.fixture(autouse=True)
def _without_incidents(request):
    """A fault in a search, or a result left open by the clock, must not pass for `unknown`."""
    yield
    log = Path(os.environ[incidents.VARIABLE])
    lines = log.read_text("utf-8").splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    allowed = [kind for mark in request.node.iter_markers("allows") for kind in mark.args]
    texts = [each["text"] for each in map(json.loads, lines) if each["kind"] not in allowed]
    if texts:
        pytest.fail("\n".join(dict.fromkeys(texts)), pytrace=False)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Runs `metricfair` with these arguments."""

    def run(*arguments):
        words = [str(each) for each in arguments]
        if words and words[0] in ("best", "check", "compose", "prove") and "--timeout" not in words:
            words[1:1] = ["--timeout", str(PATIENCE)]
        try:
            code = cli.main(words)
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Writes a proof file. Its first line is the first that is not blank."""

    def run(text, name="mine.proof"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return run


@pytest.fixture
def check(write):
    """Checks the text of a proof file."""
    return lambda text, **options: mf.check(write(text), timeout=PATIENCE, **options)


@pytest.fixture
def searches(monkeypatch):
    """The jobs that have been given to a worker."""
    jobs, run = [], POOL.run

    def recorded(job):
        jobs.append(job)
        return run(job)

    monkeypatch.setattr(POOL, "run", recorded)
    return jobs


@pytest.fixture
def first_question_fails(monkeypatch):
    """The search finds nothing for the first statement that it is asked, and advice has time."""
    decide, asked = Decider.decide, []

    def first_fails(self, statement, name, note, *share, **options):
        asked.append((statement, note))
        if asked[-1] == asked[0]:
            return Finding(None, Answer())
        return decide(self, statement, name, note, *share, **options)

    monkeypatch.setattr(Decider, "decide", first_fails)
    monkeypatch.setattr(advice, "MAX_SECONDS", 1000)

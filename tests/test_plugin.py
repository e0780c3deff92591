"""Proof files as tests, under a pytest of their own."""

import tomllib
from importlib import import_module

import pytest
from support import PATIENCE, ROOT

import metricfair_sym as mf

PLUGIN = "metricfair_sym.pytest_plugin"
TEXT = """
lemma holds fix x : real show x^2 >= 0
lemma fails fix x : real show x^2 > 0
lemma known fix x : real show x > 0 expect refuted
lemma surprise show 1 > 0 expect refuted
lemma open fix x : real show x <= x proof hole qed
"""


@pytest.fixture
def run(pytester, monkeypatch):
    """The plugin is named outright, so that it is loaded once whether or not it is installed."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    options = "-p", PLUGIN, "--strict-markers", f"--proof-timeout={PATIENCE}"
    return lambda *arguments: pytester.runpytest_subprocess(*options, *arguments)


def test_the_entry_point_names_the_plugin():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["entry-points"]["pytest11"] == {"metricfair": PLUGIN}
    assert import_module(PLUGIN).pytest_collect_file


@pytest.mark.slow
def test_each_result_is_a_test_and_a_failure_is_the_report(pytester, run):
    pytester.makefile(".proof", mine=TEXT)
    outcome = run("-v", "-m", "proof")
    outcome.assert_outcomes(passed=2, failed=3)
    outcome.stdout.fnmatch_lines(["*::holds PASSED*", "*::known PASSED*", "*::open FAILED*"])
    outcome.stdout.fnmatch_lines(
        ["refuted *fails *mine.proof:2", "*at x = 0", "proved *surprise *(expected refuted)*"]
    )
    assert not list(pytester.path.glob("*.json"))


@pytest.mark.slow
def test_a_syntax_error_is_a_failing_test_with_its_place(pytester, run):
    pytester.makefile(".proof", broken="lemma a\nshow 1 >", user='import "broken"', fine=TEXT)
    outcome = run("-k", "holds or unread")
    outcome.assert_outcomes(passed=1, failed=2)
    assert outcome.stdout.str().count("broken.proof:2:9: an expression is expected") >= 2
    assert "Traceback" not in outcome.stdout.str()


@pytest.mark.slow
def test_stored_certificates_are_used_unless_fresh(pytester, run):
    mf.check(pytester.makefile(".proof", mine=TEXT), timeout=PATIENCE)
    pytester.makeconftest(
        "from metricfair_sym.search.workers.pool import POOL\nPOOL.run = lambda job: 1 / 0"
    )
    run("mine.proof::holds").assert_outcomes(passed=1)
    run("mine.proof::holds", "--proof-fresh").assert_outcomes(failed=1)


@pytest.mark.slow
def test_a_bad_timeout_is_a_usage_error(pytester, run):
    pytester.makefile(".proof", mine=TEXT)
    assert run("--proof-timeout=0").ret == pytest.ExitCode.USAGE_ERROR


def test_without_proof_files_the_checker_is_not_loaded(pytester, run):
    pytester.makepyfile(
        """
        import sys

        def test_modules():
            assert not {"sympy", "z3", "metricfair_sym.kernel"} & set(sys.modules)
        """
    )
    run().assert_outcomes(passed=1)

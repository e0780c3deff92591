"""What an easy question must not load, in the main process or in a worker."""

import re

import pytest
from support import PATIENCE, python

pytestmark = pytest.mark.slow

LIBRARIES = {"bs4", "clarabel", "jinja2", "lark", "mpmath", "pygls", "rich", "scipy", "sympy"}
OWN = {"best.bracket", "cli.check", "language.latex.formulas", "search.calculus", "groups"}
HEAVY = LIBRARIES | {f"metricfair_sym.{each}" for each in OWN}
FLOATS = {"numpy", "highspy"}


@pytest.fixture
def loaded(monkeypatch):
    monkeypatch.setenv("PYTHONVERBOSE", "1")
    monkeypatch.setenv("METRICFAIR_DEBUG", "1")  # which shows what a worker prints

    def run(*arguments, code=0):
        done = python(*arguments)
        assert done.returncode == code
        return set(re.findall(r"import '([\w.]+)'", done.stderr))

    return run


def command(*arguments):
    return "-m", "metricfair_sym", *arguments, "--timeout", str(PATIENCE)


@pytest.mark.parametrize("claim", ["x + 1 > x", "x*x + y*y >= 2*x*y", "exp(x) >= 1 + x"])
def test_an_easy_claim(loaded, claim):
    """If this fails for a new method, defer it in `schedule.py`, and its NumPy in `deferred.py`."""
    modules = loaded(*command("prove", claim))
    assert "metricfair_sym.search.strategy" in modules
    assert not modules & (HEAVY | FLOATS)


def test_a_false_claim(loaded):
    assert not loaded(*command("prove", "x^2 >= x"), code=1) & HEAVY


def test_a_claim_with_assumptions_from_python(loaded):
    script = f"prove('x*y <= 1', assume=['0 <= x <= 1', '0 <= y <= 1'], timeout={PATIENCE})"
    assert not loaded("-c", f"from metricfair_sym import prove; {script}") & HEAVY


@pytest.mark.parametrize("notion", ["additive", "multiplicative", "two-sided"])
@pytest.mark.parametrize("distances", [[], ["A=0.1", "B=0.2", "C=0.3"]])
def test_a_small_composition(loaded, notion, distances):
    options = [f"--distance={each}" for each in distances]
    modules = loaded(*command("compose", "(A & B) | C", "--notion", notion, *options))
    assert not modules & (HEAVY | FLOATS | {"metricfair_sym.checking.run"})

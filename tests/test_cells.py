"""Proofs as text, and as the cells of a notebook."""

from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from support import PATIENCE, verdicts
from traitlets.config import Config

import metricfair_sym as mf

SQUARE = "lemma square fix x : real show f(x) >= 0"
CITES = "lemma b show f(2) >= 0 proof have f(2) >= 0 by square(2) qed"


def test_text_is_checked_and_nothing_is_stored():
    text = "lemma a fix x : real show x^2 >= 0\nlemma b fix x : real show x^2 > 0"
    report = mf.check(text=text, timeout=PATIENCE, certificate="all.json")
    assert verdicts(report) == ["proved", "refuted"]
    assert report["b"].line == 2
    assert [each.name for each in Path().iterdir()] == ["all.json"]
    assert mf.verify("all.json").valid


@pytest.mark.parametrize(
    ("paths", "text", "cause"),
    [
        ((), "", "no lemma"),
        ((), b"lemma", "must be a string"),
        ((), "lemma a\n  show x > 0", "<text>:2:8"),
        (("a.proof",), "lemma a show true", "not both"),
    ],
)
def test_bad_text(paths, text, cause):
    with pytest.raises(mf.InputError, match=cause):
        mf.check(*paths, text=text)


@pytest.fixture
def cell(tmp_path):
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=config, ipython_dir=str(tmp_path))
    shell.run_line_magic("load_ext", "metricfair_sym")
    yield lambda text, line=f"--timeout {PATIENCE}": shell.run_cell_magic("proof", line, text)
    shell.restore_sys_module_state()


def test_a_cell_sees_those_before_it_and_does_not_search_them_again(cell, searches):
    assert cell("def f(x : real) = x^2") is None
    assert verdicts(cell(SQUARE)) == ["proved"]
    assert verdicts(cell(CITES)) == ["proved"]
    assert len({job.statement for job in searches}) == len(searches)


def test_a_cell_may_be_edited_and_run_again(cell):
    assert verdicts(cell(f"def f(x : real) = x^2 {SQUARE}")) == ["proved"]
    assert verdicts(cell(f"def f(x : real) = x^3 {SQUARE}")) == ["refuted"]
    assert verdicts(cell(CITES)) == ["unknown"]


def test_what_rests_on_a_changed_definition_is_forgotten(cell):
    cell(f"def f(x : real) = x^2  def g = f(1)  {SQUARE}")
    cell("def f(x : real) = x^2")
    assert verdicts(cell("lemma c show g = 1")) == ["proved"]
    cell("def f(x : real) = -x^2")
    with pytest.raises(mf.InputError, match="no fact or earlier lemma is named `square`"):
        cell(CITES)
    with pytest.raises(mf.InputError, match="`g` is not declared"):
        cell("lemma c show g = 1")


def test_a_lemma_cannot_cite_its_own_earlier_version(cell):
    cell("lemma a show 1 < 2")
    with pytest.raises(mf.InputError, match="no fact or earlier lemma"):
        cell("lemma a show 1 < 2 proof have 1 < 2 by a qed")


def test_an_import_is_read_again(cell, write):
    for value, verdict in (1, "proved"), (2, "refuted"):
        write(f"def c = {value} lemma mine show c > 0")
        assert verdicts(cell('import "mine" import "groups" lemma a show c = 1')) == [verdict]


@pytest.mark.parametrize(
    "text", ["def a = 1 def a = 2", "def prob = 1", "lemma a show true lemma a show true"]
)
def test_a_name_is_defined_once_in_a_cell(cell, text):
    with pytest.raises(mf.InputError, match="already defined"):
        cell(text)


def test_an_error_points_into_the_cell_and_changes_nothing(cell):
    cell("def c = 1")
    with pytest.raises(mf.InputError) as caught:
        cell("def c = 2\nlemma a show x > 0")
    assert caught.value._render_traceback_()[0].startswith("<cell>:3:14: `x` is not declared")
    assert verdicts(cell("lemma a show c = 1")) == ["proved"]
    with pytest.raises(mf.InputError, match="next line"):
        cell("show true", "lemma a")

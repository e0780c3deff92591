"""`metricfair lsp`, through a protocol client."""

import os
import shutil
import signal
import subprocess

import pytest
from lsprotocol import types

pytestmark = pytest.mark.slow

ERROR, WARNING = 1, 2
SLIP = """lemma slip
  fix x y : real
  assume h: x >= 1
  show x^2 + y^2 >= 1
proof
  have a: x^2 >= 1 by h
  have b: y^2 > 0
  have x^2 + y^2 >= 1 by a, b
qed
"""
SOUND = SLIP.replace("> 0", ">= 0")


def marks(diagnostics, severity=None):
    return [(e.range.start.line, e.severity) for e in diagnostics if severity in (None, e.severity)]


def test_a_slip_is_one_error_with_its_counterexample_until_it_is_mended(client, tmp_path):
    found = client.open(SLIP)
    assert marks(found, ERROR) == [(6, ERROR)]
    assert "y = 0" in found[0].message
    assert marks(client.change("\n".join(["# moved", SLIP])), ERROR) == [(7, ERROR)]
    client.send(SOUND)
    assert client.verdicts() == dict.fromkeys([0, 5, 6, 7], "proved")
    assert client.diagnostics[client.uri("mine.proof")] == []
    client.send("# moved\n" + SOUND)
    assert client.verdicts() == dict.fromkeys([1, 6, 7, 8], "proved")
    goal = client.goal(7)
    assert (goal.result, goal.goal, goal.verdict) == ("slip", "y^2 >= 0", "proved")
    assert [(each.label, each.line) for each in goal.facts] == [("h", 4), ("a", 7)]
    assert client.goal(0) is None
    assert not list(tmp_path.iterdir())


def lemma(name, claim, rest=""):
    return f"lemma {name}\n  fix x : real\n  show {claim}\n{rest}"


def test_holes_warn_and_what_is_expected_is_silent(client):
    expected = lemma("known", "x > 0", "  expect refuted\n")
    text = lemma("open", "x^2 >= 0", "proof\n  hole\nqed\n") + expected + lemma("bad", "x > 1")
    assert marks(client.open(text, "untitled:1")) == [(4, WARNING), (10, ERROR)]
    assert client.goal(4, name="untitled:1").goal == "x^2 >= 0"
    surprise = client.change(expected.replace("x > 0", "x^2 >= 0"), "untitled:1")
    assert marks(surprise) == [(0, ERROR)]
    assert "expected refuted" in surprise[0].message


def test_a_slip_in_an_inner_proof_is_shown_once(client):
    inner = "proof\n  have x^2 + 1 > 0\n  proof\n    have x^2 > 0\n  qed\nqed\n"
    assert marks(client.open(lemma("nested", "x^2 + 2 > 0", inner))) == [(6, ERROR)]


@pytest.mark.parametrize(
    ("client", "column"), [("utf-16", 28), ("utf-8", 31), ("utf-32", 27)], indirect=["client"]
)
def test_columns_are_in_the_agreed_units_and_lines_may_end_in_crlf(client, column):
    text = '# \u2028\x0c\r\nlemma a "é𝔼" show 1 + 1 >= nothing\r\n'
    (error,) = client.open(text)
    assert (error.range.start.line, error.range.start.character) == (1, column)
    assert marks(client.change(SLIP.replace("\n", "\r\n")), ERROR) == [(6, ERROR)]


def test_a_syntax_error_does_not_stop_the_other_results(client):
    found = client.open(lemma("a", "x + >= 1") + lemma("b", "x > 1") + lemma("c", "x^2 >= 0"))
    assert marks(found) == [(2, ERROR), (3, ERROR)]


def test_a_sheets_limits_hold_from_the_edit_that_sets_them(client):
    text = lemma("a", "x^2 >= 0")
    assert client.open(text) == []
    (warning,) = client.change("allow facts 1\n" + text)
    assert "written proof" in warning.message


def test_a_draft_is_checked_only_where_it_is_marked(client):
    display = "\\[ x^2 \\ge x \\]\n"
    assert client.open("\\input{missing}\n" + display, "draft.tex") == []
    assert marks(client.change("% metricfair: fix x : real\n" + display, "draft.tex")) == [
        (1, ERROR)
    ]


def test_an_import_comes_from_its_buffer_and_a_save_checks_its_importers(client, write):
    write("def f(x : real) = x^2\n", "base.proof")
    assert client.open('import "base"\n' + lemma("a", "f(x) >= 0")) == []
    client.open("def f(x : real) = x^3\n", "base.proof")
    client.save("base.proof")
    assert marks(client.settled()) == [(1, ERROR)]
    client.lsp.text_document_did_close(
        types.DidCloseTextDocumentParams(client.identifier("base.proof"))
    )
    assert client.settled() == []


def test_an_error_in_an_import_is_shown_at_the_import(client, write):
    write("def f(x : real) = \n", "base.proof")
    found = client.open('# mine\nimport "base"\n')
    assert marks(found) == [(1, ERROR)]
    assert "base.proof" in found[0].message


def test_a_save_stores_the_certificate_and_nothing_else(client, write, tmp_path, command):
    write(SOUND)
    client.open(SOUND)
    assert os.listdir(tmp_path) == ["mine.proof"]
    client.save()
    client.settled()
    assert sorted(os.listdir(tmp_path)) == ["mine.cert.json", "mine.proof"]
    assert command("verify", "mine.cert.json").code == 0
    stored = (tmp_path / "mine.cert.json").read_text()
    client.change(SOUND.replace("by h", "by (") + lemma("b", "x^4 >= 0"))
    client.save()
    client.settled()
    assert '"slip"' in stored
    assert '"slip"' in (tmp_path / "mine.cert.json").read_text()


@pytest.mark.skipif(not shutil.which("pgrep"), reason="it lists the server's workers")
def test_it_outlives_its_workers(client):
    client.open(SOUND)
    workers = subprocess.check_output(["pgrep", "-P", str(client.process.pid)]).split()
    for each in workers:
        os.kill(int(each), signal.SIGKILL)
    assert marks(client.change(SLIP), ERROR) == [(6, ERROR)]


def test_it_ends_when_its_input_closes(client):
    client.send(SLIP)
    client.process.stdin.close()
    assert client.wait(client.process.wait()) == 0


def test_a_broken_result_does_not_show_the_goal_of_the_one_above(client):
    client.open("lemma a\n  show 1 < 2\nExample b\n  fix y : real\n  show y <=\n")
    assert client.goal(1).result == "a"
    assert client.goal(4) is None

"""What the commands print, and their exit codes."""

import json
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import python

from metricfair_sym.checking import run
from metricfair_sym.report import terminal
from metricfair_sym.search.core.job import Answer

BODIES = {
    "proved": "fix x : real show x^2 >= 0",
    "refuted": "fix x : real show x >= 0",
    "undefined": "fix x : real show x/x = 1",
    "vacuous": "fix p : prob assume p > 2 show p = 7",
    "flawed": "fix x : real show x = x proof have x > 0 qed",
    "unknown": "fix x : real show x = x proof hole qed",
}


@pytest.mark.slow
@pytest.mark.parametrize("verdict", BODIES)
@pytest.mark.parametrize("expected", [None, *list(BODIES)[:5]])
def test_exit_code(command, write, verdict, expected):
    path = write(f"lemma a {BODIES[verdict]} {f'expect {expected}' if expected else ''}")
    outcome = command("check", path, "--json")
    (result,) = outcome.json["results"]
    assert (result["verdict"], result["expected"]) == (verdict, expected)
    wanted = 0 if verdict == (expected or "proved") else 3 if verdict == "unknown" else 1
    assert outcome.code == wanted


@pytest.mark.parametrize(
    ("verdicts", "code"),
    [("unknown refuted", 1), ("refuted unknown", 1), ("proved unknown proved", 3)],
)
def test_one_outranks_three(command, write, verdicts, code):
    lemmas = [f"lemma a{n} {BODIES[each]}" for n, each in enumerate(verdicts.split())]
    assert command("check", write("\n".join(lemmas))).code == code


@pytest.mark.parametrize(("plausible", "verdict"), [(True, "uncertified"), (False, "unknown")])
def test_no_certificate_is_undecided(command, monkeypatch, plausible, verdict):
    answer = Answer(plausible=plausible, tried=frozenset(["products", "squares", "model"]))
    monkeypatch.setattr(run, "race", lambda job: (answer, 0))
    outcome = command("prove", "x^2 >= 0", "--json")
    assert (outcome.code, outcome.json["verdict"]) == (3, verdict)
    assert ("Z3" if plausible else "by products or squares") in outcome.json["message"]
    assert "The goal that is left" in outcome.json["message"]


def test_prove(command):
    outcome = command("prove", "exp(x) <= 1/(1 - x)", "--assume", "x < 1", "--json")
    assert (outcome.code, outcome.err) == (0, "")
    assert (outcome.json["verdict"], outcome.json["counterexample"]) == ("proved", None)
    assert "exp(x) <= 1/(1 - x)" in outcome.json["statement"]


def test_a_counterexample_is_shown_with_both_sides(command):
    outcome = command("prove", "x^2 > 2*x", "--assume", "4*x = 3")
    assert outcome.code == 1
    for text in "refuted", "x = 3/4", "x^2 = 9/16", "2*x = 3/2":
        assert text in outcome.out


@pytest.mark.parametrize(
    "arguments",
    [
        ["-x^2<=0"],
        ["-x^2 <= 0"],
        ["--x<=x"],
        ["-h<1-h"],
        ["x>0", "--assume", "-x<0"],
        ["--assume=-x<0", "-x<1"],
        ["--", "-x^2<=0"],
    ],
)
def test_a_formula_may_start_with_a_minus_sign(command, arguments):
    assert command("prove", *arguments).code == 0


def test_the_json_of_check(command, write):
    path = write("# A slip.\nlemma a\nfix x : real\nshow x = x\nproof\nhave 4*x != 3\nqed")
    (result,) = command("check", path, "--json").json["results"]
    assert (result["name"], result["file"], result["line"]) == ("a", str(path), 2)
    assert (result["verdict"], result["counterexample"]) == ("flawed", None)
    (step,) = result["steps"]
    assert (step["line"], step["verdict"], step["counterexample"]) == (6, "refuted", {"x": "3/4"})


def test_a_folder_stands_for_its_proof_files(command, write):
    for name in "b", "a", "deep/c", ".hidden/d":
        write(f"lemma {name[-1]} show 1 < 2", f"folder/{name}.proof")
    results = command("check", "folder", "folder/a.proof", "--json").json["results"]
    assert [each["name"] for each in results] == ["a", "b", "c"]


@pytest.mark.parametrize("verdict", ["proved", "refuted", "undefined", "vacuous"])
def test_verify_reads_what_check_wrote(command, write, verdict):
    path = write(f"lemma a {BODIES[verdict]}")
    (found,) = command("check", path, "--certificate", "c.json", "--json").json["results"]
    outcome = command("verify", "c.json", "--json")
    assert (outcome.code, outcome.json["valid"]) == (0, True)
    (read,) = outcome.json["results"]
    assert (read["name"], read["verdict"], read["statement"]) == ("a", verdict, found["statement"])


@pytest.mark.parametrize("text", ["", "{}", "[1", '{"format": 1, "results": [], "terms": []}'])
def test_one_invalid_or_empty_certificate_fails_them_all(command, text):
    command("prove", "1 < 2", "--certificate", "good.json")
    Path("bad.json").write_text(text)
    outcome = command("verify", "good.json", "bad.json", "--json")
    assert (outcome.code, outcome.json["valid"]) == (1, False)
    assert "bad.json" in outcome.json["errors"][0]


def test_verify_prints_definitions_and_flags_one_that_is_not_the_librarys(command, write):
    command("check", write("lemma a fix p : prob show p <= 1"), "--certificate", "c.json")
    honest = command("verify", "c.json").out
    assert "def prob(" in honest
    assert "warning" not in honest
    path = write("def like(p : real) = p = 0 lemma a fix p : like show p <= 0")
    command("check", path, "--certificate", "c.json")
    Path("c.json").write_text(Path("c.json").read_text().replace('"like"', '"prob"'))
    assert "defines `prob` differently" in command("verify", "c.json").out


@pytest.mark.parametrize("name", [[], ["check"], ["prove"], ["verify"]])
def test_help_has_examples(command, name):
    outcome = command(*name, "--help")
    assert outcome.code == 0
    assert "examples:\n  metricfair" in outcome.out


def test_colour_is_for_a_terminal_that_wants_it(command, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" not in command("prove", "1 < 2").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[32mproved" in command("prove", "1 < 2").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in command("prove", "1 < 2").out


def test_the_progress_bar_stays_off_standard_output(command, write, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    outcome = command("check", write("lemma a show 1 < 2"), "--json")
    assert "checking" in outcome.err
    assert len(outcome.json["results"]) == 1


@pytest.mark.parametrize("slow", [False, True])
def test_only_slow_work_gets_a_bar(monkeypatch, slow):
    shown = threading.Event()

    @contextmanager
    def bar(title):
        shown.set()
        yield

    monkeypatch.setattr(terminal, "progress_bar", bar)
    monkeypatch.setattr(terminal, "_QUICK_SECONDS", 0 if slow else 3600)
    with terminal.bar_if_slow("searching"):
        shown.wait(60 * slow)
    assert shown.is_set() == slow


@pytest.mark.slow
def test_a_whole_process_prints_one_object_and_nothing_else():
    done = python("-m", "metricfair_sym", "prove", "x/x = 1", "--json", "--timeout", 120)
    assert (done.returncode, done.stderr) == (1, "")
    assert json.loads(done.stdout)["counterexample"] == {"x": "0"}

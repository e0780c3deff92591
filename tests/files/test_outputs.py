"""No file and no work of the user's is lost."""

import codecs
import csv
import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from support import PATIENCE, ROOT

import metricfair_sym as mf
from metricfair_sym.files.spreadsheet import csv_text
from metricfair_sym.groups import certificate as flows

RELEASED = ROOT / "tests" / "outputs_0_1"  # as that release wrote them; two are cut to their start
SQUARE = "lemma square\n  fix x : real\n  show x^2 >= 0\n"
TANGENT = "lemma tangent\n  fix x : real\n  show x^2 + 1 >= 2*x\n"
GROUPS = "groups t.csv --group g --score p --features x"
OUTPUTS = {
    "prove x^2>=0 --certificate": "certificate.json",
    "best c x*(1-x)<=c --certificate": "certificate.json",
    "check mine.proof --no-save --certificate": "certificate.json",
    "check mine.proof --against mine.proof --csv": "marks.csv",
    "compose A&B --notion additive --certificate": "certificate.json",
    "compose A&B --notion additive --html": "page.html",
    "explain mine.proof --certificate": "certificate.json",
    "explain mine.proof --html": "page.html",
    "explain mine.proof --latex": "document.tex",
    "export given.json --to coq --output": "coq.v",
    "export given.json --to smtlib --output": "smtlib.smt2",
    f"{GROUPS} --certificate": "flows.json",
    f"{GROUPS} --classifier": "classifier.csv",
    f"{GROUPS} --html": "page.html",
}
THEIRS = [
    SQUARE.encode(),
    b"\\documentclass{article}\n\\begin{document}\nMy paper.\n\\end{document}\n",
    (RELEASED / "document.tex").read_bytes().replace(b"\\begin{doc", b"\\title{Mine}\n\\begin{doc"),
    b'<!doctype html>\n<html lang="en">\n<p>Written by metricfair-sym? No, by me.',
    b"student,square,total,remarks\nada,1,1,well done\n",
    b"Theorem mine : True. Proof. trivial. Qed.\n",
    b'{"format": 1, "settings": []}',
    b"PK\x03\x04\xff\xfe\x00",
]
OUT, STORED = Path("out"), Path("mine.cert.json")


@pytest.fixture(autouse=True)
def _inputs(write, _in_a_scratch_folder):
    write(SQUARE)
    write("g,x,p\nRenée,0,0.5\nJiří,1,0.6\n", "t.csv")
    shutil.copy(RELEASED / "certificate.json", "given.json")


def stated(path):
    verification = mf.verify(path)
    assert verification.valid
    return {each["name"] for each in verification.to_json()["results"]}


@pytest.mark.parametrize("line", [*OUTPUTS, "check mine.proof --watch --certificate", "course"])
def test_another_file_is_refused_before_any_search(command, searches, line):
    own = Path(OUTPUTS.get(line, "none.json")).suffix, OUTPUTS.get(line)
    others = [
        each.read_bytes()
        for each in RELEASED.iterdir()
        if each.name != own[1] and not each.suffix == own[0] == ".json"
    ]
    for content in THEIRS + others:
        OUT.write_bytes(content)
        outcome = command(*line.split(), OUT)
        assert (outcome.code, outcome.out, OUT.read_bytes()) == (2, "", content)
        assert "--force" in outcome.err
    assert searches == []


@pytest.mark.slow
@pytest.mark.parametrize("line", OUTPUTS)
def test_an_empty_file_or_an_earlier_output_is_replaced(command, line):
    released = (RELEASED / OUTPUTS[line]).read_bytes()
    for content, force in (b"", []), (released.replace(b"\n", b"\r\n"), []), (b"mine", ["--force"]):
        OUT.write_bytes(content)
        assert command(*line.split(), OUT, *force).code != 2
        assert OUT.read_bytes() != content
    assert command(*line.split(), OUT).code != 2


def test_force_does_not_reach_an_input(command):
    assert command("explain", "mine.proof", "--html", "mine.proof", "--force").code == 2
    assert Path("mine.proof").read_text() == SQUARE


def test_a_missing_folder_is_refused_before_any_search(command, searches):
    assert command("check", "mine.proof", "--certificate", "nowhere/c.json").code == 2
    assert searches == []


def test_the_save_methods_take_force():
    groups = mf.groups("t.csv", group="g", score="p", features="x")
    result = mf.prove("x^2 >= 0", timeout=PATIENCE)
    for save in result.save_certificate, groups.save_certificate, groups.save_classifier:
        OUT.write_text("mine")
        with pytest.raises(mf.InputError, match="force=True"):
            save(OUT)
        assert OUT.read_text() == "mine"
        save(OUT, force=True)
        assert OUT.read_bytes() != b"mine"


def test_notes_under_a_stored_certificates_name_are_kept(command):
    STORED.write_text("my notes")
    outcome = command("check", "mine.proof")
    assert (outcome.code, STORED.read_text()) == (0, "my notes")
    assert "--force" in outcome.err
    command("check", "mine.proof", "--force")
    assert stated(STORED) == {"square"}


def test_a_run_that_establishes_nothing_writes_nothing(command, write):
    write(SQUARE + "proof\n  hole\nqed\n", "open.proof")
    for path in "given.json", "new.json":
        outcome = command("check", "open.proof", "--certificate", path, "--force")
        assert outcome.code == 3
        assert "nothing was established" in outcome.err
    assert not mf.check("open.proof").save_certificate("given.json")
    assert stated("given.json") == {"square"}
    assert not Path("new.json").exists()


@pytest.fixture
def failing(monkeypatch):
    """From when it is called, each search but the first few finds nothing."""
    from metricfair_sym.search.workers.pool import POOL, refused

    def start(spared=0):
        run, turns = POOL.run, iter(range(spared))
        monkeypatch.setattr(
            POOL, "run", lambda job: refused(job) if next(turns, None) is None else run(job)
        )

    return start


@pytest.mark.parametrize("spared", [0, 1])
def test_a_fresh_run_that_falls_short_keeps_what_was_stored(check, failing, spared):
    check(SQUARE + TANGENT)
    failing(spared)
    assert check(SQUARE + TANGENT, fresh=True).exit_code == 3
    assert stated(STORED) == {"square", "tangent"}
    assert check(SQUARE + TANGENT).exit_code == 0


def test_a_lemma_that_is_deleted_leaves_the_stored_certificate(check):
    check(SQUARE + TANGENT)
    check(SQUARE)
    assert stated(STORED) == {"square"}


@pytest.mark.parametrize("earlier", ["", TANGENT])
def test_ctrl_c_keeps_the_lemmas_found(check, earlier):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    if earlier:
        check(earlier)
    later = TANGENT + "proof\n  have (x - 1)^2 >= 0 by square\nqed\n"
    with pytest.raises(KeyboardInterrupt):
        check(SQUARE + later, progress=interrupt)
    assert stated(STORED) == {"square", *earlier.split()[1:2]}


def test_groups_reports_though_its_certificate_is_too_large(command, monkeypatch):
    monkeypatch.setattr(flows, "MAX_CERTIFICATE_BYTES", 10)
    outcome = command(*GROUPS.split(), "--certificate", OUT, "--html", "page.html")
    assert (outcome.code, outcome.out) == (2, command(*GROUPS.split()).out)
    assert "too large" in outcome.err
    assert Path("page.html").exists() and not OUT.exists()
    data = json.loads(command(*GROUPS.split(), "--certificate", OUT, "--json").out)
    assert data["pairs"][0]["emd"] == "1" and "too large" in data["error"]
    with pytest.raises(mf.OutputError) as caught:
        mf.groups("t.csv", group="g", score="p", features="x", certificate=OUT)
    assert caught.value.result.pairs[0].emd == 1


def test_every_csv_tells_excel_its_encoding(command, write):
    write(SQUARE, "in/Jiří.proof")
    for line in f"{GROUPS} --classifier", "check in --against mine.proof --csv":
        command(*line.split(), OUT, "--force")
        assert OUT.read_bytes().startswith(codecs.BOM_UTF8)
        assert "Jiří" in OUT.read_text("utf-8-sig")


def test_a_cell_is_never_a_formula():
    formulas = ["=1+1", " @x", "＋1", "-1+1", "-A1"]
    row = [*formulas, "\t=1", "a\n=1", "-1.5", "é", 3, Decimal("1E-400")]
    assert list(csv.reader([csv_text([row])])) == [
        [*["'" + each for each in formulas], "' =1", "a\\n=1", "-1.5", "é", "3", "1E-400"]
    ]


def test_all_that_is_handed_in_is_marked_or_named(command, write):
    marked = ["ada.proof.txt", "bo.PROOF", "cy/week.proof", "di.proof", "di.proof.txt"]
    named = ["ed.pdf", "flo/answers.zip", ".gus.proof"]
    for name in marked + named:
        write(SQUARE, f"in/{name}")
    Path("in/hal").mkdir()
    marks = mf.mark("in", against="mine.proof", timeout=PATIENCE)
    students = ["ada", "bo", "cy/week", "in/di.proof", "in/di.proof.txt"]
    assert [row.student for row in marks] == students
    assert set(marks.unmarked) == {str(Path("in", name)) for name in [*named, "hal"]}
    for options in [], ["--json"]:
        out = command("check", "in", "--against", "mine.proof", *options).out
        assert all(Path(name).name in out for name in marks.unmarked)


def test_with_nothing_to_mark_the_rest_is_named(write):
    write("", "in/ed.pdf")
    with pytest.raises(mf.InputError, match=r"ed\.pdf"):
        mf.mark("in", against="mine.proof")

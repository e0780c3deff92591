"""Holes, the limits of a sheet, and marking."""

import csv
import re
from pathlib import Path

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.language.modules import SHIPPED

COURSE = SHIPPED / "course"
SOLUTIONS = (COURSE / "solutions.proof").read_text("utf-8")
PROOF = re.compile(r"^proof\n.*?^qed", re.S | re.M)

HEAD = "def gap(x y : real) = x^2 + y^2 + 2 - 2*x - 2*y\nallow facts 2, products 1\n"
STATEMENT = "fix x y : real assume x > -9 show gap(x, y) >= 0\n"
EXERCISE = "exercise two " + STATEMENT
STEPS = "proof have 2*x <= x^2 + 1 have 2*y <= y^2 + 1 qed\n"
VALUES = "exercise grows fix x : real show x <= x^2 expect refuted\n"
SHEET = HEAD + EXERCISE + "proof hole qed\n" + VALUES
HONEST = HEAD + EXERCISE + STEPS + VALUES + "counterexample let x = 1/2\n"
CITING = EXERCISE + "proof have gap(x, y) >= 0 by mine qed\n"
TRIVIAL = "proof have 1 = 1 qed\n"


@pytest.fixture
def mark(write):
    """Marks one student's text."""

    def run(text, sheet=SHEET):
        write(text, "in/student.proof")
        return mf.mark("in", against=write(sheet, "sheet.proof"), timeout=PATIENCE)["student"]

    return run


def statuses(row):
    return [each.status for each in row.marks]


# Holes


@pytest.mark.parametrize(
    "proof",
    [
        "hole",
        "have 1 = 1 by hole",
        "have 1 = 1 proof hole qed",
        "calc x = x by hole",
        "obtain y in real with y = x by hole have y = x",
        "case x > 0 hole case x <= 0",
    ],
)
def test_a_hole_is_never_proved_nor_is_what_cites_it(check, proof):
    check("lemma easy fix x : real show x = x")  # leaves a certificate of the same statement
    easy, later = check(f"""
        lemma easy fix x : real show x = x proof {proof} qed
        lemma later show 2 = 2 proof have 2 = 2 by easy qed
    """)
    assert (easy.verdict, later.verdict, len(easy.holes)) == ("unknown", "unknown", 1)
    assert "`easy`" in later.message


def test_a_hole_shows_its_facts_and_goal(command, write):
    path = write("""
        lemma square fix p : prob assume big: p > 1/2
          show p^2 > 1/4
        proof
          have p > 0
          hole
        qed
    """)
    facts = [
        {"label": "big", "line": 1, "formula": "p > 1/2"},
        {"label": None, "line": 4, "formula": "p > 0"},
    ]
    hole = {"line": 5, "variables": {"p": "prob"}, "facts": facts, "goal": "p^2 > 1/4"}
    assert command("check", path, "--json").json["results"][0]["holes"] == [hole]
    code, out, _ = command("check", path)
    assert code == 3
    for text in "p : prob", "`big` (line 1): p > 1/2", "line 4: p > 0", "goal is: p^2 > 1/4":
        assert text in out


def test_a_step_that_needs_a_hole_is_not_proved(check):
    (result,) = check("""
        lemma l fix x : real show x = x
        proof have h: x > 1 by hole have x > 0 by h have x + 1 > x qed
    """)
    assert [step.verdict for step in result.steps] == ["unknown", "unknown", "proved"]


# Limits


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tight", "loose", "statement", "step", "excess"),
    [
        ("facts 1", "facts 2", "assume x < y assume y < 0", "x < 0", "2 facts"),
        ("products 1", "products 2", "", "x^2 + y^2 + 2 >= 2*x + 2*y", "2 products"),
        ("factors 2", "factors 3", "fix p q r : prob", "p*q*r >= 0", "3 factors"),
        ("splits 0", "splits 1", "", "max(x, y) >= x", "1 case split"),
        ("calculus 0", "calculus", "", "exp(1) < 2.72", "calculus"),
        ("facts 2", "facts 2 cite exp_positive", "", "exp(x) > 0", "`exp_positive`"),
        ("facts 2", 'facts 2 cite "reals"', "", "exp(x) > 0 by exp_positive", "`exp_positive`"),
        (
            "induction 0",
            "induction",
            'fix n : nat allow products 9 cite "sums", "reals"',
            "sum(i in 1..n: 2*i - 1) = n^2",
            "1 induction",
        ),
    ],
)
def test_each_limit_holds_for_its_own_exercise(check, tight, loose, statement, step, excess):
    rest = f"fix x y : real {statement} show 0 = 0 proof have {step} qed"
    report = check(f"allow {tight} exercise a allow {loose} {rest} exercise b {rest}")
    assert [each.verdict for each in report] == ["proved", "unknown"]
    assert excess in report["b"].steps[0].message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("allow fact 2", "the limits are"),
        ("allow facts", "whole number"),
        ("allow facts 1.5", "whole number"),
        ("allow effort 4", "from 0 to 3"),
        ("cite exp_positiv", "exp_positive"),
        ('cite "nowhere"', "no lemma in scope"),
    ],
)
def test_bad_limits_are_refused(check, line, cause):
    with pytest.raises(mf.InputError, match=cause):
        check(f"{line}\nexercise e show 1 = 1")


def test_a_slip_does_not_put_later_steps_beyond_the_limits(check):
    (result,) = check(HEAD + EXERCISE + STEPS.replace("2*x <=", "2*x <"))
    assert result.verdict == "flawed"
    assert [part.beyond for part in result.parts] == [(), (), ()]
    assert "follows only from" in result.parts[-1].message


# Ways to make the search do the homework. Each fails in the student's own check too.
SHORTCUTS = {
    "no proof": (EXERCISE, "written proof"),
    "empty": (EXERCISE + "proof qed", "2 products"),
    "padded": (EXERCISE + TRIVIAL, "2 products"),
    "giant": (EXERCISE + "proof have gap(x, y) >= 0 qed", "2 products"),
    "nested": (EXERCISE + "proof have gap(x, y) >= 0 proof qed qed", "2 products"),
    "method": (EXERCISE + "proof have gap(x, y) >= 0 by method squares qed", "2 products"),
    "cases": (EXERCISE + "proof case gap(x, y) >= 0 have 1 = 1 qed", "2 products"),
    "wlog": (EXERCISE + "proof wlog gap(x, y) >= 0 have 1 = 1 qed", "2 products"),
    "obtain": (EXERCISE + "proof obtain z in real with gap(x, y) >= 0 qed", "2 products"),
    "denial": (EXERCISE + "proof contradiction have 1 = 1 qed", "2 products"),
    "side condition": (EXERCISE + "proof have sqrt(gap(x, y)) >= 0 qed", "products"),
    "unproved helper": ("lemma mine " + STATEMENT + CITING, "`mine`"),
    "searched helper": ("lemma mine " + STATEMENT + TRIVIAL + CITING, "`mine`"),
    "lax helper": ("lemma mine allow products 9 " + STATEMENT + TRIVIAL + CITING, "`mine`"),
    "library": (EXERCISE + "proof have exp(x) > 0 by exp_positive qed", "`exp_positive`"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("text", "reason"), SHORTCUTS.values(), ids=SHORTCUTS)
def test_a_shortcut_gets_no_mark(mark, check, text, reason):
    answer = mark(HEAD + text)["two"]
    assert answer.mark == 0
    assert reason in answer.message
    assert check(HEAD + text)["two"].verdict == "unknown"


EDITS = {
    "claim": (HEAD + EXERCISE.replace(">= 0", ">= gap(x, y)"), "changed the statement"),
    "assumption": (HEAD + EXERCISE.replace("x > -9", "x = 1"), "changed the statement"),
    "sort": (HEAD + EXERCISE.replace("real", "1..1"), "changed the statement"),
    "definition": (HEAD.replace("x^2 + y^2 + 2 - 2*x - 2*y", "1") + EXERCISE, "`gap` was changed"),
    "expect": (HEAD + EXERCISE + "expect flawed\n", "changed `expect`"),
    "file's limits": (HEAD.replace("products 1", "products 9") + EXERCISE, "limits were changed"),
    "own limits": (HEAD + "exercise two allow products 9 " + STATEMENT, "changed the limits"),
    "prelude": ("prelude\n" + HEAD + EXERCISE, "`prelude` was changed"),
    "import": ('import "../elsewhere"\n' + EXERCISE, "is not imported"),
}


@pytest.mark.slow
@pytest.mark.parametrize(("text", "remark"), EDITS.values(), ids=EDITS)
def test_an_edit_is_reported_and_gains_nothing(mark, write, text, remark):
    write("def gap(x y : real) = 1", "elsewhere.proof")
    row = mark(text + TRIVIAL)
    assert row["two"].status == "limit"
    assert remark in " ".join(row.remarks())
    assert mark(text + STEPS)["two"].status == "ok"


def test_a_helper_in_steps_counts_and_can_be_certified(mark, command):
    assert mark("lemma mine " + STATEMENT + STEPS + CITING)["two"].status == "ok"
    Path("in/other.proof").write_text(HONEST)
    command("check", "in", "--against", "sheet.proof", "--certificate", "all.json")
    assert mf.verify("all.json").valid


def test_a_helper_gains_nothing_by_the_name_of_a_listed_lemma(mark):
    text = ("lemma mine " + STATEMENT + CITING).replace("mine", "exp_positive")
    assert mark(text, "cite exp_positive\n" + SHEET)["two"].status == "open"


def test_a_lemma_of_the_sheet_is_free_only_if_listed(mark):
    given = HEAD.replace("allow", "lemma mine " + STATEMENT + "allow")
    assert mark(CITING, given + EXERCISE)["two"].status == "open"
    assert mark(CITING, given + "cite mine\n" + EXERCISE)["two"].status == "ok"


def test_a_student_s_definition_does_not_capture_a_variable(mark):
    assert mark("def x = 1\ndef y = 1\n" + EXERCISE + TRIVIAL)["two"].status == "limit"


def test_a_stored_certificate_gains_nothing(mark, write):
    text = HEAD.replace("allow facts 2, products 1", "") + EXERCISE + TRIVIAL + VALUES
    assert mf.check(write(text, "in/student.proof")).exit_code == 0
    assert Path("in/student.cert.json").exists()
    assert mark(text).total == 0


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("", "open"),
        ("proof have 1 = 1 qed", "open"),
        ("counterexample let x = 2", "open"),
        ("counterexample let x = 1/3 proof hole qed", "hole"),
        ("counterexample let z = 1/3", "error"),
        ("counterexample let x = 1/3", "ok"),
    ],
)
def test_a_counterexample_needs_the_student_s_values(mark, answer, status):
    assert mark(VALUES + answer)["grows"].status == status


def test_an_empty_proof_gets_no_mark_however_easy_the_goal(mark):
    sheet = "exercise e show 1 = 1\n"
    answers = "", "proof qed", "proof proof qed qed", TRIVIAL
    assert [mark(sheet + each, sheet).total for each in answers] == [0, 0, 0, 1]


# Marking


def test_a_broken_submission_marks_only_its_own_row(command, write):
    write(SHEET, "sheet.proof")
    write(HONEST, "in/good.proof")
    write(HONEST + "qed", "in/syntax.proof")
    write(HONEST.replace("2*x <=", "2*z <="), "in/sub/typo.proof")
    write(VALUES + "counterexample let x = 1/2", "in/partial.proof")
    write(HONEST + EXERCISE + STEPS, "in/twice.proof")
    write(EXERCISE + "proof " * 3000 + "qed " * 3000, "in/deep.proof")
    Path("in/bytes.proof").write_bytes(b"exercise \xff\xfe\x00\x81")
    Path("in/link.proof").symlink_to(write(HONEST, "outside.proof"))
    before = sorted(Path().rglob("*"))
    outcome = command("check", "in", "--against", "sheet.proof", "--json")
    rows = {r["student"]: [m["status"] for m in r["marks"]] for r in outcome.json["submissions"]}
    assert rows == {
        "good": ["ok", "ok"],
        "deep": ["error", "missing"],
        "partial": ["missing", "ok"],
        **{name: ["error", "ok"] for name in ("sub/typo", "twice")},
        **{name: ["error", "error"] for name in ("bytes", "link", "syntax")},
    }
    assert outcome.code == 1
    assert sorted(Path().rglob("*")) == before


def test_the_table_and_its_csv(command, write):
    write(SHEET, "in/sheet.proof")
    write(HONEST.replace("x > -9", "x > 0"), "in/=1+1.proof")
    code, out, _ = command("check", "in", "--against", "in/sheet.proof", "--csv", "marks.csv")
    assert code == 0
    assert re.search(r"^=1\+1 +ok\* +ok +2/2$", out, re.M)
    assert list(csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines())) == [
        ["student", "two", "grows", "total", "remarks"],
        ["'=1+1", "1", "1", "2", "two: changed the statement; marked as on the sheet"],
    ]


def test_a_step_that_students_share_is_searched_for_once(write, searches):
    write(HONEST, "in/a.proof")
    mf.mark("in", against=write(SHEET), timeout=PATIENCE)
    alone = len(searches)
    write("# Another student.\n" + HONEST, "in/b.proof")
    assert mf.mark("in", against=write(SHEET), timeout=PATIENCE).exit_code == 0
    assert len(searches) == 2 * alone > 0


@pytest.mark.allows("timeout")
def test_the_clock_decides_no_mark(write):
    marks = mf.mark(write(HONEST, "a.proof"), against=write(SHEET), timeout=1e-9)
    assert (statuses(marks["a"]), marks.exit_code) == (["timeout", "timeout"], 3)


@pytest.mark.parametrize(
    "arguments",
    [
        "--against sheet.proof",
        "nowhere --against sheet.proof",
        "a.proof --against nowhere.proof",
        "a.proof --against flawed.proof",
        "a.proof --against sheet.proof --csv a.proof",
        "a.proof --csv marks.csv",
    ],
)
def test_bad_usage_exits_2(command, write, arguments):
    write(SHEET, "sheet.proof")
    write(HONEST, "a.proof")
    write("exercise e show 1 = 1 expect flawed", "flawed.proof")
    assert command("check", *arguments.split()).code == 2


def test_a_sheet_without_limits_is_warned_of(command, write):
    write("lemma e show 1 = 1", "sheet.proof")
    write("lemma e show 1 = 1 " + TRIVIAL, "a.proof")
    code, _, err = command("check", "a.proof", "--against", "sheet.proof")
    assert code == 0
    assert "no `allow` line limits e" in err


# The sheet that ships


@pytest.mark.slow
def test_the_solutions_get_full_marks_and_the_sheet_none(command, write):
    assert command("course", "sheet.proof").code == 0
    assert command("course", "sheet.proof").code == 2
    write(SOLUTIONS, "in/solved.proof")
    write(Path("sheet.proof").read_text("utf-8"), "in/untouched.proof")
    marks = mf.mark("in", against="sheet.proof", timeout=PATIENCE)
    assert (marks["solved"].total, list(marks["solved"].remarks())) == (11, [])
    expected = "hole hole hole wrong open wrong hole hole open hole hole"
    assert statuses(marks["untouched"]) == expected.split()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("three_squares", "have (x - y)^2 >= 0 have (y - z)^2 >= 0 have (z - x)^2 >= 0"),
        ("or_grows", "calc a1 + a2 - a1*a2 <= b1 + a2 - b1*a2 <= b1 + b2 - b1*b2"),
        (
            "ratios_chain",
            """have K*b <= K*K*c have a <= K^2*c have a*b <= K^2*c*b
            have K^2*c*b <= K^3*c^2""",
        ),
        (
            "or_two",
            """have a1*(1 - a2) <= K*b1*(1 - a2) have a2*(1 - b1) <= K*b2*(1 - b1)
            have (K - 1)*a2*b1 >= 0""",
        ),
        ("distances_add", "calc a <= exp(s)*b <= exp(s + t)*c <= exp(D)*c"),
    ],
)
def test_other_stepwise_answers_get_the_mark(write, name, steps):
    statement = re.search(rf"^exercise {name} .*?(?=^proof)", SOLUTIONS, re.S | re.M)[0]
    answer = write(f"{statement} proof {steps} qed")
    (row,) = mf.mark(answer, against=COURSE / "sheet.proof", timeout=PATIENCE)
    assert (row[name].status, row[name].changed) == ("ok", [])


@pytest.mark.slow
def test_no_exercise_of_the_course_falls_to_one_step(write):
    write(PROOF.sub(TRIVIAL, SOLUTIONS), "in/padded.proof")
    write(PROOF.sub("proof qed", SOLUTIONS), "in/empty.proof")
    for row in mf.mark("in", against=COURSE / "sheet.proof", timeout=PATIENCE):
        proofs = [each for each in row.marks if each.result.expected is None]
        assert [each.status for each in proofs] == ["limit"] * 9

"""Each quick fix gives text that reads, and each repair gives text that is proved."""

import pytest
from documents import read

import metricfair_sym as mf
from metricfair_sym.checking.results import Result, StepResult
from metricfair_sym.editor.fixes import fixes
from metricfair_sym.editor.script import ScannedFile

HEAD = "lemma t\n  fix x y : real, n : nat\n  assume a: x >= 1\n  assume y >= x\n"


def applied(text, fix):
    script = ScannedFile("", text)
    for start, end, new in sorted(fix.edits, reverse=True):
        text = text[: script.offset(*start[1:3])] + new + text[script.offset(*end[1:3]) :]
    return text


def checked(text, path):
    path.write_text(text, "utf-8")
    document = read(text, path)
    if not document.errors:
        results = mf.check(path, timeout=60).results
        document.results = dict(zip(document.module.results, results, strict=True))
    return document


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "title"),
    [
        ("have 1 < x", "Change < to <="),
        ("have b: (if x = 0 then 1 else x) = 1", "Change = to >="),
        ("calc 0 < 1 by a < x by a <= y", "Change < to <="),
        ("have y >= 1 by a  # so", "Add h1 after by"),
        ("have b: y >= x\nhave y >= 1 by b", "Add a after by"),
        ("calc 0 <= 1 <= y by a <= y + 1 by a", "Add h1 after by"),
        ("obtain z with z = y and z >= 1 by a", "Add h1 after by"),
        ("have larger: x > 0\nhave x >= 0 by largr", "Change to larger"),
        ("have sqr(x) >= 0", "Change to sqrt"),
        ("have factorial(0) = 1", 'Add import "probability"'),
        ("have 2x >= 2", "Insert *"),
        ("have x (y + 1) >= 0", "Insert *"),
        ("have (x + 1)(y + 1) >= 0", "Insert *"),
    ],
)
def test_a_repair_is_proved(steps, title, tmp_path):
    text = f"# About t.\n{HEAD}  show x >= 0\nproof\n{steps}\nqed\n"
    [fix] = fixes(checked(text, tmp_path / "a.proof"), 1, 99)
    assert fix.title == title
    [result] = checked(applied(text, fix), tmp_path / "b.proof").results.values()
    assert (result.verdict, result.lemma.comment) == ("proved", "About t.")


ANYWHERE = [
    "have each: forall i in 1..n: i >= 0",
    '# nearly applies; needs import "counting"\nhave x >= 0   by pascal',
    "induction n",
    "case x >= 2\ncase not x >= 2",
    "have x >= 0   by method squares",
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("goal", "proposed"),
    [
        ("x >= 0", ANYWHERE),
        ("forall y: y^2 >= 0", ["fix y"]),
        ("x > 0 and (forall z: z^2 >= 0)", ["fix z"]),
        ("exists z: z > x", ["take z   # put a value of `real`"]),
        ("x > 2 -> y > 2", ["suppose x > 2"]),
    ],
)
@pytest.mark.parametrize(
    "rest",
    [
        "show {}  # why\nexpect proved",
        "show {} proof have each: true qed",
        "show true\nproof\n  have {}\nqed",
        "show true\nproof\n  have {} by a  # why\nqed",
        "show {}\nproof\n  case x > 3\n    have true proof qed\n  case x <= 3\nqed",
        "show {}\nproof\n  induction n\nqed",
        "show {}\nproof\n  induction n\n  base\n    have true\nqed",
    ],
)
def test_a_next_step_reads_wherever_it_is_proposed(goal, proposed, rest):
    proposed = [each for each in proposed if each not in rest]  # no second induction on `n`
    assert_each_reads(HEAD + rest.format(goal), proposed)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["calc 0 <= 1 <= x by a <= y", "obtain z with z > x by a"])
def test_a_next_step_for_a_link_or_an_obtain_goes_above_it(step):
    assert_each_reads(f"{HEAD}show true proof\n  {step}\nqed", ANYWHERE, ("link", "obtain"))


@pytest.mark.slow
def test_the_advice_on_a_stuck_search_can_be_applied(first_question_fails, tmp_path):
    text = """lemma a fix n : nat, a b : 1..n -> prob
      show sum(i in 1..n: a(i)*b(i)) <= sum(j in 1..n: a(j))"""
    texts = [applied(text, fix) for fix in fixes(checked(text, tmp_path / "a.proof"), 1, 1)]
    assert [read(each).errors for each in texts] == [[], [], []]
    [result] = checked(texts[0], tmp_path / "b.proof").results.values()
    assert result.verdict == "proved"


def assert_each_reads(text, proposed, kinds=("have", "qed")):
    document = read(text)
    [lemma] = document.module.results
    claims = [*lemma.proof.claims()] if lemma.proof else []
    claims = [each for each in claims if each.kind in kinds and each.fact.formula.args]
    parts = [StepResult(c.fact.place, "unknown", claim=c, next_steps=proposed) for c in claims]
    document.results[lemma] = Result(lemma, parts=parts, next_steps=proposed)
    found = fixes(document, 1, 99)
    assert len(found) == len(proposed) * max(1, len(claims))
    for fix in found:
        assert read(applied(text, fix)).errors == [], applied(text, fix)

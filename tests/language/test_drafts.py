"""Reading and checking the marked displays of a LaTeX draft."""

from pathlib import Path

import pytest
from support import ROOT, python

import metricfair_sym as mf
from metricfair_sym.checking.watch import Watch
from metricfair_sym.kernel.printing import show
from metricfair_sym.language.modules import Loader, proof_files
from metricfair_sym.language.source import Source

FIX = "% metricfair: fix a b c : real\n"


def read(text):
    return Loader().read(Source("draft.tex", text), Path("draft.tex"))


def links(text):
    module = read(text)
    assert not module.unread
    claims = [claim for each in module.results for claim in each.proof.claims()]
    return [show(each.fact.formula) for each in claims if each.kind == "link"]


def align(rows):
    return f"{FIX}\\begin{{align}}{rows}\\end{{align}}"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (r"a &= b \label{x} \\[2pt] &\le c \nonumber .", ["a = b", "b <= c"]),
        (r"a &= b \\ &\quad + c \\ &< 1,", ["a = b + c", "b + c < 1"]),
        (r"a &= b \\ -c &= 1", ["a = b", "-c = 1"]),
        (r"a &= b \\ &\quad - c \le 1", ["a = b - c", "b - c <= 1"]),
        (r"a \le b \quad \text{as long as $c > 0$ and $b > 0$}", ["c > 0 and b > 0 -> a <= b"]),
        (r"a ={}& b + {} \\ & c", ["a = b + c"]),
        (r"a &= b, \\ c &> 1", ["a = b", "c > 1"]),
        (r"a &= b & c &= 1", ["a = b", "c = 1"]),
        (r"a &=& b \\ &\le& c", ["a = b", "b <= c"]),
        (r"a = b \quad\text{and}\quad c = 1", ["a = b", "c = 1"]),
        (r"a &= b && \text{since $a > 0$} \\ \intertext{and so} &= c", ["a = b", "b = c"]),
        (
            r"\begin{split} a &= 2\left(b \right. \\ &\left. + c\right) \end{split}",
            ["a = 2*(b + c)"],
        ),
        (r"a \le b \quad \text{if } c > 0.", ["c > 0 -> a <= b"]),
        (r"a \le b \quad \text{for all $c > 0$.}", ["c > 0 -> a <= b"]),
        (r"a \le b \qquad (c > 0)", ["c > 0 -> a <= b"]),
        (r"a &\stackrel{(i)}{\le} b \tag{1}", ["a <= b"]),
        (r"a \le b \quad \text{if } c > 0 \text{ or } b > 0", ["c > 0 or b > 0 -> a <= b"]),
        (r"a \le i, \quad i = 1, \dots, 5", ["forall i in 1..5: a <= i"]),
        (r"a \le c \quad \forall c \in [5]", ["(c : 1..5) -> a <= c"]),
        (r"a \le x \quad \forall x > 0", ["forall x in real: x > 0 -> a <= x"]),
        (r"a \le 1\,500 \qquad (2.1)", ["a <= 1500"]),
        (
            r"a = \left\{\begin{array}{ll} b & c > 0 \\ 0 & \mbox{else} \end{array}\right. \le 1",
            ["a = (if c > 0 then b else 0)", "(if c > 0 then b else 0) <= 1"],
        ),
        (r"a < b \iff b > a", ["a < b <-> b > a"]),
        ("a &= b % + 1\n + c", ["a = b + c"]),
    ],
)
def test_rows_become_links(rows, expected):
    assert links(align(rows)) == expected


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (r"a \le b, \quad c > 0", "may be a condition"),
        (r"a \le b \quad \text{for large } c", "may be a condition"),
        (r"a &\le b \\ &\le c && \text{if } a > 0", "whole display"),
        (r"& a = b \\ & -c = 1", "may continue"),
        (r"a \le b \quad \text{($a$ an integer)}", "may be a condition"),
        (r"a \le b \quad \text{by convexity, if } c > 0", "may be a condition"),
        (r"a \le b \quad \text{as } c \to \infty", "may be a condition"),
        (r"a \le b \quad \text{from } c = 3 \text{ on}", "may be a condition"),
        (r"a \le b \quad \text{by Jensen, for small } c", "may be a condition"),
        (r"a \le b \tag{for large $c$}", "may be a condition"),
        (r"a &\le b \\ \intertext{and if $b$ is positive,} &\le 2b", "may be a condition"),
        (r"a > \pi \quad \text{if } \pi < b", "not declared"),
        (r"a \le x \quad \forall x, c > 0", "`x`"),
        (r"a &= b \\ & c", "no relation"),
        (r"&= b", "each side"),
        (r"0 < a, b < 1", "comma"),
    ],
)
def test_what_is_unclear_is_refused_and_the_next_display_is_read(rows, cause):
    module = read(align(rows) + "\n" + align("a = a"))
    assert [(cause in each.cause, each.place.line) for each in module.unread] == [(True, 2)]
    assert len(module.results) == 1


@pytest.mark.parametrize(
    ("preamble", "formula", "expected"),
    [
        (r"\newcommand{\f}[2][2]{#1 #2}", r"\f{a} = \f[3]b", "2*a = 3*b"),
        (r"\newcommand\s{a}\renewcommand\s{b}{\def\s{c}}", r"\s = 1", "b = 1"),
        (r"\def\s{a+b}", r"\frac\s2 = 2\s", "(a + b)/2 = 2*a + b"),
        (
            r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}",
            r"\abs*{a} = \abs[\big]{b}",
            "abs(a) = abs(b)",
        ),
        (r"\DeclareMathOperator{\Exp}{exp}", r"\Exp(a) > 0", "exp(a) > 0"),
        (r"\let\old\le \renewcommand{\le}{\ge}", r"a \old b", "a <= b"),
        (r"\newif\ifx \xtrue \ifx \def\s{a} \else \def\s{b} \fi", r"\s = 1", "a = 1"),
    ],
)
def test_macros(preamble, formula, expected):
    assert links(f"{preamble}\n{FIX}$${formula}$$") == [expected]


@pytest.mark.parametrize(
    "preamble", [r"\def\s{\s}", r"\def\s{a\s\s}", r"\edef\s{a}", r"\ifnum1=1 \def\s{a}\fi"]
)
def test_a_macro_that_cannot_be_followed_is_refused_where_it_is_used(preamble):
    module = read(f"{preamble}\n{FIX}\\[ \\s = 1 \\]\n{FIX}\\[ a = a \\]")
    assert ([each.place.line for each in module.unread], len(module.results)) == ([3], 1)


def test_a_declared_divergence_takes_its_arguments_round_a_double_bar():
    text = "% metricfair: fix a b : real, D : real -> real -> real\n$$D(a \\| b) \\ge 0$$"
    assert links(text) == ["D(a, b) >= 0"]


def test_hidden_text_is_not_read():
    shown = FIX + "\\[ a = 1 \\]\n"
    hidden = f"\\iffalse\n{shown}\\fi \\begin{{verbatim}}\n{shown}\\end{{verbatim}} \\verb|$$|"
    assert links(f"{hidden} $a$$b$ \n{shown}\\end{{document}}\n{shown}") == ["a = 1"]


def test_a_context_serves_each_display_up_to_its_end():
    module = read(
        '% metricfair: import "counting"\n% metricfair: begin\n% metricfair: fix n : nat\n\n'
        "\\[ n! > 0 \\]\n% metricfair: skip\n\\[ n \\]\n\\[ n = n \\]\n% metricfair: end\n\\[ n \\]"
    )
    assert [each.name for each in module.results] == ["display_5", "display_8"]
    assert [each.line for each in module.unmarked] == [7, 10]


@pytest.mark.parametrize("text", [FIX, "% metricfair: begin", "% metricfair: fixx a\n\\[a=a\\]"])
def test_a_misplaced_mark_is_reported(text):
    assert [each.place.line for each in read(text).unread] == [1]


@pytest.mark.slow
def test_a_slip_is_found_at_its_line_in_an_input(tmp_path):
    part = align("\n(a + b)^2 &= a^2 + \\two ab + b^2 \\\\\n&= a^2 + b^2 \\\\\n&\\ge 0\n")
    (tmp_path / "part.tex").write_text(part, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "main.tex").write_text("\\def\\two{2}\\input{part} \\[ x \\]")
    (tmp_path / "plain.tex").write_text("\\[ x \\]")
    assert proof_files([tmp_path]) == [tmp_path / "main.tex"]
    report = mf.check(tmp_path, timeout=60)
    verdicts = [(Path(s.place.file).name, s.line, s.verdict) for s in report[0].steps]
    assert verdicts == [
        ("part.tex", 3, "proved"),
        ("part.tex", 4, "refuted"),
        ("part.tex", 5, "proved"),
    ]
    assert (report.exit_code, len(report.to_json()["unmarked"])) == (1, 1)
    assert (tmp_path / "main.tex.cert.json").exists()
    with pytest.raises(mf.InputError, match="nothing is checked"):
        mf.check(tmp_path / "plain.tex")


@pytest.mark.slow
def test_a_display_that_is_not_read_never_passes(tmp_path):
    (tmp_path / "a.tex").write_text(align("a = a") + "\n" + align(r"a \approx b"))
    report = mf.check(tmp_path / "a.tex", save=False)
    assert (report[0].verdict, report.exit_code) == ("proved", 2)


@pytest.mark.slow
def test_a_watch_sees_an_input_change(tmp_path):
    (tmp_path / "main.tex").write_text("\\input{part}")
    (tmp_path / "part.tex").write_text(align("a = a"))
    watch = Watch([tmp_path / "main.tex"], timeout=60, fresh=False, save=False)
    assert (watch.check().exit_code, watch.changed()) == (0, False)
    (tmp_path / "part.tex").write_text(align("a = a + 1"))
    assert (watch.changed(), watch.check().exit_code) == (True, 1)


@pytest.mark.slow
def test_pytest_runs_each_display_and_fails_one_that_is_not_read(tmp_path):
    (tmp_path / "a.tex").write_text(align("a = a") + "\n" + align(r"a \approx b"))
    (tmp_path / "plain.tex").write_text("\\[ x \\]")
    assert "1 failed, 1 passed" in python("-m", "pytest", "-q", tmp_path).stdout


def test_inputs_in_a_circle_are_refused(tmp_path):
    (tmp_path / "a.tex").write_text("\\input{a}")
    with pytest.raises(mf.InputError, match="circle"):
        mf.check(tmp_path / "a.tex")


@pytest.mark.slow
def test_the_example_has_one_false_link():
    report = mf.check(ROOT / "proofs" / "examples" / "section_3_2.tex", save=False)
    (slip,) = [step for result in report for step in result.steps if step.verdict != "proved"]
    assert (slip.verdict, report.exit_code) == ("refuted", 0)
    assert slip.place.text.strip().startswith(r"\beta_1 \cdot \alpha &=")

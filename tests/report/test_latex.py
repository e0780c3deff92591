"""The LaTeX of an explanation is truthful, and compiles."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import PATIENCE, hostile_proof

import metricfair_sym as mf
from metricfair_sym.report.latex_text import text

needs_pdflatex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="pdflatex is not installed"
)


def document(*paths, **options):
    explanation = mf.explain(*paths, latex="out.tex", timeout=PATIENCE, **options)
    return explanation, Path("out.tex").read_text("ascii")


def body_of(*paths, **options):
    return document(*paths, **options)[1].partition(r"\begin{document}")[2]


def compiles_within_the_page():
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    run = subprocess.run(["pdflatex", *options, "out.tex"], capture_output=True, timeout=PATIENCE)
    log = Path("out.log").read_text("latin-1")
    assert run.returncode == 0, log[-2000:]
    assert "Missing character" not in log
    assert all(float(each) < 20 for each in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))


@pytest.mark.slow
@needs_pdflatex
@pytest.mark.parametrize("detail", [False, True])
def test_the_whole_paper_compiles(detail):
    explanation, source = document(detail=detail)
    assert source.count(r"\begin{proof}") == sum(
        each.verdict == "proved" for each in (*explanation, *explanation.library)
    )
    compiles_within_the_page()


def test_only_what_is_proved_is_a_theorem(write):
    path = write("""
        theorem holds show 1 < 2
        theorem fails show 2 < 1
        theorem empty fix x : real assume x < x show x = 1
        theorem valueless fix x : real show x/x = 1
        theorem slips show 1 < 2 proof have 3 < 2 qed
        theorem unfinished show 1 < 2 proof hole qed
    """)
    body = body_of(path)
    assert body.count(r"\begin{theorem}") == body.count(r"\begin{proof}") == 1
    assert re.findall(r"\\paragraph\{(.*?)\}", body) == [
        "False statement",
        "Vacuous statement",
        "Statement with no value",
        "Statement with a flawed proof",
        "Unproved statement",
    ]
    body = body_of(path, detail=True)
    environments = "theorem proof refuted vacuous undefined-claim flawed unproved".split()
    assert re.findall(r"\\begin\{(.*?)\}", body) == environments


def test_commands_in_text_are_escaped():
    assert text(r"\input{x} 5% & é") == r"\texttt{\char92}input\{x\} 5\% \& \'{e}"


@pytest.mark.slow
@needs_pdflatex
@pytest.mark.parametrize("detail", [False, True])
def test_odd_text_and_long_formulas_compile(write, detail):
    long = " + ".join(f"x^{2 * n}" for n in range(1, 25))
    wide = f"lemma wide fix x : real show sqrt({long})/(1 + {long}) >= 1"
    source = document(write(hostile_proof() + wide * detail), necessity=True, detail=detail)[1]
    assert r"\input" not in source
    compiles_within_the_page()


CALCULATION = """
    lemma gap "A gap"
      fix a b : real
      let s = a + b
      assume order: a <= b
      show s <= 2*b
      proof
        let t = b - a
        calc s = 2*b - t
          <= 2*b by order
      qed
"""


def test_a_calculation_is_an_align_in_the_names_of_its_author(write):
    assert (
        body_of(write(CALCULATION)).split()
        == r"""
        \begin{lemma}[A gap]
        Fix $a$, $b$ in $\mathbb{R}$. Write $s := a + b$. Assume $a \le b$ (order).
        Then $s \le 2 b$.
        \end{lemma}
        \begin{proof}
        Write $t := b - a$.
        \begin{align*}
          s &= 2 b - t \\
          &\le 2 b \qquad\text{by (order)}
        \end{align*}
        \end{proof}
        \end{document}
    """.split()
    )


def test_a_false_link_is_marked(write):
    body = body_of(write(CALCULATION.replace("2*b - t", "2*b - 2*t")))
    assert [row.strip() for row in body.splitlines() if "[false]" in row] == [
        r"s &= 2 b - 2 t \qquad\text{\textbf{[false]}} \\"
    ]
    assert "Counterexample" in body
    assert r"\begin{proof}" not in body


@pytest.mark.parametrize("detail", [False, True])
def test_a_document_is_replaced_until_someone_writes_in_it(write, detail):
    path = write(CALCULATION)
    document(path, detail=not detail)
    paper = document(path, detail=detail)[1].replace(r"\end{doc", "My words.\n\\end{doc")
    Path("out.tex").write_text(paper)
    with pytest.raises(mf.InputError, match="the file exists"):
        document(path, detail=detail)
    assert Path("out.tex").read_text() == paper

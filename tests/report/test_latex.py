"""The LaTeX of an explanation is truthful, and compiles."""

import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support import PATIENCE, hostile_proof

import metricfair_sym as mf
from metricfair_sym.report.latex import text

needs_pdflatex = pytest.mark.skipif(
    not shutil.which("pdflatex"), reason="pdflatex is not installed"
)


def document(*paths, **options):
    explanation = mf.explain(*paths, latex="out.tex", timeout=PATIENCE, **options)
    return explanation, Path("out.tex").read_text("ascii")


def compiles_within_the_page():
    options = ["-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    run = subprocess.run(["pdflatex", *options, "out.tex"], capture_output=True, timeout=PATIENCE)
    log = Path("out.log").read_text("latin-1")
    assert run.returncode == 0, log[-2000:]
    assert "Missing character" not in log
    assert all(float(each) < 20 for each in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))


@pytest.mark.slow
@needs_pdflatex
def test_the_whole_paper_compiles():
    explanation, source = document()
    assert source.count(r"\begin{proof}") == Counter(r.verdict for r in explanation)["proved"]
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
    body = document(path)[1].partition(r"\begin{document}")[2]
    environments = "theorem proof refuted vacuous undefined-claim flawed unproved".split()
    assert re.findall(r"\\begin\{(.*?)\}", body) == environments


def test_commands_in_text_are_escaped():
    assert text(r"\input{x} 5% & é") == r"\texttt{\char92}input\{x\} 5\% \& \'{e}"


@pytest.mark.slow
@needs_pdflatex
def test_odd_text_and_long_formulas_compile(write):
    long = " + ".join(f"x^{2 * n}" for n in range(1, 25))
    wide = f"lemma wide fix x : real show sqrt({long})/(1 + {long}) >= 1"
    source = document(write(hostile_proof() + wide), necessity=True)[1]
    assert r"\input" not in source
    compiles_within_the_page()

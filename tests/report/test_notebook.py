"""Results show themselves in Jupyter."""

import html
import re
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient
from support import PATIENCE, ROOT, hostile_proof

import metricfair_sym as mf
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.report.fallback import with_fallback
from metricfair_sym.report.mathml import math_element
from metricfair_sym.report.typeset import reading_row

KEPT_TAGS = "code details div h4 li p pre small strong summary table td tr ul".split()


def sanitised(fragment):
    """As in an untrusted notebook: a tag that is not allowed goes, and the text in it stays."""
    kept = re.sub(r"</?(\w+)[^>]*>", lambda tag: tag[0] * (tag[1] in KEPT_TAGS), fragment)
    return html.unescape(kept).replace("\xa0", " ")


@pytest.mark.slow
def test_the_example_notebook_runs_and_each_cell_renders(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=PATIENCE).execute()
    shown = [c.outputs[-1].data["text/html"] for c in notebook.cells if c.cell_type == "code"]
    expected = ["proved", "undefined", "1/4", "d_A + d_B", "blue", "flawed", "as expected"]
    assert [word for word, cell in zip(expected, shown, strict=True) if word not in cell] == []
    assert "<math" in shown[0]


def test_text_stays_text(write):
    explanation = mf.explain(write(hostile_proof()), timeout=PATIENCE)
    for each in explanation, explanation[0], explanation.report, explanation.report[0]:
        root = ElementTree.fromstring(each._repr_html_())
        assert root.find(".//script") is None
        assert "<script>alert(1)</script>" in "".join(root.itertext())


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("x^2/(1+x^2) <= sqrt(2)", "x^2/(1 + x^2) ≤ sqrt(2)"),
        ("a/(b/c) = (a/b)/c", "a/(b/c) = (a/b)/c"),
        ("1/2*x = 1/(2*x)", "1/2⋅x = 1/(2⋅x)"),
        ("2^(n+1) = (2^n)^m + 2^(n^m)", "2^(n + 1) = (2^n)^m + 2^(n^m)"),
        ("x^(1/2) = -x^-1", "x^(1/2) = −x^(−1)"),
        ("a*b = ab*2", "a⋅b = ab⋅2"),
        ("d_A'^2 < exp(x*y)", "d_A′^2 < e^(x⋅y)"),
        ("sqrt(x + 1)*y > abs(x/y)", "sqrt(x + 1)⋅y > |x/y|"),
        ("sum(i in 1..3: i^2) = 14", "∑_(i = 1)^3 i^2 = 14"),
        ("(if x < 0 then 1 else 2) > 0", "({1 if x < 0; 2 otherwise}) > 0"),
    ],
)
def test_a_formula_reads_correctly_without_its_tags(claim, text):
    row = reading_row(ClaimReader().read(claim, "claim"))
    shown = with_fallback(row)
    assert sanitised(shown) == text
    visible = re.sub(r'<mtext style="display: none">[^<]*</mtext>', "", shown)
    assert sanitised(visible) == sanitised(math_element(row))


def test_each_object_reads_correctly_in_an_untrusted_notebook(write):
    claim, text = "x^2/(1+x^2) <= sqrt(2)", "x^2/(1 + x^2) ≤ sqrt(2)"
    source = f"lemma small\n  fix x : real\n  show {claim}\n"
    explanation = mf.explain(write(source), timeout=PATIENCE)
    for each in explanation, explanation[0], explanation.report, explanation.report[0]:
        assert text in sanitised(each._repr_html_())
    best = mf.best("c", "x*(1 - x) <= c", timeout=PATIENCE)
    assert ">1/4</p>" in sanitised(best._repr_html_())
    both = mf.compose("A & B", notion="additive", distances={"A": "1/2"}, timeout=PATIENCE)
    assert ">1 − 1/2⋅(1 − d_B)</p>" in sanitised(both._repr_html_())

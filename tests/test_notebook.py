"""Results show themselves in Jupyter."""

from xml.etree import ElementTree

import nbformat
from nbclient import NotebookClient
from support import PATIENCE, ROOT, hostile_proof

import metricfair_sym as mf


def test_the_example_notebook_runs_and_each_cell_renders(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "docs" / "example.ipynb", as_version=4)
    NotebookClient(notebook, timeout=PATIENCE).execute()
    shown = [c.outputs[-1].data["text/html"] for c in notebook.cells if c.cell_type == "code"]
    expected = ["proved", "undefined", "1/4", "d_A + d_B", "blue", "flawed", "as expected"]
    assert [word for word, html in zip(expected, shown, strict=True) if word not in html] == []
    assert "<math" in shown[0]


def test_text_stays_text(write):
    explanation = mf.explain(write(hostile_proof()), timeout=PATIENCE)
    for each in explanation, explanation[0], explanation.report, explanation.report[0]:
        root = ElementTree.fromstring(each._repr_html_())
        assert root.find(".//script") is None
        assert "<script>alert(1)</script>" in "".join(root.itertext())

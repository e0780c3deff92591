"""Proof files and certificates of format 1, which every later release must open.

The files in `format_1` are never rewritten, and nor is what `recorded.json` says of them.
A new rule or construct gets a new sample beside them.
"""

import json
import shutil
from pathlib import Path

import pytest
from support import PATIENCE, ROOT

import metricfair_sym as mf
from metricfair_sym.kernel.axioms import AXIOMS
from metricfair_sym.kernel.rules import RULES
from metricfair_sym.kernel.theorems import VERDICTS

SAMPLES = ROOT / "tests" / "format_1"
RECORDED = json.loads((SAMPLES / "recorded.json").read_text(encoding="utf-8"))


@pytest.fixture
def copies():
    """Checking a proof file may refresh the certificate beside it."""
    return shutil.copytree(SAMPLES, Path("samples"))


def test_every_sample_is_recorded():
    names = {*RECORDED["certificates"], *RECORDED["proofs"], "recorded.json"}
    assert {path.name for path in SAMPLES.iterdir()} == names


@pytest.mark.parametrize("name", RECORDED["certificates"])
def test_the_certificate_establishes_what_it_did(name):
    verification, recorded = mf.verify(SAMPLES / name), RECORDED["certificates"][name]
    assert verification.errors == []
    for result, then in zip(verification.to_json()["results"], recorded, strict=True):
        assert {key: result[key] for key in then} == then


@pytest.mark.parametrize("name", RECORDED["proofs"])
def test_the_proof_file_has_the_verdicts_that_it_had(name, copies):
    report = mf.check(copies / name, timeout=PATIENCE)
    assert {each.name: [each.verdict, each.statement] for each in report} == (
        RECORDED["proofs"][name]
    )


def test_the_answers_get_full_marks(copies):
    [row] = mf.mark(copies / "answers.proof", against=copies / "sheet.proof", timeout=PATIENCE)
    assert [each.mark for each in row.marks] == [1, 1]


def test_the_samples_use_every_rule_axiom_verdict_and_metric():
    files = [json.loads((SAMPLES / name).read_bytes()) for name in RECORDED["certificates"]]
    results = [result for file in files for result in file["results"]]
    steps = [step for result in results for step in result["proof"]]
    assert {step[0] for step in steps} == set(RULES)
    assert {step[1] for step in steps if step[0] == "axiom"} == set(AXIOMS)
    assert {result["verdict"] for result in results} == set(VERDICTS)
    metrics = {each["metric"] for file in files for each in file.get("transports", [])}
    assert metrics == {"l1", "linf", "matrix"}

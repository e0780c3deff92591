"""Each result in `examples/` has the verdict that it expects, with a certificate that stands."""

import re
from functools import cache

import pytest
from support import EXAMPLES, PATIENCE, verdicts

import metricfair_sym as mf

FILES = sorted(path.name for path in EXAMPLES.glob("*.proof"))
RESULT = re.compile(r"^(?:lemma|theorem|corollary|proposition|example|exercise) (\w+)", re.M)


@cache
def report(file):
    return mf.check(EXAMPLES / file, timeout=PATIENCE, save=False, fresh=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "name"),
    [(f, name) for f in FILES for name in RESULT.findall((EXAMPLES / f).read_text("utf-8"))],
)
def test_verdict(file, name):
    result = report(file)[name]
    assert result.verdict == (result.expected or "proved"), result.to_json(located=True)


@pytest.mark.slow
@pytest.mark.parametrize("file", FILES)
def test_one_certificate_holds_all_that_was_established(file):
    report(file).save_certificate("all.json")
    verification = mf.verify("all.json")
    assert verification.valid
    certified = {(each.name, each.verdict, each.statement) for each in verification.results}
    decided = [each for each in report(file) if each.verdict != "flawed"]
    assert {(each.name, each.verdict, each.statement) for each in decided} <= certified


def test_each_have_and_link_is_a_step():
    steps = report("interface.proof")["or_two"].steps
    assert [step.place.text.split()[0] for step in steps] == ["have", "=", "<=", "<=", "<="]
    assert verdicts(steps) == ["proved"] * 5


@pytest.mark.slow
def test_a_false_statement_about_every_k_has_a_small_finite_model():
    results = report("unhinted.proof")
    assert results["union_reversed"].counterexample["k"] == 2
    assert results["false_at_three"].counterexample == {"n": 3}
    values = results["false_for_large_k"].counterexample
    assert sum(values["p"](i) for i in range(1, values["k"] + 1)) > 7


def test_a_counterexample_about_classifiers_has_two_individuals():
    data = report("interface.proof")["additive_and_max"].to_json()
    assert len(data["individuals"]) == 2
    assert list(data["counterexample"]) == ["C1", "C2", "d1", "d2"]


def test_supplied_values_are_the_ones_reported():
    assert report("constructs.proof")["supplied_values_with_a_proof"].counterexample == {"x": 5}


def test_titles_and_sections_are_kept():
    data = report("constructs.proof")[0].to_json(located=True)
    assert (data["title"], data["section"]) == ('A "title"', "Statements")

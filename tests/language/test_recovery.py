"""A fault in one item leaves the others as they are."""

import json
from pathlib import Path

import pytest

import metricfair_sym as mf
from metricfair_sym.errors import InputError
from metricfair_sym.language.modules import Loader, library
from metricfair_sym.language.source import Source

FIRST = "lemma first fix x : real show x^2 >= 0"
LAST = "lemma last fix y : real show y^2 + 1 > 0"


def read(*lines, gap="\n"):
    return Loader().read(Source("mine", gap.join(lines)), Path("mine.proof"))


def names(module):
    return [each.name for each in module.results]


@pytest.mark.parametrize("gap", ["\n", " "])
@pytest.mark.parametrize(
    "broken",
    [
        "lemma b show (1 > 0",
        "lemma b show 1 > 0 proof have 2 > 0",
        "lemma b show 1 > 0 proof have 2 >",
        "lemma b show 1 > 0 proof have 2 > 0 by",
        "lemma b show $1 > 0",
        "lemma b fix u",
        "lemma b show z > 0",
        "lemma b show 1",
        "lemma",
        "def f(x) =",
        'import "nowhere"',
    ],
)
def test_one_fault_is_reported_once(broken, gap):
    module = read(FIRST, broken, LAST, gap=gap)
    assert [r.statement for r in module.results] == [r.statement for r in read(FIRST, LAST).results]
    [error] = module.errors
    assert error.place.line == (2 if gap == "\n" else 1)


def test_a_misspelt_first_word_spares_the_result_before():
    assert names(read(FIRST, "lema b show 1 > 0", LAST)) == ["first", "last"]


def test_the_first_words_may_be_names():
    assert len(read("lemma a fix example : real show example > 0 +", LAST).errors) == 1
    assert names(read("lemma a fix example : real show example = example", LAST)) == ["a", "last"]


def test_a_library_lemma_does_not_stand_in_for_a_broken_one():
    name = next(iter(library().lemmas))
    module = read(f"lemma {name} show (", f"lemma c show true proof have true by {name} qed", LAST)
    assert names(module) == ["last"]
    assert f"rests on `{name}` (line 1)" in module.errors[1].cause


def test_what_uses_a_broken_definition_rests_on_it():
    module = read("def e = (", "def g = e^2", "lemma c show g > 0", LAST)
    assert names(module) == ["last"]
    assert "rests on `g`" in module.errors[2].cause


@pytest.mark.parametrize(
    "line", ["allow", "allow nonsense", "alow ring", "cite nothing", "lemma b fix allow ring"]
)
def test_broken_limits_are_not_lifted(line):
    assert names(read(FIRST, line, LAST)) == ["first"]


def test_places_follow_inserted_lines():
    text = "lemma a fix x : real\nassume x > 1 show x > 0 proof\n  have x > 1/2\nqed"
    for above in 0, 3:
        [lemma] = read("\n" * above + text).results
        step = next(lemma.proof.claims())
        assert step.fact.place[1:] == (above + 3, 3, "  have x > 1/2")
        assert step.scope.facts[0] is lemma.scope.facts[0]


@pytest.mark.slow
def test_check_raises_with_the_report_and_keeps_the_certificate(tmp_path):
    path, stored = tmp_path / "a.proof", tmp_path / "a.cert.json"
    path.write_text(f"{FIRST}\n{LAST}")
    mf.check(path)
    path.write_text(f"{FIRST} +\n{LAST}\nlemma more show 2 > 1")
    with pytest.raises(InputError) as raised:
        mf.check(path)
    report = raised.value.result
    assert (report.exit_code, report["last"].verdict) == (2, "proved")
    assert report.to_json()["line"] == report.to_json()["errors"][0]["line"] == 1
    assert '"first"' in json.dumps(json.loads(stored.read_text()))


def test_reading_again_follows_changes_to_what_a_result_uses():
    user = "lemma b show c > 0 proof have c > 0 by a qed"
    for value, claim in (1, "c > 0"), (2, "c > 0"), (2, "c > 1"), (2, "c > 1"):
        text = f"def c = {value}\nlemma a show {claim}\n{user}"
        cited, citing = read(text).results
        assert citing.statement is Loader().read(Source("mine", text)).results[1].statement
        assert next(citing.proof.claims()).by[0].source is cited
    assert names(read("def c = 2", "lemma a show c >", user)) == []


def test_a_name_from_a_broken_import_rests_on_it():
    module = read('import "nowhere"', "lemma a show c > 0", LAST)
    assert names(module) == ["last"]
    assert "rests on an import" in module.errors[1].cause

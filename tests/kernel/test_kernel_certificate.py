"""A certificate is read back as written, and a damaged one is rejected with the reason."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from kernel_builders import P, doubling, every, real, rejected, statement, step, t, x

import metricfair_sym
from metricfair_sym.kernel.certificate import Certificate
from metricfair_sym.kernel.limits import MAX_ARITY, Rejected
from metricfair_sym.kernel.terms import ZERO, apply
from metricfair_sym.kernel.theorems import Model
from metricfair_sym.kernel.verify import verify_files
from metricfair_sym.tactics.writer import Writer

LEMMA, USE, REFUTATION = range(3)


def written():
    lemma, writer = doubling(), Writer()
    cited = step("lemma", lemma.statement, [x])
    writer.add("lemma", "proved", lemma.statement, lemma.proof, Model(), supporting=True)
    writer.add("use", "proved", lemma.statement, step("logic", cited.clause, [cited]), Model())
    positive, proof = statement(t("lt", 0, x), {x: real}), step("interval", t("le", 0, 0), 5, [])
    writer.add("positive", "refuted", positive, proof, Model((), (ZERO,)))
    return writer.text()


@pytest.fixture
def data():
    return json.loads(written())


@pytest.fixture
def verify(tmp_path):
    def run(content):
        path = tmp_path / "a.cert.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return verify_files([path])

    return run


@pytest.fixture
def error(verify):
    def run(content):
        verification = verify(content)
        assert (verification.valid, verification.results) == (False, [])
        return verification.errors[0]

    return run


def put(data, path, value):
    for key in path[:-1]:
        data = data[key]
    data[path[-1]] = value


def test_a_valid_certificate_is_reported_in_the_kernels_words(verify):
    assert list(verify(written().encode()).lines()) == [
        "use: proved",
        "  fix x : real",
        "  assume 1 <= x",
        "  show 2 <= 2*x",
        "positive: refuted",
        "  fix x : real",
        "  show 0 < x",
        "  at x = 0",
        "valid: 2 stated and 1 supporting",
    ]


def test_terms_are_read_back_as_the_same_objects():
    assert Certificate(written()).entries[USE].statement is doubling().statement


def test_a_verification_has_no_truth_value(verify, data):
    with pytest.raises(TypeError, match="no truth value"):
        bool(verify(data))


def test_an_altered_statement(error, data):
    data["results"][USE]["statement"] = data["results"][REFUTATION]["statement"]
    assert "result 'use': the proof ends in another statement" in error(data)


def test_an_altered_numeral(error, data):
    data["terms"][data["terms"].index(["num", "1"])] = ["num", "1/2"]
    assert "step 0 ('arithmetic')" in error(data)


def test_an_altered_coefficient(error, data):
    data["results"][LEMMA]["proof"][0][2][0][0] = data["terms"].index(["num", "1"])
    assert "step 0 ('arithmetic'): the sum is not identically zero" in error(data)


def test_an_altered_counterexample(error, data):
    data["results"][REFUTATION]["values"] = [data["terms"].index(["num", "1"])]
    assert "the proof ends in another statement" in error(data)


def test_a_lemma_must_come_before_its_use(error, data):
    data["results"].reverse()
    assert "not proved before it" in error(data)


def test_a_result_cannot_cite_itself(error, data):
    del data["results"][LEMMA]
    assert "not proved before it" in error(data)


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (["format"], 2, "it has format 2, and this release reads 1"),
        (["format"], True, "no format number"),
        (["results"], [], "it is empty"),
        (["results", USE, "verdict"], "vacuous", "ends in another statement"),
        (["results", USE, "verdict"], "axiom", "not a verdict"),
        (["results", USE, "statement"], 0, "a statement is expected"),
        (["results", USE, "statement"], -1, "the reference -1 is not to an earlier item"),
        (["results", USE, "statement"], 999, "the reference 999 is not to an earlier item"),
        (["results", USE, "proof"], [], "the proof is empty"),
        (["results", USE, "proof", 1, 2], [1], "step 1 ('logic'): the reference 1 is not"),
        (["results", USE, "proof", 1, 2], [], "does not follow"),
        (["results", USE, "proof", 0], ["assume", 0], "there is no such rule"),
        (["results", USE, "proof", 0], ["axiom", "mine", []], "there is no axiom"),
        (["results", USE, "proof", 0], ["identity", 0], "2 arguments are expected"),
        (["terms", 0], ["neg", 0], "term 0: the reference 0 is not to an earlier item"),
        (["terms", 0], ["num", "1/0"], "term 0: it is malformed"),
        (["terms", 0], ["num", "1e9"], "term 0: it is malformed"),
        (["terms", 0], ["num", 1], "term 0: it is malformed"),
        (["terms", 0], ["bound", [-1, "real"]], "term 0: it is malformed"),
        (["terms", 0], ["var", ["x", ["real"]]], "term 0: a type is malformed"),
        (["terms"], [["and"], ["lam", "bool", 0], ["app", 1, 0]], "term 2: it is not reduced"),
    ],
)
def test_an_altered_part(error, data, path, value, reason):
    put(data, path, value)
    assert reason in error(data)


@pytest.mark.parametrize("part", ["terms", "results", "name", "verdict", "statement", "proof"])
def test_a_missing_part(error, data, part):
    del (data if part in data else data["results"][USE])[part]
    assert "a part is missing" in error(data)


def test_supporting_results_alone_state_nothing(error, data):
    del data["results"][USE:]
    assert "it is empty" in error(data)


def test_a_file_cut_short_anywhere():
    text = written().rstrip()
    for length in range(len(text)):
        with rejected("it is not JSON"):
            Certificate(text[:length])


def test_bytes_that_are_not_text(error):
    assert "it is not JSON" in error(b"\xff\xfe\x00")


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("value", [None, True, 1.0, "?", [], [[]], {}], ids=repr)
def test_a_wrong_value_anywhere_is_rejected_or_adds_no_result(data, value):
    def results(text):
        certificate, proved = Certificate(text), {}
        for entry in certificate.entries:
            theorem = certificate.check(entry, proved)
            proved[theorem.statement] = theorem
        return {(stated, theorem.verdict) for stated, theorem in proved.items()}

    text = json.dumps(data)
    expected = results(text)
    for path in places(data):
        damaged = json.loads(text)
        put(damaged, path, value)
        with suppress(Rejected):
            assert results(json.dumps(damaged)) <= expected


@pytest.mark.parametrize(("content", "status"), [(written(), 0), ("{}", 1), (None, 2)], ids="012")
def test_the_command_needs_only_the_standard_library(tmp_path, content, status):
    path = tmp_path / "a.cert.json"
    if content is not None:
        path.write_text(content)
    run = subprocess.run(
        [sys.executable, "-S", "-m", "metricfair_sym.kernel", "--json", path],
        cwd=Path(metricfair_sym.__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert run.returncode == status
    if content is None:
        assert "cannot read" in run.stderr
    else:
        assert json.loads(run.stdout)["valid"] == (status == 0)


def test_a_verification_is_valid_only_with_a_result_and_no_error(tmp_path):
    good, bad = tmp_path / "good.json", tmp_path / "bad.json"
    good.write_text(written())
    bad.write_text("{}")
    validity = [verify_files(paths).valid for paths in ([good], [good, bad], [])]
    assert validity == [True, False, False]


def test_a_function_and_its_use_are_read_back():
    writer, term = Writer(), every(x, apply(P, x))
    position = writer.term(term)
    assert Certificate(writer.text()).terms[position] is term


def test_a_type_is_nested_only_so_deep(data, error):
    nested = "real"
    for _ in range(MAX_ARITY + 1):
        nested = [nested, "real"]
    data["terms"].append(["var", ["g", nested]])
    assert "a type is malformed" in error(data)

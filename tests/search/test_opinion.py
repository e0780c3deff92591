"""Z3 confirms what the kernel has accepted, is skipped with a reason, or disagrees loudly."""

import pytest

import metricfair_sym as mf
from metricfair_sym.checking import opinion
from metricfair_sym.errors import Disagreement
from metricfair_sym.kernel.terms import num
from metricfair_sym.kernel.theorems import Model
from metricfair_sym.search.opinion import reading, solving

BOTH = ["kernel", "z3"]
FINITE = """
    lemma sums
      fix n : nat, w : 1..n -> real
      assume n >= 2
      show sum(i in 1..n: w(i))^2 <= sum(i in 1..n: w(i)^2)

    lemma people
      fix f : individual -> real
      assume forall u in individual: 0 <= f(u)
      show forall u v in individual: f(u) <= f(v)

    lemma own
      fix x : real
      show x^2 >= x
      expect refuted
    counterexample
      let x = 1/3

    lemma slip
      fix x : real
      show x^2 + 1 > 0
    proof
      have x^2 > 0
    qed
"""


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x^2 >= x", []),
        ("x/x = 1", []),
        ("x^2 != 2", []),
        ("x^3 - x != 1", []),
        ("sqrt(x) <= x", ["x >= 0"]),
        ("exp(x) <= 1 + x + x^2", []),
        ("log(1 + x) >= x/2", ["x > 0"]),
        ("exp(x) != 2", []),
        ("x^y >= x", ["x > 0", "y > 0"]),
    ],
)
def test_a_counterexample_is_confirmed(claim, assume):
    data = mf.prove(claim, assume=assume, timeout=60).to_json()
    assert (data["confirmed_by"], data["second_opinion"]) == (BOTH, "")


def test_z3_finds_that_the_larger_distance_fails_for_additive_and():
    chances = [f"0 <= {name} <= 1" for name in "abcd"]
    assume = [*chances, "abs(a - c) <= s", "abs(b - d) <= t"]
    result = mf.prove("abs(a*b - c*d) <= max(s, t)", assume=assume, timeout=60)
    assert (result.verdict, result.found_by, result.confirmed_by) == ("refuted", "model (Z3)", BOTH)


def test_models_given_values_and_steps_are_confirmed_when_found_and_not_when_stored(check):
    *refuted, flawed = check(FINITE)
    assert [each.confirmed_by for each in (*refuted, flawed.steps[0])] == [BOTH] * 4
    again = check(FINITE)[0]
    assert again.confirmed_by == ["kernel"]
    assert "stored certificate" in again.second_opinion


@pytest.mark.slow
@pytest.mark.parametrize("notion", ["additive", "multiplicative", "two-sided"])
@pytest.mark.parametrize("formula", ["A & B", "A | B", "(A & B) | C", "A & ~B"])
@pytest.mark.parametrize("sizes", [None, ("0.1", "0.2", "0.25"), ("0.123", "0.2", "0.517")])
def test_a_witness_is_confirmed(formula, notion, sizes):
    distances = sizes and {n: d for n, d in zip("ABC", sizes, strict=True) if n in formula}
    result = mf.compose(formula, notion=notion, distances=distances, timeout=60)
    assert (result.tight, result.confirmed_by, result.second_opinion) == (True, BOTH, "")


def test_the_command_says_what_confirmed_a_refuted_claim(command):
    arguments = "compose", "A & B", "--notion", "additive", "--claim", "max(d_A, d_B)"
    data = command(*arguments, "--json").json
    assert (data["verdict"], data["found_by"], data["confirmed_by"]) == ("refuted", "gates", BOTH)
    line = "counterexample found by gates, confirmed by the kernel and Z3"
    assert line in command(*arguments).out


def test_a_large_composition_is_skipped():
    result = mf.compose(" & ".join(f"C{n}" for n in range(13)), notion="additive", timeout=60)
    assert (result.verdict, result.confirmed_by) == ("proved", ["kernel"])
    assert "more than 12 classifiers" in result.second_opinion


def test_the_counterexample_of_best_is_confirmed():
    assert mf.best("c", "x*(1 - x) <= c", timeout=60).to_json()["confirmed_by"] == BOTH


def test_what_the_facts_about_log_leave_open_is_skipped():
    result = mf.prove("log(2) + log(3) < log(6)", timeout=60)
    assert (result.verdict, result.confirmed_by) == ("refuted", ["kernel"])
    assert "needs more about exp, log" in result.second_opinion


@pytest.mark.parametrize("claim", ["x^2 >= x", "exp(x) >= 2"])
def test_a_disagreement_is_loud_and_writes_nothing(claim, command, monkeypatch, tmp_path):
    honest = reading.query_of
    monkeypatch.setattr(reading, "query_of", lambda v, s, _: honest(v, s, Model((), (num(2),))))
    with pytest.raises(Disagreement, match="Z3 and the kernel disagree"):
        mf.prove(claim, timeout=60)
    outcome = command("prove", claim, "--certificate", "c.json")
    assert (outcome.code, outcome.out) == (4, "")
    assert "Z3 and the kernel disagree" in outcome.err
    assert not list(tmp_path.iterdir())


def test_a_disagreement_stores_no_certificate(check, monkeypatch, tmp_path):
    honest = reading.query_of
    monkeypatch.setattr(reading, "query_of", lambda _, s, m: honest("undefined", s, m))
    with pytest.raises(Disagreement):
        check("lemma square\n  fix x : real\n  show x^2 >= x")
    assert not list(tmp_path.glob("*.json"))


def test_the_resource_limit_is_a_reason_to_skip(monkeypatch):
    monkeypatch.setattr(solving, "_RESOURCES", 1)
    monkeypatch.setattr(opinion, "_reply", solving.solve)
    result = mf.compose("A & B", notion="multiplicative", timeout=60)
    assert result.confirmed_by == ["kernel"]
    assert "resource limit" in result.second_opinion

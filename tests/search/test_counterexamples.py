"""Counterexamples at irrational points, and how counterexamples read."""

import re

import pytest
from support import PATIENCE, prove

from metricfair_sym.kernel.limits import allowance
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source
from metricfair_sym.search.core.job import Job
from metricfair_sym.search.strategy import Strategy


@pytest.mark.parametrize(
    ("claim", "sides"),
    [
        ("x^2 != 2", ["x^2 = 2"]),
        ("x^2 - 2 != 0", ["x^2 - 2 = 0"]),
        ("0 != x^2 - 2", ["x^2 - 2 = 0"]),
        ("x^5 - x - 1 != 0", ["x^5 - x - 1 = 0"]),
        (
            "x^5 != x + 1",
            [f"{s} = root(x^5 - x - 1, 1, 2) + 1 (about 2.1673)" for s in ("x^5", "x + 1")],
        ),
    ],
)
def test_an_algebraic_point_is_found_and_its_sides_are_reduced(claim, sides):
    result = prove(claim)
    assert result.verdict == "refuted"
    assert result.failure.sides[1:] == sides


def table(check, sort, value, n=3):
    text = f"""
        lemma wrong
          fix n : nat, a : {sort} -> real
          show a(1) < 0
          expect refuted
        counterexample
          let n = {n}
          let a(i : real) = {value}
    """
    return [" = ".join(row) for row in check(text)["wrong"].failure.table[1:]]


def test_a_function_on_a_short_range_is_listed_at_each_index(check):
    assert table(check, "1..n", "1 + 1") == ["a(1) = 2", "a(2) = 2", "a(3) = 2"]
    assert table(check, "1..n", "i^2") == ["a(1) = 1", "a(2) = 4", "a(3) = 9"]


@pytest.mark.parametrize("sort", ["nat", "1..n"])
def test_a_function_on_many_indices_has_a_default(check, sort):
    assert table(check, sort, "if i = 1 then 2 else 0", n=100) == ["a(1) = 2", "a(other) = 0"]


def test_a_value_stays_on_the_line_of_its_name(command):
    out = command("prove", " + ".join(f"quantity{n}" for n in range(14)) + " > 0").out
    values = out[out.index("  at ") : out.index("  it says")].splitlines()
    assert len(values) > 1
    for line in values:
        assert re.fullmatch(r" +(at )?(quantity\d+ = [-\d/]+(, |,?$))+", line)
        assert len(line) <= 100


def proofs_tried_before_refuting(text, monkeypatch):
    """The effort of each pass that looked for a proof of a false lemma."""
    [lemma] = Loader().read(Source("mine", text)).results
    efforts = []
    monkeypatch.setattr(Strategy, "_proof", lambda _, context: efforts.append(context.effort))
    with allowance(float("inf")):
        job = Job(statement=lemma.statement, library={}, seconds=PATIENCE)
        answer = Strategy(job, lambda _: None).run()
    assert '"refuted"' in answer.certificate
    return efforts


@pytest.mark.slow
def test_a_small_model_of_a_claim_about_sums_comes_before_a_long_search_for_a_proof(monkeypatch):
    text = """
        import "groups"
        lemma parity_under_and
          fix n m : size, A : 1..n -> individual, B : 1..m -> individual, C D : classifier
          assume group(n, A) and group(m, B)
          assume parity(C, n, A, m, B) and parity(D, n, A, m, B)
          show parity(AND(C, D), n, A, m, B)
    """
    assert proofs_tried_before_refuting(text, monkeypatch) == [0]


@pytest.mark.parametrize(
    "claim",
    [
        "(a + b + c + d)^20 >= a*b*c*d - 1",
        "(a + b + c + d)^6 >= a*b*c*d - 1",
        "sqrt(a^2 + b^2) + sqrt(b^2 + c^2) + sqrt(c^2 + a^2) >= 1.42*(a + b + c)",
    ],
)
def test_sampling_comes_before_a_proof_with_several_roots_or_a_high_power(monkeypatch, claim):
    text = f"lemma l\n fix a b c d : real\n show {claim}"
    assert proofs_tried_before_refuting(text, monkeypatch) == []

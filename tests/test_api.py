"""The Python functions, and what they make of SymPy's expressions."""

import pytest
import sympy
from support import PATIENCE, prove
from sympy import Eq, Symbol, exp

import metricfair_sym as mf

x = Symbol("x", real=True)


def test_a_sympy_claim():
    assert mf.prove(exp(x) <= 1 / (1 - x), assume=[x < 1], timeout=PATIENCE).verdict == "proved"


def test_text_and_sympy_share_their_names():
    assert prove("x > 0", x > 1).verdict == "proved"


def test_a_counterexample_has_sympy_values():
    assert prove("x/x = 1").counterexample["x"] is sympy.S.Zero


@pytest.mark.parametrize(
    ("assumption", "claim"),
    [
        ("positive", lambda t: sympy.log(t) <= t - 1),
        ("negative", lambda t: exp(t) <= 1 / (1 - t)),
        ("nonnegative", lambda t: (1 + t) ** 3 >= 1 + 3 * t),
        ("integer", lambda t: (t <= 0) | (t >= 1)),
    ],
)
def test_what_a_symbol_assumes_is_an_assumption(assumption, claim):
    result = prove(claim(Symbol("t", **{assumption: True})))
    assert result.verdict == "proved"
    assert "assume" in result.statement
    assert prove(claim(Symbol("t"))).verdict in ("refuted", "undefined")


@pytest.mark.parametrize("assumption", ["prime", "irrational", "rational", "imaginary"])
def test_an_assumption_that_cannot_be_honoured_is_an_error(assumption):
    with pytest.raises(mf.InputError, match="the symbol t"):
        prove(Eq(Symbol("t", **{assumption: True}), Symbol("y")))


def test_the_result_shows_the_statement_that_arrived():
    assert "x/x" not in prove(x / x + x**2 >= 2 * x).statement


def test_a_float_is_the_decimal_that_was_typed():
    assert prove("10*x = 1", Eq(x, 0.1)).verdict == "proved"


@pytest.mark.parametrize(
    "claim", [True, None, x + 1, sympy.sin(x) < x, x < sympy.pi, Symbol("x") < x]
)
def test_what_is_no_claim_is_an_error(claim):
    with pytest.raises(mf.InputError):
        prove(claim)


def test_options_are_keyword_only():
    with pytest.raises(TypeError):
        mf.prove("x > 0", ["x > 1"])


def test_nothing_has_a_truth_value(check):
    report = check("lemma a show 1 < 2 proof have 0 < 1 qed", certificate="c.json")
    for each in report, report[0], report[0].steps[0], mf.verify("c.json"):
        with pytest.raises(TypeError, match="no truth value"):
            bool(each)


def test_progress_is_reported(check):
    seen = []
    check("lemma a show 1 < 2 lemma b show 2 < 3", progress=lambda *at: seen.append(at))
    assert seen[:2] == [(0, 2), (1, 2)]


def test_what_is_returned_prints_briefly(check):
    report = check("lemma a fix x : real show x != 1 expect refuted")
    assert repr(report) == "<1 result: 1 refuted; all as expected>"
    assert repr(report[0]) == "<a: refuted at {'x': '1'}>"
    assert repr(report[0].lemma) == "<lemma a>"


def test_a_transcendental_value_has_as_many_right_digits_as_are_asked_for():
    value = prove("exp(x) != 1/x", "x > 0").counterexample["x"]
    assert abs(value.evalf(80) - sympy.LambertW(1).evalf(80)) < 1e-78

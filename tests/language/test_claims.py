"""What a claim means, and how it may be spelled."""

import pytest
import sympy
from support import prove

from metricfair_sym.language.claims import ClaimReader


@pytest.mark.parametrize(
    "claim",
    [
        "2^3^2 = 512",
        "-2^2 = -4",
        "2^-1 = 1/2",
        "8/4/2 = 1 and 1 - 2 - 3 = -4",
        "0.1 + 0.2 = 0.3",
        "1e-3 = 1/1000",
        "0^0 = 1 and 0^2 = 0 and (-2)^3 = -8 and 4^(1/2) = 2",
        "0 < 1 <= 1 != 2 > 1 >= 0",
        "x = 0 or x/x = 1",
        "x > 0 -> log(x) <= x - 1",
        "not (x > 0 and sqrt(x) < 0)",
        "(if x = 0 then 1 else x/x) = 1",
        "x > 0 <-> -x < 0",
        "false -> false -> false",
        "min(x, y) <= max(x, y, z)",
        "tanh(x) < 1",
        "cosh(x)^2 - sinh(x)^2 = 1",
        "1 < root(x^5 - x - 1, 1, 2) < 2",
    ],
)
def test_proved(claim):
    assert prove(claim).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "1/0 = 1/0",
        "log(0) < 0",
        "sqrt(-1) != 0",
        "0*(1/x) = 0",
        "0^(-1) >= 0",
        "(-8)^(1/3) = -2",
        "x/x = 1 or x = 0",
        "x != 0 <-> x/x = 1",
    ],
)
def test_undefined(claim):
    assert prove(claim).verdict == "undefined"


@pytest.mark.parametrize("name", ["E", "I", "S", "beta", "lambda", "order", "exit"])
def test_ordinary_names(name):
    assert prove(f"{name} != 7").counterexample == {name: 7}


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("x**2 == ln(y)", "x^2 = log(y)"),
        ("a ≤ b ≥ c ≠ d", "a <= b >= c != d"),
        ("−a · b × c² < x⁻¹", "-a*b*c^2 < x^(-1)"),
        ("α₁ + β < λ", "alpha1 + beta < lambda"),
        ("|x| ≤ √y", "abs(x) <= sqrt(y)"),
        ("¬ x < 0 ∧ y < 0 ∨ z < 0 → x = ½", "((not x < 0) and y < 0) or z < 0 -> x = 0.5"),
        ("x\u00a0<\u2009y", "x < y"),
    ],
)
def test_pasted_text_reads_as_its_plain_form(typed, plain):
    assert ClaimReader().read(typed, "claim") is ClaimReader().read(plain, "claim")


def test_assumptions_are_taken_to_have_a_value_and_the_result_says_so():
    result = prove("x > 0", "log(x) < 1")
    assert result.verdict == "proved"
    assert result.conditions in (["x > 0"], ["0 < x"])


def test_vacuous_comes_before_refuted_and_undefined():
    assert prove("1/0 > 1", "x > 1", "x < 0").verdict == "vacuous"
    assert prove("x = x", "x^2 < 0").verdict == "vacuous"


def test_false_from_contradictory_assumptions_is_proved():
    assert prove("false", "x > 1", "x < 0").verdict == "proved"


def test_refuted_comes_before_undefined():
    result = prove("1/x > 0")
    assert result.verdict == "refuted"
    assert result.counterexample["x"] < 0


def test_a_proved_result_says_that_its_assumptions_are_satisfiable():
    assert prove("x > 0", "x > 1").satisfiable is True


def test_counterexamples_are_exact():
    assert prove("x^2 != 2", "x > 0").counterexample == {"x": sympy.sqrt(2)}
    assert prove("log(x) != -1/2", "x > 0").counterexample == {"x": sympy.exp(-sympy.S.Half)}


@pytest.mark.parametrize("equation", ["4*x = 3", "x^2 = 2", "x^5 = x + 1"])
def test_a_value_in_json_is_in_the_claim_syntax(equation):
    value = prove(f"not {equation}").to_json()["counterexample"]["x"]
    assert prove(equation.replace("x", f"({value})")).verdict == "proved"

"""Best constants: the bracket, the exact value, and the questions that have neither."""

import json

import pytest
import sympy
from support import PATIENCE, prove

import metricfair_sym as mf

HOEFFDING = "log(1 - p + p*exp(t)) - p*t <= c*t^2"


def best(claim, *assume, **options):
    return mf.best("c", claim, assume=assume, timeout=PATIENCE, **options)


def assert_bracketed(result, width=1e-6):
    assert result.verdict == "proved"
    gap = (result.proved_at - result.refuted_at).evalf(50)
    assert 0 < (gap if result.direction == "least" else -gap) <= width


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "direction", "value"),
    [
        (["x*(1 - x) <= c"], "least", "1/4"),
        (["(a + b)^2 <= c*(a^2 + b^2)"], "least", "2"),
        (["x*(1 - x) + 0.0001237 <= c"], "least", "2501237/10000000"),
        (["x <= c", "x^3 <= 2"], "least", "root(x^3 - 2, 1259/1000, 63/50)"),
        (["x*y <= c", "x + y = 1"], "least", "1/4"),
        (["x + y <= c", "x^2 + y^2 = 1"], "least", "sqrt(2)"),
        (["x <= c", "x^2 <= x + 1"], "least", "1/2*sqrt(5) + 1/2"),
        (["-x*log(x) <= c", "x > 0"], "least", "exp(-1)"),
        (["c*x <= exp(x)", "x > 0"], "greatest", "exp(1)"),
        (["log(1 + x) <= c", "0 <= x <= 1"], "least", "log(2)"),
        (["x/(1 + x) < c", "x > 0"], "least", "1"),  # approached at infinity
        (["x <= c", "x < 1"], "least", "1"),  # and at an open end
        (["exp(x) >= 1 + x + c*x^2", "x >= 0"], "greatest", "1/2"),  # and where the sides touch
        ([HOEFFDING, "0 <= p <= 1"], "least", "1/8"),
        (["x^2 <= 2", "0 <= x <= c"], "greatest", "sqrt(2)"),
        (["exp(x) - x >= c"], "greatest", "1"),  # the estimate is beside a double zero of a cubic
        (["x^c <= x", "0 < x < 1"], "least", "1"),
        (["x <= x^2 + 1/c", "c > 0"], "greatest", "4"),
        (["sqrt(c - x) >= 0", "x <= 3"], "least", "3"),  # below it, there is no value
    ],
)
def test_the_best_value_is_certified(question, direction, value):
    result = best(*question, certificate="c.json")
    assert_bracketed(result)
    assert (result.direction, result.to_json()["best"]) == (direction, value)
    checked = mf.verify("c.json").to_json()
    assert checked["valid"]
    assert result.limit_statement in [each["statement"] for each in checked["results"]]


def test_the_theorem_speaks_of_every_value():
    assert best("x*(1 - x) <= c").limit_statement.split("\n") == [
        "fix c : real",
        "assume forall x in real: x*(1 - x) <= c",
        "show 1/4 <= c",
    ]


def test_a_strict_claim_that_is_tight_has_no_least_value():
    result = best("x*(1 - x) < c")
    assert_bracketed(result)
    assert (result.refuted_at, result.best) == (sympy.Rational(1, 4), None)


@pytest.mark.slow
@pytest.mark.parametrize("width", ["1/100", 1e-12])
def test_a_constant_with_no_closed_form_is_bracketed(width):
    result = best("exp(x) <= 1 + 2*x", "0 <= x <= c", width=width)
    assert_bracketed(result, sympy.Rational(str(width)))
    assert result.best is None
    assert prove(f"exp({result.refuted_at}) > 1 + 2*{result.refuted_at}").verdict == "proved"


@pytest.mark.parametrize("claim", ["x*(1 - x) <= c + 1e-9", "x*(1 - x) <= c or c = -1234.5"])
def test_a_simple_value_that_is_proved_is_not_thereby_the_best(claim):
    assert best(claim).best != sympy.Rational(1, 4)


def test_a_claim_with_a_sum_is_bracketed():
    assert_bracketed(best("sum(i in 1..3: i*x) <= c", "x <= 1"))


def test_either_end_of_an_interval_can_be_asked_for():
    claim = "x^2 + c*x + 1 >= 0"
    assert [best(claim, direction=each).best for each in ("least", "greatest")] == [-2, 2]
    assert "greatest" in best(claim).message


def test_a_short_interval_is_found():
    assert best("(c - 7.3)^2 <= 1e-4").best == sympy.Rational(729, 100)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        (["x^2 + c^2 >= 0"], "unbounded"),
        (["x <= c"], "refuted"),
        (["exp(x) <= c*x + 5"], "refuted"),
        (["x/x <= c"], "undefined"),
        (["x <= c", "x > 1", "x < 0"], "vacuous"),
    ],
)
def test_there_may_be_no_constant(question, verdict):
    result = best(*question, certificate="c.json")
    assert (result.verdict, result.best, result.proved_at) == (verdict, None, None)
    assert result.exit_code == 1
    assert mf.verify("c.json").valid


def test_there_may_be_none_in_the_direction_asked_for():
    result = best("x*(1 - x) <= c", direction="greatest")
    assert (result.verdict, result.best, result.refuted_at) == ("unbounded", None, None)


def test_sympy_in_and_out():
    x, c = sympy.Symbol("x", positive=True), sympy.Symbol("c")
    result = mf.best(c, sympy.log(x) <= c * x, timeout=PATIENCE)
    assert result.best == result.proved_at == sympy.exp(-1)
    assert set(result.counterexample) == {"x"}
    with pytest.raises(TypeError, match="no truth value"):
        bool(result)


def test_the_command(command):
    outcome = command("best", "c", "-x^2 + x <= c", "--json")
    assert (outcome.code, outcome.json["best"], outcome.json["proved_at"]) == (0, "1/4", "1/4")
    assert json.dumps(outcome.json["counterexample"]) == '{"x": "1/2"}'
    assert command("best", "c", "x*(1 - x) <= c").out.startswith("the least value is c = 1/4\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["k", "x <= c"], "k is not a name in the claim"),
        (["2*c", "x <= c"], "not a name"),
        (["c", "x + c"], "statement"),
        (["c", "x <= c", "--width", "0"], "the width"),
        (["c", "x <= c", "--width", "w"], "the width"),
        (["c", "x <= c", "--least", "--greatest"], "not allowed"),
    ],
)
def test_bad_input(command, arguments, cause):
    outcome = command("best", *arguments)
    assert outcome.code == 2
    assert cause in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "value"),
    [("log(1 + x)/(x^(1/3)*(2 + x))", 0.2319443), ("log(1 + x)/sqrt(x)", 0.8047423)],
)
def test_a_smooth_function_is_bracketed_over_an_unbounded_range(function, value):
    result = best(f"{function} <= c", "x > 0")
    assert_bracketed(result)
    assert float(result.proved_at) == pytest.approx(value, abs=2e-6)


@pytest.mark.slow
def test_a_far_probe_is_not_offered_as_an_end():
    result = best("exp(x) <= c", "x <= 100")  # the constant is past every probe
    assert result.refuted_at is None or result.refuted_at > -1000

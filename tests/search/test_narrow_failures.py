"""Claims that are false only just: at an equality case, very near a point, or far out."""

import pytest
from support import prove

COIN = "0 < p < 1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "values"),
    [
        (["x*log(x) > -exp(-1)", "x > 0"], {"x": "exp(-1)"}),
        (["x^x > exp(-exp(-1))", "x > 0"], {"x": "exp(-1)"}),
        (["exp(x) - 2*x > 2 - 2*log(2)"], {"x": "log(2)"}),
        (["-p*log(p) - (1 - p)*log(1 - p) < log(2)", COIN], {"p": "1/2"}),
        (["log(x) <= 1000", "x > 0"], {"x": "exp(10000)"}),
        (["log(x) >= -1000", "x > 0"], {"x": "exp(-10000)"}),
    ],
)
def test_the_point_is_exact(question, values):
    assert prove(*question).to_json()["counterexample"] == values


@pytest.mark.slow
@pytest.mark.parametrize(
    "question",
    [
        ["cosh(x) <= exp(x^2/2.000000001)"],
        ["exp(x) >= 1 + x + 0.500000001*x^2", "x >= 0"],
        ["log(1 + exp(x)) <= log(2) + x/2 + x^2/8.0000001"],
        ["p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2.000001*(p - q)^2", COIN, "0 < q < 1"],
        ["y*exp(-y) <= x*exp(-x)", "0.9999999 <= x <= y"],
        ["(1 + 1/n)^n <= 2.718281828", "n >= 1"],
        ["exp(x) + exp(y) <= 4.056229", "x^2 + y^2 = 1"],
        ["x^y <= 1 + y*(x - 1)*0.999", "x > 0", "0 < y < 1"],
    ],
)
def test_a_narrow_failure_is_found_and_its_values_are_short(question):
    result = prove(*question)
    assert result.verdict == "refuted"
    assert max(map(len, result.failure.texts().values())) < 25

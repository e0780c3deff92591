"""Best values as formulas in parameters."""

import pytest
import sympy
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.best import formula
from metricfair_sym.best.proposal import Branch, Optimisation, Proposal, propose_in_time

a, c, x = sympy.symbols("a c x", real=True)


def best(claim, names, *assume, **options):
    return mf.best("c", claim, assume=assume, in_terms_of=names, timeout=PATIENCE, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "value"),
    [
        (["x*(a - x) <= c", "a"], "a^2/4"),
        (
            ["x*(a - x) <= c", "a", "0 <= x <= 1"],
            "if a <= 0 then 0 else if a <= 2 then a^2/4 else a - 1",
        ),
        (["a*x - x^2/(2*b) <= c", "a, b", "b > 0"], "a^2*b/2"),
        (["a*x - exp(x) <= c", "a", "a > 0"], "a*log(a) - a"),
        (["x + a/x >= c", "a", "x > 0", "a >= 0"], "2*sqrt(a)"),  # only approached if a = 0
        (
            ["p - q <= c", "K", "p <= K*q", "0 <= p <= 1", "0 <= q <= 1"],
            "if K <= 1 then 0 else 1 - 1/K",
        ),
        (["a*x + b*y <= c", ["a", "b"], "x^2 + y^2 <= 1"], "sqrt(a^2 + b^2)"),
        (["a*x/(1 + x) <= c", "a", "x > 0", "a > 0"], "a"),
        (["x^2 <= a", "a", "0 <= x <= c", "a > 0"], "sqrt(a)"),
        (["a*x <= c", "a", "0 <= x <= 1", "c >= 1"], "if a <= 1 then 1 else a"),
        (["x^2 <= c", "a", "0 <= x <= a"], "a^2"),
    ],
)
def test_the_formula_is_certified(question, value):
    result = best(*question, certificate="c.json")
    assert (result.verdict, result.to_json()["best"]) == ("proved", value)
    assert mf.verify("c.json").to_json()["valid"]
    assert result._repr_html_()


@pytest.mark.slow
def test_the_formula_is_in_the_callers_symbols():
    k = sympy.Symbol("k", positive=True)
    assert mf.best(c, x - k * x**2 <= c, in_terms_of=k, timeout=PATIENCE).best == 1 / (4 * k)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "reason"),
    [
        (["x + a/x >= c", "a", "x > 0"], "no value seems to do at a = -1"),
        (["x*(a - x) < c", "a"], "SymPy proposes a^2/4, but the claim fails there"),
        (["a*x - exp(x) - x^2 <= c", "a"], "no formula in a was found"),
    ],
)
def test_without_a_formula_it_says_so(question, reason):
    result = best(*question)
    assert (result.verdict, result.best, result.proved_at) == ("unknown", None, None)
    assert reason in result.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "domain", "holds"),
    [(a**2, sympy.true, a**2), (a**2 / 5, sympy.true, None), (a**2 / 4, a > 0, None)],
)
def test_a_wrong_proposal_is_not_called_best(monkeypatch, value, domain, holds):
    proposal = Proposal([Branch(sympy.true, value, [[a / 2]])], -1, domain)
    monkeypatch.setattr(formula, "propose_in_time", lambda _: proposal)
    result = best("x*(a - x) <= c", "a")
    assert (result.verdict, result.best, result.proved_at) == ("unknown", None, holds)
    assert ("not shown to be the best" in result.message) == (holds is not None)


def test_sympy_is_stopped_when_the_time_is_up():
    problem = Optimisation(c, [a], [x], sympy.true, x * (a - x) > c, [-1], 0)
    assert propose_in_time(problem) == Proposal(remark="the time ran out")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("b", "b is not a name in the claim"),
        ("a,", "name is missing"),
        ("a,c", "in terms of itself"),
    ],
)
def test_a_parameter_is_another_name_of_the_claim(names, cause):
    with pytest.raises(mf.InputError, match=cause):
        best("x*(a - x) <= c", names)

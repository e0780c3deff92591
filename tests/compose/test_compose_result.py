"""How a composition is shown."""

from fractions import Fraction
from functools import reduce

import pytest
import sympy

from metricfair_sym import Composition, compose, verify
from metricfair_sym.compose.model.reading import read_pipeline
from metricfair_sym.compose.model.result import Case
from metricfair_sym.compose.model.values import as_float, as_text
from metricfair_sym.kernel.terms import ONE, ZERO, make, num, var
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.report.composition import composition_lines


def term(text):
    return ClaimReader().real(text, "bound")


def composition(**fields):
    return Composition(read_pipeline("A & B", "additive"), **fields)


def test_a_nested_maximum_is_flat():
    assert as_text(term("max(max(a, b), max(c, 1 + min(d, e, f)))")) == (
        "max(a, b, c, 1 + min(d, e, f))"
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [("1/4", 0.25), ("x", None), ("1e400", None), ("log(1 + 1e-40)", 1e-40), ("tanh(0)", 0)],
)
def test_floats(text, value):
    assert as_float(term(text)) == value


def test_a_deep_bound():
    deep = reduce(lambda b, n: make(("add", "max")[n % 2], var(f"d{n}"), b), range(1000), ONE)
    result = composition(distance=deep)
    assert result.bound.func is sympy.Max
    assert result.to_json()["bound"].count("max(") == 500


def test_a_long_numeral():
    result = composition(distance=num(Fraction(10**5000 + 1, 3 * 10**5000)))
    assert result.bound.q == 3 * 10**5000
    assert result.bound_float == 1 / 3
    assert len(result.to_json()["bound"]) == 10_003
    assert len("".join(composition_lines(result))) < 1000


def test_no_bound_and_an_infinite_one():
    none, infinite = composition(), composition(verdict="proved", infinite=True, tight=True)
    assert (none.bound, none.to_json()["bound"], none.exit_code) == (None, None, 3)
    assert (infinite.bound, infinite.to_json()["bound"]) == (sympy.oo, "inf")
    assert repr(infinite) == "<composition: proved; bound inf>"


def test_a_bound_that_may_be_loose_says_so():
    assert "not known to be tight" in "".join(composition_lines(composition(distance=ONE)))


def test_a_witness_by_cases_is_null():
    case = Case(ONE, {"A": (ONE, ZERO)})
    assert composition(cases=[case]).witness == {"A": {"u": 1, "v": 0}}
    assert composition(cases=[case, case]).to_json()["witness"] is None


def test_the_certificate_shows_the_slack_of_a_claim():
    result = compose("A | B", notion="multiplicative", claim="d_A + d_B", certificate="c.json")
    [shown] = [each for each in verify("c.json").results if each.verdict == "refuted"]
    assert (result.verdict, result.claim_is_tight) == ("proved", False)
    assert shown.statement.endswith("show d_A + d_B <= max(d_A, d_B)")
    assert shown.counterexample == result.to_json()["slack"]

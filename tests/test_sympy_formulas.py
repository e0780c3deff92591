"""Statements and steps as SymPy objects."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from support import prove

import metricfair_sym as mf
from metricfair_sym.checking.counterexample import Valuation
from metricfair_sym.checking.results import Result
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.terms import num, var
from metricfair_sym.kernel.theorems import Model
from metricfair_sym.language.claims import ClaimReader

x, y = sympy.symbols("x y", real=True)


def test_nothing_is_simplified():
    result = prove("x/x = 1", "x^2 >= 0")
    assert (str(result.formula), str(result.assumptions)) == ("Eq(x/x, 1)", "[x**2 >= 0]")
    assert result.values == {x: 0}
    assert isinstance(prove("1 < 2").formula, sympy.Lt)


@pytest.mark.slow
def test_an_empty_sum_stays_empty():
    formula = prove("sum(i in 1..x: i) = 0", "x = -3").formula
    assert formula.subs(x, -3).doit() is sympy.true


def test_a_composition_has_a_formula():
    assert mf.compose("A & B", notion="multiplicative").formula.has(sympy.exp)


@pytest.mark.slow
def test_every_statement_and_step_of_the_paper():
    broken = 0
    for result in mf.check():
        for each in result, *result.steps:
            for formula in each.formula, *each.assumptions:
                assert isinstance(formula, sympy.logic.boolalg.Boolean), (result.name, each.line)
                assert sympy.latex(formula)
            if each.verdict == "refuted":
                value = each.formula.subs(each.values).doit()
                endless = value.has(mf.ForAll, mf.Exists)
                assert endless or sympy.simplify(value) is sympy.false, (result.name, each.line)
                broken += not endless
    assert broken >= 8


def _compound(parts):
    forms = ["({} + {})", "({} - {})", "({}*{})", "({}/(1 + ({})^2))", "max({}, -{})"]
    forms += ["(if {} < 1 then {} else y)", "sum(i in 1..x: i*{} + {})", "abs({} - 2*{})"]
    forms += ["prod(i in y..1: i + {} - {})", "max(i in 0..1: i*{} - {})"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


TERMS = st.recursive(st.sampled_from(["x", "y", "2", "(1/3)"]), _compound, max_leaves=4)


def _lemma(claim):
    reader = ClaimReader()
    reader.variables |= {"x": var("x"), "y": var("y")}
    return reader.result("claim", [], reader.read(claim, "claim"))


def _truth(lemma, point):
    valuation = Valuation(lemma.statement, Model((), tuple(map(num, point))))
    return valuation.truth(sequent(lemma.statement).claim)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(TERMS, st.sampled_from(["<", "<=", "=", "!="]), TERMS, st.tuples(*[st.integers(-3, 3)] * 2))
def test_a_formula_keeps_its_truth_there_and_back(left, sign, right, point):
    lemma = _lemma(f"{left} {sign} {right}")
    formula, truth = Result(lemma).formula, _truth(lemma, point)
    assert bool(formula.subs({x: point[0], y: point[1]}).doit()) is truth
    assert _truth(_lemma(formula), point) is truth


def test_a_best_constant_has_a_formula_in_the_users_symbols():
    c = sympy.Symbol("c", positive=True)
    result = mf.best(c, x * (1 - x) <= c)
    assert result.formula == (x * (1 - x) <= c)
    assert result.formula.subs(result.values) is sympy.false

"""Definitions by recursion, factorials and binomial coefficients, from text to verdict."""

import shutil
import subprocess
from pathlib import Path

import pytest
import sympy
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.kernel.printing import show_definition
from metricfair_sym.kernel.terms import make, num, var
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source
from metricfair_sym.language.to_sympy import to_sympy

DEFINITIONS = """
def tri(n : nat) = if n = 0 then 0 else tri(n - 1) + n
def fib(n : nat, a b : real) = if n = 0 then a else fib(n - 1, b, a + b)
def newton(n : nat, x : real) = if n = 0 then x else newton(n - 1, (x + 2/x)/2)
def H(n : nat) = if n = 0 then 0 else H(n - 1) + 1/(n + 1)
def heron(n : nat) = if n = 0 then 1 else (heron(n - 1) + 2/heron(n - 1))/2
def T(k : nat, m : real, a : 1..k -> prob) =
  if k = 0 then (if m <= 0 then 1 else 0)
  else a(k)*T(k - 1, m - 1, a) + (1 - a(k))*T(k - 1, m, a)
"""


def defined(text=DEFINITIONS):
    return Loader().read(Source("<test>", text)).definitions


def checked(lemma, **options):
    Path("a.proof").write_text(f"{DEFINITIONS}lemma a {lemma}", encoding="utf-8")
    [result] = mf.check("a.proof", save=False, timeout=PATIENCE, **options)
    return result


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lemma", "verdict"),
    [
        ("show fib(30, 0, 1) = 832040", "proved"),
        ("show T(10, 5, fun i in real: 1/2) = 319/512", "proved"),
        ("fix x y : real show fib(5, x, y) = 3*x + 5*y", "proved"),
        ("fix n : nat assume n >= 1 show tri(n) = tri(n - 1) + n", "proved"),
        ("fix n : nat show tri(n) = n*(n + 1)/2", "proved"),
        ("fix n : nat show heron(n) > 0 proof induction n qed", "proved"),
        ("fix n : nat show forall x: x > 0 -> newton(n, x) > 0 proof induction n qed", "proved"),
        ("fix n : nat show H(n) >= 0 proof induction n qed", "proved"),
        (
            "fix k : nat, a : 1..k -> prob show forall m: 0 <= T(k, m, a) <= 1 "
            "proof induction k qed",
            "proved",
        ),
        ("fix k : nat, a : 1..k -> prob show T(k, 1, a) <= 1/2", "refuted"),
        ("show tri(1/2) = 0", "undefined"),
        ("fix n : nat show tri(n) = tri(n - 1) + n", "undefined"),
    ],
)
def test_verdicts(lemma, verdict):
    assert checked(lemma).verdict == verdict


@pytest.mark.slow
def test_a_counterexample_names_the_definition():
    assert "it says tri(n) <= 5*n" in checked("fix n : nat show tri(n) <= 5*n").to_json()["sides"]
    assert "it needs defined(newton(3, 0))" in checked("show newton(3, 0) = 1").to_json()["sides"]


@pytest.mark.parametrize("name", ["tri", "fib", "newton", "T"])
def test_a_printed_definition_reads_back(name):
    assert defined(show_definition(defined()[name]))[name] is defined()[name]


@pytest.mark.parametrize(
    "text",
    [
        "def f(n : nat) = if n = 0 then 0 else f(n - 2)",
        "def f(n : nat) = if n = 0 then 0 else f(n)",
        "def f(n : nat) = if n = 1 then 0 else f(n - 1)",
        "def f(n : nat) = if n = 0 then f(n - 1) else 1",
        "def f(n : nat) = f(n - 1) + 1",
        "def f(n : real) = if n = 0 then 0 else f(n - 1)",
        "def f(n : nat, a : nat -> real) = if n = 0 then a(0) else f(n - 1, 2*a)",
        "def f(n : nat) = if n = 0 then true else f(n - 1)",
        "def f(n : nat, C : classifier) = if n = 0 then C else NOT(f(n - 1, C))",
    ],
)
def test_another_form_is_told_what_is_allowed(text):
    with pytest.raises(mf.InputError, match="may call itself only in the form `if n = 0 then"):
        defined(text)


def test_a_parameter_may_hide_the_name():
    assert defined("def f(f : real -> real) = f(1)")["f"].args[-1].op == "app"


@pytest.mark.slow
def test_sympy_keeps_a_call_and_can_work_it_out():
    n, x = sympy.Symbol("n", integer=True, nonnegative=True), sympy.Symbol("x", real=True)
    call = to_sympy(make("call", defined()["fib"], var("n"), num(0), var("x")), {"n": n, "x": x})
    assert str(call) == "fib(n, 0, x)"
    assert call.subs(n, 10).doit() == 55 * x
    assert mf.prove(sympy.Eq(call.subs(n, 3), 2 * x), timeout=PATIENCE).verdict == "proved"


@pytest.mark.slow
def test_factorial_and_binomial_are_sympys():
    n = sympy.Symbol("n", integer=True, nonnegative=True)
    claim = sympy.Eq(sympy.factorial(n + 1), (n + 1) * sympy.factorial(n))
    result = mf.prove(claim, timeout=PATIENCE)
    assert (result.verdict, "factorial(n)" in result.statement) == ("proved", True)
    shipped = defined('import "counting"')["binomial"]
    assert to_sympy(make("call", shipped, var("n"), num(2)), {"n": n}) == sympy.binomial(n, 2)
    own = defined("def binomial(n k : real) = n + k")["binomial"]
    assert to_sympy(make("call", own, var("n"), num(2)), {"n": n}) == n + 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "claim",
    ["binomial(5, 2) = 10", "binomial(2, 5) = 0", "factorial(0) = 1", "factorial^2 >= 0"],
)
def test_counting_in_a_claim(claim):
    assert mf.prove(claim, timeout=PATIENCE).verdict == "proved"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("coqc"), reason="coqc is not installed")
def test_coq_accepts_a_recursion():
    checked("show newton(2, 1) = 17/12 and tri(3) = 6", certificate="a.json")
    Path("Export.v").write_text(mf.export("a.json", to="coq"), encoding="utf-8")
    run = subprocess.run(["coqc", "Export.v"], capture_output=True, timeout=10 * PATIENCE)
    assert (run.returncode, run.stderr) == (0, b"")

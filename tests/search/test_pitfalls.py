"""Kinds of claim on which solvers and algebra systems are known to mislead their users."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import PATIENCE, prove, python, verdicts
from sympy import Eq, Mul, Ne, Pow, Rational, Symbol, exp, log, sqrt, symbols

x, y = symbols("x y", real=True)
p, q = symbols("p q", nonnegative=True)

KINDS = {
    "an assumption has a value": [
        ("proved", "y != 0", "x/y > 2"),
        ("proved", "x >= 3", "sqrt(x - 3) = y"),
        ("proved", "x*y > 0", "log(x*y) != 5"),
        ("refuted", "y > 0", "x/y > 2"),
        ("proved", Ne(y, 2), Eq(x / (y - 2), 3)),
    ],
    "exp is the real one": [
        ("proved", "exp(-x) >= 1 - x"),
        ("proved", "exp(x) != 0"),
        ("refuted", "exp(x) > 1 + x"),
        ("proved", exp(x + y) >= exp(x) * (1 + y)),
    ],
    "a power need not be whole": [
        ("refuted", "(x^2 + 1)^(1/2) != 2"),
        ("refuted", "x^(1/3) != 2", "x > 0"),
        ("proved", "(x^2)^0.5 = abs(x)"),
        ("undefined", "x^(1/2) >= 0"),
        ("refuted", Ne((x**2 + y**2) ** Rational(1, 2), 13)),
    ],
    "a root is the principal one": [
        ("proved", "sqrt(x) = 3", "x = 9"),
        ("refuted", "sqrt(x^2) = x"),
        ("proved", "sqrt(x) < sqrt(y)", "0 <= x < y"),
        ("proved", sqrt(x) > 1, x > 1),
    ],
    "a divisor does not cancel": [
        ("undefined", "(x^2 - 1)/(x - 1) = x + 1"),
        ("undefined", "1/(1/x) = x"),
        ("undefined", "exp(log(x)) = x"),
        ("undefined", Eq((x**2 - 4) / (x - 2), x + 2)),
    ],
    "nor is it absorbed": [
        ("undefined", "1/x - 1/x = 0"),
        ("undefined", "log(x)^0 = 1"),
        ("undefined", "min(0, 1/x^2) <= 0"),
        ("undefined", Eq(Mul(0, Pow(x, -1), evaluate=False), 0, evaluate=False)),
    ],
    "a guard works from the left": [
        ("proved", "x != 1 -> (x^2 - 1)/(x - 1) = x + 1"),
        ("proved", "x < 0 or sqrt(x)^2 = x"),
        ("undefined", "sqrt(x)^2 = x or x < 0"),
        ("undefined", "x = 0 or x/(x*y) = 1/y"),
    ],
    "decimals are exact": [
        ("proved", "1.1*1.1 = 1.21"),
        ("refuted", "1/3 = 0.3333333333333333"),
        ("proved", "1 + 1e-30 > 1"),
        ("proved", "9007199254740993 != 9007199254740992"),
        ("proved", Eq(3 * x, 0.3), Eq(x, 0.1)),
    ],
    "no name is a constant": [
        ("refuted", "I^2 = -1"),
        ("refuted", "log(E) = 1", "E > 0"),
        ("proved", "N + S + O + Q > 0", "min(N, S, O, Q) > 0"),
        ("refuted", Symbol("E") > 1),
    ],
    "a caret is a power": [
        ("proved", "2^3 = 8"),
        ("proved", "-x^2 <= 0"),
        ("refuted", "(-x)^2 <= 0"),
        ("proved", "2*x^2 = 2*(x*x) and x^2/2 = x*x/2"),
    ],
    "a chain says each link": [
        ("refuted", "0 < x < 1", "x > 0"),
        ("refuted", "3 > 2 > 2"),
        ("proved", "0 < x*y < y < 1", "0 < x < 1", "0 < y < 1"),
        ("proved", x**3 < x, (x > 0) & (x < 1)),
    ],
    "a counterexample may be irrational": [
        ("refuted", "x^3 != 2"),
        ("refuted", "(x^2 - 3)^2 > 0"),
        ("refuted", "exp(x) != 2"),
        ("refuted", Ne(x**2, x + 1)),
    ],
    "a product is not an unknown": [
        ("proved", "p*q*r <= p*q", "p >= 0", "q >= 0", "r <= 1"),
        ("refuted", "p*q <= p", "0 <= q <= 1"),
        ("proved", p * q <= q, p <= 1),
    ],
    "assumptions may contradict each other": [
        ("vacuous", "x = 1", "x*y > 0", "x > 0", "y < 0"),
        ("vacuous", "x = 1", "exp(x) <= 0"),
        ("vacuous", "x = 1", "sqrt(x) < 0"),
        ("vacuous", Eq(p, 7), p + q < x, x < 0),
    ],
    "text is pasted from a paper": [
        ("proved", "ε·δ ≤ ε", "ε ≥ 0", "δ ≤ 1"),
        ("refuted", "β³ ≥ β²"),
        ("proved", "p₁ × p₂ ≠ −1", "p₁ ≥ 0", "p₂ ≥ 0"),
        ("proved", log(Symbol("α", positive=True)) < Symbol("α", positive=True)),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_verdicts(kind):
    found = [(prove(*question).verdict, *question) for _, *question in KINDS[kind]]
    assert found == KINDS[kind]


@pytest.mark.slow
def test_several_threads_at_once():
    claims = [f"exp(x) >= 1 + x + {n % 2}/{n + 2}" for n in range(8)]
    with ThreadPoolExecutor(8) as threads:
        assert verdicts(threads.map(prove, claims)) == ["proved", "refuted"] * 4


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once(write):
    script = f"""
        import metricfair_sym as mf
        print("start")
        print(mf.prove("exp(x) > 0", timeout={PATIENCE}).verdict)
    """
    assert python(write(script, "script.py")).stdout.split() == ["start", "proved"]


def test_inside_a_running_event_loop():
    async def cell():
        return [prove("exp(x) > 0"), await asyncio.to_thread(prove, "exp(x) > 1")]

    assert verdicts(asyncio.run(cell())) == ["proved", "refuted"]

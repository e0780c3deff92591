"""Each axiom holds numerically, whatever `1/0` and its like stand for."""

from fractions import Fraction
from itertools import product

import pytest
from kernel_builders import HALF, evaluate

from metricfair_sym.kernel.axioms import AXIOMS
from metricfair_sym.kernel.printing import show
from metricfair_sym.kernel.terms import BOOL, REAL

VALUES = {
    REAL: [-2, -1, -HALF, 0, Fraction(1, 3), 1, Fraction(3, 2), 3],
    (REAL, REAL): [lambda n: n * n + 2, lambda n: -3 - n],
    (REAL, BOOL): [
        lambda n: n >= 0 and n == int(n),
        lambda n: n >= 0,
        lambda n: n >= 1,
        lambda n: n < 2,
    ],
}


def truth_table(axiom, unspecified):
    """The truth of each literal, at each choice of values."""
    for values in product(*[VALUES[each.type] for each in axiom.variables]):
        at = dict(zip(axiom.variables, values, strict=True))
        yield values, [evaluate(each, at, unspecified) for each in axiom.clause]


@pytest.mark.parametrize("unspecified", [0, -7])
@pytest.mark.parametrize("name", AXIOMS)
def test_the_axiom_holds(name, unspecified):
    assert [values for values, row in truth_table(AXIOMS[name], unspecified) if not any(row)] == []


@pytest.mark.parametrize("name", AXIOMS)
def test_the_samples_put_each_literal_to_the_test(name):
    decisive = {row.index(True) for _, row in truth_table(AXIOMS[name], 7) if sum(row) == 1}
    assert decisive == set(range(len(AXIOMS[name].clause)))


# A certificate of format 1 relies on these exact clauses, so even a true variant would break it.
CLAUSES = {
    "inverse": ["x = 0", "x*(1/x) = 1"],
    "abs": ["abs(x) = max(-x, x)"],
    "max": ["max(x, y) = (if x <= y then y else x)"],
    "min": ["min(x, y) = (if x <= y then x else y)"],
    "sqrt": ["x < 0", "0 <= sqrt(x) and sqrt(x)*sqrt(x) = x"],
    "exp_of_sum": ["exp(x + y) = exp(x)*exp(y)"],
    "exp_tangent": ["1 + x <= exp(x)"],
    "exp_of_log": ["x <= 0", "exp(log(x)) = x"],
    "power_of_positive": ["x <= 0", "x^y = exp(y*log(x))"],
    "power_of_zero": ["y <= 0", "0^y = 0"],
    "power_next": ["not whole(n)", "not (0 <= n or x != 0)", "x^(n + 1) = x^n*x"],
    "sum_empty": ["low <= high", "sum(i in low..high: f(i)) = 0"],
    "prod_empty": ["low <= high", "prod(i in low..high: f(i)) = 1"],
    "maximum_single": ["low != high", "max(i in low..high: f(i)) = f(high)"],
    "sum_last": [
        "high < low",
        "sum(i in low..high: f(i)) = sum(i in low..high - 1: f(i)) + f(high)",
    ],
    "prod_last": [
        "high < low",
        "prod(i in low..high: f(i)) = prod(i in low..high - 1: f(i))*f(high)",
    ],
    "maximum_last": [
        "high < low + 1",
        "max(i in low..high: f(i)) = max(max(i in low..high - 1: f(i)), f(high))",
    ],
    "discrete": ["not whole(x)", "x <= 0", "1 <= x"],
    "archimedes": ["exists i in real: whole(i) and x <= i"],
    "induction": [
        "not P(0)",
        "not (forall i in real: whole(i) and 0 <= i -> P(i) -> P(i + 1))",
        "not (whole(x) and 0 <= x)",
        "P(x)",
    ],
}


def test_each_axiom_is_word_for_word_what_certificates_rely_on():
    assert {name: [show(each) for each in AXIOMS[name].clause] for name in AXIOMS} == CLAUSES

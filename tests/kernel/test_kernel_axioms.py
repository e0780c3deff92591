"""Each axiom holds numerically, whatever `1/0` and its like stand for."""

from fractions import Fraction
from itertools import product

import pytest
from kernel_builders import HALF, evaluate

from metricfair_sym.kernel.axioms import AXIOMS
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

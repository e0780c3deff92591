"""Cached functions recurse as deep as terms go, on every version of Python."""

import pytest
from support import prove

from metricfair_sym.kernel.limits import allowance
from metricfair_sym.kernel.terms import ONE, make, var
from metricfair_sym.search.logic.folds import folds_in
from metricfair_sym.search.logic.matching import unknowns
from metricfair_sym.terms.evaluate import is_closed
from metricfair_sym.terms.memo import memoized


def test_a_value_is_worked_out_once_while_there_is_room():
    asked = []
    double = memoized(2)(lambda n: asked.append(n) or 2 * n)
    assert [double(n) for n in (1, 2, 1, 3, 3, 1)] == [2, 4, 2, 6, 6, 2]
    assert asked == [1, 2, 3, 1]


@pytest.mark.slow
def test_a_deep_term_is_walked():
    term = unknown = var("?x")
    for _ in range(30_000):
        term = make("add", term, ONE)
    with allowance(float("inf")):
        assert (is_closed(term), folds_in([term]), unknowns(term)) == (False, [], {unknown})


@pytest.mark.parametrize("term", ["x", "x^2"])
def test_a_long_sum_is_proved(term):
    assert prove(" + ".join([term] * 1900) + f" >= 1900*{term}").verdict == "proved"

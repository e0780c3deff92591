"""DPLL(T) over kernel steps."""

from metricfair_sym.kernel.logic import negate
from metricfair_sym.kernel.polynomials import Ring
from metricfair_sym.kernel.terms import ONE, ZERO, make, var
from metricfair_sym.tactics.arithmetic import linear_conflict
from metricfair_sym.tactics.propositional import conclude
from metricfair_sym.terms.literals import is_comparison

x = var("x")
POSITIVE, LARGE = make("lt", ZERO, x), make("lt", ONE, x)


def linear_theory(literals):
    return linear_conflict(Ring(), list(filter(is_comparison, literals)))


def test_a_goal_follows_by_unit_propagation():
    facts = [LARGE, make("implies", LARGE, POSITIVE)]
    assert set(conclude([POSITIVE], [], facts).clause) == {POSITIVE, *map(negate, facts)}


def test_the_theory_supplies_what_logic_lacks():
    assert conclude([POSITIVE], [], [LARGE]) is None
    step = conclude([POSITIVE], [], [LARGE], theory=linear_theory)
    assert set(step.clause) == {POSITIVE, negate(LARGE)}


def test_a_false_goal_has_no_step():
    assert conclude([LARGE], [], [POSITIVE], theory=linear_theory) is None

"""Pseudo-division, and solving an equation that is linear in an atom."""

import pytest

from metricfair_sym.kernel.polynomials import Ring, combine, multiply, power
from metricfair_sym.kernel.terms import ONE, make, num, var
from metricfair_sym.terms.polynomials import atoms_of, linear_zero, pseudo_divide

x, y = var("x"), var("y")


@pytest.mark.parametrize("degree", [0, 1, 2, 3])
def test_dividing_by_the_equation_of_an_inverse_clears_it(degree):
    ring, divisor = Ring(), make("add", x, y)
    inverse = make("div", ONE, divisor)
    dividend = combine([(1, power(ring.polynomial(inverse), degree)), (2, ring.polynomial(x))])
    equation = ring.difference(make("mul", divisor, inverse), ONE)
    factor = ring.polynomial(divisor)
    quotient, remainder, times = pseudo_divide(dividend, equation, ring.atom(inverse), factor)
    assert times == degree
    assert ring.atom(inverse) not in atoms_of(remainder)
    rebuilt = combine([(1, multiply(quotient, equation)), (1, remainder)])
    assert rebuilt == multiply(power(factor, times), dividend)


def test_a_power_is_lowered_by_a_quadratic():
    assert pseudo_divide({(0, 0, 0): 1}, {(0, 0): 2, (): -6}, 0).remainder == {(0,): 3}


def test_a_linear_equation_is_solved():
    ring = Ring()
    value = linear_zero(ring, ring.difference(make("mul", y, x), num(3)), x, x)
    assert ring.polynomial(value) == ring.polynomial(make("div", num(3), y))


@pytest.mark.parametrize("side", [y, make("mul", x, x), make("add", x, make("exp", x))])
def test_other_equations_are_not_solved(side):
    ring = Ring()
    assert linear_zero(ring, ring.difference(side, ONE), x, x) is None

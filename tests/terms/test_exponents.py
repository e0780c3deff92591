"""Exponentials as powers of common units."""

from metricfair_sym.kernel.polynomials import Ring
from metricfair_sym.kernel.terms import ONE, make, num, var
from metricfair_sym.terms.exponents import (
    common_units,
    exponential_powers,
    in_powers_of,
    whole_logs,
)

x = var("x")


def exp(times):
    return make("exp", make("mul", num(times), x))


def test_a_unit_is_shared_and_its_multiples_are_small():
    first, second = {(0,): 4, (1,): -1, (2,): 1, (3,): 1}, {(0,): -6, (1,): -2, (2,): 13}
    assert common_units([first, second]) == {(0,): 2, (1,): -1}


def test_related_exponentials_are_powers_of_one_atom():
    ring = Ring()
    found = exponential_powers(ring, [exp(4), exp(-6)])
    unit = ring.atom(exp(2))
    assert found == {exp(4): {unit: 2}, exp(-6): {unit: -3}}


def test_negative_powers_are_cleared():
    ring, unit = Ring(), make("exp", x)
    lifts, product = in_powers_of(ring, ring.difference(exp(2), exp(-1)), [unit])
    assert lifts == [unit]
    assert product == ring.difference(make("pow", unit, num(3)), ONE)


def test_only_whole_multiples_of_logarithms_come_out():
    ring, log = Ring(), make("log", x)
    half = make("div", make("log", num(3)), num(2))
    exponent = make("add", make("mul", num(-2), log), make("add", half, x))
    assert whole_logs(ring, ring.polynomial(exponent)) == {log: -2}


def test_the_units_may_be_given_in_any_order():
    ring, units = Ring(), [make("exp", x), make("exp", var("y"))]
    expected = ring.polynomial(make("mul", *units))
    joined = ring.polynomial(make("exp", make("add", x, var("y"))))
    assert in_powers_of(ring, joined, units[::-1]) == ([], expected)

"""Polynomials, enclosures and derivatives, against mpmath."""

from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernel_builders import HALF, evaluate, f, i, quick, rejected, t, term, to_mpf, x, y

from metricfair_sym.kernel.calculus import derivative
from metricfair_sym.kernel.intervals import Enclosures
from metricfair_sym.kernel.polynomials import Ring
from metricfair_sym.kernel.terms import apply, lam, var

THIRD = Fraction(1, 3)
POINTS = [Fraction(-7, 3), -1, 0, THIRD, 1, Fraction(17, 7)]
POSITIVE = t("add", t("mul", y, y), THIRD)
OPERATIONS = [
    *[t(op, x, y) for op in ("add", "sub", "mul", "min", "max")],
    *[t(op, x) for op in ("neg", "abs", "exp")],
    *[t("pow", x, n) for n in (0, 1, 2, 3, 6)],
    t("sqrt", t("abs", x)),
    t("log", t("exp", x)),
    t("div", x, t("sub", y, 3)),
    t("div", x, t("add", y, 5)),
    t("pow", t("sub", x, 5), -3),
    t("pow", t("add", x, 5), y),
]


@pytest.mark.parametrize("digits", [2, 25])
@pytest.mark.parametrize("expression", OPERATIONS)
def test_an_enclosure_holds_every_value(expression, digits):
    for xs in (POINTS[:1], POINTS[:2], POINTS[:4], POINTS[1:], POINTS[2:4], POINTS[5:]):
        for ys in (POINTS[:2], POINTS[1:4], POINTS[3:4]):
            ranges = {x: (xs[0], xs[-1]), y: (ys[0], ys[-1])}
            low, high = map(Fraction, Enclosures(digits, ranges).of(expression))
            inside = t("and", t("le", low, expression), t("le", expression, high))
            assert all(evaluate(inside, {x: a, y: b}) for a in xs for b in (ys[0], ys[-1]))


@pytest.mark.parametrize(
    ("expression", "ends"),
    [
        (t("add", 1, Fraction(1, 1000)), ("1", "1.1")),
        (t("sub", 1, Fraction(1, 1000)), ("0.99", "1")),
        (t("min", x, y), ("0", "2")),
        (t("max", x, y), ("1", "3")),
        (t("pow", x, 0), ("1", "1")),
        (t("log", 1), ("0", "0")),
    ],
)
def test_the_ends_of_an_enclosure_to_two_digits(expression, ends):
    found = Enclosures(2, {x: (0, 3), y: (1, 2)}).of(expression)
    assert [Fraction(each) for each in found] == [Fraction(each) for each in ends]


@pytest.mark.parametrize("op", ["exp", "log", "sqrt"])
@quick
@given(st.fractions(Fraction(1, 1000), 50, max_denominator=1000), st.integers(5, 35))
def test_an_enclosure_of_a_number_is_right_and_narrow(op, value, digits):
    low, high = map(Fraction, Enclosures(digits, {}).of(t(op, value)))
    with mpmath.workdps(60):
        exact = getattr(mpmath, op)(to_mpf(value))
        assert to_mpf(low) <= exact <= to_mpf(high)
        assert to_mpf(high - low) <= (1 + abs(exact)) * mpmath.mpf(10) ** (3 - digits)


arithmetic = st.recursive(
    st.sampled_from([x, y, term(0), term(2), term(-HALF), t("abs", x)]),
    lambda inner: (
        st.builds(t, st.sampled_from(["add", "sub", "mul", "div"]), inner, inner)
        | st.builds(t, st.just("pow"), inner, st.sampled_from([-2, -1, 0, 3]))
        | st.builds(t, st.just("neg"), inner)
    ),
    max_leaves=6,
)


@quick
@given(arithmetic, st.sampled_from([-2, 0, HALF]), st.sampled_from([0, 1]))
def test_a_polynomial_has_the_value_of_its_term(expression, a, b):
    ring, total = Ring(), term(0)
    for monomial, coefficient in ring.polynomial(expression).items():
        product = term(coefficient)
        for atom in monomial:
            product = t("mul", product, ring.atoms[atom])
        total = t("add", total, product)
    assert evaluate(t("eq", total, expression), {x: a, y: b})


INNER = t("sub", t("mul", x, x), 1)


@pytest.mark.parametrize(
    ("body", "smooth_at"),
    [
        (t("abs", y), POINTS),
        (t("neg", t("exp", t("mul", y, INNER))), POINTS),
        (t("add", t("pow", INNER, 3), t("pow", x, 1)), POINTS),
        (t("pow", POSITIVE, INNER), POINTS),
        (t("div", t("exp", x), INNER), [POINTS[0], 0, THIRD, POINTS[5]]),
        (t("pow", INNER, -2), [POINTS[0], 0, THIRD, POINTS[5]]),
        (t("log", INNER), [POINTS[0], POINTS[5]]),
        (t("sqrt", INNER), [POINTS[0], POINTS[5]]),
        (t("pow", INNER, HALF), [POINTS[0], POINTS[5]]),
        (t("pow", x, t("mul", 2, x)), POINTS[3:]),
    ],
)
def test_the_derivative_is_right_wherever_its_condition_holds(body, smooth_at):
    slope, smooth = (apply(each, x) for each in derivative(lam(x, body)))
    assert [at for at in POINTS if evaluate(smooth, {x: at, y: -2})] == smooth_at
    for at in smooth_at:
        with mpmath.workdps(40):
            expected = mpmath.diff(lambda a: evaluate(body, {x: a, y: -2}), to_mpf(at), h=1e-15)
            assert mpmath.almosteq(evaluate(slope, {x: at, y: -2}), expected, 1e-20, 1e-20)


@pytest.mark.parametrize(
    "body",
    [
        t("abs", x),
        t("max", x, 0),
        t("if", t("le", x, 0), 0, 1),
        apply(f, x),
        t("sum", 1, x, lam(i, i)),
        t("sum", 1, 2, lam(i, t("mul", i, x))),
    ],
)
def test_what_may_have_a_corner_or_a_jump_is_not_differentiated(body):
    with rejected("does not differentiate"):
        derivative(lam(x, body))


@pytest.mark.parametrize("name", ["#", "##"])
def test_the_point_of_differentiation_is_no_parameter(name):
    slope = derivative(lam(x, t("mul", x, var(name))))[0]
    assert evaluate(apply(slope, x), {x: 3, var(name): 5}) == 5

"""What the kernel makes of a definition that calls itself, however a certificate builds it."""

from fractions import Fraction

import pytest

from metricfair_sym.kernel.limits import Rejected
from metricfair_sym.kernel.meaning import scope_of
from metricfair_sym.kernel.printing import show_definition
from metricfair_sym.kernel.terms import ONE, REAL, TRUE, ZERO, lam, make, num, var
from metricfair_sym.terms.evaluate import Evaluator, exact

n, x, i, f, a = var("n"), var("x"), var("i"), var("f"), var("a", (REAL, REAL))
NAT, REALS = make("nat"), make("real")
LESS = make("sub", n, ONE)


def again(*arguments, name=f):
    return make("again", name, *arguments)


def fun(variable, sort, body):
    return make("fun", make("declare", variable, sort), body)


def definition(base, step, count=n, sort=NAT, other=x, other_sort=REALS):
    parameters = make("declare", n, sort), make("declare", other, other_sort)
    return make("definition", *parameters, make("recursive", count, base, step), data="f")


def meaning(term):
    return scope_of(make("fix")).meaning(term)


def value(defined, *arguments):
    """None where it has none."""
    found = meaning(make("call", defined, *[num(Fraction(each)) for each in arguments]))
    has_one = Evaluator().truth(found.defined)
    assert has_one is not None
    return exact(Evaluator().simplified(found.value)) if has_one else None


FALLING = definition(ONE, make("div", again(LESS, make("sub", x, ONE)), x))
INVERTED = definition(make("div", ONE, x), again(LESS, make("sub", x, ONE)))
SKIPPING = definition(make("div", ONE, ZERO), make("if", make("eq", n, x), n, again(LESS, x)))
COUNTED = definition(x, again(LESS, make("sub", x, ONE)), other_sort=NAT)
SUMMED = definition(ONE, make("sum_of", fun(i, make("range", ONE, x), again(LESS, i))))


@pytest.mark.parametrize(
    ("defined", "arguments", "expected"),
    [
        (FALLING, (3, 4), Fraction(1, 24)),
        (FALLING, (0, 0), 1),
        (FALLING, (3, 2), None),
        (FALLING, (-1, 4), None),
        (FALLING, ("3/2", 4), None),
        (INVERTED, (2, 5), Fraction(1, 3)),
        (INVERTED, (2, 0), Fraction(-1, 2)),
        (INVERTED, (2, 2), None),
        (SKIPPING, (5, 2), 2),
        (SKIPPING, (5, 7), None),
        (COUNTED, (2, 2), 0),
        (COUNTED, (3, 2), None),
        (SUMMED, (3, 4), 20),
        (SUMMED, (1, "1/2"), None),
    ],
)
def test_it_has_a_value_just_where_each_call_that_is_reached_has(defined, arguments, expected):
    assert value(defined, *arguments) == expected


def test_a_call_in_its_own_argument_captures_nothing():
    nested = definition(make("add", x, ONE), again(LESS, again(LESS, x)))
    assert value(nested, 3, 0) == 8
    inner = make("call", nested, n, make("add", x, n))
    parameters = nested.args[:-1]
    step = make("add", again(LESS, x, name=var("g")), inner)
    outer = make("definition", *parameters, make("recursive", n, ZERO, step), data="g")
    assert value(outer, 2, 10) == (11 + 2) + (12 + 4)


def test_an_evident_value_needs_no_condition():
    harmonic = definition(ZERO, make("add", again(LESS, x), make("div", x, n)))
    assert meaning(make("call", harmonic, num(3), ONE)).defined is TRUE


def test_it_is_printed_as_it_is_written():
    assert show_definition(FALLING) == (
        "def f(n : nat, x : real) = if n = 0 then 1 else f(n - 1, x - 1)/x"
    )


ASKING = make("if", make("defined", again(LESS, x)), make("div", ONE, x), ZERO)


@pytest.mark.parametrize(
    ("defined", "cause"),
    [
        (definition(ZERO, again(n, x)), "takes 1 from the count"),
        (definition(ZERO, again(make("sub", n, num(2)), x)), "takes 1 from the count"),
        (
            definition(ZERO, make("sum_of", fun(n, make("range", ONE, x), again(LESS, x)))),
            "takes 1",
        ),
        (definition(ZERO, again(LESS)), "other arguments"),
        (definition(again(LESS, x), ZERO), "only in its step"),
        (definition(ZERO, again(LESS, x, name=var("g"))), "by its own name"),
        (definition(ZERO, again(LESS, f), other=f), "by its own name"),
        (definition(ZERO, make("sum_of", fun(f, make("range", ONE, x), again(LESS, x)))), "name"),
        (definition(ZERO, make("root", fun(i, REALS, again(LESS, i)), ZERO, ONE)), "not declared"),
        (definition(ZERO, ZERO, sort=REALS), "of sort `nat`"),
        (definition(ZERO, ZERO, count=x), "of sort `nat`"),
        (definition(ZERO, ZERO, count=LESS), "of sort `nat`"),
        (definition(ZERO, make("recursive", n, ZERO, ONE)), "cannot stand"),
        (definition(ZERO, ASKING), "asks whether"),
    ],
)
def test_a_malformed_definition_is_rejected(defined, cause):
    with pytest.raises(Rejected, match=cause):
        meaning(make("call", defined, ONE, ONE))


def test_a_function_cannot_change():
    step = again(LESS, fun(i, REALS, n))
    defined = definition(ZERO, step, other=a, other_sort=make("arrow", REALS, REALS))
    with pytest.raises(Rejected, match="changes only numbers"):
        meaning(make("call", defined, ONE, fun(i, REALS, i)))


def test_another_definition_cannot_call_it_back():
    helper = make("definition", make("declare", n, NAT), again(LESS, ONE), data="g")
    with pytest.raises(Rejected, match="only in its step"):
        meaning(make("call", definition(ZERO, make("call", helper, n)), ONE, ONE))


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        (n, ZERO),
        (n, ZERO, lam(i, i)),
        (n, x, ZERO, lam(i, lam(x, x))),
        (n, a, lam(i, lam(a, a))),
        (n, TRUE, a, lam(i, lam(a, a))),
        (TRUE, ZERO, lam(i, lam(x, x))),
    ],
)
def test_a_recursion_of_the_wrong_types_is_no_term(arguments):
    with pytest.raises(Rejected):
        make("recursion", *arguments)

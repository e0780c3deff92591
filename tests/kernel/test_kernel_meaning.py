"""What a statement says, and where it has a value."""

from fractions import Fraction

import pytest
from kernel_builders import (
    HALF,
    definition,
    evaluate,
    every,
    f,
    fun,
    i,
    individual,
    k,
    nat,
    over,
    prob,
    real,
    rejected,
    statement,
    t,
    term,
    u,
    x,
    y,
    z,
)

from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.terms import FALSE, INDIVIDUAL, REAL, TRUE, apply, lam, make, var

INVERSE, NONZERO = t("div", 1, x), t("ne", x, 0)
CANCELS = t("eq", t("div", x, x), 1)
SEQUENCE = t("arrow", nat, real)
ODDS = definition("odds", {x: prob}, t("div", x, t("sub", 1, x)))
FIRST = definition("first", {f: SEQUENCE}, apply(f, term(0)))
ROW = t("sort", definition("row", {f: SEQUENCE}, TRUE))
NO_END = t("range", 1, t("div", 0, 0))
NOTHING = t("mul", 0, INVERSE)


def read(claim, at):
    """Whether the claim holds at these reals, or None if it has no value there."""
    stated = sequent(statement(claim, dict.fromkeys(at, real)))
    (answer,) = {
        bool(evaluate(stated.claim, at, junk)) if evaluate(stated.defined, at, junk) else None
        for junk in (0, 1, -7)
    }
    return answer


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (t("div", 1, 0), None),
        (t("log", 0), None),
        (t("log", 1), 0),
        (t("sqrt", -1), None),
        (t("sqrt", 0), 0),
        (t("mul", 0, INVERSE), None),
        (t("pow", INVERSE, 0), None),
        (t("if", NONZERO, INVERSE, 5), 5),
        (t("if", NONZERO, 5, INVERSE), None),
        (t("if", CANCELS, 5, 5), None),
        (t("tanh", t("log", 3)), Fraction(4, 5)),
        (t("sinh", t("log", 2)), 3 * HALF**2),
        (t("cosh", t("log", 2)), 5 * HALF**2),
        (over("sum_of", i, t("range", 1, 3), t("div", 6, i)), 11),
        (over("sum_of", i, t("range", 0, 3), t("div", 6, i)), None),
        (over("sum_of", i, t("range", 1, 0), INVERSE), 0),
        (over("sum_of", i, t("range", HALF, 2), i), None),
        (over("sum_of", i, t("range", 1, HALF), i), None),
        (over("sum_of", i, t("range", 1, t("mul", 0, INVERSE)), i), None),
        (over("sum_of", i, t("range", -1, 1), t("sqrt", i)), None),
        (over("sum_of", x, t("range", 1, t("add", x, 2)), x), 3),
        (over("prod_of", i, t("range", 1, 0), i), 1),
        (over("prod_of", i, t("range", 1, 4), i), 24),
        (over("max_of", i, t("range", 1, 0), i), None),
        (over("min_of", i, t("range", 1, 0), i), None),
        (over("max_of", i, t("range", 2, 4), i), 4),
        (over("min_of", i, t("range", 2, 4), i), 2),
        (over("max_of", i, t("range", 2, 2), i), 2),
        (over("sum_of", i, t("range", 0, 1), t("div", 1, t("sub", i, 1))), None),
        (over("sum_of", i, t("range", 0, 1), t("div", 1, t("sub", i, HALF))), 0),
        (apply(fun(i, nat, fun(k, nat, k)), term(-1), term(0)), None),
        (apply(fun(i, real, fun(k, nat, k)), INVERSE, term(0)), None),
        (apply(fun(i, real, fun(k, nat, k)), term(-1), term(1)), 1),
        (apply(fun(i, real, fun(k, nat, k)), term(1), term(-1)), None),
        (t("call", definition("d", {i: NO_END}, 0), 1), None),
        (t("call", definition("d", {f: t("arrow", NO_END, real)}, 0), fun(i, real, i)), None),
        (t("call", definition("d", {f: ROW}, apply(f, term(-1))), fun(i, real, i)), None),
        (t("call", definition("d", {f: ROW}, apply(f, term(1))), fun(i, nat, i)), 1),
        (apply(fun(i, nat, i), term(2)), 2),
        (apply(fun(i, nat, i), term(-1)), None),
        (apply(fun(i, real, 1), INVERSE), None),
        (t("call", ODDS, HALF), 1),
        (t("call", ODDS, 1), None),
        (t("call", ODDS, 2), None),
        (t("call", ODDS, t("mul", 0, INVERSE)), None),
        (t("call", FIRST, fun(i, real, t("sqrt", i))), 0),
        (t("call", FIRST, fun(i, real, t("div", 1, t("sub", i, 2)))), None),
        (t("call", FIRST, fun(i, t("range", 0, 1), i)), None),
    ],
)
def test_the_value_of_an_expression_at_zero(expression, value):
    claim = t("eq", expression, value or 0)
    assert read(claim, {x: 0}) is (None if value is None else True)


@pytest.mark.parametrize("base", [-2, 0, HALF])
@pytest.mark.parametrize("exponent", [-1, -HALF, 0, HALF, 2])
def test_where_a_power_has_a_value(base, exponent):
    expected = base > 0 or (base == 0 and exponent >= 0) or (base < 0 and exponent % 1 == 0)
    for power in [t("pow", a, b) for a in (x, base) for b in (y, exponent)]:
        assert read(t("defined", power), {x: base, y: exponent}) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (t("eq", t("pow", 0, 0), 1), True),
        (CANCELS, None),
        (t("not", CANCELS), None),
        (t("or", t("eq", x, 0), CANCELS), True),
        (t("or", CANCELS, t("eq", x, 0)), None),
        (t("and", NONZERO, CANCELS), False),
        (t("and", TRUE, CANCELS, NONZERO), None),
        (t("implies", NONZERO, CANCELS), True),
        (t("implies", CANCELS, TRUE), None),
        (t("iff", NONZERO, CANCELS), None),
        (t("iff", FALSE, TRUE), False),
        (t("iff", TRUE, FALSE), False),
        (t("if", NONZERO, CANCELS, FALSE), False),
        (t("ge", 1, x), True),
        (t("gt", x, 0), False),
        (over("exists", x, real, CANCELS), None),
        (over("forall", x, nat, CANCELS), None),
        (over("forall", x, t("range", 1, 3), CANCELS), True),
        (over("exists", i, nat, t("lt", i, 0)), False),
        (over("forall", i, t("range", 1, INVERSE), TRUE), None),
        (t("is", HALF, prob), True),
        (t("is", HALF, nat), False),
        (t("is", INVERSE, real), None),
        (t("is", 1, NO_END), None),
        (t("is", fun(i, real, t("div", 1, t("add", i, 1))), SEQUENCE), True),
        (t("is", 2, t("range", 1, 2)), True),
        (t("is", HALF, t("range", 0, 1)), False),
        (t("is", fun(i, real, i), t("arrow", nat, nat)), True),
        (t("is", fun(i, real, i), t("arrow", NO_END, real)), None),
        (t("is", fun(i, nat, i), t("arrow", nat, prob)), False),
        (t("is", fun(i, nat, i), t("arrow", real, real)), None),
    ],
)
def test_the_truth_of_a_claim_at_zero(claim, expected):
    assert read(claim, {x: 0}) is expected


def test_a_root_needs_a_sign_change_and_a_value_throughout():
    def has_value(body, low, high):
        return read(t("defined", t("root", fun(x, real, body), low, high)), {})

    two = t("sub", t("pow", x, 2), 2)
    assert has_value(two, 1, 2)
    assert not has_value(two, 2, 3)
    assert not has_value(two, 2, 1)
    assert not has_value(INVERSE, -1, 1)
    assert not has_value(t("add", x, t("mul", 0, t("log", 0))), -1, 1)


@pytest.mark.parametrize(
    ("hole", "low", "high", "expected"),
    [
        (-1, -1, 1, False),
        (1, -1, 1, False),
        (-2, -1, 1, True),
        (2, -1, 1, True),
        (2, t("add", NOTHING, -1), 1, False),
        (2, -1, t("add", NOTHING, 1), False),
    ],
)
def test_a_root_needs_a_value_at_its_ends_and_none_beyond(hole, low, high, expected):
    # The definition drops the quotient from the value, so smoothness does not ask for it.
    first = definition("first", {y: real, z: real}, y)
    body = t("call", first, x, t("div", 1, t("sub", x, hole)))
    assert read(t("defined", t("root", fun(x, real, body), low, high)), {x: 0}) is expected


def test_the_ends_of_a_fixed_range_are_taken_to_have_a_value():
    stated = sequent(statement(TRUE, {x: real, k: t("range", 1, INVERSE)}))
    assert stated.hypotheses[0] is t("not", t("eq", x, 0))


@pytest.mark.parametrize(
    "false",
    [
        t("and", t("eq", 0, 1), TRUE),
        t("or", t("eq", 0, 1), FALSE),
        t("or", t("eq", t("exp", z), 0), FALSE),
        t("not", t("le", 0, 1)),
        t("not", t("le", 1, 2)),
        t("not", t("lt", t("neg", t("exp", z)), 0)),
        t("ne", t("exp", z), 1),
        t("ne", z, t("add", z, 0)),
        t("lt", z, z),
        t("le", t("exp", z), t("exp", -1)),
        t("lt", 2, t("exp", z)),
        t("le", 3, t("add", 1, 1)),
        t("lt", t("add", 1, 1), 0),
        t("not", t("ge", t("exp", z), 0)),
        t("not", t("gt", t("exp", z), 0)),
        t("le", t("exp", z), 0),
        t("not", t("not", t("le", t("exp", z), 0))),
    ],
)
def test_a_false_condition_is_never_taken_as_evident(false):
    sort = t("sort", definition("never", {z: real}, false))
    assert read(t("defined", t("call", definition("d", {y: sort}, 0), x)), {x: 0}) is False


def test_an_index_that_starts_at_zero_or_above_is_evidently_not_negative():
    for low in (0, 1, i):
        stated = statement(t("le", 0, t("sqrt", k)), {i: nat, k: t("range", low, 5)})
        assert sequent(stated).defined is TRUE


def test_assumptions_are_taken_to_have_a_value_and_the_claim_is_not():
    stated = sequent(statement(t("le", t("log", y), 0), {x: real, y: real}, [CANCELS]))
    assert stated.hypotheses == (t("not", t("eq", x, 0)), CANCELS)
    assert stated.conclusion is t("and", t("lt", 0, y), t("le", t("log", y), 0))


@pytest.mark.parametrize(
    ("index", "evident"),
    [
        (k, True),
        (t("add", t("mul", 2, k), 1), True),
        (t("sub", k, 1), False),
        (t("neg", k), False),
        (t("add", k, -1), False),
        (t("mul", k, HALF), False),
        (t("div", k, 2), False),
        (t("add", k, x), False),
    ],
)
def test_a_condition_is_left_out_only_if_the_sorts_give_it(index, evident):
    stated = statement(t("le", 0, apply(f, index)), {k: nat, x: prob, f: SEQUENCE})
    assert (sequent(stated).defined is TRUE) == evident


@pytest.mark.parametrize("needs", [lambda a: t("log", a), lambda a: t("div", 1, a)])
@pytest.mark.parametrize(
    ("argument", "evident"),
    [
        (t("exp", x), True),
        (t("neg", t("exp", x)), False),
        (t("sub", t("exp", x), 1), False),
        (t("mul", x, t("exp", x)), False),
    ],
)
def test_an_exponential_is_evidently_positive(needs, argument, evident):
    stated = statement(t("le", 0, needs(argument)), {x: real})
    assert (sequent(stated).defined is TRUE) == evident


@pytest.mark.parametrize(
    ("sort", "divisor", "evident"),
    [
        (t("range", 1, 5), k, True),
        (t("sort", definition("size", {i: nat}, t("ge", i, 1))), k, True),
        (nat, k, False),
        (t("range", 0, 5), k, False),
        (t("range", -1, 1), k, False),
        (t("range", 1, 5), t("sub", k, 1), False),
        (t("range", 1, 5), x, False),
    ],
)
def test_a_number_that_is_at_least_one_is_evidently_not_zero(sort, divisor, evident):
    stated = statement(t("le", 0, t("div", 1, divisor)), {k: sort, x: real})
    assert (sequent(stated).defined is TRUE) == evident


def test_what_a_binder_knows_stays_inside_it():
    rooted = t("le", 0, t("sqrt", x))
    assert read(t("and", over("forall", x, nat, rooted), rooted), {x: -1}) is None
    assert read(over("forall", x, nat, over("forall", x, real, rooted)), {}) is None
    assert read(t("and", *[over("forall", x, sort, rooted) for sort in (nat, real)]), {}) is None


def test_what_a_definition_knows_stays_inside_it():
    guarded = t("or", t("lt", x, 0), t("le", 0, t("call", ODDS, x)))
    assert read(t("and", guarded, t("le", 0, t("sqrt", x))), {x: -1}) is None


def test_the_sort_of_a_parameter_says_nothing_of_the_argument_elsewhere():
    # A name of its own, since the scope of each list of variables is shared between statements.
    own = var("elsewhere")
    guarded = t("or", t("lt", own, 0), t("le", 0, t("call", ODDS, own)))
    assert read(t("and", guarded, t("le", 0, t("sqrt", own))), {own: -1}) is None


def test_a_definition_does_not_capture_its_argument():
    least = definition("least", {x: real}, over("forall", y, real, t("le", x, y)))
    stated = statement(over("forall", y, real, t("call", least, y)))
    assert sequent(stated).claim is every(z, every(y, t("le", z, y)))


OPEN = definition("open", {}, x)
SELF = t("range", 1, x)


@pytest.mark.parametrize(
    ("stated", "reason"),
    [
        (statement(NONZERO), "'x' is not declared"),
        (statement(NONZERO, {var("x", INDIVIDUAL): individual}), "'x' is not declared"),
        (statement(TRUE, {x: SELF}), "'x' is not declared"),
        (statement(t("eq", t("call", OPEN), x), {x: real}), "'x' is not declared"),
        (statement(t("eq", t("root", fun(y, real, x), 0, 1), 0), {x: real}), "not declared"),
        (statement(t("eq", t("root", fun(y, nat, y), 0, 1), 0)), "variable of a root is real"),
        (statement(TRUE, {x: real, var("x", INDIVIDUAL): individual}), "fixed twice"),
        (statement(TRUE, {x: term(1)}), "not a sort"),
        (t("and", t("fix"), TRUE, TRUE), "a statement is expected"),
        (
            statement(apply(fun(f, SEQUENCE, TRUE), fun(i, real, i))),
            "only a definition takes a function",
        ),
        (statement(t("eq", over("sum_of", i, nat, i), 0)), "needs a range"),
        (statement(every(x, TRUE)), "a named binder is expected"),
        (statement(t("eq", t("sum", 0, 1, lam(i, term(1))), 0)), "cannot stand"),
        (statement(t("eq", make("bound", data=(0, REAL)), 0)), "cannot stand"),
        (statement(t("eq", nat, real)), "cannot stand"),
        (statement(t("eq", t("call", definition("exp", {}, 1)), 0)), "cannot be a name"),
        (
            statement(
                t("call", definition("d", {var("u"): real, u: individual}, TRUE), 0, u),
                {u: individual},
            ),
            "a parameter twice",
        ),
    ],
)
def test_a_statement_that_means_nothing_is_rejected(stated, reason):
    with rejected(reason):
        sequent(stated)


@pytest.mark.parametrize("name", ["", "#0", "1", "x y", "x\n", "false", "х", "x" * 201])
def test_a_name_cannot_pass_for_anything_else(name):
    with rejected("cannot be a name"):
        sequent(statement(TRUE, {var(name): real}))

"""Typing, sharing, reduction and substitution."""

import copy
import pickle
from fractions import Fraction

import pytest
from kernel_builders import HALF, P, definition, every, f, nat, p, real, rejected, t, u, x, y, z

from metricfair_sym.kernel.limits import MAX_BITS, TooLarge
from metricfair_sym.kernel.terms import (
    INDIVIDUAL,
    REAL,
    ZERO,
    apply,
    lam,
    make,
    num,
    occurs,
    substitute,
    var,
)


def test_equal_terms_are_one_object():
    assert t("add", x, 1) is t("add", var("x"), Fraction(2, 2))
    assert var("x", INDIVIDUAL) is not x


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda a: pickle.loads(pickle.dumps(a))]
)
def test_a_copy_is_the_term_itself(clone):
    for each in (ZERO, every(x, t("le", x, t("div", y, 0)))):
        assert clone(each) is each


def test_signs_and_fractions_fold_but_division_by_zero_stays():
    assert t("neg", t("div", 1, 2)) is num(-HALF)
    assert t("div", 0, 0).op == "div"


@pytest.mark.parametrize(
    "parts",
    [
        ("add", x),
        ("add", x, u),
        ("and", x),
        ("eq", p, p),
        ("eq", f, f),
        ("eq", x, u),
        ("app", f, u),
        ("app", x, x),
        ("if", p, x, u),
        ("if", p, f, f),
        ("forall", P),
        ("forall", lam(x, x)),
        ("sum", 0, 1, f),
        ("declare", 1, t("real")),
        ("declare", u, t("real")),
        ("statement", p, p, p),
        ("sin", x),
        ("fun", x, x),
        ("arrow", t("arrow", real, real), real),
        ("is", u, nat),
        ("call", t("neg", x)),
        ("call", definition("d", {x: real}, x), u),
        ("sort", t("le", x, x)),
        ("sort", definition("d", {}, p)),
        ("sort", definition("d", {x: real, y: real}, p)),
        ("fix", x),
        ("definition", x, x),
    ],
)
def test_an_ill_typed_term_is_rejected(parts):
    with rejected("no operator, or does not take such arguments"):
        t(*parts)


def test_a_float_is_no_numeral():
    with rejected("does not take such arguments"):
        make("num", data=0.123)


def test_a_numeral_may_have_exactly_the_most_bits():
    assert num(2**MAX_BITS - 1).data.bit_length() == MAX_BITS
    with rejected("more digits", TooLarge):
        num(2**MAX_BITS)


def test_a_bound_variable_keeps_its_type():
    with rejected("used at another type"):
        make("lam", make("lam", make("bound", data=(1, INDIVIDUAL)), data=REAL), data=REAL)


def test_renaming_a_bound_variable_changes_nothing():
    assert every(x, t("le", x, z)) is every(y, t("le", y, z))


def test_substitution_is_simultaneous():
    assert substitute(t("sub", x, y), {x: y, y: x}) is t("sub", y, x)


def test_substitution_does_not_capture():
    assert substitute(every(x, t("le", x, y)), {y: x}) is every(z, t("le", z, x))


def test_substitution_reduces_under_binders():
    before = every(x, every(y, apply(P, t("sub", x, y))))
    after = every(x, every(y, every(z, t("le", z, t("sub", x, y)))))
    assert substitute(before, {P: lam(x, every(z, t("le", z, x)))}) is after


def test_a_reduction_moves_each_index_that_crosses_the_binder():
    def bound(index):
        return make("bound", data=(index, REAL))

    def reduced(body, value):
        return apply(make("lam", body, data=REAL), value)

    assert reduced(t("exp", bound(0)), bound(1)) is t("exp", bound(1))
    assert reduced(t("sub", bound(0), bound(1)), bound(0)) is t("sub", bound(0), bound(0))
    # The value goes under one binder, and its own bound variable stays as it is.
    value = t("sum", 1, bound(0), lam(x, x))
    under = reduced(t("prod", 1, 2, make("lam", bound(1), data=REAL)), value)
    assert under.args[2].args[0] is t("sum", 1, bound(1), lam(x, x))


def test_a_closed_function_does_not_hide_a_loose_index_beside_it():
    assert lam(x, y).loose == lam(x, y).unreal == 0
    assert t("sum", 1, make("bound", data=(0, REAL)), lam(x, y)).loose == 1


def test_a_function_argument_is_reduced_where_it_is_applied():
    twice = lam(f, lam(x, apply(f, apply(f, x))))
    assert apply(twice, lam(y, t("add", y, x)), z) is t("add", t("add", z, x), x)


def test_substitution_keeps_types():
    with rejected("another type"):
        substitute(x, {x: u})


def test_only_a_free_variable_occurs():
    formula = every(x, t("le", x, y))
    assert occurs(y, formula)
    assert not occurs(x, formula)

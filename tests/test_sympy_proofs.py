"""Proofs in SymPy: the identities, steps, sums, families and the library's definitions."""

import pytest
import sympy
from support import PATIENCE
from sympy import Abs, Eq, Function, Idx, IndexedBase, Piecewise, Product, Sum, Symbol, exp, symbols

import metricfair_sym as mf
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.to_sympy import to_sympy

a, b, c, x = symbols("a b c x", real=True)
i, j, n = symbols("i j n", integer=True)
w, f = IndexedBase("w"), Function("f")


def prove(claim, *assume, steps=()):
    return mf.prove(claim, assume=assume, steps=steps, timeout=PATIENCE)


def test_the_identities_for_a_list():
    assert mf.p_and(a, b, c) == mf.p_and([a, b, c]) == a * b * c
    assert mf.p_or(a, b) == a + b - a * b
    assert sympy.expand(mf.p_or([a, b, c]) - 1 + (1 - a) * (1 - b) * (1 - c)) == 0
    assert (mf.p_and([]), mf.p_or([]), mf.p_or(a)) == (1, 0, a)


@pytest.mark.parametrize("gate", ["p_and", "p_or"])
def test_the_identities_for_a_family(gate):
    gate = getattr(mf, gate)
    assert gate(w[i], (i, 1, n)) == gate(w, n) == gate(w, k=n) == gate(w[i], k=n)
    assert sympy.expand(gate(f, n).subs(n, 3).doit() - gate(f(1), f(2), f(3))) == 0
    assert sympy.expand(gate(w, i).subs(i, 2).doit() - gate(w[1], w[2])) == 0


@pytest.mark.parametrize("given", [(w,), ("a", "b"), (a > 0, b), (w[i], (1, 1, n))])
def test_what_is_no_probability_is_an_error(given):
    with pytest.raises(mf.InputError):
        mf.p_or(*given)


def test_each_step_has_its_verdict_and_values():
    result = prove(a**2 + b**2 >= 2 * a * b, steps=["(a - b)^2 >= 0", a**2 >= a * b])
    first, second = result.steps
    assert (result.verdict, first.verdict, second.verdict) == ("flawed", "proved", "refuted")
    assert (first.values, set(second.values)) == (None, {a, b})
    assert second.formula.subs(second.values) is sympy.false


def test_a_proof_has_a_certificate():
    result = prove(a**2 + 1 >= 2 * a, steps=[Eq(a**2 + 1 - 2 * a, (a - 1) ** 2)])
    assert result.save_certificate("c.json")
    assert (result.verdict, mf.verify("c.json").valid) == ("proved", True)


@pytest.mark.parametrize("step", [x + 1, True, "x + 1", sympy.sin(x) < 2])
def test_a_bad_step_is_named(step):
    with pytest.raises(mf.InputError, match="step 2"):
        prove(x**2 >= 0, steps=["x = x", step])


def test_steps_take_part_in_the_reading_of_e():
    assert prove("x^2 >= 0", steps=["e^x >= 1 + x"]).verdict == "proved"
    assert prove("e^x > 0", steps=["e > 1 -> e > 0"]).verdict == "proved"
    with pytest.raises(mf.InputError, match="Euler"):
        prove("x^2 >= 0", steps=["e > 2"])


@pytest.mark.parametrize(
    ("kind", "conditions"),
    [
        ({}, ["whole(n)", "n >= 0"]),
        ({"integer": True}, ["n >= 0"]),
        ({"integer": True, "positive": True}, []),
    ],
)
def test_what_is_taken_of_a_range_is_shown(kind, conditions):
    n = Symbol("n", **kind)
    result = prove(Sum(w[i], (i, 1, n)) <= Sum(Abs(w[i]), (i, 1, n)))
    assert (result.verdict, result.conditions) == ("proved", conditions)


def test_a_backward_range_means_what_it_does_in_sympy():
    assert prove(Eq(Sum(i, (i, 4, 1)), -5, evaluate=False)).verdict == "proved"
    assert prove(Eq(6 * Product(i, (i, 4, 1)), 1, evaluate=False)).verdict == "proved"
    assert prove(Eq(Sum(i, (i, 1, n)), 0), Eq(n, -3)).verdict == "refuted"
    inner = Sum(1, (j, 3, i))
    assert prove(Eq(Sum(inner, (i, 1, 2)), -1, evaluate=False)).verdict == "proved"


def test_a_step_takes_nothing_of_a_range():
    assert (
        prove(n >= 0, steps=[Eq(Sum(w[i], (i, 1, n)), x) >> (x**2 + a >= a)]).verdict == "refuted"
    )


@pytest.mark.parametrize("end", [sympy.oo, sympy.Rational(5, 2)])
def test_a_range_has_whole_ends(end):
    with pytest.raises(mf.InputError, match="Sum"):
        prove(Sum(w[i], (i, 1, end)) <= x)


def test_what_a_family_or_function_assumes_is_an_assumption():
    p, g = IndexedBase("p", positive=True), Function("g", nonnegative=True)
    assert prove((p[n] + 1) ** 2 > p[n] ** 2 - g(x) + a, a <= 0).verdict == "proved"
    assert prove((w[n] + 1) ** 2 > w[n] ** 2).verdict == "refuted"


def test_an_idx_lies_in_its_range():
    assert prove("m <= 5", Idx("m", (1, 5)) + x >= 0).verdict == "proved"


def test_an_index_captures_nothing():
    other = Symbol("i", real=True)
    assert prove(Eq(Sum(other + i, (i, 1, 2)), 2 * other + 3)).verdict == "proved"


@pytest.mark.parametrize("claim", [w[1] > Symbol("w"), f(x) > f(x, x), w[1] > Function("w")(1)])
def test_a_name_has_one_meaning(claim):
    with pytest.raises(mf.InputError, match=r"\b[wf]\b"):
        prove(claim)


@pytest.mark.parametrize(
    "claim",
    [
        f(a) <= f(b),
        w[1] <= w[n],
        Sum(w[i], (i, 1, n)) >= 0,
        Sum(w[i], (i, 1, n)) < Sum(Abs(w[i]), (i, 1, n)),
        Eq(Product(f(i), (i, 1, n)), 1),
        Piecewise((x, x > 0), (-1, True)) >= 0,
    ],
    ids=str,
)
def test_the_values_break_the_formula(claim):
    result = prove(claim)
    assert result.formula == claim
    assert result.formula.subs(result.values).doit() is sympy.false
    print(result.formula.subs(result.values))


def test_a_lemma_about_classifiers():
    C, D, d, u, v = Function("C"), Function("D"), Function("d"), *symbols("u v")
    fair, classifier, NOT = map(mf.definition, ["mult_fair", "classifier", "NOT"])
    given = classifier(C), classifier(D), fair(C, d), fair(D, d)
    both = mf.p_and(C(u), D(u)) <= exp(2 * d(u, v)) * mf.p_and(C(v), D(v))
    assert prove(both, *given).verdict == "proved"
    result = prove(fair(NOT(C), d), classifier(C), fair(C, d))
    assert result.formula.subs(result.values) is sympy.false


def test_a_lemma_about_classifiers_as_text():
    given = "classifier(C)", "add_fair(C, d)"
    assert prove("add_fair(NOT(C), d)", *given).verdict == "proved"
    assert prove("forall u: C(u) <= 1", *given).verdict == "proved"
    assert prove("cost^2 + size^2 >= 0").verdict == "proved"


def test_a_sum_within_a_backward_sum_may_run_backwards_too():
    nested = Sum(1, (j, 1, i), (i, 1, -3))
    assert nested.doit() == 3
    assert prove(Eq(nested, 0)).verdict == "refuted"
    assert prove(Eq(nested, 3)).verdict == "proved"


def test_an_index_says_nothing_of_a_variable_with_its_name():
    m = Symbol("m", integer=True, nonnegative=True)
    claim = Sum(1, (j, 1, m - 1), (n, 5, 5)) >= 0
    assert "-1 + m >= 0" in prove(claim, Sum(1, (i, n, 0)) >= 0).conditions


def test_the_range_of_a_bound_idx_may_be_empty():
    k = Idx("k", (1, n))
    assert prove(mf.Exists(k >= 1, k), Eq(n, 0)).verdict == "refuted"


def test_the_range_of_a_bound_idx_may_mention_a_bound_name():
    k = Idx("k", (1, n))
    assert prove(mf.ForAll(mf.Exists(Eq(k, 1), k), (n, 1, j))).symbols.keys() == {"j"}


def test_a_guard_guards_wherever_sympy_puts_it():
    guarded = sympy.Or(Eq(a * b * c, 0), 1 / a**2 > 0)
    assert prove(guarded).verdict == "proved"
    assert prove(sympy.Ne(a, 0), guarded).verdict == "refuted"


@pytest.mark.parametrize("side", ["1/0", "0/0", "log(0)", "sqrt(-1)", "max(1/0, 1)"])
def test_a_comparison_with_no_value_is_left_as_it_is(side):
    assert isinstance(to_sympy(ClaimReader().read(f"{side} < x", "claim")), sympy.Lt)
    assert to_sympy(ClaimReader().read(f"(if {side} < 1 then x else x^2) > 0", "claim")).has(x)

"""What each verdict demands."""

import pytest
from kernel_builders import (
    doubling,
    every,
    f,
    fun,
    i,
    individual,
    nat,
    real,
    rejected,
    statement,
    step,
    summand,
    t,
    term,
    u,
    v,
    x,
)

from metricfair_sym.kernel.terms import FALSE, INDIVIDUAL, ONE, TRUE, ZERO, apply, var
from metricfair_sym.kernel.theorems import Model, Theorem, obligation

CANCELS = statement(t("eq", t("div", x, x), 1), {x: real})
POSITIVE = statement(t("lt", 0, x), {x: real})
ZERO_IS_ZERO = step("identity", ZERO, ZERO)
ZERO_AT_MOST_ZERO = step("interval", t("le", 0, 0), 5, [])
TRUTH = step("logic", [TRUE], [])


def at(*values):
    return Model((), tuple(map(term, values)))


def test_a_proof_may_use_the_assumptions():
    assert (doubling().verdict, doubling().lemmas) == ("proved", ())


def test_a_proof_may_assume_nothing_more():
    bare = statement(doubling().statement.args[2], {x: real})
    with rejected("ends in another statement"):
        Theorem("a", "proved", bare, doubling().proof, {})


def test_a_claim_must_be_proved_to_have_a_value():
    inverse = t("div", 1, x)
    stated = statement(t("eq", inverse, inverse), {x: real})
    with rejected("ends in another statement"):
        Theorem("a", "proved", stated, step("identity", inverse, inverse), {})


def test_vacuous_needs_a_contradiction():
    absurd = t("lt", x, x)
    proof = step("arithmetic", [absurd], [summand(1, 1, 0)])
    stated = statement(t("eq", x, 1), {x: real}, [absurd])
    assert Theorem("a", "vacuous", stated, proof, {}).verdict == "vacuous"
    with rejected("ends in another statement"):
        Theorem("a", "vacuous", doubling().statement, doubling().proof, {})


def test_refuted_is_about_the_values_given():
    assert Theorem("a", "refuted", POSITIVE, ZERO_AT_MOST_ZERO, {}, at(0)).model == at(0)
    with rejected("ends in another statement"):
        Theorem("a", "refuted", POSITIVE, ZERO_AT_MOST_ZERO, {}, at(1))


def test_a_claim_with_no_value_is_undefined_and_not_refuted():
    assert Theorem("a", "undefined", CANCELS, ZERO_IS_ZERO, {}, at(0)).verdict == "undefined"
    assert t("not", t("eq", 0, 0)) in obligation("refuted", CANCELS, at(0))[1].args


@pytest.mark.parametrize("verdict", ["refuted", "undefined"])
def test_a_counterexample_must_meet_the_sorts_and_assumptions(verdict):
    stated = statement(FALSE, {x: nat}, [t("lt", 5, x)])
    hypotheses, conclusion = obligation(verdict, stated, at(-1))
    assert not hypotheses
    assert {t("and", t("whole", -1), t("le", 0, -1)), t("lt", 5, -1)} <= set(conclusion.args)


def test_a_counterexample_must_have_a_value():
    assert t("lt", 0, 0) in obligation("refuted", POSITIVE, at(t("log", 0)))[1].args


def test_a_function_in_a_counterexample_must_have_a_value_everywhere():
    stated = statement(t("lt", 0, apply(f, ONE)), {f: t("arrow", nat, real)})
    conclusion = obligation("refuted", stated, at(fun(i, real, t("log", i))))[1]
    assert every(i, t("lt", 0, i)) in conclusion.args


def test_a_refutation_may_fix_the_universe():
    stated = statement(t("eq", u, v), {u: individual, v: individual})
    model, differ = Model((u, v), (u, v)), t("not", t("eq", u, v))
    proof = step("logic", [differ, t("not", differ)], [])
    assert Theorem("a", "refuted", stated, proof, {}, model).verdict == "refuted"
    with rejected("ends in another statement"):
        Theorem("a", "refuted", stated, proof, {}, Model((u, v), (u, u)))


@pytest.mark.parametrize(
    ("verdict", "model", "reason"),
    [
        ("uncertified", Model(), "not a verdict"),
        ("proved", Model((u,), ()), "has no counterexample"),
        ("vacuous", at(0), "has no counterexample"),
        ("refuted", Model(), "each variable needs one value"),
        ("refuted", at(x), "not declared"),
        ("refuted", Model((u,), (u,)), "another type"),
        ("refuted", Model((u, u), (ZERO,)), "fixed twice"),
        ("refuted", Model((x,), (ZERO,)), "does not take such arguments"),
    ],
)
def test_a_verdict_and_its_model_must_fit(verdict, model, reason):
    with rejected(reason):
        obligation(verdict, POSITIVE, model)


def test_a_result_has_a_plain_name():
    assert Theorem("paper.a", "proved", statement(TRUE), TRUTH, {}).name == "paper.a"
    with rejected("cannot be the name"):
        Theorem("a: proved\nb", "proved", statement(TRUE), TRUTH, {})


def test_a_theorem_lists_the_lemmas_that_it_cites():
    lemma = doubling()
    proof = step("lemma", lemma.statement, [x])
    assert Theorem("a", "proved", lemma.statement, proof, {lemma.statement: lemma}).lemmas == (
        lemma,
    )


def test_a_lemma_must_be_a_proof_of_the_statement_cited():
    refutation = Theorem("a", "refuted", POSITIVE, ZERO_AT_MOST_ZERO, {}, at(0))
    for proved in ({}, {POSITIVE: refutation}, {POSITIVE: doubling()}):
        with rejected("not proved before it"):
            Theorem("b", "proved", POSITIVE, step("lemma", POSITIVE, [x]), proved)


def test_a_premise_cannot_be_taken_out_of_a_checked_step():
    premises = [step("lemma", statement(FALSE), [])]
    absurd = step("logic", [], premises)
    premises.clear()
    with rejected("not proved before it"):
        Theorem("a", "proved", statement(FALSE), absurd, {})


def test_a_counterexample_may_assume_that_its_individuals_are_distinct_and_all_there_are():
    anyone = var("w", INDIVIDUAL)
    hypotheses, _ = obligation("refuted", POSITIVE, Model((u, v), (ZERO,)))
    listed = every(anyone, t("or", t("eq", anyone, u), t("eq", anyone, v)))
    assert hypotheses == [listed, t("not", t("eq", u, v))]

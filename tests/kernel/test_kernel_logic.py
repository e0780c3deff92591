"""Unit propagation, against truth tables."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from kernel_builders import evaluate, p, q, quick, r, t, x, y

from metricfair_sym.kernel.logic import clause, contradictory, literal, negate
from metricfair_sym.kernel.terms import FALSE, TRUE

ROWS = [
    dict(zip((p, q, x, y), values, strict=True))
    for values in product([False, True], [False, True], [0, 1, 2], [1])
]
formulas = st.recursive(
    st.sampled_from([p, q, t("le", x, y), t("lt", y, x), t("lt", x, y), TRUE, FALSE]),
    lambda inner: (
        st.builds(t, st.just("not"), inner)
        | st.builds(t, st.sampled_from(["and", "or", "implies"]), inner, inner)
    ),
    max_leaves=4,
)


@settings(quick, max_examples=150)
@given(st.lists(st.lists(formulas, min_size=1, max_size=2).map(clause), max_size=4))
def test_a_contradiction_has_no_model(clauses):
    whole = t("and", *[t("or", *each) for each in clauses])
    assert not (contradictory(clauses) and any(evaluate(whole, row) for row in ROWS))


@quick
@given(formulas, st.sampled_from(ROWS))
def test_values_for_the_atoms_decide_a_formula(formula, row):
    atoms = [p, q, t("le", x, y), t("lt", x, y)]
    units = [(atom if evaluate(atom, row) else negate(atom),) for atom in atoms]
    assert contradictory([*units, clause([formula])]) != evaluate(formula, row)


@quick
@given(formulas, st.sampled_from(ROWS))
def test_negation_is_the_opposite_literal(formula, row):
    assert evaluate(negate(formula), row) != evaluate(formula, row)
    assert negate(negate(formula)) is literal(formula)


def test_the_empty_clause_is_a_contradiction_and_no_clause_is_none():
    assert contradictory([()])
    assert not contradictory([])


def test_propagation_does_not_split_cases():
    every_sign = [(a, b) for a in (p, negate(p)) for b in (r, negate(r))]
    assert not contradictory(every_sign)
    assert contradictory([*every_sign, (p,)])

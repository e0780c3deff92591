"""A trimmed proof is shorter, and ends in the same clause."""

from kernel_builders import every, p, q, r, step, t, x, y

from metricfair_sym.kernel.rules import steps_of
from metricfair_sym.tactics.trimming import trimmed


def chain(length):
    """Each step weakens the one before."""
    proof = step("identity", x, x)
    for count in range(length):
        proof = step("logic", [t("or", *proof.clause, t("lt", y, count))], [proof])
    return proof


def test_a_chain_of_logic_is_merged_below_its_last_step():
    proof = chain(10)
    assert [each.rule for each in steps_of(trimmed(proof))] == ["identity", "logic", "logic"]
    assert trimmed(proof).clause == proof.clause


def test_a_trimmed_proof_is_left_as_it_is():
    proof = trimmed(chain(10))
    assert trimmed(proof) is proof


def test_a_clause_is_derived_once():
    twice = [step("identity", x, x), step("identity", x, x)]
    assert len(steps_of(trimmed(step("logic", twice[0].clause, twice)))) == 2


def test_a_case_split_that_propagation_needs_is_kept():
    cases = [t("and", a, b) for a in (p, t("not", p)) for b in (q, t("not", q))]
    split = step("logic", cases, [step("logic", [*cases, p], [])])
    proof = step("logic", [*cases, r], [split])
    assert trimmed(proof) is proof


def test_a_variable_is_generalized_over_the_shorter_premise():
    premise = chain(5)
    proof = step("generalize", premise, every(x, premise.clause[0]), x)
    assert len(steps_of(trimmed(proof))) == 3
    assert trimmed(proof).clause == proof.clause

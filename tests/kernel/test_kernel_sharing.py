"""Work that is done once serves only where it is the same work."""

import json
import weakref

import pytest
from kernel_builders import definition, nat, real, rejected, statement, step, t, x, y, z

from metricfair_sym.kernel import terms
from metricfair_sym.kernel.certificate import Certificate
from metricfair_sym.kernel.limits import MAX_BITS
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.polynomials import common_ring
from metricfair_sym.kernel.terms import TRUE, var

TERMS = [["var", ["x", "real"]], ["var", ["y", "real"]], ["eq", 1, 1]]


def proofs(*written):
    results = [{"name": "a", "verdict": "proved", "statement": 0, "proof": p} for p in written]
    certificate = Certificate(json.dumps({"format": 1, "terms": TERMS, "results": results}))
    return [certificate.proof(each) for each in certificate.entries]


def test_a_term_in_use_stays_one_object_and_another_is_freed(monkeypatch):
    kept, dropped = t("add", var("kept"), x), weakref.ref(t("add", var("dropped"), x))
    monkeypatch.setattr(terms, "_MAX_RECENT", 2)
    for count in range(10):
        var(f"other{count}")
        assert t("add", var("kept"), x) is kept
    assert dropped() is None


def test_a_step_that_recurs_in_a_certificate_is_one_step():
    proof = [["identity", 1, 1], ["logic", [2], [0]]]
    first, second = proofs(proof, proof)
    assert first is second


def test_the_same_row_with_other_premises_is_another_step():
    with rejected("does not follow"):
        proofs(*[[["identity", n, n], ["logic", [2], [0]]] for n in (1, 0)])


@pytest.mark.parametrize("one", [True, 1.0])
def test_what_merely_equals_a_reference_is_none(one):
    with rejected("is not the int"):
        proofs([["identity", 1, 1], ["identity", one, one]])


@pytest.mark.parametrize("sorts", [(nat, real), (real, nat)])
def test_a_call_is_read_by_what_is_known_where_it_stands(sorts):
    root = definition(f"root_{sorts[0].op}", {z: real}, t("sqrt", z))
    for sort in sorts:
        stated = statement(t("le", y, t("call", root, x)), {x: sort, y: real})
        assert sequent(stated).defined is (TRUE if sort is nat else t("le", 0, x))


def test_a_step_is_judged_alike_before_and_after_the_ring_is_renewed():
    for _ in range(2):
        assert step("identity", t("exp", t("add", x, y)), t("exp", t("add", y, x)))
        with rejected("not identical"):
            step("identity", t("exp", t("add", x, y)), t("exp", t("add", x, z)))
        full = common_ring()
        full.size = 10**9
        assert common_ring() is not full


def test_a_number_past_the_limit_is_rejected_each_time():
    long = terms.num(2 ** (MAX_BITS // 2 + 1))
    for _ in range(2):
        with rejected("more digits"):
            step("identity", t("mul", long, long), t("mul", long, long))

"""The identities that results give as SymPy are true."""

import random

import pytest
import sympy
from support import PATIENCE, ROOT

import metricfair_sym as mf
from metricfair_sym.checking.identities import sympy_identities

OR = """
lemma either
  fix a1 a2 b1 b2 : prob, K : real
  assume a1 <= K*b1 and a2 <= K*b2 and K >= 1
  show a1 + a2 - a1*a2 <= K*(b1 + b2 - b1*b2)
proof
  have 0 <= K*(b1 + b2 - b1*b2) - (a1 + a2 - a1*a2)
qed
"""


def is_true(identity):
    return sympy.expand(sympy.numer(sympy.together(identity.lhs - identity.rhs))) == 0


def test_or_is_a_sum_of_three_products_of_facts(write):
    step = mf.check(write(OR), timeout=PATIENCE)[0].steps[0]
    (identity,) = sympy_identities(step.theorem, main=True)
    a1, a2, b1, b2, K = sympy.symbols("a1 a2 b1 b2 K", real=True)
    gaps = {K * b1 - a1, K * b2 - a2, K - 1, *[g for p in (a1, a2, b1, b2) for g in (p, 1 - p)]}
    assert sympy.expand(identity.lhs - identity.rhs) == 0
    assert len(identity.rhs.args) == 3
    assert {factor for each in identity.rhs.args for factor in each.args} <= gaps


def test_a_false_claim_has_no_identity():
    assert sympy_identities(mf.prove("x <= x^2", timeout=PATIENCE).theorem) == []


def test_identities_of_random_claims_are_true():
    draw = random.Random(0).randint
    for _ in range(3):
        m, n = draw(1, 9), draw(1, 9)
        for claim, assume in [
            (f"{2 * m * n}*x*y <= {m * m}*x^2 + {n * n}*y^2", []),
            (f"x*y >= {m * n}", [f"x >= {m}", f"y = {n}"]),
            (f"abs(x + {m}*y) <= abs(x) + {m}*abs(y)", []),
        ]:
            found = sympy_identities(mf.prove(claim, assume=assume, timeout=PATIENCE).theorem)
            assert found
            assert all(map(is_true, found))


@pytest.mark.slow
def test_identities_of_theorem_10_are_true():
    report = mf.check(ROOT / "proofs" / "paper" / "theorem_10.proof", timeout=PATIENCE)
    judged = [each for result in report for each in result.steps or [result]]
    found = [identity for each in judged for identity in sympy_identities(each.theorem)]
    assert found
    assert [each for each in found if not is_true(each)] == []

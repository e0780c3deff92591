"""Recurrences, series, products, convex functions and events need no written proof."""

import pytest

NAMES = "fix n : nat, a x : nat -> real, p q : nat -> prob, f : real -> real, c : real, r : prob"
CONVEX = "forall s t in real, l in prob: f(l*s + (1 - l)*t) <= l*f(s) + (1 - l)*f(t)"
EVENTS = """forall S in 1..n -> real: (forall i in 1..n: S(i) = 0 or S(i) = 1) ->
        sum(i in 1..n: S(i)*p(i)) <= 2*sum(i in 1..n: S(i)*q(i)) + c"""
TRUE = {
    "contraction": """assume forall t in nat: abs(a(t + 1)) <= r*abs(a(t))
        show abs(a(n)) <= r^n*abs(a(0))""",
    "chain": """assume forall i in 1..n: abs(a(i) - a(i - 1)) <= c
        show abs(a(n) - a(0)) <= n*c""",
    "two_terms_back": """assume a(0) = 0 and a(1) = 1
        assume forall i in nat: a(i + 2) = a(i + 1) + a(i)
        show a(n) <= 2^n""",
    "two_arguments": """fix T : nat -> nat -> real, m : nat
        assume (forall i in nat: T(i, 0) = 1) and (forall j in nat: T(0, j + 1) = 0)
        assume forall i j in nat: T(i + 1, j + 1) = p(i)*T(i, j) + (1 - p(i))*T(i, j + 1)
        show T(n, m) <= 2""",
    "late_start": """assume n >= 4
        show n^2 <= 2^n""",
    "logarithm_below_harmonic": "show log(n + 1) <= sum(i in 1..n: 1/i)",
    "cubes": "show sum(i in 1..n: 1/i^3) <= 5/4",
    "geometric": """assume r < 1
        show sum(i in 0..n: r^i) <= 1/(1 - r)""",
    "special_term": """assume n >= 3
        show sum(i in 1..n: if i = 3 then c else 2) = c + 2*n - 2""",
    "geometric_mean": """assume sum(i in 1..n: p(i)) = 1 and forall i in 1..n: x(i) > 0
        show prod(i in 1..n: x(i)^p(i)) <= sum(i in 1..n: p(i)*x(i))""",
    "convex_at_the_mean": f"""assume n >= 1 and {CONVEX}
        show f(sum(i in 1..n: x(i))/n) <= sum(i in 1..n: f(x(i)))/n""",
    "concave_on_an_interval": """assume forall l in prob, s t in real: s > 0 and t > 0 ->
            f(l*s + (1 - l)*t) >= l*f(s) + (1 - l)*f(t)
        assume sum(i in 1..n: p(i)) = 1 and forall i in 1..n: x(i) > 0
        show f(sum(i in 1..n: p(i)*x(i))) >= sum(i in 1..n: p(i)*f(x(i)))""",
    "worst_event": f"""assume {EVENTS}
        show sum(i in 1..n: max(0, p(i) - 2*q(i))) <= c""",
    "event_of_one_outcome": f"""assume n >= 1 and {EVENTS}
        show p(1) <= 2*q(1) + c""",
    "one_index": """assume forall i in nat: 0 < p(i) <= exp(c)*q(i) and q(i) <= exp(c)*p(i)
        show abs(log(p(n)/q(n))) <= c""",
    "classifier": """fix d : metric, u v : individual
        assume 0 < d(u, v)
        show exists C in classifier: add_fair(C, d) and C(u) > C(v)""",
}
# Each with the least length at which it fails.
FALSE = {
    "constant": ("show sum(i in 1..n: p(i)) <= 45", 46),
    "one_large_term": ("assume n >= 1\n  show n*p(1) <= 40*sum(i in 1..n: p(i))", 41),
    "two_halves": ("show sum(i in 1..n, j in 1..n: abs(p(i) - p(j))) <= 49", 10),
}


def cases(table, slow):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name in slow)) for name in table]


@pytest.mark.slow
@pytest.mark.parametrize("name", cases(TRUE, {"logarithm_below_harmonic", "geometric_mean"}))
def test_a_fact_is_proved(check, name):
    assert check(f"lemma fact {NAMES} {TRUE[name]}")["fact"].verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("name", FALSE)
def test_a_claim_that_fails_late_is_refuted_where_it_first_does(check, name):
    claim, least = FALSE[name]
    result = check(f"lemma slip fix n : nat, p : 1..n -> prob {claim}")["slip"]
    assert result.verdict == "refuted"
    assert result.counterexample["n"] == least

"""Everyday facts about sums, products and maxima need no written proof."""

import pytest

NAMES = "fix n m : nat, a b : nat -> real, p : nat -> prob, f : nat -> nat -> real, c : real"
TRUE = {
    "shift": "show sum(i in 1..n: a(i)) = sum(i in 0..n - 1: a(i + 1))",
    "shift_by_a_variable": "show sum(i in m + 1..m + n: a(i)) = sum(i in 1..n: a(i + m))",
    "reversal": "show sum(i in 1..n: a(i)) = sum(i in 1..n: a(n + 1 - i))",
    "convolution": "show sum(i in 0..n: a(i)*b(n - i)) = sum(i in 0..n: a(n - i)*b(i))",
    "split": """assume m <= n
        show sum(i in 1..n: a(i)) = sum(i in 1..m: a(i)) + sum(i in m + 1..n: a(i))""",
    "first_term": "show sum(i in 0..n: a(i)) = a(0) + sum(i in 1..n: a(i))",
    "first_factor": """assume n >= 1
        show prod(i in 1..n: a(i)) = a(1)*prod(i in 2..n: a(i))""",
    "telescoping_sum": "show sum(i in 1..n: a(i) - a(i - 1)) = a(n) - a(0)",
    "telescoping_product": "show prod(i in 1..n: (i + 1)/i) = n + 1",
    "exchange": "show sum(i in 1..n, j in 1..m: f(i, j)) = sum(j in 1..m, i in 1..n: f(i, j))",
    "product_of_sums": """show sum(i in 1..n, j in 1..m: a(i)*b(j)) =
        sum(i in 1..n: a(i))*sum(j in 1..m: b(j))""",
    "constants": "show sum(i in 1..n: c*a(i) + 3) = c*sum(i in 1..n: a(i)) + 3*n",
    "termwise": """assume forall i in 1..n: a(i) <= c
        show sum(i in 1..n: a(i)) <= n*c""",
    "triangle": "show abs(sum(i in 1..n: a(i))) <= sum(i in 1..n: abs(a(i)))",
    "weighted_mean": """assume sum(i in 1..n: p(i)) = 1 and forall i in 1..n: a(i) <= c
        show sum(i in 1..n: p(i)*a(i)) <= c""",
    "mean_below_max": """assume n >= 1
        show sum(i in 1..n: a(i))/n <= max(i in 1..n: a(i))""",
    "min_below_max": """assume n >= 1
        show min(i in 1..n: a(i)) <= max(i in 1..n: a(i))""",
    "max_of_sums": """assume n >= 1
        show max(i in 1..n: a(i) + b(i)) <= max(i in 1..n: a(i)) + max(i in 1..n: b(i))""",
    "product_of_powers": """assume c > 0
        show prod(i in 1..n: c^a(i)) = c^sum(i in 1..n: a(i))""",
    "product_of_squares": "show prod(i in 1..n: a(i)^2) = prod(i in 1..n: a(i))^2",
    "log_of_a_product": """assume forall i in 1..n: a(i) > 0
        show log(prod(i in 1..n: a(i))) = sum(i in 1..n: log(a(i)))""",
}
FALSE = {
    "shift": "show sum(i in 1..n: a(i)) = sum(i in 0..n - 1: a(i))",
    "split": "show sum(i in 1..n: a(i)) = sum(i in 1..m: a(i)) + sum(i in m + 1..n: a(i))",
    "constants": "show sum(i in 0..n: c) = n*c",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TRUE)
def test_a_fact_is_proved(check, name):
    assert check(f"lemma fact {NAMES} {TRUE[name]}")["fact"].verdict == "proved"


@pytest.mark.parametrize("name", FALSE)
def test_a_slip_is_refuted(check, name):
    assert check(f"lemma slip {NAMES} {FALSE[name]}")["slip"].verdict == "refuted"

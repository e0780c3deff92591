"""The values that an author gives: right ones pass, and wrong ones get a reason."""

import pytest

import metricfair_sym as mf

SUMS = "fix k : nat, a : 1..k -> prob show sum(i in 1..k: a(i)) <= 1"
RIGHT = [
    *[
        (SUMS, f"let k = 4 let a(i : {sort}) = {value}")
        for sort in ("1..k", "1..9", "nat", "real")
        for value in ("1/2", "1/i")
    ],
    (SUMS, "let k = 4 let b(i : 1..k) = 1/i let a(i : nat) = b(i)/2"),
    (SUMS, "let k = 4 let a(i : 1..k) = 1/(5 - i)"),
    (SUMS, "let k = 4 let a(i : 1..k) = sum(j in 1..i: 1/4)"),
    (SUMS, "let k = 400 let a(i : 1..k) = 1/100 proof have sum(i in 1..k: a(i)) = 4 qed"),
    ("fix a : nat -> prob show a(3) > 1/2", "let a(i : nat) = 1/(i + 1)"),
    ("fix f : prob -> real show f(1) > 1", "let f(x : prob) = sqrt(x)"),
    (
        "fix C : 1..2 -> classifier, u : individual show C(1, u) = C(2, u)",
        "individuals u v let C(i : 1..2, x : individual) = if x = u then 1/i else 0",
    ),
    (
        "fix A : 1..2 -> individual show A(1) = A(2)",
        "individuals u v let A(i : 1..2) = if 1/i = 1 then u else v",
    ),
]
WRONG = [
    (SUMS, "let k = 1/2 let a(i : real) = 1", "`k` is not in `nat`"),
    (SUMS, "let k = 1/0 let a(i : real) = 1", "`k` is not defined"),
    (SUMS, "let k = 4 let a(i : 1..3) = 1", "`a` is not defined at every argument"),
    (SUMS, "let k = 4 let a(i : 1..k) = i", "`a` is not in `1..k -> prob`; it needs a(2) <= 1"),
    (SUMS, "let k = 4 let a(i : 1..k) = 1/8", "the claim holds there"),
    ("fix x : real show 1/x > 1", "let x = 0", "the claim has no value there; it needs x != 0"),
    ("fix x : real assume big: x > 2 show x > 9", "let x = 1", "`big` (line 1) is false"),
    ("fix x : real assume x < 5 assume x > 2 show x > 9", "let x = 1", "`x > 2` is false"),
    ("fix x : real assume log(x) < 2 show x > 9", "let x = 0", "`log(x) < 2` has no value"),
    (
        "fix f : real -> real assume f(0) = 0 assume up: forall x: f(x) >= 0 show f(1) > 3",
        "let f(x : real) = x",
        "did not settle the assumption `up`",
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("statement", "values"), RIGHT)
def test_right_values_are_certified_whatever_the_sort_of_an_index(check, statement, values):
    text = f"lemma a {statement} expect refuted counterexample {values}"
    assert check(text, certificate="found.json")[0].verdict == "refuted"
    assert mf.verify("found.json").valid


@pytest.mark.parametrize(("statement", "values", "reason"), WRONG)
def test_wrong_values_are_told_what_is_at_fault(check, statement, values, reason):
    (result,) = check(f"lemma a {statement} expect refuted counterexample {values}")
    assert result.verdict == "unknown"
    assert reason in result.message


def test_an_instance_is_treated_alike(check):
    text = "lemma a fix k : nat, a : 1..k -> prob assume k > 2 show a(1) <= 1 instance let k = {} "
    right, wrong = [check(text.format(k) + "let a(i : 1..k) = 1/i")[0] for k in (3, 2)]
    assert (right.satisfiable, right.message) == (True, "")
    assert "the assumption `k > 2` is false" in wrong.message

"""A counterexample is told in the author's words, and says each thing once."""

import pytest

TRIES = """
def tries(n : nat, C : classifier, u : individual) =
  if n = 0 then 0 else C(u) + (1 - C(u))*tries(n - 1, C, u)
def twice(D : classifier, x : individual) = tries(2, D, x)
"""


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("let K = y + 1 show K < y", ["it says K < y", "K = 2", "y = 1"]),
        ("let f(t : nat) = t + y show f(2) < 0", ["it says f(2) < 0", "f(2) = 3"]),
        ("let L = y - 1 show 1/L > 0", ["it needs L != 0", "L = 0"]),
        ("let K = 1/(y - 1) show 1/(0*K) > 0", ["it needs y - 1 != 0", "y - 1 = 0"]),
        ("let large = y > 2 show large", ["it says 2 < y", "y = 1"]),
        ("show y < y", ["it says y < y", "y = 1"]),
        ("show forall u v in individual: u != v", ["it says u1 != u1"]),
    ],
)
def test_sides(check, text, sides):
    assert check(f"lemma wrong fix y : real assume y = 1 {text}")["wrong"].failure.sides == sides


def test_a_step_keeps_the_names_of_its_proof(check):
    text = "lemma a fix y : real assume y = 1 show y > 0 proof let K = 2*y have K < 1 qed"
    (step,) = check(text)["a"].to_json(located=True)["steps"]
    assert step["sides"] == ["it says K < 1", "K = 2"]


def test_a_number_is_simplified(check):
    text = "lemma a fix x : real show x <= 0 expect refuted counterexample let x = 0 + exp(-1/2)"
    failure = check(text)["a"].failure
    assert dict(failure.table) == failure.texts() == {"x": "exp(-1/2)"}


def test_a_number_in_a_function_is_simplified(check):
    values = "counterexample let f(x : real) = x + (0 + exp(-1/2))"
    report = check(f"lemma a fix f : real -> real show f(0) <= 0 expect refuted {values}")
    assert report["a"].failure.texts() == {"f": "fun x in real: x + exp(-1/2)"}


@pytest.mark.parametrize("left", ["tries(2, C, u)", "twice(C, u)"])
def test_a_recursion_is_shown_as_a_call(check, left):
    report = check(f"{TRIES} lemma a fix C : classifier show forall u: {left} <= C(u)")
    assert report["a"].failure.sides[0] == "it says tries(2, C, u1) <= C(u1)"


def test_a_recursion_that_cannot_be_named_is_left_out(check):
    claim = "forall i in 1..2: tries(2, C(i), u) <= 1/2"
    report = check(f"{TRIES} lemma a fix C : nat -> classifier, u : individual show {claim}")
    assert "recursion" not in "".join(report["a"].failure.sides)


def test_a_last_block_knows_the_names_around_it(check):
    proof = "let K = y + 1 obtain z in real with z > K let L = 2*z have z > y take z"
    report = check(f"lemma a fix y : real show exists x in real: x > y proof {proof} qed")
    assert list(report["a"].lemma.proof.body[-1].lets) == ["K"]

"""An `unknown` names the way on."""

import pytest

SUMS = """
lemma a
  fix n : nat, a b : 1..n -> prob
  let A = sum(i in 1..n: a(i)*b(i))
  show {}
"""


@pytest.fixture
def stuck(first_question_fails, check):
    return lambda text: check(text)[0]


@pytest.mark.slow
def test_the_goal_is_in_the_authors_names_and_small_sizes_are_certified(stuck):
    result = stuck(SUMS.format("n >= 0 and A <= sum(j in 1..n: a(j))"))
    assert "The goal that is left: A <= sum(j in 1..n: a(j))\n" in result.message
    assert "certified for n up to 4, open in general" in result.message
    assert (result.verdict, result.establishes_something()) == ("unknown", False)


@pytest.mark.slow
def test_a_step_that_is_offered_closes_the_goal_when_pasted(stuck, check):
    text = SUMS.format("A <= sum(j in 1..n: a(j))")
    steps = stuck(text).next_steps
    assert "have each: forall i in 1..n: a(i)*b(i) <= a(i)" in steps
    assert len(steps) <= 3
    assert check(f"{text} proof {steps[0]} qed")[0].verdict == "proved"


def test_no_false_step_is_offered_and_no_false_size_is_certified(stuck):
    result = stuck(SUMS.format("A <= 2 and sum(i in 1..n: a(i)) <= sum(i in 1..n: b(i))"))
    assert "certified" not in result.message
    assert not any("each" in step for step in result.next_steps)


def test_sizes_stop_where_the_claim_fails(stuck):
    assert "certified for n up to 2," in stuck(SUMS.format("A <= 2")).message


@pytest.mark.parametrize(
    ("claim", "step"),
    [
        ("abs(x) >= x", "case x >= 0\ncase not x >= 0"),
        ("exp(x) > x", "have exp(x) > x   by method differentiate in x"),
        ("x^4 + 1 >= x", "have x^4 + 1 >= x   by method squares"),
        ("forall y: x^2 + y^2 >= 0", "fix y"),
        ("x > 1 -> x > 0", "suppose x > 1"),
    ],
)
def test_steps_follow_the_shape_of_the_goal(stuck, check, claim, step):
    text = f"lemma a fix x : real show {claim}"
    assert step in stuck(text).next_steps
    assert check(f"{text} proof {step} qed")[0].verdict == "proved"


def test_a_step_of_a_proof_keeps_the_names_of_that_proof(stuck):
    result = stuck("lemma a fix x : real show true proof let K = x^2 + 1 have K*K >= K qed")
    assert "The goal that is left: K*K >= K" in result.steps[0].to_json()["message"]


@pytest.mark.slow
def test_a_lemma_of_the_library_is_offered_with_its_import(stuck, check):
    text = """lemma a fix n : nat, a b : 1..n -> real
      show sum(i in 1..n: a(i)*b(i))^2 <= sum(i in 1..n: a(i)^2)*sum(i in 1..n: b(i)^2)"""
    step = stuck(text).next_steps[0]
    assert "by cauchy_schwarz" in step
    assert 'import "probability"' in step
    assert check(f'import "probability" {text} proof {step}\nqed')[0].verdict == "proved"


def test_sizes_that_the_assumptions_rule_out_are_not_called_certified(stuck):
    text = "lemma a fix n : nat assume n >= 9 show sum(i in 1..n: i) >= n"
    assert "certified" not in stuck(text).message

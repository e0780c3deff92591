"""The verdicts on steps: `by`, slips, unproved lemmas and holes."""

import pytest
from support import verdicts


def lemma(*steps, show="x^2 >= 0"):
    """The steps start at line 7."""
    head = ["lemma a", "fix x y : real", "assume one: x >= 1", "assume two: y >= x"]
    return "\n".join([*head, f"show {show}", "proof", *steps, "qed\n"])


def test_a_step_uses_every_fact_in_scope(check):
    assert check(lemma("have y >= 1"))[0].verdict == "proved"


def test_by_names_what_is_missing(check):
    (result,) = check(lemma("have y >= 1 by two"))
    assert verdicts([result, *result.steps]) == ["unknown", "unknown"]
    assert "`one`" in result.steps[0].message


def test_by_may_use_the_sorts(check):
    text = "lemma a fix p q : prob assume h: q <= p show q <= 1 proof have q^2 <= p by h qed"
    assert check(text)[0].verdict == "proved"


def test_side_conditions_may_use_every_fact(check):
    assert check(lemma("have (y - x)/x*x >= 0 by two"))[0].verdict == "proved"


def test_the_counterexample_of_a_step_satisfies_every_fact(check):
    values = check(lemma("have y < 1/2 by two"))[0].steps[0].counterexample
    assert values["y"] >= values["x"] >= 1


def test_flawed_says_nothing_of_the_statement(check):
    true, false = [check(lemma("have x >= 2", show=claim))[0] for claim in ("x > 0", "x < 0")]
    assert verdicts([true, false]) == ["flawed", "flawed"]
    assert true.counterexample is None


def test_one_slip_does_not_hide_another(check):
    (result,) = check(lemma("have x >= 2", "have y >= 1", "have y <= 9"))
    assert verdicts(result.steps) == ["refuted", "proved", "refuted"]
    assert [step.line for step in result.steps] == [7, 8, 9]


def test_a_step_that_follows_only_from_a_slip_names_it(check):
    (result,) = check(lemma("have slip: x >= 2", "have y >= 2"))
    assert verdicts(result.steps) == ["refuted", "unknown"]
    assert "`slip`" in result.steps[1].message


def test_a_slip_that_contradicts_its_context_is_not_used(check):
    (result,) = check(lemma("have x < 0", "have y = 5", "have y > 0"))
    assert verdicts(result.steps) == ["refuted", "refuted", "proved"]


def test_a_side_condition_is_reported_once(check):
    (result,) = check(lemma("have (x - 1)/(x - 1) = 1", "have 1/(x - 1) > 0", "have y >= 5"))
    assert verdicts(result.steps) == ["undefined", "proved", "refuted"]
    assert result.steps[0].counterexample["x"] == 1


def test_one_false_link_leaves_the_others_proved(check):
    (result,) = check(lemma("calc 1", "<= x", "<= x/2", "<= y/2"))
    assert verdicts(result.steps) == ["proved", "refuted", "proved"]


def test_the_message_says_where_a_weaker_relation_would_mend_a_step(check):
    assert "`<=` for `<`" in check(lemma("have x < y"))[0].steps[0].message
    assert "`<=` for `=`" in check(lemma("have x = y"))[0].steps[0].message
    assert "<=" not in check(lemma("have y < 3"))[0].steps[0].message


@pytest.mark.parametrize(
    ("links", "hints"),
    [
        (["calc x", "<= x + 1", "= x"], [None]),
        (["calc x + 1", "= x", "< x + 2"], [None]),
        (["calc x + 2", ">= x", "= x + 1"], [None]),
        (["calc x + 2", ">= x + 1", "= x"], [">="]),
        (["calc 1", "<= x", "= y"], ["<="]),
        (["calc x", "= x + 1", "= x"], ["<=", None]),
    ],
)
def test_a_hint_keeps_to_the_direction_of_its_chain(check, links, hints):
    failed = [step for step in check(lemma(*links))[0].steps if step.verdict == "refuted"]
    assert [step.message for step in failed] == [
        "it is false here" + (f"; with `{hint}` for `=` it holds" if hint else "") for hint in hints
    ]


def test_a_step_is_not_blamed_on_one_with_the_same_side_condition(check):
    (result,) = check("""
        lemma a
          fix n : nat, p q : 1..n -> real
          assume forall i in 1..n: p(i) > 0 and q(i) > 0
          show true
        proof
          have forall i in 1..n: log(p(i)/q(i)) <= 7 by hole
          calc sum(i in 1..n: log(p(i)/q(i))) + sum(i in 1..n: log(q(i)/p(i))) - 1
            <= sum(i in 1..n: log(p(i)/q(i))) + sum(i in 1..n: log(q(i)/p(i)))
            = sum(i in 1..n: log(q(i)/p(i))) + sum(i in 1..n: log(p(i)/q(i)))
            = sum(i in 1..n: log(q(i)/p(i)) + log(p(i)/q(i)))
        qed
    """)
    assert verdicts(result.steps) == ["unknown", "proved", "proved", "proved"]


@pytest.mark.parametrize(
    ("slip", "step"),
    [
        ("log(x) >= 2*(x - 1)/(x + 1) + y - x", "log(x) >= 2*(x - 1)/(x + 1)"),
        ("log(x) - 2*(x - 1)/(x + 1) >= 1", "sqrt(log(x) - 2*(x - 1)/(x + 1)) >= 0"),
    ],
)
def test_a_step_that_is_harder_without_a_slip_is_not_blamed_on_it(check, slip, step):
    (result,) = check(lemma(f"have {slip}", f"have {step}"))
    assert verdicts(result.steps) == ["refuted", "proved"]


def test_a_hole_is_unknown_and_shows_the_facts_and_the_goal(command, write):
    outcome = command("check", write(lemma("hole", show="y >= 1")))
    assert outcome.code == 3
    assert "y >= x" in outcome.out
    assert "The goal is: y >= 1" in outcome.out


def test_a_result_that_cites_an_unproved_lemma_names_it(check):
    wrong = "lemma wrong fix t : real show t >= 0 expect refuted\n"
    result = check(wrong + lemma("have x >= 0 by wrong"))["a"]
    assert result.verdict == "unknown"
    assert "`wrong`" in result.message


def test_a_sort_is_proved_where_a_lemma_is_applied(check):
    report = check("""
        lemma bounded fix p : prob show p <= 1
        lemma counted fix k : nat show k >= 0
        lemma added fix a b : prob show a + b <= 1 proof have a + b <= 1 by bounded(a + b) qed
        lemma before fix k : nat show k >= 1 proof have k - 1 >= 0 by counted(k - 1) qed
    """)
    assert verdicts(report) == ["proved", "proved", "flawed", "flawed"]


def test_a_written_proof_from_contradictory_assumptions_is_vacuous(check):
    text = "lemma a fix p : prob assume p > 2 show p = 7 proof have p > 1 qed"
    assert check(text)[0].verdict == "vacuous"


def test_supplied_values_that_refute_nothing_are_not_accepted(check):
    (result,) = check("lemma a fix x : real show x > 0 expect refuted counterexample let x = 1")
    assert (result.verdict, result.counterexample) == ("unknown", None)


def test_a_result_names_each_unproved_lemma_that_it_cites(check):
    text = """
        lemma one show 1 < 0
        lemma two show 2 < 0
        lemma both show 3 > 0 proof have 3 > 0 by one, two qed
    """
    result = check(text)["both"]
    assert result.verdict == "unknown"
    assert "`one` and `two`, which are not proved" in str(result.to_json())


def test_a_false_step_whose_proof_is_open_is_itself_the_fault(check):
    (result,) = check(
        "lemma a fix x : real show x*x >= 0 proof\nhave x >= 1 proof\nhave x*x + 2 >= 0\nqed\nqed"
    )
    assert result.verdict == "flawed"
    assert [(step.line, step.verdict) for step in result.steps] == [(2, "refuted"), (3, "proved")]

"""An explanation says what the certificates say."""

import pytest
from support import HOSTILE, PATIENCE, ROOT, hostile_proof

import metricfair_sym as mf
from metricfair_sym.checking.identities import gap, identity_of, summed
from metricfair_sym.kernel.limits import allowance
from metricfair_sym.kernel.polynomials import Ring
from metricfair_sym.kernel.rules import steps_of
from metricfair_sym.kernel.terms import ONE, ZERO, make
from metricfair_sym.report.explanation import explanation_lines, plain

PINSKER = ROOT / "proofs" / "examples" / "pinsker.proof"
SCALED = """
    # Scaling keeps order.
    lemma scaled
      fix a b : real, p : prob
      assume order: a <= b
      assume spare: b <= 100
      show p*a <= p*b
"""


@pytest.fixture
def explain(write):
    return lambda text, **options: mf.explain(write(text), timeout=PATIENCE, **options)


@pytest.fixture(scope="module")
def paper():
    return mf.explain()


def sentences(told):
    return [text for each in told for text in [plain(each.sentence), *sentences(each.details)]]


def steps(result):
    return [each for step in result.steps for each in step.walk()]


def test_a_result_with_no_proof_gets_its_algebra_and_its_unused_assumption(explain):
    result = explain(SCALED)["scaled"]
    assert result.prose == "Scaling keeps order."
    assert sentences(result.reasons) == [
        "The difference of the sides is p*(b - a), which is nonnegative because p >= 0 and a <= b."
    ]
    assert [each.label for each in result.unused] == ["spare"]


def test_the_facts_are_those_used_and_not_those_named(explain):
    result = explain("""
        lemma both
          fix x y : real
          assume first: x >= 1
          assume second: y >= 1
          show x >= 0
        proof
          have aside: y >= 0
          have x >= 0   by first, second
        qed
    """)[0]
    assert [[fact.label for fact in step.facts] for step in result.steps] == [["second"], ["first"]]
    assert [step.idle for step in result.steps] == [True, False]


def test_an_assumption_that_only_gives_a_value_is_used(explain):
    result = explain("lemma l fix x : real assume log(x) < 5 show x > 0", necessity=True)[0]
    assert result.unused == []
    assert result.assumptions[0].necessity.status == "needed"


def test_a_needed_assumption_has_a_counterexample_that_the_kernel_accepts(explain):
    explanation = explain(SCALED, necessity=True, certificate="all.json")
    order, spare = explanation[0].assumptions
    at = order.necessity.counterexample.as_sympy()
    assert at["b"] <= 100 and 0 <= at["p"] <= 1 and at["p"] * at["a"] > at["p"] * at["b"]
    assert spare.necessity is None
    verified = mf.verify("all.json").to_json()
    assert verified["valid"]
    assert {each["name"]: each["verdict"] for each in verified["results"]} == {
        "scaled": "proved",
        "scaled.without_1": "refuted",
    }


def test_a_used_assumption_may_not_be_needed(explain):
    text = "lemma l fix x : real assume x >= 1 show x^2 >= 0 proof have x >= 0 qed"
    assert explain(text, necessity=True)[0].assumptions[0].necessity.status == "not needed"


def test_only_a_proved_result_has_unused_assumptions(explain):
    result = explain("lemma l fix x : real assume x >= 1 show x >= 2", necessity=True)[0]
    assert (result.verdict, result.assumptions[0].used) == ("refuted", None)


@pytest.mark.slow
def test_the_printed_argument_shows_its_slips_and_its_repair(paper):
    printed = paper["theorem_10_or_printed"]
    faulty = [step for step in steps(printed) if step.counterexample]
    assert [(step.label, step.verdict) for step in faulty] == [
        ("ratios", "undefined"),
        ("later", "undefined"),
    ]
    assert [plain([each]) for each in faulty[0].conditions] == ["C1(v) != 0", "C2(v) != 0"]
    assert [(each.name, each.verdict) for each in printed.repaired_by] == [
        ("theorem_10_or_repaired", "proved")
    ]
    cleared = next(step for step in steps(printed) if step.label == "cleared")
    assert {each.label: each.only_value for each in cleared.facts} == {
        "ratios": True,
        "above": False,
    }
    assert "on multiplying by" in sentences(cleared.reasons)[-1]


def test_dependencies_cases_and_the_mean_value_theorem():
    explanation = mf.explain(PINSKER)
    theorem = explanation["pinsker"]
    own = {each.name for each in theorem.depends_on if not each.in_library}
    assert own == {"pinsker_certain", "pinsker_interior"}
    assert "Case 2. Suppose p = 1" in [plain(step.heading) for step in theorem.steps]
    told = sentences(explanation["pinsker_interior"].steps[0].reasons)
    assert "Apply the mean value theorem to f between q and p." in told
    assert any(each.startswith("f'(c) <= 0") for each in told)


def test_induction_is_laid_out_in_stages(explain):
    result = explain("lemma l fix k : nat show sum(i in 1..k: 1) = k proof induction k qed")[0]
    openings = [step.heading[0] for step in result.steps]
    assert openings == ["Base case, ", "Induction step. ", "By induction on "]


@pytest.mark.slow
def test_each_identity_that_can_be_stated_is_true(paper):
    theorems = [each.theorem for each in paper.evidence()]
    proofs = {step for each in theorems for step in steps_of(each.proof)}
    checked = 0
    with allowance(float("inf")):
        for step in [each for each in proofs if each.rule == "arithmetic"]:
            for conclusion in (*step.clause, None):
                found, ring = identity_of(step, conclusion), Ring()
                if not found.zeros:
                    scale = summed(found.scale) if found.scale else ONE
                    left = make("mul", scale, gap(conclusion)) if found.solved else ZERO
                    assert ring.key(left) == ring.key(summed(found.products))
                    checked += 1
    assert checked > 1000


@pytest.mark.slow
def test_the_whole_paper_is_told_in_the_authors_names(paper):
    told = [
        text
        for result in paper
        for each in (result, *steps(result))
        for text in sentences(each.reasons)
    ]
    assert len(told) > 500
    assert [each for each in told if "#" in each] == []
    assert list(explanation_lines(paper))[-1] == paper.summary()


def test_a_name_checks_only_that_result(write, searches, command):
    path = write(SCALED + "    lemma other show 2 < 1")
    outcome = command("explain", path, "--name", "scaled", "--json", "--timeout", PATIENCE)
    assert outcome.code == 0
    (result,) = outcome.json["results"]
    assert [each["used"] for each in result["assumptions"]] == [True, False]
    assert all(job.statement.args[0].args for job in searches)
    assert command("explain", path, "--timeout", PATIENCE).code == 1


def test_an_unknown_name_suggests_a_near_one(command):
    outcome = command("explain", "--name", "theorem_10_or_prnted")
    assert outcome.code == 2
    assert "did you mean `theorem_10_or_printed`?" in outcome.err


def test_an_output_does_not_overwrite_a_proof(write, command):
    path = write(SCALED)
    assert command("explain", path, "--latex", path).code == 2
    assert "lemma scaled" in path.read_text()


def test_text_stays_text(write, command):
    path = write(hostile_proof())
    printed = command("explain", path, "--timeout", PATIENCE).out
    assert "\x1b" not in printed and "\\x1b[31m" in printed
    (result,) = command("explain", path, "--json", "--timeout", PATIENCE).json["results"]
    assert result["title"] == result["prose"] == result["steps"][0]["prose"] == HOSTILE

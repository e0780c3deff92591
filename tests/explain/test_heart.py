"""A proof shows the identities that it rests on, in its author's names."""

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.explain import digest, reasons
from metricfair_sym.explain.narration import step_notes
from metricfair_sym.explain.passage import sentences_in
from metricfair_sym.kernel.polynomials import Ring
from metricfair_sym.report.explanation import plain

EITHER = """
    lemma either
      fix p q r : prob
      assume q <= r
      show max(p + q - p*q, q) <= p + r - p*r
"""
NAMED = """
    lemma named
      fix a b : real, p : prob
      assume a <= b
      show p*(a^2 + 1) + a <= p*(a^2 + 1) + b
    proof
      let w = a^2 + 1
      let positive = w > 0
      have positive
      have w*a <= w*b
    qed
"""


@pytest.fixture
def explain(write):
    return lambda text: mf.explain(write(text), timeout=PATIENCE)


def said(told):
    return [plain(each) for each in sentences_in(told)]


@pytest.mark.parametrize("limit", ["MAX_STEPS", "MAX_SENTENCES", "MAX_ARGUMENTS"])
def test_a_long_argument_gives_its_identities(explain, monkeypatch, limit):
    monkeypatch.setattr(reasons, limit, 0)
    told = explain(EITHER)[0].reasons[0]
    assert "identit" in plain(told.sentence) and told.details
    assert "certificate" not in " ".join(said([told]))
    for each in told.details:
        if len(each.sentence) == 2:  # it is given no equation
            assert not Ring().difference(*each.sentence[0].args)


def test_only_an_identity_that_is_too_long_is_left_out(explain, monkeypatch):
    monkeypatch.setattr(reasons, "MAX_STEPS", 0)
    monkeypatch.setattr(digest, "MAX_IDENTITY", 5)
    (note,) = said(explain(EITHER)[0].reasons[0].details)
    assert note.endswith("left to the certificate, as too long to read.)")


def test_a_name_is_defined_once_and_then_used(explain):
    result = explain(NAMED)[0]
    first, second = result.steps[:2]
    assert "<p>Let " in result._repr_html_()
    assert plain(first.preamble) == "Let w = a^2 + 1 and positive mean w > 0."
    assert (second.preamble, plain(second.heading)) == ((), "w*a <= w*b")
    assert "a^2 + 1" not in " ".join(said(step_notes(second)))
    assert plain([second.claim]) == "(a^2 + 1)*a <= (a^2 + 1)*b"


def test_a_comment_above_a_calculation_is_kept(explain):
    result = explain("""
        lemma l fix x : real show x^2 + 1 >= 2*x - 1
        proof
          # Complete the square.
          calc x^2 + 1
            = (x - 1)^2 + 2*x
            >= 2*x
        qed
    """)[0]
    assert result.steps[0].prose == "Complete the square."


def test_a_result_with_no_proof_defines_the_names_in_its_reasons(explain):
    text = "lemma l fix a b : real, p : prob let g = b - a assume a <= b show p*a <= p*b"
    first, second = said(explain(text)[0].reasons)
    assert first == "Let g = b - a." and "p*g" in second


def test_a_side_condition_is_dropped_only_if_it_goes_without_saying(explain):
    result = explain("""
        lemma l
          fix k j : nat, a : 1..k + 1 -> prob
          assume 1 <= j <= k
          show a(j) <= 1
        proof
          have a(k + 1) <= 1
          have a(j) <= 1
        qed
    """)[0]
    conditions = [[plain([each]) for each in step.conditions] for step in result.steps[:2]]
    assert conditions == [[], ["j >= 1", "j <= k + 1"]]


@pytest.mark.slow
def test_a_refutation_keeps_its_names(command):
    printed = command("explain", "--name", "proposition_14_printed").out
    assert "add_fair(AND(C1, C2), d)" in printed and "fun x y" not in printed


@pytest.mark.slow
def test_theorem_10_alone_shows_the_proof_of_its_lemma(command, tmp_path):
    key = "(K*B - A)*(1 - y) + (K*y - x)*(1 - A) + (K - 1)*A*y"
    chosen = "explain", "--name", "theorem_10_or"
    printed = " ".join(command(*chosen).out.split())
    assert "Base case" in printed and "Induction step" in printed and key in printed
    assert "to the certificate" not in printed and "reaches the goal without" not in printed
    assert [each["name"] for each in command(*chosen, "--json").json["library"]] == ["or_of_many"]
    for detail in [], ["--detail"]:
        path = tmp_path / f"theorem{len(detail)}.tex"
        command(*chosen, "--latex", path, *detail)
        assert "The key identity" in path.read_text()
    command(*chosen, "--html", tmp_path / "theorem.html")
    assert "Let <" in (tmp_path / "theorem.html").read_text()


def test_a_claim_that_one_equation_gives_has_that_reason(explain):
    result = explain("lemma a\n  fix x : real\n  assume x >= 0\n  show x*abs(x) >= x^2")[0]
    assert said(result.reasons) == ["The claim follows from abs(x) = x."]


def test_arithmetic_on_a_named_function_keeps_the_name():
    name = "proposition_16b_printed"
    step = mf.explain(name=name, timeout=PATIENCE)[name].steps[0]
    assert plain(step.heading).endswith("fun u v in individual: 9/10*d(u, v))")


@pytest.mark.slow
def test_the_paper_shows_each_identity_and_accounts_for_each_result():
    paper = mf.explain(timeout=PATIENCE)
    parts = [part for result in (*paper, *paper.library) for part in (result, *result.walk())]
    assert not [text for part in parts for text in said(part.reasons) if "left to the" in text]
    others = len(mf.check(save=False, timeout=PATIENCE).results) - len(paper)
    assert paper.summary().endswith(f"; `check` also counts the library's {others}")

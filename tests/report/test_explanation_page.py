"""The page of an explanation says what it concludes, and its links lead where they say."""

from pathlib import Path

import pytest
from pages import HOSTILE, fits
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.report.html import packing

pytestmark = pytest.mark.slow

MAIN = """section "Squares" of "A. Author, On Squares"

theorem main "Squares are not negative"
  fix x : real
  show x^2 >= 0
  origin paper "Theorem 1"
"""
SLIP = """
theorem slip "Squares are positive"
  fix x : real
  show x^2 > 0
  expect refuted
  origin fault "Lemma 2"
"""
REPAIR = """
theorem mended "Leave out 0"
  fix x : real
  assume x != 0
  show x^2 > 0
  repairs slip
  origin repair "Lemma 2"
"""
GUESS = """
theorem guess
  fix x : real
  show x^2 >= x
  expect refuted
  origin conjecture "Section 3"

theorem instead
  fix x : real
  show x^2 + 1 >= x
  repairs guess
"""
STEPS = """lemma steps
  fix x : real
  assume x > 2
  show x^3 > 8
proof
  have x^2 > 4
  have x^2 > 5
qed
"""


@pytest.fixture
def explained(visit, write):
    def run(text, **options):
        mf.explain(write(text), html="page.html", timeout=PATIENCE, **options)
        return visit()

    return run


def conclusion(page):
    return page.locator(".conclusion").inner_text()


def followed(page, link):
    target = link.get_attribute("href")
    link.click()
    page.wait_for_selector(f"{target}:target")
    return page.locator(target)


def test_the_opening_names_the_paper_and_lists_its_slip(explained):
    page = explained(MAIN + SLIP + REPAIR)
    assert page.locator("h1").inner_text() == "A. Author, On Squares"
    assert conclusion(page) == (
        "The main results stand. The check found 1 slip in print, with a proved repair."
    )
    cells = page.locator("#slips tbody tr > *").all()
    said = [each.inner_text().splitlines()[0].strip() for each in cells]
    assert said == ["Lemma 2", "Squares are positive.", "x = 0", "Leave out 0."]
    targets = [each.locator("a").get_attribute("href") for each in cells]
    assert targets == ["#r-slip", "#r-slip", "#r-slip-values", "#r-mended"]
    assert all(each.bounding_box()["width"] > 280 for each in cells)


@pytest.mark.parametrize(
    ("text", "names", "said"),
    [
        (MAIN.replace(">= 0", ">= 1"), [], "1 of 1 main result is not proved."),
        (MAIN + SLIP.replace("Lemma", "Theorem") + REPAIR, [], "Theorem 2 fails as printed."),
        (MAIN + SLIP, [], "1 slip in print, 1 with no proved repair."),
        (MAIN + SLIP + REPAIR.replace("x != 0", "x != 1"), [], "1 with no proved repair."),
        (MAIN + SLIP + REPAIR, ["main"], "The result is proved."),
        (STEPS, [], "The verdict is “flawed”."),
        (STEPS + "lemma fine\n  show 1 < 2\n", [], "1 of 2 results is not proved."),
        (GUESS, ["guess"], "Nothing on this page is a slip in print."),
    ],
)
def test_the_main_results_stand_only_if_the_verdicts_say_so(explained, text, names, said):
    found = conclusion(explained(text, name=names))
    assert said in found
    assert "stand" not in found


def test_a_conjecture_stands_apart_and_looks_unlike_a_fault(explained):
    page = explained(MAIN + SLIP + REPAIR + GUESS)
    guess = page.locator("#apart article")
    assert guess.get_attribute("id") == "r-guess"
    assert "Original" not in page.locator("main").text_content()
    assert followed(page, guess.get_by_role("link", name="instead")).is_visible()
    for part in ("h3 .badge", "caption"):
        both = page.locator(f":is(#r-guess, #r-slip) {part}")
        assert len(set(both.evaluate_all("all => all.map(e => getComputedStyle(e).color)"))) == 2


def test_line_numbers_lead_to_their_lines_and_terms_are_explained(explained):
    page = explained(STEPS)
    failed = followed(page, page.locator("article > .sentence").get_by_role("link", name="line 7"))
    assert failed.locator(".counterexample").is_visible()
    page.locator("button.unfold").click()
    used = page.locator("#r-steps-L6").get_by_role("link", name="line 3").first
    assert followed(page, used).evaluate("e => e.matches('.stated > dd')")
    terms = page.locator("#terms b").all_inner_texts()
    assert terms == ["certificate", "search", "kernel", "Proved", "Refuted", "Flawed"]


def test_a_statement_keeps_the_names_that_its_author_gave(explained):
    page = explained("lemma one\n  fix x : real\n  let s = x + 7\n  assume s > 1\n  show s > 0\n")
    assert page.locator(".stated dt").all_text_contents() == ["For all", "Let", "Assume", "Then"]
    said = ["".join(each.split()) for each in page.locator(".stated dd").all_text_contents()]
    assert said[1:] == ["s=x+7", "s>1", "s>0"]


def test_a_lemma_shows_its_proof_and_links_back_to_its_use(visit):
    mf.explain(name="theorem_10_or", html="page.html")
    page = visit()
    page.locator("#r-theorem_10_or button.unfold").click()
    card = followed(page, page.locator("article .steps a[href='#r-or_of_many']").first)
    card.get_by_text("Induction step").wait_for()
    step = followed(page, card.locator(".used a[href^='#r-theorem_10_or-L']").first)
    assert "or_of_many" in step.text_content()


def test_packing_loses_nothing_and_text_stays_text(explained, monkeypatch):
    label = HOSTILE.replace("\\", "") + "<!--fold--></main> ü"
    text = f"# {label}\n{STEPS}" + SLIP.replace("Squares are positive", label)
    plain = explained(text).locator("main").inner_html()
    assert "data-fold>" not in Path("page.html").read_text("utf-8")
    monkeypatch.setattr(packing, "MAX_PLAIN", 0)
    page = explained(text)
    assert "data-fold>" in Path("page.html").read_text("utf-8")
    assert page.locator("main").inner_html() == plain
    assert label in page.locator("#slips").text_content()
    assert page.locator("script, img").count() == 1


def test_the_whole_paper(visit):
    explanation = mf.explain(html="page.html")
    assert Path("page.html").stat().st_size < 1_050_000
    page = visit()
    assert "Mossé, Multiplicative Metric Fairness Under Composition" in page.title()
    assert conclusion(page).startswith("The main results stand.")
    assert page.locator("#slips tbody tr").count() == 6
    assert page.locator("article").count() == len(explanation)
    assert page.locator("#apart article").count() == page.locator("article.unclaimed").count() == 7
    assert page.locator(".lemma:not(:has(.used a)), [data-fold]").count() == 0
    assert page.locator("#lesson figure").count() == 2
    targets = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
    anchors = page.eval_on_selector_all("[id]", "all => all.map(each => '#' + each.id)")
    assert set(targets) <= set(anchors)
    assert len(set(anchors)) == len(anchors)
    page.eval_on_selector_all("details", "all => all.forEach(each => each.open = true)")
    assert fits(page)


def test_a_counterexample_lists_only_what_has_a_value(visit):
    mf.explain(name="proposition_16b_printed", html="page.html", timeout=PATIENCE)
    table = visit().locator("article.fault .counterexample")
    assert table.locator("caption").inner_text() == "Counterexample, with the individuals u and v"
    names = table.locator("th[scope=row]").all_inner_texts()
    assert names == ["k", "C(any, u)", "C(any, v)", "d(u, v)"]


def test_a_statement_with_no_variables_is_not_refuted_by_values(visit):
    mf.explain(name="footnote_4_printed", html="page.html", timeout=PATIENCE)
    text = visit().locator("article.fault").inner_text().lower()
    assert "its negation is proved." in text and "why it is false" in text
    assert "values" not in text

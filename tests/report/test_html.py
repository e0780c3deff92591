"""The pages, as Chromium shows them."""

import csv
import math
from itertools import combinations

import pytest
from pages import HOSTILE, fits
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.report.html.graph import Arrow, drawings


def compose(formula, notion, **options):
    return mf.compose(formula, notion=notion, html="page.html", timeout=PATIENCE, **options)


def shown(figure, name):
    return float(figure.locator(f"[data-shows={name}]").get_attribute("data-value"))


def slide(figure, *values):
    for slider, value in zip(figure.locator("[type=range]").all(), values, strict=True):
        slider.fill(str(value))


def groups(rows, **options):
    with open("people.csv", "w", newline="") as file:
        csv.writer(file).writerows([["group", "x", "score"], *rows])
    columns = {"group": "group", "score": "score", "features": "x"}
    return mf.groups("people.csv", **columns, html="page.html", **options)


@pytest.mark.slow
def test_the_largest_distance_fails_for_and_and_holds_for_or(visit):
    compose("A", "additive")
    conjunction, disjunction = visit().locator("#lesson figure").all()
    for a, b in [(0.5, 0.1), (0.2, 0.9)]:
        slide(conjunction, a, b)
        slide(disjunction, a, b)
        assert shown(conjunction, "needed") == pytest.approx(a + b - a * b)
        assert shown(disjunction, "needed") == pytest.approx(max(a, b))
        assert "needs more" in conjunction.locator(".outcome").inner_text()
        assert "is enough" in disjunction.locator(".outcome").inner_text()


@pytest.mark.slow
def test_a_key_moves_a_slider_and_the_drawing(visit):
    compose("A & B", "multiplicative")
    figure = visit().locator("#drawing figure")
    before = figure.locator("polygon.reachable").get_attribute("points")
    figure.locator("input").first.press("End")
    assert shown(figure, "bound") == pytest.approx(2.2)
    assert figure.locator("polygon.reachable").get_attribute("points") != before
    assert float(figure.locator("circle").get_attribute("cy")) == pytest.approx(
        100 - 100 * math.exp(-2.2)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "notion", "ranges"),
    [
        ("(A & B) | C", "multiplicative", None),
        ("atleast(2, A, B, C)", "two-sided", None),
        ("xor(A, B, C)", "additive", None),
        ("(A & B) | (~A & C)", "additive", {"A": ("1/4", "1/2")}),
        ("A & ~B & C", "multiplicative", None),
        ("(A | B | C) & (D | E) & (F | G | H)", "multiplicative", None),
    ],
)
def test_the_drawing_agrees_with_the_certified_bound(visit, formula, notion, ranges):
    distances = {name: f"1/{3 + at}" for at, name in enumerate("ABCDEFGH") if name in formula}
    result = compose(formula, notion, distances=distances, ranges=ranges)
    assert result.verdict == "proved"
    figure = visit().locator("#drawing figure")
    assert shown(figure, "needed") == pytest.approx(float(result.bound))
    assert shown(figure, "bound") == pytest.approx(float(result.bound))
    assert figure.locator("[data-shows=mark]").inner_text() == "Witness"
    assert figure.locator("polygon.reachable").get_attribute("points")


def test_a_refuted_claim_is_drawn_at_its_counterexample(visit):
    values = compose("A & B", "additive", claim="max(d_A, d_B)").counterexample
    page = visit()
    figure = page.locator("#drawing figure")
    assert page.locator(".badge").first.inner_text() == "refuted"
    assert shown(figure, "guess") == pytest.approx(float(max(values["d_A"], values["d_B"])))
    assert "The claim is too small" in figure.inner_text()


@pytest.mark.slow
def test_a_large_formula_has_its_bound_and_witness_drawn(visit):
    compose(" & ".join(f"A{at}" for at in range(400)), "multiplicative")
    figure = visit().locator("#drawing figure")
    assert shown(figure, "bound") == pytest.approx(1.15)
    assert "at sample distances" in figure.inner_text()
    assert "too large" in figure.inner_text()


def test_rounding_is_not_passed_off_as_a_finding(visit):
    compose("A & B", "multiplicative", distances={"A": 1000, "B": 0})
    assert "too extreme" in visit().locator("#drawing .outcome").inner_text()


@pytest.mark.slow
def test_only_free_symbols_have_sliders_and_only_within_their_range(visit):
    compose("A", "additive", distances={"A": "2*eps"}, claim="root(x^2 - 2, 1, 2)")
    figure = visit().locator("#drawing figure")
    assert shown(figure, "guess") == pytest.approx(math.sqrt(2))
    assert figure.locator("[type=range]").get_attribute("max") == "0.5"


def test_a_bound_whose_premise_fails_is_no_guarantee(visit):
    result = groups([["a", 0, 0.01], ["a", 1, "1/2"], ["b", 0.5, 0.4], ["b", 1.5, 1]])
    page = visit()
    for bound in result.pairs[0].bounds:
        gauge = page.locator(".gauge .facts div", has_text=bound.theorem.title)
        assert ("no guarantee" in gauge.text_content()) != bound.guaranteed
    assert page.locator(".gauge .limit").count() == 1
    bars = page.locator(".histogram rect").all()
    assert [float(bar.get_attribute("x")[:-1]) for bar in bars] == [0, 50, 40, 95]


def test_a_group_stays_text(visit):
    groups([[HOSTILE + '"', 0, 0], ["b", 1, 0.5]])
    page = visit()
    assert page.locator(".plot b", has_text="script").text_content() == f'group = "{HOSTILE}"""'
    assert page.locator("script, img").count() == 1


@pytest.mark.slow
def test_a_title_stays_text(visit, write):
    title = HOSTILE.replace("\\", "")
    text = f'# {HOSTILE}"\nlemma one "{title}"\n  fix x : real\n  show x*x >= 0\n'
    mf.explain(write(text), html="page.html", timeout=PATIENCE)
    page = visit()
    assert page.title() == page.locator("h1").text_content() == title
    assert HOSTILE + '"' in page.locator("article").text_content()
    assert page.locator("script, img").count() == 1


@pytest.mark.slow
def test_which_assumptions_matter(visit, write):
    text = "lemma one\n  fix x y : real\n  assume x > 1\n  assume y > 0\n  show x > 0\n"
    mf.explain(write(text), necessity=True, html="page.html", timeout=PATIENCE)
    _, needed, idle, _ = visit().locator(".stated > dd").all()
    assert needed.locator(".counterexample table").count() == 1
    assert "never used" in idle.inner_text()
    assert "never used" not in needed.inner_text()


@pytest.mark.slow
def test_a_printed_proof_stands_beside_its_repair(visit):
    explanation = mf.explain(name="theorem_10_or_printed", html="page.html")
    page = visit()
    printed, repaired = page.locator(".beside article").all()
    assert printed.locator(".counterexample table").first.is_visible()
    linked = page.eval_on_selector_all(
        "#graph path.uses[data-ends$=' r-theorem_10_or_printed']",
        "paths => paths.map(path => path.dataset.ends.split(' ')[0])",
    )
    assert linked == [f"r-{each.name}" for each in explanation[0].depends_on]

    step = repaired.locator(".steps details").first
    step.locator("summary").press("Enter")
    assert step.locator(".why").is_visible()
    repaired.locator("button").click()
    assert repaired.locator("details:not([open])").count() == 0
    assert fits(page)

    page.set_viewport_size({"width": 1200, "height": 800})
    assert printed.bounding_box()["y"] == repaired.bounding_box()["y"]
    assert not printed.locator(".why").last.is_visible()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert printed.locator(".why").last.is_visible()


def test_boxes_do_not_overlap_and_arrows_point_right():
    edges = [Arrow(*pair, "uses") for pair in ["ab", "bc", "ac", "dc", "ec", "eb", "xy"]]
    first, second = drawings({key: key * 9 for key in "abcdexyz"}, edges)
    assert [box.key for box in second.boxes] == ["x", "y"]
    boxes = {box.key: box for box in first.boxes}
    assert all(boxes[e.source].x + boxes[e.source].width < boxes[e.target].x for e in edges[:-1])
    assert all(a.x != b.x or abs(a.y - b.y) > a.height for a, b in combinations(first.boxes, 2))


def test_a_page_does_not_overwrite_its_input(command, write):
    path = write("A & B", "pipeline.txt")
    outcome = command("compose", "--file", path, "--notion", "additive", "--html", path)
    assert (outcome.code, path.read_text()) == (2, "A & B")


def test_a_page_that_cannot_be_written(command):
    outcome = command("compose", "A", "--notion", "additive", "--html", "no/such/page.html")
    assert outcome.code == 2
    assert "cannot write" in outcome.err


@pytest.mark.slow
def test_twelve_groups_fit_a_phone_with_the_answer_first(visit):
    groups([[f"a long name for group {at}", at / 100, f"{at}/13"] for at in range(12)])
    page = visit()
    answer = page.locator(".answer").bounding_box()
    assert answer["y"] + answer["height"] < page.viewport_size["height"]
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator(".gauge:visible").count() == 66
    assert fits(page)

"""What a first reader gets from the page of a composition, on a phone."""

from pathlib import Path

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.compose.model.reading import read_pipeline
from metricfair_sym.kernel.terms import ONE
from metricfair_sym.report.composition import composition_lines
from metricfair_sym.report.html.composition import composition_page

pytestmark = pytest.mark.slow

LONG = "credit_history_check_by_the_regional_office_of_the_lender_in_the_last_year"
NINE = " & ".join("ABCDFGHJK")


@pytest.fixture
def read(visit):
    def run(formula, notion="additive", **options):
        mf.compose(formula, notion=notion, html="page.html", timeout=PATIENCE, **options)
        return visit()

    return run


def words(locator):
    return " ".join(locator.text_content().split())


def bound(page):
    return float(page.locator("#drawing [data-shows=bound]").get_attribute("data-value"))


def type_in(page, text):
    """Types into the first box, and gives the message below it."""
    box = page.locator("#drawing [type=text]").first
    box.fill(text)
    box.press("Enter")
    return page.locator("#drawing [role=alert]").first.inner_text()


@pytest.mark.parametrize(
    ("formula", "notion", "options", "said"),
    [
        ("A & B", "multiplicative", {}, "multiplicatively fair at the distance dA+dB, and no"),
        ("A & B", "additive", {"distances": {"A": 0.1, "B": 0.5}}, "= 0.55, and no smaller"),
        ("A & B", "additive", {"distances": {"A": 1, "B": 0.5}}, "nothing is guaranteed"),
        ("majority(A, B, C)", "two-sided", {}, "is fair in the two-sided sense at"),
        ("A", "multiplicative", {"deltas": {"A": "s"}}, "with the delta s, and no smaller delta"),
        ("A & ~B", "multiplicative", {}, "No distance makes this composition sure to be"),
        ("A & B", "additive", {"claim": "max(d_A, d_B)"}, "The claim is false"),
        ("A & B", "additive", {"claim": "1/(d_A - d_B)^2 + 1"}, "does not always have a value"),
        ("A | B", "multiplicative", {"claim": "d_A + d_B"}, "can be more than it needs"),
        ("A & B", "multiplicative", {"claim": "d_B + d_A"}, "dB+dA, and no smaller distance"),
        (" & ".join(f"A{at}" for at in range(100)), "multiplicative", {}, "distance given below"),
    ],
)
def test_the_first_screen_has_the_conclusion_in_one_sentence(read, formula, notion, options, said):
    page = read(formula, notion, **options)
    opening = page.locator("section p").first
    assert said in words(opening)
    assert (words(opening)[-1], words(opening).count(". ")) == (".", 0)
    box = opening.bounding_box()
    assert box["y"] + box["height"] < page.viewport_size["height"]


@pytest.mark.parametrize(
    ("claim", "distance", "said", "why"),
    [
        (None, ONE, "a smaller distance may do too", "no probabilities were found"),
        (None, None, "No distance was found", "there is no bound"),
        ("1/2", ONE, "The claim is not decided", "no probabilities were found"),
    ],
)
def test_an_open_answer_says_so_and_why_it_has_no_witness(visit, claim, distance, said, why):
    result = mf.Composition(read_pipeline("A & B", "additive", claim=claim), distance=distance)
    Path("page.html").write_text(composition_page(result), "utf-8")
    page = visit()
    assert said in words(page.locator(".conclusion"))
    assert "nothing is guaranteed" not in words(page.locator("#answer"))
    assert f"No witness is listed: {why}" in words(page.locator("#witness"))
    assert f"no witness is listed: {why}" in "".join(composition_lines(result))


@pytest.mark.parametrize(("formula", "why"), [(NINE, "too long"), ("true", "no classifiers")])
def test_a_tight_bound_says_why_it_lists_no_witness(command, visit, formula, why):
    out = command("compose", formula, "--notion", "additive", "--html", "page.html").out
    assert why in " ".join(out.split()).partition("no witness is listed:")[2]
    assert "witness found" not in out
    assert why in words(visit().locator("#witness"))


def test_numbers_give_the_witness_that_symbols_do_not(read):
    page = read(NINE, distances=dict.fromkeys(NINE.split(" & "), 0.1))
    assert page.locator("#witness th[scope=row]").count() == 9
    assert "No witness" not in words(page.locator("#witness"))


def test_all_that_is_given_is_listed_and_in_view(read):
    page = read(
        "A & (B | ~C)",
        "two-sided",
        distances={"A": 1, "B": "log(2)", "C": 2},
        notions={"B": "multiplicative"},
        deltas={"A": 0.01},
        ranges={"B": "1/4..3/4"},
    )
    cells = page.locator("#given tr").nth(2).locator("td").all()
    assert [words(each) for each in cells[::2]] == ["multiplicative", "0"]
    assert "≈ 0.693147" in words(cells[1])
    assert words(cells[3]) == "1/4 to 3/4"
    assert "= 0.01" in words(page.locator("#given tr").nth(1))
    assert page.locator("#given .card").evaluate("card => card.scrollWidth <= card.clientWidth")
    defined = set(page.locator("#words dt").all_inner_texts())
    assert {"Multiplicative fairness", "Two-sided fairness", "Delta", "Range"} <= defined
    assert "Additive fairness" not in defined


def test_what_the_bound_depends_on(read):
    page = read("A | B | C", "multiplicative", distances={"A": 1, "B": 2, "C": 2})
    assert words(page.locator("#depends")) == "The bound depends on B and C."


def test_the_notion_and_the_symbols_are_defined(read):
    defined = words(read("A & B").locator("#words"))
    assert "dA is the distance that the classifier A keeps to" in defined
    assert "the probabilities of accepting u and v differ by at most d" in defined


def test_only_a_claim_can_be_too_small(read):
    page = read("A & B")
    assert "too small" not in page.locator("main").inner_text()
    assert page.locator(".fails, .claimed").count() == 0
    assert "needs more than the largest" in words(page.locator("#drawing .outcome"))
    assert read("A & B", claim="d_A").locator(".fails").count() == 1


def test_distances_in_different_notions_are_not_compared(read):
    page = read("A | B", notions={"B": "multiplicative"})
    assert "largest" not in words(page.locator("#drawing"))


def test_long_names_leave_room_for_the_sliders(read):
    page = read(f"{LONG}_1 & {LONG}_2 & credit_history_grade & β")
    rows = page.locator("#drawing .slider").all()
    names = [words(each) for each in rows]
    assert names == [f"d{LONG}_1", f"d{LONG}_2", "dcredit_history_grade", "dβ"]
    assert all(each.locator("[type=range]").bounding_box()["width"] > 180 for each in rows)
    scrolls = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
    assert page.eval_on_selector_all("#answer p, #given .card, #witness .card", scrolls) == 0


def test_a_typed_value_moves_the_slider_and_the_drawing(read):
    page = read("A", "multiplicative")
    slider = page.locator("#drawing [type=range]")
    for text, value in [("1/3", 1 / 3), (" .5 ", 0.5), ("0,125", 0.125), ("1e-3", 0.001), ("7", 7)]:
        assert type_in(page, text) == ""
        assert bound(page) == value
        assert float(slider.input_value()) == pytest.approx(value)
    slider.fill("1.25")
    assert page.locator("#drawing [type=text]").input_value() == "1.25"


def test_a_bad_value_gets_a_message_and_changes_nothing(read):
    page = read("A")
    for text in ["abc", "", "1/0", "1/2/3", "1/", "0x1", "1,000", "1 1/2", "1e999", "<b>"]:
        assert type_in(page, text).startswith("Type a number such as 0.25, or a fraction")
    for text in ["0", "−1", "3/2"]:
        assert "must be above 0 and at most 1. The drawing stays at 0.3." in type_in(page, text)
    assert bound(page) == 0.3
    assert type_in(page, "1") == ""


@pytest.mark.parametrize(
    ("distance", "low", "high"),
    [("10*eps", 0, 0.1), ("k - 1000", 1000, 1001), ("log(k)", 1, 2.72), ("x/4", 0, 4)],
)
def test_a_slider_starts_and_stays_inside_its_range(read, distance, low, high):
    page = read("A", distances={"A": distance})
    slider = page.locator("#drawing [type=range]")
    first, last = [float(slider.get_attribute(end)) for end in ("min", "max")]
    assert low < first < float(slider.input_value()) < last <= high
    assert 0 < bound(page) < 1
    for key in "Home", "End":
        slider.press(key)
        assert 0 < bound(page) <= 1


def test_one_slider_can_take_another_out_of_range(read):
    page = read("A", distances={"A": "a - b"})
    a, b = page.locator("#drawing [type=range]").all()
    assert 0 < bound(page) < 1
    a.press("Home")
    b.press("End")
    assert "the distance of A would be -" in words(page.locator("#drawing .outcome"))


def test_sample_distances_are_inside_their_range(read):
    assert 0.5 < bound(read(NINE, distances={"A": "k - 5"})) < 1


def test_a_range_that_floats_cannot_hold_has_no_slider(read):
    page = read("A", distances={"A": "k - 10^20"})
    assert page.locator("#drawing input").count() == 0
    assert "too extreme" in words(page.locator("#drawing .outcome"))

"""What the terminal and the page tell an auditor about groups."""

import re
from fractions import Fraction
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

import metricfair_sym as mf
from metricfair_sym.report import findings
from metricfair_sym.report.groups import groups_lines
from metricfair_sym.report.html.groups import groups_page
from metricfair_sym.report.rounding import apart, percentage, rounded_up

UNFAIR = "sex,x,p\n0,0,0.9\n0,0.1,0.8\n1,0.2,0.3\n1,0.3,0.4"
FAIR = "sex,x,p\n0,0,0.5\n1,0.5,0.45"
STRATA = "sex,x,p,y\n0,0,0.9,a\n1,0.1,0.1,a\n0,0,0.5,b\n1,0.4,0.48,b"


def audit(text, **options):
    Path("t.csv").write_text(text)
    return mf.groups("t.csv", **{"group": "sex", "score": "p", "features": "x"} | options)


def terminal(result):
    return " ".join(" ".join(groups_lines(result)).replace("`", "").split())


def page(result):
    main = groups_page(result).partition("<main>")[2].partition("</main>")[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "", main))).split())


def drawn(result, kind, attribute):
    found = re.findall(f'class="{kind}"[^>]*? {attribute}="(.*?)%"', groups_page(result))
    return list(map(float, found))


both = pytest.mark.parametrize("report", [terminal, page])


@both
def test_one_sentence_answers_first(report):
    sentence = (
        "The mean score is 0.85 for sex = 0 (2 rows) and 0.35 for sex = 1 (2 rows), a gap of 0.5; "
        "no individually fair classifier could have that gap (it exceeds the fair limit of 0.2 by "
        "0.3); these scores are not individually fair, as they treat 66.7% of the pairs of people "
        "unfairly."
    )
    assert 0 <= report(audit(UNFAIR)).find(sentence) < 40


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        (FAIR, "could have that gap (it is within the fair limit of 0.5)"),
        (FAIR, "; these scores are individually fair."),
        ("sex,x,p\n0,0,0.1\n1,0.5,0", "though the stricter multiplicative fairness fails."),
        ("sex,x,p\n0,0,0.5\n1,0.5,0.5", "The groups have the same mean score; these"),
        ("sex,x,p\n0,0,0.9\n0,0,0.1\n1,0.5,0.4", "; an individually fair classifier could"),
        # The limit is 1, but half of each group coincide, so no fair gap is above 1/2.
        ("sex,x,p\n0,0,1\n0,0,1\n1,0,0\n1,10,0.5", "; that gap does not rule out"),
    ],
)
def test_the_answer_claims_only_what_is_known(text, clause):
    assert clause in terminal(audit(text))


@both
def test_no_guarantee_comes_with_what_can_be_used(report):
    text = report(audit(UNFAIR))
    assert "no guarantee, as additive fairness fails; gap 0.5 is beyond EMD = 0.2" in text
    assert "guarantees" not in text
    assert "66.7% of the pairs of rows (4 of 6) are treated unfairly" in text
    assert (
        "row 3 (score 0.8) and row 4 (score 0.3) differ by 0.5, at a distance of only 0.1" in text
    )
    assert "row 2 (score 0.9) and row 4 (score 0.3) differ by 0.6" in text
    assert "gap 0.5 exceeds the fair limit of 0.2 by 0.3" in text
    assert "if each distance were 5 times as large" in text


@both
def test_a_row_is_its_line_or_its_position(report):
    assert "A row's number is its line in the file" in report(audit(UNFAIR))
    frame = mf.groups(pd.read_csv("t.csv"), group="sex", score="p", features="x")
    assert "A row's number is its position" in report(frame)


@both
@pytest.mark.parametrize(
    ("options", "distance"),
    [
        ({}, "their difference in x, unscaled"),
        ({"scale": True}, "their difference in x, with each number divided by its column's range"),
        (
            {"features": "x,y", "weights": "1/2,1", "metric": "linf"},
            "the largest of their differences in x (times 0.5) and y, unscaled, "
            "where two values of y differ by 1",
        ),
        (
            {"features": None, "matrix": [[0] * 4] * 4},
            "the entry for their two rows in your matrix",
        ),
    ],
)
def test_the_verdict_names_the_distance_that_it_depends_on(report, options, distance):
    assert f"depend on the distance that you chose: {distance}." in report(audit(STRATA, **options))


@both
def test_each_term_is_explained(report):
    result = audit(UNFAIR)
    for meaning in [*dict(findings.terms(result.people)).values(), *findings.MEANINGS.values()]:
        assert meaning in report(result)


@both
def test_without_a_distance_there_are_gaps_and_no_verdict(report):
    text = report(audit(UNFAIR, features=None))
    assert "a gap of 0.5; individual fairness is not judged" in text
    assert "--features" in text
    assert not re.search("fair limit|EMD|holds|fails", text)


@both
def test_each_stratum_has_its_own_answer(report):
    text = report(audit(STRATA, given="y"))
    assert "(mean 0.1, 1 row) among the rows with y = a; no individually fair classifier" in text
    assert "50% of the pairs of people with the same y" in text
    assert "Among the rows with y = b The mean score is 0.5 for sex = 0 (1 row) and 0.48" in text


@both
def test_strata_with_no_pair(report):
    assert "so there is no gap" in report(audit("sex,x,p,y\n0,0,1,a\n1,0,0,b", given="y"))


@both
def test_intersections_are_named_by_their_columns(report):
    rows = [f"r{at // 2},{at % 2},{at / 100},{at / 20}" for at in range(12)]
    text = report(audit("\n".join(["race,sex,x,p", *rows]), group=["race", "sex"]))
    assert "race = r5, sex = 1 (mean 0.55, 1 row) and race = r0, sex = 0 (mean 0, 1 row)" in text
    assert "66 of the 66 gaps are too wide" in text


@both
def test_zeros_are_put_in_words(report):
    text = report(audit("sex,x,p\n0,0,0.5\n1,1,0"))
    assert "infinite, as sex = 1 has a score of 0" in text
    assert "no distance allows that beside a score of 0" in text
    assert not re.search(r"\b(inf|nan|None)\b", text)


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (["1/3", "2/3"], ["0.333", "0.667"]),
        (["0.30004", "0.3"], ["0.30004", "0.3"]),
        (["0.99999", "1"], ["0.99999", "1"]),
        (["1/3", "1/3", "0"], ["0.333", "0.333", "0"]),
        (["1e-400", "1e400", "1200"], ["1e-400", "1e+400", "1,200"]),
    ],
)
def test_decimals_are_short_but_keep_figures_apart(values, texts):
    assert apart(*map(Fraction, values)) == texts


def test_a_share_and_a_scaling_round_to_the_safe_side():
    assert percentage(Fraction(999_999, 10**6)) == "99.9999%"
    assert percentage(Fraction(1, 10**6)) == "0.0001%"
    assert rounded_up(1.0001) == "1.01"


@both
@pytest.mark.parametrize(
    ("score", "text"),
    [
        ("0.300001", "gap 0.300001 exceeds the fair limit of 0.3 by 0.000001"),
        ("0.299999", "gap 0.299999 is within the fair limit of 0.3"),
        ("0.3", "gap 0.3 equals the fair limit of 0.3"),
    ],
)
def test_rounding_keeps_the_side_of_the_limit(report, score, text):
    assert text in report(audit(f"sex,x,p\n0,0,{score}\n1,0.3,0"))


def test_exact_fractions_are_tucked_away():
    result = audit("sex,x,p\n0,0,1/3\n1,1,1/7")
    assert "4/21" not in terminal(result)
    assert "4/21" in page(result)
    assert "4/21" not in re.sub("<details.*?</details>", "", groups_page(result), flags=re.S)


def test_all_gaps_are_drawn_to_one_scale_with_an_axis():
    result = audit(STRATA, given="y")
    assert "gap between mean scores 0 0.2 0.4 0.6 0.8" in page(result)
    assert drawn(result, "observed", "width") == [100, 2.5]
    assert drawn(result, "limit", "x1") == [12.5, 50]
    assert drawn(result, "excess", "width") == [87.5]


@both
def test_a_narrower_gap_that_is_too_wide_is_not_passed_over(report):
    text = report(audit("sex,x,p\na,0,0.9\nb,1,0.1\nc,1,0.2"))
    assert "but 1 of the 3 gaps is too wide for one" in text
    assert "gap 0.1 exceeds the fair limit of 0 by 0.1" in text


@both
def test_a_test_that_any_scores_would_pass_says_nothing(report):
    result = audit("sex,x,p\nF,30,0.01\nF,32,0.02\nM,31,0.99\nM,33,0.98")
    text = report(result)
    assert "a gap of 0.97; the test of individual fairness says nothing here" in text
    assert "(shorten the distances with --scale or smaller --weights)." in text
    assert "additive fairness says nothing" in text.lower()
    assert "scores are individually fair" not in text
    assert 'holds"' not in groups_page(result)
    assert result.to_json()["strata"][0]["close_pairs"] == 0


@both
def test_a_test_with_little_force_gives_its_share(report):
    result = audit("sex,x,p\nF,30,0.5\nF,40,0.4\nM,30.5,0.5\nM,50,0.6\nM,60,0.5")
    assert "the test has force on only 10% of the pairs of people" in report(result)
    assert "Only the 10% of pairs (1 of 10) that are less than 1 apart can fail." in report(result)
    assert [each.tone for each in findings.answer(result.people, result.strata)] == [
        "",
        "",
        "",
        "unknown",
    ]


@both
def test_a_narrower_gap_that_is_too_wide_is_named(report):
    text = report(audit("sex,x,p\na,0,0.1\nb,0.1,0.4\nc,0.9,0.9"))
    assert (
        "but 1 of the 3 gaps is too wide for one, namely that between sex = b and sex = a" in text
    )


@both
def test_a_question_mark_is_counted_as_a_value_of_its_own(report):
    text = report(audit("sex,x,p\nA, ?,0.1\nA, ?,0.9\nB,Private,0.2\n?,State,0.5"))
    taken = "may mark a missing value, but is taken as a"
    assert f"In the column sex, ? (1 of the 4 rows) {taken} group of its own." in text
    assert f"In the column x, ? (2 of the 4 rows) {taken} category of its own." in text


@pytest.mark.parametrize("name", ["x`<s>", "`x`", "a``b`"])
def test_a_backquote_in_a_name_is_shown(name):
    text = page(audit(f"sex,{name},p\nF,?,0.5\nM,b,0.4", features=[name]))
    assert f"their difference in {name}, where two values of {name} differ by 1" in text
    assert f"In the column {name}, ?" in text

"""Tables as they are published, and the figures that an auditor takes from them."""

import math
import random
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook

import metricfair_sym as mf
from metricfair_sym.groups import space, unfair
from metricfair_sym.kernel.limits import Rejected
from metricfair_sym.kernel.transport import Point, TransportEntry, check_transport

RISK = """\
id,race,sex,age,decile,degree,remark,decile
1,North,F,30,3,Felony,,3
2,North,M,30,9,Felony,,9
3,South,F,41,1,Petty,"seen, twice",1
4,South,M,25,10,Other,,10
5,North,F,30,4,Petty,,4
"""
OPTIONS = {"group": "race", "score": "decile", "score_range": "0..10"}


def file(text, name="t.csv"):
    Path(name).write_bytes(text.encode())
    return name


def groups(text=RISK, **options):
    return mf.groups(file(text) if isinstance(text, str) else text, **OPTIONS | options)


def test_a_file_as_published(command):
    arguments = "--group race --group sex --score decile --score-range 0..10 --features age,degree"
    outcome = command("groups", file(RISK), *arguments.split(), "--json")
    (stratum,) = outcome.json["strata"]
    assert [(each["name"], each["mean"]) for each in stratum["groups"]] == [
        ("North & F", "7/20"),
        ("North & M", "9/10"),
        ("South & F", "1/10"),
        ("South & M", "1"),
    ]
    assert stratum["groups"][0]["label"] == "race = North, sex = F"
    assert outcome.json["distance"]["categories"] == ["degree"]
    additive = stratum["fairness"]["additive"]
    assert additive["unfair_share_float"] == 0.1
    assert additive["worst_pairs"] == [
        {
            "rows": [
                {"row": 3, "id": None, "score": "0.9", "group": "North & M"},
                {"row": 2, "id": None, "score": "0.3", "group": "North & F"},
            ],
            "distance": "0",
        }
    ]


def test_repeated_columns_that_differ_are_refused_only_if_used():
    text = RISK.replace(",,9", ",,8")
    with pytest.raises(mf.InputError, match="`decile`, and they differ: row 3 has `9` and `8`"):
        groups(text)
    assert groups(text, score="id").pairs[0].mean_gap == Fraction(1, 12)


def test_a_data_frame_may_repeat_a_column():
    frame = pd.read_csv(file(RISK)).rename(columns={"decile.1": "decile"})
    assert groups(frame).pairs[0].mean_gap == Fraction(1, 60)


@pytest.mark.parametrize(
    ("ends", "scores"),
    [
        ("1..10", ["2/9", "8/9", "0", "1", "1/3"]),
        ((0, 10), ["0.3", "0.9", "0.1", "1", "0.4"]),
        (" -10 .. 10.0", ["0.65", "0.95", "0.55", "1", "0.7"]),
        ([0.5, Fraction(21, 2)], ["0.25", "0.85", "0.05", "0.95", "0.35"]),
    ],
)
def test_scores_are_rescaled_exactly(ends, scores):
    assert groups(score_range=ends).people.scores == scores


def test_a_range_may_start_below_zero(command):
    arguments = "--group race --score decile --score-range -10..10 --json"
    assert command("groups", file(RISK), *arguments.split()).json["pairs"][0]["mean_gap"] == "1/120"


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (RISK, {"score_range": None}, "run from 1 to 10.*--score-range"),
        (RISK, {"score_range": "2..10"}, "row 4, column `decile`.*outside the range 2..10"),
        (RISK, {"score_range": "10..0"}, "must rise"),
        (RISK, {"score_range": "1..1"}, "must rise"),
        (RISK, {"score_range": "1-10"}, "LOW..HIGH"),
        (RISK, {"score_range": "0...10"}, "LOW..HIGH"),
        (RISK, {"score_range": range(10)}, "LOW..HIGH"),
        (RISK, {"score_range": "a..b"}, "`a` is not a number"),
        ("race,decile\nA,5%\nB,7%", {}, "`5%` is a percentage"),
        (RISK, {"group": ["sex", "Sex"]}, "listed twice"),
        (RISK, {"group": []}, "group column is empty"),
        (RISK, {"weights": "1"}, "go with features"),
        (RISK, {"certificate": "c.json"}, "needs a distance"),
        (RISK, {"classifier": "c.csv"}, "needs a distance"),
    ],
)
def test_bad_options(text, options, cause):
    with pytest.raises(mf.InputError, match=cause):
        groups(text, **options)


def with_feature(cells, **options):
    rows = [f'{"AB"[n % 2]},5,"{cell}"' for n, cell in enumerate(cells)]
    return groups("\n".join(["race,decile,x", *rows]), features="x", **options)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1", "2", "3+"], r"row 4, column `x`: `3\+` is not a number, but `1` in row 2"),
        (["a", "7", "b"], "row 3, column `x`: `7` is a number, but `a` in row 2"),
        (["a", "", "b"], "row 3, column `x`: the value is missing"),
        (["", ""], "row 2, column `x`: the value is missing"),
        (["1,200,000", "2,300,000"], "thousands separator"),
        (["$12", "$1,300"], "is not a number"),
        (["2013-01-05", "2014-02-06"], "is a date"),
        (["1e999", "2e999"], "past the limit"),
    ],
)
def test_what_is_no_category(cells, cause):
    with pytest.raises(mf.InputError, match=cause):
        with_feature(cells)


@pytest.mark.parametrize(
    ("cells", "emd"),
    [
        (["25 - 45", "Less than 25"], 1),
        (["True", "Unknown", "False", "false"], Fraction(1, 2)),
        (["Felony", "felony ", "Petty", "Other"], Fraction(1, 2)),
        (["same", "same"], 0),
        (["25 - 45", "25 – 45", "Master's", "Master’s"], 0),
    ],
)
def test_categories(cells, emd):
    assert with_feature(cells).pairs[0].emd == emd
    assert with_feature(cells, scale=True, weights=[3]).pairs[0].emd == 3 * emd


def test_the_names_of_intersections_cannot_collide():
    parts = ["a", "a & a", '"a', 'a"', '"a & a"', "a &", "& a"]
    frame = pd.DataFrame([(*two, 5) for two in product(parts, parts)], columns=["u", "v", "decile"])
    found = groups(frame, group=["u", "v"]).strata[0].groups
    assert len({each.name for each in found}) == len({each.label for each in found}) == len(frame)


def test_labels_cannot_collide():
    frame = pd.DataFrame([("a, v = b", "c", 1), ("a", "b, v = c", 2)], columns=["u", "v", "decile"])
    first, second = groups(frame, group=["u", "v"]).strata[0].groups
    assert first.label != second.label


def test_a_table_with_no_features_has_its_means_and_gaps():
    result = groups(given="sex")
    data = result.to_json()
    assert [(each["mean_gap"], each["emd"], each["bounds"]) for each in data["pairs"]] == [
        ("1/4", None, []),
        ("1/10", None, []),
    ]
    assert (data["distance"], data["strata"][0]["fairness"]) == (None, {})
    assert "not computed" in result.notes[0]


def test_the_gap_that_no_fair_classifier_exceeds():
    (pair,) = groups("race,decile,x\nA,9,0\nB,4,0.25", features="x").pairs
    limits = [0.25, 1 - math.exp(-0.25), math.tanh(0.125)]
    assert [each.limit_float for each in pair.fair_gaps.values()] == pytest.approx(limits)
    assert [0.5 - each.excess_float for each in pair.fair_gaps.values()] == pytest.approx(limits)
    assert [(each.guaranteed, each.limit) for each in pair.bounds] == [(False, None)] * 4
    (pair,) = groups("race,decile,x\nA,9,0\nB,4,7", features="x").pairs
    assert pair.fair_gaps["additive"][1:] == ("1", 1, 0)
    (pair,) = groups("race,decile\nA,9\nB,4", matrix=[[0, 0.1], [2, 0]]).pairs
    assert {name: each.limit for name, each in pair.fair_gaps.items()} == {"additive": "1/10"}


def test_a_count_past_the_limit_is_withheld(monkeypatch):
    monkeypatch.setattr(unfair, "MAX_COUNTING_WORK", 0)
    result = groups(features="age")
    additive = result.strata[0].fairness["additive"]
    assert (additive.fair, additive.unfair_share_float, len(additive.worst_pairs)) == (
        False,
        None,
        1,
    )
    assert any("too many rows to count" in note for note in result.notes)


def test_a_category_too_large_for_a_certificate_is_refused(monkeypatch):
    monkeypatch.setattr(space, "MAX_CATEGORY_COORDINATES", 5)
    with pytest.raises(mf.InputError, match="a category has 3 values"):
        with_feature("abc").certificate()


def test_the_kernel_checks_potentials_at_places_that_are_mostly_zeros():
    def entry(flow, distance, potentials):
        places = [[3, 0, 0], [0, -3, 0], [2, 0, 0], [0, -3, 1]]
        points = [
            Point(int(n < 2), int(n >= 2), Fraction(potentials[n]), list(map(Fraction, places[n])))
            for n in range(4)
        ]
        arcs = [(i, j, Fraction(1, 2)) for i, j in flow]
        return TransportEntry("", "l1", [Fraction(1)] * 3, points, arcs, Fraction(distance))

    for shift in (-4, 6):  # the most that the distances 5 and 7 across the flow allow
        assert "exactly 1" in check_transport(entry([(0, 2), (1, 3)], 1, [1 + shift, 1, shift, 0]))
    for shift in (-5, 7):
        with pytest.raises(Rejected, match="differ by more"):
            check_transport(entry([(0, 2), (1, 3)], 1, [1 + shift, 1, shift, 0]))
    with pytest.raises(Rejected, match="differ by more"):
        check_transport(entry([(0, 3), (1, 2)], 6, [7, 5, 0, 0]))


def worst_rows(result):
    return [each.row for each in result.strata[0].fairness["additive"].worst_pairs[0].rows]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_rows_number_is_its_line(newline):
    lines = ['"A title', 'on two lines"', "", "race,decile,x,note", 'A,1,0,"one', "", 'two"', ""]
    lines += [",,,", "B,5,9,a\fb\u2028c", "B,9,0,"]
    assert worst_rows(groups(newline.join(lines), features="x")) == [11, 5]
    with pytest.raises(mf.InputError, match="row 12, column `x`"):
        groups(newline.join([*lines, "B,9,,"]), features="x")


def test_a_rows_number_is_its_row_in_the_sheet():
    book = Workbook()
    rows = {3: ["Title"], 5: ["race", "decile", "x"], 6: ["A", 1, 0], 9: ["B", 9, 0]}
    for number, cells in rows.items():
        for column, cell in enumerate(cells, 2):
            book.active.cell(number, column, cell)
    book.save("t.xlsx")
    result = groups(Path("t.xlsx"), features="x")
    assert (worst_rows(result), result.people.numbering) == ([9, 6], "its row in the sheet")


def breaks(notion, p, q, d):
    if notion == "additive":
        return abs(p - q) > d
    sides = [(p, q), (1 - p, 1 - q)][: 2 if notion == "two-sided" else 1]
    return any(max(side) > Fraction(math.exp(d)) * min(side) for side in sides)


@pytest.mark.parametrize("metric", ["l1", "linf"])
@pytest.mark.parametrize("seed", range(12))
def test_categories_agree_with_brute_force(seed, metric, monkeypatch):
    monkeypatch.setattr(unfair, "_TILE", 2)
    rng = random.Random(seed)
    names = rng.sample(["x", "y", "c", "k"], 1 + seed % 4)
    weights = {name: Fraction(rng.randrange(6), rng.choice([7, 10, 10**20 + 1])) for name in names}
    rows = [
        {"race": "AB"[n % 2], "decile": rng.randrange(11), "x": rng.randrange(4)}
        | {
            "y": rng.randrange(3),
            "c": rng.choice("pqrstuv"),
            "k": rng.choice("pqr"[: 2 + seed % 2]),
        }
        for n in range(24)
    ]

    def distance(u, v):
        parts = [w * (u[k] != v[k] if k in "ck" else abs(u[k] - v[k])) for k, w in weights.items()]
        return sum(parts) if metric == "l1" else max(parts)

    frame = pd.DataFrame(rows)
    result = groups(frame, features=names, weights=weights, metric=metric, certificate="c.json")
    matrix = [[str(distance(u, v)) for v in rows] for u in rows]
    (pair,) = result.pairs
    assert pair.emd == groups(frame, matrix=matrix).pairs[0].emd
    assert mf.verify("c.json").valid
    logs = pair.log_classifier()
    assert all(logs[i] - logs[j] <= distance(rows[i], rows[j]) for i, j in product(logs, logs))
    for notion, found in result.strata[0].fairness.items():
        broken = {
            frozenset((i, j))
            for (i, u), (j, v) in combinations(enumerate(rows), 2)
            if breaks(notion, Fraction(u["decile"], 10), Fraction(v["decile"], 10), distance(u, v))
        }
        assert (found.fair, found.unfair_share) == (not broken, Fraction(len(broken), 276))
        listed = {frozenset(row.row for row in each.rows) for each in found.worst_pairs}
        assert listed <= broken
        assert len(listed) == min(5, len(broken))


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["l1", "linf"])
def test_a_category_with_hundreds_of_values(metric):
    rng = random.Random(0)
    rows = [("AB"[n % 2], 5, rng.randrange(5), f"v{rng.randrange(200)}") for n in range(400)]
    frame = pd.DataFrame(rows, columns=["race", "decile", "x", "c"])
    result = groups(frame, features="x,c", weights="1,3", metric=metric, certificate="c.json")
    norm = sum if metric == "l1" else max
    matrix = [[norm((abs(u[2] - v[2]), 3 * (u[3] != v[3]))) for v in rows] for u in rows]
    assert result.pairs[0].emd == groups(frame, matrix=matrix).pairs[0].emd
    assert mf.verify("c.json").valid
    assert "v1" not in Path("c.json").read_text()


@pytest.mark.parametrize("features", ["x", "x,y", "x,y,kind", None])
def test_close_pairs_are_those_less_than_1_apart(features):
    draw, size = random.Random(1), 60 if features is None else 500
    rows = [
        (draw.choice("ab"), 5, draw.randrange(150) / 100, draw.randrange(9) / 4, draw.choice("pqr"))
        for _ in range(size)
    ]
    matrix = None if features else [[draw.randrange(9) / 4 for _ in rows] for _ in rows]
    frame = pd.DataFrame(rows, columns=["race", "decile", "x", "y", "kind"])
    result = groups(frame, features=features, matrix=matrix)
    distance = result.people.space.distance
    close = [min(distance(i, j), distance(j, i)) < 1 for i, j in combinations(range(size), 2)]
    assert result.strata[0].close_pairs == sum(close)

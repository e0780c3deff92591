"""`metricfair groups` and `mf.groups`."""

import csv
import json
import math
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from support import ROOT, python

import metricfair_sym as mf
from metricfair_sym.files import tables
from metricfair_sym.groups.bounds import THEOREMS

PEOPLE = "g,x,y,p\nF,0,0,0.5\nF,1,2,0.6\nM,0.5,1,0.5\nM,2,2,0.4\n"
THREE = "id,g,p\nu,A,0.5\nv,A,0.5\nw,B,0.4\n"
COLUMNS = ("--group", "g", "--score", "p")


def file(text, name="t.csv"):
    Path(name).write_bytes(text.encode())
    return name


def groups(text=PEOPLE, **options):
    table = file(text) if isinstance(text, str) else text
    distance = {} if "matrix" in options else {"features": "x"}
    return mf.groups(table, **{"group": "g", "score": "p"} | distance | options)


def guaranteed(result):
    return [bound.guaranteed for bound in result.pairs[0].bounds]


def test_json(command):
    outcome = command("groups", file(PEOPLE), *COLUMNS, "--features", "x", "--json")
    (pair,) = outcome.json["pairs"]
    assert outcome.code == 0
    assert [pair[key] for key in ("a", "b", "emd", "mean_gap")] == ["F", "M", "3/4", "1/10"]
    assert pair["emd_float"] == 0.75
    assert pair["geometric_ratio_float"] == pytest.approx(math.sqrt(1.5))
    limits = ["3/4", "exp(3/4)", "1 - exp(-3/4)", "tanh(3/8)"]
    assert [bound["limit"] for bound in pair["bounds"]] == limits
    assert [bound["limit_float"] for bound in pair["bounds"]] == pytest.approx(
        [0.75, math.exp(0.75), 1 - math.exp(-0.75), math.tanh(0.375)]
    )


def test_the_first_group_has_the_higher_mean():
    (pair,) = groups("g,x,p\nA,0,0.1\nB,1,0.4").pairs
    assert (pair.a, pair.b, pair.mean_gap) == ("B", "A", Fraction(3, 10))
    assert pair.geometric_ratio_float == pytest.approx(4)


def test_each_bound_is_a_result_of_the_paper():
    proofs = (ROOT / "proofs" / "paper" / "2_groups.proof").read_text("utf-8")
    stated = {line.split()[1] for line in proofs.splitlines() if line.startswith("corollary ")}
    assert {each.name for each in THEOREMS} <= stated


@pytest.mark.parametrize(
    ("options", "emd"),
    [
        ({}, "5/4"),
        ({"metric": "linf"}, "1"),
        ({"weights": "2,0"}, "3/2"),
        ({"weights": {"Y": "1/2"}}, "1"),
        ({"weights": "y=0.5"}, "1"),
        ({"scale": True}, "5/8"),
    ],
)
def test_distances(options, emd):
    assert groups(features=["x", "y"], **options).pairs[0].emd == Fraction(emd)


def test_a_bound_whose_premise_fails_is_withheld(command):
    table = file("g,x,p\nA,0,0.9\nB,0.25,0.4")
    text = command("groups", table, *COLUMNS, "--features", "x")
    assert text.code == 0
    assert "guarantees" not in text.out
    assert "row 2 (score 0.9) and row 3 (score 0.4)" in text.out
    data = command("groups", table, *COLUMNS, "--features", "x", "--json").json
    assert {(each["guaranteed"], each["limit"]) for each in data["pairs"][0]["bounds"]} == {
        (False, None)
    }
    scalings = [each["scaling"] for each in data["strata"][0]["fairness"].values()]
    assert scalings == ["2", "log(9/4)/(1/4)", "log(6)/(1/4)"]


def test_each_bound_has_its_own_premise():
    assert guaranteed(groups("g,x,p\nA,0,1\nB,0.2,0.85")) == [True, True, True, False]
    assert guaranteed(groups("g,x,p\nA,0,0.1\nB,0.1,0.01")) == [True, False, False, False]


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 10)), min_size=2, max_size=4))
def test_what_is_guaranteed_is_observed(rows):
    frame = pd.DataFrame(
        [(n % 2, x / 3, p / 10) for n, (x, p) in enumerate(rows)], columns=list("gxp")
    )
    for bound in groups(frame).pairs[0].bounds:
        if bound.guaranteed and bound.observed is not None:
            assert bound.observed <= bound.limit_float + 1e-12


@pytest.mark.parametrize(
    ("scores", "ratio", "fair"),
    [((0, 1, 0.2), 0, False), ((0.5, 0.5, 0), None, False), ((0, 0, 0), None, True)],
)
def test_zero_scores(command, scores, ratio, fair):
    table = file("g,x,p\nA,0,{}\nA,1,{}\nB,2,{}".format(*scores))
    data = command("groups", table, *COLUMNS, "--features", "x", "--json").json
    json.dumps(data, allow_nan=False)
    assert data["pairs"][0]["geometric_ratio_float"] == ratio
    multiplicative = data["strata"][0]["fairness"]["multiplicative"]
    assert (multiplicative["fair"], multiplicative["scaling"]) == (fair, None if fair else "inf")
    assert "footnote 1" in " ".join(command("groups", table, *COLUMNS, "--features=x").out.split())


@pytest.mark.parametrize("row", ["B,1e400,1e-400", "B,1e-400,1e-400", "B,1000,0.5"])
def test_figures_past_the_range_of_floats(command, row):
    arguments = ["groups", file(f"g,x,p\nA,0,1\n{row}"), *COLUMNS, "--features", "x"]
    assert command(*arguments, "--classifier", "c.csv").code == 0
    json.dumps(command(*arguments, "--json").json, allow_nan=False)


def test_strata():
    result = groups(given="y", text=PEOPLE + "M,3,0.0,0.1\n")
    assert [(pair.given, pair.emd) for pair in result.pairs] == [("0", 3), ("2", 1)]
    assert [len(stratum.pairs) for stratum in result.strata] == [1, 0, 1]
    assert "Given y = 1, the only group is `g = M`" in result.notes[1]


def test_spellings_of_a_group_are_one_group():
    result = groups("g,x,p\nMale,0,1\nmale ,0,1\nMale,0,1\n0,1,0.5\n0.0,1,0.5\nother,2,0.1")
    assert [(p.a, p.b) for p in result.pairs] == [("Male", "0"), ("0", "other"), ("Male", "other")]
    assert "`Male`, `male` are taken as one" in result.notes[1]


@pytest.mark.parametrize("spelling", ["m", "M.", "Ｍ"])
def test_a_stray_spelling_changes_nothing(spelling):
    assert [each.emd for each in groups(PEOPLE.replace("M", spelling, 1)).pairs] == [0.75]


def test_the_saved_classifier_attains_theorem_9():
    result = groups(PEOPLE.replace("F", "=F()"), features="x,y", classifier="c.csv")
    rows = list(csv.DictReader(Path("c.csv").read_text().splitlines()))
    assert [row["group"] for row in rows] == ["'=F()", "'=F()", "M", "M"]
    logs = [Fraction(row["exact"][4:-1]) for row in rows]
    assert [float(row["score"]) for row in rows] == pytest.approx([math.exp(x) for x in logs])
    assert max(logs) == 0
    assert (sum(logs[:2]) - sum(logs[2:])) / 2 == result.pairs[0].emd
    for i, j in permutations(range(4), 2):
        assert logs[i] - logs[j] <= result.people.space.distance(i, j)


def test_the_certificate_verifies_and_has_no_score():
    groups(PEOPLE.replace("0.6", "0.61803"), features="x,y", certificate="c.json")
    assert mf.verify("c.json").valid
    assert "61803" not in Path("c.json").read_text()


@pytest.mark.parametrize(
    ("text", "id_"),
    [
        ("0,1,2\n1,0,1.5\n2,1.5,0\n", None),
        ("Distances\n\n0;1;2\n1;0;1,5\n2;1,5;0\n\n", None),
        ("0,1,2\n0,1,2\n1,0,1.5\n2,1.5,0\n", None),
        (",0,1,2\n0,0,1,2\n1,1,0,1.5\n2,2,1.5,0\n", None),
        (",w,u,v\nv,1.5,1,0\nu,2,0,1\nw,0,2,1.5\n", "id"),
        ("w,u,v\n0,2,1.5\n2,0,1\n1.5,1,0\n", "id"),
    ],
)
def test_matrix_files(text, id_):
    result = groups(THREE, matrix=file(text, "m.csv"), id=id_)
    assert (result.pairs[0].emd, result.offences) == (Fraction(7, 4), [])


def test_matrices_in_memory():
    frame = pd.DataFrame([[0, 1, 2], [1, 0, 1.5], [2, 1.5, 0]])
    for matrix in (frame, frame.to_numpy(), frame.to_numpy().tolist()):
        assert groups(THREE, matrix=matrix).pairs[0].emd == Fraction(7, 4)


def test_a_matrix_that_is_no_metric(command):
    matrix = file("0,1,5\n1,0,1\n5,1,0", "m.csv")
    result = groups(THREE, matrix=matrix)
    assert [(each.axiom, each.rows) for each in result.offences] == [("triangle", [2, 3, 4])]
    assert all(guaranteed(result))
    out = command("groups", "t.csv", *COLUMNS, "--matrix", matrix).out
    assert "d(row 2, row 4) = 5 exceeds" in out
    with pytest.raises(mf.InputError, match="no metric"):
        result.save_classifier("c.csv")


def test_without_symmetry_only_theorem_12_is_guaranteed():
    result = groups("g,p\nA,0.5\nB,0.4", matrix=[[0, 1], [2, 0]])
    assert result.offences[0].axiom == "symmetry"
    assert guaranteed(result) == [True, False, False, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1\n1,0", "2 rows and 2 columns, but the table has 3 rows"),
        ("0,1,2,3\n1,0,1,2\n2,1,0,1\n3,2,1,0", "4 rows and 4 columns"),
        ("0,1,2\n1,0,-1\n2,1,0", "row 2, column `3`: the distance `-1` is negative"),
        ("0,1,2\n1,0\n2,1,0", "row 2, column `3`: the value is missing"),
        ("w,u,v\n0,2,1\n2,0,1\n1,1,0", "--id"),
    ],
)
def test_bad_matrices(text, cause):
    with pytest.raises(mf.InputError, match=cause):
        groups(THREE, matrix=file(text, "m.csv"))


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffPeople\r\n\r\n" + PEOPLE.upper().replace(",", ";").replace(".", ",") + ";;;\n",
        PEOPLE.replace(",", "\t").replace("\n", "\n\n"),
        ",g,x,p\n0,F,FALSE,50%\n1,F,true,3/5\n2,M,.5,5E-1\n3,M,+2.,0.40\n",
    ],
)
def test_tables_as_people_save_them(text):
    assert groups(text).to_json()["pairs"] == groups().to_json()["pairs"]


def test_data_frames_and_workbooks():
    expected = groups().to_json()["pairs"]
    frame = pd.read_csv("t.csv")
    assert groups(frame.astype({"p": "float32", "g": "category"})).to_json()["pairs"] == expected
    book = Workbook()
    for row in [["Title"], list(frame.columns), *frame.itertuples(index=False)]:
        book.active.append(list(row))
    book.save("t.xlsx")
    assert groups(Path("t.xlsx")).to_json()["pairs"] == expected
    with pytest.raises(mf.InputError, match="row 4, column `g`: the value is missing"):
        groups(frame.reindex(range(5)))
    with pytest.raises(mf.InputError, match="no column `z`"):
        groups(frame, features="z")
    with pytest.raises(mf.InputError, match="two columns"):
        groups(frame.rename(columns={"y": "X"}))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (PEOPLE + "M,,1,0.5", "", "t.csv:6:3: row 6, column `x`: the value is missing"),
        (PEOPLE + ",,1,", "", "row 6, column `g`: the value is missing"),
        (PEOPLE + "NA,1,1,0.5", "", "row 6, column `g`: the value is missing (`NA`)"),
        (PEOPLE + "M,inf,1,0.5", "", "`inf` is not a number"),
        (PEOPLE + "M,1/0,1,0.5", "", "`1/0` is not a number"),
        (PEOPLE + "M,1e999999999,1,0.5", "", "past the limit"),
        (PEOPLE + 'M,"1,234",1,0.5', "", "decimal or thousands"),
        (PEOPLE + 'M,"1.234,5",1,0.5', "", "no thousands separator"),
        (PEOPLE + "M,1,1,1.01", "", "row 6, column `p`: the score `1.01` is outside [0, 1]"),
        (PEOPLE + "M,1,1,-0.1", "", "outside [0, 1]"),
        (PEOPLE.replace("M", "F"), "", "single group"),
        (PEOPLE.replace("y", "P"), "", "two columns are named `p`"),
        (PEOPLE + "".join(f"{n},0,0,0\n" for n in range(49)), "", "limit of 50 groups"),
        (PEOPLE, "--given z", "column `z`"),
        (PEOPLE, "--given G", "each stratum has one group"),
        (PEOPLE, "--features x,X", "listed twice"),
        (PEOPLE, "--metric l2", "`l1` or `linf`"),
        (PEOPLE, "--weights 1,2", "one weight for each feature"),
        (PEOPLE, "--weights -1", "negative"),
        (PEOPLE, "--weights y=1", "not one of the features"),
        (PEOPLE, "--matrix m.csv", "one of the two"),
        (PEOPLE, "--id y", "row 5, column `y`"),
        (PEOPLE, "--classifier ./t.csv", "overwritten"),
    ],
)
def test_bad_input(command, text, options, cause):
    outcome = command("groups", file(text), *COLUMNS, "--features", "x", *options.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(tables, "MAX_TABLE_ROWS", 3)
    with pytest.raises(mf.InputError, match="limit of 3 rows"):
        groups()


def test_a_name_cannot_control_the_terminal(command):
    table = file(PEOPLE.replace("F", "\x1b[2J"))
    assert "\x1b" not in command("groups", table, *COLUMNS, "--features", "x").out


def test_nothing_heavy_is_loaded():
    script = "import sys; from metricfair_sym.cli import main; main(); print(*sys.modules)"
    out = python("-c", script, "groups", file(PEOPLE), *COLUMNS, "--features", "x").stdout
    assert "guarantees" in out
    assert not {"lark", "z3", "sympy", "pandas", "scipy", "highspy"} & set(out.split())

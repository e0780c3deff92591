"""docs/paper.md says what the checker finds."""

import re
from itertools import cycle

import pytest
from support import PATIENCE, ROOT

import metricfair_sym as mf

PAGE = (ROOT / "docs" / "paper.md").read_text("utf-8")


def rows_with(column, text=PAGE):
    """The rows of each table that has this column, by heading."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        head, _, *rows = [[c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines()]
        yield from [dict(zip(head, row, strict=True)) for row in rows] if column in head else ()


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def paper():
    report = mf.check(save=False, timeout=PATIENCE)
    return {each.name: each for each in report if not each.lemma.module.in_library}


def test_each_result_is_listed_once_with_its_verdict(paper):
    listed = [
        pair
        for row in rows_with("Result")
        for pair in zip(quoted(row["Result"]), cycle(row["Verdict"].split(", ")))
    ]
    repairs = {(quoted(row["Repair"])[0], "proved") for row in rows_with("Repair")}
    listed += repairs - set(listed)
    assert sorted(listed) == sorted((name, each.verdict) for name, each in paper.items())


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("What holds", "paper"),
        ("Faults and repairs", "fault"),
        ("Stronger readings that fail", "reading"),
        ("A conjecture that the paper rejects", "conjecture"),
        ("Beyond the paper", "addition"),
        ("Supporting lemmas", "addition"),
    ],
)
def test_each_result_is_listed_under_its_origin(paper, heading, kind):
    (section,) = [each for each in PAGE.split("\n## ") if each.startswith(heading)]
    names = [name for row in rows_with("Result", section) for name in quoted(row["Result"])]
    assert {paper[name].origin.kind for name in names} == {kind}


def test_each_fault_has_one_row_with_its_place(paper):
    places = {each.origin.place for each in paper.values() if each.origin.kind == "fault"}
    assert sorted(row["Paper"] for row in rows_with("Repair")) == sorted(places)
    assert len(places) == 6
    assert "The six [faults]" in PAGE


def test_each_numbered_item_has_a_row():
    places = " ".join(row["Paper"] for row in rows_with("Paper"))
    for kind, numbers in {
        "Definition": (1, 5, 6, 7, 8, 11),
        "Example": (2, 3, 4, 15),
        "Theorem": (9, 10, 12),
        "Corollary": (13,),
        "Proposition": (14, 16),
        "Footnote": (1, 3, 4),
    }.items():
        assert [n for n in numbers if not re.search(rf"{kind} {n}\b", places)] == []


def test_the_definitions_are_in_the_library():
    library = "".join(p.read_text("utf-8") for p in (ROOT / "proofs" / "library").glob("*.proof"))
    names = {name for row in rows_with("Definitions") for name in quoted(row["Definitions"])}
    assert names <= set(re.findall(r"^def (\w+)", library, re.M))


def test_the_quoted_values_are_those_of_the_counterexamples(paper):
    for row in rows_with("Counterexample"):
        results = [paper[name] for name in quoted(row["Result"])]
        failures = [each.failure for r in results for each in (r, *r.steps) if each.failure]
        found = {" = ".join(entry) for each in failures for entry in each.table}
        sides = {side for each in failures for side in each.sides}
        found |= sides | {side.rpartition(" = ")[2] for side in sides}
        values = {v for v in quoted(row["Counterexample"]) if " = " in v or v[0].isdigit()}
        assert values <= found, row["Result"]


def test_each_failure_names_a_proved_repair(paper):
    repairs = {
        name: quoted(row[column])[0]
        for column in ("Repair", "What holds")
        for row in rows_with(column)
        for name in quoted(row["Result"])
    }
    assert set(repairs) == {name for name, each in paper.items() if each.verdict != "proved"}
    assert {paper[name].verdict for name in repairs.values()} == {"proved"}
    for name, each in paper.items():
        assert all(repairs[printed.name] == name for printed in each.lemma.repairs)


def test_the_results_that_assume_duality_are_named_and_say_so(paper):
    assuming = {name for name, each in paper.items() if "lp_duality" in each.statement}
    (paragraph,) = re.findall(r"^Two theorems assume.*", PAGE, re.M)
    assert assuming == set(quoted(paragraph)) - {"lp_duality"}
    assert all("assumes linear programming duality" in paper[n].lemma.title for n in assuming)

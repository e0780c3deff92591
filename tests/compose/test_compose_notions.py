"""Notions and deltas for each classifier: how they are read, answered and shown."""

import pytest
import sympy

import metricfair_sym as mf
from metricfair_sym.compose.model.reading import read_pipeline
from metricfair_sym.errors import InputError
from metricfair_sym.report.composition import composition_lines

DISTANCES = {"A": 0.1, "B": "log(2)", "C": 0.2}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"deltas": {"A": 1.5}}, "delta of A must lie between 0 and 1"),
        ({"deltas": {"A": "log(3)"}}, "delta of A must lie between 0 and 1"),
        ({"deltas": {"B": -0.1}}, "delta of B must lie between 0 and 1"),
        ({"deltas": {"B": 0.1}, "notions": {"B": "additive"}}, "B is additive"),
        ({"deltas": {"Z": 0.1}}, "`Z` has a delta, but is not in the formula"),
        ({"deltas": {"A": "B"}}, "`B` in the delta of A is also a classifier"),
        ({"notions": {"A": "linear"}}, "notion of A is"),
        ({"at": -1}, "`at` is negative"),
        ({"at": 1, "notion": "additive"}, "an additive answer has no delta"),
        ({"deltas": {"A": 0.1}, "claim": 1}, "a claim is about a distance with no delta"),
    ],
)
def test_an_error_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        mf.compose("A & B", **{"notion": "multiplicative"} | options)


def test_a_table_says_what_the_options_say(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("Name,Distance,Notion,Delta,Low,High\nA,0.1,additive,,0.2,\nB,0.3,,0.01,,\n")
    by_options = read_pipeline(
        "A & B",
        "two-sided",
        distances={"A": "0.1", "B": "0.3"},
        notions={"A": "additive"},
        deltas={"B": "0.01"},
        ranges={"A": "0.2..1"},
    )
    assert read_pipeline("A & B", "two-sided", table=table).classifiers == by_options.classifiers


def test_a_fault_in_a_table_has_its_row_and_column(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("name,distance,delta\nA,0.1,0\nB,0.3,2\n")
    with pytest.raises(InputError, match="row 3, column `delta`: the delta of B"):
        read_pipeline("A & B", "two-sided", table=table)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "same"),
    [
        ("if A then B else C", "(A & B) | (~A & C)"),
        ("if A then B else C | A", "(A & B) | (~A & C)"),
        (sympy.ITE(*sympy.symbols("A B C")), "(A & B) | (~A & C)"),
        ("majority(A, B, C)", "atleast(2, A, B, C)"),
        ("majority(A, B) | C", "A & B | C"),
    ],
)
def test_a_gate_means_what_it_abbreviates(formula, same):
    first, second = [mf.compose(f, notion="additive", distances=DISTANCES) for f in (formula, same)]
    assert first.bound_float == pytest.approx(second.bound_float)


@pytest.mark.slow
def test_the_delta_is_at_the_bound_without_deltas(tmp_path):
    page = tmp_path / "page.html"
    result = mf.compose(
        "A & B",
        notion="multiplicative",
        distances={"A": 0.1, "B": 0.2},
        deltas={"A": 0.1, "B": 0.5},
        html=page,
    )
    found = result.to_json()
    assert (found["verdict"], found["bound"], found["delta"]) == ("proved", "3/10", "11/20")
    assert "delta at that distance: 11/20" in "\n".join(composition_lines(result))
    assert 'class="trade-off"' in page.read_text("utf-8")


def test_deltas_of_zero_need_no_delta():
    assert mf.compose("A & B", notion="multiplicative", deltas={"A": 0}).delta == 0


def test_an_infinite_bound_without_deltas_asks_for_a_distance():
    result = mf.compose("~A", notion="multiplicative", deltas={"A": 0.1})
    assert result.infinite
    assert result.delta is None
    assert "--at" in result.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("xor(A, B, C)", {"notion": "additive"}),
        ("if A then B else C", {"notion": "additive", "notions": {"B": "two-sided"}}),
        ("majority(A, B, C)", {"notion": "two-sided", "deltas": {"B": 0.01}, "at": 0.5}),
        ("A & B | C", {"notion": "multiplicative", "ranges": {"A": (0.2, 0.5)}}),
        (
            "A & ~B | ~C",
            {
                "notion": "multiplicative",
                "notions": {"B": "two-sided", "C": "additive"},
                "ranges": {"C": (0.2, 0.5)},
            },
        ),
    ],
)
@pytest.mark.allows("timeout")
def test_a_bound_is_certified_when_the_time_runs_out(formula, options):
    rushed = mf.compose(formula, distances=DISTANCES, timeout=1e-9, **options)
    best = mf.compose(formula, distances=DISTANCES, timeout=60, **options)
    assert (rushed.verdict, rushed.theorem.verdict) == ("unknown", "proved")
    assert rushed.bound_float >= best.bound_float - 1e-9
    assert (rushed.delta_float or 0) >= (best.delta_float or 0)


@pytest.mark.allows("timeout")
def test_it_says_when_no_finite_bound_is_known():
    result = mf.compose("~A", notion="multiplicative", timeout=1e-9)
    assert result.bound is None
    assert result.message.startswith("no finite bound is known")

"""Exact answers for a few classifiers that have their own notions, or deltas."""

import math
from fractions import Fraction
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PATIENCE
from test_compose import NOTIONS, assert_certified

import metricfair_sym as mf

ADD, MULT, TWO = NOTIONS
S_T = {"A": "s", "B": "t"}
NUMBERS = {"A": 0.1, "B": 0.2}
EQUAL = dict.fromkeys("ABC", "d")
FORMULAS = {
    "A & B": lambda a, b: a * b,
    "A | B": lambda a, b: a + b - a * b,
    "A & ~B": lambda a, b: a * (1 - b),
    "xor(A, B)": lambda a, b: a + b - 2 * a * b,
}


def compose(formula, notion, **options):
    return mf.compose(formula, notion=notion, timeout=PATIENCE, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("formula", "notion", "options", "bound", "delta"),
    [
        ("A | B", ADD, {"notions": {"B": MULT}}, "max(d_A, 1 - exp(-d_B))", None),
        ("A & ~B", MULT, {"notions": {"B": TWO}}, "d_A + d_B", None),
        ("A & B", MULT, {"notions": {"A": ADD}}, "inf", None),
        ("A & B", TWO, {"notions": {"A": MULT}}, "inf", None),
        ("A & B", MULT, {"deltas": S_T}, "d_A + d_B", "s + t - s*t"),
        ("A | B", MULT, {"deltas": S_T}, "max(d_A, d_B)", "s + t - s*t"),
        ("A | B", TWO, {"deltas": S_T}, "d_A + d_B", "s + t - s*t"),
        ("~A", TWO, {"deltas": {"A": "s"}}, "d_A", "s"),
        ("A & B", MULT, {"notions": {"A": ADD}, "at": "d_B"}, "d_B", "d_A"),
        ("A & B", MULT, {"at": "x"}, "x", "max(0, 1 - exp(x - d_A - d_B))"),
        ("A & B", MULT, {"distances": NUMBERS, "at": 0.25}, "1/4", "1 - exp(-1/20)"),
        ("A & B", MULT, {"distances": NUMBERS, "at": 0.3}, "3/10", "0"),
        ("A & B & C", MULT, {"distances": EQUAL}, "3*d", None),
        ("A & B & C", ADD, {"distances": EQUAL}, "1 - (1 - d)^3", None),
        (
            "A & B & C",
            MULT,
            {"distances": EQUAL, "deltas": dict.fromkeys("ABC", "s")},
            "3*d",
            "1 - (1 - s)^3",
        ),
    ],
)
def test_the_printed_answer_is_the_certified_one(formula, notion, options, bound, delta):
    result = compose(formula, notion, **options)
    found = result.to_json()
    assert (found["verdict"], found["tight"]) == ("proved", True), result.message
    assert (found["bound"], found["delta"]) == (bound, delta)
    if bound != "inf" and "max" not in bound:
        assert " ".join(result.statement.split()).endswith(f", {delta or bound})")
    assert_certified(result)


@pytest.mark.slow
@pytest.mark.parametrize(("notion", "bound"), [(MULT, "12*d"), (ADD, "1 - (1 - d)^12")])
def test_a_long_bound_in_one_symbol_is_collected(notion, bound):
    names = [f"A{n}" for n in range(12)]
    result = compose(" & ".join(names), notion, distances=dict.fromkeys(names, "d"))
    assert (result.tight, result.to_json()["bound"]) == (True, bound)


def test_a_delta_of_zero_depends_on_no_classifier():
    assert compose("A & B", MULT, distances=NUMBERS, at=0.3).depends_on == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("notion", "options", "claim", "verdict"),
    [
        (ADD, {"notions": {"B": MULT}}, "max(d_A, d_B)", "proved"),
        (ADD, {"notions": {"B": MULT}}, "d_A", "refuted"),
        (ADD, {"notions": {"B": MULT}, "deltas": {"B": "t"}}, "d_A + d_B + t", "proved"),
        (ADD, {"notions": {"B": MULT}, "deltas": {"B": "t"}}, "d_A + d_B", "refuted"),
        (MULT, {"notions": {"B": ADD}}, "d_A + d_B", "refuted"),
        (TWO, {"notions": {"B": MULT}}, "d_A + d_B", "refuted"),
    ],
)
def test_a_claim_is_decided_through_the_bound(notion, options, claim, verdict):
    result = compose("A | B", notion, claim=claim, **options)
    assert result.verdict == verdict, result.message


def corners(notion, distance, delta, low):
    """Where two of the lines `a*p + b*q <= c` meet, inside all the others."""
    k = math.exp(distance)
    lines = [(1, -1, distance)] if notion == ADD else [(1, -k, delta)]
    lines += [(k, -1, k - 1 + delta)] * (notion == TWO) + [(1, 0, 1), (-1, 0, -low)]
    lines += [(b, a, c) for a, b, c in lines]
    for (a, b, c), (d, e, f) in combinations(lines, 2):
        if abs(det := a * e - b * d) > 1e-12:
            p, q = (c * e - b * f) / det, (a * f - c * d) / det
            if all(x * p + y * q <= z + 1e-12 for x, y, z in lines):
                yield p, q


CLASSIFIERS = st.tuples(
    st.sampled_from(NOTIONS),
    st.sampled_from([0, Fraction(1, 10), Fraction(1, 2), 2]),
    st.sampled_from([0, Fraction(1, 20), Fraction(1, 2), 1]),
    st.sampled_from([0, Fraction(1, 4), Fraction(3, 5)]),
).map(lambda each: (*each[:2], 0, each[3]) if each[0] == ADD else each)


@pytest.mark.slow
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(sorted(FORMULAS)),
    st.sampled_from(NOTIONS),
    st.tuples(CLASSIFIERS, CLASSIFIERS),
    st.sampled_from([0, Fraction(1, 5), 1]),
)
def test_agreement_with_an_enumeration(formula, notion, classifiers, at):
    notions, distances, deltas, lows = [
        dict(zip("AB", each, strict=True)) for each in zip(*classifiers, strict=True)
    ]
    result = compose(
        formula,
        notion,
        notions=notions,
        distances=distances,
        deltas={name: each for name, each in deltas.items() if each},
        ranges={name: (low, 1) for name, low in lows.items()},
        at=None if notion == ADD else at,
    )
    reached = [
        tuple(map(FORMULAS[formula], *pairs))
        for pairs in product(*[list(corners(*each)) for each in classifiers])
    ]
    reached += [(1 - u, 1 - v) for u, v in reached if notion == TWO]
    factor = 1 if notion == ADD else math.exp(at)
    expected = max(0, *[u - factor * v for u, v in reached])
    found = result.to_json()
    assert found["verdict"] == "proved", result.message
    assert found["bound_float" if notion == ADD else "delta_float"] == pytest.approx(
        expected, abs=1e-6
    )

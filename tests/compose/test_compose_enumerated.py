"""`compose` against an enumeration of corners in floats, which shares no code with it."""

from itertools import combinations, product
from math import exp, inf, log, prod
from unittest.mock import patch

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import metricfair_sym as mf
from metricfair_sym.compose.decide import _Search

NAMES = "ABC"
NOTIONS = ["additive", "multiplicative", "two-sided"]
GATES = {
    "~{}": lambda a: not a,
    "({} & {})": lambda a, b: a and b,
    "({} | {})": lambda a, b: a or b,
    "xor({}, {})": lambda a, b: a != b,
    "(if {} then {} else {})": lambda test, yes, no: yes if test else no,
    "majority({}, {}, {})": lambda *votes: sum(votes) >= 2,
}
NOISE = 1e-12

formulas = st.recursive(
    st.sampled_from(NAMES),
    lambda parts: st.one_of([st.tuples(st.just(g), *[parts] * g.count("{}")) for g in GATES]),
    max_leaves=5,
).filter(lambda formula: isinstance(formula, tuple))
classifiers = st.tuples(
    st.sampled_from(NOTIONS),
    st.sampled_from([0.1, 0.25, 0.7, 0]),
    st.sampled_from([0, 0.01, 0.2]),
    st.sampled_from([(0, 1), (0, 1), (0.1, 0.8), (0.5, 1), (0, 0.3), (0.4, 0.4)]),
)


def text(formula):
    return formula if isinstance(formula, str) else formula[0].format(*map(text, formula[1:]))


def accepts(formula, draws):
    if isinstance(formula, str):
        return draws[formula]
    return GATES[formula[0]](*[accepts(each, draws) for each in formula[1:]])


def corners(notion, distance, delta, ends):
    """Where two of the lines `a*p + b*q = c` meet, and every `a*p + b*q <= c` holds."""
    k = exp(distance)
    rows = [(1, -1, distance) if notion == "additive" else (1, -k, delta)]
    rows += [(-1, k, k - 1 + delta)] * (notion == "two-sided")
    rows += [(-1, 0, -ends[0]), (1, 0, ends[1])]
    rows += [(b, a, c) for a, b, c in rows]
    points = {
        ((c * y - b * z) / det, (a * z - c * x) / det)
        for (a, b, c), (x, y, z) in combinations(rows, 2)
        if abs(det := a * y - b * x) > NOISE
    }
    return [(p, q) for p, q in points if all(a * p + b * q <= c + NOISE for a, b, c in rows)]


def compared(formula, inputs, notion):
    """Each pair of probabilities that the notion compares, at each choice of corners."""
    outcomes = [dict(zip(inputs, x, strict=True)) for x in product([0, 1], repeat=len(inputs))]
    accepted = [each.values() for each in outcomes if accepts(formula, each)]
    for pairs in product(*[corners(*each) for each in inputs.values()]):
        p, q = [
            sum(
                prod(x if bit else 1 - x for x, bit in zip(at, row, strict=True))
                for row in accepted
            )
            for at in zip(*pairs, strict=True)
        ]
        yield from [(p, q), (1 - p, 1 - q)] if notion == "two-sided" else [(p, q)]


def least_distance(pairs, notion):
    if notion == "additive":
        return max(p - q for p, q in pairs)
    return max(0 if p < NOISE else inf if q < NOISE else log(p / q) for p, q in pairs)


def check(formula, drawn, notion, at):
    inputs = {
        name: (own, distance, 0 if own == "additive" else delta, ends)
        for name, (own, distance, delta, ends) in zip(NAMES, drawn, strict=True)
        if name in text(formula)
    }
    at = None if notion == "additive" else at
    options = {
        option: {name: each[index] for name, each in inputs.items()}
        for index, option in enumerate(["notions", "distances", "deltas", "ranges"])
    }
    result = mf.compose(text(formula), notion=notion, at=at, timeout=60, **options)
    assert result.verdict == "proved", result.message

    pairs = list(compared(formula, inputs, notion))
    plain = {name: (own, distance, 0, ends) for name, (own, distance, _, ends) in inputs.items()}
    if notion == "additive":
        at = least_distance(pairs, notion)
    elif at is None:
        at = least_distance(compared(formula, plain, notion), notion)
    assert (inf if result.infinite else result.bound_float) == pytest.approx(at, 2e-6, 1e-9)
    if notion != "additive" and at < inf:
        delta = max(0, *[p - exp(result.bound_float) * q for p, q in pairs])
        assert result.delta_float == pytest.approx(delta, 2e-6, 1e-9)


questions = (
    formulas,
    st.tuples(*[classifiers] * 3),
    st.sampled_from(NOTIONS),
    st.sampled_from([None, None, 0, 0.3]),
)


@pytest.mark.slow
@seed(16)
@settings(max_examples=25, deadline=None, database=None)
@given(*questions)
def test_the_answer_is_that_of_the_corners(formula, drawn, notion, at):
    check(formula, drawn, notion, at)


@pytest.mark.slow
@seed(16)
@settings(max_examples=25, deadline=None, database=None)
@given(*questions)
def test_carried_polygons_give_that_answer_too(formula, drawn, notion, at):
    """Formulas this small would otherwise never reach that method."""
    with patch.object(_Search, "_methods", lambda search: [search._by_polygons]):
        check(formula, drawn, notion, at)

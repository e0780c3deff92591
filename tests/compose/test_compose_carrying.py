"""Carried polygons, against an enumeration of corners in floats."""

from fractions import Fraction
from itertools import combinations, product
from math import exp, inf, log, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import metricfair_sym as mf
from metricfair_sym.compose.decide import _Search

NOTIONS = ("additive", "multiplicative", "two-sided")
GATES = {
    "({} & {})": lambda a, b: a and b,
    "({} | ~{})": lambda a, b: a or not b,
    "({} | {})": lambda a, b: a or b,
    "xor({}, {})": lambda a, b: a != b,
    "atleast(2, {}, {}, {})": lambda a, b, c: a + b + c >= 2,
    "(({0} & {1}) | (~{0} & {2}))": lambda a, b, c: b if a else c,
}


def joined(gate, inputs):
    inputs = inputs[: GATES[gate].__code__.co_argcount]
    text = gate.format(*[each[0] for each in inputs])
    return text, lambda bits: GATES[gate](*[each[1](bits) for each in inputs])


formulas = st.recursive(
    st.sampled_from("ABCD").map(lambda name: (name, lambda bits: bits[name])),
    lambda inner: st.builds(joined, st.sampled_from(list(GATES)), st.tuples(inner, inner, inner)),
    max_leaves=8,
)
classifiers = st.tuples(
    st.sampled_from(NOTIONS),
    st.sampled_from([0, 0.1, 0.25, 0.7, 2]),
    st.sampled_from([0, 0, 0.05]),
    st.sampled_from([(0, 1), (0, 1), (0.2, 0.9), (0, 0.5), (0.5, 1), (0.3, 0.3), (1, 1)]),
)


def corners(notion, distance, delta, ends):
    k, c = (1, Fraction(distance)) if notion == "additive" else (Fraction(exp(distance)), delta)
    low, high, c = map(Fraction, (*ends, c))
    lines = [(1, 0, -low), (-1, 0, high), (-1, k, c)]
    lines += [(1, -k, k + c - 1)] if notion == "two-sided" else []
    lines += [(b, a, c) for a, b, c in lines]
    meetings = {
        (Fraction(b * f - c * e) / size, Fraction(c * d - a * f) / size)
        for (a, b, c), (d, e, f) in combinations(lines, 2)
        if (size := a * e - b * d)
    }
    inside = [(u, v) for u, v in meetings if all(a * u + b * v + c >= 0 for a, b, c in lines)]
    return [(float(u), float(v)) for u, v in inside]


def enumerated(accepts, given, notion, at):
    rows = [dict(zip(given, bits, strict=True)) for bits in product((0, 1), repeat=len(given))]
    worst = 0
    for pairs in product(*[corners(*each) for each in given.values()]):
        for outcome in (1, 0) if notion == "two-sided" else (1,):
            u, v = [
                sum(
                    prod(p[i] if b else 1 - p[i] for p, b in zip(pairs, row.values(), strict=True))
                    for row in rows
                    if accepts(row) == outcome
                )
                for i in (0, 1)
            ]
            if notion == "additive" or at is not None:
                worst = max(worst, u - exp(at or 0) * v)
            elif u:
                worst = max(worst, log(u / v) if v else inf)
    return worst


@pytest.mark.slow
@settings(max_examples=40, deadline=None, derandomize=True)
@given(formulas, st.tuples(*[classifiers] * 4), st.sampled_from(NOTIONS), st.booleans())
def test_polygons_agree_with_an_enumeration_of_corners(formula, drawn, notion, asks_delta):
    text, accepts = formula
    at = 0.15 if asks_delta and notion != "additive" else None
    has_deltas = at or notion == "additive"
    given = {
        name: (own, distance, delta if has_deltas and own != "additive" else 0, ends)
        for name, (own, distance, delta, ends) in zip("ABCD", drawn, strict=True)
        if name in text
    }
    notions, distances, deltas, ranges = [{x: c[i] for x, c in given.items()} for i in range(4)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_Search, "_methods", lambda search: [search._by_polygons])
        result = mf.compose(
            text,
            notion=notion,
            notions=notions,
            distances=distances,
            deltas={name: each for name, each in deltas.items() if each},
            ranges=ranges,
            at=at,
            timeout=60,
        )
    assert result.verdict == "proved", result.message
    found = (
        result.to_json()["delta_float"] if at else inf if result.infinite else result.bound_float
    )
    assert found == pytest.approx(enumerated(accepts, given, notion, at), rel=1e-6, abs=1e-12)


def tree(tests):
    formula = "x"
    for n in range(tests):
        formula = f"(t{n} & y{n}) | (~t{n} & ({formula}))"
    return formula, ["x", *[f"{letter}{n}" for letter in "ty" for n in range(tests)]]


@pytest.mark.slow
def test_an_additive_decision_tree_is_tight():
    formula, names = tree(20)
    result = mf.compose(formula, notion="additive", distances=dict.fromkeys(names, 0.1), timeout=60)
    assert (result.verdict, result.tight, result.found_by) == ("proved", True, "polygons")
    assert result.bound_float == pytest.approx(1 - 0.9**21)


@pytest.mark.slow
def test_a_symbolic_decision_tree_past_the_limit_of_draws_still_has_a_bound():
    result = mf.compose(tree(20)[0], notion="additive", timeout=60)
    assert (result.verdict, result.has_bound) == ("unknown", True)


@pytest.mark.slow
def test_a_large_bound_depends_on_the_classifiers_that_tie():
    distances = {f"x{n}": 0.3 if n in (2, 9) else 0.1 for n in range(14)}
    result = mf.compose(f"xor({', '.join(distances)})", notion="two-sided", distances=distances)
    assert result.bound_float == pytest.approx(0.3)
    assert result.depends_on == ["x2", "x9"]


@pytest.mark.slow
@pytest.mark.parametrize(("claim", "verdict"), [("2.2", "proved"), ("2", "refuted")])
def test_a_claim_is_decided_by_a_bound_that_is_only_nearly_attained(claim, verdict):
    formula, names = tree(20)
    distances = dict.fromkeys(names, 0.1)
    result = mf.compose(formula, notion="two-sided", distances=distances, claim=claim, timeout=60)
    assert (result.verdict, result.tight) == (verdict, False)
    assert result.bound_float == pytest.approx(2.1)

"""`atleast`: how a certificate states it, and its additive bound."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import metricfair_sym as mf
from metricfair_sym.checking.store import bundle
from metricfair_sym.compose.proving import restating
from metricfair_sym.kernel.__main__ import main
from metricfair_sym.kernel.terms import subterms

pytestmark = pytest.mark.slow


def names(size):
    return [f"x{n}" for n in range(size)]


def at_least(count, size):
    return f"atleast({count}, {', '.join(names(size))})"


def definitions(theorem):
    return {each.data for each in subterms(theorem.statement) if each.op == "definition"}


def largest_gap(count, distances):
    """Over every corner of every classifier's hexagon."""

    def chance(chances):
        return sum(
            prod(p if vote else 1 - p for p, vote in zip(chances, votes, strict=True))
            for votes in product([0, 1], repeat=len(chances))
            if sum(votes) >= count
        )

    hexagons = [{(0, 0), (d, 0), (1, 1 - d), (1, 1), (1 - d, 1), (0, d)} for d in distances]
    sides = (zip(*corner, strict=True) for corner in product(*hexagons))
    return max(chance(u) - chance(v) for u, v in sides)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(1, 4), st.lists(st.integers(0, 5), min_size=4, max_size=4))
def test_the_additive_bound_agrees_with_an_enumeration(count, fifths):
    distances = [Fraction(each, 5) for each in fifths]
    # Padding takes the formula past the size at which corners are tried first.
    padded = f"{at_least(count, 4)} & (a | b | c | true)"
    given = dict(zip(names(4), distances, strict=True)) | dict.fromkeys("abc", 0)
    result = mf.compose(padded, notion="additive", distances=given, timeout=60)
    assert (result.verdict, result.bound) == ("proved", largest_gap(count, distances))


@pytest.mark.parametrize("count", [1, 2, 13, 20, 25])
def test_25_votes_at_one_distance_have_a_tight_additive_bound(count):
    distances = dict.fromkeys(names(25), "1/10")
    result = mf.compose(at_least(count, 25), notion="additive", distances=distances, timeout=60)
    assert result.bound == 1 - Fraction(9, 10) ** max(count, 26 - count)
    assert result.tight
    assert result.depends_on == names(25)


def test_a_symbolic_additive_bound():
    d = sympy.Symbol("d", positive=True)
    distances = dict.fromkeys(names(9), d)
    result = mf.compose(at_least(4, 9), notion="additive", distances=distances, timeout=60)
    assert result.tight
    assert sympy.expand(result.bound - (1 - (1 - d) ** 6)) == 0


@pytest.mark.parametrize(
    ("formula", "notion", "claim", "verdict"),
    [
        (at_least(1, 4), "additive", None, "proved"),
        (at_least(2, 4), "multiplicative", "d_x0", "refuted"),
        (at_least(2, 4), "multiplicative", "d_x0 + d_x1 + d_x2 + d_x3", "proved"),
        (at_least(5, 12), "two-sided", None, "proved"),  # its witness says `exists`
        ("atleast(2, i, atleast(2, i, p1, p2, k), ~k, p1)", "multiplicative", None, "proved"),
        ("~atleast(2, A & B, atleast(1, C, D), true, E)", "two-sided", None, "proved"),
    ],
)
def test_each_result_is_stated_by_the_recursion(formula, notion, claim, verdict):
    result = mf.compose(formula, notion=notion, claim=claim, timeout=60)
    assert result.verdict == verdict
    assert result.theorem is result.theorems[0]
    stated = [each for each in map(definitions, result.theorems) if "pipeline" in each]
    assert stated
    for used in stated:
        assert "atleast" in used
        assert not [name for name in used if name.startswith("tally")]


def test_the_kernel_prints_the_votes_as_a_list(tmp_path, capsys, monkeypatch):
    result = mf.compose(at_least(2, 4), notion="multiplicative", timeout=60)
    (path := tmp_path / "votes.json").write_text(bundle(result.evidence()))
    monkeypatch.setattr("sys.argv", ["kernel", str(path)])
    assert main() == 0
    printed = capsys.readouterr().out
    listing = "if i = 1 then p1 else if i = 2 then p2 else if i = 3 then p3 else p4"
    assert f"atleast(2, 4, fun i in real: {listing})" in printed
    assert "tally" not in printed


def test_past_the_limit_the_tally_is_stated(monkeypatch):
    monkeypatch.setattr(restating, "MAX_LISTED_VOTES", 3)
    result = mf.compose(at_least(2, 4), notion="multiplicative", timeout=60)
    assert result.tight
    assert "tally_2_of_4" in definitions(result.theorem)


@pytest.mark.parametrize(("count", "size"), [(1, 1), (1, 2), (2, 2), (1, 3), (2, 3), (3, 3)])
def test_a_few_votes_are_written_with_gates(count, size):
    distances = dict(zip(names(size), [Fraction(n, 7) for n in (1, 2, 4)], strict=False))
    result = mf.compose(at_least(count, size), notion="additive", distances=distances, timeout=60)
    assert result.bound == largest_gap(count, distances.values())
    others = definitions(result.theorem) - {"prob", "add_pair", "choose", "both", "either"}
    assert others == {"pipeline", f"atleast_{count}_of_{size}"}

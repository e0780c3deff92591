"""Symbolic bounds with too many cases to list, and claims about them."""

import random
from itertools import product

import pytest
import sympy

import metricfair_sym as mf
from metricfair_sym.compose import decide as compose


def names(size):
    return [f"x{n}" for n in range(size)]


def and_or(size, repeats, seed):
    chance, parts = random.Random(seed), names(size) + names(repeats)
    while len(parts) > 1:
        a, b = [parts.pop(chance.randrange(len(parts))) for _ in range(2)]
        parts.append(f"({a} {chance.choice('&|')} {b})")
    return parts[0]


def heaviest(formula, weights, outcome):
    """Over the minimal sets that force this outcome, by the truth table."""
    code = compile(formula, "formula", "eval")

    def forces(chosen):
        values = {name: (name in chosen) == outcome for name in weights}
        return eval(code, {"atleast": lambda m, *votes: sum(votes) >= m}, values) == outcome

    sets = [
        {name for name, bit in zip(weights, bits, strict=True) if bit}
        for bits in product([0, 1], repeat=len(weights))
    ]
    minimal = [s for s in sets if forces(s) and not any(forces(s - {x}) for x in s)]
    return max(sum(weights[x] for x in s) for s in minimal)


@pytest.mark.slow
@pytest.mark.parametrize("notion", ["multiplicative", "two-sided"])
@pytest.mark.parametrize(
    "formula",
    [
        *[and_or(7, 3, seed) for seed in range(4)],
        "atleast(2, x0, x1, x2, x3) & (x0 | x4) | x5 & x6",
        "atleast(2, x0 & x1, x0 | x2, atleast(2, x3, x4, x5), x6 & x3)",
    ],
)
def test_a_selected_witness_attains_the_heaviest_minimal_set(formula, notion, monkeypatch):
    monkeypatch.setattr(compose, "_MAX_LISTED_PAIRS", 0)
    result = mf.compose(formula, notion=notion, timeout=60)
    assert (result.verdict, result.tight) == ("proved", True)
    for seed in range(3):
        weights = dict(zip(names(7), random.Random(seed).sample(range(1, 99), 7), strict=True))
        at = {sympy.Symbol(f"d_{name}", real=True): w for name, w in weights.items()}
        outcomes = [True, False][: 1 + (notion == "two-sided")]
        assert result.bound.subs(at) == max(heaviest(formula, weights, each) for each in outcomes)


@pytest.mark.slow
@pytest.mark.parametrize("formula", [and_or(40, 2, 1), f"atleast(5, {', '.join(names(10))})"])
def test_many_cases_are_not_listed_and_the_certificate_is_valid(formula, tmp_path):
    result = mf.compose(formula, notion="multiplicative", timeout=60)
    assert (result.verdict, result.tight, result.witness, result.cases) == (
        "proved",
        True,
        None,
        [],
    )
    result.save_certificate(tmp_path / "certificate.json")
    assert mf.verify(tmp_path / "certificate.json").valid


@pytest.mark.slow
def test_a_large_bound_is_a_tight_claim_and_the_sum_of_all_has_slack():
    formula = and_or(40, 0, 1)
    bound = mf.compose(formula, notion="multiplicative").to_json()["bound"]
    total = " + ".join(f"d_{name}" for name in names(40))
    for claim, tight in (bound, True), (total, False):
        result = mf.compose(formula, notion="multiplicative", claim=claim, timeout=60)
        assert (result.verdict, result.claim_is_tight) == ("proved", tight)


@pytest.mark.slow
@pytest.mark.allows("timeout")  # the quick bound is tried for a fixed time
def test_too_many_repeats_are_refused_with_that_cause():
    result = mf.compose(and_or(30, 12, 1), notion="multiplicative")
    assert result.exit_code == 3
    assert result.message.endswith("doubles the work, which needs a longer timeout")

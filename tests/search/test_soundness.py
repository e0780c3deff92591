"""Verdicts and certificates, held against an independent evaluator."""

import json
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import POINTS, claims, comparisons, from_sympy, from_term, quickly, text, truth, value
from support import prove

import metricfair_sym as mf
from metricfair_sym.kernel.certificate import Certificate

SEEDS = [
    ("x^2 + y^2 >= 2*x*y",),
    ("x*y <= 1/2", "0 <= x", "x <= 1/2", "y <= 1"),
    ("exp(x) <= 1/(1 - x)", "x < 1"),
    ("abs(x + y) <= abs(x) + abs(y)",),
    ("x = 0 or x/x = 1",),
    ("x^2 >= x", "x > 0"),
    ("log(x) <= x",),
    ("y > 2", "x > 1", "x < 1/2"),
]
OPERATORS = "add sub mul div min max le lt ge gt eq ne and or exp log abs neg".split()


def assert_real(verdict, assumptions, claim, values):
    """A verdict is not contradicted at its counterexample or, if it has none, on a grid."""
    if verdict in ("refuted", "undefined"):
        point = POINTS[0] | values
        assert {truth(each, point) for each in assumptions} <= {"true", "too close"}
        assert truth(claim, point) in ("false" if verdict == "refuted" else "no value", "too close")
    elif verdict in ("proved", "vacuous"):
        met = [at for at in POINTS if all(truth(each, at) == "true" for each in assumptions)]
        assert verdict == "proved" or not met
        assert {truth(claim, at) for at in met} <= {"true", "too close"}


def test_the_evaluator_can_object():
    positive = (">", ("/", Fraction(1), "x"), Fraction(0))
    for verdict in "proved", "vacuous", "refuted", "undefined":
        with pytest.raises(AssertionError):
            assert_real(verdict, [], positive, {"x": Fraction(1)})


def assert_judged_rightly(claim, assumptions):
    result = prove(text(claim), *map(text, assumptions))
    values = {name: from_sympy(each) for name, each in (result.counterexample or {}).items()}
    assert_real(result.verdict, assumptions, claim, values)


@pytest.mark.slow
@quickly(250)
@given(claims, st.lists(comparisons, max_size=2))
def test_a_verdict_on_a_random_claim_is_real(claim, assumptions):
    assert_judged_rightly(claim, assumptions)


@pytest.mark.slow
@quickly(100)
@given(claims.filter(lambda claim: sum(truth(claim, at) == "true" for at in POINTS) > 60))
def test_a_verdict_on_a_claim_that_nearly_always_holds_is_real(claim):
    assert_judged_rightly(claim, [])


@cache
def certificate(seed):
    return prove(*seed).certificate()


def slots(data):
    """Each place in a JSON value that holds a number, a numeral or an operator."""
    for key, each in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(each, list | dict):
            yield from slots(each)
        elif type(each) is int or each in OPERATORS or str(each).lstrip("-")[:1].isdigit():
            yield data, key


@pytest.mark.slow
@quickly(1500)
@given(st.sampled_from(SEEDS), st.randoms(use_true_random=False))
def test_no_mutated_certificate_establishes_something_false(seed, random):
    data = json.loads(certificate(seed))
    if random.random() < 0.1:
        verdicts = ["proved", "refuted", "undefined", "vacuous"]
        random.choice(data["results"])["verdict"] = random.choice(verdicts)
    for holder, key in random.sample(list(slots(data)), random.randint(1, 2)):
        if type(holder[key]) is int:
            holder[key] += random.choice([-3, -2, -1, 1, 2])
        else:
            numerals = ["-1", "0", "1", "2", "1/3"]
            holder[key] = random.choice(OPERATORS if holder[key] in OPERATORS else numerals)
    Path("mutated.json").write_text(json.dumps(data))
    verification = mf.verify("mutated.json")
    if not verification.valid:
        assert verification.errors
        assert not verification.results
        return
    for entry in Certificate.read(Path("mutated.json")).entries:
        fixed, assumed, claim = entry.statement.args
        names = [from_term(each.args[0]) for each in fixed.args]
        values = {
            n: value(from_term(v), {}) for n, v in zip(names, entry.model.values, strict=False)
        }
        assert_real(entry.verdict, [from_term(a) for a in assumed.args], from_term(claim), values)

"""Damaged input ends in an InputError or a rejection, and in nothing else.

FUZZ_ROUNDS=50 makes each test fifty times as long.
"""

import json
import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from support import ROOT

import metricfair_sym as mf
from metricfair_sym.compose.model.reading import read_pipeline
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.language.modules import Loader
from metricfair_sym.language.source import Source

SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "1")))
TOKEN = re.compile(r'\s*(?:"[^"\n]*"|\w+|<->|->|[<>!]=|\.\.|\S)')
ODD = [
    *'( ) | , : .. = -> ^ - ² ⁻¹ ⁿ √ ½ ⅟ α ′ _ 中 ٣ \0 \ud800 " “ \\ #'.split(),
    *"0 1. 1e9 1e−9 9e99999 1/0 0^0 10^10^10 ⁰ ₁ ↉".split(),
    *"fix assume let def show proof qed have by calc case take obtain with wlog swapping".split(),
    *"induction base step hole method from contradiction counterexample instance allow".split(),
    *"individuals cite import prelude forall exists fun if in real nat individual true".split(),
    *["root(x, 0, 1)", "sum(i in 1..2: i)", "(fun u: u)", "defined(x)", "(x : nat)", "AND"],
]
CLAIMS = [
    "exp(x) <= 1/(1 - x) and not |x - y|² > √2 -> max(x, y, ½) != 1.5e-3",
    "forall n in nat, f in real -> real: sum(i in 1..n, j in 1..i: f(i)*j) >= 0",
    "(if x = 0 then 0 else x^-1) * min(i in 1..3: i) < 1 and (y : 0..1)",
    "exists x: x = root(t^2 - 2, 1, 2) <-> whole((fun a b: a + b)(1, 2)) or defined(log(x))",
]
VALUES = [
    *[None, True, -1, 0, 1, 2, 10**30, 0.5, float("nan"), [], {}, [[]], [0], [0, 0], ["real"]],
    *["", "0", "1/0", "-1", "9" * 5000, "real", "individual", "\ud800", "x y", ["real", "real"]],
]


def mutated(text, chance):
    tokens = TOKEN.findall(re.sub(r"#.*", "", text))
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, other = chance.randrange(len(tokens) + 1), chance.randrange(len(tokens) + 1)
        word = at < len(tokens) and tokens[at][-1].isalnum()
        alike = [each for each in tokens if each[-1].isalnum() == word]
        tokens[at : at + chance.choice([0, 1, 1, 1, 3])] = chance.choice(
            [[], [" " + chance.choice(ODD) + " "], tokens[other : other + chance.randrange(8)]]
            + [[" " + chance.choice(alike or ODD)]] * 3
        )
    return "".join(tokens)


def damaged(data, chance):
    """A copy of some JSON with one or two parts changed."""
    copy, places = json.loads(json.dumps(data)), []
    pending = [copy]
    for holder in pending:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], list | dict) else []
    for holder, key in chance.sample(places, chance.choice([1, 1, 2])):
        alike = [h[k] for h, k in places if type(h[k]) is type(holder[key])]
        holder[key] = json.loads(json.dumps(chance.choice(chance.choice([VALUES, alike, alike]))))
    return copy


def shipped_texts(chance):
    """The imports and definitions of each shipped file, with one of its results."""
    for path in sorted((ROOT / "proofs").rglob("*.proof")):
        starts = r"(?m)^(?=(?:lemma|theorem|corollary|proposition|example|exercise|def) )"
        head, *items = re.split(starts, path.read_text("utf-8"))
        at = chance.randrange(len(items))
        before = [each for each in items[:at] if each.startswith("def ") or cites(items[at], each)]
        yield head + "".join(each.split("\nproof")[0] + "\n" for each in before), items[at]


def cites(item, earlier):
    return re.match(r"\w+ (\w+)", earlier)[1] in item


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_proof_files(seed):
    chance, loader, refused = random.Random(seed), Loader(), 0
    for head, item in shipped_texts(chance):
        for _ in range(4):
            try:
                loader.read(Source("fuzzed", head + mutated(item, chance)))
            except mf.InputError:
                refused += 1
    assert refused


@pytest.mark.parametrize("seed", SEEDS)
def test_claims(seed):
    chance, read = random.Random(seed), 0
    for claim in CLAIMS * 150:
        reader = ClaimReader()
        with suppress(mf.InputError):
            reader.result("claim", [], reader.read(mutated(claim, chance), "claim"))
            read += 1
    assert 0 < read < 600


@pytest.mark.parametrize("seed", SEEDS)
def test_formulas_distances_and_ranges(seed):
    chance, read = random.Random(seed), 0
    for at in [0, 1, 2, 3] * 100:
        parts = [
            "atleast(2, A, ~B, xor(A, C)) | (B & C)",
            "log(2) + t/3",
            "1/4..0.5",
            "max(t, d_B)",
        ]
        parts[at] = mutated(parts[at], chance)
        formula, distance, ends, claim = parts
        with suppress(mf.InputError):
            read_pipeline(
                formula, "additive", distances={"A": distance}, ranges={"B": ends}, claim=claim
            )
            read += 1
    assert 0 < read < 400


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    table = tmp_path_factory.mktemp("fuzz") / "people.csv"
    table.write_text("g,s,x,y\na,0.1,1,0\na,0.2,2,1\nb,0.3,3,0\nb,0.5,5,2\n")
    results = [
        mf.prove("exp(x) >= 1 + x + 0*sqrt(2)"),
        mf.prove("x^2 != 2"),
        mf.prove("sum(i in 1..2: i*x) <= 3*abs(x)"),
        mf.groups(table, group="g", score="s", features="x,y"),
    ]
    return [json.loads(each.certificate()) for each in results]


@pytest.mark.parametrize("seed", SEEDS)
def test_certificates(certificates, seed):
    chance, path, rejected = random.Random(seed), Path("fuzzed.json"), 0
    for data in certificates * 60:
        path.write_text(json.dumps(damaged(data, chance)))
        verification = mf.verify(path)
        assert list(verification.lines())
        rejected += not verification.valid
        if verification.valid and not data.get("transports"):
            assert mf.export(path, to="smtlib")
            with suppress(mf.InputError):
                assert mf.export(path, to="coq")
    assert rejected > 120


def test_no_part_of_a_certificate_is_valid(certificates):
    text, path = json.dumps(certificates[1]), Path("cut.json")
    for length in range(0, len(text), 13):
        path.write_text(text[:length])
        assert not mf.verify(path).valid

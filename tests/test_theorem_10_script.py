"""proofs/theorem_10.py gives a valid certificate, of the steps that theorem_10.proof has."""

import runpy

import pytest
import sympy
from support import PATIENCE, ROOT, python

import metricfair_sym as mf

SCRIPT = ROOT / "proofs" / "theorem_10.py"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


@pytest.fixture(scope="module")
def paper():
    return mf.check(ROOT / "proofs" / "paper" / "theorem_10.proof", save=False)


@pytest.mark.slow
def test_its_certificate_is_valid():
    run = python(SCRIPT, "--certificate", "all.json", "--timeout", PATIENCE)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("confirmed by kernel, z3") == 2
    assert "by model (Z3)" in run.stdout
    verification = mf.verify("all.json")
    assert verification.valid
    assert [(each.name, each.verdict) for each in verification.results] == [
        *[(name, "proved") for name in ("for_and", "for_or", "or_bound")],
        ("additive_and_max", "refuted"),
        *[("bound", "proved"), ("witness", "proved")] * 2,
    ]


def shape(relation):
    return type(relation), sympy.cancel(relation.lhs.doit() - relation.rhs.doit())


@pytest.mark.slow
def test_its_steps_for_or_are_those_of_the_proof_file(script, paper):
    result = paper["theorem_10_or_repaired"]
    C1, C2, u, v = map(result.symbols.get, ["C1", "C2", "u", "v"])
    plain = {C1(u): script["a1"], C2(u): script["a2"], C1(v): script["b1"], C2(v): script["b2"]}
    texts = [step.place.text for step in result.steps]
    first, last = [next(n for n, t in enumerate(texts) if w in t) for w in ("cleared:", "added:")]
    written = [step.formula.xreplace(plain) for step in result.steps[first : last + 1]]
    own = [step.formula for step in script["or_steps"](timeout=PATIENCE).steps]
    assert len(own) == 8
    assert [*map(shape, own)] == [*map(shape, written)]


def test_its_steps_for_and_are_those_of_the_proof_file(script, paper):
    result = script["and_steps"](timeout=PATIENCE)
    for own, written in zip(result.steps, paper["theorem_10_and"].steps, strict=True):
        sides = []
        for step in own, written:
            at_three = [side.subs(step.symbols["k"], 3).doit() for side in step.formula.args]
            calls = sympy.Tuple(*at_three).atoms(sympy.core.function.AppliedUndef)
            letters = {c: "d" if c.name == "d" else "ab"[c.args[1].name == "v"] for c in calls}
            plain = {c: result.symbols[letter][c.args[0]] for c, letter in letters.items()}
            sides.append([sympy.expand(side.xreplace(plain)) for side in at_three])
        assert (type(own.formula), sides[0]) == (type(written.formula), sides[1])


def test_the_identity_for_or_is_three_products(script):
    identity = script["or_bound"](timeout=PATIENCE).identity
    assert sympy.expand(identity.lhs - identity.rhs) == 0
    assert sympy.expand(identity.lhs - (script["K"] * script["B"] - script["A"])) == 0
    assert len(identity.rhs.args) == 3

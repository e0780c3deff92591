"""Coq checks the exports. It is the independent test of the kernel."""

import random
import re
import shutil
import subprocess
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from specimens import proved_specimen
from support import EXAMPLES, PATIENCE, ROOT

import metricfair_sym as mf
from metricfair_sym.checking.store import Evidence, unbundle
from metricfair_sym.errors import InputError
from metricfair_sym.export.coq import to_coq
from metricfair_sym.kernel.axioms import AXIOMS
from metricfair_sym.kernel.intervals import Enclosures
from metricfair_sym.kernel.limits import Rejected
from metricfair_sym.kernel.logic import clause
from metricfair_sym.kernel.rules import RULES, Step
from metricfair_sym.kernel.terms import BOOL, FALSE, ONE, REAL, TRUE, ZERO, lam, make, num, var
from metricfair_sym.kernel.theorems import Theorem

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="coqc is not installed")

STANDARD_AXIOMS = {
    "classic",
    "constructive_indefinite_description",
    "functional_extensionality_dep",
    "sig_forall_dec",
    "sig_not_dec",
}
x, y, i = map(var, "xyi")
NUMBERS = [num(Fraction(each)) for each in "0 1 2 3 -1 -2 1/2 -3/4 1/10".split()]


def coqc(text):
    Path("Export.v").write_text(text, encoding="utf-8")
    return subprocess.run(
        ["coqc", "-noglob", "Export.v"],
        capture_output=True,
        encoding="utf-8",
        timeout=10 * PATIENCE,
    )


def accept(text):
    """It compiles without a warning, and all its theorems rest on standard axioms alone."""
    names = re.findall(r"^Theorem (\S+) :", text, re.M)
    together = "".join(f"let _ := @{name} in " for name in names)
    run = coqc(f"{text}Definition all'0 := {together}tt.\nPrint Assumptions all'0.\n")
    assert (run.returncode, run.stderr) == (0, "")
    assert names
    assert set(re.findall(r"^(?:\w+\.)*(\w+)\s+:", run.stdout, re.M)) <= STANDARD_AXIOMS
    return text


def exported(*paths):
    mf.check(*paths, save=False, timeout=PATIENCE, certificate="checked.json")
    return mf.export("checked.json", to="coq")


def of_steps(steps):
    """The export of a proof of `true` that has these steps among its premises."""
    statement = make("statement", make("fix"), TRUE, TRUE)
    theorem = Theorem("steps", "proved", statement, Step("logic", ([TRUE], steps)), {})
    return to_coq([Evidence(theorem, True)])


@pytest.mark.slow
@needs_coq
def test_the_whole_paper():
    text = accept(exported())
    assert "Definition prob (p : R) :=\n  0 <= p /\\ p <= 1." in text
    assert "Theorem theorem_10_or :" in text


@pytest.mark.slow
@needs_coq
def test_every_construct_and_a_proof_by_calculus():
    accept(exported(EXAMPLES / "constructs.proof", ROOT / "proofs" / "examples" / "pinsker.proof"))


@pytest.mark.slow
@needs_coq
@pytest.mark.parametrize("method", ["splitting", "tangent lines", "orderings", "Engel", "blocks"])
def test_the_certificate_of_a_method(method):
    proved_specimen(method, certificate="found.json")
    accept(mf.export("found.json", to="coq"))


@pytest.mark.slow
@needs_coq
def test_compositions_and_best_constants():
    mf.compose("A & B", notion="additive", claim="max(d_A, d_B)", certificate="0.json")
    mf.compose("~A & B", notion="multiplicative", certificate="1.json")
    distances = {"A": "0.1", "B": "log(2)"}
    mf.compose("A | B", notion="two-sided", distances=distances, certificate="2.json")
    mf.best("c", "exp(x) <= 1 + 2*x", assume="0 <= x <= c", timeout=PATIENCE, certificate="3.json")
    accept(to_coq([each for n in range(4) for each in unbundle(Path(f"{n}.json"))]))


AWKWARD = """
def match(R : real, Type : real) = R + Type
def Rabs(_ : real) = abs(_)
def half(x : real) = -x/2

lemma Theorem "closes *) opens (* quotes \\" and Admitted."
  fix at end é x' S O : real, someone : individual, t'1 s'2 : nat
  assume at <= end
  show match(at, é) <= match(end, é) + Rabs(x') + S^2 + O^2 and half(0) = 0 and half(-4) = 2

lemma conj
  fix ln' : real
  show sum(mod in 1..2: mod*ln') = 3*ln'

lemma swapped
  fix C : classifier, u v : individual
  show C(u) = C(v)
  expect refuted
counterexample
  individuals u v
  let C(x : individual) = if x = u then 1 else 1/2

lemma no_value
  fix x : real
  show 1/x = 1/x
  expect undefined

lemma empty
  fix x : real
  assume x < 0 and x > 1
  show x = 5
  expect vacuous
"""


@pytest.mark.slow
@needs_coq
def test_each_verdict_with_awkward_names(write):
    text = accept(exported(write(AWKWARD)))
    for verdict in ("Proved", "Refuted", "Undefined", "Vacuous"):
        assert f"(* {verdict}: " in text
    assert "Theorem Theorem' :\n  forall (at' end' é x' S O : R)" in text
    assert "Admitted" not in text


@pytest.mark.slow
@needs_coq
def test_every_letter_that_a_name_may_have():
    letters = [chr(code) for code in range(ord("À"), ord("ž") + 1) if chr(code) not in "×÷"]
    fixed = make("fix", *[make("declare", var(each), make("real")) for each in letters])
    statement = make("statement", fixed, TRUE, TRUE)
    theorem = Theorem("À.ž", "proved", statement, Step("logic", ([TRUE], [])), {})
    accept(to_coq([Evidence(theorem, True)]))


@pytest.mark.slow
@needs_coq
@pytest.mark.parametrize(
    ("old", "new"), [("  2 * a * b <=", "  3 * a * b <="), ("(Qmake (2) (1))", "(Qmake (3) (1))")]
)
def test_a_tampered_statement_or_step_does_not_compile(old, new):
    mf.prove("a^2 + b^2 >= 2*a*b", timeout=PATIENCE, certificate="squares.json")
    text = accept(mf.export("squares.json", to="coq"))
    assert "Definition root" not in text and "Inductive boxed" not in text
    assert old in text
    assert "Error" in coqc(text.replace(old, new)).stderr


def expression(chance, depth, leaves, operators):
    if depth == 0:
        return chance.choice([chance.choice(NUMBERS), chance.choice(leaves)])
    op = chance.choice(operators.split())
    a, b = [expression(chance, chance.randrange(depth), leaves, operators) for _ in range(2)]
    if op == "sum":
        return make("sum", a, b, lam(i, expression(chance, depth - 1, [*leaves, i], operators)))
    if op == "if":
        return make("if", make("not", make("le", a, b)), b, a)
    return make(op, a) if op in ("neg", "exp", "log", "sqrt", "abs") else make(op, a, b)


def disguised(chance, term):
    """A term that is the same by polynomial identities, at any depth."""
    args = [disguised(chance, arg) for arg in term.args]
    term = make(term.op, *(args[::-1] if term.op in ("add", "mul") else args), data=term.data)
    if term.type != REAL or chance.random() < 0.7:
        return term
    return make("div", make("add", term, term), make("sub", num(3), ONE))


def formula(chance, depth):
    atoms = [make("le", x, y), make("lt", y, x), make("eq", x, y), var("p", BOOL), TRUE, FALSE]
    if depth == 0:
        return chance.choice(atoms)
    op = chance.choice(["and", "or", "implies", "not", "not"])
    width = {"not": 1, "implies": 2}.get(op) or chance.randint(1, 3)
    return make(op, *[formula(chance, chance.randrange(depth)) for _ in range(width)])


def random_steps(chance):
    """Arguments for every rule but `lemma`. The kernel refuses some."""
    smooth = "add sub mul div neg pow exp log sqrt"
    a, b = [expression(chance, 3, [x, y], f"{smooth} abs min max sum if") for _ in range(2)]
    low, high = sorted(chance.sample(NUMBERS, 2), key=lambda each: each.data)
    f, P = lam(x, a), lam(x, make("not", make("lt", a, make("neg", x))))
    name = chance.choice(list(AXIOMS))
    choices = {REAL: [low, high, b], f.type: [f, lam(x, low)], P.type: [P]}
    yield "axiom", (name, [chance.choice(choices[each.type]) for each in AXIOMS[name].variables])
    yield "identity", (a, disguised(chance, a))
    yield "replace", (P, low, b)
    yield "branch", (make("if", formula(chance, 2), a, b),)
    quantified = make(chance.choice(["forall", "exists"]), P)
    yield "instantiate", (quantified, low)
    yield "generalize", (Step("instantiate", (quantified, i)), quantified, i)
    yield "arithmetic", ([make("not", make("le", a, disguised(chance, a)))], [(ONE, ONE, [0])])
    yield "whole", (expression(chance, 3, [x, y], "add sub mul neg pow"), [x, make("add", y, ZERO)])
    for _ in range(4):
        yield "logic", ([formula(chance, 3) for _ in range(3)], [])
    g = lam(x, expression(chance, 3, [x, x, y], smooth))
    yield "mean_value", (g, low, high)
    yield "intermediate_value", (make("zero", low, b, g),)
    earlier = var("earlier", f.type)
    later = make("div", make("app", earlier, make("neg", x)), i)
    yield "recursion", (make("recursion", low, high, f, lam(i, lam(earlier, lam(x, later)))),)
    yield "recursion", (make("recursion", b, low, lam(i, f)),)
    # With nothing to spare, so that Coq must confirm the kernel's very enclosure.
    term, digits = expression(chance, 3, [x], f"{smooth} abs min max"), chance.choice([1, 4, 12])
    with suppress(Rejected):
        least, most = Enclosures(digits, {x: (low.data, high.data)}).of(term)
        if max(abs(least.adjusted()), abs(most.adjusted())) < 50:
            for sides in (num(Fraction(least)), term), (term, num(Fraction(most))):
                yield "interval", (make("le", *sides), digits, [(x, low, high)])


@pytest.mark.slow
@needs_coq
def test_random_steps_that_the_kernel_accepts():
    chance, steps = random.Random(1), []
    for _ in range(60):
        for rule, args in random_steps(chance):
            with suppress(Rejected):
                steps.append(Step(rule, args))
    steps += [Step("axiom", (name, axiom.variables)) for name, axiom in AXIOMS.items()]
    assert {step.rule for step in steps} == set(RULES) - {"lemma"}
    accept(of_steps(steps))


@pytest.mark.slow
@needs_coq
def test_coq_refuses_a_step_that_a_faulty_kernel_accepts(monkeypatch):
    lax = RULES["identity"]._replace(infer=lambda a, b: clause([make("eq", a, b)]))
    monkeypatch.setitem(RULES, "identity", lax)
    assert "Error" in coqc(of_steps([Step("identity", (make("div", x, x), ONE))])).stderr


def test_an_enclosure_past_the_limit_is_refused():
    claim = make("le", ONE, make("exp", num(10**9)))
    with pytest.raises(InputError, match="takes enclosures from"):
        of_steps([Step("interval", (claim, 5, []))])

"""Z3 reads each exported obligation back."""

import json

import pytest
import z3
from support import PATIENCE, ROOT, prove

import metricfair_sym as mf


def answers(text):
    found = []
    for problem in text.split("(reset)")[:-1]:
        solver = z3.SolverFor("QF_NRA")
        solver.from_string(problem)
        found.append(str(solver.check()))
    return found


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("x^5 + x^-2 + x^0 > 1/3", ["x > 0"]),
        ("exp(x + y) <= 1/(1 - y - x)", ["x + y < 1"]),
        ("sqrt(a*b) <= (a + b)/2", ["a >= 0", "b >= 0"]),
        ("a^2 != 2", ["a > 0"]),
    ],
)
def test_the_obligations_of_a_claim(command, claim, assume):
    prove(claim, *assume).save_certificate("claim.json")
    assert command("export", "claim.json", "--to", "smtlib", "--output", "claim.smt2").code == 0
    with open("claim.smt2") as file:
        assert set(answers(file.read())) == {"unsat"}


@pytest.mark.slow
def test_the_obligations_of_theorem_10():
    text = mf.export(ROOT / "proofs" / "paper" / "theorem_10.cert.json", to="smtlib")
    assert set(answers(text)) == {"unsat"}


def test_the_obligations_of_a_composition():
    mf.compose("xor(A, B) | C", notion="additive", timeout=PATIENCE, certificate="c.json")
    assert set(answers(mf.export("c.json", to="smtlib"))) == {"unsat"}


def test_an_obligation_without_its_facts_is_satisfiable():
    prove("x*y > 0", "x > 0", "y > 0").save_certificate("claim.json")
    lines = mf.export("claim.json", to="smtlib").splitlines()
    lines.remove(next(line for line in lines if line.startswith("(assert")))
    assert "sat" in answers("\n".join(lines))


def test_a_name_that_could_end_its_comment_is_refused(write):
    data = json.loads(prove("x^2 + 1 > x").certificate())
    data["results"][-1]["name"] = 'a\n(exit)\r(echo "|")'
    with pytest.raises(mf.InputError, match="cannot be the name"):
        mf.export(write(json.dumps(data), "claim.json"), to="smtlib")


def test_what_cannot_be_exported(command, write):
    export = "--to", "smtlib", "--output", "out.smt2"
    assert command("export", write("{}", "empty.json"), *export).code == 1
    assert command("export", "missing.json", *export).code == 2
    table = write("g,p,x\na,0.1,0\nb,0.2,1\n", "people.csv")
    mf.groups(table, group="g", score="p", features=["x"], certificate="flow.json")
    assert "from `groups`" in command("export", "flow.json", *export).err
    assert command("export", "flow.json", "--to", "smtlib", "--output", "flow.json").code == 2

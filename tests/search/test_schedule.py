"""The declared methods, their schedule, and what is reported of them."""

import ast
import re
from functools import partial
from math import inf

import pytest
from support import PATIENCE, ROOT

import metricfair_sym as mf
from metricfair_sym.compose.proving.derivation import compositions, shipped
from metricfair_sym.deferred import DeferredName, resolved
from metricfair_sym.kernel.terms import ONE, make, var
from metricfair_sym.language.modules import library
from metricfair_sym.language.sheet_limits import WORDS
from metricfair_sym.methods import METHODS, NAMEABLE
from metricfair_sym.search.core import context
from metricfair_sym.search.logic.matching import shape_of
from metricfair_sym.search.logic.ratios import GATES, ROLES
from metricfair_sym.search.prover import prove
from metricfair_sym.search.schedule import SCHEDULE
from metricfair_sym.tactics.smt import Z3


def test_each_row_is_of_a_declared_method():
    assert {row.method for rows in SCHEDULE.values() for row in rows} <= {None, *METHODS}
    assert {each.limit for each in METHODS.values()} <= {"", *WORDS}


def test_the_docs_list_the_declared_methods():
    text = (ROOT / "docs" / "search.md").read_text("utf-8").split("## Methods")[1].split("\n\n")[1]
    listed = [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()[2:]]
    assert listed == [
        [m.name, m.description, m.solver, m.limit, "yes" * m.nameable] for m in METHODS.values()
    ]
    language = (ROOT / "docs" / "language.md").read_text("utf-8")
    assert set(re.findall(r"`by method (\w+)", language)) == set(NAMEABLE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "assume", "found_by"),
    [
        ("x < z", ["x < y", "y < z"], "linear arithmetic (Z3)"),
        ("x*y <= x", ["0 <= x", "y <= 1"], "products (HiGHS)"),
        ("x > 0", [], "sampling"),
        ("7*x != 1234*y or x*y != 8638", [], "model (Z3)"),
        ("x^2 + 2*y^2 + 3*z^2 + 1 >= x*y + y*z + z*x + x", [], "squares (Clarabel)"),
        ("2*x/(2 + x) <= log(1 + x)", ["x >= 0"], "differentiate"),
    ],
)
def test_a_result_says_what_found_it(claim, assume, found_by):
    result = mf.prove(claim, assume=assume, timeout=PATIENCE)
    assert result.found_by == result.to_json()["found_by"] == found_by


def test_steps_say_what_found_them_until_they_are_stored(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text("""lemma a fix x y : real assume 0 <= x <= 1 and y <= 1
        show x*y <= x and exp(x) < 1.01 + 1.72*x
        proof
          have x*y <= x
          have exp(x) < 1.01 + 1.72*x by method bisect
        qed""")
    [fresh], [stored] = mf.check(path, timeout=PATIENCE), mf.check(path, timeout=PATIENCE)
    assert [each.found_by for each in (*fresh.steps, fresh)] == [
        "products (HiGHS)",
        "bisect",
        "bisect",
    ]
    assert {each.found_by for each in (*stored.steps, stored)} == {"stored certificate"}


def test_a_named_method_is_the_only_one_tried(tmp_path):
    path = tmp_path / "a.proof"
    path.write_text("""lemma a fix a b c d : prob, s t : real
        assume abs(a - b) <= s and abs(c - d) <= t
        show abs(a*c - b*d) <= s + t
        proof
          have a*c <= a by method gates
          have abs(a*c - b*d) <= s + t by method gates
        qed""")
    [result] = mf.check(path, timeout=PATIENCE)
    plain, gated = result.steps[:2]
    assert "`gates` did not prove" in plain.message
    assert "no proof was found by" not in plain.message
    assert gated.found_by == "gates"


def lemma_names(folder):
    """The strings that a folder's code gives as the name of a lemma."""
    for path in (ROOT / "metricfair_sym" / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and re.search(
                r"(lemma|\buse|_use)$", ast.unparse(node.func)
            ):
                yield from [a.value for a in node.args if isinstance(a, ast.Constant)][:1]


@pytest.mark.parametrize("folder", ["search", "compose"])
def test_the_lemmas_that_python_names_exist(folder):
    named = {each for each in lemma_names(folder) if isinstance(each, str)}
    assert len(named) > 5
    assert named <= {*library().lemmas, *compositions().lemmas, *shipped("votes").lemmas}


def test_each_deferred_name_of_a_row_exists():
    parts = [part for rows in SCHEDULE.values() for row in rows for part in (row.run, row.when)]
    functions = [each.func if isinstance(each, partial) else each for each in parts]
    paths = [each._path for each in functions if isinstance(each, DeferredName)]
    assert paths
    assert all(callable(resolved(each)) for each in paths)


def test_asking_for_a_lemma_that_the_library_lacks_is_a_fault(monkeypatch):
    faults = []
    monkeypatch.setattr(context, "record", lambda kind, text: faults.append(text))
    search = context.Search({}, 0, None, None, SCHEDULE, withheld=frozenset(["later"]))
    assert search.lemma("later") == search.lemma("misspelt") == []
    assert faults == ["the library has no lemma `misspelt`"]


@pytest.mark.parametrize("name", [name for names in GATES.values() for name in names])
def test_a_gate_lemma_names_its_variables_by_their_roles(name):
    variables = shape_of(library().lemmas[name].statement).variables
    assert {each.data[0][1:] for each in variables} <= ROLES


def test_a_method_that_hands_its_goal_back_does_not_loop():
    again = context.Attempt(None, lambda c, goal: c.prove(goal))
    schedule = {**SCHEDULE, "goal": (again, *SCHEDULE["goal"])}
    search = context.Search({}, inf, Z3(), prove, schedule)
    goal = make("lt", var("x"), make("add", var("x"), ONE))
    assert context.Context(search).prove(goal).clause == (goal,)
    search.z3.close()

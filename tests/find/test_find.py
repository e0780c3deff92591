"""Finding lemmas by words and by shape."""

import pytest
from support import python

import metricfair_sym as mf

pytestmark = pytest.mark.slow

MINE = """
    # After Rényi and Erdős.
    def spread(x y : real) = abs(x - y)

    lemma halved "The Müller-Lyer bound"
      fix x y : real
      assume sinh(x) > 0
      show tanh(x)*cosh(y) + 0.5 >= tanh(x)

    lemma wrong "Müller's guess"
      fix x : real
      show tanh(x) <= 0
      expect refuted
"""


def own(query):
    return [each.name for each in mf.find(query) if each.import_ == "mine"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("MULLER", ["halved", "wrong"]),
        ("mueller lyer", ["halved"]),
        ("müller–lyer's", ["halved"]),
        ("renyi", ["spread"]),
        ("halv", ["halved"]),
        ("muller renyi", []),
        ("tanh(_) <= _", ["halved", "wrong"]),
        ("1/2 + cosh(_)*_ >= _", ["halved"]),
        ("_ + 0.5", ["halved"]),
        ("tanh(a)*cosh(a)", []),
        ("tanh(a)*cosh(b)", ["halved"]),
        ("tanh(_) >= _ + _", []),
        ("0 < sinh(_)", ["halved"]),
        ("|_ - _|", ["spread"]),
        ("spread(_, _)", ["spread"]),
    ],
)
def test_a_query_over_the_current_folder(write, query, names):
    write(MINE)
    assert own(query) == names


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "name", "needs"),
    [
        ("Hölder", "holder", "probability"),
        ("cauchy-schwarz", "cauchy_schwarz", "probability"),
        ("_ = log(_*_)", "log_of_product", None),
        ("1 >= tv(_, _)", "tv_at_most_one", "probability"),
        ("binomial", "binomial", "probability"),
        ("theorem_10_and", "theorem_10_and", "theorem_10"),
    ],
)
def test_the_best_comes_first_with_its_import(command, query, name, needs):
    best = command("find", query, "--json").json["results"][0]
    assert (best["name"], best["import"]) == (name, needs)
    assert best["statement"]


@pytest.mark.slow
def test_an_unreadable_file_is_named_and_left_out(command, write):
    outcome = command("find", "lyer", write("lemma (", "bad.proof"), write(MINE), "--json")
    assert outcome.code == 0
    assert [each["name"] for each in outcome.json["results"]] == ["halved"]
    assert "bad.proof" in outcome.json["warnings"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "code"), [(["xyzzy"], 1), (["_ +"], 2), ([""], 2), (["tv", "none.proof"], 2)]
)
def test_exit_codes(command, arguments, code):
    assert command("find", *arguments).code == code


@pytest.mark.slow
def test_it_loads_no_solver():
    script = "import sys, metricfair_sym as mf; mf.find('exp(_)'); print(*sys.modules)"
    loaded = set(python("-c", script).stdout.split())
    assert "metricfair_sym.find.shapes" in loaded
    assert not {"z3", "sympy", "numpy", "metricfair_sym.search"} & loaded

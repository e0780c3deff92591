"""An answer shows the conditions that were added to its question, unless they plainly hold."""

import random
from fractions import Fraction
from itertools import product

import pytest
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.checking.conditions import added_conditions
from metricfair_sym.checking.evident import Facts
from metricfair_sym.checking.run import load
from metricfair_sym.kernel.limits import allowance
from metricfair_sym.kernel.printing import show
from metricfair_sym.kernel.terms import TRUE, ZERO, make, num, var
from metricfair_sym.report.best import best_lines
from metricfair_sym.report.html.composition import composition_page

NAMES = "fix x y : real\n  fix n : nat\n  fix C : classifier\n  fix u : individual"


@pytest.mark.parametrize(
    ("assumptions", "expected"),
    [
        ("1/(1 + x^2) < y", []),
        ("sqrt(x*x + abs(y)) < 1", []),
        ("log(1 + exp(x)) < 1", []),
        ("x/log(2) < 1", []),
        ("x/(n + 1) < 1", []),
        ("x/(2 - C(u)) < 1", []),
        ("x > 0 and log(x) < 1", []),
        ("log(x) < 1; x > 0", []),
        ("x < y; 1/(y - x) < 1", []),
        ("n >= 1; forall i in 1..n: x/(i*n) < 1", []),
        ("forall v in individual: C(v) > 0; log(C(u)) < x", []),
        ("log(x) < 1", ["0 < x"]),
        ("1/x > 0", ["x != 0"]),
        ("x >= 0; log(x) < 1", ["0 < x"]),
        ("x <= y; 1/(y - x) < 1", ["y - x != 0"]),
        ("x/(1 - C(u)) < 1", ["1 - C(u) != 0"]),
        ("x/n < 1/(1 + y^2)", ["n != 0"]),
        ("log(x) < 1; sqrt(x) < 1/x", ["0 < x"]),
        ("x > 0 or y > 0; log(x) < 1", ["0 < x"]),
        ("y > 0 -> x > 0; log(x) < 1", ["0 < x"]),
        ("exists v in individual: C(v) > 0; log(C(u)) < x", ["0 < C(u)"]),
        ("x/log(1) < 1", ["log(1) != 0"]),
    ],
)
def test_only_what_plainly_holds_is_left_out(write, assumptions, expected):
    lines = "".join(f"  assume {each}\n" for each in assumptions.split("; "))
    [module] = load([write(f"lemma sample\n  {NAMES}\n{lines}  show true\n")])
    [lemma] = module.lemmas.values()
    with allowance():
        assert [show(each) for each in added_conditions(lemma.statement)] == expected


OPERATIONS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "max": max,
    "min": min,
    "abs": abs,
    "neg": lambda a: -a,
    "le": lambda a, b: a <= b,
    "lt": lambda a, b: a < b,
    "eq": lambda a, b: a == b,
    "not": lambda a: not a,
    "or": lambda a, b: a or b,
    "implies": lambda a, b: b or not a,
}
X, Y = var("x"), var("y")


def value(term, point):
    if not term.args:
        return point[term] if term.op == "var" else Fraction(term.data)
    return OPERATIONS[term.op](*[value(each, point) for each in term.args])


def random_term(rng, depth):
    if not depth:
        return rng.choice([X, Y, X, Y, ZERO, num(1), num(-2)])
    op = rng.choice(["add", "sub", "mul", "div", "pow", "max", "min", "abs", "neg"])
    args = [random_term(rng, rng.randrange(depth)) for _ in range(1 + (op not in ("abs", "neg")))]
    return make(op, args[0], num(rng.choice([2, 3]))) if op == "pow" else make(op, *args)


def random_formula(rng, depth):
    if rng.random() < 0.15:
        return make(rng.choice(["or", "implies"]), *[random_formula(rng, depth) for _ in "ab"])
    sides = rng.sample([random_term(rng, rng.randint(0, depth)), random_term(rng, 0)], 2)
    atom = make(rng.choice(["le", "lt", "eq"]), *sides)
    return make("not", atom) if rng.random() < 0.25 else atom


def test_what_is_left_out_holds_wherever_the_facts_do():
    rng, left_out = random.Random(0), 0
    grid = [Fraction(each) for each in "-3 -2 -1/2 0 1/2 1 2".split()]
    for _ in range(1500):
        given, goal, facts = [random_formula(rng, 1) for _ in "ab"], random_formula(rng, 3), Facts()
        with allowance():
            for each in given:
                facts.add(each)
            if facts.remainder(goal) is not TRUE:
                continue
        left_out += 1
        for x, y in product(grid, grid):
            try:
                *met, holds = [value(each, {X: x, Y: y}) for each in (*given, goal)]
            except ZeroDivisionError:
                continue
            assert holds or not all(met)
    assert left_out > 100


def test_best_shows_its_conditions_beside_the_answer():
    result = mf.best("c", "-x <= c", assume=["sqrt(x) <= 1/(1 + x^2)"], timeout=PATIENCE)
    assert result.conditions == result.to_json()["conditions"] == ["0 <= x"]
    assert list(best_lines(result))[1].endswith("adds: 0 <= x")
    assert "0 <= x" in repr(result)
    assert "adds: 0 &lt;= x" in result._repr_html_()


def test_compose_shows_its_conditions_beside_the_bound(command):
    expected = ["0 < d_A", "d_A <= 1", "0 < d_B", "d_B <= 1"]
    result = mf.compose("A & B", notion="additive", timeout=PATIENCE)
    assert result.conditions == result.to_json()["conditions"] == expected
    lines = command("compose", "A & B", "--notion", "additive").out.splitlines()
    assert lines[2] == f"  provided that {', '.join(expected)}"
    assert "d_B <= 1" in repr(result)
    assert "d_B &lt;= 1" in result._repr_html_()
    assert "Provided that <math" in composition_page(result)


@pytest.mark.parametrize(
    ("notion", "distance", "expected"),
    [
        ("additive", "1/4", []),
        ("additive", "2*eps", ["0 < eps", "2*eps <= 1"]),
        ("multiplicative", "eps^2 + 1", ["0 < eps"]),
        ("multiplicative", "1 - eps", ["0 < eps", "0 < 1 - eps"]),
    ],
)
def test_the_conditions_on_a_distance(notion, distance, expected):
    result = mf.compose("A", notion=notion, distances={"A": distance}, timeout=PATIENCE)
    assert result.conditions == expected

"""Reading formulas, distances, ranges and claims."""

from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

from metricfair_sym import InputError
from metricfair_sym.compose.model.formulas import MAX_NAMES, MAX_NESTING, MAX_PARTS
from metricfair_sym.compose.model.reading import read_pipeline
from metricfair_sym.compose.model.values import as_text

A, B, C = sympy.symbols("A B C")


def shape(formula):
    count = [str(formula.count)] * (formula.op == "atleast")
    return formula.name or f"{formula.op}({' '.join([*count, *map(shape, formula.args)])})"


def read(formula="A & B", notion="additive", **options):
    return read_pipeline(formula, notion, **options)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a & b & c", "and(a b c)"),
        ("a | ~b & c", "or(a and(not(b) c))"),
        ("order OR not note and android", "or(order and(not(note) android))"),
        ("¬α₁ ∧ b ∨ c", "or(and(not(alpha1) b) c)"),
        ("xor(a, a | b, True, false)", "xor(a or(a b) and() or())"),
        ("# title (\r\natleast(0, a, # first\n b)\n", "atleast(0 a b)"),
        (~A & (B ^ C), "and(not(A) xor(B C))"),
        (sympy.false, "or()"),
    ],
)
def test_formulas(given, expected):
    assert shape(read(given).formula) == expected


@pytest.mark.slow
def test_a_deep_formula_keeps_its_names_in_order():
    names = [f"x{n}" for n in range(10_000)]
    text = "".join(f"{name} & ~(" for name in names) + "x0" + ")" * len(names)
    assert list(read(text).classifiers) == names


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "1:1: a classifier is expected"),
        ("A &\n& B", "2:1: a classifier is expected"),
        ("A B", "1:3: `&` or `|` is expected"),
        ("(A & B", "1:1: this `(` is never closed"),
        ("A + B", "1:3: `+` has no meaning"),
        ("A & max", "1:5: `max` is part of the language"),
        ("atleast(A, B)", "1:9: `atleast` starts with a whole number"),
        ("atleast(1.5, A)", "1:9: `atleast` starts with a whole number"),
        ("atleast(-1, A)", "1:9: `atleast` starts with a whole number"),
        ("atleast(2)", "needs classifiers"),
        ("at_least(2, A)", "did you mean `atleast`"),
        ("xor(1, A)", "1:5: a classifier is expected"),
        ("A & \x1b", "`\\x1b` has no meaning"),
        pytest.param("|".join(f"x{n}" for n in range(MAX_NAMES + 1)), "classifiers", id="wide"),
        pytest.param("~" * (MAX_NESTING + 1) + "A", "nested past", id="deep"),
        pytest.param("A&" * MAX_PARTS + "A", "names and operators", id="long"),
        (A >> B, "no Implies"),
        (None, "must be text"),
    ],
)
def test_bad_formulas(text, cause):
    with pytest.raises(InputError) as error:
        read(text)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    "tenth", ["0.1", " 1/10 ", "1e-1", ".1", 0.1, Fraction(1, 10), Decimal("0.1"), sympy.Float(0.1)]
)
def test_a_distance_is_exact(tenth):
    classifiers = read(distances={A: tenth}).classifiers
    assert [as_text(each.distance) for each in classifiers.values()] == ["1/10", "d_B"]


def test_a_coin_has_distance_zero():
    pipeline = read("A & B & C", ranges={"A": "1/2", "B": "0.25..1", "C": (0, 0.5)})
    assert [(as_text(c.distance), c.low, c.high) for c in pipeline.classifiers.values()] == [
        ("0", 0.5, 0.5),
        ("d_B", 0.25, 1),
        ("d_C", 0, 0.5),
    ]


def test_a_claim_may_name_a_given_distance():
    assert as_text(read(distances={"A": "2*x"}, claim="d_A + d_B + x").claim) == "2*x + d_B + x"


def test_the_notion_has_other_spellings():
    assert read(notion="Two_Sided").notion.name == "two-sided"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"notion": "aditive"}, "did you mean `additive`"),
        ({"distances": {"a": 1}}, "`a` has a distance, but is not in the formula; did you mean"),
        ({"distances": [("A", 1), (" A", 1)]}, "`A` is given a distance twice"),
        ({"distances": {"A": -0.5}}, "distance of A is negative"),
        ({"distances": {"A": "-log(2)"}}, "distance of A is negative"),
        ({"distances": {"B": "log(0)"}}, "distance of B has no value"),
        ({"distances": {"B": "1/0"}}, "distance of B has no value"),
        ({"distances": {"A": float("nan")}}, "distance of A must be a finite number"),
        ({"distances": {"A": "inf"}}, "distance of A is `inf`"),
        ({"distances": {"A": True}}, "distance of A must be a number"),
        ({"distances": {"A": "2x"}}, "<distance of A>:1:2"),
        ({"distances": {"A": "B"}}, "is also a classifier"),
        ({"distances": {"A": 1, "B": "d_A"}}, "A has another distance"),
        ({"distances": {"A": sympy.Symbol("n", integer=True)}}, "symbol n"),
        ({"distances": [0.1, 0.2]}, "must map each name"),
        ({"ranges": {"Z": 1}}, "`Z` has a range"),
        ({"ranges": {"A": "1..1/2"}}, "range of A is empty"),
        ({"ranges": {"A": "0..2"}}, "between 0 and 1"),
        ({"ranges": {"A": "log(2)"}}, "rational"),
        ({"ranges": {"A": "0...5"}}, "one probability, or two"),
        ({"claim": "d_a"}, "did you mean `d_A`"),
        ({"claim": "d_A <= 1"}, "<claim>:1:1"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError) as error:
        read(**options)
    assert cause in str(error.value)


def test_the_command_points_into_a_file(command, write):
    outcome = command("compose", "--file", write("A &\n  | B", "p.txt"), "--notion", "additive")
    assert outcome.code == 2
    assert "p.txt:2:3: a classifier is expected" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "is required"),
        (["A", "--file", "p.txt"], "not allowed with"),
        (["A", "--distance", "0.1"], "expected NAME=VALUE"),
        (["A", "--distance", "A=1", "--distances", "d.csv"], "`A` is given a distance twice"),
    ],
)
def test_bad_usage(command, write, arguments, cause):
    write("name,distance\nA,1\n", "d.csv")
    outcome = command("compose", "--notion", "additive", *arguments)
    assert outcome.code == 2
    assert cause in outcome.err

"""A printed statement says what was checked."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernel_builders import (
    HALF,
    PROB,
    definition,
    every,
    f,
    fun,
    i,
    k,
    nat,
    over,
    p,
    prob,
    q,
    quick,
    r,
    real,
    rejected,
    statement,
    t,
    term,
    x,
    y,
    z,
)

from metricfair_sym.kernel.printing import (
    conditions,
    definitions,
    show,
    show_definition,
    show_statement,
)
from metricfair_sym.kernel.terms import FALSE, TRUE, apply, var


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (t("sub", x, t("sub", y, z)), "x - (y - z)"),
        (t("div", x, t("mul", y, z)), "x/(y*z)"),
        (t("div", x, HALF), "x/(1/2)"),
        (t("pow", HALF, x), "(1/2)^x"),
        (t("pow", -2, x), "(-2)^x"),
        (t("neg", t("pow", x, 2)), "-x^2"),
        (t("pow", t("pow", x, y), z), "(x^y)^z"),
        (t("pow", x, t("pow", y, z)), "x^y^z"),
        (t("implies", t("implies", p, q), r), "(p -> q) -> r"),
        (t("implies", p, t("implies", q, r)), "p -> q -> r"),
        (t("iff", t("iff", p, q), r), "(p <-> q) <-> r"),
        (t("and", t("or", p, q), r), "(p or q) and r"),
        (t("not", t("and", t("or", p, q))), "not (p or q)"),
        (t("not", t("eq", x, y)), "x != y"),
        (t("or", TRUE, FALSE), "true or false"),
        (t("add", t("if", p, x, y), 1), "(if p then x else y) + 1"),
        (t("and", over("forall", x, nat, p), q), "(forall x in nat: p) and q"),
        (over("forall", x, real, over("forall", y, real, p)), "forall x y in real: p"),
        (
            over("forall", x, real, over("forall", y, nat, p)),
            "forall x in real: forall y in nat: p",
        ),
        (
            over("forall", k, t("range", 1, k), over("forall", i, t("range", 1, k), p)),
            "forall k in 1..k: forall i in 1..k: p",
        ),
        (over("max_of", i, t("range", 1, k), apply(f, i)), "max(i in 1..k: f(i))"),
        (t("root", fun(x, real, t("sub", x, 1)), 0, 2), "root(x - 1, 0, 2)"),
        (t("is", t("add", x, y), prob), "(x + y : prob)"),
        (every(x, t("le", x, i)), "forall j in real: j <= i"),
        (term(10**5000), "1" + "0" * 5000),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_a_term_is_printed_so(expression, text):
    assert show(expression) == text


@quick
@given(
    st.recursive(
        st.sampled_from([x, y, term(2), term(-3), term(-HALF)]),
        lambda inner: (
            st.builds(t, st.sampled_from(["add", "sub", "mul", "div", "pow"]), inner, inner)
            | st.builds(t, st.just("neg"), inner)
        ),
        max_leaves=8,
    )
)
def test_the_usual_precedence_reads_the_same_term_back(expression):
    operators = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}

    def read(node):
        if isinstance(node, ast.BinOp):
            return t(operators[type(node.op)], read(node.left), read(node.right))
        if isinstance(node, ast.UnaryOp):
            return t("neg", read(node.operand))
        return var(node.id) if isinstance(node, ast.Name) else term(node.value)

    assert read(ast.parse(show(expression).replace("^", "**"), mode="eval").body) is expression


def test_a_statement_shows_its_sorts_assumptions_and_added_conditions():
    stated = statement(t("lt", 0, x), {x: prob, y: prob, k: nat}, [t("gt", t("div", y, x), 0)])
    assert show_statement(stated) == "fix x y : prob\nfix k : nat\nassume y/x > 0\nshow 0 < x"
    assert conditions(stated) == ["x != 0"]


def test_the_definitions_behind_a_definition_come_first():
    rest = definition("rest", {x: prob}, t("sub", 1, x))
    used = definitions(statement(t("le", t("call", rest, 0), 1)))
    assert [show_definition(each) for each in used] == [
        "def prob(z : real) = 0 <= z and z <= 1",
        "def rest(x : prob) = 1 - x",
    ]


def test_two_definitions_cannot_share_a_name():
    other = t("sort", definition(PROB.data, {z: real}, FALSE))
    with rejected("share a name"):
        definitions(statement(TRUE, {x: prob, y: other}))


def test_a_variable_cannot_pass_for_a_definition():
    with rejected("a variable has a definition's name"):
        definitions(statement(t("eq", x, t("call", definition("x", {}, 1))), {x: real}))

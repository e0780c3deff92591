"""Typeset terms keep their meaning."""

import re
from functools import reduce
from xml.etree import ElementTree

import pytest

from metricfair_sym.kernel.terms import lam, make, num, var
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.report.typeset import latex, mathml

X = var("x")


def tight(term):
    return re.sub(r"\\[,;]| ", "", latex(term))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - (b - c) = a - b - c", "a-(b-c)=a-b-c"),
        ("x/x = 0*(1/x)", r"\frac{x}{x}=0\cdot\frac{1}{x}"),
        ("(-x)^2 > -x^2", "(-x)^{2}>-x^{2}"),
        ("(x^y)^z = x^y^z", "(x^{y})^{z}=x^{y^{z}}"),
        ("(1/2)^x = 2*3", r"\left(\frac{1}{2}\right)^{x}=2\cdot3"),
        ("x*(-y) = x - (-1)", r"x\cdot(-y)=x-(-1)"),
        ("K*(a_1 + d_A) >= 2*alpha", r"K\cdot(a_{1}+d_{A})\ge2\alpha"),
        ("0 < x <= 1", r"0<x\le1"),
        ("0 < x and y <= 1", r"0<x\landy\le1"),
        ("not 0 < x < 1", r"\lnot(0<x<1)"),
        ("a1 < a_1", r"\mathit{a1}<a_{1}"),
        ("exp(x) != y", r"\mathrm{e}^{x}\ney"),
        ("exp(x) != e", r"\exp(x)\nee"),
        ("max(a, b, c) <= abs(x)", r"\max(a,b,c)\le\lvertx\rvert"),
        ("(a < 1 -> b < 1) -> c < 1", r"(a<1\impliesb<1)\impliesc<1"),
        ("sum(i in 1..3: i + 1)*x = 0", r"\left(\sum_{i=1}^{3}(i+1)\right)x=0"),
        (
            "y = (if x < 0 then 0 else x)",
            r"y=\left(\begin{cases}0&\text{if}x<0\\x&\text{otherwise}\end{cases}\right)",
        ),
    ],
)
def test_brackets_and_names(text, expected):
    term = ClaimReader().read(text, "claim")
    assert tight(term) == expected
    assert ElementTree.fromstring(mathml(term)).tag in ("math", "span")


def test_a_bound_variable_takes_a_free_name():
    i = var("i")
    term = make("sum", num(1), i, lam(X, make("mul", X, i)))
    assert tight(term) == r"\sum_{j=1}^{i}ji"


@pytest.mark.parametrize(
    "grow",
    [
        lambda t: make("add", t, X),
        lambda t: make("div", X, t),
        lambda t: make("mul", t, t),
        lambda t: make("max", t, t),
    ],
)
def test_a_huge_term_is_cut_short(grow):
    term = reduce(lambda t, _: grow(t), range(5000), X)
    assert r"\cdots" in latex(term)
    assert "⋯" in mathml(term)
    assert len(mathml(term)) < 100_000


def test_a_name_stays_text():
    name = r'<script>\input{x}"$%'
    assert "".join(ElementTree.fromstring(mathml(var(name))).itertext()) == name
    assert latex(var(name)) == r"\mathit{<script>\backslash input\{x\}{''}\$\%}"

"""A formula that is broken into lines still says the same."""

import math
import random
from xml.etree import ElementTree

import pytest

from metricfair_sym.kernel.terms import make, var
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.report import breaking
from metricfair_sym.report.typeset import mathml

LONG = "a + b + c + f + g + h + p + q + r + s + t + u"
VALUES = {"a": 0.7, "b": 1.3, "c": 0.4}
OPERATIONS = {
    "add": lambda x, y: x + y,
    "sub": lambda x, y: x - y,
    "mul": lambda x, y: x * y,
    "div": lambda x, y: x / y,
    "pow": math.pow,
    "neg": lambda x: -x,
    "exp": math.exp,
    "sqrt": math.sqrt,
}


def pieces(term):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(mathml(term)).iter("math")]


def read(text):
    return ClaimReader().read(text, "claim")


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        (f"({LONG})/x > 0", "(L)/x>0"),
        (f"x/({LONG})*y > 0", "(x/(L))⋅y>0"),
        (f"({LONG})/(x*y) > 0", "(L)/(xy)>0"),
        (f"exp({LONG}) > 0", "exp(L)>0"),
        (f"2^({LONG}) > 0", "2^(L)>0"),
        (f"sqrt({LONG}) > 0", "sqrt(L)>0"),
        (f"(if {LONG} > 0 then 1 else 2) > 0", "({1\xa0if\xa0L>0;2\xa0otherwise})>0"),
    ],
)
def test_what_is_too_wide_is_written_in_a_line(claim, text):
    assert "".join(pieces(read(claim))) == text.replace("L", LONG.replace(" ", ""))


def test_the_loosest_sign_breaks_first():
    root = ElementTree.fromstring(mathml(read(f"{LONG} > 0 and x*({LONG}) < {LONG}")))
    first, second = root
    assert "".join(first.itertext()).endswith(">0∧")
    assert ["".join(each.itertext())[-2:] for each in second] == [")<", "+u"]


def test_factors_on_different_lines_have_a_sign_between_them():
    *broken, last = pieces(read("*".join("abcfghpqrstuvwxyzABCFGH") + " > 0"))
    assert len(broken) > 0
    assert [each[-1] for each in broken if not each.endswith(">")] == ["⋅"]
    assert last.endswith("0")


def test_a_short_formula_is_one_plain_element():
    assert mathml(read("-x <= 1")) == "<math><mo>−</mo><mi>x</mi><mo>≤</mo><mn>1</mn></math>"


def random_term(source, depth):
    if depth == 0:
        name = source.choice(list(VALUES))
        return var(name), VALUES[name]
    op = source.choice(list(OPERATIONS))
    count = 1 if op in ("neg", "exp", "sqrt") else 2
    operands = [random_term(source, source.randrange(depth)) for _ in range(count)]
    terms, values = zip(*operands, strict=True)
    return make(op, *terms), OPERATIONS[op](*values)


def test_a_term_written_wholly_in_a_line_has_the_same_value(monkeypatch):
    for limit in "_MAX_PIECE", "_MAX_STACKED", "_MAX_BRACKETED":
        monkeypatch.setattr(breaking, limit, 0)
    source, compared = random.Random(1), 0
    for _ in range(300):
        try:
            term, value = random_term(source, 5)
        except (ArithmeticError, ValueError):
            continue
        text = "".join(pieces(term)).translate(str.maketrans({"⋅": "*", "−": "-", "^": "**"}))
        assert eval(text, OPERATIONS | VALUES) == pytest.approx(value), text
        compared += 1
    assert compared > 200

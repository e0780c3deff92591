"""The shipped tables are those of the grammars, and give the trees that Lark gives."""

import random
import re
from functools import cache

import lark
import pytest
from support import ROOT

from metricfair_sym.language.syntax import parsing
from metricfair_sym.language.syntax.parse_tables import STARTS, lark_parser, tables_text
from metricfair_sym.language.syntax.trees import Tree


@cache
def reference(name):
    return lark_parser(name, propagate_positions=True)


def shape(node):
    if isinstance(node, lark.Tree | Tree):
        at = getattr(node, "meta", node)
        place = [getattr(at, each, 1) for each in ("line", "column", "end_line")]
        return node.data, place, list(map(shape, node.children))
    return node and (node.type, str(node), node.start_pos, node.line, node.column)


def by_lark(name, start, text):
    try:
        return shape(reference(name).parse(text, start=start))
    except lark.UnexpectedCharacters as error:
        return error.pos_in_stream
    except lark.UnexpectedToken as error:
        return str(error.token)


def by_tables(name, start, text):
    try:
        return shape(parsing.grammar(name).parse(start, text, 0, len(text), lambda t, _: t))
    except parsing.UnknownSign as error:
        return error.offset
    except parsing.UnexpectedToken as error:
        return str(error.token)


@pytest.mark.parametrize("name", STARTS)
def test_the_tables_are_fresh(name):
    """If not, run `python -m metricfair_sym.language.syntax.parse_tables`."""
    fresh = parsing.tables_path(name).read_text("utf-8") == tables_text(name)
    assert fresh


@pytest.mark.slow
def test_every_shipped_file_parses_as_with_lark():
    for path in (ROOT / "proofs").rglob("*.proof"):
        text = path.read_text("utf-8")
        assert by_tables("grammar", "file", text) == by_lark("grammar", "file", text), path


SIGNS = "= => <-> <= < - > ** * .. . | ( ) , : ² √ ? ~ & 1 .5 or OR order if in QED by $x$".split()


@pytest.mark.parametrize(
    ("name", "start", "text"),
    [
        (
            "grammar",
            "claim",
            "forall x in 0..1: |x| <= sum(i in 1..n if i > 2: -x^i) -> not y²=1",
        ),
        ("grammar", "file", "def f(x : real) = x\nLemma a\n show 1 < 2\nproof\n have h: 1=1\nqed"),
        ("formula", "formula", "if A then ~(B & C) else atleast(2, A, B Or C) | D"),
    ],
)
def test_text_with_a_slip_parses_or_fails_as_with_lark(name, start, text):
    chance, words = random.Random(0), re.findall(r"\w+|\W", text)
    for _ in range(400):
        at = chance.randrange(len(words))
        slip = "".join([*words[:at], chance.choice(SIGNS), *words[at + chance.randrange(3) :]])
        assert by_tables(name, start, slip) == by_lark(name, start, slip), slip

"""Input that is too deep, too large or too costly is refused, and what fits is checked."""

import json
import sys
from fractions import Fraction

import pytest
from kernel_builders import fun, over, real, rejected, statement, step, t, x, y

from metricfair_sym.kernel import certificate
from metricfair_sym.kernel.certificate import Certificate
from metricfair_sym.kernel.limits import (
    MAX_ARITY,
    MAX_BITS,
    MAX_DEPTH,
    MAX_DIGITS,
    TooLarge,
    allowance,
    spend,
)
from metricfair_sym.kernel.meaning import sequent
from metricfair_sym.kernel.printing import show
from metricfair_sym.kernel.terms import TRUE, num


def nested(wrap, depth, core=x):
    for _ in range(depth):
        core = wrap(core)
    return core


def expand(term):
    return step("identity", term, term)


@pytest.mark.slow
def test_the_deepest_term_is_checked_and_a_deeper_one_is_refused():
    deep = nested(lambda inner: t("sub", inner, y), MAX_DEPTH - 3)
    with allowance():
        assert expand(deep).clause == (t("eq", deep, deep),)
    with rejected("nested more than", TooLarge):
        nested(lambda inner: t("neg", inner), 3, deep)


def test_a_function_takes_so_many_arguments():
    widest = nested(lambda inner: fun(x, real, inner), MAX_ARITY)
    with rejected("more than 32 arguments", TooLarge):
        fun(x, real, widest)


def test_a_number_has_so_many_digits():
    with rejected("more digits", TooLarge):
        num(1 << MAX_BITS)
    with rejected("a numeral has more than", TooLarge):
        Certificate(json.dumps({"format": 1, "terms": [["num", "1" * (MAX_DIGITS + 1)]]}))


def test_a_file_has_so_many_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(certificate, "MAX_CERTIFICATE_BYTES", 10)
    (tmp_path / "a").write_text(" " * 11)
    with rejected("larger than 10 bytes", TooLarge):
        Certificate.read(tmp_path / "a")


@pytest.mark.parametrize("opening", ["[", '["]",', '["\\"]",'])
def test_deep_json_is_refused_inside_an_allowance_too(opening):
    with allowance(), rejected("nested too deep"):
        Certificate(opening * 1000)


def test_brackets_in_a_string_are_no_nesting():
    text = json.dumps({"format": 1, "terms": [], "results": [], "about": '"' + "[" * 1000})
    assert Certificate(text).entries == []


@pytest.mark.parametrize(
    "work",
    [
        lambda: expand(t("pow", t("add", x, y), 10**6)),
        lambda: expand(t("pow", 0, 1 << 40_000)),
        lambda: expand(t("add", Fraction(1, 3**40_000), Fraction(1, 7**20_000))),
        lambda: t("div", 3**60_000, 7**30_000),
        lambda: show(num(1 << 100_000)),
        lambda: show(nested(lambda inner: t("add", inner, inner), 60)),
        lambda: step(
            "logic", [nested(lambda inner: t("not", inner), n, TRUE) for n in range(300)], []
        ),
        lambda: sequent(statement(nested(lambda inner: over("forall", x, real, inner), 200, TRUE))),
    ],
    ids=["power", "zero", "fractions", "quotient", "numeral", "sharing", "negations", "binders"],
)
def test_a_short_input_that_needs_much_work_is_refused(work):
    with allowance(20_000), rejected("limit of work", TooLarge):
        work()


def test_an_allowance_leaves_the_interpreter_as_it_was():
    before = sys.getrecursionlimit()
    with rejected("limit of work", TooLarge), allowance(1):
        spend(2)
    spend(2)
    assert sys.getrecursionlimit() == before


def test_running_out_of_recursion_is_a_refusal():
    with rejected("nested too deep", TooLarge), allowance():
        raise RecursionError

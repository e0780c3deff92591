"""Each notion says what the library's definitions say."""

from typing import get_args

import pytest

import metricfair_sym as mf
from metricfair_sym.compose.proving.derivation import compositions
from metricfair_sym.kernel.printing import show
from metricfair_sym.kernel.terms import var
from metricfair_sym.language.modules import library
from metricfair_sym.notions import NOTIONS, Suffix

for_each_notion = pytest.mark.parametrize("notion", NOTIONS.values(), ids=str)


@for_each_notion
def test_each_name_is_in_the_library(notion):
    known = {*compositions().definitions, *compositions().lemmas}
    known |= {*library().definitions, *library().lemmas}
    # An additive classifier takes no delta.
    suffixes = [e for e in get_args(Suffix) if not (notion.on_gaps and e == "pair_within")]
    assert {*notion.scale, notion.is_reached, *map(notion.named, suffixes)} <= known


@pytest.mark.slow
@for_each_notion
def test_the_condition_is_the_definition(notion, tmp_path):
    slope, offset = map(show, notion.condition(var("d")))
    conditions = " and ".join(
        f"{x} <= {slope}*{y} + {offset}"
        for a, b in notion.sides(("p", "q"), ("(1 - p)", "(1 - q)"))
        for x, y in [(a, b), (b, a)]
    )
    source = tmp_path / "same.proof"
    source.write_text(
        'import "compositions"\n\nlemma same\n  fix p q d : real\n'
        f"  assume 0 <= p <= 1 and 0 <= q <= 1 and 0 <= d\n"
        f"  show {notion.named('pair')}(p, q, d) <-> {conditions}\n"
    )
    assert mf.check(source, save=False).exit_code == 0


def test_an_unknown_notion_is_refused_with_the_known_ones():
    with pytest.raises(mf.InputError, match="`additive`, `multiplicative` or `two-sided`, not `x`"):
        mf.compose("A & B", notion="x")

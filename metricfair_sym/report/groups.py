"""A comparison of groups as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from ..groups.people import People
from ..groups.result import CHECKED, Groups, Pair, Stratum
from ..notions import ADDITIVE
from . import findings
from .columns import aligned
from .rounding import short
from .terminal import indented, paint

_WORST_PAIRS = 5
_DETAILED_PAIRS = 3


def _heading(text: str) -> Iterator[str]:
    yield ""
    yield paint(text, "heading")


def _fact_lines(facts: Iterable[findings.Captioned], by: int) -> Iterator[str]:
    return indented([f"{name}: {text}" for name, text in facts], by)


def _answer_lines(people: People, strata: list[Stratum]) -> Iterator[str]:
    return indented([each.text for each in findings.answer(people, strata)], 0)


def _gap_lines(stratum: Stratum) -> Iterator[str]:
    """Each pair under its higher group, whose label is then written once."""
    for group in sorted(stratum.groups, key=lambda each: -each.mean):
        pairs = findings.ranked(each for each in stratum.pairs if each.first is group)
        if pairs:
            yield from indented([f"{group.label}, against"], 2)
            yield from aligned([[each.second.label, findings.gap_text(each)] for each in pairs], 4)


def _fairness_lines(stratum: Stratum, notion: str) -> Iterator[str]:
    found = stratum.fairness[notion]
    verdict = paint("holds", "good") if found.fair else paint("fails", "bad")
    idle = findings.says_nothing(stratum, notion)
    yield f"  {notion} fairness {'says nothing' if idle else verdict}"
    if force := findings.force_text(stratum, notion):
        yield from indented([force], 4)
    if not found.fair:
        yield from indented([f"{findings.share_text(found)}; the worst:"], 4)
        shown = _WORST_PAIRS if notion == ADDITIVE.name else 1
        yield from indented(islice(findings.worst_pairs(notion, found), shown), 6)
        yield from indented([f"{findings.remedy(found)}."], 4)


def _theorem_lines(pairs: list[Pair]) -> Iterator[str]:
    for pair in findings.ranked(pairs)[:_DETAILED_PAIRS]:
        yield from indented([f"{pair.first.label} against {pair.second.label}"], 2)
        yield from _fact_lines(findings.pair_facts(pair), 4)
    if others := pairs[_DETAILED_PAIRS:]:
        yield f"  --json has these figures for the other {findings.counted(len(others), 'pair')}."


def _stratum_lines(people: People, stratum: Stratum) -> Iterator[str]:
    if stratum.given is not None:
        label = findings.stratum_label(people, stratum.given)
        yield from _heading(f"== Among the rows with {label}")
        if stratum.pairs:
            yield from _answer_lines(people, [stratum])
    rows = [
        [each.label, f"{len(each.rows):,}", short(each.mean), short(each.geometric_mean)]
        for each in stratum.groups
    ]
    yield from _heading("The scores of each group")
    yield from aligned([["group", "rows", "mean", "geometric mean"], *rows], 2)
    if stratum.pairs:
        yield from _heading("How far apart are the groups?")
        yield from _gap_lines(stratum)
    if findings.has_distance(people):
        yield from _heading("Are these scores individually fair?")
        for notion in stratum.fairness:
            yield from _fairness_lines(stratum, notion)
        if stratum.pairs:
            yield from _heading("What do the theorems guarantee?")
            yield from _theorem_lines(stratum.pairs)


def groups_lines(result: Groups) -> Iterator[str]:
    people = result.people
    yield from _answer_lines(people, result.strata)
    yield ""
    yield from indented([findings.distance_text(people)], 0)
    if result.offences:
        yield paint("The matrix is no metric", "bad")
        yield from indented([each.message for each in result.offences], 2)
    yield from indented(result.notes, 0)
    for stratum in result.strata:
        yield from _stratum_lines(people, stratum)
    yield from _heading("Terms")
    yield from _fact_lines(findings.terms(people), 2)
    if findings.has_distance(people):
        meanings = [(f"{name} fairness", f"{text}.") for name, text in findings.MEANINGS.items()]
        yield from _fact_lines(meanings, 2)
        yield f"  {findings.row_numbers(people)}"
    yield ""
    yield from indented([f"{CHECKED} --json has the exact fractions."], 0)

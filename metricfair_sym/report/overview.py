"""What the check of a paper comes to, on one screen of a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..errors import printable
from ..explain.origins import (
    MainResult,
    Slip,
    main_results,
    main_results_stand,
    papers,
    slips,
    unclaimed_tally,
)
from .terminal import indented, paint, painted_verdict, result_lines, summary_line, unread_lines

if TYPE_CHECKING:
    from ..checking.results import Report

# The first that applies is said. Beside a flawed proof, what is refuted is one of its steps.
_TROUBLES = {
    "flawed": "a step of the argument fails",
    "refuted": "false as printed",
    "undefined": "a part of it can have no value",
    "vacuous": "its assumptions cannot be met",
}


def _main_lines(main: Sequence[MainResult], *, stand: bool) -> Iterator[str]:
    if any(each.verdict != "proved" for each in main):
        yield paint("Not every main result is proved.", "heading")
    else:
        yield paint("The main results stand." if stand else "Main results:", "heading")
    verdicts = max(len(each.verdict) for each in main)
    places = max(len(each.place) for each in main)
    for each in main:
        said = printable(f"{each.place:{places}}  {each.says}")
        yield f"  {painted_verdict(each.verdict, width=verdicts)}  {said}"


def _slips_heading(found: Sequence[Slip]) -> str:
    repaired = sum(each.repaired for each in found)
    if len(found) == 1:
        return f"1 slip in print, with {'a' if repaired else 'no'} proved repair."
    share = "each" if repaired == len(found) else repaired or "none"
    return f"{len(found)} slips in print, {share} with a proved repair."


def _slip_lines(slip: Slip) -> Iterator[str]:
    trouble = next(words for verdict, words in _TROUBLES.items() if verdict in slip.verdicts)
    yield f"  {printable(slip.place)}: {paint(trouble, 'expected')}"
    label = "Repair: " if slip.repaired else "Repair, in part:"
    repair = f"{label} {slip.repair}" if slip.repair else "No repair is proved."
    yield from indented([f"Printed: {slip.printed}", repair], 4)


def overview_lines(report: Report) -> Iterator[str]:
    """The main results, the slips, and in full whatever is not as expected."""
    yield from indented([f"Checked: {paper}" for paper in papers(report)], 0)
    if main := main_results(report):
        yield from ("", *_main_lines(main, stand=main_results_stand(report)))
    if found := slips(report):
        yield from ("", paint(_slips_heading(found), "heading"))
        yield from (line for slip in found for line in _slip_lines(slip))
    if unexpected := [result for result in report if result.exit_code]:
        yield from ("", paint("Not as expected:", "heading"))
        yield from (line for result in unexpected for line in result_lines(result))
    yield ""
    yield from unread_lines(report)
    yield from indented(unclaimed_tally(report), 0)
    yield summary_line(report)

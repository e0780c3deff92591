"""What to underline in a document, and the verdict on each line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..checking.results import FAILED, UNDECIDED, Result, StepResult
from ..checking.step_prover import WRITTEN
from ..checking.walk import is_slip
from ..errors import InputError, Place
from ..kernel.limits import allowance
from ..report.terminal import failure_lines
from .session import Document

_WORST_LAST = ("proved", *UNDECIDED, "vacuous", "flawed", *FAILED)


class Complaint(NamedTuple):
    place: Place
    message: str
    verdict: str | None = None  # None for an error in the text

    @property
    def is_error(self) -> bool:
        return self.verdict not in UNDECIDED


def explanation(judged: Result | StepResult) -> str:
    """Its message, with the counterexample."""
    with allowance(float("inf")):
        lines = [judged.message, *failure_lines(judged)]
    return "\n".join(filter(None, lines)).replace("\N{OPEN BOX}", " ")


def _problem(place: Place, judged: Result | StepResult, note: str = "") -> Complaint:
    return Complaint(
        place, f"{judged.verdict}{note}: {explanation(judged)}".rstrip(": "), judged.verdict
    )


def _of_steps(steps: Iterable[StepResult]) -> list[Complaint]:
    """A step that is open only because of another has no problem of its own."""
    faulty = [each for each in dict.fromkeys(steps) if each.verdict != "proved" and each.message]
    return [
        _problem(each.place, each)
        for each in faulty
        if each.claim or not each.message.startswith("its proof fails at")
    ]


def _of_result(result: Result) -> list[Complaint]:
    steps = [*result.steps, *result.parts]
    if result.exit_code == 0:
        return _of_steps(each for each in steps if each.hole)
    if result.verdict in FAILED:  # the statement is at fault, and so the goal cannot follow
        steps = [each for each in steps if each.hole or is_slip(each)]
    problems = _of_steps(steps)
    unexpected = result.expected not in (None, "proved") and result.verdict not in UNDECIDED
    if unexpected or not problems or result.verdict not in ("flawed", *UNDECIDED):
        note = f" (expected {result.expected})" if result.expected else ""
        problems.append(_problem(result.lemma.place, result, note))
    return problems


def _of_error(document: Document, error: InputError) -> Complaint:
    """An error in another file is shown at the line that brings that file in."""
    place = error.place
    if place and place.file == document.name:
        return Complaint(place, error.cause)
    lines = list(enumerate(document.lines, 1))
    imports = [
        each for each in lines if re.match(r"\s*(%.*)?(import|\\input|\\include)\b", each[1])
    ]
    named = [each for each in imports if place and Path(place.file).stem in each[1]]
    line, text = (named or imports or lines)[0]
    where = f"{place.file}:{place.line}: " if place else ""
    return Complaint(Place(document.name, line, 1, text), where + error.cause)


def _so_far(document: Document) -> Iterator[tuple[Result | None, list[StepResult], bool]]:
    """For each lemma: its result or else its written steps, and whether it is meant to hold."""
    for lemma in document.module.results if document.module else ():
        result, heard = document.results.get(lemma), document.steps.get(lemma, [])
        written = [
            each for each in heard if each.hole or (each.claim and each.claim.kind in WRITTEN)
        ]
        yield result, written, lemma.expected in (None, "proved")


def problems(document: Document) -> list[Complaint]:
    found = [_of_error(document, each) for each in document.errors]
    for result, steps, meant_to_hold in _so_far(document):
        found += (
            _of_result(result) if result is not None else _of_steps(steps if meant_to_hold else ())
        )
    own = [each for each in dict.fromkeys(found) if each.place.file == document.name]
    return sorted(own, key=lambda each: each.place)


def verdicts(document: Document) -> dict[int, str]:
    """The worst on each line that has a result or a step."""
    marks: list[tuple[Place, str]] = []
    for result, steps, _ in _so_far(document):
        if result is not None:
            marks.append((result.lemma.place, result.verdict))
            steps = [
                *result.steps,
                *[e for e in result.parts if e.verdict != "proved" and e.message],
            ]
        marks += [(each.place, each.verdict) for each in steps]
    marks.sort(key=lambda mark: (mark[0].line, _WORST_LAST.index(mark[1])))
    return {place.line: verdict for place, verdict in marks if place.file == document.name}

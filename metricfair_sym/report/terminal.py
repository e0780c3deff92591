"""Results as text for a terminal."""

from __future__ import annotations

import os
import sys
import textwrap
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from ..errors import printable
from ..explain.origins import tally, unclaimed
from ..methods import GIVEN, STORED

if TYPE_CHECKING:
    from ..checking.counterexample import Counterexample
    from ..checking.results import Report, Result, StepResult
    from ..compose.model.result import Composition

_COLOURS = {"good": "32", "bad": "31", "open": "33", "expected": "36", "heading": "1", "faint": "2"}
_WIDTH = 100
_QUICK_SECONDS = 0.5
_GLUE = "\N{OPEN BOX}"  # a space at which `indented` does not break a line
_MAX_UNBROKEN = 80


def paint(text: str, role: str) -> str:
    """Text that is safe to print, in colour if it goes to a terminal."""
    coloured = (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    return f"\x1b[{_COLOURS[role]}m{printable(text)}\x1b[0m" if coloured else printable(text)


def painted_verdict(verdict: str, *, expected: bool = False, width: int = 0) -> str:
    open_ = verdict in ("unknown", "uncertified")
    role = "good" if verdict == "proved" else "expected" if expected else "open" if open_ else "bad"
    return paint(verdict.ljust(width), role)


def indented(lines: Iterable[str], by: int) -> Iterator[str]:
    for line in [part for each in lines for part in printable(each).split("\n")]:
        wrapped = textwrap.wrap(
            line,
            _WIDTH - by,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        for each in wrapped if len(line) < 5000 else [line]:
            yield " " * by + each.replace(_GLUE, " ")


def unbroken(text: str) -> str:
    """Text that `indented` keeps on one line, unless it is long."""
    return text.replace(" ", _GLUE) if len(text) <= _MAX_UNBROKEN else text


def counterexample_lines(failure: Counterexample) -> Iterator[str]:
    if failure.individuals:
        yield f"the individuals are {', '.join(each.data[0] for each in failure.individuals)}"
    elif not (failure.table or failure.sides):
        yield failure.brief
    runs: dict[str, list[str]] = {}
    for name, value in failure.telling_rows:
        whole = unbroken(f"{name} = {value}")
        runs.setdefault(name.partition("(")[0] if "(" in name else "", []).append(whole)
    yield from (f"at {', '.join(run)}" for run in runs.values())
    for side in failure.sides:
        term, sign, value = side.rpartition(" = ")
        short = sign and len(value) <= _MAX_UNBROKEN
        yield term + (sign + value).replace(" ", _GLUE) if short else side


def confirmation(result: Result | StepResult | Composition) -> str:
    """What found a counterexample or a witness, and what confirmed it."""
    checkers = "the kernel and Z3" if "z3" in result.confirmed_by else "the kernel"
    found = f"found by {result.found_by}"
    origin = f"from {result.found_by}" if result.found_by == GIVEN else found
    if result.found_by == STORED:
        return f"from a {STORED}, confirmed by {checkers}"
    skipped = f"; Z3 {result.second_opinion}" if result.second_opinion else ""
    return f"{origin}, confirmed by {checkers}{skipped}"


def failure_lines(result: Result | StepResult) -> Iterator[str]:
    if result.failure:
        yield from counterexample_lines(result.failure)
        yield confirmation(result)


def _step_lines(step: StepResult, *, drafted: bool) -> Iterator[str]:
    text = printable(step.place.text.strip())
    yield f"    line {step.line}: {painted_verdict(step.verdict)}: {text}"
    if drafted and step.reading:
        yield from indented([f"read as {step.reading}"], 6)
        yield from indented([f"its remark is not used: {step.remark}"] if step.remark else [], 6)
    yield from indented([step.message] if step.message else [], 6)
    yield from indented(failure_lines(step), 6)


def _details(result: Result) -> Iterator[str]:
    yield from (
        f"taking the assumptions to have a value adds: {each}" for each in result.conditions
    )
    yield from [result.message] if result.message else []
    yield from failure_lines(result)
    if result.verdict == "proved" and result.satisfiable is None:
        yield "the assumptions were not seen to be satisfiable"


def claim_lines(result: Result) -> Iterator[str]:
    """A result on its own."""
    yield painted_verdict(result.verdict)
    yield from indented([result.statement, *_details(result)], 2)
    if result.verdict == "proved" and result.satisfiable and result.lemma.scope.facts:
        yield "  the assumptions are satisfiable"


def result_lines(
    result: Result, repairs: Iterable[Result] = (), *, verbose: bool = False
) -> Iterator[str]:
    verdict = painted_verdict(result.verdict, expected=result.exit_code == 0, width=11)
    notes = [result.lemma.title] if result.lemma.title else []
    if (result.expected and result.expected != "proved") or (result.expected and result.exit_code):
        notes.append("(as expected)" if result.exit_code == 0 else f"(expected {result.expected})")
    if result.exit_code:
        notes.append(f"{result.file}:{result.line}")
    remark = paint(" ".join(notes), "faint") if notes else ""
    yield f"  {verdict} {printable(result.name)}  {remark}".rstrip()
    yield from indented([str(result.origin)] if result.origin else [], 4)
    stated = verbose or (result.lemma.has_latex and result.lemma.kind != "display")
    yield from indented([*([result.statement] if stated else []), *_details(result)], 4)
    open_ = [
        part for part in result.parts if part.message and result.verdict in ("unknown", "flawed")
    ]
    drafted = result.lemma.has_latex or result.lemma.kind == "display"  # steps show their reading
    steps = [s for s in result.steps if verbose or drafted or s.verdict != "proved"]
    shown = dict.fromkeys([*steps, *open_])
    for step in sorted(shown, key=lambda each: each.line):
        yield from _step_lines(step, drafted=drafted)
    relation = "in its place stands" if unclaimed(result) else "repaired by"
    for repair in repairs:
        yield f"    {relation} {printable(repair.name)}: {painted_verdict(repair.verdict)}"


def report_lines(report: Report, *, verbose: bool = False) -> Iterator[str]:
    sections: dict[str, list[Result]] = {}
    repairs: dict[object, list[Result]] = {}
    for result in report:
        sections.setdefault(result.lemma.section or result.file, []).append(result)
        for printed in result.lemma.repairs:
            repairs.setdefault(printed, []).append(result)
    for heading, results in sections.items():
        yield paint(heading, "heading")
        routine = all(r.verdict == "proved" and r.lemma.module.in_library for r in results)
        if routine and not verbose:
            yield f"  {painted_verdict('proved', width=11)} {len(results)} lemmas"
        for result in results if verbose or not routine else ():
            yield from result_lines(result, repairs.get(result.lemma, []), verbose=verbose)
        yield ""
    yield from unread_lines(report)
    yield from indented(tally(report), 0)
    proved = [result for result in report if result.verdict == "proved"]
    if proved and all(result.satisfiable is not None for result in proved):
        yield (
            "The assumptions of each proved result are satisfiable."
            if all(result.satisfiable for result in proved)
            else "The assumptions of each proved result are satisfiable, unless it shows `false`."
        )
    yield summary_line(report)


def unread_lines(report: Report) -> Iterator[str]:
    for error in (each for each in report.unread if each not in report.errors):
        yield from (f"{paint('not read', 'bad')}: {error}".split("\n"))
        yield ""


def summary_line(report: Report) -> str:
    return paint(report.summary(), {0: "good", 1: "bad"}.get(report.exit_code, "open"))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextmanager
def bar_if_slow(title: str) -> Iterator[None]:
    """For work that is often done in less time than the bar takes to load."""
    with ExitStack() as stack:
        timer = threading.Timer(_QUICK_SECONDS, stack.enter_context, [progress_bar(title)])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()

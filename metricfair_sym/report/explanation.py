"""An explanation as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf

from ..checking.counterexample import Counterexample
from ..errors import printable
from ..explain.model import ExplainedResult, ExplainedStep, Explanation, Reason, Sentence, spelled
from ..explain.narration import (
    LIBRARY_TITLE,
    meaning,
    necessity_notes,
    new_definitions,
    result_notes,
    step_notes,
    steps_title,
)
from ..explain.origins import tally
from ..explain.outline import declarations_in_words
from ..kernel.limits import allowance
from ..kernel.printing import show, show_definition
from ..kernel.terms import Term
from .terminal import counterexample_lines, indented, paint, painted_verdict, unbroken

_MAX_FORMULA = 600
_MAX_INDENT = 48


def exact_formula(term: Term) -> str:
    with allowance(inf):
        return show(term)


def plain(sentence: Sentence) -> str:
    return spelled(sentence, exact_formula, "`{}`".format)


def _wrapped(sentence: Sentence, by: int) -> Iterator[str]:
    """A short formula stays on one line, and a very long one is cut."""

    def formula(term: Term) -> str:
        text = exact_formula(term)
        return unbroken(text) if len(text) <= _MAX_FORMULA else text[:_MAX_FORMULA] + " ..."

    return indented([spelled(sentence, formula, "`{}`".format)], min(by, _MAX_INDENT))


def _reason_lines(reasons: Iterable[Reason], by: int) -> Iterator[str]:
    for reason in reasons:
        yield from _wrapped(("• ", *reason.sentence), by)
        yield from _reason_lines(reason.details, by + 2)


def _failure_lines(failure: Counterexample | None, by: int) -> Iterator[str]:
    if failure:
        yield from _wrapped(("• Counterexample:",), by)
        yield from indented(counterexample_lines(failure), min(by, _MAX_INDENT) + 4)


def _prose_lines(prose: str, by: int) -> Iterator[str]:
    lines = indented([f"# {prose}"] if prose else [], min(by, _MAX_INDENT))
    return (paint(line, "faint") for line in lines)


def _step_lines(step: ExplainedStep, by: int) -> Iterator[str]:
    """The line number stands in the margin."""
    yield from _wrapped(step.preamble, by) if step.preamble else ()
    yield from _prose_lines(step.prose, by)
    label = (f"({step.label}) ",) if step.label else ()
    first, *rest = _wrapped((*label, *step.heading, ":" * (step.kind == "block")), by)
    lines = [f"{step.line:>5} {first[6:]}", *rest]
    lines = [paint(each, "heading") for each in lines]
    if step.verdict != "proved" and step.kind != "block":
        lines[-1] += f"   [{painted_verdict(step.verdict)}]"
    yield from lines
    notes = list(step_notes(step))
    yield from _reason_lines(notes, by + 2)
    yield from _failure_lines(step.counterexample, by + 2)
    for inner in step.steps:
        yield from _step_lines(inner, by + 2)


def _statement_lines(result: ExplainedResult, shown: set[Term]) -> Iterator[str]:
    if result.variables:
        yield from _wrapped(("fix    ", *declarations_in_words(result.variables)), 2)
    for each in result.assumptions:
        yield from _wrapped(("assume ", f"({each.label}) " if each.label else "", each.formula), 2)
    for condition in result.conditions:
        yield from _wrapped(("and so ", condition, ", for the assumptions to have a value"), 2)
    yield from _wrapped(("show   ", result.claim), 2)
    with allowance(inf):
        defined = [
            show_definition(each).removeprefix("def ") for each in new_definitions(result, shown)
        ]
    yield from (paint(line, "faint") for line in indented([f"where  {e}" for e in defined], 2))


def _result_lines(result: ExplainedResult, shown: set[Term]) -> Iterator[str]:
    title = f": {result.title}" if result.title else ""
    yield paint(f"{result.kind} {result.name}{title}", "heading")
    yield from indented([str(result.origin)] if result.origin else [], 2)
    yield from _prose_lines(result.prose, 2)
    yield from _statement_lines(result, shown)
    yield ""
    expected = result.verdict == result.expected
    remark = "" if not result.expected else f" (expected {result.expected})"
    verdict = painted_verdict(result.verdict, expected=expected)
    yield f"  {verdict}{' (as expected)' if expected else printable(remark)}"
    yield from indented([meaning(result)], 4)
    yield from _failure_lines(result.counterexample, 4)
    yield from _reason_lines(result.reasons, 4)
    if result.steps:
        yield from ("", f"  {steps_title(result)}")
    for step in result.steps:
        yield from _step_lines(step, 7)
    notes, needed = list(result_notes(result)), list(necessity_notes(result))
    yield from [""] if notes or needed else []
    for note in notes:
        yield from _wrapped(note.sentence, 2)
    for note, failure in needed:
        yield from _wrapped(note.sentence, 2)
        yield from _failure_lines(failure, 4)


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    section, shown = None, set[Term]()
    for result in explanation:
        if result.section and result.section != section and len(explanation) > 1:
            yield from (paint(f"== {result.section} ==", "heading"), "")
        section = result.section
        yield from _result_lines(result, shown)
        yield ""
    if explanation.library:
        yield from (paint(f"== {LIBRARY_TITLE} ==", "heading"), "")
    for lemma in explanation.library:
        yield from (*_result_lines(lemma, shown), "")
    yield from indented(tally(explanation), 0)
    yield explanation.summary()

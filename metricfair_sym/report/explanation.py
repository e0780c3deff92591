"""An explanation as text for a terminal, and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

from ..checking.counterexample import Counterexample
from ..errors import printable
from ..explaining.model import (
    Assumption,
    ExplainedResult,
    ExplainedStep,
    Explanation,
    Name,
    Piece,
    Premise,
    Reason,
    Sentence,
)
from ..explaining.outline import declared
from ..explaining.telling import (
    meaning,
    needs,
    new_definitions,
    result_notes,
    step_notes,
    steps_title,
)
from ..kernel.limits import allowance
from ..kernel.printing import show, show_definition, show_statement
from ..kernel.terms import Term
from .terminal import counterexample_lines, indented, paint, painted_verdict, unbroken

_MAX_FORMULA = 600
_MAX_INDENT = 48


def _exact(term: Term) -> str:
    with allowance(inf):
        return show(term)


def _piece(piece: Piece) -> str:
    if isinstance(piece, Name):
        return f"`{piece.text}`"
    return piece if isinstance(piece, str) else _exact(piece)


def plain(sentence: Sentence) -> str:
    return "".join(map(_piece, sentence))


def _wrapped(sentence: Sentence, by: int) -> Iterator[str]:
    """A short formula stays on one line, and a very long one is cut."""

    def formula(term: Term) -> str:
        text = _exact(term)
        return unbroken(text) if len(text) <= _MAX_FORMULA else text[:_MAX_FORMULA] + " ..."

    text = "".join(formula(each) if isinstance(each, Term) else _piece(each) for each in sentence)
    return indented([text], min(by, _MAX_INDENT))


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
        yield from _wrapped(("fix    ", *declared(result.variables)), 2)
    for each in result.assumptions:
        yield from _wrapped(("assume ", f"({each.label}) " if each.label else "", each.formula), 2)
    for condition in result.conditions:
        yield from _wrapped(("and so ", condition, ", for the assumptions to have a value"), 2)
    yield from _wrapped(("show   ", result.claim), 2)
    with allowance(inf):
        spelled = [
            show_definition(each).removeprefix("def ") for each in new_definitions(result, shown)
        ]
    yield from (paint(line, "faint") for line in indented([f"where  {e}" for e in spelled], 2))


def _result_lines(result: ExplainedResult, shown: set[Term]) -> Iterator[str]:
    title = f": {result.title}" if result.title else ""
    yield paint(f"{result.kind} {result.name}{title}", "heading")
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
    notes, needed = list(result_notes(result)), list(needs(result))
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
    yield explanation.summary()


def _failure_json(failure: Counterexample | None) -> dict[str, Any]:
    return failure.to_json() if failure else {"counterexample": None}


def _reasons_json(reasons: Iterable[Reason]) -> list[dict[str, Any]]:
    return [{"text": plain(e.sentence), "details": _reasons_json(e.details)} for e in reasons]


def _fact_json(fact: Premise | Assumption) -> dict[str, Any]:
    return {"formula": _exact(fact.formula), "label": fact.label, "line": fact.line}


def _assumption_json(assumption: Assumption) -> dict[str, Any]:
    found = assumption.necessity
    necessity = found and {"status": found.status, **_failure_json(found.counterexample)}
    return _fact_json(assumption) | {"used": assumption.used, "necessity": necessity}


def _step_json(step: ExplainedStep) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "line": step.line,
        "label": step.label,
        "text": plain(step.heading),
        "claim": step.claim and _exact(step.claim),
        "prose": step.prose,
        "verdict": step.verdict,
        "message": step.message,
        **_failure_json(step.counterexample),
        "idle": step.idle,
        "facts": [_fact_json(each) | {"only_value": each.only_value} for each in step.facts],
        "lemmas": [each.name for each in step.lemmas],
        "conditions": [_exact(each) for each in step.conditions],
        "reasons": _reasons_json(step.reasons),
        "steps": [_step_json(each) for each in step.steps],
    }


def _result_json(result: ExplainedResult) -> dict[str, Any]:
    with allowance(inf):
        statement = show_statement(result.statement)
    plain_fields = "name kind title section prose file line verdict expected message".split()
    return {name: getattr(result, name) for name in plain_fields} | {
        "statement": statement,
        **_failure_json(result.counterexample),
        "assumptions": [_assumption_json(each) for each in result.assumptions],
        "conditions": [_exact(each) for each in result.conditions],
        "depends_on": [each.name for each in result.depends_on],
        "repairs": [each.name for each in result.repairs],
        "repaired_by": [each.name for each in result.repaired_by],
        "reasons": _reasons_json(result.reasons),
        "steps": [_step_json(each) for each in result.steps],
    }


def explanation_json(explanation: Explanation) -> dict[str, Any]:
    return {"results": [_result_json(e) for e in explanation], "summary": explanation.summary()}

"""Results as fragments of HTML and MathML, for Jupyter. They take the notebook's own colours."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape

from ..best.result import Best
from ..checking.counterexample import Counterexample
from ..checking.results import Report, Result
from ..compose.model.result import Composition
from ..errors import printable
from ..explain.model import ExplainedResult, ExplainedStep, Explanation, Reason, Sentence, spelled
from ..explain.narration import meaning, necessity_notes, result_notes, step_notes, steps_title
from ..groups.result import Groups
from ..kernel.terms import Term
from .best import best_lines
from .composition import composition_lines
from .fallback import with_fallback
from .groups import groups_lines
from .terminal import claim_lines, report_lines
from .typeset import reading_row


def _text(text: str) -> str:
    return escape(printable(text))


def _math(term: Term) -> str:
    return with_fallback(reading_row(term))


def _formula(term: Term | None) -> str:
    return f'<p style="overflow-x: auto">{_math(term)}</p>' if term else ""


def _verbatim(lines: Iterable[str]) -> str:
    return "<pre>" + "\n".join(map(_text, lines)) + "</pre>"


def _table(rows: Iterable[Sequence[str]]) -> str:
    cells = ["".join(f'<td style="text-align: left">{e}</td>' for e in row) for row in rows]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def _folded(summary: str, body: str, *, unfolded: bool = False) -> str:
    inside = f'<div style="margin-left: 1.5em">{body}</div>'
    opened = ' open=""' if unfolded else ""
    return f"<details{opened}><summary>{summary}</summary>{inside}</details>"


def _sentence(sentence: Sentence) -> str:
    return spelled(sentence, _math, lambda name: f"<code>{_text(name)}</code>", _text)


def _reasons(reasons: Iterable[Reason]) -> str:
    items = "".join(f"<li>{_sentence(e.sentence)}{_reasons(e.details)}</li>" for e in reasons)
    return items and f"<ul>{items}</ul>"


def _failure(failure: Counterexample | None) -> str:
    if failure is None:
        return ""
    rows = ([_text(name), _text(value)] for name, value in failure.telling_rows)
    return _table(rows) + _verbatim(failure.sides)


def _step(step: ExplainedStep) -> str:
    label = f"<code>{_text(step.label)}</code> " if step.label else ""
    faulty = step.verdict != "proved"
    verdict = f" <strong>{step.verdict}</strong>" if faulty else ""
    body = _reasons(step_notes(step)) + _failure(step.counterexample)
    preamble = f"<p>{_sentence(step.preamble)}</p>" if step.preamble else ""
    return preamble + _folded(
        f"<small>{step.line}</small> {label}{_sentence(step.heading)}{verdict}",
        body + "".join(map(_step, step.steps)),
        unfolded=faulty or bool(step.steps),
    )


@singledispatch
def _body(result: object) -> str:
    return _verbatim([repr(result)])


@_body.register
def _result(result: Result) -> str:
    lines = report_lines(Report([result])) if result.steps else claim_lines(result)
    return _formula(result.lemma.statement) + _verbatim(lines)


@_body.register
def _report(report: Report) -> str:
    rows = (
        [
            f"<code>{_text(result.name)}</code>",
            f"<strong>{result.verdict}</strong>"
            + " (as expected)" * (result.verdict == result.expected),
            _folded(_text(result.lemma.title or "statement"), _result(result)),
        ]
        for result in report
    )
    return f"{_table(rows)}<p>{_text(report.summary())}</p>"


@_body.register
def _best(result: Best) -> str:
    return _formula(result.optimum.value if result.optimum else None) + _verbatim(
        best_lines(result)
    )


@_body.register
def _composition(result: Composition) -> str:
    """A claim's verdict is not about the bound, and a distance says little without its delta."""
    alone = result.pipeline.claim is None and result.delta_term is None
    bound = result.distance if alone else None
    return _formula(bound) + _verbatim(composition_lines(result))


@_body.register
def _groups(result: Groups) -> str:
    return _verbatim(groups_lines(result))


@_body.register
def _explained(result: ExplainedResult) -> str:
    return "".join(
        [
            f"<h4>{_text(result.title or result.name)}</h4>",
            f"<p>{_text(str(result.origin))}.</p>" if result.origin else "",
            f"<p>{_text(result.prose)}</p>" if result.prose else "",
            _formula(result.statement),
            f"<p><strong>{result.verdict}</strong>. {_text(meaning(result))}</p>",
            _failure(result.counterexample),
            _reasons(result.reasons),
            f"<p>{steps_title(result)}</p>" if result.steps else "",
            *map(_step, result.steps),
            _reasons(result_notes(result)),
            *[_reasons([note]) + _failure(failure) for note, failure in necessity_notes(result)],
        ]
    )


@_body.register
def _explanation(explanation: Explanation) -> str:
    return "".join(map(_explained, explanation)) + f"<p>{_text(explanation.summary())}</p>"


def fragment(result: object) -> str:
    # The classes keep MathJax from reading a title's dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{_body(result)}</div>'

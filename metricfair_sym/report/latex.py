"""Statements and their authors' own steps, as LaTeX to paste into a paper.

The body uses only what amsmath, amssymb and amsthm define, and the usual theorem environments.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from ..checking.counterexample import Counterexample
from ..explain.model import ExplainedResult, ExplainedStep, Explanation, Sentence, joined, spelled
from ..explain.naming import introduced
from ..explain.narration import (
    LIBRARY_TITLE,
    as_sentence,
    meaning,
    necessity_notes,
    new_definitions,
)
from ..explain.outline import declarations_in_words
from ..files.outputs import sealed
from ..kernel.limits import allowance
from ..kernel.terms import Term, make
from ..terms.abbreviations import abbreviated
from .latex_headings import FAULTS, THEOREMS, environment_of
from .latex_text import code, message, text
from .terminal import counterexample_lines, indented
from .typeset import latex, relation_latex

_PREAMBLE = rf"""\documentclass{{article}}
\usepackage[margin=2.2cm]{{geometry}}
\usepackage{{amsmath,amssymb,amsthm}}
{THEOREMS}\allowdisplaybreaks
\sloppy
\setlength{{\emergencystretch}}{{12em}}
\begin{{document}}
"""
_FAILURES = {"refuted": "false", "undefined": "has no value", "flawed": "flawed"}
_IMPLICIT = ("value", "witness", "obtain", "cases", "wlog")  # unwritten, so shown only if they fail
_MAX_LEFT = 30  # signs in the first side of a calculation, past which it takes a line of its own
_MAX_ROW = 60  # signs in a row that still has room for a remark

Lets = Mapping[str, Term]


def _formula(term: Term, lets: Lets) -> str:
    return f"${latex(abbreviated(term, lets))}$"


def _sentence(sentence: Sentence, lets: Lets) -> str:
    words = tuple(" in " if piece == " : " else piece for piece in sentence)
    return spelled(words, lambda term: _formula(term, lets), code, message)


def _width(formula: str) -> int:
    """Roughly, in signs."""
    return len(re.findall(r"\\[a-zA-Z]+|[^\s{}^_\\]", formula))


def _abbreviations(wanted: Lets, lets: dict[str, Term]) -> Iterator[str]:
    """Introduce those that are not yet among the `lets`, which gains them."""
    for head, body in introduced(wanted, lets):
        yield f"Write ${latex(head)} := {latex(body)}$."


def _counterexample(failure: Counterexample | None) -> Iterator[str]:
    if failure:
        lines = [code(line.strip()) for line in indented(counterexample_lines(failure), 0)]
        yield r"\begin{flushleft}\small Counterexample:"
        yield from [rf"\\ \quad {line}" for line in lines]
        yield r"\end{flushleft}"


def _failure(step: ExplainedStep) -> str:
    """The mark of a step that is not proved. A block's marks are on its own steps."""
    if step.verdict == "proved" or step.kind == "block":
        return ""
    return rf"\textbf{{[{_FAILURES.get(step.verdict, 'not proved')}]}}"


def _remarks(step: ExplainedStep) -> list[str]:
    cited = [(each.text if each.result else f"({each.text})",) for each in step.by]
    by = "by " + _sentence(joined(cited), {}) if cited else ""
    return list(filter(None, [by, _failure(step)]))


def _fault(step: ExplainedStep) -> Iterator[str]:
    if _failure(step) and (step.message or step.counterexample):
        yield rf"\textbf{{Line {step.line}.}} {message(as_sentence(step.message))}".rstrip()
        yield from _counterexample(step.counterexample)


def _sides(link: ExplainedStep) -> Sequence[Term]:
    return link.claim.args if link.kind == "link" and link.claim else ()


def _runs(steps: Sequence[ExplainedStep]) -> list[list[ExplainedStep]]:
    """The links of a calculation go together, and any other step goes alone."""
    runs: list[list[ExplainedStep]] = []
    for step in steps:
        last = runs[-1][-1] if runs else None
        if last and _sides(step) and _sides(last)[1:] == _sides(step)[:1]:
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def _calculation(links: Sequence[ExplainedStep], lets: Lets) -> Iterator[str]:
    rows: list[str] = []
    for link in links:
        assert link.claim
        sides = [abbreviated(side, lets) for side in link.claim.args]
        left, sign, right = relation_latex(make(link.claim.op, *sides))
        if not rows and _width(left) > _MAX_LEFT:
            rows.append(f"&{left}")
        rows.append(f"&{sign} {right}" if rows else f"{left} &{sign} {right}")
        if remarks := " ".join(_remarks(link)):
            crowded = _width(f"{rows[-1]} {remarks}") > _MAX_ROW
            rows[-1] += (" \\\\\n  &" if crowded else " ") + rf"\qquad\text{{{remarks}}}"
    yield from (r"\begin{align*}", "  " + " \\\\\n  ".join(rows), r"\end{align*}")
    for link in links:
        yield from _fault(link)


def _step(step: ExplainedStep, lets: Lets) -> Iterator[str]:
    label = f" ({text(step.label)})" if step.label else ""
    opening = "We claim that " if step.steps else "We have "
    opening = opening if [type(each) for each in step.heading] == [Term] else ""
    yield " ".join([opening + _sentence(step.heading, lets) + label, *_remarks(step)]) + "."
    yield from _fault(step)
    yield from _steps(step.steps, lets)
    if step.steps and step.kind == "have" and step.verdict == "proved":
        yield f"This proves{label or ' the claim'}."
    if step.steps:
        yield ""


def _steps(steps: Sequence[ExplainedStep], outer: Lets) -> Iterator[str]:
    lets = dict(outer)
    for run in _runs([each for each in steps if each.kind not in _IMPLICIT or _failure(each)]):
        yield from [text(step.prose) for step in run if step.prose]
        yield from _abbreviations(run[0].lets, lets)
        yield from _calculation(run, lets) if _sides(run[0]) else _step(run[0], lets)


def _statement(result: ExplainedResult, lets: dict[str, Term]) -> Iterator[str]:
    if result.variables:
        yield f"Fix {_sentence(declarations_in_words(result.variables), {})}."
    yield from _abbreviations(result.lets, lets)
    assumed: list[Sentence] = [
        (each.formula, f" ({each.label})" if each.label else "") for each in result.assumptions
    ]
    if assumed:
        yield f"Assume {_sentence(joined(assumed), lets)}."
    for condition in result.conditions:
        if condition.op == "not" and condition.args[0].op == "eq":
            condition = make("ne", *condition.args[0].args)
        yield f"Assume {_formula(condition, lets)}, for the assumptions to have a value."
    yield "Then " * bool(result.variables or assumed) + _formula(result.claim, lets) + "."


def _result(result: ExplainedResult) -> Iterator[str]:
    environment, lets = environment_of(result), dict[str, Term]()
    title, statement = text(result.title or result.name), list(_statement(result, lets))
    steps = list(_steps(result.steps, lets))
    if result.verdict == "proved":
        yield from (rf"\begin{{{environment}}}[{title}]", *statement, rf"\end{{{environment}}}")
        argument = "\n".join(steps).strip() or "Checked by machine."
        yield from (r"\begin{proof}", argument, r"\end{proof}")
    else:
        yield from (rf"\paragraph{{{FAULTS[environment]}}} ({title}).", *statement, "")
        yield rf"\textbf{{Verdict: {result.verdict}.}} {message(meaning(result))}"
        yield from _counterexample(result.counterexample)
        why = "Why the values refute it" if result.variables else "Why it is false"
        heading = why if result.steps_refute else "The written proof"
        yield from ["", rf"\emph{{{heading}.}}", *steps] if steps else []
    for note, failure in necessity_notes(result):
        yield from ("", _sentence(note.sentence, lets), *_counterexample(failure))


def explanation_document(explanation: Explanation) -> str:
    lines, section, shown = [_PREAMBLE], None, set[Term]()
    with allowance(float("inf")):
        for result in (*explanation, *explanation.library):
            title = LIBRARY_TITLE if result in explanation.library else result.section
            if title and title != section:
                lines += [rf"\section*{{{text(title)}}}", ""]
            section = title
            for definition in new_definitions(result, shown):
                lines += [f"Define {_formula(definition, {})}.", ""]
            lines += [*_result(result), ""]
    return sealed("\n".join([*lines, r"\end{document}", ""]))

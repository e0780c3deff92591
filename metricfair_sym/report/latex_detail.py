"""An explanation in full as a LaTeX document: each step, with what its certificate says."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from ..checking.counterexample import Counterexample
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
from ..explain.outline import declarations_in_words
from ..files.outputs import sealed
from ..kernel.terms import Term
from .latex_headings import FAULTS, THEOREMS, environment_of
from .latex_text import code, message, text
from .terminal import counterexample_lines, indented
from .typeset import latex

_PREAMBLE = (
    r"""\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
"""
    + THEOREMS
    + "".join(f"\\newtheorem{{{name}}}[theorem]{{{words}}}\n" for name, words in FAULTS.items())
    + r"""% \entry{depth}{mark}{text} is a line of a proof. LaTeX's own lists nest only six deep.
\newcommand{\entry}[3]{\par{\leftskip=\dimexpr 1.2em*#1+2em\relax\rightskip=0pt plus 1fil
  \noindent\llap{#2\enspace}#3\par}}
% \fit{formula} shrinks a formula that cannot be broken and is too wide for a line.
\newsavebox{\fitbox}
\newlength{\fitwidth}
\newcommand{\fit}[1]{\sbox{\fitbox}{$#1$}%
  \setlength{\fitwidth}{\dimexpr\linewidth-\leftskip-4em\relax}%
  \ifdim\wd\fitbox>\fitwidth\resizebox{\fitwidth}{!}{\usebox{\fitbox}}\else\usebox{\fitbox}\fi}
\setlength{\emergencystretch}{6em}
\setlength{\parindent}{0pt}
\setlength{\parskip}{2pt}
\begin{document}"""
)

_MAX_DEPTH = 10  # of indentation
_MAX_GROUP = 120  # characters of LaTeX in a part of a formula that cannot be broken


def _breakable(formula: str) -> Iterator[str]:
    """The pieces of a formula between the spaces that lie outside every group."""
    depth, start = 0, 0
    for token in re.finditer(r"\\left\b|\\right\b|\\begin\b|\\end\b|\\.|[{} ]", formula):
        depth += token[0] in ("{", r"\left", r"\begin")
        depth -= token[0] in ("}", r"\right", r"\end")
        if token[0] == " " and not depth:
            yield formula[start : token.start()]
            start = token.end()
    yield formula[start:]


def _loosened(formula: str) -> Iterator[str]:
    """With breaks allowed after commas, and each long piece shrunk to fit a line."""
    for piece in _breakable(formula):
        if len(piece) <= _MAX_GROUP:
            yield piece + r"\penalty800" * piece.endswith((",", ":"))
        else:
            yield rf"\allowbreak\fit{{{piece}}}"


def _formula(term: Term) -> str:
    return "$" + " ".join(_loosened(latex(term))) + "$"


def _sentence(sentence: Sentence) -> str:
    return spelled(sentence, _formula, code, message)


def _entry(depth: int, mark: str, body: str) -> str:
    return rf"\entry{{{min(depth, _MAX_DEPTH)}}}{{{mark}}}{{{body}}}"


def _reasons(reasons: Iterable[Reason], depth: int) -> Iterator[str]:
    for reason in reasons:
        yield _entry(depth, r"$\cdot$", rf"\small {_sentence(reason.sentence)}")
        yield from _reasons(reason.details, depth + 1)


def _failure(failure: Counterexample | None, depth: int) -> Iterator[str]:
    if failure:
        yield _entry(depth, r"$\cdot$", r"\small Counterexample:")
        for line in indented(counterexample_lines(failure), 0):
            yield _entry(depth + 1, "", rf"\small {code(line)}")


def _steps(steps: Sequence[ExplainedStep], depth: int) -> Iterator[str]:
    for step in steps:
        if step.preamble:
            yield _entry(depth, "", _sentence(step.preamble))
        if step.prose:
            yield _entry(depth, "", rf"\emph{{{text(step.prose)}}}")
        label = f"({code(step.label)}) " if step.label else ""
        faulty = step.verdict != "proved" and step.kind != "block"
        verdict = rf" \textbf{{[{step.verdict}]}}" if faulty else ""
        heading = f"{label}{_sentence(step.heading)}.{verdict}"
        yield _entry(depth, rf"{{\footnotesize {step.line}}}", heading)
        yield from _reasons(step_notes(step), depth + 1)
        yield from _failure(step.counterexample, depth + 1)
        yield from _steps(step.steps, depth + 1)


def _statement(result: ExplainedResult) -> Iterator[str]:
    environment = environment_of(result)
    # The title is in the body, where it can run over a line.
    title = rf" \textup{{{text(result.title)}.}}" if result.title else ""
    yield rf"\begin{{{environment}}}\textup{{({code(result.name)})}}{title}\par\raggedright"
    if result.origin:
        yield rf"\textup{{\small {text(str(result.origin))}.}}\par"
    if result.variables:
        yield f"Let {_sentence(declarations_in_words(result.variables))}."
    for each in result.assumptions:
        label = rf" \textup{{({code(each.label)})}}" if each.label else ""
        yield _entry(0, "", f"Assume{label} {_formula(each.formula)}.")
    for condition in result.conditions:
        yield _entry(0, "", f"Assume {_formula(condition)}, for the assumptions to have a value.")
    yield _entry(0, "", ("Then " if result.variables else "") + _formula(result.claim) + ".")
    yield rf"\end{{{environment}}}"


def _result(result: ExplainedResult, shown: set[Term]) -> Iterator[str]:
    yield from [text(result.prose), ""] if result.prose else []
    for definition in new_definitions(result, shown):
        yield _entry(0, "", rf"\textbf{{Definition.}} {_formula(definition)}.")
    yield from _statement(result)
    argument = [*_reasons(result.reasons, 0), *_steps(result.steps, 0)]
    if result.verdict == "proved":
        yield from (r"\begin{proof}\leavevmode", *argument, r"\leavevmode\end{proof}")
    else:
        yield rf"\textbf{{Verdict: {result.verdict}.}} {message(meaning(result))}"
        yield from _failure(result.counterexample, 0)
        yield from [_entry(0, "", text(steps_title(result)))] if result.steps else []
        yield from argument
    yield from _reasons(result_notes(result), 0)
    for note, failure in necessity_notes(result):
        yield from (*_reasons([note], 0), *_failure(failure, 1))


def detailed_document(explanation: Explanation) -> str:
    lines, section, shown = [_PREAMBLE], None, set[Term]()
    for result in explanation:
        if result.section and result.section != section:
            lines.append(rf"\section*{{{text(result.section)}}}")
        section = result.section
        lines += [*_result(result, shown), ""]
    lines += [rf"\section*{{{LIBRARY_TITLE}}}"] if explanation.library else []
    for lemma in explanation.library:
        lines += [*_result(lemma, shown), ""]
    return sealed("\n".join([*lines, r"\end{document}", ""]))

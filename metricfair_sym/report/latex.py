"""An explanation as a LaTeX document of amsthm theorems and proofs."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from ..checking.counterexample import Counterexample
from ..errors import printable
from ..explain.model import ExplainedResult, ExplainedStep, Explanation, Reason, Sentence, spelled
from ..explain.narration import (
    meaning,
    necessity_notes,
    new_definitions,
    result_notes,
    step_notes,
    steps_title,
)
from ..explain.origins import unclaimed
from ..explain.outline import declarations_in_words
from ..kernel.terms import Term
from .terminal import counterexample_lines, indented
from .typeset import latex

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\newtheorem{theorem}{Theorem}
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{corollary}[theorem]{Corollary}
\newtheorem{proposition}[theorem]{Proposition}
\theoremstyle{definition}
\newtheorem{example}[theorem]{Example}
\newtheorem{exercise}[theorem]{Exercise}
\newtheorem{refuted}[theorem]{False statement}
\newtheorem{refuted-reading}[theorem]{Stronger reading}
\newtheorem{refuted-conjecture}[theorem]{Rejected conjecture}
\newtheorem{undefined-claim}[theorem]{Statement with no value}
\newtheorem{vacuous}[theorem]{Vacuous statement}
\newtheorem{flawed}[theorem]{Statement with a flawed proof}
\newtheorem{unproved}[theorem]{Unproved statement}
% \entry{depth}{mark}{text} is a line of a proof. LaTeX's own lists nest only six deep.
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

_KINDS = ("theorem", "lemma", "corollary", "proposition", "example", "exercise")
_ENVIRONMENTS = {
    "refuted": "refuted",
    "undefined": "undefined-claim",
    "vacuous": "vacuous",
    "flawed": "flawed",
}
_MAX_DEPTH = 10  # of indentation
_MAX_WORD = 30  # a longer word may be broken anywhere
_MAX_TEXT = 2000
_MAX_GROUP = 120  # characters of LaTeX in a part of a formula that cannot be broken

_SYMBOLS = {
    **{each: "\\" + each for each in "#$%&{}"},
    **{each: f"{{{each}}}" for each in "[]"},
    **{each: rf"\texttt{{\char{ord(each)}}}" for each in '"\\^~'},
    **{each: rf"\ensuremath{{{each}}}" for each in "<>|"},
    "_": r"\_\allowbreak{}", "`": "{`}", "\n": r"\newline{}", "…": r"\dots{}",
    "–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''",
    **{
        sign: rf"\ensuremath{{\{name}}}"
        for sign, name in zip("≤≥≠·×→∞∈", "le ge ne cdot times to infty in".split(), strict=True)
    },
    "−": "$-$", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "æ": r"\ae{}",
}  # fmt: skip
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
        "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(),
        strict=True,
    )
)


def _character(character: str) -> str:
    """In ASCII, with a code point for what pdflatex's own fonts lack."""
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    if character in _GREEK:
        return rf"\ensuremath{{\{_GREEK[character]}}}"
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def text(words: str) -> str:
    """Any text, as LaTeX that prints it and does nothing else."""
    shown = printable(words if len(words) <= _MAX_TEXT else words[:_MAX_TEXT] + "…")
    return " ".join(
        (r"\allowbreak{}" if len(word) > _MAX_WORD else "").join(map(_character, word))
        for word in shown.split(" ")
    )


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
    """With brackets of a fixed size round a long part, so that a line can break inside it."""
    for piece in _breakable(formula):
        if len(piece) <= _MAX_GROUP:
            yield piece + r"\penalty800" * (piece in (",", ":"))
        elif fenced := re.fullmatch(r"\\left(\S+) (.*) \\right(\S+)", piece):
            yield from (rf"\bigl{fenced[1]}", *_loosened(fenced[2]), rf"\bigr{fenced[3]}")
        else:
            yield rf"\allowbreak\fit{{{piece}}}"


def _formula(term: Term) -> str:
    return "$" + " ".join(_loosened(latex(term))) + "$"


def _code(words: str) -> str:
    return rf"\texttt{{{text(words)}}}"


def _sentence(sentence: Sentence) -> str:
    return spelled(sentence, _formula, _code, _message)


def _message(words: str) -> str:
    """Text in which names may be set off by backquotes."""
    parts = re.split("`([^`]+)`", words)
    return "".join(_code(part) if at % 2 else text(part) for at, part in enumerate(parts))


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
            yield _entry(depth + 1, "", rf"\small {_code(line)}")


def _steps(steps: Sequence[ExplainedStep], depth: int) -> Iterator[str]:
    for step in steps:
        if step.prose:
            yield _entry(depth, "", rf"\emph{{{text(step.prose)}}}")
        label = f"({_code(step.label)}) " if step.label else ""
        faulty = step.verdict != "proved" and step.kind != "block"
        verdict = rf" \textbf{{[{step.verdict}]}}" if faulty else ""
        heading = f"{label}{_sentence(step.heading)}.{verdict}"
        yield _entry(depth, rf"{{\footnotesize {step.line}}}", heading)
        yield from _reasons(step_notes(step), depth + 1)
        yield from _failure(step.counterexample, depth + 1)
        yield from _steps(step.steps, depth + 1)


def _environment(result: ExplainedResult) -> str:
    if result.verdict == "proved":
        return result.kind if result.kind in _KINDS else "theorem"
    if result.verdict == "refuted" and result.origin and unclaimed(result):
        return f"refuted-{result.origin.kind}"
    return _ENVIRONMENTS.get(result.verdict, "unproved")


def _statement(result: ExplainedResult) -> Iterator[str]:
    environment = _environment(result)
    # The title is in the body, where it can run over a line.
    title = rf" \textup{{{text(result.title)}.}}" if result.title else ""
    yield rf"\begin{{{environment}}}\textup{{({_code(result.name)})}}{title}\par\raggedright"
    if result.origin:
        yield rf"\textup{{\small {text(str(result.origin))}.}}\par"
    if result.variables:
        yield f"Let {_sentence(declarations_in_words(result.variables))}."
    for each in result.assumptions:
        label = rf" \textup{{({_code(each.label)})}}" if each.label else ""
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
        yield rf"\textbf{{Verdict: {result.verdict}.}} {_message(meaning(result))}"
        yield from _failure(result.counterexample, 0)
        yield from [_entry(0, "", text(steps_title(result)))] if result.steps else []
        yield from argument
    yield from _reasons(result_notes(result), 0)
    for note, failure in necessity_notes(result):
        yield from (*_reasons([note], 0), *_failure(failure, 1))


def explanation_document(explanation: Explanation) -> str:
    lines, section, shown = [_PREAMBLE], None, set[Term]()
    for result in explanation:
        if result.section and result.section != section:
            lines.append(rf"\section*{{{text(result.section)}}}")
        section = result.section
        lines += [*_result(result, shown), ""]
    return "\n".join([*lines, r"\end{document}", ""])

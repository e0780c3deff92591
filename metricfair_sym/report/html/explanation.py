"""An explanation as a page."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from pathlib import Path

from ...compose.model.result import Composition
from ...explain.model import ExplainedResult, Explanation, Name, Piece, Sentence
from ...explain.naming import introduced, named
from ...explain.origins import (
    false_theorems,
    main_results,
    main_results_stand,
    papers,
    slips,
    unclaimed,
)
from ...kernel.terms import Term
from .figure import figure_of
from .index import FEW, CardRow, PageIndex
from .packing import packed
from .page import render


def _title(explanation: Explanation, cited: list[str]) -> str:
    if len(explanation) == 1:
        return explanation[0].title or explanation[0].name
    if len(cited) == 1:
        return cited[0]
    files = list(dict.fromkeys(Path(each.file).resolve() for each in explanation))
    return ", ".join(each.name for each in files) if len(files) <= 2 else "Checked results"


def _file_name(result: ExplainedResult) -> str:
    return Path(result.file).name


def _heading(row: CardRow) -> str:
    return row.originals[0].section or _file_name(row.originals[0])


def _kicker(result: ExplainedResult) -> str:
    """What stands over a result. Only what was claimed can be repaired."""
    if noun := unclaimed(result):
        return noun.capitalize()
    if result.repairs and not all(map(unclaimed, result.repairs)):
        return f"Repaired {result.kind}"
    if result.origin and result.origin.kind == "fault":
        return "As printed"
    return result.kind


def _pieces(sentence: Sentence) -> Iterator[tuple[str, Piece, str]]:
    """Each with its kind. A formula takes the punctuation after it, lest that start a line."""
    taken = ""
    for piece, after in pairwise([*sentence, ""]):
        if isinstance(piece, Term):
            taken = after[:1] if isinstance(after, str) and after[:1] in ",.:;" else ""
            yield "term", piece, taken
        else:
            yield (
                ("name", piece, "")
                if isinstance(piece, Name)
                else ("text", piece[len(taken) :], "")
            )
            taken = ""


def _around_lines(text: str) -> list[str]:
    """Text, the number of a line that it names, more text, and so on."""
    return re.split(r"\bline ([0-9]{1,9})\b(?=(?:[^`]*`[^`]*`)*[^`]*$)", text)


def _clauses(values: str) -> list[str]:
    """A list of values, cut after each comma or semicolon that is not among arguments."""
    return re.split(r"(?<=[,;]) (?![^()]*\))", values)


def explanation_page(
    explanation: Explanation, examples: Callable[[], list[Composition]] = list
) -> str:
    """`examples` is called only if the page has results about gates, which they illustrate."""
    index = PageIndex([*explanation, *explanation.related], explanation.lemmas)
    checked, shown = explanation.checked, index.results.values()
    found, cited = slips(checked), papers(checked)
    faults = {each for slip in found for each in index.faults(slip)}
    claimed = [each for each in shown if not unclaimed(each) and each not in faults]
    sections = [(name, list(rows)) for name, rows in groupby(index.rows(), _heading)]
    defined = {each.data for result in explanation for each in result.definitions}
    about_gates = defined & {"AND", "OR", "AND_all", "OR_all"}
    page = render(
        "explanation.html",
        explanation=explanation,
        title=_title(explanation, cited),
        papers=cited,
        main=main_results(checked) if explanation.whole else [],
        slips=found,
        faults=faults,
        false_theorems=false_theorems(found),
        stand=explanation.whole and main_results_stand(checked),
        unproved=[each for each in claimed if each.verdict != "proved"],
        apart=[each for each in shown if unclaimed(each)],
        around_lines=_around_lines,
        index=index,
        few=len(index.results) <= FEW,
        sections=sections,
        pieces=_pieces,
        named=named,
        introduced=introduced,
        clauses=_clauses,
        file_name=_file_name,
        kicker=_kicker,
        unclaimed=unclaimed,
        any_unclaimed=any(map(unclaimed, index.entries.values())),
        lesson=[figure_of(each) for each in examples()] if about_gates else None,
    )
    return packed(page)

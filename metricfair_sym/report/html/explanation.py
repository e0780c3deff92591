"""An explanation as a page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

from ...compose.model.result import Composition
from ...explain.model import ExplainedResult, Explanation, Name, Piece, Reference, Sentence
from ...explain.origins import tally, unclaimed
from ...files.paths import SHIPPED
from ...kernel.terms import Term
from .figure import figure_of
from .graph import Arrow, Drawing, components, drawings
from .page import render

_Entry: TypeAlias = ExplainedResult | Reference

_FEW = 6  # results, up to which the main graph also has the lemmas from elsewhere
_MAX_EDGES = 600  # in the main graph


class _Row(NamedTuple):
    """A result on its own, or results beside those that repair them."""

    originals: list[ExplainedResult]
    repairs: list[ExplainedResult]


class _Index:
    """The results on a page and those that they cite, each under its anchor."""

    def __init__(self, results: list[ExplainedResult]) -> None:
        self.entries: dict[str, _Entry] = {}
        self._anchors: dict[tuple[str, Term], str] = {}
        self._named: dict[str, str] = {}
        self._counts = Counter[str]()
        self.results = {self._add(each): each for each in results}
        self._own = {each: key for key, each in self.results.items()}
        cited = [each for r in results for each in (*r.depends_on, *r.repairs)]
        self.cited = {
            self._add(each): each
            for each in cited
            if (each.name, each.statement) not in self._anchors
        }
        found = [
            Arrow(self.anchor(each), key, kind)
            for key, result in self.results.items()
            for kind, sources in (("uses", result.depends_on), ("repairs", result.repairs))
            for each in sources
        ]
        self.edges = [edge for edge in dict.fromkeys(found) if edge.source != edge.target]

    def _add(self, entry: _Entry) -> str:
        """Two files may each have a result of one name."""
        self._counts[entry.name] += 1
        times = self._counts[entry.name]
        key = f"r-{entry.name}" + f"-{times}" * (times > 1)
        self.entries[key] = entry
        self._anchors.setdefault((entry.name, entry.statement), key)
        self._named.setdefault(entry.name, key)
        return key

    def anchor(self, entry: _Entry) -> str:
        if isinstance(entry, ExplainedResult):
            return self._own[entry]
        return self._anchors.get((entry.name, entry.statement), "")

    def mentioned(self, name: str) -> str:
        """The anchor of a name, unless there is none or it could mean two results."""
        return self._named[name] if self._counts[name] == 1 else ""

    def _drawn(self, edges: list[Arrow]) -> list[Drawing]:
        keys = dict.fromkeys(key for edge in edges for key in edge[:2])
        return drawings({key: self.entries[key].name for key in keys}, edges)

    def overview(self) -> list[Drawing]:
        few = len(self.results) <= _FEW
        edges = [edge for edge in self.edges if few or edge.source in self.results]
        return self._drawn(edges) if len(edges) <= _MAX_EDGES else []

    def around(self, key: str) -> list[Drawing]:
        return self._drawn([edge for edge in self.edges if key in edge[:2]])

    def rows(self) -> Iterator[_Row]:
        links = [e[:2] for e in self.edges if e.kind == "repairs" and e.source in self.results]
        repairing = {target for _, target in links}
        for part in components(self.results, links):
            yield _Row(
                [self.results[key] for key in part if key not in repairing],
                [self.results[key] for key in part if key in repairing],
            )


def _title(explanation: Explanation) -> str:
    if len(explanation) == 1:
        return explanation[0].title or explanation[0].name
    files = list(dict.fromkeys(Path(each.file).resolve() for each in explanation))
    if {each.parent for each in files} == {SHIPPED / "paper"}:
        return "Multiplicative Metric Fairness Under Composition"
    return ", ".join(each.name for each in files) if len(files) <= 2 else "Checked results"


def _heading(row: _Row) -> str:
    return row.originals[0].section or Path(row.originals[0].file).name


def _kicker(result: ExplainedResult) -> str:
    """What stands over a result. Only what was claimed is an original, or can be repaired."""
    if noun := unclaimed(result):
        return noun.capitalize()
    if result.repairs and not all(map(unclaimed, result.repairs)):
        return f"Repaired {result.kind}"
    if result.origin and result.origin.kind == "fault":
        return "As printed"
    return f"Original {result.kind}" if result.repaired_by and not result.origin else result.kind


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


def explanation_page(
    explanation: Explanation, examples: Callable[[], list[Composition]] = list
) -> str:
    """`examples` is called only if the page has results about gates, which they illustrate."""
    index = _Index([*explanation, *explanation.related])
    sections = [(name, list(rows)) for name, rows in groupby(index.rows(), _heading)]
    defined = {each.data for result in explanation for each in result.definitions}
    about_gates = defined & {"AND", "OR", "AND_all", "OR_all"}
    return render(
        "explanation.html",
        explanation=explanation,
        title=_title(explanation),
        index=index,
        few=len(index.results) <= _FEW,
        sections=sections,
        pieces=_pieces,
        kicker=_kicker,
        unclaimed=unclaimed,
        any_unclaimed=any(map(unclaimed, index.entries.values())),
        tally=tally(explanation),
        lesson=[figure_of(each) for each in examples()] if about_gates else None,
    )

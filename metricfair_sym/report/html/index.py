"""Where each thing is on the page of an explanation, and what leads to it."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ...explain.model import Assumption, ExplainedResult, ExplainedStep, Reference
from ...explain.origins import Slip, unclaimed
from ...kernel.terms import Term
from .graph import Arrow, Drawing, components, drawings

_Entry: TypeAlias = ExplainedResult | Reference

FEW = 6  # results, up to which the graph also has the lemmas from elsewhere
_MAX_EDGES = 600


class CardRow(NamedTuple):
    """A result on its own, or results beside those that repair them."""

    originals: list[ExplainedResult]
    repairs: list[ExplainedResult]


class PageIndex:
    """The results on a page and those that they cite, each under its anchor."""

    def __init__(self, results: Sequence[ExplainedResult], lemmas: Sequence[ExplainedResult]):
        self.entries: dict[str, ExplainedResult] = {}
        self._anchors: dict[tuple[str, Term], str] = {}
        self._named: dict[str, str] = {}
        self._counts = Counter[str]()
        self._lines: dict[ExplainedResult, list[int]] = {}
        self.ids: dict[ExplainedResult | ExplainedStep | Assumption, str] = {}
        self.results = {self._add(each): each for each in results}
        self.cited = {self._add(each): each for each in lemmas}
        defined = dict.fromkeys(each for r in self.entries.values() for each in r.definitions)
        self.definitions = {each: f"d-{at}" for at, each in enumerate(defined, 1)}
        # For the anchor of each result, those that use it, and the lines at which they do.
        self.uses = defaultdict[str, dict[ExplainedResult, dict[int, None]]](dict)
        for result in self.entries.values():
            self._add_uses(result)

    def _add(self, result: ExplainedResult) -> str:
        """Two files may each have a result of one name. A line's anchor is on its first step."""
        self._counts[result.name] += 1
        times = self._counts[result.name]
        key = f"r-{result.name}" + f"-{times}" * (times > 1)
        self.entries[key], self.ids[result] = result, key
        self._anchors.setdefault((result.name, result.statement), key)
        self._named.setdefault(result.name, key)
        parts: list[Assumption | ExplainedStep] = [*result.assumptions, *result.walk()]
        firsts = {each.line: each for each in reversed(parts)}
        self.ids |= {each: f"{key}-L{line}" for line, each in firsts.items()}
        self._lines[result] = sorted(firsts)
        return key

    def _add_uses(self, result: ExplainedResult) -> None:
        for each in result.depends_on:
            self.uses[self.anchor(each)].setdefault(result, {})
        for step in result.walk():
            for each in step.lemmas:
                self.uses[self.anchor(each)].setdefault(result, {})[step.line] = None

    def anchor(self, entry: _Entry) -> str:
        if isinstance(entry, ExplainedResult):
            return self.ids[entry]
        return self._anchors.get((entry.name, entry.statement), "")

    def mentioned(self, name: str) -> str:
        """The anchor of a name, unless there is none or it could mean two results."""
        return self._named[name] if self._counts[name] == 1 else ""

    def line(self, result: ExplainedResult, line: int) -> str:
        """The anchor of the step that a line belongs to. It is empty outside the result."""
        lines, key = self._lines[result], self.ids[result]
        if not result.line <= line <= max(lines, default=result.line):
            return ""
        after = bisect_right(lines, line)
        return f"{key}-L{lines[after - 1]}" if after else key

    def counterexample(self, result: ExplainedResult) -> str:
        """The anchor of the values that refute a result or, failing that, one of its steps."""
        if result.counterexample:
            return f"{self.ids[result]}-values"
        failed = [each.line for each in result.walk() if each.counterexample]
        return self.line(result, failed[0]) if failed else self.ids[result]

    def faults(self, slip: Slip) -> list[ExplainedResult]:
        placed = [each for each in self.results.values() if each.origin == ("fault", slip.place)]
        return [each for each in placed if each.name in slip.faults]

    def verdicts(self) -> set[str]:
        """Those of all results and steps."""
        results = self.entries.values()
        return {r.verdict for r in results} | {each.verdict for r in results for each in r.walk()}

    def _edges(self) -> list[Arrow]:
        found = [
            Arrow(self.anchor(each), key, kind)
            for key, result in self.results.items()
            for kind, sources in (("uses", result.depends_on), ("repairs", result.repairs))
            for each in sources
        ]
        return [edge for edge in dict.fromkeys(found) if edge.source not in ("", edge.target)]

    def overview(self) -> list[Drawing]:
        few = len(self.results) <= FEW
        edges = [edge for edge in self._edges() if few or edge.source in self.results]
        labels = {key: self.entries[key].name for edge in edges for key in edge[:2]}
        return drawings(labels, edges) if len(edges) <= _MAX_EDGES else []

    def rows(self) -> Iterator[CardRow]:
        """Of all results but those that the paper does not claim."""
        claimed = {key: each for key, each in self.results.items() if not unclaimed(each)}
        repairs = [edge[:2] for edge in self._edges() if edge.kind == "repairs"]
        links = [(a, b) for a, b in repairs if a in claimed and b in claimed]
        repairing = {target for _, target in links}
        for part in components(claimed, links):
            yield CardRow(
                [claimed[key] for key in part if key not in repairing],
                [claimed[key] for key in part if key in repairing],
            )

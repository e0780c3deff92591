"""What a page's script needs to draw a composition: its formula and its terms, as flat lists."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from ...compose.model.pipeline import Formula, Pipeline
from ...compose.model.result import Composition
from ...compose.model.values import as_float
from ...kernel.limits import allowance
from ...kernel.meaning import scope_of
from ...kernel.terms import REAL, Term, make, subterms
from ...notions import Notion
from .sliders import AssumedRanges, Slider, floats_of

_MAX_PAIRS = 20_000  # in all the cases of a witness


class Figure(NamedTuple):
    result: Composition
    data: dict[str, Any]
    sliders: list[Slider]  # in the order of their symbols, which start the list of terms
    sampled: bool  # it has symbols, but no sliders


def _gates(formula: Formula, names: Sequence[str]) -> list[list[Any]]:
    """Each gate after its arguments: its kind, how many it has, and its classifier or its count."""
    index = {name: at for at, name in enumerate(names)}
    pending, found = [formula], []
    while pending:
        part = pending.pop()
        found.append([part.op, len(part.args), index.get(part.name, part.count)])
        pending += part.args
    return found[::-1]


def _symbols(*terms: Term) -> list[Term]:
    return [each for each in subterms(*terms) if each.op == "var" and each.type == REAL]


def _core(term: Term) -> Term:
    """What a written term means. Its variables are then those that nothing binds."""
    if term.core:
        return term
    declarations = [make("declare", each, make(REAL)) for each in _symbols(term)]
    return scope_of(make("fix", *declarations)).meaning(term).value


class _Program:
    """Each term after its arguments, as a number or as an operator and their positions."""

    def __init__(self, starts: dict[Term, float]) -> None:
        self.lines: list[Any] = list(starts.values())
        self.places = {each: at for at, each in enumerate(starts)}

    def add(self, term: Term | None) -> int | None:
        return None if term is None else self._place(_core(term))

    def _place(self, term: Term) -> int:
        if term not in self.places:
            constant = term.type == REAL and not term.mask and not term.loose
            line = as_float(term) if constant else [term.op, *[self._place(a) for a in term.args]]
            self.places[term] = len(self.lines)
            self.lines.append(line)
        return self.places[term]


def _limits(pipeline: Pipeline) -> list[tuple[Term, bool, str]]:
    """Each symbolic distance and delta, which is positive; if it is at most 1 too; what it is."""
    found: dict[tuple[Term, bool], str] = {}
    for name, each in pipeline.classifiers.items():
        found.setdefault((_core(each.distance), each.notion.on_gaps), f"the distance of {name}")
        found.setdefault((_core(each.delta), True), f"the delta of {name}")
    return [(term, capped, role) for (term, capped), role in found.items() if term.mask]


def _starts(
    result: Composition, limits: Sequence[tuple[Term, bool, str]]
) -> tuple[dict[Term, float], list[Slider]]:
    """Each symbol's first value, which is the counterexample's if there is one, and its slider."""
    pipeline = result.pipeline
    terms = [each.distance for each in pipeline.classifiers.values()]
    terms += [each.delta for each in pipeline.classifiers.values()]
    terms += [each for each in (pipeline.claim, pipeline.at) if each]
    symbols = _symbols(*map(_core, terms))
    ranges = AssumedRanges(symbols, [(term, capped) for term, capped, _ in limits])
    known = result.failure.values if result.failure else {}
    exact = {each: known[each.data[0]] for each in symbols if each.data[0] in known}
    starts = ranges.sample(result.possible) | floats_of(exact)
    return starts, ranges.sliders(starts, exact)


def _notion(notion: Notion) -> dict[str, bool]:
    return {"onGaps": notion.on_gaps, "twoSided": notion.two_sided}


def figure_of(result: Composition) -> Figure:
    pipeline, names = result.pipeline, list(result.pipeline.classifiers)
    with allowance(inf):
        limits = _limits(pipeline)
        starts, sliders = _starts(result, limits)
        program = _Program(starts)
        given = pipeline.classifiers.values()
        cases = result.cases[: max(1, _MAX_PAIRS // max(1, len(names)))]
        data = {
            "notion": _notion(pipeline.notion),
            "gates": _gates(pipeline.formula, names),
            "classifiers": [
                {
                    "notion": _notion(each.notion),
                    "distance": program.add(each.distance),
                    "delta": program.add(each.delta),
                    "range": [float(each.low), float(each.high)],
                }
                for each in given
            ],
            "tight": result.tight or result.attained is not None,
            "outline": result.outline,
            "assumed": [[program.add(term), capped, role] for term, capped, role in limits],
            "slides": bool(sliders),
            "infinite": result.infinite,
            "bound": program.add(result.finite_distance),
            "delta": program.add(result.delta_term),
            "claim": program.add(pipeline.claim),
            # Distances in different notions are on different scales, so none is the largest.
            "compared": bool(pipeline.claim or (names[1:] and not pipeline.mixed))
            and result.delta_term is None,
            "cases": [
                [[program.add(each) for each in case.pairs[name]] for name in names]
                for case in cases
                if len(case.pairs) == len(names)
            ],
            "terms": program.lines,
        }
    return Figure(result, data, sliders, sampled=len(starts) > len(sliders))

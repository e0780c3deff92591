"""What a page's script needs to draw a composition: its formula and its terms, as flat lists."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from ...compose.model.pipeline import Formula
from ...compose.model.result import Composition
from ...compose.model.values import as_float
from ...kernel.limits import allowance
from ...kernel.meaning import scope_of
from ...kernel.terms import REAL, Term, make, subterms
from ...notions import Notion

_MAX_SLIDERS = 8
_MAX_PAIRS = 20_000  # in all the cases of a witness
_SAMPLES = (0.3, 0.2, 0.4, 0.25)


class Slider(NamedTuple):
    symbol: Term
    at: int  # in the list of terms
    start: float
    low: float
    high: float


class Figure(NamedTuple):
    result: Composition
    data: dict[str, Any]
    sliders: list[Slider]
    sampled: bool  # its symbols are too many for sliders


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


def _starts(result: Composition) -> dict[Term, float]:
    """Each symbol's first value: that of the counterexample, if there is one."""
    pipeline = result.pipeline
    terms = [each.distance for each in pipeline.classifiers.values()]
    terms += [each.delta for each in pipeline.classifiers.values()]
    terms += [each for each in (pipeline.claim, pipeline.at) if each]
    symbols = _symbols(*map(_core, terms))
    scale = min(1, 4 / max(1, len(symbols)))
    known = result.failure.values if result.failure else {}
    return {
        each: (as_float(known[each.data[0]]) if each.data[0] in known else None)
        or round(scale * _SAMPLES[at % len(_SAMPLES)], 6)
        for at, each in enumerate(symbols)
    }


def _notion(notion: Notion) -> dict[str, bool]:
    return {"onGaps": notion.on_gaps, "twoSided": notion.two_sided}


def figure_of(result: Composition) -> Figure:
    pipeline, names = result.pipeline, list(result.pipeline.classifiers)
    with allowance(inf):
        starts = _starts(result)
        program = _Program(starts)
        given = pipeline.classifiers.values()
        limits = [(each.distance, each.notion.on_gaps) for each in given]
        limits += [(each.delta, True) for each in given]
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
            # A symbolic distance or delta is positive; each says whether it is at most 1 too.
            "assumed": [[program.add(each), capped] for each, capped in limits if _core(each).mask],
            "infinite": result.infinite,
            "bound": program.add(result.finite_distance),
            "delta": program.add(result.delta_term),
            "claim": program.add(pipeline.claim),
            "cases": [
                [[program.add(each) for each in case.pairs[name]] for name in names]
                for case in cases
                if len(case.pairs) == len(names)
            ],
            "terms": program.lines,
        }
        capped = set(_symbols(*[_core(each) for each, at_most_one in limits if at_most_one]))
    sliders = [
        Slider(symbol, at, start, min(0.01, start), max(1 if symbol in capped else 2, start))
        for at, (symbol, start) in enumerate(starts.items())
    ]
    sampled = len(sliders) > _MAX_SLIDERS
    return Figure(result, data, [] if sampled else sliders, sampled)

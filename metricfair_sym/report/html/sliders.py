"""Where the symbols of a drawing start, and how far each can slide, within what is assumed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import floor, log10
from sys import float_info
from typing import Any, NamedTuple

import numpy

from ...compose.model.values import as_float, as_text
from ...kernel.terms import Term, subterms
from ...terms.floats import Floats

_MAX_SLIDERS = 8
_SAMPLES = (0.3, 0.2, 0.4, 0.25)
_NOISE = 1e-12  # as in geometry.js
_STRIDES, _REFINEMENTS = 32, 8  # of the search for the end of a range
_MAX_TYPED = 10  # characters of an exact value that a box shows


class Slider(NamedTuple):
    symbol: Term
    start: float
    typed: str  # the start, as the box beside the slider shows it
    low: float
    high: float
    places: int  # the decimal places of a value that is reached by sliding

    @property
    def name(self) -> str:
        return str(self.symbol.data[0])


class AssumedRanges:
    """The values of the symbols at which some terms are positive, and some are at most 1 too."""

    def __init__(self, symbols: Sequence[Term], limits: Sequence[tuple[Term, bool]]) -> None:
        self.symbols = symbols
        self.limits = list(dict.fromkeys([*limits, *[(each, False) for each in symbols]]))

    def _hold(self, point: Mapping[Term, Any]) -> Any:
        """A value may be an array, and then so is the answer."""
        floats = Floats({x: numpy.asarray(value, float) for x, value in point.items()})
        inside: Any = True
        with numpy.errstate(all="ignore"):
            for term, capped in self.limits:
                value = floats.value(term)
                inside = inside & (value > 0) & ((value <= 1 + _NOISE) | (not capped))
        return inside

    def _end(self, point: Mapping[Term, float], symbol: Term, furthest: float) -> float:
        """How far one symbol can move towards `furthest` while the others stay."""
        reached = point[symbol]
        for _ in range(_REFINEMENTS):
            values = numpy.linspace(reached, furthest, _STRIDES + 1)
            outside = numpy.flatnonzero(~self._hold({**point, symbol: values})[1:])
            if not outside.size:
                return furthest
            reached, furthest = values[outside[0] : outside[0] + 2].tolist()
        return reached

    def _ends(self, point: Mapping[Term, float], symbol: Term) -> tuple[float, float, int]:
        """Round numbers, and their decimal places, which cut the range in 100 steps or more."""
        start = point[symbol]
        low, high = [
            self._end(point, symbol, each) for each in (0, max(2, min(2 * start, float_info.max)))
        ]
        places = 2 - floor(log10(high - low or 1) + 0.001)

        def rounded(end: float, inward: int) -> float:
            near = [round(end + steps * inward * 10.0**-places, places) for steps in (0, 1)]
            return next((each for each in near if self._hold({**point, symbol: each})), start)

        return min(start, rounded(low, 1)), max(start, rounded(high, -1)), places

    def sample(self, possible: Mapping[Term, Term]) -> dict[Term, float]:
        """Small round values if those will do, or else the middle of the ranges at `possible`."""
        scale = min(1, 4 / max(1, len(self.symbols)))
        samples = [scale * _SAMPLES[at % len(_SAMPLES)] for at in range(len(self.symbols))]
        point = {x: float(f"{each:.2g}") for x, each in zip(self.symbols, samples, strict=True)}
        if self._hold(point):
            return point
        tied = set(subterms(*[term for term, _ in self.limits if term.op != "var"]))
        moved = floats_of({x: value for x, value in possible.items() if x in tied})
        point |= moved
        for symbol in list(moved)[:_MAX_SLIDERS]:
            low, high, places = self._ends(point, symbol)
            middle = point | {symbol: round(low / 2 + high / 2, places)}
            point = middle if self._hold(middle) else point
        return point

    def sliders(self, point: Mapping[Term, float], exact: Mapping[Term, Term]) -> list[Slider]:
        """There are none for many symbols, or if rounding has taken the point out of range."""
        if len(self.symbols) > _MAX_SLIDERS or not self._hold(point):
            return []
        return [self._slider(point, each, exact.get(each)) for each in self.symbols]

    def _slider(self, point: Mapping[Term, float], symbol: Term, exact: Term | None) -> Slider:
        typed = as_text(exact) if exact and exact.op == "num" else ""
        if not 0 < len(typed) <= _MAX_TYPED:
            typed = f"{point[symbol]:.10g}"
        return Slider(symbol, point[symbol], typed, *self._ends(point, symbol))


def floats_of(values: Mapping[Term, Term]) -> dict[Term, float]:
    """Those that a float can hold."""
    return {symbol: number for symbol, each in values.items() if (number := as_float(each))}

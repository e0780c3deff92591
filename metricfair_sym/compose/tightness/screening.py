"""A look at a witness in floating point, which saves working out one that falls short."""

from __future__ import annotations

from collections.abc import Sequence

import numpy

from ...terms.floats import Floats
from ..model.result import Case
from ..proving.derivation import OutOfReach
from ..proving.problem import PipelineProblem


def screen_witness(problem: PipelineProblem, cases: Sequence[Case]) -> None:
    """Give up on cases that, at one sample of the symbols, clearly need less than they should."""
    symbols = problem.setting.symbols
    floats = Floats({x: numpy.float64(0.1 + 0.01 * (at % 29)) for at, x in enumerate(symbols)})
    if not all(floats.margin(each) >= 0 for each in problem.setting.assumptions):
        return
    for distance, pairs in cases[:3]:
        sides = problem.sides(*problem.at(pairs))
        chances = numpy.array([[floats.value(each) for each in side] for side in sides])
        with numpy.errstate(all="ignore"):
            scale = chances if problem.notion.on_gaps else numpy.log(chances)
            needed = abs(scale[:, 0] - scale[:, 1]).max()
        if distance is not None and needed < 0.99 * floats.value(distance) - 1e-6:
            raise OutOfReach("no probabilities were found that attain the bound")

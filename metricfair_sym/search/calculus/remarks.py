"""What to tell the user of the place where the calculus stopped."""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy

from ...kernel.logic import negate
from ...kernel.printing import show
from ...kernel.terms import ZERO, Term, conjunction, make, subterms
from ...terms.floats import Floats
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ..core.context import Context
from ..counterexamples.points import solutions
from .region import Region

REMARK = "the calculus"  # its key among the remarks of a search
_MAX_SHOWN = 200


def _shown(term: Term) -> str:
    text = show(term).replace("#", "")
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."


def is_dead_end(context: Context, region: Region, goal: Term) -> bool:
    """Whether a goal is false, or takes the log of 0, where no sample lies, as on an edge."""
    quick = replace(context.only([]), effort=0)
    poles = [make("eq", each.args[0], ZERO) for each in subterms(goal) if each.op == "log"]
    return any(
        next(solutions(quick, conjunction([*region.facts, fault])), None) is not None
        for fault in (*poles, negate(goal))
    )


def where_stuck(region: Region, goal: Term, *, derived: bool) -> str:
    """The sign that was not found, the sample nearest to breaking it, and what might help."""
    floats, variables = Floats(region.points), unknowns_in(goal)
    with numpy.errstate(all="ignore"):
        room = floats.value(goal.args[1]) / floats.magnitude(goal.args[1])
    tightest = numpy.argmin(numpy.nan_to_num(room, nan=inf))
    point = ", ".join(f"{_shown(x)} = {region.points[x][tightest]:.3g}" for x in variables)
    facts = " and ".join(_shown(fact) for fact in [*filter(is_comparison, region.facts)][:6])
    bounded = all(inf not in map(abs, region.box[x]) for x in variables)
    return (
        f"The calculus did not find the sign of {_shown(goal.args[1])}"
        f"{', which one attempt led to,' if derived else ''}"
        f"{f' where {facts}' if facts else ''}: it found no point from which that only rises, and "
        f"{'bisection did not close' if bounded else 'the range is too wide to bisect'}. "
        f"It is tightest near {point}, so try a case split there, or a bound on one exp or log "
        "as a step"
    )

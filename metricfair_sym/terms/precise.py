"""A formula at one point, to many digits, for what is too fine for floating point."""

from __future__ import annotations

from collections.abc import Mapping

from ..kernel.intervals import Enclosures
from ..kernel.limits import Rejected
from ..kernel.terms import Number, Term, num, substitute
from .evaluate import Evaluator
from .floats import Floats
from .literals import unfolded

_DIGITS = 70


def seems_at(formula: Term, point: Mapping[Term, Number]) -> bool:
    """Whether a literal holds, if two sides that agree to all the digits are taken to be equal."""
    enclosures = Enclosures(_DIGITS, {x: (value, value) for x, value in point.items()})

    def holds(part: Term) -> bool:
        atom = part.args[0] if part.op == "not" else part
        if atom.op in ("and", "or", "implies"):
            return all(any(map(holds, each)) for each in unfolded(part))
        if atom.op not in ("le", "lt", "eq"):
            return exactly(part)
        try:
            left, right = map(enclosures.of, atom.args)
        except Rejected:
            return exactly(part)
        below, above = left[1] < right[0], right[1] < left[0]
        return {"le": not above, "lt": below, "eq": not (below or above)}[atom.op] == (part is atom)

    def exactly(part: Term) -> bool:
        closed = substitute(part, {x: num(value) for x, value in point.items()})
        truth = Evaluator().truth(closed)
        return bool(Floats({}).margin(closed) >= 0) if truth is None else truth

    try:
        return holds(formula)
    except Rejected:
        return False

"""What the shape of a goal says of the methods that may apply. No solver is loaded here."""

from __future__ import annotations

from ...kernel.terms import Term
from ...terms.evaluate import exact
from ...terms.literals import is_comparison
from ...terms.memo import memoized
from ...terms.parts import unknowns_in
from ..core.context import Context

MAX_UNKNOWNS = 5
_DEGREES = range(4, 121)  # below them, the products of the facts are as quick


@memoized(20_000)
def degrees_of(term: Term) -> tuple[int, int] | None:
    """Bounds on the degrees of the numerator and the denominator, if it is a rational function."""
    if term.op in ("num", "var"):
        return int(term.op == "var"), 0
    if term.op not in ("add", "sub", "neg", "mul", "div", "pow"):
        return None
    parts = []
    for arg in term.args:
        if (part := degrees_of(arg)) is None:
            return None
        parts.append(part)
    top, bottom = parts[0]
    if term.op == "pow":
        power = None if term.args[1].mask else exact(term.args[1])
        if power is None or power.denominator > 1:
            return None
        n = power.numerator
        return (top * n, bottom * n) if n >= 0 else (-bottom * n, -top * n)
    for a, b in parts[1:]:
        if term.op in ("add", "sub"):
            top, bottom = max(top + b, bottom + a), bottom + b
        else:
            top, bottom = (top + a, bottom + b) if term.op == "mul" else (top + b, bottom + a)
    return top, bottom


def is_rational(formula: Term) -> bool:
    return is_comparison(formula) and all(map(degrees_of, formula.args))


def is_of_high_degree(context: Context, goal: Term) -> bool:
    if context.side or context.method or goal.op == "eq" or not is_rational(goal):
        return False
    (a, b), (c, d) = [degrees_of(side) or (0, 0) for side in goal.args]
    unknowns = len(unknowns_in(goal))
    return 1 < unknowns <= MAX_UNKNOWNS and max(a + d, b + c) in _DEGREES

"""What the shape of a goal says of the methods that may apply. No solver is loaded here."""

from __future__ import annotations

from ...kernel.terms import Term, subterms
from ...terms.evaluate import exact
from ...terms.literals import is_comparison
from ...terms.memo import memoized
from ...terms.parts import unknowns_in
from ..core.context import Context

MAX_UNKNOWNS = 5
MIN_FRACTIONS = 4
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


def is_low_polynomial(comparison: Term) -> bool:
    """Whether its degree is low and its unknowns are few, so that products decide it at once."""
    degrees = list(map(degrees_of, comparison.args))
    low = all(each and each[0] < _DEGREES.start and not each[1] for each in degrees)
    return low and len(unknowns_in(comparison)) <= MAX_UNKNOWNS


def is_of_high_degree(context: Context, goal: Term) -> bool:
    if context.side or context.method or goal.op == "eq" or not is_rational(goal):
        return False
    (a, b), (c, d) = [degrees_of(side) or (0, 0) for side in goal.args]
    unknowns = len(unknowns_in(goal))
    return 1 < unknowns <= MAX_UNKNOWNS and max(a + d, b + c) in _DEGREES


def _open_parts(context: Context, goal: Term) -> list[Term]:
    """The parts with variables, of an inequality between real expressions that is no side goal."""
    if context.side or context.method or context.depth < 1 or goal.op not in ("le", "lt"):
        return []
    parts = [each for each in subterms(goal) if each.mask]
    return [] if any(each.op in ("app", "lam", "if") for each in parts) else parts


def has_fractions(context: Context, goal: Term) -> bool:
    below = {t.args[1] for t in _open_parts(context, goal) if t.op == "div" and t.args[1].mask}
    return len(below) >= MIN_FRACTIONS and is_rational(goal)


def has_many_powers(context: Context, goal: Term) -> bool:
    """In fewer variables, or of a lower degree, algebra does without exp and log."""
    parts = _open_parts(context, goal) if context.calculus else []
    if sum(each.op == "var" for each in parts) < 4 or any(t.op in ("exp", "log") for t in parts):
        return False
    degrees = [degrees_of(side) for side in goal.args]
    return any(each is None or max(each) > 4 for each in degrees)


def has_many_terms(context: Context, goal: Term) -> bool:
    """The first pass is for claims that are too large for the other methods to decline quickly."""
    unknowns = sum(each.op == "var" for each in _open_parts(context, goal))
    if unknowns < 2 or not context.calculus:
        return False
    degrees = [degrees_of(side) for side in goal.args]
    curved = any(each is None or each[1] or each[0] > 1 for each in degrees)
    return context.effort >= 1 or (unknowns > 3 and curved) or (unknowns > 2 and None in degrees)

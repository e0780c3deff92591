"""What the shape of a goal says of the methods that may apply. No solver is loaded here."""

from __future__ import annotations

from ...kernel.terms import Term, subterms
from ...terms.algebraic import degrees_of, index_of, is_algebraic, is_rational, varying_roots
from ...terms.nests import operands
from ...terms.parts import unknowns_in
from .context import Context

MAX_UNKNOWNS = 5
MIN_FRACTIONS = 4
_DEGREES = range(4, 121)  # below them, the products of the facts are as quick
_MAX_ROOTS = 9
_MAX_INDEX = 6
_MAX_SIZE = 300  # of a goal with roots, in distinct parts
_MANY_ROOTS, _LARGE = 3, 24  # a goal with less of both is often settled at once, by squaring


def _is_open(context: Context, goal: Term) -> bool:
    """Whether it is an inequality for which any method may be tried."""
    return goal.op in ("le", "lt") and not (context.side or context.method)


def is_low_polynomial(comparison: Term) -> bool:
    """Whether its degree is low and its unknowns are few, so that products decide it at once."""
    degrees = list(map(degrees_of, comparison.args))
    low = all(each and each[0] < _DEGREES.start and not each[1] for each in degrees)
    return low and len(unknowns_in(comparison)) <= MAX_UNKNOWNS


def is_of_high_degree(context: Context, goal: Term) -> bool:
    if not (_is_open(context, goal) and is_rational(goal)):
        return False
    (a, b), (c, d) = [degrees_of(side) or (0, 0) for side in goal.args]
    unknowns = len(unknowns_in(goal))
    return 1 < unknowns <= MAX_UNKNOWNS and max(a + d, b + c) in _DEGREES


def _open_parts(context: Context, goal: Term) -> list[Term]:
    """The parts with variables, of an inequality between real expressions that is no side goal."""
    if context.depth < 1 or not _is_open(context, goal):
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


def extremes_in(goal: Term) -> list[Term]:
    """The maxima and minima of three or more terms, but for those within another."""
    found = [t for t in subterms(goal) if t.op in ("max", "min") and list(operands(t, t.op))[2:]]
    inner = set(subterms(*[arg for each in found for arg in each.args]))
    return [each for each in found if each not in inner]


def has_extremes(context: Context, goal: Term) -> bool:
    return _is_open(context, goal) and bool(varying_roots(goal) and extremes_in(goal))


def has_radicals(context: Context, goal: Term) -> bool:
    if not _is_open(context, goal):
        return False
    roots = varying_roots(goal)
    size = len(subterms(goal))
    return (
        0 < len(roots) <= _MAX_ROOTS
        and (context.effort > 0 or len(roots) >= _MANY_ROOTS or size >= _LARGE)
        and size <= _MAX_SIZE
        and 1 < len(unknowns_in(goal)) <= MAX_UNKNOWNS
        and is_algebraic(goal)
        and index_of(goal) <= _MAX_INDEX
    )

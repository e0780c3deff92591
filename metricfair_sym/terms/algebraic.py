"""Which terms are rational or algebraic functions, with their degrees and their roots."""

from __future__ import annotations

from math import lcm

from ..kernel.terms import Term, subterms
from .literals import is_comparison
from .memo import memoized
from .pieces import exponent_of
from .polynomials import magnitude

_ARITHMETIC = ("num", "var", "add", "sub", "neg", "mul", "div")
_MAX_EXPONENT = 12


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
        power = exponent_of(term)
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


def roots_in(*terms: Term) -> list[Term]:
    return [each for each in subterms(*terms) if (exponent_of(each) or 1).denominator > 1]


def varying_roots(term: Term) -> list[Term]:
    return [root for root in roots_in(term) if root.mask]


def index_of(*terms: Term) -> int:
    """The least power that rids each of these radicals of its roots."""
    return lcm(*[(exponent_of(root) or 1).denominator for root in roots_in(*terms)])


def is_algebraic(comparison: Term) -> bool:
    """Whether it has only arithmetic, small powers and roots."""
    return all(
        each.op in _ARITHMETIC or 0 < magnitude(exponent_of(each) or 0) <= _MAX_EXPONENT
        for each in subterms(*comparison.args)
    )

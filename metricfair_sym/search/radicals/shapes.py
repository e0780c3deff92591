"""A comparison as a sum, in which a *radical* is a product of roots and rational functions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from ...kernel.limits import require
from ...kernel.polynomials import Monomial, Polynomial, Ring
from ...kernel.terms import Number, Term, make, num, subterms
from ...terms.evaluate import exact
from ...terms.literals import is_comparison
from ...terms.nests import nested, operands
from ...terms.parts import unknowns_in
from ...terms.polynomials import magnitude, term_of
from ..core.context import Context

_MAX_VARIABLES = 5
_MAX_ROOTS = 9
_MAX_SIZE = 300  # of a goal, in distinct parts
_MANY_ROOTS, _LARGE = 3, 24  # a goal with less of both is often settled at once, by squaring
_MAX_SUMMANDS = 40
_ARITHMETIC = ("num", "var", "add", "sub", "neg", "mul", "div")
_MAX_EXPONENT = 12
_MAX_INDEX = 6


def exponent_of(term: Term) -> Number | None:
    """That of a square root, or of a power with a numeral for it."""
    if term.op == "pow":
        return None if term.args[1].mask else exact(term.args[1])
    return Fraction(1, 2) if term.op == "sqrt" else None


def roots_in(*terms: Term) -> list[Term]:
    return [each for each in subterms(*terms) if (exponent_of(each) or 1).denominator > 1]


def varying_roots(term: Term) -> list[Term]:
    return [root for root in roots_in(term) if root.mask]


def is_algebraic(comparison: Term) -> bool:
    """Whether it has only arithmetic, small powers and roots."""
    return all(
        each.op in _ARITHMETIC or 0 < magnitude(exponent_of(each) or 0) <= _MAX_EXPONENT
        for each in subterms(*comparison.args)
    )


def algebraic_facts(context: Context, goal: Term) -> list[Term]:
    """Those in the goal's variables alone."""
    variables = set(unknowns_in(goal))
    return [
        fact
        for fact in context.facts
        if is_comparison(fact) and is_algebraic(fact) and variables.issuperset(unknowns_in(fact))
    ]


def extremes_in(goal: Term) -> list[Term]:
    """The maxima and minima of three or more terms, but for those within another."""
    found = [t for t in subterms(goal) if t.op in ("max", "min") and list(operands(t, t.op))[2:]]
    inner = set(subterms(*[arg for each in found for arg in each.args]))
    return [each for each in found if each not in inner]


def has_extremes(context: Context, goal: Term) -> bool:
    if context.side or context.method or goal.op not in ("le", "lt"):
        return False
    return bool(extremes_in(goal) and varying_roots(goal))


def has_radicals(context: Context, goal: Term) -> bool:
    if context.side or context.method or goal.op not in ("le", "lt"):
        return False
    roots = varying_roots(goal)
    size = len(subterms(goal))
    return (
        0 < len(roots) <= _MAX_ROOTS
        and (context.effort > 0 or len(roots) >= _MANY_ROOTS or size >= _LARGE)
        and size <= _MAX_SIZE
        and 1 < len(unknowns_in(goal)) <= _MAX_VARIABLES
        and is_algebraic(goal)
        and index_of(goal) <= _MAX_INDEX
    )


def _is_product(term: Term) -> bool:
    if term.op in ("add", "sub"):
        return not roots_in(term)
    return (exponent_of(term) or 1).denominator > 1 or all(map(_is_product, term.args))


def radicals_in(term: Term) -> list[Term]:
    """The largest ones."""
    if not roots_in(term):
        return []
    return [term] if _is_product(term) else [r for arg in term.args for r in radicals_in(arg)]


def summands_of(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    """With their signs. A product is multiplied out only where a factor is a sum of roots."""
    if term.op == "neg":
        return summands_of(term.args[0], -sign)
    if _is_product(term):
        return [(sign, term)]
    first, second = term.args
    if term.op in ("add", "sub"):
        return summands_of(first, sign) + summands_of(second, sign if term.op == "add" else -sign)
    if term.op == "div":
        return [(s, make("div", each, second)) for s, each in summands_of(first, sign)]
    if term.op == "pow" and exponent_of(term) == 2:
        return summands_of(make("mul", first, first), sign)
    if term.op == "mul":
        pairs = [(a, b) for a in summands_of(first, sign) for b in summands_of(second)]
        require(len(pairs) <= _MAX_SUMMANDS, "there are too many roots")
        return [(s * t, make("mul", a, b)) for (s, a), (t, b) in pairs]
    return [(sign, term)]


def by_signs(term: Term) -> list[tuple[int, Term]]:
    """Multiplied out, with the positive and the negative coefficients of each root gathered."""
    ring, groups = Ring(), defaultdict[tuple[int, Monomial], Polynomial](dict)
    for monomial, c in ring.polynomial(term).items():
        outer = tuple(atom for atom in monomial if ring.atoms[atom].op != "var")
        inner = tuple(atom for atom in monomial if atom not in outer)
        groups[1 if c > 0 else -1, outer][inner] = magnitude(c)
    return [
        (sign, make("mul", term_of(ring, factor), term_of(ring, {outer: 1})))
        for (sign, outer), factor in groups.items()
    ]


def signed_sum(parts: Sequence[tuple[int, Term]]) -> Term:
    return nested("add", [t if sign > 0 else make("neg", t) for sign, t in parts] or [num(0)])


def index_of(*terms: Term) -> int:
    """The least power that rids each of these radicals of its roots."""
    return lcm(*[(exponent_of(root) or 1).denominator for root in roots_in(*terms)])

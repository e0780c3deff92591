"""A comparison as a sum, in which a *radical* is a product of roots and rational functions."""

from __future__ import annotations

from collections import defaultdict

from ...kernel.limits import require
from ...kernel.polynomials import Monomial, Polynomial, Ring
from ...kernel.terms import Term, make
from ...terms.algebraic import roots_in
from ...terms.pieces import Signed, exponent_of
from ...terms.polynomials import magnitude, term_of

_MAX_SUMMANDS = 40


def _is_product(term: Term) -> bool:
    if term.op in ("add", "sub"):
        return not roots_in(term)
    return (exponent_of(term) or 1).denominator > 1 or all(map(_is_product, term.args))


def radicals_in(term: Term) -> list[Term]:
    """The largest ones."""
    if not roots_in(term):
        return []
    return [term] if _is_product(term) else [r for arg in term.args for r in radicals_in(arg)]


def summands_of(term: Term, sign: int = 1) -> list[Signed]:
    """With their signs. A product is multiplied out only where a factor is a sum of roots."""
    if term.op == "neg":
        return summands_of(term.args[0], -sign)
    if _is_product(term):
        return [(term, sign)]
    first, second = term.args
    if term.op in ("add", "sub"):
        return summands_of(first, sign) + summands_of(second, sign if term.op == "add" else -sign)
    if term.op == "div":
        return [(make("div", each, second), s) for each, s in summands_of(first, sign)]
    if term.op == "pow" and exponent_of(term) == 2:
        return summands_of(make("mul", first, first), sign)
    if term.op == "mul":
        pairs = [(a, b) for a in summands_of(first, sign) for b in summands_of(second)]
        require(len(pairs) <= _MAX_SUMMANDS, "there are too many roots")
        return [(make("mul", a, b), s * t) for (a, s), (b, t) in pairs]
    return [(term, sign)]


def by_signs(term: Term) -> list[Signed]:
    """Multiplied out, with the positive and the negative coefficients of each root gathered."""
    ring, groups = Ring(), defaultdict[tuple[int, Monomial], Polynomial](dict)
    for monomial, c in ring.polynomial(term).items():
        outer = tuple(atom for atom in monomial if ring.atoms[atom].op != "var")
        inner = tuple(atom for atom in monomial if atom not in outer)
        groups[1 if c > 0 else -1, outer][inner] = magnitude(c)
    return [
        (make("mul", term_of(ring, factor), term_of(ring, {outer: 1})), sign)
        for (sign, outer), factor in groups.items()
    ]

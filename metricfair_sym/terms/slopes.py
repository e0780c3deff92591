"""Derivatives of terms, for guiding a search."""

from ..kernel.calculus import derivative
from ..kernel.terms import Term, apply, lam


def slope(term: Term, x: Term) -> Term:
    return apply(derivative(lam(x, term))[0], x)

"""Finding and replacing the parts of a core term."""

from __future__ import annotations

from collections.abc import Mapping

from ..kernel.terms import REAL, Term, apply, lam, make, subterms, transform, var
from ..kernel.theorems import plain_sort

MANY = 10  # unknowns, from which random values and general methods begin to fail


def swap(term: Term, old: Term, new: Term) -> Term:
    """Replace every occurrence of a closed subterm."""
    return transform(term, lambda t, _: new if t is old else t if t.depth <= old.depth else None)


def swap_all(term: Term, new: Mapping[Term, Term]) -> Term:
    """Replace several closed subterms at once, the outermost first."""
    return transform(term, lambda part, _: new.get(part))


def context_of(term: Term, part: Term) -> Term:
    """The function that gives `term` at `part`."""
    hole = var("#hole", part.type)
    return lam(hole, swap(term, part, hole))


def as_written(term: Term, level: int = 0) -> Term:
    """A value as a statement would write it."""
    if term.op == "lam":
        letters = "uvw" if term.data == "individual" else "xyz"
        variable = var(letters[level % 3] + "'" * (level // 3), term.data)
        declaration = make("declare", variable, plain_sort(term.data))
        return make("fun", declaration, as_written(apply(term, variable), level + 1))
    if term.op == "zero":
        return make("root", as_written(term.args[2]), *term.args[:2])
    return make(term.op, *[as_written(arg, level) for arg in term.args], data=term.data)


def unknowns_in(*terms: Term) -> list[Term]:
    return [each for each in subterms(*terms) if each.op == "var" and each.type == REAL]


def spine(term: Term) -> tuple[Term, list[Term]]:
    """The head of an application, and its arguments."""
    arguments: list[Term] = []
    while term.op == "app":
        term, arguments = term.args[0], [term.args[1], *arguments]
    return term, arguments

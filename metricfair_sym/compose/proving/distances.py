"""Bounds built by sums, unions and maxima, with the sets of classifiers that attain them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Term, make, num, subterms
from ...terms.nests import nested, operands
from ...terms.polynomials import expanded
from .side_conditions import Proof
from .support import Support

MAX_CASES = 200
_SMALL = 12  # the depth up to which terms are compared and multiplied out
_MAX_COLLECTED = 200_000  # sums times their other parts, which is the work of collecting them
MAX_SPLITS = 6  # maxima in a comparison; each doubles its work


class Value(NamedTuple):
    """A set of classifiers is a number with one bit for each.

    The term is the largest of the `cases`. If they are more than the limit, only the first is
    sure to be there. `support` says how it comes from the classifiers' distances.
    """

    term: Term
    cases: tuple[int, ...] = (0,)
    support: Support = Support()


def _too_many(case: int) -> tuple[int, ...]:
    return (case,) * (MAX_CASES + 1)


def _support(term: Term, *values: Value, rivals: bool = False) -> Support:
    return Support(term, tuple([each.support for each in values]), rivals)


def _joined(term: Term, first: Value, second: Value) -> Value:
    if len(first.cases) * len(second.cases) > MAX_CASES:
        cases = _too_many(first.cases[0] | second.cases[0])
    else:
        cases = tuple([a | b for a in first.cases for b in second.cases])
    return Value(term, cases, _support(term, first, second))


def _worked_out(term: Term) -> Term:
    return term if term.mask or term.depth > _SMALL else expanded(term)


def distance_sum(first: Value, second: Value) -> Value:
    a, b = first.term, second.term
    term = b if a is ZERO else a if b is ZERO else _worked_out(make("add", a, b))
    return _joined(term, first, second)


def complement(proof: Proof, term: Term) -> Term:
    if term.op == "sub" and term.args[0] is ONE:
        proof.use("complement_twice", term.args[1])
        return term.args[1]
    return num(1 - term.data) if term.op == "num" else make("sub", ONE, term)


def plain_product(proof: Proof, x: Term, y: Term) -> Term:
    """Not multiplied out, as each factor would double its length."""
    if x.op == y.op == "num":
        return num(x.data * y.data)
    if {x, y} & {ZERO, ONE}:
        proof.use("plain_products", y if x in (ZERO, ONE) else x)
        return ZERO if ZERO in (x, y) else y if x is ONE else x
    return make("mul", x, y)


def union(proof: Proof, first: Value, second: Value) -> tuple[Term, Term, Value]:
    """The two complements, and 1 less their product."""
    x, y = complement(proof, first.term), complement(proof, second.term)
    z = plain_product(proof, x, y)
    term = complement(proof, z)
    if not x.op == y.op == "num" and z is not make("mul", x, y):
        proof.use("complement_equal", term, z, make("mul", x, y))
    value = _joined(term, first, second)
    if certain := [each for each in (first, second) if each.term is ONE]:
        value = value._replace(support=_support(term, *certain))
    return x, y, value


def _few_cases(a: Term, b: Term) -> bool:
    if max(a.depth, b.depth) > _SMALL:
        return False
    return [each.op for each in subterms(a, b)].count("max") <= MAX_SPLITS


def at_most(proof: Proof, a: Term, b: Term) -> bool:
    """Whether it is quick to establish that `a <= b`."""
    if a.op == b.op == "num":
        return bool(a.data <= b.data)
    related = not a.mask & ~b.mask and (not b.mask or _few_cases(a, b))
    return a is b or (related and proof.holds(make("le", a, b)))


def larger(proof: Proof, first: Value, second: Value) -> Value:
    a, b = first.term, second.term
    above, below = at_most(proof, b, a), at_most(proof, a, b)
    if above or below:
        kept, tie = first if above else second, above and below
        if not (tie or kept.term.mask):
            return kept
        # A smaller term in the symbols may still tie at some of their values.
        return kept._replace(support=_support(kept.term, first, second, rivals=not tie))
    many = max(len(first.cases), len(second.cases)) > MAX_CASES
    cases = _too_many(first.cases[0]) if many else tuple(dict.fromkeys(first.cases + second.cases))
    term = make("max", a, b)
    return Value(term, cases, _support(term, first, second, rivals=True))


def excess(u: Term, v: Term, at: Term | None) -> Term:
    """The delta that two probabilities need at a distance, or with no distance their gap."""
    return make("sub", u, v if at is None else make("mul", make("exp", at), v))


def largest(terms: Iterable[Term]) -> Term:
    return nested("max", terms)


def _collected(proof: Proof, term: Term) -> Term:
    parts = subterms(term)
    sums = [each.op for each in parts].count("add")
    if sums * (len(parts) - sums) > _MAX_COLLECTED:
        return term
    short = expanded(term)
    return short if proof.holds(make("le", term, short)) else term


def simplified_bound(proof: Proof, term: Term) -> Term:
    """A sum of constants with like terms collected, or a maximum without the terms that others
    exceed, if it is short."""
    if not term.mask and term.op == "add" and term.depth > 2:
        return _collected(proof, term)
    rivals = list(dict.fromkeys(operands(term, "max")))
    kept = list(rivals)
    if len(kept) > MAX_CASES // 4 or term.depth > _SMALL:
        return term
    for each in kept[::-1]:
        if True in [at_most(proof, each, other) for other in kept if other is not each]:
            kept.remove(each)
    short = largest(kept)
    return short if kept != rivals and proof.holds(make("le", term, short)) else term

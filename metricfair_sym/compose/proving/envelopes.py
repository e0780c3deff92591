"""Comparing a claim with a nest of sums and maxima that has too many cases to go through."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from functools import cache

from ...kernel.polynomials import Ring
from ...kernel.terms import ZERO, Term, make, num, subterms
from ...terms.nests import nested
from .derivation import OutOfReach
from .side_conditions import Proof


def _sum(counts: Counter[Term]) -> Term:
    terms = [each if n == 1 else make("mul", num(n), each) for each, n in counts.items()]
    return nested("add", terms) if terms else ZERO


def _envelope(proof: Proof, bound: Term) -> Term:
    """Establish that the bound is at most a sum that has each distance as often as any case."""
    found: dict[Term, Counter[Term]] = {}

    def above(term: Term) -> Counter[Term]:
        if term in found:
            return found[term]
        if term.op not in ("add", "max"):
            proof.use("itself", term)
            return Counter([term])
        first, second = map(above, term.args)
        found[term] = counts = first + second if term.op == "add" else first | second
        proof.use(f"{term.op}_below", *term.args, _sum(first), _sum(second), _sum(counts))
        return counts

    return _sum(above(bound))


class _Matching:
    """For two nests that differ in their order and brackets, or in further options of a maximum."""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.ring = proof, Ring()
        self.below, self.symbols = cache(self._below), cache(self._symbols)

    def _symbols(self, term: Term) -> frozenset[Term]:
        return frozenset([term] if term.op == "var" else []).union(*map(self.symbols, term.args))

    def _below(self, low: Term, high: Term) -> bool:
        proof = self.proof
        proof.resources.tick()
        if not self.symbols(low) <= self.symbols(high):
            return False
        if low is high:
            proof.use("itself", low)
        elif low.op == "max":
            if False not in [self.below(each, high) for each in low.args]:
                proof.use("max_below", *low.args, high, high, high)
        elif high.op == "max":
            for each in high.args:
                if self.below(low, each):
                    facts = [make("le", low, each), proof.use("below_max", *high.args, low)]
                    proof.derive(make("le", low, high), [], facts)
                    break
        else:
            raised = self._raised(low, [each for each in _summands(high) if each.op == "max"])
            if self.ring.key(raised) == self.ring.key(high):
                proof.use("below_equal", low, raised, high)
        return make("le", low, high) in proof

    def _raised(self, term: Term, maxima: list[Term]) -> Term:
        """A sum with one of these in place of each summand that is below it."""
        if term.op == "add":
            raised = make("add", *[self._raised(each, maxima) for each in term.args])
            self.proof.use("add_below", *term.args, *raised.args, raised)
            return raised
        self.proof.use("itself", term)
        options = maxima if term.op == "max" else []
        return next((each for each in options if self.below(term, each)), term)


def _summands(term: Term) -> list[Term]:
    return [x for each in term.args for x in _summands(each)] if term.op == "add" else [term]


def without_cases(proof: Proof, low: Term, high: Term) -> bool:
    """Whether `low <= high` is established."""
    with suppress(OutOfReach):
        if "max" in [each.op for each in subterms(high)]:
            _Matching(proof).below(low, high)
        elif proof.holds(make("le", top := _envelope(proof, low), high)):
            proof.use("in_order", low, top, high)
    return make("le", low, high) in proof

"""Ranges of whole numbers, and lemmas whose premise is about each index of one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, ONE, REAL, Term, apply, lam, make, occurs, subterms
from ...tactics.steps import generalized
from ...terms.literals import body_at, is_universal
from ...terms.memo import memoized
from ...terms.polynomials import atoms_of
from ..core.context import Context, Prover


class Range(NamedTuple):
    low: Term
    high: Term

    @property
    def length(self) -> Term:
        if self.low is ONE:
            return self.high
        return make("add", make("sub", self.high, self.low), ONE)

    def sum(self, index: Term, term: Term) -> Term:
        return make("sum", *self, lam(index, term))

    def has(self, i: Term) -> Term:
        return make("and", make("whole", i), make("le", self.low, i), make("le", i, self.high))

    def every(self, index: Term, formula: Term) -> Term:
        return make("forall", lam(index, make("implies", self.has(index), formula)))

    def enter(self, context: Context) -> tuple[Context, Term]:
        """A new index, and the context in which it lies in this range."""
        inner, i = context.fresh(REAL)
        return self.holding(inner, i), i

    def holding(self, context: Context, i: Term) -> Context:
        return context.assume(self.has(i))


def range_of(fold: Term) -> Range:
    return Range(*fold.args[:2])


def term_at(fold: Term, index: Term) -> Term:
    return apply(fold.args[2], index)


@memoized(50_000)
def atoms_in(term: Term) -> list[Term]:
    """The outermost folds and values of unknown functions, outside any quantifier."""
    if term.op in FOLDS or (term.op == "app" and term.type == REAL):
        return [term]
    inside = () if term.op == "lam" else term.args
    return list(dict.fromkeys([atom for arg in inside for atom in atoms_in(arg)]))


def sums_in(terms: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(a for each in terms for a in atoms_in(each) if a.op == "sum"))


def inner_sum(term: Term, index: Term) -> Term | None:
    """The one sum that depends on an index, if a term is a multiple of it."""
    ring = Ring()
    inside = [each for each in sums_in([term]) if occurs(index, each)]
    if len(inside) != 1 or occurs(index, *range_of(inside[0])):
        return None
    polynomial, atom = ring.polynomial(term), ring.atom(inside[0])
    others = [ring.atoms[a] for a in atoms_of(polynomial) if a != atom]
    is_multiple = all(m.count(atom) == 1 for m in polynomial) and inside[0] not in sums_in(others)
    return inside[0] if is_multiple else None


@memoized(50_000)
def is_ground(formula: Term) -> bool:
    return all(each.op not in ("forall", "exists") for each in subterms(formula))


def about_ends(context: Context, goal: Term) -> Step | None:
    """A small claim about the ends of a range, for which the facts about sums are of no use."""
    own = set(atoms_in(goal))
    plain = [f for f in context.facts if is_ground(f) and own.issuperset(atoms_in(f))]
    return (context if own else context.only(plain)).aside().prove(goal)


def cite(
    context: Context,
    name: str,
    *values: Term,
    each: Prover | None = None,
) -> Step | None:
    """The conclusion of a lemma whose first two variables are the ends of a range.

    `each` proves its premise about every index, given the context of one index and that index.
    """
    for lemma in context.search.lemma(name, *values):
        steps = [lemma]
        for premise in map(negate, lemma.clause[:-1]):
            if each and is_universal(premise):
                inner, i = Range(*values[:2]).enter(context)
                step = context.conclude(body_at(premise, i), each(inner, i))
                step = step and generalized(step, premise, i)
            else:
                step = about_ends(context, premise)
            if step is None:
                return None
            steps.append(step)
        return context.conclude(lemma.clause[-1], *steps)
    return None


def given(step: Step | None) -> Prover:
    """For `cite`, a proof that is already made at the index that `Range.enter` gives."""
    return lambda context, index: step

"""A sum whose terms are functions of other sums, against sums that are spread over its range.

Where the rows of a table add up to 1, a sum over the rows is also a sum over the columns. That
leaves a claim about sums for each column, as in the data-processing inequalities.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from ...kernel.terms import ONE, ZERO, Term, make, occurs
from ...terms.formulas import gap_of
from ..core.samples import Samples
from .bounds import Problem, TermBound, unit_rows
from .linearity import total
from .ranges import Range, range_of, sums_in, term_at


def columnwise(problem: Problem) -> Iterator[TermBound]:
    """Bounds that would give the claim. No screen has seen whether they hold."""
    nested = [x for x, fold in problem.sums.items() if fold in problem.own and _nests(problem, x)]
    if not nested:
        return
    ends = range_of(problem.sums[nested[0]])
    for factors in _combinations(problem):
        whole = total([make("mul", factor, x) for x, factor in factors.items()])
        if not any(x in factors for x in nested):
            continue
        terms = {x: _column(problem, x, ends) for x in factors}
        samples = Samples([*problem.facts, make("le", ZERO, whole)], [problem.gap, whole])
        if all(terms.values()) and samples.nonnegative(problem.gap):
            term = total([make("mul", factors[x], t) for x, t in terms.items() if t])
            reveal = problem.names.reveal
            yield TermBound((ends,), reveal(term), reveal(whole), nested=True)
            return


def _nests(problem: Problem, name: Term) -> bool:
    fold = problem.sums[name]
    j = range_of(fold).enter(problem.context)[1]
    return any(occurs(j, each) for each in sums_in([term_at(fold, j)]))


def _combinations(problem: Problem) -> Iterator[dict[Term, Term]]:
    """The part of the claim that is linear in the sums, less a fact; or one sum less another."""
    slack = [gap_of(fact) for fact in problem.facts if fact.op == "le"]
    for form in [problem.gap, *[make("sub", problem.gap, each) for each in slack]]:
        yield {x: f for x in problem.sums if (f := problem.factor(form, x)) is not ZERO}
    for large, small in permutations(list(problem.sums)[:4], 2):
        yield {large: ONE, small: make("neg", ONE)}


def _column(problem: Problem, name: Term, ends: Range) -> Term | None:
    """The term of a sum over `ends` that equals a named sum."""
    fold = problem.sums[name]
    context, j = ends.enter(problem.context)
    if range_of(fold) == ends and _nests(problem, name):
        return term_at(fold, j)
    inner, i = range_of(fold).enter(context)
    tables = [term_at(s, i) for own in problem.own for s in sums_in([term_at(own, j)])]
    for row in unit_rows(inner, [t for t in tables if occurs(j, t)], i, ends):
        return range_of(fold).sum(i, make("mul", term_at(fold, i), term_at(row, j)))
    return term_at(fold, j) if range_of(fold) == ends else None

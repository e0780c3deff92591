"""Finding a bound on each term that, added up, gives a claim about sums.

The bound is a combination of the terms of the sums at hand, at one index or at a pair of them.
All of this is numerical, and proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, permutations, product
from typing import NamedTuple

from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, ZERO, Term, make, num, occurs, substitute, subterms
from ...terms.literals import is_comparison
from ...terms.parts import swap, unknowns_in
from ...terms.polynomials import coefficients, term_of
from ..core.context import Context
from ..core.fitting import SampledCondition, fit
from ..core.samples import Samples, solved
from .coefficients import (
    TermMonomial,
    as_term,
    distinct,
    inverse,
    monomials,
    restatements,
    slopes,
    times,
)
from .linearity import total
from .ranges import Range, inner_sum, range_of, sums_in, term_at
from .reals import AtomNames, Instances
from .signs import signs

_MAX_SUMS = 9
_MAX_UNKNOWNS = 100


class SummedTerm(NamedTuple):
    """A term and its sum, with names for their atoms."""

    term: Term
    total: Term


class TermBound(NamedTuple):
    """`0 <= term` at each index of the ranges, which adds up to `0 <= total`.

    It needs the `divisors` not to be 0, and that the sums in `dominant` are at least their terms.
    """

    ranges: tuple[Range, ...]
    term: Term
    total: Term
    divisors: tuple[Term, ...] = ()
    dominant: tuple[Term, ...] = ()
    ties: tuple[tuple[Term, Term], ...] = ()  # atoms that the facts seem to make equal
    nested: bool = False  # the claim at an index is itself one for the procedure


def _times(a: Term, b: Term) -> Term:
    return b if a is ONE else a if b is ONE else make("mul", a, b)


class Problem:
    """The claim `0 <= gap`, as one about named sums."""

    def __init__(self, context: Context, gap: Term) -> None:
        self.context, self.names = context, AtomNames()
        self.own = sums_in([gap])
        hidden = self.names.hide(gap)
        found = Instances(context, [gap]).facts
        self.facts = [self.names.hide(fact) for fact in found]
        constants = [t for t in subterms(*self.own) if t.op == "sum" and not t.loose]
        known = [f for f in found if f not in context.search.conditions]
        every = {self.names.hide(each): None for each in [*self.own, *constants, *sums_in(known)]}
        self.sums = {name: self.names.meanings[name] for name in list(every)[:_MAX_SUMS]}
        self.values = {x: value for x, value in solved(self.facts).items() if x in self.sums}
        self.gap = substitute(hidden, self.values)
        self.ranges = list(dict.fromkeys(map(range_of, self.own)))
        self._frames: dict[object, Frame] = {}

    @cached_property
    def samples(self) -> Samples:
        ends = [self.names.hide(end) for fold in self.sums.values() for end in range_of(fold)]
        constants = [c for ends in self.ranges for c in self.frame(ends).constants]
        return Samples(self.facts, [self.gap, *self.sums, *ends, *constants])

    def frame(self, *ranges: Range, dominant: tuple[Term, ...] = ()) -> Frame:
        if (ranges, dominant) not in self._frames:
            self._frames[ranges, dominant] = Frame(self, ranges, dominant)
        return self._frames[ranges, dominant]

    @cached_property
    def forms(self) -> list[Term]:
        """The gap and its restatements. One without divisors comes first, unless logs remain."""
        others = list(restatements(self.gap, list(self.sums)))
        has_log = any(factor.op == "log" for m in monomials(self.gap) for factor, _ in m)
        return [self.gap, *others] if has_log else [*others, self.gap]

    def factor(self, form: Term, name: Term) -> Term:
        """The coefficient of a named sum's first power."""
        ring = Ring()
        parts = coefficients(ring.polynomial(form), ring.atom(name)) if name in self.sums else []
        return term_of(ring, parts[1]) if parts[1:] else ZERO

    def tangents(self) -> Iterator[TermBound]:
        """Bounds at one index or two, whose coefficients come from the claim alone."""
        forms = self.forms
        for form, ends in product(forms, self.ranges):
            yield from self.frame(ends).fitted(form, self._tangent_basis(form))
        for form in forms:
            for pair in self._pairs(form):
                constant = [tuple(f for f in m if f[0] not in self.sums) for m in monomials(form)]
                yield from self.frame(*pair).fitted(form, distinct([(), *constant]))

    def wider(self) -> Iterator[TermBound]:
        """Bounds that also draw on the facts' constants, and on each term's share of its sum."""
        for form, ends in product(self.forms, self.ranges):
            nonnegative = [s for s in self.own if make("le", ZERO, s) in self.context.facts]
            dominant = tuple(s for s in nonnegative if range_of(s) == ends)
            frame, basis = self.frame(ends), self._tangent_basis(form)
            yield from frame.fitted(form, basis, shares=True)
            if frame.scales:
                scaled = distinct(times(m, c) for c in [(), *frame.scales] for m in basis)
                yield from frame.fitted(form, scaled)
            if dominant:
                yield from self.frame(ends, dominant=dominant).fitted(form, basis, shares=True)

    def _tangent_basis(self, form: Term) -> list[TermMonomial]:
        gradient = [(x, m) for x in self.sums for m in slopes(form, x)]
        heights = [*monomials(form), *[times(m, ((x, 1),)) for x, m in gradient]]
        linear = [x for x in self.sums if self._is_linear(form, x)]
        rest = [m for m in heights if not any(factor in linear for factor, _ in m)]
        return distinct([(), *[m for _, m in gradient], *rest])

    def _is_linear(self, form: Term, x: Term) -> bool:
        return not any(occurs(y, as_term(m)) for m in slopes(form, x) for y in self.sums)

    def _pairs(self, form: Term) -> list[tuple[Range, Range]]:
        """The ranges of each double sum, and of each product of two sums."""
        found = []
        for monomial in monomials(form):
            sums = [self.sums[x] for x, n in monomial if x in self.sums for _ in range(n)]
            if len(sums) == 2:
                found.append((range_of(sums[0]), range_of(sums[1])))
            elif len(sums) == 1:
                i = range_of(sums[0]).enter(self.context)[1]
                if inner := inner_sum(term_at(sums[0], i), i):
                    found.append((range_of(sums[0]), range_of(inner)))
        return list(dict.fromkeys(found))


def unit_rows(context: Context, terms: Sequence[Term], index: Term, ends: Range) -> list[Term]:
    """The sums over a range that are 1 at each index, by a fact about the tables in some terms."""
    equations = [f for f in Instances(context, terms).facts if f.op == "eq" and ONE in f.args]
    rows = [side for fact in equations for side in fact.args if side.op == "sum"]
    return [row for row in rows if range_of(row) == ends and occurs(index, row)]


class Frame:
    """The terms of a problem's sums at one index, or their products at two."""

    def __init__(
        self, problem: Problem, ranges: tuple[Range, ...], dominant: tuple[Term, ...]
    ) -> None:
        self.problem, self.ranges, self.dominant = problem, ranges, dominant
        context, hide = problem.context, problem.names.hide
        self.indices: list[Term] = []
        for ends in ranges:
            context, index = ends.enter(context)
            self.indices.append(index)
        self.columns = self._columns()
        self.columns += self._spread(context) if len(ranges) == 2 else []
        terms = [problem.names.reveal(column.term) for column in self.columns]
        below = [make("le", term_at(fold, self.indices[0]), fold) for fold in dominant]
        facts = Instances(context, [*terms, problem.names.reveal(problem.gap)]).facts
        inside = [each for each in sums_in(terms) if occurs(self.indices[0], each)]
        self.facts = [hide(fact) for fact in [*facts, *below, *signs(context, inside)]]
        unknowns = unknowns_in(*[column.term for column in self.columns], *self.facts)
        self.varying = [x for x in unknowns if self._varies(x)]
        self.constants = [x for x in unknowns if x not in self.varying]

    def _varies(self, term: Term) -> bool:
        return any(occurs(i, self.problem.names.reveal(term)) for i in self.indices)

    def _single(self, ends: Range, i: Term) -> list[SummedTerm]:
        hide, sums = self.problem.names.hide, self.problem.sums
        own = [SummedTerm(hide(term_at(s, i)), x) for x, s in sums.items() if range_of(s) == ends]
        return [*own, SummedTerm(ONE, hide(ends.length))]

    def _columns(self) -> list[SummedTerm]:
        hide, sums = self.problem.names.hide, self.problem.sums
        found = [SummedTerm(ONE, ONE)]
        for ends, i in zip(self.ranges, self.indices, strict=True):
            found = [
                SummedTerm(*map(_times, a, b)) for a, b in product(found, self._single(ends, i))
            ]
        for name, fold in sums.items() if len(self.ranges) == 2 else ():
            term = term_at(fold, self.indices[0])
            inner = inner_sum(term, self.indices[0])
            if inner and (range_of(fold), range_of(inner)) == self.ranges:
                found.append(
                    SummedTerm(hide(swap(term, inner, term_at(inner, self.indices[1]))), name)
                )
        return found

    def _spread(self, context: Context) -> list[SummedTerm]:
        """A term at one index, times a row over the other that adds up to 1."""
        names, found = self.problem.names, []
        terms = [names.reveal(column.term) for column in self.columns]
        for (ends, i), (across, j) in permutations(zip(self.ranges, self.indices, strict=True)):
            for row in unit_rows(context, terms, i, across):
                entry = names.hide(term_at(row, j))
                found += [SummedTerm(_times(c.term, entry), c.total) for c in self._single(ends, i)]
        return found

    @cached_property
    def samples(self) -> Samples:
        terms = [part for column in self.columns for part in column]
        return Samples(self.facts, [*terms, self.problem.gap])

    @cached_property
    def scales(self) -> list[TermMonomial]:
        """The constant factors in the terms, and in the facts about one index."""
        parts_of = subterms(*self.facts, *[column.term for column in self.columns])
        tests = [each for each in parts_of if is_comparison(each) and self._varies(each)]
        sides = [side for each in tests for side in each.args]
        parts = [m for t in [*sides, *[c.term for c in self.columns]] for m in monomials(t)]
        constant = [tuple(f for f in m if not self._varies(f[0])) for m in parts]
        ends = {self.problem.names.hide(end) for ends in self.ranges for end in ends}
        return distinct(m for m in constant if m and as_term(m) not in ends)

    def fitted(
        self, form: Term, basis: list[TermMonomial], *, shares: bool = False
    ) -> Iterator[TermBound]:
        """A bound whose coefficients are made of a basis, and whose total is at most `form`.

        With `shares`, a coefficient may be divided by the total of its own term.
        """
        problem = self.problem
        problem.context.search.tick()
        unknowns = []
        for column in self.columns:
            whole = substitute(column.total, problem.values)
            share = [times(m, inverse(whole)) for m in basis if shares and whole is not ZERO]
            own = dict.fromkeys([*basis, *share])
            unknowns += [(m, column) for m in own if problem.samples.has_value(as_term(m))]
        if len(unknowns) > _MAX_UNKNOWNS:
            return
        terms = [_times(as_term(m), column.term) for m, column in unknowns]
        totals = [make("neg", _times(as_term(m), column.total)) for m, column in unknowns]
        costs = [
            1 + sum(abs(n) + (n < 0) for _, n in m) + k / 1000 for k, (m, _) in enumerate(unknowns)
        ]
        conditions = (
            SampledCondition(problem.samples, totals, form),
            SampledCondition(self.samples, terms, ZERO),
        )
        if (weights := fit(conditions, costs)) is None:
            return
        used = [(w, m, column) for w, (m, column) in zip(weights, unknowns, strict=True) if w]
        factors = {
            column: total([_times(num(w), as_term(m)) for w, m, c in used if c == column])
            for _, _, column in used
        }
        yield self.bound(factors, [factor for _, m, _ in used for factor, n in m if n < 0])

    def bound(self, factors: dict[SummedTerm, Term], divisors: Sequence[Term]) -> TermBound:
        reveal = self.problem.names.reveal
        term, whole = [
            reveal(total([_times(factor, column[k]) for column, factor in factors.items()]))
            for k in (0, 1)
        ]
        pairs = combinations(self.varying, 2)
        ties = tuple((reveal(a), reveal(b)) for a, b in pairs if self.samples.equal(a, b))
        return TermBound(
            self.ranges,
            term,
            whole,
            tuple(map(reveal, dict.fromkeys(divisors))),
            self.dominant,
            ties,
        )

"""The tangent line method, for a sum of terms in one variable each under a constraint of that kind.

Each term is bounded by one multiple of its part of the constraint, and the bounds are added up.
A comparison of products takes part by its logarithm.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, constant, multiply
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, conjunction, lam, make, substitute, subterms, var
from ...tactics.arithmetic import Row, Summand, refutation
from ...tactics.steps import generalized, instance
from ...terms.floats import value_of_constant
from ...terms.literals import body_at, is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import scaled, term_of
from ...terms.rationals import fraction_near
from ..core.context import Context
from ..core.logarithms import LogLaws, is_multiplicative
from .separable import Dual, Graph, separated

_MAX_CONSTRAINTS = 3
_X = var("#t")  # stands for each variable, so that equal terms share one proof

_Parts = dict[Term | None, Polynomial]


class _TangentLines:
    def __init__(self, context: Context, goal: Term) -> None:
        self.context, self.goal, self.ring = context, goal, Ring()
        self.laws = LogLaws(context, self.ring)
        self.own: defaultdict[Term, list[Term]] = defaultdict(list)
        self.constraints: list[Term] = []
        self._general: dict[Term, Step | None] = {}
        for fact in context.facts:
            unknowns = unknowns_in(fact)
            if any(each.op in ("app", "lam", "whole") for each in subterms(fact)):
                continue
            if len(unknowns) == 1:
                self.own[unknowns[0]].append(fact)
            elif is_comparison(fact) and set(unknowns) >= set(unknowns_in(goal)):
                self.constraints.append(fact)

    def parts(self, comparison: Term) -> _Parts | None:
        if self._by_logarithm(comparison):
            return separated(self.ring, self.laws.gap(comparison))
        return separated(self.ring, Row.of(self.ring, comparison).polynomial)

    def _by_logarithm(self, comparison: Term) -> bool:
        """Whether it compares products in which no factor has two variables."""
        if not is_multiplicative(comparison):
            return False
        return separated(self.ring, self.laws.gap(comparison)) is not None

    def _row(self, comparison: Term) -> Row:
        plain = not self._by_logarithm(comparison)
        return Row.of(self.ring, comparison) if plain else self.laws.row(comparison)

    def _graph(self, x: Term, gap: _Parts, constraint: _Parts, more: Sequence[Term]) -> Graph:
        terms = [term_of(self.ring, parts.get(x, {})) for parts in (gap, constraint)]
        first, second, *facts = [substitute(t, {x: _X}) for t in (*terms, *self.own[x], *more)]
        return Graph(_X, first, second, tuple(facts))

    def _bound(self, x: Term, polynomial: Polynomial, more: Sequence[Term] = ()) -> Row | None:
        """That a polynomial in terms of one variable is nonnegative."""
        row = Row.of(self.ring, make("le", ZERO, term_of(self.ring, polynomial)))
        claim = substitute(
            make("implies", conjunction([*self.own[x], *more]), row.formula), {x: _X}
        )
        general = make("forall", lam(_X, claim))
        if claim not in self._general:
            alone = self.context.only([]).deeper()
            efforts = range(max(alone.effort, 1) + 1)
            steps = (replace(alone, effort=n).prove(body_at(general, _X)) for n in efforts)
            step = next(filter(None, steps), None)
            self._general[claim] = step and generalized(step, general, _X)
        if (proof := self._general[claim]) is None:
            return None
        self.laws.steps += [proof, instance(general, x)]
        return row

    def _ceilings(self, parts: _Parts) -> dict[Term, Polynomial] | None:
        """For each variable, a number less its part, which seems to be nonnegative."""
        found = {}
        for x in filter(None, parts):
            values = self._graph(x, {}, parts, ()).samples()[2]
            if not (values.size and values.max() < 1e3):
                return None
            ceiling = fraction_near(float(values.max()), 1e-9, 1e-4)
            found[x] = combine([(1, constant(ceiling)), (-1, parts[x])])
        return found

    def prove(self, gap: _Parts, fact: Term, parts: _Parts, turn: int) -> Step | None:
        """With a `turn` of 1 or -1, that multiple of the constraint also bounds each variable."""
        ring, variables = self.ring, [x for x in parts if x]
        turned = {x: scaled(part, turn) for x, part in parts.items()}
        if (ceilings := self._ceilings(turned) if turn else {}) is None:
            return None
        ranges = {}
        for x in ceilings:
            others = [each for y, each in ceilings.items() if y is not x]
            ranges[x] = combine((1, each) for each in [*turned.values(), *others])
        more = {x: [make("le", ZERO, term_of(ring, each))] for x, each in ranges.items()}
        graphs = {x: self._graph(x, gap, parts, more.get(x, ())) for x in variables}
        constants = [value_of_constant(term_of(ring, each.get(None, {}))) for each in (gap, parts)]
        dual = Dual(list(graphs.values()), constants, signed=fact.op != "eq")
        if not dual.solve():
            return None
        multiplier, lows = dual.exact()
        times, row = ring.polynomial(multiplier), self._row(fact)
        lines = {
            x: combine([(1, gap.get(x, {})), (-1, multiply(times, parts.get(x, {})))])
            for x in [*variables, None]
        }
        floors = {x: ring.polynomial(lows[graph]) for x, graph in graphs.items()}
        total = term_of(ring, combine((1, each) for each in [lines[None], *floors.values()]))
        if not value_of_constant(total) > -1e-12:
            return None
        closed = self.context.only([]).patient()
        summands = [Summand(1, (self.laws.proved(make(self.goal.op, ZERO, total), closed),))]
        if fact.op == "eq":
            summands.append(Summand(1, (row,), times))
        else:
            summands.append(
                Summand(1, (row, self.laws.proved(make("le", ZERO, multiplier), closed)))
            )
        above = {x: self._bound(x, each) for x, each in ceilings.items()}
        for x in variables:
            bound = self._bound(x, combine([(1, lines[x]), (-1, floors[x])]), more.get(x, ()))
            if bound is None or not all(above.values()):
                return None
            summands.append(Summand(1, (bound,)))
            if turn:
                within = [Summand(1, (each,)) for y, each in above.items() if each and y is not x]
                within += [Summand(turn, (row,)), Summand(1, (Row.of(ring, negate(more[x][0])),))]
                self.laws.steps.append(refutation(ring, within))
        summands.append(Summand(1, (self._row(negate(self.goal)),)))
        return self.context.conclude(self.goal, refutation(ring, summands), *self.laws.steps)


def by_tangent_lines(context: Context, goal: Term) -> Step | None:
    lines = _TangentLines(context, goal)
    if not lines.constraints or (gap := lines.parts(goal)) is None:
        return None
    for fact in lines.constraints[:_MAX_CONSTRAINTS]:
        if (parts := lines.parts(fact)) is None or not gap.keys() <= {None, *parts}:
            continue
        for turn in (0, 1, -1) if fact.op == "eq" else (0, 1):
            context.search.tick()
            if step := lines.prove(gap, fact, parts, turn):
                return step
    return None

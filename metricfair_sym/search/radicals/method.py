"""Trading the roots of a claim for rational bounds, and leaving the rest to the algebra.

Where all the roots stand in summands of their own, each side is bounded whole, by Hölder's
inequality. Otherwise, or if that fails, each radical is bounded by a step of Newton's method.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import lcm

import numpy

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, occurs, transform, var
from ...tactics.arithmetic import linear, trichotomy
from ...tactics.steps import rewriting
from ...terms.floats import Array, Floats
from ...terms.literals import is_comparison
from ...terms.parts import swap, unknowns_in
from ..core.context import Context
from .deduction import Deduction, raised
from .factors import Factorizer, multiplied, written
from .means import PowerBound, Triple, bound_above, bound_below, compare_sides, holder
from .sampled import NOISE, SampledClaim
from .shapes import index_of, is_algebraic, radicals_in, roots_in, signed_sum, summands_of
from .weights import Fit, Fitter, Orbit, WeightFamily, combinations_of, orbits_of

_FAMILIES = 40  # that are fitted for one side or orbit
_ATTEMPTS = 2  # at an exact proof, for each way of bounding
_FEW_POINTS = 100


def by_weights(context: Context, goal: Term) -> Step | None:
    variables = set(unknowns_in(goal))
    facts = [
        fact
        for fact in context.facts
        if is_comparison(fact) and is_algebraic(fact) and variables.issuperset(unknowns_in(fact))
    ]
    asked = "weights", goal, frozenset(facts)  # more effort would find nothing more
    if asked in context.search.failures:
        return None
    with numpy.errstate(all="ignore"):
        step = _with_edges(context.only(facts), goal)
    context.search.failures.update([] if step else [asked])
    return step


def _with_edges(context: Context, goal: Term) -> Step | None:
    """A weight must be positive, so each case in which a variable is 0 is proved apart."""
    for x in unknowns_in(goal):
        weak, strict = make("le", ZERO, x), make("lt", ZERO, x)
        if weak in context.facts and strict not in context.facts:
            inside = _with_edges(context.assume(strict), goal)
            edge = inside and _at_zero(context, goal, x)
            return context.conclude(goal, inside, edge, trichotomy(x, ZERO))
    sampled = SampledClaim(summands_of(make("sub", *goal.args[::-1])), list(context.facts))
    if len(sampled.points) < _FEW_POINTS or sampled.slack(sampled.points).min() < -NOISE:
        return None
    if not all(numpy.any(sampled.at(sampled.probes).value(r)) for r in radicals_in(sampled.gap)):
        return None
    claim = _Claim(context, goal, sampled)
    for fits, prove in (claim.fit_sides, claim.by_holder), (claim.fit_each, claim.by_newton):
        for weights in islice(fits(), _ATTEMPTS):
            deduction = Deduction(context)
            with suppress(Rejected):
                prove(deduction, weights)
                return context.conclude(goal, *deduction.steps)
    return None


def _at_zero(context: Context, goal: Term, x: Term) -> Step | None:
    facts = [fact for fact in context.facts if occurs(x, fact)]
    edge = context.only(swap(fact, x, ZERO) for fact in context.facts)
    step = replace(edge, effort=1).prove(swap(goal, x, ZERO))
    rewritten = [s for each in [goal, *map(negate, facts)] for s in rewriting(each, x, ZERO)]
    return context.assume(make("eq", x, ZERO)).conclude(goal, step, *rewritten)


def _holder_loss(index: int, sign: int, points: Array, values: Array, weights: Array) -> Array:
    shares, total = weights / weights.sum(axis=1, keepdims=True), values.sum(axis=0)
    ratios = values / (total * shares)
    mean = (shares * ratios ** (-sign * index)).sum(axis=1) ** (-sign / index)
    return sign * total * (1 - mean)


class _Claim:
    def __init__(self, context: Context, goal: Term, sampled: SampledClaim) -> None:
        self.context, self.goal, self.sampled = context, goal, sampled
        self.floats = sampled.at(sampled.points)
        self.factorize = Factorizer(self.floats)
        self.homogeneous = sampled.degree(sampled.gap) is not None
        self.rational = [(sign, t) for sign, t in sampled.summands if not roots_in(t)]
        self.irrational = [self._signed(sign, t) for sign, t in sampled.summands if roots_in(t)]

    def _signed(self, sign: int, term: Term) -> tuple[int, Term]:
        negative = numpy.all(self.floats.value(term) <= 0)
        return (-sign, make("neg", term)) if negative else (sign, term)

    def _product(self, *factors: tuple[Term, int]) -> Term:
        """With the roots and common factors cancelled."""
        return written(multiplied((self.factorize(term), n) for term, n in factors))

    def _algebra(self, goal: Term) -> Step | None:
        plain = [fact for fact in self.context.facts if not roots_in(fact)]
        needed = [f for f in plain if f not in self.context.search.conditions or f.depth < 3]
        return replace(self.context, effort=1, calculus=False).only(needed).prove(goal)

    def _joined(
        self, blocks: Sequence[tuple[Fitter, Sequence[Sequence[WeightFamily]]]]
    ) -> Iterator[dict[Term, Term]]:
        """Weights for all blocks of radicals, that between them lose no more than the gap."""
        found: list[list[Fit]] = [[] for _ in blocks]
        if not blocks:
            yield {}
        for turn, place in product(range(_FAMILIES), range(len(blocks))):
            self.context.search.tick()
            fitter, choices = blocks[place]
            if turn < len(choices) and (fit := fitter.fit(choices[turn])):
                found[place].append(fit)
                for fits in product(*found[:place], [fit], *found[place + 1 :]):
                    if numpy.max(sum(each.shares for each in fits)) <= 1 + 1e-6:
                        yield {t: w for each in fits for t, w in each.weights.items()}
                        break

    # Each side as a whole

    def _sides(self) -> dict[int, list[Term]]:
        """The summands of the small side under -1, and those of the large side under 1."""
        sides = {sign: [t for s, t in self.irrational if s == sign] for sign in (-1, 1)}
        rest = signed_sum(self.rational)
        empty = [sign for sign, terms in sides.items() if not terms]
        if empty or numpy.any(self.floats.value(rest)):
            sign = empty[0] if empty else self._signed(1, rest)[0]
            sides[sign].append(signed_sum([(s * sign, t) for s, t in self.rational]))
        return sides

    def fit_sides(self) -> Iterator[dict[Term, Term]]:
        sides, blocks = self._sides(), []
        if any(radicals_in(t) != [t] for _, t in self.irrational):
            return
        for sign, terms in sides.items():
            if len(terms) > 1:
                if len(set(terms)) < len(terms) or any(
                    numpy.any(self.floats.value(t) < 0) for t in terms
                ):
                    return
                if {index_of(t) for t in terms} - {1, index_of(*terms)}:
                    return
                index, orbits = index_of(*terms), orbits_of(self.sampled, terms)
                families = [self._families(orbit, index, sign) for orbit in orbits]
                fitter = Fitter(self.sampled, orbits, partial(_holder_loss, index, sign), True)
                blocks.append((fitter, combinations_of(families, self.homogeneous)))
        yield from self._joined(blocks)

    def _families(self, orbit: Orbit, index: int, sign: int) -> list[WeightFamily]:
        return orbit.families(self.factorize, 1 + sign * index, sign * index, self.homogeneous)

    def _side(
        self, deduction: Deduction, sign: int, terms: Sequence[Term], weights: dict[Term, Term]
    ) -> PowerBound:
        if len(terms) == 1:
            index = index_of(terms[0])
            value, power = self._product((terms[0], index)), raised(terms[0], index)
            pair = (power, value) if sign < 0 else (value, make("mul", power, ONE))
            deduction.show(make("le", *pair))
            return PowerBound(terms[0], index, value)
        index, triples = index_of(*terms), []
        for term in terms:
            weight = self._product((weights[term], 1))
            rest = self._product((weights[term], 1 + sign * index), (term, -sign * index))
            triples.append(Triple(term, weight, rest) if sign < 0 else Triple(weight, term, rest))
        x, y, z = holder(deduction, index + (sign > 0), triples)
        if sign < 0:
            return PowerBound(x, index, make("mul", raised(y, index - 1), z))
        return PowerBound(y, index, raised(x, index + 1), z)

    def by_holder(self, deduction: Deduction, weights: dict[Term, Term]) -> None:
        small, large = [self._side(deduction, *each, weights) for each in self._sides().items()]
        common = lcm(small.power, large.power)
        deduction.add(linear(negate(self.goal), make(self.goal.op, small.side, large.side)))
        deduction.show(compare_sides(deduction, self.goal.op, small, large, common), self._algebra)

    # Each radical alone

    def _directions(self) -> dict[Term, int]:
        """For each radical, whether the gap rises or falls with it. Empty if one does both."""
        found, gap = {}, signed_sum(self.irrational)
        for radical in dict.fromkeys(r for _, t in self.irrational for r in radicals_in(t)):
            value = self.floats.value(radical)
            change = self._gap_with(
                {radical: 1.01 * value}, self.sampled.points
            ) - self.floats.value(gap)
            if numpy.any(value < 0) or (change.min() < 0 < change.max()):
                return {}
            found[radical] = 1 if change.max() > 0 else -1
        return found

    def _gap_with(self, values: dict[Term, Array], points: Array) -> Array:
        """The summands with roots, at other values of some radicals."""
        at = {x: points[..., n] for n, x in enumerate(self.sampled.variables)}
        return Floats({**at, **values}).value(signed_sum(self.irrational))

    def _newton_loss(
        self, orbit: Orbit, sign: int, points: Array, values: Array, weights: Array
    ) -> Array:
        index = index_of(orbit.first)
        ratios = (weights / values) ** -sign
        bounds = values * (((index - 1) * ratios + ratios ** (1 - index)) / index) ** -sign
        changed = dict(zip(orbit.members, bounds.swapaxes(0, 1), strict=True))
        return self._gap_with({}, points) - self._gap_with(changed, points)

    def fit_each(self) -> Iterator[dict[Term, Term]]:
        directions, blocks = self._directions(), []
        for sign in -1, 1:
            for orbit in orbits_of(self.sampled, [r for r, s in directions.items() if s == sign]):
                degree = self.sampled.degree(orbit.first) if self.homogeneous else None
                families = self._families(orbit, index_of(orbit.first), sign)
                fitter = Fitter(
                    self.sampled, [orbit], partial(self._newton_loss, orbit, sign), False
                )
                blocks.append((fitter, [[f] for f in families if degree in (None, f.degree)]))
        yield from self._joined(blocks) if blocks else ()

    def _bound(self, deduction: Deduction, radical: Term, sign: int, weight: Term) -> Term:
        index, plain = index_of(radical), self._product((weight, 1))
        if sign < 0:
            rest = self._product((radical, index), (weight, 1 - index))
            return bound_above(deduction, index, Triple(radical, plain, rest))
        ratio = self._product((weight, index), (radical, -index))
        bound = self._product(
            (num(index), 1), (weight, 1), (make("add", num(index - 1), ratio), -1)
        )
        bound_below(deduction, index, radical, plain, ratio, bound)
        return bound

    def by_newton(self, deduction: Deduction, weights: dict[Term, Term]) -> None:
        directions = self._directions()
        bounds = {r: self._bound(deduction, r, s, weights[r]) for r, s in directions.items()}
        traded, links = [], []
        for sign, term in self.irrational:
            bound = bounds.get(term) or _monotone(deduction, term, sign, bounds, directions)
            traded.append((sign, bound if term in bounds else self._product((bound, 1))))
            links.append(make("le", *[bound, term][::sign]))
            if term not in bounds:
                links.append(make("le", *[traded[-1][1], bound][::sign]))
                deduction.show(links[-1])
        rest = self._product((signed_sum(self.rational), 1))
        enough = make(self.goal.op, ZERO, signed_sum([*traded, (1, rest)]))
        links.append(make("le", rest, signed_sum(self.rational)))
        deduction.show(links[-1])
        deduction.add(linear(negate(self.goal), enough, *links))
        deduction.show(enough, self._algebra)


def _monotone(
    deduction: Deduction,
    term: Term,
    sign: int,
    bounds: dict[Term, Term],
    directions: dict[Term, int],
) -> Term:
    """A summand with bounds for the radicals within it, which is shown to narrow the gap."""
    values: dict[Term, Term] = {}
    premises: list[Term] = []

    def letter(value: Term) -> Term:
        name = next((x for x, v in values.items() if v is value), var(f"#part{len(values)}"))
        values[name] = value
        premises.append(make(deduction.sign(value).relation, ZERO, name))
        return name

    def outline(bounded: bool, part: Term, _: int) -> Term | None:
        if part in bounds:
            premises.append(make("le", *[letter(bounds[part]), letter(part)][:: directions[part]]))
            return letter(bounds[part] if bounded else part)
        return None if roots_in(part) else letter(part) if unknowns_in(part) else part

    sides = [transform(term, partial(outline, bounded)) for bounded in (True, False)]
    return deduction.in_general(premises, make("le", *sides[::sign]), values).args[sign < 0]

"""Points at which some facts about reals hold, drawn once for many questions about terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial

from ...deferred import numpy
from ...kernel.polynomials import Ring, combine
from ...kernel.terms import Term, make, occurs, substitute, subterms
from ...terms.floats import Array, Floats
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import term_of
from .links import linked
from .sampling import relative_value, spread_points

TOLERANCE = 1e-11
_COUNT = 1200
_SIMPLE = (0, 0, 1, 1, -1, 0.5, 2)


def solved(facts: Iterable[Term]) -> dict[Term, Term]:
    """The variables that equations among some facts give in terms of the others."""
    values: dict[Term, Term] = {}
    for fact in facts:
        if fact.op == "eq" and is_comparison(fact):
            ring, fact = Ring(), substitute(fact, values)
            gap = ring.difference(*fact.args)
            for x in unknowns_in(fact):
                if c := gap.get((ring.atom(x),)):
                    value = term_of(
                        ring, combine([(Fraction(-1, c), gap), (1, ring.polynomial(x))])
                    )
                    if not occurs(x, value):
                        values = {y: substitute(t, {x: value}) for y, t in values.items()}
                        values[x] = value
                        break
    return values


def _is_numeric(fact: Term) -> bool:
    return all(t.op != "whole" and (t.op != "var" or t.type == "real") for t in subterms(fact))


class Samples:
    """Values for the variables of some terms, on many scales, with many on a boundary."""

    def __init__(self, facts: Iterable[Term], terms: Sequence[Term]) -> None:
        facts = linked(filter(_is_numeric, facts), terms)
        self._solved, self._random = solved(facts), numpy.random.default_rng(0)
        self._variables = [x for x in unknowns_in(*terms, *facts) if x not in self._solved]
        self._formula = make("and", *[substitute(fact, self._solved) for fact in facts])
        self._latest: tuple[Array, Floats] | None = None
        self.points = self._draw()

    def floats(self, points: Array) -> Floats:
        if self._latest is None or self._latest[0] is not points:
            self._latest = points, self._evaluate(points)
        return self._latest[1]

    def _evaluate(self, points: Array) -> Floats:
        free = {x: points[:, n] for n, x in enumerate(self._variables)}
        floats = Floats(free)
        return Floats(free | {x: floats.value(value) for x, value in self._solved.items()})

    def _allowed(self, points: Array) -> Array:
        return self.floats(points).margin(self._formula) + numpy.zeros(len(points)) >= 0

    def _draw(self) -> Array:
        if not self._variables:
            return numpy.zeros((1, 0))
        random = self._random
        spread = spread_points(self._formula, self._variables, _COUNT, 1.6)
        mixed = random.permuted(spread, axis=0)
        chance = random.random(spread.shape)
        simple = numpy.where(chance < 0.4, random.choice(_SIMPLE, spread.shape), mixed)
        tied = numpy.where(chance < 0.6, mixed[:, :1], mixed)
        drawn = numpy.concatenate([spread, mixed, simple, tied])
        points = drawn[self._allowed(drawn)]
        for _ in range(4):  # where few are allowed, change those a coordinate or two at a time
            if 0 < len(points) < _COUNT:
                changed = random.random(drawn.shape) < 1.5 / len(self._variables)
                trials = numpy.where(changed, drawn, random.choice(points, len(drawn)))
                points = numpy.concatenate([points, trials[self._allowed(trials)]])
        if not len(points):
            return points
        inside, outside = random.choice(points, 300), random.choice(drawn, 300)
        for _ in range(12):
            middle = (inside + outside) / 2
            allowed = self._allowed(middle)[:, None]
            inside = numpy.where(allowed, middle, inside)
            outside = numpy.where(allowed, outside, middle)
        return numpy.concatenate([random.permutation(points)[: 2 * _COUNT], inside])

    def lowest(self, score: Callable[[Array], Array], rounds: int) -> Array:
        """Points at which a score is below zero, if there are any here or downhill from here."""
        scores = score(self.points)
        if (scores < -TOLERANCE).any() or not len(scores) or not self._variables:
            return self.points[numpy.argsort(scores)[: min(12, (scores < -TOLERANCE).sum())]]
        random, tries = self._random, 24
        best = numpy.concatenate(
            [self.points[numpy.argsort(scores)[:400:25]], random.choice(self.points, 24)]
        )
        for _ in range(rounds):
            shape = len(best), tries, best.shape[1]
            moves = 10 ** random.uniform(-2.5, 0, (*shape[:2], 1)) * random.standard_normal(shape)
            moves *= random.random(shape) < 0.7
            moves[:, 0] = 0
            trials = (best[:, None] * numpy.exp(moves)).reshape(-1, shape[2])
            sizes = numpy.where(trials == 0, 1, abs(trials))
            moderate = ((sizes > 1e-6) & (sizes < 1e4)).all(axis=1)
            scores = numpy.where(self._allowed(trials) & moderate, score(trials), numpy.inf)
            winners = scores.reshape(shape[:2]).argmin(axis=1)
            best = trials.reshape(shape)[numpy.arange(len(best)), winners]
        found = best[score(best) < -TOLERANCE]
        if len(found):
            self.points = numpy.concatenate([self.points, found])
        return found

    def sign(self, term: Term, points: Array) -> Array:
        """A term's value as a share of the size of its parts, and 1 where it has none."""
        share = relative_value(self.floats(points), term)
        return numpy.where(numpy.isfinite(share), share, 1) + numpy.zeros(len(points))

    def nonnegative(self, term: Term) -> bool:
        return self.has_value(term) and not len(self.lowest(partial(self.sign, term), 0))

    def has_value(self, term: Term) -> bool:
        values = self.floats(self.points).value(term) + numpy.zeros(len(self.points))
        return bool(numpy.isfinite(values).any())

    def always_has_value(self, term: Term) -> bool:
        return bool(numpy.isfinite(self.floats(self.points).value(term)).all())

    def equal(self, a: Term, b: Term) -> bool:
        return self.nonnegative(make("sub", a, b)) and self.nonnegative(make("sub", b, a))

    def positive(self, term: Term) -> bool:
        return len(self.points) > 0 and bool((self.sign(term, self.points) > 0).all())

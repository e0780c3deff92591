"""The bound of any formula in a few classifiers: it is affine in each, so corners are the worst."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from math import prod

import numpy

from ...kernel.polynomials import Monomial, Polynomial, Ring, multiply
from ...kernel.printing import show
from ...kernel.terms import ONE, ZERO, Term, make, num, subterms
from ...terms.floats import Array
from ...terms.polynomials import content, expanded, scaled, term_of
from ..model.result import Case
from ..proving.derivation import OutOfReach
from ..proving.distances import excess, largest
from ..proving.gates import Gates
from ..proving.identities import Reduction, normal, partial_fractions
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import HOLE, Proof
from ..proving.simplifying import length
from .covering import CANCELLATION, Candidate, Cover, Half, not_below
from .polygons import Vertex, polygon
from .truth_tables import entries, mean, means, samples, truth_table, weights

MAX_CLASSIFIERS = 12
MAX_CHOICES = 2_000_000  # of corners, times the samples of the symbols
_CLOSE = 1e-9
_MAX_TIES = 40


def _chances(table: Array, points: list[Vertex]) -> list[Term]:
    return [expanded(mean(entries(table), [point[side] for point in points])) for side in (0, 1)]


class Corners:
    """Finds the worst choice of one corner from each classifier's polygon, and certifies its bound.

    Choices are ranked in floats, at samples of the symbols. Only the candidates become terms.
    If the problem has a distance `at`, the bound is the least delta there.
    """

    def __init__(self, problem: PipelineProblem, proof: Proof) -> None:
        if len(problem.names) > MAX_CLASSIFIERS:
            raise OutOfReach(f"corners are tried for at most {MAX_CLASSIFIERS} classifiers")
        self.problem, self.proof, self.at = problem, proof, problem.target
        self.on_gaps = problem.notion.on_gaps or self.at is not None
        self.shapes = [polygon(problem, proof, name) for name in problem.names]
        self.floats = samples(problem.setting)
        symbols = problem.setting.symbols
        self.count = len(self.floats.value(symbols[0])) if symbols else 1
        self.factor = self.floats.value(make("exp", self.at)) if self.at else 1
        table = truth_table(problem.u, problem.variables[::2])
        self.tables = problem.notion.sides(table, 1 - table)
        self.choices = [self._choices(each) for each in self.tables]
        if prod(map(len, self.choices[0])) * self.count > MAX_CHOICES:
            kind = "symbolic" if symbols else "numeric"
            raise OutOfReach(
                f"{len(self.shapes)} classifiers with {kind} distances have too many corners"
            )
        self.candidates: list[Candidate] = []
        self.cases: list[Case] = []
        self._origins: dict[Term, tuple[Array, list[Vertex]]] = {}  # by distance

    def _choices(self, table: Array) -> list[list[Vertex]]:
        """Where a classifier can only help, or only hinder, the corners of one side will do."""
        cube, found = table.reshape([2] * len(self.shapes)), []
        for axis, shape in enumerate(self.shapes):
            change = numpy.diff(cube, axis=axis)
            if not change.any():
                found.append(shape.diagonal[:1])
            elif change.min() >= 0:
                found.append(shape.frontier)
            elif change.max() <= 0:
                found.append([(b, a) for a, b in shape.frontier])
            else:
                found.append(shape.corners)
        return found

    def _weights(self, choices: list[list[Vertex]]) -> list[list[Array]]:
        return [
            [weights(self.floats, [point[side] for point in each], self.count) for each in choices]
            for side in (0, 1)
        ]

    def scores_at(self, table: Array, choices: list[list[Vertex]]) -> Array:
        spread = numpy.repeat(table[None, :, None], self.count, axis=2)
        u, v = [means(spread, each)[0] for each in self._weights(choices)]
        with numpy.errstate(all="ignore"):
            return u - self.factor * v if self.on_gaps else numpy.where(u > 0, u / v, 0)

    @cached_property
    def scores(self) -> list[Array]:
        """For each table, the gap or the ratio by choice of corners and sample."""
        return [self.scores_at(*each) for each in zip(self.tables, self.choices, strict=True)]

    def worst(self) -> Term | None:
        """The bound, or None if it is infinite. It leaves the witnesses in `cases`."""
        every = numpy.concatenate(self.scores)
        if numpy.isnan(every).any() or numpy.isinf(self.factor).any():
            raise OutOfReach("its distances are too large to compare corners")
        order = numpy.argsort(-every.mean(axis=1), kind="stable")
        if numpy.isinf(every).any():
            always = int(numpy.isinf(every).sum(axis=1).argmax())
            self.cases = [Case(None, self._pairs(self._corner(always, every)[1]))]
            return None
        if self.count == 1:
            floor = every.max() * (1 - _CLOSE) - (CANCELLATION if self.at else 0)
            order = order[every[order, 0] >= floor][:_MAX_TIES]
        if self.at:
            self._start_from_zero()
        seen = set()
        for index in order:
            self.proof.resources.tick()
            if self.count == 1 or (key := every[index].round(11).tobytes()) not in seen:
                seen.add(key if self.count > 1 else b"")
                self._consider(index, every)
        if self.count > 1:
            self._prune()
        if not self.candidates:
            self.cases = [self._still()]
        return largest([case.distance or ZERO for case in self.cases])

    def _still(self) -> Case:
        return Case(ZERO, self._pairs([each.diagonal[0] for each in self.shapes]))

    def _start_from_zero(self) -> None:
        """A delta is never negative, however much room the corners leave."""
        self.candidates = [Candidate(ZERO, ZERO, ZERO, numpy.zeros(self.count), True, self.at)]
        self.cases = [self._still()]

    def _pairs(self, points: list[Vertex]) -> dict[str, Vertex]:
        return dict(zip(self.problem.names, points, strict=True))

    def _corner(self, index: int, every: Array) -> tuple[Array, list[Vertex]]:
        """The table and the corners behind a score, with as few classifiers moving as will do."""
        side, place = divmod(index, len(self.scores[0]))
        table, choices = self.tables[side], self.choices[side]
        places = numpy.unravel_index(place, [len(each) for each in choices]) if choices else ()
        points = [each[at] for each, at in zip(choices, places, strict=True)]
        for at, shape in enumerate(self.shapes):
            for still in shape.diagonal if points[at] not in shape.diagonal else ():
                tried = [*points[:at], still, *points[at + 1 :]]
                score = self.scores_at(table, [[each] for each in tried])[0]
                if (score >= every[index] * (1 - 1e-14)).all():
                    points = tried
                    break
        return table, points

    def _consider(self, index: int, every: Array) -> None:
        score = every[index]
        above = not_below(self.candidates, score)
        # Within ranges, samples can miss the few distances at which a corner is the worst.
        trusted = above and self.count > 1 and not self.problem.ranged
        if trusted or not (self.on_gaps or score.any()):
            return
        table, points = self._corner(index, every)
        u, v = _chances(table, points)
        if any(each.exceeds(self.proof, u, v) for each in above):
            return
        distance = self._gap(u, v) if self.on_gaps else self._log_ratio(u, v)
        if self.count == 1:
            self.candidates, self.cases = [], []
        self.candidates.append(Candidate(u, v, distance, score, self.on_gaps, self.at))
        self.cases.append(Case(distance, self._pairs(points)))
        self._origins[distance] = table, points

    def _prune(self) -> None:
        """Leave out each candidate that the others exceed between them, and sort the rest."""
        sizes = [len(list(subterms(each.distance))) for each in self.candidates]
        kept = sorted(range(len(sizes)), key=lambda at: (sizes[at], show(self.cases[at][0] or ONE)))
        if self.at and any(each.exceeds(self.proof, ZERO, ZERO) for each in self.candidates[1:]):
            kept.remove(0)
            self.candidates[0] = self.candidates[0]._replace(score=numpy.array(-numpy.inf))
        for at in () if self.on_gaps else kept[::-1]:
            others, mine = [self.candidates[n] for n in kept if n != at], self.candidates[at]
            if halves := self._halves(*self._origins[mine.distance], others):
                self.candidates[at] = mine._replace(halves=halves)
                kept.remove(at)
        self.cases = [self.cases[at] for at in kept]

    def _halves(
        self, table: Array, points: list[Vertex], others: list[Candidate]
    ) -> tuple[Half, ...]:
        """A split of the outcomes by one draw, such that the others exceed both ratios."""
        if not others or not self._within(table, points, max_of=others):
            return ()
        for axis in range(len(points)):
            accepted = table * (numpy.arange(len(table)) >> axis & 1)
            if accepted.any() and (table - accepted).any():
                halves = [self._half(each, points, others) for each in (accepted, table - accepted)]
                if halves[0] and halves[1]:
                    return halves[0], halves[1]
        return ()

    def _half(self, table: Array, points: list[Vertex], others: list[Candidate]) -> Half | None:
        u, v = _chances(table, points)
        for each in others:
            if self._within(table, points, max_of=[each]) and each.exceeds(self.proof, u, v):
                return Half(u, v, each)
        halves = self._halves(table, points, others)
        return Half(u, v, others[0]._replace(u=u, v=v, halves=halves)) if halves else None

    def _within(self, table: Array, points: list[Vertex], max_of: list[Candidate]) -> bool:
        score = self.scores_at(table, [[each] for each in points])[0]
        return bool((score <= numpy.max([c.score for c in max_of], axis=0) * (1 + _CLOSE)).all())

    def _gap(self, u: Term, v: Term) -> Term:
        symbols = self.problem.setting.symbols
        gap = normal(self.proof, excess(u, v, self.at), symbols)
        return min(gap, partial_fractions(self.proof, gap, symbols), key=length)

    def _log_ratio(self, u: Term, v: Term) -> Term:
        """`log(u/v)`, as simply as it can be written."""
        ring = Ring()
        for distance in self.problem.distances.values():
            ring.polynomial(distance)  # so that sums list the classifiers in order
        reduction, sides = Reduction(self.proof, ring), [ring.polynomial(u), ring.polynomial(v)]
        denominators = reduction.denominators(*sides)
        top, bottom = [reduction.cleared(each, denominators) for each in sides]

        def growth(monomial: Monomial) -> float:
            return float(numpy.mean(self.floats.value(term_of(ring, {monomial: 1}))))

        def exponent(polynomial: Polynomial) -> Term:
            powers = [ring.atoms[a] for a in min(polynomial, key=growth)]
            return next((each.args[0] for each in powers if each.op == "exp"), ZERO)

        def inverse(polynomial: Polynomial) -> Term:
            return make("exp", term_of(ring, ring.polynomial(make("neg", exponent(polynomial)))))

        def lowered(polynomial: Polynomial) -> Polynomial:
            factor = ring.polynomial(inverse(polynomial))
            return reduction.cleared(multiply(polynomial, factor), [])

        shift = make("sub", exponent(top), exponent(bottom))
        short = [lowered(top), lowered(bottom)]
        ratio = content(short[0].values()) / content(short[1].values())
        if short[0] == scaled(short[1], ratio):
            total = make("add", shift, ZERO if ratio == 1 else make("log", num(ratio)))
            return term_of(ring, ring.polynomial(total))
        unit = Fraction(1 / content([*top.values(), *bottom.values()]))

        def divided(monomial: Monomial) -> list[Term]:
            factor = scaled(ring.polynomial(inverse({monomial: 1})), unit)
            sides = [reduction.cleared(multiply(each, factor), []) for each in (top, bottom)]
            return [term_of(ring, each) for each in sides]

        spellings = map(divided, sorted(top | bottom, key=growth))
        n, m = min(spellings, key=lambda pair: sum([len(show(each)) for each in pair]))
        if m is ONE:
            return make("log", n)
        self.proof.use("exp_of_log_ratio", u, v, n, m)
        return make("log", make("div", n, m))

    def certify(self, distance: Term) -> None:
        """Establish that the composition is fair at this distance."""
        problem, proof, gates = self.problem, self.proof, Gates(self.proof)
        sides = problem.sides(problem.u, problem.v)
        for side, term in enumerate(sides[0]):
            # The mean of the table is far shorter than a formula in which many names repeat.
            short = mean(entries(self.tables[0]), problem.variables[side::2])
            gates.probability(short)
            proof.transport(make("le", ZERO, HOLE), short, term)
            proof.transport(make("le", HOLE, ONE), short, term)
        for (u, v), table, choices in zip(sides, self.tables, self.choices, strict=True):
            gates.probability(u)
            gates.probability(v)
            if problem.notion.on_gaps and distance is ONE:
                proof.use("add_at_one", u, v)
                continue
            chances = self._weights(choices)
            cover = Cover(
                problem, self.shapes, self.floats, self.candidates, distance, chances, self.at
            )
            cover.both_ways(proof, table, u, v)
            if self.at:
                proof.use("ratio_both_ways_within", u, v, self.at, distance)
                continue
            if not self.on_gaps:
                cover.nonnegative(proof)
            proof.use(problem.notion.scale.both_ways, u, v, distance)

"""The certificate that a bound holds at every choice of corners, and so everywhere.

The classifiers are put at their corners one at a time. What is left each time is a pair of tables
for the others, one at each individual. There would be exponentially many, but a pair that has room
to spare is rounded outward, and merged with others for as long as the bound still holds.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num
from ...tactics.steps import rule
from ...terms.floats import Array, Floats
from ...terms.nests import operands
from ...terms.polynomials import expanded
from ..proving.derivation import OutOfReach
from ..proving.distances import excess
from ..proving.gates import choose, parts
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import HOLE, Proof
from .polygons import Polygon, Vertex, facts
from .truth_tables import entries, mean, means, mixed, values, weights

_MARGIN = 1e-10  # that each classifier may use up
CANCELLATION = 1e-13  # what rounding may leave of a delta that is 0
_OUTWARD = numpy.array([1 + 1e-11, 1 - 1e-11])[:, None, None]


def _lower_ends(distance: Term) -> list[Term]:
    """The terms with no maximum in them, of which a distance is the largest."""
    if distance.op == "max":
        return [end for each in operands(distance, "max") for end in _lower_ends(each)]
    if distance.op == "add" and distance.mask:
        return [make("add", *ends) for ends in product(*map(_lower_ends, distance.args))]
    return [distance]


class Candidate(NamedTuple):
    """A choice of corners that may be the worst: its two probabilities, and what they need.

    With `at`, what they need is a delta at that distance, which is compared as a gap is.
    If it is the sum of two `halves` that other candidates exceed, the bound leaves it out.
    """

    u: Term
    v: Term
    distance: Term
    score: Array
    on_gaps: bool
    at: Term | None = None
    halves: tuple[Half, ...] = ()

    def exceeds(self, proof: Proof, u: Term, v: Term) -> bool:
        if self.at:
            return self.sufficient(proof, u, v) is not None
        if self.on_gaps:
            return proof.holds(make("le", make("sub", u, v), self.distance))
        return proof.holds(make("le", make("mul", u, self.v), make("mul", self.u, v)))

    def sufficient(self, proof: Proof, u: Term, v: Term) -> Term | None:
        """A distance up to `at`, at which these probabilities plainly need no larger delta."""
        assert self.at is not None
        for each in dict.fromkeys([self.at, *_lower_ends(self.at)]):
            if proof.holds(make("le", excess(u, v, each), self.distance)):
                return each
        return None


def not_below(candidates: Sequence[Candidate], score: Array) -> list[Candidate]:
    """Those that floats do not show to be below a score at any sample."""
    return [
        each
        for each in candidates
        if (score <= each.score + 1e-9 * abs(score) + (CANCELLATION if each.at else 0)).all()
    ]


class Half(NamedTuple):
    """The chances of some of the outcomes, and a candidate whose ratio is no smaller."""

    u: Term
    v: Term
    above: Candidate


@dataclass(eq=False)
class _State:
    """Tables at the two individuals, as floats and as terms, and what each corner leads to."""

    floats: Array
    exact: bool
    tables: list[list[Term]] = field(default_factory=list)
    following: dict[Vertex, _State] = field(default_factory=dict)


class Cover:
    """Proves `u <= factor*v + offset` for all fair probabilities, from its truth at the corners.

    The chance of acceptance is affine in each classifier's pair, so they are taken one at a time.
    """

    def __init__(
        self,
        problem: PipelineProblem,
        shapes: Sequence[Polygon],
        floats: Floats,
        candidates: Sequence[Candidate],
        distance: Term,
        chances: list[list[Array]],
        at: Term | None,
    ) -> None:
        """With `at`, the bound `distance` is a delta at that distance."""
        self.problem, self.shapes, self.floats, self.chances = problem, shapes, floats, chances
        self.candidates, self.distance = candidates, distance
        self.pairs = list(problem.pairs.values())
        self.factor, self.offset = (
            (make("exp", at), distance) if at else problem.notion.condition(distance)
        )
        self.count = chances[0][0].shape[-1] if shapes else 1
        self.k, self.c = values(floats, [self.factor, self.offset], self.count)
        self.assumed = [
            f for s, pair in zip(shapes, self.pairs, strict=True) for f in facts(s, *pair)
        ]
        self.proof = problem.setting.proof(problem.variables, self.assumed)

    def both_ways(self, outer: Proof, table: Array, u: Term, v: Term) -> None:
        """Add the bound to a proof, for `u` against `v` and for `v` against `u`."""
        problem, proof = self.problem, self.proof
        floats = numpy.tile(table[None, :, None], (2, 1, self.count))
        root = _State(floats, True, [entries(table)] * 2)
        levels = [[root]]
        for level in range(len(self.shapes)):
            levels.append(self._next(level, levels[-1]))
        for state in levels[-1]:
            self._last(state)
        for level in reversed(range(len(self.shapes))):
            for state in levels[level]:
                self._from_corners(level, state)
        first, second = self._means(0, root)
        proof.transport(self._bound(HOLE, second), first, u)
        proof.transport(self._bound(u, HOLE), second, v)
        statement = problem.setting.statement(self._bound(u, v), problem.variables, self.assumed)
        proof.theorem("at_corners", statement)
        for order in 1, -1:
            variables = [each for pair in self.pairs for each in pair[::order]]
            outer.take(rule("lemma", statement, [*problem.setting.symbols, *variables]))

    def nonnegative(self, outer: Proof) -> None:
        """Add that a bound on ratios is not negative, since some ratio is at least 1."""
        for each in () if outer.holds(make("le", ZERO, self.distance)) else self.candidates:
            if outer.holds(make("le", each.v, each.u)):
                self._below(outer, each.u, each.v, each)
                outer.use("needed_is_nonnegative", each.u, each.v, self.distance)
                return

    def _bound(self, u: Term, v: Term) -> Term:
        return make("le", u, make("add", make("mul", self.factor, v), self.offset))

    def _means(self, level: int, state: _State) -> list[Term]:
        rest = self.pairs[level:]
        return [mean(table, [pair[at] for pair in rest]) for at, table in enumerate(state.tables)]

    # Finding the states

    def _room(self, level: int, tables: Array) -> Array:
        """For pairs of tables, how far they are inside the bound: negative if not safely so."""
        u, v = [means(tables[:, side], self.chances[side][level:]) for side in (0, 1)]
        most = self.k * v + self.c
        margin = _MARGIN * (1 + len(self.shapes) - level)
        with numpy.errstate(all="ignore"):
            return numpy.where(u > 0, most / u - 1 - margin, numpy.inf).min(axis=(1, 2))

    def _next(self, level: int, states: list[_State]) -> list[_State]:
        corners, every = self.shapes[level].corners, numpy.array([each.floats for each in states])
        chances = [weights(self.floats, [p[at] for p in corners], self.count) for at in (0, 1)]
        tables = numpy.stack([mixed(every[:, at], chances[at]) for at in (0, 1)], axis=1)
        closed = not self.problem.setting.symbols
        room = self._room(level + 1, tables) if closed else -numpy.ones(len(tables))
        spread = (tables[:, 1] - tables[:, 0]).sum(axis=(1, 2))
        exact: list[_State] = []
        rounded: list[_State] = []
        for index in numpy.lexsort((spread, numpy.maximum(room, 0))):
            self.proof.resources.tick()
            parent, corner = states[index // len(corners)], corners[index % len(corners)]
            if room[index] > 0:
                parent.following[corner] = self._merged(level + 1, tables[index], rounded)
            else:
                parent.following[corner] = self._kept(parent, corner, tables[index], exact)
        for state in rounded:
            state.floats = state.floats * _OUTWARD
            state.tables = [
                [num(Fraction(f"{each:.13e}")) for each in side] for side in state.floats[:, :, 0]
            ]
        return [*exact, *rounded]

    def _merged(self, level: int, tables: Array, rounded: list[_State]) -> _State:
        if rounded:
            others = numpy.array([each.floats for each in rounded])
            joined = numpy.maximum(others[:, 0], tables[0]), numpy.minimum(others[:, 1], tables[1])
            merged = numpy.stack(joined, axis=1)
            loss = abs(merged - others).sum(axis=(1, 2, 3))
            nearest = numpy.argsort(loss, kind="stable")[: 12 if loss.min() else 1]
            for at in nearest[self._room(level, merged[nearest]) > 0][:1]:
                rounded[at].floats = merged[at]
                return rounded[at]  # type: ignore[no-any-return]
        rounded.append(_State(tables, False))
        return rounded[-1]

    def _kept(self, parent: _State, corner: Vertex, tables: Array, exact: list[_State]) -> _State:
        terms = [
            [choose(p, yes, no) for no, yes in zip(t[: len(t) // 2], t[len(t) // 2 :], strict=True)]
            for p, t in zip(corner, parent.tables, strict=True)
        ]
        for other in exact:
            excess = (tables - other.floats) * numpy.array([1, -1])[:, None, None]
            if (excess <= 1e-13 * tables).all():
                below = zip(
                    [*terms[0], *other.tables[1]], [*other.tables[0], *terms[1]], strict=True
                )
                if all(self.proof.holds(make("le", *pair)) for pair in below):
                    return other
        exact.append(_State(tables, True, [[expanded(each) for each in side] for side in terms]))
        return exact[-1]

    # Proving them

    def _last(self, state: _State) -> None:
        """With every classifier at a corner, the tables are two numbers."""
        [u], [v], proof = *state.tables, self.proof
        if not state.exact or not self.candidates:
            proof.need(self._bound(u, v))
            return
        a, b = state.floats[:, 0]
        with numpy.errstate(all="ignore"):
            score = a - self.k * b if self.candidates[0].on_gaps else numpy.where(a > 0, a / b, 0)
        above = not_below(self.candidates, score)
        if not above:
            raise OutOfReach("its corners are too close to compare")
        best = next((each for each in above if each.exceeds(proof, u, v)), above[0])
        if best.at:
            enough = best.sufficient(proof, u, v) or best.at
            proof.use("smaller_excess", u, v, enough, best.at, best.distance, self.distance)
        elif best.on_gaps:
            proof.use("smaller_gap", u, v, best.distance, self.distance)
        else:
            self._below(proof, u, v, best)

    def _below(self, proof: Proof, u: Term, v: Term, best: Candidate) -> None:
        if not best.halves:  # it may have been split since it was named
            best = next(each for each in self.candidates if each.distance is best.distance)
        if best.halves:
            for half in best.halves:
                self._below(proof, *half)
            sums = [each for half in best.halves for each in half[:2]]
            proof.use("mediant", best.u, best.v, *sums, self.factor)
            proof.use("smaller_ratio", u, v, best.u, best.v, self.distance, self.distance)
            return
        if best.distance.op == "log" and best.distance.args[0].op == "div":
            proof.use("exp_of_log_ratio", best.u, best.v, *best.distance.args[0].args)
        proof.use("smaller_ratio", u, v, best.u, best.v, best.distance, self.distance)

    def _from_corners(self, level: int, state: _State) -> None:
        proof, shape, (a, b) = self.proof, self.shapes[level], self.pairs[level]
        u, v = self._means(level, state)
        branches = [parts(each)[1:] for each in (u, v)]
        for corner, following in state.following.items():
            outer = self._means(level + 1, following)
            for side in 0, 1:
                yes, no = branches[side]
                self._exchange(level + 1, side, corner[side], yes, no, outer[side])
            inner = [choose(p, *each) for p, each in zip(corner, branches, strict=True)]
            proof.use("bound_widens", *inner, *outer, self.factor, self.offset)
        common = *branches[0], *branches[1], self.factor, self.offset
        if shape.flat:
            proof.use("diagonal", a, b, shape.low, shape.high, *common)
            return
        steps: list[Step] = []
        for name, (x, y) in ("slab", (a, b)), ("mirrored_slab", (b, a)):
            for slope, offset, start, end in shape.edges:
                cases = make("le", y, x), make("le", start[1], y), make("le", y, end[1])
                given = x, y, shape.low, shape.high, slope, offset, *start, *end, *common
                steps.append(proof.use_if(cases, name, *given))
        ordered = [(negate(make("le", a, b)), negate(make("le", b, a)))]
        ordered += [
            (negate(make("le", y, edge.end[1])), negate(make("le", edge.end[1], y)))
            for y in (a, b)
            for edge in shape.edges[:-1]
        ]
        steps += [
            rule("arithmetic", each, [(ONE, ONE, (0,)), (ONE, ONE, (1,))]) for each in ordered
        ]
        proof.derive(self._bound(u, v), steps)

    def _exchange(self, level: int, side: int, q: Term, yes: Term, no: Term, outer: Term) -> None:
        """The mixture of two means is within the mean of a table that contains their mixture."""
        inner = choose(q, yes, no)
        fact = make("le", outer, inner) if side else make("le", inner, outer)
        if level == len(self.shapes) or fact in self.proof:
            self.proof.need(fact)
            return
        (p, *high), (_, *low), (_, *ends) = [parts(each) for each in (yes, no, outer)]
        for each in zip(high, low, ends, strict=True):
            self._exchange(level + 1, side, q, *each)
        self.proof.use("exchange_above" if side else "exchange_below", q, p, *high, *low, *ends)

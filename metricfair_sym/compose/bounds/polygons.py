"""The polygon in which a fair classifier's pair of probabilities lies."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, subterms
from ...tactics.steps import rule
from ...terms.polynomials import expanded
from ..proving.derivation import OutOfReach
from ..proving.distances import at_most
from ..proving.gates import defined, negation
from ..proving.identities import normal
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import Proof

Vertex = tuple[Term, Term]
_HALF = Fraction(1, 2)


class Edge(NamedTuple):
    """The line `a = slope*b + offset`, between two corners."""

    slope: Term
    offset: Term
    start: Vertex
    end: Vertex


class Polygon(NamedTuple):
    """It is symmetric. The edges bound the half where `a` is the larger, from `low` to `high`."""

    low: Term
    high: Term
    edges: list[Edge]
    flat: bool = False

    @property
    def diagonal(self) -> list[Vertex]:
        return list(dict.fromkeys([(self.low, self.low), (self.high, self.high)]))

    @property
    def frontier(self) -> list[Vertex]:
        """The corners that no other exceeds at `a` and undercuts at `b`."""
        ends = [edge.end for edge in self.edges if edge.slope is not ZERO]
        return self.diagonal if self.flat else list(dict.fromkeys([self.edges[0].start, *ends]))

    @property
    def corners(self) -> list[Vertex]:
        mirrored = [(b, a) for a, b in self.frontier]
        return list(dict.fromkeys([*self.diagonal, *self.frontier, *mirrored]))


def polygon(problem: PipelineProblem, proof: Proof, name: str) -> Polygon:
    """A classifier's polygon, with the fact that its pair is under each edge."""
    (a, b), distance = problem.pairs[name], problem.distances[name]
    classifier, delta = problem.classifiers[name], problem.deltas[name]
    low, high = classifier.low, classifier.high
    bottom, top = num(low), num(high)
    if low == high or distance is delta is ZERO:
        if low != high:
            _lines(problem, proof, name, distance)
        for x, y in (a, b), (b, a):
            above = make("add", make("mul", ONE, y), ZERO) if low != high else top
            known = [make("le", x, above), *([make("le", top, y)] if low == high else [])]
            proof.take(_ordered(x, y, known))
        return Polygon(bottom, top, [], flat=True)
    if classifier.ranged and delta is not ZERO and (delta.mask or distance.mask):
        raise OutOfReach(f"{name} has a range and a delta, so it needs numbers, not symbols")
    if distance.mask and classifier.ranged:
        distance = _within_range(problem, proof, name)
    lines = _lines(problem, proof, name, distance)
    proof.use("edge_of_range", a, b, top)
    edges, start = list[Edge](), bottom
    for slope, offset, end in [*lines, (ZERO, top, top)]:
        if end.mask or start.mask or not at_most(proof, end, start):
            ends = [(_plain(proof, slope, offset, x), x) for x in (start, end)]
            edges.append(Edge(slope, offset, edges[-1].end if edges else ends[0], ends[1]))
            start = end
    return Polygon(bottom, top, edges)


def _ordered(x: Term, y: Term, known: list[Term]) -> Step:
    """`x <= y`, by adding up some inequalities."""
    facts = [*known, make("lt", y, x)]
    return rule("arithmetic", facts, [(ONE, ONE, (at,)) for at in range(len(facts))])


def _plain(proof: Proof, slope: Term, offset: Term, b: Term) -> Term:
    """The other coordinate of a corner on a line."""
    term, apex = make("add", make("mul", slope, b), offset), expanded(make("sub", ONE, b))
    divided = b.op == "div" or (slope is not ZERO and "div" in [each.op for each in subterms(b)])
    return apex if divided and proof.holds(make("eq", apex, term)) else normal(proof, term)


def _within_range(problem: PipelineProblem, proof: Proof, name: str) -> Term:
    """The part of a symbolic distance that a range leaves room for."""
    (a, b), distance = problem.pairs[name], problem.distances[name]
    classifier, boxes = problem.classifiers[name], problem.setting.boxes
    low, high = classifier.low, classifier.high
    if classifier.notion.on_gaps:
        proof.use("gap_in_range", a, b, distance, num(low), num(high), num(high - low))
        distance = make("min", distance, num(high - low))
        boxes[distance] = 0, high - low
        return distance
    sides = [(a, b, low, high)] if not classifier.notion.two_sided or low < _HALF else []
    if classifier.notion.two_sided and high > _HALF:
        if sides and low + high != 1:
            raise OutOfReach(
                f"the range of {name} is uneven about 1/2, so it needs a numeric distance"
            )
        for each in a, b:
            proof.use("negation_in_range", each, *map(num, (low, high, 1 - high, 1 - low)))
        sides.append((negation(a), negation(b), 1 - high, 1 - low))
    low, high = sides[0][2:]
    if not low:
        return distance
    ends = distance, num(high / low), num(low / high)
    for x, y, _, _ in sides:
        proof.use("ratio_in_range", x, y, distance, num(low), num(high), num(high / low))
    proof.use("capped_growth", *ends)
    distance = make("min", distance, make("log", num(high / low)))
    for exponent, box in (distance, (1, high / low)), (make("neg", distance), (low / high, 1)):
        boxes[make("exp", exponent)] = box
        problem.setting.reasons[make("exp", exponent)] = "capped_growth", ends
    return distance


def _lines(
    problem: PipelineProblem, proof: Proof, name: str, distance: Term
) -> list[tuple[Term, Term, Term]]:
    """Each sloping edge, and the value of `b` at which the next one takes over."""
    (a, b), classifier = problem.pairs[name], problem.classifiers[name]
    high, delta = num(classifier.high), problem.deltas[name]
    if classifier.notion.on_gaps:
        proof.use("edge_of_gap", a, b, distance)
        return [(ONE, distance, expanded(make("sub", high, distance)))]
    grown = normal(proof, make("exp", distance))
    decayed = normal(proof, make("exp", make("neg", distance)))
    apex = make("div", ONE, make("add", ONE, grown))
    apex = apex if grown.op == "exp" else expanded(apex)
    if distance.mask:
        proof.use("growth", distance)
    for term, box in (grown, (1, None)), (decayed, (0, 1)), (apex, (0, _HALF)):
        problem.setting.boxes.setdefault(term, box)
    offset, suffix, extra = make("sub", ONE, decayed), "", []
    if delta is not ZERO:
        apex = expanded(make("mul", make("sub", ONE, delta), apex))
        offset = make("add", offset, make("mul", decayed, delta))
        suffix, extra = "_within", [delta]
    if (
        not classifier.notion.two_sided
        or distance is ZERO
        or classifier.high <= _HALF
        or (high is not ONE and not apex.mask and at_most(proof, high, make("sub", ONE, apex)))
    ):
        proof.use(f"edge_of_ratio{suffix}", a, b, distance, grown, *extra)
        return [(grown, delta, expanded(make("mul", make("sub", high, delta), decayed)))]
    proof.use(f"edge_of_negation{suffix}", a, b, distance, decayed, *extra)
    end = make("sub", make("sub", ONE, delta), make("mul", make("sub", ONE, high), grown))
    last = decayed, offset, expanded(end)
    if classifier.low >= _HALF:
        return [last]
    proof.use(f"edge_of_ratio{suffix}", a, b, distance, grown, *extra)
    return [(grown, delta, apex), last]


def facts(shape: Polygon, a: Term, b: Term) -> list[Term]:
    """All that a proof from the corners assumes of a pair. It is the same for the mirror image."""
    ranges = dict.fromkeys([(shape.low, shape.high), (ZERO, ONE)])
    ends = [make("le", *e) for x in (a, b) for low, high in ranges for e in ((low, x), (x, high))]
    if shape.flat:
        return [*ends, make("le", a, b), make("le", b, a)]
    return [*ends, *[defined("under", a, b, edge.slope, edge.offset) for edge in shape.edges]]

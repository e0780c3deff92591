"""A bound gate by gate, from one lemma at each. It is tight for AND and OR without repeats."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Term
from ..proving.derivation import OutOfReach
from ..proving.distances import Value, at_most, distance_sum, larger, simplified_bound, union
from ..proving.gates import Gates, defined, gate, negation
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import HOLE, Proof
from ..proving.support import Support
from .repeats import shared_draws


class GateBound(NamedTuple):
    """A distance, and those of its two parts: of acceptance, and of rejection."""

    distance: Term
    acceptance: Value
    rejection: Value | None
    support: Support


class _Walk:
    def __init__(self, problem: PipelineProblem, proof: Proof) -> None:
        self.problem, self.proof, self.gates = problem, proof, Gates(proof)
        self.leaves: dict[Term, Value] = {}
        for at, (name, (u, _)) in enumerate(problem.pairs.items()):
            distance = problem.distances[name]
            support = Support() if distance is ZERO else Support(distance, name=name)
            self.leaves[u] = Value(distance, (1 << at,), support)


class Ratios(_Walk):
    """Establishes `mult_pair`. With `exact`, shared draws get their own argument."""

    def __init__(self, problem: PipelineProblem, proof: Proof, *, exact: bool) -> None:
        super().__init__(problem, proof)
        self.exact = exact and bool(problem.repeated)
        self._values: dict[Term, Value] = {}

    def bound(self) -> GateBound:
        problem, proof = self.problem, self.proof
        sides = problem.sides(problem.u, problem.v)
        values = [self._of_any(*each, whole=True) for each in sides]
        top = larger(proof, values[0], values[-1])
        distance = simplified_bound(proof, top.term)
        for side, value in zip(sides, values, strict=True):
            proof.use("mult_weaken", *side, value.term, top.term)
            proof.use("mult_weaken", *side, top.term, distance)
        return GateBound(distance, values[0], values[1] if values[1:] else None, top.support)

    def _of_any(self, u: Term, v: Term, *, whole: bool = False) -> Value:
        a, b = self.gates.positive(u), self.gates.positive(v)
        if whole and self.exact:
            value = shared_draws(self.problem, self.gates, a, b, self.of)
        else:
            value = self.of(a, b)
        self.proof.transport(defined("mult_pair", HOLE, b, value.term), a, u)
        self.proof.transport(defined("mult_pair", u, HOLE, value.term), b, v)
        return value

    def of(self, u: Term, v: Term) -> Value:
        if u not in self._values:
            self._values[u] = self._of(u, v)
        return self._values[u]

    def _of(self, u: Term, v: Term) -> Value:
        (kind, us), vs, proof = gate(u), gate(v)[1], self.proof
        if u.op == "num":
            proof.use("mult_constant", u)
            return Value(ZERO)
        if kind == "leaf":
            return self.leaves[u]
        if kind == "negation" and us[0] not in self.leaves:
            return self._of_any(u, v)  # a choice whose branches came to 0 and 1
        if kind == "negation":
            value = self.leaves[us[0]]
            if not self.problem.notion.survives_negation:
                if value.term is not ZERO:
                    raise OutOfReach("it negates a classifier")
                proof.use("mult_negation_at_zero", *us, *vs)
            return value
        values = [self.of(a, b) for a, b in zip(us, vs, strict=True)]
        given = [x for a, b, value in zip(us, vs, values, strict=True) for x in (a, b, value.term)]
        if kind != "choice":
            value = distance_sum(*values) if kind == "both" else larger(proof, *values)
            proof.use(f"mult_{kind}", *given, value.term)
        elif self.gates.in_order(us[2], us[1]) and self.gates.in_order(vs[2], vs[1]):
            together = distance_sum(values[0], values[1])
            value = larger(proof, together, values[2])
            proof.use("mult_choose", *given, together.term, value.term)
        else:
            rejected = self._of_any(negation(us[0]), negation(vs[0]))
            test, branch = larger(proof, values[0], rejected), larger(proof, *values[1:])
            value = distance_sum(test, branch)
            proof.use("mult_any_choice", *given, rejected.term, branch.term, test.term, value.term)
        return value


class Gaps(_Walk):
    """Establishes `hexagon`: `s` is the largest gap above 0, and `t` the largest below 1."""

    def __init__(self, problem: PipelineProblem, proof: Proof) -> None:
        super().__init__(problem, proof)
        self._values: dict[Term, tuple[Value, Value]] = {}

    def bound(self) -> GateBound:
        u, v = self.problem.u, self.problem.v
        top, (s, t) = self._gap(u, v), self._of(u, v)
        distance = simplified_bound(self.proof, top.term)
        self.proof.use("add_weaken", u, v, top.term, distance)
        return GateBound(distance, t, s, top.support)

    def _gap(self, u: Term, v: Term) -> Value:
        s, t = self._of(u, v)
        value = larger(self.proof, s, t)
        self.proof.use("pair_of_hexagon", u, v, s.term, t.term, value.term)
        return value

    def _of(self, u: Term, v: Term) -> tuple[Value, Value]:
        if u not in self._values:
            self._values[u] = self._sides(u, v)
        return self._values[u]

    def _sides(self, u: Term, v: Term) -> tuple[Value, Value]:
        (kind, us), vs, proof = gate(u), gate(v)[1], self.proof
        in_order = self.gates.in_order
        if kind == "choice" and in_order(us[2], us[1]) and in_order(vs[2], vs[1]):
            proof.resources.include("votes")
            kind = "choose"
        if kind in ("leaf", "choice"):
            value = self._leaf(u, v) if kind == "leaf" else self._choice(us, vs)
            proof.use("hexagon_of_pair", u, v, value.term)
            return value, value
        inputs = [self._of(a, b) for a, b in zip(us, vs, strict=True)]
        given = [
            x for a, b, (s, t) in zip(us, vs, inputs, strict=True) for x in (a, b, s.term, t.term)
        ]
        sides, values = gap_gate(proof, kind, inputs)
        proof.use(f"hexagon_{kind}", *given, *values)
        return sides

    def _leaf(self, u: Term, v: Term) -> Value:
        value = self.leaves.get(u, Value(ZERO))
        if value.term.mask or at_most(self.proof, value.term, ONE):
            return value
        self.proof.use("add_at_one", u, v)
        return value._replace(term=ONE, support=Support(ONE, (value.support,)))

    def _choice(self, us: tuple[Term, ...], vs: tuple[Term, ...]) -> Value:
        values = [self._gap(a, b) for a, b in zip(us, vs, strict=True)]
        given = [x for a, b, value in zip(us, vs, values, strict=True) for x in (a, b, value.term)]
        branch = larger(self.proof, *values[1:])
        x, y, value = union(self.proof, values[0], branch)
        self.proof.use("add_any_choice", *given, branch.term, x, y, value.term)
        return value


def gap_gate(
    proof: Proof, kind: str, inputs: list[tuple[Value, Value]]
) -> tuple[tuple[Value, Value], list[Term]]:
    """`s` and `t` after a gate, and the last values that its lemma takes."""
    if kind == "negation":
        return (inputs[0][1], inputs[0][0]), []
    if kind == "choose":  # a choice that its test can only raise
        (s1, t1), (s2, t2), (s3, t3) = inputs
        sides, values = [], []
        for test, branch, rival in (s1, s3, s2), (t1, t2, t3):
            x, y, joined = union(proof, test, branch)
            sides.append(larger(proof, joined, rival))
            values += [x, y, joined.term, sides[-1].term]
        return (sides[0], sides[1]), values
    (kept1, joined1), (kept2, joined2) = [each if kind == "both" else each[::-1] for each in inputs]
    kept, (x, y, joined) = larger(proof, kept1, kept2), union(proof, joined1, joined2)
    s, t = (kept, joined) if kind == "both" else (joined, kept)
    return (s, t), [x, y, s.term, t.term]

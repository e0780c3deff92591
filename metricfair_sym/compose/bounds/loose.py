"""A quick bound for when no method gave one.

Each classifier is restated in the scale of the answer, and the gates do the rest. A gap is also a
delta at any distance.
"""

from __future__ import annotations

import time
from contextlib import suppress
from decimal import ROUND_CEILING, Context
from fractions import Fraction

from ...checking.clock import Countdown
from ...kernel.limits import Overdue, Rejected
from ...kernel.terms import ONE, ZERO, Term, make, num
from ...kernel.theorems import Theorem
from ...terms.constants import estimate
from ..proving.derivation import OutOfReach
from ..proving.distances import Value
from ..proving.gates import Gates, gate
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import Proof
from ..proving.simplifying import require_short
from .closed_forms import Gaps, Ratios

_PATIENCE = 4  # times its seconds of work, by the wall clock of a busy machine
_DIGITS = Context(prec=7, rounding=ROUND_CEILING)


def _short_gap(proof: Proof, u: Term, v: Term, gap: Term) -> Term:
    """A constant is rounded up to a decimal, as exact values grow with each gate."""
    if gap.mask:
        return gap
    exact = Fraction(estimate(gap))
    above = _DIGITS.divide(exact.numerator, exact.denominator)
    rounded = num(Fraction(above if gap.op == "num" else _DIGITS.next_plus(above)))
    proof.use("add_weaken", u, v, gap, rounded)
    return rounded


def _gap_by_gates(problem: PipelineProblem, proof: Proof) -> Term:
    walk = Gaps(problem, proof)
    for name, (u, v) in problem.pairs.items():
        gap = distance = problem.distances[name]
        if not problem.classifiers[name].notion.on_gaps:
            gap = delta = problem.deltas[name]
            if delta is ZERO:
                proof.use("within_no_delta", u, v, distance)
            if distance is not ZERO:
                kept = make("exp", make("neg", distance))
                kept = kept if delta is ZERO else make("mul", kept, make("sub", ONE, delta))
                gap = make("sub", ONE, kept)
            proof.use("gap_of_mult_pair", u, v, distance, delta, gap)
        walk.leaves[u] = Value(_short_gap(proof, u, v, gap))
    return _short_gap(proof, problem.u, problem.v, walk.bound().distance)


def _gap_of_one(problem: PipelineProblem, proof: Proof) -> Term:
    gates = Gates(proof)
    gates.probability(problem.u)
    gates.probability(problem.v)
    proof.use("add_at_one", problem.u, problem.v)
    return ONE


class _MixedRatios(Ratios):
    """Where a classifier's notion does not bound a ratio, its range may."""

    def __init__(self, problem: PipelineProblem, proof: Proof) -> None:
        super().__init__(problem, proof, exact=False)
        self._names = {u: name for name, (u, _) in problem.pairs.items()}

    def _of(self, u: Term, v: Term) -> Value:
        kind, inputs = gate(u)
        negated = kind == "negation"
        name = self._names.get(inputs[0] if negated else u)
        if name is None:
            return super()._of(u, v)
        classifier, distance = self.problem.classifiers[name], self.problem.distances[name]
        notion, low, high = classifier.notion, classifier.low, classifier.high
        if not notion.on_gaps and (notion.two_sided or not negated):
            return Value(distance)
        if negated:
            low, high = 1 - high, 1 - low
        if not low:
            raise OutOfReach(f"nothing bounds the ratio of {name}")
        for each in u, v:
            self.gates.probability(each)
            if negated:
                ends = classifier.low, classifier.high, low, high
                self.proof.use("negation_in_range", *gate(each)[1], *map(num, ends))
        self.proof.use("ratio_of_range", u, v, num(low), num(high), num(high / low))
        return Value(make("log", num(high / low)))


def _ratio_by_gates(problem: PipelineProblem, proof: Proof) -> Term:
    return _MixedRatios(problem, proof).bound().distance


def loose_bound(problem: PipelineProblem, seconds: float) -> tuple[Term, Theorem] | None:
    """The distance, or the delta if the distance is given, and the theorem that it is enough."""
    on_gaps = problem.notion.on_gaps or problem.target is not None
    clock = Countdown(seconds)
    # The gates leave some time for the last resort.
    for method, kept in (
        [(_gap_by_gates, 1 / 4), (_gap_of_one, 0)] if on_gaps else [(_ratio_by_gates, 0)]
    ):
        problem.setting.resources.deadline = time.monotonic() + _PATIENCE * seconds
        with suppress(OutOfReach, Rejected, Overdue), clock.enforced(-kept * seconds):
            proof = problem.proof()
            value = method(problem, proof)
            require_short(value)
            if problem.target is None:
                return value, proof.theorem("bound", problem.statement(value))
            proof.use("delta_of_gap", problem.u, problem.v, problem.target, value)
            return value, proof.theorem("bound", problem.statement(problem.target, value))
    return None

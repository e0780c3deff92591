"""Looking for classifiers whose acceptance can turn a composition's acceptance into rejection."""

from __future__ import annotations

import time

import z3

from ...kernel.terms import ONE, ZERO, Term, make
from ..model.pipeline import Formula
from ..model.result import Pairs
from ..proving.gates import parts
from ..proving.identities import normal
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import Proof


def _negated(formula: Formula) -> set[str] | None:
    """The names in an `xor`, a test or an odd number of negations; None if a gate is constant."""
    found, pending = set(), [(formula, {True})]
    for part, signs in pending:
        count = part.count if part.op == "atleast" else 1
        if part.op == "name":
            found |= {part.name} if False in signs else set()
        elif not 0 < count <= len(part.args):
            return None
        elif part.op == "not":
            signs = {not each for each in signs}
        elif part.op == "xor" and part.args[1:]:
            signs = {True, False}
        elif part.op == "if":  # its test can turn the outcome either way
            pending += zip(part.args, [{True, False}, signs, signs], strict=True)
            continue
        pending += [(each, signs) for each in part.args]
    return found


class Reversals:
    """Outcomes at the two individuals that differ in one classifier, which accepts the second."""

    def __init__(self, problem: PipelineProblem) -> None:
        self.problem, self._context = problem, z3.Context()
        self._outcomes: dict[Term, z3.BoolRef] = {
            each: z3.Bool(each.data[0], self._context) for each in problem.variables
        }
        self._solver, self._raised = z3.Solver(ctx=self._context), []
        self._solver.add(self._outcome(problem.u), z3.Not(self._outcome(problem.v)))
        for name, pair in problem.pairs.items():
            a, b = map(self._outcome, pair)
            self._solver.add(a == b if problem.distances[name] is ZERO else z3.Implies(a, b))
            self._raised.append(a != b)

    def _outcome(self, term: Term) -> z3.BoolRef:
        if term not in self._outcomes:
            inputs = [self._outcome(each) for each in parts(term)]
            self._outcomes[term] = (
                z3.If(*inputs) if inputs else z3.BoolVal(term is ONE, self._context)
            )
        return self._outcomes[term]

    def _exists(self, *assumed: z3.BoolRef) -> bool:
        seconds = self.problem.setting.resources.deadline - time.monotonic()
        self._solver.set(timeout=max(1, int(1000 * seconds)))
        return bool(self._solver.check(*assumed) == z3.sat)

    def witness(self, proof: Proof) -> Pairs | None:
        """Probabilities at which it accepts the first individual and never the second."""
        if not self._raised or not self._exists(z3.AtMost(*self._raised, 1)):
            return None
        model, pairs = self._solver.model(), {}
        for name, pair in self.problem.pairs.items():
            a, b = [ONE if z3.is_true(model.eval(self._outcome(x), True)) else ZERO for x in pair]
            less = make("exp", make("neg", self.problem.distances[name]))
            pairs[name] = a if a is b else normal(proof, less), b
        return pairs

    def names(self) -> set[str]:
        """Each classifier that can do so. Past the deadline, a search for more is given up."""
        problem = self.problem
        if not problem.repeated and (found := _negated(problem.pipeline.formula)) is not None:
            return {name for name in found if problem.distances[name] is not ZERO}
        which, found = z3.BitVec("#which", len(problem.names).bit_length(), self._context), set()
        self._solver.add([raised == (which == at) for at, raised in enumerate(self._raised)])
        while time.monotonic() < problem.setting.resources.deadline and self._exists():
            at = self._solver.model().eval(which, True).as_long()
            found.add(problem.names[at])
            self._solver.add(which != at)
        return found

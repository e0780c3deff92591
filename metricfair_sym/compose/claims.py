"""Deciding a bound that the user claims, by comparing it with the bound that was found."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..checking.counterexample import Counterexample
from ..kernel.limits import Rejected
from ..kernel.meaning import sequent
from ..kernel.terms import Term, make, substitute, subterms
from ..kernel.theorems import Model, Theorem
from ..tactics.steps import rule
from ..terms.evaluate import tidied
from ..terms.parts import as_written
from .model.pipeline import Pipeline
from .model.result import Composition
from .proving.derivation import OutOfReach
from .proving.distances import MAX_SPLITS
from .proving.envelopes import without_cases
from .proving.gates import Gates
from .proving.problem import PipelineProblem
from .proving.side_conditions import Proof, Setting
from .tightness.witnesses import exceeds

BoundFinder = Callable[[Pipeline], Composition]


def decide_claimed_bound(
    problem: PipelineProblem, result: Composition, solve: BoundFinder, seconds: float
) -> None:
    assert problem.pipeline.claim is not None
    problem.setting.resources.deadline = time.monotonic() + seconds
    result.verdict, result.theorem = "unknown", None
    try:
        with problem.setting.resources.in_time():
            _ClaimedBound(problem, result, problem.pipeline.claim, solve).decide()
    except (OutOfReach, Rejected) as error:
        result.message = "; ".join(
            filter(None, [f"the claim is not settled: {error}", result.message])
        )


class _ClaimedBound:
    """Proves or refutes the user's bound, and says whether it is tight."""

    def __init__(
        self, problem: PipelineProblem, result: Composition, written: Term, solve: BoundFinder
    ) -> None:
        self.problem, self.result, self.written, self.solve = problem, result, written, solve
        self.setting = problem.setting
        self.claim = self.setting.meanings({written: written})[written]

    def _compare(self, low: Term, high: Term) -> Theorem | None:
        """The verdict on an inequality in the symbols."""
        statement, proof = self.setting.statement(make("le", low, high)), self.setting.proof()
        goal = sequent(statement).conclusion
        many = goal.op == "le" and [each.op for each in subterms(goal)].count("max") > MAX_SPLITS
        if without_cases(proof, *goal.args) if many else proof.holds(goal):
            return proof.theorem("comparison", statement)
        return self.setting.resources.search(statement).theorem

    def decide(self) -> None:
        result, bound = self.result, self.result.distance
        if result.infinite:
            impossible = self.setting.statement(make("lt", self.written, self.written))
            found = self.setting.resources.search(impossible).theorem
        else:
            found = self._compare(bound, self.written) if bound else None
        if found is None:
            raise OutOfReach("it could not be compared with a bound")
        if found.verdict == "proved" and bound:
            self._proved(bound, found)
        else:
            self._refuted(found)

    def _state(self, theorem: Theorem) -> None:
        self.result.verdict, self.result.theorem = theorem.verdict, theorem  # type: ignore[assignment]
        self.result.theorems.insert(0, theorem)

    def _proved(self, bound: Term, comparison: Theorem) -> None:
        problem, result, proof = self.problem, self.result, self.problem.proof()
        for each in comparison, result.theorems[0]:
            proof.take(rule("lemma", each.statement, sequent(each.statement).variables))
        for side in problem.sides(problem.u, problem.v):
            proof.use(problem.notion.scale.weaken, *side, bound, self.claim)
        self._state(proof.theorem("claim", problem.statement(self.written)))
        reverse = self._compare(self.written, bound)
        if reverse and reverse.verdict == "refuted":
            names = [each.data[0] for each in self.setting.symbols]
            result.claim_is_tight = False
            result.slack = dict(zip(names, reverse.model.values, strict=True))
            result.theorems.append(reverse)
        elif reverse and result.tight:
            result.claim_is_tight = True
            result.theorems.append(reverse)

    def _refuted(self, comparison: Theorem) -> None:
        """At the distances where the claim is too small, or has no value."""
        problem, result, pipeline = self.problem, self.result, self.problem.pipeline
        plain = Setting([], [], self.setting.resources.deadline - time.monotonic())
        given = plain.meanings(
            dict(zip(self.setting.symbols, comparison.model.values, strict=True))
        )
        there = result
        if given:

            def fixed(term: Term) -> Term:
                return as_written(tidied(substitute(term, given)))

            classifiers = {
                name: each._replace(
                    distance=fixed(problem.distances[name]), delta=fixed(problem.deltas[name])
                )
                for name, each in pipeline.classifiers.items()
            }
            there = self.solve(pipeline._replace(classifiers=classifiers, claim=None))
        if not there.tight and there.attained is None:
            raise OutOfReach("it is below a bound that is not known to be tight")
        case, proof = there.cases[0], Proof(plain, [])
        if comparison.verdict == "refuted":
            claim = substitute(self.claim, given)
            exceeds(problem, Gates(proof), *problem.at(case.pairs), case.distance, claim)
        chances = [each for pair in case.pairs.values() for each in pair]
        model = Model((), (*comparison.model.values, *chances))
        theorem = proof.theorem("claim", problem.statement(self.written), comparison.verdict, model)
        self._state(theorem)
        result.failure, result.cases = Counterexample(theorem), [case]

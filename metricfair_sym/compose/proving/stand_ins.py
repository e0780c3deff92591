"""A symbol for each distance such as `log(k)`, which is put back once the bound is proved.

What holds at all positive distances holds at these, and the methods need not see inside them.
"""

from __future__ import annotations

from collections import Counter

from ...kernel.meaning import sequent
from ...kernel.terms import ZERO, Term, subterms, var
from ...kernel.theorems import Theorem
from ...tactics.steps import rule
from ...terms.named import free_variables, replace, unused_name
from ...terms.parts import as_written, swap_all
from ..model.pipeline import Pipeline
from ..model.result import Case, Composition
from .problem import PipelineProblem
from .side_conditions import Proof

_PLAIN = ("var", "num", "add", "mul", "pow")


def _unscaled(term: Term) -> Term:
    """Without its positive numeric factors, so that `log(k)` and `2*log(k)` stay related."""
    sides = {"mul": [term.args, term.args[::-1]], "div": [term.args]}.get(term.op, [])
    return next((_unscaled(a) for a, b in sides if b.op == "num" and b.data > 0), term)


class StandIns:
    """`symbols` has one for each such distance of the problem, and may be empty."""

    def __init__(self, problem: PipelineProblem) -> None:
        self.problem, self.symbols = problem, dict[Term, Term]()
        taken = {each.data[0] for each in problem.setting.symbols}
        for name, distance in problem.distances.items():
            if distance.mask and (part := _unscaled(distance)).args and part not in self.symbols:
                self.symbols[part] = var(unused_name(f"d_{name}", taken=taken))
        self._back = {symbol: part for part, symbol in self.symbols.items()}

    @property
    def preferred(self) -> bool:
        """Not for sums such as `eps + t` beside `eps`, whose relation may shorten the bound."""
        problem = self.problem
        given = [*problem.distances.values(), *problem.deltas.values(), problem.target or ZERO]
        rest = {x for each in set(given) for x in free_variables(swap_all(each, self.symbols))}
        hidden = Counter(x for each in self.symbols for x in free_variables(each))
        unrelated = all(count == 1 and x not in rest for x, count in hidden.items())
        return unrelated or any(each.op not in _PLAIN for each in subterms(*self.symbols))

    def pipeline(self) -> Pipeline:
        problem = self.problem
        classifiers = {
            name: each._replace(
                distance=as_written(swap_all(problem.distances[name], self.symbols))
            )
            for name, each in problem.classifiers.items()
        }
        at = problem.target and as_written(swap_all(problem.target, self.symbols))
        return problem.pipeline._replace(classifiers=classifiers, at=at, claim=None)

    def _instance(self, theorem: Theorem, general: Term) -> Theorem:
        """`general` is the statement that has only the symbols, and what is assumed of them."""
        setting, (fixed, assumed, claim) = self.problem.setting, theorem.statement.args
        statement = setting.statement(
            self._put(claim),
            [each.args[0] for each in fixed.args[len(general.args[0].args) :]],
            [self._put(each) for each in assumed.args[len(general.args[1].args) :]],
        )
        setting.resources.citable.own |= {e.statement: e for e in (theorem, *theorem.lemmas)}
        proof = Proof(setting, sequent(statement).hypotheses)
        values = [self._put(each) for each in sequent(theorem.statement).variables]
        proof.take(rule("lemma", theorem.statement, values))
        return proof.theorem(theorem.name, statement)

    def _put(self, term: Term) -> Term:
        return replace(term, self._back)

    def put_back(self, found: Composition, result: Composition) -> None:
        """Record in `result` what was found of `pipeline`."""
        assert found.setting is not None
        put = self._put
        result.theorems = [self._instance(each, found.setting) for each in found.theorems]
        result.distance = found.distance and put(found.distance)
        result.delta_term = found.delta_term and put(found.delta_term)
        result.cases = [
            Case(needed and put(needed), {name: (put(u), put(v)) for name, (u, v) in pairs.items()})
            for needed, pairs in found.cases
        ]
        result.tight, result.infinite, result.message = found.tight, found.infinite, found.message
        result.found_by, result.depends_on = found.found_by, found.depends_on

"""Restating what was proved of tallies with the definition of `atleast` that a reader knows."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from math import inf

from ...checking.counterexample import Counterexample
from ...kernel.limits import MAX_WORK, Rejected, allowance
from ...kernel.logic import literal, negate
from ...kernel.meaning import sequent
from ...kernel.rules import Step
from ...kernel.terms import Term, apply, lam, make, substitute, transform, var
from ...kernel.theorems import Theorem, obligation
from ...tactics.steps import generalized, rule
from ..model.result import Composition
from .derivation import OutOfReach
from .gates import parts
from .side_conditions import Setting
from .votes import MAX_SPELLED_OUT, agreement, at_least, listed, tallied, tally

MAX_LISTED_VOTES = 100  # reading each vote off the list takes quadratic work


def restate(result: Composition) -> None:
    """Tallies stay where the votes are past the limit, or the kernel's work would be."""
    sizes, pending = set[tuple[int, int]](), [result.pipeline.formula]
    for formula in pending:
        pending += formula.args
        m, n = formula.count, len(formula.args)
        if formula.op == "atleast" and 0 < m <= n and MAX_SPELLED_OUT < n <= MAX_LISTED_VOTES:
            sizes.add((m, n))
    if not sizes:
        return
    bridge = _Bridge({tally(*size): at_least(*size) for size in sizes})
    with suppress(OutOfReach, Rejected):
        restated = {each: bridge.restated(each) for each in result.theorems}
        result.theorems = list(restated.values())
        result.theorem = result.theorem and restated[result.theorem]
        if result.failure and result.theorem:
            result.failure = Counterexample(result.theorem)


class _Bridge:
    """In each pair of terms, `old` has tallies where `new` has recursions."""

    def __init__(self, definitions: dict[Term, Term]) -> None:
        self.definitions, self.setting = definitions, Setting([], [], inf)
        self._agreement = cache(lambda m, n: agreement(self.setting, m, n))
        self._proof = self.setting.proof()

    def restated(self, theorem: Theorem) -> Theorem:
        stated = transform(theorem.statement, lambda part, _: self.definitions.get(part))
        if stated is theorem.statement:
            return theorem
        verdict, model, citable = theorem.verdict, theorem.model, self.setting.resources.citable
        citable.own |= {each.statement: each for each in (theorem, *theorem.lemmas)}
        with allowance(MAX_WORK // 2):
            _, old = obligation(verdict, theorem.statement, model)
            hypotheses, new = obligation(verdict, stated, model)
            known = theorem.proof
            if verdict == "proved":
                known = rule("lemma", theorem.statement, sequent(stated).variables)
            proof = rule("logic", (*map(negate, hypotheses), new), (known, self._implies(old, new)))
        return Theorem(theorem.name, verdict, stated, proof, citable, model)

    def _implies(self, old: Term, new: Term) -> Step:
        if new.op == "exists":
            value = var(f"#value{new.depth}", new.args[0].data)
            bodies = apply(old.args[0], value), apply(new.args[0], value)
            steps = [self._implies(*bodies), rule("instantiate", new, value)]
            return generalized(rule("logic", (negate(bodies[0]), new), steps), old, value)
        if new.op == "and" and "exists" in [each.op for each in new.args]:
            steps = [self._implies(*pair) for pair in zip(old.args, new.args, strict=True)]
        else:
            steps = self._rewriting(old, new)
        return rule("logic", (negate(old), literal(new)), steps)

    def _rewriting(self, old: Term, new: Term) -> list[Step]:
        """Steps that replace the probabilities in a formula, one after another."""
        holes: dict[tuple[Term, Term], Term] = {}

        @cache
        def shared(a: Term, b: Term) -> Term:
            if a is b:
                return a
            if b.op == "recursion" or parts(b):
                return holes.setdefault((a, b), var(f"#hole{len(holes)}"))
            args = [shared(*pair) for pair in zip(a.args, b.args, strict=True)]
            return make(b.op, *args, data=b.data)

        template, steps = shared(old, new), []
        values = {hole: a for (a, _), hole in holes.items()}
        for (a, b), hole in holes.items():
            context = lam(hole, substitute(template, values | {hole: hole}))
            steps += [self._proof.step(self._equal(a, b)), rule("replace", context, a, b)]
            values[hole] = b
        return steps

    def _equal(self, old: Term, new: Term) -> Term:
        fact, proof = make("eq", old, new), self._proof
        if old is new or fact in proof:
            return fact
        if new.op == "recursion":
            n, m = [each.data for each in new.args[:2]]
            before, after = tallied(old, m, n), listed(new, n)
        else:
            before, after = list(parts(old)), list(parts(new))
        for pair in zip(before, after, strict=True):
            self._equal(*pair)
        if new.op == "recursion":
            proof.take(rule("lemma", self._agreement(m, n).statement, [*before, *after]))
        else:
            proof.use("choose_equal", *after, *before, old)
        return fact

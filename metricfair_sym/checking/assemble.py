"""Joining the proofs of the steps in a block into a proof of what the block establishes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ..kernel.meaning import Meaning, scope_of
from ..kernel.rules import Step
from ..kernel.terms import TRUE, Term, conjunction, make
from ..language.plan import Block, Fact, Premises
from ..tactics.propositional import conclude, must_conclude
from ..tactics.steps import generalized, instances_along
from ..terms.literals import body_at, flatten, is_existential, is_universal


class CoreFacts:
    """The facts of a scope, as core formulas."""

    def __init__(self, declarations: Sequence[Term]) -> None:
        self._scope = scope_of(make("fix", *declarations))
        self.sorts = [each for each in self._scope.hypotheses if each is not TRUE]

    def meaning(self, term: Term) -> Meaning:
        return self._scope.meaning(term)

    def conclusion(self, fact: Fact) -> Term:
        return conjunction(reversed(self.meaning(fact.formula)))

    def hypotheses(self, facts: Iterable[Fact], valued: Iterable[Fact] = ()) -> tuple[Term, ...]:
        """The sorts, these facts, and that the `valued` ones have a value."""
        parts = [self.meaning(fact.formula).defined for fact in valued]
        parts += [part for fact in facts for part in reversed(self.meaning(fact.formula))]
        return tuple(part for part in dict.fromkeys([*self.sorts, *parts]) if part is not TRUE)


def assemble(block: Block, proofs: Mapping[Fact, Step]) -> Step:
    inner = CoreFacts(block.inner.declarations)
    steps = [proofs[item.fact] for item in block.body]
    goal = inner.conclusion(block.body[-1].fact)
    inside = must_conclude([goal], steps, inner.hypotheses(block.inner.facts))
    kept = Premises(
        tuple(each for each in block.inner.declarations if each not in block.fixed),
        tuple(each for each in block.inner.facts if each not in block.supposed),
    )
    outer, variables = CoreFacts(block.scope.declarations), [each.args[0] for each in block.fixed]
    facts = list(CoreFacts(kept.declarations).hypotheses(kept.facts))
    if block.obtained:
        return _forget_witnesses(
            inside, goal, outer.meaning(block.obtained.formula), variables, facts
        )
    valued = [step for fact in flatten(facts[-1:]) for step in instances_along(fact, variables)]
    return _generalize(outer.conclusion(block.fact), [inside, *valued], variables, facts)


def _generalize(
    goal: Term, known: list[Step], variables: Sequence[Term], facts: list[Term]
) -> Step:
    """Introduce the quantifiers of a goal, one variable at a time, down to what is `known`."""
    if not variables:
        return must_conclude([goal], known, facts)
    if step := conclude([goal], [], facts, splits=0):
        return step
    if is_universal(goal):
        step = _generalize(body_at(goal, variables[0]), known, variables[1:], facts)
        return generalized(step, goal, variables[0])
    if goal.op == "implies":
        steps = [_generalize(goal.args[1], known, variables, [*facts, goal.args[0]])]
    elif goal.op == "and":
        steps = [_generalize(part, known, variables, facts) for part in goal.args]
    else:
        steps = known
    return must_conclude([goal], steps, facts)


def _forget_witnesses(
    step: Step, goal: Term, there_is: Meaning, variables: Sequence[Term], facts: list[Term]
) -> Step:
    known = [s for part in flatten([there_is.defined]) for s in instances_along(part, variables)]
    existentials, bodies = [], [there_is.value]
    for variable in variables:
        existentials.append([part for part in flatten(bodies[-1:]) if is_existential(part)][-1])
        bodies.append(body_at(existentials[-1], variable))
    for count in range(len(variables), 0, -1):
        step = must_conclude([goal], [step, *known], [*facts, *bodies[: count + 1]])
        step, known = generalized(step, existentials[count - 1], variables[count - 1]), []
    return must_conclude([goal], [step], facts)

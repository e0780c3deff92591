"""Definitions by recursion: their two equations, their values, and that they have one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from ...kernel.logic import negate
from ...kernel.polynomials import Ring, value_of
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Number, Term, apply, lam, make, subterms
from ...tactics.arithmetic import equation_from
from ...tactics.propositional import Known
from ...tactics.steps import instance, rule
from ...terms.evaluate import Rewrite, exact
from ...terms.literals import is_comparison
from ...terms.recursion import recursion_case
from ..core.context import Context
from .induction import induct

_MAX_COUNT = 64
_MAX_UNFOLDED = 200  # in one problem


def equation(term: Term, *, later: bool) -> Step:
    """That a recursion equals its base, or its step, where its count says so."""
    both = rule("recursion", term)
    condition, equal = both.clause[0].args[later].args
    return rule("logic", (negate(condition), equal), (both,))


class Unfolding:
    """Chooses the equations that a problem gets. Each step brings in more recursions."""

    def __init__(
        self, context: Context, ring: Ring, upper_bound: Callable[[Term], Number | None]
    ) -> None:
        self.context, self.ring, self.upper_bound = context, ring, upper_bound
        self._given: set[Term] | None = None  # the atoms before any unfolding
        self._based: set[Term] = set()
        self._stepped: set[Term] = set()

    def equations(self, atoms: Collection[Term]) -> Iterator[Step]:
        recursions = [each for each in atoms if each.op == "recursion"]
        if self._given is None:
            self._given = set(recursions)
        for term in recursions:
            least = self.upper_bound(make("neg", term.args[0]))
            started = least is not None and least <= -1
            if term not in self._based and not started:
                self._based.add(term)
                yield equation(term, later=False)
            room = term not in self._stepped and len(self._stepped) < _MAX_UNFOLDED
            if room and self._wants_step(term, recursions, started=started):
                self._stepped.add(term)
                yield equation(term, later=True)

    def _wants_step(self, term: Term, recursions: list[Term], *, started: bool) -> bool:
        """Down to a count that the problem has, or to 0; failing those, a single step."""
        count, given = term.args[0], self._given or ()
        if (most := self.upper_bound(count)) is not None and most <= _MAX_COUNT:
            return most >= 1
        gaps = [
            value_of(self.ring.difference(count, other.args[0])) or 0
            for other in recursions
            if other in given and other.args[-1] is term.args[-1]
        ]
        offset = self.ring.polynomial(count).get((), 0)
        if any(0 < gap <= 4 for gap in [*gaps, offset]):
            return True
        lowest = term in given and not any(gap < 0 for gap in gaps)
        return lowest and (self.context.effort >= 1 or (started and not self.context.side))


def evaluated(context: Context, rewrite: Rewrite) -> list[Known | None]:
    """Steps for the evaluator's rewriting of a recursion."""
    old, new, condition = rewrite
    later = (exact(old.args[0]) or 0) >= 1
    if condition.args[0] is not recursion_case(old, later=later):  # only its arguments are tidied
        return [rule("identity", old, new)]
    case = equation(old, later=later)
    steps = [context.prove(negate(case.clause[0])), case]
    if condition.args[0] is new:
        return [*steps]
    chained = equation_from(make("eq", old, new), case.clause[-1], condition)
    return [*steps, context.prove(condition), *chained]


def asks_for_value(context: Context, goal: Term) -> bool:
    """Whether a goal is the kernel's condition for a recursion to have a value."""
    if goal.op != "eq" or goal.args[0].op != "recursion" or goal.args[1] is not ONE:
        return False
    step = goal.args[0].args[-1]
    while step.op == "lam":
        step = step.args[0]
    return step.op == "if" and step.args[1:] == (ONE, ZERO) and context.depth > 0


def has_value(context: Context, goal: Term) -> Step | None:
    """By induction on the count, for all values of the arguments that change."""
    count, *others, base, step = goal.args[0].args
    known = step in subterms(*context.facts)  # at another count, as in a proof by induction
    if known and (following := replace(context, depth=0).prove(goal)):
        return following
    inner, n = replace(context, side=False).deeper().fresh(REAL)
    general = []
    for _ in others:
        inner, variable = inner.fresh(REAL)
        general.append(variable)
    unfolded = recursion_case(make("recursion", n, *general, base, step), later=True)
    calls = [t for t in subterms(unfolded) if t.op == "recursion" and t.args[-1] is step]
    changing = {
        variable: value
        for at, (variable, value) in enumerate(zip(general, others, strict=True), start=1)
        if any(call.args[at] is not variable for call in calls)
    }
    point = [v if v in changing else value for v, value in zip(general, others, strict=True)]
    claim = make("eq", make("recursion", n, *point, base, step), ONE)
    for variable in reversed(changing):
        claim = make("forall", lam(variable, claim))
    predicate = lam(n, make("implies", make("le", n, count), claim))
    plain = inner.only(f for f in inner.facts if not _compares_recursions(f))
    steps = [induct(plain, predicate, count), plain.prove(make("le", count, count))]
    reached = apply(lam(n, claim), count)
    for value in changing.values():
        steps.append(instance(reached, value))
        reached = apply(reached.args[0], value)
    return context.conclude(goal, *steps)


def _compares_recursions(fact: Term) -> bool:
    return is_comparison(fact) and any(each.op == "recursion" for each in subterms(fact))

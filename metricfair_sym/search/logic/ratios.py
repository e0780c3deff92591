"""Bounds between two expressions of one shape, gate by gate.

For `L <= K*R`, where `L` and `R` are one AND/OR formula at two individuals, the library has a
lemma for each gate. Following the shape takes one step for each gate, where expanding it into a
polynomial takes exponentially many. The same goes for `abs(L - R) <= d`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, subterms, var
from ...tactics.steps import instances_along
from ...terms.literals import flatten, is_universal
from ...terms.parts import spine
from ..core.context import Context
from .matching import match, shape_of

GATES = {
    "ratio": ("ratio_or", "ratio_or_dual", "ratio_mixture", "ratio_and"),
    "gap": ("gap_or", "gap_mixture", "gap_and", "gap_not"),
}
# A gate lemma calls the two sides of its first part `a1` and `b1`, and the bound between them `c1`.
# The weight of a mixture is `t`.
ROLES = {"a1", "b1", "c1", "a2", "b2", "c2", "t"}
_A, _B, _BOUND = var("?a"), var("?b"), var("?bound")
_FORMS = {
    "ratio": make("le", _A, make("mul", _BOUND, _B)),
    "gap": make("le", make("abs", make("sub", _A, _B)), _BOUND),
}


class _Bound(NamedTuple):
    value: Term
    steps: list[Step]


def _sides(kind: str, formula: Term) -> Iterator[tuple[Term, Term, Term]]:
    for binding in match([(_FORMS[kind], formula)], {}, Ring()):
        yield binding[_A], binding[_B], binding[_BOUND]


class _Follower:
    def __init__(self, context: Context, kind: str) -> None:
        self.context, self.kind = context.aside(), kind

    def bound(self, a: Term, b: Term) -> _Bound | None:
        """A bound between `a` and `b`, with steps that give the library's invariant for it."""
        if a is b:
            return self._leaf(a, b, ONE if self.kind == "ratio" else ZERO)
        for name in GATES[self.kind] if a.op == b.op and a.op != "app" else ():
            if found := self._gate(name, a, b):
                return found
        return next(filter(None, (self._leaf(a, b, each) for each in self._stated(a, b))), None)

    def _stated(self, a: Term, b: Term) -> Iterator[Term]:
        """The bounds that facts give for the pair."""
        points = [spine(side)[1][-1] for side in (a, b) if side.op == "app"]
        for fact in self.context.facts:
            at = [s.clause[-1] for s in instances_along(fact, points)] if is_universal(fact) else []
            for formula in flatten([fact, *at]):
                for left, right, value in _sides(self.kind, formula):
                    if (left, right) == (a, b) or (self.kind == "gap" and (left, right) == (b, a)):
                        yield value

    def _leaf(self, a: Term, b: Term, value: Term) -> _Bound | None:
        for step in self.context.search.lemma(f"{self.kind}_bounds", a, b, value, value):
            proofs = self.context.prove_all(map(negate, step.clause[:-1]))
            if proofs is not None:
                return _Bound(value, proofs)
        return None

    def _gate(self, name: str, a: Term, b: Term) -> _Bound | None:
        statement = self.context.search.statement(name)
        if statement is None:
            return None
        shape = shape_of(statement)
        left, right, _ = _invariant(self.kind, shape.conclusions)
        for binding in match([(left, a), (right, b)], {}, Ring()):
            named = {each.data[0][1:]: binding.get(each) for each in shape.variables}
            if not named.keys() <= ROLES:
                raise LookupError(f"a variable of `{name}` is not one of {sorted(ROLES)}")
            steps: list[Step] = []
            for n in "12":
                first, second = named.get(f"a{n}"), named.get(f"b{n}")
                part = self.bound(first, second) if first and second else _Bound(ONE, [])
                if part is None:
                    break
                named[f"c{n}"] = part.value
                steps += part.steps
            else:
                values = [named[each.data[0][1:]] or ONE for each in shape.variables]
                (step,) = self.context.search.lemma(name, *values)
                weights = [negate(part) for part in step.clause[:1] if "t" in named]
                if (proofs := self.context.prove_all(weights)) is not None:
                    value = _invariant(self.kind, flatten(step.clause[-1:]))[2]
                    return _Bound(value, [*steps, *proofs, step])
        return None


def _invariant(kind: str, parts: tuple[Term, ...] | list[Term]) -> tuple[Term, Term, Term]:
    """The two sides and the bound in a gate lemma's conclusion, whose last part compares them."""
    left, right = parts[-1].args
    return (left, right.args[1], right.args[0]) if kind == "ratio" else (*left.args[0].args, right)  # type: ignore[return-value]


def _pairs(goal: Term) -> Iterator[tuple[str, Term, Term, Term]]:
    """Each way to read a goal as a bound between two formulas of several parts."""
    for kind in _FORMS:
        for a, b, wanted in _sides(kind, goal):
            leaves = sum(t.op in ("var", "app") and t.type == a.type for t in subterms(a))
            if a.op == b.op and leaves > 1:
                yield kind, a, b, wanted


def has_gates(context: Context, goal: Term) -> bool:
    if goal.op != "le" or context.side:
        return False
    return any(not _is_one_small_gate(a, goal) for _, a, _, _ in _pairs(goal))


def _is_one_small_gate(side: Term, goal: Term) -> bool:
    """Products of the facts prove such a polynomial by one identity, which a reader can check."""
    plain = {each.op for each in subterms(*goal.args)} <= {"var", "num", "add", "sub", "mul"}
    return plain and sum(each.op == "var" for each in subterms(side)) == 2


def by_structure(context: Context, goal: Term) -> Step | None:
    for kind, a, b, wanted in _pairs(goal):
        if found := _Follower(context, kind).bound(a, b):
            weaker = context.aside(context.effort).prove(make("le", found.value, wanted))
            last = context.search.lemma(f"{kind}_bounds", a, b, found.value, wanted)
            if step := context.conclude(goal, weaker, *last, *found.steps):
                return step
    return None

"""Single kernel steps: axioms, rewriting with an equation, and quantifiers."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel.rules import Step
from ..kernel.terms import Term, lam, make, var
from ..terms.literals import binder, body_at, flatten, is_universal, quantifier, unfolded
from ..terms.parts import context_of


def rule(name: str, *args: object) -> Step:
    return Step(name, args)


def axiom(name: str, *values: Term) -> Step:
    return Step("axiom", (name, values))


def symmetry(a: Term, b: Term) -> list[Step]:
    """Steps by which `a = b` gives `b = a`."""
    hole = var("#hole", a.type)
    return [rule("replace", lam(hole, make("eq", hole, a)), a, b), rule("identity", a, a)]


def rewriting(formula: Term, old: Term, new: Term) -> list[Step]:
    """Steps by which `old = new` and the formula with `new` for `old` give the formula."""
    return [rule("replace", context_of(formula, old), new, old), *symmetry(old, new)]


def instance(formula: Term, value: Term) -> Step:
    """A universal literal gives its body at `value`; the body gives an existential one."""
    return rule("instantiate", quantifier(formula), value)


def generalized(step: Step, universal: Term, variable: Term) -> Step:
    return rule("generalize", step, quantifier(universal), variable)


def instances_along(formula: Term, values: Sequence[Term]) -> list[Step]:
    """Instantiate the outermost universal quantifiers of a literal, through its connectives."""
    if not values:
        return []
    if is_universal(formula):
        if binder(formula).data != values[0].type:
            return []
        inner = instances_along(body_at(formula, values[0]), values[1:])
        return [instance(formula, values[0]), *inner]
    return [
        s for parts in unfolded(formula) for part in parts for s in instances_along(part, values)
    ]


def conclusion_of(step: Step) -> Term:
    """What an axiom or a lemma claims, after its premises and the conditions for a value."""
    return flatten(step.clause[-1:])[-1]

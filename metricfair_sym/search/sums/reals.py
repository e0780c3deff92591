"""A claim about one index, or about whole sums, as a claim about real numbers.

The quantified facts are taken at the terms at hand and dropped, and each sum and each value of
an unknown function becomes a variable.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import REAL, Term, lam, make, substitute, subterms, transform, var
from ...tactics.steps import generalized, instance, rule
from ...terms.literals import binder, body_at, flatten, is_universal
from ...terms.parts import unknowns_in
from ..core.context import Context
from ..core.links import linked
from .ranges import about_ends, atoms_in, is_ground

_MAX_INSTANCES = 400


class Instances:
    """The facts without quantifiers that bear on some terms, and the `steps` that give them."""

    def __init__(self, context: Context, terms: Sequence[Term]) -> None:
        self.context, self.steps = context, list[Step]()
        self.facts = dict.fromkeys(filter(is_ground, context.facts))
        self._calls = {t: None for t in subterms(*terms) if t.op == "app" and not t.loose}
        self._values = list(dict.fromkeys(call.args[1] for call in self._calls))
        for _ in range(2):
            known = len(self._calls)
            for fact in context.facts:
                if not is_ground(fact):
                    self._take(fact, indexed=True)
            if len(self._calls) == known:
                break

    def _take(self, fact: Term, *, indexed: bool) -> None:
        if is_universal(fact):
            for value in self._values:
                if value.type == binder(fact).data and len(self.steps) < _MAX_INSTANCES:
                    self._take_at(fact, value, indexed=indexed and value.type == REAL)
        elif fact.op == "implies" and (_is_guard(fact.args[0]) or not is_ground(fact)):
            if self._holds(fact.args[0]):
                for part in flatten(fact.args[1:]):
                    self._take(part, indexed=indexed)
        elif is_ground(fact):
            known = [atom in self._calls for atom in atoms_in(fact) if atom.op == "app"]
            if all(known) or (any(known) and (indexed or fact.op == "eq")):
                self.facts[fact] = None
                self._calls |= {t: None for t in subterms(fact) if t.op == "app" and not t.loose}

    def _take_at(self, fact: Term, value: Term, *, indexed: bool) -> None:
        body = body_at(fact, value)
        if any(t in self._calls and t.args[1] is value for t in subterms(body)):
            self.steps.append(instance(fact, value))
            for part in flatten([body]):
                self._take(part, indexed=indexed)

    def _holds(self, premise: Term) -> bool:
        for part in flatten([premise]):
            if part not in self.context.facts:
                if not is_ground(part) or not (step := about_ends(self.context, part)):
                    return False
                self.steps.append(step)
        return True


def _is_guard(premise: Term) -> bool:
    return any(part.op == "whole" for part in flatten([premise]))


class AtomNames:
    """A variable for each sum and each value of a function. Identical ones share it."""

    def __init__(self) -> None:
        self._ring, self._variables = Ring(), dict[int, Term]()
        self.meanings: dict[Term, Term] = {}

    def _variable(self, atom: Term) -> Term:
        name = self._variables.setdefault(self._ring.atom(atom), var(f"r#{len(self._variables)}"))
        self.meanings.setdefault(name, atom)
        return name

    def hide(self, term: Term) -> Term:
        names = {atom: self._variable(atom) for atom in atoms_in(term)}
        return transform(term, lambda part, _: part if part.op == "lam" else names.get(part))

    def reveal(self, term: Term) -> Term:
        return substitute(term, self.meanings)

    def respelling(self, formula: Term) -> list[Step]:
        """Steps by which a formula is equivalent to what hiding and revealing it gives."""
        steps = []
        for atom in atoms_in(formula):
            if (usual := self.meanings[self._variable(atom)]) is not atom:
                hole = var("#hole")
                around = lam(hole, put(formula, atom, hole))
                for pair in (atom, usual), (usual, atom):
                    steps += [rule("identity", *pair), rule("replace", around, *pair)]
                formula = put(formula, atom, usual)
        return steps


def put(formula: Term, atom: Term, new: Term) -> Term:
    """Replace an atom, except inside other atoms."""
    others = set(atoms_in(formula))
    return transform(formula, lambda t, _: new if t is atom else t if t in others else None)


def as_reals(context: Context, goal: Term, effort: int | None = None) -> Step | None:
    """Prove a goal for any values of its atoms: as a side goal, or with up to some effort."""
    names, found = AtomNames(), Instances(context, [goal])
    claim = names.hide(goal)
    given = {names.hide(fact): fact for fact in found.facts}
    plain = context.only(linked(given, [claim]) if unknowns_in(claim) else given)
    plain = replace(plain, reserve=(), focus=frozenset(), depth=3)
    step = plain.aside().prove(claim)
    for level in range(0 if effort is None else effort + 1):
        step = step or replace(plain, effort=level, side=False).prove(claim)
    if step is None:
        return None
    general = make("or", *step.clause)
    used = [goal, *[given[fact] for fact in given if negate(fact) in step.clause]]
    step = rule("logic", (general,), (step,))
    for name in unknowns_in(general):
        if name in names.meanings:
            universal, atom = make("forall", lam(name, general)), names.meanings[name]
            general = body_at(universal, atom)
            steps = generalized(step, universal, name), instance(universal, atom)
            step = rule("logic", (general,), steps)
    respelled = [each for formula in used for each in names.respelling(formula)]
    return context.conclude(goal, step, *found.steps, *respelled)

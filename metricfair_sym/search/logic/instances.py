"""Trigger-based instantiation: universal facts are taken at the terms of a problem that match."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, INDIVIDUAL, ONE, REAL, ZERO, Number, Term, make, num, subterms
from ...tactics.steps import instance
from ...terms.literals import binder, body_at, is_universal, quantifier, unfolded
from ...terms.memo import memoized
from ...terms.parts import spine
from ...terms.polynomials import term_of
from .theory import Theory

_MAX_INSTANCES = (150, 400, 1000, 2000)
_Position = tuple[object, int]  # a function or an operator, and one of its arguments


def _positions(term: Term) -> Iterator[tuple[_Position, Term]]:
    if term.op == "app":
        head, arguments = spine(term)
        yield (head, len(arguments) - 1), arguments[-1]
    elif term.op in ("exp", "log", "sqrt", "abs", "pow", "min", "max", "recursion", *FOLDS):
        yield from (((term.op, n), arg) for n, arg in enumerate(term.args) if arg.op != "lam")


@lru_cache(maxsize=10_000)
def _uses(function: Term) -> list[tuple[_Position, Term | None]]:
    """Where a quantifier's variable is an argument: bare, or as `x + offset` with that offset."""
    found: dict[tuple[_Position, Term | None], None] = {}
    pending, seen = [(function.args[0], 0)], set()
    while pending:
        term, index = item = pending.pop()
        if term.loose > index and item not in seen:
            seen.add(item)
            own = make("bound", data=(index, function.data))
            for position, argument in _positions(term):
                if argument is own:
                    found[position, None] = None
                elif argument.op in ("add", "sub") and argument.args[0] is own:
                    offset = (
                        argument.args[1] if argument.op == "add" else make("neg", argument.args[1])
                    )
                    found |= {} if offset.loose else {(position, offset): None}
            pending += [(arg, index + (term.op == "lam")) for arg in term.args]
    return list(found)


@memoized(10_000)
def linked_arguments(fact: Term) -> dict[_Position, int]:
    """The arguments of functions in which a fact is a recurrence, each with its order."""
    found: dict[_Position, int] = {}
    for each in subterms(fact):
        offsets: defaultdict[_Position, list[Number]] = defaultdict(list)
        for position, offset in _uses(each.args[0]) if each.op == "forall" else ():
            if isinstance(position[0], Term) and (offset or ZERO).op == "num":
                offsets[position].append((offset or ZERO).data)
        found |= {at: int(max(steps) - min(steps)) for at, steps in offsets.items() if steps[1:]}
    return found


@memoized(50_000)
def _applications(formula: Term) -> list[Term]:
    """The values of unknown functions, and the folds, that a formula speaks of."""
    if formula.op in (*FOLDS, "recursion") or (formula.op == "app" and formula.type == REAL):
        return [formula]
    return [] if formula.op == "lam" else [t for arg in formula.args for t in _applications(arg)]


@memoized(50_000)
def universals(formula: Term) -> list[Term]:
    """The universal literals that a literal may assert."""
    if quantifier(formula):
        return [formula] if is_universal(formula) else []
    return [each for parts in unfolded(formula) for part in parts for each in universals(part)]


class _Round:
    def __init__(self, theory: Theory, *, strict: bool) -> None:
        self.theory, self.ring, self.strict = theory, theory.ring, strict
        self.left = _MAX_INSTANCES[theory.context.effort]
        self.present = {self.ring.atom(term) for term in theory.terms}
        self.arguments: defaultdict[_Position, dict[object, Term]] = defaultdict(dict)
        for term in subterms(*theory.terms):
            for position, argument in _positions(term):
                if not argument.loose:
                    self.arguments[position].setdefault(self.ring.key(argument), argument)

    def _candidates(self, function: Term) -> list[Term]:
        found: dict[object, Term] = {}
        for position, offset in _uses(function):
            for value in self.arguments[position].values():
                if offset is not None:
                    value = term_of(self.ring, self.ring.difference(value, offset))
                if value.type == function.data:
                    found.setdefault(self.ring.key(value), value)
        if found and (self.strict or function.data == REAL):
            return list(found.values())
        if self.strict and _uses(function):
            return []
        terms = [t for t in subterms(*self.theory.terms) if t.type == function.data and not t.loose]
        if self.strict and not isinstance(function.data, str):
            return []
        if function.data == INDIVIDUAL:
            return terms or [self.theory.context.fresh(INDIVIDUAL)[1]]
        variables = [term for term in terms if term.op == "var"]
        return (
            [*_guard_bounds(function), *variables, ZERO][:12]
            if function.data == REAL
            else variables
        )

    def _speaks(self, formula: Term) -> bool:
        """Whether some part of an instance, outside its quantifiers, is about known terms alone."""
        if quantifier(formula):
            return False
        if clauses := unfolded(formula):
            parts = [parts[-1] for parts in clauses if parts]
            return any(self._speaks(part) for part in parts)
        known = {term: self.ring.atom(term) in self.present for term in _applications(formula)}
        return all(known.values()) or any(known[term] for term in known if term.op in FOLDS)

    def instances(self, universal: Term) -> list[Step]:
        found: list[Step] = []
        for value in self._candidates(binder(universal)):
            if self.left > 0:
                body = body_at(universal, value)
                inner = [step for each in universals(body) for step in self.instances(each)]
                if inner or not self.strict or self._speaks(body) or _promises(body):
                    self.left -= 1
                    found += [instance(universal, value), *inner]
        return found


def _promises(formula: Term) -> bool:
    """Whether a formula may assert that something exists."""
    if quantifier(formula):
        return not is_universal(formula)
    return any(_promises(parts[-1]) for parts in unfolded(formula) if parts)


def _guard_bounds(function: Term) -> list[Term]:
    """The ends of the range that a quantifier runs over, and points inside an open one."""
    own, ring = make("bound", data=(0, REAL)), Ring()
    comparisons = [t for t in subterms(function) if t.op in ("le", "lt", "eq") and own in t.args]
    ends = [side for each in comparisons for side in each.args if not side.loose]
    if any(each.op == "lt" for each in comparisons):
        middles = [make("div", make("add", *pair), num(2)) for pair in combinations(ends, 2)]
        ends += [*middles, *[make(op, end, ONE) for end in ends for op in ("add", "sub")]]
    return list({ring.key(end): end for end in ends}.values())


def instantiate(theory: Theory) -> None:
    """Add instances. At the least effort, only those that bring in no new function value."""
    clauses = [tuple(theory.context.facts), *[known.clause for known in theory.hard]]
    given = dict.fromkeys(each for parts in clauses for part in parts for each in universals(part))
    rounds = [False] * min(theory.context.effort, 2) + [True]
    for strict in [*rounds, True] if given else ():
        theory.saturate()
        this, before = _Round(theory, strict=strict), len(theory.terms)
        for universal in given:
            theory.add(*this.instances(universal))
        if strict and not any(term.op == "app" for term in list(theory.terms)[before:]):
            break

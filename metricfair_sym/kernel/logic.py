"""Clauses, and propositional reasoning by unit propagation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import TypeAlias

from .limits import spend
from .terms import Term, make

Clause: TypeAlias = tuple[Term, ...]  # at least one of these formulas holds


@lru_cache(maxsize=100_000)
def negate(formula: Term) -> Term:
    """The opposite literal. `a < b` is the opposite of `b <= a`."""
    while formula.op == "not":
        spend(2)
        if formula.args[0].op != "not":
            return formula.args[0]
        formula = formula.args[0].args[0]
    if formula.op in ("le", "lt"):
        return make("lt" if formula.op == "le" else "le", formula.args[1], formula.args[0])
    return make("not", formula)


def literal(formula: Term) -> Term:
    """The one spelling of a formula that has no double negation and no negated inequality."""
    return negate(formula.args[0]) if formula.op == "not" else formula


def clause(formulas: Iterable[Term]) -> Clause:
    return tuple(dict.fromkeys(map(literal, formulas)))


def consequences(formula: Term) -> list[Clause]:
    """The clauses that hold if this literal does, by its outermost connective."""
    positive = formula.op != "not"
    gate = formula if positive else formula.args[0]
    if gate.op not in ("and", "or", "implies"):
        return []
    parts = [negate(gate.args[0]), gate.args[1]] if gate.op == "implies" else gate.args
    parts = [literal(part) if positive else negate(part) for part in parts]
    return [(part,) for part in parts] if (gate.op == "and") == positive else [clause(parts)]


@lru_cache(maxsize=16384)
def _unfolding(formula: Term) -> tuple[Clause, ...]:
    """Clauses that always hold: this literal fails, or a consequence of it holds."""
    return tuple([clause((negate(formula), *each)) for each in consequences(formula)])


def contradictory(clauses: Sequence[Clause]) -> bool:
    """Whether unit propagation, through these clauses and through connectives, meets a conflict.

    The connectives are unfolded a level at a time, as the conflict is mostly near the surface.
    """
    false: set[Term] = set()
    unfolded: set[Term] = set()
    waiting: defaultdict[Term, list[set[Term]]] = defaultdict(list)
    while clauses:
        spend(2 * sum(map(len, clauses)) + len(clauses))
        for parts in clauses:
            left = set(parts) - false
            for part in left:
                waiting[part].append(left)
            shortened = [left]
            for left in shortened:
                if not left:
                    return True
                if len(left) == 1:
                    false.add(opposite := negate(*left))
                    for other in waiting.pop(opposite, ()):
                        other.remove(opposite)
                        shortened.append(other)
        fresh = set(chain.from_iterable(clauses)) - unfolded
        unfolded |= fresh
        clauses = [each for part in fresh for each in _unfolding(part)]
    return False

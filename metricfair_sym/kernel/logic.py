"""Clauses, and propositional reasoning by unit propagation."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from .limits import spend
from .terms import Term, make

Clause: TypeAlias = tuple[Term, ...]  # at least one of these formulas holds


_opposites: dict[Term, Term] = {}  # those lately asked for, which would otherwise be rebuilt often


def negate(formula: Term) -> Term:
    """The opposite literal. `a < b` is the opposite of `b <= a`."""
    if formula.op == "not":
        return literal(formula.args[0])
    found = _opposites.get(formula)
    if found is None:
        if len(_opposites) > 100_000:
            _opposites.clear()
        if formula.op in ("le", "lt"):
            found = make("lt" if formula.op == "le" else "le", formula.args[1], formula.args[0])
        else:
            found = make("not", formula)
        _opposites[formula] = found
    return found


def literal(formula: Term) -> Term:
    """The one spelling of a formula that has no double negation and no negated inequality."""
    if formula.op != "not":
        return formula
    spend(1)
    return negate(formula.args[0])


def clause(formulas: Iterable[Term]) -> Clause:
    return tuple(dict.fromkeys([literal(formula) for formula in formulas]))


def consequences(formula: Term) -> list[Clause]:
    """The clauses that hold if this literal does, by its outermost connective."""
    positive = formula.op != "not"
    gate = formula if positive else formula.args[0]
    if gate.op not in ("and", "or", "implies"):
        return []
    parts = [negate(gate.args[0]), gate.args[1]] if gate.op == "implies" else gate.args
    parts = [literal(part) if positive else negate(part) for part in parts]
    return [(part,) for part in parts] if (gate.op == "and") == positive else [clause(parts)]


def contradictory(clauses: Sequence[Clause]) -> bool:
    """Whether unit propagation, through these clauses and through connectives, meets a conflict."""
    pending, true = list(clauses), set[Term]()
    waiting: defaultdict[Term, list[list[Term]]] = defaultdict(list)
    unfolded: set[Term] = set()
    units: list[Term] = []
    while pending or units:
        if pending:
            parts = pending.pop()
            spend(2 * len(parts) + 1)
            # What is left of a clause: the opposites of its literals that are not yet true.
            left = [opposite for opposite in map(negate, parts) if opposite not in true]
            for opposite in left:
                waiting[opposite].append(left)
            for part in parts:
                if part not in unfolded:
                    unfolded.add(part)
                    pending += [clause((negate(part), *each)) for each in consequences(part)]
            shortened = [left]
        else:
            unit = units.pop()
            true.add(unit)
            shortened = waiting.pop(unit, [])
            for left in shortened:
                spend(1 + len(left) // 64)
                left.remove(unit)
        for left in shortened:
            if not left:
                return True
            if len(left) == 1:
                units.append(negate(left[0]))
    return False

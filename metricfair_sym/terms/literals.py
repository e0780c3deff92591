"""Core formulas as literals: what they assert outright, and their quantifiers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from ..kernel.logic import consequences, literal, negate
from ..kernel.terms import REAL, Term, make

unfolded = lru_cache(maxsize=100_000)(consequences)


def flatten(formulas: Iterable[Term]) -> list[Term]:
    """The literals that the formulas assert outright."""
    found: list[Term] = []
    pending = [literal(each) for each in formulas][::-1]
    while pending:
        each = pending.pop()
        gate = each.args[0] if each.op == "not" else each
        if gate.op in ("and", "or", "implies") and all(len(p) == 1 for p in unfolded(each)):
            pending += [part[0] for part in reversed(unfolded(each))]
        else:
            found.append(each)
    return found


def quantifier(formula: Term) -> Term | None:
    """The quantified formula that a literal asserts or denies."""
    inside = formula.args[0] if formula.op == "not" else formula
    return inside if inside.op in ("forall", "exists") else None


def is_universal(formula: Term) -> bool:
    return formula.op == "forall" or (formula.op == "not" and formula.args[0].op == "exists")


def is_existential(formula: Term) -> bool:
    return formula.op == "exists" or (formula.op == "not" and formula.args[0].op == "forall")


def binder(formula: Term) -> Term:
    """The `lam` of a quantified literal."""
    return formula.args[0].args[0] if formula.op == "not" else formula.args[0]


def body_at(formula: Term, value: Term) -> Term:
    """What a quantified literal says of one value."""
    body = make("app", binder(formula), value)
    return negate(body) if formula.op == "not" else literal(body)


def is_comparison(formula: Term) -> bool:
    return formula.op in ("le", "lt", "eq") and formula.args[0].type == REAL

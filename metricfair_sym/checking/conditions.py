"""The conditions under which an answer holds, other than those that the user wrote."""

from __future__ import annotations

from math import inf

from ..kernel.limits import allowance
from ..kernel.meaning import scope_of
from ..kernel.terms import TRUE, Term
from .evident import Facts


def added_conditions(statement: Term, *, written: bool = True) -> list[Term]:
    """What it adds to take the assumptions to have a value, less what is plainly true.

    If the assumptions were not `written` by the user, they are added conditions themselves.
    """
    declarations, assumptions, _ = statement.args
    with allowance(inf):
        scope = scope_of(declarations)
        meanings = [scope.meaning(each) for each in assumptions.args]
        # Each is added or not, and is known from then on. None can vouch for its own condition.
        formulas = [(scope.sort_defined(each.args[1]), True) for each in declarations.args]
        formulas += [(each, False) for each in scope.hypotheses]
        for value, defined in sorted(meanings, key=lambda each: each.defined is not TRUE):
            formulas += [(defined, True), (value, not written)]
        if all(formula is TRUE for formula, added in formulas if added):
            return []
        facts, found = Facts(), []
        for formula, added in formulas:
            found += [facts.remainder(formula)] if added and formula is not TRUE else []
            facts.add(formula)
    return [each for each in dict.fromkeys(found) if each is not TRUE]

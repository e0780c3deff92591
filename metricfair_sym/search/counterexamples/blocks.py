"""Long ranges with simple tables: one value up to some index, and another after it.

A sum over such a table has two kinds of term, so that a range of 50 costs no more than one of 2.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ...kernel.limits import Rejected, require
from ...kernel.terms import (
    FALSE,
    FOLDS,
    INDIVIDUAL,
    ONE,
    REAL,
    TRUE,
    Term,
    apply,
    lam,
    make,
    num,
    occurs,
    substitute,
    subterms,
    var,
)
from ...terms.evaluate import Evaluator, exact
from ...terms.literals import body_at, is_universal
from ...terms.nests import nested
from ...terms.parts import swap
from ..core.context import Context
from .grounding import Assignment, Grounding, Odometer, counted
from .points import sampled_solutions

_SIZES = (6, 12, 25, 50, 64)
_MAX_CHOICES = 4
_MAX_FALSE_ALARMS = 3
_I = var("#i")


class _Blocks(Grounding):
    """Grounds a formula whose tables change their value only after index `cut`."""

    def __init__(
        self, individuals: Sequence[Term], size: int, cut: int, odometer: Odometer
    ) -> None:
        super().__init__(individuals, size, odometer)
        self.cut = cut
        self.entries: list[Term] = []

    def value_for(self, variable: Term, formula: Term) -> Term:
        if variable in counted(formula):
            ends = [each.args[1] for each in subterms(formula) if each.op in FOLDS]
            size = num(self.size)
            return size if occurs(variable, *ends) else self.odometer.choose([ONE, size])
        return self._table(variable) if variable.type != INDIVIDUAL else self._individual()

    def _table(self, function: Term, level: int = 0) -> Term:
        if isinstance(function.type, str) or function.type[0] != REAL:
            self.entries.append(function)
            return function
        name, result = function.data[0], function.type[1]
        index = var(f"#{level}")
        first = self._table(var(f"{name}#1", result), level + 1)
        if self.cut == self.size:
            return lam(index, first)
        rest = self._table(var(f"{name}#2", result), level + 1)
        return lam(index, _either(make("le", index, num(self.cut)), first, rest, level + 1))

    def _quantified(self, formula: Term) -> Term:
        values = self.evaluator.domain(formula)
        if not values or values[0].type != REAL:
            return super()._quantified(formula)
        telling = [values[0], *[v for v in values if 0 <= v.data - self.cut <= 1], values[-1]]
        bodies = (self._formula(body_at(formula, value)) for value in dict.fromkeys(telling))
        return self._joined("and" if is_universal(formula) else "or", bodies)

    def _term(self, term: Term) -> Term:
        low, high = map(exact, term.args[:2]) if term.op in FOLDS else (None, None)
        if low is None or high is None or high < low:
            return super()._term(term)
        body, test = apply(term.args[2], _I), make("le", _I, num(self.cut))
        kinds = [swap(body, test, truth) for truth in (TRUE, FALSE)]
        if occurs(_I, *kinds):
            require(all(each.op not in FOLDS for each in subterms(body)), "the model is too large")
            return super()._term(term)
        early = max(0, min(high, self.cut) - low + 1)
        counts = early, high - low + 1 - early
        found = [(self._term(kind), num(n)) for kind, n in zip(kinds, counts, strict=True) if n]
        repeat, join = {"sum": ("mul", "add"), "prod": ("pow", "mul")}.get(term.op, ("", "max"))
        parts = [make(repeat, value, times) if repeat else value for value, times in found]
        return nested(join, parts)


def _either(test: Term, yes: Term, no: Term, level: int) -> Term:
    if isinstance(yes.type, str):
        return make("if", test, yes, no)
    x = var(f"#{level}", yes.type[0])
    return lam(x, _either(test, apply(yes, x), apply(no, x), level + 1))


def _of_size(
    context: Context,
    variables: Sequence[Term],
    formula: Term,
    individuals: tuple[Term, ...],
    size: int,
) -> Iterator[Assignment]:
    for cut in size, 1, size // 2:
        odometer = Odometer()
        for _ in range(_MAX_CHOICES):
            context.search.tick()
            blocks = _Blocks(individuals, size, cut, odometer)
            chosen = {each: blocks.value_for(each, formula) for each in variables}
            with suppress(Rejected):
                problem = blocks.problem(substitute(formula, chosen))
                climbing = context.effort >= 2 and size == _SIZES[-2]
                for point in sampled_solutions(context, problem, climbing=climbing):
                    entries = {each: blocks.value(each, point) for each in blocks.entries}
                    values = tuple(substitute(each, entries) for each in chosen.values())
                    yield Assignment(individuals, values)
            if not odometer.advance():
                break


def long_assignments(
    context: Context, variables: Sequence[Term], formula: Term, individuals: tuple[Term, ...]
) -> Iterator[Assignment]:
    """Values with long ranges at which a formula holds, with the least size that is found."""
    tables = any(not isinstance(each.type, str) and each.type[0] == REAL for each in variables)
    if not tables or not counted(formula):
        return
    alarms = 0
    for smaller, size in zip((3, *_SIZES), _SIZES, strict=False):
        if next(_of_size(context, variables, formula, individuals, size), None) is None:
            continue
        while size - smaller > 1:
            middle = (smaller + size) // 2
            hit = next(_of_size(context, variables, formula, individuals, middle), None)
            smaller, size = (smaller, middle) if hit else (middle, size)
        for found in _of_size(context, variables, formula, individuals, size):
            instance = substitute(formula, dict(zip(variables, found.values, strict=True)))
            if Evaluator(individuals).truth(instance) is not False:
                yield found
            if (alarms := alarms + 1) == _MAX_FALSE_ALARMS:
                return

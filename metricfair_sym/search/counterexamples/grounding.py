"""A quantified formula over a few individuals and short ranges, as one about real unknowns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import combinations, count
from typing import NamedTuple

from ...kernel.limits import require
from ...kernel.logic import negate
from ...kernel.terms import (
    FALSE,
    FOLDS,
    INDIVIDUAL,
    REAL,
    TRUE,
    ZERO,
    Term,
    Type,
    conjunction,
    lam,
    make,
    num,
    substitute,
    subterms,
    var,
)
from ...terms.evaluate import Evaluator, exact, index_range, is_long
from ...terms.literals import (
    binder,
    body_at,
    flatten,
    is_existential,
    is_universal,
    quantifier,
    unfolded,
)
from ...terms.nests import nested
from ...terms.parts import spine, swap
from ..logic.fold_values import bracket, by_monomial

_MAX_CELLS = 120
_ELSEWHERE = num(10**6)  # the index that stands for every index that is not listed


class Assignment(NamedTuple):
    individuals: tuple[Term, ...]
    values: tuple[Term, ...]


class Odometer:
    """Runs through every sequence of choices that a computation can make."""

    def __init__(self) -> None:
        self._made: list[list[int]] = []
        self._at = 0

    def choose(self, options: Sequence[Term]) -> Term:
        if self._at == len(self._made):
            self._made.append([0, len(options)])
        self._at += 1
        return options[self._made[self._at - 1][0]]

    def advance(self) -> bool:
        self._at = 0
        while self._made and self._made[-1][0] + 1 == self._made[-1][1]:
            self._made.pop()
        if self._made:
            self._made[-1][0] += 1
        return bool(self._made)


@lru_cache(maxsize=1000)
def counted(formula: Term) -> set[Term]:
    """The whole variables that decide a formula's shape: ends of ranges, indices and exponents."""
    parts, places = subterms(formula), list[Term]()
    asserted = {part.args[0] for part in flatten([formula]) if part.op == "whole"}
    for part in parts:
        # Any power asks whether its exponent is whole, for the sake of a negative base.
        if part.op == "app" or (part.op == "pow" and not asserted.isdisjoint(subterms(part))):
            places.append(part.args[1])
        elif part.op == "recursion":
            places.append(part.args[0])
        elif part.op in FOLDS:
            places += part.args[:2]
        elif part.op in ("forall", "exists"):
            places += index_range(part.args[0]) or ()
    whole = {part.args[0] for part in parts if part.op == "whole"}
    return {each for each in subterms(*places) if each.op == "var" and each in whole}


@lru_cache(maxsize=64)
def _rounded(value: Term) -> Term:
    """The value of a long fold, with a short number for each constant in it."""
    parts = by_monomial(value)
    if not parts:
        return value
    near = {c: num((ends[0] + ends[1]) / 2) for c in parts.values() if (ends := bracket(c))}
    near |= {c: c for c in parts.values() if c.op == "num" and not c.data.denominator >> 64}
    return nested("add", [make("mul", near.get(c, c), m) for m, c in parts.items()])


class Grounding:
    """Finite model finding: expands quantifiers over a few individuals and short ranges.

    Each function becomes a table with an unknown in each cell.
    """

    def __init__(self, individuals: Sequence[Term], size: int, odometer: Odometer) -> None:
        self.individuals, self.size, self.odometer = individuals, size, odometer
        self.evaluator = Evaluator(individuals)
        self.cells: dict[Term, dict[tuple[Term, ...], Term]] = {}
        self.points: list[Term] = []
        self._witnesses: dict[Term, Term] = {}
        self.partial = False  # something that is said of every function has been passed over
        self._long_values: dict[Term, None] = {}
        self._used = 0
        self._names = count(1)

    def _individual(self) -> Term:
        """One that has been named already, or the next. The rest would only repeat that."""
        chosen = self.odometer.choose(self.individuals[: self._used + 1][::-1])
        self._used = max(self._used, self.individuals.index(chosen) + 1)
        return chosen

    def value_for(self, variable: Term, formula: Term) -> Term:
        """A choice for an individual or a counted number. Anything else stays unknown."""
        if variable.type == INDIVIDUAL:
            return self._individual()
        if variable not in counted(formula):
            return variable
        compared = [
            t for t in subterms(formula) if t.op in ("le", "lt", "eq") and variable in t.args
        ]
        compared = subterms(formula) if self.size > 2 else compared
        near = [int(s.data) + n for t in compared for s in t.args if s.op == "num" for n in (0, 1)]
        few = any(each.op == "app" for each in subterms(formula))
        values = [*range(1 + (self.size if few else min(self.size**3, 200))), *near]
        return self.odometer.choose(
            [num(each) for each in dict.fromkeys(values) if abs(each) < 300]
        )

    def problem(self, formula: Term) -> Term:
        """Ground twice: what is said of every number is put at the arguments that the rest uses."""
        first = self._formula(formula)
        indices = [arg for table in self.cells.values() for key in table for arg in key]
        self.points = list(dict.fromkeys([*[i for i in indices if i.type == REAL], _ELSEWHERE]))
        return (
            FALSE if first is FALSE else conjunction([self._formula(formula), *self._functional()])
        )

    def _functional(self) -> Iterator[Term]:
        for table in self.cells.values():
            for (first, a), (second, b) in combinations(table.items(), 2):
                pairs = zip(first, second, strict=True)
                differ = [negate(make("eq", x, y)) for x, y in pairs if x is not y]
                if _ELSEWHERE not in (*first, *second) and a.type == REAL:
                    yield self._formula(make("or", *differ, make("eq", a, b)))

    def _formula(self, formula: Term) -> Term:
        if quantifier(formula):
            return self._quantified(formula)
        gate = formula.args[0] if formula.op == "not" else formula
        if gate.op in ("and", "or", "implies"):
            return self._joined(
                "and", (self._joined("or", map(self._formula, c)) for c in unfolded(formula))
            )
        atom = formula if self.evaluator.truth(formula) is not None else self._term(formula)
        truth = self.evaluator.truth(atom)
        if truth is not None:
            return TRUE if truth else FALSE
        # An equation needs the value itself. Elsewhere, a few digits guide the search as well.
        for value in self._long_values if atom.op != "eq" else ():
            atom = swap(atom, value, _rounded(value))
        return atom

    @staticmethod
    def _joined(op: str, parts: Iterator[Term]) -> Term:
        kept, (neutral, decisive) = [], (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
        for part in parts:
            if part is decisive:
                return decisive
            kept += [] if part is neutral else [part]
        return kept[0] if len(kept) == 1 else make(op, *dict.fromkeys(kept))

    def _quantified(self, formula: Term) -> Term:
        values = self.evaluator.domain(formula)
        if values is None and is_existential(formula):
            if formula not in self._witnesses:
                unknown = var(f"witness#{next(self._names)}", binder(formula).data)
                self._witnesses[formula] = self.value_for(unknown, body_at(formula, unknown))
            values = [self._witnesses[formula]]
        elif values is None:
            values = self.points if binder(formula).data == REAL else []
            self.partial |= binder(formula).data != REAL
        bodies = (self._formula(body_at(formula, value)) for value in values)
        return self._joined("and" if is_universal(formula) else "or", bodies)

    def _term(self, term: Term) -> Term:
        if term.op == "app":
            head, arguments = spine(term)
            key = tuple(self._argument(each) for each in arguments)
            table = self.cells.setdefault(head, {})
            if key not in table:
                require(sum(map(len, self.cells.values())) < _MAX_CELLS, "the model is too large")
                real = term.type == REAL
                table[key] = var(f"cell#{next(self._names)}") if real else self._individual()
            return table[key]
        if term.op == "if":
            test = self._formula(term.args[0])
            if test in (TRUE, FALSE):
                return self._term(term.args[1 if test is TRUE else 2])
            return make("if", test, self._term(term.args[1]), self._term(term.args[2]))
        if term.op == "recursion":
            term = make(term.op, *map(self._argument, term.args[:-2]), *term.args[-2:])
            found = self.evaluator.rewrite(term)
            return self._term(swap(term, found.old, found.new)) if found else ZERO
        if term.op in FOLDS:
            ends = [self._argument(end) for end in term.args[:2]]
            found = self.evaluator.rewrite(make(term.op, *ends, term.args[2]))
            if found and is_long(found.old):
                self._long_values[found.new] = None
                return found.new
            return self._term(found.new) if found else ZERO
        if not term.args or term.op == "zero":
            return term
        return make(term.op, *[self._term(arg) for arg in term.args])

    def _argument(self, term: Term) -> Term:
        term = self._term(term)
        value = exact(term) if term.type == REAL else None
        return term if value is None else _ELSEWHERE if value > _ELSEWHERE.data // 2 else num(value)

    def value(self, variable: Term, point: dict[Term, Term]) -> Term:
        """A variable's value, once the unknowns have theirs."""
        if isinstance(variable.type, str):
            return (
                point.get(variable, ZERO)
                if variable.op == "var" and variable.type == REAL
                else variable
            )
        parameters: list[Term] = []
        result: Type = variable.type
        while not isinstance(result, str):
            parameters, result = [*parameters, var(f"#{len(parameters)}", result[0])], result[1]
        rows = [
            ([substitute(arg, point) for arg in key], self.value(cell, point))
            for key, cell in self.cells.get(variable, {}).items()
        ]
        rows.sort(key=lambda row: row[0].count(_ELSEWHERE))
        outputs = [output for _, output in rows] or [
            ZERO if result == REAL else self.individuals[0]
        ]
        body = default = max(outputs, key=outputs.count)
        exceptions: list[list[Term]] = []
        for key, output in reversed(rows):
            covers = [
                a
                for a in exceptions
                if all(x is y or x is _ELSEWHERE for x, y in zip(a, key, strict=True))
            ]
            if output is not default or covers:
                tests = [
                    make("eq", *pair)
                    for pair in zip(parameters, key, strict=True)
                    if pair[1] is not _ELSEWHERE
                ]
                body = make("if", conjunction(tests), output, body) if tests else output
                exceptions.append(key)
        return reduce(lambda inner, parameter: lam(parameter, inner), reversed(parameters), body)

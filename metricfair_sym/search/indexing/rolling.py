"""Formulas with sequences for their columns of unknowns, and folds for their like terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ...kernel.terms import ONE, REAL, Term, apply, lam, make, num, substitute, transform, var
from ...terms.nests import nested
from ...terms.parts import unknowns_in
from ...terms.pieces import Signed
from ..core.context import Context
from .columns import NESTS, Column, terms_of

INDEX = var("#row")
_FOLDS = {"add": "sum", "mul": "prod", "max": "maximum"}


class RolledPart(NamedTuple):
    """A subterm as it is written, and its general form, which has holes for its own parts."""

    written: Term
    general: Term


class Rolling:
    """Puts a hole for each part of a formula that changes.

    If `counting`, a multiple of the columns' length is taken to be one of `length`. So is an
    exponent, where there is a product to be raised or to be compared with a power.
    """

    def __init__(
        self, context: Context, columns: Sequence[Column], *, counting: bool, exponents: bool
    ) -> None:
        self.size, self._counting, self._exponents = len(columns[0]), counting, exponents
        context, self.length = context.fresh(REAL)
        self.columns: dict[Term, Column] = {}  # by the sequence that stands for each
        for column in columns:
            context, sequence = context.fresh((REAL, REAL))
            self.columns[sequence] = column
        self.context = context
        self.parts: dict[Term, RolledPart] = {}  # by its hole, and after the parts within it
        self._holes: dict[RolledPart, Term] = {}
        self._rows = {x: row for column in columns for row, x in enumerate(column)}
        self._entries = {x: apply(s, INDEX) for s, xs in self.columns.items() for x in xs}
        self._rolled: dict[Term, Term] = {}

    def rows_in(self, term: Term) -> set[int]:
        return {self._rows[x] for x in unknowns_in(term) if x in self._rows}

    def at_any_row(self, term: Term) -> Term:
        return substitute(term, {x: self._entries[x] for x in unknowns_in(term) if x in self._rows})

    def with_holes(self, term: Term) -> Term:
        return transform(term, lambda part, _: self._visit(part))

    def as_written(self, term: Term, but: Term | None = None) -> Term:
        holes = [each for each in unknowns_in(term) if each in self.parts and each is not but]
        return substitute(term, {each: self.parts[each].written for each in holes})

    def general(self, term: Term) -> Term:
        holes = [each for each in unknowns_in(term) if each in self.parts]
        return substitute(term, {each: self.general(self.parts[each].general) for each in holes})

    def _visit(self, term: Term) -> Term | None:
        if term.op == "num":
            multiple = self._multiple(Fraction(term.data)) if self._counting else None
            return self._hole(term, multiple) if multiple else term
        if term.op == "pow" and term.args[1].op == "num":
            base = self.with_holes(term.args[0])
            long = self._exponents and len(self.rows_in(term.args[0])) != 1
            return make("pow", base, self.with_holes(term.args[1]) if long else term.args[1])
        if term.op in NESTS and len(self.rows_in(term)) == self.size:
            if term not in self._rolled:
                self._rolled[term] = self._nest(term)
            return self._rolled[term]
        return None

    def _hole(self, written: Term, general: Term) -> Term:
        hole = self._holes.setdefault(RolledPart(written, general), var(f"#part{len(self._holes)}"))
        self.parts[hole] = RolledPart(written, general)
        return hole

    def _multiple(self, value: Fraction) -> Term | None:
        """A number as a multiple of a power of the length."""
        above = below = 0
        while value and value.numerator % self.size == 0:
            value, above = value / self.size, above + 1
        while value.denominator % self.size == 0:
            value, below = value * self.size, below + 1
        if not (count := above or below):
            return None
        exponent = self.length if count == self.size and self._exponents else num(count)
        power = self.length if count == 1 else make("pow", self.length, exponent)
        return power if above and value == 1 else make("mul" if above else "div", num(value), power)

    def _nest(self, nest: Term) -> Term:
        """With a fold for each set of like terms that has one from every row."""
        join, rest = NESTS[nest.op], list[Signed]()
        groups = defaultdict[Signed, dict[int, Term]](dict)
        for term, sign in terms_of(nest):
            rolled = self.with_holes(term)
            row, *others = self.rows_in(rolled) or (None,)
            if row is None or others or row in groups[self.at_any_row(rolled), sign]:
                rest.append((rolled, sign))
            else:
                groups[self.at_any_row(rolled), sign][row] = rolled
        folds = []
        for (body, sign), group in groups.items():
            if len(group) == self.size:
                written = nested(join, [self.as_written(group[row]) for row in sorted(group)])
                fold = make(_FOLDS[join], ONE, self.length, lam(INDEX, body))
                folds.append((self._hole(written, fold), sign))
            else:
                rest += [(each, sign) for each in group.values()]
        if not folds:
            return transform(
                nest, lambda part, _: None if NESTS.get(part.op) == join else self.with_holes(part)
            )
        general = _joined(join, sorted([*folds, *rest], key=lambda each: -each[1]))
        return general if self.as_written(general) is nest else self._hole(nest, general)


def _joined(join: str, terms: Sequence[Signed]) -> Term:
    (total, sign), *rest = terms
    total = total if sign > 0 else make("neg", total)
    for term, sign in rest:
        total = make(join if sign > 0 else "sub", total, term)
    return total

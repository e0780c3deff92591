"""Solving equations for their unknowns, which also clears denominators by their proved signs."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...kernel.polynomials import Polynomial, Ring, value_of
from ...tactics.arithmetic import Row, Summand, relation_of
from ...terms.polynomials import (
    UNIT,
    atoms_of,
    coefficients,
    degree,
    direction,
    primitive,
    product,
    pseudo_divide,
    quotient,
    scaled,
)
from .products import Budget, refute_by_products

_MAX_TERMS = 3000


def _tidy(rows: Sequence[Row]) -> list[Row]:
    """Without rows that say nothing or repeat, and with opposite bounds joined in an equation."""
    best: dict[object, Row] = {}
    for row in sorted(rows, key=lambda each: ("eq", "lt", "le").index(each.relation)):
        value = value_of(row.polynomial)
        if value is not None:
            if not {"eq": value == 0, "le": value >= 0, "lt": value > 0}[row.relation]:
                return [row]
            continue
        key, reverse = row.key, row.reverse_key
        other = best.get(reverse)
        if row.relation == "lt" and (tie := best.get(key) or other) and tie.relation == "eq":
            return [row, tie]
        if other and other.relation == row.relation == "le":
            weight = Fraction(primitive(row.polynomial)[1], primitive(other.polynomial)[1])
            both = [Summand(weight, (row, other))]
            best[reverse] = Row(
                row.ring, scaled(row.polynomial, -1), "eq", min(row.rank, other.rank), None, both
            )
        elif key in best or (other and other.relation == "eq"):
            kept = best.get(key) or best[reverse]
            kept.rank = min(kept.rank, row.rank)
        else:
            best[key] = row
    return sorted(best.values(), key=lambda each: each.rank)


class System:
    """Rows that are brought, step by step, to a form with few unknowns and no denominators."""

    def __init__(self, ring: Ring, rows: Sequence[Row]) -> None:
        self.ring, self.rows = ring, _tidy(rows)
        self._unsigned: set[object] = set()

    def eliminate(self, highest: int | None = None) -> None:
        """By the equations up to the `highest` degree, or by all."""
        while self._eliminate_one(highest):
            self.rows = _tidy(self.rows)
        self.rows = _tidy([self._without_positive_factor(row) for row in self.rows])

    def _eliminate_one(self, highest: int | None) -> bool:
        choices = []
        for row in self.rows:
            usable = row.relation == "eq" and (not highest or degree(row.polynomial) <= highest)
            for atom in atoms_of(row.polynomial) if usable else ():
                rest, *factors = coefficients(row.polynomial, atom)
                if len(factors) == 1:
                    term = self.ring.atoms[atom]
                    plain = value_of(factors[0]) is not None
                    order = (not plain, -degree(rest) * plain, -term.depth, len(factors[0]), -atom)
                    choices.append(
                        (order if term.op != "div" else (True, -1, *order[2:]), row, atom)
                    )
        for _, row, atom in sorted(choices, key=lambda choice: choice[0]):
            coefficient = coefficients(row.polynomial, atom)[1]
            for sign in 1, -1:
                reasons = self.positive(scaled(coefficient, sign))
                if reasons is not None and self._substitute(row, atom, reasons):
                    return True
        return False

    def positive(self, polynomial: Polynomial, *, search: bool = True) -> tuple[Row, ...] | None:
        """Strict rows whose product is a positive multiple of the polynomial."""
        if (value := value_of(polynomial)) is not None:
            return () if value > 0 else None
        strict = {row.key: row for row in self.rows if row.relation == "lt"}
        if direction(polynomial) in strict:
            return (strict[direction(polynomial)],)
        if len(polynomial) == 1:
            ((monomial, c),) = polynomial.items()
            singles = [strict.get(direction({(atom,): 1})) for atom in monomial]
            if c > 0 and all(singles):
                return tuple(row for row in singles if row)
        if not search or direction(polynomial) in self._unsigned:
            return None
        denial = Row(self.ring, scaled(polynomial, -1), "le")
        near = [row for row in self.rows if row.rank > 0]
        found = refute_by_products(self.ring, [denial, *near], Budget(1, 1, 300), goal_only=True)
        own = [s for s in found or () if denial in s.factors]
        if found is None or len(own) != 1 or own[0].factors != (denial,):
            self._unsigned.add(direction(polynomial))
            return None
        others = [
            s._replace(weight=Fraction(s.weight, own[0].weight)) for s in found if s != own[0]
        ]
        self.rows.append(Row(self.ring, polynomial, "lt", 3, derived=others))
        return (self.rows[-1],)

    def _substitute(self, equation: Row, atom: int, positive: tuple[Row, ...]) -> bool:
        """Remove an atom from every row, by multiples of the equation and of `positive`."""
        factor = product(row.polynomial for row in positive)
        changed = []
        for row in self.rows:
            if row is equation or atom not in atoms_of(row.polynomial):
                changed += [] if row is equation else [row]
                continue
            multiple, left, times = pseudo_divide(
                row.polynomial, equation.polynomial, atom, factor, _MAX_TERMS
            )
            if len(left) > _MAX_TERMS:
                return False
            reduced, size = primitive(left)
            summands = [
                Summand(1 / size, (row, *positive * times)),
                Summand(-1 / size, (equation,), multiple),
            ]
            rank = min(row.rank, equation.rank + 1) if equation.rank else min(row.rank, 1)
            changed.append(Row(self.ring, reduced, row.relation, rank, derived=summands))
        self.rows = changed
        return True

    def _without_positive_factor(self, row: Row) -> Row:
        """`x*p >= 0` as `p >= 0`, where `x > 0`."""
        if row.relation == "eq" or len(row.polynomial) < 2:
            return row
        polynomial, cleared = row.polynomial, list[Row]()
        for atom in next(iter(polynomial)):
            shared = all(atom in monomial for monomial in polynomial)
            factors = self.positive({(atom,): 1}, search=False) if shared else None
            if factors and relation_of(factors) == "lt":
                size = Fraction(1, factors[0].polynomial[atom,])
                polynomial = {quotient(m, (atom,)) or (): c * size for m, c in polynomial.items()}
                cleared += factors
        if not cleared:
            return row
        derived = [Summand(1, (row,), UNIT)]
        return Row(self.ring, polynomial, row.relation, row.rank, None, derived, tuple(cleared))

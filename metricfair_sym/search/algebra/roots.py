"""Removing a square root: isolate it in each comparison, split on the signs, and square."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...kernel.polynomials import Polynomial, combine, multiply, value_of
from ...kernel.rules import Step
from ..elimination import coefficients
from ..rows import Row, Summand, atoms_of, scaled, total
from .cases import Case, Refuter, split


class Root:
    """An unknown `s` with an equation `s^2 = r`, in which `r` is free of it."""

    def __init__(self, atom: int, equation: Row, leading: Fraction) -> None:
        self.atom, self.equation, self.leading, self.ring = atom, equation, leading, equation.ring

    @classmethod
    def among(cls, rows: Sequence[Row]) -> Root | None:
        """An outermost root, by preference one that was written as a root."""
        found = []
        for row in rows:
            for atom in atoms_of(row.polynomial) if row.relation == "eq" else ():
                _, *higher = coefficients(row.polynomial, atom)
                if len(higher) == 2 and not higher[0] and (leading := value_of(higher[1])):
                    found.append(cls(atom, row, Fraction(leading)))
        terms = {root: root.ring.atoms[root.atom] for root in found}
        return max(found, key=lambda r: (terms[r].op == "sqrt", terms[r].depth), default=None)

    def remove(self, rows: Sequence[Row], refute: Refuter) -> Step | None:
        def signed(sign: Row) -> Step | None:
            radicand = self._reduced([Summand(1, (sign, sign))], sign.relation, 2)
            pending = [row for row in rows if row is not self.equation and row.key != sign.key]
            return self._each(sign, pending, [radicand], refute)

        unknown: Polynomial = {(self.atom,): 1}
        for row in rows:
            if row.polynomial.keys() == unknown.keys() and row.relation != "eq":
                return signed(row)
        return split(self.ring, unknown, signed, signed)

    def _reduced(self, summands: list[Summand], relation: str, rank: int) -> Row:
        """The sum of some summands, with `r` in place of `s^2`."""
        left = total(summands)
        while len(parts := coefficients(left, self.atom)) > 2:
            times = multiply(parts[-1], {(self.atom,) * (len(parts) - 3): -1 / self.leading})
            summands = [*summands, Summand(1, (self.equation,), times)]
            left = combine([(1, left), (1, multiply(times, self.equation.polynomial))])
        return Row(self.ring, left, relation, rank, derived=summands)

    def _each(self, sign: Row, pending: list[Row], done: list[Row], refute: Refuter) -> Step | None:
        if not pending:
            return refute(done)

        def then(*rows: Row) -> Step | None:
            return self._each(sign, pending[1:], [*done, *rows], refute)

        row = pending[0]
        if len(coefficients(row.polynomial, self.atom)) > 2:
            row = self._reduced([Summand(1, (row,))], row.relation, row.rank)
        if len(parts := coefficients(row.polynomial, self.atom)) < 2:
            return then(row)
        # The row is a + b*t, where t is the root with the sign that makes it nonnegative.
        a, b = parts[0], scaled(parts[1], Fraction(1, sign.polynomial[self.atom,]))
        conjugate = combine([(2, a), (-1, row.polynomial)])
        relation, rank, itself = row.relation, row.rank, Summand(1, (row,))
        if relation == "eq":
            opposed = [Summand(-1, (row,), b), Summand(1, (sign,), b)]
            return then(
                self._reduced([Summand(1, (row,), conjugate)], "eq", rank),
                Row(self.ring, total(opposed), "le", rank, derived=opposed),
            )

        def squared(*doubled: Row) -> Row:
            """The row times its conjugate, which differs from it by twice a product."""
            return self._reduced(
                [Summand(1, (row, row)), Summand(2, (row, *doubled))], relation, rank
            )

        def a_negative(below: Row) -> Step | None:
            b_positive = Row(
                self.ring, b, "lt", rank, None, [itself, Summand(1, (below,))], (sign,)
            )
            return then(below, b_positive, squared(below))

        def a_nonnegative(above: Row) -> Step | None:
            def b_nonnegative(slope: Row) -> Step | None:
                both = [Summand(1, (row, row)), Summand(1, (), conjugate)]
                return then(above, slope, *[self._reduced(both, "lt", rank)] * (relation == "lt"))

            return self._split(
                scaled(b, -1), lambda slope: then(above, slope, squared(slope, sign)), b_nonnegative
            )

        return self._split(scaled(a, -1), a_negative, a_nonnegative)

    def _split(self, polynomial: Polynomial, positive: Case, otherwise: Case) -> Step | None:
        value = value_of(polynomial)
        if value is None:
            return split(self.ring, polynomial, positive, otherwise)
        size = abs(value)
        row = Row(
            self.ring, scaled({(): 1}, size), "lt" if size else "le", 2, None, [Summand(size, ())]
        )
        return positive(row) if value > 0 else otherwise(row)

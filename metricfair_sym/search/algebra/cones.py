"""Regions in which some linear facts serve as nonnegative coordinates.

With `n + 1` such coordinates for `n` unknowns, the number 1 is a combination of them too, so every
polynomial is a homogeneous *form* in them. If its coefficients have one sign, so has its value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.terms import Number
from ..rows import UNIT, Row, Summand, degree, scaled


def exact(number: Number) -> Any:
    return fmpq(number.numerator, number.denominator)


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def one(ring: Ring) -> Row:
    return Row(ring, UNIT, "lt", derived=[Summand(1, ())])


def linear_matrix(atoms: Sequence[int], rows: Sequence[Row]) -> Any:
    monomials = [*[(atom,) for atom in atoms], ()]
    return fmpq_mat([[exact(row.polynomial.get(m, 0)) for m in monomials] for row in rows])


def sign_of(form: Any) -> int:
    """The sign that the coefficients share, or 0."""
    signs = {c > 0 for c in form.coeffs()}
    return 0 if len(signs) != 1 else 1 if True in signs else -1


@dataclass(frozen=True)
class Cone:
    atoms: Sequence[int]
    coordinates: tuple[Row, ...]

    @cached_property
    def _substitution(self) -> tuple[Any, list[Any]]:
        forms = fmpq_mpoly_ctx.get(("x", len(self.coordinates)))
        inverse = linear_matrix(self.atoms, self.coordinates).inv().tolist()
        return forms, [sum(x * c for c, x in zip(r, forms.gens(), strict=True)) for r in inverse]

    def form(self, polynomial: Polynomial) -> Any:
        forms, values = self._substitution
        top = degree(polynomial)
        terms = {(*map(m.count, self.atoms), top - len(m)): exact(c) for m, c in polynomial.items()}
        return forms.from_dict(terms).compose(*values)

    def is_strict(self, form: Any) -> bool:
        """Whether one of its terms cannot vanish."""
        weak = [n for n, row in enumerate(self.coordinates) if row.relation != "lt"]
        return any(not any(powers[n] for n in weak) for powers in form.monoms())

    def signed(self, polynomial: Polynomial, form: Any) -> Row:
        """The polynomial or its opposite as a fact, given its form, which has a sign."""
        sign, summands = sign_of(form), []
        for powers, c in form.terms():
            pairs = zip(self.coordinates, powers, strict=True)
            factors = tuple(row for row, n in pairs for _ in range(n) if row.polynomial != UNIT)
            summands.append(Summand(sign * fraction(c), factors))
        ring, relation = self.coordinates[0].ring, "lt" if self.is_strict(form) else "le"
        return Row(ring, scaled(polynomial, sign), relation, 2, derived=summands)

    def replaced(self, place: int, row: Row) -> Cone:
        return Cone(self.atoms, (*self.coordinates[:place], row, *self.coordinates[place + 1 :]))

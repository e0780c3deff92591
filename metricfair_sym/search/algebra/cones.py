"""Regions in which some linear facts serve as nonnegative coordinates.

With `n + 1` such coordinates for `n` unknowns, the number 1 is a combination of them too, so every
polynomial is a homogeneous *form* in them. If its coefficients have one sign, so has its value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.terms import Number
from ...tactics.arithmetic import Row, Summand
from ...terms.factoring import polynomial_ring
from ...terms.polynomials import UNIT, degree, primitive, scaled


def as_rational(number: Number) -> Any:
    from sympy import QQ  # slow to load, and most searches do without

    return QQ(number.numerator, number.denominator)


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.numerator), int(number.denominator))


def one(ring: Ring) -> Row:
    return Row(ring, UNIT, "lt", derived=[Summand(1, ())])


def linear_matrix(atoms: Sequence[int], rows: Sequence[Row]) -> Any:
    from sympy import QQ  # slow to load, and most searches do without
    from sympy.polys.matrices import DomainMatrix

    monomials = [*[(atom,) for atom in atoms], ()]
    entries = [[as_rational(row.polynomial.get(m, 0)) for m in monomials] for row in rows]
    return DomainMatrix(entries, (len(rows), len(monomials)), QQ)


def sign_of(form: Any) -> int:
    """The sign that the coefficients share, or 0."""
    signs = {c > 0 for c in form.values()}
    return 0 if len(signs) != 1 else 1 if True in signs else -1


def _horner(terms: dict[tuple[int, ...], Any], values: Sequence[Any]) -> Any:
    """A polynomial, given by exponents, at some values of its unknowns."""
    if len(values) == 1:
        return sum(values[0] ** power * c for (power,), c in terms.items())
    slices: defaultdict[int, dict[tuple[int, ...], Any]] = defaultdict(dict)
    for powers, c in terms.items():
        slices[powers[0]][powers[1:]] = c
    total = values[0].ring.zero
    for power in range(max(slices), -1, -1):
        total = total * values[0] + (_horner(slices[power], values[1:]) if power in slices else 0)
    return total


@dataclass(frozen=True)
class Cone:
    """A region given by linear rows that serve as its nonnegative coordinates."""

    atoms: Sequence[int]
    coordinates: tuple[Row, ...]

    @cached_property
    def _substitution(self) -> tuple[int, list[Any]]:
        """Each unknown, and 1, times one denominator: whole numbers multiply much faster."""
        from sympy import ZZ  # slow to load, and most searches do without

        xs = polynomial_ring(len(self.coordinates)).clone(domain=ZZ).gens
        inverse = linear_matrix(self.atoms, self.coordinates).inv()
        denominator, whole = inverse.clear_denoms(convert=True)
        values = [sum(x * c for c, x in zip(row, xs, strict=True)) for row in whole.to_list()]
        return int(denominator.element), values

    def form(self, polynomial: Polynomial) -> Any:
        (denominator, values), (whole, size) = self._substitution, primitive(polynomial)
        top, forms = degree(polynomial), polynomial_ring(len(self.coordinates))
        terms = {(*map(m.count, self.atoms), top - len(m)): c for m, c in whole.items()}
        return forms(dict(_horner(terms, values)) if terms else {}) * as_rational(
            size / denominator**top
        )

    def is_strict(self, form: Any) -> bool:
        """Whether one of its terms cannot vanish."""
        weak = [n for n, row in enumerate(self.coordinates) if row.relation != "lt"]
        return any(not any(powers[n] for n in weak) for powers in form.monoms())

    def signed(self, polynomial: Polynomial, form: Any) -> Row:
        """The polynomial or its opposite as a fact, given its form, which has a sign."""
        sign, summands = sign_of(form), []
        for powers, c in form.terms():
            # The shortest factors go first, which makes the product cheap to check.
            pairs = sorted(
                zip(self.coordinates, powers, strict=True), key=lambda p: len(p[0].polynomial)
            )
            factors = tuple(row for row, n in pairs for _ in range(n) if row.polynomial != UNIT)
            summands.append(Summand(sign * fraction(c), factors))
        ring, relation = self.coordinates[0].ring, "lt" if self.is_strict(form) else "le"
        return Row(ring, scaled(polynomial, sign), relation, 2, derived=summands)

    def replaced(self, place: int, row: Row) -> Cone:
        return Cone(self.atoms, (*self.coordinates[:place], row, *self.coordinates[place + 1 :]))

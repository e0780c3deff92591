"""Regions in which some linear facts serve as nonnegative coordinates.

With `n + 1` such coordinates for `n` unknowns, the number 1 is a combination of them too, so every
polynomial is a homogeneous *form* in them. If its coefficients have one sign, so has its value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from ...kernel.polynomials import Polynomial, Ring
from ...kernel.terms import Number
from ...tactics.arithmetic import Row, Summand
from ...tactics.linear import solve_exactly
from ...terms.polynomials import UNIT, content, degree, primitive, scaled

Powers: TypeAlias = tuple[int, ...]  # an exponent for each coordinate
WholeForm: TypeAlias = dict[Powers, int]  # homogeneous, and no coefficient is zero
_Numbered: TypeAlias = dict[int, int]  # with the exponents as digits, so that multiplying is adding


def one(ring: Ring) -> Row:
    return Row(ring, UNIT, "lt", derived=[Summand(1, ())])


def combination(rows: Sequence[Row], polynomial: Polynomial) -> list[Number] | None:
    """Weights with which the rows add up to a polynomial, if it is in their span."""
    equations = [
        (
            {n: r.polynomial[m] for n, r in enumerate(rows) if m in r.polynomial},
            polynomial.get(m, 0),
        )
        for m in dict.fromkeys([*polynomial, *[m for row in rows for m in row.polynomial]])
    ]
    weights = solve_exactly(equations, {})
    return None if weights is None else [weights.get(n, 0) for n in range(len(rows))]


def independent(rows: Iterable[Row]) -> list[Row]:
    """Each row that is no combination of those before it."""
    basis: list[Row] = []
    for row in rows:
        basis += [row] if combination(basis, row.polynomial) is None else []
    return basis


def sign_of(form: Mapping[Powers, Number]) -> int:
    """The sign that the coefficients share, or 0."""
    signs = {c > 0 for c in form.values()}
    return 0 if len(signs) != 1 else 1 if True in signs else -1


def has_strict_term(form: Iterable[Powers], strict: Sequence[bool]) -> bool:
    """Whether one of its terms cannot vanish, given which coordinates cannot."""
    weak = [n for n, each in enumerate(strict) if not each]
    return any(not any(powers[n] for n in weak) for powers in form)


def factors_of(coordinates: Sequence[Row], powers: Powers) -> tuple[Row, ...]:
    """The shortest go first, which makes the product cheap to check."""
    pairs = sorted(zip(coordinates, powers, strict=True), key=lambda p: len(p[0].polynomial))
    return tuple(each for row, n in pairs if row.polynomial != UNIT for each in [row] * n)


def _horner(terms: WholeForm, values: Sequence[_Numbered]) -> _Numbered:
    """A polynomial, given by exponents, at some values of its unknowns."""
    if not values:
        return {0: terms[()]}
    slices: defaultdict[int, WholeForm] = defaultdict(dict)
    for powers, c in terms.items():
        slices[powers[0]][powers[1:]] = c
    total: _Numbered = {}
    for power in range(max(slices), -1, -1):
        higher, total = total, _horner(slices[power], values[1:]) if power in slices else {}
        for first, a in values[0].items():
            for second, b in higher.items():
                total[first + second] = total.get(first + second, 0) + a * b
    return total


@dataclass(frozen=True)
class Cone:
    """A region given by linear rows that serve as its nonnegative coordinates."""

    atoms: Sequence[int]
    coordinates: tuple[Row, ...]

    @cached_property
    def strict(self) -> tuple[bool, ...]:
        return tuple(row.relation == "lt" for row in self.coordinates)

    @cached_property
    def _substitution(self) -> tuple[Fraction, list[list[int]]]:
        """Each unknown, and 1, in whole multiples of one unit, as those multiply much faster."""
        monomials = [*[(atom,) for atom in self.atoms], ()]
        inverse = [combination(self.coordinates, {m: 1}) or [] for m in monomials]
        unit = content(c for weights in inverse for c in weights)
        return unit, [[int(c / unit) for c in weights] for weights in inverse]

    def form(self, polynomial: Polynomial) -> tuple[WholeForm, Fraction]:
        """A form, and the positive number that it is multiplied by to give the polynomial."""
        (unit, inverse), (whole, size) = self._substitution, primitive(polynomial)
        top = degree(polynomial)
        digits = [(top + 1) ** n for n in range(len(self.coordinates))]
        values = [{d: c for d, c in zip(digits, row, strict=True) if c} for row in inverse]
        terms = {(*map(m.count, self.atoms), top - len(m)): int(c) for m, c in whole.items()}
        numbered = _horner(terms, values).items()
        form = {tuple(m // d % (top + 1) for d in digits): c for m, c in numbered if c}
        return form, size * unit**top

    def signed(self, polynomial: Polynomial, form: WholeForm, size: Fraction) -> Row:
        """The polynomial or its opposite as a fact, given its form, which has a sign."""
        summands = [
            Summand(abs(c) * size, factors_of(self.coordinates, powers))
            for powers, c in form.items()
        ]
        ring = self.coordinates[0].ring
        relation = "lt" if has_strict_term(form, self.strict) else "le"
        return Row(ring, scaled(polynomial, sign_of(form)), relation, 2, derived=summands)

    def replaced(self, place: int, row: Row) -> Cone:
        return Cone(self.atoms, (*self.coordinates[:place], row, *self.coordinates[place + 1 :]))

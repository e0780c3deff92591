"""Removing an unknown that solves a quadratic equation, as a square root does.

If `q*s^2 + p*s + r = 0`, the square of `t = 2*q*s + p` is free of `s`. Each comparison is brought
to the form `a + b*t`, split on the signs of `a` and `b`, and squared. No information is lost.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from ...kernel.polynomials import Polynomial, Ring, combine, multiply, value_of
from ...kernel.rules import Step
from ...tactics.arithmetic import Row, Summand, total
from ...terms.polynomials import UNIT, atoms_of, coefficients, degree, direction, scaled
from .cases import Branch, Refuter, by_sign, split


class Quadratic(NamedTuple):
    atom: int
    equation: Row

    @property
    def term_is_root(self) -> bool:
        return self.equation.ring.atoms[self.atom].op == "sqrt"

    @property
    def is_constant(self) -> bool:
        return atoms_of(self.equation.polynomial) == [self.atom]


def quadratic_among(rows: Sequence[Row]) -> Quadratic | None:
    """The simplest one to solve; of several square roots, an outermost."""

    def simplicity(found: Quadratic) -> tuple[int, ...]:
        _, middle, leading = coefficients(found.equation.polynomial, found.atom)
        depth = found.equation.ring.atoms[found.atom].depth
        return -degree(leading), not middle, found.term_is_root, found.is_constant, depth

    every = [
        Quadratic(atom, row)
        for row in rows
        for atom in atoms_of(row.polynomial)
        if row.relation == "eq" and len(coefficients(row.polynomial, atom)) == 3
    ]
    return max(every, key=simplicity, default=None)


def _constant(ring: Ring, value: Polynomial) -> Row:
    return Row(ring, value, "lt" if value else "le", 2, derived=[Summand(value.get((), 0), ())])


def without_root(quadratic: Quadratic, rows: Sequence[Row], refute: Refuter) -> Step | None:
    atom, equation = quadratic
    ring, (_, middle, leading) = equation.ring, coefficients(equation.polynomial, atom)
    root = combine([(2, multiply(leading, {(atom,): 1})), (1, middle)])
    others = [row for row in rows if row is not equation]

    def with_leading(lead: Row) -> Step | None:
        if lead.relation == "eq":
            lower = [Summand(1, (equation,)), Summand(-1, (lead,), {(atom, atom): 1})]
            return refute([*others, lead, Row(ring, total(lower), "eq", 1, derived=lower)])

        def with_sign(sign: Row) -> Step | None:
            return _Root(quadratic, lead, sign, [*others, lead], refute).remove()

        for row in others:
            if row.relation != "eq" and direction(root) in (row.key, row.reverse_key):
                return with_sign(row)
        return split(ring, root, with_sign, with_sign)

    return (
        by_sign(ring, leading, with_leading)
        if degree(leading)
        else with_leading(_constant(ring, UNIT))
    )


def _ratio(polynomial: Polynomial, other: Polynomial) -> Fraction:
    """Of two polynomials that are multiples of each other."""
    return Fraction(polynomial[first := next(iter(other))], other[first])


class _Root:
    """`lead` is a positive multiple of `q` or `-q`, and `sign` a nonnegative one of `t` or `-t`."""

    def __init__(
        self, quadratic: Quadratic, lead: Row, sign: Row, rows: list[Row], refute: Refuter
    ) -> None:
        self.atom, self.equation = quadratic
        self.ring, self.lead, self.sign, self.refute = lead.ring, lead, sign, refute
        self.rows = [row for row in rows if row is not sign]

    def remove(self) -> Step | None:
        sign = self.sign
        return self._each(self.rows, [self._reduced([Summand(1, (sign, sign))], sign.relation, 2)])

    def _by_lead(self, summands: list[Summand]) -> list[Summand]:
        if self.lead.polynomial == UNIT:
            return summands
        return [each._replace(factors=(*each.factors, self.lead)) for each in summands]

    def _reduced(self, summands: list[Summand], relation: str, rank: int) -> Row:
        """A positive multiple of the sum of some summands, without `s^2` and higher powers."""
        equation = self.equation.polynomial
        ratio = _ratio(self.lead.polynomial, coefficients(equation, self.atom)[2])
        left = total(summands)
        while len(parts := coefficients(left, self.atom)) > 2:
            times = multiply(parts[-1], {(self.atom,) * (len(parts) - 3): -ratio})
            summands = [*self._by_lead(summands), Summand(1, (self.equation,), times)]
            left = combine(
                [(1, multiply(self.lead.polynomial, left)), (1, multiply(times, equation))]
            )
        return Row(self.ring, left, relation, rank, derived=summands)

    def _each(self, pending: list[Row], done: list[Row]) -> Step | None:
        if not pending:
            return self.refute(done)
        ring, sign, row = self.ring, self.sign, pending[0]
        relation, rank = row.relation, row.rank

        def then(*rows: Row) -> Step | None:
            return self._each(pending[1:], [*done, *rows])

        if len(coefficients(row.polynomial, self.atom)) > 2:
            row = self._reduced([Summand(1, (row,))], relation, rank)
        if len(parts := coefficients(row.polynomial, self.atom)) < 2:
            return then(row)
        b = scaled(
            parts[1], _ratio(self.lead.polynomial, coefficients(sign.polynomial, self.atom)[1])
        )
        if self.lead.polynomial != UNIT:
            row = self._reduced(self._by_lead([Summand(1, (row,))]), relation, rank)
        a = combine([(1, row.polynomial), (-1, multiply(b, sign.polynomial))])
        conjugate = combine([(2, a), (-1, row.polynomial)])
        if relation == "eq":
            opposed = [Summand(-1, (row,), b), Summand(1, (sign,), b)]
            return then(
                self._reduced([Summand(1, (row,), conjugate)], "eq", rank),
                Row(ring, total(opposed), "le", rank, derived=opposed),
            )

        def squared(*half: Row) -> Row:
            """The row times its conjugate, which exceeds it by twice the product of `half`."""
            return self._reduced([Summand(1, (row, row)), Summand(2, (row, *half))], relation, rank)

        def a_negative(below: Row) -> Step | None:
            rest = [Summand(1, (row,)), Summand(1, (below,))]
            return then(below, Row(ring, b, "lt", rank, None, rest, (sign,)), squared(below))

        def a_nonnegative(above: Row) -> Step | None:
            def b_nonnegative(slope: Row) -> Step | None:
                both = [Summand(1, (row, row)), Summand(1, (), conjugate)]
                strict = [self._reduced(both, "lt", rank)] if relation == "lt" else []
                return then(above, slope, *strict)

            def b_negative(slope: Row) -> Step | None:
                return then(above, slope, squared(slope, sign))

            return self._split(scaled(b, -1), b_negative, b_nonnegative)

        return self._split(scaled(a, -1), a_negative, a_nonnegative)

    def _split(self, polynomial: Polynomial, positive: Branch, otherwise: Branch) -> Step | None:
        value = value_of(polynomial)
        if value is None:
            return split(self.ring, polynomial, positive, otherwise)
        if value > 0:
            return positive(_constant(self.ring, polynomial))
        return otherwise(_constant(self.ring, scaled(polynomial, -1)))

"""Arithmetic on the kernel's polynomials, and the way from one back to a term."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from itertools import groupby
from math import gcd, inf, lcm
from typing import NamedTuple

from ..kernel.polynomials import Monomial, Polynomial, Ring, combine, constant, multiply
from ..kernel.terms import ZERO, Number, Term, make, num, occurs
from .nests import nested


def magnitude(number: Number) -> Number:
    """`abs`, whose result on a union of number types the type checker cannot tell."""
    return -number if number < 0 else number


UNIT = constant(1)
_LONG = 64  # terms


def scaled(polynomial: Polynomial, factor: Number) -> Polynomial:
    return {m: c * factor for m, c in polynomial.items()} if factor else {}


def content(numbers: Iterable[Number]) -> Fraction:
    """The greatest number of which each is a whole multiple."""
    listed = list(numbers)
    return Fraction(gcd(*[n.numerator for n in listed]), lcm(*[n.denominator for n in listed]))


def primitive(polynomial: Polynomial) -> tuple[Polynomial, Fraction]:
    """Coprime whole coefficients, and the positive factor that was taken out."""
    factor = content(polynomial.values()) or Fraction(1)
    top, bottom = factor.numerator, factor.denominator
    return {
        m: c.numerator * (bottom // c.denominator) // top for m, c in polynomial.items()
    }, factor


def direction(polynomial: Polynomial) -> object:
    return frozenset(primitive(polynomial)[0].items())


def product(polynomials: Iterable[Polynomial]) -> Polynomial:
    return reduce(multiply, polynomials, UNIT)


def atoms_of(polynomial: Polynomial) -> list[int]:
    return sorted({atom for monomial in polynomial for atom in monomial})


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    left = list(monomial)
    for atom in divisor:
        if atom not in left:
            return None
        left.remove(atom)
    return tuple(left)


def term_of(ring: Ring, polynomial: Polynomial) -> Term:
    def monomial_term(monomial: Monomial, size: Number) -> Term:
        powers = [(ring.atoms[atom], len(list(run))) for atom, run in groupby(monomial)]
        factors = [atom if n == 1 else make("pow", atom, num(n)) for atom, n in powers]
        factors = factors if size == 1 and factors else [num(size), *factors]
        return nested("mul", factors)

    ordered = sorted(polynomial.items(), key=lambda m: (m[1] < 0, -len(m[0]), m[0]))
    if len(ordered) > _LONG:  # one long chain of additions takes quadratic time to expand
        halves = ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]
        return make("add", *[term_of(ring, dict(half)) for half in halves])
    total: Term | None = None
    for monomial, c in ordered:
        part = monomial_term(monomial, magnitude(c))
        if total is None:
            total = part if c > 0 else make("neg", part)
        else:
            total = make("add" if c > 0 else "sub", total, part)
    return total or ZERO


def expanded(term: Term) -> Term:
    ring = Ring()
    return term_of(ring, ring.polynomial(term))


def coefficients(polynomial: Polynomial, atom: int) -> list[Polynomial]:
    """The coefficients of the powers of an atom, the lowest first."""
    parts: list[Polynomial] = []
    for monomial, coefficient in polynomial.items():
        power = monomial.count(atom)
        parts += [{} for _ in range(power + 1 - len(parts))]
        parts[power][tuple(each for each in monomial if each != atom)] = coefficient
    return parts


def linear_zero(ring: Ring, polynomial: Polynomial, atom: Term, x: Term) -> Term | None:
    """Where a polynomial vanishes, if it is linear in the atom and has `x` nowhere else."""
    parts = [term_of(ring, each) for each in coefficients(polynomial, ring.atom(atom))]
    if len(parts) != 2 or occurs(x, *parts):
        return None
    return term_of(ring, ring.polynomial(make("neg", make("div", *parts))))


class Division(NamedTuple):
    """`factor^times * dividend = quotient*divisor + remainder`."""

    quotient: Polynomial
    remainder: Polynomial
    times: int


def pseudo_divide(
    dividend: Polynomial,
    divisor: Polynomial,
    atom: int,
    factor: Polynomial = UNIT,
    max_terms: float = inf,
) -> Division:
    """Divide as polynomials in one atom, with no fractions in the others.

    `factor` is a constant multiple of the divisor's leading coefficient. Dividing by `d*(1/d) - 1`
    in the atom `1/d` clears that denominator, and the quotient certifies the result.
    It stops early at a remainder with more than `max_terms` terms.
    """
    *lower, leading = coefficients(divisor, atom)
    ratio = Fraction(factor[first := next(iter(factor))], leading[first])
    multiple: Polynomial = {}
    left, times = dividend, 0
    while len(parts := coefficients(left, atom)) > len(lower):
        step = multiply(parts[-1], {(atom,) * (len(parts) - 1 - len(lower)): ratio})
        left = combine([(1, multiply(factor, left)), (-1, multiply(step, divisor))])
        multiple, times = combine([(1, multiply(factor, multiple)), (1, step)]), times + 1
        if len(left) > max_terms:
            break
    return Division(multiple, left, times)

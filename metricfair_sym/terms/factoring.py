"""Factoring polynomials, by SymPy's polynomial rings."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Any

from ..kernel.polynomials import Polynomial
from ..kernel.terms import Number
from .polynomials import atoms_of

Factors = list[tuple[Polynomial, int]]


@cache
def polynomial_ring(size: int) -> Any:
    from sympy import QQ
    from sympy.polys.rings import PolyRing

    return PolyRing([f"x{n}" for n in range(max(size, 1))], QQ)


def from_element(atoms: list[int], element: Any) -> Polynomial:
    return {
        tuple(sorted(a for a, n in zip(atoms, powers, strict=False) for _ in range(n))): _number(c)
        for powers, c in element.terms()
    }


def _number(value: Any) -> Number:
    top, bottom = int(value.numerator), int(value.denominator)
    return top if bottom == 1 else Fraction(top, bottom)


def factored(polynomial: Polynomial) -> tuple[Number, Factors]:
    """A constant, and irreducible factors with their multiplicities."""
    atoms = atoms_of(polynomial)
    ring = polynomial_ring(len(atoms))
    terms = {
        tuple(map(m.count, atoms)) or (0,): ring.domain(c.numerator, c.denominator)
        for m, c in polynomial.items()
    }
    constant, factors = ring(terms).factor_list()
    return _number(constant), [(from_element(atoms, each), power) for each, power in factors]

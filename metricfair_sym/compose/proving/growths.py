"""A sum of exponentials as a polynomial in each classifier's `exp(d)`, whose bounds are known."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from ...kernel.polynomials import Monomial, Polynomial, Ring, combine, multiply
from ...kernel.terms import Term, make
from ...terms.polynomials import term_of


def in_growths(
    ring: Ring, value: Polynomial, growths: Iterable[Term]
) -> tuple[list[Term], Polynomial]:
    """The growths that clear its negative powers, with repeats, and its product with them."""
    units: dict[Monomial, tuple[Polynomial, int]] = {}
    for growth in growths:
        if exponent := ring.polynomial(growth.args[0]):
            units.setdefault(max(exponent), (exponent, ring.atom(growth)))
    terms: list[tuple[dict[int, int], Polynomial]] = []
    for monomial, coefficient in value.items():
        powers = [each for each in monomial if ring.atoms[each].op == "exp"]
        rest = combine((1, ring.polynomial(ring.atoms[each].args[0])) for each in powers)
        counts = {}
        for leading, (exponent, atom) in units.items():
            count = Fraction(rest.get(leading, 0)) / exponent[leading]
            counts[atom] = int(count) if count.denominator == 1 else 0
            rest = combine([(1, rest), (-counts[atom], exponent)])
        part = {tuple([each for each in monomial if each not in powers]): coefficient}
        if rest:
            part = multiply(part, ring.polynomial(make("exp", term_of(ring, rest))))
        terms.append((counts, part))
    lifts = {atom: -min([0, *[counts[atom] for counts, _ in terms]]) for _, atom in units.values()}
    product = combine(
        (1, multiply(part, {tuple([a for a in lifts for _ in range(counts[a] + lifts[a])]): 1}))
        for counts, part in terms
    )
    return [ring.atoms[atom] for atom, lift in lifts.items() for _ in range(lift)], product

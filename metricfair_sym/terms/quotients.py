"""Expressions as factored fractions in their atoms, by SymPy's polynomial rings.

Exponentials of related arguments become powers of one atom, so that they can cancel.
"""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

from ..kernel.limits import require
from ..kernel.polynomials import Ring
from ..kernel.terms import ONE, Number, Term, make, num
from .evaluate import Evaluator
from .exponents import exponential_powers
from .factoring import Factors, _number, from_element, polynomial_ring
from .nests import nested
from .polynomials import atoms_of, term_of

_MAX_POWER = 40
_MAX_TERMS = 400


class Quotient(NamedTuple):
    constant: Number
    above: Factors
    below: Factors


def product_term(ring: Ring, factors: Factors) -> Term:
    parts = [term_of(ring, each) for each, _ in factors]
    powers = [
        p if n == 1 else make("pow", p, num(n)) for p, (_, n) in zip(parts, factors, strict=True)
    ]
    return nested("mul", powers) if powers else ONE


def _leaves(ring: Ring, term: Term) -> list[Term]:
    """The atoms of a term, with those of its denominators."""
    atoms = [ring.atoms[each] for each in atoms_of(ring.polynomial(term))]
    return [leaf for a in atoms for leaf in (_leaves(ring, a.args[1]) if a.op == "div" else [a])]


def quotient_of(ring: Ring, term: Term) -> Quotient:
    term = Evaluator().simplified(term)
    leaves = list(dict.fromkeys(_leaves(ring, term)))
    powers = {leaf: {ring.atom(leaf): 1} for leaf in leaves}
    powers |= exponential_powers(ring, [leaf for leaf in leaves if leaf.op == "exp"])
    atoms = sorted({atom for each in powers.values() for atom in each})
    field = polynomial_ring(len(atoms)).to_field()

    def value(atom: Term) -> Any:
        if atom.op == "div":
            divisor = convert(atom.args[1])
            require(divisor, "a divisor is zero")
            return 1 / divisor
        return reduce(
            lambda a, b: a * b,
            [field.gens[atoms.index(a)] ** n for a, n in powers[atom].items()],
            field.one,
        )

    def convert(part: Term) -> Any:
        polynomial = ring.polynomial(part)
        require(len(polynomial) <= _MAX_TERMS, "the expression is too large")
        require(all(len(m) <= _MAX_POWER for m in polynomial), "the degree is too high")
        values = {atom: value(ring.atoms[atom]) for atom in atoms_of(polynomial)}
        total = field.zero
        for monomial, c in polynomial.items():
            item = field(field.domain(c.numerator, c.denominator))
            total += reduce(lambda a, b: a * b, [values[atom] for atom in monomial], item)
        return total

    whole = convert(term)
    (top, above), (bottom, below) = whole.numer.factor_list(), whole.denom.factor_list()
    return Quotient(
        _number(top / bottom),
        *[[(from_element(atoms, each), n) for each, n in side] for side in (above, below)],
    )


def cancelled(term: Term) -> Term:
    """A term as one fraction in lowest terms."""
    ring = Ring()
    constant, above, below = quotient_of(ring, term)
    top = make("mul", num(constant), product_term(ring, above))
    return make("div", top, product_term(ring, below))

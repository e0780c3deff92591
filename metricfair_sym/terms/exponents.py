"""Exponentials as products of powers of common units: `exp(2*x - y)` is `exp(x)^2/exp(y)`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction

from ..kernel.polynomials import Monomial, Polynomial, Ring, combine, multiply
from ..kernel.terms import Number, Term, make
from .polynomials import content, magnitude, term_of

_MAX_MULTIPLE = 12


def common_units(exponents: Iterable[Polynomial]) -> dict[Monomial, Fraction]:
    """For each monomial that they share, the number of which its coefficients are small multiples.

    It is negative if they all are.
    """
    coefficients: defaultdict[Monomial, list[Number]] = defaultdict(list)
    for exponent in exponents:
        for monomial, coefficient in exponent.items():
            coefficients[monomial].append(coefficient)
    return {
        monomial: content(seen) * (1 if max(seen) > 0 else -1)
        for monomial, seen in coefficients.items()
        if len(seen) > 1 and max(map(magnitude, seen)) <= _MAX_MULTIPLE * content(seen)
    }


def exp_of(ring: Ring, exponent: Polynomial) -> Term:
    return make("exp", term_of(ring, exponent))


def whole_logs(ring: Ring, exponent: Polynomial) -> dict[Term, int]:
    """The logarithms of which an exponent has a whole multiple: `exp(2*log(x))` is `x^2`."""
    single = [(ring.atoms[m[0]], c) for m, c in exponent.items() if len(m) == 1]
    return {atom: int(c) for atom, c in single if atom.op == "log" and c.denominator == 1}


def _split(
    exponent: Polynomial, units: Mapping[int, Polynomial]
) -> tuple[dict[int, int], Polynomial]:
    """An exponent as a whole multiple of each unit, and a rest. A unit's key is its `exp` atom."""
    counts = {}
    for atom, unit in units.items():
        count = Fraction(exponent.get(max(unit), 0)) / unit[max(unit)]
        counts[atom] = int(count) if count.denominator == 1 else 0
        exponent = combine([(1, exponent), (-counts[atom], unit)])
    return counts, exponent


def exponential_powers(ring: Ring, exponentials: list[Term]) -> dict[Term, dict[int, int]]:
    """Each exponential as a product of powers of atoms, which they share as far as they can."""
    exponents = {each: ring.polynomial(each.args[0]) for each in exponentials}
    sizes, found = common_units(exponents.values()), {}
    for atom, exponent in exponents.items():
        units: list[Polynomial] = [{m: abs(sizes[m])} for m in exponent if m in sizes]
        counts, rest = _split(exponent, {ring.atom(exp_of(ring, unit)): unit for unit in units})
        found[atom] = counts | ({ring.atom(exp_of(ring, rest)): 1} if rest else {})
    return found


def in_powers_of(
    ring: Ring, value: Polynomial, exponentials: Iterable[Term]
) -> tuple[list[Term], Polynomial]:
    """A sum of exponentials as a polynomial in the given ones.

    Returns those that clear its negative powers, with repeats, and its product with them.
    """
    by_leading: dict[Monomial, tuple[int, Polynomial]] = {}
    for given in exponentials:
        if unit := ring.polynomial(given.args[0]):
            by_leading.setdefault(max(unit), (ring.atom(given), unit))
    units = dict(by_leading.values())
    terms: list[tuple[dict[int, int], Polynomial]] = []
    for monomial, coefficient in value.items():
        powers = [each for each in monomial if ring.atoms[each].op == "exp"]
        exponent = combine((1, ring.polynomial(ring.atoms[each].args[0])) for each in powers)
        counts, rest = _split(exponent, units)
        part = {tuple([each for each in monomial if each not in powers]): coefficient}
        if rest:
            part = multiply(part, ring.polynomial(exp_of(ring, rest)))
        terms.append((counts, part))
    lifts = {atom: -min([0, *[counts[atom] for counts, _ in terms]]) for atom in units}
    product = combine(
        (
            1,
            multiply(
                part, {tuple(sorted(a for a in lifts for _ in range(counts[a] + lifts[a]))): 1}
            ),
        )
        for counts, part in terms
    )
    return [ring.atoms[atom] for atom, lift in lifts.items() for _ in range(lift)], product

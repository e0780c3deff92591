"""Multiplying a row by the least common multiple of its denominators, as they are written."""

from __future__ import annotations

from collections import Counter, defaultdict
from fractions import Fraction
from functools import reduce
from operator import or_

from ...kernel.polynomials import Monomial, Polynomial, Ring, combine, multiply
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, make
from ...tactics.arithmetic import Row, Summand, refutation
from ...tactics.steps import axiom
from ...terms.evaluate import exact
from ...terms.polynomials import UNIT, atoms_of, primitive, product, scaled, term_of
from ..core.context import Context

_MAX_TERMS = 3000


def _written_factors(ring: Ring, term: Term) -> list[Polynomial]:
    """Without a constant one."""
    if term.op == "mul":
        return [factor for arg in term.args for factor in _written_factors(ring, arg)]
    if term.op == "pow" and (power := exact(term.args[1])) and power.denominator == 1 <= power:
        return _written_factors(ring, term.args[0]) * power.numerator
    polynomial = primitive(ring.polynomial(term))[0]
    if len(polynomial) == 1:
        return [{(atom,): 1} for atom in next(iter(polynomial))]
    return [polynomial]


def _ratio(multiple: Polynomial, polynomial: Polynomial) -> Fraction:
    return Fraction(multiple[first := next(iter(multiple))], polynomial[first])


class Denominators:
    """Clears rows. `steps` collects the proofs of the signs and the equations that this takes."""

    def __init__(self, context: Context, ring: Ring) -> None:
        self.context, self.ring = context.aside(), ring
        self.steps: list[Step] = []
        self._signs: dict[object, Row | None] = {}
        self._inverses: dict[int, tuple[Row, Counter[Row]] | None] = {}

    def sign(self, polynomial: Polynomial) -> Row | None:
        """That the polynomial is positive, or that its opposite is."""
        key = frozenset(polynomial.items())
        if key not in self._signs:
            self._signs[key] = self.positive(polynomial) or self.positive(scaled(polynomial, -1))
        return self._signs[key]

    def positive(self, polynomial: Polynomial, relation: str = "lt") -> Row | None:
        goal = make(relation, ZERO, term_of(self.ring, polynomial))
        step = self.context.prove(goal) if polynomial else None
        self.steps += [step] if step else []
        return Row.of(self.ring, goal, 2) if step else None

    def inverse(self, atom: int) -> tuple[Row, Counter[Row]] | None:
        """For the atom `1/d`, the equation `0 = 1 - d*(1/d)` and the positive factors of `d`."""
        if atom not in self._inverses:
            term, self._inverses[atom] = self.ring.atoms[atom].args[1], None
            signs = [self.sign(each) for each in _written_factors(self.ring, term)]
            if all(signs):
                factors, inverse = tuple(filter(None, signs)), axiom("inverse", term)
                zero, equation = [Row.of(self.ring, each, 2) for each in inverse.clause]
                size = _ratio(product(each.polynomial for each in factors), zero.polynomial)
                nonzero = refutation(self.ring, [Summand(1, factors), Summand(-size, (zero,))])
                self.steps += [inverse, nonzero]
                self._inverses[atom] = equation, Counter(factors)
        return self._inverses[atom]

    def cleared(self, row: Row) -> Row | None:
        """The outermost denominators go first, as they may hold others."""
        atoms = {a: self.ring.atoms[a] for a in atoms_of(row.polynomial)}
        inverses = {a: term for a, term in atoms.items() if term.op == "div"}
        if not inverses:
            return row
        below = [self.ring.polynomial(term.args[1]) for term in inverses.values()]
        outer = inverses.keys() - {atom for each in below for atom in atoms_of(each)}
        known = {a: found for a in sorted(outer) if (found := self.inverse(a))}
        step = self._times_multiple(row, known) if len(known) == len(outer) else None
        return step and self.cleared(step)

    def _times_multiple(self, row: Row, known: dict[int, tuple[Row, Counter[Row]]]) -> Row | None:
        numerators: defaultdict[Monomial, Polynomial] = defaultdict(dict)
        for monomial, c in row.polynomial.items():
            rest = tuple(atom for atom in monomial if atom not in known)
            numerators[tuple(atom for atom in monomial if atom in known)][rest] = c
        below = {m: sum((known[atom][1] for atom in m), Counter[Row]()) for m in numerators}
        common = reduce(or_, below.values())
        factors = sorted(common.elements(), key=lambda each: len(each.polynomial))
        summands, parts = [Summand(1, (*factors, row))], []
        for inverses, numerator in numerators.items():
            self.context.search.tick()
            part = numerator
            for factor in (common - below[inverses]).elements():
                if len(part := multiply(part, factor.polynomial)) > _MAX_TERMS:
                    return None
            parts.append(self._cancelled(part, inverses, known, summands))
        polynomial = combine((1, each) for each in parts)
        return Row(self.ring, polynomial, row.relation, row.rank, derived=summands)

    def _cancelled(
        self,
        part: Polynomial,
        inverses: Monomial,
        known: dict[int, tuple[Row, Counter[Row]]],
        summands: list[Summand],
    ) -> Polynomial:
        """What the part comes to, times some inverses and their factors. Adds the reasons."""
        ones = [combine([(1, UNIT), (-1, known[atom][0].polynomial)]) for atom in inverses]
        for atom in inverses:
            whole = product(each.polynomial for each in known[atom][1].elements())
            written = self.ring.polynomial(self.ring.atoms[atom].args[1])
            part = scaled(part, _ratio(whole, written))
        for n, atom in enumerate(inverses):
            summands.append(Summand(1, (known[atom][0],), product([*ones[:n], part])))
        return part

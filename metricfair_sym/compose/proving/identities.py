"""Normal forms of polynomials in exponentials, with the equations that lead to them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations

from ...kernel.meaning import conjuncts
from ...kernel.polynomials import Monomial, Polynomial, Ring, combine, multiply, value_of
from ...kernel.terms import ONE, ZERO, Term, make
from ...tactics.steps import axiom
from ...terms.polynomials import atoms_of, quotient, term_of
from .derivation import Derivation

_Rule = tuple[Monomial, Term]  # an equation, and its monomial that is to be replaced


class Reduction:
    """Each polynomial given is its reduced form plus `multipliers` times their equations."""

    def __init__(self, ledger: Derivation, ring: Ring) -> None:
        self.ledger, self.ring = ledger, ring
        self.multipliers: dict[Term, Polynomial] = {}

    def denominators(self, *polynomials: Polynomial) -> list[Term]:
        """The factors that clear each `1/(1 + exp(d))`, with repeats."""
        monomials = [monomial for each in polynomials for monomial in each]
        return [
            self.ring.atoms[atom].args[1]
            for atom in atoms_of(dict.fromkeys(monomials, 1))
            if self._growth_under(atom) is not None
            for _ in range(max(monomial.count(atom) for monomial in monomials))
        ]

    def cleared(self, polynomial: Polynomial, denominators: list[Term]) -> Polynomial:
        """The normal form of the polynomial times the denominators."""
        for each in denominators:
            factor = self.ring.polynomial(each)
            self.multipliers = {e: multiply(m, factor) for e, m in self.multipliers.items()}
            polynomial = self._reduced(multiply(polynomial, factor), self._inverse)
        return self._reduced(polynomial, self._exponential)

    def _reduced(self, value: Polynomial, find: Callable[[Monomial], _Rule | None]) -> Polynomial:
        while found := [(m, c, rule) for m, c in value.items() if (rule := find(m))]:
            self.ledger.resources.tick()
            parts: list[tuple[Fraction | int, Polynomial]] = [(1, value)]
            for monomial, coefficient, (leading, equation) in found:
                zero = self.ring.difference(equation.args[1], equation.args[0])
                rest, weight = (
                    quotient(monomial, leading) or (),
                    coefficient / Fraction(zero[leading]),
                )
                parts.append((-weight, multiply({rest: 1}, zero)))
                multiplier = self.multipliers.setdefault(equation, {})
                multiplier[rest] = multiplier.get(rest, 0) + weight
            value = combine(parts)
        return value

    def _growth_under(self, atom: int) -> int | None:
        term = self.ring.atoms[atom]
        if term.op == "div" and term.args[1].op == "add" and term.args[1].args[0] is ONE:
            growth = term.args[1].args[1]
            return self.ring.atom(growth) if growth.op == "exp" else None
        return None

    def _inverse(self, monomial: Monomial) -> _Rule | None:
        for atom in monomial:
            if (growth := self._growth_under(atom)) is not None and growth in monomial:
                step = axiom("inverse", self.ring.atoms[atom].args[1])
                return tuple(sorted((atom, growth))), self.ledger.take(step)
        return None

    def _exponential(self, monomial: Monomial) -> _Rule | None:
        ring, powers = self.ring, [a for a in monomial if self.ring.atoms[a].op == "exp"]
        for atom in powers:
            exponent = ring.polynomial(ring.atoms[atom].args[0])
            if not exponent:
                return (atom,), self.ledger.use("exp_zero")
            for part, count in exponent.items():
                log = ring.atoms[part[0]] if len(part) == 1 else ZERO
                if (
                    log.op == "log"
                    and count.denominator == 1
                    and (count > 0 or value_of(ring.polynomial(log.args[0])))
                ):
                    rest = term_of(
                        ring, combine([(1, exponent), (-1 if count > 0 else 1, {part: 1})])
                    )
                    ring.atom(make("exp", rest))
                    lower = rest if count > 0 else ring.atoms[atom].args[0]
                    fact = self.ledger.use("exp_with_log", lower, log.args[0])
                    return (atom,), conjuncts(fact)[-1]
        for pair in combinations(powers, 2):
            x, y = [ring.atoms[atom].args[0] for atom in pair]
            ring.atom(
                make("exp", term_of(ring, ring.polynomial(make("add", x, y))))
            )  # its spelling
            return pair, self.ledger.take(axiom("exp_of_sum", x, y))
        return None


def normal(ledger: Derivation, term: Term) -> Term:
    """Expanded, with at most one exponential in each monomial."""
    ring = Ring()
    return term_of(ring, Reduction(ledger, ring).cleared(ring.polynomial(term), []))

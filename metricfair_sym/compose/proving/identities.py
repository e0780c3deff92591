"""Normal forms of polynomials in exponentials, with the equations that lead to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

from ...kernel.meaning import conjuncts
from ...kernel.polynomials import Monomial, Polynomial, Ring, combine, multiply, power, value_of
from ...kernel.terms import ONE, ZERO, Number, Term, make
from ...tactics.steps import axiom
from ...terms.exponents import exp_of, whole_logs
from ...terms.nests import nested
from ...terms.polynomials import atoms_of, pseudo_divide, quotient, term_of
from .derivation import Derivation

_MAX_CANCELLATIONS = 8
_Rule = tuple[Monomial, Term]  # an equation, and its monomial that is to be replaced


def _is_logistic(atom: Term) -> bool:
    """Whether it is `1/(1 + exp(d))`."""
    divisor = atom.args[1] if atom.op == "div" else ZERO
    return divisor.op == "add" and divisor.args[0] is ONE and divisor.args[1].op == "exp"


class Reduction:
    """Each polynomial given is its reduced form plus `multipliers` times their equations."""

    def __init__(self, derivation: Derivation, ring: Ring) -> None:
        self.derivation, self.ring = derivation, ring
        self.multipliers: dict[Term, Polynomial] = {}

    def denominators(self, *polynomials: Polynomial) -> list[Term]:
        """The factors that clear each `1/(1 + exp(d))`, with repeats."""
        monomials = [monomial for each in polynomials for monomial in each]
        return [
            self.ring.atoms[atom].args[1]
            for atom in atoms_of(dict.fromkeys(monomials, 1))
            if _is_logistic(self.ring.atoms[atom])
            for _ in range(max(monomial.count(atom) for monomial in monomials))
        ]

    def cleared(self, polynomial: Polynomial, denominators: list[Term]) -> Polynomial:
        """The normal form of the polynomial times the denominators."""
        for each, count in Counter(denominators).items():
            self.derivation.resources.tick()
            factor = self.ring.polynomial(each)
            whole = power(factor, count)
            self.multipliers = {e: multiply(m, whole) for e, m in self.multipliers.items()}
            inverse = make("div", ONE, each)
            if not _is_logistic(inverse) or self.ring.atom(inverse) not in atoms_of(polynomial):
                polynomial = multiply(polynomial, whole)
                continue
            equation = self.derivation.take(axiom("inverse", each))
            zero = self.ring.difference(equation.args[1], equation.args[0])
            multiple, left, times = pseudo_divide(polynomial, zero, self.ring.atom(inverse), factor)
            spare = power(factor, count - times)
            earlier = self.multipliers.get(equation, {})
            self.multipliers[equation] = combine([(1, earlier), (1, multiply(multiple, spare))])
            polynomial = multiply(left, spare)
        return self._reduced(polynomial)

    def _reduced(self, value: Polynomial) -> Polynomial:
        while found := [(m, c, rule) for m, c in value.items() if (rule := self._exponential(m))]:
            self.derivation.resources.tick()
            parts: list[tuple[Fraction | int, Polynomial]] = [(1, value)]
            for monomial, coefficient, (leading, equation) in found:
                zero = self.ring.difference(equation.args[1], equation.args[0])
                rest = quotient(monomial, leading) or ()
                weight = coefficient / Fraction(zero[leading])
                parts.append((-weight, multiply({rest: 1}, zero)))
                multiplier = self.multipliers.setdefault(equation, {})
                multiplier[rest] = multiplier.get(rest, 0) + weight
            value = combine(parts)
        return value

    def _exponential(self, monomial: Monomial) -> _Rule | None:
        ring, powers = self.ring, [a for a in monomial if self.ring.atoms[a].op == "exp"]
        for atom in powers:
            exponent = ring.polynomial(ring.atoms[atom].args[0])
            if not exponent:
                return (atom,), self.derivation.use("exp_zero")
            for log, count in whole_logs(ring, exponent).items():
                if count > 0 or value_of(ring.polynomial(log.args[0])):
                    nearer = combine(
                        [(1, exponent), (-1 if count > 0 else 1, ring.polynomial(log))]
                    )
                    rest = term_of(ring, nearer)
                    ring.atom(make("exp", rest))
                    lower = rest if count > 0 else ring.atoms[atom].args[0]
                    fact = self.derivation.use("exp_with_log", lower, log.args[0])
                    return (atom,), conjuncts(fact)[-1]
        for pair in combinations(powers, 2):
            x, y = [ring.atoms[atom].args[0] for atom in pair]
            ring.atom(exp_of(ring, ring.polynomial(make("add", x, y))))  # fixes its spelling
            return pair, self.derivation.take(axiom("exp_of_sum", x, y))
        return None


def partial_fractions(derivation: Derivation, term: Term, order: Sequence[Term]) -> Term:
    """A normal form in which `exp(d)` cancels against `1/(1 + exp(d))`. It is not proved equal."""
    for _ in range(_MAX_CANCELLATIONS):
        ring = Ring()
        summands = [_cancelled(ring, m, c) for m, c in ring.polynomial(term).items()]
        before, term = term, normal(derivation, nested("add", [ZERO, *summands]), order)
        if term is before:
            break
    return term


def _cancelled(ring: Ring, monomial: Monomial, coefficient: Number) -> Term:
    """With its exponent one step nearer to the range from 0 to `d`, if it has `1/(1 + exp(d))`."""
    whole, factors = term_of(ring, {monomial: coefficient}), [ring.atoms[a] for a in monomial]
    exponent = ring.polynomial(next((each.args[0] for each in factors if each.op == "exp"), ZERO))
    for logistic in filter(_is_logistic, factors):
        grown = logistic.args[1].args[1]
        leading, size = max(ring.polynomial(grown.args[0]).items())
        steps = Fraction(exponent.get(leading, 0)) / size
        rest = term_of(ring, {quotient(monomial, (ring.atom(logistic),)) or (): coefficient})
        if steps >= 1:
            return make("mul", make("sub", rest, whole), make("exp", make("neg", grown.args[0])))
        if steps < 0:
            return make("sub", rest, make("mul", whole, grown))
    return whole


def normal(derivation: Derivation, term: Term, order: Sequence[Term] = ()) -> Term:
    """Expanded, with at most one exponential in each monomial. The atoms of `order` come first."""
    ring = Ring()
    for each in order:
        ring.atom(each)
    return term_of(ring, Reduction(derivation, ring).cleared(ring.polynomial(term), []))

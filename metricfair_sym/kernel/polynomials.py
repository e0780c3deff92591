"""Exact polynomials, in which whatever is not arithmetic is an opaque atom."""

import threading
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import TypeAlias

from .limits import require_time, spend
from .terms import ONE, REAL, Number, Term, make, words

Monomial: TypeAlias = tuple[int, ...]  # the numbers of its atoms, sorted, with repeats
Polynomial: TypeAlias = dict[Monomial, Number]  # no coefficient is zero


def constant(value: Number) -> Polynomial:
    return {(): value} if value else {}


def value_of(polynomial: Polynomial) -> Number | None:
    """Its value, if it is a constant."""
    return None if len(polynomial) > (() in polynomial) else polynomial.get((), 0)


def _cost(polynomial: Polynomial) -> int:
    cost = 0
    for monomial, c in polynomial.items():
        short = type(c) is int and c.bit_length() < 512
        cost += 1 + (len(monomial) >> 4) + (0 if short else words(c))
    return cost


def _add(total: Polynomial, monomial: Monomial, coefficient: Number) -> None:
    if monomial in total:
        coefficient += total[monomial]
    if coefficient.denominator >> 512:  # a long fraction is slow to bring to lowest terms
        spend(words(coefficient) ** 2)
    total[monomial] = coefficient


def combine(weighted: Iterable[tuple[Number, Polynomial]]) -> Polynomial:
    """A linear combination."""
    total: Polynomial = {}
    for weight, polynomial in weighted:
        spend(_cost(polynomial) * (1 + words(weight)))
        for monomial, coefficient in polynomial.items():
            _add(total, monomial, weight * coefficient)
    return {monomial: c for monomial, c in total.items() if c}


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    spend(2 * (_cost(left) or 1) * (_cost(right) or 1))
    if left == {(): 1}:
        return dict(right)
    total: Polynomial = {}
    for first, a in left.items():
        if len(left) * len(right) > 1000:  # its work is counted in advance, and may take seconds
            require_time()
        for second, b in right.items():
            _add(total, tuple(sorted(first + second)), a * b)
    return {monomial: c for monomial, c in total.items() if c}


def power(base: Polynomial, exponent: int) -> Polynomial:
    result = constant(1)
    for digit in bin(exponent)[2:]:
        result = multiply(result, result)
        if digit == "1":
            result = multiply(result, base)
    return result


class Ring:
    """Numbers the atoms of some terms.

    Two atoms get one number when their arguments are equal as polynomials, as in `exp(x + y)`
    and `exp(y + x)`, under binders too. `a/b` is `a` times the atom `1/b`.
    """

    def __init__(self) -> None:
        self.atoms: list[Term] = []
        self.size = 0  # about how much it holds, in monomials
        self._numbers: dict[Hashable, int] = {}
        self._polynomials: dict[Term, Polynomial] = {}
        self._atoms: dict[Term, int] = {}

    def polynomial(self, term: Term) -> Polynomial:
        found = self._polynomials.get(term)
        if found is None:
            found = self._expand(term)
            self.size += 1 + _cost(found)  # first, so that what is too large is not kept
            self._polynomials[term] = found
        return found

    def difference(self, left: Term, right: Term) -> Polynomial:
        return combine([(1, self.polynomial(left)), (-1, self.polynomial(right))])

    def key(self, term: Term) -> Hashable:
        """Terms with equal keys are equal, whatever their variables stand for."""
        return frozenset(self.polynomial(term).items()) if term.type == REAL else self.atom(term)

    def atom(self, term: Term) -> int:
        if term not in self._atoms:
            key = (term.op, term.data, *[self.key(arg) for arg in term.args])
            if key not in self._numbers:
                self.atoms.append(term)  # first, so that an interruption gives no number twice
                self._numbers[key] = len(self.atoms) - 1
            self._atoms[term] = self._numbers[key]
        return self._atoms[term]

    def _expand(self, term: Term) -> Polynomial:
        args = term.args
        match term.op:
            case "num":
                return constant(term.data)
            case "add":
                return combine([(1, self.polynomial(arg)) for arg in args])
            case "sub":
                return self.difference(args[0], args[1])
            case "neg":
                return combine([(-1, self.polynomial(args[0]))])
            case "mul":
                return multiply(self.polynomial(args[0]), self.polynomial(args[1]))
            case "div":
                return multiply(self.polynomial(args[0]), self._inverse(args[1]))
            case "pow":
                exponent = value_of(self.polynomial(args[1]))
                if exponent is not None and exponent.denominator == 1:
                    base = self._inverse(args[0]) if exponent < 0 else self.polynomial(args[0])
                    return power(base, abs(exponent.numerator))
        return {(self.atom(term),): 1}

    def _inverse(self, term: Term) -> Polynomial:
        value = value_of(self.polynomial(term))
        return constant(Fraction(1, value)) if value else {(self.atom(make("div", ONE, term)),): 1}


class _Kept(threading.local):
    def __init__(self) -> None:
        self.ring = Ring()


_kept = _Kept()


def common_ring() -> Ring:
    """This thread's ring. Steps mostly speak of the same terms, which it expands only once."""
    if _kept.ring.size > 100_000:
        _kept.ring = Ring()
    return _kept.ring

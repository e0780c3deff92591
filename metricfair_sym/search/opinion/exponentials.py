"""Values of exp and log as unknowns, with facts that hold of the real functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from itertools import islice
from math import gcd, lcm

from ...kernel.terms import Number
from ...tactics.smt import number
from .script import MAX_DEGREE, QueryScript, product

_DIGITS = Context(prec=50)
_MARGIN = Fraction(1, 10**40)  # far above the error of `decimal`
_NEAR = Fraction(1, 10**20)
_MAX_EXPONENT = 1000
_MAX_SUMS = 4096


def _rounded(function: Callable[[Decimal], Decimal], x: Fraction) -> Fraction:
    return Fraction(function(_DIGITS.divide(x.numerator, x.denominator)))


def _around(x: Fraction) -> tuple[Fraction, Fraction]:
    return x - abs(x) * _NEAR, x + abs(x) * _NEAR


def _sums(rates: list[Fraction]) -> Iterator[tuple[Fraction, list[Fraction]]]:
    """Each rate, with smaller ones that add up to it, or with none."""
    sums: dict[Fraction, list[Fraction]] = {Fraction(0): []}
    for rate in rates:
        yield rate, sums.get(rate, [])
        earlier = list(islice(sums.items(), _MAX_SUMS))
        sums = {total + rate: [*parts, rate] for total, parts in earlier} | dict(earlier)


class ExpAbstraction:
    """A `guess` at an argument's value only chooses which true bounds are stated."""

    def __init__(self, script: QueryScript) -> None:
        self.script = script
        self.bounds: list[str] = []
        self._unknowns: dict[str, dict[Fraction, str]] = {}

    def exp(self, x: str, rate: Number, guess: Fraction | None) -> str:
        """exp(rate*x)."""
        if rate <= 0:
            return f"(/ 1.0 {self.exp(x, -rate, guess)})" if rate else "1.0"
        known, rate = self._unknowns.setdefault(x, {}), Fraction(rate)
        if rate not in known:
            known[rate] = y = self.script.unknown(exact=False)
            self.script.state(f"(and (> {y} 0.0) {self._same_side(x, y)})")
            if guess is not None and abs(rate * guess) <= _MAX_EXPONENT:
                ends = _around(guess)
                low, high = [_rounded(_DIGITS.exp, rate * end) for end in ends]
                self._bound(x, ends, y, (low * (1 - _MARGIN), high * (1 + _MARGIN)))
        return known[rate]

    def log(self, y: str, guess: Fraction | None) -> str:
        x = self.script.unknown(exact=False)
        self.script.state(f"(=> (> {y} 0.0) {self._same_side(x, y)})")
        if guess is not None and guess > 0:
            ends = _around(guess)
            low, high = [_rounded(_DIGITS.ln, end) for end in ends]
            self._bound(y, ends, x, (low - _MARGIN, high + _MARGIN))
        return x

    def _same_side(self, x: str, y: str) -> str:
        return f"(and (= (< {x} 0.0) (< {y} 1.0)) (= (> {x} 0.0) (> {y} 1.0)))"

    def _bound(
        self, x: str, given: tuple[Fraction, Fraction], y: str, follows: tuple[Fraction, Fraction]
    ) -> None:
        a, b, low, high = map(number, (*given, *follows))
        self.bounds.append(f"(assert (=> (<= {a} {x} {b}) (<= {low} {y} {high})))")

    def relate(self) -> None:
        """State exp(a + b) = exp(a)*exp(b), among the multiples of each argument."""
        for x, known in self._unknowns.items():
            rates = sorted(known)
            top, bottom = gcd(*[r.numerator for r in rates]), lcm(*[r.denominator for r in rates])
            unit = Fraction(top, bottom)
            if rates[-1] <= MAX_DEGREE * unit:
                self.exp(x, unit, None)
                splits = [(rate, [unit] * int(rate / unit)) for rate in rates]
            else:
                splits = list(_sums(rates))
            for rate, parts in splits:
                if parts[1:]:
                    self.script.state(f"(= {known[rate]} {product(known[p] for p in parts)})")

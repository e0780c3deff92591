"""Interval arithmetic, with every result rounded outward."""

from collections.abc import Callable, Mapping
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    Context,
    Decimal,
    Overflow,
    Underflow,
)
from decimal import DivisionByZero as ByZero
from decimal import InvalidOperation as Invalid
from typing import TypeAlias

from .limits import MAX_PRECISION, Rejected, TooLarge, require, spend
from .terms import Number, Term, words

Interval: TypeAlias = tuple[Decimal, Decimal]


class Enclosures:
    """Encloses terms, to so many digits, given a rational range for some of their subterms."""

    def __init__(self, digits: int, ranges: Mapping[Term, tuple[Number, Number]]) -> None:
        require(1 <= digits <= MAX_PRECISION, f"the precision is 1 to {MAX_PRECISION:,} digits")
        traps = [ByZero, Invalid, Overflow, Underflow]
        self._down = Context(digits, ROUND_FLOOR, MIN_EMIN, MAX_EMAX, traps=traps)
        self._up = Context(digits, ROUND_CEILING, MIN_EMIN, MAX_EMAX, traps=traps)
        self._found = {
            term: (self._number(low)[0], self._number(high)[1])
            for term, (low, high) in ranges.items()
        }

    def of(self, term: Term) -> Interval:
        if term not in self._found:
            spend(10 + self._up.prec // 10)
            try:
                self._found[term] = self._enclose(term)
            except ArithmeticError:
                raise TooLarge("a number is too large or too small to enclose") from None
        return self._found[term]

    def _number(self, value: Number) -> Interval:
        spend(words(value) ** 2)
        top, bottom = Decimal(value.numerator), Decimal(value.denominator)
        return self._down.divide(top, bottom), self._up.divide(top, bottom)

    def _enclose(self, term: Term) -> Interval:
        if term.op == "num":
            return self._number(term.data)
        require(term.args and term.op != "app", "a variable has no range")
        down, up = self._down, self._up
        a, b = self.of(term.args[0]), self.of(term.args[-1])
        match term.op:
            case "add":
                return down.add(a[0], b[0]), up.add(a[1], b[1])
            case "sub":
                return down.subtract(a[0], b[1]), up.subtract(a[1], b[0])
            case "neg":
                return a[1].copy_negate(), a[0].copy_negate()
            case "mul":
                return self._corners(Context.multiply, a, b)
            case "div":
                return self._quotient(a, b)
            case "min":
                return min(a[0], b[0]), min(a[1], b[1])
            case "max":
                return max(a[0], b[0]), max(a[1], b[1])
            case "abs":
                return _magnitude(a)
            case "exp":
                return self._increasing(Context.exp, a)
            case "log":
                return self._log(a)
            case "sqrt":
                require(a[0] >= 0, "the argument of sqrt may be negative")
                low, high = self._increasing(Context.sqrt, a)
                return max(low, Decimal(0)), high
            case "pow" if term.args[1].op == "num" and term.args[1].data.denominator == 1:
                return self._whole_power(a, term.args[1].data)
            case "pow":
                exponent = self._corners(Context.multiply, b, self._log(a))
                return self._increasing(Context.exp, exponent)
        raise Rejected(f"intervals do not enclose {term.op!a}")

    def _corners(
        self, operation: Callable[[Context, Decimal, Decimal], Decimal], a: Interval, b: Interval
    ) -> Interval:
        return (
            min(operation(self._down, x, y) for x in a for y in b),
            max(operation(self._up, x, y) for x in a for y in b),
        )

    def _quotient(self, a: Interval, b: Interval) -> Interval:
        require(b[0] > 0 or b[1] < 0, "a divisor may be zero")
        return self._corners(Context.divide, a, b)

    def _log(self, a: Interval) -> Interval:
        require(a[0] > 0, "the argument of log, or the base of a power, may not be positive")
        return self._increasing(Context.ln, a)

    def _increasing(self, function: Callable[[Context, Decimal], Decimal], a: Interval) -> Interval:
        """`decimal` rounds exp, ln and sqrt to the nearest, so one step outward encloses them.

        A result of 0 is exact, since underflow is trapped.
        """
        spend(100 + self._up.prec**2 // 4)
        low, high = function(self._down, a[0]), function(self._up, a[1])
        return low and self._down.next_minus(low), high and self._up.next_plus(high)

    def _whole_power(self, a: Interval, exponent: int) -> Interval:
        one = result = (Decimal(1), Decimal(1))
        for digit in bin(abs(exponent))[2:]:
            spend(20 + self._up.prec // 10)
            result = self._corners(Context.multiply, _magnitude(result), _magnitude(result))
            if digit == "1":
                result = self._corners(Context.multiply, result, a)
        return self._quotient(one, result) if exponent < 0 else result


def _magnitude(a: Interval) -> Interval:
    return max(a[0], a[1].copy_negate(), Decimal(0)), max(a[0].copy_negate(), a[1])

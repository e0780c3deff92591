"""The declarations and facts of one SMT-LIB problem, as they are gathered."""

from __future__ import annotations

from collections.abc import Iterable

from ...kernel.terms import Number
from ...tactics.smt import number

MAX_DEGREE = 64
TOO_LARGE = "it is too large to put to Z3 quickly"


class Skipped(Exception):
    """Why Z3 is not asked."""


def outside(what: str) -> Skipped:
    return Skipped(f"{what} is outside Z3's theory")


def product(factors: Iterable[str]) -> str:
    return f"(* 1.0 1.0 {' '.join(factors)})"


def extreme(op: str, a: str, b: str) -> str:
    return f"(let ((a {a}) (b {b})) (ite ({'>=' if op == 'max' else '<='} a b) a b))"


class QueryScript:
    """It is `exact` while its facts settle each unknown that stands for a function's value."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.exact = True

    def unknown(self, *, exact: bool = True) -> str:
        self.exact &= exact
        name = f"x{len(self.lines)}"
        self.lines.append(f"(declare-const {name} Real)")
        return name

    def named(self, text: str, sort: str = "Real") -> str:
        name = f"t{len(self.lines)}"
        self.lines.append(f"(define-fun {name} () {sort} {text})")
        return name

    def state(self, fact: str) -> None:
        self.lines.append(f"(assert {fact})")

    def power(self, base: str, exponent: Number) -> str:
        """For a fraction, the base must be free of bound variables."""
        if max(abs(exponent.numerator), exponent.denominator) > MAX_DEGREE:
            raise Skipped(f"it has a power or a root above {MAX_DEGREE}")
        if exponent.denominator > 1:
            root = self.unknown()
            raised = product([root] * exponent.denominator)
            self.state(f"(=> (>= {base} 0.0) (and (>= {root} 0.0) (= {raised} {base})))")
            base = root
        size = f"(let ((a {base})) {product(['a'] * abs(exponent.numerator))})"
        return f"(/ {number(1)} {size})" if exponent < 0 else size

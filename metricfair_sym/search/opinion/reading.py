"""What a verdict says, in SMT-LIB. It is read from the statement and the values, not the proof."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import ceil, floor

from ...kernel.meaning import conjuncts, scope_of, sequent
from ...kernel.terms import (
    BOOL,
    INDIVIDUAL,
    REAL,
    Number,
    Term,
    apply,
    make,
    num,
    occurs,
    substitute,
    var,
)
from ...kernel.theorems import Model
from ...tactics.smt import number
from ...terms.constants import estimate
from ..core.job import Query
from .exponentials import ExpAbstraction
from .script import TOO_LARGE, QueryScript, Skipped, extreme, outside, product

_MAX_PARTS = 3000
_MAX_RANGE = 100
_MAX_TEXT = 200_000
_SIGNS = {
    "add": "+",
    "sub": "-",
    "neg": "-",
    "mul": "*",
    "div": "/",
    "le": "<=",
    "lt": "<",
    "eq": "=",
    "not": "not",
    "implies": "=>",
    "if": "ite",
    "whole": "is_int",
    "and": "and true",
    "or": "or false",
}
_RATIONAL = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "neg": operator.neg}


class _Reader:
    """Writes core terms. An individual is its position among those that are listed."""

    def __init__(self, individuals: Sequence[Term]) -> None:
        self.script, self.individuals = QueryScript(), individuals
        self.exponentials, self.quantified = ExpAbstraction(self.script), False
        self._texts = {each: number(at) for at, each in enumerate(individuals)}
        self._constants: dict[Term, Fraction | None] = {}
        self._bound: list[Term] = []
        self._parts = 0

    def _count(self) -> None:
        self._parts += 1
        if self._parts > _MAX_PARTS:
            raise Skipped(TOO_LARGE)

    def text(self, term: Term) -> str:
        if term not in self._texts:
            self._count()
            text = self._spelled(term)
            if len(text) > _MAX_TEXT:
                raise Skipped(TOO_LARGE)
            if term.args and not self._varies(term):
                text = self.script.named(text, "Bool" if term.type == BOOL else "Real")
            self._texts[term] = text
        return self._texts[term]

    def _varies(self, term: Term) -> bool:
        return any(occurs(each, term) for each in self._bound)

    def _constant(self, term: Term) -> Fraction | None:
        """The value of plain arithmetic on numerals, for an exponent or the end of a range."""
        if term.op not in _RATIONAL:
            return Fraction(term.data) if term.op == "num" else None
        if term not in self._constants:
            parts = [self._constant(arg) for arg in term.args]
            self._constants[term] = None if None in parts else _RATIONAL[term.op](*parts)  # type: ignore[operator]
        return self._constants[term]

    def _spelled(self, term: Term) -> str:
        op, args = term.op, term.args
        if op in _SIGNS:
            return f"({_SIGNS[op]} {' '.join([self.text(arg) for arg in args])})"
        match op:
            case "num":
                return number(term.data)
            case "var" if term.type == REAL:
                return self.script.unknown()
            case "abs":
                return extreme("max", self.text(args[0]), f"(- {self.text(args[0])})")
            case "max" | "min":
                return extreme(op, self.text(args[0]), self.text(args[1]))
            case "forall" | "exists":
                return self._quantifier(op, args[0])
            case "sum" | "prod" | "maximum":
                return self._fold(op, *args)
            case "pow" if (n := self._constant(args[1])) is not None and n.denominator == 1:
                return self.script.power(self.text(args[0]), n)
        if self._varies(term):
            raise outside(f"`{op}` under a quantifier")
        return self._by_unknown(term)

    def _by_unknown(self, term: Term) -> str:
        """Where an operation has no value, the statement does not depend on what is put for it."""
        match term.op, term.args:
            case "sqrt", [x]:
                return self.script.power(self.text(x), Fraction(1, 2))
            case "pow", [x, y] if (exponent := self._constant(y)) is not None:
                return self.script.power(self.text(x), exponent)
            case "pow", [x, y]:
                positive = self._exp(make("mul", y, make("log", x)), 1)
                other = self.script.unknown(exact=False)
                return f"(ite (> {self.text(x)} 0.0) {positive} {other})"
            case "exp", [x]:
                return self._exp(x, 1)
            case "log", [x] if x.op == "exp":
                return self.text(x.args[0])
            case "log", [x]:
                return self.exponentials.log(self.text(x), self._guess(x))
            case "zero", [low, high, function]:
                root = var(f"#root{self._parts}")
                self._texts[root] = name = self.script.unknown(exact=False)
                self.script.state(f"(<= {self.text(low)} {name} {self.text(high)})")
                self.script.state(f"(= 0.0 {self.text(apply(function, root))})")
                return name
            case "recursion", _:
                raise outside("a recursion")
        raise outside("an unknown function or individual")

    def _guess(self, term: Term) -> Fraction | None:
        with suppress(ArithmeticError, ValueError):
            return None if term.mask else Fraction(estimate(term, [60]))
        return None

    def _exp(self, term: Term, rate: Number) -> str:
        """exp(rate*term), split by the laws of exp."""
        self._count()
        if (value := self._constant(term)) is not None:
            return self.exponentials.exp("1.0", rate * value, Fraction(1))
        match term.op, term.args:
            case "add" | "sub", [a, b]:
                sign = 1 if term.op == "add" else -1
                return product([self._exp(a, rate), self._exp(b, sign * rate)])
            case "neg", [a]:
                return self._exp(a, -rate)
            case "mul", [a, b] if (factor := self._constant(a)) is not None:
                return self._exp(b, rate * factor)
            case "mul" | "div", [a, b] if factor := self._constant(b):
                return self._exp(a, rate * factor if term.op == "mul" else rate / factor)
            case "max" | "min", [a, b]:
                op = "max" if (term.op == "max") == (rate > 0) else "min"
                return extreme(op, self._exp(a, rate), self._exp(b, rate))
            case "if", [test, a, b]:
                return f"(ite {self.text(test)} {self._exp(a, rate)} {self._exp(b, rate)})"
            case "log", [a]:
                return self.script.power(self.text(a), rate)
        return self.exponentials.exp(self.text(term), rate, self._guess(term))

    def _fold(self, op: str, low: Term, high: Term, function: Term) -> str:
        first, last = self._constant(low), self._constant(high)
        if first is None or last is None:
            raise outside("a range whose ends are not plain numbers")
        if last - first >= _MAX_RANGE:
            raise Skipped(TOO_LARGE)
        count = floor(last - first) + 1
        items = [self.text(apply(function, num(last - n))) for n in range(count)]
        if op == "maximum":
            return reduce(lambda a, b: extreme("max", a, b), items or ["0.0"])
        return product(items) if op == "prod" else f"(+ 0.0 0.0 {' '.join(items)})"

    def _quantifier(self, op: str, function: Term) -> str:
        if function.data == REAL:
            x = var(f"#bound{self._parts}")
            body = apply(function, x)
            values = self._short_range(x, body, op)
        elif function.data == INDIVIDUAL and self.individuals:
            values = self.individuals
        else:
            kind = "unlisted individuals" if function.data == INDIVIDUAL else "functions"
            raise outside(f"a quantifier over {kind}")
        if values is not None:
            cases = " ".join([self.text(apply(function, each)) for each in values])
            return f"(and true {cases})" if op == "forall" else f"(or false {cases})"
        self._texts[x] = name = f"q{self._parts}"
        self.quantified = True
        self._bound.append(x)
        text = self.text(body)
        self._bound.pop()
        return f"({op} (({name} Real)) {text})"

    def _short_range(self, x: Term, body: Term, op: str) -> Sequence[Term] | None:
        """The few whole numbers to which a quantifier's guard keeps its variable."""
        if op == "forall" and body.op != "implies":
            return None
        guard = conjuncts(body.args[0] if op == "forall" else body)
        bounds = [each.args for each in guard if each.op == "le"]
        lows = [c for a, b in bounds if b is x and (c := self._constant(a)) is not None]
        highs = [c for a, b in bounds if a is x and (c := self._constant(b)) is not None]
        if make("whole", x) in guard and lows and highs and min(highs) - max(lows) < _MAX_RANGE:
            return [num(n) for n in range(ceil(max(lows)), floor(min(highs)) + 1)]
        return None


def query_of(verdict: str, statement: Term, model: Model) -> Query:
    """Raises `Skipped` where there is none."""
    stated, reader = sequent(statement), _Reader(model.individuals)
    if verdict == "proved":
        given, goal = stated.hypotheses, make("and", stated.defined, stated.claim)
    else:
        people = [make("declare", each, make(INDIVIDUAL)) for each in model.individuals]
        values = [scope_of(make("fix", *people)).meaning(each).value for each in model.values]
        false = make("and", stated.defined, make("not", stated.claim))
        fails = false if verdict == "refuted" else make("not", stated.defined)
        point = dict(zip(stated.variables, values, strict=True))
        given, goal = (), substitute(make("and", *stated.hypotheses, fails), point)
    for each in given:
        reader.script.state(reader.text(each))
    text = reader.text(goal)
    reader.exponentials.relate()
    facts = "\n".join(reader.script.lines)
    if len(facts) > _MAX_TEXT:
        raise Skipped(TOO_LARGE)
    return Query(
        facts, "\n".join(reader.exponentials.bounds), text, reader.script.exact, reader.quantified
    )

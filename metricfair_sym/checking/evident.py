"""What plainly follows from some facts: by looking it up, or from the signs and sizes of terms.

There is no search and no clock, so a result is always worded the same. No verdict rests on this.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import count
from math import inf
from typing import NamedTuple, TypeAlias

from ..kernel.logic import negate
from ..kernel.terms import (
    REAL,
    TRUE,
    Term,
    apply,
    conjunction,
    implication,
    lam,
    make,
    substitute,
    var,
)
from ..language.refinements import NEVER
from ..terms.evaluate import Evaluator
from ..terms.parts import spine

Endpoint: TypeAlias = int | Fraction | float  # the only floats are the infinities

_MAX_BITS = 200  # of an end, so that it can meet an infinity without overflow
_MAX_DEPTH = 60  # of a formula
_MAX_HOPS = 4  # facts in a row
_MAX_WORK = 20_000  # for one formula


class Interval(NamedTuple):
    """A closed interval, less zero if `nonzero`."""

    low: Endpoint = -inf
    high: Endpoint = inf
    nonzero: bool = False

    @property
    def positive(self) -> bool:
        return self.low >= 0 and self.nonzero

    @property
    def negated(self) -> Interval:
        return Interval(-self.high, -self.low, self.nonzero)


def _range(low: Endpoint, high: Endpoint, nonzero: bool = False) -> Interval:
    def short(end: Endpoint) -> bool:
        return isinstance(end, float) or not (abs(end.numerator) | end.denominator) >> _MAX_BITS

    return Interval(
        low if short(low) else 0 if low > 0 else -inf,
        high if short(high) else 0 if high < 0 else inf,
        nonzero or low > 0 or high < 0,
    )


def _sum(a: Interval, b: Interval) -> Interval:
    one_sign = min(a.low, b.low) >= 0 or max(a.high, b.high) <= 0
    return _range(a.low + b.low, a.high + b.high, one_sign and (a.nonzero or b.nonzero))


def _product(a: Interval, b: Interval) -> Interval:
    ends = [x * y if x and y else 0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return _range(min(ends), max(ends), a.nonzero and b.nonzero)


def _size(a: Interval) -> Interval:
    return _range(max(0, a.low, -a.high), max(a.high, -a.low), a.nonzero)


def _inverse(a: Interval) -> Interval:
    if a.negated.positive and not a.positive:
        return _inverse(a.negated).negated
    if not a.positive:
        return Interval(nonzero=a.nonzero)
    low, high = [inf if x == 0 else 0 if x == inf else 1 / Fraction(x) for x in (a.high, a.low)]
    return _range(low, high, True)


def _image(term: Term, ranges: list[Interval]) -> Interval:
    """A term's range from those of its arguments. It is everything if it may have no value."""
    match term.op, ranges:
        case "neg", [a]:
            return a.negated
        case "add" | "sub", [a, b]:
            return _sum(a, b if term.op == "add" else b.negated)
        case "mul", [a, _] if term.args[0] is term.args[1]:
            return _product(_size(a), _size(a))
        case "mul", [a, b]:
            return _product(a, b)
        case "div", [a, b] if b.nonzero:
            return _product(a, _inverse(b))
        case "abs", [a]:
            return _size(a)
        case "max", [a, b]:
            return _range(max(a.low, b.low), max(a.high, b.high), a.positive or b.positive)
        case "min", [a, b]:
            return _range(min(a.low, b.low), min(a.high, b.high), a.nonzero and b.nonzero)
        case "exp", [a]:
            return _range(max(0, 1 + a.low), 1 if a.high <= 0 else inf, True)
        case "log", [a] if a.positive:
            return _range(1 - _inverse(a).high, a.high - 1)
        case "sqrt", [a] if a.low >= 0:
            return _range(min(a.low, 1), max(a.high, 1), a.nonzero)
        case "pow", [a, b] if b.low == b.high and b.low in range(1, _MAX_DEPTH):
            return reduce(_product, [a if b.low % 2 else _size(a)] * int(b.low))
        case "pow", [a, _] if a.positive:
            return Interval(0, inf, True)
    return Interval()


class _Fact(NamedTuple):
    """The literal holds at all values of the `variables` that meet the `guards`."""

    variables: tuple[Term, ...]
    guards: tuple[Term, ...]
    literal: Term


def _head(term: Term) -> Term | str:
    """What a term has in common with every pattern that it matches."""
    head = spine(term)[0]
    return head.op if head.args else head


def _match(pattern: Term, term: Term, values: dict[Term, Term | None]) -> bool:
    if pattern in values:
        values[pattern] = values[pattern] or term
        return values[pattern] is term and pattern.type == term.type and not term.loose
    if (pattern.op, pattern.data, len(pattern.args)) != (term.op, term.data, len(term.args)):
        return False
    if not any(pattern.mask & each.mask for each in values):
        return pattern is term
    return False not in [_match(a, b, values) for a, b in zip(pattern.args, term.args, strict=True)]


class Facts:
    """Core formulas that are taken to hold."""

    def __init__(self, outer: Facts | None = None) -> None:
        self._outer = outer
        self._root: Facts = outer._root if outer else self
        # Each fact, under the head of each term that it speaks of.
        self._about: dict[Term | str, list[tuple[Term, _Fact]]] = {}
        self._fresh, self._work = count(), 0

    def _variable(self, quantified: Term) -> tuple[Term, Term]:
        """A new variable, and the body at it."""
        variable = var(f"#any{next(self._root._fresh)}", quantified.args[0].data)
        return variable, apply(quantified.args[0], variable)

    def add(self, formula: Term) -> None:
        pending = [_Fact((), (), formula)]
        for fact in pending:
            variables, guards, part = fact
            if part.op == "and":
                pending += [_Fact(variables, guards, each) for each in dict.fromkeys(part.args)]
            elif part.depth > _MAX_DEPTH:
                continue
            elif part.op == "implies":
                pending.append(_Fact(variables, (*guards, part.args[0]), part.args[1]))
            elif part.op == "forall":
                variable, body = self._variable(part)
                pending.append(_Fact((*variables, variable), guards, body))
            else:
                atom = part.args[0] if part.op == "not" else part
                sides = atom.args if atom.op in ("le", "lt", "eq") else ()
                for each in (part, *[side for side in sides if side.op != "num"]):
                    ground = each.args and not variables
                    key = each if ground else _head(each)
                    self._about.setdefault(key, []).append((each, fact))

    def _given(self, formula: Term) -> Facts:
        inner = Facts(self)
        inner.add(formula)
        return inner

    def _spend(self) -> bool:
        self._root._work -= 1
        return self._root._work > 0

    def _instances(self, term: Term, hops: int) -> Iterator[Term]:
        """The literals that are this term, or have it as a side."""
        facts: Facts | None = self
        while facts and hops:
            keys = dict.fromkeys([term, _head(term)])
            for pattern, fact in [each for key in keys for each in facts._about.get(key, ())]:
                values: dict[Term, Term | None] = dict.fromkeys(fact.variables)
                if not (self._spend() and _match(pattern, term, values)):
                    continue
                known = {x: value for x, value in values.items() if value}
                guards = [substitute(each, known) for each in fact.guards]
                if len(known) == len(values) and all(self._holds(g, hops - 1) for g in guards):
                    yield substitute(fact.literal, known)
            facts = facts._outer

    def _stated(self, formula: Term, hops: int) -> bool:
        return formula in self._instances(formula, hops)

    def _range(self, term: Term, hops: int) -> Interval:
        if term.op == "num":
            return _range(term.data, term.data)
        if term.type != REAL or not self._spend():
            return Interval()
        parts = [] if term.op == "app" else [self._range(each, hops) for each in term.args]
        low, high, nonzero = _image(term, parts)
        for literal in self._instances(term, hops):
            atom = literal.args[0] if literal.op == "not" else literal
            right = atom.args[1] is term
            other, strict = self._range(atom.args[not right], hops - 1), literal.op == "lt"
            if literal.op == "eq" or (literal.op in ("le", "lt") and right):
                low = max(low, other.low)
                nonzero |= other.positive or (strict and other.low >= 0)
            if literal.op == "eq" or (literal.op in ("le", "lt") and not right):
                high = min(high, other.high)
                nonzero |= other.negated.positive or (strict and other.high <= 0)
            nonzero |= literal.op == "not" and atom.op == "eq" and other.low == other.high == 0
        if term.op == "sub":
            a, b = term.args
            above, below = [self._stated(make("lt", *each), hops) for each in ((b, a), (a, b))]
            low = max(low, 0) if above or self._stated(make("le", b, a), hops) else low
            high = min(high, 0) if below or self._stated(make("le", a, b), hops) else high
            apart = [make("not", make("eq", *each)) for each in ((a, b), (b, a))]
            nonzero |= above or below or any(self._stated(each, hops) for each in apart)
        return _range(low, high, nonzero)

    def _holds(self, formula: Term, hops: int) -> bool:
        return self._rest(formula, hops) is TRUE

    def _compares(self, formula: Term, hops: int) -> bool:
        atom = formula.args[0] if formula.op == "not" else formula
        if atom.op not in ("le", "lt", "eq") or atom.args[0].type != REAL:
            return False
        a, b = atom.args
        gap = Interval(0, 0) if a is b else self._range(make("sub", b, a), hops)
        if formula.op == "not":
            return atom.op == "eq" and gap.nonzero
        return {"le": gap.low >= 0, "lt": gap.positive, "eq": gap.low == gap.high == 0}[atom.op]

    def _rest(self, formula: Term, hops: int) -> Term:
        op, args = formula.op, formula.args
        if op == "and":
            return conjunction([self._rest(each, hops) for each in args])
        if formula.depth > _MAX_DEPTH or not self._spend():
            return formula
        if op == "implies" and args[0].op == "not" and args[1] is NEVER:
            return self._rest(args[0].args[0], hops)
        if op == "implies":
            return implication(args[0], self._given(args[0])._rest(args[1], hops))
        if op == "forall":
            variable, body = self._variable(formula)
            rest = self._rest(body, hops)
            return TRUE if rest is TRUE else make("forall", lam(variable, rest))
        if self._stated(formula, hops):
            return TRUE
        if op == "or" and args:
            others = args[1] if len(args) == 2 else make("or", *args[1:])
            true = self._holds(args[0], hops) or self._given(negate(args[0]))._holds(others, hops)
        elif formula.mask:
            true = self._compares(formula, hops)
        else:
            true = bool(Evaluator().truth(formula))
        return TRUE if true else formula

    def remainder(self, formula: Term) -> Term:
        """An equivalent formula, given these facts, without the parts that plainly hold."""
        self._root._work = _MAX_WORK
        return self._rest(formula, _MAX_HOPS)

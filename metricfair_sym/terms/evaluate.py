"""The values of closed terms, without proofs and without solvers.

A term is closed if its only variables are individuals, which are taken to be distinct.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, isqrt
from typing import NamedTuple

from ..kernel.intervals import Enclosures
from ..kernel.limits import MAX_BITS, Rejected
from ..kernel.logic import negate
from ..kernel.polynomials import Ring, value_of
from ..kernel.terms import (
    FOLDS,
    INDIVIDUAL,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Number,
    Term,
    apply,
    make,
    num,
    substitute,
    subterms,
)
from .exponents import whole_logs
from .literals import binder, body_at, is_universal, quantifier, unfolded
from .memo import memoized
from .parts import swap
from .polynomials import term_of
from .recursion import recursion_case
from .unrolling import Unrolled, inner_folds, unrolled

PRECISIONS = (20, 80, 400)
MAX_RANGE = 300
MAX_TERMS = 10_000  # after the first, in a fold with numeric ends and in those within it
SHORT = 16  # up to so many terms or values are taken one at a time
_MAX_EXPANDED = 500  # the highest power of an irrational or unknown base that is multiplied out
_DEEP = 40  # from this depth, an enclosure costs less than an exact value
MAX_OPEN_COUNT = 8  # of a recursion with unknowns in it, which may double at each step


@memoized(200_000)
def is_closed(term: Term) -> bool:
    if term.op == "var":
        return term.type == INDIVIDUAL
    return not term.mask or False not in [is_closed(arg) for arg in term.args]


def exact(term: Term) -> Number | None:
    """The value of a term that is a constant as a polynomial."""
    if term.op == "num":
        return term.data  # type: ignore[no-any-return]
    try:
        return None if _is_vast(term) else value_of(Ring().polynomial(term))
    except Rejected:
        return None


@memoized(200_000)
def _is_vast(term: Term) -> bool:
    """Whether it has a power with too many digits, which is slow to find out by trying."""
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data.denominator == 1:
        size: Number = abs(term.args[1].data)
        base = exact(term.args[0]) if size > _MAX_EXPANDED else 1
        return base is None or (size > MAX_BITS and base not in (0, 1, -1))
    return (
        term.op in ("add", "sub", "mul", "div")
        and term.depth < 20
        and any(map(_is_vast, term.args))
    )


class Rewrite(NamedTuple):
    """`old` is `new` if `condition` holds."""

    old: Term
    new: Term
    condition: Term


def two_cases(term: Term) -> tuple[Term, Term, Term]:
    """A test, the value of the term where it holds, and its value elsewhere."""
    if term.op == "if":
        return term.args[0], term.args[1], term.args[2]
    if term.op in FOLDS:
        low, high, function = term.args
        shorter, last = (
            make(term.op, low, num((exact(high) or 0) - 1), function),
            apply(function, high),
        )
        if term.op == "maximum":
            return make("eq", low, high), last, make("max", shorter, last)
        unit, join = (ZERO, "add") if term.op == "sum" else (ONE, "mul")
        return make("lt", high, low), unit, make(join, shorter, last)
    a, b = (make("neg", term.args[0]), term.args[0]) if term.op == "abs" else term.args
    return (make("le", a, b), a, b) if term.op == "min" else (make("le", a, b), b, a)


class Evaluator:
    """Simplifies closed terms and decides closed formulas, exactly or by interval arithmetic."""

    def __init__(self, individuals: Sequence[Term] = ()) -> None:
        self.individuals = tuple(individuals)
        self._point: Mapping[Term, Term] = {}
        self._truths: dict[Term, bool | None] = {}
        self._recursions: dict[Term, Rewrite] = {}
        self._plain: set[Term] = set()

    def at(self, point: Mapping[Term, Term]) -> Evaluator:
        """One that decides each test as it goes at these values of some variables."""
        guided = Evaluator(self.individuals)
        guided._point = point
        return guided

    def rewrite(self, term: Term) -> Rewrite | None:
        """The next `if`, fold, `abs`, `min` or `max` that can be decided."""
        if term in self._plain or term.op in ("lam", "zero"):
            return None
        # A recursion's base is left as it is, so that it stays the one that the facts speak of.
        for arg in () if term.op == "if" else term.args[: -2 if term.op == "recursion" else None]:
            if found := self.rewrite(arg):
                return found
        if term.op == "recursion" and (found := self._recursion(term)):
            return found
        if is_long(term) and (value_at_once := self._long(term)):
            self._plain.add(value_at_once)
            return Rewrite(term, value_at_once, TRUE)
        if term.op in ("if", "abs", "min", "max") or (term.op in FOLDS and _is_short(term)):
            test, yes, no = two_cases(term)
            if (truth := self.truth(substitute(test, self._point))) is not None:
                return Rewrite(term, yes, test) if truth else Rewrite(term, no, negate(test))
        if term.op in ("exp", "log", "sqrt", "pow") and (value := _special_value(term)) is not None:
            return Rewrite(term, num(value), make("eq", term, num(value)))
        self._plain.add(term)
        return None

    def _long(self, fold: Term) -> Term | None:
        if fold.op != "maximum":
            return self.unrolled(fold).term
        index = self.highest(fold)
        return None if index is None else self.simplified(apply(fold.args[2], num(index)))

    def unrolled(self, fold: Term) -> Unrolled:
        return _unrolled(fold, self.individuals)

    def highest(self, fold: Term) -> int | None:
        """The first index at which a long maximum is reached, if that can be told."""
        return _highest(fold, self.individuals)

    def _recursion(self, term: Term) -> Rewrite | None:
        """At a known count: its value if that is rational, and otherwise its base or its step."""
        count, closed = exact(term.args[0]), is_closed(term)
        if count is None or count > (MAX_RANGE if closed else MAX_OPEN_COUNT):
            return None
        if term not in self._recursions:
            point = [arg if (x := exact(arg)) is None else num(x) for arg in term.args[:-2]]
            new = reached = make(term.op, *point, *term.args[-2:])
            if new is term:
                new = reached = recursion_case(term, later=count >= 1)
                value = exact(self.simplified(reached)) if closed else None
                new = reached if value is None else num(value)
            self._recursions[term] = Rewrite(term, new, make("eq", reached, new))
        return self._recursions[term]

    def simplified(self, term: Term) -> Term:
        while found := self.rewrite(term):
            term = swap(term, found.old, found.new)
        return term

    def domain(self, formula: Term) -> Sequence[Term] | None:
        """The values that a quantified literal runs over, if they are few."""
        if binder(formula).data == INDIVIDUAL:
            return self.individuals or None
        ends = index_range(binder(formula))
        low, high = [exact(self.simplified(end)) for end in ends] if ends else (None, None)
        if low is None or high is None or high - low > MAX_RANGE:
            return None
        return [num(each) for each in range(ceil(low), floor(high) + 1)]

    def truth(self, formula: Term) -> bool | None:
        """None where it cannot tell."""
        if formula not in self._truths:
            self._truths[formula] = self._truth(formula) if is_closed(formula) else None
        return self._truths[formula]

    def _truth(self, formula: Term) -> bool | None:
        if formula.op == "not":
            inner = self.truth(formula.args[0])
            return None if inner is None else not inner
        if quantifier(formula):
            values = self.domain(formula)
            if values is None:
                return None
            return self._settled([body_at(formula, v) for v in values], not is_universal(formula))
        if formula.op in ("and", "or", "implies"):
            every = formula.op == "and"
            return self._settled(formula.args if every else unfolded(formula)[0], not every)
        return self._atom(self.simplified(formula))

    def _settled(self, parts: Sequence[Term], decisive: bool) -> bool | None:
        """A conjunction is settled by a false part, and a disjunction by a true one."""
        result: bool | None = not decisive
        for part in parts:
            truth = self.truth(part)
            if truth is decisive:
                return decisive
            result = None if truth is None else result
        return result

    def _atom(self, formula: Term) -> bool | None:
        if formula.op == "whole":
            value = exact(formula.args[0])
            return None if value is None else value.denominator == 1
        if formula.op not in ("le", "lt", "eq"):
            return None
        left, right = formula.args
        if left.type != REAL:
            return left is right if left is right or {left, right} <= {*self.individuals} else None
        gap = None if plainly_apart(left, right) else exact(make("sub", right, left))
        if gap is not None:
            return {"le": gap >= 0, "lt": gap > 0, "eq": gap == 0}[formula.op]
        if separating_precision(left, right):
            return formula.op != "eq"
        return False if separating_precision(right, left) else None


def _special_value(term: Term) -> Number | None:
    """The value of `exp(0)`, `exp(2*log(3))`, `log(1)`, `sqrt(4)` and their like."""
    if term.op == "exp":
        ring, value = Ring(), Fraction(1)
        logs = whole_logs(ring, argument := ring.polynomial(term.args[0]))
        for log, power in logs.items():
            base = exact(log.args[0])
            if base is None or base <= 0 or abs(power) > 12:
                return None
            value *= Fraction(base) ** power
        return value if len(logs) == len(argument) else None
    base = exact(term.args[0])
    if term.op == "sqrt" and base is not None and base >= 0:
        root = Fraction(isqrt(base.numerator), isqrt(base.denominator))
        return root if root * root == base else None
    if term.op == "pow" and base in (0, 1) and (exponent := exact(term.args[1])) is not None:
        return base if exponent.denominator > 1 and exponent > 0 else None
    return 0 if term.op == "log" and base == 1 else None


def _is_short(fold: Term) -> bool:
    low, high = exact(fold.args[0]), exact(fold.args[1])
    if low is None or high is None or (high - low).denominator != 1:
        return False
    return (fold.op != "maximum" or low <= high) and high - low <= MAX_RANGE and _fits(fold)


def numeric_ends(term: Term) -> tuple[int, int] | None:
    """The ends of a fold, if they are whole numbers."""
    if term.op not in FOLDS or term.loose:
        return None
    low, high = exact(term.args[0]), exact(term.args[1])
    if low is None or high is None or not low.denominator == high.denominator == 1:
        return None
    return int(low), int(high)


@memoized(10_000)
def term_count(fold: Term) -> int:
    """How many terms a fold has, with those of the folds in a middle term for each of its own."""
    low, high = numeric_ends(fold) or (0, 0)
    within = [term_count(each) for each in inner_folds(fold, (low + high) // 2)]
    return max(high - low + 1, 0) * max([1, *within])


def _fits(fold: Term) -> bool:
    return term_count(fold) <= MAX_TERMS + 1


@memoized(10_000)
def is_long(term: Term) -> bool:
    """Whether it is a fold to be worked out all at once, with no unknown function in it."""
    ends = numeric_ends(term)
    if ends is None or ends[1] - ends[0] < SHORT or not _fits(term):
        return False
    return all(each.op != "var" or isinstance(each.type, str) for each in subterms(term))


@lru_cache(maxsize=512)
def _unrolled(fold: Term, individuals: tuple[Term, ...]) -> Unrolled:
    low, high = numeric_ends(fold) or (0, 0)
    return unrolled(fold, low, high, Evaluator(individuals))


@lru_cache(maxsize=512)
def _highest(fold: Term, individuals: tuple[Term, ...]) -> int | None:
    if not is_closed(fold):
        return None
    low, high = numeric_ends(fold) or (0, 0)
    evaluator, enclosures = Evaluator(individuals), Enclosures(PRECISIONS[0], {})
    items = {i: evaluator.simplified(apply(fold.args[2], num(i))) for i in range(low, high + 1)}
    try:
        ends = {i: enclosures.of(item) for i, item in items.items()}
    except Rejected:
        return None
    reached = max(each[0] for each in ends.values())
    best, *rivals = [i for i in ends if ends[i][1] >= reached]
    for rival in rivals:
        if (beaten := evaluator.truth(make("lt", items[best], items[rival]))) is None:
            return None
        best = rival if beaten else best
    return best


def index_range(function: Term) -> tuple[Term, Term] | None:
    """The ends of the range, if a quantifier's `lam` starts with the guard `i in low..high`."""
    guard, own = function.args[0], make("bound", data=(0, REAL))
    while guard.op in ("implies", "and") and guard.args:
        if guard.op == "and" and len(guard.args) == 3 and guard.args[0] is make("whole", own):
            _, above, below = guard.args
            if above.op == below.op == "le" and above.args[1] is own is below.args[0]:
                ends = above.args[0], below.args[1]
                return None if ends[0].loose or ends[1].loose else ends
        guard = guard.args[0]
    return None


@lru_cache(maxsize=256)
def enclosure(term: Term, digits: int) -> tuple[Decimal, Decimal] | None:
    try:
        return Enclosures(digits, {}).of(term)
    except Rejected:
        return None


def plainly_apart(a: Term, b: Term) -> bool:
    """Whether a few digits separate two constants whose exact values would be slow to find."""
    if max(a.depth, b.depth) < _DEEP:
        return False
    first, second = enclosure(a, PRECISIONS[0]), enclosure(b, PRECISIONS[0])
    return bool(first and second and (first[1] < second[0] or second[1] < first[0]))


def separating_precision(smaller: Term, larger: Term) -> int | None:
    """A number of digits at which intervals show one constant to be less than another."""
    for digits in PRECISIONS:
        below, above = enclosure(smaller, digits), enclosure(larger, digits)
        if below and above and (below[1] < above[0] or above[1] < below[0]):
            return digits if below[1] < above[0] else None
    return None


def tidied(constant_term: Term) -> Term:
    """A closed term with all worked out that can be."""
    try:
        ring = Ring()
        return term_of(ring, ring.polynomial(Evaluator().simplified(constant_term)))
    except Rejected:
        return constant_term

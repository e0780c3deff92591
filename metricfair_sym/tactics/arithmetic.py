"""Polynomial facts, each able to show where it came from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..kernel.logic import negate
from ..kernel.polynomials import Polynomial, Ring, combine, multiply
from ..kernel.rules import Step
from ..kernel.terms import ONE, ZERO, Number, Term, make, num
from ..terms.polynomials import UNIT, direction, magnitude, product, scaled, term_of
from .linear import Column, vanishing_combination
from .propositional import must_conclude
from .smt import Z3
from .steps import rule


class Summand(NamedTuple):
    """As in the `arithmetic` rule: the multiplier is squared unless a factor is an equation."""

    weight: Number
    factors: tuple[Row, ...]
    multiplier: Polynomial = UNIT


@dataclass(eq=False)
class Row:
    """`0 = p`, `0 <= p` or `0 < p`.

    A row is `given` as a literal, or is `derived`: the sum of those summands. It is then
    `cleared` of a positive factor if the sum is that factor times it. An equation may also be
    derived from inequalities, whose sum is then `-p^2`.
    """

    ring: Ring
    polynomial: Polynomial
    relation: str
    rank: int = 0  # 0 for the goal, and more for facts that are further from it
    given: Term | None = None
    derived: Sequence[Summand] = ()
    cleared: tuple[Row, ...] = ()

    @classmethod
    def of(cls, ring: Ring, comparison: Term, rank: int = 0) -> Row:
        left, right = comparison.args
        return cls(ring, ring.difference(right, left), comparison.op, rank, comparison)

    @cached_property
    def key(self) -> object:
        """The same for positive multiples of a polynomial."""
        return direction(self.polynomial)

    @cached_property
    def reverse_key(self) -> object:
        return direction(scaled(self.polynomial, -1))

    @cached_property
    def formula(self) -> Term:
        return self.given or make(self.relation, ZERO, term_of(self.ring, self.polynomial))

    @cached_property
    def step(self) -> Step:
        """A derived row from the rows in its summands: deny it, and the sum changes sign."""
        denial = Row(self.ring, {}, "ne", given=negate(self.formula))
        summands = self.derived
        if self.relation == "eq" == relation_of(summands[0].factors):
            against = scaled(self.polynomial, -1)  # the denial is p^2 > 0
            summands = [s._replace(multiplier=multiply(s.multiplier, against)) for s in summands]
        return arithmetic(self.ring, [*summands, Summand(1, (denial, *self.cleared))])


def arithmetic(ring: Ring, summands: Sequence[Summand]) -> Step:
    places: dict[Term, int] = {}
    listed = []
    for weight, factors, multiplier in summands:
        if weight and multiplier:
            times = scaled(multiplier, -1) if weight < 0 else multiplier
            indices = tuple(places.setdefault(row.formula, len(places)) for row in factors)
            listed.append(
                (num(magnitude(weight)), ONE if times == UNIT else term_of(ring, times), indices)
            )
    return rule("arithmetic", tuple(places), tuple(listed))


def refutation(ring: Ring, summands: Sequence[Summand]) -> Step:
    """From summands that add up to zero, a clause that denies the given rows behind them."""
    rows = dict.fromkeys(row for summand in summands for row in summand.factors)
    pending = list(rows)
    for row in pending:
        for parent in [*row.cleared, *[each for s in row.derived for each in s.factors]]:
            if parent not in rows:
                rows[parent] = None
                pending.append(parent)
    steps = [arithmetic(ring, summands), *[row.step for row in rows if row.given is None]]
    return must_conclude([], steps, [row.given for row in rows if row.given])


def relation_of(rows: Iterable[Row]) -> str:
    """What is known of the product of some rows."""
    relations = {row.relation for row in rows}
    return "eq" if "eq" in relations else "le" if "le" in relations else "lt"


def square(ring: Ring, polynomial: Polynomial, rank: int = 9) -> Row:
    return Row(
        ring, multiply(polynomial, polynomial), "le", rank, derived=[Summand(1, (), polynomial)]
    )


def linear_conflict(ring: Ring, comparisons: Sequence[Term], z3: Z3 | None = None) -> Step | None:
    """Refute comparisons by adding them up, with each monomial as an unknown of its own."""
    rows = [Row.of(ring, each) for each in comparisons]
    columns = [Column(UNIT, "lt"), *[Column(row.polynomial, row.relation) for row in rows]]
    weights = vanishing_combination(columns, z3)
    if weights is None:
        return None
    return arithmetic(ring, [Summand(w, (rows[i - 1],) if i else ()) for i, w in weights.items()])


def linear(*comparisons: Term) -> Step:
    """The clause that denies a few comparisons that are known to conflict."""
    step = linear_conflict(Ring(), comparisons)
    if step is None:
        raise ArithmeticError("the comparisons do not conflict")
    return step


def trichotomy(a: Term, b: Term) -> Step:
    """`a = b or a < b or b < a`."""
    facts = negate(make("eq", a, b)), make("le", b, a), make("le", a, b)
    return rule("arithmetic", facts, ((ONE, ONE, (0,)), (ONE, ONE, (1, 2))))


def equation_from(goal: Term, *comparisons: Term) -> list[Step]:
    """Steps by which a few comparisons give an equation."""
    a, b = goal.args
    return [trichotomy(a, b), *[linear(make("lt", *p), *comparisons) for p in ((a, b), (b, a))]]


def total(summands: Iterable[Summand]) -> Polynomial:
    """What some summands add up to."""
    parts = []
    for weight, factors, multiplier in summands:
        times = [multiplier] * (1 if relation_of(factors) == "eq" else 2)
        parts.append((weight, product([*times, *[row.polynomial for row in factors]])))
    return combine(parts)

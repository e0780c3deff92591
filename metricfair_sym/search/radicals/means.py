"""The inequalities of the means and of Hölder: each is proved for variables, and then applied."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Ring, combine
from ...kernel.terms import ONE, ZERO, Term, make, num, substitute, var
from ...tactics.arithmetic import Row, Summand, refutation, relation_of, total
from ...tactics.universal import specialised
from ...terms.nests import nested
from ...terms.polynomials import product
from .deduction import Deduction, raised


class Triple(NamedTuple):
    """Nonnegative terms with `x^n = y^(n - 1)*z`, for some `n`. The second is positive."""

    x: Term
    y: Term
    z: Term


class _Letters:
    """A proof about variables that stand for large terms, so that those are never expanded."""

    def __init__(self, deduction: Deduction) -> None:
        self.deduction, self.ring = deduction, Ring()
        self.values: dict[Term, Term] = {}

    def name(self, value: Term) -> Term:
        letter = var(f"#letter{len(self.values)}")
        self.values[letter] = value
        return letter

    def row(self, relation: str, left: Term, right: Term) -> Row:
        return Row.of(self.ring, make(relation, left, right))

    def sign(self, term: Term, relation: str = "") -> Row:
        """That of a term in the letters, which is shown of its value."""
        value = substitute(term, self.values)
        known = self.deduction.positive(value) if relation else self.deduction.sign(value)
        return self.row(known.relation, ZERO, term)

    def identity(self, left: Term, right: Term) -> Row:
        """`left <= right`, where the two have the same value."""
        row = self.row("le", left, right)
        self.deduction.identity(substitute(row.formula, self.values))
        return row

    def sum(self, summands: Sequence[Summand]) -> Row:
        strict = any(relation_of(each.factors) == "lt" for each in summands)
        return Row(self.ring, total(summands), "lt" if strict else "le", derived=summands)

    def mean(self, n: int, triple: Triple, top: Term, bottom: Term) -> Row:
        """`n*x*bottom*top^(n - 1) <= (n - 1)*y*top^n + z*bottom^n`, by a tangent of `x^n`."""
        x, y, z = triple
        sx, sy, st, sb = self.sign(x), self.sign(y, "lt"), self.sign(top), self.sign(bottom)
        gap = self.ring.difference(make("mul", x, bottom), make("mul", y, top))
        tie = self.identity(raised(x, n), make("mul", raised(y, n - 1), z))
        summands = [
            Summand(j + 1, (sy, st) * j + (sx, sb) * (n - 2 - j), gap) for j in range(n - 1)
        ]
        px, py, pz, pt, pb = map(self.ring.polynomial, (*triple, top, bottom))
        parts = [(n - 1, [py, *[pt] * n]), (1, [pz, *[pb] * n]), (-n, [px, pb, *[pt] * (n - 1)])]
        return Row(
            self.ring,
            combine((weight, product(factors)) for weight, factors in parts),
            "le",
            derived=[*summands, Summand(1, (tie, *[sb] * n))],
            cleared=(sy,) * (n - 1),
        )

    def power(self, low: Row, rise: Row, n: int) -> Row:
        """`a^n <= b^n` from `0 <= a` and `a <= b`, and the same with `<`."""
        high = self.sum([Summand(1, (low,)), Summand(1, (rise,))])
        return self.sum([Summand(1, (rise, *[high] * j, *[low] * (n - 1 - j))) for j in range(n)])

    def conclude(self, summands: Sequence[Summand]) -> None:
        self.deduction.add(specialised(refutation(self.ring, summands), self.values))


def holder(deduction: Deduction, n: int, triples: Sequence[Triple]) -> Triple:
    """The sums `X`, `Y` and `Z`, of which it shows `X^n <= Y^(n - 1)*Z`."""
    letters = _Letters(deduction)
    named = [Triple(*map(letters.name, each)) for each in triples]
    x, y, z = [nested("add", list(column)) for column in zip(*named, strict=True)]
    denial = letters.row("lt", make("mul", raised(y, n - 1), z), raised(x, n))
    means = [Summand(1, (letters.mean(n, each, x, y),)) for each in named]
    letters.conclude([*means, Summand(1, (denial, letters.sign(y, "lt")))])
    return Triple(*[substitute(each, letters.values) for each in (x, y, z)])


def bound_above(deduction: Deduction, n: int, triple: Triple) -> Term:
    """Shows that `x` is at most `((n - 1)*y + z)/n`, and gives that."""
    letters = _Letters(deduction)
    x, y, z = named = Triple(*map(letters.name, triple))
    bound = make("div", make("add", make("mul", num(n - 1), y), z), num(n))
    mean = letters.mean(n, named, ONE, ONE)
    letters.conclude([Summand(1, (mean,)), Summand(n, (letters.row("lt", bound, x),))])
    return substitute(bound, letters.values)


def bound_below(
    deduction: Deduction, n: int, radical: Term, weight: Term, ratio: Term, bound: Term
) -> None:
    """Shows the bound `n*weight/(n - 1 + ratio)`, where the ratio is `(weight/radical)^n`."""
    letters = _Letters(deduction)
    t, w, h, b = map(letters.name, (radical, weight, ratio, bound))
    divisor = make("add", num(n - 1), h)
    mean = letters.mean(n, Triple(w, t, make("mul", t, h)), ONE, ONE)
    tie = letters.identity(make("mul", b, divisor), make("mul", num(n), w))
    denial = letters.row("lt", t, b), letters.sign(divisor, "lt")
    letters.conclude([Summand(1, (mean,)), Summand(1, (tie,)), Summand(1, denial)])


class PowerBound(NamedTuple):
    """`side^power` is at most `value` for the small side. For the large, at least `value/per`."""

    side: Term
    power: int
    value: Term
    per: Term = ONE


def compare_sides(
    deduction: Deduction, relation: str, small: PowerBound, large: PowerBound, common: int
) -> Term:
    """The comparison of the bounds' powers, from which it shows that of the sides to follow."""
    letters = _Letters(deduction)
    s, a, t, v, h = map(letters.name, (small.side, small.value, large.side, large.value, large.per))
    p, q = common // small.power, common // large.power
    enough = make(relation, make("mul", raised(a, p), raised(h, q)), raised(v, q))
    denial, low = Row.of(letters.ring, negate(make(relation, s, t))), letters.sign(t)
    high = letters.sum([Summand(1, (low,)), Summand(1, (denial,))])
    start = letters.sum([Summand(1, (high,) * small.power)])
    above = letters.power(start, letters.row("le", raised(s, small.power), a), p)
    below = letters.row("le", v, make("mul", raised(t, large.power), h))
    below = below if q == 1 else letters.power(letters.sign(v), below, q)
    scale = (letters.sign(h, "lt"),) * q
    chain = [(letters.power(low, denial, common), *scale), (above, *scale), (below,)]
    letters.conclude([Summand(1, each) for each in [*chain, (Row.of(letters.ring, enough),)]])
    return substitute(enough, letters.values)

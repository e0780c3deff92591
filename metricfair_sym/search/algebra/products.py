"""Contradictions among polynomial facts, as combinations of their products.

All products of a given degree are too many. A product can only help if it can cancel a monomial
that is already there, so products are drawn to *cover* the goal's monomials, then those that the
first products brought in, and so on.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

from ...kernel.polynomials import Monomial, Ring
from ...kernel.terms import Number
from ...tactics.arithmetic import Row, Summand, relation_of, square
from ...tactics.linear import Column, vanishing_combination
from ...terms.polynomials import atoms_of, degree, magnitude, primitive, quotient

_Product = tuple[int, ...]  # the positions of its factors, sorted
_Packed = dict[int, Number]  # a monomial as one integer, so that multiplying is adding


class Budget(NamedTuple):
    rounds: int
    facts: int  # in one product, besides bounds on a single unknown
    columns: int
    pairs: bool = False  # start from every product of two facts


def is_bound(row: Row) -> bool:
    return degree(row.polynomial) == 1 and len(atoms_of(row.polynomial)) == 1


def _tightest(rows: Sequence[Row]) -> list[Row]:
    """Of the bounds on one side of one unknown, only the best."""
    best: dict[object, tuple[object, Row]] = {}
    for row in rows:
        key: object = row
        slack: object = 0
        if is_bound(row) and row.relation != "eq":
            (atom,) = atoms_of(row.polynomial)
            slope = row.polynomial[atom,]
            key = atom, slope > 0
            slack = Fraction(row.polynomial.get((), 0), magnitude(slope)), row.relation != "lt"
        if key not in best or slack < best[key][0]:  # type: ignore[operator]
            best[key] = slack, row
    return [row for _, row in best.values()]


class _Products:
    def __init__(self, ring: Ring, rows: Sequence[Row], budget: Budget) -> None:
        self.ring, self.budget = ring, budget
        self.top = max(degree(row.polynomial) for row in rows) + budget.pairs
        self.width = (4 * self.top + 4).bit_length()
        atoms = sorted({atom for row in rows for atom in atoms_of(row.polynomial)})
        self.atoms, self.shifts = atoms, {atom: self.width * n for n, atom in enumerate(atoms)}
        self.rows: list[Row] = []
        self.scales: list[Fraction] = []
        self.values: dict[_Product, _Packed] = {(): {0: 1}}
        self.offers: defaultdict[int, list[tuple[int, Monomial, int]]] = defaultdict(list)
        self.columns: dict[tuple[_Product, Monomial], Column] = {((), ()): Column({0: 1}, "lt")}
        self._covers: dict[tuple[Monomial, int], list[_Product]] = {}
        for row in rows:
            self._admit(row, int(not is_bound(row)))
        self.given = len(rows)
        signed = {a for row in rows if len(row.polynomial) == 1 for a in atoms_of(row.polynomial)}
        repeated = {a for row in rows for m in row.polynomial for a in m if m.count(a) > 1}
        for atom in atoms:
            if atom in repeated or (budget.pairs and atom not in signed):
                self._admit(square(ring, {(atom,): 1}), 0)

    def _admit(self, row: Row, cost: int) -> int:
        index, (polynomial, scale) = len(self.rows), primitive(row.polynomial)
        self.rows.append(row)
        self.scales.append(scale)
        self.values[index,] = {self._pack(m): c for m, c in polynomial.items()}
        self.add((index,))
        for monomial in polynomial if cost >= 0 else ():
            if monomial:
                self.offers[monomial[0]].append((index, monomial, cost))
        return index

    def _pack(self, monomial: Monomial) -> int:
        return sum(1 << self.shifts[atom] for atom in monomial)

    def unpack(self, packed: int) -> Monomial:
        monomial: Monomial = ()
        while packed:
            place = (packed.bit_length() - 1) // self.width
            power, packed = divmod(packed, 1 << place * self.width)
            monomial = (self.atoms[place],) * power + monomial
        return monomial

    def value(self, factors: _Product) -> _Packed:
        if factors not in self.values:
            total: _Packed = {}
            for second, b in self.values[factors[-1],].items():
                for first, a in self.value(factors[:-1]).items():
                    total[first + second] = total.get(first + second, 0) + a * b
            self.values[factors] = {monomial: c for monomial, c in total.items() if c}
        return self.values[factors]

    def add(self, factors: _Product, times: Monomial = ()) -> _Packed:
        if (factors, times) not in self.columns:
            shift, value = self._pack(times), self.value(factors)
            value = {m + shift: c for m, c in value.items()} if shift else value
            self.columns[factors, times] = Column(value, relation_of(self.rows[i] for i in factors))
        return self.columns[factors, times].polynomial  # type: ignore[return-value]

    def covers(self, target: Monomial, facts: int) -> list[_Product]:
        """Products of inequalities in which one monomial from each factor multiplies to this."""
        if not target:
            return [()]
        if (target, facts) not in self._covers:
            found: dict[_Product, None] = {}
            for index, monomial, cost in self.offers[target[0]]:
                rest = quotient(target, monomial) if cost <= facts else None
                if rest is not None and self.rows[index].relation != "eq":
                    for others in self.covers(rest, facts - cost):
                        found[tuple(sorted((index, *others)))] = None
            self._covers[target, facts] = list(islice(found, self.budget.columns // 4))
        return self._covers[target, facts]

    def cover(self, target: Monomial) -> Iterator[_Packed]:
        for atom in dict.fromkeys(target):
            for index, monomial, _ in self.offers[atom]:
                if (
                    self.rows[index].relation == "eq"
                    and (rest := quotient(target, monomial)) is not None
                ):
                    yield self.add((index,), rest)
        for facts in range(self.budget.facts + 1):
            for factors in self.covers(target, facts):
                yield self.add(factors)

    def add_squares(self, targets: Sequence[Monomial]) -> None:
        """`(a + b)^2` and `(a - b)^2`, where all three of their monomials are about."""
        halves = [m[::2] for m in targets if m[::2] == m[1::2]][:12]
        present = set(targets)
        for a, b in combinations(dict.fromkeys([(), *halves]), 2):
            if tuple(sorted(a + b)) in present:
                for sign in 1, -1:
                    self._admit(square(self.ring, {a: 1, b: sign}), 1)

    def summands(self, weights: dict[int, Number]) -> list[Summand]:
        keys, found = list(self.columns), []
        for index, weight in weights.items():
            factors, times = keys[index]
            for factor in factors:
                weight /= self.scales[factor]
            found.append(Summand(weight, tuple(self.rows[i] for i in factors), {times: 1}))
        return found


def refute_by_products(
    ring: Ring, rows: Sequence[Row], budget: Budget, *, goal_only: bool = False
) -> list[Summand] | None:
    """Summands that add up to zero although one of them is positive."""
    rows = _tightest(sorted(rows, key=lambda row: row.rank))
    if not rows:
        return None
    products = _Products(ring, rows, budget)
    starts = [row for row in rows if row.rank == 0 or not goal_only]
    wanted = dict.fromkeys(m for row in starts for m in row.polynomial if row.rank == 0 or m[1:])
    products.add_squares([m for row in rows for m in row.polynomial])
    if budget.pairs:
        inequalities = [i for i in range(products.given) if rows[i].relation != "eq"]
        for pair in islice(combinations_with_replacement(inequalities, 2), budget.columns // 4):
            if pair[0] == 0 or rows[pair[0]].rank == 0:
                wanted |= dict.fromkeys(map(products.unpack, products.add(pair)))
            products.add(pair)
    seen: set[int] = set()
    covered: set[Monomial] = set()
    size = 0
    for _ in range(budget.rounds):
        following: dict[Monomial, None] = {}
        for target in sorted(wanted, key=lambda monomial: -len(monomial)):
            if target in covered or len(target) > products.top:
                continue
            covered.add(target)
            for value in products.cover(target):
                size += len(value)
                following |= dict.fromkeys(products.unpack(m) for m in value if m not in seen)
                seen.update(value)
                if len(products.columns) > budget.columns or size > 60 * budget.columns:
                    break
            if len(products.columns) > budget.columns or size > 60 * budget.columns:
                following = {}
                break
        wanted = following
    weights = vanishing_combination(list(products.columns.values()), None)
    return products.summands(weights) if weights else None

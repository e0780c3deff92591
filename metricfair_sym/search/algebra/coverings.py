"""The proof that goes with a subdivision into sectors.

A large sector is refuted once, for variables as its coordinates, where no product needs expanding.
Each case that it settles takes an instance of that.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import chain, groupby, permutations, repeat
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Number, Term, make, num, var
from ...tactics.arithmetic import Row, Summand, linear, refutation
from ...tactics.propositional import Known, Promise, must_conclude
from ...tactics.steps import instances_along
from ...tactics.universal import for_all
from ...terms.polynomials import UNIT, product, scaled, term_of
from .cones import WholeForm, factors_of
from .sectors import Placement, Sector

_LARGE = 400  # a sector's size


class Multiple(NamedTuple):
    """A row, and what it is multiplied by to give its form."""

    row: Row
    times: Number = 1


class _General(NamedTuple):
    """For all coordinates, one of the `used` signs fails: of the coordinates, then the forms."""

    step: Step
    used: list[int]


def _nest(form: WholeForm, variables: Sequence[Term]) -> Term:
    """In Horner's form, which stays cheap to expand when sums are put for the variables."""
    x, *others = variables
    if not others:
        (((power,), c),) = form.items()
        return make("mul", num(c), make("pow", x, num(power))) if power else num(c)
    slices: defaultdict[int, WholeForm] = defaultdict(dict)
    for powers, c in form.items():
        slices[powers[0]][powers[1:]] = c
    total = _nest(slices[max(slices)], others)
    for power in range(max(slices) - 1, -1, -1):
        total = make("mul", total, x)
        total = make("add", total, _nest(slices[power], others)) if power in slices else total
    return total


def _value(form: WholeForm, coordinates: Sequence[Row]) -> Polynomial:
    return combine(
        (c, product(row.polynomial for row in factors_of(coordinates, powers)))
        for powers, c in form.items()
    )


def _restated(multiple: Multiple, formula: Term) -> Step:
    """That a row gives the formula, which says the same of its multiple."""
    row, times = multiple
    denial = Summand(1, (Row(row.ring, {}, "ne", given=negate(formula)),))
    if row.relation == "eq":
        return refutation(row.ring, [Summand(-(times**2), (row,), row.polynomial), denial])
    return refutation(row.ring, [Summand(times, (row,)), denial])


def _others(step: Step, literals: Collection[Term]) -> list[Term]:
    return [each for each in step.clause if each not in literals]


def _some_least(gaps: dict[tuple[int, int], Row]) -> Iterable[Known]:
    """The comparisons of some coordinates make a total order."""

    def conflict(*comparisons: Term) -> Promise:
        return Promise(map(negate, comparisons), lambda: [linear(*comparisons)])

    holds = {pair: row.formula for pair, row in gaps.items()}
    for i, j in gaps:
        yield conflict(negate(holds[i, j]), negate(holds[j, i]))
    for i, j, k in permutations(dict.fromkeys(i for i, _ in gaps), 3):
        yield conflict(holds[i, j], holds[j, k], negate(holds[i, k]))


class Covering:
    """Refutes the rows that the coordinates and the forms of a sector stand for."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.tick = tick
        self._general: dict[Sector, _General] = {}
        self._ring = Ring()  # of the variables
        self._signs: dict[tuple[Term, bool], Row] = {}
        self._powers: dict[tuple[Row, int], Row] = {}

    def refute(self, case: Placement, coordinates: Sequence[Row], rows: Sequence[Multiple]) -> Step:
        self.tick()
        sector, rows = case.sector, [rows[n] for n in case.forms]
        coordinates = [coordinates[n] for n in case.coordinates]
        if sector.size < _LARGE or all(len(row.polynomial) == 1 for row in coordinates):
            return self._directly(sector, coordinates, rows)
        return self._by_instance(sector, coordinates, rows)

    def _directly(self, sector: Sector, coordinates: list[Row], rows: Sequence[Multiple]) -> Step:
        if sector.cases:
            return self._by_cases(sector, coordinates, rows)
        summands = []
        for weight, powers, form, root in sector.conflict:
            factors = factors_of(coordinates, powers)
            if sector.size >= _LARGE:
                factors = tuple(self._power(row, len([*run])) for row, run in groupby(factors))
            if form is not None:
                weight, factors = weight * rows[form].times, (*factors, rows[form].row)
            summands.append(Summand(weight, factors, _value(root, coordinates) if root else UNIT))
        return refutation(coordinates[0].ring, summands)

    def _power(self, row: Row, exponent: int) -> Row:
        """As a fact of its own, so that the kernel expands it once for all its products."""
        if exponent > 1 and (row, exponent) not in self._powers:
            halves = self._power(row, exponent // 2), self._power(row, (exponent + 1) // 2)
            value, derived = product(r.polynomial for r in halves), [Summand(1, halves)]
            self._powers[row, exponent] = Row(row.ring, value, row.relation, derived=derived)
        return self._powers.get((row, exponent), row)

    def _by_cases(self, sector: Sector, coordinates: list[Row], rows: Sequence[Multiple]) -> Step:
        ring, star, shares = coordinates[0].ring, sector.star, list(coordinates)
        for n in [n for n, weight in star.weights.items() if weight != 1]:
            row, share = coordinates[n], Fraction(1, star.weights[n])
            derived = [Summand(share, (row,))]
            shares[n] = Row(ring, scaled(row.polynomial, share), row.relation, derived=derived)
        gaps = {}
        for i, j in permutations(star.weights, 2):
            gap = combine([(1, shares[j].polynomial), (-1, shares[i].polynomial)])
            relation = "lt" if star.is_strict(i, j) else "le"
            gaps[i, j] = Row(ring, gap, relation, 1, make(relation, ZERO, term_of(ring, gap)))
        steps, left = [], []
        for least, case in sector.cases.items():
            inner = [gaps.get((least, n), row) for n, row in enumerate(shares)]
            steps.append(self.refute(case, inner, rows))
            left += _others(
                steps[-1], [negate(r.formula) for (i, _), r in gaps.items() if i == least]
            )
        return must_conclude(left, [*steps, *_some_least(gaps)])

    def _by_instance(
        self, sector: Sector, coordinates: list[Row], rows: Sequence[Multiple]
    ) -> Step:
        if sector not in self._general:
            self._general[sector] = self._for_variables(sector)
        general, used = self._general[sector]
        values = [term_of(row.ring, row.polynomial) for row in coordinates]
        steps, left = instances_along(general.clause[0], values), []
        known = [*map(Multiple, coordinates), *rows]
        for place, denial in zip(used, steps[-1].clause[-1].args, strict=True):
            steps.append(_restated(known[place], negate(denial)))
            left += _others(steps[-1], [negate(denial)])
        return must_conclude(left, [general, *steps])

    def _for_variables(self, sector: Sector) -> _General:
        ring, variables = self._ring, [var(f"#u{n}") for n in range(len(sector.strict))]
        atoms, coordinates, rows = list(map(ring.atom, variables)), [], []
        for x, strict in zip(variables, sector.strict, strict=True):
            sign = Row.of(ring, make("lt" if strict else "le", ZERO, x))
            coordinates.append(self._signs.setdefault((x, strict), sign))
        for form, relation in sector.forms:
            value: Polynomial = {tuple(chain(*map(repeat, atoms, m))): c for m, c in form.items()}
            rows.append(
                Row(ring, value, relation, given=make(relation, ZERO, _nest(form, variables)))
            )
        step = self._directly(sector, coordinates, list(map(Multiple, rows)))
        denials = [negate(row.formula) for row in [*coordinates, *rows]]
        used = [n for n, each in enumerate(denials) if each in step.clause]
        _, step = for_all(step, make("or", *[denials[n] for n in used]), variables)
        return _General(step, used)

"""Nonnegative combinations of polynomials that vanish: found in floats, then solved exactly."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..kernel.terms import Number
from ..terms.polynomials import magnitude
from . import smt
from .highs import new_solver


class Column(NamedTuple):
    """A polynomial that is zero (`eq`), nonnegative (`le`) or positive (`lt`)."""

    polynomial: Mapping[Any, Number]
    relation: str


_STRICT = "strict"  # the equation that gives the positive columns a total weight of 1


def _equations(columns: Mapping[int, Column]) -> dict[Hashable, dict[int, Number]]:
    equations: dict[Hashable, dict[int, Number]] = {_STRICT: {}}
    for index, (polynomial, relation) in columns.items():
        for monomial, coefficient in polynomial.items():
            equations.setdefault(monomial, {})[index] = coefficient
        if relation == "lt":
            equations[_STRICT][index] = 1
    return equations


def solve_exactly(
    equations: Sequence[tuple[Mapping[int, Number], Number]], guess: Mapping[int, Number]
) -> dict[int, Number] | None:
    """A solution of sparse linear equations. An unknown that they leave free takes its guess."""
    pivots: dict[int, tuple[dict[int, Number], Number]] = {}
    for left, right in sorted(equations, key=lambda equation: len(equation[0])):
        row = dict(left)
        while (known := next((index for index in row if index in pivots), None)) is not None:
            factor = row.pop(known)
            right -= factor * pivots[known][1]
            for index, coefficient in pivots[known][0].items():
                row[index] = row.get(index, 0) - factor * coefficient
                if not row[index]:
                    del row[index]
        if row:
            pivot = next(iter(row))
            scale = Fraction(1, row.pop(pivot))
            pivots[pivot] = {index: c * scale for index, c in row.items()}, right * scale
        elif right:
            return None
    values = dict(guess)
    for pivot, (row, right) in reversed(pivots.items()):
        values[pivot] = right - sum(c * values.get(index, 0) for index, c in row.items())
    return values


def _on_support(columns: Sequence[Column], guess: Mapping[int, Number]) -> dict[int, Number] | None:
    equations = _equations({index: columns[index] for index in guess})
    weights = solve_exactly([(row, int(key is _STRICT)) for key, row in equations.items()], guess)
    if weights is None or any(w < 0 and columns[i].relation != "eq" for i, w in weights.items()):
        return None
    return {index: weight for index, weight in weights.items() if weight}


def _useful(columns: Sequence[Column]) -> dict[int, Column]:
    """Drop each column with a monomial that no other column could cancel."""
    kept = dict(enumerate(columns))
    while True:
        signs: dict[Hashable, int] = {}
        for polynomial, relation in kept.values():
            for monomial, coefficient in polynomial.items():
                sign = 3 if relation == "eq" else 1 if coefficient > 0 else 2
                signs[monomial] = signs.get(monomial, 0) | sign
        stuck = {monomial for monomial, seen in signs.items() if seen != 3}
        before, kept = len(kept), {i: c for i, c in kept.items() if stuck.isdisjoint(c.polynomial)}
        if len(kept) > 0.95 * before or not kept:
            return kept


def _in_floats(columns: Mapping[int, Column]) -> dict[int, Number] | None:
    import highspy
    import numpy

    rows: dict[Hashable, int] = {_STRICT: 0}
    starts, indices, values, scales = [], list[int](), list[float](), []
    for polynomial, relation in columns.values():
        starts.append(len(indices))
        scales.append(max(map(magnitude, polynomial.values()), default=1))
        indices += [rows.setdefault(monomial, len(rows)) for monomial in polynomial]
        values += [float(coefficient / scales[-1]) for coefficient in polynomial.values()]
        if relation == "lt":
            indices.append(0)
            values.append(1.0)
    free = numpy.array([column.relation == "eq" for column in columns.values()])
    cost = numpy.where(free, 0.0, [1.0 + len(column.polynomial) for column in columns.values()])
    right = numpy.zeros(len(rows))
    right[0] = 1
    solver = new_solver(presolve="off", simplex_iteration_limit=5000, time_limit=5.0)
    count, infinite = len(columns), highspy.kHighsInf
    limits = numpy.where(free, -infinite, 0.0), numpy.full(count, infinite), right, right
    matrix = numpy.array(starts), numpy.array(indices), numpy.array(values), numpy.zeros(count)
    solver.passModel(count, len(rows), len(values), 1, 1, 0.0, cost, *limits, *matrix)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    found = zip(columns, solver.getSolution().col_value, scales, strict=True)
    return {
        index: Fraction(weight) / scale for index, weight, scale in found if abs(weight) > 1e-11
    }


def _by_z3(columns: Mapping[int, Column], z3: smt.Z3) -> dict[int, Number] | None:
    names = {index: z3.name("w") for index in columns}
    lines = [f"(declare-const {name} Real)" for name in names.values()]
    lines += [f"(assert (>= {names[i]} 0.0))" for i, c in columns.items() if c.relation != "eq"]
    for key, row in _equations(columns).items():
        total = " ".join(f"(* {smt.number(c)} {names[index]})" for index, c in row.items())
        lines.append(f"(assert (= (+ 0.0 {total}) {int(key is _STRICT)}.0))")
    z3.run("(push)" + "".join(lines))
    try:
        if z3.check([]) != "sat":
            return None
        weights = zip(names, map(smt.rational, z3.values(list(names.values()))), strict=True)
        return {index: weight for index, weight in weights if weight}
    finally:
        z3.run("(pop)")


def vanishing_combination(
    columns: Sequence[Column], exact: smt.Z3 | None
) -> dict[int, Number] | None:
    """Weights that make the columns add up to zero, with some positive column among them.

    With `exact`, a problem that floats cannot settle is given to Z3's rational simplex.
    """
    useful = _useful(columns)
    if not any(column.relation == "lt" for column in useful.values()):
        return None
    if len(useful) <= 8 and (weights := _on_support(columns, dict.fromkeys(useful, 1))):
        return weights
    guess = _in_floats(useful)
    weights = _on_support(columns, guess) if guess else None
    return weights or (_by_z3(useful, exact) if exact else None)

"""Putting a point exactly on the equations of a formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, permutations
from math import floor

from ...deferred import numpy
from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, Term, conjunction, lam, make, num, occurs, substitute, subterms
from ...terms.evaluate import tidied
from ...terms.floats import Floats
from ...terms.literals import flatten, is_comparison
from ...terms.polynomials import atoms_of, linear_zero
from .candidates import simple_points

Valuation = dict[Term, Term]


def solve_linear(formula: Term, kept: Term | None = None) -> tuple[Term, Valuation]:
    """Take out each variable, but for `kept`, that an equation gives in terms of the others."""
    solved: Valuation = {}
    while True:
        parts = flatten([formula])
        found = next(filter(None, (_linear_solution(part, kept) for part in parts)), None)
        if found is None:
            return formula, solved
        solved = {x: substitute(value, found) for x, value in solved.items()} | found
        rest = [substitute(part, found) for part in parts if _linear_solution(part, kept) != found]
        formula = conjunction(
            part for part in rest if part.op != "eq" or part.args[0] is not part.args[1]
        )


def _is_linear(part: Term) -> bool:
    if part.op in ("mul", "div"):
        return not (part.args[1].mask and (part.op == "div" or part.args[0].mask))
    return part.op in ("add", "sub", "neg", "num", "var")


def _linear_solution(formula: Term, kept: Term | None) -> Valuation | None:
    if formula.op != "eq" or not is_comparison(formula):
        return None
    if formula.depth > 12 and not all(map(_is_linear, subterms(*formula.args))):
        return None
    ring = Ring()
    gap = ring.difference(*formula.args)
    for atom in atoms_of(gap):
        x = ring.atoms[atom]
        plain = x.op == "var" and x is not kept and [m for m in gap if atom in m] == [(atom,)]
        if plain and (value := linear_zero(ring, gap, x, x)):
            return {x: value}
    return None


def _isolated(x: Term, side: Term, value: Term) -> Term | None:
    """Solve `side = value` by undoing each operation, if `x` occurs once in it."""
    if side is x:
        return value
    inside = [n for n, arg in enumerate(side.args) if occurs(x, arg)]
    if len(inside) != 1 or occurs(x, value):
        return None
    first, other = inside[0] == 0, side.args[-1 - inside[0]]
    undone = {
        "add": lambda: make("sub", value, other),
        "sub": lambda: make("add", value, other) if first else make("sub", other, value),
        "mul": lambda: make("div", value, other),
        "div": lambda: make("mul", value, other) if first else make("div", other, value),
        "neg": lambda: make("neg", value),
        "exp": lambda: make("log", tidied(value)),
        "log": lambda: make("exp", tidied(value)),
        "sqrt": lambda: make("mul", value, value),
        "pow": lambda: (
            (make("sqrt", tidied(value)) if other is num(2) else _root(value, other))
            if first
            else make("div", make("log", value), make("log", other))
        ),
    }.get(side.op)
    return _isolated(x, side.args[inside[0]], undone()) if undone else None


def on_equations(formula: Term, variables: Sequence[Term]) -> Iterator[Valuation]:
    """Points on an equation that is not linear: one variable solves it, and the rest are simple."""
    parts = flatten([formula])
    equations = [each for each in subterms(formula) if each.op == "eq" and is_comparison(each)]
    grid = numpy.array([Fraction(n, 4) for n in range(-80, 81)] + [50, 100, 1000], float)
    for equation in [each for each in equations if each in parts or formula.op != "and"][
        :2
    ] or equations[:2]:
        rest = conjunction(part for part in parts if equation not in subterms(part))
        for x in [each for each in variables if occurs(each, equation)][:3]:
            for values in islice(simple_points(rest, variables, 200), 6):
                point = {
                    y: num(value) for y, value in zip(variables, values, strict=True) if y is not x
                }
                sides = [substitute(side, point) for side in equation.args]
                for pair in permutations(sides):
                    if value := _isolated(x, *pair):
                        yield point | {x: tidied(value)}
                gap = make("sub", *sides)
                heights = Floats({x: grid}).value(gap) + 0 * grid
                for n in numpy.flatnonzero(numpy.diff(numpy.sign(heights)) ** 2 == 4)[:3]:
                    ends = [num(Fraction(end)) for end in grid[n : n + 2]]
                    yield point | {x: make("zero", *ends, lam(x, gap))}


def _root(value: Term, degree: Term) -> Term:
    return make("pow", value, make("div", ONE, degree))


def settled_on(equation: Term, point: Valuation) -> Iterator[Valuation]:
    """A rational point that is almost on an equation, with one coordinate moved so that it is."""
    for x in [each for each in point if occurs(each, equation)][:3]:
        others, near = {y: v for y, v in point.items() if y is not x}, Fraction(point[x].data)
        sides = [substitute(side, others) for side in equation.args]
        if found := [v for pair in permutations(sides) if (v := _isolated(x, *pair))]:
            both = found[0], make("neg", found[0])
            nearest = min(both, key=lambda each: abs(Floats({}).value(each) - float(near)))
            yield point | {x: tidied(nearest)}
            continue
        gap = make("sub", *sides)
        for scale in 10, 1000:
            ends = [Fraction(floor(near * scale) + k, scale) for k in (-1, 2)]
            if numpy.prod(Floats({x: numpy.array(ends, float)}).value(gap)) < 0:
                yield point | {x: make("zero", *map(num, ends), lam(x, gap))}

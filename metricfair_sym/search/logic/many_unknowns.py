"""Inequalities written out in many unknowns, by methods that stay cheap as those grow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, groupby, product

from ...kernel.limits import allowance
from ...kernel.logic import negate
from ...kernel.polynomials import Monomial, Polynomial, Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Number, Term, make, subterms
from ...tactics.arithmetic import Row, Summand, arithmetic, linear_conflict
from ...tactics.steps import axiom
from ...terms.literals import is_comparison
from ...terms.nests import nested, operands
from ...terms.polynomials import atoms_of, degree, pseudo_divide, quotient, scaled
from ..core.context import Context
from ..core.generalize import hiding
from ..core.sampling import WORK_TO_EXPAND

_MAX_BLOCK = 120
_MAX_FACTORS = 8
_MAX_SPLITS = 3

Gram = dict[Monomial, dict[Monomial, Fraction]]


def _comparisons(ring: Ring, facts: Sequence[Term]) -> list[Row]:
    with allowance(WORK_TO_EXPAND):
        return [Row.of(ring, each) for each in facts if is_comparison(each)]


def by_blocks_of_squares(context: Context, goal: Term) -> Step | None:
    """The gap is a sum of squares, once a linear equation among the facts has been used.

    The Gram matrix is read off the coefficients. It splits into blocks, as that of Cauchy-Schwarz
    does into the pairs of Lagrange's identity, and each is factored exactly.
    """
    ring = Ring()
    denial, *rows = _comparisons(ring, [negate(goal), *context.facts])
    gap = scaled(denial.polynomial, -1)
    equations = [row for row in rows if row.relation == "eq" and degree(row.polynomial) == 1]
    for equation in [None, *equations[: 2 if degree(gap) == 2 else 0]]:
        left, summands = gap, [Summand(1, (denial,))]
        if equation is not None:
            multiple, left, _ = pseudo_divide(
                gap, equation.polynomial, atoms_of(equation.polynomial)[0]
            )
            summands.append(Summand(1, (equation,), multiple))
        gram = _gram(left)
        squares = None if gram is None else _squares(context, gram)
        if squares is not None:
            return context.conclude(goal, arithmetic(ring, [*summands, *squares]))
    return None


def by_squaring(context: Context, goal: Term) -> Step | None:
    """A bound by a product of square roots, as in Cauchy-Schwarz, from the squares of its sides."""
    smaller, larger = goal.args
    smaller = smaller.args[0] if smaller.op == "abs" else smaller
    factors = list(operands(larger, "mul"))
    radicands = [each.args[0] for each in factors if each.op == "sqrt"]
    if not radicands:
        return None
    squares = [e.args[0] if e.op == "sqrt" else make("mul", e, e) for e in factors]
    squared = make("le", make("mul", smaller, smaller), nested("mul", squares))
    step = by_blocks_of_squares(context, squared)
    if step is None:
        return None
    signs = [make("le", ZERO, each) for each in radicands]
    inner = context.only([squared, *signs]).patient()
    rest = hiding(inner, goal, [*radicands, smaller])
    return context.conclude(goal, step, rest, *map(context.prove, signs))


def _gram(gap: Polynomial) -> Gram | None:
    """Over the roots of its positive squares, with each other monomial as the product of two."""
    gram: Gram = {}
    for monomial, coefficient in gap.items():
        if coefficient > 0 and monomial[::2] == monomial[1::2]:
            gram[monomial[::2]] = {monomial[::2]: Fraction(coefficient)}
    for monomial, coefficient in gap.items():
        if coefficient < 0 or monomial[::2] != monomial[1::2]:
            pair = next((p for p in _halves(monomial) if p[0] in gram and p[1] in gram), None)
            if pair is None:
                return None
            gram[pair[0]][pair[1]] = gram[pair[1]][pair[0]] = Fraction(coefficient, 2)
    return gram


def _halves(monomial: Monomial) -> Iterator[tuple[Monomial, Monomial]]:
    """The ways to write it as a product of two different monomials, the most even first."""
    for size in range(len(monomial) // 2, -1, -1) if len(monomial) <= _MAX_FACTORS else ():
        for part, _ in groupby(combinations(monomial, size)):
            rest = quotient(monomial, part)
            if rest is not None and rest != part:
                yield part, rest


def _squares(context: Context, gram: Gram) -> list[Summand] | None:
    """Complete one square after another, with the constant last: a sparse LDL factorisation."""
    squares = []
    for root in sorted(gram, key=len, reverse=True):
        context.search.tick()
        row = {
            other: entry
            for other, entry in gram.pop(root).items()
            if entry and (other in gram or other == root)
        }
        pivot = row.pop(root, Fraction(0))
        if pivot < 0 or (row and not pivot) or len(row) > _MAX_BLOCK:
            return None
        ratios: dict[Monomial, Number] = {other: entry / pivot for other, entry in row.items()}
        for (first, ratio), (second, entry) in product(ratios.items(), row.items()):
            gram[first][second] = gram[first].get(second, 0) - ratio * entry
        squares.append(Summand(pivot, (), {root: 1, **ratios}))
    return squares


def by_linear_bounds(context: Context, goal: Term) -> Step | None:
    """Add up a linear bound on each `abs`, `max`, `min` and `exp`, with no split for most of them.

    Only those that the claim needs from their other side, as in `abs(x + y) <= ...`, are split.
    """
    ring = Ring()
    denial, *rows = _comparisons(ring, [negate(goal), *context.facts])
    kinks = [e for e in subterms(goal) if e.op in ("abs", "max", "min") and not e.loose]
    awkward = [
        each
        for each in kinks
        if denial.polynomial.get((ring.atom(each),), 0) * (-1 if each.op == "min" else 1) > 0
    ]
    parts = subterms(goal, *[row.formula for row in rows])
    steps = [axiom("exp_tangent", *e.args) for e in parts if e.op == "exp" and not e.loose]
    if len(awkward) > _MAX_SPLITS or not (kinks or steps):
        return None
    kinks = [e for e in parts if e.op in ("abs", "max", "min") and not e.loose]
    bounds = [bound for each in kinks for bound in _one_sided(each)]
    known = [row.formula for row in (denial, *rows)] + [step.clause[0] for step in steps]
    reached = [[make("le", *bound.args[::-1]) for bound in _one_sided(each)] for each in awkward]
    for case in product(*reached):
        context.search.tick()
        if (conflict := linear_conflict(ring, [*known, *bounds, *case])) is None:
            return None
        steps.append(conflict)
    used = {negate(part) for step in steps for part in step.clause}
    needed = [*[each for each in bounds if each in used], *[make("or", *e) for e in reached]]
    return context.conclude(goal, *steps, *map(context.only([]).aside().prove, needed))


def _cases(kink: Term) -> Sequence[Term]:
    return (make("neg", kink.args[0]), kink.args[0]) if kink.op == "abs" else kink.args


def _one_sided(kink: Term) -> list[Term]:
    return [make("le", *((kink, e) if kink.op == "min" else (e, kink))) for e in _cases(kink)]

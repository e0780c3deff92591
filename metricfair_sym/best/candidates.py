"""Where the optimum may lie, as SymPy finds it: stationary points, edges and limits.

The variables are eliminated one at a time. With the others fixed, an extremum in one of them is at
a zero of the derivative, on a constraint, or at infinity.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import sympy

UNSOLVED = (NotImplementedError, ValueError, TypeError, sympy.PoleError, sympy.PolynomialError)


class Constraint(NamedTuple):
    """`0 <= gap`, or `0 < gap`."""

    gap: Any
    strict: bool = False


class Move(NamedTuple):
    """A variable is put at a value, or tends to it from above (1) or below (-1)."""

    variable: Any
    to: Any
    side: int = 0


class FormulaCandidate(NamedTuple):
    """A value of the name, for parameters that meet the constraints, and the way to its point."""

    value: Any
    constraints: tuple[Constraint, ...]
    moves: tuple[Move, ...] = ()


def conjunctions(formula: Any) -> Iterator[list[Constraint]]:
    """The cases of a formula, each free of `abs`, `min` and `max`."""
    for case in sympy.Or.make_args(sympy.to_dnf(sympy.to_nnf(formula, simplify=False))):
        found = []
        for part in sympy.And.make_args(case):
            if isinstance(part, sympy.Eq):
                found += [Constraint(part.lhs - part.rhs), Constraint(part.rhs - part.lhs)]
            elif isinstance(part, sympy.Ne):
                found.append(Constraint((part.lhs - part.rhs) ** 2, strict=True))
            elif part.is_Relational:
                found.append(Constraint(part.gts - part.lts, part.rel_op in "<>"))
        yield from _smooth(found)


def _smooth(constraints: list[Constraint]) -> Iterator[list[Constraint]]:
    gaps = sympy.Tuple(*[each.gap for each in constraints])
    kink = next(sympy.ordered(gaps.atoms(sympy.Abs, sympy.Min, sympy.Max)), None)
    if kink is None:
        yield constraints
        return
    branches = (kink.args[0], -kink.args[0]) if isinstance(kink, sympy.Abs) else kink.args
    sign = -1 if isinstance(kink, sympy.Min) else 1
    for branch in branches:
        chosen = [Constraint(sign * (branch - each)) for each in branches if each != branch]
        rest = [Constraint(gap.xreplace({kink: branch}), strict) for gap, strict in constraints]
        yield from _smooth([*rest, *chosen])


def zeros(expression: Any, x: Any) -> list[Any]:
    """The zeros that SymPy finds and a claim can state. Some may be spurious."""
    if not expression.has(x):
        return []
    try:
        found = sympy.solve(sympy.together(expression).as_numer_denom()[0], x, check=False)
    except UNSOLVED:
        return []
    foreign = sympy.I, sympy.LambertW, sympy.CRootOf, sympy.Piecewise, sympy.zoo, sympy.nan
    return [each for each in found if not each.has(*foreign)]


def _after(expression: Any, move: Move) -> Any:
    x, to, side = move
    if not expression.has(x):
        return expression
    if not to.is_infinite:
        there = sympy.factor_terms(expression.subs(x, to).cancel())
        if not there.has(sympy.nan, sympy.zoo):
            return there
    try:
        limit = sympy.limit(expression, x, to, "-" if side < 0 else "+")
    except UNSOLVED:
        return sympy.nan
    return sympy.nan if limit.has(sympy.Limit, sympy.AccumBounds, sympy.zoo) else limit


def _moves(candidate: FormulaCandidate, x: Any) -> Iterator[tuple[Move, Constraint | None]]:
    """Each with the constraint that it makes tight."""
    for each in candidate.constraints:
        for zero in zeros(each.gap, x):
            falls = each.gap.diff(x).subs(x, zero).is_negative
            yield Move(x, zero, (-1 if falls else 1) * each.strict), each
    for zero in zeros(candidate.value.diff(x), x):
        yield Move(x, zero), None
    if candidate.value.has(x):
        yield from [(Move(x, sign * sympy.oo, -sign), None) for sign in (1, -1)]
    else:
        yield from [(Move(x, sympy.Integer(n)), None) for n in (0, 1)]


def _real_where(expression: Any) -> list[Constraint]:
    roots = [each for each in expression.atoms(sympy.Pow) if each.exp.is_integer is False]
    found = [Constraint(each.base) for each in sympy.ordered(roots)]
    return found + [Constraint(e.args[0], True) for e in sympy.ordered(expression.atoms(sympy.log))]


def _eliminated(
    candidate: FormulaCandidate, variables: Sequence[Any]
) -> Iterator[FormulaCandidate]:
    gaps = [each.gap for each in candidate.constraints]
    impossible = any(g.is_extended_negative or (s and g == 0) for g, s in candidate.constraints)
    if impossible or any(each.has(sympy.nan, sympy.I) for each in (candidate.value, *gaps)):
        return
    if not variables:
        yield candidate
        return
    for move, tight in _moves(candidate, variables[0]):
        left = [
            Constraint(_after(gap, move), strict and not (move.to.is_infinite and gap.has(move[0])))
            for gap, strict in candidate.constraints
            if (gap, strict) != tight
        ]
        open_ = [each for each in [*left, *_real_where(move.to)] if not each.gap.is_positive]
        value, moves = _after(candidate.value, move), (*candidate.moves, move)
        yield from _eliminated(
            FormulaCandidate(value, (*dict.fromkeys(open_),), moves), variables[1:]
        )


def candidates(
    failure: Any, name: Any, variables: Sequence[Any], side: int
) -> Iterator[FormulaCandidate]:
    """The values of the name at which some point stops being a counterexample."""
    for constraints in conjunctions(failure):
        for tight in constraints:
            for value in zeros(tight.gap, name):
                # The side of this value on which the point fails is the side that was asked for.
                rest = [each for each in constraints if each != tight]
                rest.append(Constraint(side * tight.gap.diff(name)))
                there = [Constraint(g.subs(name, value), s and not g.has(name)) for g, s in rest]
                yield from _eliminated(
                    FormulaCandidate(value, (*there, *_real_where(value))), variables
                )

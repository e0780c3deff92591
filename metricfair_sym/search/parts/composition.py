"""An inequality between values of a monotone function, from inequalities between its arguments."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.rules import Step
from ...kernel.terms import Term, make
from ...terms.formulas import variables_in
from ...terms.nests import operands
from ...terms.pieces import as_power, power_of
from ..core.context import Context
from ..core.generalize import from_premises
from ..core.screen import ROUNDS, seems_true
from .shares import tidy
from .subgoals import Copies, about, by_laws, sign_of

_INVERSES = {"exp": "log", "log": "exp"}
Comparands = list[tuple[Term, Term]]


def _same_function(left: Term, right: Term) -> Iterator[Comparands]:
    if left.op == right.op and left.op in ("min", "max"):
        lesser, greater = list(operands(left, left.op)), list(operands(right, right.op))
        if len(lesser) == len(greater):
            yield list(zip(lesser, greater, strict=True))
            yield list(zip(lesser, reversed(greater), strict=True))
    elif left.op == right.op and left.op in _INVERSES:
        yield [(left.args[0], right.args[0])]
    elif (a := as_power(left)) and (b := as_power(right)) and a[1] == b[1]:
        yield [(a[0], b[0]) if a[1] > 0 else (b[0], a[0])]


def _against_a_constant(term: Term, constant: Term) -> Comparands:
    """The argument of an increasing function, and its value where the function is the constant."""
    power = as_power(term)
    if term.op in _INVERSES and not constant.mask:
        return [(term.args[0], tidy(make(_INVERSES[term.op], constant)))]
    if power and 0 < power[1] < 1 and not constant.mask:
        return [(power[0], tidy(power_of(constant, 1 / power[1])))]
    return []


def _sufficient(left: Term, right: Term) -> Iterator[Comparands]:
    """Lists of pairs, lesser first, which put the two sides in order if each of them is."""
    yield from _same_function(left, right)
    yield _against_a_constant(left, right)
    yield [(b, a) for a, b in _against_a_constant(right, left)]
    if left.op == "max" or right.op == "min":
        yield [(a, b) for a in operands(left, "max") for b in operands(right, "min")]
    if left.op == "min" or right.op == "max":
        yield from ([(a, b)] for a in operands(left, "min") for b in operands(right, "max"))


def by_monotonicity(context: Context, goal: Term) -> Step | None:
    """Claims in one or two variables are left to the calculus, and to cases."""
    for pairs in _sufficient(*goal.args) if len(variables_in(goal)) > 2 else ():
        claims = {make(goal.op, *pair): about(context, *pair) for pair in pairs}
        if claims and all(
            seems_true(inner.facts, claim, rounds)
            for rounds in (0, ROUNDS)
            for claim, inner in claims.items()
        ):
            return _from_arguments(context, goal, claims)
    return None


def _from_arguments(context: Context, goal: Term, claims: dict[Term, Context]) -> Step | None:
    copies, proved = Copies(), {}
    for claim, inner in claims.items():
        if (step := copies.prove(inner, claim)) is None:
            return None
        proved[claim] = step
        if any(side.op == "log" or as_power(side) for side in goal.args):
            for side in claim.args:
                proved |= sign_of(inner, side) if side.mask else {}
    arguments = [side for claim in claims for side in claim.args if side.mask]
    others = [
        each for side in goal.args if side.op in ("min", "max") for each in operands(side, side.op)
    ]
    parts = [each for each in [*arguments, *others] if each.mask]
    return from_premises(context.only([]), goal, parts, proved, by_laws)

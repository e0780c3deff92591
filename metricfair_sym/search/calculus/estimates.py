"""Lower bounds on an expression that leave a simpler one: Taylor and Padé bounds, and squares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import factorial

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, multiply
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Number, Term, make, num
from ...tactics.arithmetic import Row, Summand, linear, refutation
from ...terms.factoring import factored
from ...terms.nests import nested
from ...terms.polynomials import atoms_of, coefficients, term_of
from ...terms.quotients import product_term
from ...terms.rationals import rational_root
from ..core.context import Context
from ..core.generalize import for_any_value
from .region import Region, SignProver, sign_goal

# The coefficients of a numerator and a denominator in u, the lowest first.
_RationalFunction = tuple[Sequence[Number], Sequence[Number]]
_TAYLOR = [Fraction(1, factorial(n)) for n in range(8)]
_BOUNDS: dict[str, list[_RationalFunction]] = {
    "exp": [
        ([0], [1]),
        *[(_TAYLOR[:n], [1]) for n in (1, 2, 3, 4)],
        *[([1], [c * (-1) ** k for k, c in enumerate(_TAYLOR[:n])]) for n in (2, 3, 4)],
        ([2, 1], [2, -1]),
        ([12, 6, 1], [12, -6, 1]),
        *[(_TAYLOR[:n], [1]) for n in (6, 8)],
    ],
    "log": [
        ([0], [1]),
        ([-1, 1], [1]),
        ([-1, 1], [0, 1]),
        ([-2, 2], [1, 1]),
        ([-1, 0, 1], [0, 2]),
        ([-5, 4, 1], [2, 4]),
        ([-1, -4, 5], [0, 4, 2]),
        ([-3, 0, 3], [1, 4, 1]),
    ],
}
_MAX_TRIED = 2


def _at(weights: Sequence[Number], u: Term) -> Term:
    parts = [
        make("mul", num(c), make("pow", u, num(n))) if n else num(c) for n, c in enumerate(weights)
    ]
    return nested("add", parts)


def _estimates(
    ring: Ring, factor: Polynomial, region: Region
) -> Iterator[tuple[Term, Term, Term, Term]]:
    """An atom; and `gap`, `weight` and `rest`, all seeming nonnegative, that give the factor.

    The factor is `gap*weight + rest`, and `gap` is how far the atom is from a bound on it.
    """
    for number in atoms_of(factor):
        atom = ring.atoms[number]
        for above, below in _BOUNDS.get(atom.op, ()) if atom.mask else ():
            divisor = _at(below, atom.args[0])
            bound = make("div", _at(above, atom.args[0]), divisor)
            sign = region.sign(make("sub", atom, bound))
            if not sign or region.sign(divisor) != 1:
                continue
            # Horner's rule divides by `atom - bound`.
            *lower, rest = [term_of(ring, each) for each in coefficients(factor, number)]
            weight = ZERO
            for part in reversed(lower):
                weight = make("add", make("mul", weight, atom), rest)
                rest = make("add", make("mul", rest, bound), part)
            weight = weight if sign > 0 else make("neg", weight)
            if region.sign(rest) in (0, 1) and region.sign(weight) == 1:
                yield atom, make("sub", *((atom, bound)[::sign])), weight, rest
                break


def _bounded(
    context: Context, region: Region, atom: Term, gap: Term, positive: SignProver
) -> Step | None:
    """`0 <= gap`, from no more than the side of 0 and 1 on which the atom's argument lies."""
    u, known = atom.args[0], {}
    for end in ZERO, ONE, num(2):
        sign = region.sign(make("sub", u, end))
        low, high = (end, u) if sign == 1 else (u, end)
        for strict in (True, False) if sign and (sign < 0 or end is not num(2)) else ():
            if proof := positive(context, make("sub", high, low), strict):
                fact = make("lt" if strict else "le", low, high)
                link = linear(sign_goal(make("sub", high, low), strict), negate(fact))
                known[fact] = context.conclude(fact, proof, link)
                break
    goal = sign_goal(gap, False)
    step = for_any_value(
        context.only(known), goal, u, list(known), lambda c, g: positive(c, g.args[1], False)
    )
    return context.conclude(goal, step, *known.values())


def by_estimate(
    context: Context, ring: Ring, factor: Polynomial, strict: bool, positive: SignProver
) -> Step | None:
    """Put a rational bound in the place of one exponential or logarithm."""
    goal = sign_goal(term_of(ring, factor), strict)
    region = Region(context, goal)
    found = [each for each in _estimates(ring, factor, region) if region.sign(each[3])]
    for atom, gap, weight, rest in found[:_MAX_TRIED]:
        left = positive(context, rest, strict)
        scale = left and positive(context, weight, False)
        if near := scale and _bounded(context, region, atom, gap, positive):
            formulas = negate(goal), sign_goal(rest, strict)
            rows = [Row.of(ring, each) for each in formulas]
            pair = tuple(Row.of(ring, sign_goal(each, False)) for each in (gap, weight))
            summands = [*[Summand(1, (row,)) for row in rows], Summand(1, pair)]
            return context.conclude(goal, refutation(ring, summands), left, scale, near)
    return None


def _root(ring: Ring, polynomial: Polynomial) -> tuple[Fraction, Polynomial] | None:
    """A positive number and a polynomial whose square it multiplies to give this one."""
    size, factors = factored(polynomial) if polynomial else (0, [])
    if size <= 0 or any(n % 2 for _, n in factors):
        return None
    return Fraction(size), ring.polynomial(product_term(ring, [(f, n // 2) for f, n in factors]))


def by_square(
    context: Context, ring: Ring, factor: Polynomial, strict: bool, positive: SignProver
) -> Step | None:
    """Take from a quadratic the square that has the same first and last terms."""
    goal = sign_goal(term_of(ring, factor), strict)
    for number in atoms_of(factor):
        parts = coefficients(factor, number)
        low = _root(ring, parts[0]) if len(parts) == 3 else None
        high = low and _root(ring, parts[2])
        if not (low and high and (times := rational_root(low[0] / high[0]))):
            continue
        for sign in 1, -1:
            root = combine([(1, multiply(high[1], {(number,): 1})), (sign * times, low[1])])
            rest = term_of(ring, combine([(1, factor), (-high[0], multiply(root, root))]))
            if Region(context, goal).sign(rest) == 1 and (step := positive(context, rest, strict)):
                rows = [Row.of(ring, each) for each in (negate(goal), sign_goal(rest, strict))]
                summands = [*[Summand(1, (row,)) for row in rows], Summand(high[0], (), root)]
                return context.conclude(goal, refutation(ring, summands), step)
    return None

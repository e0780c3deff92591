"""The Cauchy-Schwarz inequality in Engel's form: a sum of fractions is at least one fraction."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, multiply
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num
from ...tactics.arithmetic import Row, Summand, refutation
from ...terms.polynomials import UNIT, atoms_of, coefficients, product, scaled, term_of
from ...terms.rationals import rational_root
from ..core.context import Context
from ..core.links import rational_facts
from ..core.screen import seems_false
from ..core.shapes import MIN_FRACTIONS
from .denominators import Denominators

_MAX_FRACTIONS = 12


class _Quotient(NamedTuple):
    """The fraction `rest*root^2/d`, as the square of `rest*root` over `rest*d`."""

    inverse: int  # the atom `1/d`
    rest: Polynomial
    root: Polynomial


def _with_square(inverse: int, numerator: Polynomial) -> _Quotient:
    """With as much as can be under the square, if the numerator has one term."""
    if len(numerator) > 1:
        return _Quotient(inverse, numerator, UNIT)
    ((monomial, c),) = numerator.items()
    size = rational_root(c) or Fraction(1)
    atoms = dict.fromkeys(monomial)
    root = tuple(atom for atom in atoms for _ in range(monomial.count(atom) // 2))
    return _Quotient(
        inverse, {tuple(a for a in atoms if monomial.count(a) % 2): c / size**2}, {root: size}
    )


def _choices(numerators: dict[int, Polynomial]) -> Iterator[list[_Quotient]]:
    yield (squares := [_with_square(*each) for each in numerators.items()])
    if any(each.root != UNIT for each in squares):
        yield [_Quotient(atom, numerator, UNIT) for atom, numerator in numerators.items()]


def by_engel(context: Context, goal: Term) -> Step | None:
    ring, numerators = Ring(), {}
    left = ring.difference(goal.args[1], goal.args[0])
    for atom in [a for a in atoms_of(left) if ring.atoms[a].op == "div"]:
        parts = coefficients(left, atom)
        plain = all(ring.atoms[a].op != "div" for part in parts[1:] for a in atoms_of(part))
        if len(parts) == 2 and plain and min(parts[1].values()) > 0:
            left, numerators[atom] = parts
    if not MIN_FRACTIONS <= len(numerators) <= _MAX_FRACTIONS:
        return None
    facts = rational_facts(context, goal)
    for fractions in _choices(numerators):
        below = [ring.polynomial(ring.atoms[each.inverse].args[1]) for each in fractions]
        tops = [multiply(each.rest, each.root) for each in fractions]
        bottoms = [multiply(each.rest, d) for each, d in zip(fractions, below, strict=True)]
        top, bottom = [combine((1, each) for each in parts) for parts in (tops, bottoms)]
        square = make("pow", term_of(ring, top), num(2))
        bound = make("div", square, term_of(ring, bottom))
        weaker = make(goal.op, term_of(ring, scaled(left, -1)), bound)
        if seems_false(facts, weaker):
            continue
        signs, inverse = Denominators(context, ring), ring.atom(make("div", ONE, bound.args[1]))
        if (whole := signs.inverse(inverse)) is None:
            continue
        t = multiply(top, {(inverse,): 1})
        summands = [Summand(1, (Row.of(ring, each),)) for each in (negate(goal), weaker)]
        summands.append(Summand(1, (whole[0],), multiply(top, t)))
        for each, d, own, under in zip(fractions, below, tops, bottoms, strict=True):
            known = signs.inverse(each.inverse)
            rest, positive = signs.positive(each.rest, "le"), signs.positive({(each.inverse,): 1})
            if not (known and rest and positive):
                return None
            distance = combine([(1, each.root), (-1, multiply(d, t))])
            times = combine([(-2, multiply(t, own)), (1, product([under, t, t]))])
            summands += [Summand(1, (rest, positive), distance), Summand(1, (known[0],), times)]
        nonzero = negate(make("eq", bound.args[1], ZERO))
        if step := context.deeper().assume(nonzero).prove(weaker):
            return context.conclude(goal, step, refutation(ring, summands), *signs.steps)
    return None

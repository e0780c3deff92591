"""The set that some facts allow their variables, seen through sample points.

The samples only choose among ways to go on. Nothing is concluded from them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import inf

import numpy

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, conjunction, make, subterms
from ...terms.evaluate import exact
from ...terms.floats import Array, Floats
from ...terms.formulas import is_plain
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import degree, linear_zero
from ..core.context import Context
from ..core.links import linked
from ..core.sampling import bounds, spread_points

_SAMPLES = 4000
_ENOUGH = 10
_REACHES = 1.6, 4  # the powers of 10 up to which points are drawn, in turn


CURVED = ("exp", "log", "sqrt")

SignProver = Callable[[Context, Term, bool], Step | None]  # proves a `sign_goal`


def sign_goal(term: Term, strict: bool) -> Term:
    return make("lt" if strict else "le", ZERO, term)


def algebraic(context: Context, goal: Term, effort: int = 1) -> Step | None:
    """A proof that does not come back to the calculus."""
    inner = replace(context, calculus=False, effort=0)
    return inner.prove(goal) or (replace(inner, effort=effort).prove(goal) if effort else None)


def is_real_power(term: Term) -> bool:
    exponent = exact(term.args[1]) if term.op == "pow" else 1
    return exponent is None or exponent.denominator > 1


def is_curved(term: Term) -> bool:
    """Whether a variable stands inside exp, log, a root or a power that is not whole."""
    return any(t.mask != 0 and (t.op in CURVED or is_real_power(t)) for t in subterms(term))


def is_analytic(goal: Term) -> bool:
    """Whether it has a logarithm or a real power, or a variable in an exponent and elsewhere.

    Elsewhere is outside exp, or in an exponent of another degree.
    """
    if not is_plain(goal):
        return False
    parts = [each for each in subterms(goal) if each.mask]
    exponents = [each.args[0] for each in parts if each.op == "exp"]
    bent = [each for each in exponents if degree(Ring().polynomial(each)) > 1]
    inside, straight = unknowns_in(*exponents), unknowns_in(*{*exponents} - {*bent})
    if not {*straight}.isdisjoint(unknowns_in(*bent)):
        return True
    bare, pending = set[Term](), [goal]
    for each in pending:
        pending += [a for a in each.args if a not in bare and a.op != "exp"]
        bare.update(each.args)
    return any(t.op == "log" or is_real_power(t) for t in parts) or not bare.isdisjoint(inside)


def signs_at(points: Mapping[Term, Array], term: Term) -> Array:
    """1 or -1; 0 where rounding could explain the value; NaN where there is none."""
    floats = Floats(points)
    value, noise = floats.value(term), 1e-13 * floats.magnitude(term)
    with numpy.errstate(all="ignore"):
        signs = numpy.where(abs(value) <= noise, 0, numpy.sign(value))
        blank = 0 * next(iter(points.values()), numpy.zeros(1))
        return numpy.where(numpy.isinf(noise) | numpy.isinf(value), 0, signs) + blank


def common_sign(signs: Array) -> int | None:
    """The sign that no sample contradicts."""
    if not signs.size or numpy.isnan(signs).mean() > 0.2:
        return None
    positive, negative = bool((signs > 0).any()), bool((signs < 0).any())
    return None if positive and negative else positive - negative


class Region:
    """The facts that bear on a term's variables, with a bounding box and sample points."""

    def __init__(self, context: Context, term: Term) -> None:
        plain = [fact for fact in context.facts if fact.op != "whole" and is_plain(fact)]
        self.facts = linked(plain, [term])
        self.variables = unknowns_in(term, *self.facts)

    @cached_property
    def box(self) -> dict[Term, tuple[Fraction | float, Fraction | float]]:
        found = bounds(conjunction(self.facts), self.variables)
        return {
            x: (Fraction(a) if a > -inf else a, Fraction(b) if b < inf else b)
            for x, (a, b) in zip(self.variables, found, strict=True)
        }

    @cached_property
    def points(self) -> dict[Term, Array]:
        if not self.variables:
            return {}
        inequalities = conjunction(fact for fact in self.facts if fact.op != "eq")
        for reach in _REACHES:
            drawn = spread_points(inequalities, self.variables, _SAMPLES, reach)
            points = {x: drawn[:, n] for n, x in enumerate(self.variables)}
            inside = Floats(points).margin(inequalities) + numpy.zeros(_SAMPLES) >= 0
            if inside.sum() >= _ENOUGH:
                break
        return {x: values[inside][:1000] for x, values in points.items()}

    @property
    def sampled(self) -> bool:
        return all(len(values) >= _ENOUGH for values in self.points.values())

    def sign(self, term: Term) -> int | None:
        return common_sign(signs_at(self.points, term))

    def ends(self, x: Term) -> list[Term]:
        """The terms that some fact bounds a variable by, or tells it apart from."""
        ring, found = Ring(), []
        for fact in self.facts:
            atom = fact.args[0] if fact.op == "not" else fact
            if is_comparison(atom):
                found.append(linear_zero(ring, ring.difference(*atom.args), x, x))
        return [each for each in found if each]

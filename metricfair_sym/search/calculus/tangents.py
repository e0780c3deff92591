"""The weighted inequality of the means, as in Young's and Hölder's, by the tangent of exp.

In a sum of weighted products of powers, let one product `M` alone have a negative weight. Each
other product `N` is at least `M*(1 + log(N/M))`, which leaves `M` times a sum of logarithms.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Monomial, Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ONE, Term, make, subterms
from ...tactics.arithmetic import Row, Summand, refutation
from ...tactics.steps import axiom
from ...terms.nests import nested
from ...terms.polynomials import atoms_of, coefficients, expanded, term_of
from ...terms.quotients import cancelled
from ..core.context import Context
from .region import Region, SignProver, sign_goal

_MAX_PRODUCTS = 5


class _Tangent(NamedTuple):
    """A part of the sum, as `share*M*exp(exponent)`."""

    part: Term
    share: Term
    exponent: Term


def _weights(ring: Ring, factor: Polynomial) -> dict[Monomial, Polynomial]:
    """The weight of each product of exponentials and of the bases of powers."""
    exponents = [t for t in subterms(term_of(ring, factor)) if t.op == "exp"]
    bases = {t.args[0] for each in exponents for t in subterms(each) if t.op == "log"}
    found: dict[Monomial, Polynomial] = {}
    for monomial, c in factor.items() if bases else ():
        own = tuple(n for n in monomial if ring.atoms[n].op == "exp" or ring.atoms[n] in bases)
        found.setdefault(own, {})[tuple(n for n in monomial if n not in own)] = c
    return found


def _logarithm(ring: Ring, product: Monomial) -> Polynomial:
    atoms = [ring.atoms[n] for n in product]
    logs = [t.args[0] if t.op == "exp" else make("log", t) for t in atoms]
    return combine((1, ring.polynomial(each)) for each in logs)


def _tangents(
    ring: Ring, weights: dict[Monomial, Polynomial], lowest: Monomial
) -> Iterator[list[_Tangent]]:
    """Those at the lowest product; then, for two others, those whose logarithms cancel."""
    others = [each for each in weights if each != lowest]
    logs = [combine([(1, _logarithm(ring, m)), (-1, _logarithm(ring, lowest))]) for m in others]
    sizes = [term_of(ring, weights[each]) for each in others]
    parts = [make("mul", w, term_of(ring, {m: 1})) for w, m in zip(sizes, others, strict=True)]
    exponents = [term_of(ring, each) for each in logs]
    yield [_Tangent(*each) for each in zip(parts, sizes, exponents, strict=True)]
    if len(others) == 2:
        shared = [n for n in atoms_of(logs[0]) if n in atoms_of(logs[1])]
        for atom in [n for n in shared if ring.atoms[n].op == "log"][:1]:
            a, b = [term_of(ring, coefficients(each, atom)[1]) for each in logs]
            scale = make("div", term_of(ring, weights[lowest]), make("sub", a, b))
            shares = [cancelled(make("mul", scale, each)) for each in (b, make("neg", a))]
            yield [
                _Tangent(part, share, make("add", exponent, make("log", make("div", size, share))))
                for part, share, exponent, size in zip(parts, shares, exponents, sizes, strict=True)
            ]


def by_tangents(
    context: Context, region: Region, ring: Ring, goal: Term, positive: SignProver
) -> Step | None:
    weights, strict = _weights(ring, ring.polynomial(goal.args[1])), goal.op == "lt"
    if not 2 < len(weights) <= _MAX_PRODUCTS:
        return None
    negative = [m for m, weight in weights.items() if region.sign(term_of(ring, weight)) != 1]
    if len(negative) != 1:
        return None
    for tangents in _tangents(ring, weights, negative[0]):
        lines = [make("mul", each.share, make("add", ONE, each.exponent)) for each in tangents]
        rest = expanded(nested("add", [term_of(ring, weights[negative[0]]), *lines]))
        shared = all(region.sign(each.share) == 1 for each in tangents)
        if shared and region.sign(rest) in ((1,) if strict else (0, 1)):
            return _added(context, goal, term_of(ring, {negative[0]: 1}), rest, tangents, positive)
    return None


def _added(
    context: Context,
    goal: Term,
    lowest: Term,
    rest: Term,
    tangents: list[_Tangent],
    positive: SignProver,
) -> Step | None:
    """The goal's term is `lowest*rest`, and the distance of each part from its tangent."""
    ring, steps = Ring(), list[Step | None]()

    def known(term: Term, strict: bool = False) -> Row:
        steps.append(positive(context, term, strict) if all(steps) else None)
        return Row.of(ring, sign_goal(term, strict))

    scale = known(lowest, True)
    left = known(rest, goal.op == "lt")
    summands = [Summand(1, (Row.of(ring, negate(goal)),)), Summand(1, (scale, left))]
    for part, share, exponent in tangents:
        same = make("sub", part, nested("mul", [share, lowest, make("exp", exponent)]))
        tangent = axiom("exp_tangent", exponent)
        steps.append(tangent)
        above = known(share), scale, Row.of(ring, tangent.clause[-1])
        summands += [Summand(1, (known(same),)), Summand(1, above)]
    return context.conclude(goal, refutation(ring, summands), *steps)

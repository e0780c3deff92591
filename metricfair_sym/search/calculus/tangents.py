"""The weighted inequality of the means, as in Young's and Hölder's, by the tangent of exp.

In a sum of weighted products of powers, let one product `M` alone have a negative weight. Each
other product `N` is at least `M*(1 + log(N/M))`, which leaves `M` times a sum of logarithms.
"""

from __future__ import annotations

from ...kernel.logic import negate
from ...kernel.polynomials import Monomial, Polynomial, Ring, combine, multiply
from ...kernel.rules import Step
from ...kernel.terms import Term, make, subterms
from ...tactics.arithmetic import Row, Summand, refutation
from ...tactics.steps import axiom
from ...terms.polynomials import UNIT, term_of
from ..core.context import Context
from .region import Region, SignProver, sign_goal

_MAX_PRODUCTS = 5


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


def by_tangents(
    context: Context, region: Region, ring: Ring, goal: Term, positive: SignProver
) -> Step | None:
    weights, strict = _weights(ring, ring.polynomial(goal.args[1])), goal.op == "lt"
    if not 2 < len(weights) <= _MAX_PRODUCTS:
        return None
    negative = [m for m, weight in weights.items() if region.sign(term_of(ring, weight)) != 1]
    if len(negative) != 1:
        return None
    (lowest,) = negative
    logs = {m: combine([(1, _logarithm(ring, m)), (-1, _logarithm(ring, lowest))]) for m in weights}
    parts = [multiply(weights[m], combine([(1, UNIT), (1, logs[m])])) for m in weights]
    rest, size = term_of(ring, combine((1, each) for each in parts)), term_of(ring, {lowest: 1})
    if region.sign(rest) not in ((1,) if strict else (0, 1)):
        return None

    steps: list[Step | None] = []

    def known(term: Term, strictly: bool = False) -> Row:
        steps.append(positive(context, term, strictly) if all(steps) else None)
        return Row.of(ring, sign_goal(term, strictly))

    scale = known(size, True)
    summands = [Summand(1, (Row.of(ring, negate(goal)),)), Summand(1, (scale, known(rest, strict)))]
    for product in [each for each in weights if each != lowest]:
        exponent, weight = term_of(ring, logs[product]), known(term_of(ring, weights[product]))
        same = make("sub", term_of(ring, {product: 1}), make("mul", size, make("exp", exponent)))
        tangent = axiom("exp_tangent", exponent)
        steps.append(tangent)
        summands += [
            Summand(1, (weight, known(same))),
            Summand(1, (weight, scale, Row.of(ring, tangent.clause[-1]))),
        ]
    return context.conclude(goal, refutation(ring, summands), *steps)

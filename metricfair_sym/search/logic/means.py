"""The inequality of the arithmetic and geometric means, for a product of many factors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ...kernel.logic import negate
from ...kernel.polynomials import Ring, constant
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, subterms
from ...tactics.arithmetic import Row, Summand, arithmetic, linear, trichotomy
from ...tactics.steps import axiom, rule
from ...terms.literals import flatten
from ...terms.nests import nested, operands
from ...terms.parts import MANY
from ..core.context import Context
from ..core.generalize import hiding


def by_mean_of_factors(context: Context, goal: Term) -> Step | None:
    """A goal about the sum and the product of the same terms, from how those two compare."""
    parts = subterms(goal, *context.facts)
    products = [each for each in parts if each.op == "mul" and each.depth >= MANY]
    for product in reversed(products):
        factors = list(operands(product, "mul"))
        if nested("mul", factors) is product and (total := nested("add", factors)) in parts:
            return _from_means(context, goal, factors, product, total)
    return None


def _from_means(
    context: Context, goal: Term, factors: Sequence[Term], product: Term, total: Term
) -> Step | None:
    for relation in "lt", "le":
        signs = [make(relation, ZERO, each) for each in factors]
        if (signed := context.aside().prove_all(signs)) is not None:
            break
    else:
        return None
    mean = make("exp", make("div", make("log", product), num(len(factors))))
    bound = make("le", make("mul", num(len(factors)), mean), total)
    positive = make("lt", ZERO, product)
    known = [make(relation, ZERO, each) for each in (product, total)]
    known.append(bound if relation == "lt" else make("implies", positive, bound))
    about = [each for each in context.facts if not {product, total}.isdisjoint(subterms(each))]
    step = hiding(
        replace(context.only([*about, *known]), effort=max(context.effort, 1)),
        goal,
        [product, total],
    )
    if step is None:
        return None
    steps: list[Step | None] = [
        *signed,
        _sign_of(known[0], signs),
        linear(negate(known[1]), *signs),
    ]
    for n, each in enumerate(factors) if relation == "le" else ():
        others = nested("mul", [*factors[:n], *factors[n + 1 :]])
        summands = (ONE, ONE, (0,)), (ONE, others, (1,))
        steps += [rule("arithmetic", (positive, make("eq", each, ZERO)), summands)]
        steps += [trichotomy(each, ZERO)]
    inner = context.only([make("lt", ZERO, each) for each in factors])
    steps.append(inner.conclude(bound, *_tangents(context, factors, mean, bound)))
    return context.conclude(goal, step, context.conclude(known[2], *steps), *steps)


def _sign_of(claim: Term, signs: Sequence[Term]) -> Step:
    """That a product is positive or nonnegative, as each of its factors is."""
    summands = (ONE, ONE, (0,)), (ONE, ONE, tuple(range(1, len(signs) + 1)))
    return rule("arithmetic", (negate(claim), *signs), summands)


def _tangents(
    context: Context, factors: Sequence[Term], mean: Term, bound: Term
) -> list[Step | None]:
    """Steps that add up `u >= mean*(1 + log(u/mean))` over the positive factors `u`."""
    ring, positive = Ring(), make("lt", ZERO, mean)
    steps = [context.only([]).aside().prove(positive)]
    summands = [Summand(1, (Row.of(ring, negate(bound)),))]

    def row(step: Step) -> Row:
        steps.append(step)
        return Row.of(ring, flatten(step.clause[-1:])[-1])

    for each in factors:
        excess = make("sub", make("log", each), mean.args[0])
        summands += [
            Summand(1, (Row.of(ring, positive), row(axiom("exp_tangent", excess)))),
            Summand(1, (row(axiom("exp_of_sum", excess, mean.args[0])),), constant(-1)),
            Summand(1, (row(axiom("exp_of_log", each)),)),
        ]
    partial = accumulate(factors, lambda a, b: make("mul", a, b))
    for earlier, each in zip(partial, factors[1:], strict=False):
        context.search.tick()
        split = context.search.lemma("log_of_product", earlier, each)
        if not split:
            return [None]
        summands.append(Summand(1, (row(split[0]),), ring.polynomial(mean)))
        signs = [make("lt", ZERO, part) for part in (earlier, each)]
        steps.append(_sign_of(make("lt", ZERO, make("mul", earlier, each)), signs))
    return [*steps, arithmetic(ring, summands)]

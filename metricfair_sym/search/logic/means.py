"""The inequality of the arithmetic and geometric means, for a product of many factors."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, subterms, var
from ...tactics.arithmetic import Row, Summand, arithmetic, linear, trichotomy
from ...tactics.propositional import must_conclude
from ...tactics.steps import axiom, rule
from ...tactics.universal import specialised
from ...terms.nests import nested, operands
from ..core.context import Context
from ..core.generalize import hiding
from ..core.logarithms import LogLaws

_FEWEST = 6  # factors


def by_mean_of_factors(context: Context, goal: Term) -> Step | None:
    """A goal about the sum and the product of the same terms, from how those two compare."""
    parts = subterms(goal, *context.facts)
    products = [each for each in parts if each.op == "mul" and each.depth >= _FEWEST]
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
    count, positive = len(factors), make("lt", ZERO, product)
    mean, bound, power = _comparisons(count, product, total)
    known = [make(relation, ZERO, each) for each in (product, total)]
    about = [each for each in context.facts if not {product, total}.isdisjoint(subterms(each))]
    outer = context.only([*about, *known]).patient()
    # A goal with a root or a logarithm wants the geometric mean, and any other its power.
    form = bound if any(map(_is_root_or_log, subterms(goal))) else power
    fact = form if relation == "lt" else make("implies", positive, form)
    if (step := hiding(outer.assume(fact), goal, [product, total])) is None:
        return None
    steps: list[Step | None] = [*signed, _sign_of(known[0], signs)]
    steps.append(linear(negate(known[1]), *signs))
    if form is power:
        steps += [
            _raised(context, count, product, total),
            linear(make("lt", total, ZERO), known[1]),
        ]
    for n, each in enumerate(factors) if relation == "le" else ():
        others = nested("mul", [*factors[:n], *factors[n + 1 :]])
        summands = (ONE, ONE, (0,)), (ONE, others, (1,))
        steps += [rule("arithmetic", (positive, make("eq", each, ZERO)), summands)]
        steps += [trichotomy(each, ZERO)]
    steps.append(_if_positive(context, factors, product, mean, bound))
    return context.conclude(goal, step, context.conclude(fact, *steps), *steps)


def _is_root_or_log(term: Term) -> bool:
    if term.op == "pow":
        return term.args[1].op != "num" or term.args[1].data.denominator > 1
    return term.op in ("log", "sqrt")


def _comparisons(count: int, product: Term, total: Term) -> tuple[Term, Term, Term]:
    """The geometric mean, the inequality for it, and that inequality raised to the power."""
    mean = make("exp", make("div", make("log", product), num(count)))
    power = make("pow", make("div", total, num(count)), num(count))
    return mean, make("le", make("mul", num(count), mean), total), make("le", product, power)


def _raised(context: Context, count: int, product: Term, total: Term) -> Step:
    """From one inequality to the other, in two variables so that no sum is multiplied out."""
    u, v, ring = var("#product"), var("#total"), Ring()
    mean, bound, power = _comparisons(count, u, v)
    exponent, average = mean.args[0], power.args[1].args[0]
    given = [make("lt", ZERO, u), make("le", ZERO, v), bound]
    signs = [make("le", ZERO, mean), make("le", ZERO, average), make("le", mean, average)]
    steps = context.only(given).aside().prove_all(signs) or []
    of_mean, of_average, first = [Row.of(ring, each) for each in signs]
    reached = first
    for k in range(2, count + 1):
        split = axiom("exp_of_sum", make("mul", num(k - 1), exponent), exponent)
        claim = make("le", split.clause[0].args[0], make("pow", average, num(k)))
        rows = [Row.of(ring, each) for each in (negate(claim), split.clause[0])]
        products = [rows[:1], rows[1:], [reached, of_mean], [first, *[of_average] * (k - 1)]]
        steps += [split, arithmetic(ring, [Summand(1, tuple(each)) for each in products])]
        reached = Row.of(ring, claim)
    undone = axiom("exp_of_log", u)
    steps += [undone, linear(negate(power), reached.formula, undone.clause[-1])]
    return specialised(must_conclude([power], steps, given), {u: product, v: total})


def _sign_of(claim: Term, signs: Sequence[Term]) -> Step:
    """That a product is positive or nonnegative, as each of its factors is."""
    summands = (ONE, ONE, (0,)), (ONE, ONE, tuple(range(1, len(signs) + 1)))
    return rule("arithmetic", (negate(claim), *signs), summands)


def _if_positive(
    context: Context, factors: Sequence[Term], product: Term, mean: Term, bound: Term
) -> Step | None:
    """The bound on the geometric mean of positive factors, by the tangents there."""
    inner, ring = context.only(make("lt", ZERO, each) for each in factors), Ring()
    laws = LogLaws(inner, ring, opens=lambda term: term.op == "mul")
    summands = [Summand(1, (Row.of(ring, negate(bound)),))]
    summands += [s for each in factors for s in laws.tangent(each, mean, 1, mean.args[0])]
    scale = ring.polynomial(mean)
    logs = [*laws.reasons(product, 1), *[s for each in factors for s in laws.reasons(each, -1)]]
    summands += [each._replace(multiplier=scale) for each in logs]
    return inner.conclude(bound, arithmetic(ring, summands), *laws.steps)

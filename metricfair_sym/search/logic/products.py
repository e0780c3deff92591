"""A comparison of products of positive terms, as one of the sums of their logarithms."""

from __future__ import annotations

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, apply, lam, make, occurs, var
from ...tactics.arithmetic import trichotomy
from ...tactics.steps import axiom, generalized, instances_along, rewriting, rule, symmetry
from ...terms.literals import body_at, is_comparison
from ...terms.parts import swap
from ..core.context import Context
from ..sums.ranges import cite, range_of, term_at
from ..sums.reals import as_reals
from .consequences import Proved, outright
from .folds import folds_in

_I = var("#i")
_LOGARITHMS = {"mul": "add", "div": "sub"}


def _logarithm(term: Term) -> Term:
    if term.op in _LOGARITHMS and not (occurs(_I, term) and term.op == "div"):
        return make(_LOGARITHMS[term.op], *map(_logarithm, term.args))
    match term.op:
        case "prod" if not occurs(_I, term):
            return make("sum", *term.args[:2], lam(_I, _logarithm(apply(term.args[2], _I))))
        case "pow":
            return make("mul", term.args[1], _logarithm(term.args[0]))
        case "exp":
            return term.args[0]
    return ZERO if term is ONE else make("log", term)


def _products(term: Term) -> list[Term]:
    """The products that are factors of a term, or of its base."""
    if term.op in ("mul", "div", "pow"):
        return [p for arg in term.args[: 1 if term.op == "pow" else 2] for p in _products(arg)]
    return [term] if term.op == "prod" else []


def compares_products(context: Context, goal: Term) -> bool:
    if context.side or context.effort == 0 or not is_comparison(goal) or ZERO in goal.args:
        return False
    factors = {each for side in goal.args for each in _products(side)}
    if any(make("eq", each, ZERO) in context.facts for each in factors):  # it has no logarithm
        return False
    return bool(factors) and factors == {each for each in folds_in([goal]) if each.op == "prod"}


def _as_exponential(context: Context, term: Term) -> Step | None:
    """That a term is the exponential of its `_logarithm`."""
    logarithm = _logarithm(term)
    goal = make("eq", term, make("exp", logarithm))
    if term.op == "prod":
        return context.discharge(
            context.search.lemma("prod_by_logs", *term.args, logarithm.args[2])
        )
    if term.op == "exp":
        return rule("identity", term, term)
    if not _products(term) and logarithm is make("log", term):
        positive = context.prove(make("lt", ZERO, term))
        back = symmetry(*goal.args[::-1])
        return context.conclude(goal, positive, axiom("exp_of_log", term), *back)
    steps: list[Step | None] = []
    plainer = goal
    for each in _products(term):
        steps += [_as_exponential(context, each)]
        steps += rewriting(plainer, each, make("exp", _logarithm(each)))
        plainer = swap(plainer, each, make("exp", _logarithm(each)))
    return context.conclude(goal, *steps, context.prove(plainer)) if all(steps) else None


def _between_exponentials(
    context: Context, comparison: Term
) -> tuple[Term, list[Term], list[Step]] | None:
    """A comparison as one of two exponentials, with the equation for each side and its proof."""
    steps = []
    for side in sorted(comparison.args, key=lambda each: not _products(each)):
        if (step := _as_exponential(context.deeper(), side)) is None:
            return None
        steps.append(step)
    powers = [make("exp", _logarithm(side)) for side in comparison.args]
    known = [make("eq", *pair) for pair in zip(comparison.args, powers, strict=True)]
    return make(comparison.op, *powers), known, steps


def _in_logarithms(comparison: Term) -> Term:
    return make(comparison.op, *map(_logarithm, comparison.args))


def _facts_in_logarithms(context: Context) -> Proved:
    """What the facts that compare products say of the sums of their logarithms."""
    proved = {}
    for fact in context.facts:
        if _is_about_products(fact) and (found := _between_exponentials(context, fact)):
            between, known, steps = found
            logs = _in_logarithms(fact)
            lowered = as_reals(context.only([between]), logs, 1)
            joined = outright(context, between, *known, fact)
            if step := context.conclude(logs, *steps, joined, lowered):
                proved[logs] = step
    return proved


def by_logarithms(context: Context, goal: Term) -> Step | None:
    if (found := _between_exponentials(context, goal)) is None:
        return None
    between, known, equations = found
    between_logs, facts = _in_logarithms(goal), _facts_in_logarithms(context)
    if (compared := context.assume(*facts).prove(between_logs)) is None:
        return None
    raised = context.only([between_logs]).aside(1).prove(between)
    joined = outright(context, goal, *known, between)
    return context.conclude(goal, *equations, compared, raised, joined, *facts.values())


def compares_product_with_sum(context: Context, goal: Term) -> bool:
    """As the inequality of the means does. Other products that may be 0 are left to the library."""
    folds = folds_in([goal, *context.facts]) if compares_products(context, goal) else []
    return any(each.op == "sum" for each in folds)


def by_zero_or_positive(context: Context, goal: Term) -> Step | None:
    """A product of nonnegative terms is 0, or else each of them has a logarithm."""
    for fold in dict.fromkeys(each for side in goal.args for each in _products(side)):
        positive = range_of(fold).every(_I, make("lt", ZERO, term_at(fold, _I)))
        if not context.aside().prove(positive) and (cases := _zero_or(context, fold, positive)):
            at_zero = context.assume(make("eq", fold, ZERO)).prove(goal)
            elsewhere = at_zero and by_logarithms(context.assume(positive), goal)
            return context.conclude(goal, cases, at_zero, elsewhere)
    return None


def _zero_or(context: Context, fold: Term, positive: Term) -> Step | None:
    """That each term of a product is positive, unless the product is 0."""
    context = context.assume(negate(make("eq", fold, ZERO)))
    inner, i = range_of(fold).enter(context)
    term, zero = term_at(fold, i), cite(context, "prod_zero", *fold.args)
    sign = zero and inner.aside().prove(make("le", ZERO, term))
    if zero is None or sign is None:
        return None
    at_index = [step for each in zero.clause for step in instances_along(each, [i])]
    known = [zero, *at_index, sign, trichotomy(term, ZERO)]
    step = context.conclude(body_at(positive, i), *known)
    return step and generalized(step, positive, i)


def _is_about_products(fact: Term) -> bool:
    return is_comparison(fact) and ZERO not in fact.args and any(map(_products, fact.args))


def has_given_product(context: Context, goal: Term) -> bool:
    """Whether a goal is about sums alone, and a fact compares a product."""
    if context.side or context.effort == 0 or not any(map(_is_about_products, context.facts)):
        return False
    return is_comparison(goal) and {each.op for each in folds_in([goal])} == {"sum"}


def by_logarithms_of_facts(context: Context, goal: Term) -> Step | None:
    logs = _facts_in_logarithms(context)
    others = context.only(fact for fact in context.facts if not _is_about_products(fact))
    step = others.assume(*logs).solve("goal", goal, only="sums") if logs else None
    return context.conclude(goal, step, *logs.values())

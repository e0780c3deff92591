"""A comparison of products of positive terms, as one of the sums of their logarithms."""

from __future__ import annotations

from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, apply, lam, make, occurs, var
from ...tactics.steps import axiom, rewriting, rule, symmetry
from ...terms.literals import is_comparison
from ...terms.parts import swap
from ..core.context import Context
from .consequences import outright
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


def by_logarithms(context: Context, goal: Term) -> Step | None:
    left, right = map(_logarithm, goal.args)
    equations = []
    for side in sorted(goal.args, key=lambda each: not _products(each)):
        if (step := _as_exponential(context.deeper(), side)) is None:
            return None
        equations.append(step)
    between_logs = make(goal.op, left, right)
    if (compared := context.prove(between_logs)) is None:
        return None
    known = [make("eq", side, make("exp", _logarithm(side))) for side in goal.args]
    between = make(goal.op, make("exp", left), make("exp", right))
    raised = context.only([between_logs]).aside(1).prove(between)
    joined = outright(context, goal, *known, between)
    return context.conclude(goal, *equations, compared, raised, joined)

"""Proving closed formulas by working them out, which is how a counterexample is certified."""

from __future__ import annotations

from dataclasses import replace

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, INDIVIDUAL, REAL, TRUE, Term, make
from ...tactics.arithmetic import equation_from, linear, linear_conflict
from ...tactics.propositional import Known
from ...tactics.steps import axiom, generalized, instance, rewriting, rule, symmetry
from ...terms.evaluate import SHORT, Evaluator, Rewrite, exact, plainly_apart, separating_precision
from ...terms.literals import binder, body_at, flatten, is_universal, quantifier, unfolded
from ...terms.parts import swap
from ..core.context import Context
from .long_folds import long_fold
from .recursion import evaluated
from .theory import extremum

_MAX_WRITTEN_OUT = 8


def evaluator_of(context: Context) -> Evaluator:
    individuals = context.universe[1] if context.universe else ()
    return context.search.evaluators.setdefault(individuals, Evaluator(individuals))


def by_evaluation(context: Context, goal: Term) -> Step | None:
    """A proof of a goal that the evaluator finds true. Parts of it go back to the prover."""
    evaluator = evaluator_of(context)
    if evaluator.truth(goal) is not True:
        return None
    context = context.only(fact for fact in context.facts if _about_individuals(context, fact))
    if is_universal(goal):
        return _at_once(context, goal) or by_cases(context, goal)
    if quantifier(goal):
        value = next(v for v in evaluator.domain(goal) or () if evaluator.truth(body_at(goal, v)))
        return context.conclude(goal, context.prove(body_at(goal, value)), instance(goal, value))
    if clauses := unfolded(goal):
        parts = [next(part for part in each if evaluator.truth(part)) for each in clauses]
        return context.conclude(goal, *[context.prove(part) for part in parts])
    if evaluator.rewrite(goal):
        return by_simplifying(context, goal)
    return context.conclude(goal, *_atom(goal))


def _at_once(context: Context, goal: Term) -> Step | None:
    """A universal goal over many numbers, if it is plain for any one of them."""
    if binder(goal).data != REAL or len(evaluator_of(context).domain(goal) or ()) <= SHORT:
        return None
    inner, x = context.fresh(REAL)
    step = inner.aside().prove(body_at(goal, x))
    return step and generalized(step, goal, x)


def simplifies(context: Context, goal: Term) -> bool:
    """Whether a part of a goal can be worked out, short of writing out a long fold."""
    found = (
        None if quantifier(goal) or not context.evaluating else evaluator_of(context).rewrite(goal)
    )
    if found is None or found.old.op not in FOLDS:
        return found is not None
    return (exact(make("sub", found.old.args[1], found.old.args[0])) or 0) < _MAX_WRITTEN_OUT


def by_simplifying(context: Context, goal: Term) -> Step | None:
    found = evaluator_of(context).rewrite(goal)
    simpler = found and context.prove(swap(goal, found.old, found.new))
    if found is None or simpler is None:
        return None
    bare = context.only(fact for fact in context.facts if _about_individuals(context, fact))
    steps = [*justified(bare, found), *rewriting(goal, found.old, found.new)]
    return context.conclude(goal, simpler, *steps)


def _about_individuals(context: Context, fact: Term) -> bool:
    distinct = (
        fact.op == "not" and fact.args[0].op == "eq" and fact.args[0].args[0].type == INDIVIDUAL
    )
    return distinct or (context.universe is not None and fact is context.universe[0])


def by_cases(context: Context, goal: Term) -> Step | None:
    """A universal goal over a few values, one value at a time."""
    values = evaluator_of(context).domain(goal)
    proofs = None if values is None else context.prove_all(body_at(goal, v) for v in values)
    if values is None or proofs is None:
        return None
    inner, x = context.fresh(binder(goal).data)
    body = body_at(goal, x)
    steps: list[Known | None] = [*proofs]
    for value in values:
        steps += rewriting(body, x, value)
    if context.universe and x.type == INDIVIDUAL:
        steps.append(instance(context.universe[0], x))
    else:
        guard = [part for part in flatten([negate(body)]) if x in part.args][:3]
        one_of = make("or", *[make("eq", x, value) for value in values])
        steps.append(inner.only(guard).aside().prove(one_of))
    step = context.conclude(body, *steps, splits=len(values) + 1)
    return step and generalized(step, goal, x)


def justified(context: Context, rewrite: Rewrite) -> list[Known | None]:
    """Steps that give `old = new`."""
    old, new, condition = rewrite
    if old.op == "recursion":
        return evaluated(context, rewrite)
    if condition is TRUE and old.op in FOLDS:
        return [long_fold(context, rewrite, evaluator_of(context), justified)]
    if old.op in ("exp", "log", "sqrt", "pow"):
        return [replace(context, evaluating=False, effort=0).prove(condition)]
    steps: list[Known | None] = [context.prove(condition)]
    if old.op == "if":
        return [*steps, rule("branch", old)]
    if old.op not in FOLDS:
        return [*steps, *extremum(old)]
    if condition.op in ("lt", "eq"):
        return [
            *steps,
            axiom("maximum_single" if old.op == "maximum" else f"{old.op}_empty", *old.args),
        ]
    last = axiom(f"{old.op}_last", *old.args)
    unfolding = last.clause[-1].args[1]
    same = rule("identity", unfolding, new)
    steps = [context.prove(negate(last.clause[0])), last, same]
    return [*steps, *equation_from(make("eq", old, new), last.clause[-1], same.clause[0])]


def _atom(goal: Term) -> list[Known | None]:
    """Steps for a true literal with nothing left to rewrite."""
    atom = goal.args[0] if goal.op == "not" else goal
    if atom.op == "whole":
        return [rule("whole", atom.args[0], ())] if goal is atom else [None]
    left, right = atom.args
    if goal.op == "eq":
        return [rule("identity", left, right)]
    if left.type != REAL:
        return [*symmetry(left, right)]
    if not plainly_apart(left, right) and exact(make("sub", left, right)) is not None:
        return [linear_conflict(Ring(), [negate(goal)])]
    if goal.op == "not" and not separating_precision(left, right):
        left, right = right, left
    less = make("le" if goal.op == "le" else "lt", left, right)
    step = rule("interval", less, separating_precision(left, right), ())
    return [step, linear(less, atom)] if goal.op == "not" else [step]

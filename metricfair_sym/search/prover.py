"""Proving a goal from some facts: its logic is taken apart, then its atoms go to each method."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from ..kernel.logic import literal, negate
from ..kernel.printing import show
from ..kernel.rules import Step
from ..kernel.terms import FALSE, INDIVIDUAL, ONE, REAL, Term, make, subterms
from ..methods import METHODS
from ..tactics.propositional import Known
from ..tactics.steps import axiom, generalized, instance
from ..terms.evaluate import is_closed
from ..terms.formulas import is_plain, variables_in
from ..terms.literals import (
    binder,
    body_at,
    flatten,
    is_comparison,
    is_existential,
    is_universal,
    quantifier,
    unfolded,
)
from ..terms.nests import nested
from ..terms.parts import MANY
from .core.context import Context, Prover
from .core.links import within
from .core.shapes import is_low_polynomial
from .counterexamples.finite import witnesses
from .logic import folds, lemmas
from .logic.closed import by_evaluation, evaluator_of
from .logic.ground import Ground
from .logic.instances import instantiate, universals
from .logic.theory import Theory
from .sums.reals import as_reals

_FULL_EFFORT = 3
_MAX_INDICES = 3
_SMALL = 12  # subterms


def prove(context: Context, goal: Term) -> Step | None:
    context.search.tick()
    goal, search = literal(goal), context.search
    step = context.recall(goal)
    asked = goal, context.key, context.opened, context.evaluating
    if step is None and (goal, context.key) not in search.failures and asked not in search.open:
        search.open.add(asked)  # a method that hands a goal back unchanged must not loop
        try:
            step = _attempt(context, goal)
        finally:
            search.open.remove(asked)
        if step is None:
            search.failures.add((goal, context.key))
        else:
            search.proofs.setdefault(goal, []).append(step)
    return step


def _attempt(context: Context, goal: Term) -> Step | None:
    if not flatten([goal]):
        return context.only([]).conclude(goal)
    if goal in context.facts:
        return context.only([goal]).conclude(goal)
    if context.evaluating and is_closed(goal) and (step := by_evaluation(context, goal)):
        return context.search.credit("evaluation", step)
    if step := context.conclude(goal, splits=0):
        return step
    if fact := _unopened(context):
        return _with_witness(context, fact, goal, prove)
    return context.solve("goal", goal)


def by_name(context: Context, goal: Term, name: str, arguments: Sequence[Term]) -> Step | None:
    """Prove a goal by the method that a step names, with all the effort that it can use."""
    context, search = replace(context, effort=_FULL_EFFORT), context.search
    has_own_row = any(row.method == name for row in search.schedule["named"])
    if not has_own_row and all(row.method != name for row in search.schedule["goal"]):
        return replace(context, method=name, calculus=False).prove(goal)  # one for polynomials
    if (name, goal, context.key) in search.failures:
        return None
    steps = []
    for part in flatten([goal]):
        if not has_own_row:
            step = context.solve("goal", part, only=name)
        elif part.op in ("le", "lt"):
            step = context.solve("named", (part, arguments), only=name)
        else:
            step = context.prove(part)
        if step is None:
            search.failures.add((name, goal, context.key))
            needs = METHODS[name].needs and f": it needs {METHODS[name].needs}"
            search.remarks[name] = f"`{name}` did not prove {show(part)}{needs}"
            return None
        steps.append(step)
    return context.conclude(goal, *steps)


def has_cases(context: Context, goal: Term) -> bool:
    return bool(unfolded(negate(goal)))


def has_few_values(context: Context, goal: Term) -> bool:
    listed = is_universal(goal) and context.universe is not None
    return listed and evaluator_of(context).domain(goal) is not None


def is_worth_reducing(context: Context, goal: Term) -> bool:
    """Whether to split an inequality between reals, or to change its variables.

    A small one, or one with lemmas cited, first gets a pass of the other methods. Under a sheet's
    limits none is reduced, as a proof that serves for several parts would be counted once.
    """
    if context.search.limited:
        return False
    if context.side or context.method or not context.calculus or context.depth < 2:
        return False  # it is a subgoal of one of those
    parts = subterms(goal) if goal.op in ("le", "lt") and goal.mask else []
    if not parts or any(each.type == INDIVIDUAL for each in parts):
        return False
    small = len(parts) < _SMALL or is_low_polynomial(goal)
    return context.effort > 0 or not (context.search.cited or small)


def _unopened(context: Context) -> Term | None:
    return next((f for f in context.facts if is_existential(f) and f not in context.opened), None)


def _with_witness(context: Context, fact: Term, goal: Term, then: Prover) -> Step | None:
    """Name the thing that a fact says exists."""
    inner, witness = replace(context, opened=context.opened | {fact}).fresh(binder(fact).data)
    body = body_at(fact, witness)
    step = context.only([*context.facts, body]).conclude(goal, then(inner.assume(body), goal))
    if step is None or negate(body) not in step.clause:
        return step
    return generalized(step, fact, witness)


def each_part(context: Context, goal: Term) -> Step | None:
    """A conjunction. A later part may use the earlier ones, which often say that it has a value."""
    steps, inner, parts = [], context, flatten([goal])
    for part in parts:
        step = _from_own_facts(inner, part) if len(parts) >= MANY else None
        if (step := step or inner.prove(part)) is None:
            return None
        steps.append(step)
        inner = inner if is_closed(part) else inner.assume(part)
    return context.conclude(goal, *steps)


def _from_own_facts(context: Context, part: Term) -> Step | None:
    """One of many conditions on separate variables needs few of the facts, and all are slow."""
    if not is_plain(part):
        return None
    own = within(context, frozenset(variables_in(part)))
    return own.aside().prove(part) if len(context.facts) > len(own.facts) + MANY else None


def last_case(context: Context, goal: Term) -> Step | None:
    """An implication or a disjunction: the last part, if the others fail."""
    if (parts := flatten([goal])) != [goal]:
        return context.conclude(goal, context.prove(parts[0]))
    *others, last = unfolded(goal)[0]
    return context.conclude(goal, context.assume(*map(negate, others)).prove(last))


def for_any(context: Context, goal: Term) -> Step | None:
    inner, variable = context.fresh(binder(goal).data)
    step = inner.prove(body_at(goal, variable))
    return step and generalized(step, goal, variable)


def found_witness(context: Context, goal: Term) -> Step | None:
    for value in witnesses(context, goal) if is_closed(goal) else ():
        if step := context.prove(body_at(goal, value)):
            return context.conclude(goal, step, instance(goal, value))
    return None


def large_enough(context: Context, goal: Term) -> Step | None:
    """A whole number above a bound."""
    own, parts = make("bound", data=(0, REAL)), subterms(binder(goal))
    below = [
        t.args[0]
        for t in parts
        if t.op in ("le", "lt") and t.args[1] is own and not t.args[0].loose
    ]
    if make("whole", own) not in parts or all(each.op == "num" for each in below):
        return None
    step = axiom("archimedes", make("add", nested("max", below), ONE))
    return context.conclude(goal, step, directly(context.assume(*step.clause), goal))


def is_about_an_index(context: Context, goal: Term) -> bool:
    """Whether a goal speaks of some sequences at a few indices, and of no sum or quantifier."""
    parts = subterms(goal) if context.effort >= 1 and not context.side else []
    indices = {each.args[1] for each in parts if each.op == "app" and each.args[1].type == REAL}
    return 0 < len(indices) <= _MAX_INDICES and all(each.op != "lam" for each in parts)


def at_an_index(context: Context, goal: Term) -> Step | None:
    return as_reals(context, goal, context.effort)


def _idle(context: Context, fact: Term) -> bool:
    """A condition for a value, under a quantified guard that is not known to hold."""
    if fact.op != "implies" or fact not in context.search.conditions:
        return False
    return any(quantifier(part) and part not in context.facts for part in flatten(fact.args[:1]))


def _detached(context: Context) -> dict[Term, Step]:
    """The conclusions of facts whose premises are universal, as an induction hypothesis is."""
    found = {}
    for fact in context.facts:
        if fact.op == "implies" and universals(fact.args[0]):
            inner = context.only(each for each in context.facts if each is not fact)
            if step := context.conclude(fact.args[1], inner.aside(1).prove(fact.args[0])):
                found[fact.args[1]] = step
    return found


def has_terms_at_hand(context: Context, goal: Term) -> bool:
    """Whether a universal fact speaks of the terms of all of a goal's folds, as a step for each
    term does. Adding that up is then far quicker than a search for a bound on each term."""
    terms = {fold.args[2].args[0] for fold in folds.folds_in([goal])}
    facts = filter(is_universal, context.facts) if terms and not context.side else ()
    return any(terms <= _sides(fact) for fact in facts)


def _sides(fact: Term) -> set[Term]:
    return {side for part in subterms(fact) if is_comparison(part) for side in part.args}


def directly(context: Context, goal: Term) -> Step | None:
    """By the ground solver, with more and more facts about the lemmas and the folds at hand."""
    context = context.only(fact for fact in context.facts if not _idle(context, fact))
    own = folds.folds_in([goal])
    if context.side and goal is not FALSE:
        context = folds.without_other_folds(context, [goal])
    about = own if context.side else folds.linked_folds(context, goal)
    cites = bool(context.search.cited) and not context.side and context.depth > 0
    if about and not cites and (step := _ground(context.aside(), goal, {})):
        return step
    found = {} if context.side else _detached(context)
    found |= lemmas.forward(context.assume(*found), goal) if cites else {}
    about = about if context.side else list(dict.fromkeys([*about, *folds.folds_in(found)]))
    linear = [*folds.linearity(context, about), *folds.pieces(context, about)]

    def termwise() -> Step | None:
        context.search.tried.update(["termwise"] if own else [])
        for facts, steps in folds.termwise(context.assume(*found), goal) if own else ():
            if step := _ground(context, goal, found | facts, steps, quantified=False):
                return context.search.credit("termwise", step)
        return None

    if goal.op == "eq" and (step := termwise()):  # an equation seldom needs signs
        return step
    found |= folds.signs(context.assume(*found), about)
    linear += folds.linearity(context, [f for f in folds.folds_in(found) if f not in about])
    if step := _ground(context.aside() if own else context, goal, found, linear) or termwise():
        return step
    more = folds.comparisons(context.assume(*found), about) if not context.side else {}
    retry = more or (own and context.effort > 0)
    return _ground(context, goal, found | more, linear) if retry else None


def _ground(
    context: Context,
    goal: Term,
    proved: Mapping[Term, Step],
    known: Sequence[Known] = (),
    *,
    quantified: bool = True,
) -> Step | None:
    """Deny the goal, and refute that. The facts that were `proved` on the way take part."""
    informed = context.assume(*proved)
    if fact := _unopened(informed):
        again = partial(_ground, proved={}, known=known, quantified=quantified)
        return context.conclude(goal, _with_witness(informed, fact, goal, again), *proved.values())
    focus = context.focus if goal is FALSE else frozenset(flatten([negate(goal)]))
    if goal.op == "eq" and is_comparison(goal):
        focus |= {make("lt", *goal.args), make("lt", *goal.args[::-1])}
    denied = replace(informed.assume(negate(goal)), focus=focus)
    theory = Theory(denied)
    theory.add(*known)
    if quantified:
        instantiate(theory)
    theory.finish()

    def recursion(branch: list[Term]) -> Step | None:
        inner = denied.deeper().assume(*branch)
        return (
            inner.aside(context.effort).prove(FALSE) if context.depth > 0 and quantified else None
        )

    step = Ground(denied, theory).refute(recursion)
    return context.conclude(goal, step, *proved.values())

"""Quantifiers over functions: the functions that a goal suggests as instances and as witnesses."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import (
    INDIVIDUAL,
    ONE,
    REAL,
    ZERO,
    Term,
    apply,
    lam,
    make,
    num,
    occurs,
    subterms,
    var,
)
from ...tactics.steps import instance
from ...terms.evaluate import two_cases
from ...terms.formulas import gap_of
from ...terms.literals import binder, body_at, flatten, is_comparison, is_existential, is_universal
from ..core.context import Context
from .consequences import consequences, outright, with_facts
from .folds import folds_in

_I, _U = var("#i"), var("#u", INDIVIDUAL)
_SEQUENCE, _CLASSIFIER = (REAL, REAL), (INDIVIDUAL, REAL)
_METRIC = (INDIVIDUAL, _CLASSIFIER)
_MAX_EVENTS = 4
_MAX_CENTRES = 2


def facts_about_events(context: Context, goal: Term) -> list[Term]:
    """The facts that say something of the goal's own functions for every sequence.

    An induction hypothesis that holds for all of those functions is not among them.
    """
    if context.side or context.depth < 2 or not is_comparison(goal):
        return []
    facts = [
        each for each in context.facts if is_universal(each) and binder(each).data == _SEQUENCE
    ]
    functions = [t for t in subterms(goal) if t.op == "var" and not isinstance(t.type, str)]
    return [fact for fact in facts if any(occurs(each, fact) for each in functions)]


def _events(goal: Term) -> Iterator[Term]:
    """Tests of `_I`: each side of a case split in a sum's term, one index, and every index."""
    for fold in folds_in([goal]):
        for each in subterms(apply(fold.args[2], _I)):
            if each.op in ("if", "abs", "min", "max") and not each.loose and occurs(_I, each):
                test = two_cases(each)[0]
                yield from (test, negate(test))
    for each in subterms(goal):
        if each.op == "app" and not each.loose and each.args[1].type == REAL:
            yield make("eq", _I, each.args[1])
    yield make("and")


def at_indicators(context: Context, goal: Term) -> Step | None:
    """Take the facts about every sequence at the indicators of events that the goal speaks of."""
    facts = facts_about_events(context, goal)
    rest = context.only(each for each in context.facts if each not in facts)
    found: dict[Term, Step] = {}
    for test in islice(dict.fromkeys(_events(goal)), _MAX_EVENTS):
        for fact in facts:
            found |= consequences(context, fact, [lam(_I, make("if", test, ONE, ZERO))])
    for fact, proof in found.items():
        if fact.op in ("le", "lt"):
            no_looser = make("le", gap_of(fact), gap_of(goal))
            if step := rest.deeper().prove(no_looser):
                joined = outright(rest, goal, fact, no_looser)
                if step := context.conclude(goal, proof, step, joined):
                    return step
    return context.conclude(goal, with_facts(rest, goal, found)) if found else None


def asks_for_a_classifier(context: Context, goal: Term) -> bool:
    return not context.side and is_existential(goal) and binder(goal).data == _CLASSIFIER


def _classifiers(context: Context, goal: Term) -> Iterator[Term]:
    """Those that rise or fall from one individual as fast as a metric allows, and constants."""
    named = [each for each in subterms(goal, *context.facts) if each.op == "var"]
    centres = [each for each in named if each.type == INDIVIDUAL][:_MAX_CENTRES]
    ratios = any(each.op == "exp" for each in subterms(goal))
    for metric in [each for each in named if each.type == _METRIC and occurs(each, goal)]:
        for distance in [apply(metric, centre, _U) for centre in centres]:
            yield lam(_U, make("max", ZERO, make("sub", ONE, distance)))
            yield lam(_U, make("min", ONE, distance))
            if ratios:
                yield lam(_U, make("exp", make("neg", distance)))
    yield from (lam(_U, value) for value in (ONE, ZERO, make("div", ONE, num(2))))


def by_classifier(context: Context, goal: Term) -> Step | None:
    """Try each classifier. What is asked of it alone is proved before the next one is chosen."""
    for value in _classifiers(context, goal):
        body = body_at(goal, value)
        parts = sorted(flatten([body]), key=is_existential)
        steps: list[Step | None] = []
        for part in parts:
            nested = asks_for_a_classifier(context, part)
            steps.append(by_classifier(context, part) if nested else context.aside(1).prove(part))
            if steps[-1] is None:
                break
        else:
            return context.conclude(goal, *steps, instance(goal, value))
    return None

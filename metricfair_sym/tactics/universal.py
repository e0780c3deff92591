"""From a step about some variables to one about all their values, and so about any terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..kernel.rules import Step
from ..kernel.terms import Term, lam, make, substitute
from .propositional import must_conclude
from .steps import generalized, instances_along


def for_all(step: Step, body: Term, variables: Sequence[Term]) -> tuple[Term, Step]:
    """The formula that `body` holds for all values of the variables, and its proof from a step."""
    step = must_conclude([body], [step])
    for variable in reversed(variables):
        body = make("forall", lam(variable, body))
        step = generalized(step, body, variable)
    return body, step


def specialised(step: Step, values: Mapping[Term, Term]) -> Step:
    """A step holds for all values of its variables, and so for these."""
    if not values:
        return step
    body = make("or", *step.clause)
    general, step = for_all(step, body, list(values))
    instances = instances_along(general, list(values.values()))
    return must_conclude(substitute(body, values).args, [step, *instances])

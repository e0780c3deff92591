"""The induction axiom, applied to a predicate."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import REAL, Term
from ...tactics.steps import axiom, generalized, instance
from ...terms.literals import binder, body_at, is_universal
from ..core.context import Context, Prover


def induct(
    context: Context,
    predicate: Term,
    at: Term,
    given: Sequence[Term] = (),
    prove: Prover = Context.prove,
) -> Step | None:
    """The predicate at a natural number. `given` are facts that state its step for every number."""
    schema = axiom("induction", predicate, at)
    base, step, natural = map(negate, schema.clause[:3])
    inner, n = context.fresh(REAL)
    known = [
        instance(each, n) for each in given if is_universal(each) and binder(each).data == REAL
    ]
    inner = inner.assume(*[each.clause[-1] for each in known])
    counts = context.prove(natural)
    first = counts and prove(context, base)
    following = first and prove(inner, body_at(step, n))
    closed = context.conclude(body_at(step, n), following, *known)
    return closed and context.conclude(
        schema.clause[-1], schema, counts, first, generalized(closed, step, n)
    )

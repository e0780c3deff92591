"""An inequality as a sum or a product of inequalities, one for each group of its variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, REAL, ZERO, Term, lam, make, subterms
from ...tactics.arithmetic import linear_conflict
from ...tactics.propositional import must_conclude
from ...tactics.steps import generalized, instance
from ...terms.floats import value_of_constant
from ...terms.formulas import variables_in
from ...terms.literals import body_at, flatten
from ...terms.nests import nested
from ...terms.pieces import sum_of, summands
from ..core.context import Context
from ..logic.consequences import Proved
from .factors import as_product
from .groups import VariableGroup, divisions, grouping, proofs_of, shares_of, sorted_pieces
from .subgoals import briefly, stated_facts


def by_parts(context: Context, goal: Term) -> Step | None:
    apart = _conjuncts(context)
    inner = context.only(fact for fact in context.facts if fact not in apart)
    proved = {part: step for parts in apart.values() for part, step in parts.items()}
    inner = inner.assume(*proved)
    for common in dict.fromkeys(_common(goal)):
        if step := as_sum(inner, goal, common) or as_product(inner, goal, common):
            return context.conclude(goal, step, *proved.values())
    return None


def _common(goal: Term) -> Iterator[frozenset[Term]]:
    """The variables that the parts may share: none; the ends of ranges and the exponents; or
    those that are in every summand."""
    yield frozenset()
    parts = subterms(goal)
    ends = [end for each in parts if each.op in FOLDS for end in each.args[:2]]
    yield frozenset(variables_in(*ends, *[each.args[1] for each in parts if each.op == "pow"]))
    pieces = [piece for side in goal.args for piece, _ in summands(side) if piece.mask]
    if len(pieces) > 2:
        yield frozenset.intersection(*[frozenset(variables_in(each)) for each in pieces])


def _conjuncts(context: Context) -> dict[Term, Proved]:
    """Each fact `forall i: guard -> A and B` as one for `A` and one for `B`."""
    found: dict[Term, Proved] = {}
    _, index = context.fresh(REAL)
    for fact in stated_facts(context):
        over_reals = fact.op == "forall" and fact.args[0].data == REAL
        body = body_at(fact, index) if over_reals else fact
        parts = flatten(body.args[1:]) if over_reals and body.op == "implies" else []
        for part in parts if len({frozenset(variables_in(each)) for each in parts}) > 1 else ():
            own = make("forall", lam(index, make("implies", body.args[0], part)))
            step = must_conclude([body_at(own, index)], [instance(fact, index)], [fact])
            found.setdefault(fact, {})[own] = generalized(step, own, index)
    return found


def _summand_claim(group: VariableGroup, share: Term) -> Term:
    left = group.left if share is ZERO else share
    if share is not ZERO and group.left is not ZERO:
        if group.right is ZERO:
            return make("le", group.left, make("neg", share))
        left = make("add", group.left, share)
    return make("le", left, group.right)


def as_sum(context: Context, goal: Term, common: frozenset[Term]) -> Step | None:
    sides = [list(summands(side)) for side in goal.args]
    pieces = [piece for side in sides for piece, _ in side]
    if all(piece.op in ("var", "app") or not piece.mask for piece in pieces):
        return None
    own, shared, constants = sorted_pieces(sides, grouping(context, pieces, common))
    if len(own) < 2:
        return None
    total = make("sub", *map(sum_of, constants))
    ways = divisions(context, own, shared, common, sum_of)
    return next(filter(None, (_added(context, goal, total, each) for each in ways)), None)


def _added(
    context: Context, goal: Term, total: Term, groups: Sequence[VariableGroup]
) -> Step | None:
    shares = shares_of(
        groups,
        total,
        _summand_claim,
        lambda group: make("sub", group.right, group.left),
        product=False,
    )
    if shares is None:
        return None
    spare = value_of_constant(make("sub", nested("add", shares), total)) > 1e-9
    enough = make("lt" if spare else "le", total, nested("add", shares))
    claims = list(map(_summand_claim, groups, shares))
    covered = briefly(context.only([]), enough)
    proofs = covered and proofs_of(groups, claims, strict=goal.op == "lt" and not spare)
    if not proofs:
        return None
    proved = {claim: step for each in proofs for claim, step in each.items()}
    added = linear_conflict(Ring(), [*proved, enough, negate(goal)], context.search.adviser)
    return context.conclude(goal, added, covered, *proved.values())

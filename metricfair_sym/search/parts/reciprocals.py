"""The Cauchy-Schwarz inequality for two long sums whose terms are reciprocal, up to a square."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import REAL, ZERO, Term, make, num, substitute, subterms
from ...tactics.arithmetic import linear_conflict
from ...tactics.universal import specialised
from ...terms.evaluate import exact
from ...terms.nests import operands
from ...terms.parts import MANY, unknowns_in
from ...terms.quotients import cancelled
from ...terms.rationals import rational_root
from ..core.context import Context
from ..core.generalize import from_premises
from ..core.links import within
from ..core.screen import seems_true
from .subgoals import Copies

_Pair = tuple[Term, Term, Fraction]  # a term of each sum, and the root of their product


def by_reciprocals(context: Context, goal: Term) -> Step | None:
    """A goal about two sums alone, from a lower bound on their product."""
    parts = subterms(goal)
    outermost = dict.fromkeys(arg for each in parts if each.op != "add" for arg in each.args)
    sums = [each for each in outermost if each.op == "add" and len(unknowns_in(each)) >= MANY]
    pairs = _paired(*sums) if len(sums) == 2 else None
    return _from_pairs(context, goal, sums, pairs) if pairs else None


def _paired(first: Term, second: Term) -> list[_Pair] | None:
    terms, others = list(operands(first, "add")), list(operands(second, "add"))
    partners = {frozenset(unknowns_in(each)): each for each in others}
    pairs = []
    for term in terms if len(terms) == len(others) else ():
        partner = partners.pop(frozenset(unknowns_in(term)), None)
        square = partner and exact(cancelled(make("mul", term, partner)))
        if not (partner and square and (root := rational_root(square))):
            return None
        pairs.append((term, partner, root))
    return pairs


def _from_pairs(
    context: Context, goal: Term, sums: Sequence[Term], pairs: Sequence[_Pair]
) -> Step | None:
    """Add up `2*sqrt(a*b)*t <= a + t^2*b`, and take the `t` at which that says the most."""
    inner, t = context.fresh(REAL)

    def bound(a: Term, b: Term, root: Fraction) -> Term:
        return make(
            "le", make("mul", num(2 * root), t), make("add", a, make("mul", make("mul", t, t), b))
        )

    copies, signs, bounds = Copies(), dict[Term, Step](), dict[Term, Step]()
    for a, b, root in pairs:
        own = within(inner, frozenset(unknowns_in(a)))
        for proved, claim in (signs, make("lt", ZERO, a)), (bounds, bound(a, b, root)):
            likely = seems_true(own.facts, claim)
            if not (step := likely and copies.prove(own, claim)):
                return None
            proved[claim] = step
    total = sum((root for _, _, root in pairs), Fraction())
    added, positive = bound(sums[0], sums[1], total), make("lt", ZERO, sums[0])
    step, sign = [
        context.conclude(claim, linear_conflict(Ring(), [*each, negate(claim)]), *each.values())
        for claim, each in ((added, bounds), (positive, signs))
    ]
    best = {t: make("div", sums[0], num(total))}
    step = step and context.conclude(substitute(added, best), specialised(step, best))
    if step is None or sign is None:
        return None
    bare = inner.only([]).patient()
    return from_premises(
        bare, goal, sums, {substitute(added, best): step, positive: sign}, Context.prove
    )

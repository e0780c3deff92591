"""An inequality as a product of inequalities, one for each group of its variables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, lam, make, var
from ...tactics.arithmetic import linear_conflict
from ...tactics.steps import rule
from ...terms.floats import value_of_constant
from ...terms.formulas import gap_of
from ...terms.literals import body_at
from ...terms.pieces import Weighted, factors, product_of, sum_of, summands, times
from ..core.context import Context
from ..core.generalize import from_premises
from ..core.links import within
from ..core.screen import ROUNDS, seems_true
from ..logic.consequences import Proved
from ..logic.folds import folds_in
from .groups import VariableGroup, divisions, grouping, proofs_of, shares_of, sorted_pieces
from .shares import reciprocal, tidy
from .subgoals import Copies, about, briefly, by_laws, sign_of


class Factor(NamedTuple):
    """`low*left <= high*right` for two constants, and what is proved of that and of its signs."""

    left: Term
    right: Term
    low: Term
    high: Term
    proved: Proved

    @property
    def sides(self) -> tuple[Term, Term]:
        return times(self.low, self.left), times(self.high, self.right)


def _factor(group: VariableGroup, share: Term) -> Factor:
    """An upper bound by a constant is left in that form."""
    if group.right is not ONE:
        return Factor(group.left, group.right, share, ONE, {})
    return Factor(group.left, ONE, ONE, reciprocal(share), {})


def _factor_claim(group: VariableGroup, share: Term) -> Term:
    return make("le", *_factor(group, share).sides)


def as_product(context: Context, goal: Term, common: frozenset[Term]) -> Step | None:
    """A difference or added constants are moved first, to leave one product on each side."""
    if all(side.op not in ("add", "sub", "neg") or not side.mask for side in goal.args):
        return _as_plain_product(context, goal, common)
    gap = list(summands(gap_of(goal)))
    pieces = [(piece, weight) for piece, weight in gap if piece.mask]
    constant = tidy(sum_of(each for each in gap if not each[0].mask))
    lesser = [sum_of([(piece, -weight)]) for piece, weight in pieces if weight < 0]
    greater = [sum_of([(piece, weight)]) for piece, weight in pieces if weight > 0]
    if constant is not ZERO:
        positive = value_of_constant(constant) > 0
        (greater if positive else lesser).append(
            constant if positive else tidy(make("neg", constant))
        )
    if len(lesser) != 1 or len(greater) != 1:
        return None
    plain = make(goal.op, *lesser, *greater)
    step = _as_plain_product(context, plain, common)
    return step and context.conclude(goal, step, linear_conflict(Ring(), [plain, negate(goal)]))


def _as_plain_product(context: Context, goal: Term, common: frozenset[Term]) -> Step | None:
    bases = [base for side in goal.args for base, _ in factors(side)]
    groups_in = grouping(context, bases, common)
    sides = [list(factors(s, lambda t: t.mask and len(groups_in(t)) != 1)) for s in goal.args]
    own, shared, constants = sorted_pieces(sides, groups_in)
    if len(own) < 2:
        return None
    low, high = [tidy(product_of(pieces)) for pieces in constants]
    for groups in divisions(context, own, shared, common, product_of):
        whole = Factor(
            times(*[g.left for g in groups]), times(*[g.right for g in groups]), low, high, {}
        )
        if ZERO in goal.args:
            step = _by_signs(context, make(goal.op, *whole.sides), groups)
        else:
            step = _multiplied(within(context, common), goal.op, whole, groups)
        if step:
            return _in_order(context, goal, sides, whole.sides, step)
    return None


def _in_order(
    context: Context,
    goal: Term,
    sides: Sequence[Sequence[Weighted]],
    regrouped: tuple[Term, Term],
    step: Step,
) -> Step | None:
    """The goal from its form with the factors of each group together."""
    steps, hole = list[Step | None]([step]), var("#hole")
    shapes = make(goal.op, hole, regrouped[1]), make(goal.op, goal.args[0], hole)
    for shape, side, new, pieces in zip(shapes, goal.args, regrouped, sides, strict=True):
        if None not in steps and new is not side:
            steps.append(_regrouped(context, make("eq", new, side), pieces))
            steps.append(rule("replace", lam(hole, shape), new, side))
    return context.conclude(goal, *steps)


def _regrouped(context: Context, equation: Term, pieces: Sequence[Weighted]) -> Step | None:
    """That factors may change places, and that a root of a product is a product of roots."""
    bases = [base for base, _ in pieces if base.mask]

    def identical(inner: Context, goal: Term) -> Step | None:
        ring = Ring()
        return None if ring.difference(*goal.args) else rule("identity", *goal.args)

    if step := from_premises(context.only([]), equation, bases, {}, identical):
        return step
    signs: Proved = {}
    for base, exponent in pieces:
        if base.mask and (exponent < 0 or exponent.denominator > 1):
            signs |= sign_of(about(context, base), base)
    return from_premises(context.only([]), equation, bases, signs, by_laws)


def _by_signs(context: Context, goal: Term, groups: Sequence[VariableGroup]) -> Step | None:
    """A product is compared with 0."""
    terms = [g.right if g.left is ONE else g.left for g in groups]
    claims = []
    for group, term in zip(groups, terms, strict=True):
        signs = make(goal.op, ZERO, term), make(goal.op, term, ZERO)
        claims += [each for each in signs if seems_true(group.context.facts, each, ROUNDS)][:1]
    proofs = proofs_of(groups, claims, strict=False) if len(claims) == len(groups) else None
    if proofs is None:
        return None
    proved = {claim: step for each in proofs for claim, step in each.items()}
    return context.conclude(goal, _joined(context.only([]), goal, terms, proved))


def _multiplied(
    context: Context, op: str, whole: Factor, groups: Sequence[VariableGroup]
) -> Step | None:
    low, high = value_of_constant(whole.low), value_of_constant(whole.high)
    if not (low > 0 and high > 0):
        return None
    if not all(seems_true(g.context.facts, make("le", ZERO, g.right)) for g in groups):
        return None
    shares = shares_of(
        groups,
        make("div", whole.low, whole.high),
        _factor_claim,
        lambda group: make("div", group.right, make("abs", group.left)),
        product=True,
    )
    if shares is None:
        return None
    parts = list(map(_factor, groups, shares))
    floors = [_floor(group, part) for group, part in zip(groups, parts, strict=True)]
    spare = value_of_constant(times(*shares)) > low / high * (1 + 1e-9)
    claims = [make("le", *part.sides) for part in parts]
    proofs = None if None in floors else proofs_of(groups, claims, strict=op == "lt" and not spare)
    if proofs is None:
        return None
    copies = Copies()
    for group, part, proved, floor in zip(groups, parts, proofs, floors, strict=True):
        part.proved.update(proved)
        for sign in [floor, *([make("lt", ZERO, part.right)] if op == "lt" else [])]:
            if sign and seems_true(group.context.facts, sign):
                step = briefly(group.context, sign) or _from_totals(group, sign)
                step = step or copies.prove(group.context, sign)
                part.proved.update({sign: step} if step else {})
    first, *middle, last = parts
    for part in middle:
        first = _product(context, first, part)
    goal = make(op, *whole.sides)
    return _joined(context, goal, [*first[:2], *last[:2]], first.proved | last.proved)


def _from_totals(group: VariableGroup, sign: Term) -> Step | None:
    """A sign that follows once the facts about each index are added up."""
    context, (_, index) = group.context, group.context.fresh(REAL)
    ranges = dict.fromkeys(fold.args[:2] for fold in folds_in([group.left, group.right]))
    bodies = [
        body_at(f, index) for f in context.facts if f.op == "forall" and f.args[0].data == REAL
    ]
    terms = [b.args[1] for b in bodies if b.op == "implies" and b.args[1].op in ("le", "lt")]
    claims = [
        make("le", *[make("sum", *ends, lam(index, side)) for side in each.args])
        for ends in ranges
        for each in terms
    ]
    proved = {claim: step for claim in claims if (step := by_laws(context, claim))}
    if not proved:
        return None
    return context.conclude(sign, by_laws(context.assume(*proved), sign), *proved.values())


def _floor(group: VariableGroup, part: Factor) -> Term | None:
    """The lesser side of a factor must be nonnegative, or at least the opposite of the greater."""
    lesser, greater = part.sides
    floors = make("le", ZERO, part.left), make("le", make("neg", greater), lesser)
    return next((each for each in floors if seems_true(group.context.facts, each, ROUNDS)), None)


def _product(context: Context, a: Factor, b: Factor) -> Factor:
    """With all that carries over from two factors to their product."""
    constants = tidy(times(a.low, b.low)), tidy(times(a.high, b.high))
    both = Factor(times(a.left, b.left), times(a.right, b.right), *constants, {})
    known, (lesser, greater) = a.proved | b.proved, both.sides
    strict = any(make("lt", *each.sides) in known for each in (a, b))
    signed = all(make("le", ZERO, each.left) in known for each in (a, b))
    claims = [
        make("lt" if strict else "le", lesser, greater),
        make("le", ZERO, both.left) if signed else make("le", make("neg", greater), lesser),
    ]
    if all(make("lt", ZERO, each.right) in known for each in (a, b)):
        claims.append(make("lt", ZERO, both.right))
    for claim in claims:
        if step := _joined(context, claim, [*a[:2], *b[:2]], known):
            both.proved[claim] = step
    return both


def _joined(context: Context, goal: Term, terms: Sequence[Term], proved: Proved) -> Step | None:
    """The goal from the parts' claims, whatever their sides stand for."""
    return from_premises(context, goal, [each for each in terms if each.mask], proved, briefly)

"""An inequality as a sum or a product of inequalities, one for each group of its variables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, ONE, ZERO, Term, lam, make, num, subterms, var
from ...tactics.arithmetic import linear_conflict
from ...tactics.steps import rule
from ...terms.nests import nested
from ..core.context import Context
from ..core.generalize import from_premises
from ..logic.consequences import Proved
from .screen import infimum, seems_true
from .shapes import (
    Weighted,
    factors,
    groups_of,
    power_of,
    product_of,
    sum_of,
    summands,
    times,
    totals,
    variables_in,
)
from .shares import reciprocal, shared_out, simplest, tidy, value_of_constant
from .subgoals import (
    Copies,
    about,
    briefly,
    by_laws,
    efforts,
    pattern,
    sign_of,
    stated_facts,
    within,
)

_ROUNDS = 12
Sides = tuple[list[Weighted], list[Weighted]]


class VariableGroup(NamedTuple):
    """The pieces of each side that one group of variables has, and the facts about it."""

    context: Context
    left: Term
    right: Term


def by_parts(context: Context, goal: Term) -> Step | None:
    """Where all is linked, the ends of ranges and the exponents may be common to the parts."""
    parts = subterms(goal)
    ends = [end for each in parts if each.op in FOLDS for end in each.args[:2]]
    counts = variables_in(*ends, *[each.args[1] for each in parts if each.op == "pow"])
    for common in dict.fromkeys([frozenset[Term](), frozenset(counts)]):
        if step := _as_sum(context, goal, common) or _as_product(context, goal, common):
            return step
    return None


def _grouping(
    context: Context, pieces: Iterable[Term], common: frozenset[Term]
) -> Callable[[Term], list[frozenset[Term]]]:
    """Gives the groups that a term's variables are in."""

    def own(term: Term) -> list[Term]:
        return [x for x in variables_in(term) if x not in common]

    groups = groups_of(map(own, [*stated_facts(context), *pieces]))
    return lambda term: list(dict.fromkeys(groups[x] for x in own(term) if x in groups))


def _sorted(
    sides: Sequence[Iterable[Weighted]], groups: Callable[[Term], list[frozenset[Term]]]
) -> tuple[dict[frozenset[Term], Sides], Sides, Sides]:
    """The pieces of each group, those in the common variables alone, and the constants."""
    own: dict[frozenset[Term], Sides] = {}
    common: Sides = [], []
    constants: Sides = [], []
    for side, pieces in enumerate(sides):
        for piece, weight in pieces:
            found = groups(piece)
            home = common if piece.mask else constants
            (own.setdefault(found[0], ([], [])) if found else home)[side].append((piece, weight))
    return own, common, constants


def _groups(
    context: Context,
    own: dict[frozenset[Term], Sides],
    shared: Sides,
    common: frozenset[Term],
    join: Callable[[Iterable[Weighted]], Term],
) -> list[VariableGroup]:
    more = [[(piece, weight / len(own)) for piece, weight in totals(s).items()] for s in shared]
    return [
        VariableGroup(
            within(context, variables | common), join(left + more[0]), join(right + more[1])
        )
        for variables, (left, right) in own.items()
    ]


def _shares(
    groups: Sequence[VariableGroup],
    constant: Term,
    claim: Callable[[VariableGroup, Term], Term],
    quantity: Callable[[VariableGroup], Term],
    *,
    product: bool,
) -> list[Term] | None:
    """A constant for each group's claim: all the same if that seems to do, or else by infima."""
    kinds = [pattern(g.context.facts, g.left, g.right)[0] for g in groups]
    samples = dict(zip(kinds, groups, strict=True))
    total = value_of_constant(constant)
    mean = total ** (1 / len(groups)) if product else total / len(groups)
    even = simplest(mean, mean)
    mean_term = (
        power_of(constant, Fraction(1, len(groups)))
        if product
        else make("div", constant, num(len(groups)))
    )
    written = [*subterms(constant), mean_term]

    def fits(rounds: int) -> bool:
        return all(seems_true(g.context.facts, claim(g, even), rounds) for g in samples.values())

    round_ = even.op == "num" and even.data.denominator < 100
    if round_ and (len(samples) == 1 or mean == product) and fits(0) and fits(_ROUNDS):
        return [even] * len(groups)
    for rounds in 0, 70:  # the first is a quick way to decline
        most = {}
        for kind, group in samples.items():
            group.context.search.tick()
            most[kind] = infimum(tuple(group.context.facts), quantity(group), rounds)
        if (shares := shared_out(total, kinds, most, written, product=product)) is None:
            break
    return shares


def _proofs(
    groups: Sequence[VariableGroup], claims: Sequence[Term], *, strict: bool
) -> list[Proved] | None:
    """Each group's claim. If `strict`, one of them is proved in its strict form."""
    copies, found = Copies(), dict[int, Proved]()
    if strict:
        sharper = [make("lt", *claim.args) for claim in claims]
        likely = [n for n, g in enumerate(groups) if seems_true(g.context.facts, sharper[n])]
        steps = (
            (n, replace(groups[n].context, effort=effort).prove(sharper[n]))
            for effort in efforts(groups[0].context)
            for n in likely
        )
        found = next(({n: {sharper[n]: step}} for n, step in steps if step), {})
        if not found:
            return None
    for n, (group, claim) in enumerate(zip(groups, claims, strict=True)):
        if n not in found:
            if (step := copies.prove(group.context, claim)) is None:
                return None
            found[n] = {claim: step}
    return [found[n] for n in range(len(groups))]


# Sums


def _summand_claim(group: VariableGroup, share: Term) -> Term:
    left = group.left if share is ZERO else share
    if share is not ZERO and group.left is not ZERO:
        if group.right is ZERO:
            return make("le", group.left, make("neg", share))
        left = make("add", group.left, share)
    return make("le", left, group.right)


def _as_sum(context: Context, goal: Term, common: frozenset[Term]) -> Step | None:
    sides = [list(summands(side)) for side in goal.args]
    pieces = [piece for side in sides for piece, _ in side]
    if all(piece.op in ("var", "app") or not piece.mask for piece in pieces):
        return None
    own, shared, constants = _sorted(sides, _grouping(context, pieces, common))
    if len(own) < 2:
        return None
    groups = _groups(context, own, shared, common, sum_of)
    total = make("sub", *map(sum_of, constants))
    shares = _shares(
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
    proofs = covered and _proofs(groups, claims, strict=goal.op == "lt" and not spare)
    if not proofs:
        return None
    proved = {claim: step for each in proofs for claim, step in each.items()}
    added = linear_conflict(Ring(), [*proved, enough, negate(goal)])
    return context.conclude(goal, added, covered, *proved.values())


# Products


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


def _as_product(context: Context, goal: Term, common: frozenset[Term]) -> Step | None:
    bases = [base for side in goal.args for base, _ in factors(side, lambda _: True)]
    groups_in = _grouping(context, bases, common)
    sides = [list(factors(s, lambda t: t.mask and len(groups_in(t)) != 1)) for s in goal.args]
    own, shared, constants = _sorted(sides, groups_in)
    if len(own) < 2:
        return None
    groups = _groups(context, own, shared, common, product_of)
    low, high = [tidy(product_of(pieces)) for pieces in constants]
    left, right = times(*[g.left for g in groups]), times(*[g.right for g in groups])
    regrouped = times(low, left), times(high, right)
    if ZERO in goal.args:
        step = _by_signs(context, make(goal.op, *regrouped), groups)
    else:
        whole = Factor(left, right, low, high, {})
        step = _multiplied(within(context, common), goal.op, whole, groups)
    steps, hole = [step], var("#hole")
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
        claims += [each for each in signs if seems_true(group.context.facts, each, _ROUNDS)][:1]
    proofs = _proofs(groups, claims, strict=False) if len(claims) == len(groups) else None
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
    shares = _shares(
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
    proofs = None if None in floors else _proofs(groups, claims, strict=op == "lt" and not spare)
    if proofs is None:
        return None
    copies = Copies()
    for group, part, proved, floor in zip(groups, parts, proofs, floors, strict=True):
        part.proved.update(proved)
        for sign in [floor, *([make("lt", ZERO, part.right)] if op == "lt" else [])]:
            if sign and seems_true(group.context.facts, sign):
                step = briefly(group.context, sign) or copies.prove(group.context, sign)
                part.proved.update({sign: step} if step else {})
    first, *middle, last = parts
    for part in middle:
        first = _product(context, first, part)
    goal = make(op, *whole.sides)
    return _joined(context, goal, [*first[:2], *last[:2]], first.proved | last.proved)


def _floor(group: VariableGroup, part: Factor) -> Term | None:
    """The lesser side of a factor must be nonnegative, or at least the opposite of the greater."""
    lesser, greater = part.sides
    floors = make("le", ZERO, part.left), make("le", make("neg", greater), lesser)
    return next((each for each in floors if seems_true(group.context.facts, each, _ROUNDS)), None)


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

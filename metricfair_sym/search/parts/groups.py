"""The groups of an inequality's variables that nothing links, and a claim for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import isfinite
from typing import NamedTuple

from ...kernel.terms import Term, make, num, subterms
from ...terms.floats import value_of_constant
from ...terms.formulas import variables_in
from ...terms.pieces import Weighted, power_of, totals
from ..core.context import Context
from ..core.links import groups_of, within
from ..core.screen import ROUNDS, infimum, seems_true
from ..logic.consequences import Proved
from .shares import shared_out, simplest
from .subgoals import Copies, efforts, pattern, stated_facts

_FEW = 3
Sides = tuple[list[Weighted], list[Weighted]]


class VariableGroup(NamedTuple):
    """The pieces of each side that one group of variables has, and the facts about it."""

    context: Context
    left: Term
    right: Term


def grouping(
    context: Context, pieces: Iterable[Term], common: frozenset[Term]
) -> Callable[[Term], list[frozenset[Term]]]:
    """Gives the groups that a term's variables are in."""

    def own(term: Term) -> list[Term]:
        return [x for x in variables_in(term) if x not in common]

    groups = groups_of(map(own, [*stated_facts(context), *pieces]))
    return lambda term: list(dict.fromkeys(groups[x] for x in own(term) if x in groups))


def sorted_pieces(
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


def divisions(
    context: Context,
    own: dict[frozenset[Term], Sides],
    shared: Sides,
    common: frozenset[Term],
    join: Callable[[Iterable[Weighted]], Term],
) -> Iterator[list[VariableGroup]]:
    """The pieces in the common variables go to all groups evenly, or else to one of a few."""
    count = len(own)
    ways = [[Fraction(1, count)] * count]
    if any(shared) and count <= _FEW:
        ways += [[Fraction(n == taker) for n in range(count)] for taker in range(count)]

    def group(variables: frozenset[Term], fraction: Fraction) -> VariableGroup:
        left, right = [
            join([*mine, *[(piece, w * fraction) for piece, w in totals(ours).items() if fraction]])
            for mine, ours in zip(own[variables], shared, strict=True)
        ]
        return VariableGroup(within(context, variables | common), left, right)

    return (list(map(group, own, way)) for way in ways)


def shares_of(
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
    mean_term = (
        power_of(constant, Fraction(1, len(groups)))
        if product
        else make("div", constant, num(len(groups)))
    )
    written = [*subterms(constant), mean_term]

    def fits(even: Term, rounds: int) -> bool:
        return all(seems_true(g.context.facts, claim(g, even), rounds) for g in samples.values())

    neutral = mean == (1 if product else 0)
    if isfinite(mean) and (len(samples) == 1 or neutral):
        even = simplest(mean, mean)
        is_round = even.op == "num" and even.data.denominator < 100
        if is_round and fits(even, 0) and fits(even, ROUNDS):
            return [even] * len(groups)
    for rounds in 0, 70:  # the first is a quick way to decline
        most = {}
        for kind, group in samples.items():
            group.context.search.tick()
            most[kind] = infimum(group.context.facts, quantity(group), rounds)
        if (shares := shared_out(total, kinds, most, written, product=product)) is None:
            break
    return shares


def proofs_of(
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

"""Which variables and facts bear on each other, through a chain of shared variables."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from ...kernel.terms import Term
from ...terms.algebraic import is_algebraic, is_rational
from ...terms.formulas import variables_in
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from .context import Context

_T = TypeVar("_T", bound=Hashable)


def reached(start: Iterable[_T], links: Iterable[Iterable[_T]]) -> frozenset[_T]:
    """The start, and all that a chain of links joins to it."""
    found, left = set(start), [set(each) for each in links]
    while touching := [each for each in left if not found.isdisjoint(each)]:
        left = [each for each in left if found.isdisjoint(each)]
        found.update(*touching)
    return frozenset(found)


def groups_of(links: Iterable[Sequence[Term]]) -> dict[Term, frozenset[Term]]:
    """For each variable, those that a chain of links joins it to."""
    listed, groups = list(links), dict[Term, frozenset[Term]]()
    for link in listed:
        if link and link[0] not in groups:
            group = reached(link, listed)
            groups.update(dict.fromkeys(group, group))
    return groups


def linked(facts: Iterable[Term], terms: Sequence[Term]) -> list[Term]:
    """The facts that share an unknown with some terms, or with another such fact."""
    unknowns = {fact: unknowns_in(fact) for fact in facts}
    near = reached(unknowns_in(*terms), unknowns.values())
    return [fact for fact, own in unknowns.items() if not near.isdisjoint(own)]


def within(context: Context, variables: frozenset[Term]) -> Context:
    """With the facts that speak of these variables alone."""
    return context.only(f for f in context.facts if variables.issuperset(variables_in(f)))


def rational_facts(context: Context, goal: Term) -> list[Term]:
    """The comparisons of rational functions that are linked to the goal."""
    return linked(filter(is_rational, context.facts), [goal])


def algebraic_facts(context: Context, goal: Term) -> list[Term]:
    """The comparisons of algebraic functions in the goal's unknowns alone."""
    comparisons = context.only(filter(is_comparison, context.facts))
    own = within(comparisons, frozenset(unknowns_in(goal)))
    return list(filter(is_algebraic, own.facts))

"""Sequences that are given by a recurrence, in the facts or in their definition."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, lam, make, subterms
from ...terms.literals import is_universal
from ...terms.parts import spine, swap, unknowns_in
from ..core.context import Context
from ..sums.reals import as_reals
from .consequences import Proved, consequences
from .instances import linked_arguments, universals


class Recurrence(NamedTuple):
    """A term of a sequence. It depends on the `order` terms before its `counter`, where its other
    arguments may differ: `varying` has their variables."""

    term: Term
    counter: Term
    order: int
    varying: list[Term]


def natural(term: Term) -> Term:
    return make("and", make("whole", term), make("le", ZERO, term))


def _linked(term: Term, orders: dict[tuple[object, int], int]) -> list[tuple[Term, int]]:
    """The arguments that a recurrence changes, each with how far back it looks."""
    if term.op == "recursion":
        return [(each, 1) for each in term.args[:-2]]
    head, arguments = spine(term)
    return [(each, orders[head, n]) for n, each in enumerate(arguments) if (head, n) in orders]


def recurrences(context: Context, goal: Term) -> list[Recurrence]:
    terms = [t for t in subterms(goal) if t.op in ("app", "recursion") and not t.loose]
    facts = filter(is_universal, context.facts) if terms else ()
    orders = {at: order for fact in facts for at, order in linked_arguments(fact).items()}
    found = []
    for term in [each for each in reversed(terms) if each.type == REAL]:
        if linked := _linked(term, orders):
            (count, order), others = linked[0], [each for each, _ in linked[1:]]
            for index in [x for x in unknowns_in(count) if make("whole", x) in context.facts]:
                varying = [x for x in unknowns_in(*others) if x is not index]
                found.append(Recurrence(term, index, order, varying))
    return found


def by_unfolding(context: Context, goal: Term) -> Step | None:
    """Take each recurrence once, at the goal's own terms, and go on as for real numbers.

    Left to their triggers, recurrences in two arguments bring in terms without end.
    """
    terms = {each.term: None for each in recurrences(context, goal)}
    arguments = [each for term in terms for each in spine(term)[1]]
    before = [each.args[0] for each in arguments if each.op == "add" and each.args[1] is ONE]
    values = list(dict.fromkeys([*before, *arguments]))
    drawn: Proved = {}
    for fact in filter(universals, context.facts):
        drawn |= consequences(context, fact, values)
    steps = [f for f in drawn if f.op in ("eq", "le") and f.args[0] in terms]
    reached = _calls(goal, *steps)
    found = {fact: step for fact, step in drawn.items() if _calls(fact) <= reached}
    plain = context.only(fact for fact in [*context.facts, *found] if not universals(fact))
    return context.conclude(goal, as_reals(plain, goal, context.effort), *found.values())


def _calls(*formulas: Term) -> set[Term]:
    return {each for each in subterms(*formulas) if each.op == "app"}


def invariants(context: Context, goal: Term) -> Iterator[Term]:
    """What may hold of a sequence at every index: bounds, and an order in its other argument."""
    for term, index, order, varying in recurrences(context, goal):
        whole = [x for x in varying if make("whole", x) in context.facts]
        if order > 1 or varying != whole or whole[1:]:
            continue
        guesses = [make("le", ZERO, term)]
        for x in whole:
            guesses += [make("le", term, ONE), make("le", swap(term, x, make("add", x, ONE)), term)]
        for guess in guesses:
            closed = [make("forall", lam(x, make("implies", natural(x), guess))) for x in whole]
            yield lam(index, closed[0] if closed else guess)

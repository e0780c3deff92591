"""Choosing, by the shape of a goal, the few lemmas that may prove it. No solver is loaded here."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...files.paths import TOPICS
from ...kernel.terms import Term
from ...language.catalogue import catalogue
from ...language.index import Card
from ...terms.path_index import fold_paths, paths
from ..core.job import Cited
from .matching import about, fitting, shape_of

if TYPE_CHECKING:
    from ...language.plan import Lemma

_MAX_CANDIDATES = 24
_LEAST_LIKENESS = 0.5


def is_switched_off() -> bool:
    """For measuring what the methods prove without these lemmas."""
    return TOPICS.name in os.environ.get("METRICFAIR_WITHOUT", "").split(",")


@lru_cache(maxsize=1024)
def _cited(name: str) -> Cited:
    return Cited(name, catalogue().cards[name].statement)


def concluding(goal: Term) -> list[Cited]:
    """The probability lemmas whose conclusion may be the goal."""
    return list(map(_cited, catalogue().by_conclusion.within(paths(goal))[:_MAX_CANDIDATES]))


def on_folds_of(*formulas: Term) -> list[Cited]:
    """Those whose conclusion may speak of no fold but these formulas'."""
    return list(map(_cited, catalogue().by_folds.within(fold_paths(*formulas))[:_MAX_CANDIDATES]))


class Suggestion(NamedTuple):
    """A lemma for a goal. Its assumptions have not been looked at."""

    name: str
    statement: Term
    needs: str | None  # the file to import, unless the lemma was among those given
    fit: Literal["concludes", "same folds", "alike"]
    values: tuple[Term, ...]  # core terms for its variables, unless it is only alike


def _likeness(
    goal: Term, conclusions: Iterable[Iterable[int]], folds: Iterable[Iterable[int]]
) -> float:
    """The greatest share of their paths that a conclusion and the goal have in common."""
    pairs = [(paths(goal), each) for each in conclusions]
    pairs += [(fold_paths(goal), each) for each in folds]
    shares = (len(a.intersection(b)) / max(len(a.union(b)), 1) for a, b in pairs)
    return sum(sorted(shares)[-2:]) / (2 if fold_paths(goal) else 1)


def _card_likeness(goal: Term, card: Card) -> float:
    return _likeness(goal, card.conclusions, card.folds)


def _lemma_likeness(goal: Term, lemma: Lemma) -> float:
    conclusions = shape_of(lemma.statement).conclusions
    return _likeness(goal, map(paths, conclusions), map(fold_paths, conclusions))


def suggestions(
    goal: Term, facts: Sequence[Term] = (), in_scope: Iterable[Lemma] = (), most: int = 3
) -> list[Suggestion]:
    """The lemmas, of those `in_scope` and those on probability, that best fit a core literal."""
    own = {each.name: each for each in in_scope}
    cards = {} if is_switched_off() else catalogue().cards
    likeness = {name: _card_likeness(goal, card) for name, card in cards.items()}
    likeness |= {name: _lemma_likeness(goal, lemma) for name, lemma in own.items()}

    def found() -> Iterator[Suggestion]:
        for name in sorted(likeness, key=lambda each: -likeness[each])[:_MAX_CANDIDATES]:
            statement = own[name].statement if name in own else _cited(name).statement
            needs, shape = None if name in own else TOPICS.name, shape_of(statement)
            if (values := next(fitting(shape, (), goal, facts), None)) is not None:
                yield Suggestion(name, statement, needs, "concludes", tuple(values))
            elif (values := next(about(shape, goal, facts), None)) is not None:
                yield Suggestion(name, statement, needs, "same folds", tuple(values))
            elif likeness[name] >= _LEAST_LIKENESS:
                yield Suggestion(name, statement, needs, "alike", ())

    return sorted(found(), key=lambda each: each.fit != "concludes")[:most]

"""The few facts that a step of a long proof is likely to need.

A step that is stated with every fact above it makes a proof's cost quadratic. So it is first tried
with the latest facts, those lately used, and those that share its rarest terms. No verdict rests
on the choice: what follows from some of the facts follows from all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice

from ..kernel.terms import Term
from ..language.plan import Fact, Premises
from ..terms.named import variable_names

FEW = 20  # facts or variables in scope, past which a proof is long
SIZES = (2, 6, 24)  # of the steps that are chosen, at each try
_MIN_ASSUMED = 6
_CURVES = ("exp", "log", "sqrt", "tanh", "sinh", "cosh")
_MAX_TERMS = 64  # of a formula, from the outside in
_DECAY = 0.3  # of the weight of a term, if it is shared with a chosen fact and not with the step


@lru_cache(maxsize=4096)
def _terms(formula: Term) -> tuple[Term, ...]:
    found, seen = [formula], {formula}
    for term in islice(found, _MAX_TERMS):
        fresh = [each for each in dict.fromkeys(term.args) if each not in seen]
        found += [] if term.op == "definition" else fresh
        seen.update(fresh)
    return tuple(found)


def _keys(formula: Term) -> list[Hashable]:
    names = variable_names(formula)
    return [*_terms(formula), *(sorted(names) if len(names) <= _MAX_TERMS else ())]


def _curves(formula: Term) -> set[Term]:
    return {each for each in _terms(formula) if each.op in _CURVES}


def without_other_curves(scope: Premises, goal: Term, needed: Collection[Fact]) -> Premises:
    """Less the steps with an `exp` or the like that the goal lacks, as each slows a search much."""
    own = _curves(goal)
    kept = [f for f in scope.facts if f.supposed or f in needed or _curves(f.formula) <= own]
    return scope._replace(facts=tuple(kept))


class _FactStack:
    """Facts of one kind, in order, and under each of their terms."""

    def __init__(self) -> None:
        self.facts: list[Fact] = []
        self._having: defaultdict[Hashable, list[Fact]] = defaultdict(list)

    def push(self, fact: Fact) -> None:
        self.facts.append(fact)
        for key in _keys(fact.formula):
            self._having[key].append(fact)

    def pop(self) -> None:
        for key in _keys(self.facts.pop().formula):
            self._having[key].pop()

    def nearest(self, formulas: Sequence[Term], size: int) -> list[Fact]:
        """The latest, then each time the one that shares most with what is at hand."""
        if len(self.facts) <= size:
            return self.facts
        chosen, seen = self.facts[-1 - size // 6 :], set[Hashable]()
        scores = defaultdict[Fact, float](float)

        def weigh(formula: Term, weight: float) -> None:
            for key in _keys(formula):
                having = self._having.get(key, []) if key not in seen else []
                seen.add(key)
                for fact in dict.fromkeys([*having[: -size - 1 : -1], *having[:2]]):
                    scores[fact] += weight / len(having)

        for formula in formulas:
            weigh(formula, 1)
        while len(chosen) < size and (others := [f for f in scores if f not in chosen]):
            chosen.append(max(others, key=scores.__getitem__))
            weigh(chosen[-1].formula, _DECAY)
        return chosen


class Nearby:
    """Follows the scope through a proof. Assumptions, firm steps and doubtful steps are chosen
    apart, so that none crowd out the others."""

    def __init__(self, in_doubt: Callable[[Fact], bool]) -> None:
        self._in_doubt = in_doubt
        self._assumed, self._firm, self._doubtful = _FactStack(), _FactStack(), _FactStack()
        self._facts: tuple[Fact, ...] = ()
        self._places: dict[Fact, tuple[int, _FactStack]] = {}
        self._used: dict[Fact, None] = {}  # the latest last
        self._declarations: tuple[Term, ...] = ()
        self._declared: dict[str, int] = {}

    def note_used(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self._used[fact] = self._used.pop(fact, None)

    def _enter(self, scope: Premises) -> None:
        shared = min(len(self._facts), len(scope.facts))
        while self._facts[:shared] != scope.facts[:shared]:
            shared -= 1
        for fact in reversed(self._facts[shared:]):
            self._places.pop(fact)[1].pop()
        for fact in scope.facts[shared:]:
            derived = self._doubtful if self._in_doubt(fact) else self._firm
            stack = self._assumed if fact.supposed else derived
            self._places[fact] = len(self._places), stack
            stack.push(fact)
        if scope.declarations != self._declarations:
            self._declared = {d.args[0].data[0]: n for n, d in enumerate(scope.declarations)}
        self._declarations, self._facts = scope

    def select(
        self, scope: Premises, terms: Sequence[Term], needed: Iterable[Fact], size: int
    ) -> Premises:
        """The part of a scope that is near some terms. It has those `needed` that are in scope."""
        self._enter(scope)
        facts = [each for each in needed if each in self._places]
        near = [*terms, *[each.formula for each in facts[:size]]]
        facts += [*self._firm.nearest(near, size), *self._doubtful.nearest(near, size)]
        facts += self._assumed.nearest(near, max(size, _MIN_ASSUMED))
        facts += [each for each in islice(reversed(self._used), size) if each in self._places]
        chosen = sorted(set(facts), key=lambda each: self._places[each][0])
        return Premises(self._declaring([*terms, *[f.formula for f in chosen]]), tuple(chosen))

    def _declaring(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        """The declarations of their variables, and of the variables in those sorts."""
        if len(self._declarations) <= FEW:
            return self._declarations
        pending, found = list(terms), set[int]()
        for name in chain.from_iterable(map(variable_names, pending)):
            if (position := self._declared.get(name)) is not None and position not in found:
                found.add(position)
                pending.append(self._declarations[position].args[1])
        return tuple(self._declarations[each] for each in sorted(found))

"""The heaviest minimal set of classifiers that makes one gate accept while some others reject."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ...kernel.terms import ONE, ZERO, Term
from ..proving.derivation import OutOfReach
from ..proving.distances import Value, distance_sum, larger
from ..proving.gates import parts
from ..proving.side_conditions import Proof


class Way(NamedTuple):
    """A choice accepts by its test and its upper branch or, with no test, by its lower branch."""

    test: State | None
    branch: State

    @property
    def states(self) -> list[State]:
        return [self.test, self.branch] if self.test else [self.branch]


@dataclass(eq=False)
class State:
    """`value` is None if it cannot arise, and otherwise the nested `max` of the `heaviest` ways."""

    term: Term
    rejecting: list[Term]
    value: Value | None = None
    inner: dict[State, None] = field(default_factory=dict)  # those that it was worked out from
    weights: dict[Way, Value] = field(default_factory=dict)  # of the ways that can arise
    heaviest: list[Way] = field(default_factory=list)

    @property
    def distance(self) -> Term:
        assert self.value is not None
        return self.value.term


class Forcing:
    """For nested choices that no leaf can lower."""

    def __init__(self, proof: Proof, leaves: Mapping[Term, Value]) -> None:
        self.proof, self.leaves = proof, leaves
        self._truths: dict[tuple[Term, bool], bool] = {}
        self._states: dict[tuple[Term, frozenset[Term]], State] = {}

    def inputs(self, term: Term) -> tuple[Term, ...]:
        return () if term in self.leaves else parts(term)

    def _accepts(self, term: Term, everyone: bool) -> bool:
        """Its outcome when every leaf accepts, or none does."""
        if (term, everyone) not in self._truths:
            truth = term is ONE or (everyone and term is not ZERO)
            if found := self.inputs(term):
                truth = self._accepts(found[2 - self._accepts(found[0], everyone)], everyone)
            self._truths[term, everyone] = truth
        return self._truths[term, everyone]

    def sure(self, term: Term) -> bool:
        return self._accepts(term, False)

    def possible(self, term: Term) -> bool:
        return self._accepts(term, True)

    def state(self, term: Term, rejecting: Sequence[Term] = ()) -> State:
        possible = [each for each in dict.fromkeys(rejecting) if self.possible(each)]
        key = term, frozenset(possible)
        if key not in self._states:
            self.proof.resources.tick()
            self._weigh(self._states.setdefault(key, State(term, possible)))
        return self._states[key]

    def _weigh(self, state: State) -> None:
        term = state.term
        if term is ZERO or term in state.rejecting or any(map(self.sure, state.rejecting)):
            return
        if not self.inputs(term):
            state.value = Value(ZERO) if term is ONE else self.leaves[term]
            return
        for way in dict.fromkeys(self._ways(state)):
            values = [each.value for each in way.states if each.value]
            if len(values) < len(way.states):
                continue
            state.weights[way] = weight = distance_sum(*values) if way.test else values[0]
            before = state.value
            state.value = larger(self.proof, before, weight) if before else weight
            if not before or state.distance is not before.term:
                state.heaviest = [way] if state.distance is weight.term else [*state.heaviest, way]

    def _ways(self, state: State) -> Iterator[Way]:
        def consult(term: Term, rejecting: list[Term]) -> State:
            state.inner[found := self.state(term, rejecting)] = None
            return found

        p, yes, no = parts(state.term)
        others = [self.inputs(each) for each in state.rejecting]
        if () in others:
            raise OutOfReach("it is not built from AND and OR alone")
        lower = [each[2] for each in others]
        # A minimal set has the test only if the lower branch would not do.
        spare = [] if yes is ONE else lower if self.sure(p) else [no]
        places = [[at for at in (0, 1) if each[at] is not (p, yes)[at]] for each in others]
        for split in () if self.sure(no) else product(*places):
            tests, upper = [
                [each[at] for each, s in zip(others, split, strict=True) if s == at]
                for at in (0, 1)
            ]
            if (test := consult(p, tests)).value:
                yield Way(test, consult(yes, [*upper, *spare]))
        if self.sure(no) or not self.sure(p):
            yield Way(None, consult(no, lower))

"""A composition stated with each shared draw at the smallest part that holds all its uses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...kernel.terms import Term
from ..model.pipeline import Formula
from ..proving.derivation import OutOfReach
from ..proving.problem import MAX_UNFOLDED, TOO_MANY_DRAWS, PipelineProblem, drawn, gate_of
from .parts import MAX_INPUTS


class _Stated(NamedTuple):
    term: Term
    shared: Counter[str]  # the uses in it of names that are also used outside it


class _LocalDraws(PipelineProblem):
    """The work doubles only with draws that overlap. It has the setting of the problem given."""

    def __init__(self, problem: PipelineProblem) -> None:
        super().__init__(problem.pipeline, 0)
        self.setting = problem.setting

    def _body(self, leaves: Mapping[str, Term]) -> Term:
        def closed(term: Term, parts: Sequence[_Stated]) -> _Stated:
            shared = sum([each.shared for each in parts], Counter[str]())
            if len(shared) > MAX_INPUTS:
                raise OutOfReach(TOO_MANY_DRAWS)
            for name in [name for name in reversed(shared) if shared[name] == self.uses[name]]:
                term = drawn(leaves[name], term)
                del shared[name]
            return _Stated(term, shared)

        def joined(formula: Formula, parts: Sequence[_Stated]) -> _Stated:
            return closed(gate_of(formula, [each.term for each in parts], MAX_UNFOLDED), parts)

        def stated(formula: Formula) -> _Stated:
            if formula.op == "name":
                name = formula.name
                return _Stated(leaves[name], Counter([name] if self.uses[name] > 1 else []))
            parts = [stated(each) for each in formula.args]
            if formula.op in ("and", "or", "xor") and any(each.shared for each in parts):
                parts = [joined(formula, group) for group in _linked(parts)]
                if apart := [each for each in parts if not each.shared]:
                    parts = [*[each for each in parts if each.shared], joined(formula, apart)]
            return joined(formula, parts)

        return stated(self.pipeline.formula).term


def with_local_draws(problem: PipelineProblem) -> PipelineProblem:
    return _LocalDraws(problem) if problem.repeated else problem


def _linked(parts: Sequence[_Stated]) -> list[list[_Stated]]:
    """In groups that have no name in common."""
    groups: list[tuple[set[str], list[_Stated]]] = []
    for part in parts:
        met = [group for group in groups if not group[0].isdisjoint(part.shared)]
        groups = [group for group in groups if group[0].isdisjoint(part.shared)]
        names = set(part.shared).union(*[group[0] for group in met])
        groups.append((names, [*[each for group in met for each in group[1]], part]))
    return [members for _, members in groups]

"""A probability of acceptance, split into gates whose inputs share no classifier."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from ...kernel.polynomials import Ring
from ...kernel.terms import Term, substitute, var
from ..proving.derivation import OutOfReach
from ..proving.gates import choose, parts
from ..proving.problem import PipelineProblem

MAX_INPUTS = 8  # of one gate


@dataclass(eq=False)
class Part:
    """A classifier with this `name`, or else `gate`, a term in a slot for each of the `inputs`."""

    chances: tuple[Term, ...]  # at u and at v
    name: str = ""
    gate: Term | None = None
    inputs: Sequence[Part] = ()


def slot(index: int) -> Term:
    return var(f"p{index}")


def filled(gate: Term, values: Sequence[Term]) -> Term:
    return substitute(gate, {slot(index): each for index, each in enumerate(values)})


@cache
def coefficients(gate: Term, order: tuple[int, ...]) -> dict[tuple[bool, ...], int]:
    """The gate as a polynomial. A monomial says which of the inputs, in this order, it has."""
    ring = Ring()
    polynomial = ring.polynomial(gate)
    atoms = [ring.atom(slot(index)) for index in order]
    return {tuple([a in monomial for a in atoms]): int(c) for monomial, c in polynomial.items()}


def _modules(root: Term) -> list[Term]:
    """The choices whose subterms occur nowhere else, from the inside out.

    Those are the ones whose subterms a depth-first walk meets only while it is inside them.
    """
    clock, first, last, left = count(), dict[Term, int](), dict[Term, int](), dict[Term, int]()

    def visit(term: Term) -> None:
        last[term] = next(clock)
        if term not in first:
            first[term] = last[term]
            for each in parts(term):
                if each.mask:
                    visit(each)
            left[term] = next(clock)

    visit(root)
    spans, found = dict[Term, list[int]](), []
    for term, end in left.items():
        below = [time for each in parts(term) if each.mask for time in spans[each]]
        if below and first[term] < min(below) and max(below) < end:
            found.append(term)
        spans[term] = [min([first[term], *below]), max([last[term], *below])]
    return found


def split(problem: PipelineProblem) -> list[Part]:
    """Each part comes after its inputs. The last is the whole, and is a gate."""
    found = {pair[0]: Part(pair, name) for name, pair in problem.pairs.items()}

    def gate_at(module: Term) -> Part:
        inputs: list[Part] = []

        @cache
        def abstracted(term: Term) -> Term:
            if term in found:
                inputs.append(found[term])
                return slot(len(inputs) - 1)
            return choose(*map(abstracted, parts(term))) if parts(term) else term

        gate = abstracted(module)
        if len(inputs) > MAX_INPUTS:
            raise OutOfReach(f"one gate has {len(inputs):,} inputs and cannot be split")
        chances = [filled(gate, [each.chances[at] for each in inputs]) for at in (0, 1)]
        return Part(tuple(chances), gate=gate, inputs=inputs)

    for module in _modules(problem.u):
        # A gate of one input, such as NOT, is left to the gate above it.
        if module is not problem.u and len((part := gate_at(module)).inputs) > 1:
            found[module] = part
    return [*found.values(), gate_at(problem.u)]

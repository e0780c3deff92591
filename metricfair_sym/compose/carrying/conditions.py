"""The conditions of a notion as rational half-planes, a little wider or a little narrower."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...kernel.intervals import Enclosures
from ...kernel.logic import negate
from ...kernel.terms import ONE, ZERO, Term, make, num
from ...notions import Notion
from ...tactics.steps import rule
from ..proving.derivation import OutOfReach
from ..proving.gates import negation
from ..proving.identities import normal
from ..proving.side_conditions import Proof
from .geometry import Line, rounded, whole
from .half_planes import half_plane

_MAX_EXPONENT = 2000  # decimal, of a number that is written out as a fraction
_GUARD_DIGITS = 30


def enclosed(proof: Proof, term: Term, digits: int) -> tuple[Fraction, Fraction]:
    """Rational bounds on a constant that is not negative. They are equal if it is rational."""
    low, high = Enclosures(digits + _GUARD_DIGITS, {}).of(term)
    if high and abs(high.adjusted()) > _MAX_EXPONENT:
        raise OutOfReach("its distances are too large or too small for rational polygons")
    value = normal(proof, term)
    if value.op == "num":
        return Fraction(value.data), Fraction(value.data)
    base = int(term.op == "exp")  # the digits of a factor count from 1
    return (
        base + rounded(max(Fraction(low) - base, Fraction(0)), digits, up=False),
        base + rounded(Fraction(high) - base, digits, up=True),
    )


class Condition:
    """`x <= slope*y + offset` for each side of a notion, with rational bounds on both constants."""

    def __init__(
        self, proof: Proof, notion: Notion, distance: Term, delta: Term | None, digits: int
    ) -> None:
        self.notion, self.distance = notion, distance
        self.slope = ONE if notion.on_gaps else make("exp", distance)
        self.offset = distance if notion.on_gaps else delta
        self.slopes = enclosed(proof, self.slope, digits)
        self.offsets = enclosed(proof, self.offset or ZERO, digits)
        self.exact = self.slopes[0] == self.slopes[1] and self.offsets[0] == self.offsets[1]

    def lines(self, *, wide: bool) -> list[Line]:
        """`u <= k*v + c`, and `1 - v <= k*(1 - u) + c` if it is two-sided."""
        k, c = self.slopes[wide], self.offsets[wide]
        return self.notion.sides(whole(-1, k, c), whole(-k, 1, k + c - 1))

    def _stated(self, side: int, u: Term, v: Term) -> tuple[Term, Term]:
        """The condition as the library writes it, and its `y`."""
        x, y = (negation(v), negation(u)) if side else (u, v)
        scaled = make("mul", self.slope, y)
        return make("le", x, make("add", scaled, self.offset) if self.offset else scaled), y

    def link(self, proof: Proof, side: int, u: Term, v: Term, *, wide: bool) -> None:
        """Establish the wide half-plane from the condition, or that from the narrow half-plane."""
        line, (stated, y) = self.lines(wide=wide)[side], self._stated(side, u, v)
        constants = (self.slope, self.slopes[wide]), (self.offset or ZERO, self.offsets[wide])
        slope, offset = [make("le", *[a, num(b)][:: 1 if wide else -1]) for a, b in constants]
        plane = half_plane(line, u, v)
        goal, facts = (
            (plane, [negate(plane), stated]) if wide else (stated, [plane, negate(stated)])
        )
        facts += [slope, make("le", ZERO, y), offset]
        scale = num(line[1] if side else -line[0])
        summands = [(ONE, ONE, [0]), *[(scale, ONE, each) for each in ([1], [2, 3], [4])]]
        _conclude(proof, goal, facts, summands)


def link_bound(proof: Proof, goal: Term, given: Term, weights: Sequence[int]) -> None:
    """Establish a comparison from another spelling of it. `weights` make the two cancel."""
    summands = [(num(weight), ONE, [at]) for at, weight in enumerate(weights)]
    _conclude(proof, goal, [negate(goal), given], summands)


def _conclude(
    proof: Proof, goal: Term, facts: list[Term], summands: list[tuple[Term, Term, list[int]]]
) -> None:
    for each in facts:
        if each is not negate(goal):
            proof.need(each)
    proof.add(rule("arithmetic", facts, summands), goal)

"""The bound, or the least delta, read off the polygon of the whole."""

from __future__ import annotations

from fractions import Fraction
from itertools import compress
from math import inf, prod

from ...kernel.terms import ZERO, Term, make, num
from ..model.result import Case, Composition, Pairs
from ..proving.derivation import OutOfReach
from ..proving.problem import PipelineProblem
from ..tightness.witnesses import attained, delta_attained
from .certificate import certified
from .conditions import enclosed
from .draws import with_local_draws
from .geometry import Pair, rounded
from .parts import Part, coefficients, split
from .reach import Reach, simplest

AGREEMENT = Fraction(1, 10**6)  # between a bound and its witness, as a share of the bound
_DIGITS = 12, 40  # of the polygons: the second is for a bound that is small beside the rounding
_SHOWN_DIGITS = 9
_FEW_INPUTS = 4


def _chances(parts: list[Part], witness: dict[str, Pair]) -> Pair:
    """The exact probabilities of the whole."""
    values: dict[Part, Pair] = {}
    for part in parts:
        if part.name:
            values[part] = witness[part.name]
            continue
        polynomial = coefficients(part.gate, tuple(range(len(part.inputs)))).items()
        u, v = [
            Fraction(
                sum(
                    c * prod(values[x][at] for x in compress(part.inputs, m)) for m, c in polynomial
                )
            )
            for at in (0, 1)
        ]
        values[part] = u, v
    return values[parts[-1]]


class Carried:
    """The worst corner of the whole's polygon, and the witness beside it.

    A score is a gap, a ratio, or the delta that a pair needs at the pipeline's `at`. `outer` is the
    score of the corner, and `inner` that of the witness.
    """

    def __init__(self, problem: PipelineProblem, parts: list[Part], digits: int) -> None:
        self.problem, self.reach = problem, Reach(problem, parts, digits)
        self._proof = problem.setting.proof()
        self.on_ratios = not problem.notion.on_gaps and problem.target is None
        factors = enclosed(self._proof, make("exp", problem.target or ZERO), 2 * digits)
        polygon, origins, exact = self.reach.whole
        scores = [max(self._scores(each, factors[0])) for each in polygon.chain]
        self.outer = max(scores)
        least = self.outer
        if not exact and least != inf:
            least -= (least - self.on_ratios) / self.reach.resolution
        worst = [at for at, score in enumerate(scores) if score >= least]
        corner = min(worst, key=lambda at: origins[at].moving.bit_count())
        tied = simplest([origins[at] for at in worst]).tied
        self.depends_on = [name for at, name in enumerate(problem.names) if tied >> at & 1]
        witness = self.reach.witness(corner)
        reached = self._scores(_chances(parts, witness), factors[1])
        self.inner = max(reached)
        # Rejection is the likelier at v, and a witness has the larger chance first.
        turn = -1 if reached.index(self.inner) else 1
        self.pairs: Pairs = {
            name: (num(pair[::turn][0]), num(pair[::turn][1])) for name, pair in witness.items()
        }

    def _scores(self, pair: Pair, factor: Fraction) -> list[Fraction | float]:
        sides = self.problem.notion.sides(pair, (1 - pair[1], 1 - pair[0]))
        if self.on_ratios:
            return [x / y if y else inf if x else Fraction(1) for x, y in sides]
        return [max(x - factor * y, Fraction(0)) for x, y in sides]

    def _written(self, score: Fraction | float, *, up: bool) -> Term:
        exact = num(Fraction(score))
        if self.on_ratios:
            exact = ZERO if score == 1 else make("log", exact)
        if self.inner == self.outer:
            return exact
        return num(rounded(enclosed(self._proof, exact, _DIGITS[-1])[up], _SHOWN_DIGITS, up=up))

    @property
    def agrees(self) -> bool:
        if self.inner == self.outer or self.outer == inf:
            return self.inner == self.outer
        low, high = self._written(self.inner, up=False), self._written(self.outer, up=True)
        return bool(high.data - low.data <= AGREEMENT * low.data)

    def record(self, result: Composition) -> None:
        """Certify the bound and then the witness, and put each in the result as it is accepted."""
        problem = self.problem
        if self.outer == inf:
            raise OutOfReach("no probabilities were found at which the ratio is infinite")
        high, low = self._written(self.outer, up=True), self._written(self.inner, up=False)
        distance, delta = (problem.target, high) if problem.target else (high, None)
        result.theorems = [certified(self.reach, distance, delta)]
        result.distance, result.delta_term = distance, delta
        result.outline = [(x / w, y / w) for x, y, w in self.reach.whole.polygon.corners]
        result.found_by, result.depends_on = "polygons", self.depends_on
        if not self.agrees:
            raise OutOfReach("no probabilities were found that come close to the bound")
        cases = [Case(low, self.pairs)]
        result.theorems.append(
            delta_attained(problem, distance, low, cases)
            if delta
            else attained(problem, low, cases)
        )
        result.cases, result.tight = cases, low is high
        result.attained = None if result.tight else low


def splits_finely(problem: PipelineProblem) -> bool:
    """Whether the distances are numbers, and no gate that cannot be split has many inputs."""
    if problem.setting.symbols:
        return False
    try:
        return all(len(each.inputs) <= _FEW_INPUTS for each in split(with_local_draws(problem)))
    except OutOfReach:
        return False


def carried(problem: PipelineProblem) -> Carried:
    """With more digits, if the bound and the witness do not agree."""
    parts = split(problem)
    for digits in _DIGITS:
        if (found := Carried(problem, parts, digits)).agrees:
            break
    return found

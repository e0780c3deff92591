"""Comparisons in one unknown, decided completely.

The line is bisected until, on each piece, all irreducible factors but one have a sign that their
coefficients show. The last has a root there, perhaps irrational, and is split on by its sign.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import count, pairwise

from ...kernel.polynomials import Polynomial, Ring, combine, constant
from ...kernel.rules import Step
from ...kernel.terms import Number
from ...tactics.arithmetic import Row, Summand, refutation
from ...terms.factoring import factored
from ...terms.polynomials import direction, magnitude, product, scaled
from .cases import by_sign, split
from .cones import Cone, one, sign_of

_MAX_DEPTH = 400


class Line:
    """Refutes rows in one unknown, by isolating the real roots of their factors."""

    def __init__(
        self, ring: Ring, atom: int, rows: Sequence[Row], tick: Callable[[], None]
    ) -> None:
        self.ring, self.atom, self.tick = ring, atom, tick
        self.rows = [(row, *factored(row.polynomial)) for row in rows]
        self.factors = {direction(f): f for _, _, factors in self.rows for f, _ in factors}

    def refute(self) -> Step | None:
        return self._bisect(Cone([self.atom], (one(self.ring),) * 2), None, None, {}, 0)

    def _middle(self, low: Number | None, high: Number | None) -> Number:
        """A point between the ends that is no root."""
        point: Number
        for n in count(2):
            if low is not None and high is not None:
                point = low + Fraction(high - low, n)
            elif low is not None:
                point = low + (n - 1) * (1 + magnitude(low))
            else:
                point = Fraction(2 - n) if high is None else high - (n - 1) * (1 + magnitude(high))
            values = [sum(c * point ** len(m) for m, c in f.items()) for f in self.factors.values()]
            if all(values):
                break
        return point

    def _bisect(
        self,
        cone: Cone,
        low: Number | None,
        high: Number | None,
        signs: Mapping[object, Row],
        depth: int,
    ) -> Step | None:
        middle = self._middle(low, high)
        return split(
            self.ring,
            combine([(1, {(self.atom,): 1}), (-1, constant(middle))]),
            lambda row: self._piece(cone.replaced(0, row), middle, high, signs, depth + 1),
            lambda row: self._piece(cone.replaced(1, row), low, middle, signs, depth + 1),
        )

    def _piece(
        self,
        cone: Cone,
        low: Number | None,
        high: Number | None,
        known: Mapping[object, Row],
        depth: int,
    ) -> Step | None:
        self.tick()
        forms = {key: cone.form(f) for key, f in self.factors.items() if key not in known}
        signs = dict(known)
        for key in [key for key, (form, _) in forms.items() if sign_of(form)]:
            signs[key] = cone.signed(self.factors[key], *forms.pop(key))
        if conflict := self._conflict(signs):
            return refutation(self.ring, conflict)
        for key, (form, _) in forms.items():
            if step := self._at_root(key, signs):
                return step
            changes = sum(form[a] * form[b] < 0 for a, b in pairwise(sorted(form)))
            if len(forms) == 1 and changes == 1:
                return None  # by Descartes' rule, the factor takes each sign here
        return self._bisect(cone, low, high, signs, depth) if forms and depth < _MAX_DEPTH else None

    def _at_root(self, key: object, signs: Mapping[object, Row]) -> Step | None:
        factor = self.factors[key]
        cases = (factor, "lt"), (scaled(factor, -1), "lt"), (factor, "eq")
        if not all(self._conflict({**signs, key: Row(self.ring, *case)}) for case in cases):
            return None
        return by_sign(
            self.ring,
            factor,
            lambda row: refutation(self.ring, self._conflict({**signs, key: row})),
        )

    def _conflict(self, signs: Mapping[object, Row]) -> list[Summand]:
        """A row that the signs of its factors contradict."""
        for row, size, factors in self.rows:
            listed: list[Polynomial] = [f for f, power in factors for _ in range(power)]
            found = [signs.get(direction(f)) for f in listed]
            known = [each for each in found if each]
            for place, each in enumerate(found):
                if each and each.relation == "eq" and row.relation == "lt":
                    rest = product(listed[:place] + listed[place + 1 :])
                    return [Summand(1, (row,)), Summand(-size, (each,), rest)]
            if len(known) == len(listed) and all(each.relation == "lt" for each in known):
                flips = sum(each.polynomial != f for each, f in zip(known, listed, strict=True))
                weight = -size * (-1) ** flips
                if weight > 0 or row.relation == "eq":
                    return [Summand(Fraction(1, weight), (row,)), Summand(1, tuple(known))]
        return []

"""Subdividing the region of nonnegative coordinates until some forms conflict on each sector.

A sector is split by which of some coordinates is least, and that one is subtracted from the others:
the method of successive difference substitution (Yang, 2005). Sectors that differ only in the order
of their coordinates are one, so a symmetric claim has one case for each orbit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import NamedTuple

from .cones import Powers, WholeForm, has_strict_term, sign_of
from .conflicts import Addend, SignedForm, by_coefficients, by_multipliers, touching_point

_PIECE = 100  # terms, in a sector that counts as one more piece
_MAX_ROUNDS = 6
_OVERRUN = 3  # times the pieces allowed, within a round, which goes on while its sectors succeed
_PROGRAM = 3  # the cost of finding a multiplier, in sectors of that size


class Placement(NamedTuple):
    """A sector, with the places that its coordinates and its forms have in a larger problem."""

    sector: Sector
    coordinates: list[int]
    forms: list[int]


class Star(NamedTuple):
    """A split by the least of some coordinates, each divided by its weight.

    A tie goes to the one of higher rank. Each case has the differences as its coordinates.
    """

    weights: Mapping[int, int]
    ranks: Sequence[int]

    def is_strict(self, least: int, other: int) -> bool:
        return self.ranks[other] > self.ranks[least]


@dataclass(eq=False)
class Sector:
    """Forms that cannot all have their signs: by a `conflict`, or in each case of a `star`."""

    strict: tuple[bool, ...]
    forms: list[SignedForm]
    conflict: Sequence[Addend] = ()
    star: Star = field(default_factory=lambda: Star({}, ()))
    cases: dict[int, Placement] = field(default_factory=dict)

    @cached_property
    def size(self) -> int:
        """Terms times degree, here and in all the cases."""
        own = sum(len(each.form) * each.degree for each in self.forms)
        return own + sum(case.sector.size for case in self.cases.values())


def weighted(form: WholeForm, weights: Mapping[int, int]) -> WholeForm:
    """With a multiple of each coordinate put for it."""
    return {m: c * prod(w ** m[n] for n, w in weights.items()) for m, c in form.items()}


def _shifted(form: WholeForm, place: int, by: int) -> WholeForm:
    """With the sum of two coordinates put for the first, by Taylor shifts."""
    lines: defaultdict[Powers, dict[int, int]] = defaultdict(dict)
    for powers, c in form.items():
        start = list(powers)
        start[place], start[by] = 0, powers[by] + powers[place]
        lines[tuple(start)][powers[place]] = c
    found = {}
    for first, line in lines.items():
        left, moved = [line.get(n, 0) for n in range(max(line), -1, -1)], list(first)
        while left:
            left = list(accumulate(left))
            if c := left.pop():
                found[tuple(moved)] = c
            moved[place], moved[by] = moved[place] + 1, moved[by] - 1
    return found


def _is_impossible(signed: SignedForm, strict: Sequence[bool]) -> bool:
    sign = sign_of(signed.form)
    opposed = sign < 0 or (sign > 0 and signed.relation == "eq")
    return opposed and (signed.relation == "lt" or has_strict_term(signed.form, strict))


def _needed(forms: Sequence[SignedForm], strict: Sequence[bool]) -> list[int]:
    """One form that is impossible, or else those that may fail."""
    if impossible := [n for n, each in enumerate(forms) if _is_impossible(each, strict)]:
        return impossible[:1]
    signs = [sign_of(each.form) for each in forms]
    doubtful = [n for n, each in enumerate(forms) if each.relation == "eq" or signs[n] < 1]
    # A form with the wrong sign holds only on a face, where the first form may vanish too.
    return sorted({0, *doubtful}) if any(signs[n] for n in doubtful) else doubtful


def _places(forms: Sequence[SignedForm]) -> list[int]:
    columns = zip(*[powers for each in forms for powers in each.form], strict=True)
    return [n for n, column in enumerate(columns) if any(column)]


class Subdivision:
    """The search for sectors, within a number of pieces."""

    def __init__(self, pieces: int, tick: Callable[[], None]) -> None:
        self.pieces, self.floor, self.tick = pieces, -_OVERRUN * pieces, tick
        self.known: dict[object, Sector] = {}

    def plan(
        self,
        strict: Sequence[bool],
        forms: Sequence[SignedForm],
        unsorted: Sequence[int] = (),
        rounds: int = 0,
    ) -> Placement | None:
        """A round sorts the coordinates, of which some are yet `unsorted`."""
        self.tick()
        kept = _needed(forms, strict)

        def role(place: int) -> tuple[object, ...]:
            marks = [sum(hash((m[place], c)) for m, c in forms[n].form.items()) for n in kept]
            return strict[place], place in unsorted, marks

        order = sorted(range(len(strict)), key=role)
        sector = Sector(tuple(strict[n] for n in order), [forms[n].ordered(order) for n in kept])
        key = sector.strict, *[(frozenset(form.items()), sign) for form, sign in sector.forms]
        if key not in self.known:
            if not self._settle(sector, sorted(map(order.index, unsorted)), rounds):
                return None
            self.known[key] = sector
        return Placement(self.known[key], order, kept)

    def _settle(self, sector: Sector, unsorted: list[int], rounds: int) -> bool:
        strict, forms = sector.strict, sector.forms
        cost = 1 + sum(len(each.form) for each in forms) // _PIECE
        self.pieces -= cost
        if forms and _is_impossible(forms[0], strict):
            sector.conflict = by_coefficients(forms[0])
            return True
        if self.pieces <= (self.floor if unsorted[1:] else 0):
            return False
        for each in forms:
            if each.degree == 1 and not sign_of(each.form):  # no sector may lie on both its sides
                slopes = [(c, powers.index(1)) for powers, c in each.form.items()]
                (down, i), (up, j) = min(slopes), max(slopes)
                ranks = [int(n == i) for n in range(len(strict))]
                return self._split(sector, Star({i: up, j: -down}, ranks), [], rounds)
        weights = None
        if not unsorted[1:]:
            # Where every form has its sign at the centre, no subdivision makes one of them fail.
            centre = [(sum(each.form.values()), each.relation) for each in forms]
            if all(value == 0 if sign == "eq" else value > 0 for value, sign in centre):
                return False
            if rounds:
                self.pieces -= _PROGRAM * cost * (len(forms) - 1)
                sector.conflict = by_multipliers(forms, strict)
                if sector.conflict:
                    return True
            unsorted, rounds = _places(forms), rounds + 1
            if rounds == 1 and any(value for value, _ in centre):
                weights = touching_point(forms, unsorted)
        if rounds > _MAX_ROUNDS or len(unsorted) < 2:
            return False
        star = Star(weights or dict.fromkeys(unsorted, 1), strict)
        return self._split(sector, star, unsorted, rounds)

    def _split(self, sector: Sector, star: Star, unsorted: list[int], rounds: int) -> bool:
        sector.star = star
        scaled = [each._replace(form=weighted(each.form, star.weights)) for each in sector.forms]
        for least in star.weights:
            forms, strict = scaled, list(sector.strict)
            for other in [n for n in star.weights if n != least]:
                forms = [each._replace(form=_shifted(each.form, other, least)) for each in forms]
                strict[other] = star.is_strict(least, other)
            case = self.plan(strict, forms, [n for n in unsorted if n != least], rounds)
            if case is None:
                return False
            sector.cases[least] = case
        return True

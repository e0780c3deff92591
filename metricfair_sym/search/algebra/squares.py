"""Sums of squares times products of the facts, up to a given degree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, islice
from math import comb

from ...kernel.polynomials import Monomial, Polynomial, Ring
from ...kernel.rules import Step
from ...tactics.arithmetic import Row, Summand, refutation, relation_of
from ...terms.polynomials import UNIT, atoms_of, degree, product, quotient, scaled
from .cases import Refuter, by_sign, split
from .gram import GramBlock, vanishing_squares

_MAX_MONOMIALS = 130  # in one basis, before it is pruned
_MAX_PRODUCTS = 80


def _block(factors: tuple[Row, ...], monomials: Sequence[Monomial]) -> GramBlock:
    value = product(row.polynomial for row in factors)
    scale = max(abs(Fraction(c)) for c in value.values())
    return GramBlock(factors, scaled(value, 1 / scale), scale, [{m: 1} for m in monomials])


def _pruned(blocks: list[GramBlock], free: Sequence[GramBlock]) -> list[GramBlock]:
    """Without each monomial whose square nothing could cancel, as by the Newton polytope."""

    def terms(block: GramBlock, *parts: Polynomial) -> list[tuple[Monomial, int]]:
        shift = sum((next(iter(part)) for part in parts), ())
        return [(tuple(sorted(shift + m)), 1 if c > 0 else 2) for m, c in block.value.items()]

    while True:
        signs: defaultdict[Monomial, int] = defaultdict(int)
        signs.update((m, 3) for block in free for b in block.basis for m, _ in terms(block, b))
        for block in blocks:
            for a, b in combinations_with_replacement(block.basis, 2):
                for monomial, sign in terms(block, a, b):
                    signs[monomial] |= sign if a is b else 3
        smaller = [
            k._replace(basis=[b for b in k.basis if all(signs[m] == 3 for m, _ in terms(k, b, b))])
            for k in blocks
        ]
        if smaller == blocks:
            return blocks
        blocks = [block for block in smaller if block.basis]


class Squares:
    """Looks for a Positivstellensatz refutation of some rows, by semidefinite programming."""

    def __init__(self, ring: Ring, rows: Sequence[Row], afford: Callable[[int], bool]) -> None:
        self.ring, self.rows, self.afford = ring, rows, afford
        self.atoms = sorted({atom for row in rows for atom in atoms_of(row.polynomial)})
        self.homogeneous = all(len(set(map(len, row.polynomial))) == 1 for row in rows)
        self.equations = [row for row in rows if row.relation == "eq"]
        self.top = max(degree(row.polynomial) for row in rows)

    def _monomials(self, top: int) -> list[Monomial]:
        sizes = [top] if self.homogeneous else range(top + 1)
        return [m for n in sizes if n >= 0 for m in combinations_with_replacement(self.atoms, n)]

    def _idle(self, row: Row) -> bool:
        """Whether the row is a sum of terms that the signs of the unknowns make nonnegative."""
        polynomials = [each.polynomial for each in self.rows if len(each.polynomial) == 1]
        signed = {m[0] for p in polynomials for m, c in p.items() if len(m) == 1 and c > 0}
        if row.relation == "lt" and signed.isdisjoint(atoms_of(row.polynomial)):
            return False  # it may be all that says that an unknown is not zero
        return (len(row.polynomial) > 1 or degree(row.polynomial) > 1) and all(
            c > 0 and all(atom in signed or m.count(atom) % 2 == 0 for atom in m)
            for m, c in row.polynomial.items()
        )

    def _blocks(self, top: int) -> list[GramBlock]:
        inequalities = [r for r in self.rows if r.relation != "eq" and not self._idle(r)]
        leading = [max(row.polynomial, key=lambda m: (len(m), m[::-1])) for row in self.equations]
        choices = (
            (chosen, room)
            for size in range(5)
            for chosen in combinations(inequalities, size)
            if (room := top - sum(degree(row.polynomial) for row in chosen)) >= 0
            and not (self.homogeneous and room % 2)
        )
        blocks = []
        for chosen, room in islice(choices, _MAX_PRODUCTS):
            monomials = self._monomials(room // 2)
            reduced = [m for m in monomials if all(quotient(m, each) is None for each in leading)]
            blocks += [_block(chosen, reduced)] if reduced else []
        return blocks

    def refute(self, extra: int, otherwise: Refuter) -> Step | None:
        """With `extra` added to the degree. Cases in which a factor vanishes go to `otherwise`."""
        top = self.top + extra
        if comb(len(self.atoms) - self.homogeneous + top // 2, top // 2) > _MAX_MONOMIALS:
            return None
        free = [
            _block((row,), self._monomials(top - degree(row.polynomial))) for row in self.equations
        ]

        def worthwhile(blocks: Sequence[GramBlock]) -> bool:
            if not (any(block.factors for block in blocks) or (blocks and free)):
                return False
            sizes = [len(block.basis) for block in blocks]
            unknowns = sum(n * (n + 1) // 2 for n in sizes) + sum(len(b.basis) for b in free)
            return self.afford(
                30 + unknowns + unknowns**2 // 3000 + sum(n**4 for n in sizes) // 500
            )

        summands = vanishing_squares(_pruned(self._blocks(top), free), free, worthwhile)
        return self._conclude(summands, otherwise) if summands else None

    def _conclude(self, summands: list[Summand], otherwise: Refuter) -> Step | None:
        """The sum is zero, so one summand is: split on which of its factors vanishes."""

        def doubts(summand: Summand) -> list[Polynomial]:
            weak = [row.polynomial for row in summand.factors if row.relation == "le"]
            return [*weak, summand.multiplier] if summand.multiplier != UNIT else weak

        signed = [each for each in summands if relation_of(each.factors) != "eq"]
        chosen = min(signed, key=lambda s: (sum(map(degree, doubts(s))), sum(map(len, doubts(s)))))
        others = [each for each in summands if each is not chosen]

        def strictly(summand: Summand) -> Step | None:
            weight, factors, multiplier = summand
            for row in factors:
                if row.relation == "le":
                    rest = [each for each in factors if each is not row]
                    return split(
                        self.ring,
                        row.polynomial,
                        lambda new, rest=rest: strictly(Summand(weight, (*rest, new), multiplier)),  # type: ignore[misc]
                        lambda new: otherwise([*self.rows, new]),
                    )
            if multiplier == UNIT:
                return refutation(self.ring, [*others, summand])
            return by_sign(
                self.ring,
                multiplier,
                lambda new: (
                    otherwise([*self.rows, new])
                    if new.relation == "eq"
                    else strictly(Summand(weight, (*factors, new, new)))
                ),
            )

        return strictly(chosen)

"""High powers of positive unknowns, compared without expanding anything.

A fact with two terms, such as `x < 3*y` or `x <= 1`, lets one monomial be traded for a smaller
one. Which trades lead from one monomial to another is a linear problem in their exponents.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import islice, product

from ...kernel.polynomials import Monomial, Ring
from ...kernel.rules import Step
from ...tactics.arithmetic import Row, Summand, refutation, relation_of
from ...tactics.linear import Column, vanishing_combination
from ...terms.polynomials import atoms_of, degree
from .elimination import System

_MAX_PAIRS = 120
_MAX_TRADES = 1000


def _sides(row: Row) -> tuple[list[Monomial], list[Monomial]]:
    terms = row.polynomial.items()
    return [m for m, c in terms if c > 0], [m for m, c in terms if c < 0]


def _exponents(above: Monomial, below: Monomial) -> dict[int, int]:
    powers = Counter(above)
    powers.subtract(below)
    return {atom: n for atom, n in powers.items() if n}


def _chain(start: Monomial, trades: Sequence[Row], signs: Mapping[int, Row]) -> Row:
    """The first monomial is at least a multiple of the one that the trades lead to."""
    powers, spare, links = Counter(start), Counter[int](), []
    weight = Fraction(1)
    for row in trades:
        (large,), (small,) = _sides(row)
        powers.subtract(large)
        spare |= -powers  # what every link is multiplied by, so that no exponent is negative
        links.append((weight / row.polynomial[large], row, powers.copy()))
        weight *= Fraction(-row.polynomial[small], row.polynomial[large])
        powers.update(small)
    summands = [
        Summand(size, (row, *[signs[atom] for atom in (rest + spare).elements()]))
        for size, row, rest in links
    ]
    relation = "lt" if any(relation_of(s.factors) == "lt" for s in summands) else "le"
    polynomial = {start: Fraction(1), tuple(sorted(powers.elements())): -weight}
    cleared = tuple(signs[atom] for atom in spare.elements())
    return Row(trades[0].ring, dict(polynomial), relation, 2, None, summands, cleared)


def _comparison(
    large: Monomial, small: Monomial, trades: Sequence[Row], signs: Mapping[int, Row]
) -> Row | None:
    columns = [Column(_exponents(small, large), "lt")]
    columns += [Column(_exponents(*[side[0] for side in _sides(row)]), "le") for row in trades]
    weights = vanishing_combination(columns, None) or {}
    counts = {trades[n - 1]: weight for n, weight in weights.items() if n}
    if not 0 < sum(counts.values()) <= _MAX_TRADES or any(n % 1 for n in counts.values()):
        return None
    return _chain(large, [row for row, n in counts.items() for _ in range(int(n))], signs)


def refute_by_monomials(ring: Ring, given: Sequence[Row]) -> Step | None:
    """Compare the terms of opposite signs in each row, and add up what is found."""
    system, signs = System(ring, given), {}
    system.eliminate()
    rows = system.rows[:]
    bounds = System(ring, [row for row in rows if degree(row.polynomial) == 1])
    for atom in sorted({atom for row in rows for atom in atoms_of(row.polynomial)}):
        if reasons := bounds.positive({(atom,): 1}):
            unit = [Summand(Fraction(1, reasons[0].polynomial[atom,]), reasons)]
            plain = unit[0].weight == 1
            signs[atom] = reasons[0] if plain else Row(ring, {(atom,): 1}, "lt", 2, derived=unit)
    signed = [row for row in rows if signs.keys() >= set(atoms_of(row.polynomial))]
    pairs = dict.fromkeys(pair for row in signed for pair in product(*_sides(row)))
    trades = [r for r in signed if r.relation != "eq" and list(map(len, _sides(r))) == [1, 1]]
    known = list(rows)
    for usable in [r for r in trades if sum(r.polynomial.values()) <= 0], trades:
        # The first are the trades that lose nothing, as `x < y` does and `x < 3*y` does not.
        for small, large in islice(pairs, _MAX_PAIRS) if usable else ():
            known += filter(None, [_comparison(large, small, usable, signs)])
    facts: list[tuple[Row, ...]] = [(row,) for row in known]
    columns = [Column(row.polynomial, row.relation) for row in known]
    for monomial in dict.fromkeys([(), *[m for row in signed for m in row.polynomial]]):
        facts.append(tuple(signs[atom] for atom in monomial))
        columns.append(Column({monomial: 1}, "lt"))
    weights = vanishing_combination(columns, None)
    return refutation(ring, [Summand(w, facts[n]) for n, w in weights.items()]) if weights else None

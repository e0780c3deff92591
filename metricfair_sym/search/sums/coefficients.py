"""What the coefficients of a bound on each term may be made of.

A claim that is convex in its sums follows from its tangent plane, so the coefficients are made
of the monomials of its gradient. Their numerical factors are left to a linear program.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, Term, make, num, occurs
from ...terms.nests import nested
from ...terms.polynomials import atoms_of, coefficients, term_of

TermMonomial: TypeAlias = tuple[tuple[Term, int], ...]  # factors, with exponents of either sign
_MAX_MONOMIALS = 24


def times(*monomials: TermMonomial) -> TermMonomial:
    exponents: Counter[Term] = Counter()
    for monomial in monomials:
        exponents.update(dict(monomial))
    return tuple((factor, n) for factor, n in exponents.items() if n)


def distinct(found: Iterable[TermMonomial]) -> list[TermMonomial]:
    return list({frozenset(each): each for each in found}.values())[:_MAX_MONOMIALS]


def _products(left: Sequence[TermMonomial], right: Sequence[TermMonomial]) -> list[TermMonomial]:
    return distinct(times(a, b) for a, b in product(left, right))


def inverse(term: Term) -> TermMonomial:
    parts = monomials(term)
    single = len(parts) == 1 and term.op not in ("add", "sub")
    return tuple((factor, -n) for factor, n in parts[0]) if single else ((term, -1),)


def monomials(term: Term) -> list[TermMonomial]:
    """The monomials of a term once it is multiplied out, without their numerical factors."""
    match term.op:
        case "num":
            return [()] if term.data else []
        case "add" | "sub" | "neg":
            return distinct(each for arg in term.args for each in monomials(arg))
        case "mul":
            return _products(*map(monomials, term.args))
        case "div":
            return _products(monomials(term.args[0]), [inverse(term.args[1])])
        case "pow" if term.args[1].op == "num" and term.args[1].data in (2, 3, 4):
            lower = make("pow", term.args[0], num(term.args[1].data - 1))
            return _products(monomials(term.args[0]), monomials(lower))
        case "pow" if term.args[1] is ONE:
            return monomials(term.args[0])
    return [((term, 1),)]


def slopes(term: Term, x: Term) -> list[TermMonomial]:
    """The monomials of a derivative."""
    return distinct(
        times(monomial, each)
        for monomial in monomials(term)
        for factor, _ in monomial
        if occurs(x, factor)
        for each in _relative_slopes(factor, x)
    )


def _relative_slopes(factor: Term, x: Term) -> list[TermMonomial]:
    """The monomials of a factor's derivative over the factor."""
    over: TermMonomial = ((factor, -1),)
    match factor.op:
        case "var":
            return [over]
        case "exp":
            return slopes(factor.args[0], x)
        case "log":
            return _products(slopes(factor.args[0], x), [times(over, inverse(factor.args[0]))])
        case "sqrt":
            return _products(slopes(factor.args[0], x), [inverse(factor.args[0])])
        case "pow":
            base, exponent = factor.args
            inner = _products(slopes(base, x), [inverse(base)])
            growth = _products(slopes(exponent, x), [((make("log", base), 1),)])
            return [*_products(inner, monomials(exponent)), *growth]
        case "add" | "sub":
            return _products(slopes(factor, x), [over])
    return []


def as_term(monomial: TermMonomial) -> Term:
    def side(sign: int) -> Term:
        kept = [(factor, sign * n) for factor, n in monomial if sign * n > 0]
        powers = [factor if n == 1 else make("pow", factor, num(n)) for factor, n in kept]
        return nested("mul", powers) if powers else ONE

    return side(1) if side(-1) is ONE else make("div", side(1), side(-1))


def restatements(gap: Term, sums: Sequence[Term]) -> Iterator[Term]:
    """Terms that may have the sign of `gap`, with a sum out of a divisor, a root or a logarithm.

    They are guesses: the claim itself is what is proved in the end.
    """
    ring = Ring()
    polynomial = ring.polynomial(gap)
    around = [a for a in atoms_of(polynomial) if any(occurs(s, ring.atoms[a]) for s in sums)]
    divisors = [a for a in around if ring.atoms[a].op == "div"]
    cleared = gap
    for atom in divisors:
        parts = coefficients(ring.polynomial(cleared), atom)
        powers = [make("pow", ring.atoms[atom].args[1], num(n)) for n in range(len(parts))]
        scaled = [
            make("mul", term_of(ring, p), d) for p, d in zip(parts, powers[::-1], strict=True)
        ]
        cleared = term_of(ring, ring.polynomial(nested("add", scaled)))
    if divisors:
        yield cleared
    for atom in around:
        outer, parts = ring.atoms[atom], coefficients(polynomial, atom)
        if outer.op in ("log", "sqrt") and len(parts) == 2:
            rest, factor = [term_of(ring, part) for part in parts]
            if outer.op == "log":
                level = term_of(ring, ring.polynomial(make("neg", make("div", rest, factor))))
                sides = outer.args[0], make("exp", level)
            else:
                sides = _square(ring, make("mul", factor, outer)), _square(ring, rest)
            yield make("sub", *(sides if next(iter(parts[1].values())) > 0 else sides[::-1]))


def _square(ring: Ring, term: Term) -> Term:
    """The square of a term, with each square of a root cancelled."""
    summands = []
    for monomial, c in ring.polynomial(make("mul", term, term)).items():
        factors = [num(c)]
        for atom, n in Counter(ring.atoms[a] for a in monomial).items():
            is_root = atom.op == "sqrt"
            factors += [atom.args[0]] * (n // 2) + [atom] * (n % 2) if is_root else [atom] * n
        summands.append(nested("mul", factors))
    return nested("add", summands) if summands else term

"""Symbolic answers as a person would write them, with their theorems restated in that form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from ...kernel.limits import Rejected, allowance
from ...kernel.meaning import sequent
from ...kernel.polynomials import Polynomial, Ring, combine
from ...kernel.printing import show
from ...kernel.terms import ONE, Term, make, num, subterms, transform
from ...kernel.theorems import Theorem
from ...tactics.steps import rule
from ...terms.factoring import factored
from ...terms.nests import nested, operands
from ...terms.polynomials import UNIT, atoms_of, degree, scaled, term_of
from ..model.result import Composition
from .derivation import OutOfReach
from .side_conditions import HOLE, Proof, Setting

_ARITHMETIC = ("add", "sub", "mul", "neg")
_MAX_LENGTH = 5000  # signs in an answer that is simplified
_MAX_COMPARED = 120  # signs in a maximum whose operands are compared
_MAX_ATOMS, _MAX_TERMS = 8, 300  # of a polynomial that is factored
_WORK = 300_000
_MAX_WRITTEN = 500_000  # signs in a bound


def length(term: Term) -> int:
    """The number of signs in it when written out."""
    lengths: dict[Term, int] = {}
    for part in subterms(term):
        lengths[part] = 1 + sum([lengths[arg] for arg in part.args])
    return lengths[term]


def _leaves(term: Term) -> list[Term]:
    """What a sum of products is built from, apart from numerals, with repeats."""
    if term.op in _ARITHMETIC or (term.op == "div" and term.args[1].op == "num"):
        return [leaf for arg in term.args for leaf in _leaves(arg)]
    if term.op == "pow" and term.args[1].op == "num" and term.args[1].data in range(2, _MAX_TERMS):
        return 2 * _leaves(term.args[0])
    return [] if term.op == "num" else [term]


def _product(ring: Ring, polynomial: Polynomial) -> Term:
    """In irreducible factors, as `(1 - d)^2` and not `(d - 1)^2`."""
    unit, factors = factored(polynomial)
    terms = []
    for factor, count in sorted(factors, key=lambda each: (len(each[0]), atoms_of(each[0]))):
        sign = -1 if factor.get((), 0) < 0 else 1
        unit *= sign**count
        base = term_of(ring, scaled(factor, sign))
        terms.append(base if count == 1 else make("pow", base, num(count)))
    size = abs(unit.numerator)
    top = nested("mul", terms if size == 1 else [num(size), *terms])
    top = top if unit > 0 else make("neg", top)
    return top if unit.denominator == 1 else make("div", top, num(unit.denominator))


def _spellings(ring: Ring, polynomial: Polynomial) -> Iterator[Term]:
    yield term_of(ring, polynomial)
    few = len(atoms_of(polynomial)) <= _MAX_ATOMS and len(polynomial) <= _MAX_TERMS
    if few and degree(polynomial) > 1:
        yield _product(ring, polynomial)
        if (rest := _product(ring, combine([(1, UNIT), (-1, polynomial)]))).op != "neg":
            yield make("sub", ONE, rest)


def _with_quotients(term: Term, _: int = 0) -> Term | None:
    """`x*z/y` for `x*(1/y)*z`."""
    factors = list(operands(term, "mul"))
    below = [each.args[1] for each in factors if each.op == "div" and each.args[0] is ONE]
    above = [each for each in factors if each.op != "div" or each.args[0] is not ONE]
    if not above or len(below) != 1:
        return None
    top = nested("mul", [transform(each, _with_quotients) for each in above])
    return make("div", top, below[0])


def simplified(term: Term, setting: Setting) -> Term:
    """An equal term, in which each polynomial that names something twice is at its shortest."""

    def shortest(part: Term, _: int) -> Term | None:
        if not part.mask:
            return part
        if part.op not in _ARITHMETIC:
            return None
        leaves = _leaves(part)
        inner = {leaf: transform(leaf, shortest) for leaf in leaves}
        options = [transform(part, lambda each, _: inner.get(each))]
        if len(inner) < len(leaves):
            ring = Ring()
            for symbol in setting.symbols:
                ring.atom(symbol)  # so that they are listed in order
            with suppress(Rejected), allowance(_WORK):
                options += _spellings(ring, ring.polynomial(options[0]))
        options = [transform(each, _with_quotients) for each in options]
        return min(options, key=lambda each: len(show(each))) if options[1:] else options[0]

    return transform(term, shortest) if term.mask and length(term) <= _MAX_LENGTH else term


def _without_lesser(term: Term, setting: Setting) -> Term:
    """A maximum of two polynomials in one symbol as the larger, if one always is."""
    if term.op == "max" and len(setting.symbols) == 1:
        for larger, lesser in term.args, term.args[::-1]:
            polynomial = {*_leaves(larger), *_leaves(lesser)} == {*setting.symbols}
            if polynomial and setting.proof().holds(make("le", lesser, larger)):
                return larger
    return term


def _context(before: Term, after: Term, old: Term, new: Term) -> Term:
    """What two formulas have in common, with a hole where one has `old` and the other `new`."""

    @cache
    def common(first: Term, second: Term) -> Term:
        if first is second:
            return first
        if first is old and second is new:
            return HOLE
        if first.op != second.op or len(first.args) != len(second.args):
            raise OutOfReach("the two forms of its bound have different conditions")
        return make(first.op, *map(common, first.args, second.args), data=first.data)

    return common(before, after)


def _restated(theorem: Theorem, old: Term, new: Term, setting: Setting) -> Theorem:
    """With `new` for `old` where that is what the whole is fair at, or needs."""
    *setup, claim = theorem.statement.args

    def respelt(part: Term, _: int) -> Term | None:
        if part.op != "call":
            return None
        of_an_input = part is not claim and "_pair" in part.args[0].data
        if part.args[-1] is old and not of_an_input:
            return make("call", *part.args[:-1], new)
        return part

    statement = make(theorem.statement.op, *setup, transform(claim, respelt))
    before, after = sequent(theorem.statement), sequent(statement)
    proof = Proof(setting, after.hypotheses)
    proof.take(rule("lemma", theorem.statement, before.variables))
    proof.transport(_context(before.conclusion, after.conclusion, old, new), old, new)
    return proof.theorem(theorem.name, statement)


def simplify(result: Composition, setting: Setting) -> None:
    """Shorten the delta if there is one, and otherwise the bound, if the kernel agrees."""
    old = result.delta_term or result.distance
    if old is None or (new := simplified(old, setting)) is old:
        return
    with suppress(OutOfReach, Rejected):
        new = _without_lesser(new, setting) if length(old) <= _MAX_COMPARED else new
        result.theorems = [_restated(each, old, new, setting) for each in result.theorems]
        if result.delta_term:
            result.delta_term = new
        else:
            result.distance = new
        result.cases = [
            case._replace(distance=case.distance and simplified(case.distance, setting))
            for case in result.cases
        ]


def require_short(bound: Term) -> None:
    if length(bound) > _MAX_WRITTEN:
        raise OutOfReach("its symbolic bound is too long to write; give numeric distances")

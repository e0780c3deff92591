"""The normal form of a sum: a polynomial in sums of plain terms, with its proof.

A plain term is a product of factors that all depend on the index.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

from ...kernel.limits import Rejected
from ...kernel.polynomials import Monomial, Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, lam, make, occurs, substitute, subterms, var
from ...tactics.steps import rule, symmetry
from ...terms.nests import nested
from ...terms.parts import spine, swap
from ...terms.polynomials import atoms_of, term_of
from ..core.context import Context
from .ranges import Range, cite, given, inner_sum, range_of, sums_in, term_at
from .reals import Instances, as_reals

_HOLE = var("#hole")
_MAX_PARTS = 40


class Calculation:
    """A chain of equal terms, from `start` to `end`. A link that fails raises `Rejected`."""

    def __init__(self, context: Context, start: Term) -> None:
        self.context, self.start, self.end = context, start, start
        self._steps = [rule("identity", start, start)]

    def rewrite(self, old: Term, new: Term, proof: Step | None, within: Term | None = None) -> None:
        """Use `old = new`: everywhere, or at the hole of `within`."""
        if proof is None:
            raise Rejected("a sum cannot be rewritten")
        within = within or swap(self.end, old, _HOLE)
        self._steps += [
            proof,
            rule("replace", lam(_HOLE, make("eq", self.start, within)), old, new),
        ]
        self.end = substitute(within, {_HOLE: new})

    def rearrange(self, new: Term) -> None:
        if new is not self.end:
            self.rewrite(self.end, new, rule("identity", self.end, new), _HOLE)

    def continue_with(self, template: Term, parts: dict[Term, Calculation]) -> None:
        """The end is `template` with each part's start for its variable. Put in the parts' ends."""
        values = {name: part.start for name, part in parts.items()}
        self.rearrange(substitute(template, values))
        for name, part in parts.items():
            if part.end is not part.start:
                within = substitute(template, values | {name: _HOLE})
                self.rewrite(part.start, part.end, part.proof(), within)
                values[name] = part.end

    def proof(self) -> Step | None:
        return self.context.conclude(make("eq", self.start, self.end), *self._steps)

    def transfer(self, template: Term, name: Term, *, back: bool = False) -> list[Step | None]:
        """Steps by which a formula with the start for `name` gives it with the end, or `back`."""
        ends = (self.end, self.start) if back else (self.start, self.end)
        turned = symmetry(self.start, self.end) if back else []
        return [self.proof(), *turned, rule("replace", lam(name, template), *ends)]


def _comes_first(first: Term, second: Term, term: Term) -> bool:
    """Whether some table in a term takes these two indices in this order."""
    calls = [spine(each)[1] for each in subterms(term) if each.op == "app"]
    return any(a.index(first) < a.index(second) for a in calls if first in a and second in a)


def _parts(ring: Ring, term: Term, index: Term) -> list[tuple[Term, Term]]:
    """A term as a sum of products: a factor that is free of the index, times a plain term."""
    polynomial = ring.polynomial(term)
    varying = {atom for atom in atoms_of(polynomial) if occurs(index, ring.atoms[atom])}
    parts: dict[Monomial, Polynomial] = {}
    for monomial, c in polynomial.items():
        inside = tuple(atom for atom in monomial if atom in varying)
        outside = tuple(atom for atom in monomial if atom not in varying)
        parts[inside] = combine([(1, parts.get(inside, {})), (c, {outside: 1})])
    if len(parts) > _MAX_PARTS:
        raise Rejected("a sum has too many parts")
    found = [(term_of(ring, factor), term_of(ring, {plain: 1})) for plain, factor in parts.items()]
    return found or [(ZERO, ONE)]


def total(terms: Sequence[Term]) -> Term:
    return nested("add", terms) if terms else ZERO


def expand(context: Context, term: Term, order: int = 0, index: Term | None = None) -> Calculation:
    """Put each sum that a term is a polynomial in into normal form.

    With `order` 1, a double sum over a table runs over its rows outermost, and with -1 over its
    columns. With 0, no sums are exchanged. Given an `index`, a sum free of it is a constant.
    """
    ring, calculation = Ring(), Calculation(context, term)
    polynomial, parts = ring.polynomial(term), {}
    for atom in atoms_of(polynomial):
        if ring.atoms[atom].op == "sum" and (index is None or occurs(index, ring.atoms[atom])):
            name = var(f"#sum{atom}")
            parts[name], ring.atoms[atom] = _expand_sum(context, ring.atoms[atom], order), name
    if parts:
        calculation.continue_with(term_of(ring, polynomial), parts)
    return calculation


def _expand_sum(context: Context, fold: Term, order: int) -> Calculation:
    calculation, ends = Calculation(context, fold), range_of(fold)
    inner, i = ends.enter(context)
    term = term_at(fold, i)
    if (inside := expand(inner, term, order, i)).end is not term:
        proof = cite(
            context, "sum_equal", *fold.args, lam(i, inside.end), each=given(inside.proof())
        )
        calculation.rewrite(fold, ends.sum(i, inside.end), proof, _HOLE)
    parts = _parts(Ring(), inside.end, i)
    if len(parts) == 1 and parts[0][0] is ONE:
        calculation.rearrange(ends.sum(i, parts[0][1]))
        plain = _plain_sum(context, ends, i, parts[0][1], order)
        calculation.continue_with(var("#part"), {var("#part"): plain})
        return calculation
    products = [make("mul", *part) for part in parts]
    calculation.rearrange(ends.sum(i, total(products)))
    for count in range(len(parts) - 1, 0, -1):
        halves = total(products[:count]), products[count]
        proof = cite(context, "sum_of_two", *ends, *[lam(i, half) for half in halves])
        new = make("add", *[ends.sum(i, half) for half in halves])
        calculation.rewrite(ends.sum(i, make("add", *halves)), new, proof)
    for (factor, each), product in zip(parts, products, strict=True):
        proof = cite(context, "sum_scaled", *ends, lam(i, each), factor)
        calculation.rewrite(ends.sum(i, product), make("mul", factor, ends.sum(i, each)), proof)
    sums = {
        var(f"#part{k}"): _plain_sum(context, ends, i, p[1], order) for k, p in enumerate(parts)
    }
    template = total([make("mul", part[0], name) for part, name in zip(parts, sums, strict=True)])
    calculation.continue_with(template, sums)
    return calculation


def _plain_sum(context: Context, ends: Range, i: Term, term: Term, order: int) -> Calculation:
    """The sum of a plain term: a count, or a double sum to exchange, or else itself."""
    fold = ends.sum(i, term)
    calculation = Calculation(context, fold)
    if term is ONE:
        length = make("add", make("sub", ends.high, ends.low), ONE)
        proof = cite(context, "sum_constant", *ends, ONE)
        calculation.rewrite(fold, make("mul", length, ONE), proof, _HOLE)
        return calculation
    if known := _known_value(context, fold):
        calculation.rewrite(fold, *known, _HOLE)
        return calculation
    if order and (inner := inner_sum(term, i)):
        j = var("#j", REAL)
        first, second = (j, i)[::order]
        item = term_at(inner, j)
        if _comes_first(first, second, item) and not _comes_first(second, first, item):
            whole = make("mul", swap(term, inner, ONE), item)
            return exchanged(context, fold, range_of(inner), lam(i, lam(j, whole)))
    return calculation


def _known_value(context: Context, fold: Term) -> tuple[Term, Step | None] | None:
    """The total of a table's row, where a quantified fact gives it."""
    if not context.variables:
        return None
    ring = Ring()
    for fact in Instances(context, [fold]).facts:
        is_instance = fact.op == "eq" and fact not in context.facts
        for side, value in permutations(fact.args) if is_instance else ():
            if ring.key(side) == ring.key(fold) and not sums_in([value]):
                return value, as_reals(context, make("eq", fold, value))
    return None


def equal(context: Context, left: Term, right: Term, order: int = 0) -> Step | None:
    """That two terms are equal, because their normal forms are."""
    calculation, back = expand(context, left, order), expand(context, right, order)
    for side in calculation, back:  # again, for the sums that were constants inside others
        if Ring().difference(calculation.end, back.end):
            side.continue_with(var("#part"), {var("#part"): expand(context, side.end, order)})
    if Ring().difference(calculation.end, back.end):
        return None
    calculation.rearrange(back.end)
    equation = make("eq", left, _HOLE)
    steps = back.transfer(equation, _HOLE, back=True)
    return context.conclude(make("eq", left, right), calculation.proof(), *steps)


def exchanged(context: Context, fold: Term, inner: Range, table: Term) -> Calculation:
    """A sum whose terms are the sums of the rows of `table`, with the columns outermost."""
    outer, calculation = range_of(fold), Calculation(context, fold)
    i, j = var("#row"), var("#column")
    item = make("app", make("app", table, i), j)
    before, after = outer.sum(i, inner.sum(j, item)), inner.sum(j, outer.sum(i, item))
    calculation.rewrite(fold, before, equal(context, fold, before), _HOLE)
    calculation.rewrite(before, after, cite(context, "sum_exchange", *outer, *inner, table), _HOLE)
    calculation.continue_with(var("#part"), {var("#part"): expand(context, after)})
    return calculation

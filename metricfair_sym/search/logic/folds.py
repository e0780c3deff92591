"""Sums, products and maxima: their signs, and claims about them that hold term by term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine, value_of
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, ONE, REAL, ZERO, Term, apply, lam, make, occurs, subterms, var
from ...terms.evaluate import Evaluator
from ...terms.literals import is_comparison
from ...terms.memo import memoized
from ...terms.polynomials import atoms_of, term_of
from ..core.context import Context
from .instances import universals

IndexRange = tuple[Term, Term]
_I, _J = var("#i"), var("#j")


@memoized(50_000)
def _outermost(term: Term) -> list[Term]:
    if term.op in FOLDS:
        return [term]
    return [] if term.op == "lam" else [fold for arg in term.args for fold in _outermost(arg)]


def folds_in(formulas: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(fold for each in formulas for fold in _outermost(each)))


def without_other_folds(context: Context, goals: Sequence[Term]) -> Context:
    own = set(subterms(*goals))
    return context.only(f for f in context.facts if not _outermost(f) or own & {*_outermost(f)})


def linked_folds(context: Context, goal: Term) -> list[Term]:
    """The folds of a goal and of the facts; at the least effort, only of facts that touch it."""
    ring = Ring()

    def marks(formula: Term) -> set[object]:
        found: set[object] = {(f.op, ring.key(f.args[2])) for f in _outermost(formula)}
        return found | set(
            atoms_of(ring.difference(*formula.args)) if is_comparison(formula) else ()
        )

    facts = [fact for fact in context.facts if _outermost(fact)]
    if context.effort == 0 and is_comparison(goal):
        facts = [f for f in facts if not is_comparison(f) or marks(f) & marks(goal)]
    return folds_in([goal, *facts])[:10]


def _fold(op: str, ends: IndexRange, body: Term) -> Term:
    return make(op, *ends, lam(_I, body))


def _use(context: Context, found: dict[Term, Step], name: str, *values: Term) -> bool:
    steps = context.search.lemma(name, *values)
    if proof := context.discharge(steps):
        found[steps[0].clause[-1]] = proof
    return proof is not None


def _singled_out(fold: Term) -> list[Term]:
    """Each `j` for which the term has a test `i = j`."""
    tests = [
        each for each in subterms(apply(fold.args[2], _I)) if each.op == "eq" and _I in each.args
    ]
    return [side for test in tests for side in test.args if not side.loose and not occurs(_I, side)]


def signs(context: Context, folds: Iterable[Term]) -> dict[Term, Step]:
    """What the signs of their terms say of some folds."""
    found: dict[Term, Step] = {}
    quick, more = context.aside(), context.effort >= 1
    for fold in folds:
        args = fold.args
        plainer = Evaluator().simplified(apply(args[2], _I))
        if fold.op != "maximum" and not _outermost(plainer) and lam(_I, plainer) is not args[2]:
            _use(quick, found, f"{fold.op}_equal", *args, lam(_I, plainer))
        for index in _singled_out(fold) if fold.op != "maximum" else ():
            _use(quick, found, f"{fold.op}_single", *args, index)
        if fold.op == "maximum":
            _use(quick, found, "max_bounds_terms", *args)
            _ = more and _use(quick, found, "max_attained", *args)
        elif fold.op == "sum":
            if _use(quick, found, "sum_nonnegative", *args) and more:
                _use(quick, found, "sum_bounds_terms", *args)
                _use(quick, found, "sum_positive", *args)
        else:
            _use(quick, found, "prod_zero", *args)
            if _use(quick, found, "prod_nonnegative", *args):
                _use(quick, found, "prod_positive", *args)
                if _use(quick, found, "prod_at_most_one", *args):
                    _ = more and _use(quick, found, "prod_below_terms", *args)
                elif more:
                    _use(quick, found, "prod_at_least_one", *args)
    return found


def comparisons(context: Context, folds: list[Term]) -> dict[Term, Step]:
    """Folds over one range that are equal or in order, because their terms are."""
    found: dict[Term, Step] = {}
    quick = context.aside(1)
    for a, b in combinations(folds[:6], 2):
        alike = a.op == b.op != "maximum" and a.args[:2] == b.args[:2]
        if alike and not _use(quick, found, f"{a.op}_equal", *a.args, b.args[2]):
            for x, y in permutations((a, b)):
                _use(quick, found, f"{a.op}_monotone", *x.args, y.args[2])
    return found


class _Gathering:
    """Rewrites an expression as one sum or one product over a given range.

    The result is that fold's term at `_I`, and `steps` are the lemma instances that show it.
    """

    def __init__(self, context: Context, ends: IndexRange) -> None:
        self.lemma, self.ends, self.ring = context.search.lemma, ends, Ring()
        self.steps: list[Step] = []

    def _over_range(self, fold: Term) -> bool:
        return all(
            self.ring.key(a) == self.ring.key(b) for a, b in zip(fold.args, self.ends, strict=False)
        )

    def _term(self, fold: Term) -> Term | None:
        """The term of a fold over this range, after an exchange of order if need be."""
        if self._over_range(fold):
            return apply(fold.args[2], _I)
        inner = apply(fold.args[2], _J)
        if inner.op != fold.op or not self._over_range(inner):
            return self._reindexed(fold)
        item = apply(inner.args[2], _I)
        self.steps += self.lemma(
            f"{fold.op}_exchange", *fold.args[:2], *self.ends, lam(_J, lam(_I, item))
        )
        return make(fold.op, *fold.args[:2], lam(_J, item))

    def _reindexed(self, fold: Term) -> Term | None:
        low, high, function = fold.args
        if self.ring.difference(_length((low, high)), _length(self.ends)):
            return None
        offset = term_of(self.ring, self.ring.difference(low, self.ends[0]))
        self.steps += self.lemma(f"{fold.op}_shifted", *self.ends, function, offset)
        return apply(function, make("add", _I, offset))

    def _joined(self, op: str, terms: list[Term]) -> Term:
        total = terms[0]
        for term in terms[1:]:
            self.steps += self.lemma(f"{op}_of_two", *self.ends, lam(_I, total), lam(_I, term))
            total = make("add" if op == "sum" else "mul", total, term)
        return total

    def sum(self, polynomial: Polynomial) -> tuple[Term, Polynomial] | None:
        """The term of the sum that a polynomial is, and what is left over."""
        terms, left = [], dict(polynomial)
        for atom in atoms_of(polynomial):
            fold = self.ring.atoms[atom]
            linear = {m: c for m, c in left.items() if m.count(atom) == 1}
            item = self._term(fold) if fold.op == "sum" and linear else None
            if item is not None:
                factor = {tuple(a for a in m if a != atom): c for m, c in linear.items()}
                times = term_of(self.ring, factor)
                self.steps += self.lemma("sum_scaled", *self.ends, lam(_I, item), times)
                terms.append(make("mul", times, item))
                left = {m: c for m, c in left.items() if m not in linear}
        return (self._joined("sum", terms), left) if terms else None

    def product(self, term: Term) -> Term | None:
        match term.op:
            case "prod":
                return self._term(term)
            case "num" if term is ONE:
                self.steps += self.lemma("prod_constant", *self.ends, ONE)
                return ONE
            case "mul":
                parts = [self.product(arg) for arg in term.args]
                return self._joined("prod", [p for p in parts if p]) if all(parts) else None
            case "exp" | "pow" if found := self.sum(self.ring.polynomial(term.args[-1])):
                if not found[1]:
                    self.steps += self.lemma(
                        f"{term.op}_of_a_sum", *self.ends, lam(_I, found[0]), *term.args[:-1]
                    )
                    return make(term.op, *term.args[:-1], found[0])
            case "pow" if not self.ring.difference(term.args[1], _length(self.ends)):
                self.steps += self.lemma("prod_constant", *self.ends, term.args[0])
                return term.args[0]
            case "pow" if item := self.product(term.args[0]):
                self.steps += self.lemma("prod_power", *self.ends, lam(_I, item), term.args[1])
                return make("pow", item, term.args[1])
        return None


def _length(ends: IndexRange) -> Term:
    return make("add", make("sub", ends[1], ends[0]), ONE)


def _ranges(goal: Term, op: str) -> list[IndexRange]:
    folds = [each for each in subterms(goal) if each.op == op and not each.args[0].loose]
    closed = [each.args[:2] for each in reversed(folds) if not each.args[1].loose]
    return [(low, high) for low, high in dict.fromkeys(closed)]


TermwiseSteps = tuple[
    list[Step], list[Step]
]  # a lemma about terms, and the steps that lead to its fold


def _sum_plans(context: Context, goal: Term) -> Iterator[TermwiseSteps]:
    name = {"eq": "sum_zero", "le": "sum_nonnegative", "lt": "sum_positive"}[goal.op]
    for ends in _ranges(goal, "sum"):
        gathering = _Gathering(context, ends)
        found = gathering.sum(gathering.ring.difference(goal.args[1], goal.args[0]))
        if found is not None:
            yield context.search.lemma(name, *ends, lam(_I, found[0])), gathering.steps


def _product_plans(context: Context, goal: Term) -> Iterator[TermwiseSteps]:
    name = {"eq": "prod_equal", "le": "prod_monotone"}.get(goal.op)
    for ends in _ranges(goal, "prod") if name else ():
        gathering = _Gathering(context, ends)
        left, right = [gathering.product(side) for side in goal.args]
        if name and left and right:
            yield context.search.lemma(name, *ends, lam(_I, left), lam(_I, right)), gathering.steps


def _maximum_plans(context: Context, goal: Term) -> Iterator[TermwiseSteps]:
    """A maximum is at most whatever bounds each of its terms."""
    ring = Ring()
    gap = ring.difference(goal.args[1], goal.args[0])
    for atom in atoms_of(gap) if goal.op == "le" else ():
        if ring.atoms[atom].op == "maximum" and gap.get((atom,), 0) < 0:
            bound = combine([(Fraction(-1, gap[atom,]), gap), (1, {(atom,): 1})])
            yield (
                context.search.lemma("max_least", *ring.atoms[atom].args, term_of(ring, bound)),
                [],
            )


def termwise(context: Context, goal: Term) -> Iterator[tuple[dict[Term, Step], list[Step]]]:
    """Facts that may settle a comparison, found by gathering its sides into single folds."""
    if not is_comparison(goal):
        return
    for plans in _sum_plans, _product_plans, _maximum_plans:
        for lemma, steps in plans(context, goal):
            inner = without_other_folds(
                context, [part for each in lemma for part in each.clause[:-1]]
            )
            inner = replace(inner, depth=min(context.depth, 1))
            if proof := inner.discharge(lemma):
                found = {lemma[0].clause[-1]: proof}
                for premise in [negate(part) for step in steps for part in step.clause[:-1]]:
                    if universals(premise) and (shown := inner.aside(1).prove(premise)):
                        found[premise] = shown
                yield found, steps


def _runs_backwards(ring: Ring, body: Term) -> bool:
    indices = [each.args[1] for each in subterms(body) if each.op in ("app", "pow")]
    return any(
        ring.polynomial(each).get((ring.atom(_I),)) == -1
        for each in indices
        if each.type == REAL and not each.loose
    )


def pieces(context: Context, folds: Iterable[Term]) -> list[Step]:
    """A fold as two shorter ones, where its range meets that of another with the same terms."""
    ring, steps = Ring(), list[Step]()
    for a, b in permutations(folds, 2):
        if a.op == b.op != "maximum" and ring.key(a.args[2]) == ring.key(b.args[2]):
            before = make("sub", b.args[0], ONE)
            adjacent = not ring.difference(a.args[1], before)
            nested = not ring.difference(a.args[1], b.args[1]) and a.args[0] is not b.args[0]
            if adjacent or nested:
                steps += context.search.lemma(f"{a.op}_split", a.args[0], before, *b.args[1:])
    return steps


def linearity(context: Context, folds: Iterable[Term]) -> list[Step]:
    """Each sum as a combination of sums of monomials, with constant factors taken out."""
    steps: list[Step] = []
    for fold in folds:
        ends, ring = (fold.args[0], fold.args[1]), Ring()
        body = apply(fold.args[2], _I)
        if fold.op != "maximum" and _runs_backwards(ring, body):
            steps += context.search.lemma(f"{fold.op}_reversed", *fold.args)
        if fold.op == "prod" and not occurs(_I, body):
            steps += context.search.lemma("prod_constant", *ends, body)
        if fold.op != "sum":
            continue
        polynomial = ring.polynomial(body)
        varying = {atom for atom in atoms_of(polynomial) if occurs(_I, ring.atoms[atom])}
        parts: dict[tuple[int, ...], Polynomial] = {}
        for monomial, c in polynomial.items():
            inside = tuple(atom for atom in monomial if atom in varying)
            outside = tuple(atom for atom in monomial if atom not in varying)
            parts[inside] = combine([(1, parts.get(inside, {})), (c, {outside: 1})])
        if () in parts or not parts:
            steps += context.search.lemma("sum_constant", *ends, ONE if parts else ZERO)
        if 1 < len(parts) <= 12 or any(value_of(part) != 1 for part in parts.values()):
            gathering = _Gathering(context, ends)
            sums = [
                make("mul", term_of(ring, factor), _fold("sum", ends, term_of(ring, {inside: 1})))
                for inside, factor in parts.items()
            ]
            gathering.sum(combine([(1, gathering.ring.polynomial(each)) for each in sums]))
            steps += gathering.steps
    return steps

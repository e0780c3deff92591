"""What is known of the atoms in a problem, as clauses.

A *hard* clause always takes part. A *soft* one, such as an instance of monotonicity, is given to
the nonlinear methods only where its premise is forced, because there are many of them.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from fractions import Fraction
from itertools import permutations
from math import ceil, floor

from ...kernel.intervals import Enclosures
from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Ring, combine, value_of
from ...kernel.rules import Step
from ...kernel.terms import FOLDS, ONE, REAL, ZERO, Number, Term, make, num, var
from ...tactics.arithmetic import equation_from, linear, trichotomy
from ...tactics.propositional import Known, Promise
from ...tactics.steps import axiom, rule
from ...tactics.universal import specialised
from ...terms.literals import is_comparison
from ...terms.polynomials import atoms_of, content, degree, scaled, term_of
from ..core.context import Context
from .equality import equalities, places
from .exponentials import Exponentials
from .recursion import Unfolding

_MAX_UNROLLED = 64
_MAX_ROOT = 12


def whole_step(ring: Ring, term: Term) -> Step | None:
    """That a term is whole if its atoms are."""
    polynomial = ring.polynomial(term)
    if any(coefficient.denominator != 1 for coefficient in polynomial.values()):
        return None
    return rule("whole", term, tuple(ring.atoms[atom] for atom in atoms_of(polynomial)))


def _never_whole(ring: Ring, term: Term) -> list[Step]:
    """That a term such as `n + 1/2` is not whole if its atoms are."""
    polynomial = ring.polynomial(term)
    fraction = polynomial.get((), 0) % 1
    if not fraction or any(c.denominator != 1 for m, c in polynomial.items() if m):
        return []
    rest = term_of(ring, polynomial | {(): polynomial[()] - fraction})
    x, atoms = var("#whole"), [ring.atoms[atom] for atom in atoms_of(polynomial)]
    left = specialised(rule("whole", make("sub", x, rest), (x, *atoms)), {x: term})
    cut = axiom("discrete", make("sub", term, rest))
    return [left, cut, *map(linear, cut.clause[1:])]


class Theory:
    """Collects the theory lemmas about a problem's atoms, for the DPLL(T) loop in `Ground`."""

    def __init__(self, context: Context) -> None:
        self.context, self.search, self.ring = context, context.search, Ring()
        self.hard: list[Known] = []
        self.soft: list[Known] = []
        self.terms: dict[Term, None] = {}  # the atoms, and every term for an individual
        self.formulas: dict[Term, None] = {}  # the comparisons, and what else is no connective
        self.exponentials = Exponentials(self)
        self._recursions = Unfolding(context, self.ring, self._upper_bound)
        self._seen: set[object] = set()
        self._unrolled: dict[Term, int] = {}
        for fact in sorted(context.facts, key=lambda each: each not in context.focus):
            self.notice(fact)

    def first_time(self, *key: object) -> bool:
        before = len(self._seen)
        self._seen.add(key)
        return len(self._seen) > before

    def add(self, *known: Known) -> None:
        for each in known:
            if self.first_time(frozenset(each.clause)):
                self.hard.append(each)
                for part in each.clause:
                    self.notice(part)

    def add_soft(self, known: Known) -> None:
        comparisons = [each for each in known.clause[:-1] if is_comparison(each)]
        bent = any(degree(self.ring.difference(*each.args)) > 1 for each in comparisons)
        firm = self.context.effort >= 3 or (bent and self.context.effort >= 1)
        (self.hard if firm else self.soft).append(known)

    def notice(self, formula: Term) -> None:
        """Take in the atoms of a formula, with what is known of each."""
        if not self.first_time(formula):
            return
        if formula.op in ("and", "or", "implies", "not"):
            for part in formula.args:
                self.notice(part)
            return
        self.formulas[formula] = None
        if formula.op in ("le", "lt", "eq", "whole"):
            for side in formula.args:
                self.notice_term(side)
        if formula.op == "whole":
            self._whole(formula.args[0])

    def notice_term(self, term: Term) -> None:
        found = [term]
        if term.type == REAL:
            found = [self.ring.atoms[atom] for atom in atoms_of(self.ring.polynomial(term))]
        for atom in found:
            if atom not in self.terms:
                self.terms[atom] = None
                for argument in atom.args[1:] if atom.op == "if" else places(atom)[1]:
                    if isinstance(argument.type, str):
                        self.notice_term(argument)
                self._define(atom)

    def _define(self, atom: Term) -> None:
        args = atom.args
        match atom.op:
            case "div":
                self.add(axiom("inverse", args[1]), trichotomy(args[1], ZERO))
            case "abs" | "min" | "max":
                self.add(*extremum(atom))
            case "if":
                self.add(rule("branch", atom))
            case "sqrt":
                self.add(axiom("sqrt", *args))
            case "zero":
                self.add(rule("intermediate_value", atom))
            case "exp" | "log" | "pow":
                self.exponentials.define(atom)
                self.add(*self._rational_power(*args) if atom.op == "pow" else ())
            case "sum" | "prod":
                self.add(axiom(f"{atom.op}_empty", *args))
            case "maximum":
                self.add(axiom("maximum_single", *args))
        if atom.op in ("exp", "log", "sqrt", "pow") and not atom.mask:
            self.add(*_enclosed(atom, (6, 12, 40, 40)[self.context.effort]))

    def _rational_power(self, base: Term, exponent: Term) -> list[Step]:
        """`x^(p/q)` as a power of `x^(1/q)`, whose `q`-th power is `x`."""
        value = value_of(self.ring.polynomial(exponent))
        if value is None or value.denominator > _MAX_ROOT or abs(floor(value)) > _MAX_UNROLLED:
            return []
        unit, whole = Fraction(1, value.denominator), floor(value)
        pairs: list[tuple[Number, Number]] = [(n * unit, unit) for n in range(1, value.denominator)]
        if whole:
            pairs.append((whole, value - whole) if whole > 0 else (-whole, value))
        lemma = self.search.lemma
        return [step for a, b in pairs for step in lemma("power_of_sum", base, num(a), num(b))]

    def _whole(self, term: Term) -> None:
        value = value_of(self.ring.polynomial(term))
        if value is not None and value.denominator != 1:
            self.add(*self.search.lemma("between_wholes", term, num(floor(value))))
        elif term not in self.terms and (step := whole_step(self.ring, term)):
            self.add(step)
        elif value is None and (steps := _never_whole(self.ring, term)):
            self.add(*steps)

    def saturate(self) -> None:
        """Add what relates one atom to another."""
        for _ in range(_MAX_UNROLLED):
            before = len(self.terms)
            for atom in [each for each in self.terms if each.op in FOLDS]:
                self._unroll(atom)
            self.add(*self._recursions.equations(self.terms))
            if len(self.terms) == before:
                break
        self.exponentials.relate()

    def finish(self) -> None:
        self.saturate()
        self.exponentials.order()
        found = list(equalities(self.ring, self.terms, self.formulas))
        for known in found:
            (self.hard.append if self.context.effort and len(found) <= 6 else self.add_soft)(known)

    def _unroll(self, fold: Term) -> None:
        """Split off a fold's last term, where a shorter fold is about or its length is known."""
        low, high, function = fold.args
        lengths = [
            value_of(self.ring.difference(high, other.args[1]))
            for other in self.terms
            if other.op == fold.op and self.ring.key(other.args[2]) == self.ring.key(function)
        ]
        most = self._upper_bound(make("sub", high, low))
        wanted = (
            any(length and 0 < length <= 4 for length in lengths)
            or (most is not None and 0 <= most < _MAX_UNROLLED)
            or (self.ring.polynomial(high).get((), 0) > 0 and high.mask != 0)
            or (self.context.effort >= 2 and fold not in self._unrolled)
        )
        if wanted and self.first_time("unrolled", fold):
            self._unrolled[make(fold.op, low, make("sub", high, ONE), function)] = 1
            self.add(axiom(f"{fold.op}_last", *fold.args))
            if fold.op == "prod" and most == 0:
                self.add(*self.search.lemma("prod_of_one", *fold.args))

    def _upper_bound(self, term: Term) -> Fraction | int | None:
        bounds = [value_of(self.ring.polynomial(term))]
        for fact in filter(is_comparison, self.context.facts):
            for a, b in permutations(fact.args) if fact.op == "eq" else [fact.args]:
                bounds.append(value_of(self.ring.polynomial(make("add", term, make("sub", b, a)))))
        return min((bound for bound in bounds if bound is not None), default=None)

    # Whole numbers

    def integer_gaps(self, branch: Collection[Term]) -> list[Known]:
        """`a < b` gives `a + 1 <= b` between whole numbers."""
        found: list[Known] = []
        for each in branch:
            if each.op == "lt":
                gap = self.ring.difference(each.args[1], each.args[0])
                atoms = [self.ring.atoms[atom] for atom in atoms_of(gap)]
                if atoms and all(make("whole", atom) in branch for atom in atoms):
                    size = content(c for monomial, c in gap.items() if monomial)
                    cut = scaled(gap, 1 / size)
                    cut[()] = ceil(cut.get((), 0))
                    found += self.integer_cuts(
                        [term_of(self.ring, combine([(1, cut)]))], always=True
                    )
        return found

    def integer_cuts(self, terms: Iterable[Term], *, always: bool = False) -> list[Known]:
        """Each of these whole terms is at most 0 or at least 1."""
        found: list[Known] = []
        for term in terms:
            step = whole_step(self.ring, term)
            if step and self.first_time("cut", term) and (always or self._may_cut()):
                found += [step, axiom("discrete", term)]
        return found

    def _may_cut(self) -> bool:
        return any(self.first_time("cuts", count) for count in range(6 * self.context.effort))


def extremum(atom: Term) -> list[Known]:
    """`abs`, `min` or `max` by its two cases."""
    op = "max" if atom.op == "abs" else atom.op
    a, b = (make("neg", atom.args[0]), atom.args[0]) if atom.op == "abs" else atom.args
    test = make("le", a, b)
    conditional = make("if", test, *((b, a) if op == "max" else (a, b)))

    def case(condition: Term, value: Term) -> Promise:
        def steps() -> list[Step]:
            given = [axiom(op, a, b), *([axiom("abs", b)] if atom.op == "abs" else [])]
            equations = [*[step.clause[0] for step in given], make("eq", conditional, value)]
            return [*given, rule("branch", conditional), *equation_from(goal, *equations)]

        goal = make("eq", atom, value)
        return Promise([negate(condition), goal], steps)

    return [case(test, conditional.args[1]), case(negate(test), conditional.args[2])]


def _enclosed(atom: Term, digits: int) -> list[Known]:
    """Rational bounds on a constant such as `exp(1)`."""
    try:
        low, high = Enclosures(digits, {}).of(atom)
    except Rejected:
        return []
    if max(abs(low.adjusted()), abs(high.adjusted())) > 300:
        return []
    bounds = make("le", num(Fraction(low)), atom), make("le", atom, num(Fraction(high)))
    return [Promise([b], lambda b=b: [rule("interval", b, digits, ())]) for b in bounds]  # type: ignore[misc]

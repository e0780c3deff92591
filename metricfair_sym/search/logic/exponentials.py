"""What is known of exp, log and powers, so that most claims about them become polynomial."""

from __future__ import annotations

from itertools import permutations
from typing import TYPE_CHECKING

from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, combine, value_of
from ...kernel.terms import ONE, ZERO, Term, lam, make, var
from ...tactics.propositional import Promise
from ...tactics.steps import axiom, rule, symmetry
from ...terms.exponents import common_units, exp_of
from ...terms.literals import is_comparison
from ...terms.parts import swap
from ...terms.polynomials import atoms_of, degree, term_of
from ..core.logarithms import LOGARITHMS
from .equality import congruence

if TYPE_CHECKING:
    from .theory import Theory

_MAX_ORDERED = 14
_MAX_PAIRED = 6


class Exponentials:
    """Instantiates the axioms and lemmas of exp, log and powers at the atoms of one problem.

    The solver for polynomials can then treat each such atom as an unknown.
    """

    def __init__(self, theory: Theory) -> None:
        self.theory, self.ring, self.lemma = theory, theory.ring, theory.search.lemma
        self.effort = theory.context.effort
        self.ordered: list[Term] = []  # the atoms that are compared with each other
        self.signed: list[Term] = []  # those that are only compared with 1
        self._orders = "exp_strict" in theory.search.library  # not while the library proves that
        self._curved: list[Term] = []  # the exponents whose tangents may help
        self._role = self.ordered

    def define(self, atom: Term) -> None:
        add, x = self.theory.add, atom.args[0]
        if atom.op == "log":
            add(axiom("exp_of_log", x), *self.lemma(LOGARITHMS.get(x.op, ""), *x.args))
        elif atom.op == "pow":
            self._power(*atom.args)
        elif not self.ring.polynomial(x):
            add(*self.lemma("exp_zero") or [axiom("exp_of_sum", x, x), axiom("exp_tangent", x)])
        else:
            self._role.append(atom)
            self._curved += [x] if self._role is self.ordered else []
            add(*self.lemma("exp_positive", x))

    def _tangents(self) -> None:
        """Tie exponentials to their exponents, unless the exponents are only added and compared."""
        arguments = self._arguments()
        exponents = {atom for argument in arguments for atom in atoms_of(argument)}
        tied = {
            atom for argument in arguments if degree(argument) > 1 for atom in atoms_of(argument)
        }
        tied |= {atom for atom in exponents if self.ring.atoms[atom].op in ("div", "sqrt", "exp")}
        gaps = [self.ring.difference(*f.args) for f in self.theory.formulas if is_comparison(f)]
        for gap in sorted(gaps, key=lambda each: exponents.issuperset(atoms_of(each))) * 2:
            atoms = set(atoms_of(gap))
            if () in gap or degree(gap) > 1 or not atoms <= exponents or atoms & tied:
                tied |= atoms
        for x in dict.fromkeys(self._curved):
            if not (self._orders and tied.isdisjoint(atoms_of(self.ring.polynomial(x)))):
                self.theory.add(axiom("exp_tangent", x), *self.lemma("exp_reciprocal_tangent", x))
                for step in self.lemma("exp_above_tangent", x):
                    self.theory.add_soft(step)

    def _power(self, base: Term, exponent: Term) -> None:
        add, polynomial = self.theory.add, self.ring.polynomial(exponent)
        atoms = [self.ring.atoms[atom] for atom in atoms_of(polynomial)]
        counted = atoms and all(make("whole", atom) in self.theory.context.facts for atom in atoms)
        atom = make("pow", base, exponent)
        add(*self.lemma("power_sign", base, exponent))
        self.theory.add_soft(congruence(atom, make("pow", base, ZERO)))
        if counted and polynomial.get((), 0) >= 1:
            add(axiom("power_next", base, make("sub", exponent, ONE)))
        (add if self.effort else self.theory.add_soft)(_zero_power(atom))
        if not atoms or self.effort >= 1 or base.op == "exp":
            add(axiom("power_of_positive", base, exponent))

    def _arguments(self) -> list[Polynomial]:
        return [self.ring.polynomial(atom.args[0]) for atom in [*self.ordered, *self.signed]]

    def relate(self) -> None:
        """Bring in the exponentials that equations and inequalities call for, and factor them."""
        if not self.ordered:
            return
        facts = self.theory.context.facts
        formulas = [each for each in self.theory.formulas if is_comparison(each)]
        for each in [each for each in formulas if each.op != "eq" or negate(each) in facts]:
            for monomial in self.ring.difference(*each.args):
                factors = [
                    self.ring.atoms[n].args[0] for n in monomial if self.ring.atoms[n].op == "exp"
                ]
                if len(factors) > 1 and len(self.ordered) < _MAX_ORDERED:
                    total = combine([(1, self.ring.polynomial(factor)) for factor in factors])
                    self.theory.notice_term(exp_of(self.ring, total))
        for atom in self.ordered:  # it grows on the way
            inside = [
                self.ring.atoms[each] for each in atoms_of(self.ring.polynomial(atom.args[0]))
            ]
            for each in formulas if len(self.ordered) < _MAX_ORDERED else ():
                if each.op == "eq" and each.args[0] in inside and each.args[1].op != "exp":
                    self.theory.notice_term(make("exp", swap(atom.args[0], *each.args)))
        self._role = self.signed
        exponents = {monomial for argument in self._arguments() for monomial in argument}
        for each in formulas if self.effort >= 1 else ():
            gap = self.ring.difference(each.args[1], each.args[0])
            varying = [monomial for monomial in gap if monomial]
            plain = len(gap) <= 2 and all(abs(c) == 1 for c in gap.values()) and () not in gap
            if varying and not plain and exponents.issuperset(varying) and len(self.signed) < 12:
                self.theory.notice_term(exp_of(self.ring, gap))
        self._factor()
        self._role = self.ordered

    def _factor(self) -> None:
        """Write each exponential as a product of powers of `exp(g*m)`, one per monomial `m`."""
        arguments = self._arguments()
        units = common_units(arguments)
        for argument in arguments:
            while monomial_left := [m for m in argument if m in units]:
                unit: Polynomial = {monomial_left[0]: units[monomial_left[0]]}
                if argument == unit or not self.theory.first_time(
                    "factored", frozenset(argument.items())
                ):
                    break
                self._role = self.signed
                self.theory.notice_term(exp_of(self.ring, unit))
                self._curved.append(term_of(self.ring, unit))
                downward = argument[monomial_left[0]] / units[monomial_left[0]] > 0
                rest = combine([(1, argument), (-1 if downward else 1, unit)])
                self._role = self.signed if units.keys().isdisjoint(rest) else []
                lower = term_of(self.ring, rest if downward else argument)
                self.theory.add(axiom("exp_of_sum", lower, term_of(self.ring, unit)))
                argument = rest

    def order(self) -> None:
        """exp is strictly increasing."""
        if self.effort >= 1 or len(self.ordered) <= 2:
            self._tangents()
        if not (self.ordered and self._orders):
            return
        exponents = [atom.args[0] for atom in self.ordered[:_MAX_ORDERED]]
        self.theory.add(*self.lemma("exp_zero"))
        others = [atom.args[0] for atom in self.signed]
        pairs = [
            *[(a, b) for n, a in enumerate(exponents[:_MAX_PAIRED]) for b in exponents[n + 1 :]],
            *[(ZERO, each) for each in [*exponents, *others]],
        ]
        bare = {
            atom
            for each in filter(is_comparison, self.theory.formulas)
            for atom in atoms_of(self.ring.difference(*each.args))
        }
        for pair in [p for p in pairs if bare.issuperset(atoms_of(self.ring.difference(*p)))]:
            for a, b in permutations(pair):
                self._compare("le", "exp_monotone", a, b)
                self._compare("lt", "exp_strict", a, b)
            if value_of(self.ring.difference(*pair)) is None:
                self.theory.add_soft(congruence(*[make("exp", each) for each in pair]))

    def _compare(self, op: str, name: str, a: Term, b: Term) -> None:
        parts = negate(make(op, a, b)), make(op, make("exp", a), make("exp", b))
        self.theory.add_soft(Promise(parts, lambda: self.lemma(name, a, b)))


def _zero_power(atom: Term) -> Promise:
    base, exponent = atom.args
    x = var("#hole")
    vanishes = lam(x, make("eq", make("pow", x, exponent), ZERO))
    parts = negate(make("eq", base, ZERO)), make("le", exponent, ZERO), make("eq", atom, ZERO)
    moved = rule("replace", vanishes, ZERO, base)
    return Promise(parts, lambda: [axiom("power_of_zero", exponent), moved, *symmetry(base, ZERO)])

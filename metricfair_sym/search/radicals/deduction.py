"""The exact work on radicals: their signs, and clearing a comparison of divisors and roots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ...kernel.limits import Rejected, require
from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, substitute, subterms, var
from ...tactics.arithmetic import Row, Summand, arithmetic, refutation, relation_of
from ...tactics.universal import specialised
from ...terms.nests import operands
from ...terms.pieces import exponent_of
from ...terms.polynomials import UNIT, atoms_of, pseudo_divide
from ..algebra.denominators import Denominators
from ..core.context import Context

_MAX_TERMS = 500
_X = var("#radicand")


def raised(term: Term, exponent: int) -> Term:
    return make("pow", term, num(exponent))


class Deduction:
    """Collects steps from which a goal follows. What cannot be shown raises `Rejected`."""

    def __init__(self, context: Context) -> None:
        self.context, self.ring = context, Ring()
        self.steps: list[Step] = []
        self._signs: dict[Term, Row] = {}

    def add(self, step: Step | None) -> None:
        if step is None:
            raise Rejected("a part of the proof is missing")
        self.steps.append(step)

    def in_general(self, premises: Sequence[Term], goal: Term, values: dict[Term, Term]) -> Term:
        """Have the search prove a small fact about variables, and use it at these values."""
        step = replace(self.context, effort=1).only(premises).aside(1).prove(goal)
        self.add(step and specialised(step, values))
        return substitute(goal, values)

    def sign(self, term: Term) -> Row:
        """That a term is positive, or failing that nonnegative."""
        if term not in self._signs:
            self._signs[term] = Row.of(self.ring, self._signed(term))
        return self._signs[term]

    def positive(self, term: Term) -> Row:
        if self.sign(term).relation != "lt":
            raise Rejected("a weight or a divisor may be 0")
        return self.sign(term)

    def _signed(self, term: Term) -> Term:
        polynomial, exponent = self.ring.polynomial(term), exponent_of(term)
        is_inverse = term.op == "div" and term.args[0] is ONE and term.args[1].op != "num"
        if is_inverse or (exponent and exponent.denominator > 1):
            return self._of_atom(term, lambda atom, relation: make(relation, ZERO, atom))
        if term.op != "var" and (summands := self._positive_parts(term)):
            strict = any(relation_of(s.factors) == "lt" and s.multiplier == UNIT for s in summands)
            formula = make("lt" if strict else "le", ZERO, term)
            if (
                strict
                or not polynomial
                or term.op not in ("add", "sub")
                or not self._shown(term, "lt")
            ):
                denial = Summand(1, (Row.of(self.ring, negate(formula)),))
                self.add(arithmetic(self.ring, [denial, *summands]))
                return formula
        for relation in "lt", "le":
            if self._shown(term, relation):
                return make(relation, ZERO, term)
        raise Rejected("a sign is not known")

    def _shown(self, term: Term, relation: str) -> bool:
        step = replace(self.context, effort=1).aside(1).prove(make(relation, ZERO, term))
        self.steps += [step] if step else []
        return step is not None

    def _positive_parts(self, term: Term) -> list[Summand]:
        """A term as a sum of products of simpler ones with signs, if it is evidently that."""
        polynomial, exponent = self.ring.polynomial(term), exponent_of(term)
        try:
            if all(c > 0 for c in polynomial.values()):
                atoms = {a: self.sign(self.ring.atoms[a]) for a in atoms_of(polynomial)}
                return [Summand(c, tuple(atoms[a] for a in m)) for m, c in polynomial.items()]
            if term.op == "add":
                return [Summand(1, (self.sign(each),)) for each in term.args]
            if term.op in ("mul", "div"):
                last = term.args[1] if term.op == "mul" else make("div", ONE, term.args[1])
                return [Summand(1, (self.sign(term.args[0]), self.sign(last)))]
            if exponent:
                base = term.args[0] if exponent > 0 else make("div", ONE, term.args[0])
                return [Summand(1, (self.sign(base),) * abs(int(exponent)))]
        except Rejected:  # the whole may have a sign though a part has none
            pass
        return []

    def _of_atom(self, atom: Term, fact: Callable[[Term, str], Term]) -> Term:
        """A fact about an inverse or a root, given whether its argument is positive or may be 0."""
        place = int(atom.op == "div")
        argument = atom.args[place]
        relation = self.sign(argument).relation
        general = make(atom.op, *atom.args[:place], _X, *atom.args[place + 1 :])
        return self.in_general([make(relation, ZERO, _X)], fact(general, relation), {_X: argument})

    def _cleared(self, comparison: Term) -> Row:
        """What a comparison comes to without divisors, and without powers that undo a root."""
        signs = []
        for part in subterms(comparison):
            if part.op == "div" and part.args[1].op != "num":
                with suppress(Rejected):  # one that is negative is left to the search
                    signs += [self.sign(each).formula for each in operands(part.args[1], "mul")]
        denominators = Denominators(self.context.assume(*signs), self.ring)
        row = denominators.cleared(Row.of(self.ring, comparison))
        done: set[int] = set()
        while row and (atoms := set(atoms_of(row.polynomial)) - done):
            outermost = max(atoms, key=lambda atom: (self.ring.atoms[atom].depth, -atom))
            done.add(outermost)
            if exponent_of(self.ring.atoms[outermost]):
                row = self._without_powers(row, outermost)
        row = row and denominators.cleared(row)
        if row is None or len(row.polynomial) > _MAX_TERMS:
            raise Rejected("the bound is too large, or a divisor has no sign")
        self.steps += denominators.steps
        return row

    def _without_powers(self, row: Row, root: int) -> Row:
        defined = self._of_atom(self.ring.atoms[root], lambda general, _: _definition(general))
        equation = Row.of(self.ring, defined)
        multiple, rest, _ = pseudo_divide(row.polynomial, equation.polynomial, root)
        summands = [Summand(1, (row,)), Summand(-1, (equation,), multiple)]
        return Row(self.ring, rest, row.relation, derived=summands)

    def reduced(self, goal: Term) -> Term:
        """The comparison of polynomials from which it shows a goal to follow."""
        denial = self._cleared(negate(goal))
        left = Row.of(self.ring, negate(denial.formula))
        self.add(refutation(self.ring, [Summand(1, (denial,)), Summand(1, (left,))]))
        return left.formula

    def identity(self, goal: Term) -> None:
        """`a <= b`, where the two are equal once they are cleared."""
        denial = self._cleared(negate(goal))
        require(not denial.polynomial, "the two sides differ")
        self.add(refutation(self.ring, [Summand(1, (denial,))]))


def _definition(root: Term) -> Term:
    """The equation that a root of `_X` solves."""
    exponent = exponent_of(root) or 1
    return make("eq", raised(root, exponent.denominator), raised(_X, exponent.numerator))

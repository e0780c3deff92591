"""Formulas without quantifiers, as Z3 sees them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...kernel.logic import negate
from ...kernel.polynomials import Monomial, Ring
from ...kernel.terms import Term
from ...tactics import smt
from ...terms.literals import is_comparison, unfolded


def positive(formula: Term) -> Term:
    """The one of a literal and its opposite that has a name in Z3."""
    return negate(formula) if formula.op in ("not", "lt") else formula


class Encoding:
    """Each atom is an unknown. If `linear`, so is each product of atoms."""

    def __init__(self, z3: smt.Z3, ring: Ring, *, linear: bool) -> None:
        self.z3, self.ring, self.linear = z3, ring, linear
        self.names: dict[Term, str] = {}
        self.unknowns: dict[Monomial, str] = {}
        self._switches: dict[Term, str] = {}
        self._unsent: list[str] = []

    def literal(self, formula: Term) -> str:
        atom = positive(formula)
        if atom not in self.names:
            meaning = self._meaning(atom)
            name = self.names[atom] = self.z3.name("p")
            if meaning and not self.linear:
                self.say(f"(define-fun {name} () Bool {meaning})")
            else:
                self.say(
                    f"(declare-const {name} Bool)"
                    + (f"(assert (= {name} {meaning}))" if meaning else "")
                )
        return self.names[atom] if atom is formula else f"(not {self.names[atom]})"

    def switch(self, formula: Term) -> str:
        """A name under which a literal can be assumed, and found again in a core."""
        if formula not in self._switches:
            name = self._switches[formula] = self.z3.name("t")
            self.say(f"(declare-const {name} Bool)(assert (=> {name} {self.literal(formula)}))")
        return self._switches[formula]

    def clause(self, parts: Iterable[Term]) -> str:
        return f"(or false {' '.join([self.literal(part) for part in parts])})"

    def _meaning(self, atom: Term) -> str | None:
        if atom.op in ("and", "or", "implies"):
            return f"(and true {' '.join([self.clause(each) for each in unfolded(atom)])})"
        if atom.op == "whole" and not self.linear:
            return f"(is_int {self.value(atom.args[0])})"
        if not is_comparison(atom):
            return None
        return f"({'=' if atom.op == 'eq' else '<='} {' '.join(map(self.value, atom.args))})"

    def value(self, term: Term) -> str:
        parts = [
            f"(* {smt.number(c)} {self.unknown(monomial)})" if monomial else smt.number(c)
            for monomial, c in self.ring.polynomial(term).items()
        ]
        return f"(+ 0.0 {' '.join(parts)})"

    def unknown(self, monomial: Monomial) -> str:
        if len(monomial) > 1 and not self.linear:
            return " ".join(self.unknown((atom,)) for atom in monomial)
        if monomial not in self.unknowns:
            self.unknowns[monomial] = self.z3.name("m")
            self.say(f"(declare-const {self.unknowns[monomial]} Real)")
        return self.unknowns[monomial]

    def say(self, command: str) -> None:
        self._unsent.append(command)

    def send(self) -> None:
        if self._unsent:
            self.z3.run("".join(self._unsent))
        self._unsent.clear()

    def true_literals(self, atoms: Sequence[Term]) -> set[Term]:
        values = self.z3.values([self.names[atom] for atom in atoms])
        return {a if value == "true" else negate(a) for a, value in zip(atoms, values, strict=True)}

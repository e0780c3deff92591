"""Proof terms for propositional reasoning.

A clause is stated in Coq as: the opposites of its literals give `False`.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ...kernel.limits import Rejected
from ...kernel.logic import Clause, clause, consequences, literal, negate
from ...kernel.terms import Term
from .script import CoqFact, Script, app, nested

Hypotheses: TypeAlias = Mapping[Term, str]  # a proof of each of some literals


class Proved(NamedTuple):
    fact: CoqFact
    clause: Clause


class _Reason(NamedTuple):
    """A clause, from a premise or from the connective of its first literal."""

    clause: Clause
    source: Proved | Term


def _gate(formula: Term) -> tuple[bool, Term]:
    return (False, formula.args[0]) if formula.op == "not" else (True, formula)


def _splits(formula: Term) -> bool:
    """Whether a literal with a connective says that all of some literals hold."""
    positive, gate = _gate(formula)
    return positive == (gate.op == "and")


class Logic:
    """Writes Coq proof terms for propositional steps, by unit propagation and cases."""

    def __init__(self, script: Script) -> None:
        self.script = script

    # Between a formula and its one spelling as a literal

    def _clash(self, formula: Term, proof: str, opposite: str) -> str:
        """`False`, from proofs of a literal and of its opposite."""
        if formula.op in ("le", "lt"):
            lemma = "Rle_not_lt" if formula.op == "le" else "Rlt_not_le"
            return app(lemma, self.script.terms(*reversed(formula.args)), proof, opposite)
        return app(proof, opposite) if formula.op == "not" else app(opposite, proof)

    def _by_contradiction(self, goal: Term, refute: Callable[[str], str]) -> str:
        """A literal, given how a proof of its opposite leads to `False`."""
        name = self.script.hypothesis()
        if goal.op == "not":
            return f"(fun {name} : {self.script.term(goal.args[0])} => {refute(name)})"
        lemma = {"le": "Rnot_lt_le", "lt": "Rnot_le_lt"}.get(goal.op)
        subject = self.script.terms(*reversed(goal.args) if lemma else [goal])
        return f"({lemma or 'NNPP'} {subject} (fun {name} => {refute(name)}))"

    def as_literal(self, formula: Term, proof: str) -> str:
        if literal(formula) is formula:
            return proof
        inner = formula.args[0]
        return self._by_contradiction(
            literal(formula), lambda name: app(proof, self.as_formula(inner, name))
        )

    def as_formula(self, formula: Term, proof: str) -> str:
        if literal(formula) is formula:
            return proof
        inner, name = formula.args[0], self.script.hypothesis()
        absurd = self._clash(literal(inner), self.as_literal(inner, name), proof)
        return f"(fun {name} : {self.script.term(inner)} => {absurd})"

    def recall(self, formula: Term, known: Hypotheses) -> str:
        return self.as_formula(formula, known[literal(formula)])

    def contradict(self, formula: Term, proof: str, known: Hypotheses) -> str:
        """`False`, from a proof of a formula whose opposite is known."""
        proof = self.as_literal(formula, proof)
        return self._clash(literal(formula), proof, known[negate(formula)])

    def establish(self, formula: Term, refute: Callable[[str], str]) -> str:
        """A formula, given how a proof of its opposite literal leads to `False`."""
        return self.as_formula(formula, self._by_contradiction(literal(formula), refute))

    def cite(self, premise: Proved, known: Hypotheses) -> str:
        return self.script.use(premise.fact, *[known[negate(each)] for each in premise.clause])

    # Connectives

    def split(self, formula: Term, proof: str) -> tuple[str, dict[Term, str]]:
        """The parts of a literal that says they all hold, after text that takes it apart."""
        script, (positive, gate) = self.script, _gate(formula)
        if gate.op == "implies":
            sides = script.terms(*gate.args)
            first = self.as_literal(gate.args[0], app("not_imply_elim", sides, proof))
            second = self._denied(gate.args[1], lambda h: app("not_imply_elim2", sides, proof, h))
            return "", {literal(gate.args[0]): first, negate(gate.args[1]): second}
        text, parts = [], {}
        for position, part in enumerate(gate.args, 1):
            own = proof
            if position < len(gate.args):
                pair = proof if positive else f"not_or_and _ _ {proof}"
                own, proof = script.hypothesis(), script.hypothesis()
                text.append(f"let ({own}, {proof}) := {pair} in ")
            if positive:
                parts[literal(part)] = self.as_literal(part, own)
            else:
                parts[negate(part)] = self._denied(part, f"({own} {{}})".format)
        return "".join(text), parts

    def _denied(self, formula: Term, refute: Callable[[str], str]) -> str:
        """The opposite literal, given how a proof of the formula leads to `False`."""
        return self._by_contradiction(
            negate(formula), lambda name: refute(self.as_formula(formula, name))
        )

    def _refute(self, reason: _Reason, known: Hypotheses) -> str:
        """`False`, where the opposite of each literal of the clause is known."""
        if isinstance(reason.source, Proved):
            return self.cite(reason.source, known)
        proof, gate = known[reason.source], _gate(reason.source)[1]
        if _splits(reason.source):
            text, parts = self.split(reason.source, proof)
            part = reason.clause[-1]
            return f"({text}{self.contradict(part, parts[part], known)})"
        if gate.op == "implies":
            premise, conclusion = gate.args
            return self.contradict(conclusion, app(proof, self.recall(premise, known)), known)
        if gate.op == "and":
            return app(proof, nested("conj", [self.recall(a, known) for a in gate.args] or ["I"]))
        name, last = self.script.hypothesis(), max(len(gate.args) - 1, 0)
        cases = [self.contradict(part, name, known) for part in gate.args] or [name]
        opened = [
            f"match {name} with or_introl {name} => {c} | or_intror {name} => " for c in cases
        ]
        return f"(let {name} := {proof} in {''.join(opened[:last])}{cases[last]}{' end' * last})"

    # Unit propagation

    def propagate(self, premises: Sequence[Proved], given: Hypotheses) -> str:
        """`False`, by the units that the conflict depends on, in the order of their finding."""
        for formula, proof in given.items():
            if negate(formula) in given:
                return self.contradict(formula, proof, given)
        reasons, conflict = _conflict(premises, given)
        needed, pending = set(), [negate(each) for each in conflict.clause]
        while pending:
            unit = pending.pop()
            if unit in reasons and unit not in needed:
                needed.add(unit)
                pending += [negate(each) for each in reasons[unit].clause if each is not unit]
        known, text = dict(given), []
        taken_apart: dict[Term, Hypotheses] = {}
        for unit, reason in reasons.items():
            if unit not in needed:
                continue
            source = reason.source
            if isinstance(source, Term) and _splits(source) and unit is not negate(source):
                if source not in taken_apart:
                    opening, taken_apart[source] = self.split(source, known[source])
                    text.append(opening)
                proof = taken_apart[source][unit]
            else:
                proof = self._derive(unit, reason, known)
            known[unit] = self.script.hypothesis()
            text.append(f"let {known[unit]} := {proof} in ")
        return f"({''.join(text)}{self._refute(conflict, known)})"

    def _derive(self, unit: Term, reason: _Reason, known: Hypotheses) -> str:
        others = {negate(each): known[negate(each)] for each in reason.clause if each is not unit}
        return self._by_contradiction(
            unit, lambda name: self._refute(reason, others | {negate(unit): name})
        )


def _clauses(premises: Sequence[Proved], given: Hypotheses) -> Iterator[_Reason]:
    yield from [_Reason(premise.clause, premise) for premise in premises]
    pending = [*given, *[each for premise in premises for each in premise.clause]]
    unfolded = set()
    while pending:
        formula = pending.pop()
        if formula not in unfolded:
            unfolded.add(formula)
            for parts in consequences(formula):
                yield _Reason(clause((negate(formula), *parts)), formula)
                pending += [negate(formula), *parts]


def _conflict(premises: Sequence[Proved], given: Hypotheses) -> tuple[dict[Term, _Reason], _Reason]:
    """The reason for each unit that is found, and the clause that they make false."""
    clauses = list(_clauses(premises, given))
    left = [set(each.clause) for each in clauses]
    waiting = defaultdict(list)
    for position, each in enumerate(clauses):
        for part in each.clause:
            waiting[negate(part)].append(position)
    reasons: dict[Term, _Reason] = {}
    units, changed = deque(given), list(range(len(clauses)))
    while True:
        for position in changed:
            if not left[position]:
                return reasons, clauses[position]
            if len(left[position]) == 1:
                (unit,) = left[position]
                if unit not in given and unit not in reasons:
                    reasons[unit] = clauses[position]
                    units.append(unit)
        if not units:
            raise Rejected("a step does not follow from its premises by unit propagation")
        unit = units.popleft()
        changed = waiting[unit]
        for position in changed:
            left[position].remove(negate(unit))

"""The best value as a formula in the parameters: SymPy's proposal, put to the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ..checking.results import FAILED
from ..errors import InputError
from ..kernel.limits import Overdue, Rejected
from ..kernel.meaning import sequent
from ..kernel.printing import show
from ..kernel.rules import Step
from ..kernel.terms import (
    BOOL,
    FOLDS,
    REAL,
    TRUE,
    Term,
    conjunction,
    make,
    substitute,
    subterms,
)
from ..kernel.theorems import Theorem
from ..language.claims import ClaimReader
from ..language.to_sympy import symbol_for, to_sympy
from ..tactics.propositional import must_conclude
from ..tactics.steps import instances_along, rule
from ..terms.named import declared, mentions, replace, statement
from ..terms.parts import as_written
from .proposal import Branch, Optimisation, Proposal, propose_in_time
from .question import Question
from .result import Best, End


def _proposal(question: Question, side: int) -> Proposal:
    if any(each.op in (*FOLDS, "lam") for each in subterms(*question.failures)):
        return Proposal(remark="the claim has a sum, a product or a quantifier")
    failure = conjunction([question.given, make("not", question.stated.claim)])
    problem = Optimisation(
        symbol_for(question.name),
        [*map(symbol_for, question.parameters)],
        [*map(symbol_for, question.others)],
        to_sympy(question.allowed),
        to_sympy(failure),
        [side] if side else [-1, 1],
        question.timeout,
    )
    return propose_in_time(problem)


class _Printer(StrPrinter):  # type: ignore[misc]
    """SymPy's order of terms and its quotients, in the language of claims."""

    def _print_Exp1(self, _: Any) -> str:
        return "exp(1)"

    def _print_Abs(self, expression: Any) -> str:
        return f"abs({self.doprint(expression.args[0])})"

    def _print_And(self, expression: Any) -> str:
        return " and ".join(map(self.doprint, expression.args))


def _term(expression: Any) -> Term:
    if expression is sympy.true:
        return TRUE
    known = sympy.exp, sympy.log, sympy.Abs
    if expression.has(sympy.pi, sympy.oo, -sympy.oo, sympy.zoo, sympy.nan) or not all(
        isinstance(each, known) for each in expression.atoms(sympy.Function)
    ):
        raise InputError(f"a claim cannot state {expression}")
    text = _Printer().doprint(expression).replace("**", "^")
    return ClaimReader().read(text, "formula", REAL if isinstance(expression, sympy.Expr) else BOOL)


class _Formula:
    """A proposal as terms, and the theorems that would make it the best value."""

    def __init__(self, question: Question, proposal: Proposal) -> None:
        self.question, self.proposal = question, proposal
        self.pieces = [(_term(case.test), _term(case.value)) for case in proposal.cases]
        self.value = self.pieces[-1][1]
        for test, value in reversed(self.pieces[:-1]):
            self.value = value if value is self.value else make("if", test, value, self.value)
        self.domain = [each for each in [_term(proposal.domain)] if each is not TRUE]
        self.names = [*question.parameters, question.name]
        self.assumed = [*question.own, *self.domain]

    def _proved(self, name: str, asked: Term, share: float = 0.5) -> Theorem | None:
        result = self.question.ask(name, asked, share)
        return result.theorem if result.verdict == "proved" else None

    def admissible(self) -> list[Theorem] | None:
        """The domain leaves out no allowed parameters, and on it the name may take the value."""
        question, name = self.question, self.question.name
        declarations = question.general.statement.args[0].args
        asked = [("domain", statement(declarations, question.assumptions, e)) for e in self.domain]
        limits = [replace(e, {name: self.value}) for e in question.own if mentions(e, [name])]
        free = [each for each in self.assumed if not mentions(each, [name])]
        claim = conjunction([make("defined", self.value), *limits])
        asked.append(("allowed", statement(declared(question.parameters), free, claim)))
        found = [self._proved(*each) for each in asked]
        return [*filter(None, found)] if all(found) else None

    def _beyond(self, value: Term) -> Term:
        return make("lt", *(value, self.question.name)[:: self.proposal.side])

    def _core(self, value: Term) -> Term:
        return sequent(statement(declared(self.names), [], make("le", value, value))).claim.args[0]

    def _refuting(
        self, case: Branch, where: Term, number: int
    ) -> tuple[Theorem, list[Term]] | None:
        """A lemma that the claim fails at a point, in one case and beyond its value."""
        for witness in case.witnesses:
            point = [self._core(_term(each)) for each in witness]
            at = dict(zip(self.question.others, point, strict=True))
            fails = as_written(substitute(self.question.failures[0], at))
            asked = statement(declared(self.names), [*self.assumed, where], fails)
            if lemma := self._proved(f"witness{number}", asked):
                return lemma, point
        return None

    def nothing_beyond(self) -> Theorem | None:
        question, names = self.question, declared(self.names)
        goal = make("le", *(question.name, self.value)[:: self.proposal.side])
        tests, places = [test for test, _ in self.pieces], []
        for n, (test, value) in enumerate(self.pieces):
            parts = [*[make("not", each) for each in tests[:n]], test, self._beyond(value)]
            places.append(conjunction([each for each in parts if each is not TRUE]))
        open_ = [
            each for each in zip(self.proposal.cases, places, strict=True) if each[0].witnesses
        ]
        either = make("or", goal, *[where for _, where in open_]) if open_ else goal
        cover = self._proved("cases", statement(names, self.assumed, either))
        if cover is None:
            return None
        universal = sequent(statement(names, [], question.holds)).claim
        lemmas, steps = [cover], list[Step]()
        for number, (case, where) in enumerate(open_, 1):
            if (found := self._refuting(case, where, number)) is None:
                return None
            lemmas.append(found[0])
            steps += instances_along(universal, found[1])
        steps += [rule("lemma", each.statement, tuple(self.names)) for each in lemmas]
        asked = statement(names, [*self.assumed, question.holds], goal)
        stated = sequent(asked)
        proof = must_conclude([stated.conclusion], steps, stated.hypotheses)
        return Theorem("nothing_beyond", "proved", asked, proof, {e.statement: e for e in lemmas})


def best_formula(question: Question, side: int) -> Best:
    def without(reasons: Sequence[str]) -> Best:
        names = ", ".join(map(show, question.parameters))
        message = ": ".join(filter(None, [f"no formula in {names} was found", *reasons]))
        return Best.of(question, "unknown", side, message)

    try:
        proposal = _proposal(question, side)
        if not proposal.cases:
            return without([proposal.remark])
        formula = _Formula(question, proposal)
    except InputError:
        return without(["SymPy's answer is not one that a claim can state"])
    holds = question.ask("at_value", question.at(formula.value))
    if holds.verdict != "proved" or (support := formula.admissible()) is None:
        outcome = "the claim fails there" if holds.verdict in FAILED else "that was not proved"
        return without([f"SymPy proposes {show(formula.value)}, but {outcome}"])
    try:
        limit = formula.nothing_beyond()
    except (InputError, Rejected, Overdue):
        limit = None
    remarks = [f"the assumptions imply {show(each)}" for each in formula.domain]
    remarks += [] if limit else ["this formula holds, but it is not shown to be the best"]
    found = {"holding": End(formula.value, None, holds), "limit": limit, "support": support}
    verdict = "proved" if limit else "unknown"
    return Best.of(question, verdict, proposal.side, "; ".join(remarks), **found)

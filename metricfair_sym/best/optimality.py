"""Proving that a claim fails for every value on one side of a number.

With `s` for the distance from that number, a point that depends on `s` is shown to break the
claim. That is a lemma in one variable, and the theorem follows by putting the claim at that point.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..kernel.logic import negate
from ..kernel.meaning import sequent
from ..kernel.rules import Step
from ..kernel.terms import (
    FALSE,
    FOLDS,
    ZERO,
    Term,
    implication,
    lam,
    make,
    num,
    substitute,
    subterms,
    var,
)
from ..kernel.theorems import Theorem
from ..search.counterexamples.curves import Arc, covers, curves, fading, vanishing
from ..search.counterexamples.equations import Valuation, solve_linear
from ..tactics.arithmetic import linear
from ..tactics.propositional import must_conclude
from ..tactics.steps import instances_along, rule
from ..terms.named import declared, statement, unused_name
from ..terms.parts import as_written
from ..terms.recognition import approximate
from .question import Question

_MAX_TRIES = 6


class _Cover(NamedTuple):
    """Steps by which the claim cannot hold on one side, and the lemmas that they cite."""

    steps: list[Step]
    lemmas: list[Theorem]


class _Side:
    """The values below (-1) or above (1) a number; with `closed`, also that number."""

    def __init__(self, question: Question, origin: Term, side: int, *, closed: bool) -> None:
        self.question, self.origin, self.closed = question, origin, closed
        name = question.name
        self.s = var(unused_name("s", name, *question.others))
        self.value = make("add" if side > 0 else "sub", origin, self.s)
        self.distance = make("sub", *(name, origin)[::side])
        self.outside = make("lt" if closed else "le", *(name, origin)[::side])
        self.universal = sequent(statement(declared([name]), [], question.holds)).claim

    def cover(self, failure: Term, near: Iterator[Valuation]) -> _Cover | None:
        question, s = self.question, self.s
        if any(
            each.op in FOLDS for each in subterms(failure)
        ):  # `as_written` cannot write one back
            return None
        wanted = implication(question.allowed, failure)
        there = substitute(wanted, {question.name: self.value})
        plans = covers(there, s, self._curves(failure, near))
        for pieces in islice(plans, _MAX_TRIES):
            lemmas: list[Theorem] = []
            for piece in pieces:
                claim = as_written(substitute(there, piece.point))
                asked = statement(declared([s]), self._range(piece), claim)
                result = question.ask(f"witness{len(lemmas) + 1}", asked, share=0.3)
                if result.theorem is None or result.verdict != "proved":
                    break
                lemmas.append(result.theorem)
            else:
                return _Cover(self._steps(wanted, pieces, lemmas), lemmas)
        return None

    def _curves(self, failure: Term, near: Iterator[Valuation]) -> Iterator[Valuation]:
        name, rates = self.question.name, (fading if self.closed else vanishing)(self.s)
        solved, seen = solve_linear(failure, name)[1], set()
        for point in near:
            free = {x: point.get(x, ZERO) for x in self.question.others if x not in solved}
            for curve in curves(free, self.origin, rates):
                if self.question.seconds <= 0:
                    return
                if (key := tuple(curve.values())) not in seen:
                    seen.add(key)
                    known = curve | {name: self.value}
                    yield curve | {x: substitute(each, known) for x, each in solved.items()}

    def _range(self, piece: Arc) -> list[Term]:
        low = make("le" if self.closed and not piece.low else "lt", num(piece.low), self.s)
        return [low] if piece.high is None else [low, make("le", self.s, num(piece.high))]

    def _steps(self, wanted: Term, pieces: list[Arc], lemmas: list[Theorem]) -> list[Step]:
        name, at = self.question.name, {self.s: self.distance}
        value = substitute(self.value, at)
        start = substitute(self._range(pieces[0])[0], at)
        steps = [rule("identity", value, name), linear(negate(start), negate(self.outside))]
        for piece, lemma in zip(pieces, lemmas, strict=True):
            point = {x: substitute(each, at) for x, each in piece.point.items()}
            hole = var("#hole")
            shape = lam(hole, substitute(wanted, point | {name: hole}))
            steps += [rule("lemma", lemma.statement, (self.distance,))]
            steps += [rule("replace", shape, value, name)]
            steps += instances_along(self.universal, [point[x] for x in self.question.others])
        return steps


def _theorem(question: Question, name: str, goal: Term, parts: Sequence[_Cover]) -> Theorem:
    asked = statement(declared([question.name]), [*question.own, question.holds], goal)
    stated, steps = sequent(asked), [step for part in parts for step in part.steps]
    lemmas = {each.statement: each for part in parts for each in part.lemmas}
    if stated.defined is not make("and"):  # the bound is a number that must have a value
        bare = statement([], [], make("defined", goal.args[goal.args[0] is question.name]))
        if found := question.ask("has_value", bare).theorem:
            steps, lemmas[bare] = [*steps, rule("lemma", bare, ())], found
    proof = must_conclude([stated.conclusion], steps, stated.hypotheses)
    return Theorem(name, "proved", asked, proof, lemmas)


def nothing_beyond(
    question: Question, value: Term, side: int, near: Sequence[Valuation]
) -> Theorem | None:
    """The theorem that the claim holds for no value below (-1) or above (1) this one."""
    beyond = _Side(question, value, side, closed=False)
    ways = [(failure, iter(near)) for failure in question.failures]
    for failure, points in [*ways, (question.failures[0], _equality_case(question, value))]:
        if cover := beyond.cover(failure, points):
            return _theorem(question, "nothing_beyond", as_written(beyond.outside), [cover])
    return None


def _equality_case(question: Question, value: Term) -> Iterator[Valuation]:
    """A point at which the claim is tight, and at which it matters what the value is."""
    claim, name = question.stated.claim, question.name
    folded = any(each.op in FOLDS for each in subterms(*question.failures))
    if claim.op != "le" or folded or not question.others:
        return
    equal = make("eq", *claim.args)
    there = [substitute(each, {name: value}) for each in (question.given, question.stated.defined)]
    other = substitute(equal, {name: num(round(approximate(value)) + 1)})
    premises = [*there, substitute(equal, {name: value})]
    asked = statement(declared(question.others), map(as_written, premises), as_written(other))
    found = question.ask("equality_case", asked, share=0.1)
    yield from [found.failure.point] if found.failure else []


def no_value(question: Question, failure: Term, near: Sequence[Valuation]) -> Theorem | None:
    """The theorem that the claim holds for no value at all."""
    parts = []
    for side in 1, -1:
        cover = _Side(question, ZERO, side, closed=True).cover(failure, iter(near))
        if cover is None:
            return None
        parts.append(cover)
    name = question.name
    either = _Cover([linear(make("lt", name, ZERO), make("lt", ZERO, name))], [])
    return _theorem(question, "no_value", FALSE, [*parts, either])

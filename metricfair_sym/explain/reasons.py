"""A certificate as an argument that a person can follow.

Each sentence states a step that the kernel accepted. Logic, instances of facts, sorts and mere
rearrangements are passed over, and a long argument gives way to its digest.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..checking.identities import given_to, is_expansion, main_identity
from ..checking.replay import Trail, before, below, fork, premises, propagate_forward
from ..checking.wording import Wording
from ..kernel.calculus import derivative
from ..kernel.limits import TooLarge, allowance
from ..kernel.logic import literal, negate
from ..kernel.meaning import scope_of, sequent
from ..kernel.rules import Step, steps_of
from ..kernel.terms import REAL, Term, apply, substitute, subterms, var
from ..kernel.theorems import Theorem
from ..language.plan import Premises
from ..tactics.propositional import Cause
from ..terms.literals import body_at, unfolded
from .calculation import Calculator
from .digest import digest, rule_name
from .model import Name, Reason, Sentence, joined
from .passage import Passage, length, say, sentences_in
from .usage import Citations

MAX_STEPS = 3000  # a longer certificate is not replayed
MAX_ARGUMENTS = 120  # the subproofs that are replayed for one step
MAX_NESTING = 4
MAX_FUNCTIONS = 3  # that are given names
MAX_SENTENCES = 16  # for one step, inner lists included
MAX_LENGTH = 1200  # characters in the formulas of those sentences
CALCULUS = 2  # times as much for an argument by derivatives, which its identities do not convey


def _universal(quantified: Term) -> Term:
    return quantified if quantified.op == "forall" else negate(quantified)


class _Narrator(Calculator):
    """Puts the steps of one certificate into sentences, each fact before its first use."""

    def __init__(self, word: Wording, citations: Citations, goal: Term | None) -> None:
        super().__init__(word, goal)
        self.citations, self.left = citations, MAX_ARGUMENTS
        self.functions: dict[Term, Term] = {}
        self.cut = False  # whether some part of the argument went untold
        self.first_case: Term | None = None

    def name_functions(self, steps: Sequence[Step]) -> list[Reason]:
        """Name the functions to which the mean value theorem is applied."""
        sentences: list[Reason] = []
        for function, *ends in [step.args for step in steps if step.rule == "mean_value"]:
            made_up = any(p.op == "var" and "#" in p.data[0] for p in subterms(function, *ends))
            if not made_up and function not in self.functions and len(sentences) < MAX_FUNCTIONS:
                self.functions[function], equation = self.word.function(function)
                sentences.append(say("Let ", equation, "."))
            for end in ends if function in self.functions and not made_up else ():
                self.word.abbreviate(apply(function, end), self.functions[function], end)
        return sentences

    def name_variable(self, step: Step) -> Term:
        """Name the variable of a `generalize` step, and the derivatives at it."""
        _, quantified, variable = step.args
        parts = subterms(body_at(_universal(quantified), variable))
        index = any(part.op == "whole" and variable in part.args for part in parts)
        name = self.word.name(variable, "jnm" if index else "cts")
        for function, f in self.functions.items() if variable.type == REAL else ():
            slope = apply(derivative(function)[0], variable)
            self.word.abbreviate(slope, var(f.data[0] + "'", f.type), variable)
        return name

    # Arguments

    def argue(self, here: Passage, goal: Term | None, proof: Step) -> None:
        """Tell how a proof gives a goal or, with None, a contradiction."""
        self.left -= 1
        if self.left < 0 or here.depth > MAX_NESTING:
            self.cut = True
            return
        steps = below(proof)
        here.trail, conflict = propagate_forward(here.trail, goal, steps)
        if goal and goal in here.trail:
            self.tell(here, goal)
        elif conflict:
            self._cause(here, None, conflict)
        elif goal is None:
            self.cut = True
        elif unfolded(goal):
            self._by_parts(here, goal, proof)
        elif case := fork(here.trail, goal, steps):
            self.first_case = self.first_case or case
            self._by_cases(here, case, goal, proof)
        else:
            denial = negate(goal)
            opening = "Suppose instead that ", self.word(denial), ":"
            self._suppose(here, opening, [denial], None, proof)

    def _by_cases(self, here: Passage, case: Term, goal: Term, proof: Step) -> None:
        told = {
            each: self.complete(here.inner(here.trail, each), goal, proof)
            for each in (case, negate(case))
        }
        for each, details in told.items() if any(told.values()) else ():
            direct = ":" if details else ", this follows directly."
            here.add(Reason(("If ", self.word(each), direct), details))

    def _by_parts(self, here: Passage, goal: Term, proof: Step) -> None:
        for parts in unfolded(goal):
            supposed, last = [negate(each) for each in parts[:-1]], parts[-1] if parts else None
            if any(each in here.trail for each in parts):
                self.tell(here, next(each for each in parts if each in here.trail))
            elif not supposed:
                self.argue(here, last, proof)
                here.trail.setdefault(last or goal, None)
            else:
                opening = "If ", *self._listed(supposed), ", then ", self.word(parts[-1]), ":"
                inner = here.inner(here.trail, *supposed)
                self.argue(inner, last, proof)
                if inner.sentences:
                    here.add(Reason(opening, tuple(inner.sentences)))

    def _suppose(
        self,
        here: Passage,
        opening: Sentence,
        supposed: Sequence[Term],
        goal: Term | None,
        proof: Step,
        known: Trail | None = None,
    ) -> None:
        inner = here.inner(here.trail if known is None else known, *supposed)
        if details := self.complete(inner, goal, proof):
            here.add(Reason(opening, details))

    def complete(self, here: Passage, goal: Term | None, proof: Step) -> tuple[Reason, ...]:
        """An argument that ends by saying what it has shown. It is empty if logic alone does it."""
        self.argue(here, goal, proof)
        if not here.sentences:
            return ()
        if self._latest is not goal and not here.sentences[-1].details:
            if goal is None:
                here.add(say("This is a contradiction."))
            elif goal is not self.goal:
                here.add(say("So ", self.word(goal), "."))
        self._latest = goal
        return tuple(here.sentences)

    def tell(self, here: Passage, *facts: Term) -> None:
        for fact in facts:
            cause = here.trail.get(fact)
            if cause and fact not in here.told and fact.op != "whole":
                self._cause(here, fact, cause)
                here.told.add(fact)

    def _cause(self, here: Passage, fact: Term | None, cause: Cause) -> None:
        step, given = cause[1], premises(cause, fact)
        if not isinstance(step, Step):
            whole, source = self._source_of(here, fact) if fact else (None, None)
            if source and source.rule == "lemma" and whole and (cited := here.trail[whole]):
                self._lemma(here, fact, source, premises(cited, whole))
            else:
                self.tell(here, *given)
        elif step.rule == "logic":
            trail, here.trail = here.trail, before(here.trail, fact)
            self.argue(here, fact, step)
            here.trail = trail
        elif step.rule == "generalize":
            self._general(here, fact, step)
        elif step.rule == "arithmetic":
            self._arithmetic(here, fact, step, given)
        elif step.rule == "lemma":
            self._lemma(here, fact, step, given)
        elif step.rule == "mean_value" and fact is step.clause[-1]:
            function, low, high = step.args
            at = self.word(low), " and ", self.word(high)
            here.add(
                say("Apply the mean value theorem to ", self.word(function), " between ", *at, ".")
            )
        elif not (step.rule == "axiom" and step.args[0] == "inverse"):
            self.tell(here, *given)
            if rule := self._source(step, fact, given):
                here.add(say(*self._outcome(fact), " by ", *rule, "."))

    def _general(self, here: Passage, fact: Term | None, step: Step) -> None:
        premise, quantified, variable = step.args
        universal, name = _universal(quantified), self.name_variable(step)
        body, known = body_at(universal, variable), before(here.trail, fact)
        if fact is None or fact is not universal:
            self.tell(here, negate(universal))
            opening = "Take ", name, " with ", self.word(negate(body)), ":"
            self._suppose(here, opening, [negate(body)], fact, premise, known)
            return
        inner = here.inner(known)
        guards = [negate(body.args[0])] if body.op == "implies" else []
        inner.trail |= {negate(each): None for each in guards}
        self.argue(inner, literal(body.args[1]) if guards else body, premise)
        if inner.sentences:
            subject = "The claim holds" if fact is self.goal else self.word(universal)
            shown = subject, ", because at any such ", name, ":"
            here.add(Reason(shown, tuple(inner.sentences)))

    # Single steps

    def _source(self, step: Step, fact: Term | None, given: Sequence[Term]) -> Sentence:
        """What a rule is called, unless it is plumbing."""
        if step.rule == "replace" and fact is self.goal and fact is step.clause[-1]:
            return "substituting ", self.word(given[0])
        if step.rule == "interval" and given:
            return "interval arithmetic from ", *self._listed(given)
        return tuple(filter(None, [rule_name(step)]))

    def _lemma(self, here: Passage, fact: Term | None, step: Step, given: list[Term]) -> None:
        statement, values = step.args
        stated = sequent(statement)
        at = dict(zip(stated.variables, values, strict=True))
        sorts = {literal(substitute(e, at)) for e in scope_of(statement.args[0]).hypotheses}
        self.tell(here, *[each for each in given if each not in sorts])
        if fact is literal(substitute(stated.conclusion, at)):
            fact = literal(substitute(stated.claim, at))
        lemma = self.citations.stating(statement)
        source = Name(lemma.name, result=True) if lemma else "an earlier step"
        here.add(say(*self._outcome(fact), " by ", source, "."))

    def _source_of(self, here: Passage, fact: Term) -> tuple[Term, Step | None]:
        """The conjunction of which a literal is a part, or itself, and the step that gave that."""
        while (cause := here.trail.get(fact)) and not isinstance(cause[1], Step):
            whole = negate(cause[0][0])
            if whole.op != "and" or fact not in map(literal, whole.args):
                return fact, None
            fact = whole
        return fact, cause[1] if cause and isinstance(cause[1], Step) else None


def reasons(
    theorem: Theorem, scope: Premises, citations: Citations, lets: Mapping[str, Term]
) -> Sequence[Reason]:
    """Why the claim of a proved statement holds, or why the assumptions of a vacuous one clash."""
    try:
        with allowance():
            written = [theorem.statement.args[2], *[fact.formula for fact in scope.facts]]
            return _narrated(theorem, Wording(scope.declarations, written, lets), citations)
    except TooLarge:
        return [say("The algebra is too long to read, and is left to the certificate.")]


def _readable(told: Sequence[Reason], room: int) -> bool:
    sentences = list(sentences_in(told))
    if len(sentences) > room * MAX_SENTENCES:
        return False
    return len(sentences) == 1 or sum(map(length, sentences)) <= room * MAX_LENGTH


def _narrated(theorem: Theorem, word: Wording, citations: Citations) -> Sequence[Reason]:
    goal = literal(sequent(theorem.statement).claim) if theorem.verdict == "proved" else None
    if goal and is_expansion(goal):
        return [say("Both sides expand to the same expression.")]
    steps, narrator = steps_of(theorem.proof), _Narrator(word, citations, goal)
    named = narrator.name_functions(steps)
    if len(steps) > MAX_STEPS:
        return _introducing([*named, digest(steps, goal, word)], word)
    told = narrator.complete(Passage(given_to(theorem), set()), goal, theorem.proof)
    if narrator.cut or not _readable(told, CALCULUS if named else 1):
        for each in steps:
            if each.rule == "generalize":
                narrator.name_variable(each)
        told = (digest(steps, goal, word, narrator.first_case),)
    whole_sum = main_identity(theorem)
    if whole_sum and whole_sum.chained and not all(each.linear for each in whole_sum.products):
        told = (*told, say("As one identity: ", whole_sum.worded(word), "."))
    return _introducing([*named, *told], word)


def _introducing(told: Sequence[Reason], word: Wording) -> Sequence[Reason]:
    """With a last word on the variables that neither the author nor a sentence has introduced."""
    terms = [piece for each in sentences_in(told) for piece in each if isinstance(piece, Term)]
    unexplained = set(subterms(*terms)) - set(terms)
    names = [(each,) for each in word.auxiliary if each in unexplained]
    if not names:
        return told
    are = " are variables" if names[1:] else " is a variable"
    meaning = " of general facts, which the certificate proves on the way and then applies."
    return [*told, say("Here ", *joined(names), are, meaning)]

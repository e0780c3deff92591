"""A certificate as an argument that a person can follow.

Each sentence states a step that the kernel accepted. Logic, instances of facts, sorts and mere
rearrangements are passed over, and a long argument is cut short and says so.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..checking.identities import given_to, is_expansion, main_identity
from ..checking.replay import Trail, before, below, fork, premises, propagate_forward
from ..checking.wording import Wording
from ..kernel.calculus import derivative
from ..kernel.limits import TooLarge, allowance
from ..kernel.logic import literal, negate
from ..kernel.meaning import scope_of, sequent
from ..kernel.rules import Step, steps_of
from ..kernel.terms import Term, apply, substitute, subterms, var
from ..kernel.theorems import Theorem
from ..language.plan import Premises
from ..tactics.propositional import Cause
from ..terms.literals import body_at, unfolded
from .calculation import DEFINING, Calculator
from .model import Name, Reason, Sentence
from .passage import Passage, count_reasons, pruned, say, summary
from .usage import Citations

MAX_STEPS = 3000  # a longer certificate is only summarized
MAX_ARGUMENTS = 120  # the subproofs that are replayed for one step
MAX_NESTING = 4
MAX_FUNCTIONS = 3  # that are given names
MAX_IN_ALL = 30  # sentences for one step, inner lists included


_AXIOMS = {
    "sqrt": "the definition of the square root",
    "exp_of_sum": "the law of exponents",
    "exp_tangent": "the tangent to exp at 0",
    "exp_of_log": "the definition of log",
    "discrete": "the gap between whole numbers",
    "archimedes": "the Archimedean property",
    "induction": "induction",
}
_FAMILIES = {"power": "a power", "sum": "a sum", "prod": "a product", "maximum": "a maximum"}


class _Narrator(Calculator):
    """Puts the steps of one certificate into sentences, each fact before its first use."""

    def __init__(self, word: Wording, citations: Citations, goal: Term | None) -> None:
        super().__init__(word, goal)
        self.citations, self.left = citations, MAX_ARGUMENTS
        self.functions: dict[Term, Term] = {}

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

    # Arguments

    def argue(self, here: Passage, goal: Term | None, proof: Step) -> None:
        """Tell how a proof gives a goal or, with None, a contradiction."""
        self.left -= 1
        if self.left < 0 or here.depth > MAX_NESTING:
            here.add(summary(proof))
            return
        steps = below(proof)
        here.trail, conflict = propagate_forward(here.trail, goal, steps)
        if goal and goal in here.trail:
            self.tell(here, goal)
        elif conflict:
            self._cause(here, None, conflict)
        elif goal is None:
            here.add(summary(proof))
        elif unfolded(goal):
            self._by_parts(here, goal, proof)
        elif case := fork(here.trail, goal, steps):
            if sum(step.rule == "interval" for step in steps) > 2:
                here.add(summary(proof))
                return
            for each in case, negate(case):
                self._suppose(here, ("If ", self.word(each), ":"), [each], goal, proof)
        else:
            denial = negate(goal)
            opening = "Suppose instead that ", self.word(denial), ":"
            self._suppose(here, opening, [denial], None, proof)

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
                    here.add(Reason(opening, inner.finished()))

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
        here.add(Reason(opening, self.complete(inner, goal, proof)))

    def complete(self, here: Passage, goal: Term | None, proof: Step) -> tuple[Reason, ...]:
        """An argument that ends by saying what it has shown."""
        self.argue(here, goal, proof)
        if not here.sentences:
            return (say("This follows directly." if goal else "This contradicts what is known."),)
        if self._latest is not goal and not here.sentences[-1].details:
            here.add(say("So ", self.word(goal), ".") if goal else say("This is a contradiction."))
        self._latest = goal
        return here.finished()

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
        universal = quantified if quantified.op == "forall" else negate(quantified)
        body, known = body_at(universal, variable), before(here.trail, fact)
        index = any(part.op == "whole" and variable in part.args for part in subterms(body))
        name = self.word.name(variable, "jnm" if index else "cts")
        if fact is None or fact is not universal:
            self.tell(here, negate(universal))
            for function, f in self.functions.items():
                slope = apply(derivative(function)[0], variable)
                self.word.abbreviate(slope, var(f.data[0] + "'", f.type), variable)
            opening = "Take ", name, " with ", self.word(negate(body)), ":"
            self._suppose(here, opening, [negate(body)], fact, premise, known)
            return
        inner = here.inner(known)
        guards = [negate(body.args[0])] if body.op == "implies" else []
        inner.trail |= {negate(each): None for each in guards}
        self.argue(inner, literal(body.args[1]) if guards else body, premise)
        if inner.sentences:
            shown = self.word(universal), ", because at any such ", name, ":"
            here.add(Reason(shown, inner.finished()))

    # Single steps

    def _source(self, step: Step, fact: Term | None, given: Sequence[Term]) -> Sentence:
        """What a rule is called, unless it is plumbing."""
        if step.rule == "replace" and fact is self.goal and fact is step.clause[-1]:
            return "substituting ", self.word(given[0])
        if step.rule == "recursion":
            return ("the recursive definition",)
        if step.rule == "interval":
            return "interval arithmetic", *((" from ", *self._listed(given)) if given else ())
        if step.rule in ("mean_value", "intermediate_value"):
            return (f"the {step.rule.replace('_', ' ')} theorem",)
        if step.rule != "axiom" or step.args[0] in DEFINING:
            return ()
        name = step.args[0]
        return (_AXIOMS.get(name) or f"the definition of {_FAMILIES[name.partition('_')[0]]}",)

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


def reasons(theorem: Theorem, scope: Premises, citations: Citations) -> Sequence[Reason]:
    """Why the claim of a proved statement holds, or why the assumptions of a vacuous one clash."""
    try:
        with allowance():
            return _narrated(theorem, scope, citations)
    except TooLarge:
        return [summary(theorem.proof)]


def _narrated(theorem: Theorem, scope: Premises, citations: Citations) -> Sequence[Reason]:
    stated, claim = sequent(theorem.statement), theorem.statement.args[2]
    goal = literal(stated.claim) if theorem.verdict == "proved" else None
    if goal and is_expansion(goal):
        return [say("Both sides expand to the same expression.")]
    if len(steps := steps_of(theorem.proof)) > MAX_STEPS:
        return [summary(theorem.proof)]
    word = Wording(scope.declarations, [claim, *[fact.formula for fact in scope.facts]])
    passage = Passage(given_to(theorem), set())
    narrator = _Narrator(word, citations, goal)
    named = narrator.name_functions(steps)
    whole = told = narrator.complete(passage, goal, theorem.proof)
    for depth in reversed(range(MAX_NESTING)):
        told = pruned(whole, depth) if count_reasons(told) > MAX_IN_ALL else told
    whole_sum = main_identity(theorem)
    if whole_sum and whole_sum.chained and not all(each.linear for each in whole_sum.products):
        told = (*told, say("As one identity: ", whole_sum.worded(word), "."))
    return [*named, *told]

"""The `arithmetic` steps of a proof, as sentences."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence

from ..checking.identities import Identity, gap, identity_of, summed
from ..checking.replay import premises
from ..checking.wording import Wording, tidy
from ..kernel.logic import negate
from ..kernel.rules import Step
from ..kernel.terms import ONE, Term, make, num
from .algebra import Rescaling, is_trichotomy, rescaling
from .digest import DEFINING
from .model import Reason, Sentence, joined
from .passage import Passage, length, say

MAX_SUM = 500  # characters in the sum of products that one sentence shows
MAX_GROUNDS = 300  # characters in the facts that one sentence quotes


def _brief(grounds: Iterable[Sentence]) -> bool:
    return sum(map(length, grounds)) <= MAX_GROUNDS


def _powers(facts: Iterable[Term]) -> list[Term]:
    """The gap of each fact, raised to the number of times that it is listed."""
    return [tidy("pow", gap(fact), num(count)) for fact, count in Counter(facts).items()]


def _is_numeric(fact: Term) -> bool:
    return all(each.op == "num" for each in fact.args)


class Calculator(ABC):
    """Puts `arithmetic` steps into sentences. A subclass says why the facts that they use hold."""

    def __init__(self, word: Wording, goal: Term | None) -> None:
        self.word, self.goal = word, goal
        self._latest = goal  # what the latest sentence concluded

    @abstractmethod
    def tell(self, here: Passage, *facts: Term) -> None:
        """Say why these hold, unless that has been said."""

    def _listed(self, facts: Iterable[Term]) -> Sentence:
        return joined([(each,) for each in dict.fromkeys(map(self.word, facts))])

    def _outcome(self, fact: Term | None) -> Sentence:
        self._latest = fact
        if fact is None:
            return ("This is impossible,",)
        return ("The claim follows",) if fact is self.goal else (self.word(fact), ",")

    def _origin(self, here: Passage, fact: Term) -> str:
        """The rule or axiom from which a literal comes, connectives aside."""
        cause = here.trail.get(fact)
        if cause is None:
            return ""
        if isinstance(cause[1], Step):
            return str(cause[1].args[0] if cause[1].rule == "axiom" else cause[1].rule)
        return self._origin(here, premises(cause, fact)[0]) if cause[0][1:] else ""

    def _rescaled(self, here: Passage, fact: Term) -> Rescaling:
        """The fact that this one restates, perhaps with other denominators."""
        found = Rescaling(fact)
        while (cause := here.trail.get(found.origin)) and isinstance(step := cause[1], Step):
            if step.rule != "arithmetic":
                break
            clears = any(self._origin(here, each) == "inverse" for each in step.args[0])
            further = rescaling(identity_of(step, found.origin), clears=clears)
            if further is None:
                break
            found = further.then(found)
        return found

    def _plain(self, here: Passage, fact: Term) -> Term:
        """A fact as it was first stated."""
        origin, times, over = self._rescaled(here, fact)
        return fact if times or over else origin

    def _restated(self, here: Passage, fact: Term, found: Rescaling) -> None:
        origin, times, over = found
        self.tell(here, origin, *times, *over)
        actions = [
            (verb, *self._listed(_powers(factors)))
            for verb, factors in (("multiplying by ", times), ("dividing by ", over))
            if factors
        ]
        if actions:
            positive = f", which {'are' if len({*times, *over}) > 1 else 'is'} positive."
            source = " from ", self.word(origin), " on ", *joined(actions, " and then ")
            here.add(say(*self._outcome(fact), *source, positive))
        elif fact is self.goal and self.word(origin) is not self.word(fact):
            self._latest = fact
            here.add(say("The claim is ", self.word(origin), ", rearranged."))

    def _arithmetic(self, here: Passage, fact: Term | None, step: Step, given: list[Term]) -> None:
        if fact and (restated := self._rescaled(here, fact)).origin is not fact:
            self._restated(here, fact, restated)
            return
        self.tell(here, *given)
        found = identity_of(step, fact)
        if is_trichotomy(step) and len(given) + bool(fact) > 1:
            return
        denial = fact and negate(fact)
        equations = [each for each in found.equations if each is not denial]
        facts = [self._plain(here, each) for each in found.facts if each is not denial]
        if not found.linear:
            here.add(self._products(fact, found, facts, equations))
            return
        defined = [e for e in found.equations if self._origin(here, e) in (*DEFINING, "branch")]
        used = [e for e in facts if e is not denial] + [e for e in equations if e not in defined]
        if fact and fact is not self.goal and found.solved and not found.products:
            fact = self._as_equation(fact)
        if fact is None or fact is self.goal or len(used) > 1 or (used and defined):
            sources = [self._listed([each]) for each in dict.fromkeys(used)]
            sources += [("the definitions",)] if defined else []
            sources = sources if _brief(sources) else [("what is known, by linear arithmetic",)]
            how = (" from ", *joined(sources)) if sources else (" on simplifying",)
            here.add(say(*self._outcome(fact), *how, "."))

    def _as_equation(self, fact: Term) -> Term:
        """Equations alone give both inequalities, which are then told once."""
        goal = self.goal
        if goal and goal.op == "eq" and set(goal.args) == set(fact.args):
            return goal
        return make("eq", *sorted(fact.args, key=lambda side: (-side.depth, side.op)))

    def _products(
        self, fact: Term | None, found: Identity, facts: Sequence[Term], equations: Sequence[Term]
    ) -> Reason:
        self._latest, count = fact, len(found.products)
        sum_: Sentence = (self.word(summed(found.products)),)
        if length(sum_) > MAX_SUM:
            sum_ = (f"a sum of {count} products that is left to the certificate",)
        grounds = [self._listed([each]) for each in dict.fromkeys(facts) if not _is_numeric(each)]
        if any(each.root is not ONE for each in (*found.products, *found.scale)):
            grounds.append(("a square is never negative",))
        grounds = grounds if _brief(grounds) else [("of the signs of its factors",)]
        because = (" because ", *joined(grounds)) if grounds else ()
        using = ("given ", *self._listed(equations), ", ") if equations else ()
        if fact and found.solved:
            strict = fact.op == "lt" and any(each.strict for each in found.products)
            sign = "positive" if strict else "nonnegative"
            scale = (", times ", self.word(summed(found.scale)), ",") if found.scale else ()
            head: Sentence = () if fact is self.goal else (self.word(fact), ": ")
            subject = *using, "the difference of the sides", *scale, " is ", *sum_
            sentence = *head, *subject, f", which is {sign}", *because, "."
        else:
            otherwise = ": otherwise, " if using else ": otherwise "
            head = (self.word(fact), otherwise) if fact else ("This is impossible: ",)
            sentence = *head, *using, *sum_, " would be 0, yet it is positive", *because, "."
        first, *rest = sentence
        return say(first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest)

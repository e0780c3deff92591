"""A certificate that is too long to tell in order, as the rules and identities that it rests on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

from ..checking.identities import equation_of, identity_of, summed
from ..checking.wording import Wording
from ..kernel.rules import Step
from ..kernel.terms import Term, make
from .algebra import only_signs
from .model import Reason, Sentence, joined
from .passage import length, say

MAX_IDENTITY = 1200  # characters in an identity that is shown
MAX_IDENTITIES = 10_000  # characters in all those of one step
MAX_CASE = 80  # characters in a condition that is quoted

DEFINING = ("abs", "max", "min")  # the axioms that only define an operator
_RULES = {
    "recursion": "the recursive definition",
    "interval": "interval arithmetic",
    "mean_value": "the mean value theorem",
    "intermediate_value": "the intermediate value theorem",
}
_ROUTINE = {"lemma": "the lemmas used", "arithmetic": "arithmetic"}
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


def rule_name(step: Step) -> str | None:
    """What a reader calls the rule of a step, unless it is plumbing."""
    if step.rule != "axiom":
        return _RULES.get(step.rule)
    name = step.args[0]
    if name in (*DEFINING, "inverse"):
        return None
    return _AXIOMS.get(name) or f"the definition of {_FAMILIES[name.partition('_')[0]]}"


def _conclusion(step: Step, goal: Term | None) -> Term | None:
    """The literal for which an identity is best solved. Solved for any, it is as true."""
    solved = {each: found for each in step.clause if (found := identity_of(step, each)).solved}
    return max(
        solved,
        key=lambda each: (each is goal, not solved[each].scale, each.op == "le", each.depth),
        default=None,
    )


def _identities(steps: Sequence[Step], goal: Term | None, word: Wording) -> Iterator[Sentence]:
    """Those that do more than add facts up, or give the sign of a product."""
    for step in steps:
        if step.rule != "arithmetic" or identity_of(step, None).linear:
            continue
        conclusion = _conclusion(step, goal)
        found, equation = identity_of(step, conclusion), equation_of(step, conclusion)
        if found.linear or only_signs(found, equation.left):
            continue
        shown = make("eq", word(equation.left), word(summed(equation.products)))
        given = joined([(word(each),) for each in found.equations])
        if shown.args[0] is not shown.args[1]:
            yield shown, *((", given ", *given) if given else ()), "."


def _shortest(identities: Sequence[Sentence]) -> list[Sentence]:
    """As many as can be read, in their own order."""
    sizes = {each: length(each) for each in identities}
    short = sorted((e for e in identities if sizes[e] <= MAX_IDENTITY), key=sizes.__getitem__)
    totals = dict(zip(short, accumulate(sizes[each] for each in short), strict=True))
    return [each for each in identities if each in totals and totals[each] <= MAX_IDENTITIES]


def digest(
    steps: Sequence[Step], goal: Term | None, word: Wording, case: Term | None = None
) -> Reason:
    """`case` is the first condition on which the proof goes by cases."""
    identities = list(dict.fromkeys(_identities(steps, goal, word)))
    shown = [say(*each) for each in _shortest(identities)]
    rules = dict.fromkeys(filter(None, map(rule_name, steps)))
    used = {each.rule for each in steps}
    rules |= {words: None for rule, words in _ROUTINE.items() if rule in used}
    means = [(each,) for each in rules] or [("logic alone",)]
    opening: Sentence = ("By ",)
    if case:
        first = (", first on whether ", word(case)) if length([word(case)]) <= MAX_CASE else ()
        opening = "By cases", *first, ", with "
    if not identities:
        return say(*opening, *joined(means), ".")
    these = "these identities" if identities[1:] else "this identity"
    if left := len(identities) - len(shown):
        count = f"{left:,} identities are" if left > 1 else "One identity is"
        shown.append(say(f"({count} left to the certificate, as too long to read.)"))
    signs = ", where the facts at hand make each term on the right nonnegative:"
    sentence = *opening, *joined([*means, (these,)]), signs
    return Reason(sentence, tuple(shown))

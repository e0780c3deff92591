"""A result as nested sentences, which the terminal, LaTeX and notebooks each lay out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..checking.counterexample import Counterexample
from ..checking.walk import listed
from ..kernel.terms import Term
from ..language.modules import library
from .model import (
    ExplainedResult,
    ExplainedStep,
    Name,
    Premise,
    Reason,
    Reference,
    Sentence,
    joined,
)
from .naming import with_names
from .origins import unclaimed

LIBRARY_TITLE = "Lemmas from the library"
_SHORT = 3  # the depth of a fact that is quoted, and not cited by its line
_MEANINGS = {
    "proved": "The kernel accepted a proof.",
    "refuted": "This statement is false.",
    "undefined": "The claim has no value at a point where the assumptions hold.",
    "vacuous": "The assumptions contradict each other, so this says nothing.",
    "flawed": "The written proof has a faulty step. That does not settle the statement.",
    "uncertified": "This statement is not proved.",
    "unknown": "This statement is neither proved nor refuted.",
}


def meaning(result: ExplainedResult) -> str:
    """What the verdict says, and the checker's message."""
    message = result.message if result.verdict != "vacuous" else ""
    blameless = result.verdict == "refuted" and unclaimed(result)
    sentences = _MEANINGS[result.verdict], "That is no fault of the paper." if blameless else ""
    return " ".join(filter(None, [*sentences, as_sentence(message)]))


def steps_title(result: ExplainedResult) -> str:
    if result.steps_refute and not result.variables:
        return "The argument that it is false, with line numbers:"
    if result.steps_refute:
        return "The argument that the values given refute it, with line numbers:"
    return "The written proof, with line numbers:"


def as_sentence(message: str) -> str:
    return message and message[0].upper() + message[1:] + "." * (not message.endswith("."))


def _terms(terms: Sequence[Term]) -> Sentence:
    """Formulas with connectives of their own are parted by semicolons."""
    if any(each.op in ("and", "or", "implies", "forall", "exists") for each in terms):
        return tuple(piece for each in terms for piece in ("; ", each))[1:]
    return joined([(each,) for each in terms])


def _results(references: Sequence[Reference]) -> Sentence:
    return joined([(Name(each.name, result=True),) for each in references])


def _cited(fact: Premise) -> Sentence:
    name: Sentence = (Name(fact.label),) if fact.label else (f"line {fact.line}",)
    return (fact.formula,) if not fact.label and fact.formula.depth <= _SHORT else name


def new_definitions(result: ExplainedResult, shown: set[Term]) -> list[Term]:
    """Those that are not yet `shown`, which gains them. The library's sorts go without saying."""
    sorts = [library().definitions[name] for name in ("prob", "classifier", "metric")]
    new = [each for each in result.definitions if each not in shown and each not in sorts]
    shown.update(new)
    return new


def step_notes(step: ExplainedStep) -> Iterator[Reason]:
    """All that there is to say under a step, but for its counterexample and inner steps."""
    yield from (Reason(with_names(each, step.lets)) for each in _grounds(step))
    yield from step.reasons


def _grounds(step: ExplainedStep) -> Iterator[Sentence]:
    if step.message:
        yield (as_sentence(step.message),)
    if step.conditions and (step.kind not in ("qed", "join") or step.verdict != "proved"):
        yield "Side conditions: ", *_terms(step.conditions), "."
    sources = [_cited(each) for each in step.facts if not each.only_value]
    if sources := [*dict.fromkeys(sources), *[_results([each]) for each in step.lemmas]]:
        yield "Uses ", *joined(sources), "."
    if valued := dict.fromkeys(_cited(each) for each in step.facts if each.only_value):
        yield "Relies on the side conditions of ", *joined(valued), "."


def result_notes(result: ExplainedResult) -> Iterator[Reason]:
    """How a result stands to others, and to its own assumptions."""
    own = [each for each in result.depends_on if not each.in_library]
    shipped = [each for each in result.depends_on if each.in_library]
    if own:
        yield Reason(("Rests on ", *_results(own), "."))
    if shipped:
        yield Reason(("From the library it uses ", *_results(shipped), "."))
    for each in result.unused:
        yield Reason(("The proof never uses the assumption ", each.formula, "."))
    if idle := sorted({each.line for step in result.steps for each in step.walk() if each.idle}):
        lines = f"line{'s' * (len(idle) > 1)} {listed(idle)}"
        yield Reason((f"The certificate reaches the goal without {lines}.",))
    for other in result.repairs:
        if noun := unclaimed(other):
            verb = f"Stands in place of the {noun} "
        else:
            verb = "Repairs " if result.verdict == "proved" else "Is meant to repair "
        yield Reason((verb, *_results([other]), f", which is {other.verdict}."))
    for other in result.repaired_by:
        if unclaimed(result):
            verb = "In its place stands "
        else:
            verb = "Repaired by " if other.verdict == "proved" else "A repair is offered in "
        yield Reason((verb, *_results([other]), f", which is {other.verdict}."))


def necessity_notes(result: ExplainedResult) -> Iterator[tuple[Reason, Counterexample | None]]:
    for each in result.assumptions:
        if each.necessity:
            sentence = "The assumption ", each.formula, " ", *each.necessity.sentence
            yield Reason(sentence), each.necessity.counterexample

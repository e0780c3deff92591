"""Z3's second opinion on a composition's witness, and on a counterexample to its claim."""

from __future__ import annotations

from ..checking.opinion import Opinion, second_opinion
from .model.result import Composition

MAX_CLASSIFIERS = 12
_WITNESSES = ("witness", "unbounded")


def confirm(result: Composition) -> None:
    """All go to Z3. The result tells of the counterexample if it has one, or else the witness."""
    found = [t for t in result.theorems if t.name in _WITNESSES or t.verdict != "proved"]
    if found and len(result.pipeline.classifiers) > MAX_CLASSIFIERS:
        Opinion(f"it has more than {MAX_CLASSIFIERS} classifiers, and would be slow").note_on(
            result
        )
        return
    for theorem in found:
        opinion = second_opinion(theorem)
        if theorem is result.theorem if result.failure else theorem.name in _WITNESSES:
            opinion.note_on(result)

"""The facts and the goal at a position."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..checking.holes import Hole
from ..checking.results import Result, StepResult
from ..checking.step_prover import WRITTEN
from ..kernel.limits import allowance
from ..language.plan import Block, Claim, Fact, Lemma
from .diagnostics import explanation
from .session import Document

_ITEM = re.compile(r"(lemma|theorem|corollary|proposition|example|exercise|def)\b", re.IGNORECASE)


def _claims(block: Block) -> Iterator[Claim]:
    """With each `have` that has a proof of its own."""
    for item in block.body:
        if isinstance(item, Claim):
            yield item
            continue
        if item.written:
            yield Claim(item.fact, "have", item.scope)
        yield from _claims(item)


def _claim_at(claims: list[Claim], line: int, column: int) -> Claim | None:
    """The step at the cursor or, between steps, the next one."""
    later = [each for each in claims if each.fact.place.line >= line]
    first = min((each.fact.place.line for each in later), default=None)
    there = [each for each in later if each.fact.place.line == first]
    written = [each for each in there if each.kind in WRITTEN or each.is_hole]
    begun = [each for each in written if first == line and each.fact.place.column <= column]
    return next(iter([*reversed(begun), *written, *there]), None)


def _answer(lemma: Lemma, claim: Claim, judged: Result | StepResult | None) -> dict[str, Any]:
    with allowance(float("inf")):
        state = Hole.at(claim, claim.scope.facts).to_json()
    return state | {
        "result": lemma.name,
        "verdict": judged.verdict if judged is not None else None,
        "message": explanation(judged) if judged is not None and not claim.is_hole else "",
    }


def goal_at(document: Document, line: int, column: int) -> dict[str, Any] | None:
    lemmas = document.module.results if document.module else []
    above = [e for e in lemmas if e.place.file == document.name and e.place.line <= line]
    if not above:
        return None
    lemma = above[-1]
    result = document.results.get(lemma)
    claims = list(_claims(lemma.proof)) if lemma.proof else []
    start = min((each.fact.place.line for each in claims), default=None)
    if start is None or line < start:
        between = [text.strip() for text in document.lines[lemma.place.line : line]]
        if start is None and any(map(_ITEM.match, between)):
            return None  # in a later item, which is not read
        whole = Fact(lemma.statement.args[2], lemma.place)
        return _answer(lemma, Claim(whole, "qed", lemma.scope, lets=lemma.lets), result)
    claim = _claim_at(claims, line, column)
    if claim is None:
        return None
    steps = [*result.parts, *result.steps] if result is not None else document.steps.get(lemma, [])
    own = [
        step
        for step in steps
        if (step.claim.fact is claim.fact if step.claim else step.place == claim.fact.place)
    ]
    return _answer(lemma, claim, own[0] if own else None)

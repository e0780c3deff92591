"""Recognising a result in a later reading of its file, so that it need not be judged again."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import Place
from ..language.modules import library
from ..language.plan import Block, Claim, Fact, Lemma, Module
from .results import Result, StepResult

_PLANNED = (Lemma, Block, Claim, Fact)
_SET_APART = ("library", "repairs", "comment")  # the last two bear on no verdict


class Fingerprint(NamedTuple):
    """Equal for two lemmas with the same plan, which cite such lemmas, wherever their lines lie."""

    number: int
    places: list[Place]
    parts: list[Any]  # its blocks, claims and facts


class Fingerprints:
    """Numbers the distinct plans that it is shown."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[Lemma, Fingerprint] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def next_reading(self) -> None:
        self._known = {}

    def of(self, lemma: Lemma) -> Fingerprint:
        if lemma not in self._known:
            self._known[lemma] = self._taken(lemma)
        return self._known[lemma]

    def _taken(self, lemma: Lemma) -> Fingerprint:
        places: list[Place] = []
        seen: dict[object, int] = {}

        def shape(part: Any) -> Hashable:
            kind = type(part)
            if kind is Place:
                places.append(part)
                return None
            if kind is Module:
                return part.path, part is lemma.module
            if kind is Lemma and part is not lemma:
                return Lemma, self.of(part).number
            if kind in _PLANNED:
                if part in seen:
                    return seen[part]
                seen[part] = len(seen)
                return tuple([shape(v) for k, v in vars(part).items() if k not in _SET_APART])
            if isinstance(part, (tuple, list)):
                return tuple([shape(each) for each in part])
            return tuple(part.items()) if kind is dict else part

        whole: Hashable
        if lemma.module.in_library:  # each of its lemmas may rest on all before it
            whole = lemma
        else:
            own = () if lemma.library is library().lemmas else tuple(lemma.library.values())
            whole = shape(lemma), shape(own)
        return Fingerprint(self._numbers.setdefault(whole, len(self._numbers)), places, list(seen))


def moved(result: Result, old: Fingerprint, new: Fingerprint, lemma: Lemma) -> Result | None:
    """The result, for the same lemma in a new reading, unless it might name lines that moved."""
    if result.lemma is lemma and not old.parts:
        return result
    judged = *result.steps, *result.parts
    if judged and (lemma.counterexample or lemma.instance):  # an argument has places of its own
        return None
    if old.places != new.places and any(each.verdict != "proved" for each in judged):
        return None
    places = dict(zip(old.places, new.places, strict=True))
    parts = dict(zip(old.parts, new.parts, strict=True))
    steps: dict[StepResult, StepResult] = {
        step: replace(
            step,
            place=places[step.place],
            claim=parts.get(step.claim, step.claim),
            missing=[parts[each] for each in step.missing],
        )
        for step in set(judged)
    }
    copy = replace(
        result,
        lemma=lemma,
        steps=[steps[each] for each in result.steps],
        parts=[steps[each] for each in result.parts],
    )
    for before, after in (result, copy), *steps.items():
        after.confirmed_by = before.confirmed_by
    return copy

"""What may be said of a paper, given the origins of the results that check it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from ..language.plan import Origin

# The kinds of statement that a paper does not claim, so that their failure is no fault of it.
UNCLAIMED = {"reading": "stronger reading", "conjecture": "rejected conjecture"}
_FAILURES = ("refuted", "undefined", "vacuous", "flawed")


class Placed(Protocol):
    @property
    def origin(self) -> Origin | None: ...

    @property
    def verdict(self) -> str: ...


def unclaimed(result: Placed) -> str:
    """What to call a result that the paper does not claim. It is empty for any other."""
    return UNCLAIMED.get(result.origin.kind, "") if result.origin else ""


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def tally(results: Iterable[Placed]) -> list[str]:
    """Sentences that count the failures by origin. Faults at one place are one slip."""
    failed = [each for each in results if each.verdict in _FAILURES]
    origins = [each.origin for each in failed if each.origin]
    places = dict.fromkeys(each.place for each in origins if each.kind == "fault")
    others = Counter(map(unclaimed, failed))
    counts = [_counted(others[noun], noun) for noun in UNCLAIMED.values() if others[noun]]
    sentences = []
    if places:
        sentences.append(f"{_counted(len(places), 'fault')} in print: {'; '.join(places)}.")
    if counts:
        sentences.append(f"Not claimed by the paper, and so no fault of it: {', '.join(counts)}.")
    return sentences

"""What may be said of a paper, given the origins of the results that check it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from ..checking.results import Result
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


def unclaimed_tally(results: Iterable[Placed]) -> list[str]:
    """A sentence that counts the failures which the paper does not claim, if there are any."""
    failed = Counter(unclaimed(each) for each in results if each.verdict in _FAILURES)
    counts = ", ".join(_counted(failed[noun], noun) for noun in UNCLAIMED.values() if failed[noun])
    return [f"Not claimed by the paper, and so no fault of it: {counts}."] if counts else []


def tally(results: Iterable[Placed]) -> list[str]:
    """Sentences that count the failures by origin. Faults at one place are one slip."""
    failed = [each for each in results if each.verdict in _FAILURES]
    origins = [each.origin for each in failed if each.origin]
    places = dict.fromkeys(each.place for each in origins if each.kind == "fault")
    faults = [f"{_counted(len(places), 'fault')} in print: {'; '.join(places)}."] if places else []
    return [*faults, *unclaimed_tally(failed)]


class MainResult(NamedTuple):
    """One of the paper's main results. It holds only if its `verdict` is "proved"."""

    place: str
    says: str
    name: str
    verdict: str


class Slip(NamedTuple):
    """The faults that were found at one place in print.

    `printed` and `repair` are sentences. `repair` tells only of those `repairs` that are proved,
    and is empty if none is. The slip is `repaired` if each of its `faults` has a proved repair.
    `verdicts` are those of the faults, each once.
    """

    place: str
    printed: str
    faults: tuple[str, ...]
    counterexample: str
    repair: str
    repairs: tuple[str, ...]
    verdicts: tuple[str, ...]
    repaired: bool


def _sentences(results: Iterable[Result]) -> str:
    texts = (each.lemma.gist or each.lemma.title or each.name for each in results)
    return " ".join(text if text.endswith((".", "?", "!")) else f"{text}." for text in texts)


def _of_kind(results: Iterable[Result], kind: str) -> list[tuple[str, Result]]:
    """Those with that origin and their places, in the order of the numbers in the places."""
    placed = [(r.origin.place, r) for r in results if r.origin and r.origin.kind == kind]
    return sorted(placed, key=lambda each: _position(each[0]))


def _position(place: str) -> tuple[bool, list[int]]:
    """Footnotes are numbered apart from the statements, and come after them."""
    return "footnote" in place.lower(), [int(each) for each in re.findall(r"[0-9]{1,9}", place)]


def papers(results: Iterable[Result]) -> list[str]:
    """The papers that the results check, as their files cite them."""
    return list(dict.fromkeys(each.lemma.paper for each in results if each.lemma.paper))


def main_results(results: Iterable[Result]) -> list[MainResult]:
    """The paper's results that have a gist or, if none has, its theorems."""
    stated = _of_kind(results, "paper")
    chosen = [(place, each) for place, each in stated if each.lemma.gist] or [
        (place, each) for place, each in stated if each.lemma.kind == "theorem"
    ]
    return [MainResult(place, _sentences([r]), r.name, r.verdict) for place, r in chosen]


def slips(results: Iterable[Result]) -> list[Slip]:
    """One for each place with a fault that the check confirms."""
    results = list(results)
    places: dict[str, list[Result]] = {}
    for place, fault in _of_kind(results, "fault"):
        if fault.verdict in _FAILURES:
            places.setdefault(place, []).append(fault)
    return [_slip(place, faults, results) for place, faults in places.items()]


def false_theorems(found: Iterable[Slip]) -> list[str]:
    """The places that are theorems themselves, unlike "Theorem 2, proof", and that fail."""
    return [
        each.place
        for each in found
        if re.fullmatch(r"(main )?theorem[^,]*", each.place, re.IGNORECASE)
        and each.verdicts != ("flawed",)
    ]


def main_results_stand(results: Iterable[Result]) -> bool:
    """Whether all that is claimed is proved, but for repaired slips that refute no theorem."""
    results = list(results)
    found = slips(results)
    faults = {name for each in found for name in each.faults}
    claimed = [each for each in results if not unclaimed(each) and each.name not in faults]
    return (
        bool(main_results(results))
        and all(each.verdict == "proved" for each in claimed)
        and all(each.repaired for each in found)
        and not false_theorems(found)
    )


def _slip(place: str, faults: list[Result], results: list[Result]) -> Slip:
    lemmas = {each.lemma for each in faults}
    repairs = [each for each in results if lemmas.intersection(each.lemma.repairs)]
    proved = [each for each in repairs if each.verdict == "proved"]
    return Slip(
        place=place,
        printed=_sentences(faults),
        faults=tuple(each.name for each in faults),
        counterexample="; ".join(dict.fromkeys(t for each in faults for t in _witnesses(each))),
        repair=_sentences(proved),
        repairs=tuple(each.name for each in repairs),
        verdicts=tuple(dict.fromkeys(each.verdict for each in faults)),
        repaired=lemmas <= {lemma for each in proved for lemma in each.lemma.repairs},
    )


def _witnesses(fault: Result) -> list[str]:
    """The counterexample to a statement or, failing that, those to the steps of its proof."""
    failures = [fault.failure] if fault.failure else [step.failure for step in fault.steps]
    return [each.brief for each in failures if each]

"""What is found of a composition."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..checking.counterexample import Counterexample
from ..checking.results import Certified, Judged, Verdict
from ..checking.store import Evidence
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from .pipeline import Pipeline

Pairs = dict[str, tuple[Term, Term]]  # each classifier's probabilities at u and at v


class Case(NamedTuple):
    """Probabilities at which the composition needs this distance; None stands for infinity."""

    distance: Term | None
    pairs: Pairs


@dataclass(eq=False, repr=False)
class Composition(Judged, Certified):
    """The verdict on a composition, or on the bound that was claimed for it.

    `distance` is the certified bound, or None if there is none. It is `tight` once the kernel has
    accepted that it is attained; an `infinite` bound is tight too. `cases` has one witness if the
    distances are numbers, and otherwise one for each way in which the bound can arise, unless they
    are too many. `theorem` is the one that the verdict rests on.

    For a claim that is proved, `claim_is_tight` says whether it equals the bound (None if that is
    not settled), and `slack` gives values of the symbols at which it is larger.
    """

    pipeline: Pipeline
    verdict: Verdict = "unknown"
    message: str = ""
    distance: Term | None = None
    infinite: bool = False
    tight: bool = False
    cases: list[Case] = field(default_factory=list)
    depends_on: list[str] = field(default_factory=list)
    theorem: Theorem | None = None
    theorems: list[Theorem] = field(default_factory=list)
    failure: Counterexample | None = None
    claim_is_tight: bool | None = None
    slack: dict[str, Term] | None = None

    def evidence(self) -> Iterable[Evidence]:
        return [Evidence(each, stated=True) for each in self.theorems]

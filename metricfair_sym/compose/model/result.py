"""What is found of a composition."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import inf
from typing import Any, NamedTuple

from ...checking.conditions import added_conditions
from ...checking.counterexample import Counterexample
from ...checking.results import Certified, Judged, Verdict, exit_code_of
from ...checking.store import Evidence
from ...display import Displayed
from ...kernel.limits import allowance
from ...kernel.meaning import conjuncts
from ...kernel.printing import show_statement
from ...kernel.terms import ZERO, Term
from ...kernel.theorems import Theorem
from ...language.notation import Notation
from ...terms.named import free_variables
from .pipeline import Pipeline
from .values import as_float, as_text, shortened

Pairs = dict[str, tuple[Term, Term]]  # each classifier's probabilities at u and at v


class Case(NamedTuple):
    """Probabilities at which the composition needs this distance; None stands for infinity.

    Where the answer is a delta, `distance` is the delta that they need.
    """

    distance: Term | None
    pairs: Pairs

    @property
    def moving(self) -> list[str]:
        """The classifiers that tell the two individuals apart."""
        return [name for name, (u, v) in self.pairs.items() if u is not v]

    def table(self, convert: Callable[[Term], Any]) -> dict[str, dict[str, Any]]:
        return {name: {"u": convert(u), "v": convert(v)} for name, (u, v) in self.pairs.items()}


@dataclass(eq=False, repr=False)
class Composition(Judged, Certified, Displayed):
    """The verdict on a composition, or on the bound that was claimed for it.

    `distance` is the certified bound, or None if there is none. It is `tight` once the kernel has
    accepted that it is attained; an `infinite` bound is tight too. `cases` has one witness if the
    distances are numbers, and otherwise one for each way in which the bound can arise, unless they
    are too many. `theorem` is the one that the verdict rests on. `setting` is a statement that
    assumes what is taken of the symbols, and `possible` gives them values that meet it.

    With deltas or `at`, `delta_term` is the certified delta at `distance`, and `tight` and `cases`
    are about that delta. `attained` is the witness's value where it only agrees with the bound to
    one part in a million. `outline` has the corners of the polygon of the whole's probabilities.

    For a claim that is proved, `claim_is_tight` says whether it equals the bound (None if that is
    not settled), and `slack` gives values of the symbols at which it is larger.
    """

    pipeline: Pipeline
    verdict: Verdict = "unknown"
    message: str = ""
    distance: Term | None = None
    delta_term: Term | None = None
    attained: Term | None = None
    outline: list[tuple[float, float]] = field(default_factory=list)
    infinite: bool = False
    tight: bool = False
    cases: list[Case] = field(default_factory=list)
    depends_on: list[str] = field(default_factory=list)
    theorem: Theorem | None = None
    theorems: list[Theorem] = field(default_factory=list)
    failure: Counterexample | None = None
    claim_is_tight: bool | None = None
    slack: dict[str, Term] | None = None
    setting: Term | None = None
    possible: dict[Term, Term] = field(default_factory=dict)
    found_by: str | None = None
    second_opinion: str = ""  # why Z3 did not confirm the counterexample, or else the witness

    def evidence(self) -> Iterable[Evidence]:
        return [Evidence(each, stated=True) for each in self.theorems]

    @property
    def has_bound(self) -> bool:
        return self.infinite or self.distance is not None

    @property
    def finite_distance(self) -> Term | None:
        return None if self.infinite else self.distance

    @cached_property
    def bound(self) -> Any:
        """A SymPy expression, `oo` if it is infinite, or None if no bound is certified."""
        if self.infinite:
            import sympy

            return sympy.oo
        return None if self.distance is None else self._as_sympy(self.distance)

    @cached_property
    def bound_float(self) -> float | None:
        """None if the bound is symbolic or infinite."""
        return None if self.finite_distance is None else as_float(self.finite_distance)

    @property
    def _delta(self) -> Term | None:
        """Deltas of 0 leave the bound as it is, and it needs no delta."""
        asked = self.pipeline.names_deltas and not self.pipeline.notion.on_gaps
        return self.delta_term or (ZERO if asked and self.finite_distance else None)

    @cached_property
    def delta(self) -> Any:
        """A SymPy expression, or None if no delta is asked for or certified."""
        return None if self._delta is None else self._as_sympy(self._delta)

    @cached_property
    def delta_float(self) -> float | None:
        return None if self._delta is None else as_float(self._delta)

    @cached_property
    def attained_float(self) -> float | None:
        return None if self.attained is None else as_float(self.attained)

    @cached_property
    def witness(self) -> dict[str, dict[str, Any]] | None:
        """Each classifier's probabilities, as SymPy values; None if they go by cases."""
        return self._witness(self._as_sympy)

    def _witness(self, convert: Callable[[Term], Any]) -> dict[str, dict[str, Any]] | None:
        single = len(self.cases) == 1 or (self.cases and self.verdict == "refuted")
        return self.cases[0].table(convert) if single else None

    def _stated(self) -> tuple[Term | None, Notation]:
        return super()._stated()[0], Notation(dict(self.pipeline.symbols or {}))

    def _as_sympy(self, term: Term) -> Any:
        from ...language.to_sympy import to_sympy

        with allowance(inf):
            return to_sympy(term, self.pipeline.symbols)

    @cached_property
    def statement(self) -> str:
        """What the verdict rests on, as the kernel prints it; empty if it accepted nothing."""
        with allowance(inf):
            return show_statement(self.theorem.statement) if self.theorem else ""

    @cached_property
    def condition_terms(self) -> list[Term]:
        added = added_conditions(self.setting, written=False) if self.setting else []
        with allowance(inf):
            parts = [part for each in added for part in conjuncts(each)]
            # Those on the same symbols stay together, with the longer ones first.
            groups: dict[frozenset[Term], list[Term]] = {}
            for part in parts:
                groups.setdefault(frozenset(free_variables(part)), []).append(part)
        ordered = sorted(groups.values(), key=lambda group: -max([each.depth for each in group]))
        return [part for group in ordered for part in group]

    @cached_property
    def conditions(self) -> list[str]:
        """What is taken of the symbols. The bound and a proved claim hold where all are met."""
        return [as_text(each) for each in self.condition_terms]

    @property
    def exit_code(self) -> int:
        return exit_code_of(self.verdict)

    def to_json(self) -> dict[str, Any]:
        text = cache(as_text)
        return {
            "verdict": self.verdict,
            "statement": self.statement,
            **self._failure_json(),
            "bound": text(self.finite_distance) if self.has_bound else None,
            "conditions": self.conditions,
            "bound_float": self.bound_float,
            "delta": self._delta and text(self._delta),
            "delta_float": self.delta_float,
            "attained_float": self.attained_float,
            "tight": self.tight,
            "witness": self._witness(text),
            "cases": [{"distance": text(c.distance), "witness": c.table(text)} for c in self.cases],
            "depends_on": self.depends_on,
            "claim_is_tight": self.claim_is_tight,
            "slack": self.slack and {name: text(value) for name, value in self.slack.items()},
            "found_by": self.found_by,
            "confirmed_by": self.confirmed_by,
            "second_opinion": self.second_opinion,
            "message": self.message,
        }

    def __repr__(self) -> str:
        bound = f"bound {shortened(as_text(self.finite_distance), 80)}"
        if self.delta_term is not None:
            bound += f" with delta {shortened(as_text(self.delta_term), 80)}"
        if not self.tight:
            close = self.attained is not None
            bound += ", tight to one part in a million" if close else ", not known to be tight"
        if self.conditions:
            bound += f", for {shortened(' and '.join(self.conditions), 80)}"
        subject = "composition" if self.pipeline.claim is None else "claim"
        return f"<{subject}: {self.verdict}; {bound if self.has_bound else 'no bound'}>"

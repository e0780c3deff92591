"""What the search for a best constant comes to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..checking.conditions import added_conditions
from ..checking.counterexample import Counterexample
from ..checking.results import Certified, Judged, Result, Verdict
from ..checking.store import Evidence
from ..display import Displayed
from ..kernel.limits import allowance
from ..kernel.printing import show, show_statement
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..language.notation import Notation
from .question import Question

DIRECTIONS: dict[int, Any] = {-1: "least", 1: "greatest"}


class End(NamedTuple):
    """A value of the name, and the verdict on the claim there."""

    value: Term
    size: Fraction | None  # the value, or its first digits; a formula has none
    result: Result

    @property
    def text(self) -> str:
        with allowance():
            return show(self.value)


def _as_sympy(end: End | None, symbols: Mapping[str, object]) -> Any:
    from ..language.to_sympy import to_sympy

    with allowance():
        return to_sympy(end.value, symbols) if end else None


@dataclass(eq=False, repr=False)
class Best(Judged, Certified, Displayed):
    """The verdict is `proved` if the bracket is certified and as narrow as was asked.

    `limit` is a theorem about a whole range: that the claim fails beyond `proved_at`, or that it
    holds for every value, or for none. `conditions` are what it adds to take the assumptions to
    have a value. With parameters there is no bracket: `proved` is for a formula that is the best,
    and `support` shows that it has a value, and an allowed one, wherever it should.
    """

    name: str
    statement: str
    verdict: Verdict | Literal["unbounded"] = "unknown"
    direction: Literal["least", "greatest"] | None = None
    message: str = ""
    holding: End | None = None
    failing: End | None = None
    limit: Theorem | None = None
    conditions: list[str] = field(default_factory=list)
    general: Term | None = None  # the statement, with the name still free
    notation: Notation = field(default_factory=Notation)
    in_terms_of: list[str] = field(default_factory=list)
    support: list[Theorem] = field(default_factory=list)
    failure: Counterexample | None = field(init=False, default=None)
    found_by: str | None = field(init=False, default=None)
    second_opinion: str = field(init=False, default="")

    @classmethod
    def of(cls, question: Question, verdict: Any, side: int, message: str, **found: Any) -> Best:
        return cls(
            question.name.data[0],
            Result(question.general).statement,
            verdict,
            DIRECTIONS.get(side),
            message,
            conditions=[show(each) for each in added_conditions(question.general.statement)],
            general=question.general.statement,
            notation=question.notation,
            in_terms_of=[each.data[0] for each in question.parameters],
            **found,
        )

    def __post_init__(self) -> None:
        self.failure = self.failing.result.failure if self.failing else None
        self.confirmed_by = ["kernel"] if self.limit else []
        if end := self.failing or self.holding:
            self.found_by, self.second_opinion = end.result.found_by, end.result.second_opinion
            self.confirmed_by = end.result.confirmed_by

    def _stated(self) -> tuple[Term | None, Notation]:
        return self.general, self.notation

    @cached_property
    def values(self) -> dict[Any, Any] | None:
        """The counterexample, with the value of the name at which it is one."""
        others = super().values
        return None if others is None else others | {self.symbols[self.name]: self.refuted_at}

    @property
    def optimum(self) -> End | None:
        return self.holding if self.verdict == "proved" and self.limit else None

    @property
    def proved_at(self) -> Any:
        return _as_sympy(self.holding, self.notation.symbols)

    @property
    def refuted_at(self) -> Any:
        return _as_sympy(self.failing, self.notation.symbols)

    @property
    def best(self) -> Any:
        """The best value, if the kernel accepted that the claim holds there and not beyond."""
        return _as_sympy(self.optimum, self.notation.symbols)

    @property
    def limit_statement(self) -> str | None:
        with allowance(float("inf")):
            return show_statement(self.limit.statement) if self.limit else None

    @property
    def exit_code(self) -> int:
        return {"proved": 0, "unknown": 3}.get(self.verdict, 1)

    def evidence(self) -> Iterable[Evidence]:
        ends = [e for end in (self.holding, self.failing) if end for e in end.result.findings]
        theorems = filter(None, [*self.support, self.limit])
        return [*ends, *[Evidence(each, stated=True) for each in theorems]]

    def to_json(self) -> dict[str, Any]:
        ends = {"proved_at": self.holding, "refuted_at": self.failing, "best": self.optimum}
        return {
            "verdict": self.verdict,
            "name": self.name,
            "in_terms_of": self.in_terms_of,
            "direction": self.direction,
            **{key: end.text if end else None for key, end in ends.items()},
            "statement": self.statement,
            "conditions": self.conditions,
            **self._failure_json(),
            "theorem": self.limit_statement,
            "found_by": self.found_by,
            "confirmed_by": self.confirmed_by,
            "second_opinion": self.second_opinion,
            "message": self.message,
        }

    def __repr__(self) -> str:
        data = self.to_json()
        values = [f"{key} {data[key]}" for key in ("best", "proved_at", "refuted_at") if data[key]]
        values += [f"for {' and '.join(self.conditions)}"] if self.conditions else []
        return f"<{self.name}: {', '.join([self.verdict, *values])}>"

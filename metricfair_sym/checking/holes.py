"""What is known, and what is wanted, where a proof has a hole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ..kernel.printing import show
from ..language.plan import Claim, Fact
from ..terms.abbreviations import abbreviated
from ..terms.named import name_of


class Hole(NamedTuple):
    line: int
    variables: dict[str, str]  # the sort of each
    facts: dict[Fact, str]
    goal: str

    @classmethod
    def at(cls, claim: Claim, facts: Iterable[Fact]) -> Hole:
        return cls(
            claim.fact.place.line,
            {name_of(each): show(each.args[1]) for each in claim.scope.declarations},
            {
                fact: show(abbreviated(fact.formula, claim.lets))
                for fact in facts
                if fact.supposed or not fact.background
            },
            show(abbreviated(claim.fact.formula, claim.lets)),
        )

    def lines(self) -> Iterator[str]:
        yield "this is a hole. " + ("The facts here are:" if self.variables or self.facts else "")
        if self.variables:
            yield "  " + ", ".join(f"{name} : {sort}" for name, sort in self.variables.items())
        yield from (f"  {fact}: {text}" for fact, text in self.facts.items())
        yield f"The goal is: {self.goal}"

    def to_json(self) -> dict[str, Any]:
        facts = [
            {"label": fact.label, "line": fact.place.line, "formula": text}
            for fact, text in self.facts.items()
        ]
        return {"line": self.line, "variables": self.variables, "facts": facts, "goal": self.goal}

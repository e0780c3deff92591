"""Writing certificates. The kernel only reads them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ..kernel.certificate import FORMAT
from ..kernel.limits import allowance
from ..kernel.rules import Step, steps_of
from ..kernel.terms import Term
from ..kernel.theorems import Model
from ..terms.table import TermTable


class Writer(TermTable):
    """Builds a certificate. Nothing here has to be trusted: what it writes is checked again."""

    def __init__(self) -> None:
        super().__init__()
        self._results: list[dict[str, Any]] = []

    def _encode(self, value: Any, steps: Mapping[Step, int]) -> Any:
        if isinstance(value, Term | Step):
            return self.term(value) if isinstance(value, Term) else steps[value]
        return value if isinstance(value, int | str) else [self._encode(v, steps) for v in value]

    def add(
        self, name: str, verdict: str, statement: Term, proof: Step, model: Model, **marks: object
    ) -> None:
        steps = {step: position for position, step in enumerate(steps_of(proof))}
        with allowance(float("inf")):
            head = {"name": name, "verdict": verdict, "statement": self.term(statement)}
            extra = marks | {key: self._encode(v, steps) for key, v in model._asdict().items()}
            rows = [[step.rule, *self._encode(step.args, steps)] for step in steps]
        self._results.append(head | {key: v for key, v in extra.items() if v} | {"proof": rows})

    def text(self) -> str:
        def lines(items: Iterable[Any]) -> str:
            return ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)

        terms = lines(self.terms[at : at + 50] for at in range(0, len(self.terms), 50))
        terms = ",\n".join(line[1:-1] for line in terms.split(",\n"))
        results = f'"results": [\n{lines(self._results)}\n]'
        return f'{{"format": {FORMAT},\n{results},\n"terms": [\n{terms}\n]}}\n'

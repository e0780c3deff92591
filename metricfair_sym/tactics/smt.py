"""Z3, spoken to in SMT-LIB, which is far quicker than building its terms one call at a time."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..kernel.printing import numeral
from ..kernel.terms import Number

_GIVING_UP = re.compile("canceled|timeout|resource|memory|tactic failed|overflow", re.IGNORECASE)
_TOKEN = re.compile(r"[()]|[^\s()]+")


def number(value: Number) -> str:
    size = f"{numeral(abs(value.numerator))}.0"
    size = size if value.denominator == 1 else f"(/ {size} {numeral(value.denominator)}.0)"
    return f"(- {size})" if value < 0 else size


def parse(text: str) -> Any:
    stack: list[list[Any]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "(":
            stack.append([])
        else:
            item = stack.pop() if token == ")" else token
            stack[-1].append(item)
    return stack[0][0]


def rational(value: Any) -> Fraction | None:
    """A value of a model, unless it is an irrational number."""
    match value:
        case str():
            return Fraction(Decimal(value.rstrip("?")))
        case ["-", size] if (inner := rational(size)) is not None:
            return -inner
        case ["/", top, bottom]:
            return Fraction(Decimal(top)) / Fraction(Decimal(bottom))
    return None


class Z3:
    """One Z3 context. It is made for one job, so that no answer depends on earlier jobs."""

    def __init__(self) -> None:
        self._names = 0

    @cached_property
    def _context(self) -> Any:
        import z3

        context = z3.Context()
        z3.Z3_eval_smtlib2_string(context.ref(), "(set-option :produce-unsat-cores true)")
        return context

    def run(self, text: str) -> str:
        """What Z3 answers, or `unknown` if it gives up. Any other error is a fault of ours."""
        import z3

        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), text)).strip()
        except z3.Z3Exception as error:
            if not _GIVING_UP.search(str(error)):
                raise
            return "unknown"

    def close(self) -> None:
        self.__dict__.pop("_context", None)

    def name(self, letter: str) -> str:
        self._names += 1
        return f"{letter}{self._names}"

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.run("(push)")
        try:
            yield
        finally:
            self.run("(pop)")

    def check(self, assumptions: Sequence[str], resources: int = 0, deadline: float = 0) -> str:
        command = f"(check-sat-assuming ({' '.join(assumptions)}))"
        return self.limited(command, resources, deadline) if resources else self.run(command)

    def limited(self, command: str, resources: int, deadline: float) -> str:
        """Z3's count of resources gives the same answer on every run. The clock is a backstop."""
        milliseconds = int(max(1, min(resources // 50, 500 * (deadline - time.monotonic()))))
        self.run(f"(set-option :rlimit {resources})(set-option :timeout {milliseconds})")
        answer = self.run(command)
        self.run("(set-option :rlimit 0)(set-option :timeout 4294967295)")
        return answer if answer in ("sat", "unsat") else "unknown"

    def core(self) -> list[Any]:
        return list(parse(self.run("(get-unsat-core)")))

    def values(self, names: Sequence[str]) -> list[Any]:
        return (
            [pair[1] for pair in parse(self.run(f"(get-value ({' '.join(names)}))"))]
            if names
            else []
        )

"""A best constant as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .terminal import failure_lines, indented, paint, painted_verdict

if TYPE_CHECKING:
    from ..best.result import Best, End


def _value(name: str, end: End) -> str:
    if end.size is None or (end.value.op == "num" and end.size.denominator < 100):
        return f"{name} = {end.text}"
    return f"{name} = {end.text} (about {float(end.size):.12g})"


def best_lines(result: Best) -> Iterator[str]:
    if result.optimum:
        yield paint(
            f"the {result.direction} value is {_value(result.name, result.optimum)}", "good"
        )
    elif result.verdict == "proved":
        yield paint(f"a bracket for the {result.direction} {result.name}", "good")
    else:
        yield painted_verdict(result.verdict)
    added = [f"taking the assumptions to have a value adds: {each}" for each in result.conditions]
    yield from indented([*added, result.statement], 2)
    for end in filter(None, (result.holding, result.failing)):
        yield from indented([f"{end.result.verdict} at {_value(result.name, end)}"], 2)
        yield from indented(failure_lines(end.result), 4)
    if result.optimum:
        yield "  proved to fail beyond it:"
        yield from indented([str(result.limit_statement)], 4)
    yield from indented([result.message] if result.message else [], 2)

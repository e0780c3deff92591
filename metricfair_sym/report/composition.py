"""A composition as text for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..compose.model.result import Case, Composition
from ..compose.model.values import as_float, as_text, shortened
from ..kernel.terms import Term
from .columns import aligned
from .terminal import confirmation, indented, paint, painted_verdict

_MAX_BOUND = 600
_MAX_CELL = 40
_MAX_ROWS = 12
_MAX_CASES = 3
_MAX_STATEMENT_LINES = 12


def _value(term: Term | None, length: int = _MAX_BOUND) -> str:
    """An exact value, with a decimal beside it unless it is a short whole number."""
    text = shortened(as_text(term), length)
    number = None if term is None or text.isdigit() else as_float(term)
    if term is None or number is None:
        return text
    decimal = f"{number:.12g}"
    exact = term.op == "num" and term.data == Fraction(decimal)
    return f"{text} ({'' if exact else 'about '}{decimal})"


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_ROWS:,} more" if len(items) > _MAX_ROWS else ""
    return ", ".join(items[:_MAX_ROWS]) + more


def differing_first(case: Case) -> list[str]:
    """The classifiers that tell the two individuals apart come first in a long table."""
    names = list(case.pairs)
    if len(names) > _MAX_ROWS:
        names.sort(key=lambda name: case.pairs[name][0] is case.pairs[name][1])
    return names


def _table(case: Case) -> Iterator[str]:
    names = differing_first(case)
    rows = [["classifier", "at u", "at v"]]
    for name in names[:_MAX_ROWS]:
        rows.append([name, *[shortened(as_text(each), _MAX_CELL) for each in case.pairs[name]]])
    yield from aligned(rows, 4)
    if len(names) > _MAX_ROWS:
        yield f"    and {len(names) - _MAX_ROWS:,} more; --json has them all"


def listed_cases(result: Composition) -> list[Case]:
    """The witnesses, or the one counterexample to a claim."""
    return [each for each in result.cases if each.pairs][: 1 if result.failure else None]


def why_no_witness(result: Composition) -> str:
    """For a result with no listed case."""
    if not result.pipeline.classifiers:
        return "the formula has no classifiers"
    if not result.has_bound:
        return "there is no bound for one to attain"
    if not result.tight:
        return "no probabilities were found that need the whole bound"
    return (
        "with symbols for the distances of this many classifiers it would be too long, so the "
        "kernel checked that one exists; to see one, give the distances as numbers with "
        "`--distance` or `--distances`"
    )


def _witness_lines(result: Composition) -> Iterator[str]:
    cases = listed_cases(result)
    if not cases:
        yield from indented([f"no witness is listed: {why_no_witness(result)}"], 2)
    for case in cases[:_MAX_CASES]:
        measure = "distance" if result.delta_term is None else "delta"
        need = "no distance is enough" if case.distance is None else f"the {measure} needed is "
        need += "" if case.distance is None else _value(case.distance, 2 * _MAX_CELL)
        yield from indented([f"at these probabilities {need}:"], 2)
        yield from _table(case)
    if len(cases) > _MAX_CASES:
        yield f"  and {len(cases) - _MAX_CASES:,} more; --json has every case"


def _bound_lines(result: Composition) -> Iterator[str]:
    if not result.has_bound:
        yield "no bound is certified"
        return
    notion, distance = result.pipeline.notion, _value(result.finite_distance)
    if result.delta_term is None:
        yield f"{notion} bound: {distance}"
    else:
        yield f"{notion} distance: {distance}"
        yield f"delta at that distance: {_value(result.delta_term)}"
    if result.conditions:
        conditions = [shortened(each, 2 * _MAX_CELL) for each in result.conditions]
        yield f"provided that {_listed(conditions)}"
    if result.attained is not None and not result.tight:
        yield "it is tight to one part in a million"
    else:
        yield "it is tight" if result.tight else "it holds, but is not known to be tight"
    if result.depends_on:
        yield f"it depends on {_listed(result.depends_on)}"


def claim_values(result: Composition) -> dict[str, Term]:
    """The values of the symbols at which a claim fails or has slack."""
    if not result.failure:
        return result.slack or {}
    values = list(result.failure.values.items())
    return dict(values[: len(values) - 2 * len(result.pipeline.classifiers)])  # less the pairs


def _claimed_bound_lines(result: Composition) -> Iterator[str]:
    if result.pipeline.claim is None:
        return
    outcome: str = "not decided" if result.verdict == "unknown" else result.verdict
    if result.verdict == "proved":
        outcome += {
            True: ", and is tight",
            False: ", and has slack",
            None: ", and is not known to be tight",
        }[result.claim_is_tight]
    yield f"the claim {_value(result.pipeline.claim)} is {outcome}"
    if result.slack:
        values = [f"{name} = {as_text(value)}" for name, value in result.slack.items()]
        yield f"it is above the bound at {_listed(values)}"
    if result.failure:
        texts = result.failure.texts()
        values = [f"{name} = {texts[name]}" for name in claim_values(result)]
        where = f"at {_listed(values)} " if values else ""
        if result.verdict == "undefined":
            yield f"{where}the claim has no value"
        elif values:
            yield f"{where}the claim is {result.failure.value(result.pipeline.claim)}"


def _statement_lines(result: Composition) -> Iterator[str]:
    lines = result.statement.splitlines()
    if len(lines) > _MAX_STATEMENT_LINES:
        kept = _MAX_STATEMENT_LINES // 2
        lines[kept:-1] = [f"... ({len(lines) - kept - 1:,} more lines)"]
    if lines:
        yield "  the statement that the kernel checked:"
    for line in indented([shortened(each, _MAX_BOUND // 2) for each in lines], 4):
        yield paint(line, "faint")


def composition_lines(result: Composition) -> Iterator[str]:
    yield painted_verdict(result.verdict)
    message = [result.message] if result.message else []
    yield from indented([*_claimed_bound_lines(result), *_bound_lines(result), *message], 2)
    yield from _witness_lines(result)
    if result.failure or listed_cases(result):
        subject = "counterexample" if result.failure else "witness"
        yield from indented([f"{subject} {confirmation(result)}"], 2)
    yield from _statement_lines(result)

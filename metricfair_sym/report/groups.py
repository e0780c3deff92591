"""A comparison of groups as text for a terminal."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import ROUND_CEILING, Context
from fractions import Fraction

from ..groups.bounds import Bound, exponential, saturated_float
from ..groups.people import People
from ..groups.result import CHECKED, Fairness, Groups, Offender, Pair, Stratum
from .columns import aligned
from .terminal import indented, paint

_UPWARD = Context(prec=6, rounding=ROUND_CEILING)
_QUANTITIES = {"mean_gap": "gap", "geometric_ratio": "ratio"}


def decimal_text(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.6g}"


def exact_text(value: Fraction) -> str:
    rounded = decimal_text(saturated_float(value))
    return rounded if rounded == str(value) else f"{value} ({rounded})"


def ratio_text(pair: Pair) -> str:
    """The larger geometric mean over the smaller, which is the ratio that Theorem 9 bounds."""
    smaller, larger = sorted((pair.second, pair.first), key=lambda each: each.mean_log)
    if larger.zeros:
        return decimal_text(None)
    ratio = exponential(larger.mean_log - smaller.mean_log)
    return f"{decimal_text(ratio)} ({larger.name} over {smaller.name})"


def distance_text(people: People) -> str:
    ruler = people.ruler
    if not ruler.features:
        return "from the matrix"
    names = [name if w == 1 else f"{name} (weight {w})" for name, w in ruler.features.items()]
    return f"{ruler.metric} on {', '.join(names)}" + ", each divided by its range" * ruler.scaled


def _offender(each: Offender) -> str:
    return f"row {each.row} ({f'{each.id}, ' if each.id else ''}score {each.score})"


def fairness_remarks(found: Fairness) -> list[str]:
    if not found.worst or found.distance is None or found.scaling_float is None:
        return []
    pair = " and ".join(map(_offender, found.worst))
    if found.scaling == "inf":
        remedy = "no scaling of the distance makes it hold"
    else:
        # Rounded up, so that the figure shown is enough.
        factor = _UPWARD.create_decimal(repr(found.scaling_float))
        remedy = f"the least scaling of the distance that makes it hold is {float(factor):.6g}"
    return [f"worst at {pair}, at distance {decimal_text(saturated_float(found.distance))}", remedy]


def _fairness_lines(notion: str, found: Fairness) -> Iterator[str]:
    verdict = paint("holds", "good") if found.fair else paint("fails", "bad")
    yield f"  {notion} fairness {verdict}"
    yield from indented(fairness_remarks(found), 4)


def bound_cells(bound: Bound) -> list[str]:
    theorem, limit = bound.theorem, bound.limit_float
    quantity = _QUANTITIES[theorem.quantity]
    if limit is None:
        most = decimal_text(theorem.value(saturated_float(bound.emd)))
        ideal = f" (if it held, {quantity} <= {most})"
        return [theorem.title, f"no guarantee, as {bound.obstacle}{ideal * bound.symmetric}"]
    if bound.observed is None:
        return [theorem.title, "says only that 0 <= 0, as both geometric means are 0"]
    size = decimal_text(limit) if math.isfinite(limit) else bound.limit
    idle = ", which any scores meet" * (theorem.formula == "EMD" and bound.emd >= 1)
    claim = f"{quantity} {decimal_text(bound.observed)} <= {theorem.formula} = {size}{idle}"
    return [theorem.title, f"guarantees {claim}"]


def _pair_lines(pair: Pair) -> Iterator[str]:
    yield "  " + paint(f"groups {pair.a} and {pair.b}", "heading")
    figures = [
        ["earth-mover distance (EMD)", exact_text(pair.emd)],
        ["gap of the means", exact_text(pair.mean_gap)],
        ["ratio of the geometric means", ratio_text(pair)],
    ]
    yield from aligned([*figures, *map(bound_cells, pair.bounds)], 4)


def _stratum_lines(stratum: Stratum, column: str | None) -> Iterator[str]:
    if column:
        yield paint(f"given {column} = {stratum.given}", "heading")
    rows = [
        [
            each.name,
            f"{len(each.rows):,}",
            *map(decimal_text, (float(each.mean), each.geometric_mean)),
        ]
        for each in stratum.groups
    ]
    yield from aligned([["group", "rows", "mean", "geometric mean"], *rows], 2)
    yield ""
    for notion, found in stratum.fairness.items():
        yield from _fairness_lines(notion, found)
    for pair in stratum.pairs:
        yield ""
        yield from _pair_lines(pair)


def groups_lines(result: Groups) -> Iterator[str]:
    people = result.people
    yield from indented(
        [f"{len(people.scores):,} rows; the distance is {distance_text(people)}"], 0
    )
    if result.offences:
        yield paint("the matrix is no metric", "bad")
        yield from indented([each.message for each in result.offences], 2)
    yield from indented(result.notes, 0)
    for stratum in result.strata:
        yield ""
        yield from _stratum_lines(stratum, people.columns.given)
    yield ""
    yield from indented([CHECKED], 0)

"""Where a formula may break into lines.

Browsers differ on breaking lines inside a `math` element, so a wide formula becomes several, each
narrow enough for a phone. They nest in spans by how loosely they are joined, and formulas.css
breaks a span only if it does not fit on a line of its own. A line ends with the sign that joins it
to the next. What is set in two dimensions and is too wide is written in a line, with brackets.
"""

from __future__ import annotations

from itertools import groupby
from math import inf
from typing import NamedTuple

from .boxes import TIMES, Box, Boxes, boxed, fenced, leaf, operator_row, separated
from .mathml import math_element

# In em: the widest piece, the widest fraction or the like, and the widest run whose brackets
# are kept closed.
_MAX_PIECE, _MAX_STACKED, _MAX_BRACKETED = 12.0, 12.0, 9.5
_SCRIPT = 0.72  # the size of a superscript
_SIGNS = [";", ":≔", ",", "↦", "⟺", "⟹", "∨", "∧", "≤<=≠≥>", "+−", "/", "⋅", "∈", "→"]
_RANKS = {sign: rank for rank, signs in enumerate(_SIGNS) for sign in signs}  # loosest first
_WIDTHS = {
    **dict.fromkeys("⟺⟹", 2.2),
    **dict.fromkeys("↦→", 1.6),
    **dict.fromkeys("≤<=≠≥>≔∈+−∨∧…⋯∑∏", 1.3),
    **dict.fromkeys("⋅:/mw", 0.8),
    **dict.fromkeys("(),;.|′ijlrt\xa0", 0.4),
}

# What it costs to break after a box: its depth in brackets, then how tightly it binds.
_BreakCost = tuple[float, float]
_LAST_RESORT, _FORBIDDEN = (inf, 0), (inf, inf)


class _Placed(NamedTuple):
    box: Box
    width: float
    cost: _BreakCost


def _row_width(row: Boxes) -> float:
    return sum(map(_width, row))


def _width(box: Box) -> float:
    """An estimate in em, since the reader's font is not known."""
    rows = list(map(_row_width, box.rows))
    match box.kind:
        case "fraction":
            return max(rows) + 0.3
        case "power" | "subscript":
            return rows[0] + _SCRIPT * rows[1]
        case "under" | "limits":
            return max(rows[0], _SCRIPT * max(rows[1:])) + 0.5
        case "radical":
            return rows[0] + 1
        case "cases":
            columns = zip(*[each.rows for each in box.rows[0]], strict=True)
            return sum(max(map(_row_width, column)) for column in columns) + 2.2
        case "stretchy" | "big":
            return 0.75
        case "space":
            return 0.17
    return sum(rows) + sum(_WIDTHS.get(each, 0.8 if each.isupper() else 0.53) for each in box.text)


def _operand(row: Boxes) -> Boxes:
    """In brackets, unless it is plainly one thing."""
    whole = ("number", "letter", "word", "subscript", "primed", "brackets", "group")
    return row if len(row) == 1 and row[0].kind in whole else fenced(row)


def _linear(box: Box, *, in_product: bool) -> Boxes | None:
    """The same on one level, if there is such a form."""
    rows = box.rows
    match box.kind:
        case "fraction":
            row = _operand(rows[0]) + leaf("infix", "/") + _operand(rows[1])
        case "power" if [(each.kind, each.text) for each in rows[0]] == [("upright", "e")]:
            return operator_row("exp") + fenced(rows[1])
        case "power":
            row = rows[0] + leaf("keyword", "^") + fenced(rows[1])
        case "radical":
            return operator_row("sqrt") + fenced(rows[0])
        case "under" | "limits":
            marked = zip("_^", rows[1:], strict=False)
            return rows[0] + [b for mark, e in marked for b in leaf("keyword", mark) + fenced(e)]
        case "cases":
            gap = leaf("keyword", "\xa0")
            cases = [each.rows[0] + gap + each.rows[1] for each in rows[0]]
            return fenced(separated(cases, leaf("infix", ";")), "{}")
        case _:
            return None
    return fenced(row) if in_product else row


def _has_breaks(box: Box) -> bool:
    """Whether a box is a pair of brackets around enough to be worth taking apart."""
    if box.kind not in ("brackets", "group"):
        return False
    several = len(box.rows[0][1:-1]) > 1
    return _width(box) > (_MAX_BRACKETED / 3 if several else _MAX_STACKED)


def _is_raised_bracket(box: Box) -> bool:
    """Whether a power has a short exponent that can stay on its base's closing bracket."""
    if box.kind != "power" or not _has_breaks(box.rows[0][-1]):
        return False
    return _SCRIPT * _row_width(box.rows[1]) < _MAX_STACKED / 2


def _opened(brackets: Box, depth: int) -> list[_Placed]:
    """Brackets on different lines cannot grow with what they hold, so tall ones get one size."""
    opening, *inside, closing = brackets.rows[0]
    kind = "big" if brackets.kind == "group" else "fence"
    ends = [each._replace(kind=kind) for each in (opening, closing)]
    *middle, last = _placed(inside, depth + 1)
    return [
        _Placed(ends[0], _width(ends[0]), _LAST_RESORT),
        *middle,
        last._replace(cost=_LAST_RESORT),
        _Placed(ends[1], _width(ends[1]), _FORBIDDEN),
    ]


def _cost(box: Box, depth: int) -> _BreakCost:
    if box.kind == "space":
        return depth, _RANKS["⋅"]
    if box.kind == "infix":
        return depth, _RANKS[box.text]
    if box.text == "\xa0":  # between a case's value and its condition
        return depth, _RANKS[":"]
    return _LAST_RESORT if box.kind in ("under", "limits") else _FORBIDDEN


def _unbroken_widths(row: Boxes) -> list[float]:
    """For each box, the width of all that is stuck to it, as a name is to its arguments."""
    widths: list[float] = []
    for _, boxes in groupby(row, lambda box: _cost(box, 0) == _FORBIDDEN):
        run = list(boxes)
        widths += [_row_width(run)] * len(run)
    return widths


def _placed(row: Boxes, depth: int = 0) -> list[_Placed]:
    """A row with its wide boxes taken apart."""
    placed: list[_Placed] = []
    for at, (box, unbroken) in enumerate(zip(row, _unbroken_widths(row), strict=True)):
        width, beside = _width(box), row[max(at - 1, 0) : at] + row[at + 1 : at + 2]
        in_product = any(
            each.kind in ("space", "under", "limits") or each.text in ("⋅", "/") for each in beside
        )
        if unbroken > _MAX_BRACKETED and _has_breaks(box):
            placed += _opened(box, depth)
        elif unbroken > _MAX_BRACKETED and _is_raised_bracket(box):
            *head, brackets = box.rows[0]
            *base, closing = _placed(head, depth) + _opened(brackets, depth)
            # Chromium does not enlarge a bracket that is all of a base.
            (raised,) = boxed("power", [closing.box, *leaf("letter", "")], box.rows[1])
            placed += [*base, _Placed(raised, _width(raised), _FORBIDDEN)]
        elif width > _MAX_STACKED and (linear := _linear(box, in_product=in_product)):
            placed += _placed(linear, depth)
        else:
            placed.append(_Placed(box, width, _cost(box, depth)))
    return placed


def _fits(run: list[_Placed]) -> bool:
    return sum(each.width for each in run) <= _MAX_PIECE


def _parts(run: list[_Placed]) -> list[list[_Placed]]:
    """A run cut at its cheapest breaks, with short neighbours joined again."""
    cheapest = min([each.cost for each in run[:-1]], default=_FORBIDDEN)
    if cheapest == _FORBIDDEN:
        return [run]
    parts: list[list[_Placed]] = [[]]
    start = 0
    for end, each in enumerate(run, 1):
        if each.cost == cheapest or end == len(run):
            if parts[-1] and not _fits(parts[-1] + run[start:end]):
                parts.append([])
            parts[-1] += run[start:end]
            start = end
    return parts


def _markup(run: list[_Placed], attributes: str = "") -> str:
    parts = _parts(run)
    if len(parts) > 1:
        return f"<span{attributes}>{''.join([_markup(each) for each in parts])}</span>"
    *row, last = [each.box for each in run]
    # Factors side by side need a sign once they may stand on different lines.
    return math_element(row + (TIMES if last.kind == "space" else [last]))


def breakable(row: Boxes) -> str:
    """One `math` element, or several in a span of the class `formula`."""
    if _row_width(row) <= _MAX_PIECE:
        return math_element(row)
    return _markup(_placed(row), ' class="formula"')

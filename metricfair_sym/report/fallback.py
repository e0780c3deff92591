"""MathML that still reads correctly once its tags are stripped.

JupyterLab keeps only the text of a formula in a notebook that is not trusted. So what the layout
alone would say, such as a fraction's bar, is also put in as text, hidden by a tag that goes too.
"""

from __future__ import annotations

from .boxes import Box, Boxes, boxed, leaf
from .mathml import math_element

_NAMES = ("number", "letter", "word", "upright", "subscript", "primed")
_MARKS = {"power": "^", "under": "_", "limits": "_^"}  # between the rows


def _hidden(text: str) -> Boxes:
    return leaf("hidden", text) if text else []


def _between(before: str, row: Boxes, after: str = "") -> Boxes:
    return _hidden(before) + _annotated(row) + _hidden(after)


def _operand(mark: str, row: Boxes, whole: tuple[str, ...] = _NAMES) -> Boxes:
    if len(row) == 1 and row[0].kind in whole:
        return _between(mark, row)
    return _between(f"{mark}(", row, ")")


def _with_text(box: Box) -> Boxes:
    kind, rows = box.kind, box.rows
    match kind:
        case "space":
            return [box, *_hidden("⋅")]
        case "infix" if box.text != "⋅":
            return [*_hidden("" if box.text in (",", ":") else " "), box, *_hidden(" ")]
        case "fraction":
            whole = (*_NAMES, "power", "radical")
            return boxed(kind, _operand("", rows[0], whole), _operand("/", rows[1], whole))
        case "power" | "under" | "limits":
            scripted = boxed(kind, _annotated(rows[0]), *map(_operand, _MARKS[kind], rows[1:]))
            return scripted + _hidden("" if kind == "power" else " ")
        case "subscript":
            return boxed(kind, rows[0], _between("_", rows[1]))
        case "radical":
            return boxed(kind, _between("sqrt(", rows[0], ")"))
        case "cases":
            cases: Boxes = []
            for value, condition in [each.rows for each in rows[0]]:
                cases += boxed(
                    "case", _between("; " * bool(cases), value), _between(" ", condition)
                )
            return boxed(kind, cases) + _hidden("}")
    return [box._replace(rows=tuple(map(_annotated, rows)))]


def _annotated(row: Boxes) -> Boxes:
    return [each for box in row for each in _with_text(box)]


def with_fallback(row: Boxes) -> str:
    """A `math` element that needs no style sheet."""
    return math_element(_annotated(row), ' displaystyle="true"')

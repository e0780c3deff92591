"""Rows of boxes as MathML. What a browser does by default is left unsaid, to keep pages small."""

from __future__ import annotations

from html import escape

from .boxes import Box, Boxes

# Each kind of box has an element, around its text or around one child for each of its rows.
_TAGS = {
    "number": "mn",
    "keyword": "mtext",
    "hidden": "mtext",
    "fraction": "mfrac",
    "power": "msup",
    "subscript": "msub",
    "under": "munder",
    "limits": "munderover",
    "fence": "mi",  # as an operator, it would need attributes not to grow
    **dict.fromkeys(["letter", "word", "upright", "operator"], "mi"),
    **dict.fromkeys(["infix", "prefix", "stretchy", "big", "large"], "mo"),
}


def _attributes(box: Box, *, first: bool) -> str:
    match box.kind:
        case "word":
            return ' class="word"'
        case "upright" if len(box.text) == 1:
            return ' mathvariant="normal"'
        case "hidden":
            return ' style="display: none"'
        case "prefix" if box.text == "−" and not first:  # the first of a row is taken to be one
            return ' form="prefix"'
        case "large":  # Firefox leaves this space out of a formula's width, so a style gives it
            return ' lspace="0" rspace="0"'
        case "infix" if box.text == ";":
            return ' rspace="1em"'
        case "big":
            return ' minsize="2em" maxsize="2em"' + (' form="prefix"' if box.text == "|" else "")
    return ""


def _elements(row: Boxes) -> list[str]:
    elements: list[str] = []
    for box in row:
        match box.kind:
            case "group":  # in a row of their own, brackets grow only with what they hold
                elements.append(f"<mrow>{_joined(box.rows[0])}</mrow>")
            case "brackets" | "primed":  # the glyph of a prime is raised already
                elements += _elements([each for inside in box.rows for each in inside])
            case "space":
                elements.append('<mspace width=".17em"/>')
            case "radical":
                elements.append(f"<msqrt>{_joined(box.rows[0])}</msqrt>")
            case "case":
                cells = "".join([f"<mtd>{_joined(each)}</mtd>" for each in box.rows])
                elements.append(f"<mtr>{cells}</mtr>")
            case "cases":
                elements.append(f"<mrow><mo>{{</mo><mtable>{_joined(box.rows[0])}</mtable></mrow>")
            case _:
                tag = _TAGS[box.kind]
                attributes = _attributes(box, first=not elements)
                content = "".join(map(_child, box.rows)) or escape(box.text, quote=False)
                elements.append(f"<{tag}{attributes}>{content}</{tag}>")
    return elements


def _joined(row: Boxes) -> str:
    return "".join(_elements(row))


def _child(row: Boxes) -> str:
    elements = _elements(row)
    return elements[0] if len(elements) == 1 else f"<mrow>{''.join(elements)}</mrow>"


def math_element(row: Boxes, attributes: str = "") -> str:
    return f"<math{attributes}>{_joined(row)}</math>"

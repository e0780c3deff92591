"""MathML that still reads correctly once its tags are stripped.

JupyterLab keeps only the text of a formula in a notebook that is not trusted. So what the layout
alone would say, such as a fraction's bar, is also put in as text, hidden by a tag that goes too.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element, fromstring, tostring

_NAMES = ("mn", "mi", "msub")
_MARKS = {"msup": "^", "munder": "_", "munderover": "_^"}  # between the children


def _hidden(text: str) -> list[Element]:
    element = Element("mtext", style="display: none")
    element.text = text
    return [element] if text else []


def _row(before: str, element: Element, after: str = "") -> Element:
    row = Element("mrow")
    row.extend([*_hidden(before), element, *_hidden(after)])
    return row if before or after else element


def _is_primed(element: Element) -> bool:
    return element.tag == "msup" and set("".join(element[1].itertext())) == {"′"}


def _operand(mark: str, element: Element, *, of_fraction: bool = False) -> Element:
    power = of_fraction and element.tag in ("msup", "msqrt")
    if power or element.tag in _NAMES or _is_primed(element):
        return _row(mark, _spelled(element))
    return _row(f"{mark}(", _spelled(element), ")")


def _in_line(element: Element) -> list[Element]:
    """One of a row, with what sets it off from its neighbours."""
    if element.tag == "mspace":
        return [element, *_hidden("⋅")]
    if element.get("form") == "infix" and element.text != "⋅":
        return [*_hidden("" if element.text in (",", ":") else " "), element, *_hidden(" ")]
    after = {"munder": " ", "munderover": " ", "mtable": "}"}.get(element.tag, "")
    return [_spelled(element), *_hidden(after)]


def _spelled(element: Element) -> Element:
    tag, children = element.tag, list(element)
    if tag == "mfrac":
        pairs = zip(("", "/"), children, strict=True)
        element[:] = [_operand(mark, each, of_fraction=True) for mark, each in pairs]
    elif tag in _MARKS and not _is_primed(element):
        element[:] = [_spelled(children[0]), *map(_operand, _MARKS[tag], children[1:])]
    elif tag == "msub":
        element[1] = _row("_", children[1])
    elif tag == "msqrt":
        element[0] = _row("sqrt(", _spelled(children[0]), ")")
    elif tag == "mtable":
        for at, (value, condition) in enumerate(children):
            value[0] = _row("; " if at else "", _spelled(value[0]))
            condition[0] = _row(" ", _spelled(condition[0]))
    else:
        element[:] = [part for each in children for part in _in_line(each)]
    return element


def with_fallback(mathml: str) -> str:
    return tostring(_spelled(fromstring(mathml)), "unicode", short_empty_elements=False)

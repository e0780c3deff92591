"""Rows of boxes, and how each kind is spelled in LaTeX."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_MAX_CHARACTERS = 60
_MAX_STRETCHED = 90  # characters of LaTeX between brackets that grow
_GREEK = {
    name: unicodedata.lookup(
        f"greek {'small' if name.islower() else 'capital'} letter {name.replace('bda', 'da')}"
    )
    for name in "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split()
}
_OPERATORS = {name: "\\" + name for name in "exp log min max sinh cosh tanh".split()}
_NAME = re.compile(r"([A-Za-z]+)(?:_([^']+)|([0-9]+))?('*)")


class Box(NamedTuple):
    """A leaf has its text in LaTeX and in Unicode; any other box has rows inside it."""

    kind: str
    rows: tuple[list[Box], ...] = ()
    tex: str = ""
    text: str = ""


Boxes = list[Box]

# Each kind of box in LaTeX, where `%s` is a leaf's text or a row. Any other kind is just that.
_SPELLING = {
    "word": r"\mathit{%s}",
    "upright": r"\mathrm{%s}",
    "keyword": r"\text{%s}",
    "fraction": r"\frac{%s}{%s}",
    "power": "%s^{%s}",
    "primed": "%s%s",
    "subscript": "%s_{%s}",
    "radical": r"\sqrt{%s}",
    "under": "%s_{%s}",
    "limits": "%s_{%s}^{%s}",
    "case": r"%s & %s \\",
    "cases": r"\begin{cases} %s \end{cases}",
}
_TALL = {"fraction", "under", "limits", "cases", "group"}
_SPACED = {"infix", "stretchy", "space", "group", "case", "under", "limits"}


def leaf(kind: str, tex: str, text: str | None = None) -> Boxes:
    return [Box(kind, (), tex, tex if text is None else text)]


def boxed(kind: str, *rows: Boxes) -> Boxes:
    return [Box(kind, rows)]


DOTS, SPACE = leaf("letter", r"\cdots", "⋯"), leaf("space", "")
COMMA, COLON = leaf("infix", ","), leaf("infix", ":")
MINUS, TIMES = leaf("prefix", "-", "−"), leaf("infix", r"\cdot", "⋅")


def is_tall(row: Boxes) -> bool:
    boxes = list(row)
    for box in boxes:  # radicals may be nested too deep to recurse through a generator
        boxes += box.rows[0] if box.kind == "radical" else ()
    return any(box.kind in _TALL for box in boxes)


def fenced(row: Boxes, signs: str = "()") -> Boxes:
    """One box that holds the signs too: a `group` if they must grow, or else `brackets`."""
    left, right = [{"{": r"\{", "}": r"\}"}.get(sign, sign) for sign in signs]
    if is_tall(row):
        inside = row_latex(row)  # no line breaks between `\left` and `\right`
        long = len(inside) > _MAX_STRETCHED and any(box.kind != "cases" for box in row)
        sizes = (r"\Bigl", r"\Bigr") if long else (r"\left", r"\right")
        opening = leaf("stretchy", sizes[0] + left, signs[0])
        return boxed("group", opening + row + leaf("stretchy", sizes[1] + right, signs[1]))
    if signs == "||":
        left, right = r"\lvert", r"\rvert"
    return boxed("brackets", leaf("fence", left, signs[0]) + row + leaf("fence", right, signs[1]))


def separated(rows: Iterable[Boxes], between: Boxes) -> Boxes:
    return [box for row in rows for box in between + row][len(between) :]


def _tex_character(character: str) -> str:
    if character.isascii() and (character.isalnum() or character in "'.,()*+-/<=>!?:;|[]@"):
        return "{'}" if character == "'" else character
    if character in "_#$%&{} ":
        return "\\" + character
    # pdflatex has no glyph for most other characters in a formula.
    return {"\\": r"\backslash ", '"': "{''}"}.get(character, f"[U{{+}}{ord(character):04X}]")


def word_row(text: str, kind: str = "word") -> Boxes:
    if len(text) > _MAX_CHARACTERS:
        return word_row(text[: _MAX_CHARACTERS // 2], kind) + DOTS + word_row(text[-10:], kind)
    if text.isascii() and text.isdigit():
        kind = "number"
    elif kind == "word" and text in _GREEK:
        return leaf("letter", "\\" + text, _GREEK[text])
    elif kind == "word" and len(text) == 1 and text.isascii() and text.isalpha():
        kind = "letter"
    return leaf(kind, "".join(map(_tex_character, text)), text)


def operator_row(name: str) -> Boxes:
    """An upright name, by LaTeX's own command where it has one."""
    return (
        leaf("operator", _OPERATORS[name], name)
        if name in _OPERATORS
        else word_row(name, "upright")
    )


def name_row(name: str, *, lower_digits: bool) -> Boxes:
    """`a_1` has a subscript. With `lower_digits`, so has `a1`."""
    match = _NAME.fullmatch(name)
    if not match or (match[2] and len(match[1]) > 1 and match[1] not in _GREEK):
        return word_row(name)
    row, index = word_row(match[1]), match[2] or match[3]
    if match[3] and not lower_digits:
        row, index = word_row(match[1] + match[3]), None
    row = boxed("subscript", row, word_row(index)) if index else row
    return boxed("primed", row, leaf("prefix", "'", "′") * len(match[4])) if match[4] else row


def _edge(row: Boxes, end: int) -> Box:
    """The leaf or fraction with which a row starts (0) or ends (-1), scripts aside."""
    box = row[end]
    nests = box.kind in ("power", "primed", "subscript", "group", "brackets")
    return _edge(box.rows[0], end) if nests else box


def product_row(left: Boxes, right: Boxes) -> Boxes:
    """Side by side, unless that could be read as one name or number, or as an application."""
    last, first = _edge(left, -1), _edge(right, 0)
    worded = last.kind in ("word", "upright", "operator") and last.text != "e"
    worded |= left[-1].tex in ("d", r"\Delta")  # `d x` would seem to be a differential
    if not worded and (first.kind == "letter" or first.text == "e"):
        return left + SPACE + right
    if first.text == "(" and last.kind in ("number", "fraction"):
        return left + SPACE + right
    return left + TIMES + right


def row_latex(row: Boxes) -> str:
    """With spaces where a typist would put them."""
    pieces, spaced = [""], False
    for box in row:
        piece = _SPELLING.get(box.kind, "%s") % (tuple(map(row_latex, box.rows)) or box.tex)
        runs_on = piece[:1].isalnum() and re.search(r"\\[a-zA-Z]+$", pieces[-1][-20:])
        apart = runs_on or spaced or (box.kind in _SPACED and piece != ",")
        pieces += [" " * bool(apart) + piece] if piece else []
        spaced = box.kind in _SPACED
    return "".join(pieces).lstrip()

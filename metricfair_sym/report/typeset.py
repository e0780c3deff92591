"""Kernel terms as LaTeX and as MathML.

A term is laid out once, as a row of boxes, and each back end only spells the boxes. Nothing is
simplified. What is too deep, too long or has too many digits is cut short with an ellipsis.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ..kernel.limits import allowance
from ..kernel.printing import named, numeral
from ..kernel.terms import Number, Term, make, subterms

_MAX_PARTS, _MAX_DEPTH, _MAX_CHARACTERS = 500, 40, 60
_MAX_UNBROKEN = 9  # boxes between brackets

_LOOSEST, _NOT, _COMPARISON, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = 0, 5, 6, 7, 8, 9, 10, 11

# Each operator in LaTeX and in Unicode, how tightly it binds, and how tightly its sides must.
# An `and` inside an `or` is bracketed, as few readers know which binds tighter.
_INFIX = {
    "iff": (r"\iff", "⟺", 1, 3, 3),
    "implies": (r"\implies", "⟹", 2, 3, 2),
    "or": (r"\;\lor\;", "∨", 3, _NOT, _NOT),
    "and": (r"\;\land\;", "∧", 4, _NOT, _NOT),
    "le": (r"\le", "≤", _COMPARISON, _SUM, _SUM),
    "lt": ("<", "<", _COMPARISON, _SUM, _SUM),
    "eq": ("=", "=", _COMPARISON, _SUM, _SUM),
    "ne": (r"\ne", "≠", _COMPARISON, _SUM, _SUM),
    "ge": (r"\ge", "≥", _COMPARISON, _SUM, _SUM),
    "gt": (">", ">", _COMPARISON, _SUM, _SUM),
    "is": (r"\in", "∈", _COMPARISON, _SUM, _SUM),
    "declare": (r"\in", "∈", _COMPARISON, _SUM, _SUM),
    "arrow": (r"\to", "→", _ATOM, _ATOM, _ATOM),
    "add": ("+", "+", _SUM, _SUM, _PRODUCT),
    "sub": ("-", "−", _SUM, _SUM, _PRODUCT),
}
_FOLDS = {"sum": "sum_of", "prod": "prod_of", "maximum": "max_of"}
_GREEK = {
    name: unicodedata.lookup(
        f"greek {'small' if name.islower() else 'capital'} letter {name.replace('bda', 'da')}"
    )
    for name in "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split()
}
_NAME = re.compile(r"([A-Za-z]+)(?:_([^']+)|([0-9]+))?('*)")


class _Box(NamedTuple):
    """A leaf has its text in LaTeX and in Unicode; any other box has rows inside it."""

    kind: str
    rows: tuple[list[_Box], ...] = ()
    tex: str = ""
    text: str = ""


_Row = list[_Box]

# Each kind of box in LaTeX and in MathML. In a leaf, `%s` is its text; otherwise it is a row.
_SPELLING = {
    "number": ("%s", "<mn>%s</mn>"),
    "letter": ("%s", "<mi>%s</mi>"),
    "word": (r"\mathit{%s}", '<mi class="word">%s</mi>'),
    "upright": (r"\mathrm{%s}", '<mi mathvariant="normal">%s</mi>'),
    "keyword": (r"\text{%s}", "<mtext>%s</mtext>"),
    "infix": ("%s", '<mo form="infix">%s</mo>'),
    "prefix": ("{%s}", '<mo form="prefix" lspace="0" rspace="0">%s</mo>'),
    "fence": ("%s", '<mo stretchy="false">%s</mo>'),
    "bar": ("%s", '<mo stretchy="false" lspace="0" rspace="0">%s</mo>'),
    "joint": ("%s", '<mo form="infix">%s</mo>'),  # an infix sign at which no line breaks
    "stretchy": ("%s", '<mo stretchy="true" symmetric="true" lspace="0" rspace="0">%s</mo>'),
    "large": ("%s", '<mo movablelimits="false">%s</mo>'),
    "space": (r"\,%s", '<mspace width="0.17em">%s</mspace>'),
    "group": ("%s", "<mrow>%s</mrow>"),
    "fraction": (r"\frac{%s}{%s}", "<mfrac>%s%s</mfrac>"),
    "power": ("{%s}^{%s}", "<msup>%s%s</msup>"),
    "subscript": ("%s_{%s}", "<msub>%s%s</msub>"),
    "radical": (r"\sqrt{%s}", "<msqrt>%s</msqrt>"),
    "under": ("%s_{%s}", "<munder>%s%s</munder>"),
    "limits": ("%s_{%s}^{%s}", "<munderover>%s%s%s</munderover>"),
    "case": (r"%s & %s \\{}", "<mtr><mtd>%s</mtd><mtd>%s</mtd></mtr>"),
    "cases": (r"\begin{cases}%s\end{cases}", "<mrow><mo>{</mo><mtable>%s</mtable></mrow>"),
}
_TALL = {"fraction", "under", "limits", "cases", "group"}


def _leaf(kind: str, tex: str, text: str | None = None) -> _Row:
    return [_Box(kind, (), tex, tex if text is None else text)]


def _box(kind: str, *rows: _Row) -> _Row:
    return [_Box(kind, rows)]


_DOTS, _SPACE = _leaf("letter", r"\cdots", "⋯"), _leaf("space", "")
_COMMA, _COLON = _leaf("infix", ","), _leaf("infix", ":")
_MINUS = _leaf("prefix", "-", "−")


def _tall(row: _Row) -> bool:
    return any(box.kind in _TALL or (box.kind == "radical" and _tall(box.rows[0])) for box in row)


def _fenced(row: _Row, signs: str = "()") -> _Row:
    left, right = [{"{": r"\{", "}": r"\}"}.get(sign, sign) for sign in signs]
    if _tall(row):
        opening = _leaf("stretchy", r"\left" + left, signs[0])
        return _box("group", opening + row + _leaf("stretchy", r"\right" + right, signs[1]))
    if len(row) <= _MAX_UNBROKEN:
        row = [box._replace(kind="joint") if box.kind == "infix" else box for box in row]
    if signs == "||":
        return _leaf("bar", r"\lvert", "|") + row + _leaf("bar", r"\rvert", "|")
    return _leaf("fence", left, signs[0]) + row + _leaf("fence", right, signs[1])


def _joined(rows: Iterable[_Row], between: _Row) -> _Row:
    return [box for row in rows for box in between + row][len(between) :]


def _tex_character(character: str) -> str:
    if character.isascii() and (character.isalnum() or character in "'.,()*+-/<=>!?:;|[]@"):
        return "{'}" if character == "'" else character
    if character in "_#$%&{} ":
        return "\\" + character
    # pdflatex has no glyph for most other characters in a formula.
    return {"\\": r"\backslash ", '"': "{''}"}.get(character, f"[U{{+}}{ord(character):04X}]")


def _word(text: str, kind: str = "word") -> _Row:
    if len(text) > _MAX_CHARACTERS:
        return _word(text[: _MAX_CHARACTERS // 2], kind) + _DOTS + _word(text[-10:], kind)
    if text.isascii() and text.isdigit():
        kind = "number"
    elif kind == "word" and text in _GREEK:
        return _leaf("letter", "\\" + text, _GREEK[text])
    elif kind == "word" and len(text) == 1 and text.isascii() and text.isalpha():
        kind = "letter"
    return _leaf(kind, "".join(map(_tex_character, text)), text)


def _name(name: str) -> _Row:
    match = _NAME.fullmatch(name)
    if not match or (match[2] and len(match[1]) > 1 and match[1] not in _GREEK):
        return _word(name)
    row, index = _word(match[1]), match[2] or match[3]
    row = _box("subscript", row, _word(index)) if index else row
    return _box("power", row, _leaf("prefix", r"\prime", "′") * len(match[4])) if match[4] else row


def _number(value: Number) -> tuple[_Row, int]:
    parts = [_word(each) for each in numeral(value).lstrip("-").split("/")]
    row, binds = (_box("fraction", *parts), _FRACTION) if parts[1:] else (parts[0], _ATOM)
    return (_MINUS + row, _SUM) if value < 0 else (row, binds)


def _edge(row: _Row, end: int) -> _Box:
    """The leaf or fraction with which a row starts (0) or ends (-1), scripts aside."""
    box = row[end]
    return _edge(box.rows[0], end) if box.kind in ("power", "subscript", "group") else box


def _product(left: _Row, right: _Row) -> _Row:
    """Side by side, unless that could be read as one name or number, or as an application."""
    last, first = _edge(left, -1), _edge(right, 0)
    worded = last.kind in ("word", "upright") and last.text != "e"
    if not worded and (first.kind == "letter" or first.text == "e"):
        return left + _SPACE + right
    if first.text == "(" and last.kind in ("number", "fraction"):
        return left + _SPACE + right
    short = len(left) + len(right) <= 1.5 * _MAX_UNBROKEN and not _tall(left)
    return left + _leaf("joint" if short else "infix", r"\cdot", "⋅") + right


def _run(term: Term) -> list[Term]:
    """The arguments of a nested maximum or minimum, up to one more than can be shown."""
    pending, found = [term], list[Term]()
    while pending and len(found) <= _MAX_PARTS:
        part = pending.pop()
        if part.op == term.op:
            pending += reversed(part.args)
        else:
            found.append(part)
    return found


def _chained(parts: Sequence[Term]) -> bool:
    """Whether a few comparisons run one way, each from where the last ended."""
    ops = {each.op for each in parts}
    one_way = ops <= {"le", "lt", "eq"} or ops <= {"ge", "gt", "eq"}
    short = len(parts) <= _MAX_UNBROKEN
    return one_way and short and all(a.args[1] is b.args[0] for a, b in pairwise(parts))


class _Layout:
    def __init__(self, term: Term) -> None:
        self.left, self.depth = _MAX_PARTS, 0
        self.names = {part.data[0] for part in subterms(term) if part.op == "var"}
        self.alike = Counter(name.replace("_", "", 1) for name in self.names)

    def row(self, term: Term, tightness: int = _LOOSEST) -> _Row:
        if self.left <= 0 or self.depth >= _MAX_DEPTH:
            return _DOTS
        self.left -= 1
        self.depth += 1
        row, binds = self._spell(term)
        self.depth -= 1
        return row if binds >= tightness else _fenced(row)

    def _each(self, terms: Sequence[Term], tightness: int = _LOOSEST) -> list[_Row]:
        rows = [self.row(term, tightness) for term in terms if self.left > 0]
        return rows if len(rows) == len(terms) else [*rows, _DOTS]

    def _called(self, head: _Row, args: Sequence[Term]) -> tuple[_Row, int]:
        return head + (_fenced(_joined(self._each(args), _COMMA)) if args else []), _ATOM

    def _spell(self, term: Term) -> tuple[_Row, int]:
        op, args = term.op, term.args
        match op:
            case "num":
                return _number(term.data)
            case "var":
                name = term.data[0]  # `a1` and `a_1` must not look the same
                clash = "_" in name and self.alike[name.replace("_", "", 1)] > 1
                return _word(name) if clash else _name(name), _ATOM
            case "and" | "or" if len(args) == 1:
                return self.row(args[0]), _LOOSEST
            case "and" | "or" if not args:
                return _word("true" if op == "and" else "false", "upright"), _ATOM
            case "and" if _chained(args):
                row = self.row(args[0].args[0], _SUM)
                for link in args:
                    row = row + _leaf("infix", *_INFIX[link.op][:2]) + self.row(link.args[1], _SUM)
                return row, _COMPARISON
            case "add" | "sub" | "mul":
                return self._chain(term)
            case _ if op in _INFIX:
                tex, text, binds, left, right = _INFIX[op]
                rows = [self.row(args[0], left), *self._each(args[1:], right)]
                return _joined(rows, _leaf("infix", tex, text)), binds
            case "div":
                return _box("fraction", self.row(args[0]), self.row(args[1])), _FRACTION
            case "pow":
                return _box("power", self.row(args[0], _ATOM), self.row(args[1])), _POWER
            case "exp":
                exponent = self.row(args[0])
                if _tall(exponent) or "e" in self.names:
                    return _word(op, "upright") + _fenced(exponent), _ATOM
                return _box("power", _word("e", "upright"), exponent), _POWER
            case "sqrt":
                return _box("radical", self.row(args[0])), _POWER
            case "abs":
                return _fenced(self.row(args[0]), "||"), _ATOM
            case "min" | "max":
                return self._called(_word(op, "upright"), _run(term))
            case "neg":
                return _MINUS + self.row(args[0], _PRODUCT), _SUM
            case "not" if args[0].op == "eq":
                return self._spell(make("ne", *args[0].args))
            case "not":
                return _leaf("prefix", r"\lnot", "¬") + self.row(args[0], _ATOM), _NOT
            case "if":
                return self._cases(term), _LOOSEST
            case "app":
                given: list[Term] = []
                while term.op == "app":
                    term, given = term.args[0], [term.args[1], *given]
                return self._called(self.row(term, _ATOM), given)
            case "call" | "sort":
                return self._called(_word(args[0].data, "upright"), args[1:])
            case "real":
                return _leaf("letter", r"\mathbb{R}", "ℝ"), _ATOM
            case "nat":
                return _leaf("letter", r"\mathbb{N}", "ℕ"), _ATOM
            case "whole":
                return self.row(args[0], _SUM) + _leaf("infix", r"\in", "∈") + _leaf(
                    "letter", r"\mathbb{Z}", "ℤ"
                ), _COMPARISON
            case "range":
                ends = [self.row(args[0]), _leaf("letter", r"\ldots", "…"), self.row(args[1])]
                return _fenced(_joined(ends, _COMMA), "{}"), _ATOM
            case "fun" | "lam":
                declaration, body = named(term).args
                arrow = _leaf("infix", r"\mapsto", "↦")
                return self.row(declaration) + arrow + self.row(body), _LOOSEST
            case "forall" | "exists":
                return self._quantified(term), _LOOSEST
            case "sum_of" | "prod_of" | "max_of" | "min_of":
                return self._fold(op[:-3], *named(args[0]).args), _PRODUCT
            case "sum" | "prod" | "maximum":
                return self._spell(make(_FOLDS[op], named(args[2], make("range", *args[:2]))))
            case "root" | "zero":
                function, *limits = args if op == "root" else (args[2], *args[:2])
                return self._called(_word("root", "upright"), [named(function).args[1], *limits])
            case "fix" if args:
                return self._declared(args), _LOOSEST
            case "statement":
                return self._statement(*args), _LOOSEST
            case "definition":
                head, _ = self._called(_word(term.data, "upright"), args[:-1])
                return head + _leaf("infix", ":=", "≔") + self.row(args[-1]), _LOOSEST
        return self._called(_word(op, "upright"), args)

    def _chain(self, term: Term) -> tuple[_Row, int]:
        """A long sum or product nests to the left, and is long rather than deep."""
        ops, links = ("mul",) if term.op == "mul" else ("add", "sub"), []
        while term.op in ops:
            links.append(term)
            term = term.args[0]
        signed = term.op == "neg" or (term.op == "num" and term.data < 0)
        row = self.row(term, _SUM if signed or "add" in ops else _FRACTION)
        for link in reversed(links):
            cut, factor = self.left <= 0, link.args[1]
            if link.op == "mul":
                # A last factor that is a fold reaches to the end of the product unbracketed.
                fold = link is links[0] and factor.op in (*_FOLDS, *_FOLDS.values(), "min_of")
                row = _product(row, self.row(factor, _PRODUCT if fold else _FRACTION))
            else:
                row = row + _leaf("infix", *_INFIX[link.op][:2]) + self.row(factor, _PRODUCT)
            if cut:
                break
        return row, _SUM if signed or "add" in ops else _PRODUCT

    def _cases(self, term: Term) -> _Row:
        rows: _Row = []
        while term.op == "if" and self.left > 0:
            condition = _leaf("keyword", "if ", "if\xa0") + self.row(term.args[0], 1)
            rows += _box("case", self.row(term.args[1]), condition)
            term = term.args[2]
        return _box("cases", rows + _box("case", self.row(term), _leaf("keyword", "otherwise")))

    def _declared(self, declarations: Sequence[Term]) -> _Row:
        """Neighbours of one sort share it."""
        sorts = [each.args[1] for each in declarations]
        shown = [
            each.args[0] if sorts[at + 1 : at + 2] == [sorts[at]] else each
            for at, each in enumerate(declarations)
        ]
        return _joined(self._each(shown), _COMMA)

    def _quantified(self, term: Term) -> _Row:
        op, run = term.op, list[Term]()
        while term.op == op and len(run) < _MAX_DEPTH:
            declaration, term = named(term.args[0], None, run).args
            run.append(declaration)
        sign = _leaf("prefix", "\\" + op, "∀" if op == "forall" else "∃")
        return sign + self._declared(run) + _COLON + self.row(term)

    def _fold(self, name: str, declaration: Term, body: Term) -> _Row:
        sign = _leaf("large", "\\" + name, {"sum": "∑", "prod": "∏"}.get(name, name))
        variable, sort = declaration.args
        if sort.op != "range":
            return _box("under", sign, self.row(declaration)) + self.row(body, _PRODUCT)
        start = self.row(variable) + _leaf("infix", "=") + self.row(sort.args[0])
        return _box("limits", sign, start, self.row(sort.args[1])) + self.row(body, _PRODUCT)

    def _statement(self, fixed: Term, assumed: Term, claim: Term) -> _Row:
        body = self.row(make("implies", assumed, claim) if assumed.args else claim)
        if not fixed.args:
            return body
        return _leaf("prefix", r"\forall", "∀") + self._declared(fixed.args) + _COLON + body


def _laid_out(term: Term) -> _Row:
    with allowance(inf):
        return _Layout(term).row(term)


def _spelled(box: _Box, column: int, text: str, inside: Callable[[_Row], str]) -> str:
    return _SPELLING[box.kind][column] % (tuple(map(inside, box.rows)) or text)


def _latex(row: _Row) -> str:
    return " ".join([_spelled(box, 0, box.tex, _latex) for box in row])


def _mathml(row: _Row) -> str:
    text = "".join([_spelled(box, 1, escape(box.text), _mathml) for box in row])
    return text if len(row) == 1 or row[0].kind == "case" else f"<mrow>{text}</mrow>"


def latex(term: Term) -> str:
    """The inside of a formula, without dollar signs. It needs amsmath and amssymb."""
    return _latex(_laid_out(term)).replace(r" \\{}\end", r" \end")


def mathml(term: Term, punctuation: str = "") -> str:
    """A `math` element. Each child ends at an operator, so a style sheet may wrap them as lines.

    The `punctuation` stays on the formula's last line.
    """
    pieces: list[_Row] = [[]]
    for box in _laid_out(term) + _leaf("keyword", punctuation) * bool(punctuation):
        pieces[-1].append(box)
        if box.kind == "infix" and box.text not in ("∈", "→"):
            pieces.append([])
    children = "".join([_mathml(piece) for piece in pieces if piece])
    return f'<math displaystyle="true">{children}</math>'

"""Kernel terms as LaTeX and as MathML.

A term is laid out once, as a row of boxes, and each back end only spells the boxes. Nothing is
simplified. What is too deep, too long or has too many digits is cut short with an ellipsis.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise
from math import inf

from ..kernel.limits import allowance
from ..kernel.printing import named, numeral
from ..kernel.terms import ZERO, Number, Term, make, subterms
from ..terms.nests import nested, operands
from .boxes import (
    COLON,
    COMMA,
    DOTS,
    MINUS,
    Boxes,
    boxed,
    fenced,
    is_tall,
    leaf,
    name_row,
    operator_row,
    product_row,
    row_latex,
    separated,
    word_row,
)
from .breaking import breakable

_MAX_PARTS, _MAX_DEPTH = 500, 40
_MAX_CHAINED = 9  # comparisons

_LOOSEST, _NOT, _COMPARISON, _SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = 0, 5, 6, 7, 8, 9, 10, 11

# Each operator in LaTeX and in Unicode, how tightly it binds, and how tightly its sides must.
# An `and` inside an `or` is bracketed, as few readers know which binds tighter.
_INFIX = {
    "iff": (r"\iff", "⟺", 1, 3, 3),
    "implies": (r"\implies", "⟹", 2, 3, 3),
    "or": (r"\lor", "∨", 3, _NOT, _NOT),
    "and": (r"\land", "∧", 4, _NOT, _NOT),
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


def _number(value: Number) -> tuple[Boxes, int]:
    parts = [word_row(each) for each in numeral(value).lstrip("-").split("/")]
    row, binds = (boxed("fraction", *parts), _FRACTION) if parts[1:] else (parts[0], _ATOM)
    return (MINUS + row, _SUM) if value < 0 else (row, binds)


def _chained(parts: Sequence[Term]) -> bool:
    """Whether a few comparisons run one way, each from where the last ended."""
    ops = {each.op for each in parts}
    one_way = ops <= {"le", "lt", "eq"} or ops <= {"ge", "gt", "eq"}
    short = len(parts) <= _MAX_CHAINED
    return one_way and short and all(a.args[1] is b.args[0] for a, b in pairwise(parts))


class _Layout:
    """Lays out one term as boxes, with dots for what is too long or too deep to show.

    An `exact` layout also tells apart terms that differ only in form, so that it can be read back.
    """

    def __init__(self, term: Term, *, exact: bool) -> None:
        self.exact, self.left, self.depth = exact, _MAX_PARTS, 0
        self.names = {part.data[0] for part in subterms(term) if part.op == "var"}
        self.bound = {part.args[0].data[0] for part in subterms(term) if part.op == "declare"}
        self.alike = Counter(name.replace("_", "", 1) for name in self.names)

    def row(self, term: Term, tightness: int = _LOOSEST) -> Boxes:
        if self.left <= 0 or self.depth >= _MAX_DEPTH:
            return DOTS
        self.left -= 1
        self.depth += 1
        row, binds = self._spell(term)
        self.depth -= 1
        return row if binds >= tightness else fenced(row)

    def _each(self, terms: Sequence[Term], tightness: int = _LOOSEST) -> list[Boxes]:
        rows = [self.row(term, tightness) for term in terms if self.left > 0]
        return rows if len(rows) == len(terms) else [*rows, DOTS]

    def _called(self, head: Boxes, args: Sequence[Term]) -> tuple[Boxes, int]:
        return head + (fenced(separated(self._each(args), COMMA)) if args else []), _ATOM

    def _spell(self, term: Term) -> tuple[Boxes, int]:
        op, args = term.op, term.args
        match op:
            case "num":
                return _number(term.data)
            case "var":
                name = term.data[0]  # `a1` and `a_1` must not look the same
                if self.exact and {name.partition("_")[2], *name.partition("_")[2]} & self.bound:
                    return word_row(name), _ATOM  # as a subscript, it would seem to be an index
                clash = self.alike[name.replace("_", "", 1)] > 1
                return name_row(name, lower_digits=not (clash or self.exact)), _ATOM
            case "and" | "or" if len(args) == 1:
                return self.row(args[0]), _LOOSEST
            case "and" | "or" if not args:
                return word_row("true" if op == "and" else "false", "upright"), _ATOM
            case "and" if _chained(args):
                row = self.row(args[0].args[0], _SUM)
                for link in args:
                    row = row + leaf("infix", *_INFIX[link.op][:2]) + self.row(link.args[1], _SUM)
                return row, _COMPARISON
            case "add" | "sub" | "mul":
                return self._chain(term)
            case _ if op in _INFIX:
                tex, text, binds, left, right = _INFIX[op]
                rows = [self.row(args[0], left), *self._each(args[1:], right)]
                return separated(rows, leaf("infix", tex, text)), binds
            case "div":
                return boxed("fraction", self.row(args[0]), self.row(args[1])), _FRACTION
            case "pow":
                return boxed("power", self.row(args[0], _ATOM), self.row(args[1])), _POWER
            case "exp":
                exponent = self.row(args[0])
                if is_tall(exponent) or "e" in self.names:
                    return operator_row(op) + fenced(exponent), _POWER
                return boxed("power", word_row("e", "upright"), exponent), _POWER
            case "sqrt":
                return boxed("radical", self.row(args[0])), _POWER
            case "abs":
                return fenced(self.row(args[0]), "||"), _ATOM
            case "min" | "max":
                # One more than can be shown, so that the dots appear.
                parts = list(islice(operands(term, op), _MAX_PARTS + 1))
                regrouped = self.exact and nested(op, parts) is not term
                return self._called(operator_row(op), args if regrouped else parts)[0], _POWER
            case "log" | "sinh" | "cosh" | "tanh":
                return self._called(operator_row(op), args)[0], _POWER
            case "neg":
                return MINUS + self.row(args[0], _FRACTION if self.exact else _PRODUCT), _SUM
            case "not" if args[0].op == "eq" and not self.exact:
                return self._spell(make("ne", *args[0].args))
            case "not":
                return leaf("prefix", r"\lnot", "¬") + self.row(args[0], _ATOM), _NOT
            case "if":
                return self._cases(term), _LOOSEST
            case "app":
                given: list[Term] = []
                while term.op == "app":
                    term, given = term.args[0], [term.args[1], *given]
                return self._called(self.row(term, _ATOM), given)
            case "recursive":
                return self._spell(make("if", make("eq", args[0], ZERO), *args[1:]))
            case "again":
                return self._called(word_row(args[0].data[0], "upright"), args[1:])
            case "call" | "sort":
                return self._called(word_row(args[0].data, "upright"), args[1:])
            case "real":
                return leaf("letter", r"\mathbb{R}", "ℝ"), _ATOM
            case "nat":
                return leaf("letter", r"\mathbb{N}", "ℕ"), _ATOM
            case "whole":
                return self.row(args[0], _SUM) + leaf("infix", r"\in", "∈") + leaf(
                    "letter", r"\mathbb{Z}", "ℤ"
                ), _COMPARISON
            case "range":
                ends = [self.row(args[0]), leaf("letter", r"\ldots", "…"), self.row(args[1])]
                return fenced(separated(ends, COMMA), "{}"), _ATOM
            case "fun" | "lam":
                declaration, body = named(term).args
                arrow = leaf("infix", r"\mapsto", "↦")
                return self.row(declaration) + arrow + self.row(body), _LOOSEST
            case "forall" | "exists":
                return self._quantified(term), _LOOSEST
            case "sum_of" | "prod_of" | "max_of" | "min_of":
                return self._fold(op[:-3], *named(args[0]).args), _PRODUCT
            case "sum" | "prod" | "maximum":
                return self._spell(make(_FOLDS[op], named(args[2], make("range", *args[:2]))))
            case "root" | "zero":
                function, *limits = args if op == "root" else (args[2], *args[:2])
                return self._called(word_row("root", "upright"), [named(function).args[1], *limits])
            case "fix" if args:
                return self._declared(args), _LOOSEST
            case "statement":
                return self._statement(*args), _LOOSEST
            case "definition":
                head, _ = self._called(word_row(term.data, "upright"), args[:-1])
                return head + leaf("infix", ":=", "≔") + self.row(args[-1]), _LOOSEST
        return self._called(word_row(op, "upright"), args)

    def _chain(self, term: Term) -> tuple[Boxes, int]:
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
                row = product_row(row, self.row(factor, _PRODUCT if fold else _FRACTION))
            else:
                row = row + leaf("infix", *_INFIX[link.op][:2]) + self.row(factor, _PRODUCT)
            if cut:
                break
        return row, _SUM if signed or "add" in ops else _PRODUCT

    def _cases(self, term: Term) -> Boxes:
        rows: Boxes = []
        while term.op == "if" and self.left > 0:
            condition = leaf("keyword", "if ", "if\xa0") + self.row(term.args[0], 1)
            rows += boxed("case", self.row(term.args[1]), condition)
            term = term.args[2]
        return boxed("cases", rows + boxed("case", self.row(term), leaf("keyword", "otherwise")))

    def _declared(self, declarations: Sequence[Term]) -> Boxes:
        """Neighbours of one sort share it."""
        sorts = [each.args[1] for each in declarations]
        shown = [
            each.args[0] if sorts[at + 1 : at + 2] == [sorts[at]] else each
            for at, each in enumerate(declarations)
        ]
        return separated(self._each(shown), COMMA)

    def _quantified(self, term: Term) -> Boxes:
        op, run = term.op, list[Term]()
        while term.op == op and len(run) < _MAX_DEPTH:
            declaration, body = named(term.args[0], None, run).args
            if self.exact and run and declaration.args[1] is not run[0].args[1]:
                break
            term = body
            run.append(declaration)
        sign = leaf("prefix", "\\" + op, "∀" if op == "forall" else "∃")
        return sign + self._declared(run) + COLON + self.row(term)

    def _fold(self, name: str, declaration: Term, body: Term) -> Boxes:
        sign = leaf("large", "\\" + name, {"sum": "∑", "prod": "∏"}.get(name, name))
        variable, sort = declaration.args
        # A last factor without the index might be taken to stand outside.
        doubtful = name != "sum" and body.op == "mul" and variable not in subterms(body.args[1])
        inside = self.row(body, _FRACTION if doubtful else _PRODUCT)
        if sort.op != "range":
            return boxed("under", sign, self.row(declaration)) + inside
        start = self.row(variable) + leaf("infix", "=") + self.row(sort.args[0])
        return boxed("limits", sign, start, self.row(sort.args[1])) + inside

    def _statement(self, fixed: Term, assumed: Term, claim: Term) -> Boxes:
        body = self.row(make("implies", assumed, claim) if assumed.args else claim)
        if not fixed.args:
            return body
        return leaf("prefix", r"\forall", "∀") + self._declared(fixed.args) + COLON + body


def _laid_out(term: Term, *, exact: bool, tightness: int = _LOOSEST) -> Boxes:
    with allowance(inf):
        return _Layout(term, exact=exact).row(term, tightness)


def latex(term: Term, tightness: int = _LOOSEST) -> str:
    """The inside of a formula, without dollar signs. It needs amsmath and amssymb."""
    row = _laid_out(term, exact=True, tightness=tightness)
    return row_latex(row).replace(r" \\ \end", r" \end")


def relation_latex(comparison: Term) -> tuple[str, str, str]:
    """The left side, the sign and the right side."""
    left, right = comparison.args
    return latex(left, _SUM), _INFIX[comparison.op][0], latex(right, _SUM)


def reading_row(term: Term) -> Boxes:
    """A term laid out for a reader, and not to be read back."""
    return _laid_out(term, exact=False)


def mathml(term: Term, punctuation: str = "") -> str:
    """A formula for a page with formulas.css. The `punctuation` stays on its last line."""
    return breakable(reading_row(term) + leaf("keyword", punctuation) * bool(punctuation))

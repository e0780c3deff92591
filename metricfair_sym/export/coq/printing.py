"""Readable terms in Coq's usual notation."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from ...kernel.printing import numeral
from ...kernel.terms import INDIVIDUAL, REAL, Term, apply, var
from .names import identifier
from .readable import label_of
from .script import FUNCTIONS, type_name

Identifiers = Mapping[Term, str]

_ATOM, _CALL, _SIGN, _PRODUCT, _COMPARISON, _NOT, _IFF, _LOOSEST = 0, 10, 35, 40, 70, 75, 95, 200
PREMISE = 94
# Each operator's sign, Coq's level for it, and the levels of its two sides.
_INFIX = {
    "implies": ("->", 99, PREMISE, _LOOSEST),
    "or": ("\\/", 85, 84, 84),
    "and": ("/\\", 80, 79, 79),
    "le": ("<=", _COMPARISON, 69, 69),
    "lt": ("<", _COMPARISON, 69, 69),
    "eq": ("=", _COMPARISON, 69, 69),
    "add": ("+", 50, 50, 49),
    "sub": ("-", 50, 50, 49),
    "mul": ("*", _PRODUCT, _PRODUCT, 30),
    "div": ("/", _PRODUCT, _PRODUCT, 30),
    "pow": ("^", 30, _CALL, _CALL),
}


def coq_text(term: Term, names: Identifiers, room: int = _LOOSEST) -> str:
    text, level = _spell(term, names)
    return text if level <= room else f"({text})"


def coq_binders(variables: Sequence[Term], names: Identifiers) -> str:
    runs = groupby(variables, lambda each: each.type)
    return " ".join(
        f"({' '.join(names[each] for each in run)} : {_bare(type_name(type_))})"
        for type_, run in runs
    )


def _bare(text: str) -> str:
    """A type without the parentheses that `->` does not need."""
    if not text.startswith("("):
        return text
    inner = text[1:-1]
    first, _, rest = inner.partition(" -> ")
    return inner if first.startswith("(") else f"{first} -> {_bare(rest)}"


def opened(
    term: Term, names: Identifiers, op: str, most: int = -1
) -> tuple[str, Term, Identifiers]:
    """The binders of a run of `op`, what they enclose, and the names in scope there."""
    variables: list[Term] = []
    while term.op == op and len(variables) != most:
        function = term if op == "lam" else term.args[0]
        variable = var(f"#shown{len(names)}", function.data)
        term = apply(function, variable)
        wanted = label_of(term) or {REAL: "i", INDIVIDUAL: "u"}.get(function.data, "f")
        names = {**names, variable: identifier(wanted, names.values())}
        variables.append(variable)
        term = term.args[1] if label_of(term) else term
    return coq_binders(variables, names), term, names


def _spell(term: Term, names: Identifiers) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case "num":
            level = _PRODUCT if term.data.denominator > 1 else _SIGN if term.data < 0 else _ATOM
            return numeral(term.data), level
        case "var":
            return names[term], _ATOM
        case "app" if label_of(term):
            return _spell(args[1], names)
        case "app":
            return f"{coq_text(args[0], names, _CALL)} {coq_text(args[1], names, _ATOM)}", _CALL
        case "and" | "or" if len(args) < 2:
            return _spell(args[0], names) if args else ("True" if op == "and" else "False", _ATOM)
        case "and" if len(args) == 2 and _converse(*args):
            return " <-> ".join([coq_text(each, names, PREMISE) for each in args[0].args]), _IFF
        case _ if op in _INFIX:
            sign, level, left, right = _INFIX[op]
            sides = [
                coq_text(args[0], names, left),
                *[coq_text(arg, names, right) for arg in args[1:]],
            ]
            return f" {sign} ".join(sides), level
        case "neg":
            return "- " + coq_text(args[0], names, _CALL), _SIGN
        case "not" if args[0].op == "eq":
            return " <> ".join([coq_text(each, names, 69) for each in args[0].args]), _COMPARISON
        case "not":
            return "~ " + coq_text(args[0], names, _CALL), _NOT
        case "if":
            test, yes, no = [coq_text(each, names) for each in args]
            return f"If {test} then {yes} else {no}", _LOOSEST
        case "recursion":
            args = (*args[-2:], *args[:-2])
        case "lam" | "forall" | "exists":
            binders, body, inner = opened(term, names, op)
            head = f"fun {binders} =>" if op == "lam" else f"{op} {binders},"
            return f"{head} {coq_text(body, inner)}", _LOOSEST
    return " ".join([FUNCTIONS[op], *[coq_text(arg, names, _ATOM) for arg in args]]), _CALL


def _converse(first: Term, second: Term) -> bool:
    return first.op == second.op == "implies" and first.args == second.args[::-1]

"""Simply typed terms, shared so that equal terms are one object.

Statements are written with named binders, sorts and definitions. `meaning` turns them into
*core* terms, on which the rules work. There `lam` is the only binder, a bound variable is a
de Bruijn index, and no redex is left, so terms that differ by renaming or reduction are equal.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from .limits import MAX_ARITY, MAX_BITS, MAX_DEPTH, Rejected, TooLarge, require, spend

Number: TypeAlias = int | Fraction
Type: TypeAlias = "str | tuple[Type, Type]"  # a pair is a function's argument and result

REAL, INDIVIDUAL, BOOL = "real", "individual", "bool"
_SEQUENCE = (REAL, REAL)

FOLDS = ("sum", "prod", "maximum")
_CORE_SIGNATURES: dict[str, tuple[tuple[Type, ...], Type]] = {
    **dict.fromkeys(("neg", "exp", "log", "sqrt", "abs"), ((REAL,), REAL)),
    **dict.fromkeys(("add", "sub", "mul", "div", "pow", "min", "max"), ((REAL, REAL), REAL)),
    **dict.fromkeys((*FOLDS, "zero"), ((REAL, REAL, _SEQUENCE), REAL)),
    **dict.fromkeys(("le", "lt"), ((REAL, REAL), BOOL)),
    "whole": ((REAL,), BOOL),
    "not": ((BOOL,), BOOL),
    "implies": ((BOOL, BOOL), BOOL),
}
_SIGNATURES = _CORE_SIGNATURES | {
    **dict.fromkeys(("tanh", "sinh", "cosh"), ((REAL,), REAL)),
    **dict.fromkeys(("sum_of", "prod_of", "max_of", "min_of"), ((_SEQUENCE,), REAL)),
    **dict.fromkeys(("ge", "gt"), ((REAL, REAL), BOOL)),
    "iff": ((BOOL, BOOL), BOOL),
    "root": ((_SEQUENCE, REAL, REAL), REAL),
    # The type of a sort is the type of its members.
    "real": ((), REAL),
    "nat": ((), REAL),
    "individual": ((), INDIVIDUAL),
    "range": ((REAL, REAL), REAL),
}
_CORE = {*_CORE_SIGNATURES, "num", "var", "bound", "lam", "app", "if", "eq"}
_CORE |= {"and", "or", "forall", "exists", "recursion"}


class Term:
    """An operator with arguments. `data` is a numeral's value, a variable's name and type, a
    bound variable's index and type, the type that a `lam` binds, or a definition's name."""

    __slots__ = (
        "__weakref__", "args", "core", "data", "depth", "loose", "mask", "op", "type", "unreal",
    )  # fmt: skip

    def __init__(self, op: str, args: tuple[Term, ...], data: Any) -> None:
        self.op, self.args, self.data = op, args, data
        self.type: Type = _type(op, args, data)
        core, depth = op in _CORE, 0
        loose = data[0] + 1 if op == "bound" else 0
        unreal = 0 if self.type == REAL else loose
        # Variables that no statement can name have bits of their own, as they are soon replaced.
        mask = 1 << hash(data[0]) % 50 if op == "var" else 0
        mask = 1 << 50 + hash(data[0]) % 10 if mask and data[0].startswith("#") else mask
        for arg in args:
            core = core and arg.core
            depth = arg.depth if arg.depth > depth else depth
            loose = arg.loose if arg.loose > loose else loose
            unreal = arg.unreal if arg.unreal > unreal else unreal
            mask |= arg.mask
        if depth >= MAX_DEPTH:
            raise TooLarge(f"a term is nested more than {MAX_DEPTH:,} deep")
        self.core: bool = core
        self.depth: int = depth + 1
        # How many binders it needs around it.
        self.loose: int = loose - 1 if op == "lam" and loose else loose
        # And how many it needs for the bound variables that are not real.
        self.unreal: int = unreal - 1 if op == "lam" and unreal else unreal
        # One bit for each variable in it, so that substitution can pass by what it cannot change.
        self.mask: int = mask

    def __reduce__(self) -> tuple[Callable[..., Term], tuple[Term, ...]]:
        """A copy is the term itself: the kernel takes two objects to be two different terms."""
        return partial(make, self.op, data=self.data), self.args


def _type(op: str, args: tuple[Term, ...], data: Any) -> Type:
    types = tuple([arg.type for arg in args])
    fits = op in _SIGNATURES and types == _SIGNATURES[op][0]
    if fits and (len(args) < 3 or op == "root" or args[2].op == "lam"):
        return _SIGNATURES[op][1]
    match op, types:
        case "num", () if isinstance(data, int | Fraction):
            return REAL
        case "var" | "bound", ():
            return data[1]  # type: ignore[no-any-return]
        case "app", ((expected, result), given) if expected == given:
            return result
        case "and" | "or", _ if all(each == BOOL for each in types):
            return BOOL
        case "eq" | "ne", (left, right) if left == right and left in (REAL, INDIVIDUAL):
            return BOOL
        case "if", ("bool", left, right) if left == right and isinstance(left, str):
            return left
        case "lam", (body,):
            if data != REAL or args[0].unreal:
                _require_bound_type(args[0], data)
            return _function_type(data, body)
        case "forall" | "exists", ((_, "bool"),) if args[0].op in ("lam", "fun"):
            return BOOL
        case "fun", (argument, result) if args[0].op == "declare":
            return _function_type(argument, result)
        case "arrow", (argument, result) if argument in (REAL, INDIVIDUAL):
            return _function_type(argument, result)
        case "declare", (left, right) if left == right and args[0].op == "var":
            return left
        case "is", (left, right) if left == right:
            return BOOL
        case "defined", (str(),):
            return BOOL
        case "definition", (*_, result) if all(each.op == "declare" for each in args[:-1]):
            return result
        case "call", (result, *given) if args[0].op == "definition":
            if given == [parameter.type for parameter in args[0].args[:-1]]:
                return result
        case "recursive", ("real", "real", "real"):  # a definition's count, base and step
            return REAL
        case "again", ("real", *_) if args[0].op == "var":  # a definition's name, and arguments
            return REAL
        case "recursion", ("real", *others, base, step) if all(each == REAL for each in others):
            table: Type = REAL
            for _ in others:
                table = _function_type(REAL, table)
            if base == table and step == (REAL, (table, table)):
                return REAL
        case "sort", ("bool",) if args[0].op == "definition" and len(args[0].args) == 2:
            return args[0].args[0].type
        case "fix", _ if all(each.op == "declare" for each in args):
            return BOOL
        case "statement", ("bool", "bool", "bool") if (args[0].op, args[1].op) == ("fix", "and"):
            return BOOL
    raise Rejected(f"{op!a} is no operator, or does not take such arguments")


def _function_type(argument: Type, result: Type) -> Type:
    rest = result
    for _ in range(MAX_ARITY):
        if isinstance(rest, str):
            return (argument, result)
        rest = rest[1]
    raise TooLarge(f"a function has more than {MAX_ARITY} arguments")


def _require_bound_type(body: Term, expected: Type) -> None:
    """Every use of the variable that a new `lam` binds has the type that the `lam` gives it."""
    pending, seen = [(body, 0)], set()
    while pending:
        term, index = item = pending.pop()
        if term.loose > index and item not in seen:
            seen.add(item)
            spend(1 + len(term.args) // 8)
            if term.op == "bound" and term.data[0] == index:
                require(term.type == expected, "a bound variable is used at another type")
            inner = index + (term.op == "lam")
            pending += [(arg, inner) for arg in term.args if arg.loose > inner]


_Parts: TypeAlias = tuple[str, tuple[Term, ...], Any]

# Every term is in one of these. Weak references are slow, so the latest are simply kept.
_MAX_RECENT = 200_000
_recent: dict[_Parts, Term] = {}
_older: WeakValueDictionary[_Parts, Term] = WeakValueDictionary()
_lock = threading.Lock()


def make(op: str, *args: Term, data: Any = None) -> Term:
    """The one term with these parts. `-2` and `1/2` become numerals, and a redex is reduced."""
    key = (op, args, data)
    term = _recent.get(key)
    if term is not None:
        return term
    spend(8 + len(args))
    term = Term(op, args, data)
    if op == "app" and args[0].op == "lam":
        return _instantiate(args[0].args[0], args[1])
    if op == "neg" and args[0].op == "num":
        return num(-args[0].data)
    if op == "div" and args[0].op == args[1].op == "num" and args[1].data:
        spend(words(args[0].data) * words(args[1].data))
        return num(Fraction(args[0].data, args[1].data))
    with _lock:
        if len(_recent) >= _MAX_RECENT:
            _older.update(_recent)
            _recent.clear()
        return _recent.setdefault(key, _older.get(key, term))


def bits(number: Number) -> int:
    size = (abs(number.numerator) | number.denominator).bit_length()
    if size > MAX_BITS:
        raise TooLarge("a number has more digits than the kernel's limit")
    return size


def words(number: Number) -> int:
    """Its length in units of work. Dividing or printing costs a product of two such lengths."""
    return bits(number) >> 9


def num(value: Number) -> Term:
    spend(bits(value) >> 6)
    return make("num", data=value.numerator if value.denominator == 1 else value)


def var(name: str, type_: Type = REAL) -> Term:
    return make("var", data=(name, type_))


ZERO, ONE, TRUE, FALSE = num(0), num(1), make("and"), make("or")


@lru_cache(maxsize=16384)
def apply(function: Term, *args: Term) -> Term:
    for arg in args:
        function = make("app", function, arg)
    return function


def conjunction(parts: Iterable[Term]) -> Term:
    """The `and` of the parts, without repeats or `true`."""
    kept = dict.fromkeys(parts)
    kept.pop(TRUE, None)
    return next(iter(kept), TRUE) if len(kept) <= 1 else make("and", *kept)


def implication(premise: Term, conclusion: Term) -> Term:
    trivial = premise is TRUE or conclusion is TRUE
    return conclusion if trivial else make("implies", premise, conclusion)


_Visit: TypeAlias = Callable[[Term, int], Term | None]


def transform(term: Term, visit: _Visit) -> Term:
    """Rebuild a term. `visit` gets each subterm and the number of `lam`s above it, and gives
    its replacement, or None to go inside it."""
    return visit(term, 0) or _rebuild(term, 0, visit, {})


def _rebuild(term: Term, level: int, visit: _Visit, done: dict[tuple[Term, int], Term]) -> Term:
    spend(1 + len(term.args) // 8)
    inner, args = level + (term.op == "lam"), []
    for arg in term.args:
        key = arg, inner
        result = done.get(key) or visit(arg, inner) or _rebuild(arg, inner, visit, done)
        done[key] = result
        args.append(result)
    return make(term.op, *args, data=term.data)


def _shift(term: Term, by: int) -> Term:
    def visit(part: Term, level: int) -> Term | None:
        if part.loose <= level:
            return part
        return make("bound", data=(part.data[0] + by, part.type)) if part.op == "bound" else None

    return transform(term, visit) if by and term.loose else term


@lru_cache(maxsize=16384)  # its calls nest only as deep as types do
def _instantiate(body: Term, value: Term) -> Term:
    def visit(part: Term, level: int) -> Term | None:
        if part.loose <= level:
            return part
        if part.op != "bound":
            return None
        index = part.data[0]
        return (
            _shift(value, level) if index == level else make("bound", data=(index - 1, part.type))
        )

    unchanged = value.op == "bound" and value.data[0] == 0 and body.loose <= 1
    return body if unchanged else transform(body, visit)


@lru_cache(maxsize=8192)
def lam(variable: Term, body: Term) -> Term:
    """The function that takes `variable` to `body`, which has no loose index."""

    def visit(part: Term, level: int) -> Term | None:
        if part is variable:
            return make("bound", data=(level, variable.type))
        return None if part.mask & variable.mask else part

    return make("lam", transform(body, visit), data=variable.type)


def before(count: Term, base: Term, step: Term) -> Term:
    """The recursion at `count - 1`, as a function of its other arguments. No index is loose."""
    arity, rest = 0, base.type
    while not isinstance(rest, str):
        arity, rest = arity + 1, rest[1]
    others = [make("bound", data=(index, REAL)) for index in reversed(range(arity))]
    function = make("recursion", make("sub", count, ONE), *others, base, step)
    for _ in others:
        function = make("lam", function, data=REAL)
    return function


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace variables in a core term, all at once, by terms with no loose index."""
    mask = 0
    for variable, value in values.items():
        require(variable.type == value.type, f"the value for {variable.data[0]} has another type")
        mask |= 0 if value is variable else variable.mask
    return transform(term, lambda part, _: values.get(part) if part.mask & mask else part)


def subterms(*roots: Term) -> list[Term]:
    """Each distinct subterm, after its arguments."""
    found: dict[Term, None] = {}
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        term, ready = pending.pop()
        if ready:
            found[term] = None
        elif term not in found:
            spend(1 + len(term.args) // 8)
            pending.append((term, True))
            pending += [(arg, False) for arg in reversed(term.args)]
    return list(found)


def occurs(variable: Term, *terms: Term) -> bool:
    return variable in subterms(*[term for term in terms if term.mask & variable.mask])

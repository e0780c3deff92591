"""The core terms of a certificate, written as the author would write them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from ..kernel.logic import literal, negate
from ..kernel.meaning import conjuncts
from ..kernel.terms import (
    INDIVIDUAL,
    ONE,
    REAL,
    ZERO,
    Term,
    Type,
    apply,
    conjunction,
    make,
    subterms,
    var,
)
from ..kernel.theorems import plain_sort
from ..terms.named import name_of
from ..terms.recursion import Calls
from .assemble import CoreFacts

_FOLDS = {"sum": "sum_of", "prod": "prod_of", "maximum": "max_of"}
_SHORT = 3  # the depth of a term that is not worth abbreviating
_FLIPPED = {"le": "ge", "lt": "gt"}


def tidy(op: str, *args: Term) -> Term:
    """An operation, without the zeros and ones that differentiation and matching leave."""
    a, b = args[0], args[-1]
    match op:
        case "add" | "sub" if b is ZERO:
            return a
        case "add" | "sub" if a is ZERO:
            return b if op == "add" else tidy("neg", b)
        case "add" | "sub" if b.op == "neg":
            return tidy("sub" if op == "add" else "add", a, b.args[0])
        case "add" | "sub" if b.op == "num" and b.data < 0:
            return tidy("sub" if op == "add" else "add", a, make("neg", b))
        case "sub" if a.op == "add" and a.args[1] is b:
            return a.args[0]
        case "mul" if a.op == "neg":
            return tidy("neg", tidy("mul", a.args[0], b))
        case "le" | "lt" if b is ZERO and a.op in ("sub", "neg"):
            return make(op, *a.args) if a.op == "sub" else make(op, ZERO, *a.args)
        case "le" | "lt" if a is ZERO and b.op in ("sub", "neg"):
            return make(op, *reversed(b.args)) if b.op == "sub" else make(op, *b.args, ZERO)
        case "neg" if a.op == "neg":
            return a.args[0]
        case "mul" if ZERO in args:
            return ZERO
        case "mul" if ONE in args:
            return a if b is ONE else b
        case "mul" if b.op == "num" and b.data == -1:
            return tidy("neg", a)
        case "mul" if b.op == "div" and b.args[0] is ONE:
            return make("div", a, b.args[1])
        case "div" | "pow" if b is ONE:
            return a
    return make(op, *args)


def _parts_outside_binders(roots: Iterable[Term]) -> list[Term]:
    found = dict.fromkeys(roots)
    pending = list(found)
    for term in pending:
        if term.op not in ("fun", "definition", "is"):
            fresh = [arg for arg in dict.fromkeys(term.args) if arg not in found]
            found |= dict.fromkeys(fresh)
            pending += fresh
    return pending


def _range_of(variable: Term, guard: Term) -> Term | None:
    """The sort of which a guard is the meaning."""
    match conjuncts(guard):
        case [whole, low, *high] if (whole.op, whole.args, low.op) == ("whole", (variable,), "le"):
            if low.args[1] is variable and low.args[0] is ZERO and not high:
                return make("nat")
            if len(high) == 1 and high[0].op == "le":
                inside = low.args[1] is high[0].args[0] is variable
                ends = low.args[0], high[0].args[1]
                if inside and variable not in subterms(*ends):
                    return make("range", *ends)
    return None


class Wording:
    """`written` are formulas of the author's, whose spelling is kept wherever they recur.

    So is that of the values of the `lets`, whose names are given to nothing else.
    """

    def __init__(
        self,
        declarations: Sequence[Term],
        written: Sequence[Term],
        lets: Mapping[str, Term] | None = None,
    ) -> None:
        lets = lets or {}
        self._outer = {*map(name_of, declarations), *lets}
        self._taken = set(self._outer)
        self._taken |= {part.data[0] for part in subterms(*written) if part.op == "var"}
        self._spelling: dict[Term, Term] = {}
        self.auxiliary: list[Term] = []  # the variables that the search made up, as they are named
        self._short: dict[Term, Term] = {}  # by the wording that they stand for
        self._calls = Calls(make("fix", *declarations), *written)
        reading = CoreFacts(declarations)
        for named in lets.values():
            if named.type == REAL and (value := reading.meaning(named).value).args:
                self._spelling.setdefault(value, named)
        for part in _parts_outside_binders(written):
            relation = part.op in ("ge", "gt", "le", "lt", "forall", "exists")
            if relation or (part.op in ("call", "app") and isinstance(part.type, str)):
                value = reading.meaning(part).value
                if value.args:
                    self._spelling.setdefault(value if part.type == REAL else literal(value), part)
        self._spelling |= {each.args[0]: each.args[0] for each in declarations}

    def name(self, variable: Term, letters: str, bound: tuple[str, ...] = ()) -> Term:
        """Give a variable that the search made up a name that the author does not use."""
        if variable not in self._spelling:
            name = _unused(_letters(variable.type, letters, "wzst"), {*self._taken, *bound})
            self._taken.add(name)
            self._outer.add(name)
            self._spelling[variable] = var(name, variable.type)
            self.auxiliary.append(self._spelling[variable])
        return self._spelling[variable]

    def function(self, function: Term) -> tuple[Term, Term]:
        """Give a function a name. Returns that, and the equation that defines it."""
        declaration, body = self(function).args
        name = self._spelling[function] = var(_unused("fgh", self._taken), function.type)
        self._taken |= {name.data[0], name.data[0] + "'"}
        self._outer |= {name.data[0], name.data[0] + "'"}
        return name, make("eq", apply(name, declaration.args[0]), body)

    def abbreviate(self, term: Term, name: Term, argument: Term) -> None:
        """From now on, write a term as a named function at an argument."""
        if term.depth > _SHORT:
            worded, short = self(term), apply(name, self(argument))
            self._spelling[term] = self._short[worded] = short

    def __call__(self, term: Term, bound: tuple[str, ...] = ()) -> Term:
        return self._worded(term, bound)  # recursing through `__call__` would overflow C's stack

    def _worded(self, term: Term, bound: tuple[str, ...]) -> Term:
        op, args = term.op, term.args
        if term in self._spelling:
            return self._spelling[term]
        if op == "var":
            return term if term.data[0] in bound else self.name(term, "tsrc", bound)
        if op == "definition":
            return term
        if call := self._calls.call(term):
            return self._worded(call, bound)
        if op == "not" and (inner := negate(args[0])).op != "not":
            return self._worded(inner, bound)
        if op in ("lam", "forall", "exists", "zero", *_FOLDS):
            return self._binder(term, bound)
        parts = [self._worded(arg, bound) for arg in (self._flat(term) if op == "and" else args)]
        if op == "and":
            return conjunction(part for each in parts for part in conjuncts(each))
        worded = tidy(op, *parts) if parts else term
        if worded.op in _FLIPPED and worded.args[0].op == "num" != worded.args[1].op:
            worded = make(_FLIPPED[worded.op], *reversed(worded.args))
        if not bound:
            worded = self._short.get(worded, worded)
            self._spelling[term] = worded
        return worded

    def _flat(self, both: Term) -> list[Term]:
        """The parts of nested conjunctions at once, as joining them at each level is quadratic."""
        parts, pending = [], list(reversed(both.args))
        while pending:
            part = pending.pop()
            if part.op == "and" and part not in self._spelling:
                pending += reversed(part.args)
            else:
                parts.append(part)
        return parts

    def _binder(self, term: Term, bound: tuple[str, ...]) -> Term:
        op, function = term.op, term if term.op == "lam" else term.args[-1]
        whole = op in _FOLDS or any(part.op == "whole" for part in subterms(function))
        letters = _letters(function.data, "ijn" if whole else "xyz", "uvw")
        name = _unused(letters, {*self._outer, *bound})
        variable = var(name, function.data)
        body, sort = apply(function, variable), plain_sort(function.data)
        if op in _FOLDS:
            sort = make("range", *term.args[:2])
        elif (op, body.op) == ("forall", "implies") and (
            found := _range_of(variable, body.args[0])
        ):
            body, sort = body.args[1], found
        if sort.op == "range":
            sort = make("range", *[self(end, bound) for end in sort.args])
        named = make("fun", make("declare", variable, sort), self(body, (*bound, name)))
        if op == "zero":
            return make("root", named, *[self(end, bound) for end in term.args[:2]])
        return named if op == "lam" else make(_FOLDS.get(op, op), named)


def _letters(type_: Type, numbers: str, individuals: str) -> str:
    return numbers if type_ == REAL else individuals if type_ == INDIVIDUAL else "FGH"


def _unused(letters: str, taken: set[str]) -> str:
    names = (letter + "'" * primes for primes in count() for letter in letters)
    return next(name for name in names if name not in taken)

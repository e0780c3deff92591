"""From SymPy expressions to terms. No text passes through SymPy's parser."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..errors import InputError
from ..kernel.limits import Rejected, TooLarge
from ..kernel.meaning import NAME, RESERVED, scope_of
from ..kernel.terms import (
    FALSE,
    INDIVIDUAL,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    Type,
    apply,
    make,
    num,
    var,
)
from ..terms.named import bind, declared, describe, free_variables, mentions, unused_name
from ..terms.nests import nested
from .binders import Binder, Individuals
from .expressions import MAX_NUMERAL_DIGITS
from .notation import Notation
from .spelling import plain_name
from .sympy_calls import call_for
from .to_sympy import BINDERS, FUNCTIONS

_MAX_SHOWN = 100  # parts of an expression
_OPERATORS = {function: op for op, function in (FUNCTIONS | BINDERS).items()}
_GUARDS = (sympy.Or, sympy.Not, sympy.Implies, sympy.Equivalent, sympy.ITE, sympy.Piecewise)
_APPLIED = (sympy.Indexed, AppliedUndef)

# What a symbol may assume, the strongest first.
_ASSUMPTIONS: dict[str, Callable[[Term], Term]] = {
    "zero": lambda x: make("eq", x, ZERO),
    "positive": lambda x: make("gt", x, ZERO),
    "negative": lambda x: make("lt", x, ZERO),
    "nonnegative": lambda x: make("ge", x, ZERO),
    "nonpositive": lambda x: make("le", x, ZERO),
    "nonzero": lambda x: make("ne", x, ZERO),
    "even": lambda x: make("whole", make("div", x, num(2))),
    "odd": lambda x: make("whole", make("div", make("add", x, ONE), num(2))),
    "integer": lambda x: make("whole", x),
    "noninteger": lambda x: make("not", make("whole", x)),
}


def _assumed(symbol: Any, value: Term) -> list[Term]:
    """A symbol's assumptions as formulas. It is an error if they say more than these can."""
    stated = symbol.assumptions0 if isinstance(symbol, sympy.Basic) else symbol.default_assumptions
    given = {key: truth for key, truth in stated.items() if truth is not None}
    try:
        real, kept = sympy.Symbol("x", **given | {"real": given.get("real", True)}), {"real": True}
    except ValueError:
        raise InputError(f"the symbol {symbol} is assumed not to be a real number") from None
    for key in _ASSUMPTIONS:
        if getattr(real, f"is_{key}") and not getattr(sympy.Symbol("x", **kept), f"is_{key}"):
            kept[key] = True
    honoured = sympy.Symbol("x", **kept).assumptions0
    lost = [f"{key}={value}" for key, value in sorted(given.items()) if honoured.get(key) != value]
    if lost:
        raise InputError(
            f"the symbol {symbol} assumes {', '.join(lost)}, which a claim cannot state"
        )
    return [_ASSUMPTIONS[key](value) for key in kept if key != "real"]


def _decimal(number: Any) -> Fraction:
    """The decimal that was typed for a Float, and not its binary neighbour."""
    _, _, exponent, length = number._mpf_
    if abs(exponent) + length > MAX_NUMERAL_DIGITS * 10 // 3:
        raise InputError(f"a Float is past the limit of {MAX_NUMERAL_DIGITS:,} digits")
    # A Float has no bound on its exponent, where Python's would become 0 or infinite.
    native = number._prec == 53 and abs(exponent + length) < 1000
    return Fraction(Decimal(repr(float(number)) if native else str(number)))


def _shown(expression: Any) -> str:
    """An expression for a message, if it is small enough to print."""
    parts = list(islice(sympy.preorder_traversal(expression), _MAX_SHOWN + 1))
    long = any(p.is_Rational and max(abs(p.p), p.q) > 10**100 for p in parts)
    return f"{type(expression).__name__}(...)" if long or parts[_MAX_SHOWN:] else str(expression)


def _parts(expressions: Iterable[Any]) -> Iterator[Any]:
    """Each part once. It goes by identity, as hashing an expression recurses."""
    pending, seen = list(expressions), {}
    while pending:
        if id(each := pending.pop()) not in seen:
            seen[id(each)] = each
            pending += each.args
            yield each


def _head(each: Any) -> tuple[Any, tuple[Any, ...]]:
    """The symbol, family or function that an expression names, and its arguments."""
    if isinstance(each, sympy.Indexed):
        return each.base, each.indices
    return (each.func, each.args) if isinstance(each, AppliedUndef) else (each, ())


def _name(symbol: Any) -> str:
    return plain_name(str(symbol.name).lstrip("\\"))


def _is_name(name: str) -> bool:
    return bool(NAME.fullmatch(name)) and name not in RESERVED


def _is_partial(term: Term) -> bool:
    """Whether it may have no value."""
    return scope_of(make("fix", *declared(free_variables(term)))).meaning(term).defined is not TRUE


class SymPyReader:
    """Puts the symbols that it meets into `variables`, and what they assume into `implied`.

    While `taken` is a list, the range of a `Sum` or `Product` is taken to have whole ends and not
    to run backwards, and those conditions are added to it. Otherwise such a range has the meaning
    that SymPy gives it.
    """

    def __init__(
        self, variables: dict[str, Term], notation: Notation, implied: list[Term], functions: bool
    ) -> None:
        self.variables, self.notation, self.implied = variables, notation, implied
        self.functions = functions  # whether a variable may be a function
        self.taken: list[Term] | None = None
        self._lengths: list[Any] = []  # of the ranges that are taken not to run backwards
        self._individuals: set[Any] = set()  # symbols, and pairs of a function and a position
        self._bound: Mapping[Any, Term] = {}
        self._ranges: tuple[Any, ...] = ()  # the limits of the binders around
        self._guarded = False  # some condition decides whether this part matters
        self._done: dict[int, tuple[Any, Term]] = {}  # keeping a part stops reuse of its id

    def survey(self, expressions: Iterable[Any]) -> None:
        """Work out what stands for an individual, from the quantifiers over `Individuals`."""
        links = []
        for each in _parts(expressions):
            if isinstance(each, Binder) and each.args[1][-1] == Individuals:
                self._individuals.add(each.args[1][0])
            elif isinstance(each, _APPLIED):
                head, arguments = _head(each)
                links += [((head, n), a) for n, a in enumerate(arguments)]
            elif isinstance(each, sympy.Eq | sympy.Ne):
                links.append((_head(each.lhs)[0], each.rhs))
        pairs = [{a, _head(b)[0]} for a, b in links if self._individuals and not b.is_number]
        while found := {e for p in pairs if p & self._individuals for e in p - self._individuals}:
            self._individuals |= found

    def read(self, expression: Any, type_: Type, taken: list[Term] | None = None) -> Term:
        self.taken, self._done = taken, {}
        try:
            term = self._term(expression)
        except TooLarge as error:
            raise InputError(str(error)) from None
        except Rejected:
            kinds = "numbers, individuals" if self._individuals else "numbers"
            raise InputError(f"{_shown(expression)} mixes {kinds} and statements") from None
        if term.type != type_:
            raise InputError(
                f"{describe(type_)} is expected, and {_shown(expression)} is {describe(term.type)}"
            )
        self.notation.written[term] = expression
        return term

    def _term(self, each: Any) -> Term:
        if id(each) not in self._done:
            reader = self
            if isinstance(each, _GUARDS) and not self._guarded:
                reader = self._inner()
                reader._guarded = True
            self._done[id(each)] = each, reader._build(each)
        return self._done[id(each)][1]

    def _inner(self) -> SymPyReader:
        inner = copy(self)
        inner._done = {}
        return inner

    def _build(self, each: Any) -> Term:
        if isinstance(each, (sympy.Symbol, sympy.Idx, *_APPLIED)):
            return self._named(each)
        if each.is_Rational:
            return num(Fraction(each.p, each.q))
        if each.is_Float:
            return num(_decimal(each))
        if each in (sympy.E, sympy.true, sympy.false):
            return make("exp", ONE) if each is sympy.E else TRUE if each else FALSE
        if isinstance(each, sympy.Piecewise):
            nowhere = make("div", ONE, ZERO)
            pieces = [(self._term(test), self._term(value)) for value, test in reversed(each.args)]
            return reduce(
                lambda no, p: p[1] if p[0] is TRUE else make("if", *p, no), pieces, nowhere
            )
        if isinstance(each, sympy.Contains) and each.args[1] == sympy.S.Integers:
            return make("whole", self._term(each.args[0]))
        if each.is_Pow and each.exp == sympy.S.Half:
            return make("sqrt", self._term(each.base))
        if each.is_Mul or each.is_Pow:
            return self._product(sympy.Mul.make_args(each))
        if call := call_for(each, self._term):
            return call
        if each.func not in _OPERATORS:
            raise InputError(f"{_shown(each)} is not a real expression that a claim can hold")
        if (op := _OPERATORS[each.func]) in BINDERS:
            return self._binder(op, each, each.args[1:])
        parts = [self._term(arg) for arg in each.args]
        if op in ("and", "or"):  # SymPy forgets their order, and a guard must come first
            parts.sort(key=_is_partial)
        if op == "iff":
            links = [make(op, parts[0], part) for part in parts[1:]]
            return make("and", *links)
        if op == "log" and len(parts) == 2:
            return make("div", *[make("log", part) for part in parts])
        return nested(op, parts) if op in ("add", "min", "max") else make(op, *parts)

    def _product(self, factors: tuple[Any, ...]) -> Term:
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Integer and factor.exp < 0:
                base = self._term(factor.base)
                below.append(
                    base if factor.exp == -1 else make("pow", base, self._term(-factor.exp))
                )
            elif factor.is_Pow and factor.exp != sympy.S.Half:
                above.append(make("pow", self._term(factor.base), self._term(factor.exp)))
            else:
                above.append(self._term(factor))
        top = nested("mul", above or [ONE])
        return make("div", top, nested("mul", below)) if below else top

    # Names

    def _named(self, each: Any) -> Term:
        head, arguments = _head(each)
        if not isinstance(head, sympy.Symbol | sympy.Idx | sympy.IndexedBase | sympy.FunctionClass):
            raise InputError(f"{_shown(each)} is not a real expression that a claim can hold")
        if arguments and not self.functions:
            raise InputError(f"{_shown(each)} has an unknown function, which only `prove` takes")
        variable = self._bound.get(head) or self._free(head, len(arguments))
        term = variable
        for argument in map(self._term, arguments):
            if isinstance(term.type, str) or term.type[0] != argument.type:
                break
            term = apply(term, argument)
        else:
            if isinstance(term.type, str):
                return term
        raise InputError(
            f"{_shown(each)} does not fit {head.name}, which is {describe(variable.type)}"
        )

    def _type(self, head: Any, arity: int) -> Type:
        keys = [head, *[(head, n) for n in reversed(range(arity))]]
        types: list[Type] = [INDIVIDUAL if key in self._individuals else REAL for key in keys]
        return reduce(lambda result, argument: (argument, result), types)

    def _free(self, head: Any, arity: int) -> Term:
        name, symbols = _name(head), self.notation.symbols
        if not _is_name(name) or head == Individuals:
            raise InputError(f"{head.name!r} cannot be the name of a variable")
        if any(each.data[0] == name for each in self._bound.values()):
            raise InputError(f"{name} names both an index and something else")
        variable = self.variables.setdefault(name, var(name, self._type(head, arity)))
        if name not in symbols:
            symbols[name] = head
            self.implied.extend(self._implied(head, variable))
        if symbols[name] != head:
            raise InputError(f"two different symbols are named {name}")
        return variable

    def _implied(self, head: Any, variable: Term) -> list[Term]:
        """What a symbol says of itself, or a family or function of each of its values."""
        if isinstance(head, sympy.Idx):
            ends = [(op, e) for op, e in [("ge", head.lower), ("le", head.upper)] if e is not None]
            outside = self._inner()
            if head not in self._bound:
                outside._bound, outside._ranges = {}, ()
            bounds = [make(op, variable, outside._term(e)) for op, e in ends if not e.is_infinite]
            return [make("whole", variable), *_assumed(head.label, variable), *bounds]
        value, points = variable, list[Term]()
        while not isinstance(value.type, str):
            points.append(var(unused_name("t", value), value.type[0]))
            value = apply(value, points[-1])
        facts = _assumed(head, value if value.type == REAL else ZERO)
        if facts and value.type != REAL:
            raise InputError(f"{head.name} stands for an individual, and assumes it is a number")
        return [bind("forall", declared(points), each) for each in facts]

    # Binders

    def _binder(self, op: str, whole: Any, limits: tuple[Any, ...]) -> Term:
        """The last limit is the outermost."""
        *others, (symbol, *domain) = limits
        if len(domain) == 2 and not any(end.is_infinite for end in domain):
            sort = make("range", *map(self._term, domain))
        elif op in ("forall", "exists") and domain in ([], [Individuals]):
            uses = [e for e in _parts([whole]) if isinstance(e, sympy.Indexed) and e.base == symbol]
            type_ = self._type(symbol, uses[0].rank) if uses else INDIVIDUAL if domain else REAL
            sort = declared([var("x", type_)])[0].args[1]
        else:
            raise InputError(f"{_shown(whole)} needs a range with two finite ends")
        inner, variable = self._inner(), var(self._bound_name(symbol, whole), sort.type)
        forwards = op not in ("sum_of", "prod_of") or self._runs_forwards(whole, *domain)
        limit = limits[-1] if forwards else (symbol,)  # or else the index may be outside its ends
        inner._bound, inner._ranges = {**self._bound, symbol: variable}, (*self._ranges, limit)
        body = inner._binder(op, whole, tuple(others)) if others else inner._term(whole.args[0])
        if not domain and (facts := inner._implied(symbol, variable)):
            body = make("implies" if op == "forall" else "and", make("and", *facts), body)

        def over(indices: Term) -> Term:
            return bind(op, [make("declare", variable, indices)], body)

        if forwards:
            return over(sort)
        # Karr's convention, which is SymPy's: a range that runs backwards undoes those between.
        low, high = domain
        between = over(make("range", self._term(high + 1), self._term(low - 1)))
        undone = make("neg", between) if op == "sum_of" else make("div", ONE, between)
        if (high - low).is_Integer:
            return undone
        return make("if", make("ge", sort.args[1], self._term(low - 1)), over(sort), undone)

    def _bound_name(self, symbol: Any, whole: Any) -> str:
        """The symbol's own name, unless that could capture something."""
        name = _name(symbol) if _is_name(_name(symbol)) else "i"
        heads = [_head(e)[0] for e in _parts([whole]) if isinstance(e, (sympy.Symbol, *_APPLIED))]
        own = (symbol, getattr(symbol, "label", symbol))
        others = {_name(each) for each in heads if each not in own and hasattr(each, "name")}
        return unused_name(name, *self._bound.values(), taken=others)

    def _runs_forwards(self, whole: Any, low: Any, high: Any) -> bool:
        """Whether a range is known, or is now taken, to end no lower than one below its start."""
        ends = [self._term(low), self._term(high)]
        if any(end.is_number and not end.is_integer for end in (low, high)):
            raise InputError(f"{_shown(whole)} needs whole numbers for the ends of its range")
        free = not any(mentions(end, self._bound.values()) for end in ends)
        taken = self.taken if free else None
        for end in low, high:
            if not end.is_integer and taken is not None:
                shift, rest = end.as_coeff_Add()
                taken.append(make("whole", self._term(rest if shift.is_Integer else end)))
        length = high - low + 1
        known = [length - e for e in (0, *self._lengths)] if free else self._within_ranges(length)
        if any(each.is_nonnegative for each in known):
            return True
        if taken is None or self._guarded or length.is_negative:
            return False
        self._lengths.append(length)
        taken.append(make("ge", ends[1], self._term(low - 1)))
        return True

    def _within_ranges(self, value: Any) -> Iterator[Any]:
        """A value with each index around it measured from its lower end, and from its upper."""
        for side, sign in (0, 1), (1, -1):
            measured = value
            for symbol, *ends in reversed(self._ranges):
                step = sign * sympy.Dummy(nonnegative=True)
                at = ends[side] + step if len(ends) == 2 else sympy.Dummy(real=True)
                measured = measured.xreplace({symbol: at})
            yield measured

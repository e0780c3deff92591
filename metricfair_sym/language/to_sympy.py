"""From terms to SymPy expressions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

import sympy

from ..errors import InputError
from ..kernel.limits import MAX_BITS
from ..kernel.meaning import conjuncts, scope_of
from ..kernel.terms import (
    BOOL,
    FALSE,
    INDIVIDUAL,
    REAL,
    TRUE,
    ZERO,
    Term,
    apply,
    conjunction,
    implication,
    make,
    var,
)
from ..kernel.theorems import plain_sort
from ..terms.named import bind, declared, free_variables, name_of, unfold, unused_name
from ..terms.nests import operands
from .binders import Exists, ForAll, Individuals, Maximum, Minimum
from .sympy_calls import function_for

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": sympy.exp,
    "log": sympy.log,
    "abs": sympy.Abs,
    "tanh": sympy.tanh,
    "sinh": sympy.sinh,
    "cosh": sympy.cosh,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "pow": sympy.Pow,
    "min": sympy.Min,
    "max": sympy.Max,
    "eq": sympy.Eq,
    "ne": sympy.Ne,
    "le": sympy.Le,
    "lt": sympy.Lt,
    "ge": sympy.Ge,
    "gt": sympy.Gt,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "implies": sympy.Implies,
    "if": sympy.ITE,
    "iff": sympy.Equivalent,
}
BINDERS: dict[str, Callable[..., Any]] = {
    "forall": ForAll,
    "exists": Exists,
    "sum_of": sympy.Sum,
    "prod_of": sympy.Product,
    "max_of": Maximum,
    "min_of": Minimum,
}
_CORE_FOLDS = {"sum": "sum_of", "prod": "prod_of", "maximum": "max_of"}
_COMPARISONS = ("eq", "ne", "le", "lt", "ge", "gt", "min", "max")
_MAX_SORTED = 200  # the depth of a maximum or minimum
_MAX_COMPARED = 20  # SymPy takes long to order numbers that are nested deeper


def to_sympy(term: Term, symbols: Mapping[str, object] | None = None) -> Any:
    """A value, as SymPy simplifies it. An individual is a symbol, and a function a Lambda."""
    return SympyWriter(symbols or {}, declared(free_variables(term))).write(term)


def symbol_for(variable: Term) -> Any:
    """What stands for a variable that the user gave no symbol."""
    name = variable.data[0]
    if not isinstance(variable.type, str):
        return sympy.Function(name, real=True)
    return sympy.Symbol(name, real=True)


def membership(value: Term, sort: Term) -> Term:
    """What it says that a value is of a sort."""
    match sort.op:
        case "nat":
            return make("and", make("whole", value), make("ge", value, ZERO))
        case "range":
            bounds = make("le", sort.args[0], value), make("le", value, sort.args[1])
            return make("and", make("whole", value), *bounds)
        case "arrow":
            letter = "i" if sort.args[0].type == REAL else "u"
            point = var(unused_name(letter, value, sort), sort.args[0].type)
            each = membership(apply(value, point), sort.args[1])
            declaration = make("declare", point, sort.args[0])
            return TRUE if each is TRUE else bind("forall", [declaration], each)
        case "sort":
            parameter_sort = sort.args[0].args[0].args[1]
            return conjunction([membership(value, parameter_sort), make("call", *sort.args, value)])
    return TRUE


class SympyWriter:
    """Writes terms over some declared variables, with their definitions unfolded.

    `symbols` gives what stands for a name; for a function, that is anything that can be called or
    indexed. Unless it is to `evaluate`, SymPy simplifies nothing. With `dummies`, each bound
    variable is a `Dummy`, and so captures nothing that those functions mention.
    """

    def __init__(
        self,
        symbols: Mapping[str, Any],
        declarations: Sequence[Term],
        *,
        evaluate: bool = True,
        dummies: bool = False,
    ) -> None:
        self._symbols, self._declarations = symbols, tuple(declarations)
        self._evaluate, self._bound = evaluate, sympy.Dummy if dummies else sympy.Symbol
        self._done: dict[Term, Any] = {}
        self._vast: set[Term] = set()  # these are left as they are written

    def write(self, term: Term) -> Any:
        if term not in self._done:
            self._done[term] = self._build(term)
        return self._done[term]

    def _build(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op == "call" and (function := function_for(args[0])):
            return function(*map(self.write, args[1:]), evaluate=False)
        if op in ("call", "app") and (unfolded := unfold(term)) is not term:
            return self.write(unfolded)
        if not isinstance(term.type, str):
            return self._function(term)
        if term in (TRUE, FALSE):
            return sympy.true if term is TRUE else sympy.false
        match op:
            case "num":
                return sympy.Rational(term.data.numerator, term.data.denominator)
            case "var" | "app":
                return self._named(term)
            case "root" | "zero":
                return _root(term, lambda part: to_sympy(part, self._symbols))
            case "again":
                return self._symbols[args[0].data[0]](*map(self.write, args[1:]))
            case "recursion":
                raise InputError("SymPy has no form for where a recursion has a value")
            case "is":
                return self.write(membership(*args))
            case "defined":
                return self.write(
                    scope_of(make("fix", *self._declarations)).meaning(args[0]).defined
                )
            case _ if op in _CORE_FOLDS:
                return self._binder(_CORE_FOLDS[op], args[2], make("range", *args[:2]))
            case _ if op in BINDERS:
                named = args[0].op == "fun"
                sort = args[0].args[0].args[1] if named else plain_sort(args[0].data)
                return self._binder(op, args[0], sort)
        if not self._evaluate:
            flat = operands(term, op) if op in ("add", "mul") else args
            return _combined(term, [self.write(each) for each in flat], evaluate=False)
        parts = [self.write(each) for each in args]
        if not self._vast.isdisjoint(args) or _is_vast(op, parts) or _is_unordered(op, parts):
            self._vast.add(term)
        return _combined(term, parts, evaluate=term not in self._vast)

    def _named(self, term: Term) -> Any:
        arguments: list[Any] = []
        while term.op == "app":
            term, arguments = unfold(term.args[0]), [self.write(term.args[1]), *arguments]
        head = self._symbols[term.data[0]] if term.data[0] in self._symbols else symbol_for(term)
        if isinstance(head, sympy.IndexedBase):
            return head[tuple(arguments)]
        return head(*arguments) if arguments else head

    def _enter(self, function: Term, sort: Term) -> tuple[SympyWriter, Term, Term]:
        """A writer for the body of a function, its variable under an unused name, and that body."""
        name = name_of(function.args[0]) if function.op == "fun" else "t"
        given = [each for each in self._symbols.values() if isinstance(each, sympy.Basic)]
        taken = {str(symbol) for each in given for symbol in each.free_symbols}
        taken |= {*self._symbols, *map(name_of, self._declarations)}
        variable, inner = var(unused_name(name, function, taken=taken), sort.type), copy(self)
        name = variable.data[0]
        if not isinstance(sort.type, str):  # SymPy cannot bind a function
            symbol = sympy.IndexedBase(name, real=True)
        elif sort.type == INDIVIDUAL and function.type[1] == BOOL:
            symbol = self._bound(name)
        else:
            symbol = self._bound(name, **{"integer" if sort.op == "range" else "real": True})
        inner._symbols, inner._done = {**self._symbols, name: symbol}, {}
        inner._declarations += (make("declare", variable, sort),)
        return inner, variable, unfold(apply(function, variable))

    def _function(self, term: Term) -> Any:
        writer, symbols = self, []
        while not isinstance(term.type, str):
            writer, variable, term = writer._enter(term, plain_sort(term.type[0]))
            symbols.append(writer.write(variable))
        return sympy.Lambda(tuple(symbols), writer.write(term))

    def _binder(self, op: str, function: Term, sort: Term) -> Any:
        inner, variable, body = self._enter(function, sort)
        symbol = inner._symbols[variable.data[0]]
        if sort.op != "range":
            guard = membership(variable, sort)
            body = implication(guard, body) if op == "forall" else conjunction([guard, body])
            limit = (symbol, Individuals) if sort.type == INDIVIDUAL else (symbol,)
            return BINDERS[op](inner.write(body), limit, evaluate=False)
        low, high = map(self.write, sort.args)
        if op not in ("sum_of", "prod_of"):
            return BINDERS[op](inner.write(body), (symbol, low, high), evaluate=self._evaluate)
        if not self._is_nonnegative(high - low + 1):  # SymPy gives a backward range a meaning
            high = sympy.Max(high, low - 1, evaluate=False)
        # The constructor would move a Piecewise outwards, and merge nested limits.
        fold = BINDERS[op](symbol, (symbol, low, high))
        written = sympy.Expr.__new__(fold.func, inner.write(body), *fold.limits)
        written.is_commutative = True
        return written

    def _is_nonnegative(self, value: Any) -> bool:
        """Whether the numbers that the sorts put below the variables show that."""
        facts = scope_of(make("fix", *self._declarations)).hypotheses
        bounds = [e.args for fact in facts for e in conjuncts(fact) if e.op == "le"]
        lowest = sorted(
            [b for b in bounds if (b[0].op, b[1].op) == ("num", "var")], key=lambda b: b[0].data
        )
        above = {
            self.write(x): self.write(low) + sympy.Dummy(nonnegative=True) for low, x in lowest
        }
        return bool(value.doit().xreplace(above).is_nonnegative)


def _combined(term: Term, args: list[Any], *, evaluate: bool) -> Any:
    def negated(value: Any) -> Any:
        return -value if evaluate or value.is_Rational else sympy.Mul(-1, value, evaluate=False)

    match op := term.op:
        case "sub":
            return sympy.Add(args[0], negated(args[1]), evaluate=evaluate)
        case "neg":
            return negated(args[0])
        case "div":
            inverse = sympy.Pow(args[1], -1, evaluate=evaluate)
            return inverse if args[0] == 1 else sympy.Mul(args[0], inverse, evaluate=evaluate)
        case "sqrt":
            return sympy.sqrt(args[0], evaluate=evaluate)
        case "whole":
            return sympy.Contains(args[0], sympy.S.Integers, evaluate=evaluate)
        case "and" | "or" if len(set(args)) == 1:
            return args[0]
        case "if" if term.type != BOOL:
            # Piecewise fails on a comparison of two numbers that has not been worked out.
            test = args[0].replace(lambda e: e.is_Relational and not e.free_symbols, _decided)
            return sympy.Piecewise((args[1], test), (args[2], True), evaluate=evaluate)
        case "min" | "max" if term.depth > _MAX_COMPARED or not all(a.is_number for a in args):
            flat = [a for arg in args for a in (arg.args if arg.func is FUNCTIONS[op] else [arg])]
            if term.depth > _MAX_SORTED:
                return _unsorted(FUNCTIONS[op], flat)
            return FUNCTIONS[op](*flat, evaluate=False)  # ordering symbols is quadratic
    if op not in FUNCTIONS:
        raise InputError(f"SymPy has no form for this use of `{op}`")
    return FUNCTIONS[op](*args, evaluate=evaluate)


def _unsorted(extremum: Any, args: list[Any]) -> Any:
    """SymPy sorts the arguments by a recursion through C, which Python 3.12 cuts short."""
    made = sympy.Expr.__new__(extremum, *dict.fromkeys(args))
    made._argset = frozenset(args)
    return made


def _decided(comparison: Any) -> Any:
    """A comparison of two numbers, worked out. One that has no value counts as false."""
    try:
        return comparison.doit()
    except (TypeError, ValueError):  # from a comparison, and from Min or Max
        return sympy.false


def _is_unordered(op: str, args: list[Any]) -> bool:
    """Whether it compares something that has no value, such as `1/0`, `0/0` or `sqrt(-1)`."""
    return op in _COMPARISONS and any(e is sympy.nan or e.is_extended_real is False for e in args)


def _is_vast(op: str, args: list[Any]) -> bool:
    """Whether SymPy would work out a power with more digits than the kernel would."""
    if op == "exp":  # it takes `exp(n*log(a))` for `a^n`
        powers = [each.as_coeff_Mul() for each in sympy.Add.make_args(args[0])]
        return any(_is_vast("pow", [a.args[0], n]) for n, a in powers if a.func is sympy.log)
    if op != "pow" or not args[1].is_Rational:
        return False
    sizes = [max(abs(each.p), each.q).bit_length() for each in args[0].atoms(sympy.Rational)]
    return bool(abs(args[1]) * max(sizes, default=0) > MAX_BITS)


def _root(term: Term, convert: Callable[[Term], Any]) -> Any:
    if term.op == "zero":
        x = var("x")
        function = bind("fun", [make("declare", x, make(REAL))], apply(term.args[2], x))
        term = make("root", function, *term.args[:2])
    function, low, high = [convert(arg) for arg in term.args]
    (x,), body = function.args
    if body.is_polynomial(x) and sympy.Poly(body, x).domain.is_Numerical:
        return next(r for r in sympy.Poly(body, x).real_roots() if low <= r <= high)
    return _TranscendentalRoot(function, low, high)


class _TranscendentalRoot(sympy.Function):  # type: ignore[misc]
    """A zero of a function between two numbers. `evalf` gives its digits."""

    is_real = is_number = True

    def _eval_evalf(self, precision: int) -> Any:
        (x,), body = self.args[0].args
        digits, steps = precision // 3 + 10, 2 * precision + 200  # each step gains one bit
        return sympy.nsolve(body, x, self.args[1:], solver="bisect", prec=digits, maxsteps=steps)

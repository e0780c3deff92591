"""Between SymPy expressions and terms. No text passes through SymPy's parser."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import Any

import sympy

from ..errors import InputError
from ..kernel.limits import MAX_BITS, Rejected, TooLarge
from ..kernel.meaning import NAME, RESERVED
from ..kernel.terms import FALSE, ONE, REAL, TRUE, ZERO, Term, Type, apply, make, num, var
from ..terms.named import bind, describe, unfold
from ..terms.nests import nested
from .expressions import MAX_NUMERAL_DIGITS
from .spelling import plain_name

_FUNCTIONS: dict[str, Callable[..., Any]] = {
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
    "iff": sympy.Equivalent,
}
_MAX_COMPARED = 20  # SymPy takes long to order numbers that are nested deeper
_MAX_SHOWN = 100  # parts of an expression
_OPERATORS = {function: op for op, function in _FUNCTIONS.items()}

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


def _assumed(symbol: Any, variable: Term) -> list[Term]:
    """A symbol's assumptions as formulas. It is an error if they say more than these can."""
    given = {key: value for key, value in symbol.assumptions0.items() if value is not None}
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
    return [_ASSUMPTIONS[key](variable) for key in kept if key != "real"]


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


def from_sympy(
    expression: Any,
    type_: Type,
    variables: dict[str, Term],
    symbols: dict[str, object],
    implied: list[Term],
) -> Term:
    """The term for an expression. Its symbols go into `variables`, and what they assume into
    `implied`."""

    def symbol(each: Any) -> Term:
        name = plain_name(each.name.lstrip("\\"))
        if not NAME.fullmatch(name) or name in RESERVED:
            raise InputError(f"{each.name!r} cannot be the name of a variable")
        if name not in symbols:
            implied.extend(_assumed(each, var(name)))
        if symbols.setdefault(name, each) != each:
            raise InputError(f"two different symbols are named {name}")
        return variables.setdefault(name, var(name))

    # By identity, as hashing an expression recurses. Keeping it stops its id from being reused.
    done: dict[int, tuple[Any, Term]] = {}

    def convert(each: Any) -> Term:
        if id(each) not in done:
            done[id(each)] = each, build(each)
        return done[id(each)][1]

    def build(each: Any) -> Term:
        if each.is_Symbol:
            return symbol(each)
        if each.is_Rational:
            return num(Fraction(each.p, each.q))
        if each.is_Float:
            return num(_decimal(each))
        if each in (sympy.E, sympy.true, sympy.false):
            return make("exp", ONE) if each is sympy.E else TRUE if each else FALSE
        if isinstance(each, sympy.Piecewise):
            nowhere = make("div", ONE, ZERO)
            pieces = [(convert(test), convert(value)) for value, test in reversed(each.args)]
            return reduce(
                lambda no, p: p[1] if p[0] is TRUE else make("if", *p, no), pieces, nowhere
            )
        if each.is_Pow and each.exp == sympy.S.Half:
            return make("sqrt", convert(each.base))
        if each.is_Mul or each.is_Pow:
            return product(sympy.Mul.make_args(each))
        if each.func not in _OPERATORS:
            raise InputError(f"{_shown(each)} is not a real expression that a claim can hold")
        op, parts = _OPERATORS[each.func], [convert(arg) for arg in each.args]
        if op == "iff":
            return make("and", *[make(op, parts[0], part) for part in parts[1:]])
        if op == "log" and len(parts) == 2:
            return make("div", *[make("log", part) for part in parts])
        return nested(op, parts) if op in ("add", "min", "max") else make(op, *parts)

    def product(factors: tuple[Any, ...]) -> Term:
        above, below = [], []
        for factor in factors:
            if factor.is_Pow and factor.exp.is_Integer and factor.exp < 0:
                base = convert(factor.base)
                below.append(base if factor.exp == -1 else make("pow", base, convert(-factor.exp)))
            elif factor.is_Pow and factor.exp != sympy.S.Half:
                above.append(make("pow", convert(factor.base), convert(factor.exp)))
            else:
                above.append(convert(factor))
        top = nested("mul", above or [ONE])
        return make("div", top, nested("mul", below)) if below else top

    try:
        term = convert(expression)
    except TooLarge as error:
        raise InputError(str(error)) from None
    except Rejected:
        raise InputError(f"{_shown(expression)} mixes numbers and statements") from None
    if term.type != type_:
        raise InputError(
            f"{describe(type_)} is expected, and {_shown(expression)} is {describe(term.type)}"
        )
    return term


def to_sympy(term: Term, symbols: Mapping[str, object] | None = None) -> Any:
    """A term as a SymPy expression. An individual is a symbol, and a function a Lambda."""
    done: dict[Term, Any] = {}
    vast: set[Term] = set()  # these are left as they are written

    def convert(part: Term) -> Any:
        if part not in done:
            done[part] = build(part)
        return done[part]

    def build(part: Term) -> Any:
        op = part.op
        if op == "num":
            return sympy.Rational(part.data.numerator, part.data.denominator)
        if op == "var":
            return (symbols or {}).get(part.data[0], sympy.Symbol(part.data[0], real=True))
        if op == "fun":
            variables: list[Any] = []
            while part.op == "fun":
                variables, part = [*variables, convert(part.args[0].args[0])], part.args[1]
            return sympy.Lambda(tuple(variables), convert(part))
        if op in ("root", "zero"):
            return _root(part, convert)
        if op in ("call", "app") and unfold(part) is not part:
            return convert(unfold(part))
        args = [convert(arg) for arg in part.args]
        if vast.isdisjoint(part.args) and not _is_vast(op, args):
            return combine(part, args)
        vast.add(part)
        with sympy.evaluate(False):
            return combine(part, args)

    def combine(part: Term, args: list[Any]) -> Any:
        match op := part.op:
            case "sub":
                return args[0] - args[1]
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "sqrt":
                return sympy.sqrt(args[0])
            case "if":
                return sympy.Piecewise((args[1], args[0]), (args[2], True))
            case "min" | "max" if part.depth > _MAX_COMPARED or not all(a.is_number for a in args):
                flat = [
                    a for arg in args for a in (arg.args if arg.func is _FUNCTIONS[op] else [arg])
                ]
                return _FUNCTIONS[op](*flat, evaluate=False)  # ordering symbols is quadratic
        if op not in _FUNCTIONS:
            raise InputError(f"SymPy has no form for this use of `{op}`")
        return _FUNCTIONS[op](*args)

    return convert(term)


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

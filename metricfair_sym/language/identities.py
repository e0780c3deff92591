"""The library's definitions as SymPy expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ..errors import InputError
from ..kernel.limits import allowance
from ..kernel.terms import Term, apply, make, var
from ..terms.named import declared, describe, name_of, unused_name
from .definitions import definitions_with
from .expressions import suggestion
from .to_sympy import SympyWriter


def _number(given: Any) -> Any:
    try:
        value = sympy.sympify(given, strict=True)
    except sympy.SympifyError:
        value = None
    if not isinstance(value, sympy.Expr) or isinstance(value, sympy.IndexedBase | sympy.Lambda):
        raise InputError(f"a number or a SymPy expression is expected, and {given!r} is neither")
    return value


def _is_function(given: Any) -> bool:
    if isinstance(given, sympy.Basic):
        return isinstance(given, sympy.IndexedBase | sympy.Lambda)
    return callable(given)


def _at(function: Any, *arguments: Any) -> Any:
    if isinstance(function, sympy.IndexedBase):
        return function[arguments]
    return _number(function(*arguments))


def _arity(term: Term) -> int:
    type_, count = term.type, 0
    while not isinstance(type_, str):
        type_, count = type_[1], count + 1
    return count


def definition(name: str) -> Callable[..., Any]:
    """A definition of the library, as a function that gives its meaning in SymPy.

    A classifier or a metric is a `Function`, an `IndexedBase`, a `Lambda` or a Python function.
    """
    known = definitions_with(name)
    if name not in known:
        raise InputError(f"the library does not define `{name}`{suggestion(str(name), known)}")
    parameters = known[name].args[:-1]

    def unfolded(*arguments: Any) -> Any:
        term = make("call", known[name], *[each.args[0] for each in parameters])
        if len(arguments) not in (len(parameters), len(parameters) + _arity(term)):
            raise InputError(f"`{name}` takes {', '.join(map(name_of, parameters))}")
        declarations = list(parameters)
        while len(declarations) < len(arguments) and not isinstance(term.type, str):
            point = var(unused_name("x", term), term.type[0])
            term, declarations = apply(term, point), [*declarations, *declared([point])]
        symbols: dict[str, Any] = {}
        for declaration, given in zip(declarations, arguments, strict=True):
            if _arity(declaration) and not _is_function(given):
                raise InputError(f"`{name}` needs {describe(declaration.type)}, not {given!r}")
            value = partial(_at, given) if _arity(declaration) else _number(given)
            symbols[name_of(declaration)] = value
        with allowance():
            return SympyWriter(symbols, declarations, dummies=True).write(term)

    return unfolded


def _gate(name: str, given: tuple[Any, ...], k: Any) -> Any:
    anyone = sympy.Dummy()  # each probability is a classifier that treats all individuals alike
    if k is None and len(given) == 2 and _is_function(given[0]) and not _is_limit(given[1]):
        return _gate(name, given[:1], given[-1])
    if len(given) == 1 and _is_function(given[0]) and k is not None:
        index = sympy.Symbol("i", integer=True)
        while _at(given[0], sympy.Dummy()).has(index) or _number(k).has(index):
            index = sympy.Symbol(f"{index}'", integer=True)
        return _over_range(name, _at(given[0], index), index, 1, k)
    if len(given) == 2 and k is None and _is_limit(given[1]):
        each = _at(given[0], given[1][0]) if _is_function(given[0]) else _number(given[0])
        return _over_range(name, each, *given[1])
    if len(given) == 1 and k is not None:
        indices = {
            e
            for part in _number(given[0]).atoms(sympy.Indexed, AppliedUndef)
            for e in _indices(part)
        }
        if len(indices) == 1:
            return _over_range(name, given[0], indices.pop(), 1, k)
    if k is not None or any(map(_is_function, given)):
        raise InputError("a family needs its index and size, as in `(p[i], (i, 1, k))` or `(p, k)`")
    listed = len(given) == 1 and isinstance(given[0], Iterable) and not isinstance(given[0], str)
    values = [_number(each) for each in (given[0] if listed else given)]
    if not values:
        return _over_range(name, anyone, sympy.Dummy(), 1, 0).doit()
    gate = definition(name)
    return reduce(lambda a, b: gate(lambda _: a, lambda _: b, anyone), values)


def _indices(applied: Any) -> list[Any]:
    arguments = applied.indices if isinstance(applied, sympy.Indexed) else applied.args
    return [each for each in arguments if isinstance(each, sympy.Symbol | sympy.Idx)]


def _is_limit(given: Any) -> bool:
    return isinstance(given, tuple | list | sympy.Tuple) and len(given) == 3


def _over_range(name: str, each: Any, index: Any, low: Any, high: Any) -> Any:
    """The library's gate over `1..k`, moved to this index and range."""
    if not isinstance(index, sympy.Symbol | sympy.Idx):
        raise InputError(f"{index!r} cannot be an index")
    member, limit = sympy.Dummy(), (index, _number(low), _number(high))
    general = definition(f"{name}_all")(sympy.Dummy(), lambda i, u: member, sympy.Dummy())
    (product,) = general.atoms(sympy.Product)
    return general.xreplace({product: sympy.Product(product.function.subs(member, each), limit)})


def p_and(*probabilities: Any, k: Any = None) -> Any:
    """The probability that independent draws all accept.

    It takes `(a, b, ...)`, a list, `(p[i], (i, 1, k))`, or `(p, k)` for the first `k` of a family.
    """
    return _gate("AND", probabilities, k)


def p_or(*probabilities: Any, k: Any = None) -> Any:
    """The probability that some of several independent draws accepts. See `p_and`."""
    return _gate("OR", probabilities, k)

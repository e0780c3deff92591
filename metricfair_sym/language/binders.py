"""What a statement can say and SymPy has no class for. Limits are written as for its `Sum`."""
# mypy: disable-error-code="misc"

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction
from sympy.logic.boolalg import Boolean

from ..errors import InputError

_MAX_LISTED = 1_000  # a longer range is not written out


class _Universe(sympy.Symbol):
    """Its own class, so that no symbol of a user's is equal to it."""


Individuals = _Universe("Individuals")


class Binder(sympy.Basic):
    """A body and a limit: `x`, `(i, low, high)` or `(u, Individuals)`.

    It is written out once its variable has finitely many values.
    """

    combine: Callable[..., Any]

    def __new__(cls, body: Any, limit: Any, *outer: Any, evaluate: bool = True) -> Any:
        if outer:
            return cls(cls(body, limit, evaluate=evaluate), *outer, evaluate=evaluate)
        parts = limit if isinstance(limit, tuple | list | sympy.Tuple) else [limit]
        body, limit = sympy.sympify(body, strict=True), sympy.sympify(tuple(parts), strict=True)
        if not 1 <= len(limit) <= 3 or not isinstance(limit[0], BINDABLE):
            raise InputError(f"{limit} is none of `x`, `(i, low, high)` and `(u, Individuals)`")
        values = _listed(*limit[1:]) if evaluate else None
        if values or (values is not None and issubclass(cls, Boolean)):
            return cls.combine(*[body.subs(limit[0], each) for each in values])
        inhabited = len(limit) == 1 and not isinstance(limit[0], sympy.Idx)
        if evaluate and inhabited and body in (sympy.true, sympy.false):
            return body
        return sympy.Basic.__new__(cls, body, limit)

    @property
    def free_symbols(self) -> set[Any]:
        body, (variable, *domain) = self.args
        inside: set[Any] = {each for each in body.free_symbols if not each.has(variable)}
        return inside.difference(variable.free_symbols).union(
            *[each.free_symbols for each in domain]
        )

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, (variable, *domain) = self.args
        if isinstance(new, sympy.Basic) and variable in new.free_symbols:
            fresh = sympy.Dummy(real=True)
            body, variable = body.xreplace({variable: fresh}), fresh
        if not (isinstance(old, sympy.Basic) and old.has(variable)):
            body = body._subs(old, new)
        return self.func(body, (variable, *[each._subs(old, new) for each in domain]))


BINDABLE = (sympy.Symbol, sympy.Idx, sympy.IndexedBase)


def _listed(*domain: Any) -> list[Any] | None:
    if len(domain) == 1 and isinstance(domain[0], sympy.FiniteSet):
        return list(domain[0])
    if len(domain) == 2 and all(each.is_Rational for each in domain):
        low, high = sympy.ceiling(domain[0]), sympy.floor(domain[1])
        return list(range(low, high + 1)) if high - low < _MAX_LISTED else None
    return None


class ForAll(Binder, Boolean):
    """`ForAll(p[i] <= 1, (i, 1, k))`"""

    combine = sympy.And


class Exists(Binder, Boolean):
    """`Exists(C(u) > 0, (u, Individuals))`"""

    combine = sympy.Or


class Maximum(Binder, sympy.Expr):
    """`Maximum(d[i], (i, 1, k))`"""

    combine = sympy.Max
    is_commutative = is_real = True


class Minimum(Binder, sympy.Expr):
    """`Minimum(d[i], (i, 1, k))`"""

    combine = sympy.Min
    is_commutative = is_real = True


class Family(sympy.Expr):
    """The value of an `IndexedBase`: a `Lambda` that is applied with square brackets."""

    is_commutative = True
    is_number = _iterable = False

    def __getitem__(self, index: Any) -> Any:
        return self.args[0](*(index if isinstance(index, tuple | list) else [index]))

    def __iter__(self) -> Iterator[Any]:
        """SymPy looks up a number in the base of an `Indexed` only if that has this method."""
        raise TypeError("a family has an entry at every index, so they cannot be listed")

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return self


class _Arguments:
    """`args`, which is empty for a function that is not applied."""

    def __get__(self, applied: Any, function: Any) -> Any:
        return () if applied is None else applied._args


def replaceable(symbol: Any) -> Any:
    """An equal symbol that `subs` can replace under a `Sum`, which asks a function for `args`."""
    if not isinstance(symbol, UndefinedFunction):
        return symbol
    return UndefinedFunction(symbol.name, __dict__={"args": _Arguments()}, **symbol._kwargs)

"""The definitions that stay calls in SymPy: those that it has itself, and recursions."""
# mypy: disable-error-code="misc"

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import sympy

from ..errors import InputError
from ..kernel.terms import Term, make
from ..terms.evaluate import MAX_RANGE
from .definitions import definitions_with

_COUNTING = {"factorial": sympy.factorial, "binomial": sympy.binomial}


class Recursive(sympy.Function):
    """A function that a `def` gives by recursion. `doit` works it out at a whole count."""

    definition: ClassVar[Term]
    is_real = True

    def doit(self, **hints: Any) -> Any:
        parameters, count = self.definition.args[:-1], self.definition.args[-1].args[0]
        given = [each.doit(**hints) for each in self.args]
        steps = given[[each.args[0] for each in parameters].index(count)]
        if not (steps.is_Integer and 0 <= steps <= MAX_RANGE):
            return self.func(*given)
        return _worked_out(self.func(*given), bool(steps), {})


def _worked_out(call: Any, later: bool, done: dict[Any, Any]) -> Any:
    from .to_sympy import SympyWriter

    if call not in done:
        *parameters, body = call.definition.args
        names = {p.args[0].data[0]: value for p, value in zip(parameters, call.args, strict=True)}
        writer = SympyWriter({**names, call.definition.data: call.func}, parameters, dummies=True)
        value = writer.write(body.args[2 if later else 1])
        more = names[body.args[0].data[0]] > 1
        inner = {each: _worked_out(each, bool(more), done) for each in value.atoms(call.func)}
        done[call] = value.xreplace(inner)
    return done[call]


@cache
def function_for(definition: Term) -> Callable[..., Any] | None:
    """SymPy's function for a definition, or None if its body is to be written out."""
    name = definition.data
    if definition.args[-1].op == "recursive":
        return type(name, (Recursive,), {"definition": definition})
    shipped = name in _COUNTING and definitions_with(name).get(name) is definition
    return _COUNTING[name] if shipped else None


def call_for(expression: Any, read: Callable[[Any], Term]) -> Term | None:
    """The call that an expression stands for, if it stands for one."""
    name = type(expression).__name__
    if isinstance(expression, Recursive):
        definition = expression.definition
    elif expression.func is _COUNTING.get(name):
        definition = definitions_with(name)[name]
    else:
        return None
    if any(isinstance(each, sympy.Lambda) for each in expression.args):
        raise InputError(f"`{name}` takes a function, so state this claim in a proof file")
    return make("call", definition, *map(read, expression.args))

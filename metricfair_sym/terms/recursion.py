"""The parts of a core recursion: `recursion(count, others..., base, step)`."""

from __future__ import annotations

from contextlib import suppress

from ..kernel.limits import Rejected
from ..kernel.meaning import Scope, conjuncts, scope_of
from ..kernel.terms import ONE, REAL, Term, apply, before, make, subterms, transform


def recursion_case(term: Term, *, later: bool) -> Term:
    """What a recursion equals: its step if its count is `later` than 0, and otherwise its base."""
    count, *others, base, step = term.args
    return apply(step, count, before(count, base, step), *others) if later else apply(base, *others)


class Calls:
    """Writes core recursions as calls of the definitions that some written terms use."""

    def __init__(self, declarations: Term, *written: Term) -> None:
        self._calls: dict[tuple[Term, ...], Term] = {}  # by base and step
        self._flags: set[tuple[Term, ...]] = set()  # those that say where a call has a value
        for call in subterms(*written):
            if call.op == "call" and call.args[0].args[-1].op == "recursive":
                closed = [ONE if each.type == REAL else each for each in call.args[1:]]
                with suppress(Rejected):  # it is passed a bound function
                    self._learn(call, scope_of(declarations), make("call", call.args[0], *closed))

    def _learn(self, call: Term, scope: Scope, closed: Term) -> None:
        value, defined = scope.meaning(closed)
        self._calls[value.args[-2:]] = call
        last = conjuncts(defined)[-1:]
        if last and last[0].op == "eq" and last[0].args[0].op == "recursion":
            self._flags.add(key := last[0].args[0].args[-2:])
            self._calls[key] = call

    def call(self, term: Term) -> Term | None:
        """A recursion as a call, or its condition for a value as `defined` of one."""
        asks = term.op == "eq" and term.args[0].op == "recursion" and term.args[1] is ONE
        recursion = term.args[0] if asks else term
        key = recursion.args[-2:]
        if recursion.op != "recursion" or key not in self._calls or asks != (key in self._flags):
            return None
        definition, *written = self._calls[key].args
        counter, others = definition.args[-1].args[0], iter(recursion.args[1:])
        arguments = [
            recursion.args[0]
            if each.args[0] is counter
            else next(others)
            if each.type == REAL
            else w
            for each, w in zip(definition.args, written, strict=False)
        ]
        call = make("call", definition, *map(self.within, arguments))
        return make("defined", call) if asks else call

    def within(self, term: Term) -> Term:
        if not self._calls:
            return term
        return transform(term, lambda part, _: part if part.op == "definition" else self.call(part))

"""The parts of a core recursion: `recursion(count, others..., base, step)`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from ..kernel.limits import Rejected
from ..kernel.meaning import Scope, conjuncts, scope_of
from ..kernel.terms import INDIVIDUAL, ONE, REAL, Term, apply, before, make, subterms, transform
from .memo import memoized
from .named import declared, replace

_MAX_CALLS = 200
_MAX_CHOICES = 64


def recursion_case(term: Term, *, later: bool) -> Term:
    """What a recursion equals: its step if its count is `later` than 0, and otherwise its base."""
    count, *others, base, step = term.args
    return apply(step, count, before(count, base, step), *others) if later else apply(base, *others)


def _recursive_calls(*written: Term) -> Iterator[Term]:
    """Those that are written, and those that the definitions which are called make in turn."""
    pending, seen = [written], set[Term]()
    while pending and len(seen) < _MAX_CALLS:
        for call in subterms(*pending.pop(0)):
            if call.op != "call" or call in seen or not _recurs(call.args[0]):
                continue
            seen.add(call)
            *parameters, body = call.args[0].args
            if body.op == "recursive":
                yield call
            given = zip(parameters, call.args[1:], strict=True)
            pending.append((replace(body, {each.args[0]: value for each, value in given}),))


@memoized(10_000)
def _recurs(definition: Term) -> bool:
    return any(part.op == "recursive" for part in subterms(definition))


class Calls:
    """Writes core recursions as calls of the definitions that some written terms use."""

    def __init__(
        self, declarations: Term, *written: Term, individuals: Sequence[Term] = ()
    ) -> None:
        """With `individuals`, a bound individual that is passed to a call may be any of them."""
        self._calls: dict[tuple[Term, ...], Term] = {}  # by base and step
        self._flags: set[tuple[Term, ...]] = set()  # those that say where a call has a value
        fixed = [each.args[0] for each in declarations.args]
        others = [each for each in individuals if each not in fixed]
        declarations = make(declarations.op, *declarations.args, *declared(others))
        for call in _recursive_calls(*written):
            arguments = [ONE if each.type == REAL else each for each in call.args[1:]]
            bound = [e for e in arguments if e.op == "var" and e.type == INDIVIDUAL]
            bound = [each for each in dict.fromkeys(bound) if each not in fixed]
            for people in islice(product(individuals, repeat=len(bound)), _MAX_CHOICES):
                chosen = dict(zip(bound, people, strict=True))
                closed = replace(make("call", call.args[0], *arguments), chosen)
                with suppress(Rejected):  # it is passed a bound function
                    self._learn(closed, scope_of(declarations))

    def _learn(self, call: Term, scope: Scope) -> None:
        value, defined = scope.meaning(call)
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

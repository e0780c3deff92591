"""Sorts with parameters, such as `dist(n)`, as a sort of the kernel and a guard on its members."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..kernel.meaning import scope_of
from ..kernel.terms import INDIVIDUAL, ONE, REAL, TRUE, ZERO, Term, conjunction, make, subterms, var
from ..terms.named import bind, mentions, replace, unused_name

_MEMBER = "#member"  # no text can name it
_NO_VALUE = make("div", ONE, ZERO)
NEVER = make("not", make("eq", ZERO, ZERO))  # its side condition, which tells a reader nothing


class Sort(NamedTuple):
    """The members of `plain` that meet `condition`."""

    plain: Term
    condition: Term = TRUE

    @property
    def member(self) -> Term:
        """The variable by which `condition` speaks of a member."""
        return var(_MEMBER, self.plain.type)

    def guard(self, value: Term) -> Term:
        """What a value of the plain sort must also meet."""
        return replace(self.condition, {self.member: value})

    def contains(self, value: Term) -> Term:
        """The statement `(value : sort)`."""
        plain, result = make("is", value, self.plain), self.plain
        if self.condition is TRUE:
            return plain
        while result.op == "arrow":
            result = result.args[1]
        strict = all(part.op != "defined" for part in subterms(self.condition))
        if strict and result.op in (REAL, INDIVIDUAL):  # the guard says all that `plain` does
            return self.guard(value)
        return make("and", plain, self.guard(value))


def arrow(domain: Term, result: Sort) -> Sort:
    """The functions whose every value is of the sort `result`."""
    functions = Sort(make("arrow", domain, result.plain))
    if result.condition is TRUE:
        return functions
    point = var(unused_name("i" if domain.type == REAL else "u", result.condition), domain.type)
    each = result.guard(make("app", functions.member, point))
    return Sort(functions.plain, bind("forall", [make("declare", point, domain)], each))


def refinement(definition: Term, arguments: Sequence[Term]) -> Sort:
    """The values of a statement's last parameter at which it has a value and is true."""
    *parameters, last, body = definition.args
    values = {each.args[0]: value for each, value in zip(parameters, arguments, strict=True)}
    sort = Sort(replace(last.args[1], values))
    guards, body = _provisos(body)
    values[last.args[0]] = sort.member
    inherited = [replace(each, values) for each in guards if mentions(each, [last.args[0]])]
    holds = make("call", definition, *arguments, sort.member)
    if scope_of(make("fix", *parameters, last)).meaning(body).defined is TRUE:
        return Sort(sort.plain, conjunction([*inherited, holds]))
    # `defined` would also excuse an argument outside its own sort, so those are checked first.
    fitting = [
        make("is", values[each.args[0]], replace(each.args[1], values)) for each in parameters
    ]
    fitting += [replace(each, values) for each in guards if not mentions(each, [last.args[0]])]
    checked = make("or", conjunction(fitting), make("eq", _NO_VALUE, ZERO))
    return Sort(sort.plain, make("and", checked, *inherited, make("defined", holds), holds))


def provided(guards: Sequence[Term], body: Term) -> Term:
    """`body`, but with no value where a guard fails.

    It is a constant function, applied to a number that has a value only under the guard. So the
    kernel finds the very value of `body`, with one more side condition.
    """
    for guard in reversed(guards):
        if guard is not TRUE:
            ignored = make("declare", var(unused_name("_", body)), make(REAL))
            body = make("app", make("fun", ignored, body), make("if", guard, ZERO, _NO_VALUE))
    return body


def _provisos(term: Term) -> tuple[list[Term], Term]:
    """The guards and the body from which `provided` makes this term."""
    if term.op == "app" and term.args[0].op == "fun" and term.args[1].op == "if":
        guard, body = term.args[1].args[0], term.args[0].args[1]
        if provided([guard], body) is term:
            guards, body = _provisos(body)
            return [guard, *guards], body
    return [], term


def quantified(op: str, declarations: Sequence[Term], guards: Sequence[Term], body: Term) -> Term:
    """`forall` or `exists` over the values that meet their guards.

    Each guard is wrapped in an `and` of one part, which no text reads as. That lets `fix` and
    `take` tell it from a premise that the author wrote.
    """
    for declaration, guard in reversed(list(zip(declarations, guards, strict=True))):
        if guard is not TRUE:
            body = make("implies" if op == "forall" else "and", make("and", guard), body)
        body = bind(op, [declaration], body)
    return body


def alike(first: Term, second: Term) -> bool:
    """Whether two guards differ at most in the names of their indices."""
    if first.op == second.op == "forall":
        (one, body), (other, other_body) = first.args[0].args, second.args[0].args
        point = var(unused_name("#index", body, other_body), one.type)
        return one.args[1] is other.args[1] and alike(
            replace(body, {one.args[0]: point}), replace(other_body, {other.args[0]: point})
        )
    return first is second


def unguarded(body: Term) -> tuple[Term, Term]:
    """The guard that `quantified` put first in the body of a quantifier, and the rest."""
    if body.op in ("implies", "and") and len(body.args) == 2:
        first, rest = body.args
        if first.op == "and" and len(first.args) == 1:
            return first.args[0], rest
    return TRUE, body

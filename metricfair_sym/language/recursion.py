"""A `def` that calls itself: `def f(n : nat, ...) = if n = 0 then ... else ... f(n - 1, ...)`."""

from __future__ import annotations

from ..errors import InputError
from ..kernel.meaning import scope_of
from ..kernel.terms import ONE, REAL, ZERO, Term, make, subterms, transform, var
from .expressions import Expressions
from .refinements import provided
from .source import Node
from .spelling import plain_name


def definition_parts(reader: Expressions, name: str, node: Node) -> tuple[list[Term], Term]:
    """The parameters and the body of a `def`."""
    _, listed, text = node.children
    calls = [
        each
        for each in text.iter_subtrees_topdown()
        if each.data == "call" and plain_name(each.children[0]) == name
    ]
    if not calls or not listed:
        return reader.abbreviation(node)
    inner = reader.inner()
    parameters = inner.binders(listed.children, text, hide=True)
    if name in inner.names:  # a parameter hides it
        return reader.abbreviation(node)
    # While the body is read, its name stands for a definition with the same parameters.
    itself = inner.names[name] = make("definition", *parameters, ZERO, data=name)

    def refusal(place: Node, count: str = "n") -> InputError:
        return reader.source.error(
            place,
            f"`{name}` may call itself only in the form `if {count} = 0 then ... else ...`, where "
            f"`{count}` is a `nat` parameter and the value is a number: each call is after `else`, "
            f"has `{count} - 1` in place of `{count}`, and changes only arguments that are numbers",
        )

    try:
        body = inner.term(text)
    except InputError:
        if text.data == "if_" and inner.term(text.children[1]).type != REAL:
            raise refusal(calls[0]) from None
        raise
    if itself not in subterms(body):  # a bound name hides it
        return reader.abbreviation(node)
    counts = [each.args[0] for each in parameters if each.args[1].op == "nat"]
    tested = [n for n in counts if body.op == "if" and body.args[0] in _zero_tests(n)]
    if not tested or body.type != REAL or itself in subterms(body.args[1]):
        raise refusal(calls[0], *[each.data[0] for each in (tested or counts)[:1]])
    count, variables = tested[0], [each.args[0] for each in parameters]

    def marked(part: Term, _: int) -> Term | None:
        if part.op != "call" or part.args[0] is not itself:
            return part if part.op == "definition" else None
        for variable, argument in zip(variables, part.args[1:], strict=True):
            wanted = make("sub", count, ONE) if variable is count else variable
            if argument is not wanted and (variable is count or variable.type != REAL):
                raise refusal(calls[0], count.data[0])
        return make("again", var(name), *[transform(each, marked) for each in part.args[1:]])

    cases = body.args[1], transform(body.args[2], marked)
    body = make("recursive", count, *[provided(inner.guards(parameters), each) for each in cases])
    call = make("call", make("definition", *parameters, body, data=name), *variables)
    scope_of(make("fix", *parameters)).meaning(call)  # so that the kernel objects here, if at all
    return parameters, body


def _zero_tests(count: Term) -> tuple[Term, Term]:
    return make("eq", count, ZERO), make("eq", ZERO, count)

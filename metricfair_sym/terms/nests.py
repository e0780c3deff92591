"""A nest of one operator, such as `max(max(a, b), c)`, flattened."""

from collections.abc import Iterator

from ..kernel.terms import Term


def operands(term: Term, op: str) -> Iterator[Term]:
    """From left to right, with repeats. A term of another operator is its own only operand."""
    pending = [term]
    while pending:
        each = pending.pop()
        if each.op == op:
            pending += reversed(each.args)
        else:
            yield each

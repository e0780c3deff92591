"""A nest of one operator, such as `max(max(a, b), c)`, built and flattened."""

from collections.abc import Iterable, Iterator
from functools import reduce

from ..kernel.terms import Term, make


def nested(op: str, terms: Iterable[Term]) -> Term:
    """One or more terms, grouped from the left."""
    return reduce(lambda a, b: make(op, a, b), terms)


def operands(term: Term, op: str) -> Iterator[Term]:
    """From left to right, with repeats. A term of another operator is its own only operand."""
    pending = [term]
    while pending:
        each = pending.pop()
        if each.op == op:
            pending += reversed(each.args)
        else:
            yield each

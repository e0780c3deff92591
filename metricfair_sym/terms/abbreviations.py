"""Writing a term with the names that its author gave to its parts by `let`."""

from __future__ import annotations

from collections.abc import Mapping

from ..kernel.terms import Term, make, var
from .named import free_variables, name_of

# Their arguments are binders, sorts or definitions, for which no name can stand.
_BINDING = ("forall", "exists", "sum_of", "prod_of", "max_of", "min_of", "root")
_OPAQUE = ("definition", "sort", "var", "num")


def _usable(bound: str, lets: Mapping[str, Term]) -> dict[str, Term]:
    """The names that keep their meaning where a variable is bound anew."""
    return {
        name: value
        for name, value in lets.items()
        if name != bound and all(each.data[0] != bound for each in free_variables(value))
    }


def abbreviated(term: Term, lets: Mapping[str, Term]) -> Term:
    """For display: each name becomes a variable of that name."""
    done = {value: var(name, value.type) for name, value in lets.items() if value.args}

    def inside(part: Term) -> Term:
        if part.op in _OPAQUE:
            return part
        if part.op == "fun" and len(usable := _usable(name_of(part.args[0]), lets)) < len(lets):
            return make("fun", walk(part.args[0]), abbreviated(part.args[1], usable))
        first = [inside(part.args[0])] if part.op in _BINDING else []
        return make(part.op, *first, *[walk(e) for e in part.args[len(first) :]], data=part.data)

    def walk(part: Term) -> Term:
        if part not in done:
            done[part] = inside(part)
        return done[part]

    return walk(term) if done else term

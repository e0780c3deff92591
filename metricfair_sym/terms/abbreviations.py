"""Writing a term with the names that its author gave to its parts by `let`."""

from __future__ import annotations

from collections.abc import Mapping

from ..kernel.terms import Term, make, var

# Their arguments are binders, sorts or definitions, for which no name can stand.
_BINDING = ("forall", "exists", "sum_of", "prod_of", "max_of", "min_of", "root")
_OPAQUE = ("definition", "sort", "var", "num")


def abbreviated(term: Term, lets: Mapping[str, Term]) -> Term:
    """For display: each name becomes a variable of that name."""
    done = {value: var(name, value.type) for name, value in lets.items() if value.args}

    def inside(part: Term) -> Term:
        if part.op in _OPAQUE:
            return part
        first = [inside(part.args[0])] if part.op in _BINDING else []
        return make(part.op, *first, *[walk(e) for e in part.args[len(first) :]], data=part.data)

    def walk(part: Term) -> Term:
        if part not in done:
            done[part] = inside(part)
        return done[part]

    return walk(term) if done else term

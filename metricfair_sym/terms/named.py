"""Building and rewriting terms with named binders. None of this is trusted."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, lru_cache

from ..kernel.terms import INDIVIDUAL, REAL, Term, Type, make, var
from ..kernel.theorems import plain_sort


def name_of(declaration: Term) -> str:
    return str(declaration.args[0].data[0])


def declared(variables: Iterable[Term]) -> list[Term]:
    """A declaration of each variable, with the whole of its type as its sort."""
    return [make("declare", each, plain_sort(each.type)) for each in variables]


def describe(type_: Type) -> str:
    if isinstance(type_, str):
        return {REAL: "a number", INDIVIDUAL: "an individual"}.get(type_, "a statement")
    arguments = []
    while not isinstance(type_, str):
        arguments.append(describe(type_[0]))
        type_ = type_[1]
    return f"a function of {' and '.join(arguments)}"


@lru_cache(maxsize=100_000)
def variable_names(term: Term) -> frozenset[str]:
    return frozenset(variable.data[0] for variable in free_variables(term))


def free_variables(term: Term) -> dict[Term, None]:
    found: dict[Term, None] = {}
    pending, seen = [(term, frozenset[str]())], set()
    while pending:
        part, bound = item = pending.pop()
        if item in seen or part.op == "definition":
            continue
        seen.add(item)
        if part.op == "var" and part.data[0] not in bound:
            found[part] = None
        elif part.op == "fun":
            declaration, body = part.args
            pending += [(body, bound | {name_of(declaration)}), (declaration.args[1], bound)]
        else:
            pending += [(arg, bound) for arg in reversed(part.args)]
    return found


def mentions(term: Term, variables: Iterable[Term]) -> bool:
    return not variable_names(term).isdisjoint(variable.data[0] for variable in variables)


def unused_name(name: str, *terms: Term, taken: Iterable[str] = ()) -> str:
    used = set(taken).union(*[variable_names(term) for term in terms])
    while name in used:
        name += "'"
    return name


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute for free variables, renaming a bound one that would capture."""
    done: dict[Term, Term] = {}

    def walk(part: Term) -> Term:
        if part.op in ("var", "definition") or not part.args:
            return values.get(part, part)
        if part not in done:
            if part.op == "fun":
                done[part] = _replace_under(part, values)
            else:
                done[part] = make(part.op, *[walk(arg) for arg in part.args])
        return done[part]

    return walk(term)


def renaming(old: Collection[Term], prefix: str, taken: Iterable[str]) -> Callable[[Term], Term]:
    """What puts a prefix on the names of some definitions, wherever a term uses them."""

    @cache
    def renamed(part: Term) -> Term:
        data = unused_name(prefix + part.data, taken=taken) if part in old else part.data
        return make(part.op, *map(renamed, part.args), data=data)

    return renamed


def _replace_under(function: Term, values: Mapping[Term, Term]) -> Term:
    (variable, sort), body = function.args[0].args, function.args[1]
    inner = {old: new for old, new in values.items() if mentions(body, [old])}
    inner.pop(variable, None)
    renamed = variable
    if any(mentions(value, [variable]) for value in inner.values()):
        renamed = var(unused_name(variable.data[0], body, *inner.values()), variable.type)
        inner[variable] = renamed
    return make("fun", make("declare", renamed, replace(sort, values)), replace(body, inner))


def unfold(term: Term) -> Term:
    """Expand the definition or function at the head of a term, for as long as there is one."""
    if term.op == "call" and term.args[0].args[-1].op != "recursive":
        *parameters, body = term.args[0].args
        variables = [parameter.args[0] for parameter in parameters]
        return unfold(replace(body, dict(zip(variables, term.args[1:], strict=True))))
    if term.op == "app" and (function := unfold(term.args[0])).op == "fun":
        return unfold(replace(function.args[1], {function.args[0].args[0]: term.args[1]}))
    return term


def bind(op: str, declarations: Sequence[Term], body: Term) -> Term:
    """Nest `fun`, or an operator that takes one, over each declaration."""
    for declaration in reversed(declarations):
        body = make("fun", declaration, body)
        body = body if op == "fun" else make(op, body)
    return body


def implied_by(premises: Sequence[Term], conclusion: Term) -> Term:
    if not premises:
        return conclusion
    return make(
        "implies", premises[0] if len(premises) == 1 else make("and", *premises), conclusion
    )


def statement(declarations: Iterable[Term], assumptions: Iterable[Term], claim: Term) -> Term:
    return make("statement", make("fix", *declarations), make("and", *assumptions), claim)

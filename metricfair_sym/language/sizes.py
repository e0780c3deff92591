"""The sizes that a call leaves out, as `n` in `tv(p, q)`, from the sorts of its arguments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..kernel.limits import spend
from ..kernel.polynomials import Ring
from ..kernel.printing import show
from ..kernel.terms import REAL, Term, make, var
from ..terms.named import free_variables, mentions, name_of, replace

Sorts = Mapping[Term, Term]  # of the variables in scope

_ARITHMETIC = ("add", "sub", "mul", "neg")


class UnsettledSize(Exception):
    """The arguments give a size no value, or two."""


def sizes_among(parameters: Sequence[Term]) -> list[Term]:
    """The parameters that are numbers, and on which the sort of a later function depends."""
    return [
        each
        for at, each in enumerate(parameters)
        if each.type == REAL
        and any(
            later.args[1].op == "arrow" and mentions(later.args[1], [each.args[0]])
            for later in parameters[at + 1 :]
        )
    ]


def with_sizes(
    parameters: Sequence[Term], given: Sequence[Term], needed: int, sorts: Sorts
) -> list[Term]:
    """Values for the first `needed` parameters, given those of them that are not sizes."""
    sizes = sizes_among(parameters)
    pairs = list(zip([each for each in parameters if each not in sizes], given, strict=False))
    unknowns = [each.args[0] for each in parameters[:needed] if each in sizes]
    ranges = [
        (wanted, found, value)
        for parameter, value in pairs
        for wanted, found in _ranges(parameter.args[1], value, sorts)
        if mentions(wanted, unknowns)
    ]
    settled: dict[Term, tuple[Term, Term]] = {}  # each size's value, and the argument it is from
    for wanted, found, value in ranges:
        for unknown, size in _matches(wanted, found):
            if unknown in unknowns:
                settled.setdefault(unknown, (size, value))
    for unknown in unknowns:
        if unknown not in settled:
            raise UnsettledSize(f"the sorts of the arguments do not settle `{show(unknown)}`")
    values = {unknown: size for unknown, (size, _) in settled.items()}
    values |= {parameter.args[0]: value for parameter, value in pairs}
    for wanted, found, value in ranges:
        expected = replace(wanted, values)
        if not all(map(_same_size, expected.args, found.args)):
            origins = " and ".join(
                f"`{show(source)}` makes `{show(unknown)}` equal to `{show(size)}`"
                for unknown, (size, source) in settled.items()
                if mentions(wanted, [unknown])
            )
            raise UnsettledSize(
                f"the sizes disagree: {origins}, but `{show(value)}` has `{show(found)}` "
                f"in place of `{show(expected)}`"
            )
    return [values[each.args[0]] for each in parameters[:needed]]


def _ranges(sort: Term, value: Term, sorts: Sorts) -> Iterator[tuple[Term, Term]]:
    """Each range in a sort of functions, with a range that the value has in that place."""
    points: list[Term] = []
    while sort.op == "arrow":
        domain, sort = sort.args
        found = list(_domains(value, points, sorts))
        points.append(var(f"#point{len(points)}", domain.type))
        for each in found if domain.op == "range" else []:
            if mentions(each, points):
                raise UnsettledSize(f"the size of `{show(value)}` varies with its arguments")
            yield domain, each
    if points and sort.op == "range" and (result := _sort_of(value, len(points), sorts)):
        yield from [(sort, result)] if result.op == "range" else []


def _sort_of(term: Term, applied: int, sorts: Sorts) -> Term | None:
    """The declared sort of a variable's values, after it has taken so many more arguments."""
    if term.op == "app":
        return _sort_of(term.args[0], applied + 1, sorts)
    sort = sorts.get(term)
    while sort is not None and (applied or sort.op == "sort"):
        if sort.op == "sort":
            sort = sort.args[0].args[0].args[1]
        else:
            sort, applied = sort.args[1], applied - 1
    return sort


def _domains(term: Term, arguments: Sequence[Term], sorts: Sorts) -> Iterator[Term]:
    """The ranges that confine the next argument of a function, once it has taken these."""
    spend(10)
    if term.op == "app":
        yield from _domains(term.args[0], [term.args[1], *arguments], sorts)
    elif term.op == "var":
        sort = _sort_of(term, len(arguments), sorts)
        yield from [sort.args[0]] if sort and sort.args[0].op == "range" else []
    elif term.op == "call":
        yield from _domains_of_call(term, arguments, sorts)
    elif term.op == "fun":
        (variable, domain), body = term.args[0].args, term.args[1]
        if arguments:
            yield from _domains(replace(body, {variable: arguments[0]}), arguments[1:], sorts)
        elif domain.op == "range":
            yield domain
        elif domain.op == REAL:  # as pointwise arithmetic gives
            yield from _domains_at(variable, body, sorts)


def _domains_of_call(call: Term, arguments: Sequence[Term], sorts: Sorts) -> Iterator[Term]:
    """Within a definition, a function has the sort of its parameter, whatever was passed."""
    *parameters, body = call.args[0].args
    inner, values, passed = dict(sorts), dict[Term, Term](), {}
    for parameter, value in zip(parameters, call.args[1:], strict=True):
        if not isinstance(value.type, str):
            stand_in = var(f"#{name_of(parameter)}{len(inner)}", value.type)
            inner[stand_in], passed[stand_in] = replace(parameter.args[1], values), value
            value = stand_in
        values[parameter.args[0]] = value
    for each in _domains(replace(body, values), arguments, inner):
        yield replace(each, passed)


def _domains_at(point: Term, body: Term, sorts: Sorts) -> Iterator[Term]:
    """The ranges of the functions that `body` applies to `point`, whatever its value is."""
    pending, seen = [(body, frozenset[Term]())], set()
    while pending:
        term, bound = item = pending.pop()
        if item in seen or term.op == "definition" or point not in free_variables(term):
            continue
        seen.add(item)
        if term.op == "app" and term.args[1] is point:
            found = _domains(term.args[0], [], sorts)
            yield from (each for each in found if not mentions(each, [point, *bound]))
        if term.op == "fun":
            pending.append((term.args[1], bound | {term.args[0].args[0]}))
        elif term.op != "if" or not mentions(term.args[0], [point]):
            pending += [(part, bound) for part in reversed(term.args)]


def _matches(pattern: Term, term: Term) -> Iterator[tuple[Term, Term]]:
    """Each variable of a pattern, with what stands in its place."""
    if pattern.op == "var":
        yield pattern, term
    elif pattern.op == term.op and pattern.op in ("range", *_ARITHMETIC):
        for parts in zip(pattern.args, term.args, strict=True):
            yield from _matches(*parts)


def _same_size(first: Term, second: Term) -> bool:
    """Whether they are equal as polynomials, as `n + 1` and `1 + n` are."""
    atoms: dict[Term, Term] = {}

    def core(term: Term) -> Term:
        if term.op in _ARITHMETIC:
            return make(term.op, *map(core, term.args))
        return term if term.op == "num" else atoms.setdefault(term, var(f"#{len(atoms)}"))

    return first is second or not Ring().polynomial(core(make("sub", first, second)))

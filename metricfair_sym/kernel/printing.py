"""Terms and statements as text, in the syntax of proof files."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import count, groupby

from .limits import require, spend
from .meaning import scope_of
from .terms import TRUE, ZERO, Number, Term, apply, make, subterms, var, words
from .theorems import plain_sort

_LOOSEST, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = 0, 5, 6, 7, 8, 9, 10, 11

_RELATIONS = {"le": "<=", "lt": "<", "eq": "=", "ne": "!=", "ge": ">=", "gt": ">"}
# Each operator's sign, how tightly it binds, and how tightly its two sides must.
_INFIX = {
    "iff": (" <-> ", 1, 2, 2),
    "implies": (" -> ", 2, 3, 2),
    "or": (" or ", 3, 4, 4),
    "and": (" and ", 4, 5, 5),
    **{op: (f" {sign} ", _COMPARISON, _SUM, _SUM) for op, sign in _RELATIONS.items()},
    "add": (" + ", _SUM, _SUM, _PRODUCT),
    "sub": (" - ", _SUM, _SUM, _PRODUCT),
    "mul": ("*", _PRODUCT, _PRODUCT, _POWER),
    "div": ("/", _PRODUCT, _PRODUCT, _POWER),
    "pow": ("^", _POWER, _ATOM, _POWER),
}
_FOLDS = {"sum": "sum_of", "prod": "prod_of", "maximum": "max_of"}


def numeral(value: Number) -> str:
    """By way of Decimal, which has no limit on digits."""
    spend(words(value) ** 2)
    top = f"{Decimal(value.numerator):f}"
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator):f}"


def show(term: Term, tightness: int = _LOOSEST) -> str:
    text, binds = _spell(term)
    spend(4 + len(text) // 200)
    return text if binds >= tightness else f"({text})"


def _listed(terms: Sequence[Term]) -> str:
    return ", ".join([show(term) for term in terms])


def _spell(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    match op:
        case "num":
            binds = _PRODUCT if term.data.denominator > 1 else _SIGN if term.data < 0 else _ATOM
            return numeral(term.data), binds
        case "var":
            return term.data[0], _ATOM
        case "and" | "or" if len(args) < 2:
            return _spell(args[0]) if args else ("true" if op == "and" else "false", _ATOM)
        case _ if op in _INFIX:
            sign, binds, left, right = _INFIX[op]
            return sign.join([show(args[0], left), *[show(arg, right) for arg in args[1:]]]), binds
        case "neg":
            return "-" + show(args[0], _POWER), _SIGN
        case "not" if args[0].op == "eq":
            return _spell(make("ne", *args[0].args))
        case "not":
            return "not " + show(args[0], _NOT), _NOT
        case "if":
            return f"if {show(args[0], 1)} then {show(args[1], 1)} else {show(args[2])}", _LOOSEST
        case "app":
            given: list[Term] = []
            while term.op == "app":
                term, given = term.args[0], [term.args[1], *given]
            return f"{show(term, _ATOM)}({_listed(given)})", _ATOM
        case "call":
            return args[0].data + (f"({_listed(args[1:])})" if args[1:] else ""), _ATOM
        case "recursive":
            return _spell(make("if", make("eq", args[0], ZERO), *args[1:]))
        case "again":
            return f"{show(args[0])}({_listed(args[1:])})", _ATOM
        case "is":
            return f"({show(args[0], _SUM)} : {show(args[1])})", _ATOM
        case "real" | "nat" | "individual":
            return op, _ATOM
        case "sort":
            return args[0].data, _ATOM
        case "range":
            return f"{show(args[0], _SUM)}..{show(args[1], _SUM)}", _ATOM
        case "arrow":
            return f"{show(args[0])} -> {show(args[1])}", _ATOM
        case "fun" | "lam" | "forall" | "exists":
            return _binder(term), _LOOSEST
        case "sum_of" | "prod_of" | "max_of" | "min_of":
            declaration, body = args[0].args
            return f"{op[:-3]}({_declared([declaration], ' in ')}: {show(body)})", _ATOM
        case "sum" | "prod" | "maximum":
            return _spell(make(_FOLDS[op], named(args[2], make("range", *args[:2]))))
        case "root" | "zero":
            function, *ends = args if op == "root" else (args[2], *args[:2])
            return f"root({_listed([named(function).args[1], *ends])})", _ATOM
    return f"{op}({_listed(args)})", _ATOM


def _binder(term: Term) -> str:
    """A quantifier or function, with those just inside it that have the same plain sort."""
    op, run = term.op, list[Term]()
    while term.op == op:
        declaration, body = named(
            term.args[0] if op in ("forall", "exists") else term, None, run
        ).args
        sort = declaration.args[1]
        if run and (sort is not run[0].args[1] or sort.op in ("range", "arrow")):
            break
        run, term = [*run, declaration], body
    return f"{'fun' if op == 'lam' else op} {_declared(run, ' in ')}: {show(term)}"


def named(function: Term, sort: Term | None = None, beside: Sequence[Term] = ()) -> Term:
    """A `lam` as a `fun`, under a name that is not in use in it."""
    if function.op == "fun":
        return function
    used = {part.data[0] for part in subterms(function, sort or TRUE, *beside) if part.op == "var"}
    letters = "uvw" if function.data == "individual" else "ijx" if function.data == "real" else "f"
    names = (letter + "'" * primes for primes in count() for letter in letters)
    variable = var(next(name for name in names if name not in used), function.data)
    declaration = make("declare", variable, sort or plain_sort(function.data))
    return make("fun", declaration, apply(function, variable))


def _declared(declarations: Sequence[Term], sign: str) -> str:
    names = " ".join(show(each.args[0]) for each in declarations)
    return names + sign + show(declarations[0].args[1])


def _by_sort(declarations: Sequence[Term]) -> list[str]:
    return [_declared(list(run), " : ") for _, run in groupby(declarations, lambda d: d.args[1])]


def show_statement(statement: Term) -> str:
    declarations, assumptions, claim = statement.args
    lines = [f"fix {each}" for each in _by_sort(declarations.args)]
    lines += [f"assume {show(each)}" for each in assumptions.args]
    return "\n".join([*lines, f"show {show(claim)}"])


def show_definition(definition: Term) -> str:
    parameters = ", ".join(_by_sort(definition.args[:-1]))
    head = f"{definition.data}({parameters})" if parameters else definition.data
    return f"def {head} = {show(definition.args[-1])}"


def conditions(statement: Term) -> list[str]:
    """What is added to a statement's assumptions by taking them to have a value."""
    scope = scope_of(statement.args[0])
    added = [scope.sort_defined(each.args[1]) for each in statement.args[0].args]
    added += [scope.meaning(each).defined for each in statement.args[1].args]
    return [show(each) for each in dict.fromkeys(added) if each is not TRUE]


def definitions(*terms: Term) -> list[Term]:
    """The definitions that these terms use, each after its own. No name may be ambiguous."""
    found = [part for part in subterms(*terms) if part.op == "definition"]
    require(len({each.data for each in found}) == len(found), "two definitions share a name")
    for place in (*terms, *found):
        pending, seen, names = list(place.args), set(), {"var": set[str](), "definition": set()}
        while pending:
            part = pending.pop()
            if part.op in names:
                names[part.op].add(part.data[0] if part.op == "var" else part.data)
            elif part not in seen:
                seen.add(part)
                pending += part.args
        spend(len(seen))
        require(not names["var"] & names["definition"], "a variable has a definition's name")
    return found

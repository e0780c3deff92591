"""From the parse tree of an expression to a term, with its names and sorts checked."""

from __future__ import annotations

import re
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from ..errors import InputError
from ..kernel.limits import Rejected
from ..kernel.meaning import NAME, RESERVED
from ..kernel.terms import (
    BOOL,
    FALSE,
    INDIVIDUAL,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    Type,
    make,
    num,
    var,
)
from ..kernel.theorems import plain_sort
from ..terms.named import bind, describe, mentions, name_of, replace, unused_name
from ..terms.nests import nested
from .calls import Call
from .hints import instead, may_be_factorial, missing_import
from .latex_scope import ReaderScope
from .refinements import Sort, arrow, provided, quantified, refinement
from .sorts import PERSON, Usage, involves_individuals
from .source import Node, Source
from .spelling import plain_name

MAX_NUMERAL_DIGITS = 10_000
MAX_BINDER_DEPTH = 1_000

_UNARY = {name: name for name in ("exp", "log", "sqrt", "abs", "tanh", "sinh", "cosh", "whole")}
_UNARY["ln"] = "log"
_SORTS = ("real", "nat", "individual")
_WORD = re.compile(r"[\w'′’]+")
_THOUSANDS = re.compile(r"(?<=[0-9],)0[0-9][0-9]\b")
ABOUT_INDIVIDUALS = frozenset({INDIVIDUAL, "families", "groups"})
_NEARBY = 100  # characters
_NEUTRAL = {"sum": ZERO, "prod": ONE}  # stands for a term that fails the condition
_GATES = ("AND", "OR")  # these take any number of classifiers, grouped from the left


def suggestion(name: str, known: Iterable[str]) -> str:
    by_case = {each.lower(): each for each in known}
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), by_case, n=1, cutoff=0.75)
    return f"; did you mean `{by_case[close[0]]}`?" if close else ""


def _value_at(function: Term, point: Term) -> Term:
    """A function of a plain sort takes any argument, so it can be applied on the spot."""
    plain = function.op == "fun" and function.args[0].args[1].op in (REAL, INDIVIDUAL)
    if plain:
        return replace(function.args[1], {function.args[0].args[0]: point})
    return make("app", function, point)


def _pointwise(build: Callable[..., Term], operands: Sequence[Term], *avoid: Term) -> Term:
    """An operation on functions acts on their values. A number stands for a constant function."""
    type_ = next((each.type for each in operands if each.type != REAL), REAL)
    if isinstance(type_, str):
        return build(*operands)
    letter = "i" if type_[0] == REAL else "u"
    if letter == "u" and any(mentions(each, [var(letter)]) for each in operands):
        letter = "v"
    point = var(unused_name(letter, *operands, *avoid), type_[0])
    values = [each if each.type == REAL else _value_at(each, point) for each in operands]
    inside = _pointwise(build, values, *avoid)
    return make("fun", make("declare", point, plain_sort(type_[0])), inside)


class Expressions:
    """Reads expressions in a scope. A name stands for a variable, a definition or a `let`.

    With `free` given, a name that is not in scope is a real variable, and is added to it.
    """

    def __init__(
        self,
        source: Source,
        names: ChainMap[str, Term],
        free: dict[str, Term] | None = None,
        sorts: Mapping[Term, Term] | None = None,
    ) -> None:
        self.source, self.names, self.free = source, names, free
        self.sorts = dict(sorts or {})  # of each variable, for the sizes that a call leaves out
        self._guards: dict[Term, Term] = {}

    def inner(self) -> Expressions:
        return Expressions(self.source, self.names.new_child(), self.free, self.sorts)

    def guards(self, declarations: Sequence[Term]) -> list[Term]:
        """For each declaration made here, what a sort with parameters adds to it, or `true`."""
        return [self._guards[each] for each in declarations]

    def lets(self) -> dict[str, Term]:
        """The abbreviations in scope."""
        local = ChainMap(*self.names.maps[:-1])  # the outermost layer has the definitions
        return {name: value for name, value in local.items() if value.op != "var"}

    def name(self, token: Node) -> str:
        """The plain form of a name that is being introduced."""
        name = plain_name(token)
        if name in RESERVED:
            raise self.source.error(token, f"`{name}` is part of the language; choose another name")
        if not NAME.fullmatch(name):
            raise self.source.error(token, "a name has Latin or Greek letters, digits, `_` and `'`")
        return name

    def new_name(self, token: Node) -> str:
        name = self.name(token)
        if name in self.names:
            raise self.source.error(token, f"`{name}` is already defined")
        return name

    def declare(self, token: Node, sort: Term | Sort, *, hide: bool = False) -> Term:
        """Bring a variable into scope. One that hides a name is primed, so nothing is captured."""
        name = self.name(token) if hide else self.new_name(token)
        fresh, sort = name, sort if isinstance(sort, Sort) else Sort(sort)
        if name in self.names or name.endswith("'") or unused_name(name, *sort) != name:
            layers = self.names.maps
            taken = {*self.names, *[t.data[0] for e in layers for t in e.values() if t.op == "var"]}
            if self.free is not None:  # any other name in the text may turn out to be free
                taken |= set(map(plain_name, _WORD.findall(self.source.text))) - {name}
                taken |= set(self.free) - {name}
            fresh = unused_name(name, *sort, taken=taken)
        variable = self.names[name] = var(fresh, sort.plain.type)
        declaration = make("declare", variable, sort.plain)
        self.sorts[variable], self._guards[declaration] = sort.plain, sort.guard(variable)
        return declaration

    def typed(self, node: Node, expected: Type) -> Term:
        return self.checked(node, self.term(node), expected)

    def checked(self, node: Node, term: Term, expected: Type) -> Term:
        if term.type != expected:
            cause = f"{describe(expected)} is expected here, but this is {describe(term.type)}"
            raise self.source.error(node, cause)
        return term

    def formula(self, node: Node) -> Term:
        return self.typed(node, BOOL)

    def term(self, node: Node) -> Term:
        try:
            return self._term(node, node.data, node.children)
        except Rejected as error:
            raise self.source.error(node, str(error)) from None

    def _term(self, node: Node, rule: str, parts: list[Node]) -> Term:
        match rule:
            case "number":
                return self._number(parts[0])
            case "latex":
                return self.term(self.unfolded(node))
            case "name":
                return self._lookup(parts[0])
            case "add" | "sub" | "mul" | "div" | "neg":
                return self._arithmetic(str(rule), parts)
            case "bars" | "radical":
                return self._arithmetic("abs" if rule == "bars" else "sqrt", parts)
            case "pow":
                return self._power(*parts)
            case "raised":
                return self._power(parts[0], self.source.exponent(parts[1]))
            case "and_" | "or_" | "not_" | "implies" | "iff":
                return make(rule.rstrip("_"), *[self.formula(part) for part in parts])
            case "comparison":
                sides = [self.term(part) for part in parts[::2]]
                links = zip(parts[1::2], sides, sides[1:], strict=False)
                chain = [self.compare(*link) for link in links]
                return chain[0] if len(chain) == 1 else make("and", *chain)
            case "if_":
                return self._conditional(*parts)
            case "is_":
                sort = self.sort(parts[1])
                return sort.contains(self.typed(parts[0], sort.plain.type))
            case "forall" | "exists" | "fun":
                inner = self.inner()
                declarations = inner.binders(
                    parts[0].children, parts[1], hide=True, quantified=rule != "fun"
                )
                guards = inner.guards(declarations)
                if rule == "fun":
                    return bind("fun", declarations, provided(guards, inner.term(parts[1])))
                return quantified(str(rule), declarations, guards, inner.formula(parts[1]))
            case "fold":
                return self._fold(*parts)
            case "call":
                return self._call(parts[0], parts[1].children)
        return self._apply(node, self.term(parts[0]), parts[1].children)

    def callee(self, name: str) -> Term | None:
        """What a name means where it is called."""
        return self.names.get(name)

    def unfolded(self, node: Node) -> Node:
        """The tree of a formula in LaTeX, as it reads in this scope. Any other node is itself."""
        if node.data != "latex":
            return node
        return self.source.latex(node.children[0], ReaderScope(self.names, self.sorts, self.callee))

    def _unfold_within(self, body: Node) -> None:
        """Put its tree beside each formula in LaTeX, so that the uses of a name can be seen."""
        for node in list(body.find_data("latex")):
            with suppress(InputError):  # it is reported when the formula is read in its own scope
                node.children[1:] = [self.unfolded(node)]

    def _number(self, token: Node) -> Term:
        text = unicodedata.normalize("NFKC", token).replace("−", "-")
        if (
            len(text) == 3
            and text[0] == "0"
            and _THOUSANDS.match(self.source.text, token.start_pos)
        ):
            raise self.source.error(token, "a comma parts arguments; write a number without one")
        if "⁄" in text:
            return num(Fraction(text.replace("⁄", "/")))
        digits, _, exponent = text.lower().partition("e")
        if len(exponent) > 9 or len(digits) + abs(int(exponent or 0)) > MAX_NUMERAL_DIGITS:
            cause = f"this number is past the limit of {MAX_NUMERAL_DIGITS:,} digits"
            raise self.source.error(token, cause)
        return num(Fraction(Decimal(text)))

    def _lookup(self, token: Node) -> Term:
        name = plain_name(token)
        if name in ("true", "false"):
            return TRUE if name == "true" else FALSE
        if name in _SORTS:
            cause = f"`{name}` is a sort, not a value; a quantifier reads `forall x in {name}: ...`"
            raise self.source.error(token, cause)
        if name in RESERVED:
            raise self.source.error(token, f"`{name}` cannot stand alone here")
        if name not in self.names and self.free is not None:
            return self.free.setdefault(self.name(token), var(name))
        if name not in self.names:
            raise self._unknown(token, "is not declared")
        found = self.names[name]
        return self._define(token, found, []) if found.op == "definition" else found

    def _unknown(self, token: Node, what: str) -> InputError:
        name, known = plain_name(token), [*self.names, *_UNARY, *_SORTS, "min", "max"]
        imported = missing_import(name) if self.free is None else ""  # a claim has no imports
        hint = instead(name) or imported or suggestion(name, known)
        return self.source.error(token, f"`{token}` {what}{hint}")

    def _numeric(self, parts: Sequence[Node]) -> list[Term]:
        """Numbers, or functions of one type whose values are numbers."""
        operands = [self.term(part) for part in parts]
        shape = next((each.type for each in operands if not isinstance(each.type, str)), REAL)
        for part, operand in zip(parts, operands, strict=True):
            result = operand.type
            while not isinstance(result, str):
                result = result[1]
            if result != REAL or operand.type not in (REAL, shape):
                wanted = describe(shape if result == REAL else REAL)
                cause = f"{wanted} is expected here, but this is {describe(operand.type)}"
                raise self.source.error(part, cause)
        return operands

    def _arithmetic(self, op: str, parts: Sequence[Node]) -> Term:
        def build(*values: Term) -> Term:
            many = op in ("min", "max")
            return nested(op, values) if many else make(op, *values)

        return _pointwise(build, self._numeric(parts))

    def _power(self, base: Node, exponent: Node) -> Term:
        """In a file, an `e` that is not declared is Euler's number under a variable exponent."""
        is_e = base.data == "name" and plain_name(base.children[0]) == "e"
        if is_e and self.free is None and "e" not in self.names:
            power = self._arithmetic("exp", [exponent])
            if power.mask:
                return power
        return self._arithmetic("pow", [base, exponent])

    def _require_no_factorial(self, sign: Node, left: Term) -> None:
        before = self.source.text[max(0, sign.start_pos - _NEARBY) : sign.start_pos]
        after = self.source.text[sign.end_pos : sign.end_pos + _NEARBY]
        if may_be_factorial(before, after, constant=not left.mask):
            cause = "this `!=` may be a factorial and `=`; for `≠`, put a space before it"
            raise self.source.error(sign, cause + instead("!"))

    def compare(self, relation: Node, left: Term, right: Term) -> Term:
        op = "eq" if relation.data == "equals" else relation.children[0].type.lower()
        if op == "ne" and relation.children[0] == "!=" and left.type == REAL:
            self._require_no_factorial(relation.children[0], left)
        comparable = (REAL, INDIVIDUAL) if op in ("eq", "ne") else (REAL,)
        if left.type != right.type or left.type not in comparable:
            cause = f"this compares {describe(left.type)} with {describe(right.type)}"
            if left.type == right.type:
                cause += {BOOL: "; use `<->`", INDIVIDUAL: ""}.get(
                    str(left.type), "; compare their values, with `forall`"
                )
            raise self.source.error(relation, cause)
        return make(op, left, right)

    def _conditional(self, test: Node, yes: Node, no: Node) -> Term:
        condition, first, second = self.formula(test), self.term(yes), self.term(no)
        if isinstance(first.type, str) and isinstance(second.type, str):
            if first.type != second.type:
                cause = f"the branches are {describe(first.type)} and {describe(second.type)}"
                raise self.source.error(no, cause + "; `else` reaches to the end, so add brackets")
            return make("if", condition, first, second)
        branches = self._numeric([yes, no])
        return _pointwise(lambda a, b: make("if", condition, a, b), branches, condition)

    def _fold(self, head: Node, ranges: Node, body: Node) -> Term:
        if head not in ("sum", "prod", "max", "min"):
            raise self.source.error(head, "only `sum`, `prod`, `max` and `min` run over a range")
        inner, declarations, conditions = self.inner(), [], []
        for token, sort_node, condition in [each.children for each in ranges.children]:
            if (sort := inner.sort(sort_node)).plain.op != "range" or sort.condition is not TRUE:
                raise self.source.error(sort_node, "a range such as `1..k` is expected")
            if condition and head not in _NEUTRAL:
                cause = f"only `sum` and `prod` take a condition; in `{head}`, say with `if` and "
                raise self.source.error(condition, cause + "`else` what the other terms count as")
            declarations.append(inner.declare(token, sort, hide=True))
            conditions.append(inner.formula(condition) if condition else TRUE)

        def build(item: Term) -> Term:
            for declaration, condition in zip(declarations[::-1], conditions[::-1], strict=True):
                if condition is not TRUE:
                    item = make("if", condition, item, _NEUTRAL[head])
                item = bind(f"{head}_of", [declaration], item)
            return item

        avoid = [part for declaration in declarations for part in declaration.args]
        return _pointwise(build, inner._numeric([body]), *avoid, *conditions)

    def _call(self, head: Node, arguments: list[Node]) -> Term:
        name = plain_name(head)
        if name in (*_UNARY, "defined") and len(arguments) != 1:
            raise self.source.error(head, f"`{name}` takes one argument")
        if name in ("min", "max") and len(arguments) < 2:
            raise self.source.error(head, f"`{name}` takes two or more arguments, or a range")
        if name in ("sum", "prod"):
            raise self.source.error(head, f"`{name}` is written `{name}(i in 1..k: ...)`")
        if name in (*_UNARY, "min", "max"):
            return self._arithmetic(_UNARY.get(name, name), arguments)
        if name == "defined":
            return make("defined", self.term(arguments[0]))
        if name == "root":
            return self._root(head, arguments)
        if name not in self.names:
            if self.free is not None and name in self.free:
                return self._apply(head, self.free[name], arguments)
            raise self._unknown(head, "is not a function in scope")
        found = self.names[name]
        if found.op != "definition":
            return self._apply(head, found, arguments)
        return self._define(head, found, arguments)

    def _define(self, head: Node, definition: Term, arguments: list[Node]) -> Term:
        parameters = definition.args[:-1]
        values, rest = Call(self, head, parameters, arguments).complete(len(parameters))
        result = make("call", definition, *values)
        while rest and definition.data in _GATES and self.term(rest[0]).type == result.type:
            result, rest = make("call", definition, result, self.term(rest[0])), rest[1:]
        return self._apply(head, result, rest)

    def _apply(self, head: Node, function: Term, arguments: list[Node]) -> Term:
        result = function
        for argument in arguments:
            if isinstance(result.type, str):
                cause = f"this is {describe(function.type)}, and takes no such argument"
                hint = "; a product needs `*`" if function.type == REAL else ""
                raise self.source.error(head, cause + hint)
            result = make("app", result, self.typed(argument, result.type[0]))
        return result

    def _root(self, head: Node, arguments: list[Node]) -> Term:
        free: dict[str, Term] = {}
        if len(arguments) == 3:
            body = Expressions(self.source, ChainMap(), free).typed(arguments[0], REAL)
            if len(free) == 1:
                function = bind("fun", [make("declare", *free.values(), make(REAL))], body)
                return make("root", function, *[self.typed(end, REAL) for end in arguments[1:]])
        raise self.source.error(head, "`root` takes an expression in one name, and two ends")

    def sort(self, node: Node) -> Sort:
        first, last, result = node.children
        if last is None:
            sort = self._named_sort(first)
        else:
            sort = Sort(make("range", self.typed(first, REAL), self.typed(last, REAL)))
        if result is None:
            return sort
        if not isinstance(sort.plain.type, str):
            raise self.source.error(first, "only a definition can take a function as its argument")
        if sort.condition is not TRUE:
            cause = "a sort with parameters cannot stand before `->`; use a range or a plain sort"
            raise self.source.error(first, cause)
        return arrow(sort.plain, self.sort(result))

    def _named_sort(self, node: Node) -> Sort:
        if node.data not in ("name", "call"):
            raise self.source.error(node, "a sort is expected, such as `real`, `prob` or `1..k`")
        head, arguments = node.children[0], node.children[1].children if node.data == "call" else []
        name = plain_name(head)
        if name in _SORTS and not arguments:
            return Sort(make(name))
        found = self.names.get(name, TRUE)
        if name in RESERVED and arguments:
            raise self.source.error(node, "a sort is expected, such as `real`, `prob` or `1..k`")
        if found.op != "definition" or len(found.args) < 2 or found.type != BOOL:
            raise self._unknown(head, "is not a sort")
        parameters = found.args[:-1]
        values, rest = Call(self, head, parameters, arguments).complete(len(parameters) - 1)
        if rest:
            names = ", ".join(map(name_of, parameters[:-1]))
            cause = f"as a sort, this is written `{head}{f'({names})' if names else ''}`"
            raise self.source.error(head, cause)
        return refinement(found, values) if values else Sort(make("sort", found))

    def binders(
        self, binders: Sequence[Node], body: Node, *, hide: bool, quantified: bool = False
    ) -> list[Term]:
        """Declare each name. With no sort it is real, unless the body uses it as an individual."""
        if len(self.names.maps) > MAX_BINDER_DEPTH:
            cause = f"quantifiers are nested past the limit of {MAX_BINDER_DEPTH:,}"
            raise self.source.error(body, cause)
        declarations, seen = [], set()
        for at, (names, sort_node) in enumerate(binder.children for binder in binders):
            sort = self.sort(sort_node) if sort_node else None
            individuals = set() if sort else self._individuals(binders[at:], body, quantified)
            for token in names.children:
                if plain_name(token) in seen:
                    raise self.source.error(token, f"`{token}` is named twice")
                seen.add(plain_name(token))
                guess = make(INDIVIDUAL if plain_name(token) in individuals else REAL)
                declarations.append(self.declare(token, sort or guess, hide=hide))
        return declarations

    def _individuals(self, binders: Sequence[Node], body: Node, quantified: bool) -> set[str]:
        """The names of the first of these binders that are individuals, among others."""
        self._unfold_within(body)
        usage = Usage(body, self.names)
        individuals = usage.individuals()
        if not quantified or self.free is not None:  # a parameter's sort is checked at each call
            return individuals
        bound = [t for each in binders if not each.children[1] for t in each.children[0].children]
        unsettled = usage.unsettled(map(plain_name, bound)) - individuals
        for token in binders[0].children[0].children:
            if (name := plain_name(token)) in unsettled and self._is_about_individuals():
                if not PERSON.fullmatch(name):
                    cause = f"`{token}` may be a number or an individual; write `in real` or "
                    raise self.source.error(token, cause + "`in individual` after it")
                individuals.add(name)
        return individuals

    def _is_about_individuals(self) -> bool:
        """Whether the file names them, something about them, or a file of the library on them."""
        words = self.source.words
        named = [self.names[word] for word in words if word in self.names]
        return bool(words & ABOUT_INDIVIDUALS) or any(map(involves_individuals, named))

    def abbreviation(self, node: Node) -> tuple[list[Term], Term]:
        """The parameters and the body of a `def` or a `let`."""
        _, parameters, body = node.children
        inner = self.inner()
        declarations = inner.binders(parameters.children if parameters else [], body, hide=True)
        return declarations, provided(inner.guards(declarations), inner.term(body))

    def let(self, node: Node) -> Term:
        declarations, body = self.abbreviation(node)
        if any(not isinstance(each.type, str) for each in declarations):
            raise self.source.error(node, "only a `def` can take a function as its argument")
        return bind("fun", declarations, body)

"""What a statement says: its sorts, definitions and partial operations, as core formulas.

Core functions are total: `1/0` is some real number of which no rule says anything. Beside the
value of each expression stands the condition under which it *has* a value as written. Where
that condition holds, the value does not depend on any such number.
"""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .calculus import brackets_a_zero
from .limits import Rejected, require, spend
from .terms import (
    BOOL,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    apply,
    before,
    conjunction,
    implication,
    lam,
    make,
    num,
    occurs,
    var,
)

NAME = re.compile(r"[A-Za-z_À-ÖØ-öø-ž][A-Za-z_À-ÖØ-öø-ž0-9']{0,199}")
RESERVED = frozenset(
    "exp log ln sqrt abs min max tanh sinh cosh sum prod root whole defined real nat individual "
    "and or not true false if then else forall exists fun in".split()
)
_STRICT = frozenset(
    "neg exp abs add sub mul min max le lt eq whole not num div log sqrt pow".split()
)
_FOLDS = {"sum_of": "sum", "prod_of": "prod", "max_of": "maximum", "min_of": "maximum"}


class Meaning(NamedTuple):
    """A value, and when there is one. For a function, `defined` may take the same arguments."""

    value: Term
    defined: Term = TRUE


class _Recursion(NamedTuple):
    """What a definition's call of itself must be, and what it stands for."""

    definition: Term
    arguments: Sequence[Term | None]  # None for one that may change
    values: Term  # at the count before, as a function of those that may
    has_value: Term | None  # the same, 1 where there is a value; None if there always is


class Sequent(NamedTuple):
    """A statement in core terms: for all variables, the hypotheses give `defined` and `claim`."""

    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    defined: Term
    claim: Term

    @property
    def conclusion(self) -> Term:
        return conjunction([self.defined, self.claim])


@lru_cache(maxsize=4096)
def sequent(statement: Term) -> Sequent:
    require(statement.op == "statement", "a statement is expected")
    declarations, assumptions, claim = statement.args
    scope = scope_of(declarations)
    hypotheses = list(scope.hypotheses)
    for assumption in assumptions.args:
        hypotheses += reversed(scope.meaning(assumption))
    value, defined = scope.meaning(claim)
    variables = tuple(declaration.args[0] for declaration in declarations.args)
    return Sequent(
        variables, tuple(each for each in hypotheses if each is not TRUE), defined, value
    )


@lru_cache(maxsize=1024)
def scope_of(declarations: Term) -> Scope:
    scope = Scope(ChainMap(), frozenset(), 0)
    for declaration in declarations.args:
        variable, sort = declaration.args
        require(variable.data[0] not in scope.names, f"{variable.data[0]!a} is fixed twice")
        scope.hypotheses += [scope.sort_defined(sort), guard := scope.member(variable, sort)]
        scope.bind(variable.data[0], variable, sort, guard)
    return scope


def require_name(name: str) -> None:
    require(NAME.fullmatch(name) and name not in RESERVED, f"{name!a} cannot be a name")


def conjuncts(formula: Term) -> list[Term]:
    if formula.op != "and":
        return [formula]
    spend(len(formula.args))
    return [part for arg in formula.args for part in conjuncts(arg)]


def _both(condition: Term, defined: Term) -> Term:
    """`condition` and `defined`, at each argument if `defined` takes any."""
    if defined.op == "lam":
        return make("lam", _both(condition, defined.args[0]), data=defined.data)
    return conjunction([condition, defined])


def _for_all(variable: Term, guard: Term, body: Term) -> Term:
    return TRUE if body is TRUE else make("forall", lam(variable, implication(guard, body)))


def _pointwise(variable: Term, defined: Term) -> Term:
    constant = defined.type == BOOL and not occurs(variable, defined)
    return defined if constant else lam(variable, defined)


_calls: dict[object, Meaning] = {}  # the latest; `lru_cache` would recurse through C


class Scope:
    """The names in scope, and what their sorts say of them."""

    def __init__(self, names: ChainMap[str, Meaning], known: frozenset[Term], level: int) -> None:
        self.names, self.known, self.level = names, known, level
        self._lookup = len(names.maps) + len(known) // 256  # the work of a look-up or a copy
        spend(self._lookup)
        self.hypotheses: list[Term] = []
        self._meanings: dict[Term, Meaning] = {}
        self._recursion: _Recursion | None = None  # whose step this is in

    def bind(self, name: str, value: Term, sort: Term, guard: Term) -> None:
        """Let `name` stand for `value`. `guard` is `value : sort`, which the caller assumes."""
        require_name(name)
        meaning = Meaning(value, self._domain(sort))
        self._learn(value, sort, guard)
        self.names[name] = meaning

    def _learn(self, value: Term, sort: Term, guard: Term) -> None:
        facts = conjuncts(guard)
        if sort.op == "range" and self._evident(make("le", ZERO, self.meaning(sort.args[0]).value)):
            facts.append(make("le", ZERO, value))
        if facts:
            spend(len(self.known) // 256)
            self.known = self.known.union(facts)

    def _enter(self, sort: Term) -> tuple[Scope, Term, Term]:
        """An inner scope, a new variable of the sort, and the formula that says it is one."""
        variable = var(f"#{self.level}", sort.type)
        inner = Scope(self.names.new_child(), self.known, self.level + 1)
        inner._recursion = self._recursion
        guard = inner.member(variable, sort)
        inner._learn(variable, sort, guard)
        inner._meanings.clear()
        return inner, variable, guard

    def _open(self, function: Term) -> tuple[Term, Term, Meaning]:
        """The variable of a `fun`, its guard, and its body."""
        require(function.op == "fun", "a named binder is expected")
        named, sort = function.args[0].args
        inner, variable, guard = self._enter(sort)
        inner.bind(named.data[0], variable, sort, inner.member(variable, sort))
        inner._meanings.clear()  # the name may hide another
        return variable, guard, inner.meaning(function.args[1])

    # Sorts

    def member(self, value: Term, sort: Term) -> Term:
        match sort.op:
            case "real" | "individual":
                return TRUE
            case "nat":
                return make("and", make("whole", value), make("le", ZERO, value))
            case "range":
                low, high = [self.meaning(end).value for end in sort.args]
                bounds = make("le", low, value), make("le", value, high)
                return make("and", make("whole", value), *bounds)
            case "arrow":
                inner, variable, guard = self._enter(sort.args[0])
                return _for_all(variable, guard, inner.member(apply(value, variable), sort.args[1]))
            case "sort":
                return conjunction(reversed(self._call(sort.args[0], [Meaning(value)])))
        raise Rejected(f"{sort.op!a} is not a sort")

    def sort_defined(self, sort: Term) -> Term:
        if sort.op == "range":
            return conjunction([self.meaning(end).defined for end in sort.args])
        return conjunction([self.sort_defined(part) for part in sort.args if sort.op == "arrow"])

    def _closed(self) -> Scope:
        """A scope in which no name of this one can be mentioned."""
        return Scope(ChainMap(), self.known, self.level)

    def _domain(self, sort: Term) -> Term:
        """The arguments at which a function of this sort has a value."""
        if sort.op == "sort":
            return self._closed()._domain(sort.args[0].args[0].args[1])
        if sort.op != "arrow":
            return TRUE
        inner, variable, guard = self._enter(sort.args[0])
        return _pointwise(variable, _both(guard, inner._domain(sort.args[1])))

    def total(self, meaning: Meaning, sort: Term) -> Term:
        """It has a value; for a function, at every argument that the sort promises."""
        if sort.op == "sort":
            return self._closed().total(meaning, sort.args[0].args[0].args[1])
        if sort.op != "arrow":
            return meaning.defined
        inner, variable, guard = self._enter(sort.args[0])
        result = inner._apply(meaning, Meaning(variable))
        return _for_all(variable, guard, inner.total(result, sort.args[1]))

    # Conditions that the sorts alone make true are left out, to keep statements readable.

    def _needs(self, *conditions: Term) -> Term:
        parts = [part for condition in conditions for part in conjuncts(condition)]
        return conjunction([part for part in parts if not self._evident(part)])

    def _evident(self, formula: Term) -> bool:
        spend(1)
        if formula in self.known:
            return True
        op, args = formula.op, formula.args
        if op == "not" and args[0].op == "eq" and all(a.op == "num" for a in args[0].args):
            return args[0].args[0] is not args[0].args[1]
        if op in ("le", "lt") and args[0].op == args[1].op == "num":
            return bool(args[0].data < args[1].data or (op == "le" and args[0] is args[1]))
        if op == "not" and args[0].op == "eq" and args[0].args[1] is ZERO:
            return self._evident(make("lt", ZERO, args[0].args[0]))
        if op == "lt" and args[0] is ZERO:
            return args[1].op == "exp" or make("le", num(1), args[1]) in self.known
        # Not `all` of a generator, which would recurse through C.
        if op == "le" and args[0] is ZERO and args[1].op in ("add", "mul"):
            return False not in [self._evident(make("le", ZERO, part)) for part in args[1].args]
        if op == "whole" and args[0].op in ("add", "sub", "mul", "neg"):
            return False not in [self._evident(make("whole", part)) for part in args[0].args]
        return op == "whole" and args[0].op == "num" and args[0].data.denominator == 1

    # Expressions

    def meaning(self, term: Term) -> Meaning:
        if term not in self._meanings:
            spend(3 + self._lookup)
            self._meanings[term] = self._read(term)
        return self._meanings[term]

    def _read(self, term: Term) -> Meaning:
        op, args = term.op, term.args
        match op:
            case "var":
                found = self.names.get(term.data[0])
                if found is None or found.value.type != term.type:
                    raise Rejected(f"{term.data[0]!a} is not declared")
                return found
            case "call":
                return self._call(args[0], [self.meaning(arg) for arg in args[1:]])
            case "again":
                return self._again(args[0].data[0], [self.meaning(arg) for arg in args[1:]])
            case "is":
                subject, sort = self.meaning(args[0]), args[1]
                defined = conjunction([self.sort_defined(sort), self.total(subject, sort)])
                return Meaning(self.member(subject.value, sort), defined)
            case "root":
                return self._root(args[0], args[1:])
            case "fun" | "forall" | "exists":
                return self._binder(op, term if op == "fun" else args[0])
            case _ if op in _FOLDS:
                return self._fold(op, args[0])
        parts = [self.meaning(arg) for arg in args]
        if op == "app":
            return self._apply(*parts)
        if op in ("and", "or", "implies", "if"):
            return _guarded(op, parts)
        if op == "defined":
            return Meaning(parts[0].defined)
        values = [part.value for part in parts]
        value = make(op, *values, data=term.data) if op in _STRICT else _spelled_out(op, values)
        condition = self._needs(self._condition(op, values))
        return Meaning(value, conjunction([*[part.defined for part in parts], condition]))

    def _condition(self, op: str, values: list[Term]) -> Term:
        """When this operation has a value, given that its arguments do."""
        match op, values:
            case "div", [_, divisor]:
                return make("not", make("eq", divisor, ZERO))
            case "log", [x]:
                return make("lt", ZERO, x)
            case "sqrt", [x]:
                return make("le", ZERO, x)
            case "pow", [x, y]:
                positive, negative = make("lt", ZERO, x), make("lt", x, ZERO)
                whole, nonnegative, zero = (
                    make("whole", y),
                    make("le", ZERO, y),
                    make("eq", x, ZERO),
                )
                if self._evident(positive) or self._needs(whole, nonnegative) is TRUE:
                    return TRUE
                if y.op == "num" and y.data.denominator == 1:
                    return make("not", zero)
                if y.op == "num":
                    return make("le", ZERO, x) if y.data > 0 else positive
                return make(
                    "or", positive, make("and", zero, nonnegative), make("and", negative, whole)
                )
        return TRUE

    def _apply(self, function: Meaning, argument: Meaning) -> Meaning:
        require(isinstance(argument.value.type, str), "only a definition takes a function")
        defined = function.defined
        if defined.type != BOOL:
            defined = apply(defined, argument.value)
        defined = _both(argument.defined, defined)
        value = apply(function.value, argument.value)
        return Meaning(value, self._needs(defined) if defined.type == BOOL else defined)

    def _call(self, definition: Term, arguments: Sequence[Meaning]) -> Meaning:
        """A definition's body at these arguments, each of which must be of its parameter's sort."""
        key = definition, self.known, self.level, *arguments  # all that it depends on
        if found := _calls.get(key):
            return found
        inner, fits = self._parameters(definition, arguments)
        body = definition.args[-1]
        if body.op == "recursive":
            value, defined = self._recursive(definition, [each.value for each in arguments])
        else:
            value, defined = inner.meaning(body)
        if len(_calls) >= 4096:
            _calls.clear()
        _calls[key] = found = Meaning(value, _both(fits, defined))
        return found

    def _parameters(self, definition: Term, arguments: Sequence[Meaning]) -> tuple[Scope, Term]:
        """The scope of a definition's body, and that the arguments are of their sorts."""
        require_name(definition.data)
        inner, conditions = self._closed(), []
        for parameter, argument in zip(definition.args[:-1], arguments, strict=True):
            name, sort = parameter.args[0].data[0], parameter.args[1]
            require(name not in inner.names, f"{name!a} is a parameter twice")
            total, guard = inner.total(argument, sort), inner.member(argument.value, sort)
            conditions.append(inner._needs(inner.sort_defined(sort), total, guard))
            inner.bind(name, argument.value, sort, guard)
        return inner, conjunction(conditions)

    def _recursive(self, definition: Term, given: Sequence[Term]) -> Meaning:
        """A recursion for the value. Unless it evidently has one, a second that is 1 where it has.

        Each call checks its arguments' sorts, so the base and the step take those as known.
        """
        counter, base, step = definition.args[-1].args
        sorts = {each.args[0]: each.args[1] for each in definition.args[:-1]}
        require(sorts.get(counter) is make("nat"), "a recursion is on a parameter of sort `nat`")
        at = list(sorts).index(counter)
        scope, count, _ = self._closed()._enter(make("real"))
        others, table = dict[int, Term](), make("real")
        for position in [n for n, each in enumerate(given) if each.type == REAL and n != at]:
            scope, others[position], _ = scope._enter(make("real"))
            table = make("arrow", make("real"), table)
        scope, values, _ = scope._enter(table)
        scope, has_value, _ = scope._enter(table)

        def read(body: Term, reached: Term, call: _Recursion | None) -> Meaning:
            placed = dict(enumerate(given)) | others | {at: reached}
            inner, fits = scope._parameters(definition, list(map(Meaning, placed.values())))
            inner._recursion = call
            value, defined = inner.meaning(body)
            return Meaning(value, implication(fits, defined))

        def tabled(body: Term, *leading: Term) -> Term:
            for variable in reversed([*leading, *others.values()]):
                body = lam(variable, body)
            return body

        first, less = read(base, ZERO, None), make("sub", count, ONE)
        counted = make("le", ONE, count), make("le", ZERO, count), make("le", ZERO, less)
        scope.known |= {make("whole", count), *counted}
        fixed = [less if n == at else None if n in others else v for n, v in enumerate(given)]
        later = read(step, count, _Recursion(definition, fixed, values, None))
        total, defined = first.defined is TRUE and later.defined is TRUE, TRUE
        if not total:
            later = read(step, count, _Recursion(definition, fixed, values, has_value))
        require(not occurs(has_value, later.value), "a recursion asks whether it has a value")
        point = given[at], *[given[position] for position in others]
        cases = tabled(first.value), tabled(later.value, count, values)
        if not total:
            needs = apply(lam(values, later.defined), before(count, *cases))
            start, carry = [make("if", each, ONE, ZERO) for each in (first.defined, needs)]
            flag = make("recursion", *point, tabled(start), tabled(carry, count, has_value))
            defined = make("eq", flag, ONE)
        return Meaning(make("recursion", *point, *cases), defined)

    def _again(self, name: str, arguments: Sequence[Meaning]) -> Meaning:
        """A definition's call of itself."""
        if self._recursion is None or self._recursion.definition.data != name or name in self.names:
            raise Rejected("a definition calls itself only in its step, and by its own name")
        definition, fixed, values, has_value = self._recursion
        types = [each.type for each in definition.args[:-1]]
        require([each.value.type for each in arguments] == types, "a call has other arguments")
        pairs = list(zip([each.value for each in arguments], fixed, strict=True))
        kept = all(wanted in (None, value) for value, wanted in pairs)
        require(kept, "a recursive call takes 1 from the count, and changes only numbers")
        others = [value for value, wanted in pairs if wanted is None]
        defined = make("eq", apply(has_value, *others), ONE) if has_value else TRUE
        fits = self._parameters(definition, arguments)[1]
        return Meaning(apply(values, *others), conjunction([fits, defined]))

    def _binder(self, op: str, function: Term) -> Meaning:
        variable, guard, body = self._open(function)
        sort_defined = self.sort_defined(function.args[0].args[1])
        if op == "fun":
            defined = _both(conjunction([sort_defined, guard]), body.defined)
            return Meaning(lam(variable, body.value), _pointwise(variable, defined))
        if op == "forall":
            inside = implication(guard, body.value)
        else:
            inside = conjunction([guard, body.value])
        defined = conjunction([sort_defined, _for_all(variable, guard, body.defined)])
        return Meaning(make(op, lam(variable, inside)), defined)

    def _fold(self, op: str, function: Term) -> Meaning:
        variable, guard, body = self._open(function)
        indices = function.args[0].args[1]
        require(indices.op == "range", "a sum, product, maximum or minimum needs a range")
        low, high = [self.meaning(end).value for end in indices.args]
        not_empty = make("le", low, high) if op in ("max_of", "min_of") else TRUE
        ends = self._needs(make("whole", low), make("whole", high), not_empty)
        defined = [self.sort_defined(indices), ends, _for_all(variable, guard, body.defined)]
        item = make("neg", body.value) if op == "min_of" else body.value
        value = make(_FOLDS[op], low, high, lam(variable, item))
        return Meaning(make("neg", value) if op == "min_of" else value, conjunction(defined))

    def _root(self, function: Term, ends: Sequence[Term]) -> Meaning:
        variable, guard, body = self._closed()._open(function)
        require(function.args[0].args[1].op == "real", "the variable of a root is real")
        low, high = [self.meaning(end) for end in ends]
        value = make("zero", low.value, high.value, lam(variable, body.value))
        guard = make("and", make("le", low.value, variable), make("le", variable, high.value))
        inside = _for_all(variable, guard, body.defined)
        conditions = [low.defined, high.defined, inside, *brackets_a_zero(value)]
        return Meaning(value, conjunction(conditions))


def _guarded(op: str, parts: list[Meaning]) -> Meaning:
    """A connective or an `if`. Each part needs a value only where those before it leave it to."""
    values = [part.value for part in parts]
    if op == "if":
        test, yes, no = parts
        cases = (test.value, yes), (make("not", test.value), no)
        defined = conjunction([test.defined, *[implication(c, m.defined) for c, m in cases]])
        if yes.value.type == BOOL:
            return Meaning(make("and", *[make("implies", c, m.value) for c, m in cases]), defined)
        return Meaning(make("if", *values), defined)
    defined = TRUE
    for part in reversed(parts):
        goes_on = make("not", part.value) if op == "or" else part.value
        defined = conjunction([part.defined, implication(goes_on, defined)])
    return Meaning(make(op, *values), defined)


def _spelled_out(op: str, values: list[Term]) -> Term:
    """The operators that are short for others."""
    match op, values:
        case "ge" | "gt", [a, b]:
            return make("le" if op == "ge" else "lt", b, a)
        case "ne", [a, b]:
            return make("not", make("eq", a, b))
        case "iff", [a, b]:
            return make("and", make("implies", a, b), make("implies", b, a))
        case "sinh" | "cosh", [x]:
            pair = make("exp", x), make("exp", make("neg", x))
            return make("div", make("sub" if op == "sinh" else "add", *pair), num(2))
        case "tanh", [x]:
            grown = make("exp", make("mul", num(2), x))
            return make("div", make("sub", grown, num(1)), make("add", grown, num(1)))
    raise Rejected(f"{op!a} cannot stand in a statement here")

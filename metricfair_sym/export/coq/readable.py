"""Statements as core terms that keep their definitions and the names of their bound variables.

Nothing rests on this being right. A formula is used only if it unfolds to the kernel's, and Coq
checks that again.
"""

from collections import ChainMap
from collections.abc import Mapping
from contextlib import suppress
from functools import reduce

from ...kernel.limits import Rejected
from ...kernel.meaning import Meaning, Scope
from ...kernel.terms import (
    TRUE,
    ZERO,
    Term,
    Type,
    apply,
    conjunction,
    implication,
    lam,
    make,
    substitute,
    var,
)
from .numerals import Marker

_LABEL = "#name "
_FOLDS = {"sum_of": "sum", "prod_of": "prod", "max_of": "maximum", "min_of": "maximum"}
_SHORTHAND = ("ge", "gt", "ne", "iff", "sinh", "cosh", "tanh")

Variables = Mapping[str, Term]


def label_of(term: Term) -> str | None:
    """The name that a term gives to the variable of the `lam` around it."""
    head = term.args[0] if term.op == "app" else term
    named = term.op == "app" and head.op == "var" and head.data[0].startswith(_LABEL)
    return head.data[0].removeprefix(_LABEL) if named else None


class Reader:
    """A definition is a variable here, and a label is a variable that stands for the identity."""

    def __init__(self, marked: Marker) -> None:
        self.bodies: dict[Term, tuple[Term, Term]] = {}  # each variable's definition and value
        self._marked = marked
        self._constants: dict[Term, Term] = {}
        self._kernel: dict[Term, Term] = {}
        self._coq: dict[Term, Term] = {}
        self._found: dict[tuple[object, ...], Term] = {}
        self._level = 0

    def formulas(self, statement: Term) -> dict[Term, Term]:
        """A readable formula for each of the kernel's that the user wrote."""
        declarations, assumptions, claim = statement.args
        names = {each.args[0].data[0]: each.args[0] for each in declarations.args}
        found = {}
        for each in [*declarations.args, *assumptions.args, claim]:
            with suppress(Rejected):
                formula = self._value(
                    make("is", *each.args) if each.op == "declare" else each, names
                )
                found[self.in_kernel(formula)] = formula
        return found

    def in_kernel(self, term: Term) -> Term:
        return substitute(term, self._kernel)

    def unfolded(self, term: Term) -> Term:
        """The marked term that Coq gets by unfolding the definitions."""
        return substitute(self._marked(term), self._coq)

    def _stands_for(self, variable: Term, value: Term) -> None:
        self._kernel[variable] = self.in_kernel(value)
        self._coq[variable] = self.unfolded(value)

    def _function(self, name: str, variable: Term, body: Term) -> Term:
        label = var(_LABEL + name, (body.type, body.type))
        if label not in self._kernel:
            argument = var("#argument", body.type)
            self._stands_for(label, lam(argument, argument))
        return lam(variable, apply(label, body))

    def _variable(self, type_: Type) -> Term:
        self._level += 1
        return var(f"#readable{self._level}", type_)

    def _constant(self, definition: Term) -> Term:
        if definition not in self._constants:
            parameters = [each.args[0] for each in definition.args[:-1]]
            body = self._value(definition.args[-1], {each.data[0]: each for each in parameters})
            value = reduce(lambda b, p: self._function(p.data[0], p, b), parameters[::-1], body)
            constant = var(f"#definition{len(self._constants)}", value.type)
            self._stands_for(constant, value)
            self._constants[definition], self.bodies[constant] = constant, (definition, value)
        return self._constants[definition]

    def _member(self, value: Term, sort: Term, names: Variables) -> Term:
        match sort.op:
            case "nat":
                return make("and", make("whole", value), make("le", ZERO, value))
            case "range":
                low, high = [self._value(end, names) for end in sort.args]
                bounds = make("le", low, value), make("le", value, high)
                return make("and", make("whole", value), *bounds)
            case "arrow":
                variable = self._variable(sort.args[0].type)
                result = self._member(apply(value, variable), sort.args[1], names)
                body = implication(self._member(variable, sort.args[0], names), result)
                return TRUE if body is TRUE else make("forall", lam(variable, body))
            case "sort":
                inner = self._member(value, sort.args[0].args[0].args[1], {})
                return conjunction([inner, apply(self._constant(sort.args[0]), value)])
        return TRUE

    def _binder(self, op: str, function: Term, names: Variables) -> Term:
        (named, sort), variable = function.args[0].args, self._variable(function.args[0].type)
        body = self._value(function.args[1], {**names, named.data[0]: variable})
        if op in ("forall", "exists"):
            guard = self._member(variable, sort, names)
            body = implication(guard, body) if op == "forall" else conjunction([guard, body])
        return self._function(
            named.data[0], variable, make("neg", body) if op == "min_of" else body
        )

    def _value(self, term: Term, names: Variables) -> Term:
        key = (term, *names.items())
        if key not in self._found:
            self._found[key] = self._read(term, names)
        return self._found[key]

    def _read(self, term: Term, names: Variables) -> Term:
        op, args = term.op, term.args
        match op:
            case "var":
                return names[term.data[0]]
            case "call":
                return apply(self._constant(args[0]), *[self._value(a, names) for a in args[1:]])
            case "is":
                return self._member(self._value(args[0], names), args[1], names)
            case "recursive":
                raise Rejected("only the kernel spells out a recursion")
            case "defined":
                raise Rejected("only the kernel says where a term has a value")
            case "fun":
                return self._binder(op, term, names)
            case "forall" | "exists":
                return make(op, self._binder(op, args[0], names))
            case "root":
                ends = [self._value(end, names) for end in args[1:]]
                return make("zero", *ends, self._binder(op, args[0], {}))
            case _ if op in _FOLDS:
                ends = [self._value(end, names) for end in args[0].args[0].args[1].args]
                fold = make(_FOLDS[op], *ends, self._binder(op, args[0], names))
                return make("neg", fold) if op == "min_of" else fold
        values = [self._value(arg, names) for arg in args]
        if op not in (*_SHORTHAND, "if"):
            return make(op, *values, data=term.data)
        holes = [var(f"x{position}", each.type) for position, each in enumerate(values)]
        scope = Scope(ChainMap({each.data[0]: Meaning(each) for each in holes}), frozenset(), 0)
        spelled = scope.meaning(make(op, *holes)).value
        return substitute(spelled, dict(zip(holes, values, strict=True)))

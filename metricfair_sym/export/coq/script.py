"""The part of a Coq file that only Coq reads: shared terms and the steps of proofs.

Each is a definition of its own, whose parameters are its free variables. So nothing is written
twice, and no proof is checked in a long context.
"""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from ...kernel.printing import numeral
from ...kernel.terms import BOOL, INDIVIDUAL, REAL, Number, Term, Type, apply, var
from .numerals import Marker, unmarked

GENERATED = re.compile(r"[tsv]'\d+")
_VARIABLE = re.compile(r"v'\d+")
_LONGEST_INLINE = 48

FUNCTIONS = {
    "neg": "Ropp", "add": "Rplus", "sub": "Rminus", "mul": "Rmult", "div": "Rdiv", "pow": "power",
    "exp": "exp", "log": "ln", "sqrt": "sqrt", "abs": "Rabs", "min": "Rmin", "max": "Rmax",
    "sum": "sum", "prod": "prod", "maximum": "maximum", "zero": "root", "recursion": "recursion",
    "le": "Rle", "lt": "Rlt", "whole": "whole", "not": "not",
}  # fmt: skip
PART_OF = dict.fromkeys(("sum", "prod", "maximum", "recursion"), "folds") | {"zero": "calculus"}
_TYPES = {REAL: "R", INDIVIDUAL: "individual", BOOL: "Prop"}
_MEMBERS = {REAL: "R0", INDIVIDUAL: "someone", BOOL: "True"}


def type_name(type_: Type) -> str:
    if isinstance(type_, str):
        return _TYPES[type_]
    return f"({type_name(type_[0])} -> {type_name(type_[1])})"


def _some(type_: Type) -> str:
    if isinstance(type_, str):
        return _MEMBERS[type_]
    return f"(fun _ : {type_name(type_[0])} => {_some(type_[1])})"


def app(*parts: str) -> str:
    return f"({' '.join(parts)})" if len(parts) > 1 else parts[0]


def coq_list(items: Sequence[str]) -> str:
    return f"({' :: '.join([*items, 'nil'])})"


def nested(function: str, items: Sequence[str]) -> str:
    """`function a (function b c)`, for at least one item."""
    return "".join(f"({function} {each} " for each in items[:-1]) + items[-1] + ")" * len(items[1:])


def integer(value: int) -> str:
    """Coq reads a long number much faster in base 16."""
    return f"({value})" if abs(value) < 10**30 else f"({value:#x})"


def coq_fraction(value: Number) -> str:
    return f"(Qmake {integer(value.numerator)} {integer(value.denominator)})"


def spell(term: Term, args: Sequence[str]) -> str:
    """The operator of a term that is not a variable or a `lam`, at these arguments."""
    match term.op:
        case "num":
            return f"({numeral(term.data)})"
        case "app":
            return app(*args)
        case "implies":
            return f"({args[0]} -> {args[1]})"
        case "and" | "or":
            return nested(term.op, args or ["True" if term.op == "and" else "False"])
        case "eq":
            return app("@eq", type_name(term.args[0].type), *args)
        case "if":
            return app("ite", type_name(term.type), *args)
        case "recursion":
            return app("recursion", *args[-2:], *args[:-2])
        case "forall" | "exists":
            quantifier = "@all" if term.op == "forall" else "@ex"
            return app(quantifier, type_name(term.args[0].data), *args)
    return app(FUNCTIONS[term.op], *args)


class CoqFact(NamedTuple):
    """Something that has been proved for all values of these variables."""

    name: str
    variables: tuple[Term, ...]


class Script:
    """Collects the lines that only Coq reads, giving a name to each shared term and lemma."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.parts = {"basics"}  # of the prelude
        self.marked = Marker()
        self._texts: dict[Term, str] = {}
        self._free: dict[Term, frozenset[Term]] = {}
        self._variables: dict[str, Term] = {}
        self._lemmas: dict[str, str] = {}
        self._numbers = count()

    def hypothesis(self) -> str:
        return f"h{next(self._numbers)}"

    def free(self, term: Term) -> frozenset[Term]:
        term = unmarked(term)
        if term not in self._free:
            own = frozenset([term] if term.op == "var" else [])
            self._free[term] = own.union(*[self.free(arg) for arg in term.args])
        return self._free[term]

    def fresh(self, type_: Type, *terms: Term) -> Term:
        """A variable that is in none of the terms."""
        candidates = (var(f"#bound{number}", type_) for number in count())
        return next(v for v in candidates if not any(v in self.free(each) for each in terms))

    def binders(self, variables: Sequence[Term]) -> str:
        return "".join([f" ({self.term(each)} : {type_name(each.type)})" for each in variables])

    def term(self, term: Term) -> str:
        """Short text for a term, which can stand as an argument."""
        term = unmarked(term)
        if term not in self._texts:
            self._texts[term] = self._write(term)
        return self._texts[term]

    def terms(self, *terms: Term) -> str:
        return " ".join([self.term(each) for each in terms])

    def _write(self, term: Term) -> str:
        if term.op == "var":
            name = f"v'{len(self._variables)}"
            self._variables[name] = term
            return name
        if term.op == "lam":
            variable = self.fresh(term.data, term)
            text = f"(fun{self.binders([variable])} => {self.term(apply(term, variable))})"
        else:
            self.parts.add(PART_OF.get(term.op, "basics"))
            text = spell(term, [self.term(arg) for arg in term.args])
        # Reading a numeral is slow, so each is read once.
        if term.op == "not" or (len(text) <= _LONGEST_INLINE and term.op != "num"):
            return text
        return self.use(self._define("t", self._in_order([term]), f":= {text}"))

    def _in_order(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        variables = frozenset[Term]().union(*[self.free(each) for each in terms])
        return tuple(sorted(variables, key=lambda each: (each.data[0], str(each.type))))

    def _define(self, letter: str, variables: Sequence[Term], rest: str) -> CoqFact:
        name = f"{letter}'{len(self.lines)}"
        self.lines.append(f"Definition {name}{self.binders(variables)} {rest}.")
        return CoqFact(name, tuple(variables))

    def prove(self, formulas: Sequence[Term], proof: str) -> CoqFact:
        """Record a proof that the last formula follows from the others."""
        return self._record(" -> ".join([self.term(each) for each in formulas]), formulas, proof)

    def equate(self, left: Term, right: Term, proof: str) -> CoqFact:
        equation = f"@eq {type_name(left.type)} {self.terms(left, right)}"
        return self._record(equation, [left, right], proof)

    def _record(self, statement: str, terms: Sequence[Term], proof: str) -> CoqFact:
        """A variable that only the proof mentions may have any value, and is given one."""
        variables = self._in_order(terms)
        idle = set(_VARIABLE.findall(proof)) - {self.term(each) for each in variables}
        values = [f"let {v} := {_some(self._variables[v].type)} in " for v in sorted(idle)]
        return self._define("s", variables, f": {statement} := {''.join(values)}{proof}")

    def generalize(self, variables: Sequence[Term], proof: str) -> str:
        """A name for a proof as a function of just these variables."""
        return self._define("s", variables, f":= {proof}").name

    def lemma(self, part: str, statement: str, tactic: str) -> str:
        """The name of a closed statement that a tactic from this part of the prelude proves."""
        if statement not in self._lemmas:
            self.parts.add(part)
            name = self._lemmas[statement] = f"s'{len(self.lines)}"
            self.lines.append(f"Lemma {name} {statement}. Proof. {tactic}. Qed.")
        return self._lemmas[statement]

    def use(self, fact: CoqFact, *args: str) -> str:
        return app(fact.name, *[self.term(each) for each in fact.variables], *args)

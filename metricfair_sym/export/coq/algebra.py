"""Proof terms for polynomial identities and inequalities.

Each is a lemma about real variables, which the prelude checks by computation, at some atoms.
Steps that differ only in their atoms share the lemma.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...kernel.logic import literal
from ...kernel.polynomials import Polynomial, Ring, value_of
from ...kernel.terms import ONE, REAL, Term, apply, make, num
from .logic import Hypotheses
from .numerals import unmarked, with_mark
from .script import CoqFact, Script, app, coq_fraction, coq_list, integer, nested, spell, type_name

_CONSTRUCTORS = {"add": "Add", "sub": "Sub", "mul": "Mul", "neg": "Neg", "le": "Le", "lt": "Lt"}


class _Ring(Ring):
    def polynomial(self, term: Term) -> Polynomial:
        return super().polynomial(unmarked(term))


class _Expression(NamedTuple):
    """As a real number, and as the data that the prelude computes with."""

    text: str
    data: str


def _is_natural(term: Term) -> bool:
    return bool(term.op == "num" and term.data.denominator == 1 and term.data >= 0)


class _Shape:
    """Some terms, with a variable for each part that is not plainly polynomial.

    Where the kernel reads more into such a part, as in `a/2`, or takes it for another, as with
    `exp(x + y)` and `exp(y + x)`, the lemma assumes that equation and its use proves it.
    """

    def __init__(self, algebra: "Algebra") -> None:
        self.algebra, self.script, self.ring = algebra, algebra.script, algebra.ring
        self._found: dict[Term, _Expression] = {}
        self._variables: dict[str, Term] = {}
        self._atoms: dict[int, tuple[str, Term]] = {}
        self._equations: dict[str, str] = {}

    def read(self, term: Term) -> _Expression:
        term = unmarked(term)
        if term not in self._found:
            self._found[term] = self._read(term)
        return self._found[term]

    def _read(self, term: Term) -> _Expression:
        if term.op == "num":
            return _Expression(spell(term, []), f"(Num {coq_fraction(term.data)})")
        if term.op == "pow" and _is_natural(term.args[1]):
            base, exponent = self.read(term.args[0]), integer(term.args[1].data)
            return _Expression(app("power", base.text, exponent), app("Pow", base.data, exponent))
        if term.op == "not":
            text, data = self.read(term.args[0])
            return _Expression(app("not", text), "(Ne" + data.removeprefix("(Eq"))
        if term.op in _CONSTRUCTORS or term.op == "eq":
            args = [self.read(arg) for arg in term.args]
            data = app(_CONSTRUCTORS.get(term.op, "Eq"), *[arg.data for arg in args])
            return _Expression(spell(term, [arg.text for arg in args]), data)
        simpler = self._simpler(term)
        other = self.read(simpler[0]) if simpler else None
        name = f"x{len(self._variables)}"
        self._variables[name] = term
        if simpler and other:
            self._equations[f"{name} = {other.text}"] = simpler[1]
            return _Expression(name, other.data)
        self._atoms[self.ring.atom(term)] = name, term
        return _Expression(name, f"(Atom {len(self._atoms)})")

    def _simpler(self, term: Term) -> tuple[Term, str] | None:
        """An equal term that is nearer to the kernel's polynomial, and the proof."""
        script, algebra = self.script, self.algebra
        if term.op in ("div", "pow"):
            a, b = term.args
            value = value_of(self.ring.polynomial(b))
            if term.op == "div" and value:
                inverse = num(1 / Fraction(value))
                proof = algebra.equal(make("mul", b, inverse), ONE)
                return make("mul", a, inverse), app(
                    "div_constant", script.terms(a, b, inverse), proof
                )
            if term.op == "div" and a is not ONE:
                return make("mul", a, make("div", ONE, b)), app("div_split", script.terms(a, b))
            if term.op == "pow" and value is not None and value.denominator == 1:
                if b.op != "num":
                    other = make("pow", a, num(value))
                    return other, algebra.congruent(term, other, algebra.equal)
                other = make("pow", make("div", ONE, with_mark(a)), num(-value))
                return other, app("power_negative", script.term(a), integer(-b.data))
        if self.ring.atom(term) not in self._atoms:
            return None
        other = self._atoms[self.ring.atom(term)][1]
        return other, algebra.congruent(term, other, algebra.equal)

    def prove(self, statement: Sequence[str], tactic: str, *data: str) -> str:
        binders = f"({' '.join(self._variables)} : R) " if self._variables else ""
        atoms = coq_list([name for name, _ in self._atoms.values()]) if self._atoms else "(@nil R)"
        name = self.script.lemma(
            "algebra",
            f"{binders}: {' -> '.join([*self._equations, *statement])}",
            "intros ->; " * len(self._equations) + " ".join([tactic, atoms, *data]),
        )
        values = [self.script.term(each) for each in self._variables.values()]
        return app(name, *values, *self._equations.values())


class Algebra:
    """Writes Coq proof terms for polynomial identities and for the kernel's `arithmetic` steps."""

    def __init__(self, script: Script) -> None:
        self.script, self.ring = script, _Ring()
        self._equations: dict[tuple[Term, Term], CoqFact] = {}

    def equal(self, left: Term, right: Term) -> str:
        """For terms that differ only by polynomial identities, at any depth."""
        return self._equation(left, right, self._by_identities)

    def computed(self, marked: Term, term: Term) -> str:
        """For a marked term, and what the kernel makes of it by computing with numerals."""
        marked = unmarked(marked)
        if self.script.marked(term) is marked or term.op == "num":
            return self.equal(marked if term.op == "num" else term, term)
        return self._equation(marked, term, lambda a, b: self.congruent(a, b, self.computed))

    def _equation(self, left: Term, right: Term, prove: Callable[[Term, Term], str]) -> str:
        script, left, right = self.script, unmarked(left), unmarked(right)
        if left is right:
            return app("@eq_refl", type_name(left.type), script.term(left))
        if (left, right) not in self._equations:
            self._equations[left, right] = script.equate(left, right, prove(left, right))
        return script.use(self._equations[left, right])

    def _by_identities(self, left: Term, right: Term) -> str:
        if left.type != REAL:
            return self.congruent(left, right, self.equal)
        shape = _Shape(self)
        a, b = shape.read(left), shape.read(right)
        return shape.prove([f"{a.text} = {b.text}"], "by_identity", a.data, b.data)

    def congruent(self, left: Term, right: Term, equal: Callable[[Term, Term], str]) -> str:
        """For terms with one operator, whose arguments are equal."""
        script = self.script
        if left.op == "lam":
            variable = script.fresh(left.data, left, right)
            inside = equal(apply(left, variable), apply(right, variable))
            everywhere = f"(fun{script.binders([variable])} => {inside})"
            return app("functional_extensionality", script.terms(left, right), everywhere)
        proof, args = self.equal(left, left), [script.term(each) for each in left.args]
        for position, (old, new) in enumerate(zip(left.args, right.args, strict=True)):
            if args[position] != script.term(new):
                args[position] = "z"
                motive = f"(fun z => @eq {type_name(left.type)} {script.term(left)} "
                motive += f"{spell(left, args)})"
                head = app("@eq_ind", type_name(old.type), script.term(old), motive)
                proof = app(head, proof, script.term(new), equal(old, new))
                args[position] = script.term(new)
        return proof

    def to_kernel(self, marked: Term, formula: Term, proof: str) -> str:
        """A formula, from a proof of it as Coq's substitution leaves it."""
        return self._transport("transport", marked, formula, proof)

    def from_kernel(self, marked: Term, formula: Term, proof: str) -> str:
        return self._transport("transport_back", marked, formula, proof)

    def _transport(self, lemma: str, marked: Term, formula: Term, proof: str) -> str:
        if self.script.marked(formula) is marked:
            return proof
        sides = self.script.terms(marked, formula)
        return app(lemma, sides, self.computed(marked, formula), proof)

    def arithmetic(
        self,
        facts: Sequence[Term],
        summands: Sequence[tuple[Term, Term, list[int]]],
        known: Hypotheses,
    ) -> str:
        shape, facts = _Shape(self), [literal(each) for each in facts]
        read = [shape.read(each) for each in facts]
        products = []
        for weight, multiplier, indices in summands:
            factors = [f"(Given {index})" for index in indices]
            if multiplier is not ONE:
                kind = "Multiplier" if any(facts[i].op == "eq" for i in indices) else "Square"
                factors.append(app(kind, shape.read(multiplier).data))
            if weight is not ONE or not factors:
                factors.append(app("Weight", coq_fraction(weight.data)))
            products.append(nested("Times", factors))
        statement, witness = [*[each.text for each in read], "False"], nested("Plus", products)
        data = coq_list([each.data for each in read]) if read else "(@nil fact)"
        lemma = shape.prove(statement, "by_arithmetic", data, witness)
        return app(lemma, *[known[each] for each in facts])

    def whole(self, term: Term, parts: Mapping[Term, str]) -> str:
        """That a term is whole, from proofs that these parts are."""
        script, ring = self.script, self.ring
        atoms = {ring.key(part): (part, proof) for part, proof in parts.items()}

        def number(value: int) -> tuple[Term, str]:
            return num(value), app("whole_num", integer(value))

        def join(op: str, items: Sequence[tuple[Term, str]]) -> tuple[Term, str]:
            return reduce(
                lambda a, b: (
                    make(op, a[0], b[0]),
                    app(f"whole_{op}", script.terms(a[0], b[0]), a[1], b[1]),
                ),
                items,
            )

        products = [
            join("mul", [number(int(c)), *[atoms[frozenset({((a,), 1)})] for a in monomial]])
            for monomial, c in ring.polynomial(term).items()
        ]
        total, proof = join("add", products or [number(0)])
        equation = self.equal(total, term)
        return app("@eq_ind R", script.term(total), "whole", proof, script.term(term), equation)

"""A composition's probability as nested choices, and what holds of it whatever the notion."""

from __future__ import annotations

from functools import cache

from ...kernel.meaning import sequent
from ...kernel.terms import ONE, ZERO, Term, make, substitute
from ...terms.named import statement
from .derivation import OutOfReach, call, compositions
from .distances import complement, plain_product
from .identities import normal
from .side_conditions import Proof


def choose(p: Term, yes: Term, no: Term) -> Term:
    return make("add", make("mul", p, yes), make("mul", make("sub", ONE, p), no))


def negation(p: Term) -> Term:
    return choose(p, ZERO, ONE)


def parts(term: Term) -> tuple[Term, ...]:
    """The test and the two branches if the term is a choice, and otherwise nothing."""
    if term.op != "add" or not term.args[0].op == term.args[1].op == "mul":
        return ()
    (p, yes), (rest, no) = term.args[0].args, term.args[1].args
    return (p, yes, no) if rest.op == "sub" and rest.args == (ONE, p) else ()


def gate(term: Term) -> tuple[str, tuple[Term, ...]]:
    """`leaf`, `negation`, `both`, `either` or `choice`, with its inputs."""
    found = parts(term)
    if not found:
        return "leaf", ()
    p, yes, no = found
    if yes is ZERO and no is ONE:
        return "negation", (p,)
    if no is ZERO:
        return "both", (p, yes)
    return ("either", (p, no)) if yes is ONE else ("choice", found)


@cache
def _body(name: str) -> tuple[tuple[Term, ...], Term]:
    declarations = compositions().definitions[name].args[:-1]
    variables = [each.args[0] for each in declarations]
    return tuple(variables), sequent(statement(declarations, [], call(name, *variables))).claim


def defined(name: str, *values: Term) -> Term:
    """What a definition of the library says of some core terms."""
    variables, body = _body(name)
    return substitute(body, dict(zip(variables, values, strict=True)))


def polarities(term: Term) -> dict[Term, bool]:
    """For each leaf, whether it first occurs under an even number of negations."""
    found: dict[Term, bool] = {}
    pending = [(term, True)]
    while pending:
        part, positive = pending.pop()
        if part not in found:
            kind, inputs = gate(part)
            found[part] = positive
            pending += [(each, positive != (kind == "negation")) for each in inputs]
    return found


class Gates:
    """Adds facts about nested choices to a proof."""

    def __init__(self, proof: Proof) -> None:
        self.proof = proof
        self._positive: dict[Term, Term] = {}
        self._values: dict[Term, Term] = {}
        self._unordered: set[Term] = set()

    def probability(self, term: Term) -> None:
        bounds = make("le", ZERO, term), make("le", term, ONE)
        if bounds[0] in self.proof and bounds[1] in self.proof:
            return
        if found := parts(term):
            for each in found:
                self.probability(each)
            self.proof.use("choose_prob", *found)
        self.proof.need(make("and", *bounds))

    def in_order(self, low: Term, high: Term) -> bool:
        """Establish `low <= high`, if the two are built alike from leaves in that order."""
        fact = make("le", low, high)
        if fact in self.proof or fact in self._unordered:
            return fact in self.proof
        lower, higher = parts(low), parts(high)
        if low is high:
            self.proof.need(fact)
        elif low is ZERO or high is ONE:
            self.probability(high if low is ZERO else low)
        elif lower and higher:
            for first, second in [*zip(lower, higher, strict=True), (higher[2], higher[1])]:
                if not self.in_order(first, second):
                    break
            else:
                self.probability(lower[0])
                self.proof.use("choose_in_order", *lower, *higher)
        if fact not in self.proof:
            self._unordered.add(fact)
        return fact in self.proof

    def require_order(self, low: Term, high: Term) -> None:
        if not self.in_order(low, high):
            raise OutOfReach("it is not built from AND and OR alone")

    def positive(self, term: Term) -> Term:
        """An equal term whose negations are all at the leaves."""
        if term not in self._positive:
            self._positive[term] = self._pushed(term)
        return self._positive[term]

    def _pushed(self, term: Term) -> Term:
        kind, inputs = gate(term)
        if kind == "negation":
            return self._negated(inputs[0])
        found = parts(term)
        pushed = tuple([self.positive(each) for each in found])
        if pushed == found:
            return term
        self.proof.use("choose_equal", *found, *pushed, choose(*pushed))
        return choose(*pushed)

    def _negated(self, term: Term) -> Term:
        kind, inputs = gate(term)
        if kind == "negation":
            self.proof.use("negation_twice", inputs[0], self.positive(inputs[0]))
            return self.positive(inputs[0])
        if found := parts(term):
            p, yes, no = [self.positive(negation(each)) for each in found]
            self.proof.use("de_morgan", *found, p, yes, no)
            return choose(p, no, yes)
        return ONE if term is ZERO else ZERO if term is ONE else negation(term)

    def value(self, term: Term) -> Term:
        """What it comes to at a witness, with the equation of the two."""
        if term not in self._values:
            found = parts(term)
            if not found:
                value = term
            elif (test := self.value(found[0])) in (ZERO, ONE):
                value = self.value(found[1 if test is ONE else 2])
                self.proof.use("choose_yes" if test is ONE else "choose_no", *found, value)
            else:
                value = self._mixture(term)
            self._values[term] = value
        return self._values[term]

    def _mixture(self, term: Term) -> Term:
        values = [self.value(each) for each in parts(term)]
        value = normal(self.proof, choose(*values))
        self.proof.use("choose_equal", *parts(term), *values, value)
        return value


class FactoredGates(Gates):
    """Keeps the values of AND and OR as products, as a bound spells them."""

    def _mixture(self, term: Term) -> Term:
        (kind, inputs), proof = gate(term), self.proof
        values = [self.value(each) for each in inputs]
        if kind == "choice":
            return super()._mixture(term)
        if kind == "either":
            x, y = [complement(proof, each) for each in values]
            steps = [x, y, z := plain_product(proof, x, y), complement(proof, z)]
        else:
            steps = [
                plain_product(proof, *values) if kind == "both" else complement(proof, *values)
            ]
        proof.use(f"value_of_{kind}", *inputs, *values, *steps)
        return steps[-1]

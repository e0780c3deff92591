"""Proof terms for the kernel's derivatives, one lemma of the prelude for each operation."""

from ...kernel.calculus import derivative
from ...kernel.logic import literal
from ...kernel.terms import REAL, ZERO, Term, apply, lam, make, subterms
from .algebra import Algebra
from .logic import Hypotheses, Logic
from .numerals import with_mark
from .script import app, integer


def differentiable(algebra: Algebra, logic: Logic, function: Term, smooth: Term, proof: str) -> str:
    """That a function has the kernel's derivative between two ends, from a proof of `smooth`."""
    script = algebra.script
    script.parts.add("calculus")
    x = script.fresh(REAL, function, smooth)
    point, body = script.term(x), apply(function, x)
    condition, holds = apply(derivative(function)[1], x), script.hypothesis()
    opening, parts = logic.split(condition, holds) if condition.op == "and" else ("", {})
    known = {literal(condition): holds} | parts
    chain = _Chain(algebra, x, known)
    text = [chain.link(each) for each in subterms(body) if x in script.free(each) and each is not x]
    inside = script.hypothesis()
    return (
        f"(fun {point} {inside} => let {holds} := {proof} {point} {inside} in "
        f"{opening}{''.join(text)}{chain.proof(body)})"
    )


class _Chain:
    """Proves the derivative in `x` of a term from those of its parts, by the chain rule."""

    def __init__(self, algebra: Algebra, x: Term, known: Hypotheses) -> None:
        self.algebra, self.script, self.x, self.known = algebra, algebra.script, x, known
        self._proofs = {x: app("slope_variable", self.script.term(x))}

    def proof(self, term: Term) -> str:
        return self._proofs.get(term) or app("slope_constant", self.script.terms(term, self.x))

    def _slope(self, term: Term) -> Term:
        return apply(derivative(lam(self.x, term))[0], self.x)

    def link(self, term: Term) -> str:
        """A `let` that proves the derivative of a term from those of its arguments."""
        script, x, a, b = self.script, self.x, term.args[0], term.args[-1]
        first = [script.terms(lam(x, a), x, self._slope(a)), self.proof(a)]
        second = [script.terms(lam(x, b), self._slope(b)), self.proof(b)] * (len(term.args) - 1)
        lemma, conditions = f"slope_{term.op}", []
        if term.op == "pow" and b.op == "num" and b.data.denominator == 1:
            lemma = "slope_natural_power" if b.data > 0 else "slope_whole_power"
            second, conditions = [integer(b.data)], [] if b.data > 0 else [_nonzero(a)]
        elif term.op in ("pow", "log", "sqrt"):
            conditions = [make("lt", ZERO, a)]
        elif term.op == "div":
            conditions = [_nonzero(b)]
        proof = app(lemma, *first, *second, *[self.known[each] for each in conditions])
        if term.op == "neg" and self._slope(term).op == "num":
            written, slope = make("neg", with_mark(self._slope(a))), self._slope(term)
            sides = script.terms(lam(x, term), x, written, slope)
            proof = app("slope_same", sides, proof, self.algebra.equal(written, slope))
        self._proofs[term] = script.hypothesis()
        statement = app("slope", script.terms(lam(x, term), x, self._slope(term)))
        return f"let {self._proofs[term]} : {statement} := {proof} in "


def _nonzero(term: Term) -> Term:
    return make("not", make("eq", term, ZERO))

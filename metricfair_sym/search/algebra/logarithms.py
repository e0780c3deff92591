"""The logarithm of a product of positive powers, as a sum of the logarithms of their bases."""

from __future__ import annotations

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Number, Term, make
from ...tactics.arithmetic import Row, Summand, linear, refutation
from ...tactics.steps import axiom
from ...terms.literals import flatten
from ...terms.parts import unknowns_in
from ...terms.pieces import Weighted, own_factors
from ..core.context import Context

_LAWS = {
    "mul": "log_of_product",
    "div": "log_of_quotient",
    "pow": "log_of_power",
    "sqrt": "log_of_root",
}


def _powers(term: Term) -> list[Weighted]:
    """A constant is left whole."""
    return own_factors(term) if term.mask else []


def is_multiplicative(formula: Term) -> bool:
    """Whether a side of a comparison is a product in two or more variables, and neither is 0."""
    products = [side for side in formula.args if _powers(side) and unknowns_in(side)[1:]]
    return bool(products) and ZERO not in formula.args


class LogLaws:
    """`steps` collects what the proofs rest on. A sign that is not proved raises `Rejected`."""

    def __init__(self, context: Context, ring: Ring) -> None:
        self.context, self.ring = context.aside(), ring
        self.steps: list[Step] = []
        self._positive: set[Term] = set()

    def expansion(self, term: Term) -> Polynomial:
        """What the logarithm is, if every base is positive. Nothing is proved yet."""
        if parts := _powers(term):
            return combine((exponent, self.expansion(part)) for part, exponent in parts)
        return {} if term is ONE else self.ring.polynomial(make("log", term))

    def use(self, *steps: Step | None) -> Row:
        """What the last step concludes. Its premises are to be among the signs that are proved."""
        if not steps or not all(steps):
            raise Rejected("a step about logarithms is missing")
        self.steps += filter(None, steps)
        return Row.of(self.ring, flatten(self.steps[-1].clause[-1:])[-1])

    def proved(self, goal: Term, context: Context) -> Row:
        step = context.prove(goal)
        if step is None:
            raise Rejected("a step about logarithms is missing")
        self.steps.append(step)
        return Row.of(self.ring, goal)

    def positive(self, term: Term) -> Row:
        sign = Row.of(self.ring, make("lt", ZERO, term))
        if term not in self._positive:
            self._positive.add(term)
            signs = tuple(self.positive(part) for part, _ in _powers(term))
            if signs and term.op == "mul":
                denial = Row.of(self.ring, negate(sign.formula))
                self.steps.append(refutation(self.ring, [Summand(1, signs), Summand(1, (denial,))]))
            elif signs and term.op == "pow":
                same = self.use(axiom("power_of_positive", *term.args)).formula
                above = self.use(*self.context.search.lemma("exp_positive", same.args[1].args[0]))
                self.steps.append(linear(same, above.formula, negate(sign.formula)))
            else:
                facts = [row.formula for row in signs] or self.context.facts
                self.proved(sign.formula, self.context.only(facts))
        return sign

    def reasons(self, term: Term, weight: Number) -> list[Summand]:
        """Equations that add up to the weight times the expansion less the logarithm."""
        self.positive(term)
        if term is ONE:
            zero = self.proved(make("eq", make("log", ONE), ZERO), self.context.only([]))
            return [Summand(weight, (zero,))]
        if not (parts := _powers(term)):
            return []
        law = self.use(*self.context.search.lemma(_LAWS[term.op], *term.args))
        inner = [each for part, exponent in parts for each in self.reasons(part, weight * exponent)]
        return [Summand(weight, (law,)), *inner]

    def gap(self, comparison: Term) -> Polynomial:
        left, right = map(self.expansion, comparison.args)
        return combine([(1, right), (-1, left)])

    def row(self, comparison: Term) -> Row:
        """The comparison of the logarithms of its sides, which has their `gap`."""
        left, right = comparison.args
        reasons = [*self.reasons(right, 1), *self.reasons(left, -1)]
        signs = [self.positive(side).formula for side in comparison.args]
        logs = make(comparison.op, make("log", left), make("log", right))
        plain = self.proved(logs, self.context.only([comparison, *signs]))
        derived = [Summand(1, (plain,)), *reasons]
        return Row(self.ring, self.gap(comparison), comparison.op, derived=derived)

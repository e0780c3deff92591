"""The logarithm of a product of positive powers, as a sum of the logarithms of their bases."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring, combine
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Number, Term, make
from ...tactics.arithmetic import Row, Summand, linear, refutation
from ...tactics.steps import axiom, conclusion_of
from ...terms.parts import unknowns_in
from ...terms.pieces import Weighted, own_factors
from .context import Context

# The lemma that takes the logarithm of each operator.
LOGARITHMS = {
    "exp": "log_of_exp",
    "mul": "log_of_product",
    "div": "log_of_quotient",
    "pow": "log_of_power",
    "sqrt": "log_of_root",
}


def is_multiplicative(formula: Term) -> bool:
    """Whether a side of a comparison is a product in two or more variables, and neither is 0."""
    products = [side for side in formula.args if own_factors(side) and unknowns_in(side)[1:]]
    return bool(products) and ZERO not in formula.args


class LogLaws:
    """`steps` collects what the proofs rest on. A sign that is not proved raises `Rejected`.

    `opens` says which products and powers to go into: by default, all but the constants.
    """

    def __init__(
        self, context: Context, ring: Ring, opens: Callable[[Term], object] = lambda t: t.mask
    ) -> None:
        self.context, self.ring, self._opens = context.aside(), ring, opens
        self.steps: list[Step] = []
        self._positive: set[Term] = set()

    def _factors(self, term: Term) -> list[Weighted]:
        return own_factors(term) if self._opens(term) else []

    def expansion(self, term: Term) -> Polynomial:
        """What the logarithm is, if every base is positive. Nothing is proved yet."""
        if parts := self._factors(term):
            return combine((exponent, self.expansion(part)) for part, exponent in parts)
        return {} if term is ONE else self.ring.polynomial(make("log", term))

    def use(self, *steps: Step | None) -> Row:
        """What the last step concludes. Its premises are to be among the signs that are proved."""
        if not steps or not all(steps):
            raise Rejected("a step about logarithms is missing")
        self.steps += filter(None, steps)
        return Row.of(self.ring, conclusion_of(self.steps[-1]))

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
            signs = tuple(self.positive(part) for part, _ in self._factors(term))
            if signs and term.op == "mul":
                denial = Row.of(self.ring, negate(sign.formula))
                self.steps.append(refutation(self.ring, [Summand(1, signs), Summand(1, (denial,))]))
            elif signs and term.op == "pow":
                same = self.use(axiom("power_of_positive", *term.args)).formula
                above = self.use(*self.context.search.lemma("exp_positive", same.args[1].args[0]))
                self.steps.append(linear(same, above.formula, negate(sign.formula)))
            elif term.op == "exp":
                self.use(*self.context.search.lemma("exp_positive", *term.args))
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
        if not (parts := self._factors(term)):
            return []
        law = self.use(*self.context.search.lemma(LOGARITHMS[term.op], *term.args))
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

    def tangent(
        self, term: Term, point: Term, weight: Number, level: Term | None = None
    ) -> list[Summand]:
        """They add up to the weight times `term - point*(1 + log(term) - log(point))`.

        Adding these over some terms, at their geometric mean, gives the inequality of the means.
        `level` stands for `log(point)` where the point is written as `exp(level)`.
        """
        self.positive(term)
        level = level or make("log", point)
        excess = make("sub", make("log", term), level)
        summands = [
            Summand(weight, (self.positive(point), self.use(axiom("exp_tangent", excess)))),
            Summand(weight, (self.use(axiom("exp_of_log", term)),)),
            Summand(-weight, (self.use(axiom("exp_of_sum", excess, level)),)),
        ]
        if point is not make("exp", level):
            ratio = self.ring.polynomial(make("exp", excess))
            summands.append(Summand(-weight, (self.use(axiom("exp_of_log", point)),), ratio))
        return summands

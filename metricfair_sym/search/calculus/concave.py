"""A concave expression is least at an end of its variable's range. This proves every chord."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from ...kernel.calculus import derivative
from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FALSE, REAL, ZERO, Term, apply, lam, make, occurs, substitute
from ...tactics.arithmetic import Row, Summand, linear, refutation, trichotomy
from ...tactics.propositional import Known
from ...tactics.steps import generalized, rewriting, rule, symmetry
from ...terms.literals import body_at, flatten
from ...terms.parts import unknowns_in
from ...terms.slopes import slope
from ..core.context import Context
from .monotone import smooth_between
from .region import Region, SignProver, algebraic, sign_goal


def _ranges(region: Region, term: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """Bounds on `x`, below and above, at which the term seems to be nonnegative."""
    good = [end for end in region.ends(x) if region.sign(substitute(term, {x: end})) in (0, 1)]
    sides = {end: region.sign(make("sub", x, end)) for end in good}
    yield from ((a, b) for a in good for b in good if (sides[a], sides[b]) == (1, -1))


def by_concavity(context: Context, region: Region, goal: Term, positive: SignProver) -> Step | None:
    """For a term that rises and then falls. One that does only one of them needs only one end."""
    term = goal.args[1]
    for x in unknowns_in(term):
        for low, high in _ranges(region, term, x):
            rate = slope(term, x)
            if region.sign(rate) is None and region.sign(slope(rate, x)) in (-1, 0):
                return _Chord(goal, x, low, high, positive).proof(context)
            break
    return None


class _Chord:
    """Were the goal false at `x`, the slope would be negative before it and positive after."""

    def __init__(self, goal: Term, x: Term, low: Term, high: Term, positive: SignProver) -> None:
        self.goal, self.x, self.low, self.high, self.positive = goal, x, low, high, positive
        self.term, self.rate = goal.args[1], slope(goal.args[1], x)
        self.strict = goal.op == "lt"
        self.given: set[Term] = set()

    def _at(self, term: Term, point: Term) -> Term:
        return substitute(term, {self.x: point})

    def proof(self, context: Context) -> Step | None:
        goal, x, low, high = self.goal, self.x, self.low, self.high
        within = make("le", low, x), make("le", x, high)
        steps: list[Known | None] = [algebraic(context, each) for each in within]
        apart = context.only(fact for fact in context.facts if not occurs(x, fact))
        for end in low, high:
            value = self._at(self.term, end)
            own = apart if Region(apart, value).sign(value) in (0, 1) else context
            steps.append(self.positive(own, value, self.strict) if all(steps) else None)
            steps += [*rewriting(goal, x, end), *symmetry(end, x), trichotomy(x, end)]
        if not all(steps):
            return None
        inside = make("lt", low, x), make("lt", x, high)
        smooth = self._smoothness(apart)
        self.given = {*apart.facts, *smooth}
        starts = [self._at(goal, end) for end in (low, high)]
        inner = context.assume(*inside, negate(goal), *starts, *smooth)
        steps += [linear(make("lt", *each.args[::-1]), each) for each in within]
        return context.conclude(goal, self._absurd(inner), *steps, *smooth.values())

    def _smoothness(self, context: Context) -> dict[Term, Step]:
        """The conditions for a derivative at the lower end, which mostly give them at any point."""
        conditions = flatten([apply(derivative(lam(self.x, self.term))[1], self.low)])
        wanted = [each for each in (sign_goal(self.low, True), *conditions) if each.mask]
        proofs = {each: algebraic(context.aside(1), each) for each in wanted}
        return {each: step for each, step in proofs.items() if step}

    def _absurd(self, context: Context) -> Step | None:
        x, term, rate = self.x, self.term, self.rate
        denial = negate(self.goal)

        def falls(inner: Context, left: Term, first: Term) -> Step | None:
            def rises(inner: Context, right: Term, second: Term) -> Step | None:
                down = make("lt", self._at(rate, left), ZERO)
                up = make("lt", ZERO, self._at(rate, right))

                def bends(inner: Context, middle: Term, third: Term) -> Step | None:
                    bend = make("neg", self._at(slope(rate, x), middle))
                    known = sign_goal(bend, False)
                    closing = _against(third, 1, [down, up], known, order)
                    return inner.conclude(FALSE, closing, self._sign(inner, middle, bend))

                order = make("lt", left, right)
                starts = [self._at(self.goal, end) for end in (self.low, self.high)]
                return inner.conclude(
                    FALSE,
                    _against(first, -1, [denial, starts[0]], negate(down), make("lt", self.low, x)),
                    _against(second, 1, [denial, starts[1]], negate(up), make("lt", x, self.high)),
                    linear(make("lt", left, x), make("lt", x, right), negate(order)),
                    self._mean(inner.assume(down, up, order), rate, left, right, bends),
                )

            return self._mean(inner, term, x, self.high, rises)

        return self._mean(context, term, self.low, x, falls)

    def _sign(self, context: Context, point: Term, term: Term) -> Step | None:
        """`0 <= term`, at a point of which only its range matters."""
        bounds = make("lt", self.low, point), make("lt", point, self.high)
        known = [algebraic(self._order(context), each, 0) for each in bounds]
        step = self.positive(self._parameters(context).assume(*bounds), term, False)
        return context.conclude(sign_goal(term, False), step, *known)

    def _parameters(self, context: Context) -> Context:
        """The facts that speak of no point in the range."""
        return context.only(fact for fact in context.facts if fact in self.given)

    def _order(self, context: Context) -> Context:
        """The facts that put the points in order."""
        ends = self.low, self.high
        return context.only(
            fact
            for fact in context.facts
            if fact.op == "lt" and all(each.op == "var" or each in ends for each in fact.args)
        )

    def _mean(
        self,
        context: Context,
        term: Term,
        a: Term,
        b: Term,
        then: Callable[[Context, Term, Term], Step | None],
    ) -> Step | None:
        """Go on with the point and the equation that the mean value theorem gives."""
        theorem = rule("mean_value", lam(self.x, term), a, b)
        _, rough, somewhere = theorem.clause
        plain = self._parameters(context).assume(*self._order(context).facts)
        quick = replace(plain, calculus=False).aside(1)
        smooth = smooth_between(plain, negate(rough), self.positive, quick)
        inner, c = context.fresh(REAL)
        body = body_at(somewhere, c)
        step = smooth and then(inner.assume(body), c, flatten([body])[-1])
        step = context.only([*context.facts, body]).conclude(FALSE, step)
        return context.conclude(FALSE, step and generalized(step, somewhere, c), theorem, smooth)


def _against(mean: Term, side: int, values: list[Term], sign: Term, order: Term) -> Step:
    """The values at two points and the sign of the slope between them contradict the theorem."""
    ring = Ring()
    summands = [Summand(1, (Row.of(ring, each),)) for each in values]
    product = Summand(1, (Row.of(ring, sign), Row.of(ring, order)))
    return refutation(ring, [*summands, product, Summand(side, (Row.of(ring, mean),))])

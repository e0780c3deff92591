"""The sign of an expression in exp, log and roots, by factoring it and by differentiating.

An expression is brought to a product of factors over another. A factor that is not algebraic is
rewritten so that its derivative is simpler (a logarithm is isolated, or taken), and then compared
with its value at a point where it is least. Samples choose the variable, the form and that point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from ..kernel.polynomials import Polynomial, Ring
from ..kernel.rules import Step
from ..kernel.terms import ONE, REAL, ZERO, Term, make, num, occurs, subterms
from .bisection import by_bisection
from .context import Context
from .derive import Known, flatten, opposite
from .elimination import coefficients
from .evaluate import magnitude
from .generalize import for_any_value
from .monotone import anchors, from_anchor, slope, turning_points
from .points import unknowns_in
from .quotients import Factors, product_term, quotient_of
from .region import Region, is_plain
from .rewrites import by_splitting, conditional_in
from .rows import (
    UNIT,
    Row,
    Summand,
    atoms_of,
    degree,
    linear,
    refutation,
    scaled,
    term_of,
    trichotomy,
)

_CURVED = ("exp", "log", "sqrt")
_FUEL = 9  # how many derivatives and cuts may be nested
_BOXES = (0, 150, 1500, 6000)


def is_curved(term: Term) -> bool:
    """Whether a variable stands inside exp, log, a root or a power that is not whole."""
    return any(
        each.mask != 0
        and (each.op in _CURVED or (each.op == "pow" and not _is_whole(each.args[1])))
        for each in subterms(term)
    )


def _is_whole(term: Term) -> bool:
    return term.op == "num" and term.data.denominator == 1


def _goal(term: Term, strict: bool) -> Term:
    return make("lt" if strict else "le", ZERO, term)


class Form(NamedTuple):
    """Another expression of the same sign, and how a proof for it gives one for the first."""

    term: Term
    back: Callable[[Step], Step | None]


class Signs:
    def __init__(self, variable: Term | None = None, anchor: Term | None = None) -> None:
        self.variable, self.anchor = variable, anchor
        self.tries = 0

    def algebraic(self, context: Context, goal: Term, effort: int = 1) -> Step | None:
        inner = replace(context, calculus=False, effort=0)
        return inner.prove(goal) or (replace(inner, effort=effort).prove(goal) if effort else None)

    def positive(self, context: Context, term: Term, strict: bool, fuel: int) -> Step | None:
        """`0 < term`, or `0 <= term`."""
        goal, region = _goal(term, strict), Region(context, term)
        if not is_curved(term) or not region.sampled:
            return self.algebraic(context, goal, max(1, context.effort))
        self.tries += 1
        if region.sign(term) not in (0, 1) or fuel <= 0 or self.tries > 40 * context.effort:
            return None
        ring = Ring()
        constant, above, below = quotient_of(ring, term)
        if not constant:
            return self.algebraic(context, goal, 0)
        signs = [region.sign(term_of(ring, each)) for each, _ in [*above, *below]]
        for (factor, power), sign in zip([*above, *below], signs, strict=True):
            if sign is None and (power % 2 or strict or (factor, power) in below):
                return self._split_for(context, term, strict, fuel, term_of(ring, factor))
        rows, proofs = [], []
        for (factor, power), sign in zip([*above, *below], signs, strict=True):
            needed = strict or (factor, power) in below
            polynomial = scaled(factor, sign or 1)
            rows.append(Row.of(ring, _goal(term_of(ring, polynomial), needed)))
            if power % 2 or needed:
                proofs.append(self._factor(context, ring, polynomial, needed, fuel))
                if proofs[-1] is None:
                    return None
        return self._assemble(
            context, ring, goal, magnitude(constant), (above, below), rows, proofs
        )

    def _assemble(
        self,
        context: Context,
        ring: Ring,
        goal: Term,
        size: Fraction | int,
        sides: tuple[Factors, Factors],
        rows: list[Row],
        proofs: Sequence[Step | None],
    ) -> Step | None:
        """The goal's term times the factors below is `size` times those above, of known sign."""
        signed = [
            (row, power) for row, (_, power) in zip(rows, [*sides[0], *sides[1]], strict=True)
        ]
        above, below = signed[: len(sides[0])], signed[len(sides[0]) :]
        top, bottom = [
            product_term(ring, [(r.polynomial, n) for r, n in side]) for side in (above, below)
        ]
        equation = make("eq", make("mul", goal.args[1], bottom), make("mul", num(size), top))
        proved = [(r, n) for r, n in above if n % 2 or r.relation == "lt"]
        root = ring.polynomial(
            product_term(ring, [(r.polynomial, n // 2) for r, n in above if (r, n) not in proved])
        )
        summands = [
            Summand(size, tuple(row for row, n in proved for _ in range(n)), root),
            Summand(
                1, (Row.of(ring, opposite(goal)), *[row for row, n in below for _ in range(n)])
            ),
            Summand(-1, (Row.of(ring, equation),), UNIT),
        ]
        informed = context.assume(*[row.formula for row, _ in below])
        return context.conclude(
            goal, refutation(ring, summands), self.algebraic(informed, equation), *proofs
        )

    def _factor(
        self, context: Context, ring: Ring, factor: Polynomial, strict: bool, fuel: int
    ) -> Step | None:
        term = term_of(ring, factor)
        goal = _goal(term, strict)
        if not is_curved(term):
            return self.algebraic(context, goal, max(1, context.effort))
        if step := self.algebraic(context, goal, 0) or by_bisection(context, goal, 30):
            return step
        region = Region(context, term)
        variables = [x for x in unknowns_in(term) if self.variable in (None, x) or fuel < _FUEL]
        plans = [
            (x, form)
            for x in variables
            for form in self._forms(context, ring, factor, strict, x, region)
        ]
        plans.sort(
            key=lambda plan: sum(
                is_curved(t) and t.op in _CURVED and occurs(plan[0], t)
                for t in subterms(_slope_shape(plan[1].term, plan[0]))
            )
        )
        for x, form in plans:
            given = [self.anchor] if self.anchor is not None and fuel == _FUEL else None
            for anchor, exact in anchors(region, form.term, x, given):
                step = from_anchor(
                    context,
                    form.term,
                    strict,
                    x,
                    anchor,
                    exact,
                    lambda c, t, s: self.positive(c, t, s, fuel - 1),
                )
                if step and (step := form.back(step)):
                    return step
        if step := by_bisection(context, goal, _BOXES[context.effort]):
            return step
        for x, form in plans if len(region.variables) == 1 else ():
            if points := turning_points(region, form.term, x):
                return self._in_pieces(context, term, strict, fuel - 1, x, points)
        return self._inverted(context, term, strict, fuel, region)

    def _forms(
        self,
        context: Context,
        ring: Ring,
        factor: Polynomial,
        strict: bool,
        x: Term,
        region: Region,
    ) -> Iterator[Form]:
        term = term_of(ring, factor)
        goal, kind = _goal(term, strict), "strict" if strict else "weak"

        for number in atoms_of(factor) if f"sign_by_logs_{kind}" in context.search.library else ():
            atom, parts = ring.atoms[number], coefficients(factor, number)
            if atom.op not in ("exp", "log") or not occurs(x, atom) or any(parts[1:-1]):
                continue
            rest, lead = term_of(ring, parts[0]), term_of(ring, parts[-1])
            sign = region.sign(lead)
            size = term_of(ring, scaled(parts[-1], sign or 1))
            if sign and atom.op == "log" and len(parts) == 2 and occurs(x, lead):
                isolated = make(
                    "add",
                    atom if sign > 0 else make("neg", atom),
                    _cancelled(make("div", rest, size)),
                )
                yield Form(isolated, self._scaled_back(context, goal, size, isolated))
            elif sign and atom.op == "exp" and region.sign(rest) == -sign:
                other = term_of(ring, scaled(parts[0], -sign))
                exponent = term_of(ring, scaled(ring.polynomial(atom.args[0]), len(parts) - 1))
                logs = make("sub", make("add", exponent, make("log", size)), make("log", other))
                yield Form(
                    logs if sign > 0 else make("neg", logs),
                    self._logs_back(context, goal, kind, sign, size, exponent, other),
                )
        yield Form(term, lambda step: step)

    def _scaled_back(
        self, context: Context, goal: Term, size: Term, isolated: Term
    ) -> Callable[[Step], Step | None]:
        def back(step: Step) -> Step | None:
            ring, own = Ring(), make(goal.op, ZERO, isolated)
            equation = make("eq", goal.args[1], make("mul", size, isolated))
            rows = [
                Row.of(ring, each) for each in (opposite(goal), own, _goal(size, True), equation)
            ]
            summands = [
                Summand(1, (rows[0],)),
                Summand(1, (rows[1], rows[2])),
                Summand(-1, (rows[3],)),
            ]
            known = (
                self.positive(context, size, True, 2),
                self.algebraic(context.assume(rows[2].formula), equation),
            )
            return context.conclude(goal, step, refutation(ring, summands), *known)

        return back

    def _logs_back(
        self,
        context: Context,
        goal: Term,
        kind: str,
        sign: int,
        size: Term,
        exponent: Term,
        other: Term,
    ) -> Callable[[Step], Step | None]:
        def back(step: Step) -> Step | None:
            (used,) = context.search.lemma(f"sign_by_logs_{kind}", size, exponent, other)
            positives = [self.positive(context, each, True, 2) for each in (size, other)]
            implication = flatten(used.clause[-1:])[-2:][sign < 0]
            last = self.algebraic(context.only([implication.args[1]]), goal, 0)
            return context.conclude(goal, step, used, last, *positives)

        return back

    def _split_for(
        self, context: Context, term: Term, strict: bool, fuel: int, factor: Term
    ) -> Step | None:
        """A factor changes sign, so cut the region where it does."""
        ring = Ring()
        polynomial, region = ring.polynomial(factor), Region(context, term)
        places = [
            (x, a)
            for x in unknowns_in(factor)
            for a in (ZERO, ONE, *region.variables)
            if a is not x
        ]
        for x, at in places if is_curved(factor) else ():
            sides = [Region(context.assume(make("lt", *pair)), term) for pair in ((x, at), (at, x))]
            if all(side.sampled and side.sign(factor) for side in sides):
                return self._in_pieces(context, term, strict, fuel - 1, x, [at])
        if degree(polynomial) > 4 or is_curved(factor):
            return None
        return self._in_pieces(context, term, strict, fuel - 1, factor, [ZERO])

    def _in_pieces(
        self, context: Context, term: Term, strict: bool, fuel: int, x: Term, cuts: Sequence[Term]
    ) -> Step | None:
        goal, cut = _goal(term, strict), cuts[0]
        below, on, above = [
            context.assume(each)
            for each in (make("lt", x, cut), make("eq", x, cut), make("lt", cut, x))
        ]
        steps: list[Known | None] = [trichotomy(x, cut)]
        attempts: tuple[Callable[[], Step | None], ...] = (
            lambda: self.positive(below, term, strict, fuel),
            lambda: self.algebraic(on, goal),
            lambda: (
                self._in_pieces(above, term, strict, fuel, x, cuts[1:])
                if cuts[1:]
                else self.positive(above, term, strict, fuel)
            ),
        )
        for attempt in attempts:
            if (step := attempt()) is None:
                return None
            steps.append(step)
        return context.conclude(goal, *steps)

    def _inverted(
        self, context: Context, term: Term, strict: bool, fuel: int, region: Region
    ) -> Step | None:
        """With `1/t` for `x`, a limit at infinity becomes a value at 0."""
        for x in unknowns_in(term):
            divides = any(each.op == "div" and occurs(x, each.args[1]) for each in subterms(term))
            if divides and region.sign(x) == 1 and "#" not in x.data[0] and fuel > 2:
                return for_any_value(
                    context,
                    _goal(term, strict),
                    x,
                    region.facts,
                    lambda inner, goal: self.positive(inner, goal.args[1], strict, fuel - 2),
                    reciprocal=True,
                )
        return None


def _cancelled(term: Term) -> Term:
    ring = Ring()
    constant, above, below = quotient_of(ring, term)
    return make(
        "div", make("mul", num(constant), product_term(ring, above)), product_term(ring, below)
    )


def _slope_shape(term: Term, x: Term) -> Term:
    """What is left of a derivative's numerator once the factors that are single atoms are gone."""
    ring = Ring()
    above = quotient_of(ring, slope(term, x)).above
    return product_term(ring, [(each, 1) for each, _ in above if len(each) > 1])


def by_calculus(
    context: Context, goal: Term, variable: Term | None = None, anchor: Term | None = None
) -> Step | None:
    if goal.op not in ("le", "lt") or not (is_curved(goal) or variable):
        return None
    if conditional_in(goal, every=True):
        return by_splitting(context, goal)
    opaque = [
        t
        for t in subterms(goal)
        if t.op in ("app", "sum", "prod", "maximum") and t.type == REAL and not t.loose
    ]
    if opaque:
        return (
            for_any_value(context, goal, opaque[-1], None, by_calculus)
            if len(opaque) <= 3
            else None
        )
    gap = make("sub", goal.args[1], goal.args[0])
    own = _goal(gap, goal.op == "lt")
    plain = context.only(fact for fact in context.facts if is_plain(fact))
    step = Signs(variable, anchor).positive(plain, gap, goal.op == "lt", _FUEL)
    return context.conclude(goal, step, linear(own, opposite(goal)))

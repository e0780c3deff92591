"""The sign of an expression in exp, log and roots, by factoring it and by differentiating.

An expression is brought to a product of factors over another. A factor that is not algebraic is
rewritten so that its derivative is simpler (a logarithm is isolated, or taken), and then compared
with its value at a point where it is least. Samples choose the variable, the form and that point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ..kernel.limits import Rejected
from ..kernel.polynomials import Polynomial, Ring
from ..kernel.rules import Step
from ..kernel.terms import ONE, ZERO, Term, make, num, occurs, subterms
from .bisection import by_bisection
from .changes import Method, by_ratio, by_reciprocal, by_solving
from .clearing import by_clearing
from .context import Context
from .derive import Known, flatten, opposite
from .elimination import coefficients
from .estimates import by_estimate, by_square
from .evaluate import magnitude
from .monotone import anchors, from_anchor, slope, turning_points
from .normal import cancelled, expanded, normalized
from .points import unknowns_in
from .quotients import Factors, product_term, quotient_of
from .region import CURVED, Positive, Region, algebraic, is_curved, sign_goal
from .remarks import where_stuck
from .rows import (
    UNIT,
    Row,
    Summand,
    atoms_of,
    degree,
    refutation,
    scaled,
    term_of,
    trichotomy,
)

FUEL = 12  # how many derivatives, cuts and changes of variable may be nested
_BOXES = (0, 150, 1500, 6000)
_TRIES = 60  # for each level of effort


class Form(NamedTuple):
    """Another expression of the same sign, and how a proof for it gives one for the first."""

    term: Term
    back: Callable[[Step], Step | None]


Plan = tuple[Term, Form]  # a variable, and the form to differentiate in it
_Start = tuple[Term, Form, Term, bool]  # with an anchor, and whether the form is 0 there


def _as_is(term: Term) -> Form:
    return Form(term, lambda step: step)


def _exact_first(starts: Iterator[_Start]) -> Iterator[_Start]:
    others = []
    for start in starts:
        if start[3]:
            yield start
        else:
            others.append(start)
    yield from sorted(others, key=lambda start: start[2].depth)


class Signs:
    def __init__(self, variable: Term | None = None, anchor: Term | None = None) -> None:
        self.variable, self.anchor = variable, anchor
        self.tries = 0
        self.barred: set[str] = set()  # the moves under way that may not be nested
        self.stuck: tuple[int, str] | None = None  # the deepest failure, and what to say of it

    def _with(self, fuel: int) -> Positive:
        return lambda context, term, strict: self.positive(context, term, strict, fuel)

    def _method(self, fuel: int) -> Method:
        return lambda context, goal: self.positive(context, goal.args[1], goal.op == "lt", fuel)

    def _once(self, move: str, attempt: Callable[[], Step | None]) -> Step | None:
        if move in self.barred:
            return None
        self.barred.add(move)
        try:
            return attempt()
        finally:
            self.barred.remove(move)

    def positive(self, context: Context, term: Term, strict: bool, fuel: int) -> Step | None:
        """`0 < term`, or `0 <= term`."""
        goal = sign_goal(term, strict)
        if step := context.recall(goal):
            return step
        try:
            return self._positive(context, goal, fuel)
        except Rejected:  # too large, or without a value
            return None

    def _positive(self, context: Context, goal: Term, fuel: int) -> Step | None:
        term, strict = goal.args[1], goal.op == "lt"
        asked = self.variable is not None and fuel == FUEL
        small = not asked and not is_curved(term) and term.depth < 6
        if small and (step := algebraic(context, goal, 0)):
            return step
        if fuel <= 0 or self.tries > _TRIES * context.effort:
            return None
        if step := by_solving(context, goal, self._method(fuel - 1)):
            return step
        region = Region(context, term)
        if not region.sampled:
            return algebraic(context, goal, max(1, context.effort))
        self.tries += is_curved(term)
        if region.sign(term) not in (0, 1):
            return None if is_curved(term) else algebraic(context, goal)
        if asked:
            return self._by_slope(context, region, strict, fuel, [(self.variable, _as_is(term))])
        simpler, steps = normalized(context, region, goal, self._with(min(fuel - 1, 3)))
        step = self._by_factors(context, region, simpler.args[1], strict, fuel)
        if step is None and not is_curved(term):
            return algebraic(context, goal, max(1, context.effort))
        return context.conclude(goal, step, *steps) or self._ratio(context, goal, region, fuel)

    def _ratio(self, context: Context, goal: Term, region: Region, fuel: int) -> Step | None:
        wanted = fuel == FUEL and is_curved(goal)
        return by_ratio(context, goal, region, self._method(fuel - 1)) if wanted else None

    def _by_factors(
        self, context: Context, region: Region, term: Term, strict: bool, fuel: int
    ) -> Step | None:
        goal = sign_goal(term, strict)
        ring = Ring()
        constant, above, below = quotient_of(ring, term)
        if not constant:
            return algebraic(context, goal)
        signs = [region.sign(term_of(ring, each)) for each, _ in [*above, *below]]
        for (factor, power), sign in zip([*above, *below], signs, strict=True):
            if sign is None and (power % 2 or strict or (factor, power) in below):
                return self._split_for(context, term, strict, fuel, term_of(ring, factor))
        rows, proofs = [], []
        for (factor, power), sign in zip([*above, *below], signs, strict=True):
            needed = strict or (factor, power) in below
            polynomial = scaled(factor, sign or 1)
            rows.append(Row.of(ring, sign_goal(term_of(ring, polynomial), needed)))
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
            goal,
            refutation(ring, summands),
            by_clearing(informed, equation, self._with(2)),
            *proofs,
        )

    def _factor(
        self, context: Context, ring: Ring, factor: Polynomial, strict: bool, fuel: int
    ) -> Step | None:
        term = term_of(ring, factor)
        goal = sign_goal(term, strict)
        if step := algebraic(context, goal, 0) or by_square(
            context, ring, factor, strict, self._with(fuel - 1)
        ):
            return step
        if not is_curved(term):
            return algebraic(context, goal, max(1, context.effort))
        if step := by_bisection(context, goal, 30):
            return step
        region = Region(context, term)
        plans = [
            (x, form)
            for x in unknowns_in(term)
            for form in self._forms(context, ring, factor, strict, x, region)
        ]
        plans.sort(key=lambda plan: _curves_left(plan[1].term, plan[0]))
        later = self._with(fuel - 2)
        step = (
            self._by_slope(context, region, strict, fuel, plans)
            or by_bisection(context, goal, _BOXES[context.effort])
            or self._once(
                "reciprocal", lambda: by_reciprocal(context, goal, region, self._method(fuel - 1))
            )
            or self._at_turns(context, region, goal, fuel, plans)
            or by_estimate(context, ring, factor, strict, later)
            or algebraic(context, goal)
        )
        if step is None and not self.barred and (self.stuck is None or fuel < self.stuck[0]):
            self.stuck = fuel, where_stuck(region, goal, derived=fuel < FUEL)
        return step

    def _by_slope(
        self, context: Context, region: Region, strict: bool, fuel: int, plans: Sequence[Plan]
    ) -> Step | None:
        """Differentiate, from the points at which the term is 0 before any others."""
        given = [self.anchor] if self.anchor is not None and fuel == FUEL else None
        starts = (
            (x, form, *each) for x, form in plans for each in anchors(region, form.term, x, given)
        )
        for x, form, anchor, exact in _exact_first(starts):
            step = from_anchor(context, form.term, strict, x, anchor, exact, self._with(fuel - 1))
            if step and (step := form.back(step)):
                return step
        return None

    def _at_turns(
        self, context: Context, region: Region, goal: Term, fuel: int, plans: Sequence[Plan]
    ) -> Step | None:
        for x, form in plans if len(region.variables) == 1 else ():
            if points := turning_points(region, form.term, x):
                return self._in_pieces(context, goal.args[1], goal.op == "lt", fuel - 2, x, points)
        return None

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
        goal, kind = sign_goal(term, strict), "strict" if strict else "weak"

        for number in atoms_of(factor) if f"sign_by_logs_{kind}" in context.search.library else ():
            atom, parts = ring.atoms[number], coefficients(factor, number)
            if atom.op not in ("var", "exp", "log") or not occurs(x, atom):
                continue
            rest, lead = term_of(ring, parts[0]), term_of(ring, parts[-1])
            sign = region.sign(lead)
            size = term_of(ring, scaled(parts[-1], sign or 1))
            alone = atom.op == "log" or (atom is x and len(parts) == 2 and _exponential(term, x))
            if sign and alone and occurs(x, lead):
                shares = [
                    make("mul", make("pow", atom, num(n)) if n else ONE, _share(ring, part, size))
                    for n, part in enumerate(parts)
                ]
                isolated = reduce(lambda a, b: make("add", a, b), shares)
                yield Form(isolated, self._scaled_back(context, goal, size, isolated))
            elif sign and atom.op == "exp" and not any(parts[1:-1]) and region.sign(rest) == -sign:
                other = term_of(ring, scaled(parts[0], -sign))
                exponent = term_of(ring, scaled(ring.polynomial(atom.args[0]), len(parts) - 1))
                logs = make("sub", make("add", exponent, make("log", size)), make("log", other))
                yield Form(
                    logs if sign > 0 else make("neg", logs),
                    self._logs_back(context, goal, kind, sign, size, exponent, other),
                )
        yield _as_is(term)

    def _scaled_back(
        self, context: Context, goal: Term, size: Term, isolated: Term
    ) -> Callable[[Step], Step | None]:
        def back(step: Step) -> Step | None:
            ring, own = Ring(), make(goal.op, ZERO, isolated)
            equation = make("eq", goal.args[1], make("mul", size, isolated))
            rows = [
                Row.of(ring, each)
                for each in (opposite(goal), own, sign_goal(size, True), equation)
            ]
            summands = [
                Summand(1, (rows[0],)),
                Summand(1, (rows[1], rows[2])),
                Summand(-1, (rows[3],)),
            ]
            known = (
                self.positive(context, size, True, 2),
                by_clearing(context.assume(rows[2].formula), equation, self._with(2)),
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
            last = algebraic(context.only([implication.args[1]]), goal, 0)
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
        goal, cut = sign_goal(term, strict), cuts[0]
        below, on, above = [
            context.assume(each)
            for each in (make("lt", x, cut), make("eq", x, cut), make("lt", cut, x))
        ]
        steps: list[Known | None] = [trichotomy(x, cut)]
        attempts: tuple[Callable[[], Step | None], ...] = (
            lambda: self.positive(below, term, strict, fuel),
            lambda: algebraic(on, goal, 0) or self.positive(on, term, strict, fuel),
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


def _exponential(term: Term, x: Term) -> bool:
    """Whether differentiating its curved parts brings down no `x`."""
    curved = [t for t in subterms(term) if t.op in CURVED and occurs(x, t)]
    return all(t.op == "exp" and not occurs(x, expanded(slope(t.args[0], x))) for t in curved)


def _share(ring: Ring, part: Polynomial, size: Term) -> Term:
    return cancelled(make("div", term_of(ring, part), size))


def _curves_left(term: Term, x: Term) -> int:
    return sum(t.op in CURVED and occurs(x, t) for t in subterms(_slope_shape(term, x)))


def _slope_shape(term: Term, x: Term) -> Term:
    """What is left of a derivative's numerator once the factors that are single atoms are gone."""
    ring = Ring()
    above = quotient_of(ring, slope(term, x)).above
    return product_term(ring, [(each, 1) for each, _ in above if len(each) > 1])

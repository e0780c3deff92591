"""The sign of an expression in exp, log and roots, by factoring it and by differentiating.

An expression is brought to a product of factors over another. A factor that is not algebraic is
rewritten so that its derivative is simpler (a logarithm is isolated, or taken), and then compared
with its value at a point where it is least. Samples choose the variable, the form and that point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Polynomial, Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, occurs, subterms
from ...tactics.arithmetic import Row, Summand, linear, refutation, trichotomy
from ...tactics.propositional import Known
from ...terms.factoring import Factors
from ...terms.nests import nested
from ...terms.parts import unknowns_in
from ...terms.polynomials import UNIT, atoms_of, degree, magnitude, scaled, term_of
from ...terms.quotients import product_term, quotient_of
from ...terms.slopes import slope
from ..core.context import Context, Prover
from .bisection import by_bisection
from .changes import by_ratio, by_reciprocal, by_solving
from .clearing import by_clearing
from .concave import by_concavity
from .estimates import by_estimate, by_square
from .forms import Form, Forms, as_is
from .monotone import anchors, from_anchor, turning_points
from .normal import normalized
from .region import CURVED, Region, SignProver, algebraic, is_analytic, is_curved, sign_goal
from .remarks import REMARK, is_dead_end, where_stuck
from .tangents import by_tangents

FUEL = 12  # how many derivatives, cuts and changes of variable may be nested
_TRIES = 60  # for each level of effort
_SIMPLE_DEPTH = 6  # of an anchor; at a deeper one, rounding can hide that a term is not 0

Direction = tuple[Term, Form]  # a variable, and the form to differentiate in it
_Start = tuple[Term, Form, Term, bool]  # with an anchor, and whether the form is 0 there


def _exact_first(starts: Iterator[_Start]) -> Iterator[_Start]:
    others = []
    for start in starts:
        if start[3] and start[2].depth <= _SIMPLE_DEPTH:
            yield start
        else:
            others.append(start)
    yield from sorted(others, key=lambda s: (not s[3], _is_bent(s[1].term, s[0]), s[2].depth))


def _is_bent(term: Term, x: Term) -> bool:
    return any(t.op in CURVED and occurs(x, t) for t in subterms(term))


class Signs:
    """One search for the sign of an expression: its moves, and how many it has made."""

    def __init__(self, variable: Term | None = None, anchor: Term | None = None) -> None:
        self.variable, self.anchor = variable, anchor
        self.tries = 0
        self.barred: set[str] = set()  # the moves under way that may not be nested
        self.stuck = False

    def prover(self, fuel: int) -> SignProver:
        return lambda context, term, strict: self.positive(context, term, strict, fuel)

    def goal_prover(self, fuel: int) -> Prover:
        return lambda context, goal: self.positive(context, goal.args[1], goal.op == "lt", fuel)

    def once(self, move: str, attempt: Callable[[], Step | None]) -> Step | None:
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
        if step := by_solving(context, goal, self.goal_prover(fuel - 1)):
            return step
        region = Region(context, term)
        if not region.sampled:
            return algebraic(context, goal, max(1, context.effort))
        self.tries += is_curved(term)
        if region.sign(term) not in (0, 1):
            return None if is_curved(term) else algebraic(context, goal)
        if self.variable is not None and asked:
            return self.from_anchors(context, region, strict, fuel, [(self.variable, as_is(term))])
        simpler, steps = normalized(context, region, goal, self.prover(min(fuel - 1, 3)))
        step = None
        if is_curved(simpler):
            step = by_concavity(context, region, simpler, self.prover(fuel - 1))
        step = context.search.credit("concavity", step)
        step = step or self._by_factors(context, region, simpler.args[1], strict, fuel)
        if step is None and not is_curved(term):
            return algebraic(context, goal, max(1, context.effort))
        return context.conclude(goal, step, *steps) or self._ratio(context, goal, region, fuel)

    def _ratio(self, context: Context, goal: Term, region: Region, fuel: int) -> Step | None:
        wanted = fuel == FUEL and is_curved(goal)
        return by_ratio(context, goal, region, self.goal_prover(fuel - 1)) if wanted else None

    def _by_factors(
        self, context: Context, region: Region, term: Term, strict: bool, fuel: int
    ) -> Step | None:
        goal = sign_goal(term, strict)
        ring = Ring()
        constant, above, below = quotient_of(ring, term)
        if not constant:
            zero = make("eq", term, ZERO)
            if strict:
                return algebraic(context, goal)
            same = by_clearing(context, zero, self.prover(2))
            return context.conclude(goal, same, linear(zero, negate(goal)))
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
                proofs.append(
                    context.solve(
                        "sign", SignProblem(self, context, ring, polynomial, needed, fuel)
                    )
                )
                if proofs[-1] is None:
                    return None
        sides = above, below
        step = self._assemble(context, ring, goal, magnitude(constant), sides, rows, proofs)
        return context.search.credit("factoring" if len(rows) > 1 else "calculus", step)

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
            Summand(1, (Row.of(ring, negate(goal)), *[row for row, n in below for _ in range(n)])),
            Summand(-1, (Row.of(ring, equation),), UNIT),
        ]
        informed = context.assume(*[row.formula for row, _ in below])
        return context.conclude(
            goal,
            refutation(ring, summands),
            by_clearing(informed, equation, self.prover(2)),
            *proofs,
        )

    def from_anchors(
        self, context: Context, region: Region, strict: bool, fuel: int, plans: Sequence[Direction]
    ) -> Step | None:
        """Differentiate, from the points at which the term is 0 before any others."""
        given = [self.anchor] if self.anchor is not None and fuel == FUEL else None
        starts = (
            (x, form, *each) for x, form in plans for each in anchors(region, form.term, x, given)
        )
        for x, form, anchor, exact in _exact_first(starts):
            if not self._applies(context, form):
                continue
            step = from_anchor(context, form.term, strict, x, anchor, exact, self.prover(fuel - 1))
            if step and (step := form.back(step)):
                return step
        return None

    def _applies(self, context: Context, form: Form) -> bool:
        return all(self.positive(context, each, True, 2) for each in form.divisors)

    def afresh(
        self, context: Context, strict: bool, fuel: int, forms: Iterable[Form]
    ) -> Step | None:
        """Start again from another form."""
        for form in list({form.term: form for form in forms}.values())[:2]:
            if not self._applies(context, form):
                continue
            step = self.positive(context, form.term, strict, fuel - 2)
            if step and (step := form.back(step)):
                return step
        return None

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
                return self.in_pieces(context, term, strict, fuel - 1, x, [at])
        if degree(polynomial) > 4 or is_curved(factor):
            return None
        return self.in_pieces(context, term, strict, fuel - 1, factor, [ZERO])

    def in_pieces(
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
                self.in_pieces(above, term, strict, fuel, x, cuts[1:])
                if cuts[1:]
                else self.positive(above, term, strict, fuel)
            ),
        )
        for attempt in attempts:
            if (step := attempt()) is None:
                return None
            steps.append(step)
        return context.conclude(goal, *steps)


class SignProblem:
    """A factor to be shown positive, with the forms in which it may be differentiated."""

    def __init__(
        self,
        signs: Signs,
        context: Context,
        ring: Ring,
        factor: Polynomial,
        strict: bool,
        fuel: int,
    ) -> None:
        self.signs, self.context, self.ring = signs, context, ring
        self.factor, self.strict, self.fuel = factor, strict, fuel
        self.term = term_of(ring, factor)
        self.goal = sign_goal(self.term, strict)

    @cached_property
    def region(self) -> Region:
        return Region(self.context, self.term)

    @cached_property
    def forms(self) -> Forms:
        return Forms(self.context, self.ring, self.factor, self.strict, self.signs.prover(2))

    @cached_property
    def plans(self) -> list[Direction]:
        found = [(x, f) for x in unknowns_in(self.term) for f in self.forms.of(x, self.region)]

        def work(plan: Direction) -> int:
            x, form = plan
            left = _curves_left(form.term, x)
            return 0 if left and form.term is self.term and _bends_simply(self.term, x) else left

        return sorted(found, key=work)


def by_quick_algebra(context: Context, p: SignProblem) -> Step | None:
    return algebraic(context, p.goal, 0)


def by_algebra(context: Context, p: SignProblem) -> Step | None:
    return algebraic(context, p.goal, max(1, context.effort))


def by_squaring(context: Context, p: SignProblem) -> Step | None:
    return by_square(context, p.ring, p.factor, p.strict, p.signs.prover(p.fuel - 1))


def by_boxes(context: Context, p: SignProblem, boxes: Sequence[int]) -> Step | None:
    return by_bisection(context, p.goal, boxes[context.effort])


def by_means(context: Context, p: SignProblem) -> Step | None:
    return by_tangents(context, p.region, p.ring, p.goal, p.signs.prover(p.fuel - 1))


def by_slope(context: Context, p: SignProblem) -> Step | None:
    return p.signs.from_anchors(context, p.region, p.strict, p.fuel, p.plans)


def in_simpler_form(context: Context, p: SignProblem) -> Step | None:
    return p.signs.afresh(context, p.strict, p.fuel, [f for _, f in p.plans if f.simpler])


def note_where_stuck(context: Context, p: SignProblem) -> None:
    if not (p.signs.stuck or p.signs.barred):
        p.signs.stuck = True
        if REMARK not in context.search.remarks and not is_dead_end(context, p.region, p.goal):
            context.search.remarks[REMARK] = where_stuck(p.region, p.goal, derived=p.fuel < FUEL)


def inverted(context: Context, p: SignProblem) -> Step | None:
    move = partial(by_reciprocal, context, p.goal, p.region, p.signs.goal_prover(p.fuel - 1))
    return p.signs.once("reciprocal", move)


def at_turning_points(context: Context, p: SignProblem) -> Step | None:
    for x, form in p.plans if len(p.region.variables) == 1 else ():
        if points := turning_points(p.region, form.term, x):
            return p.signs.in_pieces(context, p.term, p.strict, p.fuel - 2, x, points)
    return None


def exponentiated(context: Context, p: SignProblem) -> Step | None:
    move = partial(p.signs.afresh, context, p.strict, p.fuel, p.forms.exponentiated())
    return p.signs.once("exponent", move)


def is_log_of_algebra(context: Context, p: SignProblem) -> bool:
    """Whether exponentiating it leaves a claim that the laws of exp make polynomial."""
    atoms = [p.ring.atoms[each] for each in atoms_of(p.factor)]
    parts = [each.args[0] if each.op == "log" else make("exp", each) for each in atoms]
    return degree(p.factor) == 1 and not is_analytic(nested("add", parts))


def by_rational_bound(context: Context, p: SignProblem) -> Step | None:
    return by_estimate(context, p.ring, p.factor, p.strict, p.signs.prover(p.fuel - 2))


def _curves_left(term: Term, x: Term) -> int:
    return sum(t.op in CURVED and occurs(x, t) for t in subterms(_slope_shape(term, x)))


def _bends_simply(term: Term, x: Term) -> bool:
    """Whether the sign of the second derivative is that of a difference of two products."""
    above = quotient_of(Ring(), slope(slope(term, x), x)).above
    return all(len(each) <= 2 for each, _ in above)


def _slope_shape(term: Term, x: Term) -> Term:
    """What is left of a derivative's numerator once the factors that are single atoms are gone."""
    ring = Ring()
    above = quotient_of(ring, slope(term, x)).above
    return product_term(ring, [(each, 1) for each, _ in above if len(each) > 1])

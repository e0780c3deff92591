"""Where a goal enters the calculus: unaided, or by a method that a step names."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import REAL, Term, make, subterms
from ...tactics.arithmetic import linear, trichotomy
from ...terms.formulas import gap_of, is_plain
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ..core.context import Context
from ..core.generalize import for_any_value
from ..logic.rewrites import by_splitting, conditional_in
from .bisection import by_bisection
from .changes import by_solving
from .region import Region, algebraic, is_analytic, is_curved, is_real_power, sign_goal
from .remarks import REMARK
from .signs import FUEL, Signs

_ASKED_BOXES = 20_000


def _by_signs(context: Context, goal: Term, *start: Term) -> Step | None:
    """`start` is the variable to differentiate in, and the point to start from, if given."""
    remarks, earlier = context.search.remarks, context.search.remarks.get(REMARK)
    gap, strict = gap_of(goal), goal.op == "lt"
    step = Signs(*start).positive(context, gap, strict, FUEL)
    if earlier:
        remarks[REMARK] = earlier
    elif step:
        remarks.pop(REMARK, None)
    return context.conclude(goal, step, linear(sign_goal(gap, strict), negate(goal)))


def _off_the_edges(context: Context, goal: Term) -> Step | None:
    """Take apart the edges of the region, on which a factor may vanish or a logarithm fail."""
    edges = [
        fact
        for fact in Region(context, goal).facts
        if fact.op == "le"
        and not is_curved(fact)
        and not algebraic(context, make("lt", *fact.args), 0)
    ]
    if not 0 < len(edges) <= 4:
        return None
    steps = [_by_signs(context.assume(*[make("lt", *each.args) for each in edges]), goal)]
    for edge in edges if steps[0] else ():
        rest = context.only(fact for fact in context.facts if fact is not edge)
        steps += [rest.assume(make("eq", *edge.args)).prove(goal), trichotomy(*edge.args)]
    return context.conclude(goal, *steps)


def _signed(context: Context, goal: Term) -> Step | None:
    """The edges come first if the base of a power may vanish on one."""
    bases = [sign_goal(t.args[0], True) for t in subterms(goal) if is_real_power(t)]
    ways = [_by_signs, _off_the_edges]
    first, second = ways if all(algebraic(context, b, 0) for b in bases) else ways[::-1]
    return first(context, goal) or second(context, goal)


def _with_abs_opened(context: Context) -> dict[Term, Step]:
    """`abs(a) <= b` as two bounds on `a`, which the region can read."""
    found = {}
    for fact in context.facts:
        if fact.op in ("le", "lt") and fact.args[0].op == "abs":
            inside, bound = fact.args[0].args[0], fact.args[1]
            for each in make(fact.op, inside, bound), make(fact.op, make("neg", bound), inside):
                if each not in context.facts and (step := algebraic(context.only([fact]), each, 0)):
                    found[each] = step
    return found


def _excluded(region: Region) -> tuple[Term, ...] | None:
    """The sides of a fact `a != b` that cuts the region in two."""
    pairs = [f.args[0].args for f in region.facts if f.op == "not" and f.args[0].op == "eq"]
    cuts = [
        (a, b)
        for a, b in pairs
        if not is_curved(make("sub", a, b))
        and {make("lt", a, b), make("lt", b, a)}.isdisjoint(region.facts)
        and region.sign(make("sub", a, b)) is None
    ]
    return cuts[0] if region.sampled and 0 < len(cuts) <= 3 else None


def _comparison(context: Context, goal: Term) -> Step | None:
    """Without the facts about exp and log if it seems to hold so, since they blur the region."""
    if step := by_solving(context, goal, _comparison):
        return step
    gap, region = gap_of(goal), Region(context, goal)
    if sides := _excluded(region):
        below = _comparison(context.assume(make("lt", *sides)), goal)
        above = below and _comparison(context.assume(make("lt", *sides[::-1])), goal)
        return context.conclude(goal, below, above, trichotomy(*sides))
    curved = [fact for fact in region.facts if is_curved(fact)]
    if curved:
        wider = context.only(fact for fact in context.facts if fact not in curved)
        if Region(wider, goal).sign(gap) == 1 and (step := _signed(wider, goal)):
            return step
    if region.sampled and region.sign(gap) in (0, 1):
        return _signed(context, goal)
    # The goal may hold only because one of those facts cannot, given that it fails.
    for fact in [each for each in curved if is_comparison(each)][:3]:
        others = context.only(each for each in context.facts if each is not fact)
        denial = _distinct if fact.op == "eq" else _by_signs
        for inner in others, others.assume(negate(goal)):
            if step := denial(inner, negate(fact)):
                return context.conclude(goal, step)
    return None if region.sampled or not is_curved(goal) else _by_signs(context, goal)


def _implicit(context: Context, goal: Term) -> bool:
    """Whether exp and log bear on the goal through the facts alone."""
    hard = context.effort >= 2 and is_plain(goal)
    facts = Region(context, goal).facts if hard else []
    return any(is_analytic(make("and", f, goal) if f.op == "eq" else f) for f in facts)


def by_calculus(context: Context, goal: Term) -> Step | None:
    atom = goal.args[0] if goal.op == "not" else goal
    if not is_comparison(atom) or not (is_curved(goal) or _implicit(context, goal)):
        return None
    if conditional_in(goal, every=True):
        return by_splitting(context, goal)
    opaque = [
        t
        for t in subterms(goal)
        if t.op in ("app", "sum", "prod", "maximum") and t.type == REAL and not t.loose
    ]
    if opaque:
        few = len(opaque) <= 3 and atom.op != "eq"
        return for_any_value(context, goal, opaque[-1], None, by_calculus) if few else None
    plain = context.only(fact for fact in context.facts if is_plain(fact))
    opened = _with_abs_opened(plain)
    method = _comparison if atom.op != "eq" else _equation if goal is atom else _distinct
    return context.conclude(goal, method(plain.assume(*opened), goal), *opened.values())


def _equation(context: Context, goal: Term) -> Step | None:
    a, b = goal.args
    first = _by_signs(context, make("le", a, b))
    second = first and _by_signs(context, make("le", b, a))
    return context.conclude(goal, first, second, trichotomy(a, b))


def _distinct(context: Context, goal: Term) -> Step | None:
    a, b = negate(goal).args
    less = make("lt", *((a, b) if Region(context, goal).sign(make("sub", b, a)) == 1 else (b, a)))
    return context.conclude(goal, _by_signs(context, less), linear(less, negate(goal)))


def differentiated(context: Context, asked: tuple[Term, Sequence[Term]]) -> Step | None:
    goal, arguments = asked
    plain = context.only(fact for fact in context.facts if is_plain(fact))
    choices = [arguments] if arguments else [[x] for x in unknowns_in(goal)]
    return next(filter(None, (_by_signs(plain, goal, *each) for each in choices)), None)


def bisected(context: Context, asked: tuple[Term, Sequence[Term]]) -> Step | None:
    return by_bisection(context, asked[0], _ASKED_BOXES)

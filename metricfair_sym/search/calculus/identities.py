"""Equations in exp, log and roots that hold by their laws alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, make, num, subterms
from ...tactics.arithmetic import Row, Summand, equation_from, linear, refutation, trichotomy
from ...tactics.steps import axiom, rewriting, symmetry
from ...terms.formulas import is_plain
from ...terms.literals import is_comparison
from ...terms.parts import swap
from ...terms.polynomials import atoms_of, coefficients, content, expanded, term_of
from ...terms.precise import seems_at
from ...terms.quotients import cancelled
from ..core.context import Context
from .clearing import by_clearing, remainder
from .normal import normalized
from .region import Region, algebraic, sign_goal

_MAX_ROOTS = 3  # how many may be taken out of one equation


def _positive(context: Context, term: Term, strict: bool) -> Step | None:
    return algebraic(context, sign_goal(term, strict))


def by_normal_form(context: Context, goal: Term) -> Step | None:
    """Two constants that are equal, as they are at an equality case."""
    tie = goal.op in ("le", "eq") and not goal.mask and is_plain(goal)
    if not (tie and seems_at(make("eq", *goal.args), {})):
        return None
    bare = context.only([])
    simpler, steps = normalized(bare, Region(bare, goal), goal, _positive)
    return context.conclude(goal, algebraic(bare, simpler), *steps) if steps else None


def applies(context: Context, goal: Term) -> bool:
    if context.side or not context.calculus or not is_comparison(goal):
        return False
    return is_plain(goal) and any(t.op in ("exp", "log") and t.mask for t in subterms(goal))


def by_identity(context: Context, goal: Term) -> Step | None:
    """Both sides are one fraction in the same atoms, once they are in normal form."""
    region = Region(context, goal)
    if not region.sampled or region.sign(make("sub", *goal.args)) != 0:
        return None
    context = context.only(region.facts)
    simpler, steps = normalized(context, region, goal, _positive)
    step = _exponentiated(context, region, simpler) or _by_roots(context, region, simpler)
    return context.conclude(goal, step or _with_roots(context, region, simpler), *steps)


def _with_roots(context: Context, region: Region, goal: Term) -> Step | None:
    """An equation in which `exp(log(u)/2)` is taken as `sqrt(u)`."""
    split, steps = normalized(context, region, goal, _positive, halves=True)
    rooted, links = split, list[Step | None]()
    for log in [each for each in subterms(split) if each.op == "log"]:
        ring, root = Ring(), make("sqrt", *log.args)
        for power in [each for each in subterms(rooted) if each.op == "exp"]:
            if not ring.difference(make("add", *power.args, *power.args), log):
                square = make("eq", make("mul", power, power), *log.args)
                laws = [
                    axiom("exp_of_sum", *power.args, *power.args),
                    axiom("exp_of_log", *log.args),
                ]
                links += [*laws, *equation_from(square, *[each.clause[-1] for each in laws])]
                links += [_positive(context, log.args[0], True), *symmetry(root, power)]
                links += [_as_root(context.assume(square), root, power)]
                links += rewriting(rooted, power, root)
                rooted = swap(rooted, power, root)
    step = _by_roots(context, region, rooted) if links else None
    return context.conclude(goal, step, *links, *steps)


def _exponentiated(context: Context, region: Region, goal: Term) -> Step | None:
    """An equation between sums of logarithms, from that between their exponentials."""
    ring = Ring()
    gap = ring.difference(*goal.args)
    logs = {m: c for m, c in gap.items() if any(ring.atoms[n].op == "log" for n in m)}
    if not logs or any(len(monomial) > 1 for monomial in logs):
        return None
    unit = content(logs.values())
    a, b = [term_of(ring, {m: s * c / unit for m, c in gap.items() if s * c > 0}) for s in (1, -1)]
    raised = make("eq", make("exp", a), make("exp", b))
    simpler, back = normalized(context, region, raised, _positive)
    steps = [_by_roots(context, region, simpler), *back, trichotomy(*goal.args)]
    for low, high, sides in (a, b, goal.args), (b, a, goal.args[::-1]):
        steps += [
            linear(make("lt", *sides), make("le", high, low)),
            *context.search.lemma("exp_strict", low, high),
            linear(raised, make("lt", make("exp", low), make("exp", high))),
        ]
    return context.conclude(goal, *steps)


def _root_values(goal: Term) -> Iterator[tuple[Term, Term]]:
    """A square root with a guess at its value: two others, or what the equation makes it."""
    ring = Ring()
    left = remainder(ring, goal)
    roots = [each for each in subterms(goal) if each.op == "sqrt"]
    for root in roots:
        for pair in combinations([each for each in roots if each is not root], 2):
            if not ring.difference(root.args[0], make("mul", *[each.args[0] for each in pair])):
                yield root, make("mul", *pair)
    outer = [each for each in roots if ring.atom(each) in atoms_of(left)]
    for root in sorted(outer, key=lambda each: -each.depth)[:1]:
        rest, factor = [term_of(ring, each) for each in coefficients(left, ring.atom(root))]
        yield root, expanded(cancelled(make("div", rest, make("mul", num(-1), factor))))


def _by_roots(context: Context, region: Region, goal: Term, fuel: int = _MAX_ROOTS) -> Step | None:
    """Clear the fractions, once the roots that have a value in the others are gone."""
    context.search.tick()
    if not remainder(Ring(), goal):
        return by_clearing(context, goal, _positive)
    for root, value in _root_values(goal) if fuel else ():
        if region.sign(make("sub", root, value)) == 0:
            square = make("eq", make("mul", value, value), root.args[0])
            squared = _by_roots(context, region, square, fuel - 1)
            rest = squared and _by_roots(context, region, swap(goal, root, value), fuel - 1)
            same = rest and _as_root(context.assume(square), root, value)
            return context.conclude(goal, squared, rest, same, *rewriting(goal, root, value))
    return None


def _as_root(context: Context, root: Term, value: Term) -> Step | None:
    """`root = value`, given that the value has the same square, if it is not negative."""
    ring, (inside,) = Ring(), root.args
    squares = {x: Row.of(ring, make("eq", make("mul", x, x), inside)) for x in (root, value)}
    signs = {x: Row.of(ring, make("le", ZERO, x)) for x in (root, value)}
    has_value = [
        Summand(1, (Row.of(ring, negate(make("le", ZERO, inside))),)),
        Summand(1, (), ring.polynomial(value)),
        Summand(1, (squares[value],)),
    ]
    steps = [trichotomy(root, value), axiom("sqrt", inside), refutation(ring, has_value)]
    for low, high in (root, value), (value, root):
        gap = Row.of(ring, make("lt", low, high))
        summands = [Summand(1, (gap, gap)), Summand(2, (gap, signs[low]))]
        summands += [Summand(1, (squares[high],)), Summand(-1, (squares[low],))]
        steps.append(refutation(ring, summands))
    plain = context.only(fact for fact in context.facts if fact is not squares[value].formula)
    return context.conclude(make("eq", root, value), _positive(plain, value, False), *steps)

"""A convex term lies below its chord, between the bounds that the facts put on its argument."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, ZERO, Term, make, num, occurs, substitute
from ...terms.polynomials import coefficients, expanded, linear_zero, term_of
from ..core.samples import Samples
from .bounds import Frame, SummedTerm, TermBound
from .linearity import total


def chords(frame: Frame, form: Term) -> Iterator[TermBound]:
    """For a `form` that is linear in its sums, with a weight `w` and a `w*x` among the terms."""
    problem = frame.problem
    for weight, moment in permutations(frame.columns, 2):
        for x in frame.varying:
            others = {y: ONE for y in frame.varying if y is not x}
            at_one = [expanded(substitute(each.term, others)) for each in (weight, moment)]
            if at_one != [ONE, x]:
                continue
            rest = [column for column in frame.columns if column not in (weight, moment)]
            factors = {c: f for c in rest if (f := problem.factor(form, c.total)) is not ZERO}
            curve = total([make("mul", f, substitute(c.term, others)) for c, f in factors.items()])
            for low, high in _intervals(frame, x, others) if occurs(x, curve) else ():
                left, right = [_tidy(substitute(curve, {x: e}), frame.samples) for e in (low, high)]
                width = make("sub", high, low)
                height = make("sub", make("mul", low, right), make("mul", high, left))
                line: dict[SummedTerm, Term] = {
                    moment: make("div", expanded(make("sub", left, right)), width),
                    weight: make("div", expanded(height), width),
                }
                bound = frame.bound(factors | line, [width])
                term, whole = map(problem.names.hide, (bound.term, bound.total))
                enough = problem.samples.nonnegative(make("sub", form, whole))
                if enough and frame.samples.nonnegative(term):
                    yield bound
                    return


def _intervals(frame: Frame, x: Term, others: dict[Term, Term]) -> list[tuple[Term, Term]]:
    """Pairs of bounds on `x` where the other varying atoms are 1, the latest facts first."""
    ends: dict[bool, dict[Term, None]] = {True: {}, False: {}}
    for fact in reversed(frame.facts):
        if fact.op not in ("le", "lt") or not occurs(x, fact):
            continue
        small, large = [substitute(side, others) for side in fact.args]
        for side in (small.args[0], make("neg", small.args[0])) if small.op == "abs" else (small,):
            ring = Ring()
            gap = ring.difference(large, side)
            if end := linear_zero(ring, gap, x, x):
                slope = term_of(ring, coefficients(gap, ring.atom(x))[1])
                ends[frame.samples.nonnegative(slope)][_tidy(end, frame.samples)] = None
    return list(product(list(ends[True])[:3], list(ends[False])[:3]))


def _tidy(term: Term, samples: Samples) -> Term:
    """A plainer term that seems to have the same value."""
    if not term.args or term.type != "real":
        return term
    term = make(term.op, *[_tidy(arg, samples) for arg in term.args], data=term.data)
    if term.op in ("add", "sub", "neg", "mul"):
        return expanded(term)
    first, last = (term.args[0], term.args[-1]) if term.args else (term, term)
    match term.op:
        case "div" | "pow" if last is ONE:
            return first
        case "pow" if first is ONE:
            return ONE
        case "div" if last.op == "exp":
            return expanded(make("mul", first, make("exp", expanded(make("neg", last.args[0])))))
        case "pow" | "sqrt" if first.op == "exp":
            power = last if term.op == "pow" else make("div", ONE, num(2))
            return make("exp", expanded(make("mul", power, first.args[0])))
        case "log" if first.op == "exp":
            return first.args[0]
        case "abs" | "max" | "min":
            a, b = (first, expanded(make("neg", first))) if term.op == "abs" else term.args
            for small, large in (a, b), (b, a):
                if samples.nonnegative(make("sub", large, small)):
                    return small if term.op == "min" else large
    return term

"""A convex term lies above its tangent at the mean of the terms of another sum."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations, product

from ...kernel.limits import Rejected
from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, Term, make, num, occurs, substitute, subterms, var
from ...terms.evaluate import exact
from ...terms.parts import swap, unknowns_in
from ...terms.pieces import factors
from ...terms.polynomials import atoms_of, degree, expanded, linear_zero
from ...terms.quotients import cancelled
from ...terms.slopes import slope
from .bounds import Problem, TermBound
from .ranges import Range

_T = var("#t")


def at_the_mean(problem: Problem, ends: Range) -> Iterator[TermBound]:
    """For a claim that holds once a sum of `f(t)` is replaced by `n*f` at the mean of `t`."""
    *columns, count = (plain := problem.frame(ends)).columns
    for curved, straight in permutations(columns, 2):
        own = [x for x in unknowns_in(curved.term, straight.term) if x in plain.varying]
        if len(own) != 1 or not occurs(curved.total, problem.gap):
            continue
        if (curve := _as_function_of(curved.term, straight.term, own[0])) is None:
            continue
        total = straight.total if occurs(straight.total, curve) else _value(problem, straight.total)
        mean = make("div", total, count.total)
        with suppress(Rejected):  # it has no value at the mean
            height, rise = [cancelled(substitute(f, {_T: mean})) for f in (curve, slope(curve, _T))]
            level = substitute(problem.gap, {curved.total: make("mul", count.total, height)})
            if occurs(curved.total, mean) or not problem.samples.nonnegative(level):
                continue
            start = cancelled(make("sub", make("mul", rise, mean), height))
            line = {curved: ONE, straight: make("neg", rise), count: start}
            divisors = [
                t.args[1] for t in subterms(rise, start) if t.op == "div" and t.args[1].mask
            ]
            bases = [x for each in divisors for x, _ in factors(each, lambda t: t.op == "pow")]
            dominant = (problem.sums[straight.total],) * plain.samples.nonnegative(straight.term)
            frames = dict.fromkeys([plain, problem.frame(ends, dominant=dominant)])
            if dominant and not plain.samples.always_has_value(curved.term):
                del frames[plain]  # it has one only because it is less than its sum
            for frame, sign in product(frames, (1, -1)):
                multiples = {c: f if sign > 0 else make("neg", f) for c, f in line.items()}
                bound = frame.bound(multiples, bases)
                if frame.samples.nonnegative(problem.names.hide(bound.term)):
                    yield bound
                    break


def _value(problem: Problem, name: Term) -> Term:
    """What an equation gives for a named sum, or else its name."""
    for fact in problem.facts:
        if fact.op == "eq" and fact.args[0].type == name.type:
            ring = Ring()
            if value := linear_zero(ring, ring.difference(*fact.args), name, name):
                return value
    return name


def _as_function_of(term: Term, part: Term, x: Term) -> Term | None:
    """The function `f` of `_T` for which `term` seems to be `f(part)`, where both depend on `x`."""
    if not occurs(x, plain := swap(term, part, _T)):
        return plain if occurs(_T, plain) else None
    ring = Ring()
    polynomial = ring.polynomial(part)
    inside = [a for a in map(ring.atoms.__getitem__, atoms_of(polynomial)) if occurs(x, a)]
    if len(inside) != 1 or not occurs(x, term):
        return None
    (atom,) = inside
    if atom is x and list(polynomial.values()) == [1] and degree(polynomial) > 1:
        inverse = make("pow", _T, make("div", ONE, num(degree(polynomial))))
    elif (value := linear_zero(ring, ring.difference(part, _T), atom, x)) is None:
        return None
    elif atom is x:
        inverse = value
    elif atom.args[-1] is x and atom.op in _INVERSES:
        inverse = _INVERSES[atom.op](value)
    else:
        return None
    return _undone(substitute(term, {x: inverse}))


_INVERSES = {
    "div": lambda t: make("div", ONE, t),
    "sqrt": lambda t: make("pow", t, num(2)),
    "exp": lambda t: make("log", t),
    "log": lambda t: make("exp", t),
}


def _undone(term: Term) -> Term:
    """With each function cancelled against its inverse, as if all were positive."""
    if not term.args:
        return term
    args = [_undone(each) for each in term.args]
    first = args[0]
    if term.op == "log" and first.op == "exp":
        return first.args[0]
    if term.op == "sqrt" and first.op == "pow" and exact(first.args[1]) == 2:
        return first.args[0]
    if term.op == "pow" and first.op == "pow":
        return make("pow", first.args[0], expanded(make("mul", first.args[1], args[1])))
    for log in subterms(first) if term.op == "exp" else ():
        if log.op == "log" and expanded(swap(first, log, num(0))) is num(0):
            return make("pow", log.args[0], expanded(swap(first, log, ONE)))
    return make(term.op, *args, data=term.data)

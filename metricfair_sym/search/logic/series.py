"""Sums with one special term, and bounds on a series that hold however far it runs."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import ceil

from ...deferred import numpy
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import FALSE, ONE, Term, apply, lam, make, num, occurs, subterms, var
from ...tactics.steps import rewriting
from ...terms.evaluate import Evaluator, exact, is_closed
from ...terms.floats import Floats
from ...terms.formulas import gap_of
from ...terms.parts import swap, unknowns_in
from ...terms.polynomials import term_of
from ..core.context import Context
from .consequences import applied, outright
from .folds import folds_in

_I = var("#i")
_HEADS = (0, 1, 2, 3, 5, 7, 12, 25, 50)  # how many terms to add up before the rest telescope
_SAMPLED = 400


def special_term(context: Context, goal: Term) -> tuple[Term, Term, Term] | None:
    """A sum whose term tests for one index, that index, and the term at every other index."""
    for fold in folds_in([goal]) if not context.side else ():
        body = apply(fold.args[2], _I)
        tests = [t for t in subterms(body) if t.op == "eq" and _I in t.args and not t.loose]
        for test in tests if fold.op == "sum" else ():
            index = test.args[test.args[0] is _I]
            if not occurs(_I, index):
                return fold, index, Evaluator().simplified(swap(body, test, FALSE))
    return None


def by_special_term(context: Context, goal: Term) -> Step | None:
    if (found := special_term(context, goal)) is None:
        return None
    fold, index, usual = found
    split = applied(context.aside(1), "sum_but_one", *fold.args, lam(_I, usual), index)
    if split is None:
        return None
    new = split[0].args[1]
    step = context.prove(swap(goal, fold, new))
    return context.conclude(goal, step, split[1], *rewriting(goal, fold, new))


def bounded_series(context: Context, goal: Term) -> tuple[Term, Term] | None:
    """A sum and a bound on it that does not depend on where it ends."""
    folds = folds_in([goal])
    if context.side or goal.op not in ("le", "lt") or len(folds) != 1 or folds[0].op != "sum":
        return None
    ring, (fold,) = Ring(), folds
    factor = ring.polynomial(gap_of(goal)).get((ring.atom(fold),), 0)
    if factor >= 0 or exact(fold.args[0]) is None or is_closed(fold.args[1]):
        return None
    bound = term_of(
        ring, ring.polynomial(make("sub", fold, make("div", gap_of(goal), num(factor))))
    )
    free = not any(occurs(x, bound, fold.args[2]) for x in unknowns_in(fold.args[1]))
    explicit = all(each.op != "app" for each in subterms(bound, fold.args[2]))
    return (fold, bound) if free and explicit else None


def _tails(fold: Term, bound: Term) -> Iterator[tuple[Term, Term]]:
    """Where the first terms end, and a bound on all that comes after index `_I` from there on.

    The tail of a geometric series is a multiple of its next term, and that of a series of powers
    is near a multiple of `i` times its term. The multiple is found in floating point.
    """
    low, _, function = fold.args
    term, following = apply(function, _I), apply(function, make("add", _I, ONE))
    before = int(exact(low) or 0) - 1
    if not is_closed(function) or not is_closed(bound):
        ratio = make("div", bound, apply(function, low))
        yield num(before), make("mul", ratio, following)
        return
    floats = Floats({_I: numpy.arange(before, before + _SAMPLED, dtype=float)})
    terms = floats.value(following) + numpy.zeros(_SAMPLED)
    for head in _HEADS:
        room = Floats({}).value(bound) - terms[:head].sum()
        for shape in following, make("mul", _I, term), make("mul", make("add", _I, ONE), following):
            tail = (floats.value(shape) + numpy.zeros(_SAMPLED))[head:]
            with numpy.errstate(all="ignore"):
                ratios = (terms[head:-1] / -numpy.diff(tail))[terms[head:-1] > 1e-200]
            if ratios.size and numpy.isfinite(ratios).all() and ratios.min() > 0:
                times = Fraction(ceil(ratios.max() * 12 - 1e-6), 12)
                if times * tail[0] <= room + 1e-12:
                    yield num(before + head), make("mul", num(times), shape)


def by_telescoping(context: Context, goal: Term) -> Step | None:
    """Strengthen the bound by a term that shrinks as fast as the sum grows."""
    if (found := bounded_series(context, goal)) is None:
        return None
    low, high, function = found[0].args
    for end, tail in islice(_tails(*found), 2):
        values = low, end, high, function, lam(_I, tail)
        if bounded := applied(context.deeper(), "series_bound", *values):
            stronger, proof = bounded
            within = make(goal.op, stronger.args[1], found[1])
            joined = outright(context, goal, stronger, within)
            if step := context.conclude(goal, proof, context.deeper().prove(within), joined):
                return step
    return None

"""A goal with unknowns and a long fold: what is known of the fold's value stands in for it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, TRUE, Term, lam, make, num, substitute, subterms, var
from ...tactics.steps import rule
from ...terms.evaluate import (
    MAX_TERMS,
    PRECISIONS,
    SHORT,
    enclosure,
    is_closed,
    is_long,
    numeric_ends,
    term_count,
)
from ...terms.nests import nested
from ...terms.parts import swap, unknowns_in
from ...terms.polynomials import term_of
from ..core.context import Context
from ..core.generalize import hiding
from ..sums.ranges import cite, term_at
from ..sums.reals import as_reals
from .closed import evaluator_of, justified

_HOLE = var("#hole")
_DIGITS = 15  # of a bound, which is well within those of the enclosure that proves it


def _with_numeric_ends(context: Context, goal: Term) -> list[Term]:
    if context.side or not context.evaluating:
        return []
    return [each for each in subterms(goal, *context.facts) if numeric_ends(each)]


def has_long_fold(context: Context, goal: Term) -> bool:
    folds = _with_numeric_ends(context, goal)
    if any(term_count(each) > MAX_TERMS + 1 for each in folds):
        context.search.remarks["a long range"] = (
            f"A sum, product or maximum is worked out only up to {MAX_TERMS:,} terms, "
            "with those of any within it"
        )
    return any(map(is_long, folds))


def by_monomial(value: Term) -> dict[Term, Term] | None:
    """A value as constants that multiply a few products of its unknown parts."""
    if is_closed(value):
        return {ONE: value}
    ring = Ring()
    groups: dict[tuple[int, ...], list[Term]] = {}
    for monomial, coefficient in ring.polynomial(value).items():
        unknown = tuple(atom for atom in monomial if not is_closed(ring.atoms[atom]))
        known = tuple(atom for atom in monomial if atom not in unknown)
        groups.setdefault(unknown, []).append(term_of(ring, {known: coefficient}))
        if len(groups) > SHORT:
            return None
    return {term_of(ring, {key: 1}): _balanced_sum(parts) for key, parts in groups.items()}


def _balanced_sum(parts: Sequence[Term]) -> Term:
    half = len(parts) // 2
    return (
        make("add", _balanced_sum(parts[:half]), _balanced_sum(parts[half:])) if half else parts[0]
    )


def bracket(constant: Term) -> tuple[Fraction, Fraction] | None:
    """Short numbers on either side of a constant."""
    ends = enclosure(constant, PRECISIONS[0])
    if ends is None or any(abs(end.adjusted()) > 300 for end in ends if end):
        return None
    unit = Fraction(10) ** (max(ends[0].adjusted(), ends[1].adjusted()) - _DIGITS)
    return Fraction(ends[0]) // unit * unit, -(-Fraction(ends[1]) // unit) * unit


def by_value(context: Context, goal: Term) -> Step | None:
    """With bounds on the constants in a fold's value, and then with the constants themselves."""
    fold = next(filter(is_long, _with_numeric_ends(context, goal)))
    found = evaluator_of(context).rewrite(fold)
    if found is None or found.old is not fold or found.condition is not TRUE:
        return None
    parts = by_monomial(found.new)
    if parts is None:
        return _at_a_bound(context, goal, fold)
    brackets = {c: bracket(c) for c in parts.values() if c.op != "num" or c.data.denominator >> 64}
    step = None
    if not is_closed(goal) or any(not is_closed(each) for each in context.facts):
        value = nested(
            "add", [c if m is ONE else make("mul", c, m) for m, c in parts.items()] or [num(0)]
        )
        bounds = {
            c: (make("le", num(b[0]), c), make("le", c, num(b[1])))
            for c, b in brackets.items()
            if b
        }
        if len(bounds) == len(brackets):
            facts = [each for pair in bounds.values() for each in pair]
            step = hiding(context.assume(make("eq", fold, value), *facts), goal, [fold, *bounds])
            proofs = [rule("interval", e, PRECISIONS[0], ()) for e in facts] if step else []
            step = step and context.assume(make("eq", fold, value)).conclude(goal, step, *proofs)
    if step is None and brackets:
        ring = Ring()
        collected = ring.polynomial(found.new)
        if len(collected) > SHORT:
            return None
        value = term_of(ring, collected)
        step = hiding(context.assume(make("eq", fold, value)), goal, [fold])
    if step is None:
        return None
    steps = justified(context.only([]), found)
    if value is not found.new:
        steps.append(rule("identity", found.new, value))
        steps.append(rule("replace", lam(_HOLE, make("eq", fold, _HOLE)), found.new, value))
    return context.conclude(goal, step, *steps)


def _at_a_bound(context: Context, goal: Term, fold: Term) -> Step | None:
    """A sum in one unknown is compared, term by term, with its value at a bound of that."""
    unknowns = unknowns_in(fold)
    if fold.op != "sum" or len(unknowns) > 1 or goal.op not in ("le", "lt"):
        return None
    limits = [f for f in context.facts if f.op in ("le", "lt") and unknowns[0] in f.args]
    for end in [side for fact in limits for side in fact.args if not side.mask]:
        extreme = substitute(fold, {unknowns[0]: end})
        there = swap(goal, fold, extreme)
        if there.mask or not evaluator_of(context).truth(there):
            continue
        pair = (fold, extreme) if fold in subterms(goal.args[0]) else (extreme, fold)
        compared = make("le", *pair)
        joined = as_reals(context.only([compared, there]), goal)
        if step := joined and _termwise(context, *pair):
            return context.conclude(goal, joined, step, context.only([]).prove(there))
    return None


def _termwise(context: Context, lesser: Term, greater: Term) -> Step | None:
    def at(inner: Context, i: Term) -> Step | None:
        return inner.prove(make("le", term_at(lesser, i), term_at(greater, i)))

    symbolic = context.patient()
    return cite(symbolic, "sum_monotone", *lesser.args, greater.args[2], each=at)

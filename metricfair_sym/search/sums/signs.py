"""The signs of sums, from those of their terms."""

from __future__ import annotations

from collections.abc import Iterable

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, make, occurs
from ...tactics.arithmetic import linear
from ...tactics.steps import axiom, instance, rewriting
from ...terms.literals import flatten, is_universal
from ...terms.parts import unknowns_in
from ..core.context import Context
from ..core.samples import Samples
from .ranges import Range, about_ends, atoms_in, cite, given, is_ground, range_of, sums_in, term_at
from .reals import AtomNames, Instances, as_reals


def termwise(context: Context, name: str, fold: Term, relation: str = "le") -> Step | None:
    """Cite a lemma that asks for the sign of each term of a sum."""

    def each(inner: Context, i: Term) -> Step | None:
        term = term_at(fold, i)
        found = signs(inner, sums_in([term]))
        step = as_reals(inner.assume(*found), make(relation, ZERO, term))
        return step and inner.conclude(make(relation, ZERO, term), step, *found.values())

    return cite(context, name, *fold.args, each=each)


def signs(context: Context, sums: Iterable[Term]) -> dict[Term, Step]:
    """That each of some sums is nonnegative, or positive, where its terms show it."""
    found: dict[Term, Step] = {}
    for fold in sums:
        weak, strict = make("le", ZERO, fold), make("lt", ZERO, fold)
        equations = [f for f in context.facts if f.op == "eq" and fold in f.args]
        if any(sums_in([f]) == [fold] and "var" not in [a.op for a in f.args] for f in equations):
            continue
        inner, i = range_of(fold).enter(context)
        term, names = term_at(fold, i), AtomNames()
        facts = [*Instances(inner, [term]).facts, *signs(inner, sums_in([term]))]
        samples = Samples(map(names.hide, facts), [names.hide(term)])
        if strict in context.facts or not samples.nonnegative(names.hide(term)):
            continue
        if step := context.conclude(weak, termwise(context, "sum_nonnegative", fold)):
            found[weak] = step
            step = None
            if samples.positive(names.hide(term)):
                occupied = _nonempty(context, range_of(fold))
                step = termwise(context.assume(*occupied), "sum_positive", fold, "lt")
                step = context.conclude(strict, step, *occupied.values())
            if step := context.conclude(strict, step or _by_support(context, fold)):
                found[strict] = step
    return found


def _nonempty(context: Context, ends: Range) -> dict[Term, Step]:
    """That a range has an index, where the facts rule out that a sum over it is 0."""
    goal = make("le", *ends)
    for other in sums_in(filter(is_ground, context.facts)):
        if range_of(other) == ends and (step := _nonzero(context, other)):
            proof = context.conclude(goal, step, axiom("sum_empty", *other.args))
            return {goal: proof} if proof else {}
    return {}


def _nonzero(context: Context, fold: Term) -> Step | None:
    totals = [fact for fact in context.facts if sums_in([fact]) == [fold]]
    return as_reals(context.only(totals), negate(make("eq", fold, ZERO))) if totals else None


def _by_support(context: Context, fold: Term) -> Step | None:
    """A sum is positive if weights with a nonzero sum vanish wherever its terms do."""
    ends, strict = range_of(fold), make("lt", ZERO, fold)
    inner, i = ends.enter(context)
    totals = [f for f in context.facts if f.op in ("eq", "lt") and len(sums_in([f])) == 1]
    for other in sums_in(totals):
        if other is fold or range_of(other) != ends:
            continue
        term, weight, names = term_at(fold, i), term_at(other, i), AtomNames()
        facts = [*Instances(inner, [term, weight]).facts, make("lt", ZERO, weight)]
        if not Samples(map(names.hide, facts), [names.hide(term)]).positive(names.hide(term)):
            continue
        below = below_sum(context, fold, i)
        denied = context.assume(negate(strict))
        vanishing = make("eq", weight, ZERO)
        supported = as_reals(inner, make("implies", make("le", term, ZERO), vanishing), 0)
        at_most = inner.only([negate(strict), make("le", term, fold)])
        nonpositive = as_reals(at_most, make("le", term, ZERO))
        at_index = inner.assume(negate(strict)).conclude(vanishing, supported, nonpositive, below)
        vanishes = at_index and cite(denied, "sum_zero", *other.args, each=given(at_index))
        clash = _nonzero(context, other)
        if step := context.conclude(strict, vanishes, clash):
            return step
    return None


def below_sum(context: Context, fold: Term, index: Term) -> Step | None:
    """That the term at an index in the range is at most the sum, as no term is negative."""
    for lemma in context.search.lemma("sum_bounds_terms", *fold.args):
        (bounds,) = filter(is_universal, flatten(lemma.clause[-1:])[-1:])
        goal, inner = make("le", term_at(fold, index), fold), range_of(fold).holding(context, index)
        proof = termwise(context, "sum_bounds_terms", fold)
        return inner.conclude(goal, proof, instance(bounds, index))
    return None


def strictly_below_sum(context: Context, fold: Term, index: Term) -> Step | None:
    """That the term at an index is less than the sum, as there are two or more, all positive."""
    low, high, function = fold.args
    goal, last = make("lt", term_at(fold, index), fold), axiom("sum_last", *fold.args)
    earlier = make("sum", low, make("sub", high, ONE), function)
    inside, final = make("le", index, earlier.args[1]), make("lt", ZERO, term_at(fold, high))
    split, ending = last.clause[-1], make("lt", term_at(fold, high), fold)
    at_the_end = make("eq", index, high)
    if (rest := termwise(context, "sum_positive", earlier, "lt")) is None:
        return None
    return context.conclude(
        goal,
        last,
        rest,
        as_reals(context, final),
        below_sum(context, earlier, index),
        about_ends(context, make("le", low, high)),
        about_ends(context.assume(negate(inside)), at_the_end),
        linear(negate(goal), split, final, make("le", term_at(fold, index), earlier)),
        linear(negate(ending), split, make("lt", ZERO, earlier)),
        *rewriting(goal, index, high),
    )


def terms_of_sums(context: Context, goal: Term) -> list[tuple[Term, Term]]:
    """The sums at hand, each with an index at which a goal speaks of the sequences in its terms."""
    if context.side or not is_ground(goal):
        return []
    calls = {each for each in atoms_in(goal) if each.op == "app"}
    indices = dict.fromkeys(t.args[1] for t in atoms_in(goal) if t.op == "app")
    equations = [f for f in context.facts if f.op == "eq"]
    named = [f for f in equations if context.effort or {*f.args} & {*unknowns_in(goal)}]
    return [
        (fold, i)
        for i in indices
        if i.op == "var" and i.type == REAL
        for fold in sums_in([goal, *named])
        if not occurs(i, fold) and calls.issuperset(atoms_in(term_at(fold, i)))
    ]


def by_dominance(context: Context, goal: Term) -> Step | None:
    """A goal such as `s - x(i) != 0`, which needs a term to be less than its sum."""
    for fold, i in terms_of_sums(context, goal):
        below = make("lt", term_at(fold, i), fold)
        step = as_reals(context.assume(below), goal)
        if step := step and context.conclude(goal, step, strictly_below_sum(context, fold, i)):
            return step
    return None

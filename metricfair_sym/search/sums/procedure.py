"""The procedure for a comparison of sums: normalise, bound each term, and add up."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ZERO, Term, lam, make, substitute, subterms, var
from ...tactics.arithmetic import trichotomy
from ...tactics.steps import rule, symmetry
from ...terms.floats import Floats
from ...terms.formulas import gap_of
from ...terms.literals import is_comparison
from ...terms.parts import unknowns_in
from ...terms.polynomials import expanded
from ..core.context import Context, Prover
from .bounds import Problem, TermBound
from .chords import chords
from .holder import by_shares
from .linearity import equal, expand
from .means import at_the_mean
from .nested import columnwise
from .ranges import Range, atoms_in, cite, given, is_ground, sums_in, term_at
from .reals import as_reals, put
from .signs import below_sum, signs, strictly_below_sum

_HOLE = var("#hole")
_MAX_BOUNDS = 3
_LEMMAS = "sum_constant", "sum_of_two", "sum_scaled", "sum_nonnegative", "sum_equal", "sum_exchange"


def applies(context: Context, goal: Term) -> bool:
    atom = goal.args[0] if goal.op == "not" else goal
    if not (is_comparison(atom) and is_ground(goal) and sums_in([goal])) or context.side:
        return False
    products = {each for each in atoms_in(goal) if each.op == "prod"}
    if products.difference(*map(atoms_in, context.facts)):  # as a bare name, it says nothing
        return False
    return all(map(context.search.statement, _LEMMAS))


def by_sums(context: Context, goal: Term) -> Step | None:
    """As written, the sums keep their signs and shapes. In normal form, more of them cancel."""
    exchanges = (1, -1) if _has_double_sum(goal) else ()
    for order in (0, *exchanges) if goal.op == "eq" else ():
        if step := _normalised(context, goal, order, as_reals):
            return step
    if step := _by_bounds(context, goal):
        return step
    for order in exchanges or (0,):
        if step := _normalised(context, goal, order, _by_bounds):
            return step
    return None


def _has_double_sum(goal: Term) -> bool:
    return any(each.op == "sum" and each.loose for each in subterms(goal))


def _normalised(context: Context, goal: Term, order: int, then: Prover) -> Step | None:
    """Prove a goal with its sums, and those of the facts, in normal form."""
    ring, steps = Ring(), list[Step | None]()

    def normal(formula: Term, *, back: bool) -> Term:
        for fold in sums_in([formula]):
            try:
                calculation = expand(context, fold, order)
            except Rejected:  # it has too many parts, or its length is not known
                continue
            if ring.key(calculation.end) != ring.key(fold):
                template = put(formula, fold, _HOLE)
                steps.extend(calculation.transfer(template, _HOLE, back=back))
                formula = substitute(template, {_HOLE: calculation.end})
        return formula

    claim = normal(goal, back=True)
    kept = [f for f in context.facts if f not in context.search.conditions or not sums_in([f])]
    facts = [normal(fact, back=False) if is_comparison(fact) else fact for fact in kept]
    if not steps and then is _by_bounds:  # which has seen this very goal
        return None
    return context.conclude(goal, then(context.only(facts), claim), *steps)


def _about_maxima(context: Context, goal: Term) -> dict[Term, Step]:
    found = {}
    for fold in subterms(goal):
        if fold.op == "maximum" and not fold.loose:
            for lemma in context.search.lemma("max_bounds_terms", *fold.args):
                if step := cite(context, "max_bounds_terms", *fold.args):
                    found[lemma.clause[-1]] = step
    return found


def _by_bounds(context: Context, goal: Term) -> Step | None:
    named = [f for f in context.facts if f.op == "eq" and {*f.args} & {*unknowns_in(goal)}]
    constants = [each for each in subterms(goal, *named) if each.op == "sum" and not each.loose]
    found = signs(context, constants) | _about_maxima(context, goal)
    informed = context.assume(*found)
    step = as_reals(informed, goal)
    if step is None and goal.op == "eq":
        halves = [make("le", *goal.args), make("le", *goal.args[::-1])]
        first = _inequality(informed, halves[0])
        second = first and _inequality(informed, halves[1])
        step = informed.conclude(goal, first, second, trichotomy(*goal.args))
    elif step is None and goal.op != "not":
        step = _inequality(informed, goal)
    return context.conclude(goal, step, *found.values())


def _inequality(context: Context, goal: Term) -> Step | None:
    gap = gap_of(goal)
    hopeless = "no bound", gap, frozenset(context.facts), context.depth  # at any effort
    if hopeless in context.search.failures:
        return None
    problem, tried = Problem(context, gap), set[Term]()
    for bound in _bounds(problem):
        if bound.term not in tried and (step := _with_bound(context, goal, bound, problem)):
            return step
        tried.add(bound.term)
        if len(tried) == _MAX_BOUNDS:
            break
    if not tried:
        context.search.failures.add(hopeless)
    return None


def _bounds(problem: Problem) -> Iterator[TermBound]:
    """The candidates, from the simplest family on."""
    yield from by_shares(problem)
    yield from problem.tangents()
    for ends in problem.ranges:
        yield from at_the_mean(problem, ends)
    if problem.context.depth > 1:
        yield from columnwise(problem)
    yield from problem.wider()
    for form, ends in product(problem.forms, problem.ranges):
        yield from chords(problem.frame(ends), form)


def _effort(context: Context) -> int:
    """A claim that has passed the screen is worth more than the goal itself was."""
    return min(context.effort + 1, 3)


def _vanishing_part(divisor: Term) -> Term:
    """The one variable of a divisor such as `exp(x) - 1`, which is 0 with it; else the divisor."""
    variables = unknowns_in(divisor)
    if len(variables) == 1 and Floats({variables[0]: 0.0}).value(divisor) == 0:
        return variables[0]
    return divisor


def _with_bound(context: Context, goal: Term, bound: TermBound, problem: Problem) -> Step | None:
    steps: list[Step | None] = []
    inner, names = context, problem.names
    for divisor in bound.divisors:
        vanishes = make("eq", names.reveal(_vanishing_part(names.hide(divisor))), ZERO)
        step = as_reals(inner, negate(vanishes))
        if step is None and context.depth > 1:
            step = inner.deeper().assume(vanishes).prove(goal)
        if step is None:
            return None
        steps.append(step)
        inner = inner.assume(negate(vanishes))
        positive = make("lt", ZERO, vanishes.args[0])
        if positive not in inner.facts and (step := as_reals(inner, positive)):
            steps.append(step)
            inner = inner.assume(positive)
    if goal.op == "lt" and (strict := _added_strictly(inner, bound)):
        last = _from_total(inner, goal, make("lt", ZERO, bound.total), problem)
        return context.conclude(goal, *steps, last, strict)
    if (last := _from_total(inner, goal, make("le", ZERO, bound.total), problem)) is None:
        return None
    return context.conclude(goal, *steps, last, added_up(inner, bound))


def _from_total(context: Context, goal: Term, known: Term, problem: Problem) -> Step | None:
    """The goal, given the sign of a bound's total."""
    informed, names = context.assume(known), problem.names
    total = known.args[1]
    if step := as_reals(informed, goal):
        return step
    rest = expanded(make("sub", problem.gap, substitute(names.hide(total), problem.values)))
    if goal.op != known.op == "le" and problem.samples.equal(rest, ZERO):
        return None
    if problem.samples.nonnegative(rest):
        margin = make(goal.op if known.op == "le" else "le", ZERO, names.reveal(rest))
        if step := as_reals(context, margin, _effort(context)):
            return informed.conclude(goal, step, as_reals(informed.assume(margin), goal, 0))
    return as_reals(informed, goal, _effort(context))


def _at_index(context: Context, bound: TermBound) -> Step | None:
    claim = make("le", ZERO, bound.term)
    if bound.nested:
        return context.deeper().prove(claim)
    for a, b in bound.ties:
        if tie := as_reals(context, make("eq", a, b), 0):
            untied = bound._replace(term=put(bound.term, a, b), ties=bound.ties[1:])
            back = rule("replace", lam(_HOLE, put(claim, a, _HOLE)), b, a)
            return context.conclude(claim, _at_index(context, untied), tie, back, *symmetry(a, b))
    indexed = [each for each in sums_in([claim]) if each not in sums_in([bound.total])]
    found = signs(context, indexed)
    step = as_reals(context.assume(*found), claim, _effort(context))
    return context.conclude(claim, step, *found.values())


def _below(outer: Context, inner: Context, fold: Term, i: Term) -> tuple[Term, Step | None]:
    """That a term is less than its sum, or else at most that, with the proof."""
    if step := strictly_below_sum(inner, fold, i):
        return make("lt", term_at(fold, i), fold), step
    return make("le", term_at(fold, i), fold), below_sum(outer, fold, i)


def added_up(context: Context, bound: TermBound) -> Step | None:
    """Prove a bound at each index, and so `0 <= bound.total`."""

    def over(outer: Context, ranges: Sequence[Range]) -> tuple[Term, Step | None]:
        if not ranges:
            return bound.term, _at_index(outer, bound)
        inner, i = ranges[0].enter(outer)
        below = dict(_below(outer, inner, s, i) for s in bound.dominant)
        term, step = over(inner.assume(*below), ranges[1:])
        step = inner.conclude(make("le", ZERO, term), step, *below.values())
        fold = ranges[0].sum(i, term)
        return fold, step and cite(outer, "sum_nonnegative", *fold.args, each=given(step))

    return _as_total(context, "le", *over(context, bound.ranges), bound.total)


def _added_strictly(context: Context, bound: TermBound) -> Step | None:
    if len(bound.ranges) > 1:
        return None
    fold = bound.ranges[0].sum(bound.ranges[0].enter(context)[1], bound.term)
    step = signs(context, [fold]).get(make("lt", ZERO, fold))
    return _as_total(context, "lt", fold, step, bound.total)


def _as_total(
    context: Context, relation: str, fold: Term, step: Step | None, total: Term
) -> Step | None:
    """From the sign of a sum, that of a term with the same normal form."""
    if step is None:
        return None
    rewrite = rule("replace", lam(_HOLE, make(relation, ZERO, _HOLE)), fold, total)
    same = next(filter(None, (equal(context, fold, total, order) for order in (0, 1, -1))), None)
    return context.conclude(make(relation, ZERO, total), step, same, rewrite)

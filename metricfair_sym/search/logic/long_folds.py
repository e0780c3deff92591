"""Proving the value that the evaluator gives a long sum, product or maximum."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import takewhile

from ...kernel.limits import Rejected
from ...kernel.logic import negate
from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, apply, lam, make, num, substitute, var
from ...tactics.arithmetic import equation_from, linear, trichotomy
from ...tactics.propositional import Known
from ...tactics.steps import axiom, conclusion_of, generalized, instance, rewriting, rule
from ...terms.evaluate import PRECISIONS, Evaluator, Rewrite, numeric_ends
from ...terms.literals import body_at, flatten
from ...terms.nests import nested
from ...terms.parts import context_of, swap
from ...terms.unrolling import BLOCK, EARLIER, JOINS, UNITS, BlockRun, Geometric
from ..core.context import Context
from .theory import whole_step

Justifier = Callable[[Context, Rewrite], list[Known | None]]

_HOLE = var("#hole")
_MAX_PIECES = 3000


class _Unroller:
    """Extends an equation for the fold up to some index by a term or a block at a time."""

    def __init__(
        self, context: Context, fold: Term, evaluator: Evaluator, justify: Justifier
    ) -> None:
        self.context, self.fold, self.evaluator, self.justify = context, fold, evaluator, justify
        self.steps: list[Known | None] = []

    def up_to(self, end: Term) -> Term:
        return make(self.fold.op, self.fold.args[0], end, self.fold.args[2])

    def put(self, predicate: Term, old: Term, new: Term) -> None:
        if old is not new:
            self.steps.append(rule("replace", predicate, old, new))

    def restate(self, old: Term, new: Term, value: Term) -> None:
        """From `old = value` to `new = value`, where the two are identical."""
        self.steps.append(rule("identity", old, new))
        self.put(lam(_HOLE, make("eq", _HOLE, value)), old, new)

    def block(self, run: BlockRun) -> Step | None:
        """The equation for any block of a run, quantified if there are several."""
        last = num(run.blocks - 1)
        facts = [make("whole", BLOCK), make("le", ZERO, BLOCK), make("le", BLOCK, last)]
        facts = facts if run.blocks > 1 else []
        context = self.context.assume(*facts)
        evaluator = self.evaluator.at({BLOCK: ZERO}) if facts else self.evaluator
        start = before = value = self.up_to(run.indices[0])
        self.steps = [rule("identity", start, start)]
        for each in run.powers[-1]:
            self.steps += _shifts(each)
        for index, powers in zip(run.indices[1:], run.powers, strict=True):
            self.context.search.tick()
            step = axiom(f"{self.fold.op}_last", self.fold.args[0], index, self.fold.args[2])
            after, (shorter, item) = step.clause[-1].args[0], step.clause[-1].args[1].args
            self.steps += [step, linear(step.clause[0], *facts[1:2])]
            self.restate(before, shorter, value)
            self.put(self._extended(after, _HOLE, item), shorter, value)
            for old, new in self._rewrites(context, evaluator, item, powers):
                self.put(self._extended(after, value, swap(item, old, _HOLE)), old, new)
                item = swap(item, old, new)
            before, value = after, make(JOINS[self.fold.op], value, item)
        tidy = substitute(run.formula, {EARLIER: start})
        if tidy is not value:
            self.steps.append(rule("identity", value, tidy))
            self.put(lam(_HOLE, make("eq", before, _HOLE)), value, tidy)
        equation = make("eq", before, tidy)
        if not facts:
            return self.context.conclude(equation, *self.steps)
        general = make("forall", lam(BLOCK, make("implies", make("and", *facts), equation)))
        proof = self.context.conclude(body_at(general, BLOCK), *self.steps)
        return proof and generalized(proof, general, BLOCK)

    def _extended(self, total: Term, earlier: Term, item: Term) -> Term:
        return lam(_HOLE, make("eq", total, nested(JOINS[self.fold.op], [earlier, item])))

    def _rewrites(
        self, context: Context, evaluator: Evaluator, item: Term, powers: tuple[Geometric, ...]
    ) -> Iterator[tuple[Term, Term]]:
        for each in powers:
            shifted = _shifted(each.lead, each.shift)
            self.restate(shifted.power, each.power, each.split)
            yield each.power, each.split
            item = swap(item, each.power, each.split)
        while found := evaluator.rewrite(item):
            equation = make("eq", found.old, found.new)
            self.steps.append(context.conclude(equation, *self.justify(context, found)))
            yield found.old, found.new
            item = swap(item, found.old, found.new)

    def whole(self, runs: tuple[BlockRun, ...]) -> Step | None:
        formulas = list(takewhile(bool, map(self.block, runs)))
        if len(formulas) < len(runs):
            return None
        low, _, function = self.fold.args
        empty = axiom(f"{self.fold.op}_empty", low, runs[0].indices[0], function)
        self.steps = [*formulas, empty, linear(empty.clause[0])]
        reached, value = self.up_to(runs[0].indices[0]), UNITS[self.fold.op]
        for run, step in zip(runs, formulas, strict=True):
            for block in range(run.blocks):
                self.context.search.tick()
                at = {BLOCK: num(block)}
                start, end = [self.up_to(substitute(run.indices[k], at)) for k in (0, -1)]
                formula = substitute(run.formula, at)
                if step and run.blocks > 1:
                    self._instance(step.clause[-1], num(block))
                for old, new in run.leads(block).items():
                    self.steps.append(rule("identity", old, new))
                    equation = make("eq", end, substitute(formula, {EARLIER: start}))
                    self.put(context_of(equation, old), old, new)
                    formula = swap(formula, old, new)
                self.restate(reached, start, value)
                self.put(lam(EARLIER, make("eq", end, formula)), start, value)
                reached, value = end, substitute(formula, {EARLIER: value})
        self.restate(reached, self.fold, value)
        return self.context.conclude(make("eq", self.fold, value), *self.steps)

    def _instance(self, general: Term, block: Term) -> None:
        step = instance(general, block)
        bounds = step.clause[-1].args[0].args[1:]
        self.steps += [step, rule("whole", block, ())]
        self.steps += [rule("interval", each, PRECISIONS[0], ()) for each in bounds]


def _shifted(lead: Term, shift: int) -> Geometric:
    base, exponent = lead.args
    return Geometric(make("pow", base, make("add", exponent, num(shift))), lead, shift)


def _shifts(last: Geometric) -> Iterator[Step | None]:
    """Steps for `c^(e + k) = c^e*c^k`, for each `k` up to that of a block's last term."""
    base, exponent = last.lead.args
    yield linear(make("eq", base, ZERO))
    known, way = list[Term](), 1 if last.shift > 0 else -1
    for shift in range(way, last.shift + way, way):
        lower = make("add", exponent, num(min(shift, shift - way)))
        step, each = axiom("power_next", base, lower), _shifted(last.lead, shift)
        equation = make("eq", each.power, each.split)
        yield from (step, whole_step(Ring(), lower))
        yield from equation_from(equation, step.clause[-1], *known)
        known = [equation]


def long_fold(
    context: Context, rewrite: Rewrite, evaluator: Evaluator, justify: Justifier
) -> Step | None:
    """The equation of a rewrite. `justify` gives the steps for those within one term."""
    fold = rewrite.old
    if fold.op == "maximum":
        return _maximum(context, fold, rewrite.new, evaluator)
    return _Unroller(context, fold, evaluator, justify).whole(evaluator.unrolled(fold).runs)


def _maximum(context: Context, fold: Term, value: Term, evaluator: Evaluator) -> Step | None:
    """One term reaches the value, and none is above it."""
    index = evaluator.highest(fold)
    above = context.search.lemma("max_least", *fold.args, value)
    below = context.search.lemma("max_bounds_terms", *fold.args)
    if index is None or not above or not below:
        return None
    every = negate(above[0].clause[-2])
    each_below = _on_range(context, every, *numeric_ends(fold) or (0, 0))
    if each_below is None:
        return None
    bounded = context.assume(every).discharge(above)
    reached = instance(conclusion_of(below[0]), num(index))
    item = apply(fold.args[2], num(index))
    steps = [context.prove(reached.clause[-1].args[0]), context.prove(make("le", value, item))]
    sides = make("le", fold, value), make("le", item, fold), make("le", value, item)
    goal = make("eq", fold, value)
    steps += [each_below, bounded, context.discharge(below), reached]
    return context.conclude(goal, *steps, *equation_from(goal, *sides))


def _on_range(context: Context, every: Term, low: int, high: int) -> Step | None:
    """An inequality at each whole number of a range, at all of them at once or by bisection."""
    inner, x = context.fresh(REAL)
    body = body_at(every, x)
    guard, claim = flatten([body.args[0]]), body.args[1]
    if step := inner.aside().prove(body):
        return generalized(step, every, x)
    whole, pieces = make("whole", x), iter(range(_MAX_PIECES))

    def between(a: int, b: int) -> Step | None:
        context.search.tick()
        ends = make("le", num(a), x), make("le", x, num(b))
        if next(pieces, None) is None:
            return None
        try:
            return rule("interval", claim, PRECISIONS[0], ((x, num(a), num(b)),))
        except Rejected:
            pass
        if a == b:
            there = context.prove(substitute(claim, {x: num(a)}))
            steps = [there, trichotomy(x, num(a)), *rewriting(claim, x, num(a))]
            return inner.assume(*ends).conclude(claim, *steps)
        middle = (a + b) // 2
        offset = make("sub", x, num(middle))
        cut = [axiom("discrete", offset), rule("whole", offset, (x,))]
        cut.append(linear(make("le", offset, ZERO), make("lt", num(middle), x)))
        cut.append(linear(make("le", ONE, offset), make("lt", x, num(middle + 1))))
        left = between(a, middle)
        right = left and between(middle + 1, b)
        return inner.assume(whole, *ends).conclude(claim, left, right, *cut)

    ends = [make("lt", x, num(low)), make("lt", num(high), x)]
    inside = [linear(end, *[each for each in guard if each.op == "le"]) for end in ends]
    step = inner.conclude(body, between(low, high), *inside) or inner.prove(body)
    return step and generalized(step, every, x)

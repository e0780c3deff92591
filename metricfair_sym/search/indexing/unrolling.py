"""The steps from a formula as it is written to its general form.

Each sequence is taken to be a *listing* of its column: a tree of `if`s with unknowns for leaves.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import (
    FOLDS,
    ONE,
    Term,
    apply,
    lam,
    make,
    num,
    occurs,
    substitute,
    subterms,
    var,
)
from ...tactics.propositional import must_conclude
from ...tactics.steps import axiom, generalized, rewriting, rule, symmetry
from ...terms.evaluate import PRECISIONS
from ...terms.literals import body_at
from ...terms.parts import swap
from .columns import Column
from .rolling import INDEX, Rolling

_HOLE = var("#hole")


def _listing(column: Column, first: int = 1) -> Term:
    if len(column) == 1:
        return column[0]
    half = len(column) // 2
    test = make("lt", INDEX, num(first + half))
    return make("if", test, _listing(column[:half], first), _listing(column[half:], first + half))


def between_numbers(comparison: Term) -> Step:
    return rule("interval", comparison, PRECISIONS[0], ())


def _put(left: Term, right: Term, old: Term, new: Term) -> Step:
    """The step from `left = right` with `old` in the hole of `right` to that with `new`."""
    return rule("replace", lam(_HOLE, make("eq", left, right)), old, new)


def _looked_up(entry: Term) -> Step:
    """That a listing, at a numeral, is the unknown in that row."""
    steps, node = [rule("identity", entry, entry)], entry
    while node.op == "if":
        test, yes, no = node.args
        known, child = (test, yes) if test.args[0].data < test.args[1].data else (negate(test), no)
        steps += [rule("branch", node), between_numbers(known), _put(entry, _HOLE, node, child)]
        node = child
    return must_conclude([make("eq", entry, node)], steps)


def _first_term(fold: Term, item: Term) -> Iterator[Step]:
    """Steps by which a fold from 1 to 1 is its term."""
    if fold.op == "maximum":
        yield from (axiom("maximum_single", *fold.args), rule("identity", ONE, ONE))
        return
    last = axiom(f"{fold.op}_last", *fold.args)
    unfolded = last.clause[-1].args[1]
    empty = axiom(f"{fold.op}_empty", *unfolded.args[0].args)
    padded = make(unfolded.op, empty.clause[-1].args[1], item)
    yield from (last, empty, *[between_numbers(negate(each.clause[0])) for each in (last, empty)])
    yield _put(fold, make(unfolded.op, _HOLE, item), *empty.clause[-1].args)
    yield from (rule("identity", padded, item), _put(fold, _HOLE, padded, item))


class Unrolling:
    """It rewrites part by part, since an `identity` for the whole would multiply out a product."""

    def __init__(self, rolling: Rolling) -> None:
        self.rolling = rolling
        self._listings = {s: lam(INDEX, _listing(each)) for s, each in rolling.columns.items()}
        self.values = {rolling.length: num(rolling.size), **self._listings}
        self._equations: dict[Term, Step] = {}  # for each entry of a listing, and each fold

    def generalising(self, formula: Term) -> Iterator[Step]:
        """Steps by which a formula with holes, as it is written, gives its general form."""
        as_written = self.rolling.as_written
        for hole, part in reversed(self.rolling.parts.items()):
            if occurs(hole, formula):
                general = substitute(part.general, self.values)
                old, new = part.written, as_written(general)
                yield self._equation(new, old)
                yield from symmetry(new, old)
                yield rule("replace", lam(hole, as_written(formula, hole)), old, new)
                formula = substitute(formula, {hole: general})

    def _equation(self, general: Term, written: Term) -> Step:
        if general.op not in FOLDS:
            return rule("identity", general, written)
        if general not in self._equations:
            equation = make("eq", general, written)
            self._equations[general] = must_conclude([equation], self._unfolded(general))
        return self._equations[general]

    def _unfolded(self, fold: Term) -> Iterator[Step]:
        """Steps for the fold up to each index in turn, with the unknowns for the entries."""
        function = fold.args[2]
        before, first = make(fold.op, ONE, ONE, function), apply(function, ONE)
        yield from _first_term(before, first)
        value, steps = self._with_unknowns(before, _HOLE, first, 1)
        yield from steps
        for row in range(2, self.rolling.size + 1):
            self.rolling.context.search.tick()
            last = axiom(f"{fold.op}_last", ONE, num(row), function)
            after, unfolded = last.clause[-1].args
            join, (shorter, item) = unfolded.op, unfolded.args
            yield from (last, between_numbers(negate(last.clause[0])))
            yield rule("identity", shorter, before)
            for old, new in (shorter, before), (before, value):
                yield _put(after, make(join, _HOLE, item), old, new)
            value, steps = self._with_unknowns(after, make(join, value, _HOLE), item, row)
            yield from steps
            before = after

    def _with_unknowns(
        self, fold: Term, value: Term, item: Term, row: int
    ) -> tuple[Term, list[Step]]:
        """A fold equals a value with an item in its hole. Put the row's unknowns in that item."""
        steps = []
        for sequence, listing in self._listings.items():
            entry, unknown = apply(listing, num(row)), self.rolling.columns[sequence][row - 1]
            if (opened := swap(item, entry, _HOLE)) is not item:
                if entry not in self._equations:
                    self._equations[entry] = _looked_up(entry)
                rewrite = _put(fold, substitute(value, {_HOLE: opened}), entry, unknown)
                steps += [self._equations[entry], rewrite]
                item = swap(item, entry, unknown)
        return substitute(value, {_HOLE: item}), steps

    def for_every_row(self, universal: Term) -> Step:
        """At any index the listings give some one row, so what holds of each row holds there."""
        body = body_at(universal, INDEX)
        trees = [apply(each, INDEX) for each in self._listings.values()]
        steps = self._by_cases(body.args[1], [each for each in trees if each in subterms(body)])
        return generalized(self._concluded(body, steps), universal, INDEX)

    def _by_cases(self, formula: Term, nodes: Sequence[Term]) -> Iterator[Step]:
        """The formula where the test that the nodes share holds, and where it fails."""
        test = nodes[0].args[0] if nodes[0].op == "if" else None
        for side, case in ((1, test), (2, negate(test))) if test else ():
            reached, steps = formula, list[Step]()
            for node in nodes:
                steps += [rule("branch", node), *rewriting(reached, node, node.args[side])]
                reached = swap(reached, node, node.args[side])
            steps += self._by_cases(reached, [node.args[side] for node in nodes])
            yield self._concluded(formula, steps, case)

    def _concluded(self, goal: Term, steps: Iterable[Step], *cases: Term) -> Step:
        return must_conclude([goal], steps, [*self.rolling.context.facts, *cases])

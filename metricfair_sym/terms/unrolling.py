"""A long sum or product with numeric ends, written out in blocks.

Blocks in which every `if` goes the same way form a run. A run has one formula in the block's
number, so that a proof needs a few steps for each block and none for each term.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from ..kernel.limits import TooLarge, allowance
from ..kernel.polynomials import Ring, value_of
from ..kernel.terms import FOLDS, ONE, ZERO, Term, apply, make, num, substitute, subterms, var
from .nests import nested
from .parts import swap
from .polynomials import expanded, term_of

if TYPE_CHECKING:
    from .evaluate import Evaluator

BLOCK, EARLIER, _INDEX = var("#block"), var("#earlier"), var("#index")
JOINS = {"sum": "add", "prod": "mul"}
UNITS = {"sum": ZERO, "prod": ONE}

_MIN_BLOCKS = 5  # fewer are not worth a formula
_MAX_STRIDE = 6
_WORK_TO_COLLECT = 1_000_000


class Geometric(NamedTuple):
    """`power` is `lead*base^shift`, where `lead` is that power just before the block."""

    power: Term
    lead: Term
    shift: int

    @property
    def split(self) -> Term:
        return make("mul", self.lead, num(Fraction(self.lead.args[0].data) ** self.shift))


class BlockRun(NamedTuple):
    """Some blocks, numbered by `BLOCK`. One block alone has numerals for its indices."""

    blocks: int
    indices: tuple[Term, ...]  # the one before the block, and then its own
    powers: tuple[tuple[Geometric, ...], ...]  # in each of its terms
    formula: Term  # the fold to the block's end, with `EARLIER` for the fold to its start

    def leads(self, block: int) -> dict[Term, Term]:
        """The leading powers in one block. Intervals need their exponents to be numerals."""
        there = [substitute(each.lead, {BLOCK: num(block)}) for each in self.powers[0]]
        return {e: make("pow", e.args[0], expanded(e.args[1])) for e in there}


class Unrolled(NamedTuple):
    runs: tuple[BlockRun, ...]
    term: Term


def unrolled(fold: Term, low: int, high: int, evaluator: Evaluator) -> Unrolled:
    runs, term = tuple(_runs(fold, low, high, evaluator)), UNITS[fold.op]
    for run in runs:
        for block in range(run.blocks):
            formula = substitute(run.formula, {BLOCK: num(block)})
            for old, new in run.leads(block).items():
                formula = swap(formula, old, new)
            term = substitute(formula, {EARLIER: term})
    return Unrolled(runs, term)


def _runs(fold: Term, low: int, high: int, evaluator: Evaluator) -> Iterator[BlockRun]:
    size = 12 if high - low < 700 else 60  # multiples of the periods that a test is likely to have
    # The first block stands alone, since the first term is often special, as `0^(1/2)` is.
    first = low + (high - low) % size
    yield _single(fold, low - 1, first, evaluator)
    parts = subterms(apply(fold.args[2], _INDEX))
    tests = [_test(each) for each in parts if each.op in ("if", "abs", "min", "max")]
    regular = all(each.op != "lam" and not _is_irregular_power(each) for each in parts)

    def outcomes(start: int) -> list[bool | None]:
        indices = range(start + 1, start + size + 1) if regular else ()
        return [evaluator.truth(substitute(t, {_INDEX: num(i)})) for i in indices for t in tests]

    for _, alike in groupby(range(first, high, size), outcomes):
        starts = list(alike)
        if regular and len(starts) >= _MIN_BLOCKS:
            yield _repeated(fold, starts, size, evaluator)
        else:
            yield from (_single(fold, start, start + size, evaluator) for start in starts)


def _test(term: Term) -> Term:
    if term.op == "if":
        return term.args[0]
    return make("le", ZERO, *term.args) if term.op == "abs" else make("le", *term.args)


def _stride(term: Term) -> int | None:
    """For a power of a number, by how much its whole exponent grows with the index."""
    if term.op != "pow" or term.args[0].op != "num" or not term.args[0].data or term.loose:
        return None
    ring = Ring()
    exponent = dict(ring.polynomial(term.args[1]))
    stride, rest = exponent.pop((ring.atom(_INDEX),), 0), value_of(exponent)
    whole = rest is not None and rest.denominator == stride.denominator == 1
    return int(stride) if whole and 0 < abs(int(stride)) <= _MAX_STRIDE else None


def _is_irregular_power(term: Term) -> bool:
    """Whether a base that may be negative has the index in its exponent, in some other way."""
    if term.op != "pow" or _INDEX not in subterms(term.args[1]) or _stride(term):
        return False
    return any(
        e.op in ("neg", "sub") or (e.op == "num" and e.data < 0) for e in subterms(term.args[0])
    )


def _single(fold: Term, start: int, end: int, evaluator: Evaluator) -> BlockRun:
    indices = tuple(map(num, range(start, end + 1)))
    items = [evaluator.simplified(apply(fold.args[2], each)) for each in indices[1:]]
    return BlockRun(1, indices, ((),) * len(items), nested(JOINS[fold.op], [EARLIER, *items]))


def _repeated(fold: Term, starts: list[int], size: int, evaluator: Evaluator) -> BlockRun:
    start = make("add", make("mul", num(size), BLOCK), num(starts[0]))
    indices = (start, *[make("add", start, num(j)) for j in range(1, size + 1)])
    strides = {e: n for e in subterms(apply(fold.args[2], _INDEX)) if (n := _stride(e))}
    guided, items, powers = evaluator.at({BLOCK: ZERO}), [], []
    for j, index in enumerate(indices[1:], 1):
        item = apply(fold.args[2], index)
        found = [
            Geometric(substitute(e, {_INDEX: index}), substitute(e, {_INDEX: start}), stride * j)
            for e, stride in strides.items()
        ]
        for each in found:
            item = swap(item, each.power, each.split)
        items.append(guided.simplified(item))
        powers.append(tuple(found))
    formula = nested(JOINS[fold.op], [EARLIER, *items])
    if fold.op == "sum":
        with suppress(TooLarge), allowance(_WORK_TO_COLLECT):
            ring, block = Ring(), nested("add", items)
            collected = ring.polynomial(block)
            shorter = 2 * len(collected) <= size
            formula = make("add", EARLIER, term_of(ring, collected) if shorter else block)
    return BlockRun(len(starts), indices, tuple(powers), formula)


def inner_folds(fold: Term, index: int) -> list[Term]:
    """The outermost folds in one term of another."""
    parts = subterms(apply(fold.args[2], num(index)))
    return [each for each in parts if each.op in FOLDS and not each.loose]

"""A claim about sums of any length at a few small lengths, where floats can read it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from ...kernel.terms import REAL, Term, apply, conjunction, num, transform, var
from ...terms.evaluate import exact
from ...terms.floats import Floats
from ...terms.formulas import is_plain
from ...terms.literals import flatten
from ...terms.nests import nested
from ...terms.unrolling import JOINS, UNITS

_SIZES = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12)
_LONGEST = 40


def _written_out(term: Term, sizes: dict[Term, Term]) -> Term:
    """With numbers for the whole variables, short folds in full, and a variable for each entry."""

    def visit(part: Term, level: int) -> Term | None:
        if part.op in JOINS:
            low, high = [exact(_written_out(end, sizes)) for end in part.args[:2]]
            if low is None or high is None or high - low > _LONGEST:
                return part
            terms = [apply(part.args[2], num(low + n)) for n in range(int(high - low + 1))]
            written = [_written_out(each, sizes) for each in terms]
            return nested(JOINS[part.op], written or [UNITS[part.op]])
        if part.op == "forall" and part.args[0].data == REAL and sizes:
            indices = range(max(each.data for each in sizes.values()) + 1)
            cases = [_written_out(apply(part.args[0], num(n)), sizes) for n in indices]
            return conjunction(cases)
        if part.op == "implies" and not (guard := _written_out(part.args[0], sizes)).mask:
            holds = Floats({}).margin(guard) >= 0
            return _written_out(part.args[1], sizes) if holds else conjunction([])
        if part.op == "app" and part.type == REAL and part.args[0].op == "var":
            index = exact(_written_out(part.args[1], sizes)) if part.args[1].type == REAL else None
            return part if index is None else var(f"{part.args[0].data[0]}#{index}")
        return part if part.op == "lam" else sizes.get(part)

    return transform(term, visit)


def at_small_sizes(facts: Sequence[Term], term: Term) -> Iterator[tuple[Term, Term]]:
    """The facts that floats can read, and the term, at two small values of the whole variables."""
    counts = [f.args[0] for f in facts if f.op == "whole" and f.args[0].op == "var"]

    def at(size: int) -> tuple[Term, Term] | None:
        sizes = dict.fromkeys(counts, num(size))
        plain = [f for f in flatten(_written_out(f, sizes) for f in facts) if is_plain(f)]
        if Floats({}).margin(conjunction(f for f in plain if not f.mask)) < 0:
            return None
        return conjunction(f for f in plain if f.mask), _written_out(term, sizes)

    return islice(filter(None, map(at, _SIZES if counts else _SIZES[:1])), 0, 3, 2)

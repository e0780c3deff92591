"""Path indexing: finding the patterns that may match a term, without trying each.

A path is the operators on the way from a term's root to one of its parts. A pattern can match a
term only if the term has all of its paths.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from zlib import crc32

from ..kernel.printing import numeral
from ..kernel.terms import FOLDS, Term

COMMUTATIVE = ("add", "mul", "eq", "min", "max")
_FLEXIBLE = ("var", "bound", "app")  # in a pattern, these may stand for anything
_LONGEST = 10


@lru_cache(maxsize=4096)
def paths(term: Term) -> frozenset[int]:
    """The checksums of a core term's paths."""
    found: set[int] = set()
    level = {(0, term)}
    for _ in range(_LONGEST):
        rigid = [(_extended(way, part), part) for way, part in level if part.op not in _FLEXIBLE]
        found.update(way for way, _ in rigid)
        level = {
            (way if part.op in COMMUTATIVE else crc32(b"%d" % position, way), arg)
            for way, part in rigid
            for position, arg in enumerate(part.args)
        }
    return frozenset(found)


def _extended(way: int, part: Term) -> int:
    return crc32((numeral(part.data) if part.op == "num" else part.op).encode(), way)


@lru_cache(maxsize=4096)
def outer_folds(term: Term) -> tuple[Term, ...]:
    """Its folds that lie in no other and have no bound variable from outside."""
    found, pending, seen = [], [term], {term}
    for part in pending:
        if part.op not in FOLDS:
            pending += [arg for arg in dict.fromkeys(part.args) if arg not in seen]
            seen.update(part.args)
        elif not part.loose:
            found.append(part)
    return tuple(found)


def fold_paths(*terms: Term) -> frozenset[int]:
    """The paths that start at their outer folds."""
    return frozenset().union(*[paths(fold) for term in terms for fold in outer_folds(term)])


class PathIndex:
    """Named patterns, each filed under its rarest path."""

    def __init__(self, patterns: Iterable[tuple[str, Collection[int]]]) -> None:
        listed = [(name, ways) for name, ways in patterns if ways]
        counts = Counter(way for _, ways in listed for way in ways)
        self._filed: defaultdict[int, list[tuple[str, Collection[int]]]] = defaultdict(list)
        for name, ways in listed:
            self._filed[min(ways, key=counts.__getitem__)].append((name, ways))

    def within(self, present: frozenset[int]) -> list[str]:
        """The patterns with no path but these, the most specific first."""
        filed = (each for way in present for each in self._filed.get(way, ()))
        found = sorted((-len(ways), name) for name, ways in filed if present.issuperset(ways))
        return list(dict.fromkeys(name for _, name in found))

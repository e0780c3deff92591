"""The classifiers that a bound depends on, read off the way in which it was built.

It depends on each member of a minimal set that needs the whole bound while the other classifiers
treat the two individuals alike. So a sum depends on both parts, and a maximum on all that tie.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ...kernel.terms import ZERO, Term, subterms

if TYPE_CHECKING:
    from ...terms.floats import Array, Floats
    from .side_conditions import Setting

_MAX_SAMPLES, _MIN_SAMPLES, _MAX_DRAWN = 2048, 32, 500_000
_CLOSE = 1e-13
_EVERYWHERE = -1


@dataclass(frozen=True, eq=False, slots=True)
class Support:
    """A classifier's distance, or a value made of `parts`. Of `rivals`, only the largest count."""

    term: Term = ZERO
    parts: tuple[Support, ...] = ()
    rivals: bool = False
    name: str = ""


def _bits(truths: Array) -> int:
    import numpy

    if not numpy.ndim(truths):
        return _EVERYWHERE if truths else 0
    return int.from_bytes(numpy.packbits(truths).tobytes())


class _Samples:
    """Values of the symbols, at many scales. A set of samples is a number with one bit for each."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting

    @cached_property
    def _floats(self) -> Floats:
        import numpy

        from ...terms.floats import Floats

        random, symbols = numpy.random.default_rng(0), self.setting.symbols
        count = min(_MAX_SAMPLES, max(_MIN_SAMPLES, _MAX_DRAWN // (1 + len(symbols))))
        powers = random.uniform(-2, 2, count) - 3 * random.beta(0.4, 0.4, (len(symbols), count))
        return Floats(dict(zip(symbols, 10**powers, strict=True)))

    @cached_property
    def _allowed(self) -> int:
        allowed = _EVERYWHERE
        for each in self.setting.assumptions:
            low, high = map(self._floats.value, each.args)
            allowed &= _bits(low < high)
        return allowed

    def reaching(self, part: Term, whole: Term) -> int:
        """Those at which a part of a maximum equals it, or all if none meets the assumptions."""
        if not self._allowed:
            return _EVERYWHERE
        mine, top = self._floats.value(part), self._floats.value(whole)
        return self._allowed & _bits(~(mine < top * (1 - _CLOSE)))


def supporting(support: Support, bound: Term, setting: Setting) -> set[str]:
    """Which rivals count is seen at samples, unless the bound itself spells out their maximum."""
    samples, reached = _Samples(setting), dict[Support, int]()
    shown = {arg for each in subterms(bound) if each.op == "max" for arg in each.args}
    pending = [(support, _EVERYWHERE)]
    while pending:
        node, where = pending.pop()
        if not (where := where & ~reached.get(node, 0)):
            continue
        reached[node] = reached.get(node, 0) | where
        for part in node.parts:
            spelled = node.term.op == "max" and part.term in node.term.args and part.term in shown
            sure = not node.rivals or spelled or part.term is node.term
            pending.append(
                (part, where if sure else where & samples.reaching(part.term, node.term))
            )
    return {each.name for each in reached if each.name}

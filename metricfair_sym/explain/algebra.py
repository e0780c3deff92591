"""The `arithmetic` steps that only restate a comparison."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ..checking.identities import Identity
from ..kernel.logic import literal
from ..kernel.polynomials import Ring
from ..kernel.rules import Step
from ..kernel.terms import ONE, Term, make, subterms


class Rescaling(NamedTuple):
    """A comparison is `origin`, times and over the gaps of some strict inequalities."""

    origin: Term
    times: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    def then(self, later: Rescaling) -> Rescaling:
        times, over = Counter(self.times + later.times), Counter(self.over + later.over)
        return Rescaling(self.origin, (*(times - over).elements(),), (*(over - times).elements(),))


def rescaling(found: Identity, *, clears: bool) -> Rescaling | None:
    """A product is read as a multiple of one of its factors only if it `clears` a denominator."""
    if not found.solved or found.equations or len(found.products) != 1 or found.scale[1:]:
        return None
    product = found.products[0]
    if product.root is not ONE or not product.facts or (product.facts[1:] and not clears):
        return None
    *times, origin = sorted(product.facts, key=lambda f: (f.op == "le", len(subterms(f))))
    over = [fact for each in found.scale for fact in each.facts]
    positive = all(f.op == "lt" for f in (*times, *over)) and all(e.strict for e in found.scale)
    return Rescaling(origin, tuple(times), tuple(over)) if positive and origin.op != "not" else None


def is_trichotomy(step: Step) -> bool:
    """Whether it only says that `a <= b`, `b <= a` and `a != b` do not all hold."""
    facts = [literal(each) for each in step.args[0]]
    ring = Ring()
    pairs = [(each.args[0] if each.op == "not" else each).args for each in facts]
    gaps = [[ring.key(make("sub", *pair)), ring.key(make("sub", *pair[::-1]))] for pair in pairs]
    return len(set(map(frozenset, gaps))) == 1

"""The steps and conditions that only restate a comparison."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ..checking.identities import Identity, gap
from ..kernel.logic import literal
from ..kernel.polynomials import Ring, value_of
from ..kernel.rules import Step
from ..kernel.terms import ONE, ZERO, Term, make, substitute, subterms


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


def goes_without_saying(condition: Term, naturals: Collection[Term]) -> bool:
    """Such as `k + 1 >= 1` for one of the `naturals`, or `forall i in 1..k: i <= k + 1`."""
    if condition.op in ("and", "implies"):
        parts = condition.args if condition.op == "and" else condition.args[1:]
        return all(goes_without_saying(each, naturals) for each in parts)
    if condition.op == "forall" and condition.args[0].op == "fun":
        declaration, body = condition.args[0].args
        index, sort = declaration.args
        if sort.op == "range" and body.op == "le" and body.args[0] is index:
            body = make("le", sort.args[1], body.args[1])
        return goes_without_saying(body, [each for each in naturals if each is not index])
    if condition.op not in ("le", "ge"):
        return False
    if any(each.op not in ("var", "num", "add") for each in subterms(*condition.args)):
        return False
    low, high = condition.args if condition.op == "le" else condition.args[::-1]
    least = substitute(high, dict.fromkeys(naturals, ZERO))
    rooms = [value_of(Ring().polynomial(make("sub", each, low))) for each in (high, least)]
    return any(room is not None and room >= 0 for room in rooms)


def only_signs(found: Identity, left: Term) -> bool:
    """Whether it only gives the sign of a product that is in plain view, or multiplies a fact."""
    if found.products[1:]:
        return False
    if not found.solved or found.scale or _unsigned(left).op not in ("add", "sub"):
        return True
    gaps = [_unsigned(gap(fact)) for fact in found.facts]
    return any(each.op not in ("add", "sub") for each in gaps)


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else term


def is_trichotomy(step: Step) -> bool:
    """Whether it only says that `a <= b`, `b <= a` and `a != b` do not all hold."""
    facts = [literal(each) for each in step.args[0]]
    ring = Ring()
    pairs = [(each.args[0] if each.op == "not" else each).args for each in facts]
    gaps = [[ring.key(make("sub", *pair)), ring.key(make("sub", *pair[::-1]))] for pair in pairs]
    return len(set(map(frozenset, gaps))) == 1

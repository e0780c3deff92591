"""An `arithmetic` step, solved for the comparison that it is used to give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from ..kernel.logic import literal, negate
from ..kernel.polynomials import Ring, value_of
from ..kernel.rules import Step
from ..kernel.terms import ONE, ZERO, Term, make, num, subterms
from .wording import tidy


def gap(fact: Term) -> Term:
    """What a comparison says is nonnegative, positive or zero."""
    if fact.op == "not":
        return make("pow", gap(fact.args[0]), num(2))
    return tidy("sub", fact.args[1], fact.args[0])


class Product(NamedTuple):
    """A positive weight, times a square, times the gaps of some facts."""

    weight: Fraction
    root: Term
    facts: tuple[Term, ...]

    @property
    def linear(self) -> bool:
        return self.root is ONE and len(self.facts) <= 1

    @property
    def strict(self) -> bool:
        return self.root is ONE and all(fact.op in ("lt", "not") for fact in self.facts)

    def without(self, fact: Term) -> Product:
        return self._replace(facts=tuple(each for each in self.facts if each is not fact))

    def term(self) -> Term:
        runs = [(gap(fact), len(list(run))) for fact, run in groupby(self.facts)]
        runs += [(self.root, 2)] if self.root is not ONE else []
        factors = [tidy("pow", base, num(power)) for base, power in runs]
        return reduce(lambda a, b: tidy("mul", a, b), factors, num(self.weight))


def summed(products: Iterable[Product]) -> Term:
    return reduce(lambda a, b: tidy("add", a, b), [each.term() for each in products], ZERO)


class Identity(NamedTuple):
    """Given the `equations`, `scale` times the gap of the conclusion is the sum of `products`.

    Where it is not `solved`, the products sum to zero though one is positive. The denial of the
    conclusion, if there is one, is then among the facts.
    """

    solved: bool
    scale: Sequence[Product]
    products: Sequence[Product]
    equations: Sequence[Term]

    @property
    def facts(self) -> list[Term]:
        return list(dict.fromkeys(f for each in (*self.products, *self.scale) for f in each.facts))

    @property
    def linear(self) -> bool:
        return not self.scale and all(each.linear for each in self.products)


def identity_of(step: Step, conclusion: Term | None) -> Identity:
    facts, products, equations = [literal(each) for each in step.args[0]], [], []
    for weight, multiplier, factors in step.args[1]:
        used = tuple(facts[index] for index in sorted(factors))
        equations += [fact for fact in used if fact.op == "eq"]
        if all(fact.op != "eq" for fact in used):
            size, root = Fraction(weight.data), multiplier
            if root.op == "num":
                size, root = size * root.data**2, ONE
            products += [Product(size, root, used)] if size else []
    equations = list(dict.fromkeys(equations))
    denial = conclusion and negate(conclusion)
    nothing = make("le", ZERO, ZERO)
    products = [each for each in products if nothing is denial or nothing not in each.facts]
    holding = [each for each in products if denial in each.facts]
    once = holding and all(each.facts.count(denial) == 1 for each in holding)
    if not (once and denial and denial.op in ("le", "lt")):
        return Identity(False, (), products, equations)
    constant = value_of(Ring().polynomial(summed(each.without(denial) for each in holding)))
    unit = constant if constant and constant > 0 else holding[0].weight
    scale = [each.without(denial)._replace(weight=each.weight / unit) for each in holding]
    rest = [each._replace(weight=each.weight / unit) for each in products if each not in holding]
    return Identity(True, () if unit == constant else scale, _collected(rest), equations)


def _collected(products: list[Product]) -> list[Product]:
    """`g*x + g*(1 - x)` is `g`."""
    for fact in products[0].facts if products[1:] else ():
        if all(each.facts.count(fact) == 1 for each in products):
            others = summed(each.without(fact) for each in products)
            if (size := value_of(Ring().polynomial(others))) and size > 0:
                return [Product(Fraction(size), ONE, (fact,))]
    return products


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


def is_expansion(claim: Term) -> bool:
    """Whether the sides of a comparison are the same polynomial."""
    ring = Ring()
    return claim.op in ("eq", "le") and ring.key(claim.args[0]) == ring.key(claim.args[1])

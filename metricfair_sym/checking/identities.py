"""The polynomial identities on which a certificate rests."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import groupby
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel.limits import TooLarge, allowance
from ..kernel.logic import literal, negate
from ..kernel.meaning import conjuncts, sequent
from ..kernel.polynomials import Ring, value_of
from ..kernel.rules import Step, steps_of
from ..kernel.terms import ONE, REAL, ZERO, Number, Term, make, num
from ..kernel.theorems import Theorem
from ..terms.literals import flatten
from .replay import Trail, below, propagate_forward
from .wording import Wording, tidy

MAX_COMPOSED = 24  # the products up to which a fact is replaced by the identity that gives it


def gap(fact: Term) -> Term:
    """What a comparison says is nonnegative, positive or zero."""
    if fact.op == "not":
        return make("pow", gap(fact.args[0]), num(2))
    return tidy("sub", fact.args[1], fact.args[0])


def cancels(equation: Term) -> bool:
    """Whether it says that `x*(1/x)` is 1. A reader grants that wherever `1/x` is written."""
    product, one = equation.args[::-1] if equation.args[0] is ONE else equation.args
    return (
        one is ONE and product.op == "mul" and product.args[1] is make("div", ONE, product.args[0])
    )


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

    def times(self, other: Product) -> Product:
        root = tidy("mul", self.root, other.root)
        return Product(self.weight * other.weight, root, self.facts + other.facts)

    def term(self) -> Term:
        runs = [(gap(fact), len(list(run))) for fact, run in groupby(self.facts)]
        runs += [(self.root, 2)] if self.root is not ONE else []
        factors = [tidy("pow", base, num(power)) for base, power in runs]
        return reduce(lambda a, b: tidy("mul", a, b), factors, num(self.weight))


def summed(products: Iterable[Product]) -> Term:
    return reduce(lambda a, b: tidy("add", a, b), [each.term() for each in products], ZERO)


class Identity(NamedTuple):
    """Given the `equations`, `scale` times the gap of the conclusion is the sum of `products`.
    They leave out those that only cancel a fraction.

    Where it is not `solved`, the products sum to zero though one is positive. The denial of the
    conclusion, if there is one, is then among the facts.
    """

    solved: bool
    scale: Sequence[Product]
    products: Sequence[Product]
    equations: Sequence[Term]
    zeros: Sequence[Term] = ()  # the multiples of the equations that complete the sum

    @property
    def facts(self) -> list[Term]:
        return list(dict.fromkeys(f for each in (*self.products, *self.scale) for f in each.facts))

    @property
    def linear(self) -> bool:
        return not self.scale and all(each.linear for each in self.products)


def identity_of(step: Step, conclusion: Term | None) -> Identity:
    facts, products, equations = [literal(each) for each in step.args[0]], [], []
    zeros = []
    for weight, multiplier, factors in step.args[1]:
        used = tuple(facts[index] for index in sorted(factors))
        equations += [fact for fact in used if fact.op == "eq" and not cancels(fact)]
        if all(fact.op != "eq" for fact in used):
            size, root = Fraction(weight.data), multiplier
            if root.op == "num":
                size, root = size * root.data**2, ONE
            products += [Product(size, root, used)] if size else []
        else:
            zeros.append((Product(Fraction(weight.data), ONE, used), multiplier))
    equations = list(dict.fromkeys(equations))
    denial = conclusion and negate(conclusion)
    nothing = make("le", ZERO, ZERO)
    products = [each for each in products if nothing is denial or nothing not in each.facts]
    holding = [each for each in products if denial in each.facts]
    once = holding and all(each.facts.count(denial) == 1 for each in holding)
    if not (once and denial and denial.op in ("le", "lt")):
        return Identity(False, (), products, equations, _multiples(zeros, 1))
    constant = value_of(Ring().polynomial(summed(each.without(denial) for each in holding)))
    unit = constant if constant and constant > 0 else holding[0].weight
    scale = [each.without(denial)._replace(weight=each.weight / unit) for each in holding]
    rest = [each._replace(weight=each.weight / unit) for each in products if each not in holding]
    scale = [] if unit == constant else scale
    return Identity(True, scale, _collected(rest), equations, _multiples(zeros, unit))


def _multiples(zeros: Iterable[tuple[Product, Term]], unit: Number) -> list[Term]:
    return [tidy("mul", by, each._replace(weight=each.weight / unit).term()) for each, by in zeros]


def _collected(products: list[Product]) -> list[Product]:
    """`g*x + g*(1 - x)` is `g`."""
    for fact in products[0].facts if products[1:] else ():
        if all(each.facts.count(fact) == 1 for each in products):
            others = summed(each.without(fact) for each in products)
            if (size := value_of(Ring().polynomial(others))) and size > 0:
                return [Product(Fraction(size), ONE, (fact,))]
    return products


def is_expansion(claim: Term) -> bool:
    """Whether the sides of a comparison are the same polynomial."""
    ring = Ring()
    return claim.op in ("eq", "le") and ring.key(claim.args[0]) == ring.key(claim.args[1])


class Equation(NamedTuple):
    """`left` is identically the sum of the `products` and of the terms in `rest`."""

    left: Term
    products: Sequence[Product]
    rest: Sequence[Term] = ()
    chained: bool = False  # it joins several steps

    @property
    def right(self) -> Term:
        return reduce(lambda a, b: tidy("add", a, b), self.rest, summed(self.products))

    def holds(self) -> bool:
        return not Ring().difference(self.left, self.right)

    def says_something(self) -> bool:
        """Whether it has more in it than numbers, and than one term on both sides."""
        terms = [*[each.term() for each in self.products], *self.rest]
        varies = any(value_of(Ring().polynomial(each)) is None for each in terms)
        return varies and self.left is not self.right

    def worded(self, word: Wording) -> Term:
        return make("eq", word(self.left), word(self.right))


def equation_of(step: Step, conclusion: Term | None) -> Equation:
    found, left = identity_of(step, conclusion), ZERO
    if conclusion and found.solved:
        left = tidy("mul", summed(found.scale) if found.scale else ONE, gap(conclusion))
    return Equation(left, found.products, found.zeros)


def given_to(theorem: Theorem) -> Trail:
    """The literals from which a proof starts."""
    stated, used = sequent(theorem.statement), set(map(negate, theorem.proof.clause))
    given = [each for each in stated.hypotheses if literal(each) in used]
    given += conjuncts(stated.defined) if theorem.verdict == "proved" else []
    return dict.fromkeys([*map(literal, given), *flatten(given)])


def _concluding(trail: Trail, fact: Term) -> Step | None:
    """The `arithmetic` step that gives a fact, if one does."""
    cause = trail.get(fact)
    step = cause and cause[1]
    return step if isinstance(step, Step) and step.rule == "arithmetic" else None


def _chained(equation: Equation, trail: Trail) -> Equation:
    """With each fact that arithmetic gives replaced by its own products, latest first."""
    for fact in reversed(trail):
        step = _concluding(trail, fact)
        if step is None or all(fact not in each.facts for each in equation.products):
            continue
        inner = identity_of(step, fact)
        if not inner.solved or inner.scale or inner.zeros:
            continue
        products: list[Product] = []
        for each in equation.products:
            expanded = [each.without(fact)]
            for _ in range(each.facts.count(fact)):
                expanded = [a.times(b) for a in expanded for b in inner.products]
                if len(expanded) > MAX_COMPOSED:
                    return equation
            products += expanded
        if len(products) <= MAX_COMPOSED:
            equation = equation._replace(products=products, chained=True)
    return equation


def main_identity(theorem: Theorem) -> Equation | None:
    """The one identity that gives the claim, unless the proof ends in cases or in another rule."""
    if theorem.verdict != "proved":
        return None
    goal = literal(sequent(theorem.statement).claim)
    if is_expansion(goal) and goal.args[0].type == REAL:
        return Equation(goal.args[0], (), goal.args[1:])
    trail, _ = propagate_forward(given_to(theorem), goal, below(theorem.proof))
    step = _concluding(trail, goal)
    if step is None or not identity_of(step, goal).solved:
        return None
    found = _chained(equation_of(step, goal), trail)
    return found if found.holds() else None


def all_identities(theorem: Theorem) -> list[Equation]:
    """The main identity or, if there is none, that of each `arithmetic` step."""
    if theorem.verdict != "proved":
        return []
    if main := main_identity(theorem):
        return [main]
    goal = literal(sequent(theorem.statement).claim)
    trail, _ = propagate_forward(given_to(theorem), goal, below(theorem.proof))
    gives = {_concluding(trail, fact): fact for fact in trail}
    steps = [each for each in steps_of(theorem.proof) if each.rule == "arithmetic"]
    found = [equation_of(e, goal if goal in e.clause else gives.get(e)) for e in steps]
    return [each for each in found if each.says_something() and each.holds()]


def _as_sympy(equation: Equation, word: Wording, symbols: Mapping[str, object] | None) -> Any:
    """SymPy factors each square. A fact's gap stays whole, so that its sign stays plain."""
    import sympy

    from ..language.to_sympy import to_sympy

    def convert(term: Term) -> Any:
        return to_sympy(word(term), symbols)

    def product(each: Product) -> Any:
        factors = [convert(num(each.weight)), *[convert(gap(fact)) for fact in each.facts]]
        factors.append(sympy.factor(convert(each.root)) ** 2)
        return sympy.Mul(*[factor for factor in factors if factor != 1], evaluate=False)

    summands = [*map(product, equation.products), *map(convert, equation.rest)]
    summands = [each for each in summands if each != 0]
    return sympy.Eq(convert(equation.left), sympy.Add(*summands, evaluate=False), evaluate=False)


def sympy_identities(
    theorem: Theorem | None, symbols: Mapping[str, object] | None = None, *, main: bool = False
) -> list[Any]:
    """Unevaluated equations: all, or only the `main` one. Empty if SymPy cannot state them."""
    if theorem is None:
        return []
    declarations, assumptions, claim = theorem.statement.args
    try:
        with allowance():
            found = filter(None, [main_identity(theorem)]) if main else all_identities(theorem)
            word = Wording(declarations.args, [claim, *assumptions.args])
            stated = dict.fromkeys(_as_sympy(each, word, symbols) for each in found)
            return [each for each in stated if main or len(stated) == 1 or each.lhs != each.rhs]
    except (TooLarge, InputError):
        return []

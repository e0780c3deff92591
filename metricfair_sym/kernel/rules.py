"""The rules of inference.

Each rule gives a clause that holds for all values of its free variables, in every universe that
is not empty, provided that its premises and the lemmas that it cites do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .axioms import AXIOMS
from .calculus import brackets_a_zero, has_mean_slope, smooth_between
from .intervals import Enclosures
from .limits import Rejected, require, spend
from .logic import Clause, clause, contradictory, literal, negate
from .meaning import sequent
from .polynomials import Polynomial, Ring, combine, common_ring, constant, multiply
from .terms import BOOL, ONE, REAL, ZERO, Term, apply, before, make, occurs, substitute, words


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    """One use of a rule. It cannot be built unless the rule accepts it."""

    rule: str
    args: tuple[Any, ...]
    clause: Clause = field(init=False)

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise Rejected(f"there is no rule {self.rule!a}")
        object.__setattr__(self, "args", _frozen(self.args))
        object.__setattr__(self, "clause", clause(RULES[self.rule].infer(*self.args)))
        spend(len(self.clause))

    @property
    def premises(self) -> Sequence[Step]:
        if self.rule == "logic":
            return tuple(self.args[-1])
        return self.args[:1] if self.rule == "generalize" else ()


_SINGLE = (Term, Step, str, int)


def _frozen(values: Iterable[Any]) -> tuple[Any, ...]:
    """With tuples for lists, so that no premise can be taken out of a step once it is checked."""
    return tuple([each if isinstance(each, _SINGLE) else _frozen(each) for each in values])


def _require_terms(terms: Sequence[Term], type_: object = None) -> None:
    for term in terms:
        if not term.core or term.loose:
            raise Rejected("a step holds a term that is not a closed core term")
        if type_ not in (None, term.type):
            raise Rejected("a step holds a term of the wrong type")


def _instance(variables: Sequence[Term], parts: Sequence[Term], values: Sequence[Term]) -> Clause:
    _require_terms(values)
    require(len(values) == len(variables), f"{len(variables)} values are needed")
    return substitute(make("or", *parts), dict(zip(variables, values, strict=True))).args


def axiom(name: str, values: Sequence[Term]) -> Clause:
    """An axiom holds at any values of its variables."""
    require(name in AXIOMS, f"there is no axiom {name!a}")
    return _instance(*AXIOMS[name], values)


def lemma(statement: Term, values: Sequence[Term]) -> Clause:
    """So does a proved statement: a hypothesis fails, or the conclusion holds.

    `Theorem` sees to it that the statement has been proved.
    """
    cited = sequent(statement)
    parts = [*[make("not", each) for each in cited.hypotheses], cited.conclusion]
    return _instance(cited.variables, parts, values)


def logic(conclusion: Sequence[Term], premises: Sequence[Step]) -> Clause:
    """A clause follows if denying all its literals contradicts the premises propositionally."""
    _require_terms(conclusion, BOOL)
    denials = [(negate(each),) for each in conclusion]
    follows = contradictory([*denials, *[premise.clause for premise in premises]])
    require(follows, "the clause does not follow from its premises by unit propagation")
    return tuple(conclusion)


def instantiate(quantified: Term, value: Term) -> Clause:
    """`forall x: P(x)` gives `P(t)`, and `P(t)` gives `exists x: P(x)`."""
    _require_terms([quantified, value])
    require(quantified.op in ("forall", "exists"), "a quantified formula is expected")
    body = apply(quantified.args[0], value)
    return (negate(quantified), body) if quantified.op == "forall" else (negate(body), quantified)


def generalize(premise: Step, quantified: Term, variable: Term) -> Clause:
    """`C or P(v)` gives `C or forall x: P(x)`; `C or not P(v)` gives `C or not exists x: P(x)`.

    The premise holds for every `v`, and `v` occurs nowhere in the conclusion.
    """
    _require_terms([quantified, variable])
    require(quantified.op in ("forall", "exists"), "a quantified formula is expected")
    require(variable.op == "var", "only a variable can be generalized")
    spell = literal if quantified.op == "forall" else negate
    body = spell(apply(quantified.args[0], variable))
    conclusion = (*[each for each in premise.clause if each is not body], spell(quantified))
    require(not occurs(variable, *conclusion), "the variable occurs in the conclusion")
    return conclusion


def identity(left: Term, right: Term) -> Clause:
    """Two terms are equal if they differ only by polynomial identities, at any depth."""
    _require_terms([left, right])
    ring, equation = common_ring(), make("eq", left, right)
    require(ring.key(left) == ring.key(right), "the two sides are not identical")
    return (equation,)


def replace(predicate: Term, left: Term, right: Term) -> Clause:
    """`a = b` and `P(a)` give `P(b)`."""
    _require_terms([left, right])
    _require_terms([predicate], (left.type, BOOL))
    return negate(make("eq", left, right)), negate(apply(predicate, left)), apply(predicate, right)


def branch(term: Term) -> Clause:
    """An `if` equals its first branch where its test holds, and otherwise its second."""
    _require_terms([term])
    require(term.op == "if", "an `if` is expected")
    test, yes, no = term.args
    first = make("implies", test, make("eq", term, yes))
    return (make("and", first, make("or", test, make("eq", term, no))),)


def recursion(term: Term) -> Clause:
    """A recursion is its base where its count is below 1, and otherwise a step from one less.

    From any real count, that comes to an end.
    """
    _require_terms([term])
    require(term.op == "recursion", "a recursion is expected")
    count, *others, base, step = term.args
    first, later = apply(base, *others), apply(step, count, before(count, base, step), *others)
    at_first = make("implies", make("lt", count, ONE), make("eq", term, first))
    afterwards = make("implies", make("le", ONE, count), make("eq", term, later))
    return (make("and", at_first, afterwards),)


def arithmetic(facts: Sequence[Term], summands: Sequence[tuple[Term, Term, list[int]]]) -> Clause:
    """Comparisons cannot all hold if they make a sum positive that is identically zero.

    `a <= b`, `a < b`, `a = b` and `a != b` say that `b - a` is nonnegative, that it is positive,
    that it is zero, and that its square is positive. A summand is a positive weight, times a
    multiplier, times a product of these. With an equation among them it is zero. Otherwise the
    multiplier is squared, so it is nonnegative, and positive if the multiplier is 1 and each fact
    is strict.
    """
    _require_terms(facts, BOOL)
    ring, positive = common_ring(), False
    signs = [_sign(ring, literal(fact)) for fact in facts]
    products = []
    for weight, multiplier, factors in summands:
        _require_terms([weight, multiplier], REAL)
        require(weight.op == "num" and weight.data > 0, "a weight is not a positive number")
        require(all(0 <= index < len(facts) for index in factors), "a factor is not a fact")
        relations = {signs[index][0] for index in factors}
        product = ring.polynomial(multiplier)
        if "eq" not in relations:
            product = multiply(product, product)
        for index in factors:
            product = multiply(product, signs[index][1])
        positive = positive or (multiplier is ONE and relations <= {"lt"})
        products.append((weight.data, product))
    require(positive, "no summand is positive")
    require(combine(products) == constant(0), "the sum is not identically zero")
    return tuple(negate(fact) for fact in facts)


def _sign(ring: Ring, fact: Term) -> tuple[str, Polynomial]:
    comparison = fact.args[0] if fact.op == "not" else fact
    compares = comparison.op in ("le", "lt", "eq") and comparison.args[0].type == REAL
    require(compares, "a fact does not compare real numbers")
    gap = ring.difference(comparison.args[1], comparison.args[0])
    return ("lt", multiply(gap, gap)) if fact.op == "not" else (fact.op, gap)


def whole(term: Term, parts: Sequence[Term]) -> Clause:
    """A polynomial with whole coefficients in whole numbers is whole."""
    _require_terms([term, *parts], REAL)
    ring = common_ring()
    given = {ring.key(part) for part in dict.fromkeys(parts)}
    for monomial, coefficient in ring.polynomial(term).items():
        require(coefficient.denominator == 1, "a coefficient is not whole")
        for atom in monomial:
            require(frozenset({((atom,), 1)}) in given, "an atom is not given as whole")
    return (*[negate(make("whole", part)) for part in parts], make("whole", term))


def interval(claim: Term, digits: int, ranges: Sequence[tuple[Term, Term, Term]]) -> Clause:
    """An inequality holds on the given ranges if enclosures of its sides are in that order."""
    _require_terms([claim, *[term for each in ranges for term in each]])
    require(claim.op in ("le", "lt"), "an inequality is expected")
    for _, low, high in ranges:
        require(low.op == high.op == "num" and low.data <= high.data, "a range is not two numbers")
        spend(words(low.data) * words(high.data))
    enclosures = Enclosures(digits, {term: (low.data, high.data) for term, low, high in ranges})
    most, least = enclosures.of(claim.args[0])[1], enclosures.of(claim.args[1])[0]
    require(most < least or (most == least and claim.op == "le"), "the enclosures overlap")
    outside = [(make("lt", term, low), make("lt", high, term)) for term, low, high in ranges]
    return (*[each for pair in outside for each in pair], claim)


def mean_value(function: Term, low: Term, high: Term) -> Clause:
    """The mean value theorem, for a function that is differentiable from `low` to `high`."""
    _require_terms([function], (REAL, REAL))
    _require_terms([low, high], REAL)
    smooth = smooth_between(function, low, high)
    return make("le", high, low), negate(smooth), has_mean_slope(function, low, high)


def intermediate_value(zero: Term) -> Clause:
    """A differentiable function that changes sign has a least zero between, which `zero` names."""
    _require_terms([zero])
    if zero.op != "zero":
        raise Rejected("a root is expected")
    low, high, function = zero.args
    found = make("le", low, zero), make("le", zero, high), make("eq", apply(function, zero), ZERO)
    return (*[negate(premise) for premise in brackets_a_zero(zero)], make("and", *found))


class Rule(NamedTuple):
    """A rule, and the shapes of its arguments: a class, a list of one shape, or a tuple of them."""

    infer: Callable[..., Clause]
    shape: tuple[Any, ...]


RULES: dict[str, Rule] = {
    "axiom": Rule(axiom, (str, [Term])),
    "lemma": Rule(lemma, (Term, [Term])),
    "logic": Rule(logic, ([Term], [Step])),
    "instantiate": Rule(instantiate, (Term, Term)),
    "generalize": Rule(generalize, (Step, Term, Term)),
    "identity": Rule(identity, (Term, Term)),
    "replace": Rule(replace, (Term, Term, Term)),
    "branch": Rule(branch, (Term,)),
    "recursion": Rule(recursion, (Term,)),
    "arithmetic": Rule(arithmetic, ([Term], [(Term, Term, [int])])),
    "whole": Rule(whole, (Term, [Term])),
    "interval": Rule(interval, (Term, int, [(Term, Term, Term)])),
    "mean_value": Rule(mean_value, (Term, Term, Term)),
    "intermediate_value": Rule(intermediate_value, (Term,)),
}


def steps_of(proof: Step) -> list[Step]:
    """Each step that a proof uses, after its premises."""
    found: dict[Step, None] = {}
    pending = [(proof, False)]
    while pending:
        step, ready = pending.pop()
        if ready:
            found[step] = None
        elif step not in found:
            pending += [(step, True), *[(premise, False) for premise in reversed(step.premises)]]
    return list(found)

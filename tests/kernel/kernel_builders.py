"""Short ways to build terms and proofs, and an evaluator that shares no code with the kernel."""

import math
import operator
from fractions import Fraction

import mpmath
import pytest
from hypothesis import settings

from metricfair_sym.kernel.limits import Rejected
from metricfair_sym.kernel.rules import Step
from metricfair_sym.kernel.terms import BOOL, INDIVIDUAL, REAL, Term, lam, make, num, var
from metricfair_sym.kernel.theorems import Theorem

quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)

x, y, z, i, k = map(var, "xyzik")
u, v = var("u", INDIVIDUAL), var("v", INDIVIDUAL)
p, q, r = (var(name, BOOL) for name in "pqr")
f, P = var("f", (REAL, REAL)), var("P", (REAL, BOOL))
real, nat, individual = make("real"), make("nat"), make("individual")
HALF = Fraction(1, 2)


def term(value):
    return value if isinstance(value, Term) else num(value)


def t(op, *args):
    """`make`, with numbers for numerals."""
    return make(op, *map(term, args))


def rejected(reason, kind=Rejected):
    return pytest.raises(kind, match=reason)


def step(rule, *args):
    return Step(rule, args)


def every(variable, body):
    """The core `forall`."""
    return t("forall", lam(variable, body))


def some(variable, body):
    """The core `exists`."""
    return t("exists", lam(variable, body))


def fun(variable, sort, body):
    return t("fun", t("declare", variable, sort), body)


def over(op, variable, sort, body):
    """A quantifier or fold, as a statement writes it."""
    return t(op, fun(variable, sort, body))


def definition(name, parameters, body):
    declarations = [t("declare", *each) for each in parameters.items()]
    return make("definition", *declarations, term(body), data=name)


def statement(claim, fix=None, assume=()):
    declarations = [t("declare", *each) for each in (fix or {}).items()]
    return t("statement", t("fix", *declarations), t("and", *assume), claim)


PROB = definition("prob", {z: real}, t("and", t("le", 0, z), t("le", z, 1)))
prob = t("sort", PROB)


def summand(weight, multiplier, *factors):
    return term(weight), term(multiplier), list(factors)


def doubling():
    """`1 <= x` gives `2 <= 2*x`."""
    given, claim = t("le", 1, x), t("le", 2, t("mul", 2, x))
    proof = step("arithmetic", [given, t("not", claim)], [summand(2, 1, 0), summand(1, 1, 1)])
    return Theorem("doubling", "proved", statement(claim, {x: real}, [given]), proof, {})


# Quantifiers range over these samples. Every other operator has its usual meaning.
SAMPLES = [Fraction(n) for n in range(-3, 9)] + [HALF, -HALF]
_TOLERANCE = mpmath.mpf(10) ** -40


def to_mpf(value):
    if isinstance(value, Fraction):
        return mpmath.mpf(value.numerator) / value.denominator
    return mpmath.mpf(value)


def evaluate(root, values, unspecified=7):
    """A core term's value to 60 digits. `1/0`, `log(0)` and their like are `unspecified`."""
    junk = mpmath.mpf(unspecified)

    def same(a, b):
        return abs(a - b) <= _TOLERANCE * (1 + abs(a))

    def whole(a):
        return same(a, mpmath.nint(a))

    def inverse(a):
        return 1 / a if a else junk

    def power(a, b):
        if whole(b):
            count = int(mpmath.nint(b))
            return a**count if count >= 0 else inverse(a) ** -count
        return a**b if a > 0 else 0 if a == 0 and b > 0 else junk

    def items(low, high, function):
        return [function(high - n) for n in range(int(mpmath.floor(high - low + _TOLERANCE)) + 1)]

    operations = {
        **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
        "div": lambda a, b: a * inverse(b),
        "pow": power,
        "exp": mpmath.exp,
        "log": lambda a: mpmath.log(a) if a > 0 else junk,
        "sqrt": lambda a: mpmath.sqrt(a) if a >= 0 else junk,
        "min": min,
        "max": max,
        "sum": lambda *fold: sum(items(*fold)),
        "prod": lambda *fold: math.prod(items(*fold)),
        "maximum": lambda *fold: max(items(*fold), default=junk),
        "eq": same,
        "le": lambda a, b: a < b or same(a, b),
        "lt": lambda a, b: a < b and not same(a, b),
        "whole": whole,
        "not": operator.not_,
        "and": lambda *parts: all(parts),
        "or": lambda *parts: any(parts),
        "implies": lambda a, b: not a or b,
        "if": lambda test, yes, no: yes if test else no,
        "app": lambda function, argument: function(argument),
        "forall": lambda body: all(body(to_mpf(each)) for each in SAMPLES),
        "exists": lambda body: any(body(to_mpf(each)) for each in SAMPLES),
    }

    def walk(part, bound):
        if part.op == "num":
            return to_mpf(part.data)
        if part.op == "var":
            value = values[part]
            return to_mpf(value) if part.type == REAL else value
        if part.op == "bound":
            return bound[part.data[0]]
        if part.op == "lam":
            return lambda argument: walk(part.args[0], (argument, *bound))
        return operations[part.op](*[walk(arg, bound) for arg in part.args])

    with mpmath.workdps(60):
        return walk(root, ())

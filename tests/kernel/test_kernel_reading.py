"""Random statements mean to the kernel what they mean when they are read directly.

The direct reading is exact and follows the table of definedness in the docs. It unfolds and
substitutes nothing. Three names serve for every binder, so that they often hide each other.
"""

import operator
from fractions import Fraction
from random import Random

from kernel_builders import (
    HALF,
    SAMPLES,
    definition,
    evaluate,
    f,
    fun,
    k,
    nat,
    over,
    prob,
    real,
    statement,
    t,
    term,
    x,
    y,
)

from metricfair_sym.kernel.meaning import sequent

NAMES = (x, y, k)
TOTAL = {
    **{op: getattr(operator, op) for op in "add sub mul neg abs le lt ge eq ne".split()},
    "not": operator.not_,
    "iff": operator.eq,
    "max": max,
    "whole": lambda a: a % 1 == 0,
}


class NoValue(Exception):
    pass


class OutOfRange(Exception):
    """The two readings cannot be compared here: a number is irrational, or not sampled."""


def need(condition, otherwise=NoValue):
    if not condition:
        raise otherwise


def has_value(compute):
    try:
        compute()
    except NoValue:
        return False
    return True


def membership(sort, names):
    """Whether a value is of the sort. A function must have a value on the sort's domain."""
    match sort.op:
        case "real":
            return lambda a: True
        case "nat":
            return lambda a: a >= 0 and a % 1 == 0
        case "range":
            low, high = [read(end, names) for end in sort.args]
            return lambda a: low <= a <= high and a % 1 == 0
        case "arrow":
            domain, result = [membership(part, names) for part in sort.args]
            return lambda g: all([result(g(a)) for a in SAMPLES if domain(a)])  # noqa: C419
    return lambda a: has_value(lambda: need(call(sort.args[0], [a])))


def restricted(function, domain):
    return lambda a: need(domain(a)) or need(a in SAMPLES, OutOfRange) or function(a)


def call(defined, arguments):
    names = {}
    for parameter, argument in zip(defined.args[:-1], arguments, strict=True):
        name, sort = parameter.args
        need(membership(sort, names)(argument))
        takes = sort.op == "arrow"
        names[name] = restricted(argument, membership(sort.args[0], names)) if takes else argument
    return read(defined.args[-1], names)


def read(part, names):
    op, args = part.op, part.args
    match op:
        case "num":
            return Fraction(part.data)
        case "var":
            return names[part]
        case "and" | "or":
            return (all if op == "and" else any)(read(arg, names) for arg in args)
        case "implies":
            return not read(args[0], names) or read(args[1], names)
        case "if":
            return read(args[1 if read(args[0], names) else 2], names)
        case "defined":
            return has_value(lambda: read(args[0], names))
        case "is":
            return membership(args[1], names)(read(args[0], names))
        case "call":
            return call(args[0], [read(arg, names) for arg in args[1:]])
        case "fun":
            name, sort = args[0].args
            return lambda a: need(membership(sort, names)(a)) or read(args[1], names | {name: a})
        case "forall" | "exists" | "sum_of" | "min_of":
            sort, body = args[0].args[0].args[1], read(args[0], names)
            within = membership(sort, names)
            items = [body(a) for a in SAMPLES if within(a)]
            if op in ("forall", "exists"):
                return (all if op == "forall" else any)(items)
            ends = [read(end, names) for end in sort.args]
            need(ends[0] % 1 == ends[1] % 1 == 0)
            need(all(end in SAMPLES for end in ends), OutOfRange)
            return Fraction(sum(items)) if op == "sum_of" else need(items) or min(items)
    values = [read(arg, names) for arg in args]
    a, b = values[0], values[-1]
    match op:
        case "app":
            return a(b)
        case "div":
            return need(b != 0) or a / b
        case "pow":
            need(a > 0 or (a == 0 and b >= 0) or (a < 0 and b % 1 == 0))
            need(b % 1 == 0 and abs(b) < 4, OutOfRange)
            return a**b
    return TOTAL[op](*values)


class Author(Random):
    """Writes a number, formula, sort or function in these names, to about this depth."""

    def one_of(self, depth, simple, *compound):
        return self.choice(compound)() if depth > 0 else self.choice(simple)

    def bound(self, write, names, depth, sort):
        name = self.choice(NAMES)
        return name, sort, write([*names, name], depth)

    def number(self, names, depth):
        def number():
            return self.number(names, depth - self.choice([1, 2]))

        def fold():
            parts = self.bound(self.number, names, depth - 1, self.indices(names, depth - 2))
            return over(self.choice(["sum_of", "min_of"]), *parts)

        return self.one_of(
            depth,
            [*map(term, (0, 1, 2, -1, HALF)), *[each for each in names if each is not f] * 2],
            lambda: t(self.choice("add sub mul div div pow max".split()), number(), number()),
            lambda: t("div", number(), number()),
            lambda: t("if", self.formula(names, depth - 1), number(), number()),
            lambda: t("app", self.function(names, depth - 1), number()),
            lambda: self.use(self.number, names, depth - 1),
            fold,
        )

    def formula(self, names, depth):
        def formula():
            return self.formula(names, depth - 1)

        def number():
            return self.number(names, depth - 1)

        def quantified():
            parts = self.bound(self.formula, names, depth - 1, self.sort(names, depth - 2))
            return over(self.choice(["forall", "exists"]), *parts)

        return self.one_of(
            depth,
            [t(self.choice("le lt ge eq ne".split()), *[self.number(names, 1) for _ in "ab"])],
            lambda: t(self.choice(["le", "eq"]), number(), number()),
            lambda: t(self.choice(["and", "or", "implies", "iff"]), formula(), formula()),
            lambda: t("if", formula(), formula(), formula()),
            lambda: t("not", formula()),
            lambda: t("defined", number()),
            lambda: t("is", number(), self.sort(names, depth - 1)),
            lambda: self.use(self.formula, names, depth - 1),
            quantified,
        )

    def indices(self, names, depth):
        return t("range", self.number(names, depth), self.number(names, depth))

    def sort(self, names, depth):
        def own():
            return t("sort", definition("own", {x: self.sort([], 0)}, self.formula([x], depth - 1)))

        plain = [real, real, nat, prob]
        return self.one_of(depth, plain, lambda: self.indices(names, depth - 1), own, lambda: nat)

    def function(self, names, depth):
        if f in names:
            return f
        return fun(*self.bound(self.number, names, depth, self.sort(names, depth - 1)))

    def use(self, write, names, depth):
        first, second = self.sample(NAMES, 2)
        parameters = {first: self.sort([], depth - 1), second: self.sort([first], depth - 1)}
        arguments = [self.number(names, depth - 1) for _ in parameters]
        if self.random() < 0.3:
            parameters[f] = t("arrow", self.sort([first], depth - 1), self.sort([], 0))
            arguments.append(self.function(names, depth - 1))
        return t("call", definition("d", parameters, write([*parameters], depth)), *arguments)


def readings(seed):
    """At each point, the direct reading of a random claim and the kernel's."""
    claim = Author(seed).formula(NAMES, 3)
    stated = sequent(statement(claim, {x: real, y: prob, k: nat}))
    for point in [(0, 0, 0), (-1, HALF, 1), (HALF, 1, 2)]:
        at = dict(zip(NAMES, map(Fraction, point), strict=True))
        try:
            direct = read(claim, at)
        except NoValue:
            direct = None
        except OutOfRange:
            continue
        junk = (0, -7)[seed % 2]
        defined = evaluate(stated.defined, at, junk)
        yield direct, bool(evaluate(stated.claim, at, junk)) if defined else None


def test_the_kernel_reads_a_claim_as_the_docs_say():
    found = {seed: list(readings(seed)) for seed in range(100)}
    assert [seed for seed, pairs in found.items() if any(a is not b for a, b in pairs)] == []
    assert {direct for pairs in found.values() for direct, _ in pairs} == {True, False, None}

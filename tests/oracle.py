"""Random claims, and an evaluator for them that shares no code with the package.

A claim is a tree of tuples. A number is a Fraction while that is exact, and an interval after.
"""

import operator
from fractions import Fraction
from itertools import product

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from mpmath import iv

iv.prec = 200

GRID = [Fraction(each) for each in "-3 -1 -1/2 0 1/3 1/2 1 2 7".split()]
POINTS = [{"x": x, "y": y} for x, y in product(GRID, repeat=2)]
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


class NoValue(Exception):
    pass


class TooClose(Exception):
    """The intervals do not settle a comparison."""


def quickly(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def _compound(parts):
    return st.one_of(
        st.tuples(st.sampled_from([*ARITHMETIC, "min", "max"]), parts, parts),
        st.tuples(st.sampled_from(["exp", "log", "sqrt", "abs", "neg"]), parts),
        st.tuples(st.just("^"), parts, st.sampled_from([Fraction(n, 2) for n in (-2, 0, 1, 4, 6)])),
    )


terms = st.recursive(st.sampled_from(["x", "y"]) | st.sampled_from(GRID), _compound, max_leaves=4)
comparisons = st.tuples(st.sampled_from(list(SIGNS)), terms, terms)
claims = st.one_of(
    comparisons,
    st.tuples(st.sampled_from(["and", "or", "->", "<->"]), comparisons, comparisons),
    st.tuples(st.just("not"), comparisons),
    st.tuples(st.just("<="), st.tuples(st.just("if"), comparisons, terms, terms), terms),
)


def text(tree):
    if not isinstance(tree, tuple):
        return f"({tree})"
    op, parts = tree[0], [text(each) for each in tree[1:]]
    if op == "if":
        return "(if {} then {} else {})".format(*parts)
    if op in ("neg", "not"):
        return f"({'-' if op == 'neg' else 'not '}{parts[0]})"
    if op in ("min", "max") or len(parts) == 1:
        return f"{op}({', '.join(parts)})"
    return f"({parts[0]} {op} {parts[1]})"


def _interval(number):
    return iv.mpf(number.numerator) / number.denominator if type(number) is Fraction else number


def _arithmetic(op, a, b):
    exact = type(a) is type(b) is Fraction
    return ARITHMETIC[op](a, b) if exact else ARITHMETIC[op](_interval(a), _interval(b))


def _sign(number):
    if type(number) is Fraction:
        return (number > 0) - (number < 0)
    if 0 in number:
        raise TooClose
    return 1 if number.a > 0 else -1


def _need(condition):
    if not condition:
        raise NoValue


def value(tree, point):
    if not isinstance(tree, tuple):
        return point.get(tree, tree)
    op, a = tree[0], value(tree[1], point)
    match op:
        case "if":
            return value(tree[2 if a else 3], point)
        case "and":
            return a and value(tree[2], point)
        case "or":
            return a or value(tree[2], point)
        case "->":
            return not a or value(tree[2], point)
        case "not":
            return not a
        case "neg":
            return -a
        case "abs":
            return abs(a)
        case "exp":
            if not _interval(a).b < 10**6:
                raise TooClose
            return Fraction(1) if a == 0 else iv.exp(_interval(a))
        case "log":
            _need(_sign(a) > 0)
            return Fraction(0) if a == 1 else iv.log(_interval(a))
        case "sqrt":
            return _power(a, Fraction(1, 2))
    b = value(tree[2], point)
    if op == "<->":
        return a == b
    if op == "^":
        return _power(a, b)
    if op in ARITHMETIC:
        _need(op != "/" or _sign(b))
        return _arithmetic(op, a, b)
    sign = _sign(_arithmetic("-", a, b))
    return sign in SIGNS[op] if op in SIGNS else a if (sign < 0) == (op == "min") else b


def _power(base, exponent):
    sign, whole = _sign(base), exponent.denominator == 1
    _need(sign > 0 or (exponent >= 0 if sign == 0 else whole))
    if whole:
        return base**exponent.numerator
    return base if base == 0 or base == 1 else _interval(base) ** _interval(exponent)


def truth(claim, point):
    """One of "true", "false", "no value" and "too close"."""
    try:
        return "true" if value(claim, point) else "false"
    except NoValue:
        return "no value"
    except TooClose:
        return "too close"


def from_sympy(number):
    if number.is_Rational:
        return Fraction(number.p, number.q)
    return iv.mpf(str(number.evalf(50))) * (1 + iv.mpf([-1, 1]) / 10**40)


def from_term(term):
    """The tree for a statement's term, as a certificate gives it."""
    if term.op in ("num", "var"):
        return Fraction(term.data) if term.op == "num" else term.data[0]
    words = "add sub mul div pow lt le eq ne ge gt implies iff".split()
    signs = dict(zip(words, "+ - * / ^ < <= = != >= > -> <->".split(), strict=True))
    op, parts = signs.get(term.op, term.op), [from_term(each) for each in term.args]
    if op in ("and", "or") and len(parts) != 2:
        tree = ("=" if op == "and" else "!=", Fraction(0), Fraction(0))
        for part in parts:
            tree = (op, tree, part)
        return tree
    return (op, *parts)

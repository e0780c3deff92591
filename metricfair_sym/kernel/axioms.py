"""The facts that are taken as given. Each is a clause that holds for all values of its variables.

With the rules, they say all that the kernel knows of each operator.
"""

from typing import NamedTuple

from .logic import Clause, clause
from .terms import BOOL, ONE, REAL, ZERO, Term, apply, lam, make, var


class Axiom(NamedTuple):
    variables: tuple[Term, ...]
    clause: Clause


x, y, n, low, high = map(var, ("x", "y", "n", "low", "high"))
f, P = var("f", (REAL, REAL)), var("P", (REAL, BOOL))


def _axiom(variables: tuple[Term, ...], premises: list[Term], *cases: Term) -> Axiom:
    return Axiom(variables, clause([*[make("not", premise) for premise in premises], *cases]))


def _le(a: Term, b: Term) -> Term:
    return make("le", a, b)


def _lt(a: Term, b: Term) -> Term:
    return make("lt", a, b)


def _eq(a: Term, b: Term) -> Term:
    return make("eq", a, b)


def _fold(op: str, end: Term) -> Term:
    return make(op, low, end, lam(n, apply(f, n)))


def _last(op: str, join: str, premise: Term) -> Axiom:
    joined = make(join, _fold(op, make("sub", high, ONE)), apply(f, high))
    return _axiom((low, high, f), [premise], _eq(_fold(op, high), joined))


def _natural(term: Term) -> Term:
    return make("and", make("whole", term), _le(ZERO, term))


_next = make("add", n, ONE)
_sqrt, _exp = make("sqrt", x), make("exp", x)
_step = make("implies", _natural(n), make("implies", apply(P, n), apply(P, _next)))

AXIOMS: dict[str, Axiom] = {
    "inverse": _axiom((x,), [], _eq(x, ZERO), _eq(make("mul", x, make("div", ONE, x)), ONE)),
    "abs": _axiom((x,), [], _eq(make("abs", x), make("max", make("neg", x), x))),
    "max": _axiom((x, y), [], _eq(make("max", x, y), make("if", _le(x, y), y, x))),
    "min": _axiom((x, y), [], _eq(make("min", x, y), make("if", _le(x, y), x, y))),
    "sqrt": _axiom(
        (x,), [_le(ZERO, x)], make("and", _le(ZERO, _sqrt), _eq(make("mul", _sqrt, _sqrt), x))
    ),
    "exp_of_sum": _axiom(
        (x, y), [], _eq(make("exp", make("add", x, y)), make("mul", _exp, make("exp", y)))
    ),
    "exp_tangent": _axiom((x,), [], _le(make("add", ONE, x), _exp)),
    "exp_of_log": _axiom((x,), [_lt(ZERO, x)], _eq(make("exp", make("log", x)), x)),
    "power_of_positive": _axiom(
        (x, y), [_lt(ZERO, x)], _eq(make("pow", x, y), make("exp", make("mul", y, make("log", x))))
    ),
    "power_of_zero": _axiom((y,), [_lt(ZERO, y)], _eq(make("pow", ZERO, y), ZERO)),
    "power_next": _axiom(
        (x, n),
        [make("whole", n), make("or", _le(ZERO, n), make("not", _eq(x, ZERO)))],
        _eq(make("pow", x, _next), make("mul", make("pow", x, n), x)),
    ),
    "sum_empty": _axiom((low, high, f), [_lt(high, low)], _eq(_fold("sum", high), ZERO)),
    "prod_empty": _axiom((low, high, f), [_lt(high, low)], _eq(_fold("prod", high), ONE)),
    "maximum_single": _axiom(
        (low, high, f), [_eq(low, high)], _eq(_fold("maximum", high), apply(f, high))
    ),
    "sum_last": _last("sum", "add", _le(low, high)),
    "prod_last": _last("prod", "mul", _le(low, high)),
    "maximum_last": _last("maximum", "max", _le(make("add", low, ONE), high)),
    "discrete": _axiom((x,), [make("whole", x)], _le(x, ZERO), _le(ONE, x)),
    "archimedes": _axiom(
        (x,), [], make("exists", lam(n, make("and", make("whole", n), _le(x, n))))
    ),
    "induction": _axiom(
        (P, x), [apply(P, ZERO), make("forall", lam(n, _step)), _natural(x)], apply(P, x)
    ),
}

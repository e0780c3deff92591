"""Derivatives, for the mean value and intermediate value theorems."""

from .limits import Rejected
from .terms import ONE, ZERO, Term, apply, conjunction, lam, make, num, subterms, var


def _unused(*terms: Term) -> Term:
    """A real variable that occurs in none of the terms."""
    names = [len(part.data[0]) for part in subterms(*terms) if part.op == "var"]
    return var("#" * (1 + max(names, default=0)))


def derivative(function: Term) -> tuple[Term, Term]:
    """The derivative of a real function, and a condition under which it is right at a point.

    Both are functions of the point. The condition keeps every operation inside the open set
    on which it is differentiable, so it holds near the point too.
    """
    x = _unused(function)
    body = apply(function, x)
    slopes: dict[Term, Term] = {x: ONE}  # for the subterms in which x occurs
    conditions: list[Term] = []
    for term in subterms(body):
        if any(arg in slopes for arg in term.args):
            slopes[term] = _chain_rule(term, [slopes.get(arg) for arg in term.args], conditions)
    return lam(x, slopes.get(body, ZERO)), lam(x, conjunction(conditions))


def _chain_rule(term: Term, slopes: list[Term | None], conditions: list[Term]) -> Term:
    a, b = term.args[0], term.args[-1]
    da, db = slopes[0] or ZERO, slopes[-1] or ZERO
    match term.op:
        case "add" | "sub":
            return make(term.op, da, db)
        case "neg":
            return make("neg", da)
        case "mul":
            return make("add", make("mul", da, b), make("mul", a, db))
        case "div":
            conditions.append(make("not", make("eq", b, ZERO)))
            return make("div", make("sub", da, make("mul", term, db)), b)
        case "exp":
            return make("mul", term, da)
        case "log":
            conditions.append(make("lt", ZERO, a))
            return make("div", da, a)
        case "sqrt":
            conditions.append(make("lt", ZERO, a))
            return make("div", da, make("mul", num(2), term))
        case "pow" if b.op == "num" and b.data.denominator == 1:
            if b.data < 1:
                conditions.append(make("not", make("eq", a, ZERO)))
            return make("mul", make("mul", b, make("pow", a, num(b.data - 1))), da)
        case "pow":
            conditions.append(make("lt", ZERO, a))
            rate = make("add", make("mul", db, make("log", a)), make("div", make("mul", b, da), a))
            return make("mul", term, rate)
    raise Rejected(f"the kernel does not differentiate {term.op!a}")


def smooth_between(function: Term, low: Term, high: Term) -> Term:
    """The function is differentiable at each point from `low` to `high`, ends included."""
    x = _unused(function, low, high)
    inside = make("and", make("le", low, x), make("le", x, high))
    return make("forall", lam(x, make("implies", inside, apply(derivative(function)[1], x))))


def brackets_a_zero(zero: Term) -> list[Term]:
    """The premises of the intermediate value theorem for `zero(low, high, function)`."""
    low, high, function = zero.args
    sign_change = make("le", make("mul", apply(function, low), apply(function, high)), ZERO)
    return [make("le", low, high), smooth_between(function, low, high), sign_change]


def has_mean_slope(function: Term, low: Term, high: Term) -> Term:
    """Strictly between `low` and `high`, the derivative somewhere equals the mean slope."""
    x = _unused(function, low, high)
    rise = make("sub", apply(function, high), apply(function, low))
    estimate = make("mul", apply(derivative(function)[0], x), make("sub", high, low))
    found = make("and", make("lt", low, x), make("lt", x, high), make("eq", rise, estimate))
    return make("exists", lam(x, found))

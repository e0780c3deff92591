"""Sharing out a constant among parts, none of which may get more than its infimum."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from math import exp, inf, isfinite, log

from ...kernel.terms import ONE, Term, make, num
from ...terms.evaluate import exact
from ...terms.floats import value_of_constant
from ...terms.rationals import small_fraction
from ...terms.recognition import closed_forms, simplest_between

_ERROR = 1e-9
_TIGHT = 1e-3


def simplest(low: float, high: float, written: Sequence[Term] = ()) -> Term:
    """A simple constant between two floats. Where they nearly meet, it may be irrational.

    It is then a closed form, or else one of the `written` constants, its opposite or reciprocal.
    """
    size = max(abs(low), abs(high))
    error = _ERROR * size + 1e-13 * (low <= 0)
    ends = Fraction(min(low, high) - error), Fraction(high + error)
    fraction = simplest_between(*ends)
    if high - low > _TIGHT * size or fraction.denominator < 100:
        return num(fraction)
    variants = [v for each in written for v in (each, make("neg", each), make("div", ONE, each))]
    near = [each for each in variants if abs(value_of_constant(each) - high) <= 100 * error]
    return next(iter([*closed_forms(*ends), *near]), num(fraction))


def reciprocal(constant: Term) -> Term:
    if constant.op == "div" and constant.args[0] is ONE:
        return constant.args[1]
    plain = make("div", ONE, constant)
    value = value_of_constant(plain)
    return plain if constant.op == "num" else simplest(value, value, [plain])


def tidy(constant: Term) -> Term:
    """A numeral, if a constant seems to be a simple fraction, and without `exp(log(...))`."""
    if {constant.op, *[each.op for each in constant.args]} == {"exp", "log"}:
        return constant.args[0].args[0]
    if (rational := exact(constant)) is not None:
        return num(rational)
    value = value_of_constant(constant)
    near = small_fraction(value, 1000, 1e-14 * abs(value)) if abs(value) < 1e6 else None
    return constant if near is None else num(near)


def shared_out(
    total: float,
    kinds: Sequence[Hashable],
    most: Mapping[Hashable, float],
    written: Sequence[Term],
    *,
    product: bool,
) -> list[Term] | None:
    """Constants whose sum or product is at least the total, and which are equal within a kind.

    Each kind in turn gets the simplest share that leaves the later ones no more than their most.
    """
    if not (total < inf and all(map(isfinite, most.values()))):
        return None
    if product and min(total, *most.values()) <= 0:
        return None

    def size(value: float) -> float:
        return log(value) if product else value

    slack = sum(size(most[kind]) for kind in kinds) - size(total)
    if slack < -_ERROR * len(kinds) * (1 + abs(size(total))):
        return None
    shares = {}
    for kind, count in Counter(kinds).items():
        high, room = most[kind], slack / count
        # More room gives no simpler share, and its rounding error would lift one above `high`.
        low = high * exp(-min(room, 20)) if product else high - min(room, 1 + abs(high))
        shares[kind] = simplest(low, high, written)
        slack -= count * (size(high) - size(value_of_constant(shares[kind])))
    return [shares[kind] for kind in kinds]

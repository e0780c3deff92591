"""Recognising a number from its digits. What is found is a guess, for the kernel to confirm."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import ceil, floor, isfinite, isqrt

from ..deferred import numpy
from ..kernel.polynomials import Polynomial, Ring
from ..kernel.terms import ONE, Term, lam, make, num, var
from .constants import estimate
from .evaluate import tidied
from .polynomials import term_of

_CHANCE = 0.02  # the most that a form's rarity times the range's length may be
_FINEST = Fraction(1, 10**7)  # however short the range, a very rare multiple is a coincidence
_OFFSETS = [Fraction(each) for each in "0 1 -1 2 -2 1/2 -1/2".split()]
_COEFFICIENTS = {2: 60, 3: 24, 4: 8, 5: 4}  # the largest that is tried, for each degree


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator from `low` to `high`."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    whole = low.numerator // low.denominator
    if low == whole or whole + 1 <= high:
        return Fraction(whole if low == whole else whole + 1)
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


def approximate(constant: Term) -> Fraction:
    """A number itself, or 60 of its digits; of a `root`, as many as a float has."""
    return Fraction(estimate(constant, [60]))


@cache
def _units() -> list[tuple[Term, Fraction, int]]:
    """The irrationals of which a constant is often a multiple, each with its value and rarity."""
    logs = [make("log", num(n)) for n in (2, 3)]
    units = [(make("sqrt", num(n)), 2 * n) for n in (2, 3, 5, 6, 7)]
    units += [(make("exp", num(Fraction(n))), 5) for n in (1, -1)]
    units += [(make("exp", num(Fraction(n))), 20) for n in ("2", "-2", "1/2", "-1/2", "3", "-3")]
    units += [(logs[0], 5), (logs[1], 20), (make("div", ONE, logs[0]), 15)]
    units += [(make("log", num(Fraction(n))), 40) for n in ("3/2", "4/3", "5", "10")]
    e, inverse = make("exp", ONE), make("exp", num(-1))
    rare = [make("div", ONE, make(op, e, ONE)) for op in ("add", "sub")]
    rare += [make("exp", inverse), make("exp", make("neg", inverse)), make("add", e, inverse)]
    rare += [make("div", ONE, make("sqrt", make("mul", num(2), e)))]
    return [(unit, approximate(unit), n) for unit, n in [*units, *[(each, 60) for each in rare]]]


def _rarity(value: Fraction) -> int:
    return value.denominator * max(value.denominator, abs(value.numerator))


def _multiples(low: Fraction, high: Fraction) -> Iterator[tuple[int, Term]]:
    for unit, size, rarity in _units():
        for offset in _OFFSETS:
            factor = simplest_between((low - offset) / size, (high - offset) / size)
            cost = rarity * _rarity(factor) * (8 * _rarity(offset) if offset else 1)
            if factor and cost * max(high - low, _FINEST) < _CHANCE:
                yield cost, tidied(make("add", make("mul", num(factor), unit), num(offset)))


def _algebraic(low: Fraction, high: Fraction) -> Iterator[tuple[int, Term]]:
    """For each degree, a zero of the smallest polynomial that changes sign in the range."""
    for degree, most in _COEFFICIENTS.items():
        axes = [numpy.arange(-most, most + 1)] * (degree - 1) + [numpy.arange(1, most + 1)]
        rows = numpy.stack(numpy.meshgrid(*axes), -1).reshape(-1, degree)
        left, right = [rows @ float(end) ** numpy.arange(1, degree + 1) for end in (low, high)]
        constants = -numpy.round(left)
        hits = numpy.flatnonzero(((left + constants) * (right + constants) < 0) & (constants != 0))
        seen = sorted(([int(constants[n]), *map(int, rows[n])] for n in hits), key=_height)
        found = next((each for each in seen if _crosses(each, low, high)), None)
        if found is None:
            continue
        cost = 4 * (2 * _height(found)) ** (degree + 1) // 2**degree
        if degree == 2:
            c, b, a = found
            if round((b * b - 4 * a * c) ** 0.5) ** 2 != b * b - 4 * a * c:
                yield cost, quadratic_root(a, b, c, larger=2 * a * low > -b)
            continue
        ring, x = Ring(), var("#x")
        body = term_of(ring, {(ring.atom(x),) * n: c for n, c in enumerate(found) if c})
        ends = Fraction(floor(low * 1000), 1000), Fraction(ceil(high * 1000), 1000)
        yield 100 * cost, make("zero", *map(num, ends), lam(x, body))


def _crosses(coefficients: list[int], low: Fraction, high: Fraction) -> bool:
    """Exactly, since rounding makes a sign change out of a double zero nearby."""
    left, right = [sum(c * x**n for n, c in enumerate(coefficients)) for x in (low, high)]
    return left * right < 0


def _height(coefficients: list[int]) -> int:
    return max(2, *map(abs, coefficients))


def closed_forms(low: Fraction, high: Fraction) -> list[Term]:
    """Exact values in a range, simplest first. Each is too simple to be there by chance."""
    fraction = simplest_between(low, high)
    found = [(fraction.denominator**2, num(fraction))]
    if found[0][0] * (high - low) > 1e-7 and abs(low) < 1e6:
        found += _multiples(low, high)
        found += _algebraic(low, high) if high - low < 1e-8 else []
    likely = [(cost, each) for cost, each in found if cost * (high - low) < _CHANCE]
    return list(dict.fromkeys(each for _, each in sorted(likely, key=lambda pair: pair[0])))


def recognised(value: float, errors: tuple[float, ...]) -> list[Term]:
    """The simplest exact value within each error of a float, relative to it if it is large."""
    if not isfinite(value):
        return []
    reaches = [Fraction(error * max(1, abs(value))) for error in errors]
    near = [closed_forms(Fraction(value) - each, Fraction(value) + each)[:1] for each in reaches]
    return list(dict.fromkeys(each for forms in near for each in forms))


def quadratic_root(a: int, b: int, c: int, *, larger: bool) -> Term:
    inside = b * b - 4 * a * c
    outside = max(n for n in range(1, min(isqrt(inside), 1000) + 1) if inside % (n * n) == 0)
    ring = Ring()
    radical = ring.atom(make("sqrt", num(inside // outside**2)))
    parts: Polynomial = {
        (): Fraction(-b, 2 * a),
        (radical,): Fraction(outside, 2 * abs(a)) * (1 if larger else -1),
    }
    return term_of(ring, {monomial: value for monomial, value in parts.items() if value})

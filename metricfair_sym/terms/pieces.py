"""A term as a sum or a product of weighted pieces, and the way back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from ..kernel.limits import TooLarge
from ..kernel.terms import ONE, ZERO, Number, Term, make, num
from .evaluate import exact
from .nests import nested

# A summand with its coefficient, or a factor with its exponent.
Weighted = tuple[Term, Fraction]
Signed = tuple[Term, int]  # a summand, and 1 or -1

_MAX_VISITS = 50_000  # a term that shares its parts may have exponentially many pieces


def exponent_of(term: Term) -> Number | None:
    """That of a square root, or of a power by a constant that is a fraction."""
    if term.op == "pow":
        return None if term.args[1].mask else exact(term.args[1])
    return Fraction(1, 2) if term.op == "sqrt" else None


def as_power(term: Term) -> Weighted | None:
    """The base and the exponent of such a term."""
    exponent = exponent_of(term)
    return None if exponent is None else (term.args[0], Fraction(exponent))


def _own_summands(term: Term) -> list[Weighted]:
    """The operands of a sum, a difference or a multiple by a numeral, with their coefficients."""
    args = term.args
    if term.op in ("add", "sub"):
        return [(args[0], Fraction(1)), (args[1], Fraction(1 if term.op == "add" else -1))]
    if term.op == "neg":
        return [(args[0], Fraction(-1))]
    if term.op == "mul" and args[0].op == "num":
        return [(args[1], Fraction(args[0].data))]
    if term.op in ("mul", "div") and args[1].op == "num" and args[1].data:
        scale = Fraction(args[1].data)
        return [(args[0], scale if term.op == "mul" else 1 / scale)]
    return []


def own_factors(term: Term) -> list[Weighted]:
    """The operands of a product, a quotient or a power, with their exponents."""
    if term.op in ("mul", "div"):
        first, second = term.args
        return [(first, Fraction(1)), (second, Fraction(1 if term.op == "mul" else -1))]
    return [power] if (power := as_power(term)) else []


def _pieces(term: Term, split: Callable[[Term], list[Weighted]], unit: Term) -> Iterator[Weighted]:
    """From left to right, with repeats, and without the unit."""
    pending = [(term, Fraction(1))]
    for _ in range(_MAX_VISITS):
        each, weight = pending.pop()
        if parts := split(each):
            pending += [(part, weight * own) for part, own in reversed(parts)]
        elif each is not unit:
            yield each, weight
        if not pending:
            return
    raise TooLarge("a sum or a product has too many pieces")


def summands(term: Term) -> Iterator[Weighted]:
    return _pieces(term, _own_summands, ZERO)


def factors(term: Term, opens: Callable[[Term], object] = lambda _: True) -> Iterator[Weighted]:
    """`opens` says which powers to go into."""

    def split(part: Term) -> list[Weighted]:
        return own_factors(part) if part.op in ("mul", "div") or opens(part) else []

    return _pieces(term, split, ONE)


def totals(pieces: Iterable[Weighted]) -> dict[Term, Fraction]:
    """With the weights of equal pieces added up."""
    found: dict[Term, Fraction] = {}
    for piece, weight in pieces:
        found[piece] = found.get(piece, Fraction()) + weight
    return found


def sum_of(pieces: Iterable[tuple[Term, Number]]) -> Term:
    def multiple(term: Term, weight: Number) -> Term:
        if weight == -1:
            return make("neg", term)
        return term if weight == 1 else make("mul", num(weight), term)

    return nested("add", [multiple(*each) for each in pieces] or [ZERO])


def power_of(base: Term, exponent: Fraction) -> Term:
    if exponent == Fraction(1, 2):
        return make("sqrt", base)
    return base if exponent == 1 else make("pow", base, num(exponent))


def times(*terms: Term) -> Term:
    return nested("mul", [each for each in terms if each is not ONE] or [ONE])


def product_of(pieces: Iterable[Weighted]) -> Term:
    listed = list(pieces)
    above = times(*[power_of(base, exponent) for base, exponent in listed if exponent > 0])
    below = [power_of(base, -exponent) for base, exponent in listed if exponent < 0]
    return nested("div", [above, *below])

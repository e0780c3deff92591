"""A term as a sum or a product of pieces, and the groups of variables that nothing links."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from ...kernel.terms import ONE, ZERO, Term, make, num, subterms
from ...terms.nests import nested

# A summand with its coefficient, or a factor with its exponent.
Weighted = tuple[Term, Fraction]


def variables_in(*terms: Term) -> list[Term]:
    """Sequences and functions too, in the order in which they first occur."""
    return [each for each in subterms(*terms) if each.op == "var"]


def summands(term: Term) -> Iterator[Weighted]:
    pending = [(term, Fraction(1))]
    while pending:
        each, weight = pending.pop()
        args = each.args
        if each.op in ("add", "sub"):
            pending += [(args[1], weight if each.op == "add" else -weight), (args[0], weight)]
        elif each.op == "neg":
            pending.append((args[0], -weight))
        elif each.op == "mul" and args[0].op == "num":
            pending.append((args[1], weight * args[0].data))
        elif each.op in ("mul", "div") and args[1].op == "num" and args[1].data:
            scale = Fraction(args[1].data)
            pending.append((args[0], weight * scale if each.op == "mul" else weight / scale))
        elif each is not ZERO:
            yield each, weight


def as_power(term: Term) -> Weighted | None:
    """The base and the exponent of a root, or of a power by a number."""
    if term.op == "pow" and term.args[1].op == "num":
        return term.args[0], Fraction(term.args[1].data)
    return (term.args[0], Fraction(1, 2)) if term.op == "sqrt" else None


def factors(term: Term, opens: Callable[[Term], object]) -> Iterator[Weighted]:
    """`opens` says which powers to go into."""
    pending = [(term, Fraction(1))]
    while pending:
        each, exponent = pending.pop()
        if each.op in ("mul", "div"):
            second = exponent if each.op == "mul" else -exponent
            pending += [(each.args[1], second), (each.args[0], exponent)]
        elif (power := as_power(each)) and opens(each):
            pending.append((power[0], exponent * power[1]))
        elif each is not ONE:
            yield each, exponent


def totals(pieces: Iterable[Weighted]) -> dict[Term, Fraction]:
    """With the weights of equal pieces added up."""
    found: dict[Term, Fraction] = {}
    for piece, weight in pieces:
        found[piece] = found.get(piece, Fraction()) + weight
    return found


def sum_of(pieces: Iterable[Weighted]) -> Term:
    terms = [each if weight == 1 else make("mul", num(weight), each) for each, weight in pieces]
    return nested("add", terms or [ZERO])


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


def groups_of(links: Iterable[Iterable[Term]]) -> dict[Term, frozenset[Term]]:
    """For each variable, those that a chain of links joins it to."""
    groups: dict[Term, frozenset[Term]] = {}
    for link in links:
        joined = frozenset[Term]().union(*{groups.get(x, frozenset([x])) for x in link})
        groups.update(dict.fromkeys(joined, joined))
    return groups

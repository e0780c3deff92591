"""The table behind like terms: `p*x + q*y + r*z` has three rows and two columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import digits

from ...kernel.limits import spend
from ...kernel.terms import REAL, Term, make, subterms
from ...terms.nests import operands
from ...terms.pieces import Signed

Column = tuple[Term, ...]  # an unknown for each index

NESTS = {"add": "add", "sub": "add", "mul": "mul", "max": "max"}  # the nest that each continues
_FEWEST = 3


def _without_sign(term: Term) -> Signed:
    """`-x*y` is read as `(-x)*y`, and is to look like the terms that are subtracted after it."""
    if term.op == "neg":
        return term.args[0], -1
    if term.op in ("mul", "div"):
        first, sign = _without_sign(term.args[0])
        return make(term.op, first, term.args[1]), sign
    return term, 1


def terms_of(nest: Term) -> list[Signed]:
    """The terms of a sum, a product or a maximum, from left to right."""
    if NESTS[nest.op] != "add":
        return [(each, 1) for each in operands(nest, nest.op)]
    found, pending = [], [(nest, 1)]
    while pending:
        spend(1)
        term, sign = pending.pop()
        if term.op in ("add", "sub"):
            pending += [(term.args[1], sign if term.op == "add" else -sign), (term.args[0], sign)]
        else:
            term, own = _without_sign(term)
            found.append((term, sign * own))
    return found


def _nests(formulas: Sequence[Term]) -> list[Term]:
    """Each sum, product or maximum that is more than the start of a longer one."""
    parts = subterms(*formulas)
    inside = (arg for each in parts for arg in each.args if NESTS.get(arg.op) != NESTS.get(each.op))
    return [each for each in dict.fromkeys(inside) if each.op in NESTS]


def has_product(formulas: Sequence[Term], length: int) -> bool:
    return any(each.op == "mul" and len(terms_of(each)) >= length for each in _nests(formulas))


def _like_terms(formulas: Sequence[Term]) -> Iterator[list[Term]]:
    """The terms of each nest that differ only in their unknowns. `x1` is unlike `y1`."""
    nests = list(map(terms_of, _nests(formulas)))
    shapes, numbers = dict[Term, int](), dict[object, int]()
    for each in subterms(*[term for nest in nests for term, _ in nest]):
        label = each.data
        if each.op == "var":
            label = label[0].rstrip(digits) if label[0][-1] in digits else ""
        key = each.op, label, *[shapes[arg] for arg in each.args]
        shapes[each] = numbers.setdefault(key, len(numbers))
    for nest in nests:
        groups = defaultdict[object, list[Term]](list)
        for term, sign in nest:
            groups[shapes[term], sign].append(term)
        yield from (group for group in groups.values() if len(group) >= _FEWEST)


def _differences(group: Sequence[Term]) -> list[Column]:
    """The unknowns that stand at one place in like terms, where each has another there."""
    places = [tuple(group)]
    seen = set(places)
    for place in places:
        below = zip(*[each.args for each in place], strict=True)
        fresh = [each for each in dict.fromkeys(below) if each not in seen and len(set(each)) > 1]
        seen.update(fresh)
        places += fresh
    unknowns = [each for each in places if each[0].op == "var"]
    return [e for e in unknowns if len(set(e)) == len(e) and all(x.type == REAL for x in e)]


def columns_of(goal: Term, facts: Sequence[Term]) -> list[Column]:
    """As long as the goal's longest, and with no unknown in two of them."""
    lengths = [len(group) for group in _like_terms([goal]) if _differences(group)]
    if not lengths:
        return []
    groups = [_differences(g) for g in _like_terms([goal, *facts]) if len(g) == max(lengths)]
    columns, taken = [], set[Term]()
    for group in sorted(groups, key=len, reverse=True):  # those that pair the most come first
        for column in group:
            if taken.isdisjoint(column):
                columns.append(column)
                taken.update(column)
    return columns

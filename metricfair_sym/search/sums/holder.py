"""Hölder's inequality: a power of one sum is at most a product of others."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.polynomials import Ring
from ...kernel.terms import Term, make, num
from ...terms.nests import nested
from .bounds import Problem, TermBound

_POWERS = range(2, 5)


def by_shares(problem: Problem) -> Iterator[TermBound]:
    """For `D^k <= A*B*...`, the inequality of the means at each index.

    It is taken of `a*D/A`, `b*D/B` and so on, with the last weighted so that the weights multiply
    to 1. Any sums past the first `k` go with that one, as each is at least its terms.
    """
    for form in problem.forms if len(problem.ranges) == 1 else ():
        ring = Ring()
        sides = sorted(ring.polynomial(form).items(), key=lambda each: each[1])
        if [c for _, c in sides] != [-1, 1]:
            continue
        lesser, greater = [[ring.atoms[atom] for atom in monomial] for monomial, _ in sides]
        k, names = len(lesser), {*lesser, *greater}
        if len({*lesser}) > 1 or k not in _POWERS or not 2 < len(greater) >= k:
            continue
        frame = problem.frame(
            *problem.ranges,
            dominant=tuple(problem.sums[x] for x in greater[k:] if x in problem.sums),
        )
        columns = {column.total: column for column in frame.columns}
        if not names <= {*columns}:
            continue
        mean, shared = lesser[0], greater[: k - 1]
        rest = nested("mul", [*shared, *greater[k:]])
        weights: list[Term] = [make("div", mean, each) for each in shared]
        weights.append(make("div", rest, make("pow", mean, num(k - 1)) if k > 2 else mean))
        factors = {columns[mean]: num(-k)}
        for name, weight in zip(greater, weights, strict=False):
            earlier = factors.get(columns[name])
            factors[columns[name]] = make("add", earlier, weight) if earlier else weight
        bound = frame.bound(factors, [mean, *shared])
        if frame.samples.nonnegative(problem.names.hide(bound.term)):
            yield bound

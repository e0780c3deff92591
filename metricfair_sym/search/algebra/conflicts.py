"""Why some forms cannot all have their signs on a sector, and where they come closest to it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from math import comb, factorial, log2, prod
from operator import add, sub
from typing import NamedTuple

from ...kernel.terms import Number
from ...tactics.highs import new_solver
from ...tactics.linear import solve_exactly
from ...terms.polynomials import magnitude
from .cones import Powers, WholeForm, has_strict_term, sign_of

_MAX_MONOMIALS = 1200
_MAX_COLUMNS = 2500
_PAIRS = 8  # of positive terms, for each negative one that lies midway between them
_GRIDS = {3: 16, 4: 9, 5: 5}  # the largest coordinate that is tried, by their number
_ROOM = 2  # the least degree of a multiplier
_SLACK = 1e-3  # the share of each coefficient that is worth keeping, for the sake of rounding


class SignedForm(NamedTuple):
    """A form that is zero (`eq`), nonnegative (`le`) or positive (`lt`)."""

    form: WholeForm
    relation: str

    @property
    def degree(self) -> int:
        return sum(next(iter(self.form)))

    def ordered(self, places: Sequence[int]) -> SignedForm:
        return self._replace(form={tuple([m[n] for n in places]): c for m, c in self.form.items()})


class Addend(NamedTuple):
    """A weighted monomial, times one of the forms or the square of `root`, if either is given."""

    weight: Number
    powers: Powers
    form: int | None = None
    root: WholeForm | None = None


def by_coefficients(signed: SignedForm) -> list[Addend]:
    """For a form whose coefficients all have the wrong sign."""
    own = Addend(-sign_of(signed.form), (0,) * len(next(iter(signed.form))), 0)
    return [own, *[Addend(abs(c), powers) for powers, c in signed.form.items()]]


def _fits_floats(forms: Sequence[SignedForm]) -> bool:
    return all(c.bit_length() < 300 for each in forms for c in each.form.values())


def _monomials(places: Sequence[int], size: int, degree: int) -> list[Powers]:
    choices = combinations_with_replacement(places, degree)
    return [tuple(map(chosen.count, range(size))) for chosen in choices]


def _multinomial(powers: Powers) -> int:
    return factorial(sum(powers)) // prod(map(factorial, powers))


def _expanded(addend: Addend, forms: Sequence[SignedForm]) -> WholeForm:
    """Without its weight."""
    form = Counter(forms[addend.form].form if addend.form is not None else {})
    for first, a in (addend.root or {}).items():
        for second, b in (addend.root or {}).items():
            form[tuple(map(add, first, second))] += a * b
    return {tuple(map(add, m, addend.powers)): c for m, c in form.items()}


def _pairs(gap: Mapping[Powers, Number], middle: Powers) -> list[tuple[Powers, Powers]]:
    """The positive terms on either side of a negative one, those that outweigh it most first."""
    twice = tuple(map(add, middle, middle))
    ends = [(m, tuple(map(sub, twice, m))) for m, c in gap.items() if c > 0]
    pairs = [(a, b) for a, b in ends if a < b and gap.get(b, 0) > 0]
    return sorted(pairs, key=lambda pair: -gap[pair[0]] * gap[pair[1]])[:_PAIRS]


def _binomial_squares(gap: Mapping[Powers, Number]) -> Iterator[Addend]:
    """The inequality of the means for two terms, in several proportions."""
    for middle in [m for m, c in gap.items() if c < 0]:
        for a, b in _pairs(gap, middle):
            shared = tuple(map(min, a, b))
            first, second = [tuple(n // 2 for n in map(sub, m, shared)) for m in (a, b)]
            balance = round((log2(int(gap[b])) - log2(int(gap[a]))) / 2)
            ratios = [Fraction(2) ** (balance + n) for n in range(-2, 3)]
            tight = [Fraction(-gap[middle], 2 * gap[a]), Fraction(2 * gap[b], -gap[middle])]
            for ratio in dict.fromkeys([*ratios, *tight]):
                yield Addend(1, shared, root={first: ratio.denominator, second: -ratio.numerator})


def _float_weights(
    gap: Mapping[Powers, Number], columns: Sequence[WholeForm], free: Sequence[bool]
) -> tuple[dict[int, Number], list[Powers]] | None:
    """Rounded weights for columns that add up to at most the gap, and where they must equal it."""
    import highspy
    import numpy

    least = min(Fraction(magnitude(c), _multinomial(m)) for m, c in gap.items())
    monomials = list(dict.fromkeys([*gap, *[m for column in columns for m in column]]))
    places = {m: n for n, m in enumerate(monomials)}
    sizes = [float(magnitude(gap.get(m, 0)) or least * _multinomial(m)) for m in monomials]
    starts, indices, values, scales = [], list[int](), list[float](), []
    for column in columns:
        starts.append(len(indices))
        shares = [c / sizes[places[m]] for m, c in column.items()]
        scales.append(2.0 ** round(log2(max(map(abs, shares)))))
        indices += map(places.__getitem__, column)
        values += [each / scales[-1] for each in shares]
    height, width, infinite = len(monomials), len(columns), highspy.kHighsInf
    starts += range(len(indices), len(indices) + height)  # a slack for each monomial
    indices, values = [*indices, *range(height)], values + [1.0] * height
    cost = [0.0] * width + [-1.0] * height
    low = [-infinite if each else 0.0 for each in free] + [0.0] * height
    high = [infinite] * width + [_SLACK] * height
    most = [gap.get(m, 0) / size for m, size in zip(monomials, sizes, strict=True)]
    solver = new_solver(simplex_iteration_limit=2500)
    arrays = cost, low, high, [-infinite] * height, most, starts, indices, values, [0] * len(cost)
    solver.passModel(len(cost), height, len(values), 1, 1, 0.0, *map(numpy.array, arrays))
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    found = solver.getSolution().col_value
    weights: dict[int, Number] = {
        n: Fraction(round(found[n] * 2**32), 2**32) / Fraction(scales[n])
        for n in range(width)
        if abs(found[n]) > 1e-9
    }
    return weights, [m for m, slack in zip(monomials, found[width:], strict=True) if slack < 1e-6]


def _remainder(
    gap: Mapping[Powers, Number], columns: Sequence[WholeForm], weights: Mapping[int, Number]
) -> dict[Powers, Number]:
    left = dict(gap)
    for n, weight in weights.items():
        for m, c in columns[n].items():
            left[m] = left.get(m, 0) - weight * c
    return {m: c for m, c in left.items() if c}


def by_multipliers(forms: Sequence[SignedForm], strict: Sequence[bool]) -> list[Addend]:
    """The first form, multiples of the others and some squares leave no positive coefficient.

    A linear program finds their weights. The list is empty if it finds none.
    """
    size, top = len(strict), max([forms[0].degree, *[each.degree + _ROOM for each in forms[1:]]])
    places = [n for n in range(size) if any(m[n] for each in forms for m in each.form)]
    large = comb(len(places) - 1 + top, top) > _MAX_MONOMIALS
    if forms[0].relation == "eq" or large or not _fits_floats(forms):
        return []
    lift = _monomials(places, size, top - forms[0].degree)
    own = [Addend(_multinomial(m), m, 0) for m in lift]
    gap = _remainder({}, [_expanded(a, forms) for a in own], dict(enumerate(a.weight for a in own)))
    addends = [
        Addend(1, m, n)
        for n, each in enumerate(forms[1:], 1)
        for m in _monomials(places, size, top - each.degree)
    ]
    if not addends and top > 2:  # a semidefinite program decides a quadratic form
        addends += islice(_binomial_squares(gap), _MAX_COLUMNS)
    if not 0 < len(addends) <= _MAX_COLUMNS:
        return []
    columns = [_expanded(each, forms) for each in addends]
    free = [each.form is not None and forms[each.form].relation == "eq" for each in addends]
    if (found := _float_weights(gap, columns, free)) is None:
        return []
    guess, tight = found
    equations = [
        ({n: columns[n][m] for n in guess if m in columns[n]}, gap.get(m, 0)) for m in tight
    ]
    weights = solve_exactly(equations, guess)
    if weights is None or any(w < 0 and not free[n] for n, w in weights.items()):
        return []
    left = _remainder(gap, columns, weights)
    positive = [*left, *(lift if forms[0].relation == "lt" else ())]
    if min(left.values(), default=0) < 0 or not has_strict_term(positive, strict):
        return []
    used = [addends[n]._replace(weight=weight) for n, weight in weights.items() if weight]
    return [*own, *used, *[Addend(c, m) for m, c in left.items()]]


def touching_point(forms: Sequence[SignedForm], places: Sequence[int]) -> dict[int, int] | None:
    """The one point of small positive whole coordinates at which the forms only just conflict."""
    import numpy

    if len(places) not in _GRIDS or not _fits_floats(forms):
        return None
    points = numpy.indices([_GRIDS[len(places)]] * len(places)).reshape(len(places), -1).T + 1
    points = points[numpy.gcd.reduce(points, axis=1) == 1]
    for n, (form, relation) in reversed(list(enumerate(forms))):  # the constraints are shorter
        terms = numpy.exp(
            numpy.log(points / points.max(axis=1)[:, None]) @ numpy.array(list(form))[:, places].T
        )
        weights = numpy.array(list(form.values()), dtype=float)
        values, noise = terms @ weights, 1e-13 * (terms @ abs(weights))
        points = points[(abs(values) if n == 0 or relation == "eq" else -values) <= noise]
        if not len(points):
            return None
    return dict(zip(places, map(int, points[0]), strict=True)) if len(points) == 1 else None

"""Positive definite Gram matrices that make a sum vanish: found in floats, then made exact.

Where a claim is sharp, every solution is singular, and rounding would leave the cone. The null
space of the solver's answer is then guessed in small fractions and taken out of the basis (facial
reduction), until a solution has room around it. See Peyrl and Parrilo (2008).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import clarabel
import numpy
from flint import fmpq_mat
from scipy import linalg, sparse

from ...kernel.polynomials import Monomial, Polynomial, combine, multiply
from ...kernel.terms import Number
from ..rows import Row, Summand, primitive, scaled
from .cones import exact, fraction

_MAX_REDUCTIONS = 7
_MAX_DENOMINATOR = 2000
_ROOM = 1e-7  # the least eigenvalue that is not taken for zero


class Block(NamedTuple):
    """A product of facts, times a sum of squares of combinations of the basis.

    With an equation among the facts, it is multiplied by any combination of the basis instead.
    """

    factors: tuple[Row, ...]
    value: Polynomial  # the product, divided by `scale`
    scale: Number
    basis: list[Polynomial]


def _entries(size: int) -> list[tuple[int, int]]:
    return [(i, j) for j in range(size) for i in range(j + 1)]


class _Program:
    """The unknowns are the entries of each upper triangle, then the free coefficients."""

    def __init__(self, blocks: Sequence[Block], free: Sequence[Block]) -> None:
        self.blocks, self.free = blocks, free
        self.columns = [
            multiply(multiply(b.basis[i], scaled(b.basis[j], 1 if i == j else 2)), b.value)
            for b in blocks
            for i, j in _entries(len(b.basis))
        ]
        self.diagonal = numpy.array([i == j for b in blocks for i, j in _entries(len(b.basis))])
        self.columns += [multiply(each, b.value) for b in free for each in b.basis]
        self.places: dict[Monomial, int] = {}
        cells = [
            (float(c), self.places.setdefault(m, len(self.places)), n)
            for n, column in enumerate(self.columns)
            for m, c in column.items()
        ]
        values, rows, columns = zip(*cells, strict=True)
        self.matrix = sparse.csc_matrix((values, (rows, columns)))

    def solve(self) -> tuple[float, Any]:
        """The solution of a fixed trace whose least eigenvalue is greatest, and that value."""
        height, width = self.matrix.shape
        count, ones = len(self.diagonal), self.diagonal.astype(float)
        trace = numpy.concatenate([ones, numpy.zeros(width - count)])
        entries = sparse.diags(numpy.where(self.diagonal, -1, -(2**0.5)), shape=(count, width))
        matrix = sparse.bmat([[self.matrix, None], [trace[None], None], [entries, ones[:, None]]])
        right, cost = numpy.zeros(height + 1 + count), numpy.zeros(width + 1)
        right[height], cost[width] = ones.sum(), -1
        cones = [clarabel.ZeroConeT(height + 1)]
        cones += [clarabel.PSDTriangleConeT(len(block.basis)) for block in self.blocks]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, 50
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
        flat = sparse.csc_matrix((width + 1, width + 1))
        answer = clarabel.DefaultSolver(flat, cost, matrix.tocsc(), right, cones, settings).solve()
        found = numpy.array(answer.x)
        if "Infeasible" in str(answer.status) or not numpy.isfinite(found).all():
            return -1, found
        return found[-1], found[:-1]

    def grams(self, values: Sequence[Any]) -> Iterator[Any]:
        left = iter(values)
        for block in self.blocks:
            gram = numpy.zeros((len(block.basis),) * 2, dtype=type(values[0]))
            for i, j in _entries(len(block.basis)):
                gram[i, j] = gram[j, i] = next(left)
            yield gram

    def rounded(self, found: Any, room: float) -> list[Summand] | None:
        """Round every unknown, and solve exactly for a well-conditioned choice of them."""
        unit = 2 ** int(numpy.log2(300 / room))
        values = [Fraction(round(each * unit), unit) for each in found]
        triangle, order = linalg.qr(self.matrix.toarray(), mode="r", pivoting=True)
        chosen = order[: int((abs(triangle.diagonal()) > 1e-9).sum())]
        system = fmpq_mat(len(self.places), len(chosen) + 1)
        error = combine(zip(values, self.columns, strict=True))
        for n, column in enumerate([*[self.columns[each] for each in chosen], error]):
            for monomial, c in column.items():
                system[self.places[monomial], n] = exact(c)
        solved, rank = system.rref()
        if rank != len(chosen) or not solved[rank - 1, rank - 1]:
            return None
        for n, each in enumerate(chosen):
            values[each] -= fraction(solved[n, rank])
        summands = []
        for block, gram in zip(self.blocks, self.grams(values), strict=True):
            if (squares := _squares(gram)) is None:
                return None
            for weight, vector in squares:
                root, size = primitive(combine(zip(vector, block.basis, strict=True)))
                summands.append(Summand(weight * size**2 / block.scale, block.factors, root))
        left = iter(values[len(self.diagonal) :])
        for block in self.free:
            times = combine([(next(left), each) for each in block.basis])
            summands.append(Summand(Fraction(1, block.scale), block.factors, times))
        return [each for each in summands if each.weight and each.multiplier]


def _squares(gram: Any) -> list[tuple[Number, list[int]]] | None:
    """Weighted squares with short coefficients, that add up to a positive definite matrix.

    A rounded Cholesky factor takes most of it, and leaves a diagonally dominant remainder.
    """
    size, floats = len(gram), gram.astype(float)
    spectrum = numpy.linalg.eigvalsh(floats)
    if spectrum[0] < _ROOM / 100:
        return None
    found: list[tuple[Number, list[int]]] = []
    if (2 * gram.diagonal() <= abs(gram).sum(axis=0)).any():
        unit = 2 ** max(1, int(numpy.log2(8 * size**1.5 * spectrum[-1] ** 0.5 / spectrum[0])))
        lower = numpy.linalg.cholesky(floats - spectrum[0] / 2 * numpy.eye(size))
        whole = numpy.array([[round(each * unit) for each in row] for row in lower], dtype=object)
        found += [(Fraction(1, unit**2), list(column)) for column in whole.T]
        gram = gram - whole @ whole.T * Fraction(1, unit**2)
    for i, j in _entries(size):
        vector = [0] * size
        vector[j], vector[i] = 1 if gram[i, j] > 0 else -1, 1
        weight = 2 * gram[i, i] - abs(gram[i]).sum() if i == j else abs(gram[i, j])
        found.append((weight, vector))
    return found if all(weight >= 0 for weight, _ in found) else None


def _fractions(vector: Any, error: float) -> list[Fraction] | None:
    """Nearby fractions with one small denominator."""
    denominators = numpy.arange(1, _MAX_DENOMINATOR + 1)
    multiples = denominators[:, None] * vector
    misses = abs(multiples - multiples.round()).max(axis=1, initial=0)
    near = numpy.flatnonzero(misses < numpy.minimum(error * denominators, 0.03))
    if not len(near):
        return None
    best = min(near, key=lambda n: (misses[n] + 1e-9) * (n + 1) ** 0.5)
    return [Fraction(round(each), int(best) + 1) for each in multiples[best]]


def _restricted(block: Block, gram: Any, zero: float, error: float) -> Block:
    """The block with a basis for the range of its matrix, as far as that can be guessed."""
    spectrum, vectors = numpy.linalg.eigh(gram)
    null = vectors[:, spectrum <= zero].T
    count = len(null)
    if count in (0, len(gram)):
        return block._replace(basis=[]) if count else block
    order = linalg.qr(null, mode="r", pivoting=True)[1]
    pivots, others = sorted(order[:count]), sorted(order[count:])
    guesses = [
        _fractions(row, error) for row in numpy.linalg.solve(null[:, pivots], null[:, others])
    ]
    relations = [each for each in guesses if each is not None]
    if len(relations) < count:
        return block._replace(basis=[b for n, b in enumerate(block.basis) if gram[n, n] > zero])
    basis = [
        combine(
            [(1, block.basis[other])]
            + [(-row[n], block.basis[p]) for p, row in zip(pivots, relations, strict=True)]
        )
        for n, other in enumerate(others)
    ]
    return block._replace(basis=basis)


def _gaps(grams: Sequence[Any]) -> list[tuple[float, float]]:
    """Likely bounds on the eigenvalues that stand for zero, each with the error that it implies."""
    spectrum = numpy.sort(numpy.concatenate([numpy.linalg.eigvalsh(gram) for gram in grams]))
    spectrum = numpy.maximum(spectrum, max(1e-10, -3 * spectrum[0]))
    ratios = [(a / b, a, b) for a, b in zip(spectrum, spectrum[1:], strict=False) if a < 1e-3]
    return [((a * b) ** 0.5, max(10 * r**0.5, 1e-3)) for r, a, b in sorted(ratios)[:2] if r < 0.03]


def vanishing_squares(
    blocks: Sequence[Block],
    free: Sequence[Block],
    useful: Callable[[Sequence[Block]], bool],
    tick: Callable[[], None],
) -> list[Summand] | None:
    """Summands that add up to zero, from blocks that stay `useful` as their bases shrink."""
    pending = [blocks]
    for _ in range(_MAX_REDUCTIONS):
        tick()
        if not pending:
            break
        blocks = pending.pop()
        program = _Program(blocks, free)
        room, found = program.solve()
        if room > _ROOM and (summands := program.rounded(found, room)):
            return summands
        grams = list(program.grams(found)) if room > -1e-5 else []
        for zero, error in reversed(_gaps(grams) if grams else []):
            smaller = [_restricted(b, g, zero, error) for b, g in zip(blocks, grams, strict=True)]
            smaller = [block for block in smaller if block.basis]
            if smaller != blocks and smaller not in pending and useful(smaller):
                pending.append(smaller)
    return None

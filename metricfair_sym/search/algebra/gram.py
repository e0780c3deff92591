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
from scipy import linalg, sparse
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from ...kernel.polynomials import Monomial, Polynomial, combine, multiply
from ...kernel.terms import Number
from ...tactics.arithmetic import Row, Summand
from ...terms.polynomials import primitive, scaled
from .faces import Vectors, rational_part, rational_span, thresholds

_MAX_REDUCTIONS = 8
_MAX_NEWTON = 20
_ROOM = 1e-7  # the least eigenvalue that is not taken for zero


class GramBlock(NamedTuple):
    """A product of facts, times a sum of squares of combinations of the basis.

    With an equation among the facts, it is multiplied by any combination of the basis instead.
    """

    factors: tuple[Row, ...]
    value: Polynomial  # the product, divided by `scale`
    scale: Number
    basis: list[Polynomial]


def _entries(size: int) -> list[tuple[int, int]]:
    return [(i, j) for j in range(size) for i in range(j + 1)]


def _independent(matrix: Any) -> Any:
    """The places of a well-conditioned basis among the columns, best first."""
    triangle, order = linalg.qr(matrix, mode="r", pivoting=True)
    return order[: int((abs(triangle.diagonal()) > 1e-9).sum())]


class _Program:
    """The unknowns are the entries of each upper triangle, then the free coefficients."""

    def __init__(self, blocks: Sequence[GramBlock], free: Sequence[GramBlock]) -> None:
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
        matrix = sparse.csr_matrix((values, (rows, columns)))
        self.matrix = matrix[numpy.sort(_independent(matrix.toarray().T))]  # as the solver needs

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
        if "Infeasible" in str(answer.status) or not (abs(found) < 1e9).all() or found[-1] > 2:
            return -1, found
        return found[-1], found[:-1]

    def grams(self, values: Sequence[Any]) -> Iterator[Any]:
        left = iter(values)
        for block in self.blocks:
            gram = numpy.zeros((len(block.basis),) * 2, dtype=type(values[0]))
            for i, j in _entries(len(block.basis)):
                gram[i, j] = gram[j, i] = next(left)
            yield gram

    def polished(self, factors: list[Any], found: Any) -> list[Any] | None:
        """A nearby solution of the form `L*L^T` with factors of these shapes, by Newton's method.

        The solver's null spaces are only as good as the square root of its tolerance.
        """
        dense, count = self.matrix.toarray(), len(self.diagonal)
        trace = numpy.concatenate([self.diagonal, numpy.zeros(len(found) - count)])
        dense, free = numpy.vstack([dense, trace]), found[count:]
        halved = dense[:, :count] / numpy.where(self.diagonal, 1, 2)
        tensors = [halved[:, places] for places in self.grams(range(count))]
        cuts = numpy.cumsum([factor.size for factor in factors])
        for _ in range(_MAX_NEWTON):
            halves = [(t @ f).reshape(len(t), -1) for t, f in zip(tensors, factors, strict=True)]
            flat = numpy.concatenate([factor.ravel() for factor in factors])
            residual = numpy.hstack(halves) @ flat + dense[:, count:] @ free
            residual[-1] -= self.diagonal.sum()
            if not 3e-15 < abs(residual[:-1]).max() < 1e-2:
                break
            jacobian = numpy.hstack([2 * numpy.hstack(halves), dense[:, count:]])
            step = linalg.lstsq(jacobian, residual, cond=1e-10, lapack_driver="gelsy")[0]
            *changes, change = numpy.split(step, cuts)
            factors = [f - c.reshape(f.shape) for f, c in zip(factors, changes, strict=True)]
            free = free - change
        return factors if abs(residual).max() < 1e-12 else None

    def rounded(self, found: Any, room: float) -> list[Summand] | None:
        """Round every unknown, and solve exactly for a well-conditioned choice of them."""
        unit = 2 ** int(numpy.log2(300 / room))
        values = [Fraction(round(each * unit), unit) for each in found]
        chosen = _independent(self.matrix.toarray())
        rows: dict[int, dict[int, Any]] = {}
        error = combine(zip(values, self.columns, strict=True))
        for n, column in enumerate([*[self.columns[each] for each in chosen], error]):
            for monomial, c in column.items():
                rows.setdefault(self.places[monomial], {})[n] = QQ(c.numerator, c.denominator)
        rank = len(chosen)
        solved, pivots = DomainMatrix(rows, (len(self.places), rank + 1), QQ).rref()
        if pivots != tuple(range(rank)):
            return None
        for n, each in enumerate(chosen):
            change = solved[n, rank].element
            values[each] -= Fraction(int(change.numerator), int(change.denominator))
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


def _faces(program: _Program, found: Any) -> Iterator[list[GramBlock]]:
    """Guesses at smaller bases that still hold a solution, the likeliest first."""

    def restricted(spans: Sequence[Vectors | None]) -> list[GramBlock]:
        return [
            block._replace(basis=[combine(zip(v, block.basis, strict=True)) for v in span])
            for block, span in zip(program.blocks, spans, strict=True)
            if span
        ]

    grams = list(program.grams(found))
    for zero, error in thresholds(grams):
        eigen = [numpy.linalg.eigh(gram) for gram in grams]
        factors = [
            vectors[:, values > zero] * values[values > zero] ** 0.5 for values, vectors in eigen
        ]
        if (sharper := program.polished(factors, found)) is not None:
            factors, error = sharper, 5e-7
        spans = [rational_span(factor, error) for factor in factors]
        pairs = list(zip(spans, factors, strict=True))
        yield restricted([rational_part(f, error) if s is None else s for s, f in pairs])
        yield restricted([_nonzero(f, zero) if s is None else s for s, f in pairs])


def _nonzero(factor: Any, zero: float) -> Vectors:
    """The elements of the basis that take any part."""
    places = range(len(factor))
    return [[int(i == j) for j in places] for i in places if factor[i] @ factor[i] > zero]


def vanishing_squares(
    blocks: list[GramBlock],
    free: Sequence[GramBlock],
    worthwhile: Callable[[Sequence[GramBlock]], bool],
) -> list[Summand] | None:
    """Summands that add up to zero. Each choice of bases is tried only if it is `worthwhile`."""
    tried: list[list[GramBlock]] = []

    def attempt(blocks: list[GramBlock]) -> list[Summand] | None:
        if len(tried) >= _MAX_REDUCTIONS or blocks in tried or not worthwhile(blocks):
            return None
        tried.append(blocks)
        program = _Program(blocks, free)
        room, found = program.solve()
        if room > _ROOM and (summands := program.rounded(found, room)):
            return summands
        faces = _faces(program, found) if room > -1e-5 else ()
        return next(filter(None, map(attempt, faces)), None)

    return attempt(blocks)

"""Guessing, from a singular matrix in floats, the rational subspace that holds its range."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import compress, pairwise
from typing import Any

import numpy
from scipy import linalg
from sympy import ZZ
from sympy.polys.matrices import DM

from ...kernel.terms import Number

Vectors = list[list[Number]]

_MAX_DENOMINATOR = 3000
_CHANCE = 0.2  # a denominator times its miss; sqrt(2) comes down to 0.35 by chance


def thresholds(grams: Sequence[Any]) -> list[tuple[float, float]]:
    """Likely bounds on the eigenvalues that stand for zero, each with the error that it implies."""
    spectrum = numpy.sort(numpy.concatenate([numpy.linalg.eigvalsh(gram) for gram in grams]))
    spectrum = numpy.maximum(spectrum, max(1e-10, -3 * spectrum[0]))
    ratios = [(a / b, a, b) for a, b in pairwise(spectrum) if a < 1e-3]
    return [((a * b) ** 0.5, max(10 * r**0.5, 1e-3)) for r, a, b in sorted(ratios)[:2] if r < 0.03]


def _fractions(vector: Any, error: float) -> list[Fraction] | None:
    """Nearby fractions with one denominator."""
    denominators = numpy.arange(1, min(_MAX_DENOMINATOR, int(3 / error)) + 1)
    multiples = denominators[:, None] * vector
    misses = abs(multiples - multiples.round()).max(axis=1, initial=0)
    near = numpy.flatnonzero(misses < numpy.minimum(error * denominators, _CHANCE / denominators))
    if not len(near):
        return None
    best = near[numpy.argmin((misses[near] + 1e-9) * (near + 1) ** 0.5)]
    return [Fraction(round(each), int(best) + 1) for each in multiples[best]]


def rational_span(factor: Any, error: float) -> Vectors | None:
    """A basis for the span of some columns, if that span is rational."""
    size, rank = factor.shape
    if rank in (0, size):
        return [[int(i == j) for j in range(size)] for i in range(rank)]
    span = linalg.qr(factor, mode="economic")[0].T
    pivots = sorted(linalg.qr(span, mode="r", pivoting=True)[1][:rank])
    columns = []
    for column in numpy.linalg.solve(span[:, pivots], span).T:
        if (guessed := _fractions(column, error)) is None:
            return None
        columns.append(guessed)
    return [list(row) for row in zip(*columns, strict=True)]


def rational_part(factor: Any, error: float) -> Vectors:
    """The short whole vectors in the span of some columns, by lattice reduction.

    A square with rational coefficients that vanishes at an irrational point vanishes at its
    conjugates too, so only this part of the span can be used.
    """
    size, rank = factor.shape
    null = linalg.qr(factor)[0][:, rank:]
    lattice = numpy.hstack([numpy.eye(size), null / (30 * error)]) * 1000
    reduced = DM([[round(each) for each in row] for row in lattice], ZZ).lll().to_list()
    vectors: Vectors = [[int(each) // 1000 for each in row[:size]] for row in reduced]
    floats = numpy.array(vectors, dtype=float)
    inside = numpy.linalg.norm(floats @ null, axis=1) < error * numpy.linalg.norm(floats, axis=1)
    return list(compress(vectors, inside))

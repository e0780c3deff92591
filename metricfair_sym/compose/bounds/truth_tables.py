"""A Boolean function as a table, and its mean at each choice of corners, in floating point."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy

from ...kernel.terms import ONE, ZERO, Term, make
from ...terms.floats import Array, Floats
from ...terms.polynomials import expanded
from ..proving.derivation import OutOfReach
from ..proving.gates import choose
from ..proving.side_conditions import Setting

_SAMPLES = 48


def samples(setting: Setting) -> Floats:
    """Values of the symbols that meet the assumptions, small and large."""
    random = numpy.random.default_rng(0)
    shape = len(setting.symbols), 400 * _SAMPLES
    points = random.beta(0.4, 0.4, shape) * 0.998 + 0.001
    points *= random.choice([1, 1, 4, 0.1], shape[1])
    drawn = Floats(dict(zip(setting.symbols, points, strict=True)))
    allowed = numpy.ones(shape[1], bool)
    for each in setting.assumptions:
        allowed &= drawn.value(each.args[0]) < drawn.value(each.args[1])
    if not allowed.any():
        raise OutOfReach("its symbols were not sampled in their range; give each distance its own")
    return Floats(dict(zip(setting.symbols, points[:, allowed][:, :_SAMPLES], strict=True)))


def values(floats: Floats, terms: Sequence[Term], count: int) -> Array:
    return numpy.array([numpy.broadcast_to(floats.value(each), count) for each in terms])


def weights(floats: Floats, chances: Sequence[Term], count: int) -> Array:
    """The chances of rejection and of acceptance, by corner, outcome and sample."""
    misses = [expanded(make("sub", ONE, each)) for each in chances]
    return numpy.stack([values(floats, misses, count), values(floats, chances, count)], axis=1)


def truth_table(term: Term, variables: Sequence[Term]) -> Array:
    """By outcome, with the first variable as the highest bit."""
    count = len(variables)
    bits: Mapping[Term, Array] = {
        each: (numpy.arange(1 << count) >> count - 1 - at & 1) * 1.0
        for at, each in enumerate(variables)
    }
    return values(Floats(bits), [term], 1 << count)[0]


def entries(table: Array) -> list[Term]:
    return [ONE if each else ZERO for each in table]


def mixed(tables: Array, chances: Array) -> Array:
    """Tables by entry and sample, with the first variable drawn at each corner in turn."""
    halves = tables.reshape(len(tables), 1, 2, -1, tables.shape[-1])
    found = halves[:, :, 0] * chances[:, 0, None] + halves[:, :, 1] * chances[:, 1, None]
    return found.reshape(-1, *found.shape[2:])


def means(tables: Array, chances: Sequence[Array]) -> Array:
    """Each table's mean, by choice of corners and sample."""
    count = len(tables)
    for each in chances:
        tables = mixed(tables, each)
    return tables.reshape(count, -1, tables.shape[-1])


def mean(table: Sequence[Term], chances: Sequence[Term]) -> Term:
    """The same as a term, at one choice."""
    for chance in reversed(chances):
        table = [choose(chance, yes, no) for no, yes in zip(table[::2], table[1::2], strict=True)]
    return table[0]

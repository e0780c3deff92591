"""The quick ways to read a matrix and to search its triangles, against the plain ones."""

import random
from fractions import Fraction
from itertools import product

import pytest

from metricfair_sym.errors import InputError
from metricfair_sym.groups import triangles
from metricfair_sym.groups.matrices import read_matrix
from metricfair_sym.groups.space import Space


def test_each_form_of_number_is_read_exactly():
    cells = [["0", "1.50", "2E3"], ["1.5e-07", "3.000e+00", "-0.0"], ["25%", ".5", "0.1234567"]]
    space = Space.of_matrix(read_matrix(cells, 3, None))
    cells[2][0] = "1/4"
    for i, j in product(range(3), repeat=2):
        assert space.distance(i, j) == Fraction(cells[i][j])


def test_trailing_zeros_leave_the_numbers_short():
    space = Space.of_matrix([["0.000000000000000000e+00", "2.500000000000000000e+01"]] * 2)
    assert (space.denominator, space.bound) == (1, 25)


@pytest.mark.parametrize("cell", ["1 2", "1e999", "-1", "1_0", "nan"])
def test_an_odd_cell_among_plain_ones_is_refused(cell):
    with pytest.raises(InputError, match="column `2`"):
        read_matrix([["0", "1", "1"], ["1", cell, "1"], ["1", "1", "0"]], 3, None)


@pytest.mark.parametrize("unit", [1, 10**12, 10**25])
@pytest.mark.parametrize("seed", range(12))
def test_the_first_shortcut_is_found_across_pieces(monkeypatch, unit, seed):
    monkeypatch.setattr(triangles, "_STARTS", 3)
    monkeypatch.setattr(triangles, "_PIECE_BYTES", 40)
    draw = random.Random(seed)
    line = [draw.randrange(9) * unit for _ in range(11)]
    d = [[abs(x - y) for y in line] for x in line]
    for _ in range(seed % 3):
        i, k = draw.sample(range(11), 2)
        d[i][k] += 1
        d[k][i] += seed % 2
    short = [(i, j, k) for i, j, k in product(range(11), repeat=3) if d[i][j] + d[j][k] < d[i][k]]
    faults = dict(Space.of_matrix([list(map(str, row)) for row in d]).faults())
    assert faults.get("triangle") == next(iter(short), None)

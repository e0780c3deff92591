"""Exact numbers in NumPy: whole multiples of one unit, with floats to screen them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import chain
from math import gcd, lcm
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError

WholeArray: TypeAlias = NDArray[Any]

MAX_BITS = 10_000
# A few numbers below this can be added in 64 bits.
MACHINE = 2**60
# More than the error that one term, of size 1 at most, brings to a sum of floats.
ROUNDING = 2.0**-50
_FLOAT_RANGE = 2**1000


def common_denominator(denominators: Iterable[int]) -> int:
    common = 1
    for each in set(denominators):
        common = lcm(common, each)
        if common.bit_length() > MAX_BITS:
            raise InputError(
                f"the numbers have no common denominator within the limit of {MAX_BITS:,} bits; "
                "round them to decimals"
            )
    return common


def _ratio(text: str) -> tuple[int, int]:
    top, _, bottom = text.partition("/")
    numerator, denominator = Decimal(top).as_integer_ratio()
    return numerator, denominator * int(bottom or 1)


def read_whole(texts: Iterable[str]) -> tuple[dict[str, int], int]:
    """The numerator of each decimal or fraction, over the denominator that comes with them."""
    ratios = {text: _ratio(text) for text in set(texts)}
    common = common_denominator(bottom for _, bottom in ratios.values())
    return {text: top * (common // bottom) for text, (top, bottom) in ratios.items()}, common


def _digits_and_exponents(line: str) -> tuple[WholeArray, WholeArray]:
    """Each of some decimals, which commas separate, as a whole number and a power of ten."""
    text = line.lower().encode()
    parts = np.array(
        list(map(int, text.replace(b".", b"").replace(b"e", b",").split(b","))), object
    )
    characters = np.frombuffer(text + b",", np.uint8)
    stops = np.flatnonzero((characters == ord(",")) | (characters == ord("e")))
    points = np.flatnonzero(characters == ord("."))
    exponents, pointed = np.zeros(len(parts), np.int32), np.searchsorted(stops, points)
    exponents[pointed] = points + 1 - stops[pointed]
    written = np.flatnonzero(characters[stops] == ord("e")) + 1
    exponents[written - 1] += parts[written].astype(np.int32)
    return np.delete(parts, written), np.delete(exponents, written)


def read_whole_rows(rows: Sequence[Sequence[str]]) -> tuple[WholeArray, int]:
    """As `read_whole`, for millions of numbers: their array, and its denominator."""
    lines = [",".join(row) for row in rows]
    if any("/" in line for line in lines):
        values, denominator = read_whole(chain.from_iterable(rows))
        return exact_array([[values[text] for text in row] for row in rows]), denominator
    digits, exponents = map(np.array, zip(*map(_digits_and_exponents, lines), strict=True))
    places = -int(exponents.min(initial=0))
    powers = np.array([10**n for n in range(places + int(exponents.max(initial=0)) + 1)], object)
    common = 10**places
    for row, shifts in zip(digits, exponents + places, strict=True):
        row *= powers[shifts]
        common = gcd(common, *row) if common > 1 else 1
    if common > 1:
        digits //= common
    return exact_array(digits), 10**places // common


def largest_magnitude(values: WholeArray) -> int:
    return max(int(values.max(initial=1)), -int(values.min(initial=0)))


def exact_array(values: object) -> WholeArray:
    """Machine integers where they have room, and otherwise Python's."""
    array = np.asarray(values, dtype=object)
    return array.astype(np.int64) if largest_magnitude(array) < MACHINE else array


def times(values: WholeArray, factor: int) -> WholeArray:
    fits = largest_magnitude(values) * max(abs(factor), 1) < MACHINE
    return np.asarray(values.astype(np.int64 if fits else object, copy=False) * factor)


def shrunk(values: WholeArray, bound: int) -> WholeArray:
    """Floats for `values / bound`, though neither may fit in a float."""
    if bound < _FLOAT_RANGE:
        return np.asarray(values.astype(float) / float(bound))
    return np.asarray(values.astype(object) / bound, dtype=float)

"""Exact numbers in NumPy: whole multiples of one unit, with floats to screen them."""

from collections.abc import Iterable
from decimal import Decimal
from math import lcm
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


def largest_magnitude(values: WholeArray) -> int:
    return max(int(values.max(initial=1)), -int(values.min(initial=0)))


def exact_array(values: object) -> WholeArray:
    """Machine integers where they have room, and otherwise Python's."""
    array = np.array(values, dtype=object)
    return array.astype(np.int64) if largest_magnitude(array) < MACHINE else array


def times(values: WholeArray, factor: int) -> WholeArray:
    fits = largest_magnitude(values) * max(abs(factor), 1) < MACHINE
    return np.asarray(values.astype(np.int64 if fits else object, copy=False) * factor)


def shrunk(values: WholeArray, bound: int) -> WholeArray:
    """Floats for `values / bound`, though neither may fit in a float."""
    return np.asarray((values if bound < MACHINE else values.astype(object)) / bound, dtype=float)

"""A feature whose values are all one unit apart."""

from collections.abc import Sequence
from fractions import Fraction


def category_codes(column: Sequence[str]) -> list[int]:
    """Each value's place in sorted order, which says nothing of the order of the rows."""
    codes = {value: code for code, value in enumerate(sorted(set(column)))}
    return [codes[value] for value in column]


def corner_width(count: int, metric: str) -> int:
    """How many coordinates `corner` needs for so many values."""
    return max(1, (count + 1) // 2 if metric == "l1" else (count - 1).bit_length())


def corner(code: int, width: int, metric: str) -> list[Fraction]:
    """Coordinates that put any two codes at distance 1.

    They are a corner of a cross-polytope for `l1`, and of a cube for `linf`.
    """
    if metric == "linf":
        return [Fraction(code >> bit & 1) for bit in range(width)]
    place = [Fraction(0)] * width
    place[code // 2] = Fraction(-1 if code % 2 else 1, 2)
    return place

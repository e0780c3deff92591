"""Tables for a terminal, where a Chinese character takes two places and a combining accent none."""

from collections.abc import Iterator, Sequence

from ..errors import printable


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)


def padded(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each cell as one printable line, as wide as the widest of its column."""
    cells = [[printable(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    return [
        [cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in cells
    ]


def aligned(rows: Sequence[Sequence[str]], by: int) -> Iterator[str]:
    """The lines of a table, indented `by` spaces."""
    return (" " * by + "  ".join(row).rstrip() for row in padded(rows))

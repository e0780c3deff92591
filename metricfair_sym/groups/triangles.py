"""The search of a matrix for an offence against the triangle inequality."""

import numpy as np

from .whole import WholeArray, largest_magnitude

# So many starts share one pass over the matrix, which goes through the cache in pieces.
_STARTS = 50
_PIECE_BYTES = 2**18
# Long numbers are screened by their leading bits. Each is then off by little more than a half.
_SCREEN, _SLACK = 2**29, 2


def first_shortcut(
    entries: WholeArray, rough: WholeArray, symmetric: bool
) -> tuple[int, int, int] | None:
    """The first `(i, j, k)` with d(i, j) + d(j, k) < d(i, k). `rough` is `shrunk(entries)`."""
    kept = np.arange(len(entries))
    if entries.dtype == object:
        if symmetric:  # Repeated rows would only make ties, which the screen cannot settle.
            firsts = {tuple(entries[i].tolist()): i for i in kept[::-1].tolist()}
            kept = np.array(sorted(firsts.values()))
        screen, slack = np.rint(rough[np.ix_(kept, kept)] * _SCREEN).astype(np.int32), _SLACK
    else:
        screen, slack = entries.astype(np.min_scalar_type(-2 * largest_magnitude(entries) - 1)), 0
    direct = screen + slack
    if slack and (entries.diagonal() >= 0).all():  # Then a leg that stays put is no shortcut.
        np.fill_diagonal(screen, 2 * _SCREEN - 1)

    count = len(kept)
    for low in range(0, count, _STARTS):
        first = low if symmetric else 0  # The first offence then has i <= k.
        starts, found = range(low, min(low + _STARTS, count)), None
        step = max(1, _PIECE_BYTES // screen[0, first:].nbytes)
        for top in range(0, count, step):
            piece = screen[top : top + step, first:].copy()
            for i in starts:
                detours = piece + screen[i, top : top + step, None]
                close = np.flatnonzero(detours.min(axis=0) < direct[i, first:])
                if not len(close):
                    continue
                j, k = np.nonzero(detours[:, close] < direct[i, first + close])
                row, j, k = int(kept[i]), kept[top + j], kept[first + close[k]]
                if len(short := np.flatnonzero(entries[row, j] + entries[j, k] < entries[row, k])):
                    found, starts = (row, int(j[short[0]]), int(k[short[0]])), range(low, i)
                    break
        if found:
            return found
    return None

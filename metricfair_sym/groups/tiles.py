"""Points cut into small boxes, so that most pairs can be settled a pair of boxes at a time."""

import numpy as np

from .whole import WholeArray


def leaves(axes: WholeArray, size: int) -> list[WholeArray]:
    """The leaves of a k-d tree, each with the positions of `size` points at most."""
    found, waiting = [], [np.arange(axes.shape[1])]
    while waiting:
        members = waiting.pop()
        if len(members) <= size:
            found.append(members)
            continue
        places = axes[:, members]
        order = np.argsort(places[places.std(axis=1).argmax()], kind="stable")
        waiting += np.array_split(members[order], 2)[::-1]
    return found


class Tiles:
    """`low` and `high` have a row for each axis, and a column for each tile."""

    def __init__(self, axes: WholeArray, size: int) -> None:
        self.members = leaves(axes, size)
        self.low = np.column_stack([axes[:, each].min(axis=1) for each in self.members])
        self.high = np.column_stack([axes[:, each].max(axis=1) for each in self.members])

    def differences(self, tile: int) -> tuple[WholeArray, WholeArray]:
        """On each axis, the least and the greatest from this tile to it and to each later one."""
        low, high = self.low[:, tile:], self.high[:, tile:]
        least = np.maximum(low - high[:, :1], low[:, :1] - high).clip(min=0)
        return least, np.maximum(high - low[:, :1], high[:, :1] - low)

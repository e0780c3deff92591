"""The network simplex method in whole numbers, which has the last word on a transport plan.

An arc `(i, j)` runs from source `i` to sink `j`. A plan is a spanning tree of arcs.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from .space import Space
from .whole import WholeArray, exact_array

Arc: TypeAlias = tuple[int, int]


def perturbed(supply: Sequence[int], demand: Sequence[int]) -> tuple[list[int], list[int]]:
    """Masses at which every arc of a plan carries something, so that each pivot gains.

    The change is so small that a plan for these is also a plan for the true masses.
    """
    scale = len(supply) + 1
    more = [scale * mass for mass in demand]
    more[-1] += len(supply)
    return [scale * mass + 1 for mass in supply], more


def in_order(supply: Sequence[int], demand: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """The flow that serves the sinks in turn from the sources in turn. On a line it is optimal."""
    j, wanted = -1, 0
    for i, left in enumerate(supply):
        while left:
            if not wanted:
                j += 1
                wanted = demand[j]
            amount = min(left, wanted)
            yield i, j, amount
            left, wanted = left - amount, wanted - amount


def heights(line: WholeArray, surplus: WholeArray) -> WholeArray:
    """On a line, the potential falls at slope 1 in the direction in which mass moves."""
    falls = np.sign(np.cumsum(surplus))[:-1] * np.diff(line)
    return np.concatenate([[0], -np.cumsum(falls)])


class SpanningTree:
    """Nodes are the sources and then the sinks. Each but the first has an arc to its parent.

    `potentials` fall along each arc of the tree by its length.
    """

    def __init__(
        self,
        space: Space,
        sources: WholeArray,
        sinks: WholeArray,
        supply: list[int],
        demand: list[int],
    ) -> None:
        self._space, self._sources, self._sinks = space, sources, sinks
        self._supply, self._demand = supply, demand
        self._split = len(supply)

    def optimize(self, guess: Sequence[Arc]) -> None:
        """Pivot to the optimum, from the guess if it is a plan."""
        supply, demand = perturbed(self._supply, self._demand)
        if not self._plant(guess, supply, demand):
            self._plant([(i, j) for i, j, _ in in_order(supply, demand)], supply, demand)
        split, potentials = self._split, self.potentials
        candidates: list[tuple[int, int, int]] = []
        while True:
            least, ends = self._space.cheapest(
                self._sources, self._sinks, exact_array(potentials[split:])
            )
            better = [
                (i, split + j, total - potentials[split + j])
                for i, (total, j) in enumerate(zip(least.tolist(), ends.tolist(), strict=True))
                if total < potentials[i]
            ]
            if not better:
                return
            candidates += better
            while gains := sorted(
                (reduced, i, j, length)
                for i, j, length in candidates
                if (reduced := length + potentials[j] - potentials[i]) < 0
            ):
                for _, i, j, length in gains:
                    if (reduced := length + potentials[j] - potentials[i]) < 0:
                        self._pivot(i, j, reduced)

    def flow(self) -> list[tuple[int, int, int]]:
        """The amount on each arc that is used, at the true masses."""
        flow = []
        for node, amount in enumerate(self._amounts(self._supply, self._demand)):
            if amount:
                i, j = sorted((node, self._parents[node]))
                flow.append((i, j - self._split, amount))
        return flow

    def _plant(self, arcs: Sequence[Arc], supply: list[int], demand: list[int]) -> bool:
        count = len(supply) + len(demand)
        if len(arcs) != count - 1:
            return False
        starts, ends = np.array(arcs).T
        lengths = self._space.lengths(self._sources[starts], self._sinks[ends]).tolist()
        neighbours: list[dict[int, int]] = [{} for _ in range(count)]
        for (i, j), length in zip(arcs, lengths, strict=True):
            neighbours[i][self._split + j], neighbours[self._split + j][i] = -length, length
        self._parents = [0] + [-1] * (count - 1)
        self._children: list[list[int]] = [[] for _ in range(count)]
        self.potentials = [0] * count
        reached = [0]
        for node in reached:
            for other, rise in neighbours[node].items():
                if self._parents[other] < 0:
                    self._parents[other] = node
                    self._children[node].append(other)
                    self.potentials[other] = self.potentials[node] + rise
                    reached.append(other)
        self._carried = self._amounts(supply, demand)
        return len(reached) == count and min(self._carried[1:]) > 0

    def _below(self, top: int) -> list[int]:
        nodes, children = [top], self._children
        for node in nodes:
            nodes += children[node]
        return nodes

    def _amounts(self, supply: list[int], demand: list[int]) -> list[int]:
        net = supply + [-mass for mass in demand]
        for node in self._below(0)[:0:-1]:
            net[self._parents[node]] += net[node]
        return net[: self._split] + [-mass for mass in net[self._split :]]

    def _ancestry(self, node: int) -> list[int]:
        path, parents = [], self._parents
        while node:
            path.append(node)
            node = parents[node]
        return path

    def _pivot(self, source: int, sink: int, reduced: int) -> None:
        parents, carried = self._parents, self._carried
        near, far = self._ancestry(source), self._ancestry(sink)
        while near and far and near[-1] == far[-1]:
            del near[-1], far[-1]
        # Around the cycle, arcs lose and gain by turns, starting from each end of the new arc.
        losing = near[::2] + far[::2]
        leaving = min(losing, key=carried.__getitem__)
        amount = carried[leaving]
        for node in losing:
            carried[node] -= amount
        for node in near[1::2] + far[1::2]:
            carried[node] += amount
        path, parent, shift = (
            (near, sink, reduced) if leaving < self._split else (far, source, -reduced)
        )
        for node in path[: path.index(leaving) + 1]:
            self._children[parents[node]].remove(node)
            self._children[parent].append(node)
            parents[node], parent = parent, node
            carried[node], amount = amount, carried[node]
        potentials = self.potentials
        for node in self._below(path[0]):
            potentials[node] += shift

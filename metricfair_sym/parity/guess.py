"""A transport plan from a solver that works in floats. Nothing rests on its being right."""

import numpy as np

from .simplex import Arc, in_order, perturbed
from .space import Space, blocks
from .whole import Array

# Below the first, exact pivots need no help. Below the second, HiGHS ends before POT has loaded.
_FEW_POINTS = 60
_MANY_POINTS = 3_000
_NEIGHBOURS = 6
_TOLERANCE = 1e-9


def guess_plan(
    space: Space, sources: Array, sinks: Array, supply: list[int], demand: list[int]
) -> list[Arc]:
    count = len(sources) + len(sinks)
    if count < _FEW_POINTS or min(len(sources), len(sinks)) == 1:
        return []
    costs = np.empty((len(sources), len(sinks)))
    for block in blocks(*costs.shape):
        costs[block] = space.estimates(sources[block, None], sinks)
    solve = _by_pricing if count < _MANY_POINTS else _by_network_simplex
    starts, ends = np.divmod(solve(costs, *perturbed(supply, demand)), len(sinks))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _by_network_simplex(costs: Array, supply: list[int], demand: list[int]) -> Array:
    import ot

    # POT wants a total near 1, and a power of two divides without rounding.
    unit = 0.5 ** sum(supply).bit_length()
    flow = ot.emd(np.array(supply) * unit, np.array(demand) * unit, costs, numItermax=10**9)
    return np.flatnonzero(flow > unit / 2)


def _by_pricing(costs: Array, supply: list[int], demand: list[int]) -> Array:
    """Solve on a few arcs, add those that would lower the cost, and repeat."""
    import highspy

    rows, columns = costs.shape
    solver = highspy.Highs()
    for option, value in {
        "output_flag": False,
        "presolve": "off",
        "simplex_scale_strategy": 0,
        "simplex_dual_edge_weight_strategy": 1,
        "dual_feasibility_tolerance": _TOLERANCE,
    }.items():
        solver.setOptionValue(option, value)
    masses = np.array(supply + demand, dtype=float)
    none = np.zeros(0, np.int32)
    solver.addRows(len(masses), masses, masses, 0, none, none, np.zeros(0))

    arcs = np.zeros(0, np.intp)
    fresh = np.union1d(_lowest(costs), [i * columns + j for i, j, _ in in_order(supply, demand)])
    while count := len(fresh):
        nodes = np.column_stack([fresh // columns, rows + fresh % columns]).ravel()
        bounds = np.zeros(count), np.full(count, np.inf)
        matrix = np.arange(0, 2 * count, 2), nodes, np.ones(2 * count)
        solver.addCols(count, costs.flat[fresh], *bounds, 2 * count, *matrix)
        arcs = np.concatenate([arcs, fresh])
        solver.run()
        solution = solver.getSolution()
        prices = np.array(solution.row_dual)
        reduced = costs - prices[:rows, None] - prices[rows:]
        fresh = _lowest(reduced)
        fresh = np.setdiff1d(fresh[reduced.flat[fresh] < -_TOLERANCE], arcs)
    return arcs[np.array(solution.col_value) > 0.5]


def _lowest(costs: Array) -> Array:
    """The flat positions of the lowest few entries of each row and each column."""
    rows, columns = costs.shape
    few = min(_NEIGHBOURS, rows, columns)
    across = np.argpartition(costs, few - 1, axis=1)[:, :few] + columns * np.arange(rows)[:, None]
    down = np.argpartition(costs, few - 1, axis=0)[:few] * columns + np.arange(columns)
    return np.union1d(across, down)

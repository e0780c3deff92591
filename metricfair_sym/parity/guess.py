"""A transport plan from a solver that works in floats. Nothing rests on its being right."""

import numpy as np

from .simplex import Arc, in_order, perturbed
from .space import Space, blocks
from .whole import Array

# Below the first, exact pivots need no help. Below the second, HiGHS ends before POT has loaded.
_FEW_POINTS = 60
_MANY_POINTS = 2_800
_ARCS_PER_POINT = 3
_SAMPLE = 4
_PIVOTS = 10**9
_TOLERANCE = 1e-9
_PRIMAL = 4  # HiGHS's name for the method that goes on from a feasible plan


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
    a, b = np.array(supply) * unit, np.array(demand) * unit
    # The prices for a sample of the points make a good start.
    masses = (each[::_SAMPLE] / each[::_SAMPLE].sum() for each in (a, b))
    _, sample = ot.emd(*masses, costs[::_SAMPLE, ::_SAMPLE].copy(), _PIVOTS, log=True)
    u = (costs[:, ::_SAMPLE] - sample["v"]).min(axis=1)
    v = (costs - u[:, None]).min(axis=0)
    return np.flatnonzero(ot.emd(a, b, costs, _PIVOTS, potentials_init=(u, v)) > unit / 2)


def _by_pricing(costs: Array, supply: list[int], demand: list[int]) -> Array:
    """Solve on a few likely arcs, add those that would lower the cost, and repeat."""
    import highspy

    rows, columns = costs.shape
    solver = highspy.Highs()
    for option, value in {
        "output_flag": False,
        "presolve": "off",
        "simplex_scale_strategy": 0,
        "dual_feasibility_tolerance": _TOLERANCE,
    }.items():
        solver.setOptionValue(option, value)
    masses = np.array(supply + demand, dtype=float)
    none = np.zeros(0, np.int32)
    solver.addRows(len(masses), masses, masses, 0, none, none, np.zeros(0))

    noise = np.random.default_rng(0).random(costs.shape, np.float32)
    likely = _ARCS_PER_POINT * _likelihoods(costs, masses[:rows], masses[rows:]) > noise
    for i, j, _ in in_order(supply, demand):  # so that there is some solution
        likely[i, j] = True
    fresh, arcs = np.flatnonzero(likely), np.zeros(0, np.intp)
    while count := len(fresh):
        nodes = np.column_stack([fresh // columns, rows + fresh % columns]).ravel()
        bounds = np.zeros(count), np.full(count, np.inf)
        matrix = np.arange(0, 2 * count, 2), nodes, np.ones(2 * count)
        solver.addCols(count, costs.flat[fresh], *bounds, 2 * count, *matrix)
        arcs = np.concatenate([arcs, fresh])
        solver.run()
        solver.setOptionValue("simplex_strategy", _PRIMAL)
        solution = solver.getSolution()
        prices = np.array(solution.row_dual)
        # Without the noise, ties would have every source choose the same sink.
        gains = (prices[:rows, None] + prices[rows:] - costs) * (1 + noise / 8)
        gains.flat[arcs] = 0
        best = np.zeros(costs.shape, bool)
        best[np.arange(rows), gains.argmax(axis=1)] = True
        best[gains.argmax(axis=0), np.arange(columns)] = True
        fresh = np.flatnonzero(best & (gains > _TOLERANCE))
    return arcs[np.array(solution.col_value) > 0.5]


def _likelihoods(costs: Array, supply: Array, demand: Array) -> Array:
    """How full each arc is in a blurred plan, by Sinkhorn's scaling with ever less blur."""
    a, b = ((masses / masses.sum()).astype(np.float32) for masses in (supply, demand))
    excess = costs.astype(np.float32)
    excess -= excess.min(axis=1, keepdims=True)
    excess -= excess.min(axis=0)
    plan = np.exp(-10 * excess / (excess.mean() or 1))
    for _ in range(4):
        plan += 1e-12  # Smaller floats are slow, and might add up to 0.
        across = np.ones_like(b)
        for _ in range(40):
            down = a / np.einsum("ij,j", plan, across)
            across = b / np.einsum("i,ij", down, plan)
        flow = plan * down[:, None] * across
        plan = flow * flow / np.outer(a, b)
    return np.asarray(flow / np.minimum(a[:, None], b))

"""A transport plan from a solver that works in floats. Nothing rests on its being right.

Sinkhorn's scaling estimates the prices, and those pick a few likely arcs at each point. HiGHS
solves on these. Arcs that would lower the cost are added until there are none.
"""

import numpy as np

from .simplex import Arc, perturbed
from .space import Space, blocks
from .whole import Array

_FEW_POINTS = 60  # Below this, exact pivots need no help.
_ARCS_PER_POINT = 8
_SAMPLE = 1_000  # About so many points of each group are enough while the blur is wide.
_HALVINGS = 4  # of the blur, on the sample and then on all the points
_SWEEPS = 45
_OVERRELAXATION = 1.6
_MASS = 1024
_TOLERANCE = 1e-9
_PRIMAL = 4  # HiGHS's name for the method that goes on from a feasible plan


def guess_plan(
    space: Space, sources: Array, sinks: Array, supply: list[int], demand: list[int]
) -> list[Arc]:
    if len(sources) + len(sinks) < _FEW_POINTS or min(len(sources), len(sinks)) == 1:
        return []
    costs = np.empty((len(sources), len(sinks)))
    for block in blocks(*costs.shape):
        costs[block] = space.estimates(sources[block, None], sinks)
    here, there = (np.array(each, float) for each in perturbed(supply, demand))
    starts, ends = np.divmod(_solve(costs, here, there), len(sinks))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _solve(costs: Array, supply: Array, demand: Array) -> Array:
    """The arcs of an optimal plan, as positions in the flattened costs."""
    import highspy

    rows, columns = costs.shape
    points = rows + columns
    solver = highspy.Highs()
    for option, value in {
        "output_flag": False,
        "presolve": "off",
        "simplex_scale_strategy": 0,
        "simplex_strategy": _PRIMAL,
        "primal_feasibility_tolerance": _TOLERANCE,
        "dual_feasibility_tolerance": _TOLERANCE,
    }.items():
        solver.setOptionValue(option, value)
    # HiGHS's tolerances are absolute, and a power of two divides without rounding.
    masses, none = np.concatenate([supply, demand]), np.zeros(0, np.int32)
    unit = 0.5 ** int(masses.max() // _MASS).bit_length()
    masses *= unit
    solver.addRows(points, masses, masses, 0, none, none, np.zeros(0))

    def add_columns(prices: Array, nodes: Array) -> None:
        bounds = np.zeros(len(nodes)), np.full(len(nodes), np.inf)
        matrix = np.arange(0, nodes.size, nodes.shape[1]), nodes.ravel(), np.ones(nodes.size)
        solver.addCols(len(nodes), prices, *bounds, nodes.size, *matrix)

    # So that there is some solution, mass may stay unmoved. That costs more than any arc.
    add_columns(np.ones(points), np.arange(points)[:, None])
    fresh, arcs = _likely_arcs(costs, supply, demand), np.zeros(0, np.intp)
    while len(fresh):
        add_columns(costs.flat[fresh], np.column_stack([fresh // columns, rows + fresh % columns]))
        arcs = np.concatenate([arcs, fresh])
        # The interior-point method is the faster, unless the last plan needs only a few pivots.
        solver.setOptionValue("solver", "ipm" if len(fresh) > points // 4 else "simplex")
        solver.run()
        solution = solver.getSolution()
        prices = np.array(solution.row_dual)
        reduced = costs - prices[:rows, None]
        reduced -= prices[rows:]
        reduced.flat[arcs] = 0
        if reduced.min() > -_TOLERANCE:
            break
        # Without the noise, ties would have every source choose the same sink.
        fresh = _cheapest_arcs(reduced.astype(np.float32) * (1 + _noise(costs) / 8), 2)
        fresh = fresh[reduced.flat[fresh] < -_TOLERANCE]
    return np.asarray(arcs[np.array(solution.col_value[points:]) > unit / 2])


def _noise(costs: Array) -> Array:
    return 1 - np.random.default_rng(0).random(costs.shape, np.float32)


def _cheapest_arcs(costs: Array, count: int) -> Array:
    """So many arcs from each source and to each sink. The costs are overwritten."""
    rows, columns = costs.shape
    sources, sinks, found = np.arange(rows), np.arange(columns), []
    transposed = costs.T.copy()
    for _ in range(count):
        ends, starts = costs.argmin(axis=1), transposed.argmin(axis=1)
        costs[sources, ends] = transposed[sinks, starts] = np.inf
        found += [sources * columns + ends, starts * columns + sinks]
    return np.unique(np.concatenate(found))


def _likely_arcs(costs: Array, supply: Array, demand: Array) -> Array:
    """Arcs drawn from a plan that is blurred less and less."""
    costs = costs.astype(np.float32)
    down, across = (slice(None, None, 1 + size // _SAMPLE) for size in costs.shape)
    sample = costs[down, across].copy()
    sample -= sample.min(axis=1, keepdims=True)
    v = sample.min(axis=0)
    sample -= v
    blur = max(float(np.median(sample) or sample.mean()) / 5, 1e-20)
    for _ in range(_HALVINGS):
        blur /= 2
        v += _sinkhorn(sample, supply[down], demand[across], blur)
    costs -= (costs[:, across] - v).min(axis=1, keepdims=True)
    costs -= costs.min(axis=0)
    for halvings in range(_HALVINGS):
        _sinkhorn(costs, supply, demand, blur / 2**halvings)
    costs += blur / 2 ** (_HALVINGS - 1) * np.log(_noise(costs))
    return _cheapest_arcs(costs, _ARCS_PER_POINT)


def _sinkhorn(costs: Array, supply: Array, demand: Array, blur: float) -> Array:
    """Take the prices of a blurred plan off the costs, and return those of the sinks."""
    a, b = ((masses / masses.sum()).astype(np.float32) for masses in (supply, demand))
    kernel = costs * (-1 / blur)
    # Smaller floats are slow, and larger ones might overflow.
    np.exp(kernel.clip(-40, 40, out=kernel), out=kernel)
    y = np.ones_like(b)
    x = a / kernel.sum(axis=1)
    with np.errstate(all="ignore"):
        for _ in range(_SWEEPS):
            y *= (b / (y * np.einsum("i,ij", x, kernel))) ** _OVERRELAXATION
            x *= (a / (x * np.einsum("ij,j", kernel, y))) ** _OVERRELAXATION
        u, v = (blur * np.nan_to_num(np.log(each), posinf=0, neginf=0) for each in (x / a, y / b))
    costs -= u[:, None]
    costs -= v
    return np.asarray(v)

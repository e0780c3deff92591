"""A transport plan from a solver that works in floats. Nothing rests on its being right.

Sinkhorn's scaling estimates the prices, and those pick a few likely arcs at each point. HiGHS
solves on these. Arcs that would lower the cost are added until there are none.
"""

from math import ceil

import numpy as np

from .simplex import Arc, heights, in_order, perturbed
from .space import Features, Space, blocks
from .whole import WholeArray, exact_array

_FEW_POINTS = 60  # Below this, exact pivots need no help.
_ARCS_PER_POINT = 7
_SAMPLE = 1_000  # About so many points of each group are enough while the blur is wide.
_HALVINGS = 4  # of the blur, on the sample and then on all the points
_SWEEPS = 45
_OVERRELAXATION = 1.6
_ROUNDS = 50  # Exact pivots do whatever is left.
_SHARPNESS = 8  # How many times narrower the blur is than the error in the prices.
_DOMINANCE = 10
_LEAST_BLUR = 1e-20
_MASS = 1024
_TOLERANCE = 1e-9
_PRIMAL = 4  # HiGHS's name for the method that goes on from a feasible plan


def guess_plan(
    space: Space, sources: WholeArray, sinks: WholeArray, supply: list[int], demand: list[int]
) -> list[Arc]:
    if len(sources) + len(sinks) < _FEW_POINTS or min(len(sources), len(sinks)) == 1:
        return []
    costs = np.empty((len(sources), len(sinks)))
    for block in blocks(*costs.shape):
        costs[block] = space.estimates(sources[block, None], sinks)
    here, there = (exact_array(each) for each in perturbed(supply, demand))
    axis = _dominant_axis(space)
    if axis is None:
        arcs = _likely_arcs(costs, here, there)
    else:
        arcs = _arcs_along(costs, axis[sources], axis[sinks], here, there)
    starts, ends = np.divmod(_solve(costs, here, there, arcs), len(sinks))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _dominant_axis(space: Space) -> WholeArray | None:
    """A feature that varies far more than the rest, as an unscaled income does."""
    if not isinstance(space, Features):
        return None
    *others, widest = sorted(space.rough_axes, key=np.std)
    return widest if widest.std() > _DOMINANCE * sum(map(np.std, others)) else None


def _arcs_along(
    costs: WholeArray, starts: WholeArray, ends: WholeArray, supply: WholeArray, demand: WholeArray
) -> WholeArray:
    """Likely arcs, given the places on that feature. Its own plan and prices make a good start."""
    down, across = np.argsort(starts), np.argsort(ends)
    flow = in_order(supply[down].tolist(), demand[across].tolist())
    i, j = np.array([arc[:2] for arc in flow]).T
    i, j = down[i], across[j]
    line, points = np.unique(np.concatenate([starts, ends]), return_inverse=True)
    surplus = np.bincount(points, np.concatenate([supply, -demand]).astype(float))
    prices = heights(line, surplus)[points]
    reduced = (costs - prices[: len(starts), None] + prices[len(starts) :]).astype(np.float32)
    blur = max(float(reduced[i, j].mean()) / _SHARPNESS, _LEAST_BLUR)
    return np.union1d(i * len(ends) + j, _drawn_arcs(reduced, supply, demand, blur))


def _solve(
    costs: WholeArray, supply: WholeArray, demand: WholeArray, fresh: WholeArray
) -> WholeArray:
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
    masses, none = np.concatenate([supply, demand]).astype(float), np.zeros(0, np.int32)
    unit = 0.5 ** int(masses.max() // _MASS).bit_length()
    masses *= unit
    solver.addRows(points, masses, masses, 0, none, none, np.zeros(0))

    def add_columns(prices: WholeArray, nodes: WholeArray) -> None:
        bounds = np.zeros(len(nodes)), np.full(len(nodes), np.inf)
        matrix = np.arange(0, nodes.size, nodes.shape[1]), nodes.ravel(), np.ones(nodes.size)
        solver.addCols(len(nodes), prices, *bounds, nodes.size, *matrix)

    # So that there is some solution, mass may stay unmoved. That costs more than any arc.
    add_columns(np.ones(points), np.arange(points)[:, None])
    arcs = np.zeros(0, np.intp)
    solver.setOptionValue("solver", "ipm")
    for _ in range(_ROUNDS):
        add_columns(costs.flat[fresh], np.column_stack([fresh // columns, rows + fresh % columns]))
        arcs = np.concatenate([arcs, fresh])
        solver.run()
        solution = solver.getSolution()
        plan = arcs[np.array(solution.col_value[points:]) > unit / 2]
        prices = np.array(solution.row_dual)
        reduced = costs - prices[:rows, None]
        reduced -= prices[rows:]
        reduced.flat[arcs] = np.maximum(reduced.flat[arcs], 0)
        gains = -reduced.min(axis=1)
        if not len(gains := gains[gains > _TOLERANCE]):
            break
        rough = reduced.astype(np.float32)
        # Without the noise, ties would have every source choose the same sink.
        fresh = _cheapest_arcs(rough * (1 + _noise(costs) / 8), 1)
        fresh = fresh[reduced.flat[fresh] < -_TOLERANCE]
        far = len(fresh) > points // 8
        solver.setOptionValue("solver", "ipm" if far else "simplex")
        if far:  # Draw arcs anew, from these prices.
            drawn = _drawn_arcs(rough, supply, demand, float(np.median(gains)) / _SHARPNESS)
            solver.deleteCols(len(arcs), points + np.arange(len(arcs), dtype=np.int32))
            fresh, arcs = np.unique(np.concatenate([plan, fresh, drawn])), arcs[:0]
    return np.asarray(plan)


def _noise(costs: WholeArray) -> WholeArray:
    return 1 - np.random.default_rng(0).random(costs.shape, np.float32)


def _cheapest_arcs(costs: WholeArray, count: int) -> WholeArray:
    """So many arcs at each point, or fewer in a much larger group. The costs are overwritten."""
    positions = np.arange(costs.size, dtype=np.int32).reshape(costs.shape)
    found = []
    for side, arcs in (costs.T.copy(), positions.T), (costs, positions):
        points, others = np.arange(len(side)), side.shape[1]
        for _ in range(ceil(count * min(1, 0.4 + 0.6 * others / len(side)))):
            best = side.argmin(axis=1)
            side[points, best] = np.inf
            found.append(arcs[points, best])
    return np.unique(np.concatenate(found))


def _likely_arcs(costs: WholeArray, supply: WholeArray, demand: WholeArray) -> WholeArray:
    """The prices for a sample of the points make a good start."""
    costs = costs.astype(np.float32)
    down, across = (slice(None, None, 1 + size // _SAMPLE) for size in costs.shape)
    sample = costs[down, across].copy()
    sample -= sample.min(axis=1, keepdims=True)
    v = sample.min(axis=0)
    sample -= v
    blur = max(float(np.median(sample) or sample.mean()) / 5, _LEAST_BLUR)
    for _ in range(_HALVINGS):
        blur /= 2
        v += _sinkhorn(sample, supply[down], demand[across], blur)
    costs -= (costs[:, across] - v).min(axis=1, keepdims=True)
    costs -= costs.min(axis=0)
    return _drawn_arcs(costs, supply, demand, blur)


def _drawn_arcs(
    costs: WholeArray, supply: WholeArray, demand: WholeArray, blur: float
) -> WholeArray:
    """Arcs drawn from a plan that is blurred less and less. The costs are overwritten."""
    costs -= costs.min(axis=1, keepdims=True)
    costs -= costs.min(axis=0)
    for halvings in range(_HALVINGS):
        _sinkhorn(costs, supply, demand, blur / 2**halvings)
    odds = _noise(costs)  # An arc between heavy points is the likelier.
    odds /= supply.astype(np.float32)[:, None]
    odds /= demand.astype(np.float32)
    costs += blur / 2 ** (_HALVINGS - 1) * np.log(odds)
    return _cheapest_arcs(costs, _ARCS_PER_POINT)


def _sinkhorn(costs: WholeArray, supply: WholeArray, demand: WholeArray, blur: float) -> WholeArray:
    """Take the prices of a blurred plan off the costs, and return those of the sinks."""
    a, b = ((each / each.sum(dtype=float)).astype(np.float32) for each in (supply, demand))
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

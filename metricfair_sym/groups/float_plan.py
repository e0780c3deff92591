"""A transport plan from a solver that works in floats. Nothing rests on its being right.

Estimates of the prices pick a few likely arcs at each point, and HiGHS solves on these. Arcs that
would lower the cost are added until there are none (column generation).
"""

import numpy as np

from ..tactics.highs import new_solver
from .prices import LEAST_BLUR, Prices
from .simplex import Arc, heights, in_order, perturbed
from .space import Features, Space
from .whole import WholeArray, exact_array

_FEW_POINTS = 60  # Below this, exact pivots need no help.
_ARCS_PER_POINT = 6
_ROUNDS = 50  # Exact pivots do whatever is left.
_SHARPNESS = 8  # How many times narrower the blur is than the error in the prices.
_BOX = 30  # How many blurs the solver's prices may at first exceed the estimates by.
_DOMINANCE = 10
_MASS = 1024
_TOLERANCE = 1e-9
_PRIMAL = 4  # HiGHS's name for the method that goes on from a feasible plan


def guess_plan(
    space: Space, sources: WholeArray, sinks: WholeArray, supply: list[int], demand: list[int]
) -> list[Arc]:
    if len(sources) + len(sinks) < _FEW_POINTS or min(len(sources), len(sinks)) == 1:
        return []
    here, there = (exact_array(each) for each in perturbed(supply, demand))
    prices = Prices(space, sources, sinks, here, there)
    axis = _dominant_axis(space)
    if axis is None:
        arcs = prices.likely_arcs(prices.start_coarsely(), _ARCS_PER_POINT)
    else:
        arcs = _arcs_along(prices, axis[sources], axis[sinks], here, there)
    starts, ends = np.divmod(_solve(prices, here, there, arcs), len(sinks))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _dominant_axis(space: Space) -> WholeArray | None:
    """A feature that varies far more than the rest, as an unscaled income does."""
    if not isinstance(space, Features):
        return None
    *others, widest = sorted(space.rough_axes, key=np.std)
    return widest if widest.std() > _DOMINANCE * sum(map(np.std, others)) else None


def _arcs_along(
    prices: Prices, starts: WholeArray, ends: WholeArray, supply: WholeArray, demand: WholeArray
) -> WholeArray:
    """Likely arcs, given the places on that feature. Its own plan and prices make a good start."""
    down, across = np.argsort(starts), np.argsort(ends)
    flow = in_order(supply[down].tolist(), demand[across].tolist())
    i, j = np.array([arc[:2] for arc in flow]).T
    i, j = down[i], across[j]
    line, points = np.unique(np.concatenate([starts, ends]), return_inverse=True)
    surplus = np.bincount(points, np.concatenate([supply, -demand]).astype(float))
    levels = heights(line, surplus)[points]
    prices.u, prices.v = levels[: len(starts)], -levels[len(starts) :]
    blur = max(float(prices.reduced(i, j).mean()) / _SHARPNESS, LEAST_BLUR)
    return np.union1d(i * len(ends) + j, prices.likely_arcs(blur, _ARCS_PER_POINT))


def _solve(prices: Prices, supply: WholeArray, demand: WholeArray, fresh: WholeArray) -> WholeArray:
    """The arcs of an optimal plan, as positions in the flattened costs."""

    rows, columns = len(supply), len(demand)
    points = rows + columns
    solver = new_solver(
        presolve="off",
        simplex_scale_strategy=0,
        simplex_strategy=_PRIMAL,
        primal_feasibility_tolerance=_TOLERANCE,
        dual_feasibility_tolerance=_TOLERANCE,
    )
    # HiGHS's tolerances are absolute, and a power of two divides without rounding.
    masses, none = np.concatenate([supply, demand]).astype(float), np.zeros(0, np.int32)
    unit = 0.5 ** int(masses.max() // _MASS).bit_length()
    masses *= unit
    solver.addRows(points, masses, masses, 0, none, none, np.zeros(0))

    def add_columns(costs: WholeArray, nodes: WholeArray) -> None:
        bounds = np.zeros(len(nodes)), np.full(len(nodes), np.inf)
        matrix = np.arange(0, nodes.size, nodes.shape[1]), nodes.ravel(), np.ones(nodes.size)
        solver.addCols(len(nodes), costs, *bounds, nodes.size, *matrix)

    # So that there is some solution, mass may stay unmoved, for a little more than its price.
    # This also keeps the solver's prices near the estimates (the box-step method).
    add_columns(np.ones(points), np.arange(points)[:, None])
    arcs = np.zeros(0, np.intp)
    solver.setOptionValue("solver", "ipm")
    box, stuck = max(_BOX * prices.blur, 100 * _TOLERANCE), True
    for _ in range(_ROUNDS):
        if stuck:
            ceilings = np.concatenate([prices.u, prices.v]) + box
            solver.changeColsCost(points, np.arange(points, dtype=np.int32), ceilings)
            box *= 2
        starts, ends = np.divmod(fresh, columns)
        add_columns(prices.costs(starts, ends), np.column_stack([starts, rows + ends]))
        arcs = np.concatenate([arcs, fresh])
        solver.run()
        solution = solver.getSolution()
        used = np.array(solution.col_value) > unit / 2
        plan, stuck = arcs[used[points:]], bool(used[:points].any())
        prices.u, prices.v = np.split(np.array(solution.row_dual), [rows])
        fresh = np.setdiff1d(prices.gainful_arcs(_TOLERANCE), arcs)
        if not (stuck or len(fresh)):
            break
        far = len(fresh) > points // 8
        solver.setOptionValue("solver", "ipm" if far else "simplex")
        if far:  # Draw arcs anew, from these prices.
            gain = -float(np.median(prices.reduced(*np.divmod(fresh, columns))))
            drawn = prices.likely_arcs(gain / _SHARPNESS, _ARCS_PER_POINT)
            stuck = True
            solver.deleteCols(len(arcs), points + np.arange(len(arcs), dtype=np.int32))
            fresh, arcs = np.unique(np.concatenate([plan, fresh, drawn])), arcs[:0]
    return np.asarray(plan)

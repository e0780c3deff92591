"""The solver of linear programs."""

from __future__ import annotations

from typing import Any

from ..deferred import highspy


def new_solver(**options: Any) -> Any:
    """It is silent. Its threads are left unset: a process has one pool of them, and HiGHS fails if
    it is asked for another number than that pool has."""
    solver = highspy.Highs()
    for option, value in {"output_flag": False, **options}.items():
        solver.setOptionValue(option, value)
    return solver

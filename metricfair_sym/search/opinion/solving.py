"""Z3's answer to a query, in whichever process this runs."""

from __future__ import annotations

from ..core.job import Query, Reply

_RESOURCES = 200_000


def solve(query: Query) -> Reply:
    """The count of resources makes it repeat, and the clock is a backstop.

    The limits are set on a solver, since SMT-LIB's options would change those of a user's own Z3.
    """
    import z3

    context = z3.Context()

    def check(formula: str) -> str:
        steps = "simplify", "solve-eqs", "smt" if query.quantified else "qfnra-nlsat"
        solver = z3.Then(*steps, ctx=context).solver()
        solver.set(rlimit=_RESOURCES, timeout=int(400 * query.seconds), ctrl_c=False)
        solver.from_string(f"{query.facts}\n(assert {formula})")
        return str(solver.check())

    denied = check(f"(not {query.goal})")
    return Reply(denied, denied if denied == "unknown" else check(query.goal))

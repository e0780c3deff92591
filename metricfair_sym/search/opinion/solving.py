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

    def check(facts: str, formula: str) -> str:
        steps = "simplify", "solve-eqs", "smt" if query.quantified else "qfnra-nlsat"
        solver = z3.Then(*steps, ctx=context).solver()
        solver.set(rlimit=_RESOURCES, timeout=int(250 * query.seconds), ctrl_c=False)
        solver.from_string(f"{facts}\n(assert {formula})")
        return str(solver.check())

    for facts in dict.fromkeys([query.facts, query.facts + query.bounds]):
        if (denied := check(facts, f"(not {query.goal})")) == "unsat":
            break
    return Reply(denied, denied if denied == "unknown" else check(facts, query.goal))

"""Looking for a classifier whose acceptance can turn a composition's acceptance into rejection."""

from __future__ import annotations

import time

from ..kernel.terms import ONE, ZERO, Term, make
from .gates import parts
from .identities import normal
from .problem import Problem
from .proof import Proof
from .result import Pairs


def reversal(problem: Problem, proof: Proof) -> Pairs | None:
    """Probabilities at which it accepts the first individual and never the second."""
    import z3

    context = z3.Context()
    outcomes: dict[Term, z3.BoolRef] = {
        each: z3.Bool(each.data[0], context) for each in problem.variables
    }

    def outcome(term: Term) -> z3.BoolRef:
        if term not in outcomes:
            inputs = [outcome(each) for each in parts(term)]
            outcomes[term] = z3.If(*inputs) if inputs else z3.BoolVal(term is ONE, context)
        return outcomes[term]

    solver, raised = z3.Solver(ctx=context), []
    solver.set(timeout=max(1, int(1000 * (problem.setting.workshop.deadline - time.monotonic()))))
    solver.add(outcome(problem.u), z3.Not(outcome(problem.v)))
    for name, pair in problem.pairs.items():
        a, b = map(outcome, pair)
        solver.add(a == b if problem.distances[name] is ZERO else z3.Implies(a, b))
        raised.append(a != b)
    if not raised or solver.check(z3.AtMost(*raised, 1)) != z3.sat:
        return None
    model, pairs = solver.model(), {}
    for name, pair in problem.pairs.items():
        a, b = [ONE if z3.is_true(model.eval(outcome(each), True)) else ZERO for each in pair]
        pairs[name] = (
            a if a is b else normal(proof, make("exp", make("neg", problem.distances[name]))),
            b,
        )
    return pairs

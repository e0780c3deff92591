"""That a bound is attained somewhere, gate by gate, where its cases are too many to list."""

from __future__ import annotations

from ...kernel.terms import ONE, ZERO, Term, make
from ...kernel.theorems import Theorem
from ..bounds.closed_forms import gap_gate
from ..proving.derivation import call
from ..proving.distances import Value, distance_sum, larger
from ..proving.gates import gate
from ..proving.problem import PipelineProblem
from .witnesses import HALF


def reached(problem: PipelineProblem, distance: Term) -> Theorem:
    """Among the pairs that a formula without repeats can reach, one needs the whole distance."""
    proof = problem.setting.proof()
    leaves = {u: problem.distances[name] for name, (u, _) in problem.pairs.items()}
    written: dict[Term, Term] = {}

    def write(term: Term) -> Term:
        kind, inputs = gate(term)
        sets = [write(each) for each in inputs]
        written[term] = (
            call(f"{kind}_of", *sets)
            if inputs
            else call(problem.notion.named("pairs"), leaves[term])
        )
        return written[term]

    claim = call(problem.notion.named("tight"), write(problem.u), distance)
    statement = problem.setting.statement(claim)
    sets = problem.setting.meanings(written)

    def gaps(term: Term) -> list[Term]:
        kind, inputs = gate(term)
        if not inputs:
            proof.use(problem.notion.named("pairs_reach"), leaves[term])
            return [leaves[term]] * 2
        given = [gaps(each) for each in inputs]
        (s, t), last = gap_gate(proof, kind, [(Value(s), Value(t)) for s, t in given])
        values = [x for each in given for x in each]
        proof.use(f"{kind}_reaches_gaps", *[sets[each] for each in inputs], *values, *last)
        return [s.term, t.term]

    def ratios(term: Term) -> list[Term]:
        kind, inputs = gate(term)
        if not inputs:
            proof.use(problem.notion.named("pairs_reach"), d := leaves[term])
            return [HALF, d, HALF, d] if problem.notion.two_sided else [ONE, d, ONE, ZERO]
        given = [ratios(each) for each in inputs]
        if kind == "negation":
            result, last = [*given[0][2:], *given[0][:2]], []
        else:
            (x1, d1, y1, e1), (x2, d2, y2, e2) = [
                g if kind == "both" else [*g[2:], *g[:2]] for g in given
            ]
            summed = [make("mul", x1, x2), distance_sum(Value(d1), Value(d2)).term]
            kept = [
                make("if", make("le", e1, e2), y2, y1),
                larger(proof, Value(e1), Value(e2)).term,
            ]
            result = [*summed, *kept] if kind == "both" else [*kept, *summed]
            last = result[1::2]
        values = [x for each in given for x in each]
        proof.use(f"{kind}_reaches_ratios", *[sets[each] for each in inputs], *values, *last)
        return result

    values = gaps(problem.u) if problem.notion.on_gaps else ratios(problem.u)
    proof.use(problem.notion.is_reached, sets[problem.u], *values, distance)
    return proof.theorem("witness", statement)

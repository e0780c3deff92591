"""The proof of a bound, which goes backwards from the answer to the half-planes it needs."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction

from ...kernel.terms import ONE, ZERO, Term, make, num, var
from ...kernel.theorems import Theorem
from ...tactics.steps import rule
from ..proving.derivation import call
from ..proving.gates import Gates, negation
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import Proof
from .conditions import Condition, link_bound
from .geometry import Line, mirrored
from .half_planes import GateLemma, half_plane
from .parts import Part
from .reach import Reach

_ABOVE_ZERO, _BELOW_ONE = (0, 1, 0), (-1, 0, 1)


def certified(reach: Reach, distance: Term, delta: Term | None) -> Theorem:
    """That the whole is fair at this distance, up to the delta if there is one."""
    problem, whole = reach.problem, reach.parts[-1]
    proof = problem.proof()
    answer = Condition(proof, problem.notion, distance, delta, 2 * reach.digits)
    # Of a line and its mirror image only one is listed, and each lemma is used both ways round.
    needed = defaultdict[Part, set[Line]](set)
    needed[whole] = {_ABOVE_ZERO, _BELOW_ONE, *answer.lines(wide=False)}
    lemmas = {}
    for part in reversed(reach.parts):
        if part.gate and needed[part]:
            polygons = [reach.shapes[each].polygon for each in part.inputs]
            lemma = GateLemma(problem.setting, part.gate, polygons)
            lemmas[part] = lemma.state(sorted(needed[part]))
            for each, source in zip(part.inputs, lemma.inputs, strict=True):
                needed[each] |= {min(line, mirrored(line)) for line in source.used}
    for part in reach.parts:
        for turn in 1, -1:
            if part in lemmas:
                values = [x for each in part.inputs for x in each.chances[::turn]]
                proof.take(rule("lemma", lemmas[part], values))
            for line in sorted(needed[part]) if part.name else ():
                _of_classifier(proof, reach.conditions[part.name], line, *part.chances[::turn])
    proof.take(rule("lemma", _fairness(problem, answer, delta), whole.chances))
    return proof.theorem("bound", problem.statement(distance, delta))


def _of_classifier(proof: Proof, condition: Condition, line: Line, u: Term, v: Term) -> None:
    """An edge of its polygon is an end of its range, or one of its conditions."""
    a, b, c = line
    if not a or not b:
        end = num(Fraction(-c, a + b))
        given = make("le", u, end) if a else make("le", end, v)
        link_bound(proof, half_plane(line, u, v), given, [1, abs(a + b)])
        return
    if condition.notion.on_gaps:
        proof.use("edge_of_gap", *sorted([u, v], key=lambda x: x.data), condition.distance)
    condition.link(proof, condition.lines(wide=True).index(line), u, v, wide=True)


def _fairness(problem: PipelineProblem, answer: Condition, delta: Term | None) -> Term:
    """A lemma that a pair in the answer's half-planes is fair."""
    pair, lines = (var("a"), var("b")), answer.lines(wide=False)
    turns = pair, pair[::-1]
    assumed = [half_plane(e, *turn) for e in (_ABOVE_ZERO, _BELOW_ONE, *lines) for turn in turns]
    proof = problem.setting.proof(pair, assumed)
    for u, v in turns:
        link_bound(proof, make("le", ZERO, v), half_plane(_ABOVE_ZERO, u, v), [1, 1])
        link_bound(proof, make("le", u, ONE), half_plane(_BELOW_ONE, u, v), [1, 1])
    for each in pair if problem.notion.two_sided else ():
        Gates(proof).probability(negation(each))
    for turn in turns:
        for side in range(len(lines)):
            answer.link(proof, side, *turn, wide=False)
    if problem.notion.on_gaps:
        proof.use(problem.notion.scale.both_ways, *pair, answer.distance)
    bounds = [answer.distance, delta] if delta else [answer.distance]
    claim = call(problem.notion.named("pair_within" if delta else "pair"), *pair, *bounds)
    statement = problem.setting.statement(claim, pair, assumed)
    proof.theorem("half_planes", statement)
    return statement

"""That a bound is attained: at listed probabilities or, where the cases are many, somewhere."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.logic import negate
from ...kernel.meaning import sequent
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, conjunction, make, num
from ...kernel.theorems import Theorem
from ..bounds.closed_forms import GateBound, gap_gate
from ..model.result import Case, Pairs
from ..proving.derivation import OutOfReach, call
from ..proving.distances import (
    Value,
    at_most,
    complement,
    distance_sum,
    excess,
    largest,
    plain_product,
)
from ..proving.gates import FactoredGates, Gates, defined, gate, parts, polarities
from ..proving.identities import normal
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import HOLE, Proof

HALF = make("div", ONE, num(2))


def cases_of(problem: PipelineProblem, proof: Proof, bound: GateBound) -> list[Case]:
    """For each set of classifiers behind a bound, the probabilities that make the most of it."""
    positive, found = polarities(problem.u), dict[tuple[int, bool], Pairs]()
    for accepting, value in (True, bound.acceptance), (False, bound.rejection):
        if value is None or not (bound.distance.mask or at_most(proof, bound.distance, value.term)):
            continue
        for chosen in value.cases:
            pairs: Pairs = {}
            for at, (name, (u, _)) in enumerate(problem.pairs.items()):
                pair = _extreme(problem, proof, name) if chosen >> at & 1 else (ZERO, ZERO)
                if positive.get(u, True) != accepting:
                    pair = complement(proof, pair[0]), complement(proof, pair[1])
                pairs[name] = pair
            found.setdefault((chosen, accepting or problem.notion.on_gaps), pairs)
    if not bound.distance.mask:
        return [Case(bound.distance, pairs) for pairs in list(found.values())[:1]]
    sets = [chosen for chosen, _ in found]
    return [
        Case(_weight(problem, proof, chosen), pairs)
        for at, ((chosen, _), pairs) in enumerate(found.items())
        if not any(chosen & other == chosen != other for other in sets) and chosen not in sets[:at]
    ]


def _extreme(problem: PipelineProblem, proof: Proof, name: str) -> tuple[Term, Term]:
    distance = problem.distances[name]
    if problem.notion.on_gaps:
        capped = distance if distance.mask or at_most(proof, distance, ONE) else ONE
        return ONE, complement(proof, capped)
    if distance.mask:
        problem.setting.add_growth(normal(proof, make("exp", distance)), distance)
    top = HALF if problem.notion.two_sided else ONE
    return top, normal(proof, make("mul", top, make("exp", make("neg", distance))))


def _weight(problem: PipelineProblem, proof: Proof, chosen: int) -> Term:
    weight = Value(ZERO)
    for at, distance in enumerate(problem.distances.values()):
        if chosen >> at & 1:
            each = Value(distance)
            weight = (
                gap_gate(proof, "both", [(each, weight), (each, each)])[0][1]
                if problem.notion.on_gaps
                else distance_sum(weight, each)
            )
    return weight.term


def needs(
    problem: PipelineProblem, gates: Gates, u: Term, v: Term, weight: Term, distance: Term
) -> Term:
    """The fact that these probabilities need `distance`, provided that it is at most `weight`."""
    proof, scale, condition = gates.proof, problem.notion.scale, make("le", distance, weight)
    for a, b in problem.sides(u, v):
        x, y = gates.value(a), gates.value(b)
        if problem.notion.on_gaps:
            facts = [make("le", weight, make("abs", make("sub", x, y)))]
            if x in (ZERO, ONE) and y.op != "num":
                proof.use("gap_at_an_end", y)
                proof.use("gap_at_an_end", weight)
        else:
            facts = list(defined(scale.needs, x, y, weight).args)
            if weight.op == "log" and weight.args[0].op == "div":
                n, m = weight.args[0].args
                if proof.holds(make("eq", make("mul", x, m), make("mul", n, y))):
                    proof.use("exp_of_log_ratio", x, y, n, m)
        if False not in [proof.holds(each) for each in facts]:
            goal = make(
                "implies", condition, defined(problem.notion.named("needs"), u, v, distance)
            )
            proof.derive(
                goal, [proof.use_if([condition], scale.needed, a, b, x, y, weight, distance)]
            )
            return goal
    raise OutOfReach("no probabilities were found that attain the bound")


def _multiply_ratios(problem: PipelineProblem, gates: FactoredGates, case: Case) -> None:
    """Establish the ratio of a witness gate by gate, where algebra would take quadratic time."""
    proof, (u, v) = gates.proof, problem.at(case.pairs)
    leaves = {x: problem.distances[name] for name, (x, _) in problem.pairs.items()}

    def side(term: Term, accepting: bool) -> Term:
        return gates.value(term) if accepting else complement(proof, gates.value(term))

    def walk(shape: Term, a: Term, b: Term, accepting: bool) -> tuple[Term, Term, Term] | None:
        x, y, (kind, inputs) = side(a, accepting), side(b, accepting), gate(shape)
        if not inputs:
            d = leaves[shape]
            return (x, y, d) if make("le", make("mul", make("exp", d), y), x) in proof else None
        inner, found = accepting != (kind == "negation"), []
        for part, p, q in zip(parts(shape), parts(a), parts(b), strict=True):
            if part.mask and side(p, inner) is not ZERO:
                if not (ratio := walk(part, p, q, inner)):
                    return None
                found.append(ratio)
        if len(found) < 2:
            return found[0] if found else None
        (x1, y1, d1), (x2, y2, d2) = found
        if (x, y) != (plain_product(proof, x1, x2), plain_product(proof, y1, y2)):
            return None
        d = distance_sum(Value(d1), Value(d2)).term
        proof.use("ratio_of_products", *found[0], *found[1], x, y, d)
        return x, y, d

    for name, (a, b) in case.pairs.items():
        d = problem.distances[name]
        if a is b:
            proof.use("fair_at_the_ends", d)
        elif not problem.notion.two_sided:
            proof.use("extreme_ratio", b if a is ONE else complement(proof, b), d)
        else:
            shrunk = normal(proof, make("exp", make("neg", d)))
            proof.use("extreme_two_sided_ratio", _extreme(problem, proof, name)[1], shrunk, d)
    for accepting in True, False:
        if (ratio := walk(problem.u, u, v, accepting)) and case.distance:
            x, y, d = ratio
            proof.use("ratio_needed", x, y, x, y, d, case.distance)
            return


def attained(
    problem: PipelineProblem, distance: Term, cases: Sequence[Case], *, factored: bool = False
) -> Theorem:
    """In one of the cases the classifiers are fair, and no smaller distance will do.

    `factored` is for what `cases_of` gives where AND, OR and NOT join distinct names.
    """
    proof, options, facts = problem.setting.proof(), [], []
    gates = Gates(proof)
    if factored and problem.notion.on_gaps:
        gates = FactoredGates(proof)
    elif factored and not (distance.mask or distance is ZERO):
        _multiply_ratios(problem, gates := FactoredGates(proof), cases[0])
    weights = [case.distance or ZERO for case in cases]
    for (_, pairs), weight in zip(cases, weights, strict=True):
        needed = [call(problem.notion.named("needs"), *problem.acceptances(pairs), distance)]
        options.append(make("and", *problem.conditions(pairs), *needed[distance is ZERO :]))
        if distance is not ZERO:
            facts.append(needs(problem, gates, *problem.at(pairs), weight, distance))
    return _one_of(problem, proof, options, facts, distance, weights)


def _one_of(
    problem: PipelineProblem,
    proof: Proof,
    options: list[Term],
    facts: list[Term],
    distance: Term,
    weights: list[Term],
) -> Theorem:
    """Some option holds, given the facts that each does where its weight is the whole bound."""
    statement = problem.setting.statement(make("or", *options) if options[1:] else options[0])
    claim = sequent(statement).claim
    top = largest(weights)
    proof.need(covered := make("le", distance, top))
    facts.append(covered)
    while top.op == "max" and top not in weights:
        facts.append(proof.use("below_max", *top.args, distance))
        top = top.args[0]
    if options[1:]:
        for option in claim.args:
            proof.need(fair := make("and", *option.args[:-1]))
            facts.append(fair)
        proof.derive(claim, [], facts)
    elif distance is not ZERO:
        proof.derive(facts[0].args[1], [], facts)
    return proof.theorem("witness", statement)


def delta_attained(
    problem: PipelineProblem, at: Term, delta: Term, cases: Sequence[Case]
) -> Theorem:
    """In one of the cases the classifiers are fair, and no smaller delta will do at a distance."""
    proof, options, facts = problem.setting.proof(), [], []
    gates, name = Gates(proof), f"{problem.notion.prefix}_needs_within"
    weights = [case.distance or ZERO for case in cases]
    for (_, pairs), weight in zip(cases, weights, strict=True):
        needed = call(name, *problem.acceptances(pairs), at, delta)
        options.append(make("and", *problem.conditions(pairs), *[needed][delta is ZERO :]))
        u, v = problem.at(pairs)
        enough = make("le", delta, weight)
        goal = make("implies", enough, defined(name, u, v, at, delta))
        steps = []
        for a, b in () if weight is ZERO else problem.sides(u, v):
            x, y = gates.value(a), gates.value(b)
            if proof.holds(make("le", weight, excess(x, y, at))):
                steps.append(proof.use_if([enough], "delta_needed", a, b, x, y, at, weight, delta))
        proof.derive(goal, steps)
        facts.append(goal)
    return _one_of(problem, proof, options, facts, delta, weights)


def unbounded(problem: PipelineProblem, pairs: Pairs) -> Theorem:
    """The classifiers are fair, and the composition accepts, or rejects, only at `u`."""
    proof, (u, v) = problem.setting.proof(), problem.acceptances(pairs)
    chances = problem.at(pairs)
    if apart(problem, Gates(proof), *chances) != chances:
        u, v = call("negation", u), call("negation", v)
    claim = conjunction([*problem.conditions(pairs), make("lt", ZERO, u), make("eq", ZERO, v)])
    return proof.theorem("unbounded", problem.setting.statement(claim))


def apart(problem: PipelineProblem, gates: Gates, u: Term, v: Term) -> tuple[Term, Term]:
    """The chances of an outcome that the notion compares, with the facts `0 < a` and `0 = b`."""
    a, b = next((side for side in problem.sides(u, v) if gates.value(side[1]) is ZERO), (u, v))
    gates.proof.transport(make("lt", ZERO, HOLE), gates.value(a), a)
    return a, b


def exceeds(
    problem: PipelineProblem, gates: Gates, u: Term, v: Term, needed: Term | None, claim: Term
) -> None:
    """Establish that these probabilities are not fair at the claimed distance."""
    proof, steps = gates.proof, list[Step]()
    if needed is None:
        facts = [proof.use("ratio_unbounded", *apart(problem, gates, u, v), claim)]
    elif needed is ZERO and not problem.notion.on_gaps:
        proof.need(negative := make("lt", claim, ZERO))
        facts = [negative]
    else:
        proof.need(same := make("le", needed, needed))
        facts = [same, needs(problem, gates, u, v, needed, needed)]
        scale = problem.notion.scale
        for a, b in problem.sides(u, v):
            condition = defined(scale.needs, a, b, needed)
            conditions = condition.args if condition.op == "and" else [condition]
            steps.append(proof.use_if(conditions, scale.exceeds, a, b, needed, claim))
    proof.derive(negate(defined(problem.notion.named("pair"), u, v, claim)), steps, facts)

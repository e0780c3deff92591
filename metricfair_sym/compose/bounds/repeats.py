"""The multiplicative bound where names repeat: the heaviest minimal set that forces acceptance.

It is enough to take each outcome at the first individual as certain, and to keep each acceptance
at the second with probability exp(-d). Then some minimal set of the acceptances forces the
composition, and that set survives with probability exp(-its total).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ...kernel.logic import negate
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, lam, make, subterms, transform
from ...tactics.steps import generalized, rule
from ..proving.derivation import OutOfReach
from ..proving.distances import Value
from ..proving.gates import Gates, choose, defined, gate, parts
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import Proof
from .forcing import Forcing, State, Way


def _on(term: Term) -> Term:
    return make("le", ONE, term)


class _MinimalSets:
    """For outcomes that are certain, by recursion on a gate that accepts and some that reject."""

    def __init__(self, proof: Proof, leaves: Mapping[Term, tuple[Term, Value]]) -> None:
        self.proof, self.gates, self.leaves = proof, Gates(proof), leaves
        self._thinned = {x: choose(x, kept, ZERO) for x, (kept, _) in leaves.items()}
        self.forcing = Forcing(proof, {x: value for x, (_, value) in leaves.items()})
        self._tables: dict[Term, Term] = {}
        self._facts: dict[State, Term] = {}
        for x in leaves:
            proof.use("bit_prob", x)

    def thinned(self, term: Term) -> Term:
        if term not in self._thinned:
            found = parts(term)
            self._thinned[term] = choose(*[self.thinned(x) for x in found]) if found else term
        return self._thinned[term]

    def table(self, term: Term) -> Term:
        """The fact that says when it accepts."""
        if term not in self._tables:
            if found := parts(term):
                for each in found:
                    self.table(each)
                self.gates.require_order(found[2], found[1])
                fact = self.proof.use("bit_choose", *found)
            else:
                fact = defined("bit", term)
                fact = fact if term.mask else _on(term) if term is ONE else negate(_on(term))
                self.proof.need(fact)
            self._tables[term] = fact
        return self._tables[term]

    def _surely(self, term: Term) -> Term:
        if _on(term) not in self.proof:
            sure = [self._surely(each) for each in parts(term) if self.forcing.sure(each)]
            self.proof.derive(_on(term), [], [self.table(term), *sure])
        return _on(term)

    def _likely(self, state: State) -> Term:
        return defined("likely", self.thinned(state.term), state.distance)

    def fact(self, state: State) -> Term:
        """That its thinning is likely, if it accepts and the others reject."""
        if state not in self._facts:
            self._facts[state] = self._fact(state)
        return self._facts[state]

    def _fact(self, state: State) -> Term:
        proof, term, rejecting, sure = self.proof, state.term, state.rejecting, self.forcing.sure
        for each in filter(sure, rejecting):
            return self._surely(each)
        if term is ZERO or term in rejecting:
            return self.table(term)
        if term is ONE:
            return proof.use("likely_one", ZERO)
        if term in self.leaves:
            kept, facts = self.leaves[term][0], []
            steps = [proof.use_if([_on(term)], "likely_kept", term, kept, state.distance)]
        else:
            inputs = [x for each in rejecting for x in parts(each)] + [parts(term)[2]]
            facts = [self.table(each) for each in (term, *rejecting)]
            facts += [self._surely(each) for each in parts(term) if sure(each)]
            facts += [self.fact(each) for each in state.inner]
            facts += [self._never(each) for each in inputs if not self.forcing.possible(each)]
            steps = [self._by_way(state, way) for way in state.weights]
        likely = [self._likely(state)] if state.value else []
        claim = make("or", negate(_on(term)), *[_on(each) for each in rejecting], *likely)
        proof.derive(claim, steps, facts)
        return claim

    def _by_way(self, state: State, way: Way) -> Step:
        p, yes, no = inputs = parts(self.thinned(state.term))
        for each in p, no:
            self.gates.probability(each)
        self.gates.require_order(no, yes)
        weights = [each.distance for each in way.states]
        weights += [state.weights[way].term] if way.test else []
        name, needed = "likely_yes" if way.test else "likely_no", map(self._likely, way.states)
        return self.proof.use_if(list(needed), name, *inputs, *weights, state.distance)

    def _never(self, term: Term) -> Term:
        if negate(_on(term)) not in self.proof:
            dead = [self._never(each) for each in parts(term) if not self.forcing.possible(each)]
            self.proof.derive(negate(_on(term)), [], [self.table(term), *dead])
        return negate(_on(term))


def _affine(proof: Proof, x: Term, roots: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Each root at `x = 1` and at `x = 0`, with the fact that it is their mixture."""
    ends: dict[Term, tuple[Term, Term]] = {x: (ONE, ZERO)}

    def constant(term: Term) -> None:
        if ends[term][0] is term:
            proof.use("affine_constant", x, term)

    def split(term: Term) -> tuple[Term, Term]:
        found = parts(term) if term.mask & x.mask and term not in ends else ()
        if not found:
            return ends.setdefault(term, (term, term))
        p, yes, no = found
        (p1, p0), (yes1, yes0), (no1, no0) = [split(each) for each in found]
        ends[term] = term, term
        if p1 is not p:
            proof.use("affine_in_test", x, p, p1, p0, yes, no)
        elif yes1 is not yes or no1 is not no:
            constant(yes)
            constant(no)
            proof.use("affine_in_branches", x, p, yes, yes1, yes0, no, no1, no0)
        else:
            return ends[term]
        if p1 is not p and (yes1, no1) != (yes, no):
            raise OutOfReach("its parts are not independent")
        ends[term] = choose(p1, yes1, no1), choose(p0, yes0, no0)
        return ends[term]

    values = [split(each) for each in roots]
    for each in roots:
        constant(each)
    return values


def _theorem(
    problem: PipelineProblem, u: Term, leaves: Mapping[Term, tuple[Term, Value]]
) -> tuple[Term, Value]:
    """A proved statement that bounds `u` by its thinning, for all probabilities."""
    setting = problem.setting
    variables = [each for x, (kept, _) in leaves.items() for each in (x, kept)]
    kept = [
        fact
        for t, value in leaves.values()
        for fact in (defined("prob", t), defined("likely", t, value.term))
    ]
    proof = setting.proof(variables, [*kept, *[defined("bit", x) for x in leaves]])
    sets = _MinimalSets(proof, leaves)
    state, v = sets.forcing.state(u), sets.thinned(u)
    if (value := state.value) is None:
        raise OutOfReach("it never accepts")
    proof.derive(make("implies", _on(u), defined("likely", v, value.term)), [], [sets.fact(state)])
    sets.table(u)
    sets.gates.probability(v)
    goal = proof.use("ratio_at_bit", u, v, value.term)
    step = proof.step(goal)
    for x in leaves:
        bit = defined("bit", x)
        rest = [each for each in step.clause if each not in (goal, negate(bit))]
        always = make("forall", lam(x, claim := make("implies", bit, goal)))
        proof = Proof(setting, [*map(negate, rest), defined("prob", x)])
        proof.add(generalized(rule("logic", (*rest, claim), (step,)), always, x), always)
        for end in ONE, ZERO:
            case = proof.take(rule("instantiate", always, end))
            proof.need(case.args[0])
            proof.derive(case.args[1], [], [case, case.args[0]])
        us, vs = _affine(proof, x, [u, v])
        proof.use("ratio_between_bits", x, u, *us, v, *vs, make("exp", value.term))
        step = proof.step(goal)
    assumptions = [*kept, *[defined("prob", x) for x in leaves]]
    proof, statement = (
        setting.proof(variables, assumptions),
        setting.statement(goal, variables, assumptions),
    )
    proof.take(step)
    proof.theorem("shared_draws", statement)
    return statement, value


def _modules(u: Term, v: Term, draws: int) -> dict[Term, Term]:
    """The draws, and the largest parts that are the same whatever their outcomes, at both."""
    found: dict[Term, Term] = {}
    outcomes = [(u, v)]
    for _ in range(draws):
        splits = [list(zip(parts(a), parts(b), strict=True)) for a, b in outcomes]
        if [] in splits:
            raise OutOfReach("it is not built from AND and OR alone")
        found |= dict([splits[0][0]])
        outcomes = [branch for each in splits for branch in each[1:]]
    pending = [tuple(dict.fromkeys(outcomes))]
    for alike in pending:
        if not alike[1:]:
            found |= dict(alike) if alike[0][0].mask else {}
            continue
        splits = [list(zip(parts(a), parts(b), strict=True)) for a, b in alike]
        inputs = [tuple(dict.fromkeys(each)) for each in zip(*splits, strict=False)]
        pending += [each for each in inputs if each not in pending]
    names = [x for each in found for x in subterms(each) if x.op == "var"]
    if len(names) == len(set(names)):
        return found
    pending = [(pair,) for pair in found.items()]  # the tallies of a vote share their classifiers
    for ((a, b),) in pending:
        if gate(a)[0] not in ("leaf", "negation"):
            inputs = [(pair,) for pair in zip(gate(a)[1], gate(b)[1], strict=True)]
            pending += [each for each in inputs if each not in pending]
    return {a: b for ((a, b),) in pending if a.mask and gate(a)[0] in ("leaf", "negation")}


def shared_draws(
    problem: PipelineProblem,
    gates: Gates,
    u: Term,
    v: Term,
    bound_of: Callable[[Term, Term], Value],
) -> Value:
    """Establish `mult_pair` for a composition whose negations are at its leaves."""
    proof, modules = gates.proof, _modules(u, v, len(problem.repeated))
    names = {each: problem.fresh(f"x{n}") for n, each in enumerate(modules)}
    leaves = {
        x: (problem.fresh(f"kept{n}"), bound_of(a, modules[a]))
        for n, (a, x) in enumerate(names.items())
    }
    abstract = transform(u, lambda part, _: names.get(part))
    statement, value = _theorem(problem, abstract, leaves)
    for first, second, pairs in (u, v, modules), (v, u, {b: a for a, b in modules.items()}):
        values = []
        for (a, b), (_, weight) in zip(pairs.items(), leaves.values(), strict=True):
            proof.use("thinning", a, b, weight.term)
            values += [a, make("exp", make("neg", weight.term))]
        fact = proof.take(rule("lemma", statement, [*problem.setting.symbols, *values]))
        thinned = (fact if fact.op == "le" else fact.args[-1]).args[1].args[1]
        gates.require_order(thinned, second)
        gates.probability(first)
        proof.use("ratio_of_larger", first, second, thinned, value.term)
    proof.use("ratio_both_ways", u, v, value.term)
    return value

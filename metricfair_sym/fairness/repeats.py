"""The multiplicative bound where names repeat: the heaviest minimal set that forces acceptance.

It is enough to take each outcome at the first individual as certain, and to keep each acceptance
at the second with probability exp(-d). Then some minimal set of the acceptances forces the
composition, and that set survives with probability exp(-its total).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product

from ..kernel.logic import negate
from ..kernel.terms import ONE, ZERO, Term, lam, make, subterms, transform
from ..search.derive import rule
from .distances import Value, larger, total
from .gates import Gates, choose, defined, gate, parts
from .ledger import OutOfReach
from .problem import Problem
from .proof import Proof

_State = tuple[Value | None, Term]  # a bound, or None if the case cannot arise, and the fact


def _on(term: Term) -> Term:
    return make("le", ONE, term)


class _MinimalSets:
    """For outcomes that are certain, by recursion on a gate that accepts and some that reject."""

    def __init__(self, proof: Proof, leaves: Mapping[Term, tuple[Term, Value]]) -> None:
        self.proof, self.gates, self.leaves = proof, Gates(proof), leaves
        self._thinned = {x: choose(x, kept, ZERO) for x, (kept, _) in leaves.items()}
        self._truths: dict[tuple[Term, bool], bool] = {}
        self._tables: dict[Term, Term] = {}
        self._states: dict[tuple[Term, frozenset[Term]], _State] = {}
        for x in leaves:
            proof.use("bit_prob", x)

    def thinned(self, term: Term) -> Term:
        if term not in self._thinned:
            found = parts(term)
            self._thinned[term] = choose(*[self.thinned(x) for x in found]) if found else term
        return self._thinned[term]

    def _accepts(self, term: Term, everyone: bool) -> bool:
        """Its outcome when every classifier accepts, or none does."""
        if (term, everyone) not in self._truths:
            truth = term is ONE or (everyone and term is not ZERO)
            if found := parts(term):
                truth = self._accepts(found[2 - self._accepts(found[0], everyone)], everyone)
            self._truths[term, everyone] = truth
        return self._truths[term, everyone]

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
            sure = [self._surely(each) for each in parts(term) if self._accepts(each, False)]
            self.proof.derive(_on(term), [], [self.table(term), *sure])
        return _on(term)

    def state(self, term: Term, rejecting: Sequence[Term], draws: int) -> _State:
        possible = [each for each in dict.fromkeys(rejecting) if self._accepts(each, True)]
        key = term, frozenset(possible)
        if key not in self._states:
            self._states[key] = self._state(term, possible, draws)
        return self._states[key]

    def _state(self, term: Term, rejecting: list[Term], draws: int) -> _State:
        proof, thinned = self.proof, self.thinned(term)
        for each in rejecting:
            if self._accepts(each, False):
                return None, self._surely(each)
        if term is ZERO or term in rejecting:
            return None, self.table(term)
        if term is ONE:
            return Value(ZERO), proof.use("likely_one", ZERO)
        facts: list[Term] = []
        value: Value | None
        if term in self.leaves:
            kept, value = self.leaves[term]
            steps = [proof.use_if([_on(term)], "likely_kept", term, kept, value.term)]
        else:
            ways, facts = self._ways(term, rejecting, draws)
            value, steps = None, []
            for way in ways:
                weight = total(*way) if way[1:] else way[0]
                value = larger(proof, value, weight) if value else weight
            p, yes, no = inputs = parts(thinned)
            for way in ways:
                assert value is not None
                for each in p, no:
                    self.gates.probability(each)
                self.gates.require_order(no, yes)
                needed = [
                    defined("likely", x, each.term)
                    for x, each in zip((p, yes) if way[1:] else (no,), way, strict=True)
                ]
                weights = [each.term for each in (*way, *([total(*way)] if way[1:] else []), value)]
                name = "likely_yes" if way[1:] else "likely_no"
                steps.append(proof.use_if(needed, name, *inputs, *weights))
        likely = [defined("likely", thinned, value.term)] if value else []
        claim = make("or", negate(_on(term)), *[_on(each) for each in rejecting], *likely)
        proof.derive(claim, steps, facts)
        return value, claim

    def _ways(
        self, term: Term, rejecting: list[Term], draws: int
    ) -> tuple[list[tuple[Value, ...]], list[Term]]:
        """By its lower branch, or by its test and upper branch, with the facts behind each way."""
        p, yes, no = parts(term)
        others = [parts(each) for each in rejecting]
        if () in others:
            raise OutOfReach("it is not built from AND and OR alone")
        facts = [self.table(each) for each in (term, *rejecting)]
        facts += [self._surely(each) for each in (p, yes, no) if self._accepts(each, False)]
        sure, options = self._accepts(term, False), []
        if self._accepts(no, False) or not sure:
            options.append([self.state(no, [each[2] for each in others], draws - 1)])
        places = [[at for at in (0, 1) if each[at] is not (p, yes)[at]] for each in others]
        for split in () if self._accepts(no, False) else product(*places):
            low = [
                [each[at] for each, s in zip(others, split, strict=True) if s == at]
                for at in (0, 1)
            ]
            spare = [no] if draws > 0 else []
            options.append(
                [self.state(p, low[0], 0), self.state(yes, [*low[1], *spare], draws - 1)]
            )
        facts += [fact for option in options for _, fact in option]
        facts += [
            self._never(x) for each in [*others, (no,)] for x in each if not self._accepts(x, True)
        ]
        values = [tuple([value for value, _ in option if value]) for option in options]
        return [
            v for v, option in zip(values, options, strict=True) if len(v) == len(option)
        ], facts

    def _never(self, term: Term) -> Term:
        if negate(_on(term)) not in self.proof:
            dead = [self._never(each) for each in parts(term) if not self._accepts(each, True)]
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
    problem: Problem, u: Term, leaves: Mapping[Term, tuple[Term, Value]]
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
    (value, fact), v = sets.state(u, [], len(problem.repeated)), sets.thinned(u)
    if value is None:
        raise OutOfReach("it never accepts")
    proof.derive(make("implies", _on(u), defined("likely", v, value.term)), [], [fact])
    sets.table(u)
    sets.gates.probability(v)
    goal = proof.use("ratio_at_bit", u, v, value.term)
    step = proof.step(goal)
    for x in leaves:
        bit = defined("bit", x)
        rest = [each for each in step.clause if each not in (goal, negate(bit))]
        always = make("forall", lam(x, claim := make("implies", bit, goal)))
        proof = Proof(setting, [*map(negate, rest), defined("prob", x)])
        proof.add(rule("generalize", rule("logic", (*rest, claim), (step,)), always, x), always)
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
    problem: Problem, gates: Gates, u: Term, v: Term, bound_of: Callable[[Term, Term], Value]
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

"""A witness for a symbolic bound whose minimal sets are too many to list.

The classifiers of the heaviest set accept, at the ratio exp(d), and the rest reject. Which set
that is depends on the distances, so each place in the formula has a code: a nest of `if` that
numbers its state, or is 0 where all of it rejects. The codes go down the formula, the facts come
up, and the statement says only that the probabilities exist.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from ...kernel.logic import negate
from ...kernel.meaning import sequent
from ...kernel.rules import Step
from ...kernel.terms import ONE, REAL, ZERO, Term, apply, lam, make, num, var
from ...kernel.theorems import Theorem, plain_sort
from ...tactics.steps import rule
from ...terms.named import bind
from ..bounds.forcing import Forcing, State, Way
from ..model.result import Pairs
from ..proving.derivation import OutOfReach, call
from ..proving.distances import Value, at_most, largest
from ..proving.envelopes import without_cases
from ..proving.gates import Gates, choose, defined, gate, negation, parts, polarities
from ..proving.problem import PipelineProblem
from ..proving.side_conditions import HOLE, Proof

MAX_SELECTED = 300  # classifiers; the proof grows with the square of their number
_INDEX = var("#index")


def _table(key: Term, entries: Sequence[Term], first: int = 0) -> Term:
    """The entry whose number is `key`."""
    if len(set(entries)) == 1:
        return entries[0]
    half = len(entries) // 2
    halves = _table(key, entries[:half], first), _table(key, entries[half:], first + half)
    return make("if", make("le", key, num(first + half - 1)), *halves)


def _look_up(proof: Proof, table: Term, number: Term, entry: Term, value: Term) -> Iterator[Step]:
    """Steps by which `value = entry` gives `value = table`, if its key is `number`."""
    while table is not entry:
        test, yes, no = table.args
        key, last = test.args
        low = number.data <= last.data
        conditions = make("eq", number, key), make("eq", value, table := yes if low else no)
        name = "in_lower_half" if low else "in_upper_half"
        yield proof.use_if(conditions, name, number, key, last, value, yes, no)


class _Place:
    """The forms that one part takes under the outcomes of the draws, and its states by number."""

    def __init__(
        self, forcing: Forcing, forms: Iterable[Term], code: Term, numbers: Mapping[State, Term]
    ) -> None:
        self.forms = [each for each in dict.fromkeys(forms) if each not in (ZERO, ONE)]
        self.code, self.numbers = code, numbers
        self.inner: list[_Place] = []  # of the tests, and of the branches
        self.entries: list[dict[State, Term]] = []  # their codes in each of its states
        inputs = [forcing.inputs(each) for each in self.forms]
        if () in inputs and inputs[1:]:
            raise OutOfReach("it is not built from AND and OR alone")
        if any(inputs):
            self._add(forcing, 0, [each[0] for each in inputs])
            self._add(forcing, 1, [x for each in inputs for x in each[1:]])

    def _add(self, forcing: Forcing, side: int, forms: list[Term]) -> None:
        reached = [way[side] for state in self.numbers for way in state.heaviest]
        active = [each for each in dict.fromkeys(reached) if each and not forcing.sure(each.term)]
        numbers = {each: num(n) for n, each in enumerate(active, 1)}
        entries = {}
        for state in self.numbers:
            options = [(way, _number(numbers, way[side])) for way in state.heaviest]
            entry = options.pop()[1]
            for way, number in reversed(options):
                entry = make("if", _suffices(state, way), number, entry)
            entries[state] = entry
        self.entries.append(entries)
        code = _table(self.code, [ZERO, *entries.values()])
        self.inner.append(_Place(forcing, forms, code, numbers))

    def active(self, state: State | None) -> Term:
        return make("eq", _number(self.numbers, state), self.code)


def _number(numbers: Mapping[State, Term], state: State | None) -> Term:
    return numbers.get(state, ZERO) if state else ZERO


def _suffices(state: State, way: Way) -> Term:
    return make("le", state.distance, state.weights[way].term)


def _plan(problem: PipelineProblem, proof: Proof, shape: Term) -> tuple[Forcing, State]:
    """For a term whose negations are at its leaves."""
    positive = polarities(shape)
    leaves = {
        x if positive.get(x, True) else negation(x): Value(problem.distances[name])
        for name, (x, _) in problem.pairs.items()
    }
    if any(gate(each)[0] == "negation" and each not in leaves for each in positive):
        raise OutOfReach("it is not built from AND and OR alone")
    forcing = Forcing(proof, leaves)
    root = forcing.state(shape)
    if root.value is None or forcing.sure(shape):
        raise OutOfReach("no probabilities were found that attain the bound")
    return forcing, root


class _Selection:
    """The witness for acceptance or for rejection, and the facts about it."""

    def __init__(
        self, problem: PipelineProblem, proof: Proof, forcing: Forcing, root: State
    ) -> None:
        self.problem, self.proof, self.forcing, self.root = problem, proof, forcing, root
        self.leaves = {leaf: value.term for leaf, value in forcing.leaves.items()}
        self.top = _Place(forcing, [root.term], ONE, {root: ONE})
        self._pairs: dict[Term, tuple[Term, Term]] = {ZERO: (ZERO, ZERO), ONE: (ONE, ONE)}
        self.gates = Gates(proof)
        self._switches: dict[Term, Term] = {}
        self.resting, self.never = cache(self._resting), cache(self._never)
        self.reached = cache(self._reached)
        self.functions = self._functions()

    def _functions(self) -> list[Term]:
        """Each classifier's probability by its number, at the first individual and the second."""
        proof, codes, places = self.proof, dict.fromkeys(self.leaves, ZERO), [self.top]
        for place in places:
            places += place.inner
            codes |= {each: place.code for each in place.forms if each in codes}
        columns = []
        for leaf, d in self.leaves.items():
            pair = [_switched(codes[leaf], each) for each in (ONE, make("exp", make("neg", d)))]
            columns.append([negation(each) for each in pair] if parts(leaf) else pair)
        functions = [lam(_INDEX, _table(_INDEX, row, 1)) for row in zip(*columns, strict=True)]
        for n, ((leaf, d), column) in enumerate(zip(self.leaves.items(), columns, strict=True), 1):
            a, b = values = [apply(each, num(n)) for each in functions]
            for entry, value in zip(column, values, strict=True):
                for step in reversed(list(_look_up(proof, value, num(n), entry, entry))):
                    proof.take(step)
            name = "switched_negation" if parts(leaf) else "switched_ratio"
            self._switches[leaf] = proof.use(name, codes[leaf], a, b, d)
            self._pairs[leaf] = (negation(a), negation(b)) if parts(leaf) else (a, b)
        return functions

    def pair(self, term: Term) -> tuple[Term, Term]:
        if term not in self._pairs:
            first, second = zip(*map(self.pair, parts(term)), strict=True)
            self._pairs[term] = choose(*first), choose(*second)
        return self._pairs[term]

    def _inputs(self, term: Term) -> list[tuple[Term, ...]]:
        return [parts(each) for each in self.pair(term)]

    def _equals(self, value: Term, term: Term) -> list[Term]:
        return [make("eq", value, each) for each in self.pair(term)]

    def _needs(self, state: State) -> Term:
        return defined("mult_needs", *self.pair(state.term), state.distance)

    def _rejects(self, term: Term) -> list[Step]:
        return [self.proof.instance("choice_rejects", each) for each in self._inputs(term)]

    def _below(self, low: Term, high: Term) -> list[Step]:
        """Steps by which `low` is 0 if `high` is."""
        steps = []
        for a, b in zip(self.pair(low), self.pair(high), strict=True):
            self.gates.probability(a)
            self.gates.require_order(a, b)
            steps.append(self.proof.use_if([make("eq", ZERO, b)], "below_zero", a, b))
        return steps

    def _never(self, term: Term) -> Term:
        """The fact that it is 0 at both, if nothing makes it accept."""
        fact = make("and", *self._equals(ZERO, term))
        if term is ZERO:
            self.proof.need(fact)
        else:
            self.proof.derive(fact, self._rejects(term), self._dead([term]))
        return fact

    def _dead(self, terms: Iterable[Term]) -> list[Term]:
        inputs = [x for each in terms for x in parts(each)]
        return [self.never(each) for each in inputs if not self.forcing.possible(each)]

    def _descend(self, place: _Place, side: int, state: State | None, value: Term) -> list[Step]:
        """Steps by which the code of an inner place is `value`, if its entry for the state is."""
        self.proof.use("itself", value)
        entry = place.entries[side][state] if state else ZERO
        number = _number(place.numbers, state)
        return list(_look_up(self.proof, place.inner[side].code, number, entry, value))

    def _resting(self, place: _Place, term: Term) -> Term:
        """The fact that gives its value where the code is 0."""
        proof, value = self.proof, ONE if self.forcing.sure(term) else ZERO
        fact = make("implies", place.active(None), make("and", *self._equals(value, term)))
        if term is value:
            proof.need(fact)
        elif term in self.leaves:
            proof.derive(fact, [], [self._switches[term]])
        else:
            p, yes, no = parts(term)
            name, branch = ("choose_yes", yes) if self.forcing.sure(p) else ("choose_no", no)
            steps = [proof.instance(name, [*each, value]) for each in self._inputs(term)]
            steps += [step for side in (0, 1) for step in self._descend(place, side, None, ZERO)]
            facts = [*map(self.resting, place.inner, (p, branch)), proof.use("itself", ZERO)]
            proof.derive(fact, steps, facts)
        return fact

    def _reached(self, place: _Place, state: State) -> Term:
        """The fact that in this state it needs the distance, and the others are 0 at both."""
        proof, term = self.proof, state.term
        zeros = [each for other in state.rejecting for each in self._equals(ZERO, other)]
        fact = make("implies", place.active(state), make("and", self._needs(state), *zeros))
        if self.forcing.sure(term):
            facts = [self.resting(place, each) for each in (term, *state.rejecting)]
            proof.derive(fact, [proof.instance("sure_needs_nothing", self.pair(term))], facts)
        elif term in self.leaves:
            proof.derive(fact, [], [self._switches[term]])
        else:
            facts, top = [proof.use("itself", state.distance)], state.distance
            for _ in state.heaviest[1:]:
                facts.append(proof.use("below_max", *top.args, state.distance))
                top = top.args[0]
            facts += [self._by_way(place, state, at, fact) for at in range(len(state.heaviest))]
            proof.derive(fact, [], facts)
        return fact

    def _by_way(self, place: _Place, state: State, at: int, goal: Term) -> Term:
        """The fact that the goal holds if this is the first of its ways to be heavy enough."""
        proof, way, terms = self.proof, state.heaviest[at], [state.term, *state.rejecting]
        tests = [_suffices(state, each) for each in state.heaviest[: at + 1]]
        steps = [step for each in state.rejecting for step in self._rejects(each)]
        facts = self._dead(terms)
        if way.test and way.branch.term is not ONE:
            no = parts(state.term)[2]
            for each in state.rejecting:
                if (lower := parts(each)[2]) not in (ZERO, *way.branch.rejecting):
                    steps += self._below(lower, no)
        for side, (inner, below) in enumerate(zip(place.inner, way, strict=True)):
            number, entry = _number(inner.numbers, below), place.entries[side][state]
            steps += self._descend(place, side, state, number)
            for test in tests[: len(state.heaviest) - 1]:
                steps.append(proof.instance("if_at_most", [*test.args, number, *entry.args[1:]]))
                entry = entry.args[2]
            facts += [proof.use("itself", number), *([self.reached(inner, below)] if below else [])]
            if number is ZERO:
                facts += [self.resting(inner, parts(each)[2 * side]) for each in terms]
        weights = [each.distance for each in way.states]
        if way.test:
            weights.append(state.weights[way].term)
            proof.need(make("eq", weights[2], make("add", *weights[:2])))
        values = [x for each in self._inputs(state.term) for x in each]
        name = "needed_by_test" if way.test else "needed_without_test"
        steps.append(proof.instance(name, [*values, *weights, state.distance]))
        fact = make("or", *tests[:-1], negate(tests[-1]), goal)
        proof.derive(fact, steps, facts)
        return fact


def _switched(code: Term, top: Term) -> Term:
    """Half of `top` where the code is 1, which leaves room for the ratio of rejections too."""
    return make("if", make("eq", ONE, code), make("div", top, num(2)), ZERO)


def _numbered(problem: PipelineProblem, u: Term, v: Term) -> Pairs:
    return {name: (apply(u, num(n)), apply(v, num(n))) for n, name in enumerate(problem.names, 1)}


def _statement(problem: PipelineProblem, distance: Term) -> Term:
    functions = [problem.fresh(name, (REAL, REAL)) for name in "uv"]
    pairs = _numbered(problem, *functions)
    needed = call(problem.notion.named("needs"), *problem.acceptances(pairs), distance)
    declarations = [make("declare", each, plain_sort(each.type)) for each in functions]
    claim = bind("exists", declarations, make("and", *problem.conditions(pairs), needed))
    return problem.setting.statement(claim)


def _attains(side: _Selection, rejecting: bool, distance: Term, claim: Term) -> Term:
    """The fact that the claim holds if this side's weight reaches the distance."""
    problem, proof, root = side.problem, side.proof, side.root
    fact = side.reached(side.top, root)
    proof.derive(fact.args[1], [], [fact, proof.use("itself", ONE)])
    gates, chances = side.gates, problem.at(_numbered(problem, *side.functions))
    u, v = [negation(each) if rejecting else each for each in chances]
    a, b = gates.positive(u), gates.positive(v)
    proof.transport(defined("mult_needs", HOLE, b, root.distance), a, u)
    proof.transport(defined("mult_needs", u, HOLE, root.distance), b, v)
    enough, body = make("le", distance, root.distance), claim
    steps = [proof.use_if([enough], "ratio_needed", u, v, u, v, root.distance, distance)]
    for function in side.functions:
        steps.append(rule("instantiate", body, function))
        body = negate(steps[-1].clause[0])
    for fair in body.args[:-1]:
        proof.need(fair)
    proof.derive(fact := make("implies", enough, claim), steps, body.args[:-1])
    return fact


def selected(problem: PipelineProblem, distance: Term) -> Theorem:
    """Some fair probabilities need the whole multiplicative or two-sided distance."""
    if len(problem.names) > MAX_SELECTED:
        raise OutOfReach(
            f"its symbolic witness is past the limit of {MAX_SELECTED} classifiers; "
            "give numeric distances"
        )
    proof = problem.setting.proof()
    shapes = map(Gates(proof).positive, problem.notion.sides(problem.u, negation(problem.u)))
    planned = [_plan(problem, proof, each) for each in shapes]
    weights = [root.distance for _, root in planned]
    top = largest(weights)
    if not (without_cases(proof, distance, top) or at_most(proof, distance, top)):
        raise OutOfReach("no probabilities were found that attain the bound")
    statement = _statement(problem, distance)
    claim = sequent(statement).claim
    proof.need(covered := make("le", distance, top))
    facts = [proof.use("below_max", *weights, distance)] if weights[1:] else []
    for at, plan in enumerate(planned):
        facts.append(_attains(_Selection(problem, proof, *plan), bool(at), distance, claim))
    proof.derive(claim, [], [covered, *facts])
    return proof.theorem("witness", statement)

"""Each step of a proof, as a definition that Coq checks."""

from collections.abc import Sequence
from functools import reduce

from ...kernel.axioms import AXIOMS
from ...kernel.calculus import brackets_a_zero, derivative, has_mean_slope, smooth_between
from ...kernel.logic import literal, negate
from ...kernel.meaning import sequent
from ...kernel.rules import Step, recursion, steps_of
from ...kernel.terms import FALSE, ZERO, Term, apply, make, substitute, var
from .algebra import Algebra
from .calculus import differentiable
from .intervals import enclosed
from .logic import Hypotheses, Logic, Proved
from .script import CoqFact, Script, app, type_name


def implications(premises: Sequence[Term], conclusion: Term) -> Term:
    return reduce(lambda rest, each: make("implies", each, rest), reversed(premises), conclusion)


class StepWriter:
    """Each method that is named after a rule proves `False` from the denial of its clause."""

    def __init__(self, script: Script) -> None:
        self.script, self.logic, self.algebra = script, Logic(script), Algebra(script)
        self.lemmas: dict[Term, CoqFact] = {}  # by statement
        self._proved: dict[frozenset[Term], Proved] = {}

    def conclude(self, goal: Term, proof: Step) -> CoqFact:
        """A formula that follows from the clause of a proof by unit propagation."""
        for step in steps_of(proof):
            if frozenset(step.clause) not in self._proved:
                self._proved[frozenset(step.clause)] = self._write(step)
        premise, logic = self._premise(proof), self.logic
        text = logic.establish(goal, lambda name: logic.propagate([premise], {negate(goal): name}))
        return self.script.prove([goal], text)

    def _premise(self, step: Step) -> Proved:
        return self._proved[frozenset(step.clause)]

    def _write(self, step: Step) -> Proved:
        known = {negate(each): self.script.hypothesis() for each in step.clause}
        proof = getattr(self, f"_{step.rule}")(known, *step.args)
        proof = f"fun {' '.join(known.values())} => {proof}" if known else proof
        return Proved(self.script.prove([*known, FALSE], proof), step.clause)

    def _instance(
        self, known: Hypotheses, proof: str, formulas: Sequence[Term], values: dict[Term, Term]
    ) -> str:
        """`proof` takes all formulas but the last to the last, as Coq puts these values in."""
        marked, algebra = self.script.marked, self.algebra
        joined = make("or", *formulas)
        written = substitute(marked(joined), {v: marked(each) for v, each in values.items()})
        *premises, last = zip(written.args, substitute(joined, values).args, strict=True)
        given = [
            algebra.from_kernel(w, each, self.logic.recall(each, known)) for w, each in premises
        ]
        return self.logic.contradict(last[1], algebra.to_kernel(*last, app(proof, *given)), known)

    def _axiom(self, known: Hypotheses, name: str, values: Sequence[Term]) -> str:
        variables, (*denied, conclusion) = AXIOMS[name]
        proof = app(f"axiom_{name}", self.script.terms(*values))
        formulas = [*map(negate, denied), conclusion]
        return self._instance(known, proof, formulas, dict(zip(variables, values, strict=True)))

    def _lemma(self, known: Hypotheses, statement: Term, values: Sequence[Term]) -> str:
        cited, fact = sequent(statement), self.lemmas[statement]
        at = dict(zip(cited.variables, values, strict=True))
        proof = app(fact.name, *[self.script.term(at[each]) for each in fact.variables])
        return self._instance(known, proof, [*cited.hypotheses, cited.conclusion], at)

    def _recursion(self, known: Hypotheses, term: Term) -> str:
        holes = [var(f"#hole{at}", each.type) for at, each in enumerate(term.args)]
        count, *others, base, step = map(self.script.term, term.args)
        at_others = f"(fun z : {type_name(term.args[-2].type)} => {app('z', *others)})"
        proof = app("recursion_cases", base, step, count, at_others)
        general = recursion(make("recursion", *holes))
        return self._instance(known, proof, general, dict(zip(holes, term.args, strict=True)))

    def _logic(self, known: Hypotheses, _: Sequence[Term], premises: Sequence[Step]) -> str:
        return self.logic.propagate([self._premise(each) for each in premises], known)

    def _instantiate(self, known: Hypotheses, quantified: Term, value: Term) -> str:
        script, predicate = self.script, quantified.args[0]
        variable = script.fresh(value.type, quantified)
        body = apply(predicate, variable)
        if quantified.op == "forall":
            proof = app(known[quantified], script.term(value))
            return self._instance(known, proof, [body], {variable: value})
        proof = app("@ex_intro", type_name(value.type), script.terms(predicate, value))
        return self._instance(known, proof, [body, quantified], {variable: value})

    def _generalize(
        self, known: Hypotheses, premise: Step, quantified: Term, variable: Term
    ) -> str:
        script, logic, proved = self.script, self.logic, self._premise(premise)
        body, point = apply(quantified.args[0], variable), script.term(variable)
        if quantified.op == "forall":
            proof = logic.establish(body, lambda h: logic.cite(proved, {**known, negate(body): h}))
            return app(known[negate(quantified)], f"(fun {point} => {proof})")
        name = script.hypothesis()
        proof = logic.cite(proved, {**known, literal(body): logic.as_literal(body, name)})
        return f"let ({point}, {name}) := {known[quantified]} in {proof}"

    def _identity(self, known: Hypotheses, left: Term, right: Term) -> str:
        return self.logic.contradict(
            make("eq", left, right), self.algebra.equal(left, right), known
        )

    def _replace(self, known: Hypotheses, predicate: Term, left: Term, right: Term) -> str:
        P, a, b = var("P", predicate.type), var("a", left.type), var("b", left.type)
        proof = app("replace", type_name(left.type), self.script.terms(predicate, left, right))
        formulas = [make("eq", a, b), apply(P, a), apply(P, b)]
        return self._instance(known, proof, formulas, {P: predicate, a: left, b: right})

    def _branch(self, known: Hypotheses, term: Term) -> str:
        (denial,) = known.values()
        return app(denial, app("branch", type_name(term.type), self.script.terms(*term.args)))

    def _arithmetic(
        self,
        known: Hypotheses,
        facts: Sequence[Term],
        summands: Sequence[tuple[Term, Term, list[int]]],
    ) -> str:
        return self.algebra.arithmetic(facts, summands, known)

    def _whole(self, known: Hypotheses, term: Term, parts: Sequence[Term]) -> str:
        proof = self.algebra.whole(term, {part: known[make("whole", part)] for part in parts})
        return self.logic.contradict(make("whole", term), proof, known)

    def _interval(
        self, known: Hypotheses, claim: Term, digits: int, ranges: Sequence[tuple[Term, Term, Term]]
    ) -> str:
        proof = enclosed(self.script, claim, digits, ranges, known)
        return self.logic.contradict(claim, proof, known)

    def _smooth(self, known: Hypotheses, lemma: str, function: Term, low: Term, high: Term) -> str:
        smooth = smooth_between(function, low, high)
        proof = differentiable(self.algebra, self.logic, function, smooth, known[smooth])
        return app(lemma, self.script.terms(function, derivative(function)[0], low, high), proof)

    def _mean_value(self, known: Hypotheses, function: Term, low: Term, high: Term) -> str:
        a, b = self._ends(function)
        formulas = [make("lt", a, b), has_mean_slope(function, a, b)]
        proof = self._smooth(known, "mean_value", function, low, high)
        return self._instance(known, proof, formulas, {a: low, b: high})

    def _intermediate_value(self, known: Hypotheses, zero: Term) -> str:
        low, high, function = zero.args
        a, b = self._ends(function)
        root = make("zero", a, b, function)
        ordered, _, changes_sign = brackets_a_zero(root)
        found = make("le", a, root), make("le", root, b), make("eq", apply(function, root), ZERO)
        formulas = [ordered, changes_sign, make("and", *found)]
        proof = self._smooth(known, "intermediate_value", function, low, high)
        return self._instance(known, proof, formulas, {a: low, b: high})

    def _ends(self, function: Term) -> tuple[Term, Term]:
        low = self.script.fresh(function.data, function)
        return low, self.script.fresh(function.data, function, low)

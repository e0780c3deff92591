"""A composition as a statement: its probability, its classifiers, and what is assumed of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce

from ...kernel.meaning import RESERVED, scope_of
from ...kernel.polynomials import Ring
from ...kernel.terms import ONE, REAL, TRUE, ZERO, Term, Type, make, num, substitute, subterms, var
from ...language.modules import library
from ...notions import Notion
from ...terms.named import bind, declared, free_variables
from ..model.pipeline import Formula, Pipeline
from ..model.result import Pairs
from .derivation import OutOfReach, call, compositions
from .gates import defined, negation
from .side_conditions import Proof, Setting
from .votes import threshold

MAX_UNFOLDED = 200_000  # uses of names, once each outcome of the shared draws is written out
TOO_MANY_DRAWS = "each repeated name doubles the work"
_GATES = {"and": "both", "or": "either", "xor": "just_one"}


def _joined(gate: str, inputs: Sequence[Term], run: int) -> Term:
    """From left to right, after halving any list longer than `run`."""
    if len(inputs) <= run:
        return reduce(lambda a, b: call(gate, a, b), inputs)
    half = len(inputs) // 2
    return call(gate, _joined(gate, inputs[:half], run), _joined(gate, inputs[half:], run))


def _probability(formula: Formula, leaves: Mapping[str, Term], run: int) -> Term:
    """Of a formula whose inputs are independent."""
    if formula.op == "name":
        return leaves[formula.name]
    return gate_of(formula, [_probability(each, leaves, run) for each in formula.args], run)


def drawn(leaf: Term, body: Term) -> Term:
    """With one outcome for all the uses of a classifier."""
    return call("draw", leaf, bind("fun", declared([leaf]), body))


def gate_of(formula: Formula, inputs: Sequence[Term], run: int) -> Term:
    """The formula's outermost gate, at these probabilities."""
    if formula.op == "not":
        return call("negation", *inputs)
    if formula.op == "if":
        return call("choose", *inputs)
    if formula.op == "atleast":
        if not 0 < formula.count <= len(inputs):
            return ZERO if formula.count else ONE
        return make("call", threshold(formula.count, len(inputs)), *inputs)
    if not inputs:
        return ONE if formula.op == "and" else ZERO
    return _joined(_GATES[formula.op], inputs, run)


def _fair_pair(notion: Notion, distance: Term, delta: Term | None) -> tuple[str, list[Term]]:
    """The definition that says so, and its arguments after the pair."""
    if delta is None:
        return notion.named("pair"), [distance]
    return notion.named("pair_within"), [distance, delta]


class PipelineProblem:
    """`u` and `v` are the chances of acceptance, as core terms in the variables of `pairs`.

    `distances`, `deltas` and `target`, which is the pipeline's `at`, are core terms too.
    """

    def __init__(self, pipeline: Pipeline, seconds: float) -> None:
        self.pipeline, self.notion = pipeline, pipeline.notion
        self.classifiers, self.names = pipeline.classifiers, list(pipeline.classifiers)
        given = self.classifiers.items()
        written = [each.distance for _, each in given] + [each.delta for _, each in given]
        written.append(pipeline.at or ZERO)
        symbols = list({x: None for each in dict.fromkeys(written) for x in free_variables(each)})
        scope = scope_of(make("fix", *declared(symbols)))
        values = {each: scope.meaning(each).value for each in dict.fromkeys(written)}
        self.distances = {name: values[each.distance] for name, each in given}
        self.deltas = {name: values[each.delta] for name, each in given}
        self.target = pipeline.at and values[pipeline.at]
        symbolic = [each for each in [*self.distances.values(), *self.deltas.values()] if each.mask]
        gaps = [self.distances[name] for name, each in given if each.notion.on_gaps]
        below_one = [each for each in dict.fromkeys([*gaps, *self.deltas.values()]) if each.mask]
        assumed = [make("lt", ZERO, each) for each in dict.fromkeys([*symbols, *symbolic])]
        assumed += [make("le", each, ONE) for each in below_one]
        self.setting = Setting(symbols, assumed, seconds)
        for each in below_one:
            ring = Ring()
            [(monomial, slope), *others] = ring.polynomial(each).items() or [((), 0)]
            if not others and len(monomial) == 1 and slope > 0:
                atom, top = ring.atoms[monomial[0]], 1 / Fraction(slope)
                earlier = self.setting.boxes.get(atom, (0, None))[1]
                self.setting.boxes[atom] = 0, min(top, earlier or top)
        self._taken = {*RESERVED, *compositions().definitions, *library().definitions, "pipeline"}
        self._taken |= {each.data[0] for each in symbols}
        self.pairs = {
            name: (self.fresh(f"{name}_u"), self.fresh(f"{name}_v")) for name in self.names
        }
        self.variables = [each for pair in self.pairs.values() for each in pair]
        self.assumptions = self.conditions(self.pairs)
        uses, pending = Counter[str](), [pipeline.formula]
        for formula in pending:
            uses.update([formula.name] if formula.op == "name" else [])
            pending += formula.args
        self.uses = uses
        self.repeated = [name for name in self.names if uses[name] > 1]
        self.simple = not self.repeated and all(
            each.op in ("name", "not") or (each.op in ("and", "or") and each.args)
            for each in pending
        )
        self.monotone = not any(each.op in ("not", "xor", "if") for each in pending)
        self.unfolded = uses.total() << len(self.repeated)

    def fresh(self, name: str, type_: Type = REAL) -> Term:
        while name in self._taken:
            name += "'"
        self._taken.add(name)
        return var(name, type_)

    @cached_property
    def _definition(self) -> Term:
        leaves = {name: self.fresh(name) for name in self.names}
        return make("definition", *declared(leaves.values()), self._body(leaves), data="pipeline")

    def _body(self, leaves: Mapping[str, Term]) -> Term:
        if self.unfolded > MAX_UNFOLDED:
            raise OutOfReach(TOO_MANY_DRAWS)
        # With shared draws, the work grows with the depth of the formula.
        body = _probability(self.pipeline.formula, leaves, 4 if self.repeated else MAX_UNFOLDED)
        for name in reversed(self.repeated):
            body = drawn(leaves[name], body)
        return body

    def acceptances(self, pairs: Pairs) -> list[Term]:
        """The two probabilities of acceptance, as a statement writes them."""
        return [make("call", self._definition, *[p[at] for p in pairs.values()]) for at in (0, 1)]

    @cached_property
    def _core(self) -> list[Term]:
        scope = scope_of(self.setting.statement(TRUE, self.variables).args[0])
        return [scope.meaning(each).value for each in self.acceptances(self.pairs)]

    @property
    def u(self) -> Term:
        return self._core[0]

    @property
    def v(self) -> Term:
        return self._core[1]

    def at(self, pairs: Pairs) -> tuple[Term, Term]:
        """`u` and `v` at these probabilities."""
        values = [each for pair in pairs.values() for each in pair]
        both = make("le", self.u, self.v)
        u, v = substitute(both, dict(zip(self.variables, values, strict=True))).args
        return u, v

    def sides(self, u: Term, v: Term) -> list[tuple[Term, Term]]:
        """The pairs that the notion compares, given the chances of acceptance."""
        return [(u, v), (negation(u), negation(v))] if self.notion.two_sided else [(u, v)]

    def conditions(self, pairs: Pairs) -> list[Term]:
        """That each classifier is fair at its pair, and within its range."""
        found = []
        for name, pair in pairs.items():
            classifier, delta = self.classifiers[name], self.deltas[name]
            definition, bounds = _fair_pair(
                classifier.notion, self.distances[name], None if delta is ZERO else delta
            )
            found.append(call(definition, *pair, *bounds))
            low, high = classifier.low, classifier.high
            for each in pair if classifier.ranged else ():
                found.append(make("and", make("le", num(low), each), make("le", each, num(high))))
        return found

    def fair(self, distance: Term, delta: Term | None = None) -> Term:
        definition, bounds = _fair_pair(self.notion, distance, delta)
        return defined(definition, self.u, self.v, *bounds)

    def statement(self, distance: Term, delta: Term | None = None) -> Term:
        """That the composition is fair at this distance, up to the delta if there is one."""
        definition, bounds = _fair_pair(self.notion, distance, delta)
        claim = call(definition, *self.acceptances(self.pairs), *bounds)
        return self.setting.statement(claim, self.variables, self.assumptions)

    def proof(self) -> Proof:
        return self.setting.proof(self.variables, self.assumptions)

    @property
    def ranged(self) -> bool:
        return any(each.ranged for each in self.classifiers.values())

    def named_in(self, term: Term) -> set[str]:
        """The classifiers that have a symbol to themselves, which occurs in the term."""
        owners = Counter(x for each in self.distances.values() for x in free_variables(each))
        present = {each for each in subterms(term) if owners[each] == 1}
        return {n for n, d in self.distances.items() if not present.isdisjoint(free_variables(d))}

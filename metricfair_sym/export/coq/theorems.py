"""The part of a Coq file that people read: definitions, and a theorem for each verdict."""

import textwrap
from collections.abc import Sequence

from ...kernel.meaning import scope_of, sequent
from ...kernel.terms import FALSE, TRUE, Term, conjunction, make, substitute, subterms, var
from ...kernel.theorems import Theorem, universe
from .names import identifier
from .printing import PREMISE, Identifiers, coq_binders, coq_text, opened
from .readable import Reader
from .script import Script
from .steps import StepWriter, implications

_MEANINGS = {
    "proved": "where the assumptions hold, the claim has a value and holds",
    "vacuous": "the assumptions cannot all hold",
    "refuted": "at these values the assumptions hold, and the claim has a value and fails",
    "undefined": "at these values the assumptions hold, and the claim has no value",
}


def _wrapped(*lines: str) -> str:
    return "\n".join(
        textwrap.fill(
            line, 100, subsequent_indent="      ", break_long_words=False, break_on_hyphens=False
        )
        for line in lines
    )


class Theorems:
    """Writes a certificate's definitions and theorems under Coq names that do not clash."""

    def __init__(self, script: Script, theorems: Sequence[Theorem]) -> None:
        self.script, self.steps, self.reader = script, StepWriter(script), Reader(script.marked)
        self.definitions: list[str] = []
        self._constants: dict[Term, str] = {}
        self._taken: set[str] = set()
        # A name that needs no change goes to its owner, and not to one that is changed into it.
        by_dots = sorted(theorems, key=lambda each: "." in each.name)
        self.names = {each: self._global(each.name) for each in by_dots}

    def _global(self, name: str) -> str:
        found = identifier(name, self._taken)
        self._taken.add(found)
        return found

    def _define(self) -> None:
        for constant, (definition, value) in self.reader.bodies.items():
            if constant not in self._constants:
                parameters = len(definition.args) - 1
                binders, body, names = opened(value, self._scope(value), "lam", parameters)
                name = self._constants[constant] = self._global(definition.data)
                head = f"Definition {name} {binders}".rstrip()
                self.definitions.append(_wrapped(f"{head} :=", f"  {coq_text(body, names)}."))

    def _scope(self, term: Term, variables: Sequence[Term] = ()) -> Identifiers:
        """Names for these variables, and for the definitions that the term mentions."""
        names = {each: self._constants[each] for each in subterms(term) if each in self._constants}
        taken = set(names.values())
        for each in variables:
            names[each] = identifier(each.data[0].removeprefix("#"), taken)
            taken.add(names[each])
        return names

    def write(self, theorem: Theorem) -> str:
        stated, verdict = sequent(theorem.statement), theorem.verdict
        readable = self.reader.formulas(theorem.statement)
        self._define()
        premises = [readable.get(each, each) for each in stated.hypotheses]
        claim = readable.get(stated.claim, stated.claim)
        if verdict in ("proved", "vacuous"):
            parts = {stated.defined: stated.defined, stated.claim: claim}
            shown = conjunction([each for part, each in parts.items() if part is not TRUE])
            lines, proof = self._general(theorem, premises, shown if verdict == "proved" else FALSE)
        else:
            fails = [make("not", stated.defined)]
            if verdict == "refuted":
                fails = [*[stated.defined] * (stated.defined is not TRUE), make("not", claim)]
            lines, proof = self._counterexample(theorem, make("and", *premises, *fails))
        return _wrapped(
            f"(* {verdict.capitalize()}: {_MEANINGS[verdict]}. *)",
            f"Theorem {self.names[theorem]} :",
            *[f"  {line}" for line in lines],
            f"Proof. exact {proof}. Qed.",
        )

    def _prove(self, theorem: Theorem, variables: Sequence[Term], written: Term, goal: Term) -> str:
        fact = self.steps.conclude(goal, theorem.proof)
        if theorem.verdict == "proved":
            self.steps.lemmas[theorem.statement] = fact
        proof = self.steps.algebra.from_kernel(written, goal, self.script.use(fact))
        return self.script.generalize(variables, proof)

    def _general(
        self, theorem: Theorem, premises: Sequence[Term], shown: Term
    ) -> tuple[list[str], str]:
        variables = sequent(theorem.statement).variables
        formula = implications(premises, shown)
        names = self._scope(formula, variables)
        lines = [f"forall {coq_binders(variables, names)},"] if variables else []
        lines += [f"{coq_text(each, names, PREMISE)} ->" for each in premises]
        lines.append(f"{coq_text(shown, names)}.")
        written = self.reader.unfolded(formula)
        return lines, self._prove(theorem, variables, written, self.reader.in_kernel(formula))

    def _counterexample(self, theorem: Theorem, formula: Term) -> tuple[list[str], str]:
        variables, (people, given) = sequent(theorem.statement).variables, theorem.model
        scope = scope_of(make("fix", *[make("declare", u, make("individual")) for u in people]))
        values = dict(zip(variables, [scope.meaning(each).value for each in given], strict=True))
        # An individual may have the name of a variable whose value is another.
        apart = {u: var(f"#{u.data[0]}", u.type) for u in people if values.get(u, u) is not u}
        listed = [apart.get(each, each) for each in people]
        names = self._scope(formula, list(dict.fromkeys([*variables, *listed])))
        lines = [f"forall {coq_binders(listed, names)},"] if listed else []
        lines += [f"{coq_text(each, names, PREMISE)} ->" for each in universe(listed)]
        for variable, value in values.items():
            if value is not variable:
                lines.append(
                    f"let {names[variable]} := {coq_text(substitute(value, apart), names)} in"
                )
        lines += [f"{coq_text(each, names, 79)} /\\" for each in formula.args[:-1]]
        lines.append(f"{coq_text(formula.args[-1], names, 79)}.")
        marked = {variable: self.script.marked(value) for variable, value in values.items()}
        written = substitute(self.reader.unfolded(formula), marked)
        goal = substitute(self.reader.in_kernel(formula), values)
        world = universe(people)
        return lines, self._prove(
            theorem, people, implications(world, written), implications(world, goal)
        )

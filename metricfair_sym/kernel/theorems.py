"""What has to be proved for each verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from itertools import combinations
from typing import NamedTuple

from .limits import Rejected, require, spend
from .logic import clause, negate
from .meaning import NAME, scope_of, sequent
from .rules import Step, steps_of
from .terms import FALSE, INDIVIDUAL, Term, Type, conjunction, lam, make, substitute, var

VERDICTS = ("proved", "vacuous", "refuted", "undefined")


class Model(NamedTuple):
    """A value for each variable of a statement, in a universe of exactly these individuals.

    With none listed, the values must do in every universe.
    """

    individuals: tuple[Term, ...] = ()
    values: tuple[Term, ...] = ()


def plain_sort(type_: Type) -> Term:
    """The sort of all that has this type."""
    if isinstance(type_, str):
        return make(type_)
    return make("arrow", plain_sort(type_[0]), plain_sort(type_[1]))


def universe(individuals: Sequence[Term]) -> list[Term]:
    """These individuals are distinct, and there are no others."""
    spend(len(individuals) ** 2)
    anyone = var("#anyone", INDIVIDUAL)
    listed = make("forall", lam(anyone, make("or", *[make("eq", anyone, u) for u in individuals])))
    distinct = [make("not", make("eq", u, v)) for u, v in combinations(individuals, 2)]
    return [listed, *distinct] if individuals else []


def obligation(verdict: str, statement: Term, model: Model) -> tuple[Sequence[Term], Term]:
    """The hypotheses that a proof of this verdict may use, and the conclusion it must reach."""
    require(verdict in VERDICTS, f"{verdict!a} is not a verdict that the kernel gives")
    stated = sequent(statement)
    if verdict in ("proved", "vacuous"):
        require(model == Model(), f"a {verdict} statement has no counterexample")
        return stated.hypotheses, stated.conclusion if verdict == "proved" else FALSE
    require(len(model.values) == len(stated.variables), "each variable needs one value")
    declarations = [make("declare", each, make(INDIVIDUAL)) for each in model.individuals]
    scope = scope_of(make("fix", *declarations))
    meanings = [scope.meaning(value) for value in model.values]
    exist = [scope.total(each, plain_sort(each.value.type)) for each in meanings]
    fails = (
        [stated.defined, negate(stated.claim)] if verdict == "refuted" else [negate(stated.defined)]
    )
    values = dict(zip(stated.variables, [each.value for each in meanings], strict=True))
    there = substitute(make("and", *stated.hypotheses, *fails), values)
    return universe(model.individuals), conjunction([*exist, *there.args])


@dataclass(frozen=True, eq=False)
class Theorem:
    """A verdict that the kernel has accepted. It cannot be built otherwise.

    `proved` holds the theorems that the proof may cite, by their statements.
    """

    name: str
    verdict: str
    statement: Term
    proof: Step
    proved: InitVar[Mapping[Term, Theorem]]
    model: Model = field(default_factory=Model)
    lemmas: tuple[Theorem, ...] = field(init=False)

    def __post_init__(self, proved: Mapping[Term, Theorem]) -> None:
        plain = all(NAME.fullmatch(part) for part in self.name.split("."))
        require(plain, f"{self.name!a} cannot be the name of a result")
        hypotheses, conclusion = obligation(self.verdict, self.statement, self.model)
        allowed = clause([*[negate(each) for each in hypotheses], conclusion])
        require(set(self.proof.clause) <= set(allowed), "the proof ends in another statement")
        lemmas: dict[Theorem, None] = {}
        for cited in dict.fromkeys(s.args[0] for s in steps_of(self.proof) if s.rule == "lemma"):
            found = proved.get(cited)
            if found is None or found.verdict != "proved" or found.statement is not cited:
                raise Rejected("the proof cites a lemma that is not proved before it")
            lemmas[found] = None
        object.__setattr__(self, "lemmas", tuple(lemmas))

"""The values that an author gives: what is wrong with them, and the model that the kernel needs."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from ..kernel.limits import Rejected, allowance
from ..kernel.logic import negate
from ..kernel.meaning import scope_of
from ..kernel.printing import show
from ..kernel.terms import FALSE, INDIVIDUAL, REAL, TRUE, ZERO, Term, apply, make, num, var
from ..kernel.theorems import Model
from ..language.plan import Lemma
from ..terms.named import bind, declared, name_of, replace, unused_name
from .counterexample import Valuation

_PROBES = (num(0), num(-1), num(Fraction(1, 2)), num(1))
_MAX_PROBES = 64


class _Demand(NamedTuple):
    """A core formula that the values must make true, and what to say if they do not."""

    formula: Term
    subject: str
    fault: str
    explained: bool = True  # by the comparison that fails


def _opened(value: Term) -> tuple[list[Term], Term]:
    """A function's arguments and its body, without the sorts of the arguments."""
    arguments: list[Term] = []
    while not isinstance(value.type, str):
        named = value.op == "fun"
        name = name_of(value.args[0]) if named else "x"
        fresh = var(unused_name(name, value, *arguments), value.type[0])
        if named:
            value = replace(value.args[1], {value.args[0].args[0]: fresh})
        else:
            value = make("app", value, fresh)
        arguments.append(fresh)
    return arguments, value


class Given:
    """Values that are meant to meet the assumptions of a lemma and to break `claim`."""

    def __init__(self, lemma: Lemma, model: Model, claim: Term) -> None:
        self.lemma, self.model, self.claim = lemma, model, claim
        self._valuation = Valuation(lemma.statement, model)

    # The kernel takes only functions that have a value everywhere, whatever their sort.

    def models(self) -> list[Model]:
        """The values, with each function extended past its sort. The plainest comes first."""
        columns = [self._extensions(each) for each in self.model.values]
        choices = [tuple(column[end] for column in columns) for end in (0, -1)]
        return [self.model._replace(values=each) for each in dict.fromkeys(choices)]

    def _extensions(self, value: Term) -> list[Term]:
        """A function by its own formula everywhere, and with a default where that has no value."""
        arguments, body = _opened(value)
        people = self.model.individuals
        plain = bind("fun", declared(arguments), body)
        defined = scope_of(make("fix", *declared(people))).meaning(plain).defined
        defaults = {REAL: (ZERO,), INDIVIDUAL: people}.get(str(body.type), (FALSE,))
        if defined is TRUE or not arguments or not defaults:
            return [plain]
        filled = make("if", make("defined", body), body, defaults[0])
        filled = bind("fun", declared(arguments), filled)
        points = product(*[_PROBES if each.type == REAL else people for each in arguments])
        conditions = (_at(defined, point) for point in islice(points, _MAX_PROBES))
        return [filled] if False in map(self._truth, conditions) else [plain, filled]

    # What is wrong with them

    def fault(self) -> str | None:
        """The first sort, assumption or claim that plainly fails, with the values that show it."""
        for demand in self._demands():
            if self._truth(demand.formula) is False:
                sides = "; ".join(self._valuation.explained(demand.formula, "it needs"))
                detail = f"; {sides}" if sides and demand.explained else ""
                return f"{demand.subject} {demand.fault}{detail}"
        return None

    def undecided(self) -> list[str]:
        """The parts that calculation alone does not settle."""
        return [each.subject for each in self._demands() if self._truth(each.formula) is None]

    def _demands(self) -> Iterator[_Demand]:
        declarations, assumptions, _ = self.lemma.statement.args
        scope = scope_of(declarations)
        people = scope_of(make("fix", *declared(self.model.individuals)))
        for declaration, value in zip(declarations.args, self.model.values, strict=True):
            variable, sort = declaration.args
            subject = f"the value of `{name_of(declaration)}`"
            total = scope.total(people.meaning(value), sort)
            where = "" if isinstance(sort.type, str) else f" at every argument of `{show(sort)}`"
            yield _Demand(scope.sort_defined(sort), f"the sort `{show(sort)}`", "has no value")
            yield _Demand(total, subject, f"is not defined{where}", explained=False)
            yield _Demand(scope.member(variable, sort), subject, f"is not in `{show(sort)}`")
        written = {fact.formula: fact for fact in self.lemma.scope.facts}
        for assumption in assumptions.args:
            holds, defined = scope.meaning(assumption)
            fact = written.get(assumption)
            subject = f"the assumption {fact if fact and fact.label else f'`{show(assumption)}`'}"
            yield _Demand(defined, subject, "has no value there")
            yield _Demand(holds, subject, "is false there")
        holds, defined = scope.meaning(self.claim)
        yield _Demand(defined, "the claim", "has no value there")
        yield _Demand(negate(holds), "the claim", "holds there")

    def _truth(self, formula: Term) -> bool | None:
        try:
            with allowance():
                return self._valuation.truth(formula)
        except Rejected:
            return None


def _at(defined: Term, point: tuple[Term, ...]) -> Term:
    """The condition for a function's value, which may depend on only its first arguments."""
    for each in point:
        defined = apply(defined, each) if defined.op == "lam" else defined
    return defined

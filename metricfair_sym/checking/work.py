"""How much work a step did, read off its certificate, and where that passes a sheet's limits."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from ..kernel.logic import literal
from ..kernel.polynomials import Ring
from ..kernel.rules import Step, steps_of
from ..kernel.terms import Term
from ..kernel.theorems import Theorem
from ..language.plan import Claim, Fact, Lemma
from ..language.sheet_limits import Limits

_CALCULUS = ("mean_value", "intermediate_value", "interval")


def _has_equation(facts: Sequence[Term]) -> bool:
    """One of them is an equation, or two of them are its halves."""
    halves = {each.args for each in facts if each.op == "le"}
    return any(each.op == "eq" for each in facts) or any(pair[::-1] in halves for pair in halves)


def _products(steps: Sequence[Step]) -> dict[object, int]:
    """Each square and product of inequalities, with how many factors it has.

    A multiple of an equation is only a rewriting. The square of a single term, such as `K^2`,
    counts as a number does: the search often proves its sign on the way.
    """
    found: dict[object, int] = {}
    for facts, summands in (step.args for step in steps if step.rule == "arithmetic"):
        for _, multiplier, positions in summands:
            factors = [literal(facts[position]) for position in positions]
            squared = len(Ring().polynomial(multiplier)) > 1
            if len(factors) + 2 * squared > 1 and not _has_equation(factors):
                key = multiplier if squared else None, *sorted(map(id, factors))
                found[key] = len(factors) + squared
    return found


def _plural(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def excesses(
    limits: Limits,
    claim: Claim,
    theorem: Theorem,
    facts: Sequence[Fact],
    permitted: Collection[Term],
) -> Iterator[str]:
    """What the proof of a claim, side conditions and all, does beyond the limits.

    It used these `facts`, and may use the lemmas whose statements are `permitted`.
    """
    steps = steps_of(theorem.proof)
    cited = {each.source.statement for each in claim.by or () if isinstance(each.source, Lemma)}
    used = len({fact.formula for fact in facts}) + sum(t.statement in cited for t in theorem.lemmas)
    products = _products(steps)
    factors = max(products.values(), default=0)
    splits = len({step.args[0] for step in steps if step.rule == "branch"})
    inductions = len({s.args for s in steps if s.rule == "axiom" and s.args[0] == "induction"})
    inductions -= bool(claim.method and claim.method.name == "induction")  # the author's own
    calculus = len({step.clause for step in steps if step.rule in _CALCULUS})
    for count, most, doing in (
        (used, limits.facts, f"uses {_plural(used, 'fact')}"),
        (len(products), limits.products, f"needs {_plural(len(products), 'product')}"),
        (factors, limits.factors, f"needs a product of {_plural(factors, 'factor')}"),
        (splits, limits.splits, f"makes {_plural(splits, 'case split')}"),
        (calculus, limits.calculus, f"uses calculus or intervals {_plural(calculus, 'time')}"),
        (inductions, limits.induction, f"makes {_plural(inductions, 'induction')} of its own"),
    ):
        if count > most:
            yield f"it {doing} (the limit is {most})"
    for name in sorted(each.name for each in theorem.lemmas if each.statement not in permitted):
        yield f"it needs `{name}`, which no `cite` line lists"

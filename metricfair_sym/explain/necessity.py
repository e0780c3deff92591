"""Whether a statement still holds without one of its assumptions."""

from __future__ import annotations

from dataclasses import replace

from ..checking.results import Result
from ..language.plan import Fact, Lemma, Premises
from ..terms.named import statement
from .model import Necessity


def without(lemma: Lemma, dropped: Fact) -> Lemma:
    """The statement less one assumption, for the automatic search."""
    scope = Premises(
        lemma.scope.declarations, tuple(f for f in lemma.scope.facts if f is not dropped)
    )
    formulas = [fact.formula for fact in scope.facts]
    return replace(
        lemma,
        name=f"{lemma.name}.without_{lemma.scope.facts.index(dropped) + 1}",
        statement=statement(scope.declarations, formulas, lemma.statement.args[2]),
        scope=scope,
        expected=None,
        proof=None,
        counterexample=None,
        instance=None,
        repairs=(),
        advised=False,
    )


def necessity_of(weaker: Result) -> Necessity:
    if weaker.failure:
        fault = "is false" if weaker.verdict == "refuted" else "has no value"
        return Necessity("needed", (f"is needed: without it the claim {fault}.",), weaker.failure)
    if weaker.verdict in ("proved", "vacuous"):
        return Necessity("not needed", ("is not needed: the claim is proved without it too.",))
    return Necessity("unknown", ("may be needed: without it the claim was not decided.",))

"""An explanation as JSON."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf
from typing import Any

from ..checking.counterexample import Counterexample
from ..explain.model import Assumption, ExplainedResult, ExplainedStep, Explanation, Premise, Reason
from ..kernel.limits import allowance
from ..kernel.printing import show_statement
from .explanation import exact_formula, plain


def _failure_json(failure: Counterexample | None) -> dict[str, Any]:
    return failure.to_json() if failure else {"counterexample": None}


def _reasons_json(reasons: Iterable[Reason]) -> list[dict[str, Any]]:
    return [{"text": plain(e.sentence), "details": _reasons_json(e.details)} for e in reasons]


def _fact_json(fact: Premise | Assumption) -> dict[str, Any]:
    return {"formula": exact_formula(fact.formula), "label": fact.label, "line": fact.line}


def _assumption_json(assumption: Assumption) -> dict[str, Any]:
    found = assumption.necessity
    necessity = found and {"status": found.status, **_failure_json(found.counterexample)}
    return _fact_json(assumption) | {"used": assumption.used, "necessity": necessity}


def _step_json(step: ExplainedStep) -> dict[str, Any]:
    return {
        "kind": step.kind,
        "line": step.line,
        "label": step.label,
        "preamble": plain(step.preamble),
        "text": plain(step.heading),
        "claim": step.claim and exact_formula(step.claim),
        "prose": step.prose,
        "verdict": step.verdict,
        "message": step.message,
        **_failure_json(step.counterexample),
        "idle": step.idle,
        "facts": [_fact_json(each) | {"only_value": each.only_value} for each in step.facts],
        "lemmas": [each.name for each in step.lemmas],
        "conditions": [exact_formula(each) for each in step.conditions],
        "reasons": _reasons_json(step.reasons),
        "steps": [_step_json(each) for each in step.steps],
    }


def _result_json(result: ExplainedResult) -> dict[str, Any]:
    with allowance(inf):
        statement = show_statement(result.statement)
    plain_fields = "name kind title section prose file line verdict expected message".split()
    return {name: getattr(result, name) for name in plain_fields} | {
        "origin": result.origin._asdict() if result.origin else None,
        "statement": statement,
        **_failure_json(result.counterexample),
        "assumptions": [_assumption_json(each) for each in result.assumptions],
        "conditions": [exact_formula(each) for each in result.conditions],
        "depends_on": [each.name for each in result.depends_on],
        "repairs": [each.name for each in result.repairs],
        "repaired_by": [each.name for each in result.repaired_by],
        "reasons": _reasons_json(result.reasons),
        "steps": [_step_json(each) for each in result.steps],
    }


def explanation_json(explanation: Explanation) -> dict[str, Any]:
    return {
        "results": [_result_json(each) for each in explanation],
        "library": [_result_json(each) for each in explanation.library],
        "summary": explanation.summary(),
    }

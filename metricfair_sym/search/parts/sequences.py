"""A new sequence for an expression in the entries of another, such as `1/x(i)`."""

from __future__ import annotations

from ...kernel.rules import Step
from ...kernel.terms import (
    FOLDS,
    REAL,
    ZERO,
    Term,
    apply,
    lam,
    make,
    occurs,
    substitute,
    subterms,
    transform,
    var,
)
from ...tactics.universal import specialised
from ...terms.formulas import variables_in
from ...terms.parts import swap
from ..core.context import Context
from ..core.screen import seems_true
from ..sums.ranges import range_of

_ENTRY = var("#entry")
_SEQUENCE = (REAL, REAL)


def _shape(part: Term, sequence: Term) -> tuple[Term, Term] | None:
    """A part as an expression in one entry of a sequence and in nothing else, with that entry."""
    entries = [each for each in subterms(part) if each.op == "app" and each.args[0] is sequence]
    if len(entries) != 1 or part.type != REAL or any(t.op == "lam" for t in subterms(part)):
        return None
    shape = swap(part, entries[0], _ENTRY)
    return (shape, entries[0]) if not shape.loose and variables_in(shape) == [_ENTRY] else None


def _renamed(formula: Term, sequence: Term, shape: Term, name: Term) -> Term:
    def visit(part: Term, _: int) -> Term | None:
        found = _shape(part, sequence) if part.op == shape.op else None
        return make("app", name, found[1].args[1]) if found and found[0] is shape else None

    return transform(formula, visit)


def by_new_sequence(context: Context, goal: Term) -> Step | None:
    """Where a goal, and each fact that folds a sequence, has it only within one expression.

    It gets the effort of this pass and no more, as the facts that are lost may be needed.
    """
    folds = [each for each in subterms(goal) if each.op in FOLDS and not each.loose]
    totals = [f for f in context.facts if any(each.op in FOLDS for each in subterms(f))]
    totals = [goal, *[f for f in totals if f not in context.search.conditions]]
    for sequence in [x for x in variables_in(*folds) if x.type == _SEQUENCE]:
        inner, name = context.fresh(_SEQUENCE)
        shapes = [found[0] for t in reversed(subterms(goal)) if (found := _shape(t, sequence))]
        for shape in dict.fromkeys(each for each in shapes if each is not _ENTRY):
            if not occurs(sequence, *[_renamed(f, sequence, shape, name) for f in totals]):
                fold = next(each for each in folds if occurs(sequence, each))
                return _with_name(inner, goal, fold, sequence, shape, name)
    return None


def _with_name(
    context: Context, goal: Term, fold: Term, sequence: Term, shape: Term, name: Term
) -> Step | None:
    _, i = context.fresh(REAL)
    meaning = {name: lam(i, substitute(shape, {_ENTRY: apply(sequence, i)}))}
    moved = {_renamed(fact, sequence, shape, name): fact for fact in context.facts}
    facts = [each for each in moved if not occurs(sequence, each)]
    context.search.conditions.update(f for f in facts if moved[f] in context.search.conditions)
    signs = []
    for relation in "lt", "le":
        sign = range_of(fold).every(i, make(relation, ZERO, apply(name, i)))
        if step := context.deeper().prove(substitute(sign, meaning)):
            facts, signs = [*facts, sign], [step]
            break
    general = _renamed(goal, sequence, shape, name)
    # Floats do not hit an equation, so a claim under one is tried unscreened.
    likely = any(each.op == "eq" for each in facts) or seems_true(facts, general)
    step = context.only(facts).prove(general) if likely else None
    return context.conclude(goal, step and specialised(step, meaning), *signs)

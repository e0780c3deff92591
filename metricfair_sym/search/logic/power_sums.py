"""Sums of polynomials in their index, by their closed forms."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise

from ...kernel.polynomials import Ring
from ...kernel.rules import Step
from ...kernel.terms import ONE, ZERO, Term, make, num, var
from ...terms.evaluate import exact
from ...terms.polynomials import atoms_of, degree, expanded
from ..core.context import Context
from ..sums.ranges import atoms_in, is_ground, sums_in, term_at
from ..sums.reals import as_reals
from .counters import by_induction

_I = var("#i")
_MAX_DEGREE = 10


def _closed_form(fold: Term) -> Term | None:
    """By Newton's forward differences of the first partial sums."""
    ring, low, high = Ring(), exact(fold.args[0]), fold.args[1]
    term = ring.polynomial(term_at(fold, _I))
    if low is None or not high.mask or any(ring.atoms[a] is not _I for a in atoms_of(term)):
        return None
    if not term or degree(term) > _MAX_DEGREE:
        return None
    terms = [exact(term_at(fold, num(low + k))) or 0 for k in range(degree(term) + 1)]
    differences = list(accumulate(map(Fraction, terms), initial=Fraction()))
    total, binomial = ZERO, ONE
    for k in range(len(terms)):
        differences = [b - a for a, b in pairwise(differences)]
        binomial = make(
            "div", make("mul", binomial, make("sub", high, num(low - 1 + k))), num(k + 1)
        )
        total = make("add", total, make("mul", num(differences[0]), binomial))
    return expanded(total)


def has_power_sums(context: Context, goal: Term) -> bool:
    """Induction on the goal itself does for one such sum, but cannot relate several."""
    folds = sums_in([goal]) if is_ground(goal) and context.depth > 1 and not context.side else []
    return len(folds) > 1 and folds == atoms_in(goal) and all(map(_closed_form, folds))


def by_closed_forms(context: Context, goal: Term) -> Step | None:
    equations = [make("eq", fold, _closed_form(fold) or fold) for fold in sums_in([goal])]
    step = as_reals(context.assume(*equations), goal, max(context.effort, 1))
    counting = replace(context, effort=0)
    proofs = [by_induction(counting, each) for each in equations] if step else []
    return context.conclude(goal, step, *proofs)

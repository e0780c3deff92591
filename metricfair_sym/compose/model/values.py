"""Distances and probabilities as text and as floats."""

from __future__ import annotations

from contextlib import suppress
from math import inf, isfinite, nan

from ...kernel.limits import Rejected, allowance
from ...kernel.meaning import scope_of
from ...kernel.printing import show
from ...kernel.terms import Term, make, transform, var
from ...terms.constants import estimate
from ...terms.nests import operands


def _flat(term: Term, _: int) -> Term | None:
    """A run of `max` or `min` as a variable whose name is its text, which `show` prints as is."""
    if term.op not in ("max", "min") or term.loose:
        return None
    texts = [show(transform(part, _flat)) for part in operands(term, term.op)]
    return var(f"{term.op}({', '.join(texts)})")


def as_text(term: Term | None) -> str:
    """In the claim syntax, with `max(a, b, c)` for a nested maximum. None is infinity."""
    with allowance(inf):
        return "inf" if term is None else show(transform(term, _flat))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}... ({len(text):,} characters)"


def as_float(term: Term) -> float | None:
    """None if it has a symbol, or is past the range of floats."""
    value = nan
    with allowance(inf), suppress(Rejected, OverflowError):
        constant = term if term.core else scope_of(make("fix")).meaning(term).value
        value = nan if constant.mask else float(estimate(constant))
    return value if isfinite(value) else None
